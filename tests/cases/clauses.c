/* The exact clauses, where a near miss would change the result. */
#include <string.h>

double a[64], b[64], grid[64][64];
struct pair {
    double low, high;
};

double set_by_both_arms(void)
{
    double t = 0;
    for (int i = 0; i < 64; i++) { /* expect: parallel lastprivate(t) */
        if (a[i] > 0)
            t = a[i];
        else
            t = 1;
        b[i] = t;
    }
    return t;
}

int last_match(void)
{
    int last = -1;
    for (int i = 0; i < 64; i++) /* expect: unknown last-value */
        if (a[i] > 0)
            last = i;
    return last;
}

void read_by_next_round(void)
{
    double t = 0;
    for (int round = 0; round < 2; round++) {
        a[round] = t;
        for (int i = 0; i < 64; i++) { /* expect: parallel lastprivate(t) */
            t = a[i];
            b[i] = t;
        }
    }
}

void partly_constant_work_array(void)
{
    double w[2] = {1, 0};
    for (int i = 0; i < 64; i++) { /* expect: parallel firstprivate(w) */
        w[1] = a[i];
        b[i] = w[0] + w[1];
    }
}

void work_array_recurrence(int n)
{
    double w[64];
    for (int i = 0; i < 64; i++) { /* expect: parallel private(w) */
        w[0] = a[i];
        for (int j = 1; j < n; j++)
            w[j] = w[j - 1] + grid[i][j];
        for (int j = 0; j < n; j++)
            grid[i][j] = w[j];
    }
}

void work_array_by_memset(void)
{
    int counts[4];
    struct pair range;
    for (int i = 0; i < 64; i++) { /* expect: parallel private(counts, range) */
        memset(counts, 0, sizeof counts);
        counts[i % 4]++;
        range.low = a[i];
        b[i] = counts[1] + range.low;
    }
}

void work_array_cut_short(void)
{
    double w[4] = {0};
    for (int i = 0; i < 64; i++) { /* expect: unknown may-depend */
        for (int j = 0; j < 4; j++) {
            if (grid[i][j] < 0)
                break;
            w[j] = grid[i][j];
        }
        b[i] = w[3];
    }
}

void address_kept(double **kept)
{
    double t;
    for (int i = 0; i < 64; i++) { /* expect: sequential output-dependence */
        t = 1;
        kept[i] = &t;
    }
}

int any_and_count(void)
{
    int found = 0, count = 0;
    for (int i = 0; i < 64; i++) { /* expect: parallel reduction(+:count) reduction(max:found) */
        if (a[i] < 0)
            found = 1;
        count++;
    }
    return found + count;
}

double lowest_or_highest(void)
{
    double low = 0, high = 0;
    for (int i = 0; i < 64; i++) { /* expect: sequential flow-dependence */
        if (a[i] > high)
            high = a[i];
        else if (a[i] < low)
            low = a[i];
    }
    return high - low;
}

static double larger(double x, double y)
{
    if (x > y)
        return x;
    return y;
}

double through_helper(void)
{
    double best = 0;
    for (int i = 0; i < 64; i++) /* expect: parallel reduction(max:best) */
        best = larger(best, a[i]);
    return best;
}

void one_element(int row, double *restrict sums)
{
    for (int j = 0; j < 64; j++) /* expect: parallel reduction(+:sums[row:1]) */
        sums[row] += grid[row][j];
}

int truncating_sum(void)
{
    int sum = 0;
    for (int i = 0; i < 64; i++) /* expect: unknown unclear-reduction */
        sum = (int)(sum + a[i]);
    return sum;
}

void advancing(int n, int stride, double *restrict out)
{
    int at = 0;
    for (int i = 0; i < n; i++) /* expect: parallel linear(out:2) */
        for (int j = 0; j < 2; j++)
            *out++ = i;
    for (int i = 0; i < n; i++) { /* expect: parallel linear(at:stride) */
        b[i] = a[at];
        at += stride;
    }
}

double old_value_in_other_variable(void)
{
    double norm = 1;
    for (int round = 0; round < 9; round++) {
        double scale = norm;
        for (int i = 0; i < 64; i++) { /* expect: parallel reduction(+:norm) */
            a[i] *= scale;
            norm += a[i];
        }
    }
    return norm;
}

/* A private copy of the array would lack a[5]. */
void sum_of_own_element(void)
{
    for (int i = 0; i < 64; i++) /* expect: sequential flow-dependence */
        a[0] += a[5];
}

double may_not_run(int n)
{
    double t = 1;
    for (int i = 0; i < n; i++) /* expect: parallel firstprivate(t) lastprivate(t) */
        t = a[i];
    return t;
}

void range_of_elements(int m, int n, double *restrict sums)
{
    for (int i = 0; i < 64; i++) /* expect: parallel reduction(+:sums[1:63]) */
        for (int j = 0; j < 63; j++)
            sums[j + 1] += grid[i][j];
    for (int i = 0; i < m; i++) /* expect: conditional sums[0:n] exists, is not empty */
        for (int j = 0; j < n; j++)
            sums[j] += grid[i][j];
    for (int i = 0; i < m; i++) /* expect: conditional sums[n] exists */
        sums[n] += a[i];
}

void compaction(int count)
{
    for (int i = 0; i < 64; i++) /* expect: sequential flow-dependence */
        if (a[i] != 0.0)
            b[count++] = a[i];
}

struct sums {
    double total, *parts;
};

/* No clause can name a member. */
void members(struct sums *sums)
{
    for (int i = 0; i < 64; i++) /* expect: sequential flow-dependence */
        sums->total += a[i];
    for (int i = 0; i < 64; i++) /* expect: sequential flow-dependence */
        sums->parts[0] += a[i];
}

double set_by_last_iteration(void)
{
    double t = 0;
    for (int i = 0; i < 64; i++) /* expect: parallel lastprivate(t) */
        if (i > 3)
            t = a[i];
    return t;
}

double pointer_to_private_copy(void)
{
    double t = 0, *p = a;
    for (int i = 0; i < 64; i++) { /* expect: sequential output-dependence */
        p = &t;
        t = a[i];
    }
    return *p;
}

unsigned masks(const unsigned *values)
{
    unsigned bits = ~0U;
    _Bool all = 1;
    for (int i = 0; i < 64; i++) { /* expect: parallel reduction(&:bits) reduction(&&:all) */
        bits &= values[i];
        bits &= 0xff;
        all &= values[i] > 9;
    }
    return bits + all;
}

/* Combining the copies would turn the 7 into 1. */
int logical_on_array(void)
{
    int flags[3] = {1, 1, 7};
    for (int i = 0; i < 64; i++) { /* expect: unknown unclear-reduction */
        flags[0] = flags[0] && a[i] > 0;
        flags[1] = flags[1] && b[i] > 0;
    }
    return flags[0] + flags[1] + flags[2];
}
