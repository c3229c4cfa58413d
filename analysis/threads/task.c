#include "analysis/threads/task.h"

#include "analysis/execute/lvalue.h"
#include "analysis/execute/statement.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/operand.h"

bool is_deferred(const Directive *directive)
{
    return (directive->constructs & OMP_TASK) || directive_clause(directive, OMPC_NOGROUP) ||
           directive_clause(directive, OMPC_TASK_REDUCTION) ||
           directive_clause(directive, OMPC_IN_REDUCTION) ||
           ((directive->constructs & (OMP_TARGET | OMP_DEVICE_DATA)) &&
            directive_clause(directive, OMPC_NOWAIT));
}

/* An iterator's value, for a counter of its own (OpenMP 5.2, 3.2.6). False unless its step is a constant. */
static bool set_iterator(State *state, const Variable *iterator, Node *const range[3],
                         TaskDependence *dependence)
{
    Terms *terms = state->terms;
    Term *begin = clause_value(state, range[0]), *end = clause_value(state, range[1]),
         *step = clause_value(state, range[2]);
    Term *counter = term_intern(terms, (Term){.kind = TERM_COUNTER,
                                              .value = ++state->clock,
                                              .depth = state_depth(state),
                                              .high = type_highest(&type_int)});
    Term *value = term_add(terms, begin, term_multiply(terms, step, counter));
    g_ptr_array_add(dependence->iterators, counter);
    dependence->range = term_and(terms, dependence->range,
                                 step->low > 0 ? term_less(terms, value, end) : term_less(terms, end, value));
    define_variable(state, iterator, value, range[0]);
    return step->kind == TERM_CONSTANT && step->value != 0 && type_is_integer(iterator->type);
}

/* A TermTest: the solver would not see how it changes with an iterator. */
static bool hides_iterator(const Term *term, const void *iterators)
{
    for (unsigned i = 0; term_is_unknown(term) && i < term->count; i++)
        for (unsigned j = 0; j < sum_count(term->operands[i]); j++)
            if (g_ptr_array_find((GPtrArray *)iterators, sum_monomial(term->operands[i], j), NULL) ||
                !term_is_leaf(sum_monomial(term->operands[i], j)))
                return true;
    return false;
}

static Term *located_address(State *state, const Item *item, TaskDependence *dependence)
{
    const Node *block = item->locator;
    const GPtrArray *ranges = item->clause->values;
    unsigned count = ranges ? ranges->len / 3 : 0;
    bool is_known = block && block->count == count + 2;
    for (unsigned i = 0; is_known && i < count; i++)
        is_known = set_iterator(state, block->children[i]->children[0]->variable,
                                (Node **)&ranges->pdata[3 * i], dependence);
    if (!is_known)
        return NULL;
    const Node *element = block->children[count];
    Location at = locate(state, node_bare(element));
    return count > 0 &&
                   term_find(state->terms, location_offset(state, &at), hides_iterator, dependence->iterators)
               ? NULL
               : at.address;
}

static Term *section_address(State *state, const Item *item)
{
    const Type *type = item->node->type;
    Term *address = object_of_variable(state, item->node->variable)->address;
    for (unsigned i = 0; i < item->rank; i++, type = type->element) {
        if (!type->element)
            return NULL;
        Location pointer = location_at(state, address, type);
        if (type->kind == TYPE_POINTER)
            address = location_at(state, access_read(state, &pointer, item->node), NULL).address;
        address = term_add(state->terms, address,
                           term_multiply(state->terms, as_offset(clause_value(state, item->starts[i])),
                                         size_of(state, type->element)));
    }
    return address;
}

