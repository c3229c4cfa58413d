#include "fusion/annotate/survey.h"

#include <math.h>

enum { MAX_CHAIN = 64 };

struct Survey {
    GHashTable *stores;     /* label -> list of Size */
    GHashTable *ranges;     /* label -> SizeRange */
    GHashTable *callees;    /* label -> list of labels */
    GHashTable *threaded;   /* labels */
    GHashTable *pointed_to; /* likewise */
};

static const SizeRange any_size = {0, INFINITY};

static SizeRange range_of_size(const Survey *survey, const Size *size, unsigned chain);

/* Of all that is stored under the name, in whatever order. One that depends on itself may be anything, and
 * so may what is passed through a pointer. */
static SizeRange range_of_name(const Survey *survey, const char *name, unsigned chain)
{
    const GPtrArray *sizes = g_hash_table_lookup(survey->stores, name);
    SizeRange *known = g_hash_table_lookup(survey->ranges, name), all = {INFINITY, -INFINITY};
    const char *function = function_of_label(name);
    if (known || !sizes || chain > MAX_CHAIN ||
        (function && g_hash_table_contains(survey->pointed_to, function)))
        return known ? *known : any_size;
    known = g_memdup2(&any_size, sizeof any_size);
    g_hash_table_insert(survey->ranges, g_strdup(name), known);
    for (unsigned i = 0; i < sizes->len; i++) {
        SizeRange one = range_of_size(survey, sizes->pdata[i], chain + 1);
        all = (SizeRange){fmin(all.low, one.low), fmax(all.high, one.high)};
    }
    return *known = all;
}

/* fmin and fmax pass over the NaN of zero times infinity (C11 7.12.12). */
static SizeRange product(SizeRange a, SizeRange b)
{
    double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (SizeRange){fmin(fmin(p, q), fmin(r, s)), fmax(fmax(p, q), fmax(r, s))};
}

static SizeRange range_of_size(const Survey *survey, const Size *size, unsigned chain)
{
    SizeRange a = size->left ? range_of_size(survey, size->left, chain) : any_size,
              b = size->right ? range_of_size(survey, size->right, chain) : any_size;
    switch ((SizeKind)size->kind) {
    case SIZE_CONSTANT:
        return (SizeRange){size->value, size->value};
    case SIZE_NAMED:
        return range_of_name(survey, size->name, chain);
    case SIZE_SUM:
        return (SizeRange){a.low + b.low, a.high + b.high};
    case SIZE_DIFFERENCE:
        return (SizeRange){a.low - b.high, a.high - b.low};
    case SIZE_PRODUCT:
        return product(a, b);
    case SIZE_QUOTIENT:
        return (SizeRange){isfinite(b.high) ? trunc(a.low / fmax(b.high, 1)) : 0,
                           trunc(a.high / fmax(b.low, 1))};
    case SIZE_POWER_OF_TWO:
        return (SizeRange){exp2(a.low), exp2(a.high)};
    case SIZE_LESSER:
        return (SizeRange){fmin(a.low, b.low), fmin(a.high, b.high)};
    case SIZE_EITHER:
        return (SizeRange){fmin(a.low, b.low), fmax(a.high, b.high)};
    case SIZE_UNKNOWN:
        break;
    }
    return any_size;
}

SizeRange survey_range(const Survey *survey, const Size *size)
{
    SizeRange range = range_of_size(survey, size, 0);
    return range.low <= range.high ? range : any_size;
}

void survey_add_threads(Survey *survey, const char *function)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)function);
    while (pending->len > 0) {
        char *next = g_ptr_array_steal_index(pending, pending->len - 1);
        GPtrArray *callees = g_hash_table_lookup(survey->callees, next);
        if (g_hash_table_add(survey->threaded, next) && callees)
            g_ptr_array_extend(pending, callees, NULL, NULL);
    }
}

bool survey_has_threads(const Survey *survey, const char *function)
{
    return g_hash_table_contains(survey->threaded, function);
}

static void add_under(Arena *arena, GHashTable *lists, const char *key, const void *item)
{
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (!list) {
        list = arena_list(arena);
        g_hash_table_insert(lists, (void *)key, list);
    }
    g_ptr_array_add(list, (void *)item);
}

Survey *survey_new(Arena *arena, const GPtrArray *files)
{
    static const char threads[] = "";
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < files->len; i++) {
        const FileSurvey *file = files->pdata[i];
        for (unsigned j = 0; j < file->stores->len; j++) {
            const SizeStore *store = file->stores->pdata[j];
            add_under(arena, survey->stores, store->name, store->size);
            g_ptr_array_add(names, (void *)store->name);
        }
        for (unsigned j = 0; j < file->pointed_to->len; j++)
            g_hash_table_add(survey->pointed_to, file->pointed_to->pdata[j]);
        for (unsigned j = 0; j < file->calls->len; j++) {
            const CallEdge *call = file->calls->pdata[j];
            add_under(arena, survey->callees, call->caller ? call->caller : threads, call->callee);
        }
    }
    /* Now, so that no range depends on which worker asks first. */
    for (unsigned i = 0; i < names->len; i++)
        range_of_name(survey, names->pdata[i], 0);
    survey_add_threads(survey, threads);
    return survey;
}

void survey_free(Survey *survey)
{
    g_hash_table_unref(survey->stores);
    g_hash_table_unref(survey->ranges);
    g_hash_table_unref(survey->callees);
    g_hash_table_unref(survey->threaded);
    g_hash_table_unref(survey->pointed_to);
    g_free(survey);
}
