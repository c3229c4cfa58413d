/* Expressions. Whatever is not recognised becomes an opaque node, never nothing. */
#include "frontend/clang/reader.h"

#include <string.h>

static const Operator binary_operators[] = {
    [CXBinaryOperator_Mul] = OP_MULTIPLY,    [CXBinaryOperator_MulAssign] = OP_MULTIPLY,
    [CXBinaryOperator_Div] = OP_DIVIDE,      [CXBinaryOperator_DivAssign] = OP_DIVIDE,
    [CXBinaryOperator_Rem] = OP_REMAINDER,   [CXBinaryOperator_RemAssign] = OP_REMAINDER,
    [CXBinaryOperator_Add] = OP_ADD,         [CXBinaryOperator_AddAssign] = OP_ADD,
    [CXBinaryOperator_Sub] = OP_SUBTRACT,    [CXBinaryOperator_SubAssign] = OP_SUBTRACT,
    [CXBinaryOperator_Shl] = OP_SHIFT_LEFT,  [CXBinaryOperator_ShlAssign] = OP_SHIFT_LEFT,
    [CXBinaryOperator_Shr] = OP_SHIFT_RIGHT, [CXBinaryOperator_ShrAssign] = OP_SHIFT_RIGHT,
    [CXBinaryOperator_And] = OP_BIT_AND,     [CXBinaryOperator_AndAssign] = OP_BIT_AND,
    [CXBinaryOperator_Xor] = OP_BIT_XOR,     [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
    [CXBinaryOperator_Or] = OP_BIT_OR,       [CXBinaryOperator_OrAssign] = OP_BIT_OR,
    [CXBinaryOperator_LT] = OP_LESS,         [CXBinaryOperator_LE] = OP_LESS_EQUAL,
    [CXBinaryOperator_GT] = OP_GREATER,      [CXBinaryOperator_GE] = OP_GREATER_EQUAL,
    [CXBinaryOperator_EQ] = OP_EQUAL,        [CXBinaryOperator_NE] = OP_NOT_EQUAL,
    [CXBinaryOperator_LAnd] = OP_AND,        [CXBinaryOperator_LOr] = OP_OR,
    [CXBinaryOperator_Comma] = OP_COMMA,
};

static const Operator unary_operators[CXUnaryOperator_Coawait + 1] = {
    [CXUnaryOperator_PostInc] = OP_POST_INCREMENT,
    [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
    [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,
    [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
    [CXUnaryOperator_AddrOf] = OP_ADDRESS,
    [CXUnaryOperator_Deref] = OP_DEREFERENCE,
    [CXUnaryOperator_Plus] = OP_PLUS,
    [CXUnaryOperator_Minus] = OP_NEGATE,
    [CXUnaryOperator_Not] = OP_BIT_NOT,
    [CXUnaryOperator_LNot] = OP_NOT,
};

/* Reads a node that must have `count` operands, all of them expressions. */
static Node *read_operands(Reader *reader, NodeKind kind, CXCursor cursor, unsigned count)
{
    Node *node = read_parts(reader, kind, cursor);
    bool is_whole = node->count == count;
    for (unsigned i = 0; i < node->count; i++)
        is_whole &= node->children[i]->type != NULL;
    if (!is_whole) {
        node->kind = NODE_OPAQUE;
        node->text = "this expression";
    }
    return node;
}

/* Only for cursors without side effects, which clang_Cursor_Evaluate would ignore. */
Node *read_constant(Reader *reader, CXCursor cursor)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    Node *node = NULL;
    if (result && clang_EvalResult_getKind(result) == CXEval_Int) {
        node = reader_node(reader, NODE_INTEGER, cursor, 0);
        node->value = clang_EvalResult_isUnsignedInt(result) ? (Wide)clang_EvalResult_getAsUnsigned(result)
                                                             : (Wide)clang_EvalResult_getAsLongLong(result);
        node->text = arena_printf(reader->arena, "%lld", (long long)node->value);
    }
    if (result)
        clang_EvalResult_dispose(result);
    return node;
}

static Node *read_literal(Reader *reader, NodeKind kind, CXCursor cursor)
{
    Node *node = kind == NODE_INTEGER ? read_constant(reader, cursor) : reader_node(reader, kind, cursor, 0);
    if (!node)
        return read_opaque(reader, cursor, "this literal");
    if (kind != NODE_STRING)
        node->text = cursor_first_word(reader, cursor);
    else if (node->from_macro) /* it may spell __FILE__, and the tokens hold no file name */
        node->text = "\"\"";
    else
        node->text = reader_string(reader, clang_getCursorSpelling(cursor));
    return node;
}

/* The whole text of a literal, which `text` lacks where a macro made it. */
static Node *read_string(Reader *reader, CXCursor cursor)
{
    Node *node = read_literal(reader, NODE_STRING, cursor);
    node->string = reader_string(reader, clang_getCursorSpelling(cursor));
    return node;
}

static void add_names(Reader *reader, CXCursor cursor, GPtrArray *names)
{
    if (cursor.kind == CXCursor_DeclRefExpr)
        g_ptr_array_add(names, (void *)reader_string(reader, clang_getCursorSpelling(cursor)));
    g_autoptr(GArray) children = cursor_children(cursor);
    for (unsigned i = 0; i < children->len; i++)
        add_names(reader, g_array_index(children, CXCursor, i), names);
}

static Node *read_sizeof(Reader *reader, CXCursor cursor)
{
    Node *node = read_constant(reader, cursor);
    if (!node)
        return read_parts(reader, NODE_SIZEOF, cursor);
    node->unevaluated = arena_list(reader->arena);
    add_names(reader, cursor, node->unevaluated);
    return node;
}

static Node *read_reference(Reader *reader, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    Node *node = NULL;
    if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) {
        node = reader_node(reader, NODE_VARIABLE, cursor, 0);
        node->variable = read_variable(reader, declaration);
        node->type = node->variable->type;
    } else if (declaration.kind == CXCursor_FunctionDecl) {
        node = reader_node(reader, NODE_FUNCTION, cursor, 0);
        node->function = read_function(reader, declaration);
    } else if (declaration.kind == CXCursor_EnumConstantDecl) {
        node = read_constant(reader, cursor);
    }
    return node ? node : read_opaque(reader, cursor, "this name");
}

/* A complex number is laid out as an array of its two parts (C11 6.2.5p13), and a vector as one of its
 * elements. Each is read as if that were a member of it. */
static void select_part(Reader *reader, Node *node, const char *name, Type *type, int64_t offset)
{
    node->kind = NODE_MEMBER;
    node->type = type;
    node->field = ARENA_NEW(reader->arena, Field, 1);
    *node->field = (Field){.name = name, .record = "", .offset = offset, .size = type->size};
}

static Node *read_complex_part(Reader *reader, CXCursor cursor, bool is_imaginary)
{
    Node *node = read_opaque(reader, cursor, "a part of a complex number");
    const Type *whole = node->count == 1 ? node->children[0]->type : NULL;
    Type *part = read_type(reader, clang_getCursorType(cursor));
    if (whole && whole->kind == TYPE_OTHER && whole->size == 2 * part->size)
        select_part(reader, node, is_imaginary ? "imag" : "real", part, is_imaginary ? part->size : 0);
    return node;
}

static Node *read_unary(Reader *reader, CXCursor cursor)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    if (kind == CXUnaryOperator_Extension)
        return read_operands(reader, NODE_PAREN, cursor, 1);
    if (kind == CXUnaryOperator_Real || kind == CXUnaryOperator_Imag)
        return read_complex_part(reader, cursor, kind == CXUnaryOperator_Imag);
    if (unary_operators[kind] == OP_NONE)
        return read_opaque(reader, cursor, "this operator");
    Node *node = read_operands(reader, NODE_UNARY, cursor, 1);
    node->op = unary_operators[kind];
    if (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE)
        node->type = node->children[0]->type->element;
    return node;
}

static Node *read_binary(Reader *reader, CXCursor cursor)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    bool assigns = kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign;
    if (kind != CXBinaryOperator_Assign && binary_operators[kind] == OP_NONE)
        return read_opaque(reader, cursor, "this operator");
    Node *node = read_operands(reader, assigns ? NODE_ASSIGN : NODE_BINARY, cursor, 2);
    node->op = binary_operators[kind];
    return node;
}

