/* What the files of this folder share while they mark one translation unit. */
#ifndef FUSION_MARK_MARKER_H
#define FUSION_MARK_MARKER_H

#include "fusion/mark/edits.h"
#include "fusion/mark/preprocessed.h"
#include "fusion/mark/watches.h"

/* The rows of one of the tables in runtime/marks.h, as C. */
typedef struct {
    GString *rows;
    unsigned count;
} MarkTable;

typedef struct {
    const Preprocessed *unit;
    Arena *arena;
    bool has_openmp;
    Edits *edits;
    MarkTable sites, variables, loops, callees, reducible, row_names;
    GHashTable *callee_rows; /* name -> its row, plus 1 */
    GHashTable *marked;      /* the offsets of the calls and names that have their marks */
    /* Of the function that is being marked: */
    const Function *function;
    FunctionWatches watches;
    GPtrArray *own_loops; /* see function_loops */
    unsigned depth;       /* of marked loops and regions, at this point of the walk */
    unsigned atomics;     /* likewise */
    bool has_alloca;
} Marker;

/* tables.c */
unsigned add_row(MarkTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3); /* returns its index */
const char *c_string(Marker *marker, const char *text);
const char *json_string(Marker *marker, const char *text); /* null for NULL */
/* The tree may show one stretch of text twice, as in `a ?: b`. `kind` is below 4. */
bool is_first_mark(Marker *marker, const Node *node, unsigned kind);
unsigned callee_row(Marker *marker, const char *name);
char *unit_tables(Marker *marker, const char *runtime); /* with the declarations and the constructor */

/* sites.c */
int add_site(Marker *marker, const Node *node, bool is_atomic);
const char *open_local(Marker *marker, const Node *node); /* returns the text that closes it, or NULL */
void paint_node(Marker *marker, const Node *node);        /* before its children */

/* calls.c: each returns the text that closes what it opened, or NULL */
const char *open_call(Marker *marker, const Node *call);
const char *open_argument(Marker *marker, const Node *call, unsigned index); /* 0 is the callee */
void mark_function_name(Marker *marker, const Node *name);
/* What in this code accesses memory in a way that the compiler does not report; or NULL. */
const char *unreported_part(const Marker *marker, const Node *code);
bool calls_alloca(const Node *code);

/* constructs.c */
const char *open_construct(Marker *marker, const Directive *directive);
bool opens_region(const Directive *directive);
bool uses_thread_copies(const Function *function);

#endif
