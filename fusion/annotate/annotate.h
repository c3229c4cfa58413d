/* Proved directives, written into a program. */
#ifndef FUSION_ANNOTATE_ANNOTATE_H
#define FUSION_ANNOTATE_ANNOTATE_H

#include "fusion/gate/gate.h"
#include "fusion/report/report.h"

typedef struct {
    const loopjury_scanner *scanner;
    bool takes_conditional;
    double least_work;
} Annotating;

/* What becomes of a loop that the prover calls parallel or conditional. */
typedef enum {
    FATE_NONE, /* also of one in a loop or a region that runs in parallel */
    FATE_CHOSEN,
    FATE_CONDITIONAL,
    FATE_SMALL,
    FATE_IN_MACRO,
    FATE_PREPROCESSED,
    FATE_CALLED_IN_PARALLEL,
    FATE_UNCONFIRMED,
    FATE_COUNT
} Fate;

/* choice.c: one for each loop, in the program's arena */
Fate *choose_loops(const Annotating *annotating, const Program *program, const Verdict *verdicts);

/* work.c: a guess at how many operations a loop does */
typedef struct Estimator Estimator;
Estimator *estimator_new(const Program *program); /* in its arena */
double estimate_work(Estimator *estimator, const Node *loop);

/* insertion.c */
/* The source's entry, with its "insertions", its "sha256", and how many loops are "left" for each Fate. */
cJSON *annotate_source(const Annotating *annotating, const Source *source);
/* Keeps those insertions that another build of the same file has too. */
void keep_common_insertions(cJSON *entry, const cJSON *other);
bool annotation_prepare(Fix *fix, const cJSON *entry, GError **error);

#endif