static Node *as_elements(Reader *reader, CXCursor subscript, Node *vector)
{
    g_autoptr(GArray) code = cursor_code(subscript);
    CXCursor cursor = g_array_index(code, CXCursor, 0);
    Type *element = read_type(reader, clang_getCursorType(subscript));
    if (clang_getCanonicalType(clang_getCursorType(cursor)).kind != CXType_Vector || element->size <= 0)
        return vector;
    Type *array = ARENA_NEW(reader->arena, Type, 1);
    *array = (Type){.kind = TYPE_ARRAY,
                    .size = vector->type->size,
                    .element = element,
                    .count = vector->type->size / element->size};
    Node *node = reader_node(reader, NODE_MEMBER, cursor, 1);
    node->children[0] = vector;
    select_part(reader, node, "elements", array, 0);
    return node;
}

static Node *read_index(Reader *reader, CXCursor cursor)
{
    Node *node = read_operands(reader, NODE_INDEX, cursor, 2);
    if (node->kind == NODE_INDEX && node->children[0]->type->kind == TYPE_OTHER)
        node->children[0] = as_elements(reader, cursor, node->children[0]);
    for (unsigned i = 0; i < node->count && !node->type; i++)
        node->type = node->children[i]->type ? node->children[i]->type->element : NULL;
    if (!node->type) {
        node->kind = NODE_OPAQUE;
        node->text = "an element of a vector";
    }
    return node;
}

