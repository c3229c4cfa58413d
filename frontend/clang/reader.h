/* What the files of this folder share while they turn a translation unit into a Program. */
#ifndef FRONTEND_CLANG_READER_H
#define FRONTEND_CLANG_READER_H

#include "frontend/ast/directive.h"

#include <clang-c/Index.h>

typedef struct {
    Program *program;
    Arena *arena;
    CXIndex index;
    CXTranslationUnit unit;

    const char *path;
    struct CXUnsavedFile overlay; /* the file's text */
    GPtrArray *arguments;         /* char: the command line */
    GHashTable *types;            /* clang's type -> Type */
    GHashTable *declarations;     /* clang's first declaration -> Variable, Function or Field */
    GHashTable *files;            /* CXFile -> SourceFile */
    GPtrArray *handles;           /* CXFile, for each of Program.files */
    GPtrArray *spelled;           /* Directive: one for each `#pragma omp` line and `_Pragma` */
    GPtrArray *marked;            /* Directive or NULL: the `_Pragma` with each number */
    GHashTable *used;             /* those spellings that Program.directives has a copy of */
    Function *function;           /* the one being read */
    unsigned nesting;
    unsigned node_count;
    bool too_deep;
} Reader;

/* reader.c */
const char *reader_string(Reader *reader, CXString string); /* disposes of `string` */

/* cursor.c */
Place reader_place(const Reader *reader, CXSourceLocation location);
Node *reader_node(Reader *reader, NodeKind kind, CXCursor cursor, unsigned count);
GArray *cursor_children(CXCursor cursor); /* CXCursor */
GArray *cursor_code(CXCursor cursor);     /* only the children that are expressions or statements */
/* The tokens from the cursor's first one through the first balanced pair of parentheses, where they are
 * spelled: in a macro's definition, if they come from one. */
GPtrArray *cursor_words(Reader *reader, CXCursor cursor);
const char *cursor_first_word(Reader *reader, CXCursor cursor);
/* Gives the token's text, and where it is spelled. False if there is none. */
bool token_at(Reader *reader, CXSourceLocation start, CXSourceLocation *location, const char **text);

/* files.c */
void list_inputs(Reader *reader, const char *text);
void read_files(Reader *reader);
const SourceFile *source_file(const Reader *reader, CXFile file); /* NULL for the system's */

/* types.c */
Type *read_type(Reader *reader, CXType type);
Type *decayed_type(Reader *reader, Type *type);
Field *read_field(Reader *reader, CXCursor declaration, CXType record);
bool type_varies(const Type *type);
bool kind_is_array(enum CXTypeKind kind);

/* declarations.c */
Variable *read_variable(Reader *reader, CXCursor declaration);
Function *read_function(Reader *reader, CXCursor declaration);
Node *read_declarations(Reader *reader, CXCursor statement);
void read_top_level(Reader *reader);

/* expressions.c, statements.c */
Node *read_expression(Reader *reader, CXCursor cursor);
Node *read_code(Reader *reader, CXCursor cursor); /* a statement or an expression */
Node *read_parts(Reader *reader, NodeKind kind, CXCursor cursor);
Node *read_opaque(Reader *reader, CXCursor cursor, const char *what);

/* resolve.c: sets parents, numbers and jump targets, and lists the loops. */
void link_tree(Reader *reader, Node *root);

/* errors.c */
void read_errors(Reader *reader);

/* token_scan.c: what the tree lacks */
void read_pragmas(Reader *reader);
void read_lost_loops(Reader *reader);

/* macro_expansion.c: what only the preprocessor knows. Each asks it by a further, shallow parse. */
/* Returns whether `_Pragma` makes directives. The arguments then mark them, for a new parse. */
bool probe_operators(Reader *reader);
Directive *marked_directive(const Reader *reader, const Node *statement); /* NULL unless it is such a mark */
void probe_macros(Reader *reader);

/* attach_directives.c */
void attach_directives(Reader *reader, Node *body); /* before the tree is linked */
void finish_directives(Reader *reader);
int compare_directives(const void *left, const void *right); /* by place, in a GPtrArray */

#endif
