/* How a struct is written as JSON and read back. A table of its members says so once, for both ways. */
#ifndef FUSION_IO_SCHEMA_H
#define FUSION_IO_SCHEMA_H

#include "frontend/ast/arena.h"

#include <stdbool.h>
#include <stddef.h>

/* Each kind is shown with the C type that it describes. */
typedef enum {
    SCHEMA_BOOL,      /* bool */
    SCHEMA_COUNT,     /* unsigned */
    SCHEMA_INTEGER,   /* long long */
    SCHEMA_NUMBER,    /* double */
    SCHEMA_TEXT,      /* const char *; bytes that are not UTF-8 are replaced */
    SCHEMA_BYTES,     /* const char *, as it is */
    SCHEMA_PATH,      /* const char *; percent-encoded as in a URI, so that any bytes come back */
    SCHEMA_ENUM,      /* an enum, by name */
    SCHEMA_STRUCT,    /* a struct, as an object */
    SCHEMA_POINTER,   /* a pointer to `item` */
    SCHEMA_LIST,      /* GPtrArray *, each of whose elements is an `item` */
    SCHEMA_MAP,       /* GPtrArray * of structs of a name and a value, as one object */
    SCHEMA_OR_NULL,   /* `item`, which is null while it is unset: NULL, 0 or NaN */
    SCHEMA_OPTIONAL,  /* `item`, which is left out while it is unset */
    SCHEMA_ADDED,     /* `item`, which files of earlier releases lack */
    SCHEMA_EXTENSION, /* Extension */
} SchemaKind;

typedef struct Schema Schema;

typedef struct {
    const char *name; /* NULL for a struct whose members stand in this same object */
    size_t offset, size;
    const Schema *schema;
} Member;

struct Schema {
    SchemaKind kind;
    size_t size; /* of the C type; 0 where it is that of `item` */
    const Schema *item;
    const Member *members; /* up to one without a schema */
    const char *(*name_of)(unsigned value);
    unsigned count; /* of an enum's values, one of which may have no name; or of the places that a number is
                       written to */
};

/* Further members for an object, from code that its own schema does not know. They are never read back. */
typedef struct {
    const Schema *schema; /* of a struct; or NULL */
    const void *value;
} Extension;

extern const Schema bool_schema, count_schema, integer_schema, number_schema, share_schema, text_schema,
    bytes_schema;
extern const Schema path_schema, text_list_schema, bytes_list_schema, path_list_schema, extension_schema;

#define MEMBER(name, Type, field, schema) {name, offsetof(Type, field), sizeof(((Type *)0)->field), schema}
#define INLINE(Type, field, schema) MEMBER(NULL, Type, field, schema)
// clang-format off
#define STRUCT_OF(Type, ...) \
    {.kind = SCHEMA_STRUCT, .size = sizeof(Type), .members = (const Member[]){__VA_ARGS__, {0}}}
// clang-format on
/* Some of a struct's members, as an object of their own. */
#define GROUP(name, Type, ...) {name, 0, sizeof(Type), &(const Schema)STRUCT_OF(Type, __VA_ARGS__)}

#define POINTER_TO(schema) (&(const Schema){.kind = SCHEMA_POINTER, .size = sizeof(void *), .item = (schema)})
#define LIST_OF(schema)                                                                                      \
    (&(const Schema){.kind = SCHEMA_LIST, .size = sizeof(void *), .item = POINTER_TO(schema)})
#define MAP_OF(schema) (&(const Schema){.kind = SCHEMA_MAP, .size = sizeof(void *), .item = (schema)})
#define OR_NULL(schema) (&(const Schema){.kind = SCHEMA_OR_NULL, .item = (schema)})
#define ADDED(schema) (&(const Schema){.kind = SCHEMA_ADDED, .item = (schema)})
#define OPTIONAL(schema) (&(const Schema){.kind = SCHEMA_OPTIONAL, .item = (schema)})

/* Defines `stem`_schema, for the enum whose values `stem`_name names. */
#define DEFINE_ENUM_SCHEMA(stem, Type, values)                                                               \
    static const char *stem##_name_of(unsigned value)                                                        \
    {                                                                                                        \
        return stem##_name((Type)value);                                                                     \
    }                                                                                                        \
    static const Schema stem##_schema = {                                                                    \
        .kind = SCHEMA_ENUM, .size = sizeof(Type), .name_of = stem##_name_of, .count = (values)}

/* A zeroed struct, but that the lists which it must have are there, and empty. */
void *schema_new(Arena *arena, const Schema *schema);
char *schema_print(const Schema *schema, const void *value); /* indented, with a line break at its end */
char *schema_print_line(const Schema *schema, const void *value);
/* A member that is missing or of another type is an error, which names its place. One that the schema does
 * not know is passed over. */
void *schema_parse(Arena *arena, const Schema *schema, const char *text, GError **error);

#endif
