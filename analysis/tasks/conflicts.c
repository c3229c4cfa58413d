/* Pairs of accesses by a thread and its tasks. They are in one iteration of all loops around both, or one of
 * those loops carries them. */
#include "analysis/races/conflicts.h"
#include "analysis/assumptions/parameters.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/verdict.h"
#include "analysis/races/commutativity.h"
#include "analysis/races/degenerate_inputs.h"
#include "analysis/races/schedule.h"
#include "analysis/suspects/places.h"
#include "analysis/tasks/task_query.h"
#include "analysis/threads/mappings.h"
#include "analysis/threads/task.h"
#include "analysis/witness/witness.h"

typedef struct {
    TaskQuery *own;
    RaceQuery race; /* with the query about one loop, or about one iteration */
    const Group *group;
} Level;

/* The device runs beside even one thread, but on copies of its own if the program keeps data there. */
Term *has_other_workers(const TaskQuery *own, const Scope *task)
{
    const LoopQuery *query = own->race.query;
    const Team *team = own->race.team;
    if (task->directive->constructs & (OMP_TARGET | OMP_DEVICE_DATA))
        return keeps_data_on_device(query->state->program) ? query->terms->no : query->terms->yes;
    if (!team->directive && g_str_equal(first_function(query)->name, "main"))
        return query->terms->no;
    return has_several_threads(&own->race, UNDER);
}

static bool may_touch_same(const LoopQuery *query, Pair pair, Term *also, bool ignores_wraps)
{
    pair.also = also;
    g_autoptr(GPtrArray) cases =
        also == query->terms->no ? NULL : conflict_cases(query, &pair, ignores_wraps, 1);
    return cases && cases->len > 0;
}

static Term *are_not_excluded(const Level *level, const Pair *pair, Approximation mode)
{
    Terms *terms = level->race.query->terms;
    Term *by_mutex = are_in_one_mutex_set(&level->own->graph, level->race.query, pair->first->event,
                                          pair->second->event, mode == OVER ? UNDER : OVER);
    return term_not(terms, term_or(terms, by_mutex, exclude_each_other(&level->race, pair, mode)));
}

/* A team within the judged one has a query of its own. */
static bool share_inner_team(const LoopQuery *whole, const Event *a, const Event *b)
{
    unsigned shared = shared_depth(a->iteration, b->iteration);
    for (const Iteration *loop = a->iteration; loop != whole->iteration; loop = loop->outer)
        if (loop->is_team && loop->depth <= shared)
            return true;
    return false;
}

static void sort_pair(const Level *level, Pair pair, GArray *conflicts, GArray *turns)
{
    const LoopQuery *query = level->race.query;
    const Event *earlier = pair.first->event, *later = pair.second->event;
    query->state->fuel--;
    if ((!pair.first->is_write && !pair.second->is_write) ||
        (query->is_one_iteration &&
         (earlier->order >= later->order || share_inner_team(level->own->race.query, earlier, later))))
        return;
    Term *quick = may_be_unordered(&level->own->graph, query, earlier, later, false);
    if (!may_touch_same(query, pair, quick, false))
        return;
    pair.also = may_be_unordered(&level->own->graph, query, earlier, later, true);
    if (pair.also != quick && !may_touch_same(query, pair, pair.also, false))
        return;
    Term *meets = term_and(query->terms, pair.also, are_not_excluded(level, &pair, OVER));
    bool is_conflict = meets == pair.also || may_touch_same(query, pair, meets, false);
    pair.also = is_conflict ? meets : pair.also;
    g_array_append_val(is_conflict ? conflicts : turns, pair);
}

/* An access that repeats one with no task or wait between the two adds nothing. */
static GPtrArray *distinct_accesses(const Level *level)
{
    const GPtrArray *events = level->race.query->target.events, *all = level->group->accesses;
    GPtrArray *distinct = g_ptr_array_new();
    for (unsigned i = 0, first = 0, passed = 0; i < all->len; i++) {
        Access *access = all->pdata[i];
        bool is_new = true;
        for (; passed < access->event->order; passed++)
            first = ((const Event *)events->pdata[passed])->kind == EVENT_TASK ? distinct->len : first;
        for (unsigned j = first; access->is_repeat && is_new && j < distinct->len; j++)
            is_new = !access_repeats(access, distinct->pdata[j]);
        if (is_new)
            g_ptr_array_add(distinct, access);
    }
    return distinct;
}

