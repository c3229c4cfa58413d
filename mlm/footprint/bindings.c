/* What each location holds at this point of the walk. */
#include "mlm/footprint/walk.h"

enum { MAX_LOOKING_BACK = 4, MAX_CHANGES = 64 };

const Binding *binding_at(const Walk *walk, const Location *location)
{
    return g_hash_table_lookup(walk->bindings, location);
}

void rebind(Walk *walk, const Location *location, Binding binding)
{
    walk->undo = walk->undo ? walk->undo : g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_append_vals(walk->undo, &(Change){location, binding_at(walk, location)}, 1);
    g_hash_table_insert(walk->bindings, (void *)location,
                        arena_copy(walk->forms.arena, &binding, sizeof binding));
}

GArray *take_back(Walk *walk, unsigned mark)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = walk->undo->len; i-- > mark;) {
        Change change = g_array_index(walk->undo, Change, i);
        if (g_hash_table_add(seen, (void *)change.location))
            g_array_append_vals(changes, &(Change){change.location, binding_at(walk, change.location)}, 1);
        g_hash_table_insert(walk->bindings, (void *)change.location, (void *)change.binding);
    }
    g_array_set_size(walk->undo, mark);
    walk->work += changes->len;
    return changes;
}

/* Of two pointers, the first stands for both. */
static Binding joined(Walk *walk, const Binding *one, const Binding *other, const Form *test)
{
    Operand value = one->value.target || !other ? one->value : other->value;
    if (one->value.number && (!other || other->value.number != one->value.number))
        value.number =
            form_apply(&walk->forms, OP_NONE,
                       other && other->value.number
                           ? form_apply(&walk->forms, OP_NONE, one->value.number, other->value.number)
                           : one->value.number,
                       test);
    return (Binding){value, one->is_set && other && other->is_set};
}

void join_branches(Walk *walk, GArray *first, GArray *second, const Form *test)
{
    g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; second && i < second->len; i++)
        g_hash_table_insert(others, (void *)g_array_index(second, Change, i).location,
                            (void *)g_array_index(second, Change, i).binding);
    for (unsigned i = 0; first && i < first->len; i++) {
        Change change = g_array_index(first, Change, i);
        const Binding *other = g_hash_table_lookup(others, change.location);
        g_hash_table_remove(others, change.location);
        rebind(walk, change.location,
               second ? joined(walk, change.binding, other ? other : binding_at(walk, change.location), test)
                      : *change.binding);
    }
    for (unsigned i = 0; second && i < second->len; i++) {
        Change change = g_array_index(second, Change, i);
        if (g_hash_table_contains(others, change.location))
            rebind(walk, change.location,
                   first ? joined(walk, change.binding, binding_at(walk, change.location), test)
                         : *change.binding);
    }
}

static bool is_own(const Walk *walk, const Variable *variable)
{
    if (!variable_is_local(variable) || walk->looking_back > 0)
        return false;
    return walk->frames->len > 0 ||
           (variable->declaration &&
            node_contains(walk->loop->node->children[LOOP_BODY], variable->declaration));
}

const Location *variable_location(Walk *walk, const Variable *variable)
{
    return location_step(&walk->forms, NULL, is_own(walk, variable) ? STEP_OWN : STEP_VARIABLE, variable);
}

/* What a caller in sight passes for the parameter, if it passes the same array for another one too. */
static const Node *aliased_argument(const Function *function, const Variable *parameter)
{
    unsigned index = 0;
    if (!function->calls || !g_ptr_array_find(function->parameters, parameter, &index))
        return NULL;
    for (unsigned i = 0; i < MIN(function->calls->len, MAX_LOOKING_BACK); i++) {
        const Node *call = function->calls->pdata[i];
        bool is_own_call = node_contains(function->body, call);
        for (unsigned j = 1; j < call->count && index + 1 < call->count && !is_own_call; j++)
            for (unsigned k = 1; k < j; k++)
                if (call->children[j]->type->element && call->children[k]->type->element &&
                    node_origin(call->children[j]) &&
                    node_origin(call->children[j]) == node_origin(call->children[k]))
                    return call->children[index + 1];
    }
    return NULL;
}

/* The value that a variable has throughout the loop, if one assignment gives it; else NULL. */
static const Node *value_before(const Walk *walk, const Variable *variable, bool *is_changed)
{
    const Node *loop = walk->loop->node, *value = NULL;
    unsigned count = 0, all = variable->changes ? variable->changes->len : 0;
    for (unsigned i = 0; i < MIN(all, MAX_CHANGES); i++) {
        const Node *change = variable->changes->pdata[i];
        if (change->kind == NODE_DECLARE && !change->children[0])
            continue;
        *is_changed |= node_contains(loop, change);
        bool is_before = !variable_is_local(variable) || change->last < loop->first;
        value = is_before && change->op == OP_NONE ? change->children[change->count - 1] : NULL;
        count++;
    }
    if (all > MAX_CHANGES || *is_changed || count > 1 || variable->type->is_volatile)
        return NULL;
    if (variable->storage == STORAGE_PARAMETER)
        return count == 0 && variable->type->kind == TYPE_POINTER
                   ? aliased_argument(walk->loop->function, variable)
                   : NULL;
    return variable_is_local(variable) || (value && value->parent->kind == NODE_DECLARE) ? value : NULL;
}

static Operand look_back(Walk *walk, const Node *value)
{
    unsigned mark = walk->undo->len;
    walk->looking_back++;
    Operand operand = footprint_expression(walk, value);
    walk->looking_back--;
    g_array_unref(take_back(walk, mark));
    return operand;
}

static bool is_call(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL && !(callee_of(node) && g_str_has_prefix(callee_of(node)->name, "omp_"));
}

Operand content_of(Walk *walk, const Location *location, const Type *type)
{
    const Binding *binding = walk->looking_back ? NULL : binding_at(walk, location);
    bool is_pointer = type->kind == TYPE_POINTER, is_changed = false;
    if (!is_pointer && !type_is_integer(type))
        return (Operand){0};
    if (binding && (is_pointer ? binding->value.target != NULL : binding->value.number != NULL))
        return binding->value;
    Forms *forms = &walk->forms;
    const Node *before =
        location->step == STEP_VARIABLE ? value_before(walk, location->subject, &is_changed) : NULL;
    Operand known = before && walk->looking_back < MAX_LOOKING_BACK && !node_find(before, is_call, NULL)
                        ? look_back(walk, before)
                        : (Operand){0};
    const Form *content = form_atom(forms, (Atom){.kind = ATOM_CONTENT, .location = location});
    if (!is_pointer)
        known = (Operand){.number = known.number ? known.number : content};
    else if (!known.target)
        known = (Operand){
            .target = location_step(forms, location_step(forms, location, STEP_FOLLOW, NULL), STEP_INDEX,
                                    is_changed && !walk->looking_back ? content : form_of_number(forms, 0))};
    if (location->step == STEP_VARIABLE && !binding && !is_changed && !walk->looking_back)
        g_hash_table_insert(walk->bindings, (void *)location,
                            arena_copy(forms->arena, &(Binding){known, false}, sizeof(Binding)));
    return known;
}
