#!/usr/bin/env bash
# The size at which two threads begin to beat one, in the operations that `annotate --min-work` counts. Run it on a quiet machine.
# Usage: threshold.sh    CC names the compiler (gcc).
set -euo pipefail
export LC_ALL=C OMP_NUM_THREADS=2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Arguments: a name, the operations of one iteration with its test and step, the clauses, and the body.
measure() {
    cat >"$folder/kernel.c" <<END
#include <omp.h>
#include <stdio.h>
enum { MOST = 1 << 20 };
double a[MOST + 2], b[MOST + 2], s;
static void alone(int n) { for (int i = 1; i <= n; i++) $4; }
static void shared(int n) {
#pragma omp parallel for $3
    for (int i = 1; i <= n; i++) $4;
}
static double best_time(void (*volatile kernel)(int), int n) {
    double best = 1e9;
    for (int round = 0; round < 7; round++) {
        double start = omp_get_wtime();
        for (int call = 0; call < 200; call++) kernel(n);
        double time = omp_get_wtime() - start;
        best = time < best ? time : best;
    }
    return best;
}
int main(void) {
    int n = 64;
    for (int wins = 0, size = n; size <= MOST && wins < 4; size += size / 4)
        if (best_time(shared, size) < best_time(alone, size)) wins++;
        else wins = 0, n = size + size / 4;
    printf("%-8s %8d iterations %8d operations\n", "$1", n, n * $2);
}
END
    "${CC:-gcc}" -O2 -fopenmp "$folder/kernel.c" -o "$folder/kernel"
    "$folder/kernel"
}

measure fill 4 '' 'a[i] = 1.5'
measure axpy 6 '' 'a[i] += 1.5 * b[i]'
measure dot 6 'reduction(+ : s)' 's += a[i] * b[i]'
measure stencil 12 '' 'a[i] = (b[i - 1] + b[i] + b[i + 1]) * 0.3'
