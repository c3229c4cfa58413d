#!/usr/bin/env bash
# Shows that the oracle can fail: plants one fault at a time in a copy of the prover, and expects it to be caught.
# Usage: plant-faults.sh BUILD_FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
oracle=$(cd "${1:?usage: plant-faults.sh BUILD_FOLDER}" && pwd)/bench/oracle
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

cp -r "$root"/{CMakeLists.txt,analysis,cli,frontend,fusion,include,mlm,packaging} "$copy"
cmake -S "$copy" -B "$copy/build" -DCMAKE_BUILD_TYPE=Debug -DBUILD_TESTING=OFF -DLOOPJURY_TRAINER=OFF >/dev/null
status=0

# plant DESCRIPTION FILE OLD NEW
plant() {
    local file=$copy/analysis/$2 original report
    original=$(<"$file")
    [[ $original == *"$3"* ]] || {
        echo "$2 no longer holds: $3" >&2
        exit 2
    }
    printf '%s\n' "${original/"$3"/"$4"}" >"$file"
    cmake --build "$copy/build" --target loopjury >/dev/null 2>&1
    if report=$("$oracle" --loopjury "$copy/build/loopjury" --loops 4000 --max-faults 1); then
        echo "MISSED: $1"
        status=1
    elif [[ $? == 1 ]]; then
        echo "caught: $1 (${report%%$'\n'*})"
    else
        exit 2
    fi
    printf '%s\n' "$original" >"$file"
}

plant "anti-dependences are ignored" dependence/dependence.c '{false, ORDER_FORWARD}' '{false, ORDER_BACKWARD}'
plant "all pointers are apart" memory/alias.c 'types_separate(state, a, b) ||' 'true ||'
plant "narrowing never wraps" memory/operators.c 'return fits ? value' 'return true ? value'
plant "no value outlives its loop" facts/liveness.c 'return reader_after(usage, loop, variable) != NULL;' 'return false;'
plant "a guarded write covers any read" dependence/exposed_reads.c 'if (!cover->is_bound)' \
    'if (covering->mode == OVER) return terms->yes; if (!cover->is_bound)'
plant "a reduction's running value may be used" clauses/reduction.c 'return MIN(answer, inside);' 'return answer;'
plant "a witness ignores guards" witness/witness.c 'second(query, pair->second->guard)' 'terms->yes'
exit "$status"
