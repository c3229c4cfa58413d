#include "analysis/races/declared_reduction.h"

#include "analysis/execute/statement.h"
#include "analysis/memory/operators.h"
#include "analysis/witness/under_approximate.h"

enum { OMP_ORIG, OMP_OUT, OMP_IN, OMP_PRIV, VARIABLES };

/* The variable itself, or one of its members. */
typedef struct {
    Wide offset;
    const Type *type;
} Part;

typedef struct {
    Part part;
    Term *before[VARIABLES], *combined;
} Values;

/* False unless the write is to one number at a fixed place. */
static bool add_part(State *state, GArray *parts, const Event *write)
{
    const Term *offset = location_offset(state, &write->at);
    const Type *type = write->at.type;
    if (offset->kind != TERM_CONSTANT || !type || (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT) ||
        write->at.is_bit_field || write->at.is_punned)
        return false;
    for (const Part *part = (const Part *)parts->data; part < (const Part *)parts->data + parts->len; part++)
        if (part->offset == offset->value)
            return types_are_alike(part->type, type);
    g_array_append_vals(parts, &(Part){offset->value, type}, 1);
    return true;
}

static Location part_of(State *state, const Object *object, Part part)
{
    return location_at(state, term_plus(state->terms, object->address, part.offset), part.type);
}

/* A NodeTest: at the clause, the name may mean something else than at the declaration. */
static bool is_callers_local(const Node *node, const void *declarations)
{
    return node->kind == NODE_VARIABLE && variable_is_local(node->variable) &&
           (!node->variable->declaration || node->variable->declaration->parent != declarations);
}

/* False if the combiner or the initializer does anything else. `parts` gains those that the combiner sets. */
static bool run_declared(State *state, const Node *block, Values *values, GArray *parts)
{
    const Node *declarations = block->children[0];
    const GPtrArray *events = state->target->events;
    Location at[VARIABLES];
    unsigned first = events->len, time = state->clock;
    if (declarations->count != VARIABLES || node_find(block, is_callers_local, declarations))
        return false;
    for (unsigned i = 0; i < VARIABLES; i++) {
        const Variable *variable = declarations->children[i]->variable;
        Location whole = location_of_object(state, object_of_variable(state, variable), variable->type);
        at[i] = part_of(state, object_of_variable(state, variable), values->part);
        execute_statement(state, declarations->children[i]);
        if (i != OMP_PRIV)
            memory_put(state, &whole, NULL)->depth = state->target->depth;
    }
    for (unsigned i = 1; i + 2 < block->count; i++)
        execute_statement(state, block->children[i]);
    for (unsigned i = 0; i < VARIABLES; i++)
        values->before[i] = memory_peek(state, &at[i]);
    unsigned combining = events->len;
    execute_statement(state, block->children[block->count - 2]);
    values->combined = memory_peek(state, &at[OMP_OUT]);
    bool is_plain = true;
    for (unsigned i = first; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Object *object = base_object(event->at.base);
        is_plain &=
            event->kind == EVENT_USE || (event->kind <= EVENT_WRITE && object && object->is_automatic &&
                                         (object->birth > time || !object->variable));
        if (i >= combining && event->kind == EVENT_WRITE && event->at.base == at[OMP_OUT].base)
            is_plain &= add_part(state, parts, event);
    }
    g_ptr_array_set_size(state->target->events, (int)first);
    return is_plain;
}

static bool has_both(Term *const *operands, const Values *values)
{
    Term *out = values->before[OMP_OUT], *in = values->before[OMP_IN];
    return (operands[0] == out && operands[1] == in) || (operands[0] == in && operands[1] == out);
}

/* Whether the other operand is `omp_in` as it is. */
static bool takes_in(const Fold *fold, Term *value, const Values *values)
{
    Terms *terms = fold->state->terms;
    Term *out = values->before[OMP_OUT], *in = values->before[OMP_IN];
    Term *truths[] = {truth_of(fold->state, out, fold->type), truth_of(fold->state, in, fold->type)};
    for (unsigned i = 0; i < 2; i++)
        if (value == term_and(terms, truths[i], truths[1 - i]) ||
            value == term_or(terms, truths[i], truths[1 - i]))
            return true;
    return value == term_add(terms, out, in) || value == term_multiply(terms, out, in) ||
           (value->kind == TERM_SELECT && has_both(value->operands + 1, values)) ||
           (value->kind == TERM_APPLY && value->count == 2 && value->value != OP_SUBTRACT &&
            value->value != OP_DIVIDE && has_both(value->operands, values));
}

