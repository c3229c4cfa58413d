/* What follows in the integers, and not in the rationals, when a fact is divided by a stride. Each cut
 * tells whether the system has learnt anything. */
#ifndef ANALYSIS_SOLVER_CUTS_H
#define ANALYSIS_SOLVER_CUTS_H

#include "analysis/solver/relaxation.h"

/* `n * i + j == n * k + l` is `i == k` and `j == l`, if j and l lie closer than n. */
bool split_equations(Relaxation *relaxation);
/* `n * i + j < n * m` gives `i < m`, if j is at least 0. */
bool cut_facts(Relaxation *relaxation);
/* The same for what two facts say together of a leaf that they bound from either side. */
bool cut_pairs(Relaxation *relaxation);
/* The same for a quotient that a factor of its dividend bounds. */
bool cut_quotients(Relaxation *relaxation);
/* The difference of two leaves that vary and have powers, if its sign is open; or NULL. */
Term *open_order(Relaxation *relaxation, unsigned depth);
/* What an equation's stride is multiplied by, if its sign is open; or NULL. */
Term *open_rows(Relaxation *relaxation);

#endif
