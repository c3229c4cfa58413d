/* Reading and writing the report's tree. A path such as "static.verdict" names a member of a member. */
#ifndef FUSION_IO_JSON_H
#define FUSION_IO_JSON_H

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

cJSON *json_at(const cJSON *object, const char *path);        /* NULL where it is missing or null */
cJSON *json_first(const cJSON *object, const char *path);     /* of an array */
const char *json_text(const cJSON *object, const char *path); /* NULL where it is no string */
unsigned json_count(const cJSON *object, const char *path);   /* 0 where it is no number */
double json_number(const cJSON *object, const char *path);    /* NaN where it is no number */
gboolean json_is(const cJSON *object, const char *path, const char *text);

/* Adds a member, or without a name an element; null for NULL. Bytes that are not UTF-8 are replaced. */
void json_add_text(cJSON *object, const char *name, const char *text);
/* Adds a share to four places, or null for NaN. */
void json_add_share(cJSON *object, const char *name, double share);
void json_add_to(cJSON *object, const char *name, double amount); /* a member that begins as 0 */
cJSON *json_append_object(cJSON *array);
void json_sort(cJSON *array, int (*compare)(const cJSON *a, const cJSON *b)); /* keeps the order of equals */
char *json_printed(const cJSON *tree); /* with a line break at its end */
cJSON *json_read(const char *path, GError **error);

#endif
