/* A table of labels for loops, as spreadsheets save it. */
#ifndef FUSION_EVAL_LABEL_TABLE_H
#define FUSION_EVAL_LABEL_TABLE_H

#include <glib.h>
#include <stdbool.h>

typedef enum { SAYS_NOTHING, SAYS_SEQUENTIAL, SAYS_PARALLEL } Saying;

typedef struct {
    unsigned place;               /* its own line in the table */
    const char *file;             /* as the table spells it */
    const char *path;             /* where that is */
    unsigned line, column;        /* the column is 0 if it is not given */
    const char *suite, *labeller; /* "" if they are not given */
    Saying label;
    Saying *votes; /* one for each tool */
} Row;

typedef struct {
    const char *path;
    GPtrArray *tools;    /* the names of the further columns */
    GPtrArray *rows;     /* Row */
    GHashTable *by_file; /* real path -> GPtrArray of Row */
    struct Arena *arena;
} LabelTable;

/* A row's file is sought in each of the folders, then beside the table. With a `suite`, only its rows are
 * kept. */
LabelTable *table_read(const char *path, const char *const *folders, const char *suite, GError **error);
void table_free(LabelTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LabelTable, table_free)
const GPtrArray *table_rows_of(const LabelTable *table, const char *path); /* NULL if there are none */

bool table_saying(const char *cell, Saying *saying); /* false if it spells none */
unsigned table_number(const char *cell);             /* 0 unless it is a whole number above that */

/* cells.c: the records of a text, each a list of cells that begins with its line number */
GPtrArray *read_records(const char *path, GError **error);
char *read_as_utf8(const char *path, GError **error);

#endif
