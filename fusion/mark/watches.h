/* Which variables the runtime must know by name in each loop, and what a clause could do for them. Compilers
 * report no access to a local whose address is never taken, so watching one also makes it visible. */
#ifndef FUSION_MARK_WATCHES_H
#define FUSION_MARK_WATCHES_H

#include "frontend/ast/directive.h"
#include "runtime/marks.h"

typedef struct {
    const Variable *variable;
    enum loopjury_role role;
    bool is_lexical, is_passed, is_private; /* as in struct loopjury_variable */
} WatchedVariable;

typedef struct {
    GPtrArray *watched;         /* WatchedVariable */
    GPtrArray *reducible;       /* Variable: pointers whose elements the loop only updates */
    const Directive *directive; /* that shares it out, if a run can show a collision; or NULL */
} LoopWatches;

typedef struct {
    GHashTable *updates;   /* see find_updates */
    GHashTable *loops;     /* Node -> LoopWatches */
    GHashTable *in_memory; /* the locals whose address is taken, by the code or by a watch */
} FunctionWatches;

FunctionWatches find_watches(Arena *arena, const Function *function);
bool lies_in_memory(const FunctionWatches *watches, const Variable *variable);

#endif
