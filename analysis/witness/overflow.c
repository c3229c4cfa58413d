#include "analysis/witness/overflow.h"

#include "analysis/dependence/verdict.h"
#include "analysis/threads/team.h"
#include "analysis/witness/witness.h"

enum { ORDINARY_THREADS = 64, MAX_PARTS = 1024, MAX_ATTEMPTS = 3 };

typedef struct {
    const Event *event;
    const Type *type;
    Term *exact;  /* the value in mathematics */
    Term *result; /* what the code goes on with */
    bool wraps;
} Excess;

/* Whether the event is of the last pass over its loop, and no shared loop's own query sees it. */
static bool is_judged_here(const LoopQuery *query, const Event *event)
{
    const GPtrArray *events = query->target.events;
    const Event *before =
        event->order > 0 && event->order <= events->len ? events->pdata[event->order - 1] : NULL;
    return event->iteration == query->iteration ||
           (before && before->iteration == event->iteration &&
            !(query->target.team && event->sync.scope &&
              (event->sync.scope->directive->constructs & OMP_ANY_LOOP)));
}

/* A store may narrow what was computed in a wider type. */
static bool as_excess(const LoopQuery *query, const Event *event, Excess *excess)
{
    bool narrows = event->kind == EVENT_WRITE && event->value && event->value->kind == TERM_WRAP &&
                   event->value->type->size == type_int.size;
    if (!(narrows || (event->kind == EVENT_USE && event->old)) || !is_judged_here(query, event))
        return false;
    Term *part = narrows ? event->value : event->old;
    bool wraps = part->kind == TERM_WRAP;
    *excess = (Excess){event, narrows ? part->type : event->node->type, wraps ? part->operands[0] : part,
                       event->value, wraps};
    return true;
}

/* Whether the sum holds a multiple of the part, perhaps clamped or divided into parts. A hash is shifted by
 * more, or masked. */
static bool is_built_on(const Term *sum, const Term *part)
{
    for (unsigned i = 0; i < sum_count(part); i++) {
        Wide factor = sum_factor_of(sum, sum_monomial(part, i));
        if (sum_monomial(part, i)->depth == part->depth && factor != 0 && factor % sum_factor(part, i) == 0)
            return part->kind != TERM_FLOOR || part->value <= MAX_PARTS;
    }
    for (unsigned i = 0; i < sum_count(sum); i++) {
        const Term *atom = sum_monomial(sum, i);
        bool is_passed_on =
            atom->kind == TERM_WRAP || (term_is_division(atom) && atom->value == OP_DIVIDE) ||
            ((atom->kind == TERM_FLOOR || atom->kind == TERM_QUOTIENT) && atom->value <= MAX_PARTS);
        if (atom->kind == TERM_SELECT
                ? is_built_on(atom->operands[1], part) || is_built_on(atom->operands[2], part)
                : is_passed_on && is_built_on(atom->operands[0], part))
            return true;
    }
    return false;
}

/* Where wrapping around is defined, it may be meant for an address, but not for the start of a loop. */
static bool places_slice(const LoopQuery *query, const Excess *excess, bool is_by_thread)
{
    const GPtrArray *events = query->target.events;
    bool is_wrong_anywhere = is_by_thread && !excess->wraps;
    for (unsigned i = excess->event->order; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Iteration *loop = event->iteration;
        if (event->kind > EVENT_WRITE)
            continue;
        if (is_wrong_anywhere && event->at.address && is_built_on(event->at.address, excess->result))
            return true;
        if (loop->depth > query->target.depth &&
            (is_built_on(loop->first, excess->result) ||
             (is_wrong_anywhere && loop->last && is_built_on(loop->last, excess->result))))
            return true;
    }
    return false;
}

typedef struct {
    const LoopQuery *query;
    const Team *team;
    Term *threads; /* a constant */
    Term *choices; /* the equations that give the unknowns their values */
} Setting;

static Term *own_thread(const LoopQuery *query)
{
    return query->target.team ? query->iteration->counter : query->target.thread;
}

