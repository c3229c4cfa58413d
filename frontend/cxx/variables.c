/* Variables: their names, and their declarations. */
#include "frontend/cxx/library/library.h"

#include <string.h>

static void *key_of(CXCursor declaration)
{
    return (void *)clang_getCanonicalCursor(declaration).data[0];
}

static bool is_automatic(CXCursor declaration)
{
    return declaration.kind == CXCursor_ParmDecl || clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1;
}

Variable *lower_variable(Lowering *lowering, CXCursor declaration)
{
    unsigned known = lowering->reader->program->variables->len;
    Variable *variable = read_variable(lowering->reader, declaration);
    if (variable_is_local(variable) && lowering->body.locals)
        g_hash_table_insert(lowering->body.locals, key_of(declaration), variable);
    if (variable->index < known || variable_is_local(variable))
        return variable;
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    if (!kind_is_function(scope.kind))
        variable->symbol = mangled_name(lowering, declaration);
    else if (variable->storage == STORAGE_STATIC && clang_getCursorLinkage(scope) == CXLinkage_External)
        /* All the files that have such a function share the variable. */
        variable->has_hidden_uses = clang_Cursor_isFunctionInlined(scope) ||
                                    !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(scope));
    return variable;
}

Node *variable_object(Site *site, Variable *variable)
{
    return variable->type->is_reference ? pointee(site, use(site, variable)) : use(site, variable);
}

static Node *constant_named(Lowering *lowering, CXCursor cursor, CXCursor declaration)
{
    const Type *type = type_of(lowering, declaration);
    /* libclang gives an instance of a variable template no kind of its own. */
    bool is_variable = declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_UnexposedDecl;
    bool is_constant = is_variable && type->is_const && !type->is_volatile;
    return is_constant && (type_is_integer(type) || type->kind == TYPE_FLOAT)
               ? lower_constant(lowering, cursor)
               : NULL;
}

/* A constant of another function needs no capture ([basic.def.odr]). */
static Node *local_named(Site *site, CXCursor cursor, CXCursor declaration)
{
    Lowering *lowering = site->lowering;
    const Body *body = &lowering->body;
    Variable *variable = body->locals ? g_hash_table_lookup(body->locals, key_of(declaration)) : NULL;
    if (!variable && body->captures)
        variable = g_hash_table_lookup(body->captures, cursor_name(lowering, declaration));
    return variable ? variable_object(site, variable) : constant_named(lowering, cursor, declaration);
}

Node *lower_name(Lowering *lowering, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    Site site = site_at(lowering, cursor);
    Node *node = NULL;
    if (kind_is_function(declaration.kind) &&
        (declaration.kind == CXCursor_FunctionDecl || clang_CXXMethod_isStatic(declaration))) {
        node = made(&site, NODE_FUNCTION, lowering->types.function, NULL, 0);
        node->function = read_function(lowering->reader, declaration);
    } else if (declaration.kind == CXCursor_EnumConstantDecl) {
        node = lower_constant(lowering, cursor);
    } else if (!clang_isDeclaration(declaration.kind) && cursor.kind == CXCursor_DeclRefExpr &&
               !clang_Cursor_isNull(child_at(cursor, -1))) {
        /* A template's parameter holds its argument. */
        node = placed(&site, lower(lowering, child_at(cursor, -1)));
    } else if (declaration.kind == CXCursor_VarDecl && !is_automatic(declaration)) {
        node = constant_named(lowering, cursor, declaration);
        node = node ? node : variable_object(&site, lower_variable(lowering, declaration));
    } else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl ||
               declaration.kind == CXCursor_UnexposedDecl) {
        node = local_named(&site, cursor, declaration);
    }
    if (node)
        return node;
    node =
        opaque(&site, arena_printf(lowering->arena, "the name `%s`", cursor_name(lowering, cursor)), NULL, 0);
    node->type = decayed_type(lowering->reader, type_of(lowering, cursor));
    return node;
}

/* Declarations are a list of nothing else, so the steps become the initialiser of a hidden variable. */
static void add_steps(Site *site, GPtrArray *nodes)
{
    Lowering *lowering = site->lowering;
    if (site->steps)
        g_ptr_array_add(
            nodes, declaration_of(site, hidden_variable(lowering, "a temporary", lowering->types.integer),
                                  site_value(site, number(site, 0, NULL))));
}

static void declare_object(Site *site, Variable *variable, CXCursor value, GPtrArray *nodes)
{
    Lowering *lowering = site->lowering;
    g_ptr_array_add(nodes, declaration_of(site, variable, NULL));
    if (!is_blank(lowering, variable->type, value))
        initialize(site, use(site, variable), value);
    add_steps(site, nodes);
}

/* A temporary that is bound to it lives as long as it does ([class.temporary]). One of which only a member
 * is bound does too, which is not followed. */
