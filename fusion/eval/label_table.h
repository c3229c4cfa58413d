/* A table of labels for loops, as spreadsheets save it. */
#ifndef FUSION_EVAL_LABEL_TABLE_H
#define FUSION_EVAL_LABEL_TABLE_H

#include "fusion/report/report.h"

typedef struct {
    unsigned place;               /* its own line in the table */
    const char *file;             /* as the table spells it */
    const char *path;             /* where that is */
    unsigned line, column;        /* the column is 0 if it is not given */
    const char *suite, *labeller; /* "" if they are not given */
    Answer label;
    Answer *votes; /* one for each tool */
} Row;

typedef struct {
    const char *path;
    GPtrArray *tools;    /* the names of the further columns */
    GPtrArray *rows;     /* Row */
    GHashTable *by_file; /* real path -> GPtrArray of Row */
    Arena *arena;
} LabelTable;

/* A row's file is sought in each of the folders, then beside the table. With a `suite`, only its rows are
 * kept. */
LabelTable *label_table_read(const char *path, const char *const *folders, const char *suite, GError **error);
void label_table_free(LabelTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LabelTable, label_table_free)
const GPtrArray *label_table_rows_of(const LabelTable *table, const char *path); /* NULL if there are none */

bool label_table_answer(const char *cell, Answer *answer); /* false if it spells none */
unsigned label_table_number(const char *cell);             /* 0 unless it is a whole number above that */

#endif
