/* What a translation unit defines and what it needs, without any tree. */
#ifndef FRONTEND_LINK_SYMBOL_TABLE_H
#define FRONTEND_LINK_SYMBOL_TABLE_H

#include "frontend/link/image.h"

/* In nodes: a definition that is only taken for what it stores, or for how it calls. */
enum { MAX_SIDE_SIZE = 5000 };

typedef struct Symbol Symbol;
typedef struct SymbolTable SymbolTable;

typedef struct {
    const char *name;
    const Symbol *local; /* if the name is static */
    bool is_call;
    bool is_in_loop; /* among a table's needs: a loop or a construct leads to it */
} Reference;

/* A function or a variable that is defined. */
struct Symbol {
    const char *name;
    bool is_variable, is_external, is_weak, is_inline;
    bool uses_openmp;       /* itself, or by a static name */
    bool is_aliased;        /* it stands for one of Program.aliased, and has only its name */
    unsigned size;          /* in nodes */
    int64_t offset, length; /* of its image among the definitions; it has none if the length is 0 */
    const char *digests[SECTION_COUNT];
    GPtrArray *paths;         /* char: of the files that its text is in */
    GPtrArray *references;    /* Reference */
    GPtrArray *users;         /* Symbol: all that name a static variable; NULL if they are not all known */
    GPtrArray *asks, *offers; /* char: see topics.h */
    const SymbolTable *table;
};

struct SymbolTable {
    const char *path;
    bool has_errors, has_main, asks_for_openmp, is_cxx;
    GPtrArray *symbols;          /* Symbol */
    GPtrArray *needs;            /* Reference: the external names in its own code */
    GPtrArray *asks, *late_asks; /* char; the latter get what room is left */
    /* The sizes of the images of the program and of the definitions, which follow the table in that order. */
    int64_t program_size, definitions_size;
    int64_t place; /* in the archive, behind the table */
};

extern const Layout symbol_table_layout;

/* Appends the image of each definition that another file may need. */
SymbolTable *symbol_table_new(Arena *arena, const Program *program, GByteArray *definitions);

#endif
