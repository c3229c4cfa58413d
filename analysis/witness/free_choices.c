#include "analysis/witness/free_choices.h"

#include "analysis/witness/value_sources.h"

enum { MAX_COMPARISONS = 400 };

static void collect_atoms(const LoopQuery *query, Term *term, GPtrArray *atoms, unsigned visit)
{
    if (term->visit == visit)
        return;
    term->visit = visit;
    bool is_folded = term->kind != TERM_APPLY || term->value == APPLY_TABLE ||
                     (term->value <= OP_BIT_XOR && term->type && type_is_integer(term->type));
    if (term_is_leaf(term) || !is_folded)
        g_ptr_array_add(atoms, term);
    for (unsigned i = 0; i < term->count && is_folded && !term_is_leaf(term); i++)
        collect_atoms(query, term->operands[i], atoms, visit);
}

GPtrArray *atoms_of(const LoopQuery *query, Term *term)
{
    GPtrArray *atoms = g_ptr_array_new();
    collect_atoms(query, term, atoms, ++query->terms->visit);
    return atoms;
}

static const Term *original(const Term *atom)
{
    return atom->kind == TERM_COPY ? atom->data : atom;
}

bool is_counter_atom(const Term *atom)
{
    return original(atom)->kind == TERM_COUNTER || (atom->kind == TERM_COPY && atom->value == SIDE_BOUND);
}

static bool is_in_own_bounds(const LoopQuery *query, const Term *atom)
{
    const Iteration *iteration = query->iteration;
    return term_mentions(query->terms, iteration->first, atom) ||
           (iteration->last && term_mentions(query->terms, iteration->last, atom));
}

/* As in `y[i * length[i] + j]` for `j < length[i]`. That is a size, and rows of several sizes overlap. */
static bool is_own_stride(const LoopQuery *query, Term *part, const Term *atom)
{
    Terms *terms = query->terms;
    const GPtrArray *events = query->target.events;
    const Term *entry = original(atom);
    Term *counter = atom == entry ? query->iteration->counter : second(query, query->iteration->counter);
    if (entry->kind != TERM_LOAD || part->kind != TERM_IS_ZERO || query->target.team ||
        sum_factor_of(part->operands[0], atom) != 0)
        return false;
    g_autoptr(GPtrArray) factors = polynomial_atoms(term_long_divide(terms, part->operands[0], (Term *)atom));
    bool is_stride = g_ptr_array_find(factors, counter, NULL) &&
                     sum_factor_of(entry->operands[0], query->iteration->counter) != 0;
    for (unsigned i = 0; is_stride && i < events->len; i++) {
        const Iteration *inner = ((const Event *)events->pdata[i])->iteration;
        const Term *end =
            inner->last && inner->first == terms->no ? term_plus(terms, inner->last, 1) : terms->no;
        if (end->kind == TERM_LOAD && end->operands[0] == entry->operands[0])
            return true;
    }
    return false;
}

/* Whether the witness may choose all unknowns of a conjunct. A subscript may not rest on data, and of the
 * values that the program computes before the loop, only bounds are taken to be free. */
static bool is_chosen_freely(const LoopQuery *query, Term *part, bool is_subscript)
{
    g_autoptr(GPtrArray) atoms = atoms_of(query, part);
    bool is_bound = false, needs_bound = false;
    for (unsigned i = 0; i < atoms->len; i++) {
        const Term *atom = atoms->pdata[i];
        is_bound |= is_counter_atom(atom) && atom->depth >= query->target.depth;
        if (is_counter_atom(atom))
            continue;
        if (atom->depth >= query->target.depth &&
            (!is_input(query, atom) || (is_subscript && !is_own_stride(query, part, atom))))
            return false;
        needs_bound |= !is_input(query, atom) && !(is_subscript && is_in_own_bounds(query, atom));
    }
    return !needs_bound || (is_bound && !is_subscript);
}

Term *freely_certain(const LoopQuery *query, Term *condition, bool is_subscript)
{
    Term *certain = certainly(query, condition);
    g_autoptr(GPtrArray) parts = certain ? term_conjuncts(certain) : NULL;
    for (unsigned i = 0; certain && i < parts->len; i++)
        if (!is_chosen_freely(query, parts->pdata[i], is_subscript))
            return NULL;
    return certain;
}

