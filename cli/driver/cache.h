/* The object files and reports of earlier runs, each in the user's cache folder. Whatever is wrong with it is
 * a miss. */
#ifndef CLI_DRIVER_CACHE_H
#define CLI_DRIVER_CACHE_H

#include "fusion/scan/compile.h"

typedef struct Cache Cache;

Cache *cache_new(const loopjury_scanner *scanner);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

/* As compile_source. It takes files to stay as they were when it first looked at them. `stamp` stands for all
 * that was read, or is NULL if that cannot be kept. */
Compiled cache_compile(Arena *arena, Cache *cache, const Source *source, bool is_alone, const char **stamp);
/* As scan_linked. */
FileReport *cache_scan_linked(Arena *arena, const Cache *cache, const Source *source, const char *stamp,
                              const Archive *archive, const LinkPlan *plan);

#endif
