/* A function is taken with all that it calls, or not at all, as a proof needs all of that. What it only names
 * is tried by itself. The plan depends on the archive's symbols alone, so every shard makes the same. */
#include "frontend/link/plan.h"

#include "frontend/link/topics.h"

#include <string.h>

/* In nodes: what one name may bring along, and all of them together. */
enum { MAX_SIZE_IN_LOOP = 40000, MAX_SIZE_AROUND = 6000, MAX_TOTAL = 400000 };
enum { MAX_OFFERS = 24 }; /* for one topic */

/* A symbol that is yet to be tried. */
typedef struct {
    const Symbol *symbol;
    bool is_in_loop;
    bool needs_callees; /* else it matters only for what it stores, or for how it calls */
} Candidate;

typedef struct {
    LinkPlan *plan;
    GQueue candidates;
    GHashTable *tried, *complete; /* Symbol; the latter came with its callees */
    GHashTable *asked;            /* topic */
    unsigned total;
} Planner;

static Resolution *resolution_of(LinkPlan *plan, const char *name)
{
    Resolution *resolution = g_hash_table_lookup(plan->resolved, name);
    if (resolution)
        return resolution;
    Resolution found = resolve_name(plan->arena, plan->archive, plan->own, name);
    resolution = arena_copy(plan->arena, &found, sizeof found);
    g_hash_table_insert(plan->resolved, (void *)name, resolution);
    g_ptr_array_add(plan->resolutions, resolution);
    return resolution;
}

static const Symbol *target_of(LinkPlan *plan, const Reference *reference)
{
    return reference->local ? reference->local : resolution_of(plan, reference->name)->symbol;
}

static void propose(Planner *planner, Candidate candidate)
{
    if (candidate.symbol)
        g_queue_push_tail(&planner->candidates,
                          arena_copy(planner->plan->arena, &candidate, sizeof candidate));
}

static void ask(Planner *planner, const GPtrArray *topics)
{
    LinkPlan *plan = planner->plan;
    for (unsigned i = 0; i < topics->len; i++) {
        const char *topic = topics->pdata[i];
        const GPtrArray *definitions =
            variable_of_topic(topic)
                ? g_hash_table_lookup(plan->archive->definitions, variable_of_topic(topic))
                : NULL;
        if (definitions && definitions->len > 1) /* the files are likely to be of different programs */
            continue;
        const GPtrArray *offers = g_hash_table_add(planner->asked, (void *)topic)
                                      ? g_hash_table_lookup(plan->archive->offers, topic)
                                      : NULL;
        for (unsigned j = 0, count = 0; offers && j < offers->len; j++) {
            const Symbol *symbol = offers->pdata[j];
            if (symbol->table == plan->own && symbol->asks && is_about_function_pointers(topic))
                ask(planner, symbol->asks); /* it may store what others give it */
            if (!can_be_linked(plan->own, symbol->table))
                continue;
            if (symbol->length > 0 && symbol->size <= MAX_SIDE_SIZE && ++count <= MAX_OFFERS)
                propose(planner, (Candidate){symbol, is_about_function_pointers(topic), false});
            else
                plan->lacks_stores |= is_about_function_pointers(topic);
        }
    }
}

static void take(Planner *planner, const Symbol *symbol, bool is_in_loop)
{
    LinkPlan *plan = planner->plan;
    if (g_hash_table_add(plan->taken, (void *)symbol)) {
        g_ptr_array_add(plan->symbols, (void *)symbol);
        planner->total += symbol->size;
    }
    for (unsigned i = 0; i < symbol->references->len; i++) {
        const Reference *reference = symbol->references->pdata[i];
        const Symbol *target = target_of(plan, reference);
        if (!reference->is_call)
            propose(planner, (Candidate){target, is_in_loop, true});
    }
    for (unsigned i = 0; symbol->users && i < symbol->users->len; i++)
        propose(planner, (Candidate){symbol->users->pdata[i], false, false});
    if (is_in_loop)
        ask(planner, symbol->asks);
}

static bool take_with_callees(Planner *planner, const Symbol *root, bool is_in_loop)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    unsigned size = 0, limit = is_in_loop ? MAX_SIZE_IN_LOOP : MAX_SIZE_AROUND;
    g_hash_table_add(seen, (void *)root);
    g_ptr_array_add(reached, (void *)root);
    for (unsigned i = 0; i < reached->len; i++) {
        const Symbol *symbol = reached->pdata[i];
        size += symbol->size;
        if (size > limit || planner->total + size > MAX_TOTAL)
            return false;
        for (unsigned j = 0; j < symbol->references->len; j++) {
            const Reference *reference = symbol->references->pdata[j];
            const Symbol *callee = reference->is_call ? target_of(planner->plan, reference) : NULL;
            if (callee && callee->length > 0 && !g_hash_table_contains(planner->complete, callee) &&
                g_hash_table_add(seen, (void *)callee))
                g_ptr_array_add(reached, (void *)callee);
        }
    }
    for (unsigned i = 0; i < reached->len; i++) {
        g_hash_table_add(planner->complete, reached->pdata[i]);
        take(planner, reached->pdata[i], is_in_loop);
    }
    return true;
}

