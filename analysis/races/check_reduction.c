#include "analysis/races/check_reduction.h"

#include "analysis/clauses/linear.h"
#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/clauses/trial_run.h"
#include "analysis/control/induction.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/trip_count.h"
#include "analysis/facts/liveness.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/declared_reduction.h"
#include "analysis/races/fix_it.h"
#include "analysis/races/schedule.h"
#include "analysis/threads/operand.h"
#include "analysis/witness/witness.h"

#include <string.h>

/* Partial results of `-` are added. */
Reduction named_reduction(const char *modifier)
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

static bool has_stale_operand(const LoopQuery *query, const Item *item)
{
    for (unsigned i = 0; i < item->rank; i++) {
        const Node *operands[] = {item->starts[i], item->lengths[i]};
        for (size_t j = 0; j < G_N_ELEMENTS(operands); j++)
            if (operands[j] && operands[j]->kind != NODE_OPAQUE && reads_what_loop_writes(query, operands[j]))
                return true;
    }
    return false;
}

/* All of a section is copied and combined, whatever the loop touches. */
static void check_section_exists(RaceQuery *race, const Item *item, Term *const ends[2])
{
    LoopQuery *query = race->query;
    State *state = query->state;
    const Variable *variable = item->node->variable;
    const Object *original = object_of_variable(state, variable)->original;
    if (!original)
        return;
    Location at = location_of_object(state, original, variable->type);
    Term *array = variable->type->kind == TYPE_POINTER ? memory_peek(state, &at) : at.address;
    bool is_open = fault_stays_open(
        query, (Fault){term_less(query->terms, term_plus(query->terms, ends[1], 1), ends[0]), query->loop,
                       query_printf(query, "the section %s has a negative length", item->text), false});
    for (unsigned i = 0; i < 2 && term_less(query->terms, ends[1], ends[0]) != query->terms->yes; i++) {
        Location end = location_at(state, term_add(query->terms, array, ends[i]), NULL);
        is_open |= may_be_missing(query, &end, query->loop, item->text);
    }
    query->verdict.asks_callers |= is_open;
    take_flaw(race, RACE_NONE, variable);
}

void check_clause_operands(RaceQuery *race)
{
    const GPtrArray *items = race->directive->items;
    for (unsigned i = 0; i < items->len && race->is_outermost; i++) {
        const Item *item = items->pdata[i];
        Term *ends[2];
        const Node *operands[2 * MAX_SECTION_RANK + 1] = {
            item->clause->sharing == SHARING_LINEAR ? item->clause->value : NULL};
        for (unsigned j = 0; j < item->rank && item->clause->sharing == SHARING_REDUCTION; j++) {
            operands[2 * j + 1] = item->starts[j];
            operands[2 * j + 2] = item->lengths[j];
        }
        for (size_t j = 0; j < G_N_ELEMENTS(operands); j++)
            if (operands[j] && operands[j]->kind != NODE_OPAQUE)
                require_defined(race->query, operands[j], is_empty_loop(race->query),
                                header_of(race->query->loop).bound);
        take_flaw(race, RACE_NONE, item->node->variable);
        if (item->clause->sharing == SHARING_REDUCTION && item->rank > 0 && !item->is_member &&
            section_ends(race->query->state, item, ends))
            check_section_exists(race, item, ends);
    }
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
        if (access->offset->depth < query->target.depth)
            fault_stays_open(query, (Fault){outside, access->event->site,
                                            query_printf(query, "`%s` may lie outside of the section %s",
                                                         query_text(query, access->event->node), item->text),
                                            false});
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
                                 "a subscript of `%s` changes in the loop, so it goes beyond the section %s, "
                                 "which is chosen before the loop and is all that a thread has a copy of",
                                 query_text(query, access->event->node), item->text));
        return;
    }
    if (!stays_within && has_stale_operand(query, item))
        query_doubt(query, query->loop, REASON_PROLOGUE,
                    query_printf(
                        query, "the section %s is chosen before the loop, from a value that the loop changes",
                        item->text));
    if (take_flaw(race, RACE_NONE, item->node->variable))
        return;
    if (!stays_within)
        assume_of_prologue(query, ASSUME_WITHIN_SECTION, item->text);
}

static Term *any_two(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    if (!pair->first->is_write && pair->order == ORDER_FORWARD)
        return race->query->terms->no;
    return race->team ? has_several_threads(race, mode) : race->query->terms->yes;
}

/* Two steps of `s = x - s` make a sum, and one thread takes all of a chunk. */
static bool may_cancel_in_chunks(const RaceQuery *race, const Event *write)
{
    const Term *chunk = race->scope->chunk, *value = write->value;
    if (!chunk || (chunk->kind == TERM_CONSTANT && chunk->value % 2 != 0) || !value || !write->old)
        return false;
    value = value->kind == TERM_WRAP ? value->operands[0] : value;
    return sum_factor_of(value, write->old) == -1 ||
           (value->kind == TERM_APPLY && value->value == OP_SUBTRACT && value->operands[1] == write->old);
}

/* A loop that just overwrites the variable may still happen to store rising values, so an extreme is left
 * open. */
