/* Findings about OpenMP directives. Loops are judged as sequential code, which proves nothing of the clauses
 * and the synchronisation that a directive comes with. As silence would mean proof, each directive gets a
 * finding. */
#include "fusion/report.h"

static void add_finding(cJSON *findings, const Directive *directive, const char *rule, const char *level,
                        const char *message)
{
    cJSON *finding = json_append_object(findings);
    json_add_text(finding, "rule", rule);
    json_add_text(finding, "level", level);
    cJSON_AddNumberToObject(finding, "line", directive->place.line);
    cJSON_AddNumberToObject(finding, "column", directive->place.column);
    json_add_text(finding, "message", message);
    cJSON_AddArrayToObject(finding, "accesses");
}

void add_findings(cJSON *findings, const Program *program, const Verdict *verdicts, const Vote *votes)
{
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        const Loop *loop = directive->loop;
        if (directive->place.line == 0)
            continue;
        if (!loop) {
            add_finding(findings, directive, "unmodelled-construct", "note",
                        "this OpenMP construct is not modelled");
            continue;
        }
        const Verdict *verdict = &verdicts[loop->index];
        bool is_likely = votes[loop->index].windows > 0 && votes[loop->index].is_parallel;
        g_autofree char *message =
            g_strdup_printf("the directive is not checked as written; %s%s",
                            verdict->pragma ? "the loop needs " : "without it, ",
                            verdict->pragma ? verdict->pragma : verdict->reason.message);
        add_finding(findings, directive, "unproven-directive", is_likely ? "note" : "warning", message);
    }
}
