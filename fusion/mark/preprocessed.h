/* A compiler's preprocessed output, and where its lines come from. */
#ifndef FUSION_MARK_PREPROCESSED_H
#define FUSION_MARK_PREPROCESSED_H

#include "frontend/ast/program.h"

typedef struct {
    unsigned file, line;
    bool is_system; /* which has no file and no line */
} LineOrigin;

typedef struct {
    Program *program;  /* everything else lives in its arena */
    char *text;        /* without line markers, and without the pragmas that marks would disturb */
    GPtrArray *files;  /* char: the real paths of the user's, the compiled one first */
    LineOrigin *lines; /* by the line of the text */
    bool is_clangs;
} Preprocessed;

/* Fails if the user's own code cannot be parsed. `standard` is a -std flag, or NULL. */
bool preprocessed_read(Preprocessed *unit, const char *source, const char *text, const char *standard,
                       GError **error);
void preprocessed_clear(Preprocessed *unit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preprocessed, preprocessed_clear)

bool is_users(const Preprocessed *unit,
              const Function *function); /* it has a body, outside the system's headers */

#endif
