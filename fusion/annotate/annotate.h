/* Proved directives, written into a program. */
#ifndef FUSION_ANNOTATE_ANNOTATE_H
#define FUSION_ANNOTATE_ANNOTATE_H

#include "fusion/gate/fix.h"
#include "fusion/scan/scanner.h"

typedef struct {
    const loopjury_scanner *scanner;
    bool takes_conditional;
    double least_work;
    const Archive *archive; /* where callees come from, or NULL */
} AnnotateOptions;

/* What becomes of a loop that the prover calls parallel or conditional. */
typedef enum {
    DECISION_NONE, /* also of one in a loop or a region that runs in parallel */
    DECISION_CHOSEN,
    DECISION_CONDITIONAL,
    DECISION_SMALL,
    DECISION_IN_MACRO,
    DECISION_PREPROCESSED,
    DECISION_CALLED_IN_PARALLEL,
    DECISION_UNCONFIRMED,
    DECISION_COUNT
} Decision;

/* select_loops.c: one for each loop, in the program's arena */
Decision *choose_loops(const AnnotateOptions *options, const Program *program, const Verdict *verdicts);

/* cost_model.c: a guess at how many operations a loop does */
typedef struct Estimator Estimator;
Estimator *estimator_new(const Program *program); /* in its arena */
double estimate_work(Estimator *estimator, const Node *loop);

typedef struct {
    unsigned offset;
    unsigned loop; /* in Program.loops */
    const char *text;
} Insertion;

typedef struct {
    FileReport file;
    GPtrArray *insertions; /* Insertion: in the order of the text */
    GPtrArray *decisions;  /* unsigned: the Decision of each loop */
    const char *sha256;    /* NULL if the file has errors */
} AnnotatedFile;

/* insertion.c */
AnnotatedFile *annotate_source(Arena *arena, const AnnotateOptions *options, const Source *source);
/* Keeps those insertions that another build of the same file has too. */
void keep_common_insertions(AnnotatedFile *annotated, const AnnotatedFile *other);
bool annotation_prepare(Fix *fix, const AnnotatedFile *annotated, GError **error);

#endif
