#include "analysis/races/region_copies.h"

#include "analysis/races/check_private.h"
#include "analysis/races/commutativity.h"
#include "analysis/threads/data_environment.h"

static bool is_other_than_chance(const Term *term, const void *data)
{
    (void)data;
    return term_is_leaf(term) && term->kind != TERM_CHANCE;
}

static bool is_set_in_last_section(const LoopQuery *query, const Group *group)
{
    const Node *block = group->object->owner->statement, *last = block;
    for (unsigned i = 0; block->kind == NODE_BLOCK && i < block->count; i++)
        last = node_has_construct(block->children[i], &(Construct){OMP_SECTION}) ? block->children[i] : last;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind == EVENT_WRITE && event->node->first >= last->first &&
            event->at.size == group->object->variable->type->size &&
            !term_find(query->terms, term_given(query->terms, event->guard, query->iteration->guard),
                       is_other_than_chance, NULL))
            return true;
    }
    return false;
}

/* The first write is the copying in, if there is any. */
static const Event *own_write(const Group *group)
{
    for (unsigned i = group->object->sharing == SHARING_FIRSTPRIVATE; i < group->accesses->len; i++)
        if (((const Access *)group->accesses->pdata[i])->is_write)
            return ((const Access *)group->accesses->pdata[i])->event;
    return NULL;
}

static void check_result(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    const Object *copy = group->object;
    const Event *write = own_write(group);
    if (!write || !is_read_afterwards(query->state->usage, copy->owner->statement, copy))
        return;
    if (!copy_goes_back(copy))
        record_doubt(race, REASON_LAST_VALUE, write,
                     query_printf(query,
                                  "`%s` is private, so what is written to it here never reaches the code "
                                  "that reads it afterwards",
                                  copy->name));
    else if (!is_set_in_last_section(query, group))
        record_doubt(
            race, REASON_LAST_VALUE, write,
            query_printf(query, "`%s` is lastprivate, and the last section may not set it", copy->name));
}

/* A plain store is how a region hands in a result of its own, but a sum is not to be multiplied. */
static void check_operator(RaceQuery *race, const Group *group)
{
    const Item *item = group->object->item;
    const char *named = item->clause->modifier;
    bool is_sum = g_str_equal(named, "+") || g_str_equal(named, "-"),
         runs_once = group->object->owner->constructs & OMP_SECTIONS;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        Operator op = event->kind == EVENT_WRITE && !is_within(event, OMP_ANY_LOOP, NULL)
                          ? update_operator(event)
                          : OP_NONE;
        bool is_foreign = op == OP_ADD ? !is_sum && (runs_once || g_str_equal(named, "*"))
                                       : op == OP_MULTIPLY && runs_once && !g_str_equal(named, "*");
        if (is_foreign) {
            record_doubt(race, REASON_UNCLEAR_REDUCTION, event,
                         query_printf(race->query, "it is not proved that reduction(%s:%s) keeps the result",
                                      named, item->text));
            return;
        }
    }
}

bool check_region_copy(RaceQuery *race, const Group *group)
{
    const Object *copy = group->object;
    if (!copy || !copy->owner || (copy->owner->constructs & OMP_ANY_LOOP) ||
        !is_iteration_local(race->query, group->base))
        return false;
    Construct constructs = copy->owner->constructs;
    if ((copy->sharing == SHARING_PRIVATE || copy->sharing == SHARING_LASTPRIVATE) &&
        !check_first_value(race, group))
        return true;
    if (copy->sharing == SHARING_REDUCTION)
        check_operator(race, group);
    else if (copy->variable && copy->item &&
             ((constructs & (OMP_SECTIONS | OMP_SINGLE)) || constructs == OMP_TARGET))
        check_result(race, group);
    return true;
}
