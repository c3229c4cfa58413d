/* The statements that C lacks, or has in a plainer form. */
#include "frontend/cxx/lowering.h"

static Node *declarations_of(Site *site, const GPtrArray *nodes)
{
    return made(site, NODE_DECLARATIONS, NULL, (Node **)nodes->pdata, nodes->len);
}

static void declare_condition(Site *site, CXCursor declaration)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    lower_declaration(site->lowering, declaration, nodes);
    run(site, declarations_of(site, nodes));
}

/* In an instantiation, the arm that `if constexpr` discards is an empty block of the same extent. */
static Node *lower_arm(Lowering *lowering, CXCursor arm, bool is_constexpr)
{
    Node *node = lower(lowering, arm);
    if (is_constexpr && node->kind == NODE_BLOCK && node->count == 0)
        add_hole(lowering, arm);
    return node;
}

static bool is_init_statement(Lowering *lowering, const GArray *children)
{
    CXCursor first = g_array_index(children, CXCursor, 0), second = g_array_index(children, CXCursor, 1);
    if (clang_isStatement(first.kind) || second.kind == CXCursor_VarDecl || children->len > 3)
        return first.kind != CXCursor_VarDecl;
    if (children->len < 3 || first.kind == CXCursor_VarDecl || canonical_type(second).kind != CXType_Bool)
        return false;
    return canonical_type(first).kind != CXType_Bool ||
           (!site_at(lowering, first).at->from_macro && g_str_equal(word_behind(lowering, first), ";"));
}

static Node *lower_if(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    Site site = site_at(lowering, cursor);
    unsigned at = 0;
    if (children->len < 2)
        return lower_unknown(lowering, cursor, "this statement");
    if (is_init_statement(lowering, children))
        run(&site, lower(lowering, g_array_index(children, CXCursor, at++)));
    if (g_array_index(children, CXCursor, at).kind == CXCursor_VarDecl)
        declare_condition(&site, g_array_index(children, CXCursor, at++));
    if (children->len < at + 2 || !clang_isExpression(g_array_index(children, CXCursor, at).kind))
        return lower_unknown(lowering, cursor, "this statement");
    bool is_constexpr = g_str_equal(word_at(lowering, cursor, 1), "constexpr");
    CXCursor condition = g_array_index(children, CXCursor, at);
    Node *test = is_constexpr ? lower_constant(lowering, condition) : NULL, *arms[2] = {NULL, NULL};
    test = test ? test : lower(lowering, condition);
    for (unsigned i = 0; i < 2 && at + 1 + i < children->len; i++)
        arms[i] = lower_arm(lowering, g_array_index(children, CXCursor, at + 1 + i), is_constexpr);
    Node *node = made(&site, NODE_IF, NULL, NODES(test, arms[0], arms[1]));
    if (!site.steps)
        return node;
    run(&site, node);
    return site_block(&site);
}

static bool declares_in_condition(CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    for (unsigned i = 0; i < children->len; i++)
        if (g_array_index(children, CXCursor, i).kind == CXCursor_VarDecl)
            return true;
    return false;
}

/* libclang does not show one of `switch`, or of a range-based `for`. */
bool has_init_statement(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GPtrArray) words = cursor_words(lowering->reader, cursor);
    unsigned depth = 0;
    for (unsigned i = 0; i < words->len; i++) {
        depth += g_str_equal(words->pdata[i], "{");
        depth -= g_str_equal(words->pdata[i], "}");
        if (depth == 0 && g_str_equal(words->pdata[i], ";"))
            return true;
    }
    return false;
}

static Node *lower_while(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    Site site = site_at(lowering, cursor);
    declare_condition(&site, g_array_index(children, CXCursor, 0));
    Node *test = lower(lowering, child_at(cursor, 0));
    run(&site,
        made(&site, NODE_IF, NULL,
             NODES(test, lower(lowering, child_at(cursor, -1)), made(&site, NODE_BREAK, NULL, NULL, 0))));
    return made(&site, NODE_WHILE, NULL, NODES(NULL, number(&site, 1, NULL), NULL, site_block(&site)));
}

static bool is_change(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_ASSIGN || node_is_step(node);
}

static bool has_lowered_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_OPAQUE ||
           (node->kind == NODE_BLOCK && node->is_implicit && node_find(node, is_change, NULL));
}

/* OpenMP also takes references and any random-access iterator for a counter (5.2, 4.4.1). What the lowering
 * makes of such a header must not be taken for a fault of the source. */
