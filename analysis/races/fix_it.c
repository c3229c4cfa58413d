#include "analysis/races/fix_it.h"

#include "analysis/clauses/linear.h"
#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/races/conflicts.h"

/* Which constructs take each clause, and which must not be part of the directive. */
static const struct {
    RaceKind rule;
    Construct takers, spoilers;
} kinds[] = {
    [CLAUSE_PRIVATE] = {RACE_MISSING_PRIVATE, OMP_ANY_LOOP, 0},
    [CLAUSE_FIRSTPRIVATE] = {RACE_MISSING_PRIVATE, OMP_FOR | OMP_DISTRIBUTE | OMP_TASKLOOP | OMP_PARALLEL,
                             OMP_SIMD},
    [CLAUSE_LASTPRIVATE] = {RACE_MISSING_PRIVATE, OMP_FOR | OMP_SIMD | OMP_TASKLOOP,
                            OMP_DISTRIBUTE | OMP_LOOP},
    [CLAUSE_LINEAR] = {RACE_MISSING_LINEAR, OMP_FOR | OMP_SIMD, OMP_DISTRIBUTE | OMP_TASKLOOP},
    [CLAUSE_REDUCTION] = {RACE_MISSING_REDUCTION, OMP_FOR | OMP_SIMD | OMP_LOOP | OMP_TASKLOOP | OMP_TEAMS,
                          0},
};

static bool is_allowed(const RaceQuery *race, const Clause *clause)
{
    const Directive *directive = race->directive;
    bool misses_teams = spans_teams(race) && !(directive->constructs & OMP_TEAMS);
    return (directive->constructs & kinds[clause->kind].takers) &&
           !(directive->constructs & kinds[clause->kind].spoilers) &&
           (clause->kind == CLAUSE_PRIVATE || (!misses_teams && !directive_clause(directive, OMPC_NOWAIT) &&
                                               !directive_clause(directive, OMPC_NOGROUP))) &&
           !(clause->kind == CLAUSE_LINEAR && directive->collapsed > 1);
}

Repair repair_with(const RaceQuery *race, const Variable *variable, const char *clauses)
{
    Repair repair = {.variable = variable->name, .clauses = clauses};
    for (Sharing sharing = SHARING_SHARED; sharing <= SHARING_REDUCTION; sharing++)
        repair.replaces |= directive_item(race->directive, variable, sharing) != NULL;
    return repair;
}

/* Unseen code can reach no local scalar, but may be handed a reduction's running value. */
static bool is_proved(const RaceQuery *race, const Group *group)
{
    const GPtrArray *clauses = race->query->clauses;
    const Object *object = group->object;
    bool is_hidden = object && object->is_automatic && !object->is_exposed;
    for (unsigned i = 0; i < clauses->len; i++) {
        const Clause *clause = clauses->pdata[i];
        if (!is_allowed(race, clause) ||
            (race->has_obstacles && (!is_hidden || clause->kind == CLAUSE_REDUCTION)))
            return false;
    }
    return !race->is_obscured;
}

RaceKind find_repair(RaceQuery *race, const Group *group, Flaw *flaw)
{
    LoopQuery *query = race->query;
    const Object *object = group->object;
    const Variable *variable = object ? object->variable : NULL;
    unsigned assumptions = query->verdict.assumptions->len;
    g_autoptr(GArray) flows = NULL;
    const Access *last = NULL;
    if (!variable || variable->is_thread_local ||
        (race->team && object->owner != race->directive &&
         object->address->depth >= race->team->iteration->depth))
        return RACE_NONE;
    g_ptr_array_set_size(query->clauses, 0);
    if (!group->is_written)
        query_add_clause(query, CLAUSE_FIRSTPRIVATE, variable->name, NULL);
    else if (!try_linear(query, group) && try_private(query, group, &flows, &last) != ANSWER_YES)
        try_reduction(query, group);
    bool is_found = query->clauses->len > 0 && query->verdict.kind == VERDICT_PARALLEL;
    if (is_found && query->verdict.assumptions->len == assumptions && is_proved(race, group))
        flaw->repair = repair_with(race, variable, spell_clauses(query));
    query->verdict.kind = VERDICT_PARALLEL;
    g_ptr_array_set_size(query->verdict.assumptions, (int)assumptions);
    return is_found ? kinds[((const Clause *)query->clauses->pdata[0])->kind].rule : RACE_NONE;
}
