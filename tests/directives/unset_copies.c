/* Private copies that are used before anything sets them, each with its right twin. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

void consume(double *);
void fill(double **);

void set_under_a_guard(int n, const double *level)
{
    double *spare = NULL;
#pragma omp parallel for private(spare)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        if (level[i] > 0)
            spare = malloc(sizeof *spare);
        consume(spare);
        free(spare);
        spare = NULL;
    }
#pragma omp parallel for firstprivate(spare)
    for (int i = 0; i < n; i++) { /* expect: unproven */
        if (level[i] > 0)
            spare = malloc(sizeof *spare);
        consume(spare);
        free(spare);
        spare = NULL;
    }
#pragma omp parallel for private(spare)
    for (int i = 0; i < n; i++) { /* expect: unproven */
        if (level[i] > 0)
            spare = malloc(sizeof *spare);
        consume(0);
        if (level[i] > 0)
            free(spare);
    }
#pragma omp parallel for private(spare)
    for (int i = 0; i < n; i++) { /* expect: unproven */
        fill(&spare);
        free(spare);
    }
}

void set_under_an_option(int n, int wants_sums, double *restrict out)
{
    double *sums = NULL;
#pragma omp parallel private(sums) /* finds: uninitialised-private */
    {
        if (wants_sums)
            sums = calloc(n, sizeof *sums);
        free(sums);
    }
#pragma omp parallel private(sums) /* finds: nothing */
    {
        if (wants_sums)
            sums = calloc(n, sizeof *sums);
        if (wants_sums)
            free(sums);
    }
    const char *name = NULL;
#pragma omp parallel for private(name)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        if (wants_sums)
            name = "sums";
        out[i] = name ? 1 : 0;
    }
}

void allocated_outside(int n, int m, double *restrict out)
{
    double *row = malloc(m * sizeof *row);
#pragma omp parallel for private(row)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        for (int j = 0; j < m; j++)
            row[j] = i + j;
        out[i] = row[0]; // NOLINT
    }
#pragma omp parallel for private(row) schedule(dynamic, 4)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        if (i % 2)
            row[0] = 1;
    }
}

void used_under_a_guard(int n, const double *out, double *row)
{
#pragma omp parallel private(row) /* finds: uninitialised-private */
    {
#pragma omp for
        for (int i = 0; i < n; i++)
            if (out[i] > 0)
                row[i] = 1;
    }
}

void grown_on_demand(int n, const int *restrict size)
{
    char *buffer = NULL;
#pragma omp parallel private(buffer) /* finds: uninitialised-private */
    {
#pragma omp for
        for (int i = 0; i < n; i++) {
            buffer = realloc(buffer, size[i]); // NOLINT
            memset(buffer, 0, size[i]);
        }
        free(buffer);
    }
#pragma omp parallel for private(buffer)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        if (!buffer)
            buffer = malloc(64);
        buffer[0] = 1;
    }
}

void set_by_one_thread(int n, double *restrict out)
{
    double *table;
#pragma omp parallel private(table) /* finds: uninitialised-private */
    {
#pragma omp single
        table = calloc(n, sizeof *table);
#pragma omp for
        for (int i = 0; i < n; i++)
            out[i] = table[i];
    }
#pragma omp parallel private(table) /* finds: uninitialised-private */
    {
#pragma omp master
        table = calloc(n, sizeof *table);
#pragma omp barrier
        free(table);
    }
#pragma omp parallel private(table)
    {
#pragma omp single copyprivate(table)
        table = calloc(n, sizeof *table);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional */
            out[i] = table[i];
    }
}

struct work {
    int size;
    double *cells;
};

void members(int n, struct work work, double *restrict out)
{
#pragma omp parallel for private(work)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        work.size = i;
        out[i] = work.cells[work.size];
    }
}

void after_an_inner_loop(int n, const int *restrict start, double *restrict out)
{
    double *last = NULL;
#pragma omp parallel for private(last)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        for (int j = 0; j < 8; j++)
            if (start[i] == j)
                last = &out[i];
        if (last)
            *last = 1;
    }
}

static double either(int is_given, double given)
{
    return is_given ? given : 0;
}

void options(int n, int mode, double *restrict out)
{
    double weight = 1;
#pragma omp parallel for private(weight)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        if (mode)
            weight = i;
        out[i] = weight;
    }
#pragma omp parallel for private(weight)
    for (int i = 0; i < n; i++) { /* expect: unproven */
        if (mode)
            weight = i;
        (void)weight;
        out[i] = either(mode, weight);
    }
#pragma omp parallel for private(weight)
    for (int i = 0; i < n; i++) { /* expect: unproven */
        if (mode == 0)
            weight = i;
        else if (mode == 1)
            weight = -i;
        out[i] = weight;
    }
}

void freed_by_its_maker(void)
{
    double *block;
#pragma omp parallel private(block) /* finds: unproven-directive */
    {
        int is_maker = 0;
#pragma omp single
        {
            block = malloc(sizeof *block);
            is_maker = 1;
        }
        if (is_maker)
            free(block);
    }
}

int fetch(int);

void behind_a_call(int n, const double *row, double *restrict out)
{
#pragma omp parallel for private(row)
    for (int i = 0; i < n; i++) { /* expect: race uninitialised-private */
        if (!fetch(i))
            continue;
        out[i] = row[0];
    }
}
