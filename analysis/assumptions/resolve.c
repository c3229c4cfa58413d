#include "analysis/assumptions/resolve.h"

#include "analysis/assumptions/monotonic_index.h"
#include "analysis/assumptions/parameters.h"

/* A condition that a user can check says more than a witness for other parameters. That nothing wraps around
 * is assumed last, as a witness would show it to be false. */
Resolution resolve_conflicts(LoopQuery *query, const GArray *pairs, bool is_complete, WitnessSearch *search,
                             void *data)
{
    if (is_complete && try_conditions(query, pairs))
        return has_unfollowed_calls(query) || conflicts_in_sight(query, pairs) ? UNRESOLVED
                                                                               : RESOLVED_BY_CONDITION;
    if (is_complete && try_rising_bounds(query, pairs))
        return RESOLVED_BY_CONDITION;
    if (search(data))
        return RESOLVED_BY_WITNESS;
    return is_complete && try_without_wraps(query, pairs) ? RESOLVED_WITHOUT_WRAPS : UNRESOLVED;
}
