/* A loop around the judged one changes the table of offsets for its next round. */
void patched(double *restrict y, int *restrict p, int n, int rounds)
{
    for (int t = 0; t < rounds; t++) {
        for (int i = 0; i < n; i++) /* expect: unknown decrease */
            for (int j = p[i]; j < p[i + 1]; j++)
                y[j] += i;
        p[2] = 0;
    }
}

void shrunk(double *restrict y, int *restrict p, const int *restrict cut, int n, int rounds)
{
    for (int t = 0; t < rounds; t++) {
        for (int i = 0; i < n; i++) /* expect: unknown decrease */
            for (int j = p[i]; j < p[i + 1]; j++)
                y[j] += i;
        for (int i = 0; i < n; i++)
            p[i] -= cut[i];
    }
}

void summed_again(double *restrict y, int *restrict p, const int *restrict count, int n, int rounds)
{
    for (int t = 0; t < rounds; t++) {
        for (int i = 0; i < n; i++) /* expect: conditional never decrease */
            for (int j = p[i]; j < p[i + 1]; j++)
                y[j] += i;
        for (int i = 0; i < n; i++)
            p[i + 1] = p[i] + count[i];
    }
}

void filled_anew(double *restrict y, int *restrict p, const int *restrict count, int n, int rounds)
{
    for (int t = 0; t < rounds; t++) {
        for (int i = 0; i < n; i++)
            p[i + 1] = p[i] + count[i];
        for (int i = 0; i < n; i++) /* expect: conditional never decrease */
            for (int j = p[i]; j < p[i + 1]; j++)
                y[j] += i;
        p[2] = 0;
    }
}
