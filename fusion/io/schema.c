#include "fusion/io/schema.h"

#include "fusion/io/json.h"

#include <limits.h>
#include <math.h>
#include <string.h>

const Schema bool_schema = {.kind = SCHEMA_BOOL, .size = sizeof(bool)};
const Schema count_schema = {.kind = SCHEMA_COUNT, .size = sizeof(unsigned)};
const Schema integer_schema = {.kind = SCHEMA_INTEGER, .size = sizeof(long long)};
const Schema number_schema = {.kind = SCHEMA_NUMBER, .size = sizeof(double)};
const Schema share_schema = {.kind = SCHEMA_NUMBER, .size = sizeof(double), .count = 4};
const Schema text_schema = {.kind = SCHEMA_TEXT, .size = sizeof(char *)};
const Schema bytes_schema = {.kind = SCHEMA_BYTES, .size = sizeof(char *)};
const Schema path_schema = {.kind = SCHEMA_PATH, .size = sizeof(char *)};
const Schema path_list_schema = {.kind = SCHEMA_LIST, .size = sizeof(void *), .item = &path_schema};
const Schema text_list_schema = {.kind = SCHEMA_LIST, .size = sizeof(void *), .item = &text_schema};
const Schema bytes_list_schema = {.kind = SCHEMA_LIST, .size = sizeof(void *), .item = &bytes_schema};
const Schema extension_schema = {.kind = SCHEMA_EXTENSION, .size = sizeof(Extension)};

static size_t size_of(const Schema *schema)
{
    return schema->size > 0 ? schema->size : size_of(schema->item);
}

static void *field_of(const void *value, const Member *member)
{
    g_assert(member->size == size_of(member->schema));
    return (char *)value + member->offset;
}

static void *pointer_at(const void *value)
{
    void *pointer = NULL;
    memcpy((void *)&pointer, value, sizeof pointer);
    return pointer;
}

static void *set_pointer(void *value, const void *pointer)
{
    memcpy(value, (const void *)&pointer, sizeof pointer);
    return (void *)pointer;
}

static void add_lists(Arena *arena, const Schema *schema, void *value)
{
    if (schema->kind == SCHEMA_LIST || schema->kind == SCHEMA_MAP)
        set_pointer(value, arena_list(arena));
    for (const Member *member = schema->members; member && member->schema; member++)
        add_lists(arena, member->schema, field_of(value, member));
}

void *schema_new(Arena *arena, const Schema *schema)
{
    void *value = arena_alloc(arena, size_of(schema));
    add_lists(arena, schema, value);
    return value;
}

static bool is_unset(const Schema *schema, const void *value)
{
    if (schema->kind == SCHEMA_NUMBER)
        return isnan(*(const double *)value);
    for (const Member *member = schema->members; member && member->schema; member++)
        if (!is_unset(member->schema, field_of(value, member)))
            return false;
    for (size_t i = 0; !schema->members && i < size_of(schema); i++)
        if (((const char *)value)[i] != 0)
            return false;
    return true;
}

static void encode_members(cJSON *object, const Schema *schema, const void *value)
{
    if (schema->kind == SCHEMA_OPTIONAL) {
        encode_members(object, schema->item, value);
    } else if (schema->kind == SCHEMA_POINTER) {
        encode_members(object, schema->item, pointer_at(value));
    } else if (schema->kind == SCHEMA_EXTENSION) {
        const Extension *extension = value;
        if (extension->schema)
            encode_members(object, extension->schema, extension->value);
    }
    for (const Member *member = schema->members; member && member->schema; member++) {
        const void *field = field_of(value, member);
        if (member->schema->kind == SCHEMA_OPTIONAL && is_unset(member->schema->item, field))
            continue;
        if (member->name)
            cJSON_AddItemToObjectCS(object, member->name, json_encode(member->schema, field));
        else
            encode_members(object, member->schema, field);
    }
}

static cJSON *encode_list(const Schema *item, const GPtrArray *list)
{
    cJSON *array = cJSON_CreateArray();
    for (unsigned i = 0; i < list->len; i++)
        cJSON_AddItemToArray(array, json_encode(item, (const void *)&list->pdata[i]));
    return array;
}

static cJSON *encode_map(const Member *pair, const GPtrArray *list)
{
    cJSON *object = cJSON_CreateObject();
    for (unsigned i = 0; i < list->len; i++)
        cJSON_AddItemToObject(object, pointer_at(field_of(list->pdata[i], &pair[0])),
                              json_encode(pair[1].schema, field_of(list->pdata[i], &pair[1])));
    return object;
}

