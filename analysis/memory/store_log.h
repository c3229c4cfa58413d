/* The log of stores, and the value that it gives a location. */
#ifndef ANALYSIS_MEMORY_STORE_LOG_H
#define ANALYSIS_MEMORY_STORE_LOG_H

#include "analysis/memory/location.h"

struct Store {
    Store *older;
    Location at;
    Term *guard;
    Term *value;           /* NULL if it is not known */
    const Iteration *loop; /* if it stands for what this loop or team stored there */
    unsigned time, depth;
    bool is_input;
    bool is_by_stream;
    bool is_incidental; /* it may have happened, but not to the data that a witness chooses */
};

Term *memory_peek(State *state, const Location *at);
/* What the location held before any loop that is running changed it. `when` gains the iterations for which
 * that is still so. Like a witness, it takes pointers of different origin not to overlap. */
Term *memory_origin(State *state, const Location *at, Term **when);
Term *memory_at_start(State *state, const Location *at); /* what it held as execution began */
Term *memory_after(State *state, const Location *at, const Store *store);
/* What it held in an iteration that has ended, just after `store` and where `known` holds. */
Term *memory_then(State *state, const Location *at, const Store *store, const Iteration *iteration,
                  Term *known);
Term *memory_before(State *state, const Location *at, const Iteration *loop); /* one that is running */
const Store *memory_newest(State *state, const Location *at); /* of the log that the location is in */
Store *memory_put(State *state, const Location *at, Term *value);
void memory_undo(State *state, unsigned trail_length);
/* The result of a weak function. */
Term *linked_value(State *state, const Type *type);
/* A TermTest: a value that the linker chooses, or that a stream may have left in memory. */
bool is_set_unseen(const Term *term, const void *state);
bool loop_may_change(State *state, const Iteration *iteration, const Location *at);

#endif
