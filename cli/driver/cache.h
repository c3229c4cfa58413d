/* Entries of earlier runs, one file each in the user's cache folder. Whatever is wrong with it is a miss. */
#ifndef CLI_DRIVER_CACHE_H
#define CLI_DRIVER_CACHE_H

#include "fusion/report/report.h"

typedef struct Cache Cache;

Cache *cache_new(const loopjury_scanner *scanner);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

/* As entry_scan. It takes files to stay as they were when it first looked at them. */
cJSON *cache_scan(Cache *cache, const Source *source);

#endif
