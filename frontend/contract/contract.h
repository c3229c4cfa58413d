/* What a project, or the shipped library data, says of code and data that are not in sight. docs/contracts.md
 * defines the language. */
#ifndef FRONTEND_CONTRACT_CONTRACT_H
#define FRONTEND_CONTRACT_CONTRACT_H

#include "frontend/ast/program.h"

typedef enum {
    AMOUNT_NUMBER,   /* value */
    AMOUNT_ARGUMENT, /* argument */
    AMOUNT_POINTEE,  /* what the argument points to */
    AMOUNT_HELD,     /* what the argument, an earlier call's result, holds under the name `text` */
    AMOUNT_OPERATOR, /* left, right */
    AMOUNT_CHOICE,   /* condition, then, else */
} AmountKind;

/* An expression over a call's arguments, in the integers of mathematics. */
typedef struct Amount {
    AmountKind kind;
    Operator op;
    int64_t value;
    unsigned argument; /* from 0 */
    const char *text;
    const struct Amount *operands[3];
    unsigned size; /* with all its parts */
} Amount;

/* What a parameter is, or what it points to. */
typedef enum {
    SORT_ANY,    /* no type is given */
    SORT_NAMED,  /* a type of the program's own */
    SORT_HANDLE, /* of any type, and nothing is touched through it */
    SORT_VALUE,  /* anything but a pointer */
    SORT_BYTES,
    SORT_CHARACTER,
    SORT_INTEGER,
    SORT_FLOAT,
    SORT_DOUBLE,
    SORT_FLOAT_COMPLEX,
    SORT_DOUBLE_COMPLEX,
    SORT_SCALAR, /* one of those four, by the letter in the function's name */
    SORT_REAL,   /* the real type of that precision */
} Sort;

typedef struct {
    const char *name; /* `$N` if it has none */
    Sort sort;
    bool is_pointer, is_const;
    bool is_mentioned; /* a clause says what is done with what it points to */
    bool is_number;    /* an amount computes with it */
    bool is_followed;  /* an amount reads the number that it points to */
    bool is_accessed;  /* so it must be a pointer */
    bool is_counted;   /* an access counts its elements */
    bool is_kept;      /* the function may store it */
    bool is_atomic;
} ContractParameter;

enum { ALL_THE_REST = 1000 }; /* the argument number of `...` */

/* `count` runs of `run` elements, whose beginnings lie `step` elements apart. */
typedef struct {
    const Amount *pointer; /* an argument, or what one holds; NULL for any memory */
    const Amount *start;   /* the first element; NULL for 0 */
    const Amount *count;   /* NULL for an unknown number of bytes */
    const Amount *step;    /* NULL for 1 */
    const Amount *run;     /* NULL for 1. With it, `step` is taken to be at least as great */
    const Amount *when;    /* NULL for always */
    const Amount *value;   /* that one element gets, or NULL */
    bool reads, writes;
    bool is_certain; /* so that it may be part of a witness */
    bool adds;       /* to what is there, so that it may be part of a reduction */
    bool allocates;  /* the one element gets the address of new memory */
} ContractAccess;

typedef struct {
    const char *name;
    const Amount *amount;
} NamedAmount;

typedef enum { RETURNS_ANYTHING, RETURNS_AMOUNT, RETURNS_NEW, RETURNS_OWN_BUFFER, RETURNS_NEVER } Returns;

typedef enum { THREADS_SAFE, THREADS_MAYBE_UNSAFE, THREADS_UNSAFE } ThreadSafety;

/* The value of `name`, which is C such as `n` or `A->rows`, plus `offset`. */
typedef struct {
    bool is_given;
    const char *name; /* NULL for a constant */
    int64_t offset;
} EntryBound;

/* What holds of an index array's entries whenever a loop reads them. */
typedef struct {
    bool are_distinct;
    bool never_decrease;
    EntryBound least, greatest;
} EntryFacts;

struct Contract {
    const char *subject; /* as it is written, without parameters */
    const char *text;    /* the whole line */
    const char *path;    /* NULL for shipped data */
    unsigned line;
    /* Patterns. `owner` is NULL unless the subject is a member, and `function` unless it is a local of one.
     */
    const char *name, *owner, *function;
    bool is_listed; /* under the key `pure`, so that it is about functions alone */

    GPtrArray *parameters;   /* ContractParameter; NULL for an index array */
    ContractParameter *rest; /* stands for any further arguments; or NULL */
    GPtrArray *accesses;     /* ContractAccess */
    GPtrArray *held;         /* NamedAmount: what its result holds */
    const Amount *when;      /* without which it makes no access, or NULL */
    Returns returns;
    const Amount *result;
    ThreadSafety threads;
    const char *tamer; /* a pattern for the function that makes it thread-safe, or NULL */
    bool is_pure, sets_errno;
    char letter; /* of the function that it is `like`, or 0 */

    EntryFacts entries;
};

struct Contracts {
    Arena *arena;
    GPtrArray *functions, *arrays; /* Contract, in the order of their lines */
};

/* One line, and where it stands. */
typedef struct {
    const char *text, *path;
    unsigned line;
} ContractLine;

/* parse.c: each adds one, or returns what is wrong with it */
Contracts *contracts_new(void);
void contracts_free(Contracts *contracts);
const char *contracts_add_function(Contracts *contracts, const ContractLine *line);
const char *contracts_add_array(Contracts *contracts, const ContractLine *line);
void contracts_add_pure(Contracts *contracts, const char *pattern, const char *path, unsigned line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contracts, contracts_free)

/* subjects.c */
/* Whether a pattern with `*`, `{a,b}` and `<sdcz>`, of this many bytes, gives the name. `letter` gets the one
 * that `<...>` stands for, or 0. */
bool pattern_gives(const char *pattern, size_t length, const char *name, char *letter);
/* Whether the expression, in the function that holds it, is the variable or member that the contract is
 * about. */
bool contract_is_about(const Contract *contract, const Node *node, char *letter);
/* What a contract would name of a call through a pointer: `f` in `(*f)(x)` and in `f[i](x)`. */
const Node *called_pointer(const Node *call);
/* The project's contract for the index array that an expression such as `perm` or `A->index` names, or NULL.
 */
const Contract *contract_of_array(const Program *program, const Node *array);
const ContractParameter *contract_parameter(const Contract *contract, unsigned argument); /* or NULL */

bool contract_sets_errno(const Contract *contract);

/* shipped.c */
typedef bool ContractTest(const Contract *contract, char letter, void *data);
/* Parses the shipped contracts for a function of this name, in order, until one passes the test. Patterns
 * with `*` count only if `is_system`. Returns whether one did. */
bool shipped_find(Arena *arena, const char *name, bool is_system, ContractTest *test, void *data);
/* Parses all of them. NULL, or what is wrong with the first that is. */
const char *shipped_check(Contracts *contracts);

#endif
