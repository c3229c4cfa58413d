#include "analysis/equivalence/fragments.h"

#include "analysis/equivalence/hoisting.h"
#include "analysis/facts/control_flow.h"
#include "analysis/facts/libc_effects.h"

/* Statements of each version, from `from` to before `to`. */
typedef struct {
    const GPtrArray *lists[VERSIONS];
    unsigned from[VERSIONS], to[VERSIONS];
} Gap;

const char *prove_extracted(const Comparison *comparison, const Extraction *extraction,
                            const GPtrArray **suspects)
{
    Arena *arena = comparison->forms[ORIGINAL]->arena;
    Equivalence proof = extraction->obstacle ? (Equivalence){.obstacle = extraction->obstacle}
                                             : prove_equivalence(&extraction->pair);
    *suspects = proof.suspects;
    if (proof.obstacle)
        return arena_printf(arena, "%s", proof.obstacle);
    const GPtrArray *lists[] = {extraction->assumptions, proof.assumptions};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (unsigned j = 0; j < lists[i]->len; j++)
            add_once(comparison->assumptions, arena_printf(arena, "%s", (const char *)lists[i]->pdata[j]));
    return NULL;
}

static const Statement *statement_at(const Gap *gap, Version version, unsigned at)
{
    return gap->lists[version]->pdata[at];
}

static bool are_same(const Gap *gap, unsigned own, unsigned other)
{
    return g_str_equal(statement_at(gap, ORIGINAL, own)->text, statement_at(gap, REWRITTEN, other)->text);
}

static const char *prove_fragment(const Comparison *comparison, const Gap *gap)
{
    Arena *arena = comparison->forms[ORIGINAL]->arena;
    Code code[VERSIONS];
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        GPtrArray *statements = arena_list(arena);
        for (unsigned i = gap->from[version]; i < gap->to[version]; i++) {
            const Node *node = statement_at(gap, version, i)->node,
                       *jump = node_find(node, is_jump_or_label, node);
            jump = jump ? jump : irregular_jump(node, comparison->forms[version]->function->body);
            if (jump)
                return arena_printf(arena, "a jump or a label is not compared (line %u of the %s)",
                                    jump->place.line, version_name(version));
            g_ptr_array_add(statements, gap->lists[version]->pdata[i]);
        }
        code[version] = (Code){comparison->forms[version], statements};
    }
    g_autoptr(Extraction) extraction = extract_pair(code);
    return prove_extracted(comparison, extraction, &(const GPtrArray *){NULL});
}

static Gap trimmed(Gap gap)
{
    unsigned *from = gap.from, *to = gap.to;
    for (; from[0] < to[0] && from[1] < to[1] && are_same(&gap, from[0], from[1]); from[1]++)
        from[0]++;
    for (; from[0] < to[0] && from[1] < to[1] && are_same(&gap, to[0] - 1, to[1] - 1); to[1]--)
        to[0]--;
    return gap;
}

static const char *prove_lists(const Comparison *comparison, const GPtrArray *own, const GPtrArray *other);

/* Statement by statement, and within the loops and branches whose heads are the same. */
static bool prove_in_step(const Comparison *comparison, const Gap *gap)
{
    unsigned assumed = comparison->assumptions->len, count = gap->to[ORIGINAL] - gap->from[ORIGINAL];
    bool holds = count == gap->to[REWRITTEN] - gap->from[REWRITTEN];
    for (unsigned i = 0; holds && i < count; i++) {
        unsigned own = gap->from[ORIGINAL] + i, other = gap->from[REWRITTEN] + i;
        const Statement *a = statement_at(gap, ORIGINAL, own), *b = statement_at(gap, REWRITTEN, other);
        if (are_same(gap, own, other))
            continue;
        holds = a->head && b->head && g_str_equal(a->head, b->head) &&
                !prove_lists(comparison, a->bodies[0], b->bodies[0]) &&
                (!a->bodies[1] || !prove_lists(comparison, a->bodies[1], b->bodies[1]));
        if (!holds && count > 1)
            holds = !prove_fragment(
                comparison, &(Gap){{gap->lists[0], gap->lists[1]}, {own, other}, {own + 1, other + 1}});
    }
    if (!holds)
        g_ptr_array_set_size(comparison->assumptions, (int)assumed);
    return holds;
}

/* The statements around a change may be what makes it right, as a counter's first value is. */
static const char *prove_gap(const Comparison *comparison, const Gap *gap)
{
    Gap core = trimmed(*gap);
    if (core.from[ORIGINAL] == core.to[ORIGINAL] && core.from[REWRITTEN] == core.to[REWRITTEN])
        return NULL;
    const char *obstacle = prove_fragment(comparison, &core);
    bool is_smaller = core.from[ORIGINAL] > gap->from[ORIGINAL] || core.to[ORIGINAL] < gap->to[ORIGINAL];
    if (!obstacle || (is_smaller && !prove_fragment(comparison, gap)) || prove_in_step(comparison, &core))
        return NULL;
    Version version = core.from[REWRITTEN] < core.to[REWRITTEN] ? REWRITTEN : ORIGINAL;
    return arena_printf(comparison->forms[ORIGINAL]->arena, "the code changes at line %u of the %s, and %s",
                        statement_at(gap, version, core.from[version])->node->place.line,
                        version_name(version), obstacle);
}

static bool is_barrier(const Node *node, const void *root)
{
    const LibraryFunction *known = library_of_call(node);
    return (node->kind == NODE_CALL && !(known && known->result == RESULT_PURE)) ||
           is_jump_or_label(node, root);
}

/* Calls and jumps that both versions have part the statements into gaps. */
static const char *prove_lists(const Comparison *comparison, const GPtrArray *own, const GPtrArray *other)
{
    if (have_same_texts(with_hoisted_declarations(comparison->forms[ORIGINAL], own),
                        with_hoisted_declarations(comparison->forms[REWRITTEN], other)))
        return NULL;
    Gap gap = {{own, other}, {0}, {0}};
    for (unsigned i = 0; i <= own->len; i++) {
        const Node *node = i < own->len ? statement_at(&gap, ORIGINAL, i)->node : NULL;
        unsigned twin = node && node_find(node, is_barrier, node) ? gap.from[REWRITTEN] : other->len;
        while (twin < other->len && !are_same(&gap, i, twin))
            twin++;
        if (node && twin == other->len)
            continue;
        gap.to[ORIGINAL] = i;
        gap.to[REWRITTEN] = twin;
        const char *obstacle = prove_gap(comparison, &gap);
        if (obstacle)
            return obstacle;
        gap.from[ORIGINAL] = i + 1;
        gap.from[REWRITTEN] = twin + 1;
    }
    return NULL;
}

const char *prove_by_fragments(const Comparison *comparison)
{
    return prove_lists(comparison, comparison->forms[ORIGINAL]->statements,
                       comparison->forms[REWRITTEN]->statements);
}
