/* Minima and maxima in a file that deals in infinities and NaN. */
#include <float.h>
#include <math.h>

double first_values(const double *x, int n, double given)
{
    double best = INFINITY, most = NAN, low = -HUGE_VAL, finite = DBL_MAX, plain = 0, swapped = 0;
    float narrow = DBL_MAX;
    for (int i = 0; i < n; i++) /* expect: unknown begins as an infinity */
        if (x[i] < best)
            best = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown begins as an infinity */
        most = fmax(most, x[i]);
    for (int i = 0; i < n; i++) /* expect: unknown begins as an infinity */
        low = x[i] > low ? x[i] : low;
    for (int i = 0; i < n; i++) /* expect: unknown begins as an infinity */
        narrow = fminf(narrow, (float)x[i]);
    for (int i = 0; i < n; i++) /* expect: unknown may begin as an infinity */
        given = fmin(given, x[i]);
    for (int i = 0; i < n; i++) /* expect: parallel reduction(min:finite) */
        finite = fmin(finite, x[i]);
    for (int i = 0; i < n; i++) /* expect: parallel reduction(max:plain) */
        plain = x[i] > plain ? x[i] : plain;
    for (int i = 0; i < n; i++) /* expect: unknown a NaN would replace */
        swapped = swapped > x[i] ? swapped : x[i];
    return best + most + low + narrow + given + finite + plain + swapped;
}
