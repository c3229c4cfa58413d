/* Which functions have changed, and the ruling on each. */
#include "analysis/rewrites.h"

#include "analysis/equivalence/difference.h"
#include "analysis/equivalence/fragments.h"
#include "analysis/equivalence/replication.h"
#include "frontend/ast/directive.h"
#include "frontend/ast/print.h"

const char *rewrite_status_name(RewriteStatus status)
{
    static const char *const names[REWRITE_STATUSES] = {"equivalent", "assumed", "differs", "open"};
    return names[status];
}

static void add_directives(GString *text, const Node *node, unsigned *loops)
{
    if (!node)
        return;
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        g_string_append_printf(text, "%u %s\n", *loops,
                               directive->expanded ? directive->expanded : directive->text);
    *loops += node_is_loop(node) || node->kind == NODE_CALL || node->kind == NODE_ASSIGN;
    for (unsigned i = 0; i < node->count; i++)
        add_directives(text, node->children[i], loops);
}

static bool have_same_directives(const Comparison *comparison)
{
    g_autoptr(GString) own = g_string_new(NULL), other = g_string_new(NULL);
    add_directives(own, comparison->forms[ORIGINAL]->function->body, &(unsigned){0});
    add_directives(other, comparison->forms[REWRITTEN]->function->body, &(unsigned){0});
    return g_string_equal(own, other);
}

static bool is_redefined(const Node *node, const void *data)
{
    const Comparison *comparison = data;
    const NormalForm *own = comparison->forms[ORIGINAL], *other = comparison->forms[REWRITTEN];
    const char *key = node->kind == NODE_VARIABLE && !variable_is_local(node->variable)
                          ? g_hash_table_lookup(own->keys, node->variable)
                          : NULL;
    const Variable *twin = key ? variable_with_key(other, key) : NULL;
    return twin && !g_str_equal(definition_text(own, node->variable), definition_text(other, twin));
}

/* What keeps even equal statements from being compared, or NULL. */
static const char *mismatch(const Comparison *comparison)
{
    const NormalForm *own = comparison->forms[ORIGINAL], *other = comparison->forms[REWRITTEN];
    if (own->function->is_damaged || other->function->is_damaged)
        return "a compile error may have changed or hidden parts of its code";
    if (!g_str_equal(own->signature, other->signature))
        return "its parameters or its result have other types";
    const Node *use = node_find(own->function->body, is_redefined, comparison);
    return use ? arena_printf(own->arena, "`%s` has another type or first value", use->variable->name) : NULL;
}

static const char *team_dependence(const Comparison *comparison)
{
    for (Version version = VERSIONS; version-- > ORIGINAL;) {
        const NormalForm *form = comparison->forms[version];
        const Node *node = replicated_effect(form->usage, form->function);
        if (node)
            return arena_printf(form->arena,
                                "what `%s` does depends on the team of threads (line %u of the %s)",
                                spell_node(form->arena, node), node->place.line, version_name(version));
    }
    return NULL;
}

static void tell_difference(Arena *arena, Rewrite *rewrite)
{
    const OutputDifference *witness = rewrite->witness;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < witness->parameters->len; i++) {
        const ChosenValue *value = witness->parameters->pdata[i];
        g_string_append_printf(text, "%s%s=%lld, ", i == 0 ? "with " : "", value->name, value->value);
    }
    rewrite->status = REWRITE_DIFFERS;
    rewrite->message = arena_printf(arena, "%sthe original leaves %s in %s, and the rewrite %s", text->str,
                                    witness->original, witness->element, witness->rewritten);
}

/* Returns what stops the proof, or NULL. */
static const char *compare_code(Arena *arena, const Comparison *comparison, Rewrite *rewrite)
{
    const NormalForm *own = comparison->forms[ORIGINAL], *other = comparison->forms[REWRITTEN];
    if (!own->usage->functions[own->function->index].is_regular ||
        !other->usage->functions[other->function->index].is_regular)
        return prove_by_fragments(comparison);
    g_autoptr(Extraction) whole = extract_pair((Code[]){{own, NULL}, {other, NULL}});
    if (whole->obstacle)
        return prove_by_fragments(comparison);
    const GPtrArray *suspects = NULL;
    rewrite->witness = differ_at_small_sizes(arena, &whole->pair);
    const char *obstacle = rewrite->witness ? NULL : prove_extracted(comparison, whole, &suspects);
    if (obstacle)
        rewrite->witness = differ_at_any_size(arena, &whole->pair, suspects);
    return obstacle && !rewrite->witness && prove_by_fragments(comparison) ? obstacle : NULL;
}