static GPtrArray *evaluate_dependences(State *state, const Directive *directive)
{
    GPtrArray *dependences = arena_list(state->arena);
    TaskDependence all = {MOD_ALL_MEMORY, NULL, arena_list(state->arena), state->terms->yes};
    if (directive_has(directive, OMPC_DEPEND, MOD_ALL_MEMORY))
        g_ptr_array_add(dependences, arena_copy(state->arena, &all, sizeof all));
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->clause->name != OMPC_DEPEND)
            continue;
        TaskDependence one = {item->clause->modifiers & (MOD_IN | MOD_MUTEX | MOD_IN_SET), NULL,
                              arena_list(state->arena), state->terms->yes};
        one.address = item->is_member ? located_address(state, item, &one) : section_address(state, item);
        g_ptr_array_add(dependences, arena_copy(state->arena, &one, sizeof one));
    }
    return dependences;
}

static Term *is_in_final_task(const State *state)
{
    const Scope *scope = state->scope;
    while (scope && !scope->task && !(scope->directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TARGET)))
        scope = scope->outer;
    return scope && scope->task ? scope->task->is_final : state->terms->no;
}

/* `if` on a construct for the device chooses the device, and leaves the task as it is (OpenMP 5.2, 13.8). */
static Task *task_new(State *state, const Directive *directive)
{
    Terms *terms = state->terms;
    const DirectiveClause *final = directive_clause(directive, OMPC_FINAL);
    Term *is_included = is_in_final_task(state);
    Term *may_defer = directive->constructs & OMP_TASK ? leaf_condition(state, directive, MOD_OTHER_LEAF)
                      : directive->constructs & OMP_TASKLOOP ? leaf_condition(state, directive, MOD_TASKLOOP)
                      : directive_clause(directive, OMPC_NOWAIT) ? terms->yes
                                                                 : terms->no;
    Task *task = ARENA_NEW(state->arena, Task, 1);
    task->dependences = evaluate_dependences(state, directive);
    task->is_undeferred = term_or(terms, is_included, term_not(terms, may_defer));
    task->is_final = final && final->value
                         ? term_or(terms, is_included,
                                   truth_of(state, clause_value(state, final->value), final->value->type))
                         : is_included;
    return task;
}

/* A `taskwait` with `depend` is an empty task (OpenMP 5.2, 15.5). */
Task *generate_task(State *state, const Node *statement, const Directive *directive)
{
    Construct constructs = directive->constructs;
    bool has_dependences = directive_clause(directive, OMPC_DEPEND) != NULL;
    bool is_task = (constructs & OMP_TASK) || ((constructs & OMP_TASKLOOP) && !(constructs & OMP_PARALLEL)) ||
                   (constructs == OMP_TASKWAIT && has_dependences) ||
                   ((constructs & (OMP_TARGET | OMP_DEVICE_DATA)) &&
                    (has_dependences || directive_clause(directive, OMPC_NOWAIT)));
    if (!is_task && constructs != OMP_TASKWAIT)
        return NULL;
    for (const Frame *frame = state->frame; frame && is_task; frame = frame->caller)
        if (frame->recursion)
            record_obstacle(state, statement, REASON_TASK,
                            "the tasks that a recursion makes through other functions are not followed");
    Task *task = is_task ? task_new(state, directive) : NULL;
    Event *event = record_event(state, EVENT_TASK, statement);
    if (event)
        event->task = task;
    if (task)
        task->birth = event;
    state->tasks_made += is_task;
    return task;
}

void begin_task(Scope *scope, Task *task)
{
    scope->task = task;
    if (task)
        task->scope = scope;
}

void end_task(State *state, const Scope *scope, const HeldLock *held)
{
    if (!scope->task)
        return;
    scope->task->end = state->target ? state->target->events->len : 0;
    expect_locks(state, held, scope->directive->statement);
    if (state->held != held)
        record_obstacle(state, scope->directive->statement, REASON_TANGLED_LOCKS,
                        "a task unsets a lock that it has not set");
}