/* What the unknowns of one comparison are. */
typedef struct {
    unsigned counters, inner_counters, parameters;
    unsigned inputs, data, lost; /* that vary */
    bool has_computed_entry, has_mark, has_computed_parameter, has_fixed;
} Census;

/* Such as `beta / alpha`. */
static bool is_formula_of_inputs(const LoopQuery *query, const Term *term)
{
    bool has_input = false;
    for (unsigned i = 0;
         term->kind == TERM_APPLY && term->type && term->type->kind == TYPE_FLOAT && i < term->count; i++)
        has_input |= is_input(query, term->operands[i]);
    return has_input;
}

static void count_atom(const LoopQuery *query, Term *atom, Census *census)
{
    bool varies = atom->depth >= query->target.depth;
    if (is_counter_atom(atom) && varies) {
        census->counters++;
        census->inner_counters += atom->depth > query->target.depth;
        return;
    }
    census->parameters += !varies;
    if (is_counter_atom(atom) || is_input(query, atom)) {
        census->inputs += varies;
        return;
    }
    Sources sources = value_sources(query, atom);
    bool is_data = (sources & FROM_DATA) != 0;
    const Term *own = original(atom);
    census->has_computed_parameter |= !varies && !is_data && !is_formula_of_inputs(query, atom);
    census->has_mark |= varies && own->kind == TERM_LOAD && !(sources & FROM_ARITHMETIC);
    census->has_fixed |= varies && (sources == 0 || (sources & FROM_ROLE));
    census->data += varies && is_data;
    census->lost += varies && !is_data;
    census->has_computed_entry |=
        varies && own->kind == TERM_LOAD && (sources & FROM_ARITHMETIC) &&
        !(base_object(own->operands[0]) && own->operands[0]->depth >= query->target.depth);
}

/* What the program computes from data is taken to be as free as they are, except by a test that may well pick
 * one iteration: the search for a key, or for a place among ranks or offsets. Other values that execution has
 * lost may only say how far an inner loop goes, or that a slice is not empty. */
static bool is_open_comparison(const LoopQuery *query, Term *comparison, bool holds)
{
    g_autoptr(GPtrArray) atoms = atoms_of(query, comparison);
    Census census = {0};
    for (unsigned i = 0; i < atoms->len; i++)
        count_atom(query, atoms->pdata[i], &census);
    if (census.has_fixed || census.inner_counters > 0)
        return !census.has_fixed;
    if (census.lost > 0)
        return census.lost > 1 && comparison->kind == TERM_AT_LEAST_ZERO;
    if (census.data + census.inputs == 0)
        return !census.has_computed_parameter;
    if (census.data == 0 || census.counters > 0 || census.data + census.inputs > 1)
        return true;
    bool is_equality = comparison->kind == TERM_IS_ZERO;
    if (is_equality)
        return !holds || census.has_mark || (census.parameters == 0 && !census.has_computed_entry);
    return !census.has_computed_entry || (census.parameters == 0 && comparison->kind == TERM_AT_LEAST_ZERO &&
                                          (sum_factor(comparison->operands[0], 0) > 0) == holds);
}

typedef struct {
    const LoopQuery *query;
    Latitude latitude;
    unsigned comparisons;
} Choice;

/* Errs towards `!holds`. */
static Term *chosen_part(Choice *choice, Term *condition, bool holds)
{
    const LoopQuery *query = choice->query;
    Terms *terms = query->terms;
    if (condition->kind == TERM_NOT)
        return term_not(terms, chosen_part(choice, condition->operands[0], !holds));
    if (condition->kind == TERM_CONSTANT)
        return condition;
    if (choice->comparisons++ >= MAX_COMPARISONS)
        return holds ? terms->no : terms->yes;
    if (condition->kind == TERM_AND) {
        Term *last = chosen_part(choice, condition->operands[1], holds);
        return last == terms->no ? last
                                 : term_and(terms, chosen_part(choice, condition->operands[0], holds), last);
    }
    bool is_open = is_chosen_freely(query, condition, false) ||
                   (choice->latitude == CHOOSES_COMPUTED_DATA && is_open_comparison(query, condition, holds));
    return is_open ? condition : holds ? terms->no : terms->yes;
}

Term *open_ways(const LoopQuery *query, Term *guard, Latitude latitude)
{
    return chosen_part(&(Choice){query, latitude, 0}, certainly_with(query, guard, latitude), true);
}
