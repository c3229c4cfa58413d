/* The lines beyond its own statement whose change may change a directive's status. */
#ifndef FUSION_SCAN_REACH_H
#define FUSION_SCAN_REACH_H

#include "frontend/ast/directive.h"

/* Origin, each once. The program must have been parsed with its origins. */
GPtrArray *directive_reach(Arena *arena, const Program *program, const Directive *directive);

#endif
