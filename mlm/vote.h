/* The learned juror. It sees the loop's normalised tokens and nothing else. */
#ifndef MLM_VOTE_H
#define MLM_VOTE_H

#include "frontend/program.h"
#include "mlm/model.h"

typedef struct {
    bool is_parallel;
    double probability; /* that it is parallel */
    unsigned windows;   /* how many passes it took to read the loop */
} Vote;

/* The loop must be intact. */
Vote model_vote(const Model *model, const Program *program, const Loop *loop);

#endif
