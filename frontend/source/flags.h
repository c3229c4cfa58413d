/* Compiler flags. Each is honoured, known to be harmless, or refused by name. */
#ifndef FRONTEND_SOURCE_FLAGS_H
#define FRONTEND_SOURCE_FLAGS_H

#include <glib.h>
#include <stdbool.h>

/* These are no compiler's. They keep a note among settled flags, so that it goes wherever those go. */
#define NOTE "--loopjury-"
#define NOTE_LEFT_OUT NOTE "left-out="
#define NOTE_RESPONSE_FILE NOTE "response-file="

/* All zero for flags that a user gives in the current folder. */
typedef struct {
    const char *folder;    /* where relative paths start */
    char *const *sources;  /* those that are read anyway, so that they may stand among the flags */
    char *const *harmless; /* patterns of flags that the user vouches for */
    bool is_command;       /* a whole one, with the compiler and its files */
} FlagOrigin;

/* Reads response files, unwraps -Wp and its kin, and gives each flag one spelling, with its value as a word
 * of its own and its paths from the current folder. Settling them again changes nothing. */
char **flags_settled(const char *const *flags, const FlagOrigin *origin, GError **error);
/* Whether the command compiles the file as C, by -x or else by its name. The paths are absolute. */
bool command_is_for_c(const char *const *command, const char *folder, const char *file);
char **flags_joined(char *const *first, char *const *second); /* either may be NULL */
char **flags_noted(char *const *settled, const char *note);   /* the values of these notes */
char **flags_search_folders(char *const *settled);            /* for headers; the system's too */

#endif
