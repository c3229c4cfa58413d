#include "analysis/clauses/array_section.h"

#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/private_stack.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"

static const Event *event_at(const Group *group, unsigned at)
{
    return ((const Access *)group->accesses->pdata[at])->event;
}

const char *own_name_of(const LoopQuery *query, const Node *node)
{
    const Variable *base = node->count == 1 ? node->children[0]->variable : NULL;
    if (!base || !query->state->program->is_cxx || !clause_can_name(query, base))
        return NULL;
    if (node->op == OP_DEREFERENCE && base->type->is_reference)
        return base->name;
    bool is_member =
        node->kind == NODE_MEMBER && base->storage == STORAGE_PARAMETER && g_str_equal(base->name, "this");
    return is_member && type_is_scalar(node->type) && g_str_equal(query_code(query, node), node->field->name)
               ? node->field->name
               : NULL;
}

/* An array or one element as a section, such as `c[i:1][j:1]`; NULL where OpenMP has no spelling for it. */
static const char *section_text(const LoopQuery *query, const Node *node, bool is_outermost)
{
    node = node_bare(node);
    if (node_find(node, varies_in_loop, query->loop))
        return NULL;
    if (node->kind == NODE_VARIABLE)
        return is_outermost || node->type->is_reference || !clause_can_name(query, node->variable) ||
                       reads_what_loop_writes(query, node)
                   ? NULL
                   : node->variable->name;
    if (node->op == OP_DEREFERENCE && node->children[0]->type->is_reference)
        return is_outermost ? own_name_of(query, node) : NULL;
    bool is_index = node->kind == NODE_INDEX && node->children[0]->type->element;
    if ((!is_index && node->op != OP_DEREFERENCE) || (!is_outermost && node->type->kind != TYPE_ARRAY))
        return NULL;
    if (is_index && reads_what_loop_writes(query, node->children[1]))
        return NULL;
    const char *array = section_text(query, node->children[0], false);
    return array
               ? query_printf(query, "%s[%s:1]", array, is_index ? query_code(query, node->children[1]) : "0")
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
static bool is_uniform(const LoopQuery *query, const Group *group)
{
    const Event *first = event_at(group, 0);
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = event_at(group, i);
        if (event->frame != query->target.frame || event->at.address != first->at.address ||
            !g_str_equal(query_code(query, event->node), query_code(query, first->node)))
            return false;
    }
    return !group->has_rows && !node_find(query->loop, is_other_use, group);
}

/* The threads' copies are added to the section even if no iteration touched it. */
static bool is_always_touched(const LoopQuery *query, const Group *group, Term *given)
{
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (term_given(query->terms, event_at(group, i)->guard, given) == query->terms->yes)
            return true;
    return false;
}

const char *element_section(LoopQuery *query, const Group *group)
{
    const Event *first = event_at(group, 0);
    const char *text = first->at.address->depth < query->target.depth && is_uniform(query, group)
                           ? section_text(query, first->node, true)
                           : NULL;
    bool is_declared = group->object && group->object->variable && first->at.low >= 0 &&
                       first->at.high <= group->object->variable->type->size;
    if (!text || (!may_not_run(query) && is_always_touched(query, group, query->iteration->guard)))
        return text;
    for (const Node *node = node_bare(first->node); node->kind == NODE_INDEX;
         node = node_bare(node->children[0]))
        require_defined(query, node->children[1], query->terms->yes, NULL);
    note_operand(query, first->node);
    if (!is_declared && may_be_missing(query, &first->at, first->node, text))
        assume_of_prologue(query, ASSUME_ELEMENT_EXISTS, query_code(query, first->node));
    return text;
}

const char *range_section(LoopQuery *query, const Group *group)
{
    Terms *terms = query->terms;
    const Event *first = event_at(group, 0);
    const Subscript *subscript = first->at.subscripts;
    if (!subscript || subscript->node != node_unwrapped(first->node) ||
        !subscript->node->children[0]->type->element || !is_uniform(query, group))
        return NULL;
    const Iteration *iteration = first->iteration;
    while (iteration->depth > subscript->index->depth && iteration != query->iteration)
        iteration = iteration->outer;
    if (iteration == query->iteration || !iteration->is_bounded || !iteration->last)
        return NULL;
    Term *start =
        term_add(terms, term_subtract(terms, subscript->index, iteration->counter), iteration->first);
    Term *count = term_plus(terms, term_subtract(terms, iteration->last, iteration->first), 1);
    const char *array = section_text(query, subscript->node->children[0], false);
    const char *from = term_text(query, start), *length = term_text(query, count);
    if (!array || !from || !length || start->depth >= query->target.depth ||
        count->depth >= query->target.depth || count->high < 1)
        return NULL;
    const char *text = query_printf(query, "%s[%s:%s]", array, from, length);
    Term *bytes = term_scale(terms, count, first->at.size);
    Fault misfit = {
        term_or(terms, term_less(terms, count, terms->yes),
                term_less(terms, term_constant(terms, MAX_COPY_BYTES), bytes)),
        first->node,
        query_printf(query, "the section %s would be empty, or too large for a thread's stack", text), false};
    if (fault_stays_open(query, misfit) || bytes->high > MAX_COPY_BYTES ||
        !reserve_bytes(query, bytes->high) || may_not_run(query) || !iteration->is_exact ||
        iteration->outer != query->iteration || iteration->entry != query->iteration->guard ||
        !is_always_touched(query, group, iteration->guard))
        assume_of_prologue(query, ASSUME_SECTION_FITS, text);
    return text;
}

bool has_base_variable(const LoopQuery *query, const Group *group)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->frame != query->target.frame || event->kind != EVENT_READ || !event->value)
            continue;
        if (event->node->kind == NODE_VARIABLE && address_base(event->value) == group->base &&
            !node_changes(query->loop, event->node->variable))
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
