#include "analysis/witness/witness.h"

#include "analysis/dependence/delinearize.h"
#include "analysis/dependence/enumerate.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/witness/free_choices.h"
#include "analysis/witness/message.h"
#include "analysis/witness/ordinary_inputs.h"
#include "analysis/witness/shared_bytes.h"
#include "analysis/witness/small_factors.h"

enum { MAX_VALUE = 1 << 24, MAX_LOADS = 8, MAX_SMALL_VALUE = 4 };

static bool is_confirmed(const LoopQuery *query, Term *required, Term *allowed, GHashTable *values)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) parts = term_conjuncts(with_values(terms, required, values));
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i];
        bool is_denial = part->kind == TERM_NOT && part->operands[0]->kind == TERM_EXISTS;
        if (part != terms->yes &&
            !(is_denial && solver_never(query->state->solver, part->operands[0]->operands[0])))
            return false;
    }
    return with_values(terms, allowed, values) != terms->no;
}

static bool is_factor(Terms *terms, Term *condition, const Term *atom)
{
    g_autoptr(GPtrArray) parts = term_collect(terms, condition, TERM_PRODUCT);
    g_ptr_array_extend_and_steal(parts, term_collect(terms, condition, TERM_APPLY));
    for (unsigned i = 0; i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        for (unsigned j = 0; j < part->count; j++)
            if (part->operands[j] == atom ||
                (part->operands[j]->kind == TERM_SELECT && term_mentions(terms, part->operands[j], atom)))
                return true;
    }
    return false;
}

typedef struct {
    const LoopQuery *query;
    Term *required, *allowed;
    const GPtrArray *atoms;
} Wanted;

static GHashTable *complete_values(GHashTable *fixed, Term *rest, void *data)
{
    const Wanted *wanted = data;
    const LoopQuery *query = wanted->query;
    const GPtrArray *atoms = wanted->atoms;
    Terms *terms = query->terms;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < atoms->len; i++)
        if (g_hash_table_contains(fixed, atoms->pdata[i]))
            g_hash_table_insert(values, atoms->pdata[i], g_hash_table_lookup(fixed, atoms->pdata[i]));
    g_autoptr(GHashTable) example = solver_example(query->state->solver, rest);
    for (unsigned i = 0; i < atoms->len && example; i++) {
        Term *atom = atoms->pdata[i], *value = g_hash_table_lookup(example, atom);
        if (g_hash_table_contains(values, atom) || (atom->kind == TERM_COPY && atom->value == SIDE_BOUND))
            continue;
        value = value ? value : term_constant(terms, CLAMP(0, atom->low, atom->high));
        if (ABS(value->value) > MAX_VALUE &&
            (is_counter_atom(atom) || !atom->type || !type_is_integer(atom->type)))
            return NULL;
        g_hash_table_insert(values, atom, value);
    }
    return example && is_confirmed(query, wanted->required, wanted->allowed, values)
               ? g_steal_pointer(&values)
               : NULL;
}

/* With `small` above 0, the factors that make the condition nonlinear are first set to that value. */
static GHashTable *with_equal_factors(Wanted *wanted, Wide small)
{
    const LoopQuery *query = wanted->query;
    Terms *terms = query->terms;
    g_autoptr(GHashTable) fixed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < wanted->atoms->len && small > 0; i++) {
        Term *atom = wanted->atoms->pdata[i];
        if (atom->depth >= query->target.depth || !is_factor(terms, wanted->required, atom))
            continue;
        Term *demanded = demanded_value(terms, wanted->required, atom);
        g_hash_table_insert(fixed, atom,
                            demanded ? demanded : term_constant(terms, CLAMP(small, atom->low, atom->high)));
    }
    if (small > 0 && g_hash_table_size(fixed) == 0)
        return NULL;
    return complete_values(
        fixed, with_values(terms, term_and(terms, wanted->required, wanted->allowed), fixed), wanted);
}

static GHashTable *find_values(const LoopQuery *query, Term *required, Term *allowed)
{
    Term *all = term_and(query->terms, required, allowed);
    g_autoptr(GPtrArray) atoms = atoms_of(query, all);
    Wanted wanted = {query, required, allowed, atoms};
    GHashTable *values = NULL;
    for (Wide small = 0; small <= MAX_SMALL_VALUE && all != query->terms->no && !values; small++)
        values = with_equal_factors(&wanted, small);
    return values ? values : search_factors(query, all, atoms, complete_values, &wanted);
}

/* Which reads share an address has many cases, so the two iterations are chosen first. */
static Term *with_agreeing_loads(const LoopQuery *query, Term *required)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) atoms = atoms_of(query, required);
    Term *agree = loads_agree(query, atoms, NULL),
         *counters[] = {query->iteration->counter, second(query, query->iteration->counter)};
    g_autoptr(GHashTable) example =
        agree->pieces > MAX_LOADS ? solver_example(query->state->solver, required) : NULL;
    for (size_t i = 0; example && i < G_N_ELEMENTS(counters); i++) {
        Term *value = g_hash_table_lookup(example, counters[i]);
        if (value) {
            required = term_and(terms, required, term_equal(terms, counters[i], value));
            agree = term_replace(terms, agree, counters[i], value);
        }
    }
    return term_and(terms, required, agree);
}

/* Where not every iteration is sure to take place, only the first two are. */
static Term *both_run(const LoopQuery *query, const Pair *pair)
{
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    if (iteration->is_exact)
        return terms->yes;
    Term *begins = term_and(terms, term_equal(terms, iteration->counter, iteration->first),
                            term_given(terms, iteration->end_guard, iteration->entry));
    Term *follows = term_equal(terms, iteration->counter, term_add(terms, iteration->first, iteration->gap));
    return pair->order == ORDER_FORWARD ? term_and(terms, begins, second(query, follows))
                                        : term_and(terms, follows, second(query, begins));
}

