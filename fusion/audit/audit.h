/* An audit is a report on the original programs, with what each tool made of each loop, and a scorecard for
 * each tool. */
#ifndef FUSION_AUDIT_AUDIT_H
#define FUSION_AUDIT_AUDIT_H

#include "fusion/audit/compiler_remarks.h"
#include "fusion/report/report.h"

/* shape.c: a LoopHook. The entries that an audit is made from need it. */
void add_shape(cJSON *item, const Loop *loop, const Verdict *verdict);

/* originals.c */
typedef struct Originals Originals;
Originals *originals_new(const cJSON *files);
void originals_free(Originals *originals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Originals, originals_free)
/* The file whose path ends most like this one; NULL if none does, or several do equally. */
cJSON *original_named(const Originals *originals, const char *path);
cJSON *original_of(const Originals *originals, const cJSON *output); /* also by its functions */

/* match.c: adds original loop -> output loop to `twins` */
void match_loops(const cJSON *original, const cJSON *output, GHashTable *twins);

/* ruling.c */
typedef enum {
    RULING_CONFIRMED,
    RULING_ASSUMED,
    RULING_REFUTED,
    RULING_MISSED,
    RULING_LEFT,
    RULING_OPEN,
    RULING_UNMATCHED,
    RULING_COUNT
} RulingKind;

extern const char *const ruling_names[RULING_COUNT];

cJSON *ruling_new(RulingKind kind, const char *message);
cJSON *rule_on_directive(const cJSON *output, const cJSON *loop); /* of that output */
cJSON *rule_on_claim(const Claim *claim);
cJSON *rule_on_vote(const cJSON *loop); /* the model's yes */
cJSON *rule_on_silence(const cJSON *loop, bool is_inside_claim, bool is_about_lanes);
void add_claim(cJSON *ruling, const char *path, unsigned line, const char *text);

/* lanes.c */
/* Whether some claim about lanes in this file is not settled by its loop's verdict. */
bool has_lanes_in_doubt(const Claims *claims, const Source *source);
cJSON *judge_lanes(const Claims *claims, const Source *source, const loopjury_scanner *scanner);
void take_lane_judgements(Claims *claims, const cJSON *answers); /* a list of what judge_lanes gave */

/* audit.c */
void audit_outputs(cJSON *report, const char *tool, const cJSON *outputs);
void audit_claims(cJSON *report, const char *tool, const Claims *claims); /* once they are located */
unsigned audit_finish(cJSON *report);                                     /* returns how many are refuted */

/* scorecard.c */
char *audit_as_text(const cJSON *report, bool has_colour, bool shows_notes);
char *audit_as_markdown(const cJSON *report);
char *audit_as_csv(const cJSON *report);

#endif
