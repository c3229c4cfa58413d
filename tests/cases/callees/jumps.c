/* Callees that jump backwards past labels and declarations, that parse, and that are stubs. */
static void search(double *row, int *tries)
{
    int at = 0;
again:
    at++;
    int is_good = row[0] > at;
    if (is_good)
        goto found;
    ++*tries;
found:
    if (!is_good && at < 3)
        goto again;
    row[0] = is_good;
}

static void crossed(double *row, int step)
{
    int rounds = 0;
outer:
    rounds++;
inner:
    row[step] += row[0];
    if (row[0] < 3)
        goto outer;
    if (rounds++ < 2)
        goto inner;
}

/* The second pass skips the declaration, and keeps what the first one left. */
static void skips(double *row)
{
    int is_first = 1;
again:
    if (!is_first)
        goto use;
    int at = 0;
use:
    row[at] = 1;
    at = 1;
    if (is_first--)
        goto again;
}

void callers(double *a, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++) { /* expect: parallel */
        int tries = 0;
        search(a + i, &tries);
    }
    for (int i = 0; i < n; i++) /* expect: parallel reduction(+:total) */
        search(a + i, &total);
    for (int i = 0; i < n; i++) /* expect: unknown */
        search(a + i / 2, &total);
    for (int i = 0; i < n; i++) /* expect: parallel */
        crossed(a + i, 0);
    for (int i = 0; i < n; i++) /* expect: sequential */
        crossed(a + i, 1);
    for (int i = 0; i < n; i++) /* expect: unknown */
        skips(a + i);
}

static int count_fields(const char *text)
{
    int count = 0;
    int is_open = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '%') {
            is_open = 1;
        } else if (is_open) {
            if (*at == 'l' && *++at == 'l')
                at++;
            if (*at == 'h' && *++at == 'h')
                at++;
            count += *at == 'd';
            is_open = 0;
        }
    }
    return count;
}

void parses(int *restrict counts, const char *restrict text, int n)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        counts[i] = count_fields(text + i);
}

static void count_processes(int *count)
{
    *count = 1;
}

/* With one process there is no halo, and nothing for the inner loop to read. */
void without_halo(double *restrict y, const double *received, const int *restrict start, int n)
{
    const double *halo = 0;
    int processes = 0;
    count_processes(&processes);
    if (processes > 1)
        halo = received;
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = start[i]; j < start[i + 1]; j++)
            y[i] += halo[j];
}
