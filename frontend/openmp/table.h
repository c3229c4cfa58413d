/* Every directive, clause and modifier of OpenMP 5.2 and 6.0 for C, and what loopjury makes of it. Section
 * numbers are those of 5.2. Whatever is missing here is unmodelled, or no OpenMP. */
#ifndef FRONTEND_OPENMP_TABLE_H
#define FRONTEND_OPENMP_TABLE_H

#include "frontend/ast/directive.h"

typedef enum {
    UNMODELLED, /* it blocks proofs and witnesses, and gets a finding */
    MODELLED,
    IRRELEVANT, /* it changes neither which accesses may meet nor what they compute */
} Support;

typedef enum {
    PLACED_ALONE,    /* also whatever is unmodelled: it may stand before any statement, or none */
    PLACED_ANYWHERE, /* a declarative directive, which may stand outside of functions too */
    PLACED_ON_STATEMENT,
} Placement;

/* Each list of names in these rows is separated by spaces. Within a name, `_` also stands for a space. */
typedef struct {
    const char *name;
    Placement placement;
    Support support;
    const char *section; /* which says why it is irrelevant */
    const char *inner;   /* the leaves that may follow it in a compound name */
    Construct construct;
    bool lists_variables; /* in parentheses behind its name */
} DirectiveRow;

typedef enum {
    FORM_UNREAD,     /* whatever stands in parentheses is skipped */
    FORM_BARE,       /* no parentheses */
    FORM_EXPRESSION, /* [modifiers:] expression */
    FORM_RANGE,      /* [expression:] expression */
    FORM_LIST,       /* [modifiers:] list */
    FORM_REDUCTION,  /* [modifiers,] identifier: list */
    FORM_STEPPED,    /* list [: modifiers and an expression] */
    FORM_SCHEDULE,   /* [modifiers:] keyword [, expression] */
    FORM_KEYWORDS,   /* keywords, between colons or commas */
} ClauseForm;

typedef struct {
    const char *names;
    const char *directives; /* where it is allowed */
    Support support;
    ClauseForm form;
    const char *section;
    ClauseName name;
    Sharing sharing;
} ClauseRow;

typedef struct {
    const char *clauses;
    const char *names; /* "*" for whatever stands before the colon */
    Support support;
    Modifier modifier;
    const char *section;
} ModifierRow;

/* Each table ends in a row of zeros. */
extern const DirectiveRow directive_table[];
extern const ClauseRow clause_table[];
extern const ModifierRow modifier_table[];

bool is_among(const char *name, const char *names);
/* Whether Clang accepts the clause there, although OpenMP does not. */
bool is_tolerated(const char *directive, const char *clause);
/* NULL if there is none. */
const ClauseRow *clause_row(const char *name);
const ModifierRow *modifier_row(const char *clause, const char *name);

#endif
