/* The model file: safetensors, with the settings and the vocabulary as metadata. Nothing in it is trusted. */
#include "mlm/model/model.h"

#include <cJSON.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#define FORMAT_NAME "loopjury-model"
#define FORMAT_VERSION "1"
#define SCALES ".scales"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(float) == 4);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum { LENGTH_BYTES = 8 };

/* Rounded values come with a scale for each column. A U32 holds the signs of 32 rows. */
typedef enum { TYPE_FLOAT, TYPE_ROUNDED, TYPE_SIGNS } Type;

static const struct {
    const char *name;
    size_t bytes;
} types[] = {{"F32", sizeof(float)}, {"I8", 1}, {"U32", sizeof(uint32_t)}};

static const struct {
    const char *name;
    size_t offset;
} setting_fields[] = {
    {"variant", offsetof(Settings, variant)},   {"window", offsetof(Settings, window)},
    {"width", offsetof(Settings, width)},       {"layers", offsetof(Settings, layers)},
    {"heads", offsetof(Settings, heads)},       {"hidden", offsetof(Settings, hidden)},
    {"features", offsetof(Settings, features)},
};

static const char *text_of(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}

static bool refuse(GError **error, const char *why, const char *name)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s%s", why, name);
    return false;
}

/* Covers all that the votes depend on: the settings, the vocabulary and the weights. */
static char *checksum_of(const Model *model)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t i = 0; i < G_N_ELEMENTS(setting_fields); i++)
        g_checksum_update(checksum, (const guchar *)&model->settings + setting_fields[i].offset,
                          sizeof(unsigned));
    g_checksum_update(checksum, (const guchar *)binary_names[model->settings.binary], -1);
    for (unsigned i = 0; i < model->vocabulary->len; i++)
        g_checksum_update(checksum, model->vocabulary->pdata[i],
                          (gssize)strlen(model->vocabulary->pdata[i]) + 1);
    for (unsigned i = 0; i < model->tensor_count; i++)
        g_checksum_update(checksum, (const guchar *)model->tensors[i].values,
                          (gssize)(tensor_size(&model->tensors[i]) * sizeof(float)));
    return g_strdup(g_checksum_get_string(checksum));
}

static bool read_settings(const cJSON *metadata, Settings *settings, GError **error)
{
    if (!g_str_equal(text_of(metadata, "format"), FORMAT_NAME))
        return refuse(error, "not a loopjury model", "");
    if (!g_str_equal(text_of(metadata, "version"), FORMAT_VERSION))
        return refuse(error, "a newer loopjury is needed for model format ", text_of(metadata, "version"));
    for (size_t i = 0; i < G_N_ELEMENTS(setting_fields); i++) {
        guint64 value = 0;
        if (!g_ascii_string_to_unsigned(text_of(metadata, setting_fields[i].name), 10, 0, G_MAXINT32, &value,
                                        NULL))
            return refuse(error, "the model is damaged: it lacks the setting ", setting_fields[i].name);
        G_STRUCT_MEMBER(unsigned, settings, setting_fields[i].offset) = (unsigned)value;
    }
    settings->binary = binary_named(text_of(metadata, "binary"));
    return !settings_fault(settings) || refuse(error, "the model is damaged: ", settings_fault(settings));
}

static GPtrArray *read_vocabulary(const cJSON *metadata, GError **error)
{
    g_autoptr(cJSON) list = cJSON_Parse(text_of(metadata, "vocabulary"));
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    const cJSON *item = list ? list->child : NULL;
    for (; item && cJSON_IsString(item) &&
           (words->len >= SPECIAL_WORDS || g_str_equal(item->valuestring, special_words[words->len]));
         item = item->next)
        g_ptr_array_add(words, g_strdup(item->valuestring));
    if (!item && words->len >= SPECIAL_WORDS)
        return g_steal_pointer(&words);
    refuse(error, "the model is damaged: its vocabulary cannot be read", "");
    return NULL;
}

static double number_at(const cJSON *entry, const char *name, int at)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(entry, name);
    return cJSON_GetArraySize(list) == 2 ? cJSON_GetNumberValue(cJSON_GetArrayItem(list, at)) : NAN;
}

typedef struct {
    const cJSON *header;
    const unsigned char *data;
    size_t size;
} Contents;

