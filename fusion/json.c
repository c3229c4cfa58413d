#include "fusion/json.h"

#include <math.h>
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

void json_add_text(cJSON *object, const char *name, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON *item = valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
    if (name)
        cJSON_AddItemToObject(object, name, item);
    else
        cJSON_AddItemToArray(object, item);
}

void json_add_share(cJSON *object, const char *name, double share)
{
    cJSON_AddItemToObject(object, name,
                          isnan(share) ? cJSON_CreateNull() : cJSON_CreateNumber(round(share * 1e4) / 1e4));
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
