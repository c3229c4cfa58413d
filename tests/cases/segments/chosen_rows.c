/* No witness makes rows overlap. */
void listed(double *restrict y, const int *p, const int *list, int n)
{
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = p[list[i]]; j < p[list[i] + 1]; j++)
            y[j] = i;
}

void reaches_next_row(double *restrict y, const int *p, int n)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = p[i]; j < p[i + 1]; j++)
            y[j] = y[j + 1];
}

void common_end(double *restrict y, const int *begin, int n)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = begin[i]; j < n; j++)
            y[j] = y[j] / 2 + i;
}
