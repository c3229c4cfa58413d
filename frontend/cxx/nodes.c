#include "frontend/cxx/lowering.h"

#include <string.h>

static Type *basic_type(Lowering *lowering, TypeKind kind, const char *name, int64_t size, bool is_signed)
{
    Type type = {.kind = kind, .name = name, .size = size, .is_signed = is_signed, .count = -1};
    return arena_copy(lowering->arena, &type, sizeof type);
}

void make_basic_types(Lowering *lowering)
{
    BasicTypes *types = &lowering->types;
    types->nothing = basic_type(lowering, TYPE_VOID, "void", -1, false);
    types->address = pointer_type(lowering, types->nothing);
    types->truth = basic_type(lowering, TYPE_BOOL, "bool", 1, false);
    types->character = basic_type(lowering, TYPE_INTEGER, "char", 1, true);
    types->integer = basic_type(lowering, TYPE_INTEGER, "int", 4, true);
    types->offset = basic_type(lowering, TYPE_INTEGER, "long", types->address->size, true);
    types->size = basic_type(lowering, TYPE_INTEGER, "unsigned long", types->address->size, false);
    types->random = arena_copy(lowering->arena, types->size, sizeof *types->size);
    types->random->is_random = true;
    types->function = basic_type(lowering, TYPE_FUNCTION, "void", -1, false);
}

Type *pointer_type(Lowering *lowering, Type *element)
{
    Type *pointer = g_hash_table_lookup(lowering->pointers, element);
    if (!pointer)
        g_hash_table_insert(lowering->pointers, element, pointer = pointer_to(lowering->reader, element));
    return pointer;
}

Type *reference_type(Lowering *lowering, Type *element)
{
    Type *reference = pointer_to(lowering->reader, element);
    reference->is_reference = true;
    return reference;
}

Type *array_type(Lowering *lowering, Type *element, int64_t count)
{
    Type type = {.kind = TYPE_ARRAY, .size = element->size * count, .element = element, .count = count};
    return arena_copy(lowering->arena, &type, sizeof type);
}

Site site_at(Lowering *lowering, CXCursor cursor)
{
    return (Site){lowering, reader_node(lowering->reader, NODE_EMPTY, cursor, 0), NULL};
}

Site site_beside(const Site *site)
{
    return (Site){site->lowering, site->at, NULL};
}

void run(Site *site, Node *step)
{
    site->steps = site->steps || !step ? site->steps : arena_list(site->lowering->arena);
    if (step)
        g_ptr_array_add(site->steps, step);
}

Node *site_block(Site *site)
{
    const GPtrArray *steps = g_steal_pointer(&site->steps);
    Node *block = made(site, NODE_BLOCK, NULL, steps ? (Node **)steps->pdata : NULL, steps ? steps->len : 0);
    block->is_implicit = true;
    return block;
}

Node *site_value(Site *site, Node *value)
{
    Type *nothing = site->lowering->types.nothing;
    if (!site->steps)
        return value ? value : made(site, NODE_CAST, nothing, NODES(number(site, 0, NULL)));
    if (!value && site->steps->len == 1 && ((const Node *)site->steps->pdata[0])->type)
        return ((GPtrArray *)g_steal_pointer(&site->steps))->pdata[0];
    run(site, value ? value : made(site, NODE_EMPTY, NULL, NULL, 0));
    return made(site, NODE_BLOCK_VALUE, value ? decayed_type(site->lowering->reader, value->type) : nothing,
                NODES(site_block(site)));
}

Node *site_object(Site *site, Node *lvalue)
{
    return site->steps ? pointee(site, site_value(site, address_of(site, lvalue))) : lvalue;
}

Node *placed(const Site *site, Node *node)
{
    node->place = site->at->place;
    node->end = site->at->end;
    node->from_macro = site->at->from_macro;
    return node;
}

Node *made(const Site *site, NodeKind kind, Type *type, Node *const *children, unsigned count)
{
    Arena *arena = site->lowering->arena;
    Node *node = ARENA_NEW(arena, Node, 1);
    *node = (Node){.kind = kind, .type = type, .count = count, .children = ARENA_NEW(arena, Node *, count)};
    for (unsigned i = 0; i < count; i++)
        node->children[i] = children[i];
    return placed(site, node);
}