static bool refute_reduction(RaceQuery *race, const Group *group, Reduction named)
{
    LoopQuery *query = race->query;
    const Term *value = first_access(group, true)->event->value;
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (may_cancel_in_chunks(race, first_access(group, true)->event))
        return false;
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

/* An induction is not run, but only a sum keeps its step. */
static bool is_other_operator(const LoopQuery *query, const Group *group, Reduction named)
{
    const LoopInvariant *invariant = query->iteration->invariant;
    const Induction *induction =
        invariant ? find_induction(invariant, &first_access(group, true)->event->at) : NULL;
    return (induction && induction->step) || run_breaks_reduction(query, group, named);
}

/* Returns the operator that it stands for, unless that is not known or it leaves a flaw. */
static Reduction check_declared(RaceQuery *race, const Group *group, const char *clause)
{
    LoopQuery *query = race->query;
    const Access *write = first_access(group, true);
    DeclaredReduction declared = read_declared(query, group);
    Reduction found = REDUCE_NONE;
    if (declared.is_neutral == ANSWER_YES)
        return declared.combiner;
    if (!write || (!declared.is_other && declared.is_neutral != ANSWER_NO) || race->is_obscured ||
        find_reduction(query, group, &found) != ANSWER_YES || !really_happens(query, write->guard))
        return REDUCE_NONE;
    record_race(
        race, RACE_WRONG_REDUCTION, write->event,
        declared.is_other
            ? query_printf(query, "the loop combines `%s` by %s, but the combiner of %s does not",
                           group->object->name, reduction_name(found), clause)
            : query_printf(query,
                           "the initializer of %s starts each copy at a value that is not neutral for %s",
                           clause, reduction_name(declared.combiner)));
    return REDUCE_NONE;
}

void check_reduction(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Item *item = group->object->item;
    const Access *write = first_access(group, true);
    const Event *event = (write ? write : first_access(group, false))->event;
    const char *clause = query_printf(query, "reduction(%s:%s)", item->clause->modifier, item->text);
    Reduction named = named_reduction(item->clause->modifier), found = REDUCE_NONE;
    named = named != REDUCE_NONE ? named : check_declared(race, group, clause);
    const Term *flag = write ? stored_flag(group) : NULL;
    Answer answer =
        !write || flag || named == REDUCE_NONE ? ANSWER_UNSURE : find_reduction(query, group, &found);
    bool is_truth = event->at.type && event->at.type->kind == TYPE_BOOL,
         is_alike = on_truth(found) == on_truth(named);
    bool is_logical = found == REDUCE_AND || found == REDUCE_OR || named == REDUCE_AND || named == REDUCE_OR;
    if (flag ? combines_flag(race, group, named, flag)
             : answer == ANSWER_YES && (found == named || (is_truth && is_alike))) {
        if (!flag && !check_identity(query, group, named))
            take_flaw(race, RACE_NONE, group_subject(group));
        if (item->rank > 0)
            check_section(race, group, item);
        if (misses_other_teams(race, group->object))
            record_doubt(race, REASON_UNCLEAR_REDUCTION, event,
                         query_printf(query,
                                      "%s combines only within each team; the `teams` directive needs it too",
                                      clause));
    } else if (answer == ANSWER_YES && !is_truth && !(is_alike && is_logical) && !race->is_obscured &&
               is_other_operator(query, group, named) && really_happens(query, write->guard)) {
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

typedef struct {
    const LoopQuery *query;
    const Node *other;
} CodeSearch;

static bool has_same_code(const Node *node, const void *data)
{
    const CodeSearch *search = data;
    return node->kind == search->other->kind && node->op == search->other->op &&
           types_are_alike(node->type, search->other->type) &&
           g_str_equal(query_code(search->query, node), query_code(search->query, search->other));
}

static Term *exceeds(Terms *terms, Term *value, const Type *type)
{
    return term_or(terms, term_less(terms, value, term_constant(terms, type_lowest(type))),
                   term_less(terms, term_constant(terms, type_highest(type)), value));
}

/* The step is computed in its own type. Clang multiplies it by the number of the iteration, which has the
 * width of the counter, and no sign unless the loop rises from a constant. */
static void check_step_arithmetic(RaceQuery *race, const Variable *variable, const Node *step, Term *value)
{
    LoopQuery *query = race->query;
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    const Node *bare = node_bare(step);
    bool is_repeated = node_find(query->loop, has_same_code, &(CodeSearch){query, bare}) != NULL;
    require_defined(query, step, is_repeated ? is_empty_loop(query) : terms->yes, NULL);
    if (!type_is_integer(bare->type) || bare->type->size >= type_offset.size ||
        variable->type->size < type_offset.size)
        return;
    Fault fault = {
        terms->no, query->loop,
        query_printf(query,
                     "the linear step %s is computed and multiplied in 32 bits, which `%s` may outgrow",
                     query_code(query, step), variable->name),
        false};
    bool is_product = bare->op == OP_MULTIPLY && value->kind == TERM_PRODUCT && !is_repeated;
    bool is_narrow = query->counter->type->size < type_offset.size;
    bool has_sign =
        query->counter->type->is_signed && iteration->sign >= 0 && iteration->first->kind == TERM_CONSTANT;
    if (is_product || (is_narrow && !has_sign && value->high < 0))
        query_doubt(query, fault.node, REASON_PROLOGUE, fault.message);
    Term *trips =
        is_narrow && iteration->last ? term_subtract(terms, iteration->last, iteration->first) : terms->yes;
    fault.happens = term_and(terms, term_less(terms, terms->no, trips),
                             exceeds(terms, term_multiply(terms, value, trips), &type_int));
    query->verdict.asks_callers |= fault_stays_open(query, fault) || value->kind != TERM_CONSTANT;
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
    if (named && surplus == query->terms->no) {
        check_step_arithmetic(race, copy->variable, copy->item->clause->value, named);
        take_flaw(race, RACE_NONE, copy->variable);
        return;
    }
    if (is_only_counted(group) && !is_live_after(state->usage, race->directive->statement, copy->variable))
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
