/* loopjury: two votes on each `for` loop of a C program.
 *
 * Strings are UTF-8. Those returned as `char *` are the caller's, to be released with free(); those returned
 * as `const char *` live as long as their report. The library never prints and never exits. It parses in the
 * calling process, so input that crashes libclang ends that process. */
#ifndef LOOPJURY_H
#define LOOPJURY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct loopjury_scanner loopjury_scanner;
typedef struct loopjury_report loopjury_report;
typedef struct loopjury_loop loopjury_loop;

enum {
    LOOPJURY_NO_MLM = 1,        /* only the prover votes */
    LOOPJURY_WHOLE_PROGRAM = 2, /* no other file calls a scanned file's functions or touches its globals */
};

const char *loopjury_version(void);

/* `model_path` is NULL for the shipped model, and "tiny" for the binarised one. `compiler_flags` is NULL, or
 * ends with NULL. If a flag is refused or the model cannot be read, this returns NULL and, unless `error` is
 * NULL, stores a message there. */
loopjury_scanner *loopjury_scanner_new(unsigned options, const char *model_path,
                                       const char *const *compiler_flags, char **error);
void loopjury_scanner_delete(loopjury_scanner *scanner);

/* Scans C and C++ files, and those below folders; `paths` ends with NULL. There is always a report: what
 * could not be analysed is among its errors. */
loopjury_report *loopjury_scan(const loopjury_scanner *scanner, const char *const *paths);
void loopjury_report_delete(loopjury_report *report);

/* What `loopjury scan --format json` writes. It holds more than the functions below show. */
char *loopjury_report_json(const loopjury_report *report);
char *loopjury_report_text(const loopjury_report *report, bool has_colour);
/* One line for each path that could not be analysed in full, or one if no file was read; else NULL. */
char *loopjury_report_errors(const loopjury_report *report);

size_t loopjury_report_loop_count(const loopjury_report *report);
/* In the order of the report; NULL past the last. */
const loopjury_loop *loopjury_report_loop(const loopjury_report *report, size_t index);

const char *loopjury_loop_path(const loopjury_loop *loop);
unsigned loopjury_loop_line(const loopjury_loop *loop);
/* The prover's: "parallel", "conditional", "sequential" or "unknown". */
const char *loopjury_loop_verdict(const loopjury_loop *loop);
/* The directive of a parallel or conditional loop, or else NULL. */
const char *loopjury_loop_pragma(const loopjury_loop *loop);
/* What a conditional loop's proof assumes; NULL past the last. */
const char *loopjury_loop_assumption(const loopjury_loop *loop, size_t index);
/* Why the loop is sequential or unknown, or else NULL. */
const char *loopjury_loop_reason(const loopjury_loop *loop);
/* The model's: "parallel" or "sequential", or NULL where it did not vote. */
const char *loopjury_loop_vote(const loopjury_loop *loop);
/* That the loop is parallel, by the model; NaN where it did not vote. */
double loopjury_loop_probability(const loopjury_loop *loop);
/* Whether the model is sure enough of its vote; false where it did not vote. */
bool loopjury_loop_is_confident(const loopjury_loop *loop);
/* "agree", "disagree" or "undecided", or NULL where the model did not vote. */
const char *loopjury_loop_outcome(const loopjury_loop *loop);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
