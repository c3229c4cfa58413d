#include "analysis/clauses/array_section.h"

#include "analysis/clauses/privatize.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/verdict.h"

static const Event *event_at(const Group *group, unsigned at)
{
    return ((const Access *)group->accesses->pdata[at])->event;
}

/* An array or one element as a section, such as `c[i:1][j:1]`; NULL where OpenMP has no spelling for it. */
static const char *section_text(const Trial *trial, const Node *node, bool is_outermost)
{
    node = node_bare(node);
    if (node_find(node, varies_in_loop, trial->loop))
        return NULL;
    if (node->kind == NODE_VARIABLE)
        return is_outermost ? NULL : node->variable->name;
    bool is_index = node->kind == NODE_INDEX && node->children[0]->type->element;
    if ((!is_index && node->op != OP_DEREFERENCE) || (!is_outermost && node->type->kind != TYPE_ARRAY))
        return NULL;
    const char *array = section_text(trial, node->children[0], false);
    return array
               ? trial_printf(trial, "%s[%s:1]", array, is_index ? trial_code(trial, node->children[1]) : "0")
               : NULL;
}

static const Node *root_of(const Node *node)
{
    for (node = node_bare(node); node->count > 0;)
        node = node_bare(node->children[0]);
    return node;
}

static bool is_other_use(const Node *node, const void *data)
{
    const Group *group = data;
    if (node->kind != NODE_VARIABLE || node->variable != root_of(event_at(group, 0)->node)->variable)
        return false;
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (root_of(event_at(group, i)->node) == node)
            return false;
    return true;
}

/* Whether all accesses have one address and one spelling, and nothing else uses their variable. */
static bool is_uniform(const Trial *trial, const Group *group)
{
    const Event *first = event_at(group, 0);
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = event_at(group, i);
        if (event->frame != trial->target.frame || event->at.address != first->at.address ||
            !g_str_equal(trial_code(trial, event->node), trial_code(trial, first->node)))
            return false;
    }
    return !group->has_rows && !node_find(trial->loop, is_other_use, group);
}

/* The threads' copies are added to the section even if no iteration touched it. */
static bool is_always_touched(const Trial *trial, const Group *group, Term *given)
{
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (term_given(trial->terms, event_at(group, i)->guard, given) == trial->terms->yes)
            return true;
    return false;
}

const char *element_section(Trial *trial, const Group *group)
{
    const Event *first = event_at(group, 0);
    const char *text = first->at.address->depth < trial->target.depth && is_uniform(trial, group)
                           ? section_text(trial, first->node, true)
                           : NULL;
    bool is_declared = group->object && group->object->variable && first->at.low >= 0 &&
                       first->at.high <= group->object->variable->type->size;
    if (text && !is_declared &&
        (may_not_run(trial) || !is_always_touched(trial, group, trial->iteration->guard)))
        trial_assume(trial, ASSUME_ELEMENT_EXISTS, trial_code(trial, first->node));
    return text;
}

const char *range_section(Trial *trial, const Group *group)
{
    Terms *terms = trial->terms;
    const Event *first = event_at(group, 0);
    const Subscript *subscript = first->at.subscripts;
    if (!subscript || subscript->node != node_unwrapped(first->node) ||
        !subscript->node->children[0]->type->element || !is_uniform(trial, group))
        return NULL;
    const Iteration *iteration = first->iteration;
    while (iteration->depth > subscript->index->depth && iteration != trial->iteration)
        iteration = iteration->outer;
    if (iteration == trial->iteration || !iteration->is_bounded || !iteration->last)
        return NULL;
    Term *start =
        term_add(terms, term_subtract(terms, subscript->index, iteration->counter), iteration->first);
    Term *count = term_plus(terms, term_subtract(terms, iteration->last, iteration->first), 1);
    const char *array = section_text(trial, subscript->node->children[0], false);
    const char *from = term_text(trial, start), *length = term_text(trial, count);
    if (!array || !from || !length || start->depth >= trial->target.depth ||
        count->depth >= trial->target.depth || count->high < 1)
        return NULL;
    const char *text = trial_printf(trial, "%s[%s:%s]", array, from, length);
    if (count->low < 1 || count->high * first->at.size > MAX_COPY_BYTES || may_not_run(trial) ||
        !iteration->is_exact || iteration->outer != trial->iteration ||
        iteration->entry != trial->iteration->guard || !is_always_touched(trial, group, iteration->guard))
        trial_assume(trial, ASSUME_SECTION_FITS, text);
    return text;
}

bool has_base_variable(const Trial *trial, const Group *group)
{
    const GPtrArray *events = trial->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->frame != trial->target.frame || event->kind != EVENT_READ || !event->value)
            continue;
        if (event->node->kind == NODE_VARIABLE && address_base(event->value) == group->base &&
            !node_changes(trial->loop, event->node->variable))
            return true;
    }
    /* A choice between pointers hides which variable an access came from. */
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Term *base = event->kind == EVENT_READ && event->value ? address_base(event->value) : NULL;
        if (base && base->kind == TERM_SELECT)
            return true;
    }
    return group->object && group->object->variable;
}
