/* Guards and inner loops that data decide hide no race on a shared variable. Those that code in sight fixes
 * give no witness. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

int best_row(double **rows, int n, int m)
{
    double best = 0;
    int at = 0;
#pragma omp parallel for
    for (int r = 0; r < n; r++) { /* expect: race best */
        double sum = rows[r][0];
        for (int k = 1; k < m; k++)
            sum -= rows[r][k] * rows[r][k];
        if (fabs(sum) >= best) {
            best = fabs(sum);
            at = r;
        }
    }
    return at;
}

int near_points(const double (*points)[3], int n)
{
    int near = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race near */
        double square = 0;
        for (int k = 0; k < 3; k++)
            square += points[i][k] * points[i][k];
        if (sqrt(square) < 0.5)
            near++;
    }
    return near;
}

int late_flag(int *restrict out)
{
    int has_failed = 0;
#pragma omp parallel for
    for (int i = 0; i < 400; i++) { /* expect: race has_failed */
        if (has_failed)
            continue;
        out[i] = i;
        if (i == 300)
            has_failed = 1;
    }
    return has_failed;
}

int late_before_exit(const int *a)
{
    int count = 0;
#pragma omp parallel for
    for (int i = 0; i < 400; i++) { /* expect: race count */
        if (a[i] < 0)
            exit(1);
        if (i > 300)
            count++;
    }
    return count;
}

int new_columns(const int *start, const int *column, int n)
{
    int count = 0;
#pragma omp parallel
    {
        int *marker = malloc(n * sizeof *marker);
        for (int i = 0; i < n; i++)
            marker[i] = -1;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race count */
            for (int j = start[i]; j < start[i + 1]; j++)
                if (marker[column[j]] != i) {
                    marker[column[j]] = i;
                    count++;
                }
        free(marker);
    }
    return count;
}

static int place_of(const int *keys, int n, int key)
{
    for (int k = 0; k < n; k++)
        if (keys[k] == key)
            return k;
    return -1;
}

int known_keys(const int *keys, const int *wanted, int n)
{
    int count = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race count */
        if (place_of(keys, n, wanted[i]) >= 0)
            count++;
    return count;
}

int marks_from_data(const double *x, int *restrict mark, int *restrict start, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        mark[i] = x[i] > 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race count */
        if (mark[i])
            count++;
    start[0] = 0;
    for (int i = 0; i < n; i++)
        start[i + 1] = start[i] + 1 + i % 5;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race count */
        for (int j = start[i]; j < start[i + 1]; j++)
            count += j;
    return count;
}

int marks_fixed_in_sight(const double *x, int *restrict mark, int n, int chosen)
{
    int count = 0;
    memset(mark, 0, n * sizeof *mark);
    mark[chosen] = 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (mark[i] && x[i] > 0)
            count++;
    for (int i = 0; i < n; i++)
        mark[i] = 0;
    mark[chosen] = 4;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        for (int j = 0; j < mark[i]; j++)
            count++;
    for (int i = 0; i < n; i++)
        if (i == chosen && x[i] > 0)
            mark[i] += (int)x[i];
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (mark[i] > 4)
            count++;
    return count;
}

int place_among_offsets(const int *length, int *restrict start, int n, int place)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        start[i + 1] = start[i] + length[i] * length[i] + (length[i] & 1) + 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (start[i] <= place && place < start[i + 1])
            count++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (start[i] == place)
            count++;
    return count;
}

int one_iteration_counts(const double (*x)[4], int n)
{
    int count = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        int found = 0;
        for (int k = 0; k < 4; k++)
            if (i == 7 && x[i][k] > 0)
                found = 1;
        if (found)
            count++;
    }
    return count;
}

int first_ticket(const double *x, int n)
{
    int count = 0, next = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        int ticket = 1;
        if (x[i] > 0) {
#pragma omp critical
            ticket = next++;
        }
        if (ticket < 1)
            count++;
    }
    return count;
}

int first_in_order(const double *x, int n)
{
    int count = 0, is_taken = 0;
#pragma omp parallel for ordered
    for (int i = 0; i < n; i++) { /* expect: unproven */
        int is_first;
#pragma omp ordered
        {
            is_first = !is_taken && x[i] > 0;
            is_taken |= is_first;
        }
        if (is_first)
            count++;
    }
    return count;
}

void counted_loops_wait_for_nobody(const int *start, const double *x, double *sum, int n, int stride)
{
    double last;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race last */
        for (int j = start[i]; j < start[i + 1]; j += stride) {
#pragma omp atomic
            *sum += x[j];
        }
        last = x[i];
#pragma omp atomic
        *sum += last * last;
    }
}

int counted_tries_may_wait(int n)
{
    int turn = 0, count = 0;
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < n; i++) { /* expect: unproven */
        for (long tries = 0; tries < 1L << 60; tries++) {
            int seen;
#pragma omp atomic read seq_cst
            seen = turn;
            if (seen == i)
                break;
        }
        count++;
#pragma omp atomic write seq_cst
        turn = i + 1;
    }
    return count;
}

#define FOUR(x) x x x x
#define MANY_UPDATES FOUR(FOUR(FOUR(FOUR(a[row + j] += a[row + k];))))
#define DEEP_NEST                                                                                            \
    for (int l = 0; l < n; l++)                                                                              \
        for (int m = 0; m < l; m++)                                                                          \
            for (int j = 0; j < m; j++)                                                                      \
                for (int k = 0; k < j; k++)

void before_too_much_work(double *a, int n)
{
    int row;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race row */
        row = i * n;
        DEEP_NEST
        {
            MANY_UPDATES
        }
    }
}

int one_mark_from_data(const double *x, int *restrict mark, int n)
{
    int count = 0, is_found = 0;
    for (int i = 0; i < n; i++) {
        mark[i] = !is_found && x[i] > 0;
        is_found |= x[i] > 0;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (mark[i])
            count++;
    memset(mark, 0, n * sizeof *mark);
    for (int i = 0; i < n; i++)
        if (x[i] > 0) {
            mark[i] = 1;
            break;
        }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (mark[i])
            count++;
    for (int i = 0; i < n; i++) {
        int rank = 0;
        for (int j = 0; j < n; j++)
            rank += x[j] < x[i] || (x[j] == x[i] && j < i);
        mark[i] = rank;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (mark[i] < 1)
            count++;
    return count;
}

int one_thread_goes_on(const double *x, int n)
{
    int count = 0;
#pragma omp parallel
    {
        int goes_on = omp_get_thread_num() == 0;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            if (goes_on && sqrt(x[i]) > 0.5) {
                count++;
                goes_on = x[i] > 3;
            }
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if ((i == 0 ? 1.5 : 0) * sqrt(x[i]) > 1)
            count++;
    return count;
}

double widest_disc(const double *matrix, int n)
{
    double widest = 0, radius;
#pragma omp parallel for private(radius)
    for (int i = 0; i < n; i++) { /* expect: race widest */
        radius = 0;
        for (int j = 0; j < n; j++)
            radius += fabs(matrix[i * n + j]);
        if (radius + matrix[i * n + i] > widest)
            widest = radius + matrix[i * n + i];
    }
    return widest;
}
