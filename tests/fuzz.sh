#!/usr/bin/env bash
# Fuzzes each parser from a fixed seed, starting from valid files. A failing input stays in the current folder.
# Usage: fuzz.sh FUZZER LOOPJURY [RUNS]
set -euo pipefail
fuzzer=$(realpath "$1") loopjury=$(realpath "$2") runs=${3:-20000}
root=$(cd "$(dirname "$0")/.." && pwd) results=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
parsers=(directive report model corpus table baseline claims shard contract trace fragment)
mkdir "${parsers[@]}"

cat >seed.c <<'END'
struct pair { int x, y[4]; } p;
void f(int n, int *a, int b[9][9], int s) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s += a[i];
}
END
sed -n 's/^#pragma omp //p' "$root"/tests/directives/*.c | sort -u | split -l 1 -a 3 - directive/
cat "$root"/frontend/contract/library/*.ini "$root"/tests/directives/*/.loopjury | sed -z 's/\\\n//g' | grep '^[^#[]' |
    split -l 1 -a 3 - contract/
"$loopjury" corpus -o corpus/footprints seed.c 2>/dev/null
"$loopjury" corpus --variant 4 -o corpus/programs seed.c 2>/dev/null
"$loopjury" check --no-cache --write-baseline baseline/one seed.c 2>/dev/null
"$loopjury" scan --no-cache --shard 1/1 -o shard/one seed.c
cp "$root"/tests/formats/trace-1.trace trace
cp "$root"/tests/formats/run.c .
echo 'for (real_t *p = a; p; p = p->next) { s[i].x += f(*p, "(") / (int)n; /* { */ }' >fragment/one
cp "$root"/tests/formats/*.safetensors model
cp "$root"/tests/formats/{scan,check}-1.json report
cp "$root"/tests/formats/shard-1-{scan,check}.json shard
printf 'file;line;"label";column;tool\r\nseed.c;4;yes;5;-\r\n' >table/one
printf 'a.c:4:5: optimized: parallelizing inner loop 1\na.c:4:5: remark: vectorized loop (vectorization width: 4)\n' >claims/compilers
printf 'LOOP BEGIN at a.c(4,5)\n<Multiversioned v1>\n remark #17109: LOOP WAS AUTO-PARALLELIZED\nLOOP END\n' >claims/icc
cp table/one claims/table

for parser in "${parsers[@]}"; do
    G_SLICE=always-malloc G_DEBUG=fatal-criticals LOOPJURY_PARSER=$parser "$fuzzer" -seed=1 -runs="$runs" \
        -artifact_prefix="$results/$parser-" "$parser" >log 2>&1 || {
        cat log
        exit 1
    }
    echo "$parser: $(grep DONE log)"
done
