#include "mlm/footprint/forms.h"

#include <stddef.h>
#include <string.h>

enum { LARGEST = 1 << 30, MAX_STEPS = 24 };

static guint hash_words(const void *data, size_t size)
{
    uint64_t hash = 0, word = 0;
    for (size_t at = 0; at < size; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    }
    return (guint)(hash >> 32);
}

static size_t form_size(const Form *form)
{
    return offsetof(Form, terms) + form->count * sizeof(FormTerm);
}

#define IDENTITY(name, size)                                                                                 \
    static guint hash_##name(const void *item)                                                               \
    {                                                                                                        \
        return hash_words(item, size);                                                                       \
    }                                                                                                        \
    static gboolean equal_##name(const void *item, const void *other)                                        \
    {                                                                                                        \
        return memcmp(item, other, size) == 0;                                                               \
    }

IDENTITY(form, form_size(item))
IDENTITY(atom, offsetof(Atom, rank))
IDENTITY(location, offsetof(Location, root))

Forms forms_new(Arena *arena)
{
    return (Forms){arena, g_hash_table_new(hash_form, equal_form), g_hash_table_new(hash_atom, equal_atom),
                   g_hash_table_new(hash_location, equal_location)};
}

void forms_clear(Forms *forms)
{
    g_hash_table_unref(forms->forms);
    g_hash_table_unref(forms->atoms);
    g_hash_table_unref(forms->locations);
}

static void *interned(Forms *forms, GHashTable *table, const void *item, size_t size)
{
    void *known = g_hash_table_lookup(table, item);
    if (!known)
        g_hash_table_add(table, known = arena_copy(forms->arena, item, size));
    return known;
}

const Form *form_of_terms(Forms *forms, Form form)
{
    return interned(forms, forms->forms, &form, sizeof form);
}

const Form *form_of_number(Forms *forms, int64_t value)
{
    return form_of_terms(forms, (Form){.constant = CLAMP(value, -LARGEST, LARGEST)});
}

const Form *form_atom(Forms *forms, Atom atom)
{
    atom.rank = g_hash_table_size(forms->atoms) + 1;
    return form_of_terms(forms, (Form){0, 1, {{1, {interned(forms, forms->atoms, &atom, sizeof atom)}}}});
}

static int compare_terms(const FormTerm *left, const FormTerm *right)
{
    for (size_t i = 0; i < MAX_FACTORS; i++) {
        unsigned a = left->factors[i] ? left->factors[i]->rank : G_MAXUINT,
                 b = right->factors[i] ? right->factors[i]->rank : G_MAXUINT;
        if (a != b)
            return a < b ? -1 : 1;
    }
    return 0;
}

bool terms_are_alike(const FormTerm *left, const FormTerm *right)
{
    return compare_terms(left, right) == 0;
}

/* Returns whether it fits. */
static bool add_term(Form *form, FormTerm term)
{
    size_t at = 0;
    while (at < form->count && compare_terms(&form->terms[at], &term) < 0)
        at++;
    if (at < form->count && terms_are_alike(&form->terms[at], &term)) {
        term.coefficient += form->terms[at].coefficient;
        memmove(&form->terms[at], &form->terms[at + 1], (--form->count - at) * sizeof term);
    }
    if (term.coefficient == 0)
        return true;
    if (form->count == MAX_TERMS || ABS(term.coefficient) > LARGEST)
        return false;
    memmove(&form->terms[at + 1], &form->terms[at], (form->count++ - at) * sizeof term);
    form->terms[at] = term;
    return true;
}

static const Form *operation(Forms *forms, Operator op, const Form *left, const Form *right)
{
    return form_atom(forms, (Atom){.kind = ATOM_OPERATION, .op = op, .parts = {left, right}});
}

const Form *form_added(Forms *forms, const Form *left, const Form *right, int sign)
{
    if (right->count == 0 && right->constant == 0)
        return left;
    Form sum = *left;
    sum.constant += sign * right->constant;
    bool fits = ABS(sum.constant) <= LARGEST;
    for (size_t i = 0; fits && i < right->count; i++) {
        FormTerm term = right->terms[i];
        term.coefficient *= sign;
        fits = add_term(&sum, term);
    }
    return fits ? form_of_terms(forms, sum) : operation(forms, sign > 0 ? OP_ADD : OP_SUBTRACT, left, right);
}

