#include "analysis/races/check_private.h"

#include "analysis/clauses/generator.h"
#include "analysis/clauses/once_flag.h"
#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/facts/liveness.h"
#include "analysis/memory/uniformity.h"
#include "analysis/races/check_reduction.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/fix_it.h"
#include "analysis/races/manual_reduction.h"
#include "analysis/races/schedule.h"
#include "analysis/races/thread_buffers.h"
#include "analysis/races/thread_values.h"
#include "analysis/threads/data_environment.h"
#include "analysis/witness/unset_reads.h"
#include "analysis/witness/witness.h"
#include "frontend/ast/operand.h"

static bool reads_in_header(const RaceQuery *race, const Event *event)
{
    return race->scope && !node_contains(race->query->loop->children[LOOP_BODY], event->site);
}

/* To copy a value into another private variable is no use of it yet. */
static bool is_capture(const LoopQuery *query, const Event *read)
{
    const GPtrArray *events = query->target.events;
    const Event *next = read->order + 1 < events->len ? events->pdata[read->order + 1] : NULL;
    const Object *copy = next && next->kind == EVENT_WRITE ? base_object(next->at.base) : NULL;
    return copy && next->node == read->node && copy->original == base_object(read->at.base);
}

static Term *leaves_unset(const RaceQuery *race, const Group *group, const Access *read)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *unset = term_and(terms, read->guard,
                           is_set_by_option(query, group, read) ? is_uncovered(query, group, read, UNDER)
                                                                : is_surely_uncovered(query, group, read));
    /* Only a thread's first iteration is sure to find nothing that an earlier one has left. */
    if (race->scope && group->is_written &&
        (race->scope->chunk || is_impossible(query, has_several_threads(race, UNDER), terms->yes)))
        return term_and(terms, unset, term_equal(terms, query->iteration->counter, query->iteration->first));
    return unset;
}

static bool is_really_unset(const RaceQuery *race, const Group *group, const Access *read)
{
    LoopQuery *query = race->query;
    bool has_unseen_writes = query->target.has_unseen_writes;
    query->target.has_unseen_writes &= has_obstacle_before(query, read->event->order);
    Term *at_start = leaves_unset(race, group, read);
    query->target.has_unseen_writes = has_unseen_writes;
    Term *unset = has_unseen_writes ? leaves_unset(race, group, read) : at_start;
    if (really_happens(query, unset) || (has_unseen_writes && happens_at_start(query, read->event, at_start)))
        return true;
    /* Nothing sets it, so all that is open is whether a thread gets there. */
    if (race->has_obstacles && !group->is_written && is_reached(query, unset, CHOOSES_COMPUTED_DATA))
        return true;
    return !race->scope &&
           (is_read_first(query, group, read) ||
            really_happens(query, term_and(query->terms, when_left_to_others(query, group, unset),
                                           has_several_threads(race, UNDER))));
}

/* With the original's value, all threads would then store to one place. */
static bool may_store_through(const RaceQuery *race, const Event *read)
{
    const GPtrArray *events = race->query->target.events;
    if (!read->at.type || read->at.type->kind != TYPE_POINTER)
        return false;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE && event->at.base && event->at.base == address_base(read->value))
            return true;
    }
    return race->query->target.has_unseen_writes;
}

bool check_first_value(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    Terms *terms = query->terms;
    const Event *suspect = NULL;
    const char *name = group->object->name;

    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *read = group->accesses->pdata[i];
        if (read->is_write || read->is_repeat ||
            is_impossible(query, term_and(terms, is_uncovered(query, group, read, OVER), read->guard),
                          read->bounds))
            continue;
        suspect = suspect ? suspect : read->event;
        if (race->is_obscured || reads_in_header(race, read->event) || is_capture(query, read->event) ||
            !is_really_unset(race, group, read))
            continue;
        Flaw *flaw = record_race(
            race, RACE_UNINITIALISED_PRIVATE, read->event,
            query_printf(query, "`%s` is private, and a thread reads its copy before setting it", name));
        note_loops(race, flaw, read->event);
        if (race->scope && !may_store_through(race, read->event))
            find_repair(race, group, flaw);
        return false;
    }
    if (suspect)
        note_loops(race,
                   record_doubt(
                       race, REASON_MAY_BE_UNSET, suspect,
                       query_printf(
                           query, "`%s` is private, and a thread may read its copy before setting it", name)),
                   suspect);
    return !suspect;
}

