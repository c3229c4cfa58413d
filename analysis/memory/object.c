#include "analysis/memory/object.h"

#include "analysis/memory/checkpoint.h"

Object *object_new(Machine *machine, const char *name, unsigned depth)
{
    Object *object = ARENA_NEW(machine->arena, Object, 1);
    object->name = name;
    object->address = term_intern(machine->terms, (Term){.kind = TERM_OBJECT,
                                                         .data = object,
                                                         .type = &type_address,
                                                         .depth = depth,
                                                         .low = 1,
                                                         .high = UNBOUNDED});
    return object;
}

/* How many of the running loops make the variable anew in each iteration. */
static unsigned variable_depth(const Machine *machine, const Variable *variable)
{
    if (!variable_is_local(variable) || !machine->frame)
        return 0;
    const Node *declaration = variable->declaration;
    for (const Run *run = machine->run; run && run->depth > machine->frame->depth; run = run->outer) {
        const Node *start = node_is_loop(run->node) && !run->is_team ? run->node->children[LOOP_START] : NULL;
        if (declaration && node_contains(run->node, declaration) &&
            !(start && node_contains(start, declaration)))
            return run->depth;
    }
    return machine->frame->depth;
}

Object *copy_new(Machine *machine, const Variable *variable, unsigned depth)
{
    Object *copy = object_new(machine, variable->name, depth);
    copy->variable = variable;
    copy->is_automatic = true;
    copy->is_exposed = machine->usage->variables[variable->index].is_exposed;
    copy->birth = ++machine->clock;
    return copy;
}

static Object *thread_copy(Machine *machine, const Variable *variable)
{
    const Team *team = machine->team;
    Object *copy = g_hash_table_lookup(team->copies, variable);
    if (!copy) {
        copy = copy_new(machine, variable, team->run->depth);
        copy->birth = team->run->time;
        machine_note(machine, team->copies, variable, copy);
    }
    return copy;
}

Object *object_of_variable(Machine *machine, const Variable *variable)
{
    GHashTable *objects =
        variable_is_local(variable) && machine->frame ? machine->frame->objects : machine->globals;
    Object *object = machine->frame ? g_hash_table_lookup(machine->frame->objects, variable) : NULL;
    if (!object && variable->is_thread_local && machine->team)
        return thread_copy(machine, variable);
    object = object ? object : g_hash_table_lookup(objects, variable);
    if (object)
        return object;
    const VariableUse *use = &machine->usage->variables[variable->index];
    object = object_new(machine, variable->name, variable_depth(machine, variable));
    object->variable = variable;
    object->is_automatic = variable_is_local(variable);
    object->is_exposed = use->is_exposed;
    object->is_constant = !object->is_automatic && !variable->type->is_volatile &&
                          (variable->type->is_const || !use->is_written);
    machine_note(machine, objects, variable, object);
    return object;
}

Object *object_of_literal(Machine *machine, const void *key)
{
    Object *object = g_hash_table_lookup(machine->globals, key);
    if (!object) {
        object = object_new(machine, "a literal", 0);
        object->is_constant = true;
        machine_note(machine, machine->globals, key, object);
    }
    return object;
}

Object *object_of_state(Machine *machine, HiddenState state)
{
    if (!machine->states[state]) {
        machine->states[state] = object_new(machine, "the library's state", 0);
        machine->states[state]->state = state;
    }
    return machine->states[state];
}

static const Variable counter_variable = {
    .name = "a count of OpenMP's", .type = (Type *)&type_offset, .is_hidden = true};

Location hidden_location(Machine *machine, const Object *counter)
{
    return location_of_object(machine, counter, counter_variable.type);
}

/* As a variable, so that loops find its closed form like any other's. */
Object *hidden_counter(Machine *machine, Term *start)
{
    Object *counter = object_new(machine, counter_variable.name, machine_depth(machine));
    counter->variable = &counter_variable;
    counter->is_automatic = true;
    Location at = hidden_location(machine, counter);
    memory_put(machine, &at, start);
    return counter;
}
