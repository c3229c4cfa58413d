#include "cli/support/observed.h"

#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "fusion/io/terminal.h"

Traces *read_observed(char **paths)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Traces) traces = traces_read((const char *const *)paths, &error);
    if (!traces) {
        complain("%s", error->message);
        return NULL;
    }
    inputs_add_list(traces->paths);
    for (unsigned i = 0; i < traces->remarks->len; i++)
        tell("%s", (const char *)traces->remarks->pdata[i]);
    if (traces->used > 0)
        return g_steal_pointer(&traces);
    complain(
        "%s: no trace can be used; build with `loopjury cc`, and run with LOOPJURY_TRACE set to a folder",
        paths[0]);
    return NULL;
}

void tell_contradictions(const Report *report)
{
    unsigned count = report->summary.observed ? report->summary.observed->contradictions : 0;
    if (count > 0)
        tell("FAULT: a run contradicts the proof of %u loop%s; see the rule contradicted-proof", count,
             plural(count));
}
