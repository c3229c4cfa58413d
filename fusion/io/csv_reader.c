#include "fusion/io/csv_reader.h"

#include "fusion/io/paths.h"

#include <stdbool.h>
#include <string.h>

/* A spreadsheet's "Unicode text" is UTF-16. */
char *read_as_utf8(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, &size, NULL) &&
        (g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff"))) {
        char *text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL);
        if (text)
            return text;
    }
    return read_whole(path, error);
}

static char separator_of(const char *text)
{
    size_t at = strcspn(text + strspn(text, " \r\n"), "\t;,\r\n") + strspn(text, " \r\n");
    return (char)(text[at] == ';' || text[at] == ',' ? text[at] : '\t');
}

/* Returns what follows the cell, or NULL if its quote is not closed. */
static const char *read_cell(const char *at, char separator, GString *cell, unsigned *line)
{
    at += strspn(at, " ");
    if (*at == '"') {
        for (at++; *at != '"' || at[1] == '"'; at += *at == '"' ? 2 : 1) {
            if (!*at)
                return NULL;
            *line += *at == '\n';
            g_string_append_c(cell, *at);
        }
        at++;
    }
    for (; *at && *at != separator && *at != '\n' && *at != '\r'; at++)
        g_string_append_c(cell, *at);
    return at;
}

GPtrArray *read_records(const char *path, GError **error)
{
    g_autofree char *text = read_as_utf8(path, error);
    if (!text)
        return NULL;
    bool names_separator = g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4];
    char separator = (char)(names_separator ? text[4] : separator_of(text));
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    unsigned line = 1;
    for (const char *at = text + (names_separator ? 5 : 0); *at; line++) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        unsigned first_line = line;
        bool is_empty = true;
        g_ptr_array_add(cells, g_strdup_printf("%u", line));
        for (bool goes_on = true; goes_on; at += goes_on) {
            g_autoptr(GString) cell = g_string_new(NULL);
            at = read_cell(at, separator, cell, &line);
            if (!at) {
                fail_at(error, path, first_line, "a quotation mark is not closed");
                return NULL;
            }
            is_empty &= !*g_strstrip(cell->str);
            g_ptr_array_add(cells, g_strdup(cell->str));
            goes_on = *at == separator;
        }
        at += g_str_has_prefix(at, "\r\n") ? 2 : *at != '\0';
        if (!is_empty)
            g_ptr_array_add(records, g_steal_pointer(&cells));
    }
    return g_steal_pointer(&records);
}