static bool shows_race(Level *level, Pair pair)
{
    LoopQuery *query = level->race.query;
    Terms *terms = query->terms;
    const Event *earlier = pair.first->event, *later = pair.second->event;
    if (may_be_synchronised(&level->race, earlier, later))
        return false;
    Term *also =
        term_and(terms,
                 term_and(terms, has_other_workers(level->own, task_of_earlier(query, earlier, later)),
                          are_not_excluded(level, &pair, UNDER)),
                 is_plausible(&level->race, &pair));
    g_autoptr(GPtrArray) ways = ways_unordered(&level->own->graph, query, earlier, later);
    for (unsigned i = 0; i < ways->len && also != terms->no; i++) {
        pair.also = term_and(terms, also, ways->pdata[i]);
        if (try_witness(query, level->group, &pair))
            return true;
    }
    return false;
}

static const Node *node_in(const Frame *frame, const Event *event)
{
    const Node *node = event->node;
    const Frame *own = event->frame;
    for (; own && own != frame; own = own->caller)
        node = own->call;
    return own ? node : NULL;
}

static void note_race(const Level *level, Flaw *flaw, const Pair *pair)
{
    const LoopQuery *query = level->race.query;
    const Event *events[] = {pair->first->event, pair->second->event};
    const Scope *tasks[] = {task_of_earlier(query, events[0], events[1]),
                            task_of_later(query, events[0], events[1])};
    TaskRace race = {flaw, .statement = query->is_one_iteration ? node_in(tasks[0]->frame, events[1]) : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++) {
        race.tasks[i] =
            tasks[i] ? query->state->program->directives->pdata[tasks[i]->directive->index] : NULL;
        race.accesses[i] = tasks[i] && tasks[i]->frame == events[i]->frame ? events[i]->node : NULL;
        race.writes[i] = events[i]->kind == EVENT_WRITE;
    }
    while (race.statement && race.statement->parent &&
           !node_contains(race.statement->parent, race.tasks[0]->statement))
        race.statement = race.statement->parent;
    g_array_append_val(level->own->races, race);
}

static const char *tell_pair(const Level *level, const Pair *pair, const char *modal)
{
    const LoopQuery *query = level->race.query;
    const Event *earlier = pair->first->event, *later = pair->second->event;
    const char *text = query_text(query, later->node), *other = query_text(query, earlier->node);
    return query_printf(query, "`%s` %s %s here while the task from %s%s may still %s %s", text, modal,
                        pair->second->is_write ? "written" : "read",
                        line_text(query->state, task_of_earlier(query, earlier, later)->directive->place),
                        query->is_one_iteration ? "" : " of an earlier iteration",
                        pair->first->is_write ? "write" : "read",
                        g_str_equal(text, other) ? "it" : query_printf(query, "`%s`", other));
}

static Flaw *name_race(Level *level, const Pair *pair, const GArray *pairs)
{
    LoopQuery *query = level->race.query;
    Reason *reason = &query->verdict.reason;
    const char *advice = lock_advice(&level->race, pair);
    reason->message = tell_pair(level, pair, "is");
    if (reason->has_counters)
        reason->message =
            query_printf(query, "%s, as with %s=%lld and %s=%lld", reason->message, query->counter->name,
                         reason->counters[0], query->counter->name, reason->counters[1]);
    if (advice)
        reason->message = query_printf(query, "%s; %s", reason->message, advice);
    Flaw *flaw =
        take_flaw(&level->race, advice ? RACE_INEFFECTIVE_LOCK : RACE_TASK_RACE, group_subject(level->group));
    flaw->stores_one_value = store_one_value(level->own->race.query, level->race.team, pairs);
    note_race(level, flaw, pair);
    return flaw;
}

