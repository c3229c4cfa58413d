/* Proved directives, written into a program. */
#ifndef FUSION_ANNOTATE_ANNOTATE_H
#define FUSION_ANNOTATE_ANNOTATE_H

#include "fusion/annotate/survey.h"
#include "fusion/gate/fix.h"

typedef struct {
    const loopjury_scanner *scanner;
    bool takes_conditional;
    double least_work;
    const Archive *archive; /* where callees come from, or NULL */
    const Survey *survey;
} AnnotateOptions;

/* What becomes of a loop that the prover calls parallel or conditional. */
typedef enum {
    DECISION_NONE, /* also of one in a loop or a region that runs in parallel */
    DECISION_CHOSEN,
    DECISION_CONDITIONAL,
    DECISION_SMALL,
    DECISION_IN_MACRO,
    DECISION_GENERIC,
    DECISION_PREPROCESSED,
    DECISION_COMMENTED_OUT,
    DECISION_CALLED_IN_PARALLEL,
    DECISION_UNCONFIRMED,
    DECISION_COUNT
} Decision;

typedef struct {
    Decision decision;
    const char *guard; /* in C: there is enough work. NULL if there always is */
} Choice;

/* select_loops.c: one for each loop, in the program's arena */
Choice *choose_loops(const AnnotateOptions *options, const Program *program, const Verdict *verdicts);

/* cost_model.c */
typedef struct Estimator Estimator;
Estimator *estimator_new(const AnnotateOptions *options, const Program *program); /* in its arena */
bool pays_for_threads(Estimator *estimator, const Node *loop, const char **guard);

typedef struct {
    unsigned offset;
    unsigned loop; /* in Program.loops */
    const char *text;
    const char *function; /* the label of the loop's, */
    GPtrArray *callees;   /* and of those that it names */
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
/* Takes back what lies in a function that a loop chosen in another file calls. */
void leave_called_functions(GPtrArray *files, Survey *survey);
bool annotation_prepare(Fix *fix, const AnnotatedFile *annotated, GError **error);

#endif
