#include "analysis/witness/under_approximate.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/execute/call.h"
#include "analysis/execute/indirect_call.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/operators.h"
#include "analysis/witness/value_sources.h"
#include "frontend/ast/pattern.h"

#include <math.h>

#define MAX_EXACT 1e6

typedef struct {
    const LoopQuery *query;
    Term *when; /* the iterations for which the rewriting is right */
    bool fails;
    Latitude latitude;
} Certainty;

bool is_input(const LoopQuery *query, const Term *atom)
{
    switch (atom->kind) {
    case TERM_COPY:
        return is_input(query, atom->data);
    case TERM_RESTRICT:
        return is_input(query, atom->operands[0]);
    case TERM_OBJECT:
        return atom->low == 0;
    case TERM_APPLY: /* the function that an input leads to, or a number that the input spells */
        if (chosen_pointer(atom))
            return is_input(query, chosen_pointer(atom));
        return atom->value == APPLY_CALL && library_find(atom->data) &&
               matches_pattern("ato*", ((const Function *)atom->data)->name) &&
               is_input(query, atom->operands[atom->count - 1]);
    case TERM_LOAD: {
        const Object *object = base_object(address_base(atom->operands[0]));
        Location at = location_at(query->state, atom->operands[0], atom->type);
        const Store *store = atom->data;
        if (at.base && at.base->kind == TERM_OPAQUE && store && !store->at.base)
            return false; /* what the library hands out is the library's to choose */
        while (store && store->depth == 0 &&
               (store->is_incidental || relation(query->state, &at, &store->at, true) == RELATION_APART))
            store = store->older;
        if (store || atom->iteration)
            return store && store->is_input;
        return query->state->has_inputs && !(object && (object->is_constant || object->is_automatic));
    }
    default:
        return atom->kind == TERM_INPUT;
    }
}

static Term *make_certain(Terms *terms, Term *term, void *data);

static Term *certain(Certainty *certainty, Term *term)
{
    return term_rewrite(certainty->query->terms, term, make_certain, certainty);
}

static void take_first_trip(Certainty *certainty, const Iteration *iteration)
{
    Terms *terms = certainty->query->terms;
    Term *is_first = term_equal(terms, iteration->counter, certain(certainty, iteration->first));
    certainty->when = term_and(terms, certainty->when, is_first);
}

/* What a variable held before an inner loop, for inputs that leave that loop empty. NULL if there are none.
 */
static Term *without_inner_loop(Certainty *certainty, const Term *load)
{
    State *state = certainty->query->state;
    Terms *terms = state->terms;
    const Store *store = load->data;
    const Iteration *loop = store ? store->loop : NULL;
    const Object *object = base_object(load->operands[0]);
    if (!loop || !loop->is_bounded || !loop->last || !object || object->is_exposed || !store->older)
        return NULL;
    Term *is_empty = term_less(terms, loop->last, loop->first);
    if (is_empty == terms->no)
        return NULL;
    Location at = location_at(state, load->operands[0], load->type);
    Term *before = certain(certainty, memory_then(state, &at, store->older, loop->outer, loop->entry));
    is_empty = certain(certainty, is_empty);
    certainty->when = term_and(terms, certainty->when, is_empty);
    return before;
}

static bool has_ordered_blocks(const LoopQuery *query)
{
    const Scope *scope = query->target.workers ? query->state->scope : NULL;
    return scope && directive_clause(scope->directive, OMPC_ORDERED);
}

/* What all threads share is as it was before, for a thread that comes first and has not changed it. */
static Term *as_first_comer(Certainty *certainty, const Term *load, bool may_be_sign)
{
    const LoopQuery *query = certainty->query;
    const Team *team = query->target.team ? query->target.team : query->target.workers;
    const Store *store = load->data;
    Location at = location_at(query->state, certain(certainty, load->operands[0]), load->type);
    if (!at.base || (base_object(at.base) && at.base->depth >= team->iteration->depth) ||
        (store && store->time < query->target.time))
        return NULL;
    if (is_written_in_loop(query, &at, G_MAXUINT)) {
        if (!load->iteration || has_ordered_blocks(query) ||
            is_written_in_loop(query, &at, load->iteration->first_event) ||
            (may_be_sign && (value_sources(query, (Term *)load) & FROM_ROLE)))
            return NULL;
        for (const Iteration *inner = load->iteration; inner->depth > query->target.depth;
             inner = inner->outer)
            take_first_trip(certainty, inner);
    }
    Term *value = memory_origin(query->state, &at, &certainty->when);
    return value->kind == TERM_LOAD ? value : certain(certainty, value);
}

