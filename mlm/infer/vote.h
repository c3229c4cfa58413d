/* The learned juror. It sees the loop's normalised tokens and nothing else. */
#ifndef MLM_INFER_VOTE_H
#define MLM_INFER_VOTE_H

#include "frontend/ast/program.h"
#include "mlm/infer/encode.h"

typedef struct {
    bool is_parallel, is_confident;
    double probability; /* that it is parallel */
    double uncertainty;
    unsigned windows; /* the parts into which the loop was cut */
} Vote;

/* For these, the loop must be intact. */
Vote model_vote(Encoder *encoder, const Program *program, const Loop *loop);
/* The same for a list, faster. `votes` are by Loop.index. */
void model_votes(Encoder *encoder, const Program *program, const GPtrArray *loops, Vote *votes);
/* Whether that vote is a confident `parallel`, which takes less reading to tell. */
bool model_vouches(Encoder *encoder, const Program *program, const Loop *loop);

#endif
