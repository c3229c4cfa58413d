#!/usr/bin/env bash
# CPU time and peak memory of loopjury, beside parsing alone, GCC's parallelizer and Polly, on a folder's C and C++ files.
# Usage: speed.sh FOLDER... [-- COMPILER FLAGS]
# LOOPJURY names the program, RUNS how many rounds to take the best of (3), and PEERS=no leaves out GCC and Polly.
set -euo pipefail
loopjury=${LOOPJURY:-$(dirname "$0")/../build/loopjury} runs=${RUNS:-3} paths=()
while (($# > 0)) && [[ $1 != -- ]]; do
    paths+=("$1")
    shift
done
flags=("${@:2}")
((${#paths[@]} > 0)) || {
    echo "usage: speed.sh FOLDER... [-- COMPILER FLAGS]" >&2
    exit 2
}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export XDG_CACHE_HOME=$folder
find "${paths[@]}" -regextype posix-extended -regex '.*\.(c|cc|cpp|cxx)' -print0 >"$folder/files"

# measure NAME COMMAND...
measure() {
    /usr/bin/time -q -a -o "$folder/times" -f "$1\t%U\t%S\t%M\t%x" "${@:2}" >/dev/null 2>&1 || true
}

# A process a file.
measure_compiler() {
    measure "$1" xargs -0 -n 1 -a "$folder/files" "${@:2}" -w "${flags[@]}"
}

measure_own() {
    measure "$1" "$loopjury" "${@:2}" -j 1 "${paths[@]}" -- "${flags[@]}"
}

"$loopjury" scan "${paths[@]}" -- "${flags[@]}" >/dev/null || true
for ((round = 0; round < runs; round++)); do
    measure_compiler "clang -fsyntax-only (the floor)" clang-19 -fsyntax-only -Wno-implicit-function-declaration -Wno-implicit-int
    measure_own "scan --no-mlm" scan --no-cache --no-mlm
    measure_own "scan" scan --no-cache
    LOOPJURY_NO_AVX512=1 measure_own "scan, without AVX-512" scan --no-cache
    measure_own "scan, from the cache" scan
    measure_own "check" check --no-cache
done
if [[ ${PEERS:-yes} != no ]]; then
    measure_compiler "GCC's parallelizer" gcc -c -o /dev/null -O2 -ftree-parallelize-loops=2 -fopt-info-loop-optimized
    measure_compiler "Polly, with its schedule and AST" clang-19 -S -emit-llvm -o /dev/null -O2 -Wno-implicit-function-declaration -Wno-implicit-int \
        -mllvm -polly -mllvm -polly-parallel -mllvm -polly-process-unprofitable -mllvm -polly-code-generation=ast
fi

awk -F '\t' '
    !($1 in best) { order[++count] = $1; best[$1] = $2 + $3 }
    { if ($2 + $3 < best[$1]) best[$1] = $2 + $3; if ($4 > peak[$1]) peak[$1] = $4; if ($5 > 1) failed[$1] = "  (some files failed)" }
    END {
        printf "%-32s %9s %9s %8s\n", "", "CPU s", "x floor", "peak MB"
        for (i = 1; i <= count; i++)
            printf "%-32s %9.2f %9.2f %8d%s\n", order[i], best[order[i]], best[order[i]] / (best[order[1]] + 1e-6), peak[order[i]] / 1024, failed[order[i]]
    }' "$folder/times"
