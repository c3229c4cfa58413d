/* A thread's own flag, by which it sets itself up in its first iteration. */

void sets_up(int n, double *restrict out, double *restrict pool)
{
    int ready = 0;
    double scale = 0;
#pragma omp parallel for firstprivate(ready, scale)
    for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
        if (!ready) {
            scale = pool[0] / n;
            ready = 1;
        }
        out[i] = scale * i;
    }
}

void notes_the_first(int n, int *restrict out)
{
    int seen = 0, first = 0;
#pragma omp parallel for firstprivate(seen, first)
    for (int i = 0; i < n; i++) { /* expect: race carried-private */
        if (!seen) {
            first = i;
            seen = 1;
        }
        out[i] = first;
    }
}

void marks_the_first(int n, int *restrict out)
{
    int seen = 0;
#pragma omp parallel for firstprivate(seen)
    for (int i = 0; i < n; i++) { /* expect: race carried-private */
        if (!seen) {
            out[i] = 1;
            seen = 1;
        }
    }
}

void keeps_the_first(int n, int *restrict out)
{
    int seen = 0;
#pragma omp parallel for firstprivate(seen)
    for (int i = 0; i < n; i++) { /* expect: race carried-private */
        out[i] = seen;
        if (!seen)
            seen = 1;
    }
}
