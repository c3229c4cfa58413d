#!/usr/bin/env bash
# CPU time and peak memory of `scan` on inputs of several shapes, at a size and at ten times that.
# Usage: growth.sh [SHAPE...]
# LOOPJURY names the program, and SCALE multiplies the sizes (1). The status is 1 if a shape grows over 15 times.
set -euo pipefail
loopjury=${LOOPJURY:-$(dirname "$0")/../build/loopjury} scale=${SCALE:-1}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
declare -A sizes=([branches]=300 [temporaries]=1000 [nested-loops]=20 [nested-ifs]=20 [loops]=300 [region]=100 [functions]=300 [files]=20 [call-chain]=20)

# repeat COUNT TEXT, in which @ is the number and ^ the one before
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (k = 1; k <= count; k++) { line = text; gsub(/@/, k, line); gsub(/\^/, k - 1, line); print line } }'
}

write_shape() {
    local head='void f(int n, int *restrict a, int *restrict b) {' loop='for (int i = 0; i < n; i++)' k
    case $1 in
    branches) echo "$head $loop { $(repeat "$2" 'if (b[i] > @) a[i] += @;') } }" ;;
    temporaries) echo "$head $loop { int t0 = b[i]; $(repeat "$2" 'int t@ = t^ + b[i + @];') a[i] = t$2; } }" ;;
    nested-loops) echo "$head $(repeat "$2" 'for (int i@ = 0; i@ < n; i@++)') a[i1] += b[i$2]; }" ;;
    nested-ifs) echo "$head $loop $(repeat "$2" 'if (b[i] > @)') a[i]++; }" ;;
    loops) echo "$head $(repeat "$2" "$loop a[i] += b[i + @];") }" ;;
    region) echo -e "$head\n#pragma omp parallel\n{ $(repeat "$2" "\n#pragma omp for\n$loop a[i] += b[i + @];") } }" ;;
    functions) repeat "$2" "${head/f(/f@(} $loop a[i] += b[i + @]; }" ;;
    files) for ((k = 1; k <= $2; k++)); do echo "${head/f(/f$k(} $loop a[i] += b[i + $k]; }" >"$3/$k.c"; done ;;
    call-chain)
        echo 'int f0(int x) { return x; }'
        for ((k = 1; k <= $2; k++)); do
            echo "int f$((k - 1))(int); int f$k(int x) { return f$((k - 1))(x) + 1; } ${head/f(/g$k(} $loop a[i] = f$k(b[i]); }" >"$3/$k.c"
        done
        ;;
    esac >"$3/0.c"
}

# Prints seconds and kilobytes.
measure() {
    local own=$folder/$1-$2
    mkdir "$own"
    write_shape "$1" "$2" "$own"
    /usr/bin/time -q -o "$folder/time" -f '%U %S %M' "$loopjury" scan --no-cache -j 1 "$own" >/dev/null 2>"$folder/errors" || {
        echo "growth.sh: $1 failed at $2: $(head -n 1 "$folder/errors")" >&2
        exit 2
    }
    awk '{ print $1 + $2, $3 }' "$folder/time"
}

(($# > 0)) || set -- branches temporaries nested-loops nested-ifs loops region functions files call-chain
status=0
printf '%-14s %6s %8s %8s %7s %9s %7s\n' shape size 'CPU s' '10 x' growth 'MB, 10 x' growth
for shape in "$@"; do
    [[ -v sizes[$shape] ]] || {
        echo "growth.sh: the shapes are ${!sizes[*]}" >&2
        exit 2
    }
    size=$(awk -v size="${sizes[$shape]}" -v scale="$scale" 'BEGIN { print int(size * scale + 0.999) }')
    small=$(measure "$shape" "$size") large=$(measure "$shape" $((10 * size)))
    awk -v shape="$shape" -v size="$size" '{
        time = $3 / ($1 > 0.01 ? $1 : 0.01)
        printf "%-14s %6d %8.2f %8.2f %7.1f %9d %7.1f\n", shape, size, $1, $3, time, $4 / 1024, $4 / $2
        exit time > 15 || $4 / $2 > 15
    }' <<<"$small $large" || status=1
done
exit "$status"
