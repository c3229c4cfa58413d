/* Every member of each struct has a row, which a test holds. */
#include "frontend/link/layout.h"

#include "frontend/ast/operand.h"

#define PLACE(Struct, member) PART(Struct, member, PART_PLACE, KEPT_ALWAYS, NULL)
#define END(Struct, member) PART(Struct, member, PART_END, KEPT_ALWAYS, NULL)
#define LOCAL(Struct, member, kind, layout) PART(Struct, member, PART_##kind, KEPT_IF_LOCAL, layout)
#define WHOLE(Struct, member, kind, layout) PART(Struct, member, PART_##kind, KEPT_IF_WHOLE, layout)
/* What is set after parsing, or read again from the disk. */
#define LEFT_OUT(Struct, member) PART(Struct, member, PART_NUMBER, KEPT_NEVER, NULL)

// clang-format off
static const Layout place_layout = {sizeof(Place), false,
    (const Part[]){{0, sizeof(Place), PART_PLACE, KEPT_ALWAYS, NULL}, {0}}};

static const Layout remark_layout = LAYOUT(Remark, false,
    TEXT(Remark, text), PLACE(Remark, place), END(Remark, end), NUMBER(Remark, line));

const Layout file_layout = LAYOUT(SourceFile, false,
    TEXT(SourceFile, path), LEFT_OUT(SourceFile, text), NUMBER(SourceFile, size), NUMBER(SourceFile, index),
    LIST(SourceFile, pragmas, &directive_layout), LIST(SourceFile, skipped, &place_layout),
    LIST(SourceFile, remarks, &remark_layout), LEFT_OUT(SourceFile, is_imported));

const Layout type_layout = LAYOUT(Type, true,
    NUMBER(Type, kind), TEXT(Type, name), NUMBER(Type, size), NUMBER(Type, is_signed), NUMBER(Type, is_enum),
    NUMBER(Type, is_union), NUMBER(Type, is_const), NUMBER(Type, is_restrict), NUMBER(Type, is_volatile),
    NUMBER(Type, has_volatile_part), NUMBER(Type, has_const_part), TEXT(Type, unmodelled),
    NUMBER(Type, is_reference), NUMBER(Type, is_owner), NUMBER(Type, is_random), NUMBER(Type, is_constructed),
    POINTER(Type, element, &type_layout), NUMBER(Type, count), POINTER(Type, length, &variable_layout));

const Layout field_layout = LAYOUT(Field, true,
    TEXT(Field, name), TEXT(Field, record), NUMBER(Field, offset), NUMBER(Field, size),
    NUMBER(Field, is_bit_field), NUMBER(Field, in_union), NUMBER(Field, is_last), NUMBER(Field, is_hidden));

const Layout variable_layout = LAYOUT(Variable, true,
    TEXT(Variable, name), TEXT(Variable, symbol),
    WHOLE(Variable, index, NUMBER, NULL), POINTER(Variable, type, &type_layout),
    POINTER(Variable, written_type, &type_layout), NUMBER(Variable, storage),
    LOCAL(Variable, is_defined, NUMBER, NULL), NUMBER(Variable, is_thread_local), NUMBER(Variable, is_hidden),
    NUMBER(Variable, is_unusual), NUMBER(Variable, is_weak), NUMBER(Variable, has_hidden_uses),
    LEFT_OUT(Variable, is_imported),
    POINTER(Variable, alias_of, &variable_layout), LOCAL(Variable, declaration, POINTER, &node_layout),
    LOCAL(Variable, initializer, POINTER, &node_layout), WHOLE(Variable, uses, LIST, &node_layout),
    WHOLE(Variable, changes, LIST, &node_layout), WHOLE(Variable, fills, LIST, &node_layout),
    WHOLE(Variable, origins, ORIGINS, NULL));

const Layout function_layout = LAYOUT(Function, true,
    TEXT(Function, name), TEXT(Function, symbol),
    WHOLE(Function, index, NUMBER, NULL), POINTER(Function, result, &type_layout),
    WHOLE(Function, parameters, LIST, &variable_layout), WHOLE(Function, lengths, POINTER, &node_layout),
    WHOLE(Function, body, POINTER, &node_layout), WHOLE(Function, calls, LIST, &node_layout),
    LIST(Function, variants, &function_layout), NUMBER(Function, is_static), NUMBER(Function, is_variadic),
    WHOLE(Function, is_inline, NUMBER, NULL), NUMBER(Function, is_library), NUMBER(Function, is_const),
    NUMBER(Function, is_pure), NUMBER(Function, is_noreturn), NUMBER(Function, is_malloc),
    NUMBER(Function, is_replaceable), WHOLE(Function, takes_no_directives, NUMBER, NULL),
    WHOLE(Function, has_hidden_callers, NUMBER, NULL), WHOLE(Function, weak_alias, POINTER, &function_layout),
    TEXT(Function, unmodelled), WHOLE(Function, is_damaged, NUMBER, NULL), LEFT_OUT(Function, is_imported),
    LEFT_OUT(Function, contract), LEFT_OUT(Function, absence), LEFT_OUT(Function, definers),
    WHOLE(Function, origins, ORIGINS, NULL));

