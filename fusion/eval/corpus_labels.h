/* Labels for the model to learn from. */
#ifndef FUSION_EVAL_CORPUS_LABELS_H
#define FUSION_EVAL_CORPUS_LABELS_H

#include "fusion/eval/label_table.h"
#include "fusion/observe/traces.h"

typedef struct {
    const GArray *variants; /* unsigned */
    bool whole_program;
    const char *group;       /* of all programs; NULL for each one's folder */
    const LabelTable *table; /* or NULL */
    GHashTable *excluded;    /* the keys of loops to leave out, or NULL */
    const Traces *traces;    /* or NULL */
} Labelling;

typedef struct {
    GPtrArray *lines;     /* text: one for each variant's corpus; none if no loop has a label */
    GPtrArray *labellers; /* for each loop with a label, who gave it */
    unsigned found;       /* all its loops */
    unsigned excluded;    /* those with a label that were left out */
} LabelledProgram;

char *corpus_first_line(unsigned variant, double weight);
LabelledProgram label_program(Arena *arena, Program *program, const Source *source,
                              const Labelling *labelling);
/* Adds two keys for each loop: one that renaming keeps, and one for its outline. */
void add_loop_keys(Arena *arena, GPtrArray *keys, const Program *program);

#endif
