#include "analysis/memory/owners.h"

#include "analysis/memory/object.h"

static bool is_owner(const Term *base)
{
    return base && base->kind == TERM_LOAD && base->type && base->type->is_owner && base->type->element;
}

/* What the container itself lies in. */
static Term *holder_of(const Term *owner)
{
    return address_base(owner->operands[0]);
}

/* A container lies neither among its own elements, nor among theirs. */
static bool is_held_in(const Term *owner, const Term *base)
{
    return holder_of(owner) &&
           (holder_of(owner) == base || (is_owner(holder_of(owner)) && is_held_in(holder_of(owner), base)));
}

/* Two that are read at different times may have been swapped in between. */
static bool are_other_containers(const Term *a, const Term *b)
{
    const Term *left = holder_of(a), *right = holder_of(b);
    if (a->data != b->data || a->iteration != b->iteration || !left || !right)
        return false;
    if (left != right)
        return (base_object(left) && base_object(right)) ||
               (is_owner(left) && is_owner(right) && are_other_containers(left, right)) ||
               (is_owner(left) &&
                (is_held_in(left, right) || (base_object(right) && base_object(right)->variable)));
    Difference distance = term_difference(a->operands[0], b->operands[0]);
    return distance.low > 0 || distance.high < 0 ||
           (distance.divisor > 1 && distance.constant % distance.divisor != 0);
}

bool holds_no_owner(const Term *base)
{
    return is_owner(base) && !base->type->element->is_constructed;
}

bool owner_excludes(const Location *element, const Location *other)
{
    const Term *owner = element->base;
    if ((element->is_element || holds_no_owner(owner)) && other->type && other->type->is_owner)
        return true;
    if (!is_owner(owner) || !other->base || other->base == owner)
        return false;
    const Object *object = base_object(other->base);
    const Type *held = owner->type->element;
    if ((object && object->variable) || is_held_in(owner, other->base))
        return true;
    return is_owner(other->base) &&
           (held->kind != other->base->type->element->kind ||
            held->size != other->base->type->element->size || are_other_containers(owner, other->base));
}

bool owners_differ_by_address(const Term *base, unsigned depth)
{
    const Term *holder = is_owner(base) ? holder_of(base) : NULL;
    return holder && (holder->depth < depth || owners_differ_by_address(holder, depth));
}
