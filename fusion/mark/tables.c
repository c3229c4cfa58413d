/* The tables of runtime/marks.h, as the C text that stands before the marked code. */
#include "fusion/io/paths.h"
#include "fusion/io/schema.h"
#include "fusion/mark/marker.h"

#include <string.h>

__asm__(
    ".pushsection .rodata\n.hidden marks_header\n.global marks_header\nmarks_header: .incbin \"" MARKS_HEADER
    "\"\n.byte 0\n.popsection\n");
extern const char marks_header[];

unsigned add_row(MarkTable *table, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(table->rows, format, values);
    va_end(values);
    g_string_append(table->rows, ",\n");
    return table->count++;
}

bool is_first_mark(Marker *marker, const Node *node, unsigned kind)
{
    return g_hash_table_add(marker->marked, (void *)((uintptr_t)node->end * 4 + kind));
}

/* `??` may begin a trigraph. */
const char *c_string(Marker *marker, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0);
    return arena_printf(marker->arena, "\"%s\"", literal->str);
}

static const char *json_of(Marker *marker, const Schema *schema, const char *text)
{
    g_autofree char *json = schema_print_line(schema, (const void *)&text);
    return arena_printf(marker->arena, "%s", g_strchomp(json));
}

const char *json_string(Marker *marker, const char *text)
{
    return json_of(marker, OR_NULL(&text_schema), text);
}

unsigned callee_row(Marker *marker, const char *name)
{
    unsigned row = GPOINTER_TO_UINT(g_hash_table_lookup(marker->callee_rows, name));
    if (row == 0) {
        const char *json = json_string(marker, name);
        row = 1 +
              add_row(&marker->callees, "{%s}",
                      c_string(marker, arena_printf(marker->arena, "%.*s", (int)strlen(json) - 2, json + 1)));
        g_hash_table_insert(marker->callee_rows, (void *)name, GUINT_TO_POINTER(row));
    }
    return row - 1;
}

static void append_files(Marker *marker, GString *text)
{
    const GPtrArray *files = marker->unit->files;
    g_string_append(text, "static const char *const loopjury_files[] = {\n");
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *digest = file_digest(files->pdata[i]);
        const char *json =
            arena_printf(marker->arena, "{\"path\":%s,\"sha256\":%s}",
                         json_of(marker, &path_schema, files->pdata[i]), json_string(marker, digest));
        g_string_append_printf(text, "%s,\n", c_string(marker, json));
    }
    g_string_append(text, "};\n");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Returns how many there are. */
static unsigned append_functions(Marker *marker, GString *text)
{
    const GPtrArray *functions = marker->unit->program->functions;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (is_users(marker->unit, function) && !function->is_static)
            g_ptr_array_add(names, (void *)function->name);
    }
    g_ptr_array_sort(names, compare_names);
    g_string_append(text, "static const char *const loopjury_functions[] = {\n");
    for (unsigned i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s,\n", c_string(marker, names->pdata[i]));
    g_string_append(text, "0};\n");
    return names->len;
}

/* The rows come from the assembly. The constructor runs before those of the program's own. */
char *unit_tables(Marker *marker, const char *runtime)
{
    GString *text = g_string_new(marks_header);
    append_files(marker, text);
    unsigned functions = append_functions(marker, text);
    g_string_append_printf(
        text,
        "static const struct loopjury_site loopjury_sites[] = {\n%s{0}};\n"
        "static const struct loopjury_variable loopjury_variables[] = {\n%s{0}};\n"
        "static struct loopjury_callee loopjury_callees[] = {\n%s{0}};\n"
        "static const unsigned loopjury_reducible[] = {\n%s0};\n"
        "enum {\n%sloopjury_no_row};\n"
        "extern __attribute__((visibility(\"hidden\"))) const struct loopjury_row loopjury_rows[], "
        "loopjury_last_row[];\n"
        "static const struct loopjury_unit loopjury_this_unit = {LOOPJURY_MARKS_VERSION, %s, loopjury_files, "
        "%u,\n"
        "    loopjury_functions, %u, loopjury_sites, loopjury_rows, loopjury_last_row, %d};\n"
        "static struct loopjury_loop loopjury_loops[] = {\n%s{0}};\n"
        "__attribute__((constructor(101))) static void loopjury_start(void) { "
        "loopjury_add_unit(&loopjury_this_unit); }\n",
        marker->sites.rows->str, marker->variables.rows->str, marker->callees.rows->str,
        marker->reducible.rows->str, marker->row_names.rows->str, c_string(marker, runtime),
        marker->unit->files->len, functions, marker->has_openmp, marker->loops.rows->str);
    return g_string_free(text, FALSE);
}