static cJSON *encode_path(const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return cJSON_CreateString(escaped);
}

static cJSON *encode_number(double number, unsigned places)
{
    double scale = pow(10, places);
    return cJSON_CreateNumber(places > 0 ? round(number * scale) / scale : number);
}

cJSON *json_encode(const Schema *schema, const void *value)
{
    switch (schema->kind) {
    case SCHEMA_BOOL:
        return cJSON_CreateBool(*(const bool *)value);
    case SCHEMA_COUNT:
        return cJSON_CreateNumber(*(const unsigned *)value);
    case SCHEMA_INTEGER:
        return cJSON_CreateNumber((double)*(const long long *)value);
    case SCHEMA_NUMBER:
        return encode_number(*(const double *)value, schema->count);
    case SCHEMA_TEXT:
        return json_of_text(pointer_at(value));
    case SCHEMA_BYTES:
        return cJSON_CreateString(pointer_at(value));
    case SCHEMA_PATH:
        return encode_path(pointer_at(value));
    case SCHEMA_ENUM:
        return json_of_text(schema->name_of(*(const unsigned *)value));
    case SCHEMA_POINTER:
        return json_encode(schema->item, pointer_at(value));
    case SCHEMA_LIST:
        return encode_list(schema->item, pointer_at(value));
    case SCHEMA_MAP:
        return encode_map(schema->item->members, pointer_at(value));
    case SCHEMA_OR_NULL:
        return is_unset(schema->item, value) ? cJSON_CreateNull() : json_encode(schema->item, value);
    case SCHEMA_OPTIONAL:
    case SCHEMA_ADDED:
        return json_encode(schema->item, value);
    case SCHEMA_STRUCT:
    case SCHEMA_EXTENSION:
        break;
    }
    cJSON *object = cJSON_CreateObject();
    encode_members(object, schema, value);
    return object;
}

char *schema_print(const Schema *schema, const void *value)
{
    g_autoptr(cJSON) tree = json_encode(schema, value);
    return json_printed(tree);
}

char *schema_print_line(const Schema *schema, const void *value)
{
    g_autoptr(cJSON) tree = json_encode(schema, value);
    return cJSON_PrintUnformatted(tree);
}

/* The place of a fault is put together on the way out, from the inside. */
typedef struct {
    Arena *arena;
    const char *fault, *place;
} Decoder;

static bool decode(Decoder *decoder, const Schema *schema, const cJSON *json, void *value);

static bool expect(Decoder *decoder, bool holds, const char *fault)
{
    decoder->fault = fault;
    return holds;
}

static bool fail_in(Decoder *decoder, const char *name)
{
    decoder->place = arena_printf(decoder->arena, ".%s%s", name, decoder->place);
    return false;
}

/* A struct that stands inline, and may be left out, is there if any of its members is. */
static bool has_member(const cJSON *object, const char *name, const Schema *schema)
{
    if (name)
        return cJSON_GetObjectItemCaseSensitive(object, name) != NULL;
    for (const Member *member = schema->members; member && member->schema; member++)
        if (has_member(object, member->name, member->schema))
            return true;
    return schema->item && has_member(object, NULL, schema->item);
}

static bool decode_struct(Decoder *decoder, const Member *members, const cJSON *object, void *value)
{
    for (const Member *member = members; member->schema; member++) {
        if ((member->schema->kind == SCHEMA_OPTIONAL || member->schema->kind == SCHEMA_ADDED) &&
            !has_member(object, member->name, member->schema))
            continue;
        const cJSON *json = member->name ? cJSON_GetObjectItemCaseSensitive(object, member->name) : object;
        if (!expect(decoder, json != NULL, "is missing") ||
            !decode(decoder, member->schema, json, field_of(value, member)))
            return member->name && fail_in(decoder, member->name);
    }
    return true;
}

static bool decode_list(Decoder *decoder, const Schema *item, const cJSON *array, GPtrArray *list)
{
    for (const cJSON *json = array->child; json; json = json->next) {
        void *element = NULL;
        if (!decode(decoder, item, json, (void *)&element)) {
            decoder->place = arena_printf(decoder->arena, "[%u]%s", list->len, decoder->place);
            return false;
        }
        g_ptr_array_add(list, element);
    }
    return true;
}

static const char *copy_of(const Decoder *decoder, const char *text)
{
    return arena_copy(decoder->arena, text, strlen(text) + 1);
}

