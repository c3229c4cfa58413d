/* Calls: into a body that is in sight, by what the C library does, or else as they are spelled. */
#include "mlm/footprint/walk.h"
#include "mlm/tokens/slice.h"

#include <string.h>

enum { MAX_FRAMES = 4, MAX_WORK_FOR_CALLEES = 8000, MAX_CALLEE_NODES = 6000 };

/* These write through their first argument, and read through the others. */
static const char *const writers[] = {"memset",  "memcpy",  "memmove",  "strcpy", "strncpy", "strcat",
                                      "strncat", "sprintf", "snprintf", "qsort",  "free",    NULL};
static const char *const allocators[] = {"malloc", "calloc", "aligned_alloc", "alloca", "strdup", NULL};

/* Old C calls these without their header, and their names are reserved (C11, 7.1.3). */
static const char *const undeclared[] = {
    "printf", "fprintf", "puts", "fputs", "putchar", "putc",  "fputc",  "scanf",  "fscanf",
    "sscanf", "getchar", "getc", "fgetc", "gets",    "fgets", "fread",  "fwrite", "fflush",
    "rand",   "srand",   "exit", "abort", "abs",     "labs",  "strlen", "strcmp", "sqrt",
    "fabs",   "pow",     "exp",  "log",   "sin",     "cos",   NULL};

bool is_of_library(const Function *callee)
{
    return callee && (!callee->body || callee->is_damaged) &&
           (callee->is_library || g_strv_contains(undeclared, callee->name) ||
            g_strv_contains(writers, callee->name) || g_strv_contains(allocators, callee->name));
}

static Operand run_body(Walk *walk, const Function *callee, const Node *call, const Operand *arguments)
{
    Walk outer = *walk;
    walk->updates = g_hash_table_lookup(walk->updates_of, callee);
    if (!walk->updates)
        g_hash_table_insert(walk->updates_of, (void *)callee,
                            walk->updates = find_updates(walk->forms.arena, callee->body));
    g_ptr_array_add(walk->frames, (void *)callee);
    walk->now.in_callee = true;
    walk->result = (Operand){0};
    for (unsigned i = 0; i < callee->parameters->len && i + 1 < call->count; i++)
        rebind(walk, variable_location(walk, callee->parameters->pdata[i]), (Binding){arguments[i], true});
    footprint_statement(walk, callee->body);
    Operand result = walk->result;
    g_ptr_array_set_size(walk->frames, (int)walk->frames->len - 1);
    walk->updates = outer.updates;
    walk->now = outer.now;
    walk->result = outer.result;
    walk->may_have_left = outer.may_have_left;
    return result;
}

static void touch_arguments(Walk *walk, const Node *call, const Operand *arguments, bool writes_first)
{
    const char *name = callee_of(call)->name;
    const Form *size = strstr(name, "mem") && call->count == 4 && arguments[2].number
                           ? arguments[2].number
                           : form_of_number(&walk->forms, 0);
    for (unsigned i = call->count - 1; i-- > 0;) {
        const Type *type = node_bare(call->children[i + 1])->type;
        const Form *span = type && type->element && type->element->size > 1
                               ? form_in_units(&walk->forms, size, type->element->size)
                               : size;
        bool is_write = writes_first && i == 0;
        touch(walk, (Touch){.location = arguments[i].target,
                            .verb = !is_write                                     ? "#read"
                                    : strstr(name, "cat") || strstr(name, "sort") ? "#modify"
                                                                                  : "#set",
                            .span = span,
                            .node = call,
                            .is_write = is_write});
    }
}

static Operand unknown_result(Walk *walk, const Node *call, const Operand *arguments, bool may_vary)
{
    Operand all = {.number = may_vary && !walk->looking_back
                                 ? form_atom(&walk->forms, (Atom){.kind = ATOM_COUNTER})
                                 : NULL};
    if (!call->type->element && !type_is_integer(call->type))
        return (Operand){0};
    for (unsigned i = 0; i + 1 < call->count; i++)
        all = (Operand){.number = any_function_of(walk, all, arguments[i], call)};
    all.number = any_function_of(walk, all, (Operand){0}, call);
    return !call->type->element
               ? all
               : (Operand){.target = location_step(
                               &walk->forms, location_step(&walk->forms, NULL, STEP_RESULT, callee_of(call)),
                               STEP_INDEX, all.number)};
}

/* As `conj` and `cexp` are, and the intrinsics on vectors. */
static bool is_complex_mathematics(const Node *call)
{
    bool takes_values = call->count > 1;
    for (unsigned i = 1; i < call->count; i++)
        takes_values &= call->children[i]->type && !call->children[i]->type->element;
    return takes_values && call->type->kind == TYPE_OTHER;
}

/* `exit(0)` ends a search, and is no failure. */
static bool is_failure(const Node *call, const Operand *arguments)
{
    const Function *callee = callee_of(call);
    const Form *status = call->count == 2 ? arguments[0].number : NULL;
    return callee && callee->is_noreturn && !(status && status->count == 0 && status->constant == 0);
}

Operand footprint_call(Walk *walk, const Node *call)
{
    const Function *callee = callee_of(call);
    Operand *arguments = ARENA_NEW(walk->forms.arena, Operand, call->count + 1);
    for (unsigned i = callee ? 1 : 0; i < call->count; i++)
        arguments[i > 0 ? i - 1 : call->count] = footprint_expression(walk, call->children[i]);
    walk->failure = is_failure(call, arguments) ? call : walk->failure;
    const char *name = callee ? plain_name(callee) : "";
    bool has_body = callee && callee->body && !callee->is_damaged, is_library = is_of_library(callee);
    if (has_body && g_ptr_array_find(walk->frames, callee, NULL)) {
        g_ptr_array_add(walk->oddities, (void *)call);
        return unknown_result(walk, call, arguments, false);
    }
    if (has_body && walk->frames->len < MAX_FRAMES && walk->work < MAX_WORK_FOR_CALLEES &&
        callee->body->last - callee->body->first < MAX_CALLEE_NODES)
        return run_body(walk, callee, call, arguments);
    if (g_str_equal(name, "omp_get_thread_num"))
        return (Operand){.number = form_atom(&walk->forms, (Atom){.kind = ATOM_THREAD})};
    if (is_library && g_strv_contains(allocators, name))
        return (Operand){.target = location_step(&walk->forms, NULL, STEP_OWN, call)};
    bool writes = is_library && g_strv_contains(writers, name);
    if (writes || g_str_has_prefix(name, "omp_get_") ||
        (callee && !has_body && only_reads(callee, is_library, call)) ||
        (is_library && is_complex_mathematics(call))) {
        touch_arguments(walk, call, arguments, writes);
        return unknown_result(walk, call, arguments, false);
    }
    OpaqueCall opaque = {call, arguments, walk->now};
    opaque.circumstances.is_conditional |= walk->may_have_left;
    if (!walk->looking_back)
        g_array_append_val(walk->calls, opaque);
    return unknown_result(walk, call, arguments, is_library);
}
