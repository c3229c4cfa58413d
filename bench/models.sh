#!/usr/bin/env bash
# Sets models side by side: their votes against labels, their sizes, and their speed on the loops of a corpus.
# Usage: models.sh CORPUS MODEL... -- ARGUMENTS OF `loopjury eval`
# A row is named after its file. BUILD names the build folder.
set -euo pipefail
build=${BUILD:-$(dirname "$0")/../build} corpus=${1:-} models=()
while (($# > 1)) && [[ $2 != -- ]]; do
    models+=("$2")
    shift
done
((${#models[@]} > 0 && $# > 2)) || {
    echo "usage: models.sh CORPUS MODEL... -- ARGUMENTS OF loopjury eval" >&2
    exit 2
}

echo "| Model | Precision | Recall | F1 | File, kB | Linear layers, kB | Their ns a token | Loops a second |"
echo "| --- | --- | --- | --- | --- | --- | --- | --- |"
for model in "${models[@]}"; do
    speed=$("$build/bench/throughput" "$model" "$corpus")
    read -r loops bytes nanoseconds <<<"$speed"
    "$build/loopjury" eval --format json --model "$model" "${@:3}" |
        jq -r '.all.voters[] | select(.name == "model") | [.precision, .recall, .f1 | .value, .interval.low, .interval.high] | @tsv' |
        awk -F '\t' -v name="$(basename "${model%.*}")" -v size="$(wc -c <"$model")" -v rest="$bytes $nanoseconds $loops" '{
            split(rest, figures, " ")
            printf "| %s ", name
            for (i = 1; i < NF; i += 3) printf $i == "" ? "| none " : "| %.3f (%.2f-%.2f) ", $i, $(i + 1), $(i + 2)
            printf "| %.0f | %.0f | %d | %d |\n", size / 1000, figures[1] / 1000, figures[2], figures[3]
        }'
done