/* A copy of the bytes of a tensor of this shape and type. */
static void *read_bytes(const Contents *contents, const char *name, unsigned rows, unsigned columns,
                        Type type, GError **error)
{
    const cJSON *entry = cJSON_GetObjectItemCaseSensitive(contents->header, name);
    double begin = number_at(entry, "data_offsets", 0), end = number_at(entry, "data_offsets", 1);
    size_t bytes = (size_t)rows * columns * types[type].bytes;
    if (!g_str_equal(text_of(entry, "dtype"), types[type].name) || number_at(entry, "shape", 0) != rows ||
        number_at(entry, "shape", 1) != columns)
        refuse(error, "the model is damaged: its settings do not fit the tensor ", name);
    else if (!(begin >= 0 && end <= (double)contents->size && end - begin == (double)bytes))
        refuse(error, "the model is damaged or cut short: it lacks the values of ", name);
    else
        return g_memdup2(contents->data + (size_t)begin, bytes);
    return NULL;
}

static float multiple_at(const void *bytes, Type type, size_t row, size_t column, size_t columns)
{
    if (type == TYPE_ROUNDED)
        return ((const gint8 *)bytes)[row * columns + column];
    return ((const uint32_t *)bytes)[row / WORD_BITS * columns + column] >> row % WORD_BITS & 1 ? 1 : -1;
}

static bool read_tensor(Model *model, unsigned number, const Contents *contents, GError **error)
{
    ModelTensor *tensor = &model->tensors[number];
    const char *stated = text_of(cJSON_GetObjectItemCaseSensitive(contents->header, tensor->name), "dtype");
    Type type = model->settings.binary && is_layer_matrix(model, number) ? TYPE_SIGNS
                : g_str_equal(stated, types[TYPE_ROUNDED].name)          ? TYPE_ROUNDED
                                                                         : TYPE_FLOAT;
    g_autofree void *bytes = read_bytes(contents, tensor->name,
                                        type == TYPE_SIGNS ? (unsigned)words_for(tensor->rows) : tensor->rows,
                                        tensor->columns, type, error);
    g_autofree char *name = g_strconcat(tensor->name, SCALES, NULL);
    if (bytes && type != TYPE_FLOAT)
        tensor->scales = read_bytes(contents, name, 1, tensor->columns, TYPE_FLOAT, error);
    if (!bytes || (type != TYPE_FLOAT && !tensor->scales))
        return false;
    tensor_allocate(tensor);
    for (size_t row = 0, i = 0; row < tensor->rows; row++) {
        for (size_t column = 0; column < tensor->columns; column++, i++) {
            tensor->values[i] = tensor->scales ? tensor->scales[column] *
                                                     multiple_at(bytes, type, row, column, tensor->columns)
                                               : ((const float *)bytes)[i];
            if (!isfinite(tensor->values[i]))
                return refuse(error, "the model is damaged: a value is not a number in ", tensor->name);
        }
    }
    if (type == TYPE_SIGNS)
        tensor_pack(model, number);
    else if (tensor->scales)
        tensor_pair(tensor);
    return true;
}

Model *model_parse(const unsigned char *bytes, size_t size, GError **error)
{
    guint64 length = 0;
    for (size_t i = MIN(size, LENGTH_BYTES); i-- > 0;)
        length = length << 8 | bytes[i];
    bool fits = size >= LENGTH_BYTES && length <= size - LENGTH_BYTES;
    g_autoptr(cJSON) header = fits ? cJSON_ParseWithLength((const char *)bytes + LENGTH_BYTES, length) : NULL;
    const cJSON *metadata = cJSON_GetObjectItemCaseSensitive(header, "__metadata__");
    Settings settings = {0};
    if (!header) {
        refuse(error, "not a model file, or a damaged one: it has no safetensors header", "");
        return NULL;
    }
    GPtrArray *vocabulary =
        read_settings(metadata, &settings, error) ? read_vocabulary(metadata, error) : NULL;
    if (!vocabulary)
        return NULL;
    g_autoptr(Model) model = model_new(&settings, vocabulary);
    for (unsigned i = 0; i < model->tensor_count; i++)
        if (!read_tensor(model, i,
                         &(Contents){header, bytes + LENGTH_BYTES + length, size - LENGTH_BYTES - length},
                         error))
            return NULL;
    model->checksum = checksum_of(model);
    if (!g_str_equal(model->checksum, text_of(metadata, "md5")))
        refuse(error, "the model is damaged: its contents do not match its checksum", "");
    else if (!(model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_TEMPERATURE] > 0))
        refuse(error, "the model is damaged: its temperature is not above 0", "");
    else
        return g_steal_pointer(&model);
    return NULL;
}

