/* A run may hold several programs, and does not say which files make up which. So all definitions of a name
 * that could be linked must agree. Within one program, a strong one replaces the weak (System V ABI, "Symbol
 * Table"). A call may go to an inline definition or to the external one (C11 6.7.4p7), but
 * in C++ all definitions of an inline function are the same ([basic.def.odr]). */
#include "frontend/link/resolution.h"

bool can_be_linked(const SymbolTable *a, const SymbolTable *b)
{
    return a != b && !(a->has_main && b->has_main);
}

/* `paired` maps the symbols that are being compared, which agree unless something else differs. */
static bool agree(GHashTable *paired, const Symbol *a, const Symbol *b)
{
    if (!a || !b)
        return a == b;
    if (g_hash_table_contains(paired, a))
        return g_hash_table_lookup(paired, a) == b;
    g_hash_table_insert(paired, (void *)a, (void *)b);
    if (a->length == 0 || g_strcmp0(a->digests[SECTION_CODE], b->digests[SECTION_CODE]) != 0 ||
        a->references->len != b->references->len || !a->users != !b->users ||
        (a->users && a->users->len != b->users->len))
        return false;
    for (unsigned i = 0; i < a->references->len; i++)
        if (!agree(paired, ((const Reference *)a->references->pdata[i])->local,
                   ((const Reference *)b->references->pdata[i])->local))
            return false;
    for (unsigned i = 0; a->users && i < a->users->len; i++)
        if (!agree(paired, a->users->pdata[i], b->users->pdata[i]))
            return false;
    return true;
}

static bool are_the_same(const Symbol *a, const Symbol *b)
{
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    return agree(paired, a, b);
}

static Resolution absent(Arena *arena, const char *name, Absence absence, const Symbol *one,
                         const Symbol *other)
{
    Resolution resolution = {name, NULL, absence, arena_list(arena)};
    g_ptr_array_add(resolution.definers, (void *)one->table->path);
    if (other)
        g_ptr_array_add(resolution.definers, (void *)other->table->path);
    return resolution;
}

Resolution resolve_name(Arena *arena, const Archive *archive, const SymbolTable *own, const char *name)
{
    const GPtrArray *all = g_hash_table_lookup(archive->definitions, name);
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    const Symbol *mine = NULL, *chosen = NULL, *aliased = NULL;
    for (unsigned i = 0; all && i < all->len; i++) {
        const Symbol *symbol = all->pdata[i];
        if (symbol->is_aliased) {
            aliased = symbol->table == own || can_be_linked(own, symbol->table) ? symbol : aliased;
            continue;
        }
        mine = symbol->table == own ? symbol : mine;
        if (!can_be_linked(own, symbol->table) || (symbol->is_inline && symbol->table->has_errors))
            continue;
        g_ptr_array_add(rivals, (void *)symbol);
        chosen = !chosen || (chosen->is_weak && !symbol->is_weak) ? symbol : chosen;
    }
    if (aliased && !(mine && !mine->is_variable && !mine->is_weak && !mine->is_inline))
        return absent(arena, name, ABSENT_ALIASED, aliased, NULL);
    bool is_settled = mine && (mine->is_weak ? !chosen || chosen->is_weak || archive->mains > 1
                                             : !mine->is_inline || own->has_errors || own->is_cxx);
    if (!chosen || is_settled)
        return (Resolution){.name = name};
    chosen = mine && !mine->is_weak ? mine : chosen;
    for (unsigned i = 0; i < rivals->len; i++) {
        const Symbol *rival = rivals->pdata[i];
        if (rival->is_weak && !chosen->is_weak && archive->mains <= 1)
            continue;
        if (rival->table->has_errors)
            return absent(arena, name, ABSENT_ERRORS, rival, NULL);
        if (rival->uses_openmp && own->asks_for_openmp && !rival->table->asks_for_openmp)
            return absent(arena, name, ABSENT_NO_OPENMP, rival, NULL);
        if (rival != chosen && !are_the_same(chosen, rival))
            return absent(arena, name, ABSENT_AMBIGUOUS, chosen, rival);
    }
    return (Resolution){.name = name, .symbol = chosen == mine || chosen->length == 0 ? NULL : chosen};
}