/* An int, unless the type says otherwise. */
Node *number(const Site *site, Wide value, Type *type)
{
    bool is_integer = type && type_is_integer(type);
    Node *node = made(site, NODE_INTEGER, is_integer ? type : site->lowering->types.integer, NULL, 0);
    node->value = value;
    node->text = arena_printf(site->lowering->arena, "%lld", (long long)value);
    node->from_macro = true;
    return type && !is_integer ? cast_to(site, node, type) : node;
}

Node *use(const Site *site, Variable *variable)
{
    Node *node = made(site, NODE_VARIABLE, variable->type, NULL, 0);
    node->variable = variable;
    return node;
}

Node *cast_to(const Site *site, Node *value, Type *type)
{
    const Type *from = value->type;
    if (from->element ? from->element == type->element
                      : types_are_alike(from, type) && (type_is_scalar(type) || type->kind == TYPE_RECORD ||
                                                        g_strcmp0(from->name, type->name) == 0))
        return value;
    Node *cast = made(&(Site){site->lowering, value, NULL}, NODE_CAST, type, NODES(value));
    cast->is_implicit = true;
    return cast;
}

Node *value_of(const Site *site, Node *lvalue)
{
    Node *cast = made(site, NODE_CAST, decayed_type(site->lowering->reader, lvalue->type), NODES(lvalue));
    cast->is_implicit = true;
    return cast;
}

Node *unary(const Site *site, Operator op, Node *operand)
{
    Node *node =
        made(site, NODE_UNARY, op == OP_NOT ? site->lowering->types.truth : operand->type, NODES(operand));
    node->op = op;
    return node;
}

/* The lowering computes only with sizes, pointers, and operands of one type. */
static Type *common_type(const BasicTypes *types, Type *left, Type *right)
{
    if (type_is_integer(left) && type_is_integer(right))
        return types_are_alike(left, right) && left->size >= types->integer->size ? left : types->offset;
    return left->kind == TYPE_OTHER || (right->kind != TYPE_OTHER && !type_is_integer(left)) ? left : right;
}

Node *binary(const Site *site, Operator op, Node *left, Node *right)
{
    const BasicTypes *types = &site->lowering->types;
    Type *type = right->type;
    if (op != OP_COMMA && (left->type->element || right->type->element)) {
        type = left->type->element && right->type->element
                   ? types->offset
                   : pointer_type(site->lowering, (left->type->element ? left : right)->type->element);
    } else if (op != OP_COMMA) {
        type = common_type(types, left->type, right->type);
        left = cast_to(site, left, type);
        right = cast_to(site, right, type);
    }
    Node *node =
        made(site, NODE_BINARY, op >= OP_LESS && op <= OP_OR ? types->truth : type, NODES(left, right));
    node->op = op;
    return node;
}

Node *assigned(const Site *site, Node *target, Node *value)
{
    return made(site, NODE_ASSIGN, target->type,
                NODES(as_object(site, target), cast_to(site, value, target->type)));
}

Node *chosen(const Site *site, Node *test, Node *then, Node *otherwise)
{
    return made(site, NODE_CONDITIONAL, then->type, NODES(test, then, otherwise));
}

Node *subscripted(const Site *site, Node *array, Node *index)
{
    return made(site, NODE_INDEX, array->type->element, NODES(array, index));
}

Node *pointee(const Site *site, Node *pointer)
{
    if (pointer->op == OP_ADDRESS && pointer->children[0]->type == pointer->type->element)
        return pointer->children[0];
    Node *node = made(site, NODE_UNARY, pointer->type->element, NODES(pointer));
    node->op = OP_DEREFERENCE;
    return node;
}

Node *member_at(const Site *site, Node *object, Field *field, Type *type)
{
    object = (Node *)node_unwrapped(as_object(site, object));
    Node *node =
        made(site, NODE_MEMBER, type, NODES(object->op == OP_DEREFERENCE ? object->children[0] : object));
    node->field = field;
    return node;
}

