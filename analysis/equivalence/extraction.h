/* From the events of two pieces of code to a ScopPair. */
#ifndef ANALYSIS_EQUIVALENCE_EXTRACTION_H
#define ANALYSIS_EQUIVALENCE_EXTRACTION_H

#include "analysis/equivalence/normal_form.h"
#include "analysis/memory/state.h"
#include "analysis/solver/scop.h"

/* A whole function, or some statements of one that follow each other. */
typedef struct {
    const NormalForm *form;
    const GPtrArray *statements; /* Statement; NULL for the whole */
} Code;

/* What an Array lies in. */
typedef struct {
    const char *key; /* the same in both versions */
    const char *name;
    GPtrArray *arrays;
    const Variable *variable; /* it, or the pointer that leads to it; or NULL */
    bool is_pointed_to;       /* a pointer of unknown origin leads to it, */
    bool is_restricted;       /* and no other does; */
    bool has_rows;            /* or a table of such */
    bool is_exposed, is_written;
} Block;

typedef struct {
    ScopPair pair;
    Code code[VERSIONS];
    const char *obstacle;   /* the first; the pair is of no use then */
    GPtrArray *assumptions; /* text */
    GPtrArray *blocks;      /* Block */
    GPtrArray *types;       /* Type: one of each kind */
    GHashTable *layouts;    /* Reference -> Subscript, where the source's own make up its offset */
    /* Of the version that is being extracted: */
    Version version;
    State *state;
    const Node *node;     /* that of the event */
    GHashTable *imported; /* its Term -> the pair's, and likewise Iteration -> Nest */
} Extraction;

/* extraction.c */
Extraction *extract_pair(const Code code[VERSIONS]);
void extraction_free(Extraction *extraction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Extraction, extraction_free)
/* Notes that the event's code `does` something that is not modelled. Returns NULL. */
void *refuse(Extraction *extraction, const char *does);

/* import.c: a term of the state as one of the pair; NULL if it is refused */
Term *import_term(Extraction *extraction, Term *term);
const Type *import_type(Extraction *extraction, const Type *type);
bool is_parameter_load(const State *state, const Term *term);

/* blocks.c */
/* Sets the reference's array, its offset and its leading subscripts. False if it is refused. */
bool locate_reference(Extraction *extraction, Reference *reference, const Location *at);
Term *import_parameter(Extraction *extraction, const Term *load);
bool outlives_code(const Extraction *extraction, const Object *object);
void assume_blocks_apart(Extraction *extraction);

/* subscripts.c */
Term *is_in_extent(Terms *terms, Term *subscript, Term *extent);
/* Gives each array its rank, and each reference the rest of its subscripts. */
void settle_subscripts(Extraction *extraction);

#endif