const Scope *deferred_task(const Scope *scope)
{
    for (; scope; scope = scope->outer) {
        const Term *is_undeferred = scope->task ? scope->task->is_undeferred : NULL;
        if (is_undeferred && is_undeferred->low == 0 &&
            (!(scope->directive->constructs & OMP_TASKLOOP) ||
             directive_clause(scope->directive, OMPC_NOGROUP)))
            return scope;
    }
    return NULL;
}

/* Where a construct's own variables end, its barrier is about to come, and compilers may keep them until
 * then. */
static void record_death(State *state, const Object *object, const Node *node, bool is_constructs)
{
    Event *event = object->is_automatic ? record_event(state, EVENT_DEATH, node) : NULL;
    if (!event)
        return;
    event->at = location_of_object(state, object, NULL);
    event->is_partial = is_constructs;
}

static void end_declared(State *state, const Node *declarations, const Node *statement)
{
    bool is_constructs = node_has_construct(statement, &(Construct){~(unsigned)OMP_TASK});
    for (unsigned i = 0; declarations && declarations->kind == NODE_DECLARATIONS && i < declarations->count;
         i++)
        record_death(state, object_of_variable(state, declarations->children[i]->variable), statement,
                     is_constructs);
}

void end_lifetimes(State *state, const Node *statement, unsigned time)
{
    const Function *function = state->frame->function;
    Term *guard = state->guard;
    /* The end of the program waits for all tasks. */
    if (statement == function->body && g_str_equal(function->name, "main"))
        return;
    for (unsigned i = 0; i < state->jumps->len; i++)
        if (g_array_index(state->jumps, Jump, i).time > time)
            state->guard = term_or(state->terms, state->guard, g_array_index(state->jumps, Jump, i).guard);
    for (unsigned i = 0; i < statement->count; i++)
        end_declared(state, statement->children[i], statement);
    for (unsigned i = 0; statement == function->body && i < function->parameters->len; i++)
        record_death(state, object_of_variable(state, function->parameters->pdata[i]), statement, false);
    state->guard = guard;
}

void end_copies(State *state, const Scope *scope)
{
    for (unsigned i = 0; i < scope->copies->len; i++)
        record_death(state, scope->copies->pdata[i], scope->directive->statement,
                     !(scope->directive->constructs & OMP_TASK));
}

static bool may_wait_for_tasks(const Node *node, const void *state)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return node_has_construct(node, &(Construct){OMP_TASKWAIT}) ||
           (node->directive && directive_clause(node->directive, OMPC_DEPEND) &&
            node != ((const State *)state)->scope->directive->statement) ||
           (callee && callee->body && usage_mod_ref(((const State *)state)->usage, callee)->has_directives);
}

static const Item *item_that_goes_back(const Directive *directive)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if ((item->clause->sharing >= SHARING_LASTPRIVATE && item->clause->sharing <= SHARING_REDUCTION) ||
            item->clause->name == OMPC_IN_REDUCTION)
            return item;
    }
    return NULL;
}

/* Cancelling only takes accesses away, unless it skips a wait. It leaves what would have gone back to an
 * original undefined (OpenMP 5.2, 16.1). */
void cancel_construct(State *state, const Node *statement, const Directive *directive)
{
    const Directive *around =
        state->scope && state->scope->frame == state->frame ? state->scope->directive : NULL;
    if (around && around->constructs == OMP_SECTION)
        around = state->scope->outer->directive;
    if (!around || node_find(around->statement, may_wait_for_tasks, state))
        record_obstacle(state, statement, REASON_UNMODELLED_CONSTRUCT,
                        "what `omp %s` skips here is not modelled", directive->name);
    else if (item_that_goes_back(around))
        record_obstacle(state, statement, REASON_LAST_VALUE, "cancelling leaves `%s` undefined",
                        item_that_goes_back(around)->text);
    else if (g_str_equal(directive->name, "cancel") &&
             leaf_condition(state, directive, MOD_OTHER_LEAF) != state->terms->no)
        record_assumption(state, statement, (Assumption){.kind = ASSUME_ANY_CANCELLED});
}
