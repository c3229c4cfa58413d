/* The command line. */
#ifndef CLI_SUPPORT_ARGUMENTS_H
#define CLI_SUPPORT_ARGUMENTS_H

#include <glib.h>
#include <stdbool.h>

/* Reads the options of a NULL-terminated list of tables. Returns false if the command is over, with this
 * status. */
bool options_parse(char **arguments, const char *summary, const GOptionEntry *const *tables, int *status);

/* Of the commands that read source files. */
typedef struct {
    char **paths;
    char **flags; /* those behind `--`, settled */
    char *output;
    int jobs;
    double timeout; /* in seconds for a file; 0 for none */
    int max_memory; /* likewise, in megabytes */
} Arguments;

/* Returns false if the command is over, with this status. */
bool arguments_parse(Arguments *parsed, char **arguments, const char *summary, const GOptionEntry *entries,
                     int *status);
/* The same for a NULL-terminated list of tables. It does not insist on a path. */
bool arguments_parse_all(Arguments *parsed, char **arguments, const char *summary,
                         const GOptionEntry *const *tables, int *status);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
/* Returns false if there is no such variant, and says so. */
bool variant_exists(int variant);

#endif
