/* What the parts that write an outline share. */
#ifndef MLM_TOKENS_OUTLINER_H
#define MLM_TOKENS_OUTLINER_H

#include "mlm/tokens/outline.h"
#include "mlm/tokens/slice.h"

/* Each kind has numbers of its own. */
typedef enum {
    KIND_ARRAY,     /* whose elements the loop may write */
    KIND_SCALAR,    /* a local that it sets */
    KIND_GLOBAL,    /* a static variable or a member that it sets */
    KIND_TEMPORARY, /* declared within it */
    KIND_INPUT,     /* an array that it only reads */
    KIND_CONSTANT,  /* a scalar that it only reads */
    KIND_MEMBER,
    KIND_FUNCTION,
    KIND_VALUE, /* an expression that is left out, and recurs */
    KIND_COUNT,
} NameKind;

typedef struct {
    Outline outline;
    Roles roles;
    Labeller *labeller;
    const void *data;
    GPtrArray *counters;          /* Variable: those of the loops that are open */
    GPtrArray *named[KIND_COUNT]; /* in order of their numbers */
    GPtrArray *examples;          /* Node: the first mention of each name */
    GPtrArray *values;            /* the places in the outline of expressions that are left out */
    GPtrArray *numbers;           /* those of large literals */
} Outliner;

/* outline_names.c */
void put_word(Outliner *outliner, const char *word, const Node *node);
void put_numbered(Outliner *outliner, NameKind kind, const void *key, const Node *node);
void put_name(Outliner *outliner, Name name, const Variable *variable, const Type *type, const Node *node);
void put_literal(Outliner *outliner, const Node *literal, const Node *node);
void put_value(Outliner *outliner, const Node *node);
void finish_words(Outliner *outliner);

/* outline.c. Where the expression is `exact`, nothing of it is left out. */
void put_expression(Outliner *outliner, const Node *node, bool is_exact);
void put_statement(Outliner *outliner, const Node *node);

/* outline_context.c */
void put_context(Outliner *outliner);

#endif
