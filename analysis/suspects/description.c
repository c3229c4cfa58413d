#include "analysis/suspects/description.h"

#include "frontend/ast/print.h"

/* In a repair, `@` stands for the variable. */
static const struct {
    const char *doubt, *repair;
} wordings[SUSPECT_KINDS] = {
    [SUSPECT_TEMPORARY] = {"with no protection",
                           "give each thread its own `@`: declare it inside, or make it "
                           "private"},
    [SUSPECT_ACCUMULATOR] =
        {"with no protection",
         "make `@` a reduction, or protect each access with `omp atomic` or `omp critical`"},
    [SUSPECT_FLAG] = {"with no protection", "set `@` under `omp atomic write`, or make it a reduction"},
    [SUSPECT_SCRATCH] = {"as all run over the same elements", "give each thread its own `@`"},
    [SUSPECT_UPDATE] = {"if their subscripts agree",
                        "put `omp atomic` on the update, or reduce `@` as an array; if no subscript repeats, "
                        "say so in a contract"},
    [SUSPECT_SCATTER] = {"if their subscripts agree",
                         "write to a second array, and let only one of them store to each element"},
    [SUSPECT_HALF_PROTECTED] = {"and no one protection covers both", "protect both accesses in the same way"},
    [SUSPECT_DEPENDENCE] = {"unless code that is not in sight keeps them apart",
                            "write to a second array, or protect both accesses"},
};

const char *suspect_name(Arena *arena, const Node *lvalue)
{
    lvalue = node_bare(lvalue);
    for (const Node *part = lvalue; part->kind == NODE_INDEX || part->kind == NODE_MEMBER;) {
        bool is_element = part->kind == NODE_INDEX;
        part = node_bare(part->children[0]);
        lvalue = is_element ? part : lvalue;
    }
    return spell_node(arena, lvalue);
}

/* The operator of a reduction that the change of a variable would fit, or NULL. */
static const char *reduction_for(const Node *target)
{
    const Node *change = target->kind == NODE_VARIABLE ? target->parent : NULL;
    if (!change || (!node_is_step(change) && change->kind != NODE_ASSIGN))
        return NULL;
    Operator op = node_is_step(change) || change->op == OP_SUBTRACT ? OP_ADD : change->op;
    return op == OP_ADD || op == OP_MULTIPLY || (op >= OP_BIT_AND && op <= OP_BIT_XOR) ? operator_text(op)
                                                                                       : NULL;
}

static void append_access(GString *text, const Excerpt *access)
{
    const Excerpt *last = access->trail ? access->trail->pdata[access->trail->len - 1] : access;
    g_string_append_printf(text, "%s `%s`", access->is_write ? "writes" : "reads", last->text);
}

const Suspect *suspect_new(Arena *arena, Suspect suspect, SuspectKind kind, const char *units,
                           const Node *target)
{
    const char *op = kind == SUSPECT_ACCUMULATOR ? reduction_for(target) : NULL;
    g_autoptr(GString) text = g_string_new(NULL), repair = g_string_new(wordings[kind].repair);
    if (op && target->variable->type->kind != TYPE_POINTER)
        g_string_printf(repair, "reduction(%s:@), or `omp atomic` on the update", op);
    else if (kind == SUSPECT_TEMPORARY && target->kind == NODE_VARIABLE &&
             variable_is_local(target->variable))
        g_string_assign(repair, "private(@), or declare it inside");
    g_string_replace(repair, "@", suspect.variable, 0);
    g_string_printf(text, "%s may race on `%s`: one ", units, suspect.variable);
    append_access(text, &suspect.accesses[1]);
    g_string_append(text, " while another ");
    append_access(text, &suspect.accesses[0]);
    suspect.message =
        arena_printf(arena, "%s, %s; likely repair: %s", text->str, wordings[kind].doubt, repair->str);
    return arena_copy(arena, &suspect, sizeof suspect);
}

bool has_suspect(const GPtrArray *suspects, const char *variable)
{
    for (unsigned i = 0; suspects && i < suspects->len; i++)
        if (g_str_equal(((const Suspect *)suspects->pdata[i])->variable, variable))
            return true;
    return false;
}

void add_suspect(Arena *arena, Flaw *flaw, const Suspect *suspect)
{
    flaw->suspects = flaw->suspects ? flaw->suspects : arena_list(arena);
    if (!has_suspect(flaw->suspects, suspect->variable))
        g_ptr_array_add(flaw->suspects, (void *)suspect);
}
