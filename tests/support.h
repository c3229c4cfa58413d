/* What the test programs share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "fusion/io/json.h"

#include <stdbool.h>

/* Adds a test that runs in an empty folder of its own. */
void tests_add(const char *name, void (*test)(void));

/* Adds a test for each C or C++ file in or below this folder of tests/. It gets the file's path. */
void tests_add_files(const char *folder, void (*test)(const void *path));

void write_text(const char *path, const char *text);
char *read_text(const char *path);
char *between(const char *line, const char *begin, const char *end); /* NULL unless both are there */

typedef struct {
    int status;
    char *out, *err;
} Outcome;

/* Runs loopjury with arguments that are split as a shell would. */
Outcome run_loopjury(const char *arguments);
/* Runs it, expects this status, and parses its output. */
cJSON *run_for_json(const char *arguments, int status);
/* Runs it, and expects this status and this text on either stream. */
void assert_run(const char *arguments, int status, const char *text);
/* Runs a shell command that must succeed, with loopjury on the path. */
void run_shell(const char *command);
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

void assert_contains_at(const char *file, int line, const char *text, const char *part, bool is_wanted);
#define assert_contains(text, part) assert_contains_at(__FILE__, __LINE__, text, part, true)
#define assert_lacks(text, part) assert_contains_at(__FILE__, __LINE__, text, part, false)

#endif
