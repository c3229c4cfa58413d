/* The report is the tree that `--format json` prints; every other format is a view of it. */
#ifndef FUSION_REPORT_H
#define FUSION_REPORT_H

#include "analysis/prover.h"
#include "fusion/json.h"
#include "fusion/sources.h"
#include "include/loopjury.h"
#include "mlm/vote.h"

enum { REPORT_SCHEMA = 1 };

struct loopjury_scanner {
    Model *model; /* NULL if only the prover votes */
    char **flags;
    bool whole_program;
};

/* entry.c: one element of "files" */
cJSON *entry_scan(const loopjury_scanner *scanner, const Source *source);
cJSON *entry_failed(const char *path, const char *message);
/* Parses the source. Its entry comes back either way. */
Program *entry_parse(const Source *source, const char *const *flags, cJSON **entry);
/* Appends the one line that tells why the file was not analysed in full, if it was not. */
void entry_tell_error(const cJSON *entry, GString *text);

/* outcome.c */
bool verdict_is_yes(VerdictKind kind);
/* The "fusion" of a loop. `vote` may be NULL. */
cJSON *fuse_votes(VerdictKind verdict, const Vote *vote);

/* findings.c */
void add_findings(cJSON *findings, const Program *program, const Verdict *verdicts, const Vote *votes);

/* summary.c */
cJSON *summarise(const cJSON *files);
/* The 95% Wilson score interval of a proportion. */
void wilson_interval(unsigned hits, unsigned trials, double *low, double *high);

/* api.c */
loopjury_report *report_new(cJSON *files); /* takes them over */

/* text.c */
char *report_as_text(const cJSON *report, bool has_colour);

/* plain.c */
/* Appends text of the user's with control characters spelled out, so that it cannot steer a terminal. */
void append_plain(GString *out, const char *text);

/* labels.c */
/* A line of a corpus: the program's loops, labelled by the prover. */
cJSON *label_program(const Program *program, const Source *source, unsigned variant, bool whole_program);

#endif
