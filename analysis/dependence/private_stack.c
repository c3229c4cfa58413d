#include "analysis/dependence/private_stack.h"

#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/origins.h"

bool reserve_bytes(LoopQuery *query, Wide bytes)
{
    if (bytes > MAX_COPY_BYTES || (bytes > type_offset.size && query->copied_bytes + bytes > MAX_STACK_BYTES))
        return false;
    query->copied_bytes += (int64_t)bytes;
    return true;
}

/* A variable-length array lives on a stack already. */
bool reserve_copy(LoopQuery *query, const Variable *variable)
{
    if (variable->type->size >= 0)
        return reserve_bytes(query, variable->type->size);
    return variable_is_local(variable) &&
           reserve_bytes(query, MAX(size_of(query->state, variable->type)->low, 0));
}

void doubt_size(LoopQuery *query, const Variable *variable)
{
    query_doubt(
        query, query->loop, REASON_TOO_LARGE,
        query_printf(
            query, "each thread would need its own copy of `%s`, which may not fit on its stack%s",
            variable->name,
            variable->type->size >= 0 && variable->type->size <= MAX_COPY_BYTES ? " beside the others" : ""));
}

/* As many as it surely takes. What depends on the arguments is looked at again at each call. */
static Wide bytes_of(LoopQuery *query, const Scope *scope, const Object *copy)
{
    const Type *type = copy->variable->type;
    const Item *item = copy->item;
    bool is_here = scope->frame == query->state->frame;
    Wide count = 1;
    for (unsigned i = 0; item && i < item->rank && type->element; i++, type = type->element) {
        const Node *node = item->lengths[i];
        const Term *length = node && node->kind != NODE_OPAQUE && (is_here || is_constant_expression(node))
                                 ? value_before(query, node, NULL)
                                 : NULL;
        query->verdict.asks_callers |= length && length->kind != TERM_CONSTANT;
        count = MIN(count * CLAMP(length ? length->low : node ? 1 : type->count, 1, G_MAXINT32), G_MAXINT32);
    }
    Wide size = type->size >= 0 ? type->size : is_here ? size_of(query->state, type)->low : 0;
    query->verdict.asks_callers |= type->size < 0;
    return count * CLAMP(size, 0, G_MAXINT32);
}

void check_stack(LoopQuery *query, const Scope *scope)
{
    Wide bytes = 0;
    for (const Scope *around = scope; around; around = around->outer)
        for (unsigned i = 0; i < around->copies->len; i++)
            bytes += bytes_of(query, around, around->copies->pdata[i]);
    query->copied_bytes = (int64_t)MIN(bytes, MAX_STACK_BYTES);
    if (bytes > MAX_STACK_BYTES)
        query_doubt(query, query->loop, REASON_TOO_LARGE,
                    query_printf(query,
                                 "each thread's private copies take %lld KiB, which may not fit on its stack",
                                 (long long)(bytes >> 10)));
}

void check_region_stacks(LoopQuery *query)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_CONSTRUCT && !(event->sync.scope->directive->constructs & OMP_ANY_LOOP))
            check_stack(query, event->sync.scope);
    }
}
