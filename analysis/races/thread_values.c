#include "analysis/races/thread_values.h"

#include "analysis/clauses/privatize.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/facts/liveness.h"
#include "analysis/memory/own_pointers.h"
#include "analysis/races/schedule.h"
#include "analysis/witness/overflow.h"

static bool is_from_before(const Term *term, const void *copy)
{
    return term->kind == TERM_LOAD && !term->data && address_base(term->operands[0]) == copy;
}

static const Directive *team_around(const Node *node)
{
    for (; node; node = node->parent)
        for (const Directive *directive = node->directive; directive; directive = directive->inner)
            if (directive->constructs & OMP_PARALLEL)
                return directive;
    return NULL;
}

static const char *argument_of(const Directive *directive, ClauseName name)
{
    return directive_clause(directive, name) ? directive_clause(directive, name)->argument : "";
}

static bool is_resized_between(const Program *program, const Node *one, const Node *other)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        bool sets_count = g_str_equal(function->name, "omp_set_num_threads"),
             sets_dynamic = g_str_equal(function->name, "omp_set_dynamic");
        for (unsigned j = 0; (sets_count || sets_dynamic) && function->calls && j < function->calls->len;
             j++) {
            const Node *call = function->calls->pdata[j], *value = node_bare(call->children[call->count - 1]);
            if (sets_count ? (call->first > one->first) != (call->first > other->first)
                           : value->kind != NODE_INTEGER || value->value != 0)
                return true;
        }
    }
    return false;
}

/* Copies persist only between teams of one size, without dynamic adjustment (OpenMP 5.2, 5.2). */
bool keeps_thread_values(const RaceQuery *race, const Node *other, const Variable *variable)
{
    const Directive *own = race->team ? race->team->directive : NULL, *team = team_around(other);
    if (!own || !team || own == team)
        return true;
    return g_str_equal(argument_of(own, OMPC_NUM_THREADS), argument_of(team, OMPC_NUM_THREADS)) &&
           g_str_equal(argument_of(own, OMPC_IF), argument_of(team, OMPC_IF)) &&
           !directive_item(own->index > team->index ? own : team, variable, SHARING_COPYIN) &&
           !is_resized_between(race->query->state->program, own->statement, team->statement);
}

static bool is_call(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL;
}

/* Whether each thread may store another number. */
static bool is_uneven(const Node *target)
{
    for (const Node *node = target->parent; node; node = node->parent)
        if (node_has_construct(node, &(Construct){OMP_ANY_LOOP}))
            return type_is_scalar(target->type) && target->type->kind != TYPE_POINTER;
    return type_is_integer(target->type) && node_find(target->parent, is_call, NULL);
}

/* A write elsewhere that not all threads have made, or with `needs_equal`, not all alike. */
static bool sets_some(const RaceQuery *race, const Node *use, bool needs_equal)
{
    const GPtrArray *events = race->query->target.events;
    const Node *whole = lvalue_extent(use);
    if (!node_is_target(whole) && whole->parent->op != OP_ADDRESS && whole->type->kind != TYPE_ARRAY)
        return false;
    for (unsigned i = 0; i < events->len; i++)
        if (node_contains(((const Event *)events->pdata[i])->node, use))
            return false;
    if (!keeps_thread_values(race, use, use->variable) || (needs_equal && is_uneven(whole)))
        return true;
    Construct by_one = OMP_MASTER | OMP_SINGLE | OMP_SECTIONS;
    while (use && !node_has_construct(use, &(Construct){OMP_PARALLEL | by_one}))
        use = use->parent;
    return !use || node_has_construct(use, &by_one);
}

static bool doubt_inherited(RaceQuery *race, const Variable *variable, const Event *read, bool needs_equal)
{
    bool is_partly_set = false;
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++)
        is_partly_set |= sets_some(race, variable->uses->pdata[i], needs_equal);
    if (is_partly_set)
        record_doubt(
            race, REASON_THREAD_LOCAL, read,
            query_printf(
                race->query,
                "`%s` is threadprivate, and without `copyin` not all threads have the value that one gave it",
                variable->name));
    return is_partly_set;
}

static bool was_copied_in(const RaceQuery *race, const Variable *variable)
{
    const GPtrArray *directives = race->query->state->program->directives;
    for (unsigned i = 0; i <= race->directive->index; i++) {
        const Directive *earlier = directives->pdata[i];
        if (earlier->function == race->directive->function &&
            directive_item(earlier, variable, SHARING_COPYIN))
            return true;
    }
    return false;
}

/* The code behind the region has the first thread's copy. */
static void check_left_values(RaceQuery *race, const Group *group)
{
    const Variable *variable = group->object->variable;
    const Node *reader = sure_reader_after(race->query->loop, variable);
    for (unsigned i = 0; reader && !team_around(reader) && i < group->accesses->len; i++) {
        const Access *write = group->accesses->pdata[i];
        const Scope *scope = write->event->sync.scope;
        while (scope && !(scope->directive->constructs & (OMP_SINGLE | OMP_SECTIONS)))
            scope = scope->outer;
        if (write->is_write && scope && !directive_item(scope->directive, variable, SHARING_COPYPRIVATE))
            record_doubt(
                race, REASON_THREAD_LOCAL, write->event,
                query_printf(
                    race->query,
                    "any thread may set its own `%s` here, but the first thread's is read afterwards",
                    variable->name));
    }
}