/* Without a schedule, any iteration may be its thread's first, and find a firstprivate copy as it was made.
 */
static Term *in_new_copy(Certainty *certainty, const Term *load)
{
    const LoopQuery *query = certainty->query;
    const Object *copy = base_object(load->operands[0]);
    const Team *team = query->target.workers;
    if (!copy || !team || copy->sharing != SHARING_FIRSTPRIVATE || copy->owner != team->directive ||
        !load->iteration || load->iteration->depth <= query->target.depth ||
        query->state->scope->directive != copy->owner || directive_clause(copy->owner, OMPC_SCHEDULE) ||
        directive_clause(copy->owner, OMPC_ORDERED) || copy->is_exposed)
        return NULL;
    for (unsigned i = 0; i < load->iteration->first_event; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_WRITE && event->at.base == copy->address &&
            term_given(query->terms, event->guard, load->iteration->entry) != query->terms->no)
            return NULL;
    }
    for (const Iteration *inner = load->iteration; inner->depth > query->target.depth; inner = inner->outer)
        take_first_trip(certainty, inner);
    Location at = location_at(query->state, copy->address, load->type);
    return certain(certainty, memory_origin(query->state, &at, &certainty->when));
}

static bool is_chance(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_CHANCE;
}

static bool is_under_other_lock(const Event *event, const Event *read)
{
    const HeldLock *held = event->sync.held;
    return event->kind <= EVENT_WRITE && event->at.address == read->at.address && held && !held->older &&
           held->kind == LOCK_CRITICAL && held->lock != read->sync.held->lock;
}

/* What the thread that comes first finds in a critical section, of a variable that one of another name uses
 * too. Such a variable passes no sign. */
static Term *before_all_turns(Certainty *certainty, const Term *load)
{
    const LoopQuery *query = certainty->query;
    const GPtrArray *events = query->target.events;
    const Store *forgetting = load->data;
    const Event *read = NULL;
    bool has_rival = false;
    for (unsigned i = 0; forgetting && i < events->len && !read; i++) {
        const Event *event = events->pdata[i];
        const HeldLock *held = event->sync.held;
        if (event->kind == EVENT_READ && event->value == load && held && held->kind == LOCK_CRITICAL &&
            !held->older && forgetting->time < held->time && forgetting->guard != held->guard &&
            term_given(query->terms, held->guard, forgetting->guard) == query->terms->yes)
            read = event;
    }
    for (unsigned i = 0; read && i < events->len; i++)
        has_rival |= is_under_other_lock(events->pdata[i], read);
    Term *before = has_rival
                       ? memory_then(query->state, &read->at, forgetting->older, read->iteration, read->guard)
                       : NULL;
    if (!before || term_find(query->terms, before, is_chance, NULL))
        return NULL;
    take_first_trip(certainty, query->iteration);
    return before->kind == TERM_LOAD && before->iteration ? as_first_comer(certainty, before, false)
                                                          : certain(certainty, before);
}

static Term *raced_load(Certainty *certainty, Term *load)
{
    const LoopQuery *query = certainty->query;
    if (load->depth < query->target.depth)
        return load;
    Term *value = before_all_turns(certainty, load);
    value = value ? value : in_new_copy(certainty, load);
    value = value ? value : as_first_comer(certainty, load, true);
    if (value || (certainty->latitude == CHOOSES_COMPUTED_DATA && follows_data(query, load)))
        return value ? value : load;
    Term *first = g_hash_table_lookup(query->state->firsts, load);
    if (first)
        take_first_trip(certainty, load->iteration);
    value = first                                     ? certain(certainty, first)
            : certainty->latitude == CHOOSES_SCHEDULE ? without_inner_loop(certainty, load)
                                                      : NULL;
    return value ? value : load;
}

