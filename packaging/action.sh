#!/usr/bin/env bash
# The step of action.yml that checks. Its status is an output, so that a failing gate still uploads its findings.
# Usage: ARGUMENTS=... action.sh LOOPJURY
set -euo pipefail
loopjury=$1 folder=$(mktemp -d "$RUNNER_TEMP/loopjury.XXXXXX") status=0

# xargs honours quotes, and expands and runs nothing.
xargs -r printf '%s\0' <<<"${ARGUMENTS:-.}" >"$folder/arguments"
mapfile -d '' arguments <"$folder/arguments"

"$loopjury" check --format github "${arguments[@]}" || status=$?
# This run takes its results from the cache, and has nothing new to say.
"$loopjury" check --format sarif -o "$folder/loopjury.sarif" "${arguments[@]}" 2>/dev/null || true

echo "status=$status" >>"$GITHUB_OUTPUT"
[[ ! -s $folder/loopjury.sarif ]] || echo "sarif-file=$folder/loopjury.sarif" >>"$GITHUB_OUTPUT"