/* What must not be contradicted: the bounds of the arrays, and what is known before the loop. */
static Term *allowed_values(const LoopQuery *query, Term *bounds, Term *required)
{
    Terms *terms = query->terms;
    Term *known = term_and(terms, bounds, query->iteration->entry);
    g_autoptr(GPtrArray) parts = term_conjuncts(known);
    Term *allowed = terms->yes;
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = certainly(query, parts->pdata[i]);
        allowed = part ? term_and(terms, allowed, part) : allowed;
    }
    g_autoptr(GPtrArray) own = atoms_of(query, required), others = atoms_of(query, allowed);
    g_autoptr(GPtrArray) pointers = g_ptr_array_copy(own, NULL, NULL);
    g_ptr_array_extend(pointers, others, NULL, NULL);
    Term *agree =
        term_and(terms, loads_agree(query, own, others), equal_pointers_agree(query, own, pointers));
    return term_and(terms, agree, relevant_part(query, term_and(terms, required, agree), allowed));
}

static bool try_equation(LoopQuery *query, const Group *group, const Pair *pair, Term *happens,
                         Term *equation)
{
    Terms *terms = query->terms;
    equation = freely_certain(query, term_and(terms, pair_same_base(query, pair), equation), true);
    if (!equation)
        return false;
    Term *required = term_and(terms, happens, equation);
    required = with_agreeing_loads(query, required);
    Term *bounds[] = {
        term_and(terms, pair->first->bounds, keeps_bounds(query, pair->first->event->iteration)),
        term_and(terms, pair->second->bounds, keeps_bounds(query, pair->second->event->iteration))};
    Term *known = term_and(terms, required, query->iteration->entry);
    bounds[0] = term_and(terms, bounds[0], stays_defined(query, pair->first->guard, known));
    bounds[1] = term_and(terms, bounds[1], stays_defined(query, pair->second->guard, known));
    Term *allowed = allowed_values(query, term_and(terms, bounds[0], second(query, bounds[1])), required);
    g_autoptr(GHashTable) values = find_values(query, required, allowed);
    if (values)
        tell_dependence(query, group, pair, values);
    return values != NULL;
}

static bool has_values(const LoopQuery *query, Term *required)
{
    required = with_agreeing_loads(query, required);
    Term *allowed = allowed_values(query, keeps_bounds(query, query->iteration), required);
    g_autoptr(GHashTable) values = find_values(query, required, allowed);
    return values != NULL;
}

bool is_reached(const LoopQuery *query, Term *guard, Latitude latitude)
{
    Term *required = open_ways(query, guard, latitude);
    return required != query->terms->no && has_values(query, required);
}

bool really_happens(const LoopQuery *query, Term *condition)
{
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    Term *required = freely_certain(
        query,
        iteration->is_exact
            ? condition
            : term_and(terms, condition, term_equal(terms, iteration->counter, iteration->first)),
        false);
    return required && iteration->is_bounded && has_values(query, required);
}

bool try_witness(LoopQuery *query, const Group *group, const Pair *pair)
{
    Terms *terms = query->terms;
    const Location *a = &pair->first->event->at, *b = &pair->second->event->at;
    if (a->size < 0 || b->size < 0 || !query->iteration->is_bounded)
        return false;
    Term *happens = term_and(terms, pair_order(query, pair),
                             term_and(terms, pair->first->guard, second(query, pair->second->guard)));
    happens = freely_certain(
        query, term_and(terms, term_and(terms, happens, both_run(query, pair)), pair->also), false);
    if (!happens)
        return false;
    Term *overlap = bytes_overlap(terms, pair_distance(query, pair), a->size, b->size);
    g_autoptr(GPtrArray) cases = table_cases(query, overlap);
    for (unsigned i = 0; cases && i < cases->len; i++)
        if (try_equation(query, group, pair, happens, cases->pdata[i]))
            return true;
    return !cases && try_equation(query, group, pair, happens, overlap);
}

/* Slices and rows that begin where data say are not taken to overlap. */
static Term *keep_to_own_rows(const LoopQuery *query, const Event *event)
{
    Terms *terms = query->terms;
    Term *apart = terms->yes;
    for (const Iteration *inner = event->iteration; inner != query->iteration; inner = inner->outer)
        if (term_find(terms, inner->first, is_loop_data, query))
            apart =
                term_and(terms, apart,
                         term_not(terms, term_equal(terms, inner->counter, second(query, inner->counter))));
    return apart;
}

bool try_race_witness(LoopQuery *query, const Group *group, const Pair *pair, Latitude latitude)
{
    Terms *terms = query->terms;
    const Location *a = &pair->first->event->at, *b = &pair->second->event->at;
    if (a->size < 0 || b->size < 0)
        return false;
    Term *own = open_ways(query, with_known_entries(query, pair->first, pair->first->guard), latitude);
    Term *other =
        own == terms->no || pair->first == pair->second
            ? own
            : open_ways(query, with_known_entries(query, pair->second, pair->second->guard), latitude);
    if (other == terms->no)
        return false;
    /* No thread waits to see whether another's iteration ends the program. */
    Term *order = term_and(terms, pair_order(query, pair),
                           query->iteration->gap == terms->yes ? terms->yes : both_run(query, pair));
    Term *happens = term_and(terms, term_and(terms, own, second(query, other)),
                             open_ways(query, term_and(terms, order, pair->also), latitude));
    happens = term_and(terms, happens, keep_to_own_rows(query, pair->first->event));
    return happens != terms->no &&
           try_equation(query, group, pair, happens,
                        bytes_overlap(terms, pair_distance(query, pair), a->size, b->size));
}
