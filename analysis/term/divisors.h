/* Division of integers, inline because the solver spends much of its time in it. */
#ifndef ANALYSIS_TERM_DIVISORS_H
#define ANALYSIS_TERM_DIVISORS_H

#include "frontend/ast/program.h"

static inline bool is_narrow(Wide value)
{
    return value == (int32_t)value;
}

/* Wide numbers are rare, and their division is slow. */
static inline Wide quotient_of(Wide dividend, Wide divisor)
{
    return is_narrow(dividend) && is_narrow(divisor) && divisor != -1 ? (int32_t)dividend / (int32_t)divisor
                                                                      : dividend / divisor;
}

/* Of two numbers from 0 up. Strides are often multiples of a power of two. */
static inline Wide common_divisor(Wide a, Wide b)
{
    while (b != 0) {
        Wide rest = (b & (b - 1)) == 0 ? a & (b - 1) : a - quotient_of(a, b) * b;
        a = b;
        b = rest;
    }
    return a;
}

static inline Wide floor_divide(Wide dividend, Wide divisor)
{
    Wide quotient = quotient_of(dividend, divisor);
    return quotient - (quotient * divisor != dividend && (dividend < 0) != (divisor < 0));
}

/* The GCD test: whether two ranges of bytes are apart, if the second begins `ahead` of the first, give or
 * take any multiple of the period. */
static inline bool are_out_of_phase(Wide ahead, Wide period, int64_t first_size, int64_t second_size)
{
    if (period == 0)
        return ahead >= first_size || -ahead >= second_size;
    ahead -= floor_divide(ahead, period) * period;
    return ahead >= first_size && period - ahead >= second_size;
}

#endif
