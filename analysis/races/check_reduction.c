#include "analysis/races/check_reduction.h"

#include "analysis/clauses/linear.h"
#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/execute/induction.h"
#include "analysis/facts/liveness.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/fix_it.h"
#include "analysis/races/schedule.h"
#include "analysis/threads/operand.h"
#include "analysis/witness/witness.h"

#include <string.h>

/* REDUCE_NONE for an operator of the user's own. Partial results of `-` are added. */
static Reduction named_reduction(const char *modifier)
{
    const char *comma = strrchr(modifier, ',');
    g_autofree char *name = g_strstrip(g_strdup(comma ? comma + 1 : modifier));
    for (Reduction reduction = REDUCE_SUM; reduction <= REDUCE_MAXIMUM; reduction++)
        if (g_str_equal(reduction_name(reduction), name) && (!comma || g_str_has_prefix(modifier, "default")))
            return reduction;
    return g_str_equal(name, "-") ? REDUCE_SUM : REDUCE_NONE;
}

/* What the operator comes to on values that are 0 or 1. */
static Reduction on_truth(Reduction reduction)
{
    return reduction == REDUCE_BIT_AND || reduction == REDUCE_MINIMUM || reduction == REDUCE_PRODUCT
               ? REDUCE_AND
           : reduction == REDUCE_BIT_OR || reduction == REDUCE_MAXIMUM ? REDUCE_OR
                                                                       : reduction;
}

/* The one constant that the loop stores, if it never reads the variable; or NULL. */
static const Term *stored_flag(const Group *group)
{
    const Term *value = first_access(group, true)->event->value;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        if (!access->is_write || access->event->value != value)
            return NULL;
    }
    return value && value->kind == TERM_CONSTANT ? value : NULL;
}

static bool combines_flag(const RaceQuery *race, const Group *group, Reduction named, const Term *flag)
{
    State *state = race->query->state;
    const Term *entry = memory_peek(state, &first_access(group, true)->event->at);
    bool is_truth = entry->low >= 0 && entry->high <= 1 && flag->value >= 0 && flag->value <= 1;
    return (named == REDUCE_OR && flag->value == 1) ||
           (on_truth(named) == REDUCE_AND && named != REDUCE_MINIMUM && flag->value == 0) ||
           (named == REDUCE_BIT_OR && (entry == state->terms->no || (is_truth && flag->value == 1))) ||
           (named == REDUCE_MAXIMUM && entry->high <= flag->value) ||
           (named == REDUCE_MINIMUM && entry->low >= flag->value);
}

/* Wherever the section begins, it cannot hold two elements that lie further apart than its ends. */
static bool outgrows_section(const LoopQuery *query, const Access *access, Term *span)
{
    Terms *terms = query->terms;
    Term *happens = term_and(terms, access->guard, access->bounds);
    Term *is_far =
        term_less(terms, span, term_subtract(terms, access->offset, second(query, access->offset)));
    return span->kind == TERM_CONSTANT && query->iteration->is_exact &&
           really_happens(query, term_and(terms, term_and(terms, happens, second(query, happens)), is_far));
}

static void check_section(RaceQuery *race, const Group *group, const Item *item)
{
    LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *ends[2];
    bool is_known = section_ends(race->query->state, item, ends), stays_within = is_known;
    for (unsigned i = 0; i < group->accesses->len && is_known; i++) {
        const Access *access = group->accesses->pdata[i];
        Term *outside = term_or(terms, term_less(terms, access->offset, ends[0]),
                                term_less(terms, ends[1], access->offset));
        if (access->is_repeat ||
            is_impossible(query, outside, term_and(terms, access->guard, access->bounds)))
            continue;
        stays_within = false;
        if (access->offset->depth < query->target.depth ||
            term_find(terms, access->offset, is_loop_data, query))
            continue;
        if (ends[1]->kind == TERM_CONSTANT
                ? !really_happens(query,
                                  term_and(terms, term_and(terms, access->guard, access->bounds), outside))
                : !outgrows_section(query, access, term_subtract(terms, ends[1], ends[0])))
            continue;
        record_race(race, RACE_WRONG_REDUCTION, access->event,
                    query_printf(query,
                                 "`%s` goes beyond the section %s, which is all that a thread has a copy of",
                                 query_text(query, access->event->node), item->text));
        return;
    }
    if (!stays_within)
        query_assume(query, ASSUME_WITHIN_SECTION, item->text);
}

static Term *any_two(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    if (!pair->first->is_write && pair->order == ORDER_FORWARD)
        return race->query->terms->no;
    return race->team ? has_several_threads(race, mode) : race->query->terms->yes;
}

/* A loop that just overwrites the variable may still happen to store rising values, so an extreme is left
 * open. */
