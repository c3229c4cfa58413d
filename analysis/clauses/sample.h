/* Terms, worked out for made-up inputs. */
#ifndef ANALYSIS_CLAUSES_SAMPLE_H
#define ANALYSIS_CLAUSES_SAMPLE_H

#include "analysis/clauses/reduction_operator.h"

typedef struct {
    Wide whole;
    double real;
    bool is_real;
} Number;

/* One iteration of the judged loop on one input. Equal seeds give equal inputs. */
typedef struct {
    const Fold *fold;
    const GArray *constants; /* Wide: data lie near these, or near 0; may be NULL */
    unsigned seed, iteration;
    Number running;     /* what a read through the fold's base gets */
    GHashTable *values; /* Term -> its Number, which holds until the next move */
    unsigned moves;
    bool fails;       /* something that is not modelled was applied to the running value */
    bool has_guessed; /* a value was made up */
} Sample;

Sample sample_new(const Fold *fold, const GArray *constants);
void sample_clear(Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)
void sample_reseed(Sample *sample, unsigned seed); /* a new one has the seed 0 */
void sample_move_to(Sample *sample, unsigned iteration);
Number sample_value(Sample *sample, Term *term);
Number sample_any(Sample *sample, const Type *type, unsigned key);
void add_constants(Terms *terms, Term *term, GArray *constants);

Number number_as(Number number, const Type *type);
bool number_is_true(Number number);
/* An Operator, APPLY_MINIMUM or APPLY_MAXIMUM, before any wrap-around. */
Number number_operate(int operation, Number left, Number right);

#endif
