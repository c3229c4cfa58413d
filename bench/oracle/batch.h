/* Some programs, judged by loopjury and then held against execution. */
#ifndef ORACLE_BATCH_H
#define ORACLE_BATCH_H

#include "bench/oracle/grammar.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Parts of commands. With the tracing flags, a program reports its accesses to runtime/hooks.c. */
#define GCC                                                                                                  \
    "gcc", "-w", "-fno-asynchronous-unwind-tables", "--param=ggc-min-heapsize=1000000", "-I", ORACLE_HEADERS
#define CLANG ORACLE_CLANG, "-w", "-I", ORACLE_HEADERS
#define GCC_TRACING "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0"
#define CLANG_TRACING                                                                                        \
    "-fsanitize=thread", "-fno-sanitize-thread-func-entry-exit", "-mllvm",                                   \
        "-tsan-instrument-read-before-write"

typedef enum { PROVED, CONDITIONAL, UNDECIDED, REFUTED, VERDICT_COUNT } Verdict; /* from best to worst */

typedef struct {
    Recipe recipe;
    char *text; /* with the grammar's marks */
    Verdict verdict;
    Verdict unsplit; /* of a split batch: the verdict on the program in one file */
    char *statement; /* what loopjury said besides */
    char *fault;     /* NULL if execution bears the verdict out */
} Sample;

typedef struct {
    Sample *samples;
    unsigned count;
    const char *loopjury, *folder; /* the folder is for files */
    bool is_split;                 /* loopjury gets the programs in several files */
    bool is_cxx;                   /* it gets them as C++ */
    unsigned layout;               /* which says where the helpers lie */
} Batch;

/* What is tested: `scan` on loops, or `check` on directives. */
typedef struct {
    const char *noun, *verdicts[VERDICT_COUNT];
    const Grammar *grammar;
    void (*judge)(const Batch *batch); /* fills in the samples */
} Subject;

extern const Subject loop_subject, directive_subject;

void sample_write(Sample *sample, const Subject *subject, Recipe recipe);
void sample_clear(Sample *sample);
Verdict verdict_named(const Subject *subject, const char *name);

#define AWAY_COMMENT "/* in another file, if the program is split */"
#define BACK_COMMENT "/* up to here */"

/* The sample as loopjury sees it. */
GString *plain_text(const Batch *batch, const Sample *sample, unsigned number);
/* The sample for a compiler, with the marks that are the subject's own. Its entry is PREFIX and the number.
 */
GString *running_text(const Sample *sample, const char *prefix, unsigned number);
bool has_word(const char *text, const char *word);

static inline const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItem(object, name);
}

/* These end the program if a tool fails. */
void batch_write(const Batch *batch, const char *name, const GString *text);
void batch_run(const Batch *batch, const char *const *command);
char *batch_output(const Batch *batch, const char *const *command, int worst_status);
/* Runs a program that prints a line for each fault: the sample's number and the cause. Counts the faults. */
unsigned batch_find_faults(const Batch *batch, const char *program);

#endif
