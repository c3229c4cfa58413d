#include "analysis/memory/alias.h"

#include "analysis/facts/points_to.h"
#include "analysis/memory/owners.h"

/* The time by which a pointer had its value. */
static unsigned pointer_age(const Term *base)
{
    switch (base->kind) {
    case TERM_OPAQUE:
    case TERM_INPUT:
        return (unsigned)base->value;
    case TERM_LOAD:
        return base->iteration ? base->iteration->time : base->data ? ((const Store *)base->data)->time : 0;
    case TERM_RESTRICT:
        return base->operands[0]->kind == TERM_INPUT ? pointer_age(base->operands[0]) : G_MAXUINT;
    default:
        return G_MAXUINT;
    }
}

/* A record in a variable begins no earlier than the variable, so a member lies at least its offset into it.
 */
static bool ends_before_member(const Location *own, const Field *member)
{
    return member && base_object(own->base)->variable && own->high <= member->offset;
}

static bool object_is_out_of_reach(const State *state, const Location *own, const Location *other)
{
    const Object *object = base_object(own->base);
    if (object->is_constant || base_object(other->base) || ends_before_member(own, other->field))
        return true;
    if (other->is_everything && !object->is_automatic && !state->usage->is_sealed)
        return false;
    return !object->is_exposed || (other->base && pointer_age(other->base) < object->birth);
}

/* C11 6.7.3.1: while a restrict pointer's block runs, what is written and reached through the pointer is
 * reached through no pointer of other origin. */
static bool restrict_separates(State *state, Term *base, Term *other, bool within_target)
{
    if (!base || !other || base->kind != TERM_RESTRICT)
        return false;
    const Variable *pointer = base->data;
    if (pointer->storage != STORAGE_PARAMETER &&
        !(within_target && !state->target->frame->caller &&
          node_contains(pointer->declaration->parent->parent, state->target->node)))
        return false;
    if (other->kind == TERM_OBJECT || other->kind == TERM_RESTRICT)
        return other->data != pointer &&
               (other->kind == TERM_OBJECT || !term_mentions(state->terms, other, base));
    return pointer_age(other) < base->value && !term_mentions(state->terms, other, base);
}

static bool has_own_type(const Location *location)
{
    return location->type && type_is_scalar(location->type) && location->type->size > 1 &&
           !location->is_punned && !location->is_bit_field;
}

static bool point_to_other_kinds(const Type *a, const Type *b)
{
    return pointee_kind(a) != pointee_kind(b) && pointee_kind(a) != POINTEE_ANY &&
           pointee_kind(b) != POINTEE_ANY;
}

/* C11 6.5p7. Integer types of one size count as one, and so do most pointer types. */
bool types_are_apart(const State *state, const Location *a, const Location *b)
{
    return state->program->strict_aliasing && has_own_type(a) && has_own_type(b) &&
           (a->type->kind != b->type->kind || a->type->size != b->type->size ||
            point_to_other_kinds(a->type, b->type));
}

bool bases_are_apart(State *state, const Location *a, const Location *b, bool within_target)
{
    const Object *left = base_object(a->base), *right = base_object(b->base);
    return (left && object_is_out_of_reach(state, a, b)) || (right && object_is_out_of_reach(state, b, a)) ||
           owner_excludes(a, b) || owner_excludes(b, a) ||
           restrict_separates(state, a->base, b->base, within_target) ||
           restrict_separates(state, b->base, a->base, within_target);
}

bool bases_are_related(State *state, Term *a, Term *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != TERM_LOAD || b->kind != TERM_LOAD)
        return false;
    Term *left = address_base(a->operands[0]), *right = address_base(b->operands[0]);
    if (!left || !right || !bases_are_related(state, left, right))
        return false;
    Terms *terms = state->terms;
    Term *any_entry = term_copy(terms, term_subtract(terms, b->operands[0], right), 1, SIDE_SECOND);
    return term_equal(terms, term_subtract(terms, a->operands[0], left), any_entry) != terms->no;
}

static bool hold_like_values(const Location *a, const Location *b)
{
    const Type *left = a->type, *right = b->type;
    return types_are_alike(left, right) && !a->is_bit_field && !b->is_bit_field &&
           (type_is_scalar(left) || left == right);
}

static Relation relation_on_base(const Location *a, const Location *b)
{
    if (a->high <= b->low || b->high <= a->low)
        return RELATION_APART;
    if (a->size < 0 || b->size < 0)
        return RELATION_MAYBE;
    if (a->address == b->address)
        return hold_like_values(a, b) ? RELATION_SAME : RELATION_MAYBE;
    Difference distance = term_difference(a->address, b->address);
    if (distance.low >= b->size || distance.high <= -a->size)
        return RELATION_APART;
    return are_out_of_phase(distance.constant, distance.divisor, b->size, a->size) ? RELATION_APART
                                                                                   : RELATION_MAYBE;
}

/* A region's threads may reach such a block both directly and through the table that it is stored in. */
static bool may_be_fetched(const State *state, const Term *base)
{
    return base_object(base) && base_object(base)->is_published && state->target && state->target->team;
}

Relation relation_by_pointers(State *state, const Location *a, const Location *b, bool within_target)
{
    if (a->base && a->base == b->base)
        return relation_on_base(a, b);
    if (types_are_apart(state, a, b) || bases_are_apart(state, a, b, within_target))
        return RELATION_APART;
    bool is_assumed = within_target && a->base && b->base && !may_be_fetched(state, a->base) &&
                      !may_be_fetched(state, b->base) && !bases_are_related(state, a->base, b->base);
    return is_assumed ? RELATION_APART : RELATION_MAYBE;
}