static bool refute_reduction(RaceQuery *race, const Group *group, Reduction named)
{
    LoopQuery *query = race->query;
    const Term *value = first_access(group, true)->event->value;
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(Pair));
    find_flows(query, group, flows);
    if (flows->len > 0)
        return find_flow_witness(race, group, flows, any_two);
    if (named > REDUCE_PRODUCT || !value || value->depth < query->target.depth)
        return false;
    g_autoptr(GArray) pairs = find_parallel_pairs(race, group, any_two);
    return find_witness(race, group, pairs, any_two) != NULL;
}

static bool misses_other_teams(const RaceQuery *race, const Object *copy)
{
    const Team *league = race->team ? race->team->outer : NULL;
    return spans_teams(race) && copy->owner == race->directive &&
           !(race->directive->constructs & OMP_TEAMS) &&
           !(league && copy->original && copy->original->address->depth >= league->iteration->depth);
}

void check_reduction(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Item *item = group->object->item;
    const Access *write = first_access(group, true);
    const Event *event = (write ? write : first_access(group, false))->event;
    const char *clause = query_printf(query, "reduction(%s:%s)", item->clause->modifier, item->text);
    Reduction named = named_reduction(item->clause->modifier), found = REDUCE_NONE;
    const Term *flag = write ? stored_flag(group) : NULL;
    Answer answer =
        !write || flag || named == REDUCE_NONE ? ANSWER_UNSURE : find_reduction(query, group, &found);
    bool is_truth = event->at.type && event->at.type->kind == TYPE_BOOL,
         is_alike = on_truth(found) == on_truth(named);
    bool is_logical = found == REDUCE_AND || found == REDUCE_OR || named == REDUCE_AND || named == REDUCE_OR;
    if (flag ? combines_flag(race, group, named, flag)
             : answer == ANSWER_YES && (found == named || (is_truth && is_alike))) {
        if (item->rank > 0)
            check_section(race, group, item);
        if (misses_other_teams(race, group->object))
            record_doubt(race, REASON_UNCLEAR_REDUCTION, event,
                         query_printf(query,
                                      "%s combines only within each team; the `teams` directive needs it too",
                                      clause));
    } else if (answer == ANSWER_YES && !is_truth && !(is_alike && is_logical) && !race->is_obscured &&
               really_happens(query, write->guard)) {
        find_repair(
            race, group,
            record_race(race, RACE_WRONG_REDUCTION, event,
                        query_printf(
                            query, "the loop combines `%s` by %s, but %s combines the threads' results by %s",
                            item->text, reduction_name(found), clause, reduction_name(named))));
    } else if (answer == ANSWER_NO && refute_reduction(race, group, named)) {
        query->verdict.reason.message =
            query_printf(query, "%s; %s needs a variable that is only updated by %s",
                         query->verdict.reason.message, clause, reduction_name(named));
        find_repair(race, group, take_flaw(race, RACE_WRONG_REDUCTION, group_subject(group)));
    } else {
        record_doubt(race, REASON_UNCLEAR_REDUCTION, event,
                     query_printf(query, "it is not proved that %s keeps the result", clause));
    }
}

void check_linear(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    State *state = query->state;
    const Object *copy = group->object;
    const Type *type = copy->variable->type;
    const Event *event = (group->is_written ? first_access(group, true) : first_access(group, false))->event;
    Location at = location_of_object(state, copy, type);
    const Induction *induction = find_induction(query->iteration->invariant, &at);
    Term *named = operand_value(state, copy->item->clause->value), *surplus = NULL;
    if (named && induction && induction->step && induction->current && race->directive->collapsed == 1)
        surplus = term_subtract(
            query->terms, induction->step,
            type->element ? term_multiply(query->terms, named, size_of(state, type->element)) : named);
    if (surplus == query->terms->no ||
        (is_only_counted(group) && !is_live_after(state->usage, race->directive->statement, copy->variable)))
        return;
    Term *is_second = term_less(query->terms, query->iteration->first, query->iteration->counter);
    if (surplus && surplus->kind == TERM_CONSTANT &&
        (!induction->wraps || surplus->value % (type_highest(type) - type_lowest(type) + 1) != 0) &&
        really_happens(query,
                       term_and(query->terms, is_second,
                                term_given(query->terms, query->iteration->guard, query->iteration->entry))))
        find_repair(
            race, group,
            record_race(
                race, RACE_WRONG_LINEAR_STEP, event,
                query_printf(query,
                             "each iteration moves `%s` on by another step than the %s of its linear clause",
                             copy->name, query_code(query, copy->item->clause->value))));
    else
        record_doubt(race, REASON_LINEAR_STEP, event,
                     query_printf(query,
                                  "it is not proved that each iteration moves `%s` on by its linear step",
                                  copy->name));
}