static bool is_really_written(const LoopQuery *query, const Group *group)
{
    for (unsigned i = 0; group && i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write && !access->is_repeat && really_happens(query, access->guard))
            return true;
    }
    return !group;
}

/* The statement at whose end the copy is gone; NULL if that is in a caller. */
static const Node *end_of_copy(const RaceQuery *race, const Object *copy)
{
    const Directive *owner = copy->owner ? copy->owner : race->team->directive;
    return owner && owner->function == race->directive->function ? owner->statement : NULL;
}

typedef struct {
    const Variable *variable;
    const Node *construct;
} Outsider;

static bool is_outside_use(const Node *node, const void *data)
{
    const Outsider *outsider = data;
    return node->kind == NODE_VARIABLE && node->variable == outsider->variable &&
           !node_contains(outsider->construct, node) && !is_privatized(node, node->variable);
}

static bool is_used_elsewhere(const Usage *usage, const Node *construct, const Variable *variable)
{
    bool is_used = usage->variables[variable->index].is_exposed;
    for (unsigned i = 0; i < usage->program->top_level->len && !is_used; i++)
        is_used = node_find_with_clauses(usage->program->top_level->pdata[i], is_outside_use,
                                         &(Outsider){variable, construct}) != NULL;
    return is_used;
}

static bool is_read_by_callers(const Usage *usage, const Function *function, const Variable *variable)
{
    for (unsigned i = 0; function->calls && i < function->calls->len; i++)
        if (reader_after(usage, function->calls->pdata[i], variable))
            return true;
    return false;
}

static bool is_in_region(const Node *node)
{
    while (node && !node_has_construct(node, &(Construct){OMP_PARALLEL}))
        node = node->parent;
    return node != NULL;
}

static bool is_used_by_later_team(const Function *function, const Variable *variable, const Node *node)
{
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++) {
        const Node *use = variable->uses->pdata[i];
        if (use->first > node->first && is_in_region(use) && node_contains(function->body, use))
            return true;
    }
    return false;
}

/* Whether the last iteration is sure to store what the original holds anyway. */
static bool leaves_same_value(const LoopQuery *query, const Object *copy, const Group *group)
{
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    const Access *write = NULL;
    for (unsigned i = 0; group && i < group->accesses->len; i++)
        write = ((const Access *)group->accesses->pdata[i])->is_write ? group->accesses->pdata[i] : write;
    if (!write || !write->event->value || !copy->original || !iteration->last ||
        write->event->iteration != iteration ||
        term_given(terms, write->guard, iteration->guard) != terms->yes)
        return false;
    Location at = location_of_object(query->state, copy->original, copy->variable->type);
    return term_replace(terms, write->event->value, iteration->counter, iteration->last) ==
           memory_peek(query->state, &at);
}

/* An array that is only passed on may be scratch space, but hardly one whose values were copied in. */
bool is_read_afterwards(const Usage *usage, const Node *statement, const Object *copy)
{
    if (copy->sharing == SHARING_FIRSTPRIVATE && copy->variable->type->kind == TYPE_ARRAY &&
        reader_after(usage, statement, copy->variable))
        return true;
    const Node *reader = sure_reader_after(statement, copy->variable),
               *whole = reader ? lvalue_extent(reader) : NULL;
    return whole && type_is_scalar(whole->type) && !(node_is_target(whole) && whole->parent->op == OP_NONE);
}

static void record_lost_value(RaceQuery *race, const Object *copy, const Group *group, const Node *reader)
{
    LoopQuery *query = race->query;
    const char *message =
        query_printf(query,
                     copy->variable->is_thread_local
                         ? "`%s` is threadprivate, so after the loop only the first thread's value is read"
                         : "`%s` is private, so the value that the loop leaves in it never reaches this read",
                     copy->name);
    const Event *write = group ? first_access(group, true)->event : NULL;
    query_refute(query, reader, REASON_NONE, message);
    Reason *reason = &query->verdict.reason;
    reason->accesses[0] =
        write ? access_excerpt(query, write) : query_excerpt(query, query->loop->children[LOOP_START], true);
    reason->accesses[1] = reason->at;
    Flaw *flaw = take_flaw(race, RACE_LOST_LAST_VALUE, copy->variable);
    if (group)
        find_repair(race, group, flaw);
    else if (!may_not_run(query) && race->directive->collapsed == 1)
        flaw->repair = repair_with(race, copy->variable, query_printf(query, "lastprivate(%s)", copy->name));
}