typedef struct {
    const Term *address;
    const GPtrArray *events;
    bool is_written, is_written_before;
} Writes;

/* Whether the loop writes where the load reads, and whether before that one's loop. Each pair asks again. */
static const Writes *writes_to(const LoopQuery *query, const Term *load, const Location *at)
{
    Writes *writes = g_hash_table_lookup(query->settled, &load->iteration);
    if (writes && writes->address == at->address && writes->events == query->target.events)
        return writes;
    writes = ARENA_NEW(query->state->arena, Writes, 1);
    *writes = (Writes){at->address, query->target.events, is_written_in_loop(query, at, G_MAXUINT), false};
    writes->is_written_before =
        writes->is_written && is_written_in_loop(query, at, load->iteration->first_event);
    g_hash_table_insert(query->settled, (void *)&load->iteration, writes);
    return writes;
}

/* A value that the loop reads is the one from before the loop if nothing in it writes there, or else in its
 * very first iteration. */
static Term *certain_load(Certainty *certainty, Term *load)
{
    const LoopQuery *query = certainty->query;
    if (load->depth < query->target.depth || !load->iteration)
        return load;
    Term *first = g_hash_table_lookup(query->state->firsts, load);
    if (first) {
        take_first_trip(certainty, load->iteration);
        return certain(certainty, first);
    }
    Location at = location_at(query->state, certain(certainty, load->operands[0]), load->type);
    const Object *object = base_object(at.base);
    if (!at.base || is_iteration_local(query, at.base) ||
        (query->target.has_unseen_writes && !(object && object->is_automatic && !object->is_exposed)) ||
        writes_to(query, load, &at)->is_written_before) {
        certainty->fails = true;
        return load;
    }
    if (writes_to(query, load, &at)->is_written)
        for (const Iteration *iteration = load->iteration; iteration != query->iteration->outer;
             iteration = iteration->outer)
            take_first_trip(certainty, iteration);
    return certain(certainty, memory_origin(query->state, &at, &certainty->when));
}

static Term *certain_copy(Certainty *certainty, Term *copy)
{
    if (copy->value != SIDE_SECOND)
        return copy;
    const LoopQuery *query = certainty->query;
    Certainty other = {query, query->terms->yes, false, certainty->latitude};
    Term *result = second(query, certain(&other, (Term *)copy->data));
    certainty->when = term_and(query->terms, certainty->when, second(query, other.when));
    certainty->fails |= other.fails;
    return result;
}

static bool literal_value(const Term *term, double *value)
{
    while (term->kind == TERM_APPLY && term->value == APPLY_RESIZE)
        term = term->operands[0];
    if (term->kind != TERM_APPLY || term->value != APPLY_LITERAL || !term->data ||
        term->type->kind != TYPE_FLOAT)
        return false;
    char *end = NULL;
    *value = g_ascii_strtod(term->data, &end);
    return end != term->data && fabs(*value) < MAX_EXACT;
}

/* An integer is below c if it is below c rounded up, and so on. */
static Term *certain_comparison(Certainty *certainty, const Term *term)
{
    Terms *terms = certainty->query->terms;
    Term *sides[2];
    for (unsigned i = 0; i < 2; i++) {
        double value = 0;
        bool rounds_up = (i == 1) == (term->value == OP_LESS);
        if (term->value != OP_EQUAL && literal_value(term->operands[i], &value) &&
            !literal_value(term->operands[1 - i], &(double){0}))
            sides[i] = term_constant(terms, (Wide)(rounds_up ? ceil(value) : floor(value)));
        else
            sides[i] = certain(certainty, term->operands[i]);
    }
    return compare(certainty->query->state, (Operator)term->value, &type_int, sides[0], sides[1]);
}

