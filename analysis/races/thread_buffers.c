#include "analysis/races/thread_buffers.h"

#include "analysis/clauses/reduction.h"
#include "analysis/dependence/cursors.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/races/commutativity.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/thread_values.h"
#include "analysis/threads/host_threads.h"
#include "analysis/witness/witness.h"

bool has_rows_of_own_table(const RaceQuery *race, const Group *group)
{
    Term *base = group->base;
    while (base && base->kind == TERM_LOAD)
        base = address_base(base->operands[0]);
    const Object *table = base_object(base);
    return table && !group->object && race->team && base->depth >= race->team->iteration->depth &&
           (table->sharing != SHARING_FIRSTPRIVATE ||
            (table->owner && table->variable && node_changes(table->owner->statement, table->variable)));
}

/* Whether the loop computes from the value what it stores in memory that is not chosen by the thread. */
static bool reaches_result(const RaceQuery *race, const Event *read)
{
    const LoopQuery *query = race->query;
    const GPtrArray *events = query->target.events;
    g_autoptr(GPtrArray) loads = term_collect(query->terms, read->value, TERM_LOAD);
    for (unsigned i = read->order + 1; i < events->len; i++) {
        const Event *write = events->pdata[i];
        const Object *object = base_object(write->at.base);
        bool is_private = object && object->address->depth >= race->team->iteration->depth &&
                          object->sharing != SHARING_REDUCTION;
        if (write->kind != EVENT_WRITE || !write->value || is_private ||
            term_mentions(query->terms, write->at.address, query->target.thread))
            continue;
        for (unsigned j = 0; j < loads->len; j++) {
            const Term *load = loads->pdata[j];
            if (load->operands[0] == read->at.address && is_computed_from(query->terms, write->value, load))
                return true;
        }
    }
    return false;
}

static bool is_set_before(const Group *group, const Access *read)
{
    const Access *write = first_access(group, true);
    return write && write->event->order < read->event->order;
}

/* Whether an iteration gets what the one before it on that thread has left, and not just may. */
static bool is_carried(const LoopQuery *query, const Group *group, const Access *read)
{
    bool is_overwritten = false;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        Pair pair = {read, group->accesses->pdata[i], ORDER_BACKWARD, query->terms->yes};
        is_overwritten |= pair.second->is_write && may_conflict(query, &pair, false);
    }
    return is_overwritten && (!is_set_before(group, read) ||
                              really_happens(query, term_and(query->terms, read->guard,
                                                             is_surely_uncovered(query, group, read))));
}

static bool may_find_old_value(const LoopQuery *query, const Group *group, const Access *read)
{
    return !is_impossible(query, is_uncovered(query, group, read, OVER),
                          term_and(query->terms, read->guard, read->bounds));
}

/* Whether the resets, which all come later, reach what the write has changed. */
static bool is_undone(const LoopQuery *query, const Group *resets, const Access *write)
{
    Event end = {.at = write->event->at,
                 .guard = query->terms->yes,
                 .iteration = query->iteration,
                 .order = G_MAXUINT};
    Access last = {.event = &end, .offset = write->offset, .guard = write->guard};
    return is_impossible(query, is_uncovered(query, resets, &last, OVER),
                         term_and(query->terms, write->guard, write->bounds));
}

static bool is_recorded(const Term *term, const void *query)
{
    return term->kind == TERM_LOAD && term->type && type_is_integer(term->type) && is_loop_data(term, query);
}

static bool is_load_at(const Term *term, const void *address)
{
    return term->kind == TERM_LOAD && term->operands[0] == address;
}

/* Whether the loop walks the list from where the appending began. An end that is the cursor's must be exact.
 */
static bool walks_list(const LoopQuery *query, const Iteration *loop, Term *address, const Event *append)
{
    Terms *terms = query->terms;
    Access access = {
        .event = append, .offset = location_offset(query->state, &append->at), .guard = append->guard};
    g_autoptr(GPtrArray) cursors = cursors_of(query, &access, ALL_CURSORS, NULL);
    Term *ends[] = {term_replace(terms, address, loop->counter, loop->first),
                    term_replace(terms, address, loop->counter, loop->last)};
    int64_t size = append->at.size;
    for (unsigned i = 0; i < 2 * cursors->len; i++) {
        const Cursor *cursor = cursors->pdata[i / 2];
        Term *origin = term_subtract(terms, append->at.address, term_scale(terms, cursor->read->value, size));
        if (!cursor->start || ends[i % 2] != term_add(terms, origin, term_scale(terms, cursor->start, size)))
            continue;
        Term *length = term_subtract(terms, term_plus(terms, ends[1 - i % 2], size), origin);
        Term *count = term_find(terms, length, is_load_at, cursor->read->at.address);
        return !count || length == term_scale(terms, count, size);
    }
    return false;
}

/* Whether a later loop takes the change's subscript from a list to which it was appended, unless it had been
 * marked before, or reads it again from where it came. */
