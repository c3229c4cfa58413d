#!/usr/bin/env bash
# The share of loops in each verdict, and the commonest reasons for `unknown`.
# Usage: verdicts.sh PATH... [-- COMPILER FLAGS]
set -euo pipefail
loopjury=${LOOPJURY:-$(dirname "$0")/../build/loopjury}

# Status 2 still comes with a report, and loops that an error may have touched count as unknown.
{ "$loopjury" scan --no-mlm --no-cache --format json "$@" || [[ $? == 2 ]]; } | jq -er '
    def percent($part; $whole): "\($part * 1000 / ([$whole, 1] | max) | round / 10)%";
    def shares($title): . as $all
        | "\($title): \(length) loops, " + (["parallel", "conditional", "sequential", "unknown"]
            | map(. as $kind | "\(percent($all | map(select(.verdict == $kind)) | length; $all | length)) \($kind)")
            | join(", "));
    [.files[].loops[].static]
    | shares("all"),
      (map(select(.calls_elsewhere | not)) | shares("calling no function defined elsewhere")),
      "commonest reasons for unknown (all loops, and of those the ones that call nothing elsewhere):",
      (map(select(.verdict == "unknown")) | group_by(.reasons[0].code) | sort_by(-length) | .[:10][]
          | "  \(length)\t\(map(select(.calls_elsewhere | not)) | length)\t\(.[0].reasons[0].code)")'
