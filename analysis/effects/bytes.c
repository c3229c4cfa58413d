#include "analysis/effects/bytes.h"

#include "analysis/control/iteration.h"
#include "analysis/memory/access.h"

const Node *pointer_argument(const Node *argument)
{
    argument = node_unwrapped(argument);
    return argument->kind == NODE_CAST && argument->children[0]->type && argument->children[0]->type->element
               ? pointer_argument(argument->children[0])
               : argument;
}

static bool holds_volatile(const Type *type)
{
    return type->is_volatile || type->has_volatile_part;
}

/* A pointer to void or to bytes does not tell what lies there, but the object may. */
bool points_to_volatile(const Node *argument, Term *pointer)
{
    const Node *bare = pointer_argument(argument);
    const Type *element = bare->type->element;
    const Object *object = base_object(address_base(pointer));
    if (element && holds_volatile(element))
        return true;
    return element && element->size <= 1 && bare->type->kind != TYPE_ARRAY && object && object->variable &&
           holds_volatile(object->variable->type);
}

Term *array_limit(State *state, const Node *argument, int64_t character)
{
    const Node *bare = node_bare(argument);
    const Type *type = bare->type;
    bool may_grow = bare->kind == NODE_MEMBER && bare->field->is_last;
    return type->kind == TYPE_ARRAY && type_is_integer(type->element) && type->element->size <= character &&
                   type->size > 0 && !may_grow
               ? size_of(state, type)
               : NULL;
}

const Node *literal_at(Term *pointer)
{
    Term *base = address_base(pointer);
    const Object *object = base_object(base);
    for (unsigned i = 0; i < sum_count(pointer); i++)
        if (sum_monomial(pointer, i) != base && sum_monomial(pointer, i)->kind != TERM_NAMED)
            return NULL;
    if (!object || sum_constant(pointer) != 0)
        return NULL;
    const Variable *variable = object->variable;
    if (!variable)
        return object->literal;
    bool is_fixed = variable->type->kind == TYPE_ARRAY && variable->type->element->is_const &&
                    variable->initializer && !variable->is_weak;
    return is_fixed && node_bare(variable->initializer)->string ? node_bare(variable->initializer) : NULL;
}

/* The accesses are those of a loop over the bytes. */
static void run_over(State *state, const Bytes *bytes, Wide high)
{
    Terms *terms = state->terms;
    unsigned trail = state->trail->len;
    Iteration *iteration = iteration_begin(state, bytes->argument);
    Term *counter = iteration->counter = iteration_counter(state, iteration, 0, type_highest(&type_offset));
    iteration->is_exact = bytes->is_exact;
    if (bytes->limit)
        state->guard = term_and(terms, state->guard, term_less(terms, counter, bytes->limit));
    if (!bytes->is_exact)
        state->guard = term_and(terms, state->guard,
                                term_or(terms, term_less(terms, counter, term_constant(terms, bytes->least)),
                                        iteration_running(state, iteration)));
    Location byte = location_at(state, term_add(terms, bytes->pointer, counter), NULL);
    byte.high = MIN(byte.high, high);
    byte.is_volatile = points_to_volatile(bytes->argument, bytes->pointer);
    if (bytes->reads)
        access_read(state, &byte, bytes->argument);
    if (bytes->writes && bytes->is_exact && !bytes->is_input)
        access_write(state, &byte, NULL, bytes->argument);
    else if (bytes->writes)
        access_may_write(state, &byte, bytes->is_input, bytes->argument);
    iteration_end(state, iteration, trail);
    iteration_leave(state, iteration);
}

Term *touch_bytes(State *state, const Bytes *bytes)
{
    const Term *limit = bytes->limit;
    Location start = location_spread(location_at(state, bytes->pointer, NULL));
    start.high = limit && limit->high < UNBOUNDED ? start.high + limit->high : UNBOUNDED;
    start.is_volatile = points_to_volatile(bytes->argument, bytes->pointer);
    Term *contents = !bytes->reads                                   ? NULL
                     : start.base && start.base->kind != TERM_SELECT ? memory_peek(state, &start)
                                                                     : state_fresh(state, TERM_OPAQUE, NULL);
    unsigned first = state->target ? state->target->events->len : 0;
    run_over(state, bytes, start.high);
    for (unsigned i = first; state->target && i < state->target->events->len; i++) {
        Event *event = state->target->events->pdata[i];
        event->string = bytes->is_string ? bytes->pointer : event->string;
        event->is_discard = bytes->is_discard;
    }
    return contents;
}