/* Without an iteration, a last value is unspecified (2.19.4.5). */
static void check_some_iteration(RaceQuery *race, const Object *copy)
{
    LoopQuery *query = race->query;
    if (!may_not_run(query))
        return;
    if (!is_impossible(query, term_given(query->terms, query->iteration->guard, query->iteration->entry),
                       query->terms->yes)) {
        query_assume(query, ASSUME_LOOP_RUNS, copy->name);
        return;
    }
    query_doubt(query, query->loop, query->state->frame->caller ? REASON_PROLOGUE : REASON_LAST_VALUE,
                query_printf(query,
                             "the loop has no iteration, which leaves the lastprivate `%s` unspecified",
                             copy->name));
    take_flaw(race, RACE_NONE, copy->variable);
}

void check_last_count(RaceQuery *race, const Object *copy)
{
    const Node *end = end_of_copy(race, copy);
    if (end && copy_goes_back(copy) && reader_after(race->query->state->usage, end, copy->variable))
        check_some_iteration(race, copy);
}

/* `group` is NULL for a loop's counter. */
void check_last_value(RaceQuery *race, const Object *copy, const Group *group)
{
    LoopQuery *query = race->query;
    const Usage *usage = query->state->usage;
    const Variable *variable = copy->variable;
    const Node *end = end_of_copy(race, copy);
    if (!group)
        check_last_count(race, copy);
    if (!end || (copy->owner && copy_goes_back(copy)) || !(copy->owner || variable->is_thread_local))
        return;
    bool may_be_read = reader_after(usage, end, variable) != NULL;
    const Node *reader =
        may_be_read && type_is_scalar(variable->type) ? sure_reader_after(end, variable) : NULL;
    bool is_kept =
        reader && variable->is_thread_local && is_in_region(reader); /* each thread finds its own again */
    is_kept |= reader && variable->is_thread_local &&
               is_used_by_later_team(race->directive->function, variable, reader);
    if (is_kept && !keeps_thread_values(race, reader, variable)) {
        query_doubt(
            query, reader, REASON_THREAD_LOCAL,
            query_printf(query,
                         "`%s` is threadprivate, and this team may not find the values that the loop left",
                         copy->name));
        take_flaw(race, RACE_NONE, variable);
    } else if (is_kept)
        query_assume(query, ASSUME_PARTIALS_COMBINED, copy->name);
    else if (reader && !race->is_obscured && !leaves_same_value(query, copy, group) &&
             is_really_written(query, group))
        record_lost_value(race, copy, group, reader);
    else if (may_be_read && group && !reader && is_read_afterwards(usage, end, copy))
        record_doubt(race, REASON_LAST_VALUE, first_access(group, true)->event,
                     query_printf(query, "`%s` is private, and is read after the loop", copy->name));
    else if (may_be_read || (variable->is_thread_local
                                 ? is_read_by_callers(usage, race->directive->function, variable)
                                 : !variable_is_local(variable) && is_used_elsewhere(usage, end, variable)))
        query_assume(query, ASSUME_LAST_VALUE_UNUSED, copy->name);
}

/* Whether some iteration makes the write, and the last one leaves its place alone. */
static bool is_skipped_at_last(const RaceQuery *race, const Group *group, const Access *write)
{
    LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Event end = *write->event;
    end.iteration = query->iteration;
    end.order = G_MAXUINT;
    Access last = *write;
    last.event = &end;
    last.guard = term_given(terms, query->iteration->guard, query->iteration->entry);
    Term *skips = term_and(terms, term_equal(terms, query->iteration->counter, query->iteration->last),
                           is_uncovered(query, group, &last, UNDER));
    Pair pair = {write, &last, ORDER_FORWARD,
                 term_and(terms, second(query, skips), has_several_threads(race, UNDER))};
    bool is_shown = !race->is_obscured && try_witness(query, group, &pair);
    query->verdict.kind = VERDICT_PARALLEL;
    return is_shown;
}

