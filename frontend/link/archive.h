/* What the linker sees of an archive. */
#ifndef FRONTEND_LINK_ARCHIVE_H
#define FRONTEND_LINK_ARCHIVE_H

#include "frontend/link.h"
#include "frontend/link/symbol_table.h"

#include <stdatomic.h>

struct Archive {
    Arena *arena;
    int file;
    atomic_llong *size;      /* in memory that forked processes share */
    GHashTable *tables;      /* key -> SymbolTable */
    GHashTable *definitions; /* external name -> list of Symbol, in the order of admission */
    GHashTable *offers;      /* topic -> likewise */
    unsigned mains;
};

guint8 *archive_definition(const Archive *archive,
                           const Symbol *symbol); /* its image; NULL if that is lost */

#endif
