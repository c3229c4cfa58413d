#include "analysis/statuses/orphans.h"

#include "analysis/execute/call.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/races/thread_values.h"
#include "analysis/races/worksharing.h"
#include "analysis/threads/construct.h"
#include "frontend/ast/operand.h"

#include <string.h>

#define TEAM_USERS (OMP_FOR | OMP_DISTRIBUTE | OMP_LOOP | OMP_SECTIONS | OMP_SINGLE | OMP_BARRIER | OMP_SCOPE)

enum { MAX_VISITS = 256 }; /* to imported loops, from one function */

bool is_inside(const Directive *directive, Construct constructs)
{
    for (const Directive *outer = directive->statement->directive; outer != directive->inner;
         outer = outer->inner)
        if (outer->constructs & constructs)
            return true;
    for (const Node *node = directive->statement->parent; node; node = node->parent)
        if (node_has_construct(node, &constructs))
            return true;
    return false;
}

bool is_orphaned(const Directive *directive)
{
    return directive->statement && (directive->constructs & TEAM_USERS) && !is_inside(directive, TEAM_MAKERS);
}

const Directive *first_orphan(const Program *program, const Function *function)
{
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (directive->function == function && is_orphaned(directive))
            return directive;
    }
    return NULL;
}

static void doubt(const Program *program, DirectiveResult *result, ReasonCode code, const char *message)
{
    Flaw flaw = {.status = DIRECTIVE_UNPROVEN,
                 .loops = arena_list(program->arena),
                 .spreads = true,
                 .reason = {.code = code, .message = message}};
    result_add(result, arena_copy(program->arena, &flaw, sizeof flaw));
}

void check_same_arguments(State *state, DirectiveResult *result)
{
    const Frame *frame = state->frame;
    for (unsigned i = 0; frame->arguments && i < frame->function->parameters->len; i++)
        if (frame->arguments[i] &&
            term_find(state->terms, frame->arguments[i], differs_by_thread, state->team))
            doubt(state->program, result, REASON_UNMODELLED_CONSTRUCT,
                  "the threads share this work, but call its function with different arguments");
}

void doubt_unseen_team(const Program *program, DirectiveResult *result)
{
    if (result->status != DIRECTIVE_RACE)
        return;
    for (unsigned i = result->flaws->len; i-- > 0;)
        if (((const Flaw *)result->flaws->pdata[i])->status == DIRECTIVE_RACE)
            g_ptr_array_remove_index(result->flaws, i);
    result->status = DIRECTIVE_UNPROVEN;
    doubt(program, result, REASON_BUDGET,
          "it races if the threads pass the same arguments, and not all calls could be followed");
}

typedef struct {
    Usage *usage;
    DirectiveResult *results;
    bool *followed; /* by function */
    const Function *root;
    unsigned visits;
} Tour;

static void visit_loop(State *state, const Node *loop, void *data)
{
    Tour *tour = data;
    const Scope *scope = scope_of_loop(state, loop);
    const Team *team = scope ? scope->team : NULL;
    const Directive *owner = !team             ? NULL
                             : team->directive ? team->directive
                                               : first_orphan(state->program, tour->root);
    if (!owner || owner->function != tour->root || solver_never(state->solver, state->guard) ||
        ++tour->visits > MAX_VISITS)
        return;
    DirectiveResult found = result_new(state->program);
    check_same_arguments(state, &found);
    check_shared_loop(state, loop, scope, &found);
    for (unsigned i = 0; i < found.flaws->len; i++) {
        Flaw *flaw = found.flaws->pdata[i];
        flaw->repair = (Repair){0}; /* it is for another directive */
        result_add(&tour->results[owner->index], flaw);
    }
}

static void pass_region(State *state, const Region *region, void *data)
{
    (void)state, (void)region, (void)data;
}

static bool is_followed(const Node *node, const void *followed)
{
    return node->kind == NODE_FUNCTION && ((const bool *)followed)[node->function->index];
}

static bool is_indirect_call(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL && !callee_of(node);
}

/* Marks what may lead to a function that is marked. */
static void follow_callers(const Usage *usage, bool *followed)
{
    const GPtrArray *functions = usage->program->functions;
    for (bool has_grown = true, is_pointed_to = false; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < functions->len; i++)
            is_pointed_to |= followed[i] && usage->functions[i].is_pointed_to;
        for (unsigned i = 0; i < functions->len; i++) {
            const Node *body = ((const Function *)functions->pdata[i])->body;
            if (!followed[i] && body &&
                (node_find_with_clauses(body, is_followed, followed) ||
                 (is_pointed_to && node_find(body, is_indirect_call, NULL))))
                followed[i] = has_grown = true;
        }
    }
}

/* Returns whether it got to every imported loop that the function leads to. */
static bool visit_from(Tour *tour, const Function *root, bool *wanted)
{
    const Program *program = tour->usage->program;
    if (!tour->usage->functions[root->index].is_regular)
        return false;
    g_autofree bool *missed = g_new0(bool, program->functions->len);
    Visitor visitor = {.visit = visit_loop,
                       .data = tour,
                       .wanted = wanted,
                       .followed = tour->followed,
                       .missed = missed,
                       .visit_region = pass_region,
                       .threads = &thread_operations};
    g_autoptr(State) state = visiting_state(tour->usage, &visitor);
    tour->root = root;
    tour->visits = 0;
    execute_function(state, root, first_orphan(program, root) != NULL);
    return state->fuel >= 0 && tour->visits <= MAX_VISITS && !memchr(missed, true, program->functions->len);
}

/* Returns whether there is any. */
static bool want_imported_loops(const Program *program, bool *wanted, bool *followed)
{
    bool has_any = false;
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (!is_orphaned(directive) || !directive->function->is_imported)
            continue;
        for (unsigned level = 0; (directive->constructs & OMP_ANY_LOOP) && directive_loop(directive, level);
             level++)
            if (directive_loop(directive, level)->loop)
                wanted[directive_loop(directive, level)->loop->index] = followed[directive->function->index] =
                    has_any = true;
    }
    return has_any;
}

void check_imported_loops(Usage *usage, DirectiveResult *results)
{
    const Program *program = usage->program;
    g_autofree bool *wanted = g_new0(bool, program->loops->len + 1);
    g_autofree bool *followed = g_new0(bool, program->functions->len + 1);
    if (!want_imported_loops(program, wanted, followed))
        return;
    follow_callers(usage, followed);
    Tour tour = {.usage = usage, .results = results, .followed = followed};
    g_autoptr(GHashTable) is_complete = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        Function *function = directive->function;
        if (!directive->statement || function->is_imported || !followed[function->index] ||
            !((directive->constructs & TEAM_MAKERS) || directive == first_orphan(program, function)))
            continue;
        if (!g_hash_table_contains(is_complete, function))
            g_hash_table_insert(is_complete, function, GINT_TO_POINTER(visit_from(&tour, function, wanted)));
        if (!g_hash_table_lookup(is_complete, function))
            doubt(program, &results[i], REASON_BUDGET,
                  "its function leads to a shared loop in another file, which could not be followed");
    }
}