static bool is_retraced(const LoopQuery *query, const Event *change, const Event *reset)
{
    Terms *terms = query->terms;
    const Iteration *loop = reset->iteration;
    Term *entry = term_find(terms, reset->at.address, is_recorded, query);
    if (!entry || loop->outer != query->iteration || !loop->is_exact || !loop->last ||
        term_given(terms, loop->entry, change->guard) != terms->yes ||
        term_given(terms, reset->guard, loop->guard) != terms->yes)
        return false;
    Term *address = entry->operands[0];
    for (unsigned i = 0; i < loop->first_event; i++) {
        const Event *event = query->target.events->pdata[i];
        const Iteration *own = event->iteration;
        if (event->at.base != address_base(address) || !event->value ||
            term_replace(terms, reset->at.address, entry, event->value) != change->at.address)
            continue;
        Term *besides = term_given(terms, event->guard, change->guard);
        if (event->kind == EVENT_WRITE
                ? (besides == terms->yes || term_find(terms, besides, is_load_at, change->at.address)) &&
                      walks_list(query, loop, address, event)
                : own->first == loop->first && own->last == loop->last &&
                      term_replace(terms, address, loop->counter, own->counter) == event->at.address)
            return true;
    }
    return false;
}

/* Whether the change waits for another value than the one that the resets leave. */
static bool expects_other_value(const LoopQuery *query, const Event *change, Term *value)
{
    Term *old = term_find(query->terms, change->guard, is_load_at, change->at.address);
    return old && term_replace(query->terms, change->guard, old, value) == query->terms->no;
}

/* Whether the code in sight shows that the buffer does not hold the value when the loop begins. */
static bool begins_unset(const LoopQuery *query, const Object *buffer, const Term *value)
{
    const GPtrArray *trail = query->state->trail;
    bool is_unset =
        buffer &&
        (buffer->bytes ? !buffer->is_zeroed || (value->kind == TERM_CONSTANT && value->value != 0)
                       : buffer->is_automatic && buffer->variable &&
                             buffer->sharing != SHARING_FIRSTPRIVATE && !buffer->variable->is_thread_local);
    for (unsigned i = 0; is_unset && i < trail->len; i++) {
        const Store *store = trail->pdata[i];
        bool is_birth = buffer->bytes ? store->time <= buffer->birth + 1
                                      : !store->value && store->at.type == buffer->variable->type;
        is_unset = store->time > query->target.time || store->at.base != buffer->address || is_birth;
    }
    return is_unset;
}

static bool is_taken_back(const LoopQuery *query, const Group *resets, const Access *change)
{
    for (unsigned i = 0; i < resets->accesses->len; i++)
        if (is_retraced(query, change->event, ((const Access *)resets->accesses->pdata[i])->event))
            return true;
    return is_undone(query, resets, change);
}

bool assume_restored(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Object *buffer = group->object;
    if (!race->team || (buffer && buffer->variable && type_is_scalar(buffer->variable->type)))
        return false;
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    Group resets = {.base = group->base,
                    .object = group->object,
                    .accesses = accesses,
                    .is_discarded = group->is_discarded};
    const Event *reset = NULL, *change = NULL;
    for (unsigned i = group->accesses->len; i-- > 0;) {
        const Access *access = group->accesses->pdata[i];
        Term *value = access->event->value;
        if (!access->is_write)
            continue;
        if (!change && value && value->depth < race->team->iteration->depth &&
            (!reset || value == reset->value)) {
            g_ptr_array_add(accesses, (void *)access);
            reset = access->event;
            continue;
        }
        change = access->event;
        if (!reset || (change->iteration == reset->iteration && change->iteration != query->iteration) ||
            !is_taken_back(query, &resets, access))
            return false;
    }
    if (!change || expects_other_value(query, change, reset->value) ||
        begins_unset(query, buffer, reset->value))
        return false;
    const Node *node = node_unwrapped(reset->node);
    query_assume(query, ASSUME_RESTORED,
                 query_text(query, node->kind == NODE_INDEX ? node->children[0] : node));
    return true;
}

/* The stride, if the offset is that times the number of a slice, plus a multiple of the place in it. */
static Term *slice_stride(Terms *terms, Term *offset, Term *number, Term *place, int64_t size)
{
    Term *stride = term_long_divide(terms, offset, number);
    return offset == term_add(terms, term_multiply(terms, stride, number), term_scale(terms, place, size))
               ? stride
               : NULL;
}

/* Whether the one loop goes over the slices, and the other over all of a slice. */
static bool sweeps(Terms *terms, const Access *access, const Iteration *slices, const Iteration *places,
                   Term *stride)
{
    int64_t size = access->event->at.size;
    return places->first == terms->no && places->last &&
           term_scale(terms, term_plus(terms, places->last, 1), size) == stride &&
           slice_stride(terms, access->offset, slices->counter, places->counter, size) == stride;
}

