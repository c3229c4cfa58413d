/* The files of a run as one program. Each is compiled to an object file, which goes into an archive. A file
 * that is judged then takes from there the definitions that it needs, so that nobody holds all trees. */
#ifndef FRONTEND_LINK_H
#define FRONTEND_LINK_H

#include "frontend/ast/program.h"

/* What other files can take from it. With `keeps_program`, all of it can be had back. Only the binary that
 * wrote the bytes can read them. */
GBytes *object_file_new(const Program *program, bool keeps_program);

/* A temporary file, and the symbols of the object files that it has admitted. */
typedef struct Archive Archive;

Archive *archive_new(GError **error);
void archive_free(Archive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

/* Returns where it is, or else 0. Forked processes may call this too, all at once. */
int64_t archive_store(Archive *archive, GBytes *object_file, GError **error);
/* Adds the symbols of the object file at this place. `key` stands for it from now on. */
bool archive_admit(Archive *archive, const void *key, int64_t place, GError **error);
/* NULL if it was not kept, or if a file of it has changed since. */
Program *archive_program(const Archive *archive, const void *key);

/* Which definitions one file takes, and why it lacks others. */
typedef struct LinkPlan LinkPlan;

LinkPlan *link_plan_new(const Archive *archive, const void *key); /* NULL for a key that was not admitted */
void link_plan_free(LinkPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkPlan, link_plan_free)

/* It stays the same as long as linking adds the same code; `with_places`, at the same lines too. */
char *link_plan_digest(const LinkPlan *plan, bool with_places);
GPtrArray *link_plan_paths(const LinkPlan *plan); /* of the files that the code is from; the plan's own */
/* The program is that of the plan's file, or a variant with the same names. `plan` may be NULL. */
void program_link(Program *program, const LinkPlan *plan);

#endif
