/* C or C++ source to a Program. */
#ifndef FRONTEND_PARSE_H
#define FRONTEND_PARSE_H

#include "frontend/ast/program.h"
#include "frontend/source/compiler_command.h"
#include "frontend/source/flags.h" /* callers settle and join flags too */

/* Reads `path` with the NULL-terminated compiler flags. Compile errors are listed in the Program; NULL
 * means that a flag is refused, or that the file could not be read at all. The file may be a fragment. */
Program *program_parse(const char *path, const char *const *flags, GError **error);

typedef enum {
    PARSE_ORIGINS = 1, /* its definitions have their `origins` */
    PARSE_DIGESTS = 2, /* all its inputs have a digest, the system's headers too */
} ParseExtras;

Program *program_parse_with(const char *path, const char *const *flags, unsigned extras, GError **error);

/* As program_parse, as if the file held this text. */
Program *program_parse_text(const char *path, const char *text, const char *const *flags, GError **error);

/* The path "-" stands for standard input. This reads it, so that forked processes have it too. */
void keep_standard_input(void);

char *parser_version(void);

#endif