static Node *bound_value(Site *site, Variable *reference, CXCursor value, GPtrArray *nodes)
{
    Lowering *lowering = site->lowering;
    CXCursor inner = without_wrappers(value);
    while (inner.kind == CXCursor_UnexposedExpr && canonical_type(inner).kind == CXType_Record &&
           canonical_type(child_at(inner, 0)).kind == CXType_Record)
        inner = without_wrappers(child_at(inner, 0));
    Type *type = type_of(lowering, inner);
    if (!is_plain(lowering, type) && (makes_object(lowering, inner) || inner.kind == CXCursor_InitListExpr ||
                                      inner.kind == CXCursor_LambdaExpr)) {
        Variable *object = hidden_variable(lowering, reference->name, type);
        g_hash_table_add(lowering->scoped, object);
        declare_object(site, object, inner, nodes);
        return address_of(site,
                          as_base(site, use(site, object), class_of(lowering, reference->type->element)));
    }
    GArray *outer = lowering->body.temporaries;
    lowering->body.temporaries = g_array_new(FALSE, FALSE, sizeof(Temporary));
    Node *address = address_of(
        site, lower(lowering, inner.kind == CXCursor_InitListExpr && type_is_scalar(type) ? child_at(inner, 0)
                                                                                          : value));
    if (lowering->body.temporaries->len > 0 && inner.kind != CXCursor_CallExpr)
        address = binary(site, OP_COMMA, opaque(site, "the lifetime of this temporary", NULL, 0), address);
    address = with_temporaries(lowering, address);
    lowering->body.temporaries = outer;
    return address;
}

static void declare_local(Site *site, Variable *variable, CXCursor declaration, GPtrArray *nodes)
{
    Lowering *lowering = site->lowering;
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    variable->is_defined |= !clang_Cursor_isNull(value);
    if (clang_Cursor_isNull(value) ||
        (!variable->type->is_reference && !is_built_in_place(lowering, variable->type, value)))
        read_declaration(lowering->reader, declaration, nodes);
    else if (variable->type->is_reference)
        g_ptr_array_add(nodes, declaration_of(site, variable, bound_value(site, variable, value, nodes)));
    else
        declare_object(site, variable, value, nodes);
}

static bool runs_code(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node_is_step(node) ||
           node->kind == NODE_OPAQUE || node->kind == NODE_BLOCK_VALUE ||
           (node->kind == NODE_VARIABLE && variable_is_local(node->variable));
}

static bool runs_own_code(const Node *node, const void *variable)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    const Variable *target =
        node->kind == NODE_ASSIGN || node_is_step(node) ? node_origin(node->children[0]) : NULL;
    return node->kind == NODE_OPAQUE || (node->kind == NODE_CALL && !(callee && callee->is_library)) ||
           (target && target != variable && !target->is_hidden);
}

static bool names_local(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_VARIABLE && variable_is_local(node->variable) && !node->variable->is_hidden;
}

/* A NodeTest that passes none. */
static bool note_hidden_use(const Node *node, const void *program)
{
    if (node->kind == NODE_VARIABLE && !variable_is_local(node->variable))
        node->variable->has_hidden_uses |= !node->type->is_const || !type_is_scalar(node->type);
    ((Program *)program)->has_hidden_uses |= node->kind == NODE_FUNCTION && !node->function->is_library;
    return false;
}

/* It is initialised once, before `main` or when control first gets there, and safely so
 * ([basic.start.dynamic], [stmt.dcl]). Its first value is then not known. What else that does happens unseen,
 * or in any iteration. */
static void declare_static(Site *site, Variable *variable, CXCursor declaration, GPtrArray *nodes)
{
    Lowering *lowering = site->lowering;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    declare_local(site, variable, declaration, own);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (unsigned i = 0; i < own->len; i++)
        if (((const Node *)own->pdata[i])->children[0])
            g_ptr_array_add(steps, ((const Node *)own->pdata[i])->children[0]);
    Node *code = made(site, NODE_OPAQUE, variable->type, (Node **)steps->pdata, steps->len);
    bool is_dynamic = false;
    for (unsigned i = 0; i < steps->len; i++)
        is_dynamic |= node_find(steps->pdata[i], runs_code, NULL) != NULL;
    lowering->reader->program->has_hidden_uses |= !is_inert(lowering, variable->type);
    if (!is_dynamic) {
        g_ptr_array_add(nodes, variable->declaration);
        return;
    }
    bool has_effects = false, is_in_function = lowering->reader->function != NULL;
    for (unsigned i = 0; i < steps->len; i++)
        has_effects |= node_find(steps->pdata[i], runs_own_code, variable) ||
                       node_find(steps->pdata[i], names_local, NULL);
    code->text = arena_printf(lowering->arena, "the initialisation of `%s`", variable->name);
    variable->has_hidden_uses = true;
    node_find(code, note_hidden_use, lowering->reader->program);
    variable->is_unusual |= has_effects && variable->is_thread_local && !is_in_function;
    lowering->reader->program->has_hidden_uses |= has_effects;
    Node *value = made(site, NODE_OPAQUE, variable->type, NULL, 0);
    value->text = code->text;
    g_ptr_array_add(nodes, declaration_of(site, variable, value));
    if (has_effects && is_in_function) {
        run(site, code);
        add_steps(site, nodes);
    }
}

