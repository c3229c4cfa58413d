#!/usr/bin/env bash
# For each setting of lanes: holds the simulated accelerator to the C graph on loops of a corpus, bit for bit and cycle
# for cycle, then again with stalls, and counts the cells that Yosys makes of it for Xilinx's 7 series.
# Usage: hardware.sh MODEL CORPUS LANES...
# BUILD names the build folder, LOOPS how many loops to take (20), and STALLED how many of them to repeat with stalls (3).
# SYNTHESISE=no leaves Yosys out.
set -euo pipefail
(($# >= 3)) || {
    echo "usage: hardware.sh MODEL CORPUS LANES..." >&2
    exit 2
}
build=$(realpath "${BUILD:-$(dirname "$0")/../build}") model=$(realpath "$1") corpus=$(realpath "$2")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

quietly() {
    "$@" >log 2>&1 || {
        tail -n 40 log >&2
        exit 2
    }
}

simulate() {
    obj_dir/Vtestbench "$@" | grep -v "Verilog \$finish"
}

echo "| Lanes | Loops that match | Mean tokens | Cycles a loop | Memory bits | LUTs | Flip-flops | DSP blocks | 18-kbit RAMs |"
echo "| --- | --- | --- | --- | --- | --- | --- | --- | --- |"
for lanes in "${@:3}"; do
    cd "$(mktemp -d -p "$folder")"
    bits=$("$build/loopjury" export --verilog . --lanes "$lanes" "$model" | sed -n 's/^memory bits *\([0-9]*\).*/\1/p')
    "$build/bench/windows" "$model" "$lanes" "${LOOPS:-20}" windows "$corpus" >expected
    quietly verilator --binary -Wall -O3 --x-assign unique --top-module testbench ./*.v
    simulate +windows=windows | diff expected - >&2
    head -n "${STALLED:-3}" windows >some
    simulate +windows=some +stalls=7 +verilator+rand+reset+2 | sed 's/ in .*//' | diff <(sed "s/ in .*//;${STALLED:-3}q" expected) - >&2
    : >cells
    [[ ${SYNTHESISE:-yes} == no ]] || quietly yosys -p 'read_verilog -defer loopjury_*.v;
        synth_xilinx -flatten -top loopjury_accelerator; check -assert; select -assert-none t:LD*; tee -o cells stat'
    awk -v lanes="$lanes" -v bits="$bits" '
        FILENAME == "windows" { loops++; tokens += $1 }
        FILENAME == "expected" { cycles += $(NF - 1) }
        /^ *LUT/ { tables += $2 }
        /^ *FD/ { flops += $2 }
        /^ *DSP/ { multipliers += $2 }
        /^ *RAMB/ { blocks += $2 * ($1 ~ /36/ ? 2 : 1) }
        END {
            printf "| %s | %d | %.0f | %.0f | %s ", lanes, loops, tokens / loops, cycles / loops, bits
            printf "| %s | %s | %s | %s |\n", tables, flops, multipliers, blocks
        }
    ' windows expected cells
done
