#include "fusion/mark/sharing.h"

const Node *chunk_size(const Directive *directive)
{
    const DirectiveClause *schedule =
        directive_clause(directive, directive->constructs & OMP_FOR ? OMPC_SCHEDULE : OMPC_DIST_SCHEDULE);
    return schedule ? schedule->value : NULL;
}

static bool shares_out(const Directive *directive)
{
    Construct constructs = directive->constructs;
    return !directive->unmodelled && directive->ordered == 0 &&
           !directive_has(directive, OMPC_OTHER, MOD_INSCAN) && !(constructs & OMP_UNMODELLED) &&
           ((constructs & (OMP_FOR | OMP_DISTRIBUTE)) ||
            ((constructs & OMP_LOOP) && (constructs & (OMP_PARALLEL | OMP_TEAMS)))) &&
           !(chunk_size(directive) &&
             (directive->collapsed > 1 || directive_has(directive, OMPC_SCHEDULE, MOD_SIMD)));
}

const Directive *sharing_directive(const Node *loop)
{
    for (const Node *outer = loop; outer; outer = outer->parent)
        for (const Directive *directive = outer->directive; directive; directive = directive->inner)
            for (unsigned level = 0; shares_out(directive) && level < MAX(directive->collapsed, 1); level++)
                if (directive_loop(directive, level) == loop)
                    return directive;
    return NULL;
}

typedef struct {
    bool (*test)(const Directive *directive, const Variable *variable);
    const Variable *variable;
} Search;

static bool has_match(const Node *node, const void *data)
{
    const Search *search = data;
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if (search->test(directive, search->variable))
            return true;
    return false;
}

/* Among the directives around the loop, and those in it. */
static bool is_found(const Node *loop, Search search)
{
    for (const Node *outer = loop->parent; outer; outer = outer->parent)
        if (has_match(outer, &search))
            return true;
    return node_find(loop, has_match, &search) != NULL;
}

/* OpenMP 5.0, 2.19.1.1 */
static bool privatises(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; directive->items && i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->node && item->node->variable == variable && item->clause->sharing > SHARING_SHARED)
            return true;
    }
    for (unsigned level = 0; (directive->constructs & OMP_ANY_LOOP) && directive_loop(directive, level);
         level++) {
        if (loop_counter(directive_loop(directive, level)) == variable)
            return true;
        if (level + 1 >= directive->collapsed && !directive_clause(directive, OMPC_ORDERED))
            break;
    }
    return directive->clauses && directive_has(directive, OMPC_DEFAULT, MOD_PRIVATE | MOD_FIRSTPRIVATE);
}

bool is_private_in(const Node *loop, const Variable *variable)
{
    const Node *region = loop;
    while (region && !node_has_construct(region, &(Construct){OMP_PARALLEL | OMP_TEAMS}))
        region = region->parent;
    bool is_own = variable_is_local(variable) &&
                  (!region || (variable->declaration && node_contains(region, variable->declaration)));
    return is_own || variable->is_thread_local || is_found(loop, (Search){privatises, variable});
}

static bool has_linear(const Directive *directive, const Variable *variable)
{
    return directive->items && directive_item(directive, variable, SHARING_LINEAR);
}

bool is_linear_in(const Node *loop, const Variable *variable)
{
    return is_found(loop, (Search){has_linear, variable});
}

static bool reduces_section(const Directive *directive, const Variable *variable)
{
    (void)variable;
    for (unsigned i = 0; directive->items && i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->clause->sharing == SHARING_REDUCTION && (item->rank > 0 || item->is_member))
            return true;
    }
    return false;
}

bool reduces_memory(const Node *loop)
{
    return is_found(loop, (Search){reduces_section, NULL});
}
