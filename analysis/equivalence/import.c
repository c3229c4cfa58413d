/* Each version has an engine and so terms of its own. These are built anew in the pair's table. */
#include "analysis/equivalence/extraction.h"

#include "analysis/term/divisors.h"

#include <math.h>

const Type *import_type(Extraction *extraction, const Type *type)
{
    for (unsigned i = 0; type && i < extraction->types->len; i++)
        if (types_are_alike(extraction->types->pdata[i], type))
            return extraction->types->pdata[i];
    if (!type || !(type_is_integer(type) || type->kind == TYPE_FLOAT) ||
        (type->kind == TYPE_FLOAT && type->size < type_int.size))
        return refuse(extraction, "has a value that is no integer and no real number");
    g_ptr_array_add(extraction->types, (void *)type);
    return type;
}

/* What an integer variable or member holds as the code begins. */
bool is_parameter_load(const State *state, const Term *term)
{
    const Node *name = g_hash_table_lookup(state->names, term);
    const Object *object = base_object(term->operands[0]);
    bool is_variable = object && object->variable && types_are_alike(object->variable->type, term->type);
    return term->depth == 0 && !term->data && !term->iteration && term->type && type_is_integer(term->type) &&
           (is_variable || (name && name->kind == NODE_MEMBER));
}

static Term *whole_number(Extraction *extraction, Wide value, const Type *type)
{
    Term *number = term_constant(extraction->pair.terms, value);
    return term_apply(extraction->pair.terms, APPLY_CONVERT, type, NULL, &number, 1);
}

/* A number has one term, however it is spelled. */
static Term *import_literal(Extraction *extraction, const Term *literal, const Type *type)
{
    double value = 0;
    if (!float_literal(literal->data, type, &value))
        return refuse(extraction, "has a constant that is not modelled");
    if (value == floor(value) && value <= (double)MAX_EXACT_FLOAT)
        return whole_number(extraction, (Wide)value, type);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return term_apply(extraction->pair.terms, APPLY_LITERAL, type,
                      g_intern_string(g_ascii_dtostr(text, sizeof text, value)), NULL, 0);
}

static bool is_pure_function(const Function *function)
{
    const LibraryFunction *known = library_find(function);
    return known ? known->result == RESULT_PURE && known->hidden == STATE_NONE
                 : !function->body && function->is_const;
}

/* A call's `data` becomes the function's name. */
static Term *import_application(Extraction *extraction, const Term *term, Term **parts)
{
    Term shape = *term;
    shape.type = import_type(extraction, term->type);
    if (!shape.type)
        return NULL;
    if (term->value == APPLY_LITERAL)
        return import_literal(extraction, term, shape.type);
    if (term->value == APPLY_CALL && is_pure_function(term->data))
        shape.data = g_intern_string(((const Function *)term->data)->name);
    else if (term->value >= APPLY_FUNCTION && term->value != APPLY_MINIMUM && term->value != APPLY_MAXIMUM)
        return refuse(extraction, "has a value that is not modelled");
    const Term *number = term->value == APPLY_RESIZE && parts[0] && parts[0]->kind == TERM_APPLY &&
                                 parts[0]->value == APPLY_CONVERT
                             ? parts[0]->operands[0]
                             : NULL;
    if (number && number->kind == TERM_CONSTANT && ABS(number->value) <= MAX_EXACT_FLOAT)
        return whole_number(extraction, number->value, shape.type);
    return term_rebuild(extraction->pair.terms, &shape, parts);
}

/* A tile's loop often starts at the greater of two multiples of its step. Its counter then starts there too,
 * and not at 0, so that what it stands for is one affine function. */
static Term *import_counter(Extraction *extraction, const Iteration *iteration)
{
    Terms *terms = extraction->pair.terms;
    const Induction *primary = iteration->primary;
    Term *counter = scop_counter(terms, iteration->depth);
    if (iteration->sign != 0 || !primary || !primary->step || primary->step->kind != TERM_CONSTANT ||
        primary->step->value == 0 || !type_is_integer(primary->at.type))
        return counter;
    Term *start = import_term(extraction, primary->start);
    for (unsigned i = 0; start && i < sum_count(start); i++)
        if (sum_monomial(start, i)->kind == TERM_SELECT && term_is_affine(sum_monomial(start, i), true) &&
            sum_factor(start, i) % primary->step->value == 0)
            counter = term_subtract(
                terms, counter,
                term_scale(terms, sum_monomial(start, i), sum_factor(start, i) / primary->step->value));
    return start ? counter : NULL;
}

static Wide common_factor(const Term *sum)
{
    return common_divisor(sum_count(sum) > 0 ? sum_divisor(sum) : 0, ABS(sum_constant(sum)));
}

/* max(32 * a, 64 * b) becomes 32 * max(a, 2 * b). */
static Term *with_factor_outside(Terms *terms, Term *term)
{
    if (term->kind != TERM_SELECT || term->value == 0 || !term_is_affine(term, true))
        return term;
    Wide factor = common_divisor(common_factor(term->operands[1]), common_factor(term->operands[2]));
    if (factor < 2)
        return term;
    Term *a = sum_divided(terms, term->operands[1], factor),
         *b = sum_divided(terms, term->operands[2], factor);
    Term *takes_a = term->value > 0 ? term_at_most(terms, a, b) : term_at_most(terms, b, a);
    return term_scale(terms, term_select(terms, takes_a, a, b), factor);
}

static Term *import_leaf(Extraction *extraction, Term *leaf)
{
    if (leaf->kind == TERM_NAMED)
        return extraction->pair.terms->no;
    if (leaf->kind == TERM_COUNTER && leaf->iteration && leaf->iteration->counter == leaf)
        return import_counter(extraction, leaf->iteration);
    if (leaf->kind == TERM_LOAD && is_parameter_load(extraction->state, leaf))
        return import_parameter(extraction, leaf);
    return refuse(extraction, leaf->type && leaf->type->kind == TYPE_POINTER
                                  ? "depends on the value of a pointer"
                                  : "depends on a value that is not modelled");
}

static Term *import_anew(Extraction *extraction, Term *term)
{
    if (term->kind == TERM_CONSTANT)
        return term_constant(extraction->pair.terms, term->value);
    if (term_is_leaf(term))
        return import_leaf(extraction, term);
    g_autofree Term **parts = g_new0(Term *, term->count + 1);
    for (unsigned i = 0; i < term->count; i++) {
        parts[i] = import_term(extraction, term->operands[i]);
        if (!parts[i])
            return NULL;
    }
    if (term->kind == TERM_APPLY)
        return import_application(extraction, term, parts);
    Terms *terms = extraction->pair.terms;
    /* So that x - x % 32 shows as a multiple of 32 (C11 6.5.5). */
    if (term->kind == TERM_REMAINDER && term_is_affine(parts[0], true))
        return term_subtract(
            terms, parts[0],
            term_scale(terms, term_divide(terms, TERM_QUOTIENT, parts[0], term->value), term->value));
    Term shape = *term;
    shape.type = term->kind == TERM_WRAP ? import_type(extraction, term->type) : NULL;
    return with_factor_outside(terms, term_rebuild(terms, &shape, parts));
}

Term *import_term(Extraction *extraction, Term *term)
{
    Term *known = g_hash_table_lookup(extraction->imported, term);
    if (!known && !extraction->obstacle) {
        known = import_anew(extraction, term);
        g_hash_table_insert(extraction->imported, term, known);
    }
    return known;
}
