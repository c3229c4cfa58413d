#include "fusion/scan/fuse.h"

bool verdict_is_yes(VerdictKind kind)
{
    return kind == VERDICT_PARALLEL || kind == VERDICT_CONDITIONAL;
}

Answer verdict_answer(VerdictKind kind)
{
    return kind == VERDICT_UNKNOWN ? ANSWER_NONE : verdict_is_yes(kind) ? ANSWER_PARALLEL : ANSWER_SEQUENTIAL;
}

Fusion fuse_votes(VerdictKind verdict, Answer vote, bool is_confident)
{
    Answer proved = verdict_answer(verdict);
    if (proved == ANSWER_NONE)
        return vote == ANSWER_NONE
                   ? (Fusion){0}
                   : (Fusion){OUTCOME_UNDECIDED, ALONE_UNVERIFIABLE, is_confident ? vote : ANSWER_SEQUENTIAL,
                              BASIS_MODEL, ALONE_NONE};
    FusionOutcome outcome = vote == ANSWER_NONE ? OUTCOME_NONE
                            : vote == proved    ? OUTCOME_AGREE
                                                : OUTCOME_DISAGREE;
    return (Fusion){outcome, model_alone(proved, vote), proved,
                    verdict == VERDICT_CONDITIONAL ? BASIS_ASSUMPTION : BASIS_PROOF, ALONE_NONE};
}
