#include "mlm/tokens/normalise.h"

enum { MAX_LOOP_TOKENS = 256 };

typedef enum { COUNTERS_KEPT, COUNTERS_MONOTONIC, COUNTERS_DEPTH } CounterRule;

static const struct {
    CounterRule counters;
    bool renames_variables;
} variants[OUTLINE_VARIANT] = {
    {COUNTERS_KEPT, false},  {COUNTERS_MONOTONIC, false}, {COUNTERS_MONOTONIC, true},
    {COUNTERS_DEPTH, false}, {COUNTERS_DEPTH, true},
};

typedef struct {
    unsigned variant;
    GHashTable *counters, *arrays; /* Variable */
    GHashTable *names;             /* Variable -> text */
    GPtrArray *open_loops;         /* Loop, outermost first */
    unsigned counter_count, array_count, scalar_count;
} Namer;

static const Token *token_at(const Program *program, unsigned at)
{
    return &g_array_index(program->tokens, Token, at);
}

static void classify(Namer *namer, const Program *program, unsigned first, unsigned end)
{
    for (unsigned at = first; at < end; at++) {
        const Token *token = token_at(program, at);
        for (unsigned i = 0; token->loop && i < token->loop->counters->len; i++)
            g_hash_table_add(namer->counters, token->loop->counters->pdata[i]);
        if (token->variable && at + 1 < end && g_str_equal(token_at(program, at + 1)->text, "["))
            g_hash_table_add(namer->arrays, (void *)token->variable);
    }
}

/* Of several variables that a loop's first clause sets, its counter is the first that its step mentions. */
static const Variable *counter_of(const Loop *loop)
{
    for (unsigned i = 0; loop->counters->len > 1 && i < loop->counters->len; i++)
        if (node_mentions(loop->node->children[LOOP_STEP], loop->counters->pdata[i]))
            return loop->counters->pdata[i];
    return loop->counters->len > 0 ? loop->counters->pdata[0] : NULL;
}

static char *new_name(Namer *namer, const Variable *variable)
{
    if (variants[namer->variant].counters == COUNTERS_MONOTONIC &&
        g_hash_table_contains(namer->counters, variable))
        return g_strdup_printf("#F%u", ++namer->counter_count);
    if (!variants[namer->variant].renames_variables)
        return g_strdup(variable->name);
    if (g_hash_table_contains(namer->arrays, variable))
        return g_strdup_printf("#a%u", namer->array_count++);
    return g_strdup_printf("#v%u", namer->scalar_count++);
}

static char *name_of(Namer *namer, const Variable *variable)
{
    for (unsigned depth = namer->open_loops->len;
         variants[namer->variant].counters == COUNTERS_DEPTH && depth > 0; depth--)
        if (counter_of(namer->open_loops->pdata[depth - 1]) == variable)
            return g_strdup_printf("#F%u", depth);
    if (!g_hash_table_contains(namer->names, variable))
        g_hash_table_insert(namer->names, (void *)variable, new_name(namer, variable));
    return g_strdup(g_hash_table_lookup(namer->names, variable));
}

GPtrArray *normalise(const Program *program, unsigned first, unsigned end, unsigned variant,
                     Labeller *labeller, const void *data)
{
    g_autoptr(GHashTable) counters = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) open_loops = g_ptr_array_new();
    Namer namer = {
        .variant = variant, .counters = counters, .arrays = arrays, .names = names, .open_loops = open_loops};
    classify(&namer, program, first, end);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (unsigned at = first; at < end; at++) {
        const Token *token = token_at(program, at);
        while (open_loops->len > 0 && ((const Loop *)open_loops->pdata[open_loops->len - 1])->end_token <= at)
            g_ptr_array_remove_index(open_loops, open_loops->len - 1);
        if (token->loop) {
            g_ptr_array_add(open_loops, (void *)token->loop);
            g_ptr_array_add(words, g_strdup(labeller ? labeller(token->loop, data) : LABEL_HIDDEN));
        }
        g_ptr_array_add(words, token->variable ? name_of(&namer, token->variable)
                                               : g_utf8_make_valid(token->text, -1));
    }
    return words;
}

GPtrArray *loop_tokens(const Program *program, const Loop *loop, unsigned variant, Labeller *labeller,
                       const void *data)
{
    return normalise(program, loop->first_token, MIN(loop->end_token, loop->first_token + MAX_LOOP_TOKENS),
                     variant - FIRST_LOOP_VARIANT, labeller, data);
}
