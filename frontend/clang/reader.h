/* What the files of this folder share while they turn a translation unit into a Program. */
#ifndef FRONTEND_CLANG_READER_H
#define FRONTEND_CLANG_READER_H

#include "frontend/ast/directive.h"
#include "frontend/clang/unit.h"

#include <clang-c/Index.h>

#define MARK "loopjury:"
#define PROBE_HEADER "/loopjury-probe.h" /* it exists only in memory */
/* Each is no longer than the words that it replaces. */
#define ATTRIBUTE_MACRO "_LJ_WHOLE"
#define UNREAD_MACRO "_LJ_PART"
#define MICROSOFT_MACRO "_LJ_MS"

#define UNREAD_ATTRIBUTE "this attribute is not read; `[[omp::directive(...)]]` is, in brackets of its own"

/* A `#pragma omp` line as it is spelled, or any pragma as the preprocessor meets it. */
typedef struct {
    Directive *directive; /* NULL if it is not OpenMP's */
    const char *text;     /* of one that is no line */
    const char *macro;    /* of a line: the one that may stand in its place */
    unsigned number;
    bool is_counted;     /* the preprocessor gives it its number */
    bool is_skipped;     /* of a line: when its file was first read */
    bool is_asked;       /* a probe expands its text */
    GPtrArray *operands; /* char: the expressions in its mark */
} Pragma;

/* How one of Program.files is given to Clang. */
typedef struct {
    char *text; /* of the file's own length, so that places stay; NULL if it is unchanged */
    unsigned inclusions;
    Place included_at; /* the last time */
    bool is_system;    /* it counts only for its directives */
} Overlay;

typedef struct {
    Place place;
    unsigned end;
} Extent;

typedef struct Reader Reader;

/* What another language than C adds to the reader. */
struct Dialect {
    void (*read_top_level)(Reader *reader);
    Node *(*read_code)(Reader *reader, CXCursor cursor); /* it leaves to read_c_code what C has too */
    void (*adjust_type)(Reader *reader, Type *result, CXType type);
    void (*describe_function)(Reader *reader, Function *function, CXCursor declaration);
    void (*finish)(Reader *reader); /* once the clauses are read */
};

struct Reader {
    const Dialect *dialect; /* NULL for C */
    void *lowering;         /* the dialect's own state */
    GPtrArray *holes;       /* Extent: the parts of the function being read that are not in its tree */
    Program *program;
    Arena *arena;
    CXIndex index;
    CXTranslationUnit unit;

    const char *path;
    struct CXUnsavedFile overlay;        /* the file's text */
    GPtrArray *arguments;                /* char: the command line */
    GHashTable *types;                   /* clang's type -> Type */
    GHashTable *declarations;            /* clang's first declaration -> Variable, Function or Field */
    GHashTable *files;                   /* CXFile -> SourceFile */
    GPtrArray *handles;                  /* CXFile, for each of Program.files */
    GPtrArray *overlays;                 /* Overlay, likewise */
    struct CXUnsavedFile runtime_header; /* a mended omp.h, or all 0 */
    GHashTable *listed;                  /* the paths in Program.inputs */
    GHashTable *borrowed;                /* the paths of the system's headers that are among Program.files */
    GArray *put_off;        /* CXCursor: the system's functions, which are read if they are used */
    GHashTable *macros;     /* their names; empty until they are needed */
    GPtrArray *lines;       /* Pragma */
    GPtrArray *replaced;    /* Pragma: the lines that the final parse reads as macros */
    bool has_operators;     /* there may be directives other than lines */
    bool has_failed;        /* libclang did, in a probe */
    GPtrArray *spelled;     /* Directive: one for each that the preprocessor meets */
    GHashTable *marked;     /* number -> Pragma */
    GHashTable *marks;      /* Directive -> Node: the mark that it came from */
    GHashTable *used;       /* those spellings that Program.directives has a copy of */
    Function *function;     /* the one being read */
    CXCursor declaration;   /* the file's, that is being read */
    GHashTable *selections; /* clang's `_Generic` -> its printed text */
    unsigned nesting;
    unsigned node_count;
    bool too_deep;
};

/* reader.c */
const char *reader_string(Reader *reader, CXString string); /* disposes of `string` */

/* cursor.c */
Place reader_place(const Reader *reader, CXSourceLocation location);
Node *reader_node(Reader *reader, NodeKind kind, CXCursor cursor, unsigned count);
Extent cursor_extent(const Reader *reader, CXCursor cursor);
bool kind_is_function(enum CXCursorKind kind); /* but no template */
GArray *cursor_children(CXCursor cursor);      /* CXCursor */
GArray *cursor_code(CXCursor cursor);          /* only the children that are expressions or statements */
/* The tokens from the cursor's first one through the first balanced pair of parentheses, where they are
 * spelled: in a macro's definition, if they come from one. */
GPtrArray *cursor_words(Reader *reader, CXCursor cursor);
const char *cursor_first_word(Reader *reader, CXCursor cursor);
/* Gives the token's text, and where it is spelled. False if there is none. */
bool token_at(Reader *reader, CXSourceLocation start, CXSourceLocation *location, const char **text);

