/* What a library function reads and writes through a pointer. */
#ifndef ANALYSIS_EFFECTS_BYTES_H
#define ANALYSIS_EFFECTS_BYTES_H

#include "analysis/memory/state.h"

typedef struct {
    const Node *argument;
    Term *pointer;
    Term *limit;   /* in bytes; NULL if there is none */
    int64_t least; /* so many bytes are touched if any is; at least 1 is understood */
    bool reads, writes;
    bool is_exact;  /* it touches all up to the limit */
    bool is_input;  /* what it writes comes from the program's input */
    bool is_string; /* of narrow characters: read up to its terminator, or written with it */
    bool is_discard;
} Bytes;

/* Returns a term for what is read there, or NULL. */
Term *touch_bytes(State *state, const Bytes *bytes);
/* The size of the argument, if it is an array of characters of at most this size that it cannot leave. */
Term *array_limit(State *state, const Node *argument, int64_t character);
/* The argument without its conversions between pointer types. */
const Node *pointer_argument(const Node *argument);
bool points_to_volatile(const Node *argument, Term *pointer);
/* The string literal that a pointer leads to the beginning of, or that a constant array holds; or NULL. */
const Node *literal_at(Term *pointer);

#endif
