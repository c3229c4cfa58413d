/* Temporaries, operands, and what pointers lead to. */
#include <math.h>
#include <stdlib.h>

#define HALF 0.5
#define THIRD 0.333

struct field {
    int size;
    double scale, *old, *now;
};

struct point {
    double x;
    int mark;
};

int count;

static inline double half_root(double x)
{
    return 0.5 * sqrt(x);
}

void equivalent_temporary_gone(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    double t[n];
    for (int i = 0; i < n; i++)
        t[i] = b[i] * b[i];
    for (int i = 0; i < n; i++)
        a[i] = t[i] + 1;
#else
    for (int i = 0; i < n; i++)
        a[i] = b[i] * b[i] + 1.0;
#endif
}

void equivalent_allocated_temporary(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = a[i + 1] + b[i];
#else
    double *old = malloc(n * sizeof *old);
    for (int i = 0; i < n; i++)
        old[i] = a[i + 1];
    for (int i = 0; i < n; i++)
        a[i] = old[i] + b[i];
    free(old);
#endif
}

void assumed_room_in_temporary(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = a[i + 1] + b[i];
#else
    double old[64];
    for (int i = 0; i < n; i++)
        old[i] = a[i + 1];
    for (int i = 0; i < n; i++)
        a[i] = old[i] + b[i];
#endif
}

void open_short_temporary(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = a[i + 1] + b[i];
#else
    double old[n - 1];
    for (int i = 0; i < n; i++)
        old[i] = a[i + 1];
    for (int i = 0; i < n; i++)
        a[i] = old[i] + b[i];
#endif
}

void open_value_lost_between_iterations(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    double last = 0;
    for (int i = 0; i < n; i++) {
        a[i] = i > 0 ? last : 0;
        last = b[i];
    }
#else
    for (int i = 0; i < n; i++) {
        double last;
        a[i] = i > 0 ? last : 0;
        last = b[i];
    }
#endif
}

void equivalent_carried_scalar(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    double last = 0;
    for (int i = 0; i < n; i++) {
        a[i] = last;
        last = b[i];
    }
#else
    for (int i = 0; i < n; i++)
        a[i] = i > 0 ? b[i - 1] : 0;
#endif
}

void equivalent_register_for_sum(int n, int m, double a[restrict n][m], const double b[restrict n][m],
                                 double *restrict x)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[i] += a[i][j] * b[i][j];
#else
    for (int i = 0; i < n; i++) {
        double sum = x[i];
        for (int j = 0; j < m; j++)
            sum += a[i][j] * b[i][j];
        x[i] = sum;
    }
#endif
}

void equivalent_invariant_hoisted(int n, double *restrict a, const double *restrict b, double x, double y)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = x * y * b[i];
#else
    double factor = x * y;
    for (int i = 0; i < n; i++)
        a[i] = factor * b[i];
#endif
}

void equivalent_through_helper(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = sqrt(b[i]) * HALF;
#else
    for (int i = 0; i < n; i++)
        a[i] = half_root(b[i]);
#endif
}

void differs_by_macro(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i] * HALF;
#else
    for (int i = 0; i < n; i++)
        a[i] = b[i] * THIRD;
#endif
}

void differs_by_function(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = sin(b[i]);
#else
    for (int i = 0; i < n; i++)
        a[i] = cos(b[i]);
#endif
}

void differs_by_operand_order(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = a[i] - b[i];
#else
    for (int i = 0; i < n; i++)
        a[i] = b[i] - a[i];
#endif
}

void open_same_but_for_rounding(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = (a[i] + b[i]) / 3;
#else
    for (int i = 0; i < n; i++)
        a[i] = a[i] / 3 + b[i] / 3;
#endif
}

void open_less_precise(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++) {
        double t = b[i] / 3;
        a[i] = t;
    }
#else
    for (int i = 0; i < n; i++) {
        float t = (float)(b[i] / 3);
        a[i] = t;
    }
#endif
}

void equivalent_under_test_of_data(int n, int m, double a[restrict n][m], const double b[restrict n][m])
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            if (b[i][j] > 0)
                a[i][j] = 1;
#else
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            if (0 < b[i][j])
                a[i][j] = 1;
#endif
}

void differs_without_test_of_data(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        if (b[i] > 0)
            a[i] = 1;
#else
    for (int i = 0; i < n; i++)
        a[i] = 1;
#endif
}

void differs_narrowed(int n, int *restrict a)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = a[i] * 100;
#else
    for (int i = 0; i < n; i++)
        a[i] = (signed char)(a[i] * 100);
#endif
}

void assumed_apart(int n, double *a, const double *b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i];
#else
    for (int i = n - 1; i >= 0; i--)
        a[i] = b[i];
#endif
}

void assumed_rows(int n, int m, double **a)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] *= 2;
#else
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            a[i][j] *= 2;
#endif
}

void assumed_members(struct field *f)
{
#ifndef REWRITTEN
    for (int i = 0; i < f->size; i++)
        f->now[i] = f->old[i] * f->scale;
#else
    for (int i = f->size; i > 0; i--)
        f->now[i - 1] = f->old[i - 1] * f->scale;
#endif
}

void differs_members(struct field *f)
{
#ifndef REWRITTEN
    for (int i = 0; i < f->size; i++)
        f->now[i] = f->old[i];
#else
    for (int i = 0; i < f->size; i++)
        f->old[i] = f->now[i];
#endif
}

void equivalent_records(int n, struct point *restrict p)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++) {
        p[i].x += 1;
        p[i].mark = i;
    }
#else
    for (int i = 0; i < n; i++)
        p[i].mark = i;
    for (int i = 0; i < n; i++)
        p[i].x += 1;
#endif
}

void differs_global(int n)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        count = i;
#else
    count = n;
#endif
}

int differs_result(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i];
    return n;
#else
    for (int i = 0; i < n; i++)
        a[i] = b[i];
    return 0;
#endif
}
