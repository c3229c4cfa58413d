/* What the commands share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "fusion/report.h"

enum { STATUS_DONE = 0, STATUS_TROUBLE = 2 };

/* Each takes its NULL-terminated arguments, the first of which is its own name, and returns the exit status.
 */
int command_scan(char **arguments);
int command_tokens(char **arguments);
int command_corpus(char **arguments);
int command_train(char **arguments);

/* arguments.c: for the commands that read C files */
typedef struct {
    char **paths;
    char **flags; /* those behind `--` */
    char *output;
    int jobs;
} Arguments;

/* Returns false if the command is over, with this status. */
bool arguments_parse(Arguments *parsed, char **arguments, const char *summary, const GOptionEntry *entries,
                     int *status);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
/* Returns false if there is no such variant, and says so. */
bool variant_exists(int variant);

/* output.c */
/* Writes a line to standard error. Returns STATUS_TROUBLE. */
int complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
int complain_of_usage(const char *message);
int show_version(void);
/* Refuses, before any work is done, an output file that is one of the inputs or has no folder. */
bool output_is_usable(const char *path, const GPtrArray *sources);
/* To a file, all at once, or without a path to standard output. Says why if it cannot. */
bool output_write(const char *path, const char *text);
bool output_has_colour(const char *path);
/* Tells the errors of the files' entries, and returns the exit status that they call for. */
int tell_errors(const cJSON *entries);

/* workers.c */
/* Gives a file's entry, to which it may add. */
typedef cJSON *Work(const Source *source, const void *data);
/* An array of entries in the order of the sources. Each file has a process of its own, so a crash costs one
 * file. */
cJSON *run_workers(const GPtrArray *sources, unsigned jobs, Work *work, const void *data);

#endif
