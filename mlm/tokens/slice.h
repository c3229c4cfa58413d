/* What a loop's text does with each name. It is read off the syntax alone, and decides how much of the loop
 * the model is shown. */
#ifndef MLM_TOKENS_SLICE_H
#define MLM_TOKENS_SLICE_H

#include "frontend/ast/program.h"

/* A variable, or a chain of members such as `matrix->values`. */
typedef const void *Name;

typedef enum {
    ROLE_USED = 1 << 0,    /* the loop or a callee mentions it */
    ROLE_SET = 1 << 1,     /* it is assigned */
    ROLE_THROUGH = 1 << 2, /* what it leads to is assigned */
    ROLE_INDEX = 1 << 3,   /* it goes into a subscript of that, or into a bound */
} Role;

/* An assignment, an initialiser, or an argument. */
typedef struct {
    const Node *target; /* a variable's declaration or mention; NULL for a parameter */
    const Variable *variable;
    Name name;
    const Node *value;
    bool is_before; /* it stands before the loop, or in a caller */
} Definition;

typedef struct {
    const Program *program;
    const Loop *loop;
    GHashTable *roles;    /* Name -> Role */
    GHashTable *chains;   /* the text that stands for each chain of members */
    GHashTable *pointers; /* Variable: those that are used */
    GArray *definitions;  /* Definition */
    GPtrArray *callees;   /* Function: those that have a body */
    GHashTable *effects;  /* Function: the callees that change or read what matters */
} Roles;

void roles_find(Roles *roles, const Program *program, const Loop *loop);
void roles_clear(Roles *roles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roles, roles_clear)

Name name_of(const Roles *roles, const Node *node); /* NULL if the expression is no name */
/* The name that an element or an address starts from, or NULL. */
const Node *root_of(const Roles *roles, const Node *node);
Role role_of(const Roles *roles, Name name);
bool is_temporary(const Roles *roles, const Variable *variable); /* each iteration has its own */
/* Whether the code changes something that outlives it, or reads what the loop changes. */
bool matters(const Roles *roles, const Node *node);

bool only_reads(const Function *function, bool is_library, const Node *call); /* of one without a body */

/* The counter, if the header only sets it, compares it with a bound, and steps it; else NULL. */
const Variable *plain_counter(const Node *loop);

void add_definition(Roles *roles, const Node *target, const Variable *variable, const Node *value,
                    bool is_before);

/* def_use.c: all but the last give NULL where there is none */
const Node *only_value_of(const Roles *roles, const Variable *variable); /* a literal */
const Node *last_fill_of(const Roles *roles,
                         const Node *use); /* an assignment to an element, before the loop */
const Node *first_use_after(const Roles *roles, const Variable *variable);
void find_origins(Roles *roles); /* adds the definitions of its pointers that come before the loop */

#endif
