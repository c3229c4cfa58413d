#include "fusion/io/table_writer.h"

#include "fusion/io/escape.h"

#include <string.h>

Table *table_new(const char *const *headings)
{
    Table *table = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    table_add_row(table);
    for (; *headings; headings++)
        table_add(table, "%s", *headings);
    return table;
}

void table_add_row(Table *table)
{
    g_ptr_array_add(table, g_ptr_array_new_with_free_func(g_free));
}

void table_add(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(table->pdata[table->len - 1], g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static unsigned column_count(const Table *table)
{
    return ((const GPtrArray *)table->pdata[0])->len;
}

static const char *cell_at(const Table *table, unsigned row, unsigned column)
{
    const GPtrArray *cells = table->pdata[row];
    return column < cells->len ? cells->pdata[column] : "";
}

static int cell_width(const char *cell)
{
    return (int)shown_width(cell, strlen(cell));
}

void put_table(const Terminal *terminal, const Table *table)
{
    g_autofree int *widths = g_new0(int, column_count(table));
    for (unsigned row = 0; row < table->len; row++)
        for (unsigned column = 0; column < column_count(table); column++)
            widths[column] = MAX(widths[column], cell_width(cell_at(table, row, column)));
    for (unsigned row = 0; row < table->len; row++) {
        for (unsigned column = 0; column < column_count(table); column++) {
            const char *cell = cell_at(table, row, column);
            int room = widths[column] - cell_width(cell);
            put(terminal, row == 0 ? FAINT : NULL, "  %*s%s%*s", column > 0 ? room : 0, "", cell,
                column > 0 ? 0 : room, "");
        }
        end_line(terminal);
    }
}

static void append_markdown_cell(GString *out, const char *cell)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    append_plain(plain, cell);
    g_string_append_c(out, ' ');
    for (const char *at = plain->str; *at; at++) {
        if (strchr("\\`*_[]<>|&~#!$:@", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append(out, " |");
}

void append_markdown_table(GString *out, const Table *table)
{
    for (unsigned row = 0; row < table->len; row++) {
        g_string_append_c(out, '|');
        for (unsigned column = 0; column < column_count(table); column++)
            append_markdown_cell(out, cell_at(table, row, column));
        for (unsigned column = 0; row == 0 && column < column_count(table); column++)
            g_string_append(out, column == 0 ? "\n| --- |" : " ---: |");
        g_string_append_c(out, '\n');
    }
}

/* RFC 4180. An apostrophe keeps a spreadsheet from taking a cell for a formula. */
static void append_csv_cell(GString *out, const char *cell)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *first = cell + strspn(cell, " \t\r\n");
    g_string_append(plain, *first && strchr("=+-@", *first) ? "'" : "");
    append_plain(plain, cell);
    bool is_quoted = strpbrk(plain->str, "\",;") != NULL;
    g_string_replace(plain, "\"", "\"\"", 0);
    g_string_append_printf(out, is_quoted ? "\"%s\"" : "%s", plain->str);
}

void append_csv_table(GString *out, const Table *table)
{
    for (unsigned row = 0; row < table->len; row++) {
        for (unsigned column = 0; column < column_count(table); column++) {
            append_csv_cell(out, cell_at(table, row, column));
            g_string_append_c(out, column + 1 < column_count(table) ? ',' : '\n');
        }
    }
}
