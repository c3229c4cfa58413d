#include "analysis/memory/object.h"

#include "analysis/memory/checkpoint.h"

Object *object_new(State *state, const char *name, unsigned depth)
{
    Object *object = ARENA_NEW(state->arena, Object, 1);
    object->name = name;
    object->address = term_intern(state->terms, (Term){.kind = TERM_OBJECT,
                                                       .data = object,
                                                       .type = &type_address,
                                                       .depth = depth,
                                                       .low = 1,
                                                       .high = UNBOUNDED});
    return object;
}

/* How many of the running loops make the variable anew in each iteration. */
static unsigned variable_depth(const State *state, const Variable *variable)
{
    if (!variable_is_local(variable) || !state->frame)
        return 0;
    const Node *declaration = variable->declaration;
    for (const Iteration *iteration = state->iteration; iteration && iteration->depth > state->frame->depth;
         iteration = iteration->outer) {
        const Node *start = node_is_loop(iteration->node) && !iteration->is_team
                                ? iteration->node->children[LOOP_START]
                                : NULL;
        if (declaration && node_contains(iteration->node, declaration) &&
            !(start && node_contains(start, declaration)))
            return iteration->depth;
    }
    return state->frame->depth;
}

Object *copy_new(State *state, const Variable *variable, unsigned depth)
{
    Object *copy = object_new(state, variable->name, depth);
    copy->variable = variable;
    copy->is_automatic = true;
    copy->is_exposed = state->usage->variables[variable->index].is_exposed;
    copy->birth = ++state->clock;
    return copy;
}

static Object *thread_copy(State *state, const Variable *variable)
{
    const Team *team = state->team;
    Object *copy = g_hash_table_lookup(team->copies, variable);
    if (!copy) {
        copy = copy_new(state, variable, team->iteration->depth);
        copy->birth = team->iteration->time;
        state_note(state, team->copies, variable, copy);
    }
    return copy;
}

Object *object_of_variable(State *state, const Variable *variable)
{
    if (variable->alias_of)
        return object_of_variable(state, variable->alias_of);
    GHashTable *objects =
        variable_is_local(variable) && state->frame ? state->frame->objects : state->globals;
    Object *object = state->frame ? g_hash_table_lookup(state->frame->objects, variable) : NULL;
    if (!object && variable->is_thread_local && state->team)
        return thread_copy(state, variable);
    object = object ? object : g_hash_table_lookup(objects, variable);
    if (object)
        return object;
    const VariableUse *use = &state->usage->variables[variable->index];
    object = object_new(state, variable->name, variable_depth(state, variable));
    object->variable = variable;
    object->is_automatic = variable_is_local(variable);
    object->is_exposed = use->is_exposed;
    object->is_constant = !object->is_automatic && !variable->type->is_volatile &&
                          !variable->type->has_volatile_part &&
                          (variable->type->is_const || !use->is_written);
    if (variable->is_weak && !variable->is_defined)
        object->address->low = 0;
    state_note(state, objects, variable, object);
    return object;
}

Object *object_of_literal(State *state, const void *key)
{
    Object *object = g_hash_table_lookup(state->globals, key);
    if (!object) {
        object = object_new(state, "a literal", 0);
        object->is_constant = true;
        state_note(state, state->globals, key, object);
    }
    return object;
}

Object *object_of_hidden_state(State *state, HiddenState hidden)
{
    if (!state->hidden_states[hidden]) {
        state->hidden_states[hidden] = object_new(state, "the library's state", 0);
        state->hidden_states[hidden]->hidden = hidden;
    }
    return state->hidden_states[hidden];
}

static const Variable counter_variable = {
    .name = "a count of OpenMP's", .type = (Type *)&type_offset, .is_hidden = true};

Location hidden_location(State *state, const Object *counter)
{
    return location_of_object(state, counter, counter_variable.type);
}

/* As a variable, so that loops find its closed form like any other's. */
Object *unset_counter(State *state, unsigned depth)
{
    Object *counter = object_new(state, counter_variable.name, depth);
    counter->variable = &counter_variable;
    counter->is_automatic = true;
    return counter;
}

Object *hidden_counter(State *state, Term *start)
{
    Object *counter = unset_counter(state, state_depth(state));
    Location at = hidden_location(state, counter);
    memory_put(state, &at, start);
    return counter;
}
