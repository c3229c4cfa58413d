/* The report is the tree that `--format json` prints; every other format is a view of it. */
#ifndef FUSION_REPORT_REPORT_H
#define FUSION_REPORT_REPORT_H

#include "analysis/directives.h"
#include "fusion/io/json.h"
#include "fusion/project/discovery.h"
#include "include/loopjury.h"
#include "mlm/infer/vote.h"

enum { REPORT_SCHEMA = 1 };

/* Adds to a loop's item. `verdict` may be NULL. */
typedef void LoopHook(cJSON *item, const Loop *loop, const Verdict *verdict);

struct loopjury_scanner {
    Model *model; /* NULL if only the prover votes */
    Graph *graph; /* the model in whole numbers, if it runs in those; else NULL */
    char **flags;
    Config config;
    bool whole_program;
    bool only_directed;  /* loops without a directive are left out */
    bool skips_verdicts; /* only directives are judged, and the model sees only unproven ones */
    unsigned explained;  /* so many loops of a file have their influences, disagreements first */
    LoopHook *describes; /* or NULL */
};

struct loopjury_report {
    cJSON *tree;
    GArray *loops; /* loopjury_loop */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(loopjury_report, loopjury_report_delete)

/* entry.c: one element of "files" */
/* `inputs`, unless it is NULL, gets the digest of each file that was read, by its path. */
cJSON *entry_scan(const loopjury_scanner *scanner, const Source *source, cJSON *inputs);
cJSON *entry_failed(const char *path, const char *message);
/* Parses the source. Its entry comes back either way. */
Program *entry_parse(const Source *source, const char *const *flags, cJSON **entry);
/* The source as if it held this text, under the configuration; NULL if it then has errors. */
Program *parse_variant(const loopjury_scanner *scanner, const Source *source, const char *text);
void apply_settings(Program *program, const Config *config);
/* Appends the one line that tells why the file was not analysed in full, if it was not. */
void entry_tell_error(const cJSON *entry, GString *text);

/* outcome.c */
bool verdict_is_yes(VerdictKind kind);
/* The "fusion" of a loop. `vote` may be NULL. */
cJSON *fuse_votes(VerdictKind verdict, const Vote *vote);

/* excerpt.c */
void add_place(cJSON *object, Place place);
void add_excerpt(cJSON *object, const Excerpt *excerpt);
void add_accesses(cJSON *accesses, const Reason *reason);
void add_parameters(cJSON *object, const Reason *reason);

/* The findings of one of a program's files, while they are gathered. */
typedef struct {
    const Program *program;
    const SourceFile *file;
    const Config *config;
    const bool *vouched; /* by loop: the model is confident that it is parallel */
    cJSON *entry;
    GHashTable *fingerprints; /* hash -> how often it was given */
    GHashTable *used_remarks;
} Filing;

/* findings.c */
void add_findings(const Filing *filing, const Judgement *judgements);
/* `subject` is the code that tells it from others of its rule and function. */
cJSON *finding_new(const Filing *filing, const char *rule, Level level, const Excerpt *at,
                   const char *message, const Directive *directive, const char *subject);

/* ignore.c */
/* Adds it to the entry: as silenced, if the configuration or a comment on its directive or on one of `loops`
 * say so. */
void file_finding(const Filing *filing, cJSON *finding, const Directive *directive, const GPtrArray *loops);
void silence_finding(cJSON *entry, cJSON *finding, const char *by);
void add_unused_ignores(const Filing *filing);

/* edit.c */
cJSON *describe_repair(const Directive *directive, const Repair *repair);
bool edit_directive(GString *text, const cJSON *repair); /* false if a macro hides what it has to change */

/* merge.c: takes the entries over, and adds those of their headers */
cJSON *merge_entries(cJSON *entries);

/* summary.c */
cJSON *summarise(const cJSON *files, const Omissions *omissions);
unsigned findings_from(const loopjury_report *report, Level level); /* at that level or above */

/* api.c */
char *scanner_digest(const loopjury_scanner *scanner); /* of all its settings that bear on an entry */
loopjury_report *report_new(cJSON *files, const Omissions *omissions); /* takes them over */

/* text.c, diagnostics.c, sarif.c, annotations.c */
char *report_as_text(const cJSON *report, bool has_colour);
char *report_as_diagnostics(const cJSON *report, bool has_colour, bool shows_notes);
char *report_as_sarif(const cJSON *report);
char *report_as_github(const cJSON *report, bool shows_notes);
char *report_as_gitlab(const cJSON *report);
char *finding_text(const cJSON *finding);                         /* its message and its repair */
unsigned character_column(const cJSON *excerpt, unsigned column); /* from one in bytes */

/* plain.c */
/* Appends text of the user's with control characters spelled out, so that it cannot steer a terminal. */
void append_plain(GString *out, const char *text);

#endif
