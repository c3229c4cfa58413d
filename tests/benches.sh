#!/usr/bin/env bash
# Runs the benches for models and hardware on a small model, which Yosys also synthesises. Usage: benches.sh BUILD_FOLDER
set -euo pipefail
BUILD=$(realpath "$1") root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export BUILD XDG_CACHE_HOME=$folder
stored=$root/tests/formats

"$root/bench/hardware.sh" "$stored/model-1.safetensors" "$stored/corpus-1.jsonl" 2 | tee "$folder/table"
grep -qE '^\| 2 \| 2 (\| [1-9][0-9]* ){7}\|$' "$folder/table"

"$root/bench/models.sh" "$stored/corpus-1.jsonl" "$root"/mlm/model/{loopjury,tiny}.safetensors -- "$root/docs/examples/tour.c" |
    tee "$folder/table"
awk -F ' \\| ' '/^\| loopjury \| [01]/ { whole = $6 } /^\| tiny \| [01]/ { tiny = $6 } END { exit !(tiny > 0 && whole >= 16 * tiny) }' "$folder/table"
