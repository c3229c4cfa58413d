/* Two versions of a static control part: code whose loops, guards and subscripts are affine.
 *
 * Their terms lie in one table, and have three kinds of leaf. TERM_COUNTER is the counter of the loop at its
 * depth, TERM_INPUT the parameter numbered `value`, and TERM_OPAQUE what the Reference `data` has read. */
#ifndef ANALYSIS_SOLVER_SCOP_H
#define ANALYSIS_SOLVER_SCOP_H

#include "analysis/term/term.h"

/* The depth of what is read, and so of all that is computed from it. */
enum { DATA_DEPTH = 64 };

typedef enum { ORIGINAL, REWRITTEN, VERSIONS } Version;

typedef enum {
    START_SHARED, /* both versions find the same there */
    START_UNSET,
    START_OWN, /* only one version has it, and it lasts from call to call */
} ArrayStart;

/* The elements of one type in one object. A scalar is an array without subscripts. */
typedef struct {
    const char *name;
    const Type *type;
    ArrayStart start;
    Term *initial; /* what each element begins with, if a term says so; else NULL */
    bool is_output;
    bool is_observed; /* and something may well look at it */
    bool is_flat;     /* the source has one subscript for those within a block */
    bool has_members;
    unsigned rank;
} Array;

typedef struct {
    const char *name;
    Term *leaf;
    const Array *array; /* the value is what this holds at first, */
    Wide offset;        /* so many elements in */
} Parameter;

typedef struct Nest Nest;

/* A loop. Its counter rises by 1 from `first`, for as long as `domain` holds. */
struct Nest {
    const Nest *outer;
    unsigned depth;
    Term *first, *domain;
    Term *overruns; /* it begins although its counter is past its end, and overflows */
};

/* A read or a write. The terms of its `nest` and its `domain` say which instances it has. */
typedef struct {
    Array *array;
    const Nest *nest; /* or NULL */
    unsigned depth;   /* how many counters an instance has */
    unsigned order;   /* among the references of its version */
    Term *domain;
    Term *value;           /* of a write; else NULL */
    GPtrArray *subscripts; /* Term: first those that choose a block, then those within it */
    unsigned leading;      /* how many choose the block */
    Term *offset;          /* into the block, in elements */
    Term *room;            /* how many an allocated block holds; else NULL */
    Term *defined;         /* C leaves it undefined unless this holds */
    Term *fits;            /* each subscript stays within its row, so that they tell elements apart */
    bool is_sure;          /* no test of data stands before it */
    const char *text;
    unsigned line;
} Reference;

typedef struct {
    Arena *arena;
    Terms *terms;
    GPtrArray *arrays, *parameters;
    GPtrArray *references[VERSIONS]; /* each in its order */
} ScopPair;

static inline const char *version_name(Version version)
{
    return version == ORIGINAL ? "original" : "rewrite";
}

static inline bool term_has_data(const Term *term)
{
    return term->depth >= DATA_DEPTH;
}

static inline const Reference *term_read(const Term *term)
{
    return term->kind == TERM_OPAQUE ? term->data : NULL;
}

/* Whether isl can hold it. A conversion that may wrap around counts only `in_control`, where the proof shows
 * that it does not. */
bool term_is_affine(const Term *term, bool in_control);
/* A product or the like of parameters, which is one more unknown to isl. */
bool is_derived_parameter(const Term *term);
/* The operator, if the term is a sum or a product whose order only rounding can tell; else OP_NONE. */
Operator associative_operator(const Term *term);
unsigned common_depth(const Nest *a, const Nest *b);
Term *scop_counter(Terms *terms, unsigned depth);
Term *scop_read(Terms *terms, const Reference *read);

#endif
