/* One run's work in parts. Shard K of N has every Nth source from the Kth on, and holds their reports as the
 * workers gave them, so that merging does just what one run would have done. */
#ifndef FUSION_SCAN_SHARD_H
#define FUSION_SCAN_SHARD_H

#include "fusion/scan/scanner.h"

/* What all shards of a run have in common, and what any of them read. */
typedef struct {
    bool is_check;
    Level fail_on;
    Omissions omissions;
    bool fails_on_unread, allows_empty;
    GPtrArray *inputs; /* paths; or NULL */
} RunSettings;

bool shard_parse(const char *text, unsigned *number, unsigned *count); /* K/N */
/* They stay the list's. */
GPtrArray *shard_sources(const GPtrArray *sources, unsigned number, unsigned count);
/* `sources` are those of the whole run, and `units` has a FileReport for each of this shard's. */
char *shard_text(const loopjury_scanner *scanner, const RunSettings *settings, const GPtrArray *sources,
                 unsigned number, unsigned count, GPtrArray *units);
/* The units of the whole run. It refuses shards that are missing, doubled, damaged or of another run. */
GPtrArray *shards_read(Arena *arena, const char *const *paths, RunSettings *settings, GError **error);

#endif
