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

static Vote conclude(Encoder *encoder, Reading begun, bool stops_at_doubt)
{
    const Model *model = encoder->model;
    g_auto(Reading) reading = begun;
    reading_finish(encoder, &reading, stops_at_doubt);
    Odds odds = encoder_recall_odds(encoder, reading.row);
    bool is_parallel =
        model->settings.features > 0 ? odds.mean > 0 : is_likeliest(encoder, reading.row, WORD_PARALLEL);
    return (Vote){is_parallel, odds_are_sure(model, odds) && is_parallel == (odds.mean > 0),
                  odds_probability(model, odds), odds_uncertainty(model, odds), reading.windows->len};
}

Vote model_vote(Encoder *encoder, const Program *program, const Loop *loop)
{
    return conclude(encoder, reading_begin(encoder, program, loop), false);
}

void model_votes(Encoder *encoder, const Program *program, const GPtrArray *loops, Vote *votes)
{
    enum { AT_ONCE = 64 };
    for (unsigned first = 0; first < loops->len; first += AT_ONCE) {
        Reading readings[AT_ONCE];
        unsigned count = MIN(AT_ONCE, loops->len - first);
        for (unsigned i = 0; i < count; i++)
            readings[i] = reading_begin(encoder, program, loops->pdata[first + i]);
        for (unsigned i = 0; i < count; i++)
            votes[((const Loop *)loops->pdata[first + i])->index] = conclude(encoder, readings[i], false);
    }
}

bool model_vouches(Encoder *encoder, const Program *program, const Loop *loop)
{
    Vote vote = conclude(encoder, reading_begin(encoder, program, loop), true);
    return vote.is_parallel && vote.is_confident;
}
