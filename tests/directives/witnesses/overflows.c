/* Arithmetic on the thread's number that leaves its type with the constants in sight. */
#include <omp.h>
#include <stddef.h>

enum { CELLS = 400000000 };

void slices(char *cells)
{
#pragma omp parallel /* finds: slice-overflow */
    {
        int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        int from = thread * CELLS / threads, to = (thread + 1) * CELLS / threads;
        for (int i = from; i < to; i++)
            cells[i] = 0;
    }
#pragma omp parallel num_threads(4) /* finds: nothing */
    {
        int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        int from = thread * CELLS / threads, to = (thread + 1) * CELLS / threads;
        for (int i = from; i < to; i++)
            cells[i] = 0;
    }
#pragma omp parallel /* finds: nothing */
    {
        long thread = omp_get_thread_num(), threads = omp_get_num_threads();
        long from = thread * CELLS / threads, to = (thread + 1) * CELLS / threads;
        for (long i = from; i < to; i++)
            cells[i] = 0;
    }
}

void clear(char *cells, int n)
{
#pragma omp parallel /* finds: slice-overflow */
    {
        int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        for (int i = n * thread / threads; i < n * (thread + 1) / threads; i++)
            cells[i] = 0;
    }
}

void clear_parts(char *cells, int n)
{
    int parts = omp_get_max_threads();
#pragma omp parallel for
    for (int part = 0; part < parts; part++) /* expect: race slice-overflow */
        for (int i = n * part / parts; i < n * (part + 1) / parts; i++)
            cells[i] = 0;
}

void clear_few(char *cells, int n)
{
#pragma omp parallel /* finds: nothing */
    {
        int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        for (int i = n * thread / threads; i < n * (thread + 1) / threads; i++)
            cells[i] = 0;
    }
}

void callers(char *cells)
{
    clear(cells, 300 * 1000 * 1000);
    clear_parts(cells, 1 << 28);
    clear_few(cells, 1000000);
}

static void split(int n, int *from, int *to)
{
    const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    *from = (n * thread) / threads;
    *to = thread == threads - 1 ? n : (n * (thread + 1)) / threads;
}

void in_a_helper(char *cells)
{
#pragma omp parallel num_threads(384) /* finds: slice-overflow */
    {
        int from, to;
        split(200 * 200 * 200, &from, &to);
        for (int i = from; i < to; i++)
            cells[i] = 0;
    }
#pragma omp parallel /* finds: nothing */
    {
        int from, to;
        split(200 * 200 * 200, &from, &to);
        for (int i = from; i < to; i++)
            cells[i] = 0;
    }
}

void other_types(char *cells, int *restrict out)
{
#pragma omp parallel for
    for (int part = 0; part < 16; part++) /* expect: race slice-overflow */
        for (int i = part * CELLS / 16; i < (part + 1) * CELLS / 16; i++)
            cells[i] = 0;
#pragma omp parallel /* finds: slice-overflow */
    {
        char *own = cells + omp_get_thread_num() * (1 << 28);
        own[0] = 1;
    }
#pragma omp parallel /* finds: slice-overflow */
    {
        unsigned thread = omp_get_thread_num(), threads = omp_get_num_threads(), sum = 0;
        for (unsigned i = thread * CELLS / threads; i < (thread + 1) * CELLS / threads; i++)
            sum += cells[i];
        out[thread] = (int)sum;
    }
#pragma omp parallel /* finds: slice-overflow */
    {
        size_t size = (size_t)8 * CELLS / omp_get_num_threads();
        int from = omp_get_thread_num() * size, sum = 0; // NOLINT
        for (long i = from; i < from + (long)size; i++)
            sum += cells[i];
        out[omp_get_thread_num()] = sum;
    }
}

void seeds_and_hashes(const char *restrict cells, int *restrict out)
{
#pragma omp parallel /* finds: nothing */
    {
        unsigned thread = omp_get_thread_num(), seed = 2654435761u * (thread + 1), sum = 0;
        for (unsigned i = seed >> 22; i < 1024; i++)
            sum += cells[i];
        for (unsigned i = seed % 100; i < 100; i++)
            sum += cells[i];
        out[thread] = (int)sum + cells[seed];
    }
}

void in_each_round(char *cells, int rounds)
{
#pragma omp parallel /* finds: slice-overflow */
    for (int round = 0; round < rounds; round++) {
        int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        long from = (long)(thread * CELLS) / threads, to = (long)((thread + 1) * CELLS) / threads;
        for (long i = from; i < to; i++)
            cells[i] = 0;
#pragma omp barrier
    }
}