/* The write at the first entry of its slice, or NULL. */
static const Access *at_first_entry(const RaceQuery *race, const Access *write, const Access *sweep)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    const Iteration *inner = sweep->event->iteration, *outer = inner->outer;
    Term *entry =
        write->is_write && write->offset ? term_find(terms, write->offset, is_varying_entry, query) : NULL;
    if (!entry || !sweep->offset || inner->depth < query->target.depth + 2 ||
        term_mentions(terms, write->guard, entry))
        return NULL;
    Term *stride =
        slice_stride(terms, write->offset, query->iteration->counter, entry, write->event->at.size);
    if (!stride ||
        !(sweeps(terms, sweep, inner, outer, stride) || sweeps(terms, sweep, outer, inner, stride)))
        return NULL;
    Access first = *write;
    first.offset = term_multiply(terms, stride, query->iteration->counter);
    first.bounds = term_replace(terms, write->bounds, entry, terms->no);
    return arena_copy(query->state->arena, &first, sizeof first);
}

GArray *with_first_entries(const RaceQuery *race, const GArray *pairs)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (unsigned i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        pair.second = at_first_entry(race, pair.second, pair.first);
        if (pair.second)
            g_array_append_val(found, pair);
    }
    return found;
}

static bool is_static(const Object *object)
{
    return object && object->variable && !object->is_automatic && !object->variable->is_thread_local;
}

/* A TermTest: the callers that make two teams may each bring another one. */
static bool may_differ_by_caller(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_OBJECT ? !is_static(term->data)
           : term->kind == TERM_LOAD
               ? !term->type || term->type->kind != TYPE_POINTER
               : term_is_leaf(term) && term->kind != TERM_COUNTER && term->kind != TERM_NAMED;
}

/* A write to static memory, or through a static table, whose place the thread's number picks. */
static const Access *write_to_static_slot(const RaceQuery *race, const Group *group)
{
    const LoopQuery *query = race->query;
    const Access *write = first_access(group, true);
    Term *root = group->base, *thread = race->scope ? query->target.thread : query->iteration->counter;
    while (root && root->kind == TERM_LOAD)
        root = address_base(root->operands[0]);
    return write && thread && write->event->at.address && is_static(base_object(root)) &&
                   term_mentions(query->terms, write->event->at.address, thread) &&
                   (race->scope || !is_within(write->event, OMP_ANY_LOOP, NULL))
               ? write
               : NULL;
}

/* Each team numbers its threads from 0. */
bool check_other_teams(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Usage *usage = query->state->usage;
    const Access *write = write_to_static_slot(race, group);
    const Function *starter = write ? thread_starter(usage, race->directive) : NULL;
    if (!starter)
        return false;
    const Event *event = write->event;
    bool is_same_place = !term_find(query->terms, event->at.address, may_differ_by_caller, NULL);
    if (!is_same_place && follows_claim(race->directive))
        return false;
    const char *name = group->object ? group->object->name : query_text(query, event->node);
    if (is_same_place && !event->sync.held && !may_be_synchronised(race, event, event) &&
        is_entered_twice_at_once(usage, race->directive) && really_happens(query, write->guard)) {
        record_race(race, RACE_DATA_RACE, event,
                    query_printf(query,
                                 "two threads from `%s` each start a team here, and both teams write the "
                                 "part of `%s` that a thread's number picks",
                                 starter->name, name));
        return true;
    }
    Flaw *doubt = record_doubt(
        race, REASON_MAY_DEPEND, event,
        query_printf(
            query, "threads from `%s` may start several teams here, whose numbers pick the same part of `%s`",
            starter->name, name));
    (void)doubt;
    return true;
}

bool check_thread_buffer(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Event *suspect = NULL;
    if (check_other_teams(race, group))
        return false;
    for (unsigned i = 0; i < group->accesses->len && query->target.thread; i++) {
        const Access *read = group->accesses->pdata[i];
        const Event *event = read->event;
        if (read->is_write || read->is_repeat || !event->value || !event->at.address ||
            (event->at.type && event->at.type->kind == TYPE_POINTER) ||
            !term_mentions(query->terms, event->at.address, query->target.thread) ||
            (group->is_written && !may_find_old_value(query, group, read)))
            continue;
        if (group->is_written && assume_restored(race, group))
            return false;
        bool is_result = reaches_result(race, event);
        if (is_result && group->is_written && is_carried(query, group, read)) {
            record_doubt(
                race, REASON_MAY_CARRY, event,
                query_printf(
                    query,
                    "`%s` may hold what the thread's last iteration left, which depends on the schedule",
                    query_text(query, event->node)));
            return false;
        }
        if (!suspect && (is_result || (group->is_written && update_operator(event) == OP_NONE)))
            suspect = event;
    }
    if (suspect &&
        !(group->is_written && find_reduction(query, group, &(Reduction){REDUCE_NONE}) == ANSWER_YES))
        query_assume(query, ASSUME_ANY_BUFFER, query_text(query, suspect->node));
    return true;
}
