/* The file reports of earlier runs, each in the user's cache folder. Whatever is wrong with it is a miss. */
#ifndef CLI_DRIVER_CACHE_H
#define CLI_DRIVER_CACHE_H

#include "fusion/report/scanner.h"

typedef struct Cache Cache;

Cache *cache_new(const loopjury_scanner *scanner);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

/* As scan_file. It takes files to stay as they were when it first looked at them. */
FileReport *cache_scan(Arena *arena, Cache *cache, const Source *source);

#endif
