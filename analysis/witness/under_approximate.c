#include "analysis/witness/under_approximate.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/execute/call.h"
#include "analysis/execute/indirect_call.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/operators.h"
#include "frontend/ast/pattern.h"

#include <math.h>

#define MAX_EXACT 1e6

typedef struct {
    const LoopQuery *query;
    Term *when; /* the iterations for which the rewriting is right */
    bool fails;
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
        while (store && store->depth == 0 && relation(query->state, &at, &store->at, true) == RELATION_APART)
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

/* A value that the loop reads is the one from before the loop if nothing in it writes there, or else in its
 * very first iteration. */
static Term *certain_load(Certainty *certainty, Term *load)
{
    const LoopQuery *query = certainty->query;
    Terms *terms = query->terms;
    if (load->depth < query->target.depth || !load->iteration)
        return load;
    Term *first = g_hash_table_lookup(query->state->firsts, load);
    if (first) {
        certainty->when =
            term_and(terms, certainty->when,
                     term_equal(terms, load->iteration->counter, certain(certainty, load->iteration->first)));
        return certain(certainty, first);
    }
    Location at = location_at(query->state, certain(certainty, load->operands[0]), load->type);
    const Object *object = base_object(at.base);
    if (!at.base || is_iteration_local(query, at.base) ||
        is_written_in_loop(query, &at, load->iteration->first_event) ||
        (query->target.has_unseen_writes && !(object && object->is_automatic && !object->is_exposed))) {
        certainty->fails = true;
        return load;
    }
    if (is_written_in_loop(query, &at, G_MAXUINT))
        for (const Iteration *iteration = load->iteration; iteration != query->iteration->outer;
             iteration = iteration->outer)
            certainty->when =
                term_and(terms, certainty->when,
                         term_equal(terms, iteration->counter, certain(certainty, iteration->first)));
    return certain(certainty, memory_origin(query->state, &at, &certainty->when));
}

static Term *certain_copy(Certainty *certainty, Term *copy)
{
    if (copy->value != SIDE_SECOND)
        return copy;
    const LoopQuery *query = certainty->query;
    Certainty other = {query, query->terms->yes, false};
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

static Term *certain_application(Certainty *certainty, Term *term)
{
    Terms *terms = certainty->query->terms;
    double value = 0;
    if (term->value >= OP_LESS && term->value <= OP_EQUAL)
        return certain_comparison(certainty, term);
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
    case TERM_CHANCE:
        return terms->yes;
    case TERM_DISTURBED: /* only one of the two can be the first to get there */
        certainty->when = term_and(
            terms, certainty->when,
            term_equal(terms, certainty->query->iteration->counter, certainty->query->iteration->first));
        return terms->no;
    case TERM_LOAD:
        return certain_load(certainty, term);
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
    Certainty certainty = {query, query->terms->yes, false};
    Term *result = certain(&certainty, condition);
    return certainty.fails ? NULL : term_and(query->terms, result, certainty.when);
}
