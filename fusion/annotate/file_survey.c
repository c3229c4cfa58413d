/* One file's part of the survey. */
#include "fusion/annotate/survey.h"

#include "frontend/ast/directive.h"

typedef struct {
    Arena *arena;
    const SizeReader *reader;
    FileSurvey *survey;
} Surveyor;

static void collect_functions(Arena *arena, const Node *node, GHashTable *seen, GPtrArray *labels)
{
    if (node && node->kind == NODE_FUNCTION && g_hash_table_add(seen, node->function))
        g_ptr_array_add(labels, (void *)function_label(arena, node->function));
    for (unsigned i = 0; node && i < node->count; i++)
        collect_functions(arena, node->children[i], seen, labels);
}

GPtrArray *named_functions(Arena *arena, const Node *code)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *labels = arena_list(arena);
    collect_functions(arena, code, seen, labels);
    return labels;
}

static void add_call(const Surveyor *surveyor, const char *caller, const char *callee)
{
    g_ptr_array_add(surveyor->survey->calls,
                    arena_copy(surveyor->arena, &(CallEdge){caller, callee}, sizeof(CallEdge)));
}

static void add_calls(const Surveyor *surveyor, const char *caller, const Node *code)
{
    const GPtrArray *callees = named_functions(surveyor->arena, code);
    for (unsigned i = 0; i < callees->len; i++)
        add_call(surveyor, caller, callees->pdata[i]);
}

/* A function with an orphaned directive is called from a region, if only in a file that is not in sight. */
static void add_directive(const Surveyor *surveyor, const Directive *directive)
{
    const unsigned starts_threads = OMP_PARALLEL | OMP_TEAMS | OMP_TARGET,
                   needs_threads = OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_BARRIER | OMP_MASTER;
    const Node *region = directive->statement;
    while (region && !node_has_construct(region, &(Construct){starts_threads}))
        region = region->parent;
    add_calls(surveyor, NULL, directive->stands_alone ? NULL : directive->statement);
    if (!region && directive->function && (directive->constructs & needs_threads))
        add_call(surveyor, NULL, function_label(surveyor->arena, directive->function));
}

/* `value` is NULL where it is not in sight. */
static void add_store(const Surveyor *surveyor, const char *name, const Node *value)
{
    SizeStore store = {name, size_shown(surveyor->reader, value)};
    if (name)
        g_ptr_array_add(surveyor->survey->stores, arena_copy(surveyor->arena, &store, sizeof store));
}

static void add_variable(const Surveyor *surveyor, const Variable *variable)
{
    if (!type_is_integer(variable->type) && variable->type->kind != TYPE_POINTER)
        return;
    const char *name = variable_label(surveyor->reader, variable);
    if (variable->initializer)
        add_store(surveyor, name, variable->initializer);
    for (unsigned i = 0; variable->changes && i < variable->changes->len; i++) {
        const Node *change = variable->changes->pdata[i];
        /* A parameter's other values come from callers, which need not be in sight. */
        bool is_plain =
            change->kind == NODE_ASSIGN && change->op == OP_NONE && variable->storage != STORAGE_PARAMETER;
        if (change->kind != NODE_DECLARE)
            add_store(surveyor, name, is_plain ? change->children[1] : NULL);
    }
}

static void add_arguments(const Surveyor *surveyor, const Node *node)
{
    const Function *callee = node && node->kind == NODE_CALL ? callee_of(node) : NULL;
    for (unsigned i = 1; callee && !callee->is_library && i < node->count; i++)
        add_store(surveyor, parameter_label(surveyor->arena, callee, i - 1), node->children[i]);
    if (node && node->kind == NODE_FUNCTION)
        g_ptr_array_add(surveyor->survey->pointed_to,
                        (void *)function_label(surveyor->arena, node->function));
    for (unsigned i = callee ? 1 : 0; node && i < node->count; i++)
        add_arguments(surveyor, node->children[i]);
}

FileSurvey *survey_source(Arena *arena, const loopjury_scanner *scanner, const Source *source)
{
    FileSurvey *survey = ARENA_NEW(arena, FileSurvey, 1);
    *survey = (FileSurvey){
        .stores = arena_list(arena), .calls = arena_list(arena), .pointed_to = arena_list(arena)};
    g_autoptr(Program) program =
        parse_source(arena, source, (const char *const *)scanner->flags, &survey->file);
    if (!program)
        return survey;
    Surveyor surveyor = {arena, size_reader_new(arena, program), survey};
    for (unsigned i = 0; i < program->variables->len; i++)
        add_variable(&surveyor, program->variables->pdata[i]);
    for (unsigned i = 0; i < program->top_level->len; i++)
        add_arguments(&surveyor, program->top_level->pdata[i]);
    for (unsigned i = 0; i < program->directives->len; i++)
        add_directive(&surveyor, program->directives->pdata[i]);
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        if (function->body)
            add_calls(&surveyor, function_label(arena, function), function->body);
    }
    return survey;
}
