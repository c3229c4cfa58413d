/* The machine's own state: frames, objects and events. */
#include "analysis/threads/team.h"

const Type type_truth = {.kind = TYPE_BOOL, .size = 1};
const Type type_int = {.kind = TYPE_INTEGER, .size = 4, .is_signed = true};
const Type type_offset = {.kind = TYPE_INTEGER, .size = 8, .is_signed = true};
const Type type_byte = {.kind = TYPE_INTEGER, .size = 1};
const Type type_address = {.kind = TYPE_POINTER, .size = 8, .element = (Type *)&type_byte};

Machine *machine_new(Usage *usage)
{
    Arena *arena = arena_new();
    Machine *machine = ARENA_NEW(arena, Machine, 1);
    machine->program = usage->program;
    machine->usage = usage;
    machine->arena = arena;
    machine->terms = terms_new(arena);
    machine->solver = solver_new(machine->terms);
    machine->guard = machine->terms->yes;
    machine->has_waited = machine->terms->no;
    machine->trail = arena_list(arena);
    machine->jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    machine->globals = g_hash_table_new(NULL, NULL);
    machine->names = g_hash_table_new(NULL, NULL);
    machine->copies = g_hash_table_new(NULL, NULL);
    machine->firsts = g_hash_table_new(NULL, NULL);
    machine->stretches = arena_set(arena);
    machine->retries = g_hash_table_new(NULL, NULL);
    return machine;
}

void machine_free(Machine *machine)
{
    while (machine->frame)
        machine_leave(machine);
    g_array_unref(machine->jumps);
    g_hash_table_unref(machine->globals);
    g_hash_table_unref(machine->names);
    g_hash_table_unref(machine->copies);
    g_hash_table_unref(machine->firsts);
    g_hash_table_unref(machine->retries);
    solver_free(machine->solver);
    terms_free(machine->terms);
    arena_free(machine->arena);
}

unsigned machine_depth(const Machine *machine)
{
    return machine->run ? machine->run->depth : 0;
}

Term *machine_fresh(Machine *machine, TermKind kind, const Type *type)
{
    return term_intern(
        machine->terms,
        (Term){.kind = kind, .type = type, .value = ++machine->clock, .depth = machine_depth(machine)});
}

Term *machine_derived(Machine *machine, const Type *type, Term *source)
{
    return term_intern(machine->terms, (Term){.kind = TERM_OPAQUE,
                                              .type = type,
                                              .value = ++machine->clock,
                                              .operands = &source,
                                              .count = 1,
                                              .depth = machine_depth(machine)});
}

void machine_enter(Machine *machine, const Function *function, const Node *call)
{
    Frame *frame = ARENA_NEW(machine->arena, Frame, 1);
    *frame = (Frame){
        .caller = machine->frame, .function = function, .call = call, .depth = machine_depth(machine)};
    frame->objects = g_hash_table_new(NULL, NULL);
    frame->subscripts = g_steal_pointer(&machine->subscripts);
    frame->result = object_new(machine, "the result", frame->depth);
    frame->result->is_automatic = true;
    machine->frame = frame;
}

void machine_leave(Machine *machine)
{
    g_clear_pointer(&machine->frame->objects, g_hash_table_unref);
    machine->frame = machine->frame->caller;
}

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

Event *record_event(Machine *machine, EventKind kind, const Node *node)
{
    Target *target = machine->target;
    if (!target || machine->guard == machine->terms->no)
        return NULL;
    Event *event = ARENA_NEW(machine->arena, Event, 1);
    *event = (Event){.kind = kind,
                     .guard = machine->guard,
                     .node = node,
                     .site = node,
                     .frame = machine->frame,
                     .run = machine->run,
                     .subscripts = machine->subscripts,
                     .order = target->events->len,
                     .standing = {.scope = machine->scope,
                                  .holds = machine->holds,
                                  .has_waited = term_given(machine->terms, machine->has_waited,
                                                           machine->guard) != machine->terms->no}};
    if (target->team) {
        Location count = hidden_location(machine, target->team->barriers),
                 last = hidden_location(machine, target->team->last_barrier);
        event->standing.barriers = memory_peek(machine, &count);
        event->standing.last_barrier = memory_peek(machine, &last);
    }
    for (const Frame *frame = machine->frame; frame && frame != target->frame; frame = frame->caller)
        event->site = frame->call;
    g_ptr_array_add(target->events, event);
    return event;
}

void record_obstacle(Machine *machine, const Node *node, ReasonCode code, const char *format, ...)
{
    Event *event = record_event(machine, EVENT_OBSTACLE, node);
    if (!event)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    event->code = code;
    event->message = arena_printf(machine->arena, "%s", message);
}

void record_use(Machine *machine, const Node *node, Term *value)
{
    Event *event = record_event(machine, EVENT_USE, node);
    if (event)
        event->value = value;
}

static bool is_marker(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_NAMED;
}

void record_escape(Machine *machine, Term *value)
{
    if (!machine->target || !term_find(machine->terms, value, is_marker, NULL))
        return;
    g_autoptr(GPtrArray) objects = term_collect(machine->terms, value, TERM_OBJECT);
    for (unsigned i = 0; i < objects->len; i++)
        g_hash_table_add(machine->target->escaped, base_object(objects->pdata[i]));
}
