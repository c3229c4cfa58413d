/* One run's work in parts. Shard K of N has every Nth source from the Kth on, and holds their entries as the
 * workers gave them, so that merging does just what one run would have done. */
#ifndef FUSION_REPORT_SHARD_H
#define FUSION_REPORT_SHARD_H

#include "fusion/report/report.h"

/* What all shards of a run have in common. */
typedef struct {
    bool is_check;
    Level fail_on;
    Omissions omissions;
} RunSettings;

bool shard_parse(const char *text, unsigned *number, unsigned *count); /* K/N */
GPtrArray *shard_sources(const GPtrArray *sources, unsigned number,
                         unsigned count); /* they stay the list's */
/* Takes over the entries. `sources` are those of the whole run. */
cJSON *shard_new(const loopjury_scanner *scanner, const RunSettings *settings, const GPtrArray *sources,
                 unsigned number, unsigned count, cJSON *entries);
/* The entries of the whole run. It refuses shards that are missing, doubled, damaged or of another run. */
cJSON *shards_read(const char *const *paths, RunSettings *settings, GError **error);

#endif