static bool is_inexact(const Term *term, const void *query)
{
    return term->kind == TERM_PRODUCT || (term->kind == TERM_APPLY && term->value != APPLY_TABLE) ||
           (term->kind != TERM_COUNTER && term_is_leaf(term) && !is_input(query, term));
}

/* Where small integers cannot stand in for the floats, the outcome itself is the unknown. */
static Term *open_comparison(Certainty *certainty, Term *term)
{
    const LoopQuery *query = certainty->query;
    Certainty exact = *certainty;
    Term *result = certain_comparison(&exact, term);
    if (term_find(query->terms, result, is_inexact, query) && follows_data(query, term))
        return term;
    *certainty = exact;
    return result;
}

static Term *certain_application(Certainty *certainty, Term *term)
{
    Terms *terms = certainty->query->terms;
    double value = 0;
    if (term->value >= OP_LESS && term->value <= OP_EQUAL)
        return certainty->latitude == CHOOSES_COMPUTED_DATA ? open_comparison(certainty, term)
                                                            : certain_comparison(certainty, term);
    if (literal_value(term, &value) && value == floor(value))
        return term_constant(terms, (Wide)value);
    if (!term->type || term->type->kind != TYPE_FLOAT || term->count == 0)
        return term->depth < certainty->query->target.depth && term->value > OP_BIT_XOR &&
                       term->value != APPLY_TABLE
                   ? term
                   : NULL;
    Term *operand = certain(certainty, term->operands[0]);
    if (term->value == APPLY_RESIZE || term->value == APPLY_CONVERT || term->value == OP_NEGATE)
        return term_scale(terms, operand, term->value == OP_NEGATE ? -1 : 1);
    if (term->value == APPLY_CALL && g_str_has_prefix(((const Function *)term->data)->name, "fabs") &&
        library_find(term->data))
        return term_select(terms, term_less(terms, operand, terms->no), term_scale(terms, operand, -1),
                           operand);
    if (term->value >= OP_ADD && term->value <= OP_MULTIPLY)
        return term_operate(terms, (Operator)term->value, term->type, operand,
                            certain(certainty, term->operands[1]));
    return term;
}

static Term *make_certain(Terms *terms, Term *term, void *data)
{
    Certainty *certainty = data;
    switch (term->kind) {
    case TERM_RUNNING:
        if (term->depth <= certainty->query->target.depth)
            return terms->yes;
        return term_equal(terms, (Term *)term->data, certain(certainty, term->iteration->first));
    case TERM_INPUT: /* C allows an argc of 0, but Linux never gives one */
        if (is_argument_count(term))
            certainty->when = term_and(terms, certainty->when, term_less(terms, terms->no, term));
        if (term->type && term->type->kind == TYPE_FLOAT && term->high == 1) /* drand48 stays below that */
            certainty->when = term_and(terms, certainty->when, term_less(terms, term, terms->yes));
        return term;
    case TERM_OPAQUE:
        if (!term->iteration || term->type != &type_offset || term->depth <= certainty->query->target.depth)
            return term;
        take_first_trip(certainty, term->iteration);
        return terms->no;
    case TERM_CHANCE:
        return terms->yes;
    case TERM_DISTURBED: /* only one of the two can be the first to get there */
        certainty->when = term_and(
            terms, certainty->when,
            term_equal(terms, certainty->query->iteration->counter, certainty->query->iteration->first));
        return terms->no;
    case TERM_LOAD:
        return certainty->latitude == CHOOSES_INPUTS ? certain_load(certainty, term)
                                                     : raced_load(certainty, term);
    case TERM_COPY:
        return certain_copy(certainty, term);
    case TERM_APPLY:
        return certain_application(certainty, term);
    default:
        return NULL;
    }
}

Term *certainly(const LoopQuery *query, Term *condition)
{
    return certainly_with(query, condition, CHOOSES_INPUTS);
}

Term *certainly_with(const LoopQuery *query, Term *condition, Latitude latitude)
{
    Certainty certainty = {query, query->terms->yes, false, latitude};
    Term *result = certain(&certainty, condition);
    return certainty.fails ? NULL : term_and(query->terms, result, certainty.when);
}
