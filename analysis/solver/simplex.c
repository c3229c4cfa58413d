/* The variables are kept as linear functions of as many coordinates, each of them free or the slack of an
 * inequality. All coordinates are 0 at the current point. An inequality that the point breaks becomes a
 * coordinate. All entries share one denominator, the
 * determinant, so each division is exact (Bareiss). */
#include "analysis/solver/simplex.h"

#include <math.h>

enum { FREE = -1, QUICK_PIVOTS = 200 };

typedef struct {
    double factor;
    unsigned variable;
} Estimate;

struct Simplex {
    GArray *summands; /* of all inequalities */
    GArray *ends;     /* unsigned: where each one's end */
    unsigned count;   /* of variables, and of coordinates */
    bool has_overflowed;
    int slack_of[MAX_VARIABLES];
    GArray *estimates;           /* Estimate: of each summand */
    unsigned holding;            /* so many of the first inequalities are known to hold at the point */
    double point[MAX_VARIABLES]; /* each variable's first value, rounded */
    /* By variable and coordinate; [0][0] is the denominator. A row's odd length spreads a column over the
     * cache. */
    Wide values[MAX_VARIABLES][MAX_VARIABLES + 1];
};

Simplex *simplex_new(void)
{
    Simplex *simplex = g_new(Simplex, 1);
    simplex->summands = g_array_new(FALSE, FALSE, sizeof(Summand));
    simplex->estimates = g_array_new(FALSE, FALSE, sizeof(Estimate));
    simplex->ends = g_array_new(FALSE, FALSE, sizeof(unsigned));
    simplex_clear(simplex);
    return simplex;
}

void simplex_free(Simplex *simplex)
{
    g_array_unref(simplex->summands);
    g_array_unref(simplex->estimates);
    g_array_unref(simplex->ends);
    g_free(simplex);
}

void simplex_clear(Simplex *simplex)
{
    simplex->count = 1;
    simplex->holding = 0;
    simplex_truncate(simplex, 0);
    simplex->point[0] = 1;
    simplex->has_overflowed = false;
    simplex->values[0][0] = 1;
}

unsigned simplex_new_variable(Simplex *simplex)
{
    unsigned variable = simplex->count;
    if (variable == MAX_VARIABLES)
        return 0;
    for (unsigned i = 0; i < variable; i++)
        simplex->values[i][variable] = simplex->values[variable][i] = 0;
    simplex->values[variable][variable] = simplex->values[0][0];
    simplex->point[variable] = 0;
    simplex->slack_of[variable] = FREE;
    return simplex->count++;
}

static double rounded(Wide value)
{
    return value == (int64_t)value ? (double)(int64_t)value : (double)value;
}

void simplex_add(Simplex *simplex, const Summand *summands, unsigned count)
{
    unsigned start = simplex->summands->len;
    g_array_set_size(simplex->estimates, start + count);
    for (unsigned i = 0; i < count; i++)
        g_array_index(simplex->estimates, Estimate, start + i) =
            (Estimate){rounded(summands[i].factor), summands[i].variable};
    g_array_append_vals(simplex->summands, summands, count);
    g_array_append_val(simplex->ends, simplex->summands->len);
}

unsigned simplex_size(const Simplex *simplex)
{
    return simplex->ends->len;
}

static unsigned start_of(const Simplex *simplex, unsigned inequality)
{
    return inequality == 0 ? 0 : g_array_index(simplex->ends, unsigned, inequality - 1);
}

void simplex_truncate(Simplex *simplex, unsigned size)
{
    g_array_set_size(simplex->summands, start_of(simplex, size));
    g_array_set_size(simplex->ends, size);
    simplex->holding = MIN(simplex->holding, size);
    for (unsigned i = 1; i < simplex->count; i++)
        if (simplex->slack_of[i] >= (int)size)
            simplex->slack_of[i] = FREE;
}

static inline Wide plus_times(Simplex *simplex, Wide sum, Wide factor, Wide value)
{
    const Wide limit = (Wide)1 << 120;
    Wide product = (Wide)(int64_t)factor * (int64_t)value;
    bool is_long = factor != (int64_t)factor || value != (int64_t)value;
    if ((is_long && __builtin_mul_overflow(factor, value, &product)) ||
        __builtin_add_overflow(sum, product, &sum) || sum > limit || sum < -limit) {
        simplex->has_overflowed = true;
        return 0;
    }
    return sum;
}

/* How the inequality's sum grows with each of the first coordinates; for coordinate 0, its value at the
 * point. */
static void add_slopes(Simplex *simplex, unsigned inequality, Wide *slopes, unsigned count)
{
    for (unsigned i = start_of(simplex, inequality), end = start_of(simplex, inequality + 1); i < end; i++) {
        const Summand *summand = &g_array_index(simplex->summands, Summand, i);
        const Wide *row = simplex->values[summand->variable];
        for (unsigned j = 0; j < count; j++)
            if (row[j] != 0)
                slopes[j] = plus_times(simplex, slopes[j], summand->factor, row[j]);
    }
}