Model *model_read(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    Model *model = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        refuse(error,
               g_file_test(path, G_FILE_TEST_EXISTS) ? "not a regular file" : "No such file or directory",
               "");
    else if (g_file_get_contents(path, &bytes, &size, error))
        model = model_parse((const unsigned char *)bytes, size, error);
    g_prefix_error(error, "%s: ", path);
    return model;
}

char *model_vocabulary_text(const Model *model)
{
    g_autoptr(cJSON) words =
        cJSON_CreateStringArray((const char *const *)model->vocabulary->pdata, (int)model->vocabulary->len);
    return cJSON_PrintUnformatted(words);
}

static void describe_model(cJSON *metadata, const Model *model)
{
    cJSON_AddStringToObject(metadata, "format", FORMAT_NAME);
    cJSON_AddStringToObject(metadata, "version", FORMAT_VERSION);
    for (size_t i = 0; i < G_N_ELEMENTS(setting_fields); i++) {
        g_autofree char *value =
            g_strdup_printf("%u", G_STRUCT_MEMBER(unsigned, &model->settings, setting_fields[i].offset));
        cJSON_AddStringToObject(metadata, setting_fields[i].name, value);
    }
    if (model->settings.binary)
        cJSON_AddStringToObject(metadata, "binary", binary_names[model->settings.binary]);
    g_autofree char *vocabulary = model_vocabulary_text(model), *checksum = checksum_of(model);
    cJSON_AddStringToObject(metadata, "vocabulary", vocabulary);
    cJSON_AddStringToObject(metadata, "md5", checksum);
}

static void add_bytes(cJSON *header, GString *data, const char *name, unsigned rows, unsigned columns,
                      const void *bytes, Type type)
{
    cJSON *entry = cJSON_AddObjectToObject(header, name);
    double begin = (double)data->len;
    g_string_append_len(data, bytes, (gssize)((size_t)rows * columns * types[type].bytes));
    cJSON_AddStringToObject(entry, "dtype", types[type].name);
    cJSON_AddItemToObject(entry, "shape", cJSON_CreateDoubleArray((double[]){rows, columns}, 2));
    cJSON_AddItemToObject(entry, "data_offsets",
                          cJSON_CreateDoubleArray((double[]){begin, (double)data->len}, 2));
}

static void add_rounded(cJSON *header, GString *data, const ModelTensor *tensor)
{
    g_autofree gint8 *multiples = g_new0(gint8, tensor_size(tensor));
    g_autofree char *name = g_strconcat(tensor->name, SCALES, NULL);
    for (size_t i = 0; i < tensor_size(tensor); i++)
        if (tensor->values[i] != 0)
            multiples[i] = (gint8)lroundf(tensor->values[i] / tensor->scales[i % tensor->columns]);
    add_bytes(header, data, name, 1, tensor->columns, tensor->scales, TYPE_FLOAT);
    if (tensor->signs)
        add_bytes(header, data, tensor->name, (unsigned)words_for(tensor->rows), tensor->columns,
                  tensor->signs->words, TYPE_SIGNS);
    else
        add_bytes(header, data, tensor->name, tensor->rows, tensor->columns, multiples, TYPE_ROUNDED);
}

GString *model_bytes(const Model *model)
{
    g_autoptr(cJSON) header = cJSON_CreateObject();
    g_autoptr(GString) data = g_string_new(NULL);
    describe_model(cJSON_AddObjectToObject(header, "__metadata__"), model);
    for (unsigned i = 0; i < model->tensor_count; i++) {
        const ModelTensor *tensor = &model->tensors[i];
        if (tensor->scales)
            add_rounded(header, data, tensor);
        else
            add_bytes(header, data, tensor->name, tensor->rows, tensor->columns, tensor->values, TYPE_FLOAT);
    }
    g_autofree char *text = cJSON_PrintUnformatted(header);
    guint64 length = (strlen(text) + LENGTH_BYTES - 1) / LENGTH_BYTES * LENGTH_BYTES;
    GString *file = g_string_new_len((const char *)&length, LENGTH_BYTES);
    g_string_append_printf(file, "%-*s", (int)length, text);
    return g_string_append_len(file, data->str, (gssize)data->len);
}

bool model_write(const Model *model, const char *path, GError **error)
{
    g_autoptr(GString) file = model_bytes(model);
    return g_file_set_contents(path, file->str, (gssize)file->len, error);
}
