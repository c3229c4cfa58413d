/* Nothing is assumed of mapped data that the code in sight provides. */
#include <stdlib.h>

enum { N = 16 };
int grid[N][N], table[N];

static void fill(int *cells)
{
#pragma omp target teams distribute
    for (int i = 0; i < N; i++) /* expect: unproven no clause maps */
        cells[i] = i;
}

void sections(void)
{
    int twice = 2 * N, two = 2;
#pragma omp target teams distribute map(table[0 : twice])
    for (int i = 0; i < N; i++) /* expect: unproven past the end */
        table[i] = i;
#pragma omp target teams distribute map(grid[0 : N][0 : two])
    for (int i = 0; i < N - 1; i++) /* expect: unproven not modelled */
        grid[i][3] = i;
#pragma omp target teams distribute map(grid[0 : N][0 : N])
    for (int i = 0; i < N; i++) /* expect: safe */
        grid[i][3] = i;
}

void lanes_on_the_device(void)
{
#pragma omp target simd
    for (int i = 0; i < N; i++) /* expect: safe */
        table[i] = i;
#pragma omp target simd
    for (int i = 1; i < N; i++) /* expect: race */
        table[i] = table[i - 1];
}

int *addresses(void)
{
    int *cell = table;
#pragma omp target teams distribute is_device_ptr(cell)
    for (int i = 0; i < N; i++) /* expect: unproven memory of the host */
        cell[i] = i;
#pragma omp target map(table, cell) /* finds: unproven-directive */
    cell = table + 1;
    return cell;
}

int main(void)
{
    int *cells = calloc(N, sizeof *cells), *alias = cells;
    fill(table);
#pragma omp target teams distribute map(to : cells[0 : N])
    for (int i = 0; i < N; i++) /* expect: race stale-mapping */
        cells[i] = i;
    int first = alias[0];
    free(alias);
    return first;
}
