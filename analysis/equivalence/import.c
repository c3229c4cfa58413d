/* Each version has an engine and so terms of its own. These are built anew in the pair's table. */
#include "analysis/equivalence/extraction.h"

#include <math.h>

enum { MAX_EXACT = 1 << 24 };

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
    if (value == floor(value) && value <= MAX_EXACT)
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
    const Term *number =
        term->value == APPLY_RESIZE && parts[0]->kind == TERM_APPLY && parts[0]->value == APPLY_CONVERT
            ? parts[0]->operands[0]
            : NULL;
    if (number && number->kind == TERM_CONSTANT && ABS(number->value) <= MAX_EXACT)
        return whole_number(extraction, number->value, shape.type);
    return term_rebuild(extraction->pair.terms, &shape, parts);
}

static Term *import_leaf(Extraction *extraction, Term *leaf)
{
    if (leaf->kind == TERM_NAMED)
        return extraction->pair.terms->no;
    if (leaf->kind == TERM_COUNTER && leaf->iteration && leaf->iteration->counter == leaf)
        return scop_counter(extraction->pair.terms, leaf->iteration->depth);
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
    Term shape = *term;
    shape.type = term->kind == TERM_WRAP ? import_type(extraction, term->type) : NULL;
    return term_rebuild(extraction->pair.terms, &shape, parts);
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
