#!/usr/bin/env bash
# Runs the benches for hardware, models and observation on small inputs. Usage: benches.sh BUILD_FOLDER
set -euo pipefail
BUILD=$(realpath "$1") root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export BUILD XDG_CACHE_HOME=$folder
stored=$root/tests/formats

"$root/bench/hardware.sh" "$stored/model-1.safetensors" "$stored/corpus-1.jsonl" 2 | tee "$folder/table"
grep -qE '^\| 2 \| 2 (\| [1-9][0-9]* ){7}\|$' "$folder/table"

"$BUILD/loopjury" corpus -o "$folder/corpus" "$stored/loops.c"
"$root/bench/models.sh" "$folder/corpus" "$root"/mlm/model/{loopjury,tiny}.safetensors -- "$root/docs/examples/tour.c" |
    tee "$folder/table"
awk -F ' \\| ' '/^\| loopjury \| [01]/ { whole = $6 } /^\| tiny \| [01]/ { tiny = $6 } END { exit !(tiny > 0 && whole >= 16 * tiny) }' "$folder/table"

LOOPJURY=$BUILD/loopjury RUNS=1 "$root/bench/observe.sh" "$stored/run.c" | tee "$folder/table"
grep -qE '^geometric mean +[0-9.]+ +[0-9.]+$' "$folder/table"

# Times are not judged here, so the status may be 1.
LOOPJURY=$BUILD/loopjury SCALE=0.05 "$root/bench/growth.sh" >"$folder/table" || (($? == 1))
(($(grep -cE '^[a-z-]+ +[0-9]+( +[0-9.]+){5}$' "$folder/table") == 9))
