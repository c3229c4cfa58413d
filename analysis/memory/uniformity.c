#include "analysis/memory/uniformity.h"

#include "analysis/memory/alias.h"

static bool may_be_among(State *state, const Location *at, const GPtrArray *locations)
{
    for (unsigned i = 0; i < locations->len; i++)
        if (relation(state, at, locations->pdata[i], true) != RELATION_APART)
            return true;
    return false;
}

/* `distribute parallel for` also spreads its iterations over the league around it. */
static unsigned team_depth(const Team *team)
{
    return team->is_league && team->kind == OMP_PARALLEL && team->outer ? team->outer->iteration->depth
                                                                        : team->iteration->depth;
}

static bool is_in_own_memory(const Team *team, const Location *at)
{
    return !at->base || (base_object(at->base) && at->base->depth >= team_depth(team));
}

/* Threads that read one shared place at one point of the program get one value, or else they race. That does
 * not hold for what changes under mutual exclusion. */
static bool is_uniform_leaf(State *state, const Team *team, const Term *leaf)
{
    if (leaf->kind == TERM_COUNTER)
        return leaf->iteration && !leaf->iteration->is_team &&
               is_uniform_value(state, team, leaf->iteration->first) &&
               is_uniform_value(state, team, leaf->iteration->gap);
    if (leaf->kind != TERM_LOAD)
        return leaf->kind == TERM_OBJECT;
    Location at = location_at(state, leaf->operands[0], leaf->type);
    for (const Team *outer = team; outer; outer = outer->outer)
        if (may_be_among(state, &at, outer->locked_writes))
            return false;
    return !is_in_own_memory(team, &at) && is_uniform_value(state, team, leaf->operands[0]);
}

typedef struct {
    State *state;
    const Team *team;
    bool is_uniform;
} Survey;

static Term *survey_leaf(Terms *terms, Term *term, void *data)
{
    (void)terms;
    Survey *survey = data;
    if (term->depth < team_depth(survey->team))
        return term;
    if (term_is_leaf(term))
        survey->is_uniform &= is_uniform_leaf(survey->state, survey->team, term);
    return NULL;
}

bool is_uniform_value(State *state, const Team *team, Term *value)
{
    Survey survey = {state, team, true};
    term_rewrite(state->terms, value, survey_leaf, &survey);
    return survey.is_uniform;
}

static Term *own_leaf(Terms *terms, Term *term, void *data)
{
    State *state = data;
    const Target *target = state->target;
    const Team *team = target->workers;
    if (term->depth < team_depth(team))
        return term;
    if (!term_is_leaf(term) || term->depth >= target->depth || is_uniform_leaf(state, team, term))
        return NULL;
    if (term == team->iteration->counter)
        return target->thread;
    Location at = term->kind == TERM_LOAD ? location_at(state, term->operands[0], term->type) : (Location){0};
    if (!is_in_own_memory(team, &at) && !may_be_among(state, &at, team->writes)) {
        const Iteration *iteration = state->iteration;
        while (iteration->depth > target->depth)
            iteration = iteration->outer;
        Term *address = thread_view(state, term->operands[0]);
        return term_intern(terms, (Term){.kind = TERM_LOAD,
                                         .operands = &address,
                                         .count = 1,
                                         .type = term->type,
                                         .iteration = iteration,
                                         .depth = iteration->depth});
    }
    return term_intern(terms, (Term){.kind = TERM_OPAQUE,
                                     .data = term,
                                     .value = target->time,
                                     .type = term->type,
                                     .depth = target->depth,
                                     .low = term->low,
                                     .high = term->high});
}

Term *thread_view(State *state, Term *value)
{
    const Target *target = state->target;
    return target && target->workers && target->is_in_body
               ? term_rewrite(state->terms, value, own_leaf, state)
               : value;
}
