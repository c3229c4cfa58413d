#include "analysis/tasks/trial.h"

#include "analysis/races/query.h"

static bool is_known(const DirectiveResult *before, const Flaw *flaw)
{
    for (unsigned i = 0; i < before->flaws->len; i++) {
        const Flaw *known = before->flaws->pdata[i];
        if (known->status == flaw->status && known->subject == flaw->subject &&
            (known->subject || known->reason.code == flaw->reason.code))
            return true;
    }
    return false;
}

static bool is_cured(const Trial *trial, const Flaw *flaw)
{
    DirectiveResult after = result_new(trial->program);
    trial->ask(&after, trial->data);
    for (unsigned i = 0; i < after.flaws->len; i++) {
        const Flaw *left = after.flaws->pdata[i];
        if (!left->assumption &&
            (!left->subject || left->subject == flaw->subject || !is_known(trial->before, left)))
            return false;
    }
    return true;
}

static bool is_replaced(const Item *old, const Item *item)
{
    return old->node->variable == item->node->variable &&
           (item->clause->name == OMPC_MAP
                ? old->clause->name == OMPC_MAP
                : item->clause->sharing != SHARING_NONE && old->clause->sharing != SHARING_NONE);
}

bool try_clause(const Trial *trial, Flaw *flaw, const Directive *directive, Item item, const char *clauses)
{
    Directive *changed = (Directive *)directive, saved = *directive;
    g_autoptr(GPtrArray) all_clauses = g_ptr_array_copy(directive->clauses, NULL, NULL),
                         items = g_ptr_array_new();
    for (unsigned i = 0; i < directive->items->len; i++)
        if (!is_replaced(directive->items->pdata[i], &item))
            g_ptr_array_add(items, directive->items->pdata[i]);
    bool replaces = items->len < directive->items->len;
    g_ptr_array_add(all_clauses, (void *)item.clause);
    g_ptr_array_add(items, &item);
    changed->clauses = all_clauses;
    changed->items = items;
    bool cures = is_cured(trial, flaw);
    *changed = saved;
    if (cures) {
        flaw->repair = (Repair){item.node->variable->name, clauses, replaces};
        flaw->repaired = directive;
    }
    return cures;
}

bool try_taskwait(const Trial *trial, Flaw *flaw, const Node *statement)
{
    Node *changed = (Node *)statement;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Directive wait = {.text = "omp taskwait",
                      .expanded = "omp taskwait",
                      .name = "taskwait",
                      .place = statement->place,
                      .constructs = OMP_TASKWAIT,
                      .operands = none,
                      .mentions = none,
                      .clauses = none,
                      .items = none,
                      .statement = changed,
                      .inner = statement->directive};
    changed->directive = &wait;
    bool cures = is_cured(trial, flaw);
    changed->directive = wait.inner;
    if (cures) {
        flaw->repair = (Repair){"", "#pragma omp taskwait", false};
        flaw->repaired_before = statement;
    }
    return cures;
}
