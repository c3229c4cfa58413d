#include "analysis/suspects/assigned_scalars.h"

#include "analysis/facts/usage.h"
#include "analysis/suspects/by_hand.h"
#include "analysis/suspects/description.h"

#include <string.h>

#define KEEPERS                                                                                              \
    (OMP_CRITICAL | OMP_ATOMIC | OMP_ORDERED | OMP_SINGLE | OMP_MASTER | OMP_SECTIONS | OMP_TASK |           \
     OMP_TASKLOOP)

typedef struct {
    const Program *program;
    const Directive *directive;
    Flaw *doubt;
} Search;

static bool gives_copies(const Directive *directive, const Variable *variable)
{
    bool is_copied = !directive_item(directive, variable, SHARING_SHARED) &&
                     directive_has(directive, OMPC_DEFAULT, MOD_PRIVATE | MOD_FIRSTPRIVATE);
    for (Sharing sharing = SHARING_PRIVATE; sharing <= SHARING_REDUCTION; sharing++)
        is_copied |= directive_item(directive, variable, sharing) != NULL;
    for (unsigned level = 0; directive_loop(directive, level); level++)
        is_copied |= loop_counter(directive_loop(directive, level)) == variable;
    return is_copied;
}

static bool is_call_of(const Node *node, const void *name)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return callee && strstr(callee->name, name);
}

static bool is_thread_number(const Node *node, const void *data)
{
    const GPtrArray *changes = node->kind == NODE_VARIABLE ? node->variable->changes : NULL;
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (node_find(changes->pdata[i], is_call_of, data))
            return true;
    return is_call_of(node, data);
}

/* As `if (thread == 0)` and `if (i == last)` do. */
static bool picks_one(const Search *search, const Node *choice)
{
    const Node *test = node_bare(choice->children[0]), *loop = directive_loop(search->directive, 0);
    const Variable *counter = loop ? loop_counter(loop) : NULL;
    for (unsigned i = 0; counter && test->op == OP_EQUAL && i < test->count; i++)
        if (node_bare(test->children[i])->variable == counter)
            return true;
    return node_find(test, is_thread_number, "omp_get_thread_num") != NULL;
}

/* It follows the constructs outwards, as far as the one that makes the team (OpenMP 5.2, 5.1.1). */
static bool is_open_to_all(const Search *search, const Node *use)
{
    const Variable *variable = use->variable;
    const Node *statement = search->directive->statement;
    for (const Node *node = use; node; node = node->parent) {
        for (const Directive *own = node->directive; own; own = own->inner)
            if (gives_copies(own, variable) || may_protect(own, variable) ||
                ((own->constructs & KEEPERS) && node_contains(statement, node)))
                return false;
        if ((node->kind == NODE_IF || node->kind == NODE_SWITCH) && node_contains(statement, node) &&
            picks_one(search, node))
            return false;
        if (node_contains(node, statement) &&
            node_has_construct(node, &(Construct){OMP_PARALLEL | OMP_TEAMS}))
            return !variable_is_local(variable) || !variable->declaration ||
                   !node_contains(node, variable->declaration);
    }
    return !variable_is_local(variable) && (search->directive->constructs & OMP_FOR);
}

static bool is_locked(const Node *use, const Node *root)
{
    const Node *lock = node_find(root, is_call_of, "_lock");
    return (lock && lock->first < use->first) || is_between_lock_calls(use, root);
}

static bool is_read(const Node *node, const void *variable)
{
    return node->kind == NODE_VARIABLE && node->variable == variable &&
           !(node_is_target(node) && node->parent->kind == NODE_ASSIGN && node->parent->op == OP_NONE);
}

static Excerpt excerpt_of(const Node *use, bool is_write)
{
    return (Excerpt){.text = use->variable->name, .place = use->place, .end = use->end, .is_write = is_write};
}

/* A NodeTest that passes none. */
static bool note_assignment(const Node *use, const void *data)
{
    const Search *search = data;
    const Node *statement = search->directive->statement;
    const Variable *variable = use->kind == NODE_VARIABLE ? use->variable : NULL;
    if (!variable || !node_is_target(lvalue_extent(use)) || !type_is_scalar(variable->type) ||
        variable->is_thread_local || variable->is_hidden || variable->type->is_volatile ||
        has_suspect(search->doubt->suspects, variable->name) || !is_open_to_all(search, use) ||
        is_locked(use, statement))
        return false;
    const Node *read = node_find(statement, is_read, variable);
    SuspectKind kind = !read                             ? SUSPECT_FLAG
                       : read->first > use->parent->last ? SUSPECT_TEMPORARY
                                                         : SUSPECT_ACCUMULATOR;
    Suspect suspect = {.variable = variable->name,
                       .subject = variable,
                       .accesses = {excerpt_of(read ? read : use, !read), excerpt_of(use, true)}};
    Arena *arena = search->program->arena;
    add_suspect(arena, search->doubt, suspect_new(arena, suspect, kind, "threads", use));
    return false;
}

void suspect_assigned_scalars(const Program *program, const Directive *directive, Flaw *doubt)
{
    if (directive->statement && !directive->function->is_damaged &&
        (directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_FOR | OMP_DISTRIBUTE | OMP_LOOP)))
        node_find(directive->statement, note_assignment, &(Search){program, directive, doubt});
}