static const char *why_unjudged(Lowering *lowering, const Node *loop, CXCursor cursor)
{
    const Node *start = loop->children[LOOP_START], *test = loop->children[LOOP_TEST];
    const Node *counter = !start                       ? NULL
                          : start->kind == NODE_ASSIGN ? node_unwrapped(start->children[0])
                          : start->kind == NODE_DECLARATIONS && start->count > 0 ? start->children[0]
                                                                                 : start;
    const Type *type = !counter                        ? NULL
                       : counter->kind == NODE_DECLARE ? counter->variable->type
                                                       : counter->type;
    CXCursor first = child_at(cursor, 0);
    if (counter && (counter->op == OP_DEREFERENCE || counter->kind == NODE_MEMBER ||
                    (type && (type->is_reference || class_of(lowering, type)))))
        return "a counter that is a reference, a member or an object of a class";
    if (counter && start->kind != NODE_ASSIGN && start->kind != NODE_DECLARATIONS &&
        first.kind != CXCursor_BinaryOperator)
        return "this start of a loop";
    for (unsigned i = LOOP_START; i < LOOP_BODY; i++)
        if (node_find(loop->children[i], has_lowered_effect, NULL))
            return "a temporary or a library call in this loop's header";
    return test && type && type->kind == TYPE_POINTER && node_bare(test)->kind != NODE_BINARY
               ? "this comparison of iterators"
               : NULL;
}

static Node *lower_for(Lowering *lowering, CXCursor cursor)
{
    if (declares_in_condition(cursor))
        return lower_unknown(lowering, cursor, "a declaration in the test of a loop");
    Node *loop = read_c_code(lowering->reader, cursor);
    if (loop->kind == NODE_FOR)
        loop->text = why_unjudged(lowering, loop, cursor);
    return loop;
}

static Node *lower_return(Lowering *lowering, CXCursor cursor)
{
    Body *body = &lowering->body;
    CXCursor value = child_at(cursor, 0);
    Site site = site_at(lowering, cursor);
    if (clang_Cursor_isNull(value) || (!body->result && !body->returns_reference))
        return NULL;
    if (body->result) {
        initialize(&site, variable_object(&site, body->result), value);
        run(&site, made(&site, NODE_RETURN, NULL, NODES(NULL)));
        return site_block(&site);
    }
    body->temporaries = g_array_new(FALSE, FALSE, sizeof(Temporary));
    return made(&site, NODE_RETURN, NULL,
                NODES(with_temporaries(lowering, address_of(&site, lower(lowering, value)))));
}

static Node *lower_handler(Site *site, CXCursor handler, CXCursor tried)
{
    Lowering *lowering = site->lowering;
    g_autoptr(GArray) children = cursor_children(handler);
    Site own = site_at(lowering, handler);
    GPtrArray *holes = lowering->reader->holes;
    Node *before = lower_unknown(lowering, tried, "an exception that is caught here");
    g_ptr_array_set_size(holes, (int)holes->len - 1);
    run(&own, placed(&own, before));
    if (g_array_index(children, CXCursor, 0).kind == CXCursor_VarDecl)
        declared(&own, lower_variable(lowering, g_array_index(children, CXCursor, 0)), NULL);
    run(&own, lower(lowering, child_at(handler, -1)));
    return site_block(&own);
}

/* Either the block runs to its end, or any part of it does and then a handler. */
static Node *lower_try(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    Site site = site_at(lowering, cursor);
    CXCursor tried = g_array_index(code, CXCursor, 0);
    Node *first = NULL, **rest = &first;
    for (unsigned i = 0; i < code->len; i++) {
        Node *arm =
            i == 0 ? lower(lowering, tried) : lower_handler(&site, g_array_index(code, CXCursor, i), tried);
        Site own = {lowering, i == 0 ? site.at : arm, NULL};
        *rest = i + 1 == code->len
                    ? arm
                    : made(&own, NODE_IF, NULL,
                           NODES(intrinsic(&own, "__cxx_choice", "try", lowering->types.truth, NULL, 0), arm,
                                 NULL));
        rest = i + 1 == code->len ? NULL : &(*rest)->children[2];
    }
    return first;
}

/* `[[likely]]` and `#pragma unroll` wrap the statement that they stand on. */
static Node *lower_attributed(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    bool wraps = code->len == 1 && cursor.kind == CXCursor_UnexposedStmt &&
                 is_among(word_at(lowering, cursor, 0), "[ # __attribute__ _Pragma");
    return wraps ? lower(lowering, g_array_index(code, CXCursor, 0))
                 : lower_unknown(lowering, cursor, "this statement");
}

Node *lower_statement(Lowering *lowering, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_DeclStmt:
        return lower_declarations(lowering, cursor);
    case CXCursor_IfStmt:
        return lower_if(lowering, cursor);
    case CXCursor_WhileStmt:
        return declares_in_condition(cursor) ? lower_while(lowering, cursor) : NULL;
    case CXCursor_SwitchStmt:
        return declares_in_condition(cursor) || has_init_statement(lowering, cursor)
                   ? lower_unknown(lowering, cursor, "a declaration in the head of a `switch`")
                   : NULL;
    case CXCursor_ForStmt:
        return lower_for(lowering, cursor);
    case CXCursor_CXXForRangeStmt:
        return lower_range_for(lowering, cursor);
    case CXCursor_ReturnStmt:
        return lower_return(lowering, cursor);
    case CXCursor_CXXTryStmt:
        return lower_try(lowering, cursor);
    case CXCursor_CompoundStmt:
    case CXCursor_DoStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
    case CXCursor_NullStmt:
    case CXCursor_GCCAsmStmt:
        return NULL;
    default:
        return lower_attributed(lowering, cursor);
    }
}
