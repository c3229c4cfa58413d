#include "analysis/execute/initializer.h"

#include "analysis/execute/expression.h"
#include "analysis/facts/call_targets.h"
#include "analysis/facts/list_items.h"
#include "analysis/memory/operators.h"

enum { MAX_ENTRIES = 4096, MAX_FUNCTIONS = 32 };

static bool is_computed(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_VARIABLE || node->kind == NODE_CALL || node->kind == NODE_OPAQUE ||
           node->kind == NODE_BLOCK_VALUE || node->kind == NODE_SIZEOF || node->kind == NODE_INDEX ||
           node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE;
}

static Term *constant_value(State *state, const Node *node, const Type *type)
{
    if (!node->type || !(type_is_scalar(node->type) || node->kind == NODE_FUNCTION) ||
        node->kind == NODE_LIST || node_find(node, is_computed, NULL))
        return NULL;
    Term *guard = state->guard;
    state->guard = state->terms->yes;
    Term *value = convert(state, evaluate(state, node), node->type, type);
    state->guard = guard;
    return value;
}

/* A table without entries stands for an initialiser that is not a plain list of integers. */
static Table *read_table(State *state, const Variable *variable)
{
    const Node *list = variable->initializer;
    int64_t count = variable->type->count;
    Table *table = ARENA_NEW(state->arena, Table, 1);
    if (list->kind != NODE_LIST || list->is_implicit || count < 1 || count > MAX_ENTRIES ||
        list->count > count)
        return table;
    table->entries = ARENA_NEW(state->arena, Wide, count);
    for (unsigned i = 0; i < count; i++) {
        const Term *entry = i < list->count
                                ? constant_value(state, list->children[i], variable->type->element)
                                : state->terms->no;
        if (!entry || entry->kind != TERM_CONSTANT)
            return table;
        table->entries[i] = entry->value;
        table->low = i == 0 ? entry->value : MIN(table->low, entry->value);
        table->high = i == 0 ? entry->value : MAX(table->high, entry->value);
    }
    table->count = (unsigned)count;
    return table;
}

static bool is_same_scalar(const Type *a, const Type *b)
{
    return types_are_alike(a, b) && type_is_scalar(a);
}

static Term *listed_value(State *state, const Node *list, Wide offset, const Type *type)
{
    int at = list->kind == NODE_LIST ? item_setting(list, offset, type) : ITEM_UNKNOWN;
    if (at < 0)
        return at == ITEM_NONE ? convert(state, state->terms->no, &type_int, type) : NULL;
    const Node *item = list->children[at], *value = item_value(item);
    if (is_inner_list(item))
        return listed_value(state, value, offset - item->offset, type);
    return constant_value(state, value, type);
}

/* A choice among the functions of a table, by the offset. No function lies outside of it. */
static Term *listed_function(State *state, const Node *list, const Location *at)
{
    Terms *terms = state->terms;
    Term *offset = location_offset(state, at), *choice = terms->no;
    if (offset->kind == TERM_CONSTANT)
        return listed_value(state, list, offset->value, at->type);
    Wide stride = sum_divisor(offset), size = list->type->size;
    if (stride < at->size || size / stride > MAX_FUNCTIONS)
        return NULL;
    for (Wide place = (sum_constant(offset) % stride + stride) % stride; place < size; place += stride) {
        Term *is_there = term_equal(terms, offset, term_constant(terms, place));
        Term *entry = is_there == terms->no ? choice : listed_value(state, list, place, at->type);
        if (!entry)
            return NULL;
        choice = term_select(terms, is_there, entry, choice);
    }
    return choice;
}

Term *constant_at(State *state, const Location *at)
{
    Object *object = base_object(at->base);
    const Variable *variable = object ? object->variable : NULL;
    if (object && object->points_to)
        return object->points_to;
    if (!variable || !variable->initializer || at->is_volatile || variable->is_unusual || variable->is_weak ||
        at->size < 0 || !(variable->type->is_const || !state->usage->variables[variable->index].is_written))
        return NULL;
    const Type *type = variable->type;
    if (!type_is_scalar(type) && points_to_function(at->type) && !at->is_punned)
        return listed_function(state, variable->initializer, at);
    if (type->kind != TYPE_ARRAY)
        return !object->is_automatic && at->address == at->base && is_same_scalar(at->type, type)
                   ? constant_value(state, variable->initializer, type)
                   : NULL;
    Term *offset = location_offset(state, at);
    if (!is_same_scalar(at->type, type->element) || !type_is_integer(type->element) || at->is_bit_field ||
        sum_divisor(offset) % at->size != 0 || sum_constant(offset) % at->size != 0)
        return NULL;
    if (!object->table) {
        object->table = read_table(state, variable);
        terms_note_link(state->terms, &object->table);
    }
    Term *index = sum_divided(state->terms, offset, at->size);
    return object->table->count > 0
               ? term_apply(state->terms, APPLY_TABLE, at->type, object->table, &index, 1)
               : NULL;
}
