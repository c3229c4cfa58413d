/* A struct and all that it leads to, as bytes. The image of a whole program is exact. That of a definition
 * has only the declarations of the names that it shares with others, and only its own lines of the source. */
#ifndef FRONTEND_LINK_IMAGE_H
#define FRONTEND_LINK_IMAGE_H

#include "frontend/link/layout.h"

/* An image has these sections, each behind its size. */
enum { SECTION_CODE, SECTION_SOURCE, SECTION_PLACES, SECTION_COUNT };

/* Whether the variable belongs to no one definition. */
bool is_at_file_scope(const Variable *variable);

/* image_writer.c: each appends to `out` */
void image_write(GByteArray *out, const Layout *layout, const void *root);

typedef struct {
    GPtrArray *functions, *variables; /* the shared names that it has, the defined one first */
    GPtrArray *paths;
    unsigned digested; /* how many of the sections get a digest, which covers all up to its own */
    char *digests[SECTION_COUNT];
} Contents;

void image_write_definition(GByteArray *out, const Definition *definition, Contents *contents);

/* image_reader.c */
typedef struct {
    /* Gets each replaceable struct, and returns what stands for it. */
    void *(*replace)(void *data, const Layout *layout, void *read, bool is_shared);
    /* Gets each other struct, before its members are read, and each excerpt as a SourceFile. */
    void (*note)(void *data, const Layout *layout, void *read);
    void *data;
    unsigned first_ordinal; /* the root's */
} Importer;

/* Sets those members of `root` that are not zero. `importer` is NULL unless it is a Definition. */
void image_read(Arena *arena, const guint8 *image, const Layout *layout, void *root,
                const Importer *importer);

#endif