static void rule_on(Arena *arena, const Comparison *comparison, Rewrite *rewrite)
{
    bool is_respelled =
        have_same_texts(comparison->forms[ORIGINAL]->statements, comparison->forms[REWRITTEN]->statements);
    const char *obstacle = mismatch(comparison);
    if (!obstacle && !(is_respelled && have_same_directives(comparison)))
        obstacle = team_dependence(comparison);
    if (!obstacle && !is_respelled)
        obstacle = compare_code(arena, comparison, rewrite);
    if (rewrite->witness) {
        tell_difference(arena, rewrite);
    } else if (obstacle) {
        rewrite->message = arena_printf(arena, "not proved equivalent: %s", obstacle);
    } else if (comparison->assumptions->len > 0) {
        g_ptr_array_add(comparison->assumptions, NULL);
        g_autofree char *list = g_strjoinv("; and if ", (char **)comparison->assumptions->pdata);
        rewrite->status = REWRITE_ASSUMED;
        rewrite->message = arena_printf(arena, "equivalent if %s", list);
    } else {
        rewrite->status = REWRITE_EQUIVALENT;
        rewrite->is_respelled = is_respelled;
        rewrite->message = is_respelled ? "only its directives or its spelling differ"
                                        : "each output gets the same computation on the same inputs";
    }
}

static bool is_unchanged(const Comparison *comparison)
{
    const NormalForm *own = comparison->forms[ORIGINAL], *other = comparison->forms[REWRITTEN];
    return have_same_texts(own->statements, other->statements) && have_same_directives(comparison) &&
           !mismatch(comparison) &&
           g_str_equal(spell_code(own->arena, own->function->body),
                       spell_code(own->arena, other->function->body));
}

static const Function *definition_of(const Program *program, const char *name)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        if (function->body && g_str_equal(function_symbol(function), name))
            return function;
    }
    return NULL;
}

static LineRange lines_of(const Function *function)
{
    const Node *root = function ? function->body->parent : NULL;
    if (!root || !root->place.file || root->place.file->index != 0)
        return (LineRange){0};
    return (LineRange){root->place.line, place_at(root->place, root->end).line};
}

GPtrArray *compare_programs(Arena *arena, const Program *original, const Program *rewritten)
{
    GPtrArray *rewrites = arena_list(arena);
    g_autoptr(Arena) facts = arena_new();
    Usage *own = usage_new(facts, original, false), *other = usage_new(facts, rewritten, false);
    for (unsigned i = 0; i < original->functions->len; i++) {
        const Function *function = original->functions->pdata[i];
        if (!function->body || !function->body->place.file)
            continue;
        const Function *twin = definition_of(rewritten, function_symbol(function));
        bool is_in_file = twin && twin->body->place.file && twin->body->place.file->index == 0;
        Rewrite rewrite = {arena_printf(arena, "%s", function->name),
                           is_in_file ? twin->body->place.line : 1,
                           REWRITE_OPEN,
                           "not proved equivalent: the rewrite does not define it",
                           NULL,
                           false,
                           lines_of(function),
                           lines_of(twin)};
        g_autoptr(Arena) scratch = arena_new();
        Comparison comparison = {{twin ? normal_form_new(scratch, own, function) : NULL,
                                  twin ? normal_form_new(scratch, other, twin) : NULL},
                                 arena_list(scratch)};
        /* A static function that is gone has changed its callers. */
        if (twin ? is_unchanged(&comparison) : function->is_static || function->is_inline)
            continue;
        if (twin)
            rule_on(arena, &comparison, &rewrite);
        g_ptr_array_add(rewrites, arena_copy(arena, &rewrite, sizeof rewrite));
    }
    return rewrites;
}
