/* What a project says in its `.loopjury` file. */
#ifndef FUSION_PROJECT_CONFIG_H
#define FUSION_PROJECT_CONFIG_H

#include "frontend/contract/contract.h"
#include "fusion/project/rules.h"

#include <glib.h>
#include <stdbool.h>

/* All zero but for `fail_on` where there is no file. Each list is NULL, or ends with NULL. */
typedef struct {
    char *path, *folder; /* of the file */
    Level fail_on;
    char **excluded, **disabled, **pure, **flags, **ignored_flags;
    GArray *exclusion_lines; /* unsigned, for each of `excluded` */
    bool assumes_no_alias;
    Contracts *contracts; /* with those of `pure`; or NULL */
} Config;

/* Without a path, the nearest `.loopjury` up to the repository's folder is read, if there is one. */
bool config_read(Config *config, const char *path, GError **error);
void config_clear(Config *config);
bool list_has(char *const *list, const char *text);

/* exclusions.c */
bool config_excludes(const Config *config, const char *path);
/* A warning for each pattern that matches nothing below the file's folder, and none of `omitted`: a list of
 * OmittedFile, or NULL. */
char **idle_exclusions(const Config *config, const GPtrArray *omitted);

#endif