/* Floating point tells, unless large numbers nearly cancel. */
static bool holds_at_point(Simplex *simplex, unsigned inequality)
{
    double sum = 0, size = 0;
    for (unsigned i = start_of(simplex, inequality), end = start_of(simplex, inequality + 1); i < end; i++) {
        const Estimate *summand = &g_array_index(simplex->estimates, Estimate, i);
        double product = summand->factor * simplex->point[summand->variable];
        sum += product;
        size += fabs(product);
    }
    if (size < 0x1p52 || fabs(sum) > size * 0x1p-40)
        return sum >= 0;
    Wide value = 0;
    add_slopes(simplex, inequality, &value, 1);
    return value >= 0;
}

static int variables_along(const Simplex *simplex, unsigned coordinate)
{
    int count = 0;
    for (unsigned i = 1; i < simplex->count; i++)
        count += simplex->values[i][coordinate] != 0;
    return count;
}

/* One along which the sum can grow, or 0. A free one is best, and then one that moves few variables. Only the
 * choice by least index is sure not to go round in a circle. */
static unsigned choose_coordinate(const Simplex *simplex, const Wide *slopes, bool by_index)
{
    unsigned best = 0;
    int least = G_MAXINT;
    for (unsigned i = 1; i < simplex->count; i++) {
        bool is_free = simplex->slack_of[i] == FREE;
        if (is_free ? slopes[i] == 0 : slopes[i] <= 0)
            continue;
        int cost = by_index ? simplex->slack_of[i] : variables_along(simplex, i) - is_free * MAX_VARIABLES;
        best = cost < least ? i : best;
        least = MIN(least, cost);
    }
    return best;
}

/* A free coordinate along which the sum falls is turned round first. */
static void pivot(Simplex *simplex, const Wide *slopes, unsigned chosen, long *work)
{
    Wide old = simplex->values[0][0], new = ABS(slopes[chosen]);
    for (unsigned variable = 0; variable < simplex->count; variable++) {
        Wide *row = simplex->values[variable], own = slopes[chosen] < 0 ? -row[chosen] : row[chosen];
        for (unsigned i = 0; i < simplex->count && (own != 0 || new != old); i++) {
            if ((own == 0 || slopes[i] == 0) && (row[i] == 0 || new == old))
                continue;
            --*work;
            Wide scaled = plus_times(simplex, plus_times(simplex, 0, row[i], new), -own, slopes[i]);
            row[i] = old > 1 ? quotient_of(scaled, old) : scaled;
        }
        row[chosen] = own;
        simplex->point[variable] = rounded(row[0]);
    }
    simplex->holding = 0;
}

static void add_multiple(Simplex *simplex, Wide *sum, unsigned inequality, Wide weight)
{
    for (unsigned i = start_of(simplex, inequality); i < start_of(simplex, inequality + 1); i++) {
        const Summand *summand = &g_array_index(simplex->summands, Summand, i);
        sum[summand->variable] = plus_times(simplex, sum[summand->variable], summand->factor, weight);
    }
}

/* The answer rests on this alone: positive multiples of the inequalities add up to a negative constant. */
static bool is_contradiction(Simplex *simplex, unsigned broken, const Wide *slopes)
{
    Wide sum[MAX_VARIABLES] = {0};
    add_multiple(simplex, sum, broken, ABS(simplex->values[0][0]));
    for (unsigned i = 1; i < simplex->count; i++)
        if (slopes[i] < 0 && simplex->slack_of[i] != FREE)
            add_multiple(simplex, sum, (unsigned)simplex->slack_of[i], -slopes[i]);
    for (unsigned i = 1; i < simplex->count; i++)
        if (sum[i] != 0)
            return false;
    return sum[0] < 0 && !simplex->has_overflowed;
}

bool simplex_refutes(Simplex *simplex, long *work)
{
    for (unsigned pivots = 0; *work > 0 && !simplex->has_overflowed; pivots++) {
        while (simplex->holding < simplex->ends->len && holds_at_point(simplex, simplex->holding))
            simplex->holding++;
        unsigned broken = simplex->holding;
        *work -= broken + 1;
        if (broken == simplex->ends->len)
            return false;
        Wide slopes[MAX_VARIABLES] = {0};
        add_slopes(simplex, broken, slopes, simplex->count);
        unsigned chosen = choose_coordinate(simplex, slopes, pivots > QUICK_PIVOTS);
        if (chosen == 0)
            return is_contradiction(simplex, broken, slopes);
        pivot(simplex, slopes, chosen, work);
        simplex->slack_of[chosen] = (int)broken;
        *work -= 2L * simplex->count;
    }
    return false;
}
