/* Symbolic values. Equal terms are one pointer, so `==` compares them.
 *
 * Integers and addresses are polynomials over atoms, with the values of mathematics: wrap-around is an atom
 * of its own. A condition is a term whose value is 0 or 1. */
#ifndef ANALYSIS_TERM_TERM_H
#define ANALYSIS_TERM_TERM_H

#include "analysis/term/divisors.h"

/* An interval's end at this size or beyond stands for no bound. */
#define UNBOUNDED ((Wide)1 << 100)

typedef enum {
    TERM_CONSTANT,  /* value */
    TERM_SUM,       /* value + factors[i] * operands[i] */
    TERM_PRODUCT,   /* of atoms */
    TERM_FLOOR,     /* operand / value, rounded down */
    TERM_MODULO,    /* what TERM_FLOOR leaves */
    TERM_QUOTIENT,  /* operand / value, as in C */
    TERM_REMAINDER, /* operand % value, as in C */
    TERM_WRAP,      /* the operand, converted to the integer type */
    TERM_SELECT,    /* condition, then, else; `value` is 1 for their minimum and -1 for their maximum */
    TERM_APPLY,     /* the Operation `value`, whose result depends on its operands alone */
    TERM_AT_LEAST_ZERO,
    TERM_IS_ZERO,
    TERM_NOT,
    TERM_AND,    /* a conjunction, and one more condition that is none */
    TERM_EXISTS, /* the operand holds for some values of its SIDE_BOUND atoms */
    /* From here on, the leaves. */
    TERM_OBJECT,   /* the address of the Object `data` */
    TERM_NAMED,    /* 0; marks an address that the judged loop took from a variable's name */
    TERM_RESTRICT, /* the operand, as the value of the restrict pointer `data` */
    TERM_COUNTER,  /* numbers the iterations of `iteration` */
    TERM_RUNNING,  /* 1 if `iteration` gets as far as the iteration that the counter `data` numbers */
    TERM_LOAD,     /* what the address held after the Store `data`, or as an iteration of `iteration` began */
    /* A value about which nothing is known, made at the time `value`. With `iteration`, it says how far that
       loop has moved a pointer, or whether it took one of its exits. */
    TERM_OPAQUE,
    TERM_INPUT,     /* a value that the program's input chooses */
    TERM_CHANCE,    /* 1 or 0, as the scheduling of threads chooses */
    TERM_DISTURBED, /* 1 if another thread has held the lock that this one now gets */
    TERM_COPY,      /* the leaf `data` in another iteration, on the Side `value` */
} TermKind;

/* What TERM_APPLY computes, besides the Operators. */
enum {
    APPLY_CONVERT = OP_POST_DECREMENT + 1, /* between kinds of type */
    APPLY_RESIZE,                          /* between floating types */
    APPLY_LITERAL,                         /* `data` is its interned spelling */
    APPLY_FUNCTION,                        /* the address of the Function `data` */
    APPLY_CALL,                            /* of the Function `data` */
    APPLY_MINIMUM,
    APPLY_MAXIMUM,
    APPLY_TABLE, /* an entry of the Table `data` */
    APPLY_LIST,  /* the items of the initialiser list `data` */
    APPLY_OTHER,
};

typedef struct {
    unsigned count;
    Wide *entries;
    Wide low, high;
} Table;

typedef enum { SIDE_SECOND = 1, SIDE_BOUND } Side;

typedef struct Iteration Iteration;
typedef struct Term Term;

struct Term {
    TermKind kind;
    unsigned count;
    Term **operands;
    Wide *factors;
    Wide value;
    const void *data;
    const Iteration *iteration;
    const Type *type;        /* of a leaf, a wrap, an application or a choice of addresses */
    Wide low, high;          /* its value lies between these */
    unsigned depth;          /* it may change with each of this many loops around it */
    unsigned pieces;         /* roughly how many cases isl needs for it */
    unsigned length;         /* of a conjunction, how many parts it has; else 1 */
    bool is_bound;           /* a part of it is an atom that TERM_EXISTS binds */
    bool is_asked, is_never; /* what the solver found */
    unsigned id, hash, visit;
    unsigned mark;  /* the visit that has put it into a set */
    unsigned place; /* in Terms.chain, if it is a part of that */
    /* Its latest result of term_rewrite, with that call's number; and of term_copy, by side, with the depth.
     */
    unsigned rewriting, copy_depths[2];
    Term *rewritten, *copies[2];
    Term *older;    /* the one that was made before it since the checkpoint, or NULL */
    Term *negation; /* NULL until it is needed */
};

