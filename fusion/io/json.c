#include "fusion/io/json.h"

#include "fusion/io/paths.h"

#include <string.h>

cJSON *json_at(const cJSON *object, const char *path)
{
    size_t length = strcspn(path, ".");
    for (cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member; member = member->next)
        if (strlen(member->string) == length && strncmp(member->string, path, length) == 0 &&
            !cJSON_IsNull(member))
            return path[length] ? json_at(member, path + length + 1) : member;
    return NULL;
}

cJSON *json_first(const cJSON *object, const char *path)
{
    return cJSON_GetArrayItem(json_at(object, path), 0);
}

const char *json_text(const cJSON *object, const char *path)
{
    return cJSON_GetStringValue(json_at(object, path));
}

double json_number(const cJSON *object, const char *path)
{
    return cJSON_GetNumberValue(json_at(object, path));
}

unsigned json_count(const cJSON *object, const char *path)
{
    double number = json_number(object, path);
    return number > 0 ? (unsigned)number : 0;
}

gboolean json_is(const cJSON *object, const char *path, const char *text)
{
    return g_strcmp0(json_text(object, path), text) == 0;
}

cJSON *json_of_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

void json_add_text(cJSON *object, const char *name, const char *text)
{
    cJSON *item = json_of_text(text);
    if (name)
        cJSON_AddItemToObject(object, name, item);
    else
        cJSON_AddItemToArray(object, item);
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

char *json_printed(const cJSON *tree)
{
    g_autofree char *text = cJSON_Print(tree);
    return g_strconcat(text, "\n", NULL);
}

cJSON *json_read(const char *path, GError **error)
{
    g_autofree char *text = read_whole(path, error);
    const char *end = NULL;
    cJSON *tree = text ? cJSON_ParseWithOpts(text, &end, TRUE) : NULL;
    if (!text || tree)
        return tree;
    unsigned line = 1;
    for (const char *at = text; at < end && *at; at++)
        line += *at == '\n';
    fail_at(error, path, line, "this is not valid JSON");
    return NULL;
}
