#include "mlm/infer/vote.h"

#include "mlm/infer/reading.h"

/* The published rule, for a model without Bayesian layers. */
static bool is_likeliest(const Encoder *encoder, const float *row, unsigned word)
{
    float logit = encoder_logit(encoder, row, word);
    for (unsigned other = 0; other < encoder->model->vocabulary->len; other++)
        if (other != word && encoder_logit(encoder, row, other) >= logit)
            return false;
    return true;
}

static Vote vote_on(Encoder *encoder, const Program *program, const Loop *loop, bool stops_at_doubt)
{
    const Model *model = encoder->model;
    g_auto(Reading) reading = read_loop(encoder, program, loop, stops_at_doubt);
    Odds odds = encoder_recall_odds(encoder, reading.row);
    bool is_parallel =
        model->settings.features > 0 ? odds.mean > 0 : is_likeliest(encoder, reading.row, WORD_PARALLEL);
    return (Vote){is_parallel, odds_are_sure(model, odds) && is_parallel == (odds.mean > 0),
                  odds_probability(model, odds), odds_uncertainty(model, odds), reading.window_count};
}

Vote model_vote(Encoder *encoder, const Program *program, const Loop *loop)
{
    return vote_on(encoder, program, loop, false);
}

bool model_vouches(Encoder *encoder, const Program *program, const Loop *loop)
{
    Vote vote = vote_on(encoder, program, loop, true);
    return vote.is_parallel && vote.is_confident;
}
