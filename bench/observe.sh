#!/usr/bin/env bash
# CPU time and peak memory of programs while they are observed, beside -O2 and ThreadSanitizer.
# Usage: observe.sh FILE.c... [-- FURTHER FILES AND FLAGS]
# Each FILE is a program. LOOPJURY names loopjury, CC the compiler (gcc), and RUNS how many runs to take the best of (3).
set -euo pipefail
loopjury=${LOOPJURY:-$(dirname "$0")/../build/loopjury} compiler=${CC:-gcc} runs=${RUNS:-3} programs=()
while (($# > 0)) && [[ $1 != -- ]]; do
    programs+=("$1")
    shift
done
((${#programs[@]} > 0)) || {
    echo "usage: observe.sh FILE.c... [-- FURTHER FILES AND FLAGS]" >&2
    exit 2
}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export LOOPJURY_TRACE=$folder/traces TIMEFORMAT='%3U %3S'

# Prints the least CPU seconds, and the peak in kB. `time` of the shell has the finer clock.
measure() {
    for ((run = 0; run < runs; run++)); do
        { time /usr/bin/time -q -o "$folder/peak" -f %M "$1" >/dev/null 2>&1; } 2>&1
    done | awk -v ORS=' ' 'NR == 1 || $1 + $2 < best { best = $1 + $2 } END { print (best > 0.001 ? best : 0.001) }'
    tr '\n' ' ' <"$folder/peak"
}

for program in "${programs[@]}"; do
    "$compiler" -w -O2 "$program" "${@:2}" -o "$folder/plain"
    "$loopjury" cc "$compiler" -w -O2 "$program" "${@:2}" -o "$folder/observed"
    "$compiler" -w -O2 -fsanitize=thread "$program" "${@:2}" -o "$folder/sanitized"
    echo "$(basename "$program") $(measure "$folder/plain") $(measure "$folder/observed") $(measure "$folder/sanitized")"
done | awk '
    BEGIN { printf "%-16s %8s %6s %10s %6s %10s %6s\n", "", "-O2 s", "MB", "observed x", "MB", "TSan x", "MB" }
    {
        printf "%-16s %8.3f %6.1f %10.1f %6.1f %10.1f %6.1f\n", $1, $2, $3 / 1024, $4 / $2, $5 / 1024, $6 / $2, $7 / 1024
        own += log($4 / $2); other += log($6 / $2)
    }
    END { printf "%-16s %26.1f %17.1f\n", "geometric mean", exp(own / NR), exp(other / NR) }'
