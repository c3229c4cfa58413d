/* From the paths that a user names to C files. */
#ifndef FUSION_PROJECT_DISCOVERY_H
#define FUSION_PROJECT_DISCOVERY_H

#include "frontend/ast/arena.h"
#include "fusion/project/config.h"

typedef struct {
    char *path;
    const char *root;  /* the path that the user named */
    const char *fault; /* why there is nothing to read, or NULL */
    char **flags;      /* its own, or NULL */
    bool is_foreign;   /* it is in another language than C */
} Source;

typedef enum { OMITTED_OTHER_LANGUAGE, OMITTED_EXCLUDED, OMITTED_NOT_BUILT, OMISSION_CAUSES } OmissionCause;

typedef struct {
    const char *path;
    OmissionCause cause;
} OmittedFile;

/* The files that were not read. */
typedef struct {
    unsigned counts[OMISSION_CAUSES];
    GPtrArray *files; /* OmittedFile; NULL if there is none, or if an old shard only counts them */
} Omissions;

/* discovery.c */
void source_free(void *source);
/* Folders are searched for `*.c` in order of name, leaving out hidden ones. No file is listed twice. */
GPtrArray *find_sources(const char *const *paths, bool lists_foreign);

/* compile_commands.c */
char *compile_commands_path(const char *place); /* a build folder, or the file itself */
/* A Source for each command. One with a flag that is refused has a fault. */
GPtrArray *compile_commands_read(const char *path, const Config *config, GError **error);

/* project.c */
void omit(Arena *arena, Omissions *omissions, const char *path, OmissionCause cause);
/* `paths` or `commands` may be NULL. The omissions live in the arena. */
GPtrArray *project_sources(Arena *arena, const char *const *paths, const GPtrArray *commands,
                           const Config *config, Omissions *omissions);
/* Those of the commands that are neither among the sources nor excluded. */
GPtrArray *other_sources(const GPtrArray *sources, const GPtrArray *commands, const Config *config);

#endif