static Node *read_member(Reader *reader, CXCursor cursor)
{
    Node *node = read_operands(reader, NODE_MEMBER, cursor, 1);
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (node->kind == NODE_MEMBER && declaration.kind == CXCursor_FieldDecl) {
        g_autoptr(GArray) code = cursor_code(cursor);
        CXType record = clang_getCanonicalType(clang_getCursorType(g_array_index(code, CXCursor, 0)));
        if (record.kind != CXType_Record)
            record = record.kind == CXType_Pointer ? clang_getPointeeType(record)
                                                   : clang_getArrayElementType(record);
        node->field = read_field(reader, declaration, record);
        node->type = read_type(reader, clang_getCursorType(cursor));
    }
    if (!node->field) {
        node->kind = NODE_OPAQUE;
        node->text = "this member";
    }
    return node;
}

/* The lengths in a cast to a variable-length type come before the operand, and are evaluated. */
static Node *read_cast(Reader *reader, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    if (code->len == 0)
        return read_opaque(reader, cursor, "this cast");
    Node *node = reader_node(reader, NODE_CAST, cursor, 1);
    node->children[0] = read_code(reader, g_array_index(code, CXCursor, code->len - 1));
    for (unsigned i = 0; i + 1 < code->len && type_varies(read_type(reader, clang_getCursorType(cursor)));
         i++) {
        Node *comma = reader_node(reader, NODE_BINARY, cursor, 2);
        comma->op = OP_COMMA;
        comma->type = decayed_type(reader, node->children[0]->type);
        comma->children[0] = read_code(reader, g_array_index(code, CXCursor, i));
        comma->children[1] = node->children[0];
        node->children[0] = comma;
    }
    return node;
}

static Function *atomic_function(Reader *reader, const char *name, CXCursor cursor)
{
    Function *function = g_hash_table_lookup(reader->declarations, g_intern_string(name));
    if (function)
        return function;
    function = ARENA_NEW(reader->arena, Function, 1);
    *function = (Function){.name = name,
                           .index = reader->program->functions->len,
                           .result = read_type(reader, clang_getCursorType(cursor)),
                           .parameters = arena_list(reader->arena),
                           .is_library = true};
    g_ptr_array_add(reader->program->functions, function);
    g_hash_table_insert(reader->declarations, (void *)g_intern_string(name), function);
    return function;
}

/* Clang does not take `__atomic_fetch_add` and its kin for calls, and keeps their operands in an order of its
 * own (AtomicExpr). NULL for anything else, such as a `?:` that begins with one. */
static Node *read_atomic(Reader *reader, CXCursor cursor, const GArray *code)
{
    static const char *const orders[] = {NULL, NULL, "01", "021", "0231", "02413", "024513"};
    const char *order = code->len < G_N_ELEMENTS(orders) ? orders[code->len] : NULL;
    if (!order)
        return NULL;
    const char *name = cursor_first_word(reader, cursor);
    if (!(g_str_has_prefix(name, "__atomic_") || g_str_has_prefix(name, "__c11_atomic_")) ||
        clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(cursor)),
                             clang_getRangeStart(clang_getCursorExtent(g_array_index(code, CXCursor, 0)))))
        return NULL;
    Node *call = reader_node(reader, NODE_CALL, cursor, code->len + 1);
    Node *callee = call->children[0] = reader_node(reader, NODE_FUNCTION, cursor, 0);
    callee->function = atomic_function(reader, name, cursor);
    callee->type = arena_copy(reader->arena, &(Type){.kind = TYPE_FUNCTION}, sizeof(Type));
    callee->end = callee->from_macro ? callee->end : callee->place.offset + (unsigned)strlen(name);
    for (unsigned i = 0; i < code->len; i++)
        call->children[i + 1] = read_code(reader, g_array_index(code, CXCursor, order[i] - '0'));
    return call;
}

/* libclang shows an implicit cast like the builtins that it has no kind for. Only the cast covers exactly
 * the text of its one operand. */
