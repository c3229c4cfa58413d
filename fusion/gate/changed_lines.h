/* Which lines a change touches: by asking git, or because the user names the files. */
#ifndef FUSION_GATE_CHANGED_LINES_H
#define FUSION_GATE_CHANGED_LINES_H

#include <glib.h>
#include <stdbool.h>

typedef struct Changes Changes;

/* All since the commit at which the work parted from `reference`. */
Changes *changes_since(const char *reference, GError **error);
Changes *changes_of_files(const char *const *paths); /* each throughout */
void changes_free(Changes *changes);

/* Asks git about a file that is reported on, and says if it cannot tell. */
bool changes_read(Changes *changes, const char *path, GError **error);
/* Nothing has changed in another file that is not the repository's own, such as an ignored one. */
bool changes_touch(Changes *changes, const char *path, unsigned first, unsigned last);
bool changes_undefine(Changes *changes, const char *macro); /* whether a `#define` of it was removed */

#endif