const Layout node_layout = LAYOUT(Node, false,
    NUMBER(Node, kind), NUMBER(Node, op), POINTER(Node, type, &type_layout), POINTER(Node, parent, &node_layout),
    NUMBER(Node, count), PART(Node, children, PART_CHILDREN, KEPT_ALWAYS, &node_layout),
    PART(Node, first, PART_ORDINAL, KEPT_ALWAYS, NULL), PART(Node, last, PART_ORDINAL, KEPT_ALWAYS, NULL),
    PLACE(Node, place), END(Node, end), NUMBER(Node, from_macro), NUMBER(Node, is_implicit), TEXT(Node, text),
    TEXT(Node, string), NUMBER(Node, value), POINTER(Node, variable, &variable_layout),
    POINTER(Node, function, &function_layout), POINTER(Node, chosen, &function_layout),
    POINTER(Node, field, &field_layout), LIST(Node, unevaluated, NULL), POINTER(Node, initialised, &field_layout),
    LEFT_OUT(Node, contract), POINTER(Node, part, &type_layout), NUMBER(Node, offset), POINTER(Node, target, &node_layout),
    POINTER(Node, loop, &loop_layout), POINTER(Node, directive, &directive_layout));

static const Layout token_layout = LAYOUT(Token, false,
    NUMBER(Token, kind), TEXT(Token, text), POINTER(Token, variable, &variable_layout),
    POINTER(Token, loop, &loop_layout));

const Layout loop_layout = LAYOUT(Loop, false,
    WHOLE(Loop, index, NUMBER, NULL), PLACE(Loop, place), NUMBER(Loop, depth),
    POINTER(Loop, function, &function_layout), POINTER(Loop, node, &node_layout),
    POINTER(Loop, directive, &directive_layout), LIST(Loop, counters, &variable_layout),
    WHOLE(Loop, first_token, NUMBER, NULL), WHOLE(Loop, end_token, NUMBER, NULL));

static const Layout operand_layout = LAYOUT(Operand, false,
    TEXT(Operand, text), POINTER(Operand, value, &node_layout), POINTER(Operand, code, &node_layout),
    NUMBER(Operand, is_taken));

static const Layout clause_layout = LAYOUT(DirectiveClause, false,
    NUMBER(DirectiveClause, name), NUMBER(DirectiveClause, modifiers), TEXT(DirectiveClause, modifier),
    TEXT(DirectiveClause, argument), NUMBER(DirectiveClause, sharing), POINTER(DirectiveClause, value, &node_layout),
    LIST(DirectiveClause, values, &node_layout), POINTER(DirectiveClause, declared, &node_layout));

G_STATIC_ASSERT(MAX_SECTION_RANK == 4);
static const Layout item_layout = LAYOUT(Item, false,
    POINTER(Item, clause, &clause_layout), TEXT(Item, text), POINTER(Item, node, &node_layout),
    NUMBER(Item, is_member), NUMBER(Item, rank),
    POINTER(Item, starts[0], &node_layout), POINTER(Item, lengths[0], &node_layout),
    POINTER(Item, starts[1], &node_layout), POINTER(Item, lengths[1], &node_layout),
    POINTER(Item, starts[2], &node_layout), POINTER(Item, lengths[2], &node_layout),
    POINTER(Item, starts[3], &node_layout), POINTER(Item, lengths[3], &node_layout),
    POINTER(Item, locator, &node_layout));

const Layout directive_layout = LAYOUT(Directive, false,
    TEXT(Directive, text), TEXT(Directive, expanded), TEXT(Directive, name), PLACE(Directive, place),
    END(Directive, end), WHOLE(Directive, index, NUMBER, NULL), NUMBER(Directive, constructs),
    NUMBER(Directive, stands_alone), NUMBER(Directive, is_declarative), TEXT(Directive, unmodelled),
    TEXT(Directive, caveat), NUMBER(Directive, is_unread), NUMBER(Directive, is_draft),
    LIST(Directive, operands, &operand_layout), LIST(Directive, mentions, &node_layout),
    LIST(Directive, clauses, &clause_layout), LIST(Directive, items, &item_layout),
    POINTER(Directive, function, &function_layout), POINTER(Directive, statement, &node_layout),
    POINTER(Directive, inner, &directive_layout), NUMBER(Directive, collapsed),
    NUMBER(Directive, ordered));

static const Layout error_layout = LAYOUT(CompileError, false,
    TEXT(CompileError, path), NUMBER(CompileError, line), NUMBER(CompileError, column), TEXT(CompileError, message));

static const Layout input_layout = LAYOUT(Input, false, TEXT(Input, path), TEXT(Input, digest));

const Layout program_layout = LAYOUT(Program, false,
    LEFT_OUT(Program, arena), LIST(Program, files, &file_layout), LIST(Program, variables, &variable_layout),
    LIST(Program, functions, &function_layout), LIST(Program, top_level, &node_layout),
    LIST(Program, loops, &loop_layout), LIST(Program, directives, &directive_layout),
    LIST(Program, errors, &error_layout), LIST(Program, inputs, &input_layout),
    PART(Program, tokens, PART_TOKENS, KEPT_ALWAYS, &token_layout), NUMBER(Program, own_tokens),
    LIST(Program, clause_macros, NULL), NUMBER(Program, strict_aliasing), NUMBER(Program, signed_overflow_wraps),
    NUMBER(Program, has_origins), NUMBER(Program, has_all_digests), NUMBER(Program, is_fragment),
    LIST(Program, aliased, NULL), NUMBER(Program, asks_for_openmp), NUMBER(Program, is_cxx),
    NUMBER(Program, has_hidden_uses), LEFT_OUT(Program, lacks_stores), LEFT_OUT(Program, assumes_no_alias),
    LEFT_OUT(Program, contracts), LEFT_OUT(Program, reliances), LEFT_OUT(Program, breaches));

const Layout definition_layout = LAYOUT(Definition, false,
    POINTER(Definition, function, &function_layout), POINTER(Definition, variable, &variable_layout),
    POINTER(Definition, root, &node_layout), LIST(Definition, parameters, &variable_layout),
    PART(Definition, origins, PART_ORIGINS, KEPT_ALWAYS, NULL),
    NUMBER(Definition, strict_aliasing), NUMBER(Definition, signed_overflow_wraps));
// clang-format on
