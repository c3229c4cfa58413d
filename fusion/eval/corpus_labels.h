/* Labels for the model to learn from. */
#ifndef FUSION_EVAL_CORPUS_LABELS_H
#define FUSION_EVAL_CORPUS_LABELS_H

#include "frontend/ast/program.h"
#include "fusion/eval/label_table.h"
#include "fusion/io/json.h"
#include "fusion/project/discovery.h"

typedef struct {
    unsigned variant;
    bool whole_program;
    const char *group;       /* of all programs; NULL for each one's folder */
    const LabelTable *table; /* or NULL */
    GHashTable *excluded;    /* the keys of loops to leave out, or NULL */
} Labelling;

/* A line of a corpus. Its "excluded" counts the labelled loops that were left out. */
cJSON *label_program(const Program *program, const Source *source, const Labelling *labelling);
/* Adds two keys for each loop: one that renaming keeps, and one for its outline. */
void add_loop_keys(cJSON *keys, const Program *program);

#endif
