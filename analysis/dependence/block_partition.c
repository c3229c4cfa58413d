#include "analysis/dependence/block_partition.h"

enum { MAX_FACTS = 6 };

typedef struct {
    const LoopQuery *query;
    Term *facts;
    unsigned count;
} Lemmas;

static void add_fact(Lemmas *lemmas, Term *premise, Term *conclusion)
{
    Terms *terms = lemmas->query->terms;
    if (premise != terms->no && lemmas->count++ < MAX_FACTS)
        lemmas->facts = term_and(terms, lemmas->facts, term_or(terms, term_not(terms, premise), conclusion));
}

/* If a < b, then a * f + f <= b * f for f >= 0, and the other way round for f < 0. */
static void add_product(Lemmas *lemmas, Term *smaller, Term *greater, Term *factor, Term *is_ordered)
{
    Terms *terms = lemmas->query->terms;
    Term *next = term_add(terms, term_multiply(terms, smaller, factor), factor),
         *product = term_multiply(terms, greater, factor);
    Term *rises = term_and(terms, term_at_most(terms, terms->no, factor), term_at_most(terms, next, product));
    Term *falls = term_and(terms, term_less(terms, factor, terms->no), term_at_most(terms, product, next));
    add_fact(lemmas, is_ordered, term_or(terms, rises, falls));
}

static void add_products(Lemmas *lemmas, const Pair *pair, Term *guards, Term *number)
{
    const LoopQuery *query = lemmas->query;
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) products = term_collect(terms, guards, TERM_PRODUCT);
    Term *other = second(query, number);
    for (unsigned i = 0; i < products->len; i++) {
        Term *factor = term_long_divide(terms, products->pdata[i], number);
        if (factor->depth >= query->target.depth ||
            term_multiply(terms, factor, number) != products->pdata[i])
            continue;
        bool is_counter = number == query->iteration->counter;
        if (!is_counter || pair->order == ORDER_FORWARD)
            add_product(lemmas, number, other, factor, term_less(terms, number, other));
        if (!is_counter || pair->order == ORDER_BACKWARD)
            add_product(lemmas, other, number, factor, term_less(terms, other, number));
    }
}

static bool is_copy(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_COPY;
}

static bool is_slice_end(const LoopQuery *query, const Term *term)
{
    return term->value == OP_DIVIDE && term->type && type_is_integer(term->type) &&
           term->depth == query->target.depth && term->operands[1]->depth < query->target.depth;
}

/* Division by one positive number keeps the order. */
static void add_quotients(Lemmas *lemmas, Term *guards)
{
    const LoopQuery *query = lemmas->query;
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) all = term_collect(terms, guards, TERM_APPLY);
    for (unsigned i = 0; i < all->len; i++) {
        for (unsigned j = 0; j < all->len && is_slice_end(query, all->pdata[i]); j++) {
            Term *a = all->pdata[i], *b = all->pdata[j];
            if (a == b || !is_slice_end(query, b) || a->operands[1] != b->operands[1])
                continue;
            /* Only the end of one slice and the beginning of the other matter. */
            bool is_across = !term_find(terms, a, is_copy, NULL) != !term_find(terms, b, is_copy, NULL);
            if (is_across && sum_count(a->operands[0]) > sum_count(b->operands[0]))
                add_fact(lemmas,
                         term_and(terms, term_less(terms, terms->no, a->operands[1]),
                                  term_at_most(terms, a->operands[0], b->operands[0])),
                         term_at_most(terms, a, b));
        }
    }
}

/* Two loops that step by one amount, from starts that are closer than that, never meet. */
static void add_cycles(Lemmas *lemmas, const Pair *pair)
{
    const LoopQuery *query = lemmas->query;
    Terms *terms = query->terms;
    for (const Iteration *a = pair->first->event->iteration; a != query->iteration; a = a->outer) {
        for (const Iteration *b = pair->second->event->iteration;
             b != query->iteration && a->gap != terms->yes; b = b->outer) {
            if (a->gap != b->gap || a->gap->depth >= query->target.depth || a->sign != b->sign)
                continue;
            Term *lead = term_subtract(terms, a->first, second(query, b->first));
            Term *is_far = term_or(terms, term_at_most(terms, a->gap, lead),
                                   term_at_most(terms, a->gap, term_scale(terms, lead, -1)));
            add_fact(lemmas, term_equal(terms, a->counter, second(query, b->counter)),
                     term_or(terms, term_equal(terms, lead, terms->no), is_far));
        }
    }
}

Term *slice_facts(const LoopQuery *query, const Pair *pair, Term *guards)
{
    Lemmas lemmas = {query, query->terms->yes, 0};
    add_products(&lemmas, pair, guards, query->iteration->counter);
    if (query->target.thread)
        add_products(&lemmas, pair, guards, query->target.thread);
    if (lemmas.count > 0)
        add_quotients(&lemmas, guards);
    add_cycles(&lemmas, pair);
    return lemmas.facts;
}
