/* A table of texts, for a terminal, for Markdown or for a spreadsheet. Its cells stay text in each. */
#ifndef FUSION_IO_TABLE_WRITER_H
#define FUSION_IO_TABLE_WRITER_H

#include "fusion/io/terminal.h"

/* Its rows, each a list of cells. The first row names the columns. */
typedef GPtrArray Sheet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, g_ptr_array_unref)

Sheet *sheet_new(const char *const *headings);
void sheet_add_row(Sheet *sheet);
void sheet_add(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3); /* to the last row */

/* The first column stands to the left, and the others to the right. */
void put_sheet(const Page *page, const Sheet *sheet);
void append_markdown_sheet(GString *out, const Sheet *sheet);
void append_csv_sheet(GString *out, const Sheet *sheet);

#endif