/* The constant counts as the last term. */
static FormTerm term_at(const Form *form, size_t index)
{
    return index < form->count ? form->terms[index] : (FormTerm){.coefficient = form->constant};
}

static bool add_product(Form *form, FormTerm left, FormTerm right)
{
    FormTerm product = {.coefficient = left.coefficient * right.coefficient};
    size_t i = 0, j = 0, count = 0;
    while ((i < MAX_FACTORS && left.factors[i]) || (j < MAX_FACTORS && right.factors[j])) {
        bool takes_left =
            j == MAX_FACTORS || !right.factors[j] ||
            (i < MAX_FACTORS && left.factors[i] && left.factors[i]->rank < right.factors[j]->rank);
        if (count == MAX_FACTORS)
            return product.coefficient == 0;
        product.factors[count++] = takes_left ? left.factors[i++] : right.factors[j++];
    }
    form->constant += count == 0 ? product.coefficient : 0;
    return ABS(form->constant) <= LARGEST && (count == 0 || add_term(form, product));
}

static const Form *form_product(Forms *forms, const Form *left, const Form *right)
{
    Form product = {0};
    for (size_t i = 0; i <= left->count; i++)
        for (size_t j = 0; j <= right->count; j++)
            if (!add_product(&product, term_at(left, i), term_at(right, j)))
                return operation(forms, OP_MULTIPLY, left, right);
    return form_of_terms(forms, product);
}

const Form *form_apply(Forms *forms, Operator op, const Form *left, const Form *right)
{
    bool is_by_constant = right && right->count == 0 && right->constant > 0;
    if (right && (op == OP_ADD || op == OP_SUBTRACT))
        return form_added(forms, left, right, op == OP_ADD ? 1 : -1);
    if (op == OP_NEGATE || (right && op == OP_MULTIPLY))
        return form_product(forms, left, right ? right : form_of_number(forms, -1));
    if (op == OP_SHIFT_LEFT && is_by_constant && right->constant < 30)
        return form_product(forms, left, form_of_number(forms, (int64_t)1 << right->constant));
    if (op == OP_DIVIDE && is_by_constant && left->count == 0)
        return form_of_number(forms, left->constant / right->constant);
    return op == OP_PLUS ? left : operation(forms, op, left, right);
}

const Form *form_in_units(Forms *forms, const Form *form, int64_t unit)
{
    Form quotient = *form;
    bool divides = form->constant % unit == 0;
    quotient.constant /= unit;
    for (size_t i = 0; i < form->count; i++) {
        divides &= form->terms[i].coefficient % unit == 0;
        quotient.terms[i].coefficient /= unit;
    }
    return divides ? form_of_terms(forms, quotient) : form;
}

static const Location *object_of(Forms *forms, const Location *location)
{
    if (!location->parent)
        return location;
    if (location->step != STEP_FOLLOW)
        return location->parent->object;
    const Location *steps[MAX_STEPS], *object = location->parent->object;
    size_t count = 0;
    for (const Location *step = location->parent; step->parent && step->step != STEP_FOLLOW;
         step = step->parent)
        steps[count++] = step;
    while (count-- > 0)
        object = steps[count]->step == STEP_MEMBER
                     ? location_step(forms, object, STEP_MEMBER, steps[count]->subject)
                     : object;
    return object == location->parent ? location : location_step(forms, object, STEP_FOLLOW, NULL);
}

/* A path that grows too long stays where it is. */
const Location *location_step(Forms *forms, const Location *parent, StepKind step, const void *subject)
{
    if (parent && parent->depth + 1 >= MAX_STEPS)
        return parent;
    Location *location =
        interned(forms, forms->locations, &(Location){.step = step, parent, subject}, sizeof(Location));
    if (!location->root) {
        location->root = parent ? parent->root : location;
        location->depth = parent ? parent->depth + 1 : 0;
        location->object = object_of(forms, location);
    }
    return location;
}

const Location *location_moved(Forms *forms, const Location *location, const Form *offset)
{
    if (offset->count == 0 && offset->constant == 0)
        return location;
    return location->step == STEP_INDEX ? location_step(forms, location->parent, STEP_INDEX,
                                                        form_added(forms, location->subject, offset, 1))
                                        : location_step(forms, location, STEP_INDEX, offset);
}
