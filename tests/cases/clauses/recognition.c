/* Reductions, inductions and scratch in less common forms. What is not recognised is unknown, not sequential.
 */
#include <math.h>

#define N 64

int a[N], b[N];
double x[N], y[N];
void fill(double *weights, int seed);
int combine(int total, int value);

double arithmetic(void)
{
    double dot = 0, sign = 1, horner = 0, scale = 1, twice = 0;
    __int128 total = 0;
    for (int i = 0; i < N; i++) /* expect: parallel reduction(+:dot) */
        dot = fma(x[i], y[i], dot);
    for (int i = 0; i < N; i++) /* expect: sequential flow-dependence */
        horner = fma(horner, y[0], x[i]);
    for (int i = 0; i < N; i++) /* expect: parallel reduction(*:sign) */
        if (a[i] != i)
            sign = -sign;
    for (int i = 0; i < N; i++) /* expect: sequential flow-dependence */
        sign = -sign + x[i];
    for (int i = 0; i < N; i++) /* expect: unknown unclear-reduction */
        scale = ldexp(scale, a[i]);
    for (int i = 0; i < N; i++) /* expect: unknown unclear-reduction */
        twice = -(-twice - x[i]);
    for (int i = 0; i < N; i++) /* expect: parallel reduction(+:total) */
        total += a[i];
    for (int i = 0; i < N; i++) /* expect: unknown unclear-reduction */
        total += x[i];
    for (int i = 0; i < N; i++) /* expect: sequential flow-dependence */
        total = total * 3 + a[i];
    return dot + sign + horner + scale + twice + (double)total;
}

double branches(void)
{
    int most = 0, least = 0, sum = 0;
    double peak = 0;
    for (int i = 0; i < N; i++) { /* expect: parallel reduction(max:most) */
        if (a[i] > most && a[i] >= b[i])
            most = a[i];
        else if (b[i] > most)
            most = b[i];
    }
    for (int i = 0; i < N; i++) { /* expect: unknown may-depend */
        if (a[i] > most)
            most = a[i];
        else if (b[i] > most)
            most = b[i];
    }
    for (int i = 0; i < N; i++) /* expect: parallel reduction(min:least) */
        if (a[i] < least || b[i] < least)
            least = a[i] < b[i] ? a[i] : b[i];
    for (int i = 0; i < N; i++) { /* expect: unknown unclear-reduction */
        if (x[i] > peak && x[i] >= y[i])
            peak = x[i];
        else if (y[i] > peak)
            peak = y[i];
    }
    for (int i = 0; i < N; i++) /* expect: sequential flow-dependence */
        if (sum < 1000)
            sum += a[i];
    for (int i = 0; i < N; i++) /* expect: unknown unknown-call */
        sum = combine(sum, a[i]);
    return most + least + peak + sum;
}

int flags(const int *p, const char **names)
{
    int found = 0, all = 1, any = 0, nested = 0, more = 1, whole = 1, far = 1, both = 1, odd = 0;
    for (int i = 0; i < N; i++) /* expect: parallel reduction(||:found) */
        if (!found && a[i] == 3)
            found = 1;
    for (int i = 0; i < N; i++) /* expect: parallel reduction(&&:all) */
        if (all)
            all = a[i] > 0;
    for (int i = 0; i < N; i++) /* expect: unknown unclear-reduction */
        if (a[i] > 0)
            odd = !odd;
    for (int i = 0; i < N; i++) /* expect: unknown unclear-reduction */
        for (int j = 0; j < N && !nested; j++)
            nested = a[i] == b[j];
    for (int i = 0; i < N; i++) { /* expect: parallel reduction(||:any) */
        int value = p[i];
        any = any || value == 3;
    }
    for (int i = 0; i < N; i++) /* expect: unknown decides whether `names[i]` is used */
        more = more && names[i] && names[i][0];
    for (int i = 0; i < N; i++) /* expect: unknown decides whether `a[i]` is used */
        whole = whole && 360 % a[i] == 0;
    for (int i = 0; i < N; i++) /* expect: unknown decides whether `b[a[i]]` is used */
        far = far && b[a[i]];
    for (int i = 0; i < N; i++) /* expect: parallel reduction(&&:both) */
        both = p[i] > 0 && both;
    return found + all + any + nested + more + whole + far + both + odd;
}

int given_flag(int found, int rest)
{
    for (int i = 0; i < N; i++) /* expect: unknown unclear-reduction */
        if (!found && a[i] == 3)
            found = 1;
    for (int i = 0; i < N; i++) /* expect: sequential flow-dependence */
        rest = (rest + a[i]) % 1000003;
    return found + rest;
}

void inductions(int stride, int m, double *p)
{
    int k = 0, before = -1, packed = 0;
    for (int i = 0; i < N; i += stride) { /* expect: parallel linear(k:2) */
        k += 2;
        x[i] = y[k];
    }
    for (int i = 0; i < N; i += stride) /* expect: parallel linear(p:1) */
        *p++ = i;
    for (int i = 0; i < N; i++) { /* expect: unknown may-depend */
        a[i] = before;
        before = i;
    }
    for (int i = 0; i < N; i++) { /* expect: unknown may-depend */
        a[i] = k;
        for (int j = 0; j < m; j += stride)
            k++;
    }
    for (int i = 0; i < N; i++) { /* expect: sequential flow-dependence */
        a[i] = packed;
        packed += b[i];
    }
}

void scratch(void)
{
    double weights[8];
    for (int i = 0; i < N; i++) { /* expect: unknown unknown-call */
        fill(weights, i);
        for (int j = 0; j < 8; j++)
            weights[j] *= 2;
        x[i] = weights[0] + weights[7];
    }
    for (int i = 1; i < N; i++) { /* expect: sequential flow-dependence */
        fill(weights, i);
        x[i] = x[i - 1];
    }
}
