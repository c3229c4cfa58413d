/* The corpus file: JSON Lines, with a header and then one program a line. */
#ifndef MLM_TOKENS_CORPUS_H
#define MLM_TOKENS_CORPUS_H

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

/* Stands in front of an inner loop that has no label. */
#define LABEL_UNDECIDED "#undecided"

#define MAX_CORPUS_WEIGHT 100.0

typedef struct {
    const char *group; /* programs of one group are alike, so a split keeps them together */
    unsigned program;
    unsigned count;
    const char **words; /* a whole program, or an outline, which begins with its label */
    bool is_open;       /* the prover leaves the outline's loop undecided */
    const char *key;    /* of that loop, or NULL */
    float weight;       /* that of its corpus */
} Example;

typedef struct {
    unsigned variant;
    unsigned program_count;
    float weight;     /* of the file that is being read */
    GHashTable *keys; /* one for each loop that differs after renaming */
    GArray *examples; /* Example */
    GStringChunk *texts;
} Corpus;

cJSON *corpus_header(unsigned variant, double weight);
cJSON *corpus_program(const char *path, const char *group);
cJSON *corpus_add_loop(cJSON *program, unsigned line, const char *labeller, const char *key, bool is_open);
void corpus_add_tokens(cJSON *object,
                       const GPtrArray *words); /* to a loop for its outline, or else to its program */

/* All of the NULL-terminated files, as one. */
Corpus *corpus_read(const char *const *paths, GError **error);
void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

#endif