static void check_lastprivate(RaceQuery *race, const Group *group, const Item *item)
{
    LoopQuery *query = race->query;
    const Object *copy = group->object;
    bool has_condition = false;
    if ((item->clause->modifiers & MOD_CONDITIONAL) ||
        !is_live_after(query->state->usage, race->directive->statement, copy->variable))
        return;
    const Access *write = write_that_may_be_last(query, group, &has_condition);
    if (!write && !has_condition && copy->sharing != SHARING_FIRSTPRIVATE)
        check_some_iteration(race, copy);
    if (!write && (!has_condition || copy->sharing == SHARING_FIRSTPRIVATE))
        return;
    if (write && query->iteration->last && race->is_outermost && type_is_scalar(copy->variable->type) &&
        is_skipped_at_last(race, group, write))
        record_race(
            race, RACE_LOST_LAST_VALUE, write->event,
            query_printf(query,
                         "lastprivate keeps only the last iteration's `%s`, and that one may not set it",
                         copy->name));
    else
        record_doubt(race, REASON_LAST_VALUE, ((const Access *)group->accesses->pdata[0])->event,
                     query_printf(query, "`%s` is lastprivate, and the last iteration may not set all of it",
                                  copy->name));
}

static Term *on_other_copy(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    Terms *terms = race->query->terms;
    if (pair->order == ORDER_FORWARD || depends_on_thread(race, pair))
        return terms->no;
    if (!race->team)
        return race->scope->has_lanes;
    Term *apart = term_and(terms, has_several_threads(race, mode), in_different_chunks(race, mode));
    /* Within a chunk, an iteration in between may set the copy anew. */
    const Iteration *iteration = race->query->iteration;
    Term *follows = term_equal(terms, iteration->counter,
                               term_add(terms, second(race->query, iteration->counter), iteration->gap));
    return race->scope->chunk && race->scope->chunk != terms->yes ? term_and(terms, apart, follows) : apart;
}

/* Whether the rest of the region may look at each thread's copy. */
static bool is_collected(const RaceQuery *race, const Object *copy)
{
    const Node *loop = race->directive->statement, *end = end_of_copy(race, copy);
    if (copy->owner == race->directive || race->team->directive == race->directive)
        return false;
    const Node *reader =
        copy->variable ? reader_after(race->query->state->usage, loop, copy->variable) : NULL;
    return !copy->variable || (reader && (!end || node_contains(end, reader))) ||
           (!end && !variable_is_local(copy->variable));
}

static bool starts_alike(const RaceQuery *race, const Group *group)
{
    State *state = race->query->state;
    const Variable *variable = group->object->variable;
    Location at = location_of_object(state, group->object, variable->type);
    return group->object->owner == race->directive ||
           (variable->is_thread_local && !variable->type->is_constructed) ||
           (type_is_scalar(variable->type) && is_uniform_value(state, race->team, memory_peek(state, &at)));
}

/* Partial results that a later region collects from threadprivate copies. `copyin` brings the first value
 * into each. */
static bool doubt_kept_partials(RaceQuery *race, const Group *group, Reduction reduction)
{
    State *state = race->query->state;
    const Variable *variable = group->object->variable;
    const Node *end = end_of_copy(race, group->object);
    const Node *reader = end && variable->is_thread_local && type_is_scalar(variable->type)
                             ? sure_reader_after(end, variable)
                             : NULL;
    if (!reader || !is_in_region(reader))
        return false;
    Location at = location_of_object(state, group->object, variable->type);
    const Term *start = memory_peek(state, &at);
    if (reduction != REDUCE_SUM || start->kind != TERM_CONSTANT || start->value == 0) {
        check_partial_results(race, group, reduction, NULL);
        return false;
    }
    record_doubt(
        race, REASON_THREAD_LOCAL, first_access(group, true)->event,
        query_printf(
            race->query,
            "each thread's `%s` begins with a value that is not 0, which a total counts again and again",
            variable->name));
    return true;
}

/* Whether the variable changes just where the thread gets itself a new block, as a buffer's capacity does. */
static bool goes_with_own_block(const RaceQuery *race, const Group *group)
{
    const LoopQuery *query = race->query;
    const Event *change = first_access(group, true)->event;
    for (unsigned i = 0; i < query->target.events->len && race->team; i++) {
        const Event *event = query->target.events->pdata[i];
        const Object *holder = base_object(event->at.base);
        const Object *block =
            event->kind == EVENT_WRITE && event->value ? base_object(address_base(event->value)) : NULL;
        if (block && !block->is_automatic && block->birth > query->target.time && holder &&
            holder->address->depth == race->team->iteration->depth &&
            !is_iteration_local(query, holder->address) &&
            term_given(query->terms, change->guard, event->guard) == query->terms->yes &&
            term_given(query->terms, change->guard, query->iteration->guard) != query->terms->yes)
            return true;
    }
    return false;
}

