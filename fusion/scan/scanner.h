/* The settings of a scan, and the way from a source file to its part of the report. */
#ifndef FUSION_SCAN_SCANNER_H
#define FUSION_SCAN_SCANNER_H

#include "frontend/link.h"
#include "fusion/observe/traces.h"
#include "fusion/report/report.h"
#include "include/loopjury.h"
#include "mlm/infer/vote.h"

/* Adds to a loop's report, in its arena. `verdict` may be NULL. */
typedef void LoopHook(Arena *arena, LoopReport *report, const Loop *loop, const Verdict *verdict);

struct loopjury_scanner {
    Model *model;      /* NULL if only the prover votes */
    Graph *graph;      /* the model in whole numbers, if it runs in those; else NULL */
    GPtrArray *rivals; /* Model: further ones, whose votes are only reported; or NULL */
    char *const *rival_names;
    char **flags;
    Config config;
    bool whole_program;
    bool only_directed;    /* loops without a directive are left out */
    bool votes_if_unknown; /* the model sees only the loops that the prover leaves open */
    bool skips_verdicts;   /* only directives are judged, and the model sees only unproven ones */
    bool traces_reach;     /* each directive lists the lines that it reaches */
    unsigned explained;    /* so many loops of a file have their influences, disagreements first */
    const Traces *traces;  /* or NULL */
    LoopHook *describes;   /* or NULL */
};

/* scanner.c */
char *scanner_digest(const loopjury_scanner *scanner); /* of all its settings that bear on a FileReport */
/* Sets `file` to a report with the source's errors, also where there is no Program. */
Program *parse_source(Arena *arena, const Source *source, const char *const *flags, FileReport *file);
Program *parse_for_scan(Arena *arena, const loopjury_scanner *scanner, const Source *source, bool is_cached,
                        FileReport *file);                                              /* likewise */
FileReport report_of_parse(Arena *arena, const Source *source, const Program *program); /* that report */
/* The source as if it held this text, linked by the plan if there is one, and under the configuration; NULL
 * if it then has errors. */
Program *parse_variant(const loopjury_scanner *scanner, const Source *source, const char *text,
                       const LinkPlan *plan);
void apply_settings(Program *program, const Config *config);

/* scan_file.c: adds the jurors' votes to the report of the program's parse */
void scan_program(Arena *arena, const loopjury_scanner *scanner, Program *program, FileReport *report);

#endif
