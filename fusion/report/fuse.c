/* What the two votes on one loop come to. The model decides only what the prover leaves open. */
#include "fusion/report/report.h"

bool verdict_is_yes(VerdictKind kind)
{
    return kind == VERDICT_PARALLEL || kind == VERDICT_CONDITIONAL;
}

cJSON *fuse_votes(VerdictKind verdict, const Vote *vote)
{
    static const char *const ml_alone[2][2] = {{"true-negative", "false-positive"},
                                               {"false-negative", "true-positive"}};
    bool is_open = verdict == VERDICT_UNKNOWN, is_yes = verdict_is_yes(verdict);
    cJSON *fusion = cJSON_CreateObject();
    json_add_text(fusion, "outcome",
                  !vote                         ? NULL
                  : is_open                     ? "undecided"
                  : is_yes == vote->is_parallel ? "agree"
                                                : "disagree");
    json_add_text(fusion, "ml_alone",
                  !vote     ? NULL
                  : is_open ? "unverifiable"
                            : ml_alone[is_yes][vote->is_parallel]);
    if (is_open) {
        json_add_text(fusion, "verdict", !vote ? NULL : vote->is_parallel ? "parallel" : "sequential");
        json_add_text(fusion, "basis", vote ? "model" : NULL);
    } else {
        json_add_text(fusion, "verdict", is_yes ? "parallel" : "sequential");
        json_add_text(fusion, "basis", verdict == VERDICT_CONDITIONAL ? "assumption" : "proof");
    }
    return fusion;
}
