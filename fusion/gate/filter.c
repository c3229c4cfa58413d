#include "fusion/gate/filter.h"

#include "fusion/gate/affected.h"

bool filter_read(FindingFilter *filter, const char *baseline_path, const char *since, GError **error)
{
    filter->baseline = baseline_path ? baseline_read(baseline_path, error) : NULL;
    if (baseline_path && !filter->baseline)
        return false;
    filter->changes = since ? changes_since(since, error) : NULL;
    return !since || filter->changes;
}

bool filter_apply(const FindingFilter *filter, GPtrArray *files, GError **error)
{
    if (filter->drops_files)
        keep_affected(filter->changes, files);
    if (filter->baseline)
        baseline_apply(filter->baseline, files);
    for (unsigned i = 0; filter->changes && i < files->len; i++)
        if (!silence_unchanged(filter->changes, files->pdata[i], error))
            return false;
    return true;
}

void filter_clear(FindingFilter *filter)
{
    g_clear_pointer(&filter->baseline, baseline_free);
    g_clear_pointer(&filter->changes, changes_free);
}