/* Each name refers to a member of the hidden whole ([dcl.struct.bind]). */
static void declare_bindings(Site *site, Variable *whole, CXCursor declaration, GPtrArray *nodes)
{
    Lowering *lowering = site->lowering;
    g_autoptr(GArray) children = cursor_children(declaration);
    Node *object = variable_object(site, whole);
    const Class *class = class_of(lowering, object->type);
    bool has_elements = object->type->kind == TYPE_ARRAY || (class && class->library == STD_ARRAY);
    unsigned at = 0;
    whole->is_hidden = lowering->reader->function->takes_no_directives = true;
    g_hash_table_add(lowering->scoped, whole);
    /* With a `std::tuple_size`, a class is taken apart by its own `get` ([dcl.struct.bind]). */
    if (lowering->has_tuple_size && class && !class->library && !has_elements) {
        run(site, opaque(site, "this structured binding", NODES(address_of(site, object))));
        add_steps(site, nodes);
        return;
    }
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor binding = g_array_index(children, CXCursor, i);
        if (binding.kind != CXCursor_UnexposedDecl)
            continue;
        const Subobject *part = !has_elements && class && at < class->subobjects->len
                                    ? &g_array_index(class->subobjects, Subobject, at)
                                    : NULL;
        Node *member = has_elements
                           ? subscripted(site, contents_of(site, again(site, object)), number(site, at, NULL))
                       : part && !clang_Cursor_isNull(part->member)
                           ? member_named(site, again(site, object), part->member)
                           : NULL;
        at++;
        if (!member || !types_are_alike(member->type, type_of(lowering, binding)))
            continue;
        Variable *variable = new_variable(lowering->reader, cursor_name(lowering, binding),
                                          reference_type(lowering, member->type), STORAGE_AUTOMATIC);
        g_hash_table_insert(lowering->body.locals, key_of(binding), variable);
        g_ptr_array_add(nodes, declaration_of(site, variable, address_of(site, member)));
    }
}

static bool is_decomposition(CXCursor declaration)
{
    return declaration.kind == CXCursor_UnexposedDecl &&
           !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration));
}

void lower_declaration(Lowering *lowering, CXCursor declaration, GPtrArray *nodes)
{
    Site site = site_at(lowering, declaration);
    Variable *variable = lower_variable(lowering, declaration);
    if (!variable_is_local(variable))
        declare_static(&site, variable, declaration, nodes);
    else
        declare_local(&site, variable, declaration, nodes);
    if (is_decomposition(declaration) && variable_is_local(variable))
        declare_bindings(&site, variable, declaration, nodes);
}

void declare_from(Lowering *lowering, CXCursor declaration, Node *value, GPtrArray *nodes)
{
    Site site = site_at(lowering, declaration);
    Variable *variable = lower_variable(lowering, declaration);
    Type *type = variable->type->is_reference ? variable->type->element : variable->type;
    bool is_direct = class_of(lowering, type) == class_of(lowering, value->type);
    variable->is_defined = true;
    value = is_direct && type_is_scalar(type) ? cast_to(&site, value, type) : value;
    if (is_direct &&
        (variable->type->is_reference || (is_plain(lowering, type) && type->kind != TYPE_ARRAY))) {
        g_ptr_array_add(
            nodes,
            declaration_of(&site, variable, variable->type->is_reference ? address_of(&site, value) : value));
    } else {
        g_ptr_array_add(nodes, declaration_of(&site, variable, NULL));
        if (variable->type->is_reference)
            run(&site, opaque(&site, "this conversion", NODES(use(&site, variable), value)));
        else
            initialize_from(&site, use(&site, variable), value, false);
        add_steps(&site, nodes);
    }
    if (declaration.kind == CXCursor_UnexposedDecl)
        declare_bindings(&site, variable, declaration, nodes);
}

Node *lower_declarations(Lowering *lowering, CXCursor statement)
{
    g_autoptr(GArray) children = cursor_children(statement);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        bool is_alias = child.kind == CXCursor_TypedefDecl || child.kind == CXCursor_TypeAliasDecl;
        if (child.kind == CXCursor_VarDecl || is_decomposition(child))
            lower_declaration(lowering, child, nodes);
        else if (is_alias && children->len == 1)
            return NULL;
        else
            add_hole(lowering, child);
    }
    Site site = site_at(lowering, statement);
    return made(&site, NODE_DECLARATIONS, NULL, (Node **)nodes->pdata, nodes->len);
}