static Node *read_unexposed(Reader *reader, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    Node *known = code->len == 0 ? read_constant(reader, cursor) : read_atomic(reader, cursor, code);
    if (known)
        return known;
    const Node *choice =
        code->len == 3 && g_str_equal(cursor_first_word(reader, cursor), "__builtin_choose_expr")
            ? read_constant(reader, g_array_index(code, CXCursor, 0))
            : NULL;
    if (choice)
        return read_chosen(reader, cursor, g_array_index(code, CXCursor, choice->value != 0 ? 1 : 2));
    CXCursor inner = code->len == 1 ? g_array_index(code, CXCursor, 0) : clang_getNullCursor();
    if (code->len != 1 || !clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(inner)) ||
        clang_getCanonicalType(clang_getCursorType(inner)).kind == CXType_ExtVector)
        return read_opaque(reader, cursor, "this builtin or extension");
    bool is_value = inner.kind == CXCursor_CompoundLiteralExpr &&
                    !kind_is_array(clang_getCanonicalType(clang_getCursorType(inner)).kind);
    Node *operand = is_value ? read_compound_literal(reader, inner, false) : read_code(reader, inner);
    if (!operand->type)
        operand->type = decayed_type(reader, read_type(reader, clang_getCursorType(inner)));
    if (operand->kind == NODE_FUNCTION)
        return operand;
    Type *from = operand->type, *to = read_type(reader, clang_getCursorType(cursor));
    if (!from || from->kind == TYPE_ARRAY || from->kind == TYPE_FUNCTION) {
        if (to->element || to->kind == TYPE_FUNCTION || !from)
            return operand;
    } else if (types_are_alike(from, to) && from->element == to->element) {
        return operand;
    }
    Node *node = reader_node(reader, NODE_CAST, cursor, 1);
    node->children[0] = operand;
    node->is_implicit = true;
    return node;
}

static enum CXChildVisitResult collect_outer_names(CXCursor cursor, CXCursor parent, CXClientData names)
{
    (void)parent;
    enum CXCursorKind owner = clang_getCursorSemanticParent(clang_getCursorReferenced(cursor)).kind;
    if (cursor.kind == CXCursor_DeclRefExpr &&
        (owner == CXCursor_FunctionDecl || owner == CXCursor_TranslationUnit))
        g_array_append_val((GArray *)names, cursor);
    return CXChildVisit_Recurse;
}

/* A block of -fblocks may run at any later time. Its code is not read, and all that it names escapes. */
static Node *read_block_literal(Reader *reader, CXCursor cursor)
{
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect_outer_names, names);
    Node *node = reader_node(reader, NODE_OPAQUE, cursor, names->len);
    node->text = "a block literal";
    for (unsigned i = 0; i < names->len; i++)
        node->children[i] = read_code(reader, g_array_index(names, CXCursor, i));
    reader->program->has_hidden_uses = true;
    return node;
}

static Node *read_by_kind(Reader *reader, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
        return read_literal(reader, NODE_INTEGER, cursor);
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
        return read_literal(reader, NODE_FLOAT, cursor);
    case CXCursor_StringLiteral:
        return read_string(reader, cursor);
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
        return read_sizeof(reader, cursor);
    case CXCursor_DeclRefExpr:
        return read_reference(reader, cursor);
    case CXCursor_ParenExpr:
        return read_operands(reader, NODE_PAREN, cursor, 1);
    case CXCursor_UnaryOperator:
        return read_unary(reader, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return read_binary(reader, cursor);
    case CXCursor_ConditionalOperator:
        return read_operands(reader, NODE_CONDITIONAL, cursor, 3);
    case CXCursor_CallExpr:
        return read_parts(reader, NODE_CALL, cursor);
    case CXCursor_ArraySubscriptExpr:
        return read_index(reader, cursor);
    case CXCursor_MemberRefExpr:
        return read_member(reader, cursor);
    case CXCursor_CStyleCastExpr:
        return read_cast(reader, cursor);
    case CXCursor_InitListExpr:
        return read_list(reader, cursor);
    case CXCursor_StmtExpr:
        return read_parts(reader, NODE_BLOCK_VALUE, cursor);
    case CXCursor_UnexposedExpr:
        return read_unexposed(reader, cursor);
    case CXCursor_CompoundLiteralExpr:
        return read_compound_literal(reader, cursor, true);
    case CXCursor_BlockExpr:
        return read_block_literal(reader, cursor);
    case CXCursor_GenericSelectionExpr:
        return read_selection(reader, cursor);
    default:
        return read_opaque(reader, cursor, "this expression");
    }
}

/* libclang gives an array parameter, and each expression made of one, the array type that it was written
 * with. So only the kinds that can really be arrays keep such a type. */
Node *read_expression(Reader *reader, CXCursor cursor)
{
    Node *node = read_by_kind(reader, cursor);
    if (node->kind == NODE_PAREN)
        node->type = node->children[0]->type;
    if (node->type)
        return node;
    node->type = read_type(reader, clang_getCursorType(cursor));
    if (node->kind != NODE_STRING && node->kind != NODE_LIST && node->kind != NODE_FUNCTION)
        node->type = decayed_type(reader, node->type);
    return node;
}
