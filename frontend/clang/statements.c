/* Statements. */
#include "frontend/clang/reader.h"

Node *read_parts(Reader *reader, NodeKind kind, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    Node *node = reader_node(reader, kind, cursor, code->len);
    for (unsigned i = 0; i < code->len; i++)
        node->children[i] = read_code(reader, g_array_index(code, CXCursor, i));
    return node;
}

Node *read_opaque(Reader *reader, CXCursor cursor, const char *what)
{
    Node *node = read_parts(reader, NODE_OPAQUE, cursor);
    node->text = what;
    return node;
}

/* Moves the node's children to the given slots among `count`. A node with too few becomes opaque. */
static Node *arrange(Reader *reader, Node *node, unsigned least, const unsigned *slots, unsigned count)
{
    if (node->count < least || node->count > count) {
        node->kind = NODE_OPAQUE;
        node->text = "this statement";
        return node;
    }
    Node **children = ARENA_NEW(reader->arena, Node *, count);
    for (unsigned i = 0; i < node->count; i++)
        children[slots ? slots[i] : i] = node->children[i];
    node->children = children;
    node->count = count;
    return node;
}

/* libclang leaves out the empty clauses of a `for` without saying which. Its text tells: this lists those
 * that hold a token, and returns how many there are. */
static unsigned spelled_clauses(Reader *reader, CXCursor cursor, unsigned *slots)
{
    g_autoptr(GPtrArray) words = cursor_words(reader, cursor);
    unsigned count = 0, clause = LOOP_START, depth = 0;
    for (unsigned i = 2; i + 1 < words->len && clause <= LOOP_STEP; i++) {
        const char *word = words->pdata[i];
        depth += g_str_equal(word, "(") || g_str_equal(word, "{");
        depth -= g_str_equal(word, ")") || g_str_equal(word, "}");
        if (depth == 0 && g_str_equal(word, ";"))
            clause++;
        else if (count == 0 || slots[count - 1] != clause)
            slots[count++] = clause;
    }
    return clause == LOOP_STEP ? count : 0;
}

static Node *read_for(Reader *reader, CXCursor cursor)
{
    Node *node = read_parts(reader, NODE_FOR, cursor);
    unsigned slots[] = {LOOP_START, LOOP_TEST, LOOP_STEP, LOOP_BODY};
    unsigned clauses =
        node->count == 2 || node->count == 3 ? spelled_clauses(reader, cursor, slots) : node->count - 1;
    if (node->count == 0 || clauses != node->count - 1) {
        node->kind = NODE_OPAQUE;
        node->text = "a loop header that macros partly empty";
        node->is_implicit = true;
        return node;
    }
    slots[clauses] = LOOP_BODY;
    return arrange(reader, node, 1, slots, 4);
}

static Node *read_switch(Reader *reader, CXCursor cursor)
{
    Node *node = arrange(reader, read_parts(reader, NODE_SWITCH, cursor), 2, NULL, 2);
    if (marked_pragma(reader, node))
        fold_operands(reader, cursor, node);
    return node;
}

static Node *read_case(Reader *reader, CXCursor cursor)
{
    static const unsigned slots[][3] = {{0}, {0}, {1, 0}, {1, 2, 0}};
    Node *node = read_parts(reader, NODE_CASE, cursor);
    return arrange(reader, node, 1, slots[MIN(node->count, 3)], 3);
}

static Node *read_label(Reader *reader, CXCursor cursor, NodeKind kind)
{
    Node *node = read_parts(reader, kind, cursor);
    node->text = reader_string(
        reader, clang_getCursorSpelling(kind == NODE_GOTO ? clang_getCursorReferenced(cursor) : cursor));
    return kind == NODE_GOTO ? node : arrange(reader, node, 1, NULL, 1);
}

/* `#pragma unroll` and `__attribute__((fallthrough))` wrap the statement that they stand on. */
static Node *read_attributed(Reader *reader, CXCursor cursor)
{
    Node *node = read_opaque(reader, cursor, "this statement");
    bool wraps =
        node->count == 1 && (node_is_loop(node->children[0]) || node->children[0]->kind == NODE_EMPTY);
    return wraps ? node->children[0] : node;
}

static Node *read_statement(Reader *reader, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        return read_parts(reader, NODE_BLOCK, cursor);
    case CXCursor_DeclStmt:
        return read_declarations(reader, cursor);
    case CXCursor_IfStmt:
        return arrange(reader, read_parts(reader, NODE_IF, cursor), 2, NULL, 3);
    case CXCursor_ForStmt:
        return read_for(reader, cursor);
    case CXCursor_WhileStmt:
        return arrange(reader, read_parts(reader, NODE_WHILE, cursor), 2, (unsigned[4]){LOOP_TEST, LOOP_BODY},
                       4);
    case CXCursor_DoStmt:
        return arrange(reader, read_parts(reader, NODE_DO, cursor), 2, (unsigned[4]){LOOP_BODY, LOOP_TEST},
                       4);
    case CXCursor_SwitchStmt:
        return read_switch(reader, cursor);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return read_case(reader, cursor);
    case CXCursor_LabelStmt:
        return read_label(reader, cursor, NODE_LABEL);
    case CXCursor_GotoStmt:
        return read_label(reader, cursor, NODE_GOTO);
    case CXCursor_IndirectGotoStmt:
        return read_parts(reader, NODE_GOTO, cursor);
    case CXCursor_BreakStmt:
        return reader_node(reader, NODE_BREAK, cursor, 0);
    case CXCursor_ContinueStmt:
        return reader_node(reader, NODE_CONTINUE, cursor, 0);
    case CXCursor_ReturnStmt:
        return arrange(reader, read_parts(reader, NODE_RETURN, cursor), 0, NULL, 1);
    case CXCursor_NullStmt:
        return reader_node(reader, NODE_EMPTY, cursor, 0);
    case CXCursor_GCCAsmStmt:
    case CXCursor_MSAsmStmt:
        return read_opaque(reader, cursor, "inline assembly");
    default:
        return read_attributed(reader, cursor);
    }
}

Node *read_c_code(Reader *reader, CXCursor cursor)
{
    return clang_isExpression(cursor.kind) ? read_expression(reader, cursor) : read_statement(reader, cursor);
}

Node *read_code(Reader *reader, CXCursor cursor)
{
    if (reader->nesting >= MAX_NESTING) {
        Node *node = reader_node(reader, NODE_OPAQUE, cursor, 0);
        node->type = clang_isExpression(cursor.kind) ? read_type(reader, clang_getCursorType(cursor)) : NULL;
        node->text = "code nested this deeply";
        reader->too_deep = true;
        return node;
    }
    reader->nesting++;
    Node *node = reader->dialect ? reader->dialect->read_code(reader, cursor) : read_c_code(reader, cursor);
    reader->nesting--;
    return node;
}
