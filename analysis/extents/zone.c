#include "analysis/extents/zone.h"

#include <glib.h>
#include <string.h>

enum { MAX_FACTOR = 1 << 12, MAX_CONSTANT = 1 << 20, MAX_MONOMIALS = 7 };

Form form_constant(int64_t value)
{
    return ABS(value) > MAX_CONSTANT ? (Form){0}
                                     : (Form){.low = (int32_t)value, .high = (int32_t)value, .divisor = 1};
}

Form form_slot(unsigned slot)
{
    Form form = {.divisor = 1};
    form.factors[slot] = (int16_t)(slot > 0);
    return form;
}

Form form_sum(Form left, Form right, int64_t factor)
{
    if (left.divisor == 0 || right.divisor == 0 || ABS(factor) > MAX_CONSTANT)
        return (Form){0};
    bool is_common = left.divisor == right.divisor;
    int64_t a = is_common ? 1 : right.divisor, b = factor * (is_common ? 1 : left.divisor);
    int64_t low = a * left.low + MIN(b * right.low, b * right.high),
            high = a * left.high + MAX(b * right.low, b * right.high);
    if (a * left.divisor > MAX_FACTOR || low < -MAX_CONSTANT || high > MAX_CONSTANT)
        return (Form){0};
    Form sum = {.low = (int32_t)low, .high = (int32_t)high, .divisor = (int32_t)(a * left.divisor)};
    for (unsigned i = 1; i < ZONE_SLOTS; i++) {
        int64_t own = a * left.factors[i] + b * right.factors[i];
        if (ABS(own) > MAX_FACTOR)
            return (Form){0};
        sum.factors[i] = (int16_t)own;
    }
    return sum;
}

Form form_plus(Form form, int64_t constant)
{
    return form_sum(form, form_constant(constant), 1);
}

/* The quotient is the dividend less the remainder, divided exactly. */
Form form_quotient(Form form, int64_t divisor, bool rounds_down)
{
    if (form.divisor == 0 || divisor < 1 || divisor > MAX_FACTOR / form.divisor)
        return (Form){0};
    int32_t remainder = (int32_t)(divisor - 1) * form.divisor;
    form.low -= remainder;
    form.high += rounds_down ? 0 : remainder;
    form.divisor *= (int32_t)divisor;
    return form;
}

bool form_is_constant(const Form *form)
{
    bool is_constant = form->divisor == 1 && form->low == form->high;
    for (unsigned i = 1; i < ZONE_SLOTS; i++)
        is_constant &= form->factors[i] == 0;
    return is_constant;
}

void zone_begin(Zone *zone)
{
    zone->is_empty = false;
    zone->balance = 0;
    for (unsigned i = 0; i < ZONE_SLOTS; i++)
        for (unsigned j = 0; j < ZONE_SLOTS; j++)
            zone->most[i][j] = i == j ? 0 : NO_BOUND;
}

static int32_t as_bound(int64_t value)
{
    return value > MAX_CONSTANT ? NO_BOUND : (int32_t)MAX(value, -MAX_CONSTANT);
}

static int32_t bound_sum(int32_t a, int32_t b)
{
    return a == NO_BOUND || b == NO_BOUND ? NO_BOUND : as_bound((int64_t)a + b);
}

typedef struct {
    unsigned slot;
    int64_t factor;
} Monomial;

/* The factors add up to 0, so the sum is one of differences. Each way of pairing them off gives a bound. */
static int64_t best_pairing(const Zone *zone, Monomial *parts, unsigned count)
{
    Monomial *added = NULL;
    for (unsigned i = 0; i < count && !added; i++)
        added = parts[i].factor > 0 ? &parts[i] : NULL;
    int64_t best = added ? G_MAXINT64 : 0;
    for (unsigned i = 0; i < count && added; i++) {
        int64_t most = zone->most[added->slot][parts[i].slot], times = MIN(added->factor, -parts[i].factor);
        if (times <= 0 || most == NO_BOUND)
            continue;
        added->factor -= times;
        parts[i].factor += times;
        int64_t rest = best_pairing(zone, parts, count);
        added->factor += times;
        parts[i].factor -= times;
        best = rest == G_MAXINT64 ? best : MIN(best, rest + times * most);
    }
    return best;
}

static int32_t most_by_differences(const Zone *zone, Form form)
{
    Monomial parts[MAX_MONOMIALS] = {{0}};
    unsigned count = 1;
    for (unsigned i = 1; i < ZONE_SLOTS; i++) {
        if (form.factors[i] == 0)
            continue;
        if (count == MAX_MONOMIALS)
            return NO_BOUND;
        parts[count++] = (Monomial){i, form.factors[i]};
        parts[0].factor -= form.factors[i];
    }
    int64_t most = form.divisor == 0 ? G_MAXINT64 : best_pairing(zone, parts, count);
    if (most == G_MAXINT64)
        return NO_BOUND;
    most += form.high;
    return as_bound(most / form.divisor - (most % form.divisor < 0));
}

static Form balance_of(const uint8_t cursors[3])
{
    return form_sum(form_sum(form_slot(cursors[0]), form_slot(cursors[1]), 1), form_slot(cursors[2]), -1);
}

