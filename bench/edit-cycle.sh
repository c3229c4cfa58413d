#!/usr/bin/env bash
# CPU time of `check` on a project, beside parsing alone, and of a cached run after an edit to one function. It works on a copy.
# Usage: edit-cycle.sh FOLDER PATH... [-- COMPILER FLAGS]    The paths and flags are as `check` would get them in FOLDER.
# LOOPJURY names the program, RUNS how many rounds to take the best of (1), and EDITS how many files to edit in turn (5), evenly
# spread over the paths. EDITED names such files instead.
set -euo pipefail
export LC_ALL=C
loopjury=$(realpath "${LOOPJURY:-$(dirname "$0")/../build/loopjury}") runs=${RUNS:-1} edits=${EDITS:-5} paths=()
project=${1:-}
shift || true
while (($# > 0)) && [[ $1 != -- ]]; do
    paths+=("$1")
    shift
done
flags=("${@:2}")
[[ -d $project && ${#paths[@]} -gt 0 ]] || {
    echo "usage: edit-cycle.sh FOLDER PATH... [-- COMPILER FLAGS]" >&2
    exit 2
}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export XDG_CACHE_HOME=$folder/cache
mkdir "$folder/copy"
tar -C "$project" --exclude=.git --mode=u+w -chf - . | tar -C "$folder/copy" -xf -
cd "$folder/copy"

# Only files of the copy may be edited.
within_copy() {
    for path; do
        [[ -e $path && $(realpath "$path")/ == "$(realpath .)"/* ]] || {
            echo "edit-cycle.sh: $path is not within $project" >&2
            exit 2
        }
    done
}

within_copy "${paths[@]}"
mapfile -d '' files < <(find "${paths[@]}" -name '*.c' -print0 | sort -z)
read -ra edited <<<"${EDITED:-}"
((edits <= ${#files[@]})) || edits=${#files[@]}
for ((i = 0; i < edits; i++)); do
    [[ -n ${EDITED:-} ]] || edited+=("${files[(2 * i + 1) * ${#files[@]} / (2 * edits)]}")
done
within_copy "${edited[@]}"
printf '%s\0' "${files[@]}" >"$folder/files"

# measure NAME COMMAND...
measure() {
    /usr/bin/time -q -a -o "$folder/times" -f "${1//%/%%}\t%U\t%S\t%M\t%x" "${@:2}" >/dev/null 2>&1 || true
}

measure_check() {
    measure "$1" "$loopjury" check "${@:2}" -j 1 "${paths[@]}" -- "${flags[@]}"
}

# Puts a statement into the file's first function, which also moves all lines behind it; or else a declaration at its end.
edit() {
    awk -v number="$2" '
        { print }
        !done && (/^\{[ \t\r]*$/ && last ~ /\)[ \t\r]*$/ || /^[A-Za-z_][^=]*\)[ \t]*\{[ \t\r]*$/) { print "(void)" number ";"; done = 1 }
        { last = $0 }
        END { if (!done) print "extern int edited" number ";" }' "$1" >"$folder/edited"
    cat "$folder/edited" >"$1"
}

for ((round = 0; round < runs; round++)); do
    rm -rf "$XDG_CACHE_HOME"
    measure "clang -fsyntax-only" xargs -0 -n 1 -a "$folder/files" clang-19 -fsyntax-only -w \
        -Wno-implicit-function-declaration -Wno-implicit-int "${flags[@]}"
    measure_check "check, with an empty cache"
    measure_check "check again"
    for file in "${edited[@]}"; do
        edit "$file" "$round"
        measure_check "after an edit to $file"
    done
done

awk -F '\t' -v files="${#files[@]}" '
    !($1 in best) { order[++count] = $1; best[$1] = $2 + $3 }
    { if ($2 + $3 < best[$1]) best[$1] = $2 + $3; if ($4 > peak[$1]) peak[$1] = $4; if ($5 > 1) failed[$1] = "  (some files failed)" }
    END {
        printf "%9s %9s %9s %8s  %d files\n", "CPU s", "x clang", "x full", "peak MB", files
        for (i = 1; i <= count; i++)
            printf "%9.2f %9.2f %9.3f %8d  %s%s\n", best[order[i]], best[order[i]] / (best[order[1]] + 1e-6),
                best[order[i]] / (best[order[2]] + 1e-6), peak[order[i]] / 1024, order[i], failed[order[i]]
    }' "$folder/times"
