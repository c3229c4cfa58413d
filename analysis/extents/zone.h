/* Bounds on the differences of a few integers, as a difference-bound matrix. */
#ifndef ANALYSIS_EXTENTS_ZONE_H
#define ANALYSIS_EXTENTS_ZONE_H

#include <stdbool.h>
#include <stdint.h>

/* Slot 0 holds the number 0. */
enum { ZONE_SLOTS = 48, NO_BOUND = 1 << 24 };

/* An integer that is (the slots times their factors, plus something from `low` to `high`) / `divisor`. */
typedef struct {
    int16_t factors[ZONE_SLOTS];
    int32_t low, high;
    int32_t divisor; /* 0 if nothing is known of it */
} Form;

typedef struct {
    int32_t most[ZONE_SLOTS]
                [ZONE_SLOTS]; /* of the first slot less the second; none follows from the others */
    bool is_empty;
    /* Unless it is 0, this slot is the first two of the others less the third. It stays as it is while a
     * merge moves its cursors. */
    uint8_t balance, cursors[3];
} Zone;

Form form_constant(int64_t value);
Form form_slot(unsigned slot);
Form form_sum(Form left, Form right, int64_t factor); /* left + right * factor */
Form form_plus(Form form, int64_t constant);
/* As in C; with `rounds_down`, also where the form is negative. */
Form form_quotient(Form form, int64_t divisor, bool rounds_down);
bool form_is_constant(const Form *form);

void zone_begin(Zone *zone);
int32_t zone_most(const Zone *zone, Form form);           /* or NO_BOUND */
bool zone_shows(const Zone *zone, Form left, Form right); /* that left <= right */
void zone_assume(Zone *zone, Form left, Form right);      /* the same */
void zone_assign(Zone *zone, unsigned slot, Form form);
void zone_balance(Zone *zone, unsigned slot, const uint8_t cursors[3]);
/* Makes the zone include the other one, and returns whether it had to grow. */
bool zone_join(Zone *zone, const Zone *other, bool widens);
/* A widened zone is only fit for more widening, until it is closed. */
void zone_close(Zone *zone);
int32_t widened_bound(int32_t bound);

#endif
