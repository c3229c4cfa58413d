#include "analysis/control/phases.h"

#include "analysis/control/induction.h"
#include "analysis/memory/alias.h"

enum { MAX_VARIABLES = 8, ITERATIONS = 3 };

typedef struct {
    Location at;
    Term *end;                /* of an iteration, by the values at its beginning */
    Term *values[ITERATIONS]; /* as the first few begin */
} Phased;

/* What each iteration that another follows leaves there, or NULL. */
static Term *end_value(State *state, const Iteration *loop, const Location *at)
{
    for (unsigned i = loop->stores->len; i-- > 0;) {
        const Store *store = loop->stores->pdata[i];
        Relation overlap = relation(state, at, &store->at, false);
        if (overlap != RELATION_APART)
            return overlap == RELATION_SAME &&
                           term_given(state->terms, store->guard, loop->end_guard) == state->terms->yes
                       ? store->value
                       : NULL;
    }
    return NULL;
}

static bool is_head(const Term *term, const Iteration *loop)
{
    return term->kind == TERM_LOAD && term->iteration == loop && !term->data;
}

static bool is_own_head(const Term *term, const void *address)
{
    return term->kind == TERM_LOAD && term->operands[0] == address;
}

/* Any other value that is set anew is seldom used before that. */
static bool is_candidate(State *state, const Iteration *loop, const Location *at, Term *end)
{
    const Induction *induction = find_induction(loop->invariant, at);
    if (!end || (induction && induction->current))
        return false;
    return at->type->kind == TYPE_POINTER ? end->depth < loop->depth || is_head(end, loop)
                                          : term_find(state->terms, end, is_own_head, at->address) != NULL;
}

static void add_candidates(State *state, const Iteration *loop, GArray *variables)
{
    const GPtrArray *writes = loop->invariant->writes;
    for (unsigned i = 0; i < writes->len && variables->len < MAX_VARIABLES; i++) {
        const Location *at = writes->pdata[i];
        const Object *object = base_object(at->base);
        if (!object || !object->variable || !at->type || at->type != object->variable->type ||
            at->is_volatile || (at->type->kind != TYPE_POINTER && !type_is_integer(at->type)))
            continue;
        Term *end = end_value(state, loop, at);
        if (is_candidate(state, loop, at, end))
            g_array_append_vals(variables, &(Phased){*at, end, {memory_peek(state, at)}}, 1);
    }
}

typedef struct {
    const Iteration *loop;
    const GArray *variables;
    unsigned iteration;
} Step;

static Term *with_values(Terms *terms, Term *term, void *data)
{
    const Step *step = data;
    (void)terms;
    for (unsigned i = 0; is_head(term, step->loop) && i < step->variables->len; i++) {
        const Phased *variable = &g_array_index(step->variables, Phased, i);
        if (variable->at.address == term->operands[0] && variable->at.type == term->type)
            return variable->values[step->iteration];
    }
    return term->depth < step->loop->depth || term_is_leaf(term) ? term : NULL;
}

/* The first variable that does not follow the pattern, or their number. */
static unsigned first_misfit(Terms *terms, const Iteration *loop, const Phases *phases)
{
    Phased *variables = (Phased *)phases->variables->data;
    unsigned count = phases->variables->len, i = 0;
    for (unsigned iteration = 1; iteration < ITERATIONS; iteration++)
        for (unsigned j = 0; j < count; j++)
            variables[j].values[iteration] = term_rewrite(terms, variables[j].end, with_values,
                                                          &(Step){loop, phases->variables, iteration - 1});
    while (i < count && variables[i].values[1]->depth < loop->depth &&
           variables[i].values[2] == variables[i].values[phases->alternate ? 0 : 1])
        i++;
    return i;
}

static bool has_two_values(const Phases *phases)
{
    for (unsigned i = 0; i < phases->variables->len; i++)
        if (g_array_index(phases->variables, Phased, i).values[0] !=
            g_array_index(phases->variables, Phased, i).values[1])
            return true;
    return false;
}

Phases find_phases(State *state, const Iteration *loop)
{
    Phases phases = {g_array_new(FALSE, FALSE, sizeof(Phased)), true};
    for (unsigned tries = 0; tries < 2 && !loop->invariant->is_wild && loop->gap == state->terms->yes;
         tries++) {
        phases.alternate = tries == 0;
        add_candidates(state, loop, phases.variables);
        for (unsigned i; (i = first_misfit(state->terms, loop, &phases)) < phases.variables->len;)
            g_array_remove_index(phases.variables, i);
        if (has_two_values(&phases))
            break;
        g_array_set_size(phases.variables, 0);
    }
    return phases;
}

void enter_phase(State *state, const Iteration *pass, const Phases *phases, unsigned phase)
{
    Terms *terms = state->terms;
    Term *before = term_subtract(terms, pass->counter, pass->first);
    Term *is_first =
        term_equal(terms, phases->alternate ? term_divide(terms, TERM_MODULO, before, 2) : before, terms->no);
    state->guard = term_and(terms, state->guard, phase == 0 ? is_first : term_not(terms, is_first));
    for (unsigned i = 0; i < phases->variables->len; i++) {
        const Phased *variable = &g_array_index(phases->variables, Phased, i);
        memory_put(state, &variable->at, variable->values[phase]);
    }
}