static bool is_thread_limit(const LoopQuery *query, const Term *term)
{
    return term->kind == TERM_LOAD &&
           term->operands[0] == control_variable(query->state, ICV_THREADS).address;
}

/* The last thread of the team, or the last part of a loop over a few parts. */
static Term *for_last_slice(Terms *terms, Term *term, void *data)
{
    Setting *setting = data;
    const LoopQuery *query = setting->query;
    Term *value = NULL;
    if (term == setting->team->size || is_thread_limit(query, term))
        value = setting->threads;
    else if (term == own_thread(query))
        value = term_plus(terms, setting->threads, -1);
    else if (term == query->iteration->counter && query->iteration->last)
        value = term_rewrite(terms, query->iteration->last, for_last_slice, setting);
    if (!value || value->kind != TERM_CONSTANT || value->value > MAX_PARTS)
        return NULL;
    setting->choices = term_and(terms, setting->choices, term_equal(terms, term, value));
    return value;
}

/* The number that the code asks for, or 0. */
static Wide requested_threads(const LoopQuery *query, const Team *team)
{
    Terms *terms = query->terms;
    Wide low = 0, high = MAX_PARTS + 1;
    while (low < high) {
        Wide middle = (low + high) / 2;
        if (!is_impossible(query, term_less(terms, term_constant(terms, middle), team->size), team->known)) {
            if (middle == MAX_PARTS)
                return 0;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Term *value_with(const Excess *excess, Setting *setting, Wide threads)
{
    Terms *terms = setting->query->terms;
    setting->threads = term_constant(terms, threads);
    setting->choices = term_equal(terms, setting->team->size, setting->threads);
    return term_rewrite(terms, excess->exact, for_last_slice, setting);
}

static const char *show_overflow(const LoopQuery *query, const Excess *excess, Setting *setting)
{
    Wide requested = requested_threads(query, setting->team), highest = type_highest(excess->type);
    unsigned attempts = 0;
    for (Wide threads = MAX(requested, 2);
         threads <= (requested ? requested : ORDINARY_THREADS) && attempts < MAX_ATTEMPTS; threads++) {
        const Term *value = value_with(excess, setting, threads);
        if (value->kind != TERM_CONSTANT || value->value <= highest)
            continue;
        attempts++;
        const Node *node = excess->event->node;
        if (really_happens(query,
                           term_and(query->terms, setting->choices,
                                    term_given(query->terms, excess->event->guard, query->iteration->entry))))
            return query_printf(
                query, "%s`%s` comes to %.0f for the last slice, which `%s` cannot hold",
                value == value_with(excess, setting, threads + 1)
                    ? ""
                    : query_printf(query, "with %d threads, ", (int)threads),
                query_text(query, node->op == OP_DIVIDE ? node_unwrapped(node->children[0]) : node),
                (double)value->value, excess->type->name);
    }
    return NULL;
}

const Event *find_slice_overflow(LoopQuery *query, const Team *team, const char **message)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    if (query->target.excesses)
        g_ptr_array_extend(events, query->target.excesses, NULL, NULL);
    g_ptr_array_extend(events, query->target.events, NULL, NULL);
    Setting setting = {query, team, NULL, NULL};
    bool has_parts =
        query->iteration->last &&
        value_with(&(Excess){.exact = query->iteration->counter}, &setting, 2)->kind == TERM_CONSTANT;
    for (unsigned i = 0; team->numbers_threads && i < events->len; i++) {
        Excess excess;
        if (!as_excess(query, events->pdata[i], &excess))
            continue;
        bool is_by_thread = term_mentions(terms, excess.exact, own_thread(query));
        if (!is_by_thread && !(has_parts && term_mentions(terms, excess.exact, query->iteration->counter)))
            continue;
        const Term *most = value_with(&excess, &setting, MAX_PARTS);
        if (most->depth >= query->target.depth || !places_slice(query, &excess, is_by_thread))
            continue;
        query->verdict.asks_callers |= most->kind != TERM_CONSTANT;
        *message = most->kind == TERM_CONSTANT ? show_overflow(query, &excess, &setting) : NULL;
        if (*message)
            return excess.event;
    }
    return NULL;
}
