/* What the code before the judged loop has added up in an array of integers. */
#ifndef ANALYSIS_ASSUMPTIONS_ADDENDS_H
#define ANALYSIS_ASSUMPTIONS_ADDENDS_H

#include "analysis/dependence/query.h"

typedef struct {
    const Store *store;
    const Iteration *iteration; /* the innermost around it */
    const Iteration *pass;      /* the outermost loop around it that has ended, or NULL */
    const Iteration *top;       /* the same, or a team around that */
} Change;

/* In each iteration of the loops around the change, where its guard holds, `amount` goes to entry `slot`. */
typedef struct {
    Change change;
    Term *amount, *slot;
} Addend;

typedef struct {
    const LoopQuery *query;
    const Type *type;   /* of the array that is being looked at */
    GPtrArray *addends; /* Addend */
    bool keeps_entries; /* an entry of an array that is still the same is an addend, not the sum of its own */
    Term *range;        /* the values of `any_slot` whose entries are the sums of their addends */
    bool is_certain;    /* or only if pointers of different origin lie apart, and nothing wraps around */
    bool has_unseen;    /* there is more, which code that is not in sight has computed */
    bool is_not_a_sum;
} Sums;

Term *any_slot(Terms *terms);
Term *slot_at(Terms *terms, Term *address, const Type *type); /* counted from the base; NULL if it is none */
/* The stores through the array's base before a time, oldest first, with those of loops one by one. */
GArray *array_changes(const LoopQuery *query, Term *base, const Type *type, unsigned before);
/* Those that the loops around the judged one make after it, unless the array is filled anew before it. */
GArray *later_changes(const LoopQuery *query, Term *base, const Type *type);
GArray *loop_changes(const LoopQuery *query, const Change *around, const Iteration *loop, const Location *at);
/* Whether a store since then may have touched the location. Those through its own base count only with
 * `counts_own`; those through other pointers only with `counts_others`. */
bool may_have_changed(const LoopQuery *query, const Location *at, unsigned time, bool counts_own,
                      bool counts_others);
Term *own_guard(Terms *terms, const Change *change); /* less that of its pass, and of which thread runs it */
/* The loop's last counter, also where its own stores may change the bound if pointers overlap; or NULL. */
Term *likely_last(Terms *terms, const Iteration *loop);
/* Whether it happens once in each iteration of its pass, and they all take place. */
bool is_in_each_iteration(Terms *terms, const Change *change);
bool is_zeroing(const Change *change); /* by `memset` */
/* Whether the last of the changes has cleared the array, and nothing else can have filled it. */
bool is_left_zero(const LoopQuery *query, const GArray *changes, const Type *type);
/* Notes that a change happens only if its pass is reached, and whether it can be relied on. */
void depend_on(Sums *sums, const Change *change);
void add_addend(Sums *sums, const Change *change, Term *amount, Term *slot);
void add_value(Sums *sums, const Change *change, Term *value, Term *slot);
bool add_increment(Sums *sums, const Change *change, Term *slot); /* false if it is none */
Term *without_wrap(Sums *sums, Term *value);

#endif
