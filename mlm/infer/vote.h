/* The learned juror. It sees the loop's normalised tokens and nothing else. */
#ifndef MLM_INFER_VOTE_H
#define MLM_INFER_VOTE_H

#include "frontend/ast/program.h"
#include "mlm/infer/bayesian_head.h"

typedef struct {
    bool is_parallel, is_confident;
    double probability; /* that it is parallel */
    double uncertainty;
    unsigned windows; /* the parts into which the loop was cut */
} Vote;

/* A token, and how far it moves the log-odds towards the vote. */
typedef struct {
    char *word;
    const Node *node; /* what it stands for, or NULL */
    double shift;
} Influence;

/* What the encoder made of the windows that it has read, as many loops have the same. */
GHashTable *model_memory_new(void);

/* For these, the loop must be intact. */
Vote model_vote(const Model *model, const Program *program, const Loop *loop, GHashTable *memory);
/* Whether that vote is a confident `parallel`, which takes less reading to tell. */
bool model_vouches(const Model *model, const Program *program, const Loop *loop, GHashTable *memory);
/* The few tokens whose masking weakens the vote most, the strongest first. */
GArray *model_explain(const Model *model, const Program *program, const Loop *loop, GHashTable *memory);

#endif
