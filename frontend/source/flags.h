/* Compiler flags. Each is honoured, known to be harmless, or refused by name. */
#ifndef FRONTEND_SOURCE_FLAGS_H
#define FRONTEND_SOURCE_FLAGS_H

#include <glib.h>
#include <stdbool.h>

/* These are no compiler's. They keep a note among settled flags, so that it goes wherever those go. */
#define NOTE "--loopjury-"
#define NOTE_LEFT_OUT NOTE "left-out="
#define NOTE_RESPONSE_FILE NOTE "response-file="
#define NOTE_LANGUAGE NOTE "language="

typedef enum { LANGUAGE_OTHER, LANGUAGE_C, LANGUAGE_CXX } Language;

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
Language language_of_name(const char *path); /* of a source file, by its suffix */
/* What the command compiles the file as: by -x, or else by its name and the compiler's. The paths are
 * absolute. */
Language language_of_command(const char *const *command, const char *folder, const char *file);
bool is_read_as_cxx(const char *path, char *const *settled);  /* a header too */
char **flags_joined(char *const *first, char *const *second); /* either may be NULL */
char **flags_noted(char *const *settled, const char *note);   /* the values of these notes */
char **flags_search_folders(char *const *settled);            /* for headers; the system's too */

#endif
