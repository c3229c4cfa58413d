/* Facts about data that may keep two accesses apart. Each source offers those that it knows of, and
 * resolve.c takes the ones that a proof needs, so facts of all sources work together. */
#ifndef ANALYSIS_ASSUMPTIONS_PREMISE_H
#define ANALYSIS_ASSUMPTIONS_PREMISE_H

#include "analysis/dependence/dependence.h"

/* From the strongest to the weakest. */
typedef enum {
    GROUND_PROVED,
    GROUND_STATED,  /* by a contract */
    GROUND_USUAL,   /* assumed, and says more than a witness for other data */
    GROUND_ASSUMED, /* only where no witness is found */
} Ground;

typedef struct {
    Term *fact; /* holds wherever the first access happens in one iteration, and the second in the other */
    Ground ground;
    Assumption assumption;    /* if it is assumed */
    const Contract *contract; /* if it is stated */
} Premise;

enum { PREMISE_VARIANTS = 2 };

typedef struct {
    const LoopQuery *query;
    const Pair *pair;
    Ground weakest;        /* weaker premises are ignored */
    unsigned variant;      /* which of its ways a source is to try, if it has several */
    GArray *premises;      /* Premise */
    const char *objection; /* why a premise is held back that the code in sight speaks against, or NULL */
} Offer;

typedef void PremiseSource(Offer *offer);

static inline void offer_premise(Offer *offer, Premise premise)
{
    if (premise.ground <= offer->weakest && premise.fact != offer->query->terms->yes)
        g_array_append_val(offer->premises, premise);
}

#endif