int32_t zone_most(const Zone *zone, Form form)
{
    int32_t most = most_by_differences(zone, form);
    if (!zone->balance || form.divisor != 1 || form.factors[zone->cursors[2]] == 0)
        return most;
    Form zero = form_sum(balance_of(zone->cursors), form_slot(zone->balance), -1);
    return MIN(most, most_by_differences(zone, form_sum(form, zero, form.factors[zone->cursors[2]])));
}

bool zone_shows(const Zone *zone, Form left, Form right)
{
    return zone_most(zone, form_sum(left, right, -1)) <= 0;
}

static void add_bound(Zone *zone, unsigned from, unsigned to, int32_t most)
{
    if (most >= zone->most[from][to])
        return;
    zone->is_empty |= bound_sum(most, zone->most[to][from]) < 0;
    for (unsigned i = 0; i < ZONE_SLOTS && !zone->is_empty; i++) {
        int32_t reach = bound_sum(zone->most[i][from], most);
        for (unsigned j = 0; j < ZONE_SLOTS && reach != NO_BOUND; j++)
            zone->most[i][j] = MIN(zone->most[i][j], bound_sum(reach, zone->most[to][j]));
    }
}

static Form difference(unsigned from, unsigned to)
{
    return form_sum(form_slot(from), form_slot(to), -1);
}

/* A difference is at most itself plus the slack, in which its own slots may cancel out. */
void zone_assume(Zone *zone, Form left, Form right)
{
    Form slack = form_sum(right, left, -1);
    zone->is_empty |= zone_most(zone, slack) < 0;
    for (unsigned i = 0; i < ZONE_SLOTS && !zone->is_empty; i++)
        for (unsigned j = 0; j < ZONE_SLOTS && (i == 0 || slack.factors[i] < 0); j++)
            if (i != j && (j == 0 || slack.factors[j] > 0))
                add_bound(zone, i, j, zone_most(zone, form_sum(difference(i, j), slack, 1)));
}

static void set_bounds(Zone *zone, unsigned slot, Form form)
{
    int32_t above[ZONE_SLOTS], below[ZONE_SLOTS];
    for (unsigned i = 0; i < ZONE_SLOTS; i++) {
        above[i] = zone_most(zone, form_sum(form, form_slot(i), -1));
        below[i] = zone_most(zone, form_sum(form_slot(i), form, -1));
    }
    for (unsigned i = 0; i < ZONE_SLOTS; i++)
        zone->most[slot][i] = zone->most[i][slot] = i == slot ? 0 : NO_BOUND;
    for (unsigned i = 0; i < ZONE_SLOTS; i++) {
        if (i == slot)
            continue;
        add_bound(zone, slot, i, above[i]);
        add_bound(zone, i, slot, below[i]);
    }
}

void zone_assign(Zone *zone, unsigned slot, Form form)
{
    uint8_t balance = zone->balance;
    const uint8_t *cursor = balance ? memchr(zone->cursors, (int)slot, sizeof zone->cursors) : NULL;
    Form step = cursor ? form_sum(form, form_slot(slot), -1) : (Form){0};
    set_bounds(zone, slot, form);
    if (!cursor && slot != balance)
        return;
    zone->balance = 0;
    if (!form_is_constant(&step))
        return;
    set_bounds(zone, balance, form_sum(form_slot(balance), step, cursor == &zone->cursors[2] ? -1 : 1));
    zone->balance = balance;
}

void zone_balance(Zone *zone, unsigned slot, const uint8_t cursors[3])
{
    zone_assign(zone, slot, balance_of(cursors));
    zone->balance = (uint8_t)slot;
    memcpy(zone->cursors, cursors, sizeof zone->cursors);
}

/* Indices are mostly bounded by each other, give or take one. */
int32_t widened_bound(int32_t bound)
{
    return bound > 1 ? NO_BOUND : MAX(bound, -1);
}

bool zone_join(Zone *zone, const Zone *other, bool widens)
{
    if (zone->is_empty || other->is_empty) {
        *zone = other->is_empty ? *zone : *other;
        return !other->is_empty;
    }
    bool has_grown = zone->balance && (zone->balance != other->balance ||
                                       memcmp(zone->cursors, other->cursors, sizeof zone->cursors) != 0);
    zone->balance = has_grown ? 0 : zone->balance;
    for (unsigned i = 0; i < ZONE_SLOTS; i++) {
        for (unsigned j = 0; j < ZONE_SLOTS; j++) {
            if (other->most[i][j] <= zone->most[i][j])
                continue;
            zone->most[i][j] = widens ? widened_bound(other->most[i][j]) : other->most[i][j];
            has_grown = true;
        }
    }
    return has_grown;
}

void zone_close(Zone *zone)
{
    for (unsigned via = 0; via < ZONE_SLOTS; via++)
        for (unsigned i = 0; i < ZONE_SLOTS; i++)
            for (unsigned j = 0; j < ZONE_SLOTS && zone->most[i][via] != NO_BOUND; j++)
                zone->most[i][j] = MIN(zone->most[i][j], bound_sum(zone->most[i][via], zone->most[via][j]));
}
