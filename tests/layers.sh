#!/usr/bin/env bash
# Data flows one way, and each library stays in its layer. Usage: layers.sh SOURCE_ROOT
set -euo pipefail
cd "$1"
status=0

# forbid PATTERN FOLDER...
forbid() {
    local pattern=$1 found=0
    shift
    grep -rnE "^#include [<\"]($pattern)" "$@" || found=$?
    [[ $found == 1 ]] || status=1
}

forbid 'mlm/|fusion/|cli/' analysis
forbid 'analysis/|fusion/|cli/' mlm
forbid 'analysis/|mlm/|fusion/|cli/' frontend
forbid 'cli/' fusion
forbid 'clang-c/|frontend/clang/reader' analysis mlm fusion cli
forbid 'isl/' frontend mlm fusion cli
forbid 'torch/' --exclude-dir=train frontend analysis mlm fusion cli
exit "$status"
