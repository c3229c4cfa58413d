#include "analysis/clauses/generator.h"

#include <string.h>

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
        bool is_seed = is_seed_argument(event->node) || (event->at.type && event->at.type->is_random);
        if (!is_seed && (!event->value ||
                         takes_in(&(Generator){query, group->base}, event->value, ++query->terms->visit)))
            return false;
        scrambles |= is_seed || term_find(query->terms, event->value, is_scrambling, NULL);
    }
    return scrambles;
}