static bool settles_without_wraps(const Level *level, const GArray *pairs)
{
    for (const Pair *pair = (const Pair *)pairs->data; pair < (const Pair *)pairs->data + pairs->len; pair++)
        if (may_touch_same(level->race.query, *pair, pair->also, true))
            return false;
    query_assume(level->race.query, ASSUME_NO_WRAP, NULL);
    return true;
}

static void settle_conflicts(Level *level, const GArray *pairs)
{
    const Object *object = level->group->object;
    const Pair *pair = &g_array_index(pairs, Pair, 0);
    Flaw *flaw = NULL;
    if (are_all_pairs(pairs) && settles_without_wraps(level, pairs))
        return;
    for (unsigned i = 0; i < pairs->len && !flaw && !(object && object->hidden != STATE_NONE); i++) {
        if (shows_race(level, g_array_index(pairs, Pair, i))) {
            pair = &g_array_index(pairs, Pair, i);
            flaw = name_race(level, pair, pairs);
        }
    }
    flaw =
        flaw ? flaw
             : record_doubt(&level->race, REASON_TASK, pair->second->event, tell_pair(level, pair, "may be"));
    flaw->spreads = true;
    note_loops(&level->race, flaw, pair->first->event);
    note_loops(&level->race, flaw, pair->second->event);
}

/* What is read once all tasks are over is no running value. */
static void check_turns(const Level *level, const GArray *turns)
{
    LoopQuery *whole = level->own->race.query, beside = *whole;
    beside.target.events = level->own->beside;
    if (turns->len > 0 && !updates_commute(&beside, level->group, turns))
        assume_any_order(whole, turns);
}

static void check_group(Level *level)
{
    g_autoptr(GPtrArray) accesses = distinct_accesses(level);
    g_autoptr(GArray) conflicts = g_array_new(FALSE, FALSE, sizeof(Pair)),
                      turns = g_array_new(FALSE, FALSE, sizeof(Pair));
    const LoopQuery *query = level->race.query;
    for (unsigned i = 0; i < accesses->len && are_all_pairs(conflicts); i++) {
        const Access *earlier = accesses->pdata[i];
        for (unsigned j = 0;
             deferred_task(earlier->event->sync.scope) && j < accesses->len && query->state->fuel >= 0; j++)
            sort_pair(level, (Pair){earlier, accesses->pdata[j], ORDER_FORWARD, NULL}, conflicts, turns);
    }
    const GArray *unordered = conflicts->len > 0 ? conflicts : turns;
    if (unordered->len == 0 || check_streams(&level->race, level->group, unordered))
        return;
    if (conflicts->len > 0)
        settle_conflicts(level, conflicts);
    else
        check_turns(level, turns);
}

static bool has_race_on(const DirectiveResult *result, const void *subject)
{
    for (unsigned i = 0; i < result->flaws->len; i++)
        if (((const Flaw *)result->flaws->pdata[i])->status == DIRECTIVE_RACE &&
            ((const Flaw *)result->flaws->pdata[i])->subject == subject)
            return true;
    return false;
}

/* A pointer that is not followed has its doubt already, and a threadprivate variable is no task's to share.
 */
static void check_level(TaskQuery *own, const Iteration *loop)
{
    LoopQuery query = query_within(own->race.query, loop, own->beside);
    Level level = {own, own->race, NULL};
    level.race.query = &query;
    for (unsigned i = 0; i < query.groups->len && query.state->fuel >= 0; i++) {
        const Group *group = level.group = query.groups->pdata[i];
        const Object *object = group->object;
        if (!group->is_written || group->is_unstable || is_iteration_local(&query, group->base) ||
            has_race_on(own->race.result, group_subject(group)) ||
            (object &&
             (object->hidden == STATE_CLOCK || (object->variable && object->variable->is_thread_local))))
            continue;
        check_group(&level);
        own->race.checked = query.state->fuel >= 0 ? own->race.result->flaws->len : own->race.checked;
    }
}

void check_task_conflicts(TaskQuery *own)
{
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    const GPtrArray *events = own->race.query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_TASK && event->task)
            add_loops_around(own->race.query, event, loops);
    }
    check_level(own, NULL);
    for (unsigned i = 0; i < loops->len; i++)
        check_level(own, loops->pdata[i]);
}
