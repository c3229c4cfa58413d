/* What helpers in sight do around the data hides no race on a shared variable. */
#include <omp.h>
#include <stdlib.h>

struct ledger {
    struct ledger *next;
    char *marks;
};

static struct ledger *ledgers;

static void mark_all(struct ledger *ledger)
{
    if (!ledger)
        return;
    ledger->marks[0] = 1;
    mark_all(ledger->next);
}

/* The summary of mark_all does not know where the marks lie. */
static void *tracked_alloc(size_t size)
{
    void *block = malloc(size);
    mark_all(ledgers);
    if (!block)
        abort();
    return block;
}

struct grid {
    int size, *colours;
    double *values;
};

double *relax_after_allocation(const struct grid *grid, int colour)
{
    double residual, *out = tracked_alloc(1000 * sizeof *out);
#pragma omp parallel for
    for (int i = 0; i < grid->size; i++) /* expect: race residual */
        if (grid->colours[i] == colour) {
            residual = grid->values[i];
            out[i] = residual * residual;
        }
    return out;
}

double *relax_one_colour(struct grid *grid)
{
    for (int i = 0; i < 1000; i++)
        grid->colours[i] = i;
    double residual, *out = tracked_alloc(1000 * sizeof *out);
#pragma omp parallel for
    for (int i = 0; i < 1000; i++) /* expect: unproven */
        if (grid->colours[i] == 7) {
            residual = grid->values[i];
            out[i] = residual * residual;
        }
    return out;
}

static void partition(int n, int parts, int part, int *begin, int *end)
{
    if (parts == 1) {
        *begin = 0;
        *end = n;
        return;
    }
    int size = n / parts, rest = n - size * parts;
    if (part < rest) {
        *begin = part * (size + 1);
        *end = (part + 1) * (size + 1);
    } else {
        *begin = part * size + rest;
        *end = (part + 1) * size + rest;
    }
}

void lengths_by_slices(const int *starts, int *restrict squares, int n)
{
    int length;
#pragma omp parallel /* finds: data-race */
    {
        int begin, end;
        partition(n, omp_get_num_threads(), omp_get_thread_num(), &begin, &end);
        for (int i = begin; i < end; i++) {
            length = starts[i + 1] - starts[i];
            squares[i] = length * length;
        }
    }
}