static bool decode_map(Decoder *decoder, const Schema *item, const cJSON *object, GPtrArray *list)
{
    for (const cJSON *json = object->child; json; json = json->next) {
        void *pair = arena_alloc(decoder->arena, item->size);
        set_pointer(field_of(pair, &item->members[0]), copy_of(decoder, json->string));
        if (!decode(decoder, item->members[1].schema, json, field_of(pair, &item->members[1])))
            return fail_in(decoder, json->string);
        g_ptr_array_add(list, pair);
    }
    return true;
}

static bool decode_enum(Decoder *decoder, const Schema *schema, const char *name, unsigned *value)
{
    for (*value = 0; *value < schema->count; ++*value)
        if (g_strcmp0(schema->name_of(*value), name) == 0)
            return true;
    return expect(decoder, false, arena_printf(decoder->arena, "has the unknown value `%s`", name));
}

static bool decode_path(Decoder *decoder, const cJSON *json, void *value)
{
    g_autofree char *path = cJSON_IsString(json) ? g_uri_unescape_string(json->valuestring, NULL) : NULL;
    return expect(decoder, path != NULL, "is not a path") && set_pointer(value, copy_of(decoder, path));
}

static bool is_whole(const cJSON *json, double least, double most)
{
    return cJSON_IsNumber(json) && json->valuedouble >= least && json->valuedouble <= most &&
           json->valuedouble == trunc(json->valuedouble);
}

static bool decode(Decoder *decoder, const Schema *schema, const cJSON *json, void *value)
{
    switch (schema->kind) {
    case SCHEMA_BOOL:
        *(bool *)value = cJSON_IsTrue(json);
        return expect(decoder, cJSON_IsBool(json), "is neither true nor false");
    case SCHEMA_COUNT:
        if (!expect(decoder, is_whole(json, 0, UINT_MAX), "is not a count"))
            return false;
        *(unsigned *)value = (unsigned)json->valuedouble;
        return true;
    case SCHEMA_INTEGER: /* as a double, the greatest is rounded up */
        if (!expect(decoder, is_whole(json, (double)LLONG_MIN, (double)LLONG_MAX), "is not an integer"))
            return false;
        *(long long *)value =
            json->valuedouble < (double)LLONG_MAX ? (long long)json->valuedouble : LLONG_MAX;
        return true;
    case SCHEMA_NUMBER:
        *(double *)value = json->valuedouble;
        return expect(decoder, cJSON_IsNumber(json), "is not a number");
    case SCHEMA_TEXT:
    case SCHEMA_BYTES:
        return expect(decoder, cJSON_IsString(json), "is not a string") &&
               set_pointer(value, copy_of(decoder, json->valuestring));
    case SCHEMA_PATH:
        return decode_path(decoder, json, value);
    case SCHEMA_ENUM:
        return expect(decoder, cJSON_IsString(json), "is not a string") &&
               decode_enum(decoder, schema, json->valuestring, value);
    case SCHEMA_STRUCT:
        return expect(decoder, cJSON_IsObject(json), "is not an object") &&
               decode_struct(decoder, schema->members, json, value);
    case SCHEMA_POINTER:
        return decode(decoder, schema->item, json,
                      set_pointer(value, arena_alloc(decoder->arena, size_of(schema->item))));
    case SCHEMA_LIST:
        return expect(decoder, cJSON_IsArray(json), "is not an array") &&
               decode_list(decoder, schema->item, json, set_pointer(value, arena_list(decoder->arena)));
    case SCHEMA_MAP:
        return expect(decoder, cJSON_IsObject(json), "is not an object") &&
               decode_map(decoder, schema->item, json, set_pointer(value, arena_list(decoder->arena)));
    case SCHEMA_OR_NULL:
        if (schema->item->kind == SCHEMA_NUMBER)
            *(double *)value = NAN;
        return cJSON_IsNull(json) || decode(decoder, schema->item, json, value);
    case SCHEMA_OPTIONAL:
    case SCHEMA_ADDED:
        return decode(decoder, schema->item, json, value);
    case SCHEMA_EXTENSION:
        break;
    }
    return true;
}

void *json_decode(Arena *arena, const Schema *schema, const cJSON *json, GError **error)
{
    Decoder decoder = {arena, NULL, ""};
    void *value = arena_alloc(arena, size_of(schema));
    if (decode(&decoder, schema, json, value))
        return value;
    if (decoder.place[0])
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "`%s` %s",
                    decoder.place + (decoder.place[0] == '.'), decoder.fault);
    else
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it %s", decoder.fault);
    return NULL;
}

void *schema_parse(Arena *arena, const Schema *schema, const char *text, GError **error)
{
    g_autoptr(cJSON) tree = cJSON_Parse(text);
    if (!tree)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is not valid JSON");
    return tree ? json_decode(arena, schema, tree, error) : NULL;
}
