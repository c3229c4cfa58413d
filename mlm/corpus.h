/* The corpus file: JSON Lines, with a header and then one program a line. */
#ifndef MLM_CORPUS_H
#define MLM_CORPUS_H

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

/* Stands in front of an inner loop that has no label. */
#define LABEL_UNDECIDED "#undecided"

typedef struct {
    const char *group; /* programs of one group are alike, so a split keeps them together */
    unsigned program;
    unsigned count;
    const char **words; /* the first is the loop's label */
} Example;

typedef struct {
    unsigned variant;
    unsigned program_count;
    GArray *examples; /* Example */
    GStringChunk *texts;
} Corpus;

cJSON *corpus_header(unsigned variant);
cJSON *corpus_program(const char *path, const char *group);
void corpus_add_loop(cJSON *program, unsigned line, const char *labeller, const GPtrArray *words);

/* All of the NULL-terminated files, as one. */
Corpus *corpus_read(const char *const *paths, GError **error);
void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

#endif