/* It stands where its object does. */
Node *hidden_member(const Site *site, Node *object, const char *name, Type *type, int64_t offset)
{
    Lowering *lowering = site->lowering;
    const char *record = object->type->name ? object->type->name : "";
    g_autofree char *key = g_strdup_printf("%s.%s %" G_GINT64_FORMAT, record, name, type->size);
    Field *field = g_hash_table_lookup(lowering->intrinsics, key);
    if (!field || field->offset != offset) {
        field = ARENA_NEW(lowering->arena, Field, 1);
        *field =
            (Field){.name = name, .record = record, .offset = offset, .size = type->size, .is_hidden = true};
        g_hash_table_insert(lowering->intrinsics, g_steal_pointer(&key), field);
    }
    return member_at(&(Site){lowering, object, NULL}, object, field, type);
}

Node *bytes_of(const Site *site, Node *count, const Type *element)
{
    Type *size = site->lowering->types.size;
    return binary(site, OP_MULTIPLY, cast_to(site, count, size), number(site, MAX(element->size, 1), size));
}

/* It may run any of the program's functions, by ways that the tree does not show. */
Node *opaque(const Site *site, const char *what, Node *const *parts, unsigned count)
{
    Node *node = made(site, NODE_OPAQUE, site->lowering->types.nothing, parts, count);
    node->text = what;
    site->lowering->reader->program->has_hidden_uses = true;
    return node;
}

Node *intrinsic(const Site *site, const char *symbol, const char *name, Type *result, Node *const *arguments,
                unsigned count)
{
    Lowering *lowering = site->lowering;
    GPtrArray *functions = lowering->reader->program->functions;
    g_autofree char *key = g_strconcat(symbol, " ", name, NULL);
    Function *function = g_hash_table_lookup(lowering->intrinsics, key);
    if (!function) {
        function = ARENA_NEW(lowering->arena, Function, 1);
        *function = (Function){.name = arena_printf(lowering->arena, "%s", name ? name : symbol),
                               .symbol = name ? arena_printf(lowering->arena, "%s", symbol) : NULL,
                               .index = functions->len,
                               .result = result,
                               .parameters = arena_list(lowering->arena),
                               .is_library = true};
        g_ptr_array_add(functions, function);
        g_hash_table_insert(lowering->intrinsics, g_steal_pointer(&key), function);
    }
    Node *call = made(site, NODE_CALL, result, NULL, 0);
    call->count = count + 1;
    call->children = ARENA_NEW(lowering->arena, Node *, count + 1);
    call->children[0] = made(site, NODE_FUNCTION, lowering->types.function, NULL, 0);
    call->children[0]->function = function;
    for (unsigned i = 0; i < count; i++)
        call->children[i + 1] = arguments[i];
    return call;
}

/* [expr.ass], [expr.pre.incr], [expr.comma] and [expr.cond] make more of them than C does. */
bool is_lvalue(const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_INDEX:
    case NODE_STRING:
    case NODE_ASSIGN:
        return true;
    case NODE_MEMBER:
        return node->children[0]->type->element || is_lvalue(node->children[0]);
    case NODE_PAREN:
        return is_lvalue(node->children[0]);
    case NODE_UNARY:
        return node->op == OP_DEREFERENCE || node->op == OP_PRE_INCREMENT || node->op == OP_PRE_DECREMENT;
    case NODE_BINARY:
        return node->op == OP_COMMA && is_lvalue(node->children[1]);
    case NODE_CONDITIONAL:
        return is_lvalue(node->children[1]) && is_lvalue(node->children[2]);
    default:
        return false;
    }
}

