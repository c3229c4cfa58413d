#include "fusion/gate/filter.h"

#include "fusion/gate/changed_lines.h"

bool filter_read(FindingFilter *filter, const char *baseline_path, const char *since, GError **error)
{
    filter->baseline = baseline_path ? baseline_read(baseline_path, error) : NULL;
    if (baseline_path && !filter->baseline)
        return false;
    filter->base = since ? changes_base(since, error) : NULL;
    return !since || filter->base;
}

bool filter_apply(const FindingFilter *filter, const GPtrArray *files, GError **error)
{
    if (filter->baseline)
        baseline_apply(filter->baseline, files);
    for (unsigned i = 0; filter->base && i < files->len; i++)
        if (!changes_apply(filter->base, files->pdata[i], error))
            return false;
    return true;
}

void filter_clear(FindingFilter *filter)
{
    g_clear_pointer(&filter->baseline, baseline_free);
    g_clear_pointer(&filter->base, g_free);
}
