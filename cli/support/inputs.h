/* Every file that this process reads, itself or through its workers. No output may replace one of them. */
#ifndef CLI_SUPPORT_INPUTS_H
#define CLI_SUPPORT_INPUTS_H

#include "fusion/project/discovery.h"

/* Each takes NULL too. */
void inputs_add(const char *path);
void inputs_add_all(char *const *paths);
void inputs_add_list(const GPtrArray *paths);
void inputs_add_sources(const GPtrArray *sources); /* Source, each with its response files */
void inputs_add_flags(char *const *settled);
void inputs_add_model(const char *name);
void inputs_add_omitted(const Omissions *omissions); /* they were named, though not read */
/* A source's headers are not known, as it could not be parsed. From now on, any header counts as an input. */
void inputs_add_unknown_headers(void);

bool inputs_have(const char *path);     /* by the file's identity, whatever the spelling or the link */
GPtrArray *inputs_listed(Arena *arena); /* in order of name */

#endif
