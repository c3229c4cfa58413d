/* JSON as a tree, for the formats of other tools and the heads of stored files. What has a struct goes by its
 * schema instead. A path such as "run.shards" names a member of a member. */
#ifndef FUSION_IO_JSON_H
#define FUSION_IO_JSON_H

#include "fusion/io/schema.h"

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
cJSON *json_of_text(const char *text); /* likewise */
cJSON *json_append_object(cJSON *array);
char *json_printed(const cJSON *tree); /* with a line break at its end */
cJSON *json_read(const char *path, GError **error);

/* schema.c: as schema_print and schema_parse, for a tree */
cJSON *json_encode(const Schema *schema, const void *value);
void *json_decode(Arena *arena, const Schema *schema, const cJSON *json, GError **error);

#endif
