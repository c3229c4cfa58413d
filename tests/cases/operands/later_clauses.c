/* What the clauses of a directive read and do counts, even where the directive itself does not. */
int a[101], sizes[8], shift;

static int sets_shift(void)
{
    shift = 1;
    return 4;
}

void chunk_is_read(void)
{
    int chunk = 1;
    for (int i = 0; i < 8; i++) { /* expect: parallel lastprivate(chunk) */
        chunk = sizes[i];
        a[i] = chunk;
    }
#pragma omp parallel for schedule(dynamic, 2 * chunk)
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i] = i;
}

void item_is_read(void)
{
    int last = 1;
    for (int i = 0; i < 8; i++) { /* expect: parallel lastprivate(last) */
        last = sizes[i];
        a[i] = last;
    }
#pragma omp target update to(last)
}

void clause_changes_a_global(void)
{
    shift = 0;
#pragma omp parallel num_threads(sets_shift())
    ;
    for (int i = 0; i < 100; i++) /* expect: sequential */
        a[i] = a[i + shift];
}