static void try_candidates(Planner *planner)
{
    for (const Candidate *next; (next = g_queue_pop_head(&planner->candidates));) {
        const Symbol *symbol = next->symbol;
        if (symbol->length == 0 || g_hash_table_contains(planner->complete, symbol))
            continue;
        if (next->needs_callees) {
            if (g_hash_table_add(planner->tried, (void *)symbol))
                take_with_callees(planner, symbol, next->is_in_loop);
        } else if (planner->total + symbol->size > MAX_TOTAL) {
            planner->plan->lacks_stores |= next->is_in_loop;
        } else if (next->is_in_loop || !g_hash_table_contains(planner->plan->taken, symbol)) {
            take(planner, symbol, next->is_in_loop);
        }
    }
}

static void plan_needs(Planner *planner, bool is_in_loop)
{
    const GPtrArray *needs = planner->plan->own->needs;
    for (unsigned i = 0; i < needs->len; i++) {
        const Reference *need = needs->pdata[i];
        if (need->is_in_loop == is_in_loop)
            propose(planner, (Candidate){target_of(planner->plan, need), is_in_loop, true});
    }
    if (is_in_loop)
        ask(planner, planner->plan->own->asks);
    try_candidates(planner);
}

LinkPlan *link_plan_new(const Archive *archive, const void *key)
{
    const SymbolTable *own = g_hash_table_lookup(archive->tables, key);
    if (!own)
        return NULL;
    Arena *arena = arena_new();
    LinkPlan *plan = ARENA_NEW(arena, LinkPlan, 1);
    *plan = (LinkPlan){arena,
                       archive,
                       own,
                       arena_list(arena),
                       arena_set(arena),
                       arena_list(arena),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       false};
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    Planner planner = {plan, G_QUEUE_INIT, arena_set(arena), arena_set(arena), asked, 0};
    plan_needs(&planner, true);
    plan_needs(&planner, false);
    ask(&planner, own->late_asks);
    try_candidates(&planner);
    for (unsigned i = 0; i < plan->resolutions->len; i++) {
        Resolution *resolution = plan->resolutions->pdata[i];
        if (resolution->symbol && !g_hash_table_contains(plan->taken, resolution->symbol)) {
            GPtrArray *definers = arena_list(arena);
            g_ptr_array_add(definers, (void *)resolution->symbol->table->path);
            *resolution = (Resolution){resolution->name, NULL, ABSENT_TOO_LARGE, definers};
        }
        plan->lacks_stores |= resolution->definers && g_hash_table_contains(asked, resolution->name);
    }
    return plan;
}

void link_plan_free(LinkPlan *plan)
{
    g_hash_table_unref(plan->resolved);
    arena_free(plan->arena);
}

bool has_all_users(const LinkPlan *plan, const Symbol *variable)
{
    for (unsigned i = 0; variable->users && i < variable->users->len; i++)
        if (!g_hash_table_contains(plan->taken, variable->users->pdata[i]))
            return false;
    return variable->users != NULL;
}

GPtrArray *link_plan_paths(const LinkPlan *plan)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *paths = arena_list(plan->arena);
    for (unsigned i = 0; i < plan->symbols->len; i++) {
        const GPtrArray *own = ((const Symbol *)plan->symbols->pdata[i])->paths;
        for (unsigned j = 0; j < own->len; j++)
            if (g_hash_table_add(listed, own->pdata[j]))
                g_ptr_array_add(paths, own->pdata[j]);
    }
    return paths;
}

char *link_plan_digest(const LinkPlan *plan, bool with_places)
{
    g_autoptr(GString) text = g_string_new(plan->lacks_stores ? "lacks stores\n" : "");
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < plan->symbols->len; i++) {
        const Symbol *symbol = plan->symbols->pdata[i];
        const Resolution *resolution = g_hash_table_lookup(plan->resolved, symbol->name);
        /* Static names are the same only within one table. */
        if (!g_hash_table_contains(tables, symbol->table))
            g_hash_table_insert(tables, (void *)symbol->table, GUINT_TO_POINTER(i));
        g_string_append_printf(text, "%s %u %d %d\n",
                               symbol->digests[with_places ? SECTION_PLACES : SECTION_SOURCE],
                               GPOINTER_TO_UINT(g_hash_table_lookup(tables, symbol->table)),
                               has_all_users(plan, symbol), resolution && resolution->symbol == symbol);
    }
    for (unsigned i = 0; i < plan->resolutions->len; i++) {
        const Resolution *resolution = plan->resolutions->pdata[i];
        for (unsigned j = 0; resolution->definers && j < resolution->definers->len; j++)
            g_string_append_printf(text, "%s %d %s\n", resolution->name, resolution->absence,
                                   (const char *)resolution->definers->pdata[j]);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, (gssize)text->len);
}
