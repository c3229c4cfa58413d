#include "analysis/memory/state.h"

const Type type_truth = {.kind = TYPE_BOOL, .size = 1};
const Type type_int = {.kind = TYPE_INTEGER, .size = 4, .is_signed = true};
const Type type_offset = {.kind = TYPE_INTEGER, .size = 8, .is_signed = true};
const Type type_byte = {.kind = TYPE_INTEGER, .size = 1};
const Type type_address = {.kind = TYPE_POINTER, .size = 8, .element = (Type *)&type_byte};

Machine *machine_new(Usage *usage, ConstantLookup *constant_at)
{
    Arena *arena = arena_new();
    Machine *machine = ARENA_NEW(arena, Machine, 1);
    machine->program = usage->program;
    machine->usage = usage;
    machine->constant_at = constant_at;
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
