/* A wrap-around of 64 bits has a modulus that no machine word holds. Most questions do not depend on it. */
#ifndef ANALYSIS_SOLVER_WIDE_WRAPS_H
#define ANALYSIS_SOLVER_WIDE_WRAPS_H

#include "analysis/solver/case_split.h"

/* YES if the parts can hold where no such value wraps around; NO if they cannot, whatever it becomes. */
Answer solve_around_wraps(CaseSplit *split, Terms *terms, const GPtrArray *parts, long *work);

#endif
