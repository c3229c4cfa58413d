#include "analysis/memory/reliance.h"

#include "analysis/contract_use.h"

void rely_on(State *state, const Contract *contract)
{
    for (const Reliance *known = state->reliance; known; known = known->older)
        if (known->contract == contract)
            return;
    if (contract->path)
        state->reliance = arena_copy(state->arena, &(Reliance){state->reliance, contract}, sizeof(Reliance));
}

void note_reliances(const State *state)
{
    const Program *program = state->program;
    for (const Reliance *reliance = state->reliance; reliance; reliance = reliance->older) {
        GPtrArray *list = g_hash_table_lookup(program->reliances, state->target->node);
        list = list ? list : arena_list(program->arena);
        g_hash_table_insert(program->reliances, (void *)state->target->node, list);
        if (!g_ptr_array_find(list, reliance->contract, NULL))
            g_ptr_array_add(list, (void *)reliance->contract);
    }
}

void break_contract(const Program *program, const Contract *contract, const Node *node, const char *why)
{
    for (unsigned i = 0; i < program->breaches->len; i++) {
        const Breach *known = program->breaches->pdata[i];
        if (known->contract == contract && known->node == node)
            return;
    }
    Breach breach = {contract, node, arena_printf(program->arena, "%s", why)};
    g_ptr_array_add(program->breaches, arena_copy(program->arena, &breach, sizeof breach));
}
