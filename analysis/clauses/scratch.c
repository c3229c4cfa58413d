#include "analysis/clauses/scratch.h"

#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/verdict.h"

#include <string.h>

typedef struct {
    GHashTable *sizes;   /* Term */
    Wide fixed, varying; /* for sizes that are the same in all iterations, and for the others */
} Sample;

static void add_sizes(GHashTable *sizes, Term *term)
{
    if (term->kind == TERM_LOAD || term->kind == TERM_INPUT || term->kind == TERM_OPAQUE)
        g_hash_table_add(sizes, term);
    for (unsigned i = 0; !term_is_leaf(term) && term->kind != TERM_SELECT && i < term->count; i++)
        add_sizes(sizes, term->operands[i]);
}

static void add_factors(Terms *terms, GHashTable *sizes, Term *term)
{
    g_autoptr(GPtrArray) products = term_collect(terms, term, TERM_PRODUCT);
    for (unsigned i = 0; i < products->len; i++)
        add_sizes(sizes, products->pdata[i]);
}

/* Entries rise with their place, as a size is often the difference of two neighbours. */
static Term *at_sample(Terms *terms, Term *term, void *data)
{
    const Sample *sample = data;
    if (!g_hash_table_contains(sample->sizes, term))
        return NULL;
    bool is_next = term->kind == TERM_LOAD && term->type && term->operands[0]->depth > 0 &&
                   sum_constant(term->operands[0]) == term->type->size;
    Wide value = term->depth > 0 && term->kind == TERM_LOAD ? sample->varying * (1 + is_next) : sample->fixed;
    return term_constant(terms, CLAMP(value, term->low, term->high));
}

/* Counts the reads that happen at the sample in `*reads`. */
static bool is_filled_at(const LoopQuery *query, const Group *group, Sample sample, unsigned *reads)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    for (unsigned i = 0; i < group->accesses->len; i++) {
        Access *access = arena_copy(query->state->arena, group->accesses->pdata[i], sizeof *access);
        access->offset = term_rewrite(terms, access->offset, at_sample, &sample);
        access->bounds = term_rewrite(terms, access->bounds, at_sample, &sample);
        access->guard = term_rewrite(terms, access->guard, at_sample, &sample);
        g_ptr_array_add(accesses, access);
    }
    Group fixed = {.base = group->base, .accesses = accesses};
    for (unsigned i = 0; i < accesses->len; i++) {
        const Access *read = accesses->pdata[i];
        if (read->is_write || read->is_repeat || read->guard == terms->no)
            continue;
        Term *happens = term_and(terms, read->guard, read->bounds);
        if (!is_impossible(query, is_uncovered(query, &fixed, read, OVER), happens))
            return false;
        *reads += !is_impossible(query, happens, terms->yes);
    }
    return true;
}

/* A block goes by the variable that points to it. */
static const char *buffer_name(const LoopQuery *query, const Group *group, const Access *write)
{
    if (group->object->variable)
        return group->object->name;
    const Node *node = write->event->node;
    for (const Frame *frame = write->event->frame; frame != query->target.frame; frame = frame->caller)
        for (unsigned i = 0; frame->arguments && i + 1 < frame->call->count; i++)
            node = address_base(frame->arguments[i]) == group->base ? frame->call->children[i + 1] : node;
    node = node_bare(node);
    return query_text(query, node->kind == NODE_INDEX ? node->children[0] : node);
}

bool assume_filled(LoopQuery *query, const Group *group)
{
    static const Wide values[][2] = {{3, 2}, {1, 1}, {130, 5}};
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    const Access *write = first_access(group, true);
    for (unsigned i = 0; write && i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        if (!access->offset || !access->guard)
            return false;
        add_factors(query->terms, sizes, access->offset);
        add_factors(query->terms, sizes, term_given(query->terms, access->guard, query->iteration->guard));
    }
    unsigned reads = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (g_hash_table_size(sizes) == 0 ||
            !is_filled_at(query, group, (Sample){sizes, values[i][0], values[i][1]}, &reads))
            return false;
    if (reads == 0)
        return false;
    query_assume(query, ASSUME_FILLED, buffer_name(query, group, write));
    query->verdict.asks_callers = true;
    return true;
}

typedef struct {
    const LoopQuery *query;
    const Term *base;
} Generator;

static bool takes_in(const Generator *generator, Term *value, unsigned visit)
{
    if (value->visit == visit || value->depth < generator->query->target.depth)
        return false;
    value->visit = visit;
    if (term_is_leaf(value))
        return value->kind != TERM_LOAD || address_base(value->operands[0]) != generator->base;
    for (unsigned i = 0; i < value->count; i++)
        if (takes_in(generator, value->operands[i], visit))
            return true;
    return false;
}

static bool is_scrambling(const Term *term, const void *data)
{
    enum { LEAST_MULTIPLIER = 1000 };
    (void)data;
    for (unsigned i = 0; term->kind == TERM_SUM && i < term->count; i++)
        if (ABS(term->factors[i]) > LEAST_MULTIPLIER && term->operands[i]->depth > 0)
            return true;
    return term->kind == TERM_APPLY && term->value == OP_BIT_XOR;
}

static bool is_seed_argument(const Node *node)
{
    while (node->parent->kind == NODE_PAREN || node->parent->kind == NODE_CAST)
        node = node->parent;
    const Function *callee = node->parent->kind == NODE_CALL ? callee_of(node->parent) : NULL;
    return callee && callee->is_library && strstr(callee->name, "rand");
}

bool is_generator(const LoopQuery *query, const Group *group)
{
    bool scrambles = false;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind != EVENT_WRITE)
            continue;
        bool is_seed = is_seed_argument(event->node);
        if (!is_seed && (!event->value ||
                         takes_in(&(Generator){query, group->base}, event->value, ++query->terms->visit)))
            return false;
        scrambles |= is_seed || term_find(query->terms, event->value, is_scrambling, NULL);
    }
    return scrambles;
}
