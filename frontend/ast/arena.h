/* Memory that is handed out piece by piece and released all at once. */
#ifndef FRONTEND_AST_ARENA_H
#define FRONTEND_AST_ARENA_H

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

void arena_empty(Arena *arena); /* all that it gave is gone, and it can be used again */

/* Zeroed and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size);
size_t arena_bytes(const Arena *arena); /* without its lists and sets */
void *arena_copy(Arena *arena, const void *data, size_t size);
const char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A growing array that dies with the arena. */
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_set(Arena *arena); /* likewise, of pointers */

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (size_t)(count)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

#endif