Node *address_of(const Site *site, Node *node)
{
    Site own = {site->lowering, node, NULL};
    if (node->kind == NODE_FUNCTION)
        return node;
    if (node->kind == NODE_PAREN)
        return address_of(site, node->children[0]);
    if (!is_lvalue(node) || (node->field && node->field->is_bit_field))
        return site_value(&own, address_of(&own, held(&own, node)));
    if (node->op == OP_DEREFERENCE && node->children[0]->type->kind == TYPE_POINTER)
        return node->children[0];
    if (node->kind == NODE_CONDITIONAL)
        return chosen(&own, node->children[0], address_of(site, node->children[1]),
                      address_of(site, node->children[2]));
    if (node->kind == NODE_BINARY)
        return binary(&own, OP_COMMA, node->children[0], address_of(site, node->children[1]));
    if (node->kind == NODE_ASSIGN || node_is_step(node)) {
        node->children[0] = stable_object(&own, node->children[0]);
        run(&own, node);
        return site_value(&own, address_of(&own, again(&own, node->children[0])));
    }
    Node *address = made(&own, NODE_UNARY, pointer_type(site->lowering, node->type), NODES(node));
    address->op = OP_ADDRESS;
    return address;
}

Node *as_object(const Site *site, Node *node)
{
    const Node *inner = node_unwrapped(node);
    bool is_of_cxx = inner->kind == NODE_ASSIGN || inner->kind == NODE_BINARY ||
                     inner->kind == NODE_CONDITIONAL || node_is_step(inner);
    return is_of_cxx && is_lvalue(node) ? pointee(&(Site){site->lowering, node, NULL}, address_of(site, node))
                                        : node;
}

Variable *hidden_variable(Lowering *lowering, const char *name, Type *type)
{
    Variable *variable = new_variable(lowering->reader, name, type, STORAGE_AUTOMATIC);
    variable->is_hidden = variable->is_defined = true;
    return variable;
}

Node *declaration_of(const Site *site, Variable *variable, Node *initializer)
{
    Node *node = made(site, NODE_DECLARE, NULL, NODES(initializer));
    node->variable = variable;
    variable->declaration = node;
    variable->initializer = initializer ? initializer : variable->initializer;
    return node;
}

Node *declared(Site *site, Variable *variable, Node *initializer)
{
    run(site, made(site, NODE_DECLARATIONS, NULL, NODES(declaration_of(site, variable, initializer))));
    return use(initializer ? &(Site){site->lowering, initializer, NULL} : site, variable);
}

Node *held(Site *site, Node *value)
{
    Type *type = value->kind == NODE_LIST ? value->type : decayed_type(site->lowering->reader, value->type);
    if (type->is_owner) /* a copy is no container's */
        type = type->element ? pointer_type(site->lowering, type->element) : site->lowering->types.size;
    return declared(site, hidden_variable(site->lowering, "a temporary", type), value);
}

static bool has_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_ASSIGN || node->kind == NODE_CALL || node->kind >= NODE_LIST ||
           node_is_step(node);
}

Node *stable_value(Site *site, Node *value)
{
    return node_find(value, has_effect, NULL) ? held(site, value) : value;
}

Node *stable_object(Site *site, Node *lvalue)
{
    if (!node_find(lvalue, has_effect, NULL))
        return as_object(site, lvalue);
    return pointee(&(Site){site->lowering, lvalue, NULL}, held(site, address_of(site, lvalue)));
}

Node *again(const Site *site, const Node *stable)
{
    Lowering *lowering = site->lowering;
    Node *copy = arena_copy(lowering->arena, stable, sizeof *stable);
    copy->children = ARENA_NEW(lowering->arena, Node *, stable->count);
    for (unsigned i = 0; i < stable->count; i++)
        copy->children[i] = again(site, stable->children[i]);
    if (lowering->body.members && g_hash_table_contains(lowering->body.members, stable))
        g_hash_table_add(lowering->body.members, copy);
    return copy;
}

Node *begin_repeat(Site *site, Site *body)
{
    Type *type = site->lowering->types.offset;
    *body = site_beside(site);
    return declared(site, hidden_variable(site->lowering, "an index", type), number(site, 0, type));
}

void end_repeat(Site *site, Site *body, const Node *index, Node *count)
{
    run(body, unary(site, OP_POST_INCREMENT, again(site, index)));
    Node *test = binary(site, OP_LESS, again(site, index), held(site, count));
    run(site, made(site, NODE_WHILE, NULL, NODES(NULL, test, NULL, site_block(body))));
}

void run_if(Site *site, Node *test, Site *body)
{
    if (body->steps)
        run(site, made(site, NODE_IF, NULL, NODES(test, site_block(body), NULL)));
}
