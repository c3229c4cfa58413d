/* Expressions: which of them C has too, which are lowered, and that any other is opaque. */
#include "frontend/cxx/library/library.h"

Node *lower(Lowering *lowering, CXCursor cursor)
{
    return read_code(lowering->reader, cursor);
}

Node *lower_constant(Lowering *lowering, CXCursor cursor)
{
    Type *type = type_of(lowering, cursor);
    Node *node = type_is_integer(type) ? read_constant(lowering->reader, cursor) : NULL;
    CXEvalResult result = type->kind == TYPE_FLOAT ? clang_Cursor_Evaluate(cursor) : NULL;
    if (result && clang_EvalResult_getKind(result) == CXEval_Float) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        node = reader_node(lowering->reader, NODE_FLOAT, cursor, 0);
        node->text = arena_printf(lowering->arena, "%s",
                                  g_ascii_dtostr(text, sizeof text, clang_EvalResult_getAsDouble(result)));
    }
    if (result)
        clang_EvalResult_dispose(result);
    if (node)
        node->type = read_type(lowering->reader, clang_getUnqualifiedType(canonical_type(cursor)));
    return node;
}

void add_hole(Lowering *lowering, CXCursor cursor)
{
    Extent extent = cursor_extent(lowering->reader, cursor);
    g_ptr_array_add(lowering->reader->holes, arena_copy(lowering->arena, &extent, sizeof extent));
}

typedef struct {
    Site *site;
    GPtrArray *names;
} Mentions;

static enum CXChildVisitResult add_mention(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const Mentions *mentions = data;
    Lowering *lowering = mentions->site->lowering;
    CXCursor declaration =
        cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl)
        g_ptr_array_add(mentions->names, lower_name(lowering, cursor));
    return CXChildVisit_Recurse;
}

/* It may change all that it names. */
Node *lower_unknown(Lowering *lowering, CXCursor cursor, const char *what)
{
    Site site = site_at(lowering, cursor);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    clang_visitChildren(cursor, add_mention, &(Mentions){&site, names});
    add_hole(lowering, cursor);
    Node *node = opaque(&site, what, (Node **)names->pdata, names->len);
    node->type =
        clang_isExpression(cursor.kind) ? decayed_type(lowering->reader, type_of(lowering, cursor)) : NULL;
    return node;
}

Node *lower_this(Site *site)
{
    Lowering *lowering = site->lowering;
    if (lowering->body.self)
        return use(site, lowering->body.self);
    Node *node = opaque(site, "`this` of such a lambda", NULL, 0);
    node->type = pointer_type(lowering, lowering->types.character);
    return node;
}

Node *member_named(Site *site, Node *object, CXCursor field)
{
    Lowering *lowering = site->lowering;
    CXCursor owner = clang_getCursorSemanticParent(field);
    while (clang_Cursor_isAnonymousRecordDecl(owner))
        owner = clang_getCursorSemanticParent(owner);
    const Class *class = class_declared(lowering, canonical_type(owner)),
                *own = class_of(lowering, object->type);
    if (own && clang_Cursor_isAnonymousRecordDecl(own->declaration))
        class = own;
    Subobject part = {field, type_of(lowering, field),
                      read_field(lowering->reader, field, canonical_type(class->declaration))};
    if (class->library && class->library != STD_PAIR)
        part.field = NULL;
    Node *member = subobject(site, as_base(site, object, class), &part);
    return part.type->is_reference ? pointee(site, member) : member;
}

/* The member's template arguments are among its children too. */
CXCursor object_expression(CXCursor member)
{
    CXCursor first = child_at(member, 0);
    CXType type = canonical_type(first);
    type = type.kind == CXType_Pointer ? clang_getPointeeType(type)
           : kind_is_array(type.kind)  ? clang_getArrayElementType(type)
                                       : type;
    return type.kind == CXType_Record ? first : clang_getNullCursor();
}

static Node *lower_member(Lowering *lowering, CXCursor cursor)
{
    CXCursor member = clang_getCursorReferenced(cursor), base = object_expression(cursor);
    Site site = site_at(lowering, cursor);
    bool is_implicit = clang_Cursor_isNull(base);
    if (member.kind == CXCursor_VarDecl || member.kind == CXCursor_EnumConstantDecl) {
        Node *object = is_implicit ? NULL : lower(lowering, base), *name = lower_name(lowering, cursor);
        return !object || object->kind == NODE_VARIABLE
                   ? name
                   : binary(&site, OP_COMMA, address_of(&site, object), name);
    }
    if (member.kind != CXCursor_FieldDecl)
        return lower_unknown(lowering, cursor, "this member");
    Node *object = is_implicit ? lower_this(&site) : lower(lowering, base);
    if (object->type->element && (is_implicit || canonical_type(base).kind != CXType_Record))
        object = pointee(&(Site){lowering, object, NULL}, object);
    Node *node = member_named(&site, object, member);
    if (is_implicit && lowering->body.members)
        g_hash_table_add(lowering->body.members, node);
    return node;
}

Node *thrown(Site *site)
{
    return intrinsic(site, THROW_SYMBOL, "throw", site->lowering->types.nothing, NULL, 0);
}

/* What it throws is made only on the way out, where no proof holds anyway. */
static Node *lower_throw(Lowering *lowering, CXCursor cursor)
{
    Site site = site_at(lowering, cursor);
    CXCursor value = child_at(cursor, 0);
    bool is_own = !clang_Cursor_isNull(value) && library_of(lowering, type_of(lowering, value)) == STD_NONE;
    lowering->reader->program->has_hidden_uses |= is_own && class_of(lowering, type_of(lowering, value));
    add_hole(lowering, cursor);
    return thrown(&site);
}

