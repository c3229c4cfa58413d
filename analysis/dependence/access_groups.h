/* From events to accesses, grouped by the pointer that they go through. */
#ifndef ANALYSIS_DEPENDENCE_ACCESS_GROUPS_H
#define ANALYSIS_DEPENDENCE_ACCESS_GROUPS_H

#include "analysis/dependence/query.h"

typedef struct {
    const Event *event;
    Term *offset; /* from its base */
    int64_t unit; /* the divisor of the offset's factors; -1 if a number in it is huge */
    Term *guard;  /* less what holds before the loop */
    Term *bounds; /* its subscripts lie within their arrays */
    Term *slice;  /* accesses with the same one keep to a part of the array for each iteration; may be NULL */
    bool is_write;
    bool rests_on_data; /* an entry of an array is part of its offset or of an inner loop's bounds */
    bool is_in_bounds;  /* no subscript is known to leave its array */
    bool is_repeat;     /* an earlier access differs from it only in its place in the iteration */
} Access;

/* The accesses through one pointer, or through the pointers of one table. */
typedef struct {
    Term *base;
    Object *object;
    GPtrArray *accesses; /* Access, in order */
    bool is_written;
    bool is_discarded; /* by some access */
    bool has_rows;     /* its bases differ, and are read from one table */
    bool is_unstable;  /* the loop computes its base in a way that is not understood */
} Group;

void gather_groups(LoopQuery *query);
void gather_groups_of(LoopQuery *query, const GPtrArray *events); /* some of the query's */
/* Whether a pointer is the same in all iterations, or an entry of a table that the loop leaves alone. */
bool is_stable_pointer(const LoopQuery *query, Term *base);
const Access *first_access(const Group *group, bool is_write); /* NULL if there is none */
bool access_repeats(const Access *a, const Access *b);
bool is_iteration_local(const LoopQuery *query, const Term *base);
bool is_written_in_loop(const LoopQuery *query, const Location *at, unsigned before);
/* The variable, if a clause that names it would reach all the group's accesses, and its address is not left
 * behind. */
const Variable *named_variable(const LoopQuery *query, const Group *group);
bool clause_can_name(const LoopQuery *query, const Variable *variable); /* by its bare name */
/* The same, if nothing else would notice the copy. */
const Variable *clause_variable(const LoopQuery *query, const Group *group);

#endif