enum { SMALL_CONSTANTS = 128, RECENT_BITS = 12 };

/* What an operation gave for two terms. A body asks the same of its subscripts again and again. */
typedef struct {
    const Term *left, *right;
    Term *result;
    int operation;
    unsigned epoch;
} Recent;

/* Below these, an operation is left + operation * right. */
enum { RECENT_AND = G_MAXINT - 8, RECENT_GIVEN, RECENT_AT_MOST, RECENT_EQUAL };

typedef struct {
    Arena *arena;
    struct Slot *slots; /* open addressing: a search makes no shape and calls no function */
    unsigned slot_count, count;
    Term *small[2 * SMALL_CONSTANTS];
    Recent *recent; /* a newer one takes the place of an older */
    unsigned epoch; /* rises whenever terms leave the table */
    unsigned visit, rewriting;
    Term *no, *yes;   /* also 0 and 1 */
    GPtrArray *chain; /* a long conjunction, and before it each of its beginnings */
    /* While there is a checkpoint: */
    unsigned lasting; /* the number of older terms; else 0 */
    Term *newest;     /* of those that were made since; or NULL */
    GPtrArray *links; /* the places of older pointers into it */
} Terms;

/* term.c */
Terms *terms_new(Arena *arena);
void terms_free(Terms *terms);
/* The terms that are made in between leave the table at the end. Each is given the arena to go on with. */
void terms_save(Terms *terms, Arena *arena);
void terms_restore(Terms *terms, Arena *arena);
/* The pointer at this place is to be cleared on the return to the checkpoint, if there is one. */
void terms_note_link(Terms *terms, void *place);
/* The one term with this shape. A leaf's shape gives its depth; its interval is that of its type if `low`
 * equals `high`. */
Term *term_intern(Terms *terms, Term shape);
/* The same for a constant, a sum, or a condition. `factors` is NULL unless it is a sum. */
Term *term_compound(Terms *terms, TermKind kind, Wide value, Term **operands, Wide *factors, unsigned count);
Term *term_constant(Terms *terms, Wide value);

typedef Term *Operation(Terms *terms, Term *left, Term *right, int operation);

static inline Term *term_recall(Terms *terms, Operation *compute, Term *left, Term *right, int operation)
{
    unsigned hash = ((left->id * 0x9e3779b1U + right->id) * 0x85ebca6bU + (unsigned)operation) * 0xc2b2ae35U;
    Recent *recent = &terms->recent[hash >> (32 - RECENT_BITS)];
    if (recent->left != left || recent->right != right || recent->operation != operation ||
        recent->epoch != terms->epoch) {
        Term *result = compute(terms, left, right, operation);
        *recent = (Recent){left, right, result, operation, terms->epoch};
    }
    return recent->result;
}

/* Whether the solver sees the term as an unknown. */
bool term_is_unknown(const Term *term);

static inline bool term_is_leaf(const Term *term)
{
    return term->kind >= TERM_OBJECT;
}

static inline bool term_is_condition(const Term *term)
{
    return term->kind >= TERM_AT_LEAST_ZERO && term->kind <= TERM_EXISTS;
}

typedef struct {
    Wide low, high;
} Interval;

/* Of a TERM_SUM, which need not be in the table, without one of its monomials or with all. */
Interval sum_interval(const Term *sum, const Term *left_out);
Wide type_lowest(const Type *type);
Wide type_highest(const Type *type);

/* polynomial.c */
Term *term_add(Terms *terms, Term *left, Term *right);
Term *term_subtract(Terms *terms, Term *left, Term *right);
Term *term_multiply(Terms *terms, Term *left, Term *right);
Term *term_scale(Terms *terms, Term *term, Wide factor);
Term *term_plus(Terms *terms, Term *term, Wide constant);
/* Any term seen as a sum: a constant, and monomials with their factors. */
static inline Wide sum_constant(const Term *term)
{
    return term->kind == TERM_SUM || term->kind == TERM_CONSTANT ? term->value : 0;
}