static Wide identity_of(Reduction reduction, const Type *type)
{
    return reduction == REDUCE_PRODUCT || reduction == REDUCE_AND ? 1
           : reduction == REDUCE_BIT_AND ? (type->is_signed ? -1 : type_highest(type))
           : reduction == REDUCE_MINIMUM ? type_highest(type)
           : reduction == REDUCE_MAXIMUM ? type_lowest(type)
                                         : 0;
}

/* An extreme is also kept by a first value that the original's is beyond. */
static Answer starts_neutral(const LoopQuery *query, const Object *copy, Reduction reduction,
                             const Values *values)
{
    const Type *type = values->part.type;
    bool is_extreme = reduction >= REDUCE_MINIMUM,
         is_idempotent = reduction > REDUCE_PRODUCT && reduction != REDUCE_BIT_XOR;
    if (values->before[OMP_PRIV] == values->before[OMP_ORIG] && is_idempotent)
        return ANSWER_YES;
    Location at = part_of(query->state, copy, values->part);
    const Term *original = certainly(query, memory_peek(query->state, &at));
    const Term *first = values->before[OMP_PRIV] == values->before[OMP_ORIG]
                            ? original
                            : certainly(query, values->before[OMP_PRIV]);
    if (!first || first->kind != TERM_CONSTANT)
        return ANSWER_UNSURE;
    if (!(is_extreme && type->kind == TYPE_FLOAT) && first->value == identity_of(reduction, type))
        return ANSWER_YES;
    if (!is_idempotent)
        return ANSWER_NO;
    if (!is_extreme || !original || original->kind != TERM_CONSTANT)
        return ANSWER_UNSURE;
    return (reduction == REDUCE_MAXIMUM ? first->value <= original->value : first->value >= original->value)
               ? ANSWER_YES
               : ANSWER_NO;
}

static DeclaredReduction read_part(const LoopQuery *query, const Object *copy, GArray *parts, unsigned at)
{
    State *state = query->state;
    const Node *block = copy->item->clause->declared;
    Values values = {.part = g_array_index(parts, Part, at)};
    const Type *type = values.part.type;
    unsigned trail = state->trail->len;
    DeclaredReduction declared = {REDUCE_NONE, false, ANSWER_UNSURE};

    bool is_plain = run_declared(state, block, &values, parts);
    memory_undo(state, trail);
    if (!is_plain)
        return declared;
    Term *out = values.before[OMP_OUT], *in = values.before[OMP_IN];
    Fold fold = {state, address_base(out->operands[0]), type, NULL};
    Term *value = without_rounding(&fold, values.combined),
         *inner = value->kind == TERM_WRAP && value->type->size >= type->size ? value->operands[0] : value;
    declared.combiner = takes_in(&fold, inner, &values) ? fold_value(&fold, value, out) : REDUCE_NONE;
    declared.is_other =
        inner == in || inner == out ||
        (inner->kind == TERM_SUM && inner->count == 2 && has_both(inner->operands, &values) &&
         declared.combiner == REDUCE_NONE) ||
        (inner->kind == TERM_APPLY && inner->value == OP_SUBTRACT && has_both(inner->operands, &values));
    if (declared.combiner != REDUCE_NONE)
        declared.is_neutral = starts_neutral(query, copy, declared.combiner, &values);
    return declared;
}

/* The members of a struct must all be combined by one operator. */
DeclaredReduction read_declared(const LoopQuery *query, const Group *group)
{
    const Object *copy = group->object;
    const Node *block = copy->item->clause->declared;
    const DeclaredReduction unknown = {REDUCE_NONE, false, ANSWER_UNSURE};
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    bool is_plain = block && copy->variable && copy->variable->type->kind != TYPE_ARRAY &&
                    types_are_alike(copy->variable->type, block->children[0]->children[0]->variable->type);
    for (unsigned i = 0; is_plain && i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        is_plain = !access->is_write || add_part(query->state, parts, access->event);
    }
    unsigned written = parts->len;
    DeclaredReduction all = is_plain && written > 0 ? read_part(query, copy, parts, 0) : unknown;
    for (unsigned i = 1; i < parts->len && all.is_neutral == ANSWER_YES; i++) {
        DeclaredReduction part = read_part(query, copy, parts, i);
        bool is_lost = part.is_other && i < written;
        all = part.combiner == all.combiner || is_lost ? part : unknown;
    }
    return all;
}
