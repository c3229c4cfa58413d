/* A function's statements as texts that are equal if only their spelling differs: layout, parentheses,
 * macros, blocks, where variables are declared, `i++` for `i += 1`, and `i <= n - 1` for `i < n`. */
#ifndef ANALYSIS_EQUIVALENCE_NORMAL_FORM_H
#define ANALYSIS_EQUIVALENCE_NORMAL_FORM_H

#include "analysis/facts/usage.h"

typedef struct {
    const char *text;
    const char *head;     /* of a loop or a branch: the text without its bodies; else NULL */
    GPtrArray *bodies[2]; /* Statement; the second may be NULL */
    const Node *node;
} Statement;

typedef struct {
    Arena *arena;
    Usage *usage;
    const Function *function;
    GHashTable
        *keys; /* Variable -> its name in both versions: of the function's own and those at file scope */
    const char *signature;
    GPtrArray *statements;
} NormalForm;

NormalForm *normal_form_new(Arena *arena, Usage *usage, const Function *function);
const Variable *variable_with_key(const NormalForm *form, const char *key); /* or NULL */
/* Its type and the value that it begins with. */
const char *definition_text(const NormalForm *form, const Variable *variable);
bool have_same_texts(const GPtrArray *a, const GPtrArray *b);

/* A `float` holds each integer up to this. */
enum { MAX_EXACT_FLOAT = 1 << 24 };

/* normal_expression.c */
const char *normal_type(const NormalForm *form, const Type *type);
const char *normal_expression(const NormalForm *form, const Node *node);
const char *normal_value(const NormalForm *form, const Node *node, const Type *type); /* converted to that */
const char *normal_effect(const NormalForm *form, const Node *node); /* its value is not used */
/* Rounded to its type. False if it is not known, or does not fit a double. */
bool float_literal(const char *text, const Type *type, double *value);

#endif
