/* A table of texts, for a terminal, for Markdown or for a spreadsheet. Its cells stay text in each. */
#ifndef FUSION_IO_TABLE_WRITER_H
#define FUSION_IO_TABLE_WRITER_H

#include "fusion/io/terminal.h"

/* Its rows, each a list of cells. The first row names the columns. */
typedef GPtrArray Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, g_ptr_array_unref)

Table *table_new(const char *const *headings);
void table_add_row(Table *table);
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3); /* to the last row */

/* The first column stands to the left, and the others to the right. */
void put_table(const Terminal *terminal, const Table *table);
void append_markdown_table(GString *out, const Table *table);
void append_csv_table(GString *out, const Table *table);

#endif
