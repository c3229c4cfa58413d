/* How well the jurors and other tools vote. Each format is a view of these structs. */
#ifndef FUSION_EVAL_EVALUATION_H
#define FUSION_EVAL_EVALUATION_H

#include "fusion/eval/label_table.h"
#include "fusion/scan/scanner.h"

/* McNemar's test of one voter against another. */
typedef struct {
    const char *other;
    unsigned only_other_right, only_this_right;
    double p;
} Comparison;

typedef enum {
    VOTER_KIND_JUROR,
    VOTER_KIND_TOOL,
    VOTER_KIND_BASELINE,
    VOTER_KIND_MODEL,
    VOTER_KIND_COUNT
} VoterKind;

typedef struct {
    const char *name;
    VoterKind kind;
    unsigned answers;
    Scores scores;
    GPtrArray *comparisons; /* Comparison: with each voter; NULL but in the set of all loops */
} VoterScore;

typedef struct {
    unsigned loops, parallel;
    double majority;   /* the share of the commoner label */
    GPtrArray *voters; /* VoterScore: the jurors first */
} LoopSet;

typedef struct {
    Row row;
    const char *message;
} UnmatchedRow;

typedef struct {
    unsigned version;     /* of its JSON */
    const char *labels;   /* the table's path; NULL if the prover's verdicts are the truth */
    GPtrArray *unmatched; /* UnmatchedRow */
    unsigned without_truth;
    const LoopSet *all;
    /* These are NULL without the model. The sets are those that the prover left open. */
    const LoopSet *open, *open_confident;
    const Curves *curves;
    /* With what runs showed as the truth; NULL without traces. */
    const LoopSet *observed, *observed_open, *observed_open_confident;
    unsigned never_ran, incomplete;
} Evaluation;

LoopHook add_printing; /* which the report must be made with */
/* The report's loops get their labels. `table` may be NULL, and else must outlive the evaluation, as
 * must the NULL-terminated names of the further models. */
const Evaluation *evaluation_new(Arena *arena, const Report *report, const LabelTable *table,
                                 char *const *rivals);

#endif