/* Any thread may be the one that runs `single` or a section. A shared loop answers for its own reads. */
void check_inherited_values(RaceQuery *race, const Group *group)
{
    const LoopQuery *query = race->query;
    const Variable *variable = group->object->variable;
    if (is_impossible(query, has_several_threads(race, OVER), query->terms->yes))
        return;
    check_left_values(race, group);
    for (unsigned i = 0; !was_copied_in(race, variable) && i < group->accesses->len; i++) {
        const Access *read = group->accesses->pdata[i];
        if (!read->is_write && !read->is_repeat && !is_within(read->event, OMP_FOR | OMP_MASTER, NULL) &&
            (!group->is_written ||
             !is_impossible(query, is_uncovered(query, group, read, OVER), read->guard)) &&
            doubt_inherited(race, variable, read->event,
                            is_within(read->event, OMP_SINGLE | OMP_SECTIONS, NULL)))
            return;
    }
}

/* Without `copyin`, only the first thread has what the code before the region left (OpenMP 5.2, 5.2). */
static void check_threadprivate(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    State *state = query->state;
    const Variable *variable = group->object->variable;
    const Access *read = first_access(group, false);
    if (!read || variable->type->is_const || !state->usage->variables[variable->index].is_written)
        return;
    Location at =
        read->event->at.address == group->base ? read->event->at : location_of_variable(state, variable);
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (!term_find(query->terms, memory_peek(state, &at), is_from_before, group->base) ||
        (group->is_written && !find_flows(query, group, flows)))
        return;
    if (!doubt_inherited(race, variable, read->event, !group->is_written) && !group->is_written &&
        !holds_own_buffer(state, variable))
        query_assume(query, ASSUME_SAME_IN_THREADS, variable->name);
}

bool differs_by_thread(const Term *term, const void *team)
{
    const Iteration *thread = ((const Team *)team)->iteration;
    return term == thread->counter || (term->kind == TERM_CHANCE && term->depth >= thread->depth);
}

/* As `single` does without `copyprivate`. */
static bool is_set_by_some(const RaceQuery *race, const Group *group)
{
    State *state = race->query->state;
    for (unsigned i = state->trail->len; i-- > 0;) {
        const Store *store = state->trail->pdata[i];
        if (store->at.base != group->base)
            continue;
        Term *when = term_given(state->terms, store->guard, state->guard);
        if (when != state->terms->no && term_find(state->terms, when, differs_by_thread, race->team))
            return true;
        if (when == state->terms->yes && store->at.size == group->object->variable->type->size)
            break;
    }
    return false;
}

void check_thread_values(RaceQuery *race, const Group *group)
{
    const Variable *variable = group->object->variable;
    if (variable->is_thread_local && has_any_order(race->directive)) /* OpenMP 5.2, 10.3 */
        record_doubt(race, REASON_THREAD_LOCAL, ((const Access *)group->accesses->pdata[0])->event,
                     query_printf(race->query,
                                  "`%s` is threadprivate, which iterations in no order may not use",
                                  variable->name));
    else if (!group->is_written && is_set_by_some(race, group))
        record_doubt(race, REASON_MAY_CARRY, first_access(group, false)->event,
                     query_printf(race->query,
                                  "only some threads have set their own `%s`, so what an iteration reads "
                                  "depends on the schedule",
                                  variable->name));
    else if (variable->is_thread_local)
        check_threadprivate(race, group);
}

/* The thread's number in an address only picks its own memory. */
static bool holds_leaf(Term *value, const Term *leaf, unsigned visit)
{
    if (value->visit == visit || term_is_leaf(value))
        return value == leaf;
    value->visit = visit;
    for (unsigned i = 0; i < value->count; i++)
        if (holds_leaf(value->operands[i], leaf, visit))
            return true;
    return false;
}

bool is_computed_from(Terms *terms, Term *value, const Term *leaf)
{
    return holds_leaf(value, leaf, ++terms->visit);
}

void check_thread_results(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    for (unsigned i = 0; i < group->accesses->len && query->target.thread; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind != EVENT_WRITE ||
            term_mentions(query->terms, event->at.address, query->target.thread))
            continue;
        if ((event->value && is_computed_from(query->terms, event->value, query->target.thread)) ||
            is_computed_from(query->terms, event->guard, query->target.thread))
            query_assume(query, ASSUME_ANY_THREAD, query_text(query, event->node));
    }
}

void check_slice_bounds(RaceQuery *race)
{
    const char *message = NULL;
    const Event *event =
        race->team && !race->is_obscured && has_several_threads(race, UNDER) != race->query->terms->no
            ? find_slice_overflow(race->query, race->team, &message)
            : NULL;
    if (event)
        record_race(race, RACE_SLICE_OVERFLOW, event, message);
}
