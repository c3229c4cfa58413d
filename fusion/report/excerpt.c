/* Places in the source, as the report gives them. */
#include "fusion/report/report.h"

#include <string.h>

enum { MAX_SHOWN_LINE = 240 };

void add_place(cJSON *object, Place place)
{
    cJSON_AddNumberToObject(object, "line", place.line);
    cJSON_AddNumberToObject(object, "column", place.column);
}

void add_excerpt(cJSON *object, const Excerpt *excerpt)
{
    g_autofree char *line = place_line(excerpt->place);
    size_t rest = strlen(line) - MIN(strlen(line), excerpt->place.column - 1);
    add_place(object, excerpt->place);
    cJSON_AddNumberToObject(
        object, "length", (double)MAX(MIN(rest, excerpt->end - MIN(excerpt->end, excerpt->place.offset)), 1));
    json_add_text(object, "source", strlen(line) <= MAX_SHOWN_LINE ? line : NULL);
}

void add_accesses(cJSON *accesses, const Reason *reason)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reason->accesses) && reason->accesses[i].text; i++) {
        cJSON *access = json_append_object(accesses);
        json_add_text(access, "text", reason->accesses[i].text);
        json_add_text(access, "kind", reason->accesses[i].is_write ? "write" : "read");
        add_excerpt(access, &reason->accesses[i]);
        cJSON_AddItemToObject(access, "iteration",
                              reason->has_counters ? cJSON_CreateNumber((double)reason->counters[i])
                                                   : cJSON_CreateNull());
    }
}

void add_parameters(cJSON *object, const Reason *reason)
{
    cJSON *parameters = cJSON_AddObjectToObject(object, "parameters");
    for (unsigned i = 0; reason->parameters && i < reason->parameters->len; i++) {
        const Binding *binding = reason->parameters->pdata[i];
        cJSON_AddNumberToObject(parameters, binding->name, (double)binding->value);
    }
}
