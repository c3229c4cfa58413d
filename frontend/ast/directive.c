#include "frontend/ast/directive.h"

Directive *directive_new(Arena *arena, const char *text, Place place)
{
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(text, -1), "\t", ' ');
    if (!g_str_has_prefix(valid, "omp ") && !g_str_equal(valid, "omp"))
        return NULL;
    Directive *directive = ARENA_NEW(arena, Directive, 1);
    directive->text = directive->expanded = arena_printf(arena, "%s", valid);
    directive->place = place;
    return directive;
}

const DirectiveClause *directive_clause(const Directive *directive, ClauseName name)
{
    for (unsigned i = 0; i < directive->clauses->len; i++)
        if (((const DirectiveClause *)directive->clauses->pdata[i])->name == name)
            return directive->clauses->pdata[i];
    return NULL;
}

bool directive_has(const Directive *directive, ClauseName name, Modifier modifier)
{
    for (unsigned i = 0; i < directive->clauses->len; i++) {
        const DirectiveClause *clause = directive->clauses->pdata[i];
        if (clause->name == name && (clause->modifiers & modifier))
            return true;
    }
    return false;
}

const Item *directive_item(const Directive *directive, const Variable *variable, Sharing sharing)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->node->variable == variable && item->clause->sharing == sharing)
            return item;
    }
    return NULL;
}

/* The one `for` among the statements of a body. */
static const Node *nested_loop(const Node *body)
{
    const Node *found = body->kind == NODE_FOR ? body : NULL;
    for (unsigned i = 0; body->kind == NODE_BLOCK && i < body->count; i++) {
        const Node *loop = nested_loop(body->children[i]);
        if (loop && found)
            return NULL;
        found = loop ? loop : found;
    }
    return found;
}

const Node *associated_loop(const Directive *directive, unsigned level)
{
    const Node *loop = directive->statement;
    if (!loop || loop->kind != NODE_FOR || level >= MAX(directive->collapsed, directive->ordered))
        return NULL;
    for (; loop && level > 0; level--)
        loop = nested_loop(loop->children[LOOP_BODY]);
    return loop;
}

const Node *directive_loop(const Directive *directive, unsigned level)
{
    return level < directive->collapsed ? associated_loop(directive, level) : NULL;
}

const Variable *loop_counter(const Node *loop)
{
    return loop->loop && loop->loop->counters->len == 1 ? loop->loop->counters->pdata[0] : NULL;
}

bool node_has_construct(const Node *node, const void *constructs)
{
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if (directive->constructs & *(const Construct *)constructs)
            return true;
    return false;
}

const char *unmodelled_part(const Directive *directive)
{
    return directive->unmodelled || !(directive->constructs & OMP_UNMODELLED)
               ? directive->unmodelled
               : "a directive that was not read is not modelled";
}