static Node *lower_conditionally(Lowering *lowering, CXCursor cursor)
{
    lowering->body.conditions++;
    Node *node = read_c_code(lowering->reader, cursor);
    lowering->body.conditions--;
    return node;
}

static Node *lower_operator(Lowering *lowering, CXCursor cursor)
{
    enum CXBinaryOperatorKind kind = cursor.kind == CXCursor_UnaryOperator
                                         ? CXBinaryOperator_Invalid
                                         : clang_getCursorBinaryOperatorKind(cursor);
    if (kind == CXBinaryOperator_PtrMemD || kind == CXBinaryOperator_PtrMemI ||
        canonical_type(cursor).kind == CXType_MemberPointer)
        return lower_unknown(lowering, cursor, "a pointer to a member");
    Node *node = kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr
                     ? lower_conditionally(lowering, cursor)
                     : read_c_code(lowering->reader, cursor);
    Site site = {lowering, node, NULL};
    if (node->kind == NODE_ASSIGN || node_is_step(node) ||
        (node->kind == NODE_UNARY && node->op == OP_ADDRESS))
        node->children[0] = as_object(&site, node->children[0]);
    if (node->kind == NODE_BINARY && node->op == OP_COMMA && node->children[1]->type->kind == TYPE_ARRAY)
        return as_object(&site, node);
    return node;
}

static Node *lower_list(Lowering *lowering, CXCursor cursor)
{
    Type *type = type_of(lowering, cursor);
    if (type->kind == TYPE_VOID)
        return lower_unknown(lowering, cursor, "this initialiser list");
    if (is_built_in_place(lowering, type, cursor))
        return materialize(lowering, cursor);
    CXCursor first = child_at(cursor, 0);
    Site site = site_at(lowering, cursor);
    if (type_is_scalar(type) && clang_Cursor_isNull(first))
        return number(&site, 0, type);
    Node *list = read_c_code(lowering->reader, cursor);
    bool is_hidden = false;
    for (unsigned i = 0; i < list->count; i++) {
        const Type *own = item_value(list->children[i])->type,
                   *part = type_is_scalar(type) ? type : list->children[i]->part;
        is_hidden |= part ? is_conversion_hidden(lowering, own, part) : class_of(lowering, own) != NULL;
    }
    if (is_hidden) {
        list = opaque(&site, "a conversion in this list", list->children, list->count);
        list->type = type;
    }
    return type_is_scalar(type) && !is_hidden ? cast_to(&site, list->children[0], type) : list;
}

static Node *lower_value(Lowering *lowering, CXCursor cursor)
{
    Site site = site_at(lowering, cursor);
    Node *node = canonical_type(cursor).kind == CXType_NullPtr ? number(&site, 0, type_of(lowering, cursor))
                                                               : lower_constant(lowering, cursor);
    return node ? node : lower_unknown(lowering, cursor, "this expression");
}

/* NULL for what C reads in the same way. */
static Node *lower_expression(Lowering *lowering, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_UnaryExpr:
    case CXCursor_ParenExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_StmtExpr:
        return NULL;
    case CXCursor_CompoundLiteralExpr:
        return is_plain(lowering, type_of(lowering, cursor))
                   ? NULL
                   : lower_unknown(lowering, cursor, "this compound literal");
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_ConceptSpecializationExpr:
    case CXCursor_RequiresExpr:
        return lower_value(lowering, cursor);
    case CXCursor_DeclRefExpr:
        return lower_name(lowering, cursor);
    case CXCursor_CXXThisExpr: {
        Site site = site_at(lowering, cursor);
        return lower_this(&site);
    }
    case CXCursor_MemberRefExpr:
        return lower_member(lowering, cursor);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_operator(lowering, cursor);
    case CXCursor_ConditionalOperator:
        return lower_conditionally(lowering, cursor);
    case CXCursor_CallExpr:
        return lower_call(lowering, cursor, NULL);
    case CXCursor_UnexposedExpr:
        return lower_implicit(lowering, cursor);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return lower_cast(lowering, cursor);
    case CXCursor_InitListExpr:
        return lower_list(lowering, cursor);
    case CXCursor_LambdaExpr:
        return materialize(lowering, cursor);
    case CXCursor_CXXNewExpr:
        return lower_new(lowering, cursor);
    case CXCursor_CXXDeleteExpr:
        return lower_delete(lowering, cursor);
    case CXCursor_CXXThrowExpr:
        return lower_throw(lowering, cursor);
    case CXCursor_CXXDynamicCastExpr:
        return lower_unknown(lowering, cursor, "`dynamic_cast`");
    case CXCursor_CXXTypeidExpr:
        return lower_unknown(lowering, cursor, "`typeid`");
    default:
        return lower_unknown(lowering, cursor, "this expression");
    }
}

/* A statement begins afresh, also within an expression. */
Node *lower_code(Reader *reader, CXCursor cursor)
{
    Lowering *lowering = reader->lowering;
    Body *body = &lowering->body;
    GArray *outer = body->temporaries;
    unsigned conditions = body->conditions;
    bool is_expression = clang_isExpression(cursor.kind), is_full = is_expression && !outer;
    if (!is_expression || is_full) {
        body->temporaries = is_full ? g_array_new(FALSE, FALSE, sizeof(Temporary)) : NULL;
        body->conditions = 0;
    }
    Node *node = is_expression ? lower_expression(lowering, cursor) : lower_statement(lowering, cursor);
    node = node ? node : read_c_code(reader, cursor);
    node = is_full ? with_temporaries(lowering, node) : node;
    body->temporaries = outer;
    body->conditions = conditions;
    return node;
}