/* A container's size is also read only to keep what it holds, as by `resize`, which makes it no stale value.
 */
static bool is_size_of_container(const GArray *flows)
{
    for (unsigned i = 0; i < flows->len; i++) {
        const Type *type = g_array_index(flows, Pair, i).first->event->at.type;
        if (type && type->is_owner)
            return true;
    }
    return false;
}

/* Returns whether no value passes between iterations, other than a partial result. */
static bool check_flows(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Object *copy = group->object;
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(Pair));
    Reduction reduction = REDUCE_NONE;
    find_flows(query, group, flows);
    if (flows->len == 0)
        return true;
    Answer is_partial = find_reduction(query, group, &reduction);
    if (is_partial == ANSWER_YES && !(copy->owner == race->directive && copy_goes_back(copy))) {
        if (is_collected(race, copy))
            check_partial_results(race, group, reduction, end_of_copy(race, copy));
        else if (copy->variable && !doubt_kept_partials(race, group, reduction))
            check_last_value(race, copy, group);
        return false;
    }
    if (assume_restored(race, group))
        return true;
    if (is_partial != ANSWER_UNSURE && copy->variable && !is_collected(race, copy) &&
        !goes_with_own_block(race, group) && starts_alike(race, group) && !is_set_once(query, group) &&
        !is_size_of_container(flows) && find_flow_witness(race, group, flows, on_other_copy)) {
        query->verdict.reason.message = query_printf(query, "%s; but each thread has its own `%s`",
                                                     query->verdict.reason.message, copy->name);
        find_repair(race, group, take_flaw(race, RACE_CARRIED_PRIVATE, copy->variable));
    } else if (copy->variable && race->team && !starts_alike(race, group) && is_generator(query, group)) {
        query_assume(query, ASSUME_ANY_BUFFER, copy->name);
    } else {
        const Event *event = g_array_index(flows, Pair, 0).first->event;
        record_doubt(
            race, REASON_MAY_CARRY, event,
            query_printf(query,
                         "`%s` may hold what the thread's last iteration left, which depends on the schedule",
                         query_text(query, event->node)));
    }
    return false;
}

/* One thread's copy has only what that thread's iterations wrote. */
static void check_collector(RaceQuery *race, const Group *group)
{
    const Node *loop = race->directive->statement,
               *node = reader_after(race->query->state->usage, loop, group->object->variable);
    while (node && !node_contains(node, loop) &&
           !node_has_construct(node, &(Construct){OMP_SINGLE | OMP_MASTER}))
        node = node->parent;
    if (node && !node_contains(node, loop))
        record_doubt(race, REASON_LAST_VALUE, first_access(group, true)->event,
                     query_printf(race->query,
                                  "each thread writes its own `%s`, but only one thread's is read",
                                  group->object->name));
    else
        query_assume(race->query, ASSUME_ANY_LAST_ITERATION, group->object->name);
}

void check_copy(RaceQuery *race, const Group *group)
{
    const Object *copy = group->object;
    bool is_made_here = copy->owner == race->directive;
    const Item *last = is_made_here && copy->variable
                           ? directive_item(copy->owner, copy->variable, SHARING_LASTPRIVATE)
                           : NULL;
    if (copy->sharing == SHARING_REDUCTION) {
        check_reduction(race, group);
        return;
    }
    if (is_made_here && copy->sharing == SHARING_LINEAR) {
        check_linear(race, group);
        return;
    }
    bool begins_unset = is_made_here && copy->sharing != SHARING_FIRSTPRIVATE;
    if (begins_unset ? !check_first_value(race, group) : group->is_written && !check_flows(race, group))
        return;
    if (last)
        check_lastprivate(race, group, last);
    else if (group->is_written && race->is_outermost && copy->variable && !is_collected(race, copy))
        check_last_value(race, copy, group);
    else if (group->is_written && race->is_outermost && copy->variable)
        check_collector(race, group);
}

void check_kept_addresses(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const GPtrArray *copies = race->scope->copies;
    for (unsigned i = 0; i < copies->len && !race->has_obstacles; i++) {
        const Object *copy = copies->pdata[i];
        if (!g_hash_table_contains(query->target.escaped, copy))
            continue;
        query_doubt(query, query->loop, REASON_UNKNOWN_POINTER,
                    query_printf(query, "the address of `%s` is kept, and each thread's copy has another",
                                 copy->name));
        take_flaw(race, RACE_NONE, copy->variable);
    }
}
