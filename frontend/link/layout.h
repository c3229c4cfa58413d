/* The members of the structs that an image holds. */
#ifndef FRONTEND_LINK_LAYOUT_H
#define FRONTEND_LINK_LAYOUT_H

#include "frontend/ast/directive.h"

/* Each is shown with its C type. */
typedef enum {
    PART_NUMBER,  /* any integer, enum or bool */
    PART_TEXT,    /* const char * */
    PART_POINTER, /* to a struct of `layout` */
    PART_LIST,    /* GPtrArray * of such pointers, or of texts if there is no layout */
    /* From here on, a part is written even if it is zero. */
    PART_CHILDREN, /* Node.children, behind Node.count */
    PART_TOKENS,   /* GArray * of structs of `layout` */
    PART_ORIGINS,  /* GPtrArray * of Origin, which counts among the places */
    PART_PLACE,    /* Place */
    PART_END,      /* unsigned: an offset in the file of the place before it, or 0 */
    PART_ORDINAL,  /* unsigned: Node.first or Node.last */
} PartKind;

/* Which images have a member. */
typedef enum {
    KEPT_ALWAYS,
    KEPT_IF_LOCAL, /* not a definition's, if the struct is a name that other definitions share */
    KEPT_IF_WHOLE, /* only a whole program's */
    KEPT_NEVER,
} Keeping;

typedef struct Layout Layout;

typedef struct {
    size_t offset, size;
    PartKind kind;
    Keeping keeping;
    const Layout *layout;
} Part;

struct Layout {
    size_t size;
    /* It is complete before any pointer to it is, so that the reader can put another in its stead. */
    bool is_replaceable;
    const Part *parts; /* up to one of size 0 */
};

#define PART(Struct, member, kind, keeping, layout)                                                          \
    {offsetof(Struct, member), sizeof(__typeof__(((Struct *)0)->member)), kind, keeping, layout}
#define NUMBER(Struct, member) PART(Struct, member, PART_NUMBER, KEPT_ALWAYS, NULL)
#define TEXT(Struct, member) PART(Struct, member, PART_TEXT, KEPT_ALWAYS, NULL)
#define POINTER(Struct, member, layout) PART(Struct, member, PART_POINTER, KEPT_ALWAYS, layout)
#define LIST(Struct, member, layout) PART(Struct, member, PART_LIST, KEPT_ALWAYS, layout)
// clang-format off
#define LAYOUT(Struct, is_replaceable, ...) {sizeof(Struct), is_replaceable, (const Part[]){__VA_ARGS__, {0}}}
// clang-format on

/* A function's body or a variable's declaration, cut out of its file. */
typedef struct {
    Function *function; /* one of these two is NULL */
    Variable *variable;
    Node *root;
    GPtrArray *parameters, *origins;
    bool strict_aliasing, signed_overflow_wraps;
} Definition;

extern const Layout program_layout, definition_layout, file_layout, type_layout, field_layout,
    variable_layout, function_layout, node_layout, loop_layout, directive_layout;

#endif
