/* What the importer sees of a plan. */
#ifndef FRONTEND_LINK_PLAN_H
#define FRONTEND_LINK_PLAN_H

#include "frontend/link/resolution.h"

struct LinkPlan {
    Arena *arena;
    const Archive *archive;
    const SymbolTable *own;
    GPtrArray *symbols;     /* Symbol: those that are taken, in order */
    GHashTable *taken;      /* the same as a set */
    GPtrArray *resolutions; /* Resolution: of each name that was looked up */
    GHashTable *resolved;   /* name -> Resolution */
    bool lacks_stores;
};

/* Whether the variable's uses all come along. */
bool has_all_users(const LinkPlan *plan, const Symbol *variable);

#endif