static inline unsigned sum_count(const Term *term)
{
    return term->kind == TERM_SUM || term->kind == TERM_CONSTANT ? term->count : 1;
}

static inline Term *sum_monomial(const Term *term, unsigned at)
{
    return term->kind == TERM_SUM ? term->operands[at] : (Term *)term;
}

static inline Wide sum_factor(const Term *term, unsigned at)
{
    return term->kind == TERM_SUM ? term->factors[at] : 1;
}

/* What left - right would be, without making that term. */
typedef struct {
    Wide low, high, constant, divisor;
} Difference;

Difference term_difference(Term *left, Term *right);
Wide sum_factor_of(const Term *term, const Term *monomial);
Wide sum_divisor(const Term *term);                        /* the greatest common divisor of the factors */
Term *sum_divided(Terms *terms, Term *term, Wide divisor); /* the constant is rounded down */
unsigned monomial_degree(const Term *monomial);
Term *monomial_atom(const Term *monomial, unsigned at);
Term *monomial_quotient(Terms *terms, const Term *dividend, const Term *divisor); /* NULL if there is none */
unsigned polynomial_degree(const Term *term);
GPtrArray *polynomial_atoms(const Term *term);
bool is_factor_in(const Term *sum, const Term *atom); /* of one of its products */
/* Some quotient such that the rest, term - quotient * divisor, is simple. */
Term *term_long_divide(Terms *terms, Term *term, Term *divisor);

/* arithmetic.c */
Term *term_divide(Terms *terms, TermKind kind, Term *term, Wide divisor); /* divisor > 0 */
Term *term_low_bits(Terms *terms, Term *term,
                    Wide mask); /* term & mask, for a small mask, as isl can see it */
Term *term_wrap(Terms *terms, Term *term, const Type *type);
Term *term_apply(Terms *terms, int operation, const Type *type, const void *data, Term **operands,
                 unsigned count);
/* Whether it is C's quotient or remainder of integers, by what is no constant. */
bool term_is_division(const Term *term);
/* An arithmetic or bitwise operator on integers of one type, before any wrap-around. */
Term *term_operate(Terms *terms, Operator op, const Type *type, Term *left, Term *right);

/* logic.c */
Term *term_at_most(Terms *terms, Term *left, Term *right);
/* That the sum is at least 0, as a condition even if its interval tells. */
Term *term_inequality(Terms *terms, Term *sum);
Term *term_less(Terms *terms, Term *left, Term *right);
Term *term_equal(Terms *terms, Term *left, Term *right);
Term *term_truth(Terms *terms, Term *value);
Term *term_not(Terms *terms, Term *condition);
Term *term_and(Terms *terms, Term *left, Term *right);
Term *term_or(Terms *terms, Term *left, Term *right);
Term *term_select(Terms *terms, Term *condition, Term *then, Term *otherwise);
Term *term_exists(Terms *terms, Term *condition);
/* The conjuncts of `condition` that `known` lacks; `no` if it denies one. */
Term *term_given(Terms *terms, Term *condition, Term *known);
/* Whether one conjunct of `known` shows that the term is at least 0. */
bool term_is_natural(Terms *terms, Term *term, Term *known);
GPtrArray *term_conjuncts(Term *condition);

/* rewrite.c */
typedef bool TermTest(const Term *term, const void *data);
/* The first part that passes the test. It also looks at what leaves were made from. */
Term *term_find(Terms *terms, Term *term, TermTest *test, const void *data);
GPtrArray *term_collect(Terms *terms, Term *term, TermKind kind); /* all such parts */
bool term_mentions(Terms *terms, Term *term, const Term *part);
/* Returns a replacement, or NULL to keep the term and rewrite its parts. */
typedef Term *TermRule(Terms *terms, Term *term, void *data);
Term *term_rewrite(Terms *terms, Term *term, TermRule *rule, void *data);
/* The same operation on other operands. The term itself may be of another table. */
Term *term_rebuild(Terms *terms, const Term *term, Term **parts);
Term *term_replace(Terms *terms, Term *term, Term *old, Term *replacement);
/* With each TERM_CHANCE taken: some thread of a team gets each share of the work. */
Term *term_by_any_thread(Terms *terms, Term *guard);
/* The term in another iteration of the loop at this depth. */
Term *term_copy(Terms *terms, Term *term, unsigned depth, Side side);

#endif
