/* What the code before the judged loop tells of the widths `table[x + 1] - table[x]`. */
#ifndef ANALYSIS_ASSUMPTIONS_PREFIX_SUMS_H
#define ANALYSIS_ASSUMPTIONS_PREFIX_SUMS_H

#include "analysis/assumptions/addends.h"

typedef struct Widths Widths;

struct Widths {
    Sums sums;        /* of the widths, if `is_understood` */
    bool is_in_sight; /* code in sight computes the entries */
    bool is_understood;
    bool is_all_zero;
    bool may_fall;         /* that code makes some entry smaller than the one before, for ordinary data */
    Term *rises_if;        /* for each x in the range, no width is negative under this condition; or NULL */
    bool is_strict;        /* nor 0 */
    const Widths *outline; /* the same, in terms of the arrays of counts that are still there; or NULL */
};

const Widths *widths_of(const LoopQuery *query, Term *base, const Type *type);
Term *widths_cover(const Widths *widths, Term *slot); /* that it is in their range */
/* What the width at a slot in their range is proved to be, in the judged loop's terms; or NULL. */
Term *width_at(const Widths *widths, Term *slot);

#endif