/* files.c */
void add_input(Reader *reader, const char *path, const char *digest); /* which may be NULL */
void list_inputs(Reader *reader, CXTranslationUnit unit);
void read_files(Reader *reader);
const SourceFile *source_file(const Reader *reader, CXFile file); /* NULL for the system's */
bool seems_to_hold_directive(const char *text, size_t size);      /* that bears on its user's code */
/* Whether a declaration is the system's. take_up gives such definitions back, while some are in use. */
bool put_off(Reader *reader, CXCursor declaration);
bool take_up(Reader *reader, CXCursor *definition);
Overlay *overlay_of(const Reader *reader, const SourceFile *file);
char *edited_text(Reader *reader, const SourceFile *file); /* what all later parses read */
/* Blanks a part of a text but for the word. Its lines stay, and are spliced. */
void overwrite(char *text, unsigned begin, unsigned end, const char *word);
size_t line_break_length(const char *text);                    /* of the one that it begins with, or 0 */
GArray *unsaved_files(Reader *reader, const GPtrArray *lines); /* with macros in place of these lines */

/* types.c */
Type *read_type(Reader *reader, CXType type);
Type *decayed_type(Reader *reader, Type *type);
Type *pointer_to(Reader *reader, Type *element);
Field *read_field(Reader *reader, CXCursor declaration, CXType record);
bool type_varies(const Type *type);
bool kind_is_array(enum CXTypeKind kind);

/* declarations.c */
Variable *new_variable(Reader *reader, const char *name, Type *type, Storage storage);
Node *declare(Reader *reader, CXCursor cursor, Variable *variable, Node *initializer);
void read_declaration(Reader *reader, CXCursor cursor, GPtrArray *nodes); /* adds NODE_DECLARE */
Variable *read_variable(Reader *reader, CXCursor declaration);
Function *read_function(Reader *reader, CXCursor declaration);
Node *read_declarations(Reader *reader, CXCursor statement);
Node *read_compound_literal(Reader *reader, CXCursor cursor, bool needs_object);
void read_top_level(Reader *reader);
void read_origins(Reader *reader);

/* expressions.c, statements.c */
Node *read_expression(Reader *reader, CXCursor cursor);
Node *read_code(Reader *reader, CXCursor cursor); /* a statement or an expression */
Node *read_c_code(Reader *reader, CXCursor cursor);
Node *read_constant(Reader *reader, CXCursor cursor); /* an integer, or NULL. It ignores side effects */
Node *read_parts(Reader *reader, NodeKind kind, CXCursor cursor);
Node *read_opaque(Reader *reader, CXCursor cursor, const char *what);

/* initializers.c */
Node *read_list(Reader *reader, CXCursor cursor);

/* selections.c */
Node *read_selection(Reader *reader, CXCursor cursor);
Node *read_chosen(Reader *reader, CXCursor cursor, CXCursor chosen);

/* resolve.c: sets parents, numbers and jump targets, and lists the loops. */
void link_tree(Reader *reader, Node *root);

/* errors.c */
void read_errors(Reader *reader);
unsigned count_errors(const Reader *reader);

/* token_scan.c: what the tree lacks */
void read_pragmas(Reader *reader);
void read_lost_loops(Reader *reader);

/* macro_expansion.c: what only the preprocessor knows. Each list is of Pragma. */
void add_arguments(GPtrArray *arguments, const char *const *more);
bool has_argument(const Reader *reader, const char *part);
void read_clause_macros(Reader *reader);
GHashTable *macro_names(Reader *reader); /* of all that the unit defines, at any time */
bool mentions_macro(Reader *reader, const char *text);
bool is_balanced(const char *text); /* in its parentheses and quotes */
Directive *spelled_directive(Reader *reader, const char *text, Place place); /* NULL for another pragma */
void leave_unread(Reader *reader, Directive *directive, const char *why);
void add_line(Reader *reader, Directive *directive, bool is_skipped);
GPtrArray *list_pragmas(Reader *reader);
/* The same under other flags. `visit` may be NULL, and else sees the files that are included. */
GPtrArray *probe_pragmas(Reader *reader, const GPtrArray *flags, CXInclusionVisitor visit, void *data);
Place probed_place(Reader *reader, CXSourceLocation location); /* in a probe, as one in the reader's unit */
/* The arguments that make each pragma yield the code that is chosen for its number, or else nothing. */
void define_macros(const Reader *reader, const GPtrArray *lines, bool counts, GPtrArray *arguments);
void define_choice(const Reader *reader, GPtrArray *arguments, unsigned number, const char *code);

/* compilers.c */
/* Notes in `own` what other compilers make of the directives, and returns NULL. If it may take one of those
 * compilers instead, it returns the flags for that. */
GPtrArray *compare_compilers(Reader *reader, const GPtrArray *flags, GPtrArray *own, bool may_take);

/* marks.c */
bool place_marks(Reader *reader, const GPtrArray *pragmas); /* returns whether that takes a new parse */
const Pragma *marked_pragma(const Reader *reader, const Node *statement); /* NULL unless it is a mark */
GPtrArray *mark_operands(const Node *mark);                               /* Node */
void fold_operands(Reader *reader, CXCursor cursor, const Node *mark);    /* those that are constants */
void list_unread_attributes(Reader *reader);

/* variants.c */
bool rename_variants(Reader *reader); /* returns whether that takes a new parse */
void read_variants(Reader *reader);   /* after the errors */

/* attach_directives.c */
void sort_directives(Reader *reader);
void attach_directives(Reader *reader, Node *body); /* before the tree is linked */
void finish_directives(Reader *reader);

#endif
