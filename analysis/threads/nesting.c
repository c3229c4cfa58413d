#include "analysis/threads/nesting.h"

/* The constructs in which this one may not be closely nested. */
static Construct forbidden_around(const Directive *directive)
{
    Construct constructs = directive->constructs;
    Construct shares =
        OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_TASK | OMP_TASKLOOP | OMP_LOOP | OMP_SIMD | OMP_ATOMIC;
    if (constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TARGET))
        return 0;
    if (constructs & (OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_BARRIER | OMP_SCOPE))
        return shares | OMP_CRITICAL | OMP_ORDERED | OMP_MASTER;
    if (constructs & OMP_DISTRIBUTE)
        return shares | OMP_DISTRIBUTE;
    if (constructs & OMP_MASTER)
        return shares;
    if ((constructs & (OMP_ORDERED | OMP_DOACROSS)) && !directive_clause(directive, OMPC_SIMD))
        return OMP_CRITICAL | OMP_ORDERED | OMP_LOOP | OMP_TASK | OMP_TASKLOOP;
    return constructs & OMP_CRITICAL ? OMP_SIMD | OMP_LOOP : 0;
}

static const Directive *closely_around(const State *state, Construct constructs)
{
    for (const Scope *scope = state->scope; scope; scope = scope->outer) {
        if (scope->directive->constructs & constructs)
            return scope->directive;
        if (scope->directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TARGET))
            break;
    }
    return NULL;
}

static bool binds_elsewhere(const State *state, const Directive *directive)
{
    Construct team = directive->constructs & (OMP_PARALLEL | OMP_TEAMS);
    team = team ? team : state->team && state->team->directive ? state->team->kind : 0;
    return team && directive_has(directive, OMPC_BIND, team & OMP_PARALLEL ? MOD_TEAMS : MOD_PARALLEL);
}

/* Each team of a league would do all of a worksharing construct, and each thread all of `distribute`. */
static bool lacks_its_team(const State *state, const Directive *directive)
{
    Construct constructs = directive->constructs,
              team = state->team && state->team->directive ? state->team->kind : 0;
    if (constructs & OMP_DISTRIBUTE)
        return !(constructs & OMP_TEAMS) && (team & (OMP_PARALLEL | OMP_TASKLOOP));
    if (constructs == OMP_LOOP &&
        !directive_clause(directive, OMPC_BIND)) /* an orphan needs that clause (11.7) */
        return !state->scope || state->scope->frame != state->frame;
    return !(constructs & OMP_PARALLEL) &&
           (constructs & (OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_BARRIER)) && team == OMP_TEAMS;
}

const Directive *unordered_loop_around(const State *state)
{
    for (const Scope *scope = state->scope; scope; scope = scope->outer) {
        if (directive_clause(scope->directive, OMPC_ORDER) || (scope->directive->constructs & OMP_LOOP))
            return scope->directive;
        if (scope->directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TARGET))
            break;
    }
    return NULL;
}

const Directive *lanes_around(const State *state)
{
    return closely_around(state, OMP_SIMD);
}

const char *critical_name(const Directive *directive)
{
    const DirectiveClause *name = directive_clause(directive, OMPC_ARGUMENT);
    return name ? name->argument : "";
}

/* No parallel region between the two makes these right: a critical section within one of its name
 * (OpenMP 5.2, 15.2), and a league within a team on the same device (10.2). */
static const Directive *excluded_by(const State *state, const Directive *directive)
{
    bool is_league = (directive->constructs & (OMP_TARGET | OMP_TEAMS)) == OMP_TEAMS;
    for (const Scope *scope = state->scope; scope && !(scope->directive->constructs & OMP_TARGET);
         scope = scope->outer) {
        const Directive *outer = scope->directive;
        if (is_league ? (outer->constructs & (OMP_PARALLEL | OMP_TEAMS)) != 0
                      : (directive->constructs & outer->constructs & OMP_CRITICAL) &&
                            g_str_equal(critical_name(directive), critical_name(outer)))
            return outer;
    }
    return NULL;
}

const char *nesting_fault(State *state, const Directive *directive)
{
    const Directive *excluder = excluded_by(state, directive);
    if (!excluder && (directive->constructs & (OMP_CRITICAL | OMP_ORDERED)) &&
        !closely_around(state, OMP_LOOP))
        excluder = unordered_loop_around(state);
    if (excluder)
        return arena_printf(state->arena, "`omp %s` may not stand within the `omp %s` of %s", directive->name,
                            excluder->name, line_text(state, excluder->place));
    const Directive *outer = closely_around(state, forbidden_around(directive));
    if (outer)
        return arena_printf(
            state->arena,
            "`omp %s` may not stand within the `omp %s` of %s, unless a parallel region is between them",
            directive->name, outer->name, line_text(state, outer->place));
    return binds_elsewhere(state, directive) || lacks_its_team(state, directive)
               ? arena_printf(state->arena, "the `omp %s` of %s does not bind to the team around it",
                              directive->name, line_text(state, directive->place))
               : NULL;
}
