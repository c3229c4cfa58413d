/* Slices that a helper works out for each thread. */
#include <omp.h>
#include <stddef.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef struct {
    int begin, end;
} Range;

static void spread(int n, int parts, int part, int *begin, int *end)
{
    if (parts == 1) {
        *begin = 0;
        *end = n;
        return;
    }
    int size = n / parts, left = n - size * parts;
    *begin = part < left ? part * (size + 1) : part * size + left;
    *end = *begin + size + (part < left);
}

static Range by_minimum(int n)
{
    int t = omp_get_thread_num(), size = n / omp_get_num_threads(), left = n % omp_get_num_threads();
    return (Range){t * size + MIN(t, left), (t + 1) * size + MIN(t + 1, left)};
}

static Range in_proportion(int n)
{
    Range range;
    range.begin = (int)((long)n * omp_get_thread_num() / omp_get_num_threads());
    range.end = (int)((long)n * (omp_get_thread_num() + 1) / omp_get_num_threads());
    return range;
}

static void rounded_up(int n, int *begin, int *end)
{
    int size = (n + omp_get_num_threads() - 1) / omp_get_num_threads();
    *begin = MIN(size * omp_get_thread_num(), n);
    *end = MIN(*begin + size, n);
}

void remainder_spread(int n, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        int begin, end;
        spread(n, omp_get_num_threads(), omp_get_thread_num(), &begin, &end);
        for (int i = begin; i < end; i++)
            a[i] += 1;
    }
}

void remainder_spread_over_rows(int n, int m, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        int begin, end;
        spread(n, omp_get_num_threads(), omp_get_thread_num(), &begin, &end);
        for (int i = begin * m; i < end * m; i++)
            a[i] += 1;
    }
}

void remainder_spread_over_columns(int n, int m, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        int begin, end;
        spread(n, omp_get_num_threads(), omp_get_thread_num(), &begin, &end);
        for (int i = 0; i < m; i++)
            for (int j = begin; j < end; j++)
                a[i * n + j] += 1;
    }
}

void remainder_spread_by_a_loop(int n, int parts, double *a)
{
#pragma omp parallel for
    for (int part = 0; part < parts; part++) { /* expect: safe */
        int begin, end;
        spread(n, parts, part, &begin, &end);
        for (int i = end - 1; i >= begin; i--)
            a[i] += 1;
    }
}

void end_included(int n, double *a)
{
#pragma omp parallel /* finds: data-race */
    {
        int begin, end;
        spread(n, omp_get_num_threads(), omp_get_thread_num(), &begin, &end);
        for (int i = begin; i <= end; i++)
            a[i] += 1;
    }
}

void remainder_not_skipped(int n, double *a)
{
#pragma omp parallel /* finds: data-race */
    {
        int t = omp_get_thread_num(), size = n / omp_get_num_threads();
        for (int i = t * size; i < (t + 1) * size + (t < n % omp_get_num_threads()); i++)
            a[i] += 1;
    }
}

void own_size_times_number(int n, double *a)
{
#pragma omp parallel /* finds: data-race */
    {
        int t = omp_get_thread_num();
        int size = n / omp_get_num_threads() + (t < n % omp_get_num_threads());
        for (int i = t * size; i < (t + 1) * size; i++)
            a[i] += 1;
    }
}

void returned_as_struct(int n, int m, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        Range own = by_minimum(n);
        for (int i = own.begin; i < own.end; i++)
            for (int j = 0; j < m; j++)
                a[i * m + j] += 1;
    }
}

void proportional(int n, int m, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        Range own = in_proportion(n);
        for (int i = own.begin; i < own.end; i++)
            for (int j = 0; j < m; j++)
                a[j * n + i] += 1;
    }
}

void proportional_rows(int n, int m, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        int t = omp_get_thread_num(), parts = omp_get_num_threads();
        int begin = n * t / parts, end = n * (t + 1) / parts;
        for (int i = 0; i < (end - begin) * m; i++)
            a[begin * m + i] += 1;
    }
}

void ceiling_chunks(int n, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        int begin, end;
        rounded_up(n, &begin, &end);
        for (int i = begin; i < end; i++)
            a[i] = 1;
        for (int i = begin; i < end; i++)
            a[i] += 1;
    }
}

void neighbours_chunk(int n, double *a)
{
#pragma omp parallel /* finds: data-race */
    {
        int begin, end;
        rounded_up(n, &begin, &end);
        for (int i = begin; i < end; i++)
            a[i] += a[i + 1];
    }
}

void chunks_cleared(int n, double *a)
{
    if (n < 0)
        return;
#pragma omp parallel /* finds: nothing */
    {
        int begin, end;
        rounded_up(n, &begin, &end);
        memset(a + begin, 0, (size_t)(end - begin) * sizeof *a);
    }
}

void last_takes_the_rest(size_t n, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        size_t t = (size_t)omp_get_thread_num(), parts = (size_t)omp_get_num_threads();
        size_t begin = t * (n / parts), end = t + 1 == parts ? n : begin + n / parts;
        for (size_t i = begin; i < end; i++)
            a[i] += 1;
    }
}

void blocks_dealt_round(int n, int size, int m, double *a)
{
#pragma omp parallel /* finds: nothing */
    for (int first = omp_get_thread_num() * size; first < n; first += omp_get_num_threads() * size)
        for (int i = first; i < MIN(first + size, n); i++)
            for (int j = 0; j < m; j++)
                a[i * m + j] += 1;
}

void blocks_dealt_too_long(int n, int size, double *a)
{
#pragma omp parallel /* finds: data-race */
    for (int first = omp_get_thread_num() * size; first < n; first += omp_get_num_threads() * size)
        for (int i = first; i < MIN(first + 2 * size, n); i++)
            a[i] += 1;
}

void grid_of_threads(int across, int high, int wide, double *a)
{
#pragma omp parallel /* finds: nothing */
    {
        int row = omp_get_thread_num() / across, column = omp_get_thread_num() % across;
        for (int i = 0; i < high; i++)
            for (int j = 0; j < wide; j++)
                a[(row * high + i) * across * wide + column * wide + j] += 1;
    }
}

void chunks_of_a_given_size(size_t n, size_t size, double *a)
{
#pragma omp parallel /* finds: conditional-directive */
    {
        size_t begin = (size_t)omp_get_thread_num() * size;
        for (size_t i = begin; i < MIN(begin + size, n); i++)
            a[i] += 1;
    }
}

void rows_with_pitch(int n, int m, int pitch, double *a)
{
#pragma omp parallel /* finds: conditional-directive */
    {
        int begin, end;
        rounded_up(n, &begin, &end);
        for (int i = begin; i < end; i++)
            for (int j = 0; j < m; j++)
                a[i * pitch + j] += 1;
    }
}
