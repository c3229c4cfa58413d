#include "analysis/dependence/prologue.h"

#include "analysis/dependence/verdict.h"
#include "analysis/execute/expression.h"
#include "analysis/facts/origins.h"
#include "analysis/memory/operators.h"

enum { MAX_SIGHTED_VALUES = 8 };

Term *value_before(const LoopQuery *query, const Node *expression, GPtrArray *events)
{
    State *state = query->state;
    Target *target = state->target;
    const Visitor *visitor = g_steal_pointer(&state->visitor);
    Term *guard = state->guard;
    unsigned trail = state->trail->len, count = target->events->len;
    bool has_unseen_writes = target->has_unseen_writes;
    Term *value = evaluate(state, expression);
    for (unsigned i = count; events && i < target->events->len; i++)
        g_ptr_array_add(events, target->events->pdata[i]);
    g_ptr_array_set_size(target->events, (int)count);
    memory_undo(state, trail);
    target->has_unseen_writes = has_unseen_writes;
    state->guard = guard;
    state->visitor = visitor;
    return value;
}

bool reads_what_loop_writes(const LoopQuery *query, const Node *expression)
{
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    value_before(query, expression, events);
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && is_written_in_loop(query, &event->at, G_MAXUINT))
            return true;
    }
    return false;
}

/* `main`, if execution began there; else NULL. */
static const Function *running_main(const LoopQuery *query)
{
    return g_str_equal(first_function(query)->name, "main") ? first_function(query) : NULL;
}

/* That an unknown has a value that the code in sight gives it: a loop's counter its first, `argc` 1, and a
 * variable one of the constants that are all it is ever set to. NULL if there is none. */
static Term *has_sighted_value(const LoopQuery *query, Term *leaf)
{
    Terms *terms = query->terms;
    if (leaf->kind == TERM_COUNTER && leaf->iteration && !leaf->iteration->is_team)
        return term_equal(terms, leaf, leaf->iteration->first);
    const Node *name = g_hash_table_lookup(query->state->names, leaf);
    const Variable *variable = name && name->kind == NODE_VARIABLE ? name->variable : NULL;
    const Function *start = running_main(query);
    if (variable && start && start->parameters->len > 0 && start->parameters->pdata[0] == variable)
        return term_equal(terms, leaf, terms->yes);
    if (!variable || !variable->is_defined || variable->storage == STORAGE_PARAMETER)
        return NULL;
    Term *some = terms->no;
    for (unsigned i = 0; variable->changes && i < variable->changes->len; i++) {
        const Node *change = variable->changes->pdata[i], *value = stored_value(change);
        if (change->kind == NODE_DECLARE && !value)
            continue;
        if (!value || change->op != OP_NONE || !is_constant_expression(value) || i >= MAX_SIGHTED_VALUES)
            return NULL;
        some = term_or(terms, some, term_equal(terms, leaf, value_before(query, value, NULL)));
    }
    bool is_zero = variable->storage == STORAGE_STATIC || (variable->storage == STORAGE_EXTERNAL && start);
    return some != terms->no ? some : is_zero ? term_equal(terms, leaf, terms->no) : NULL;
}

static bool add_leaf(const Term *term, const void *leaves)
{
    if (term_is_leaf(term))
        g_ptr_array_add((GPtrArray *)leaves, (void *)term);
    return false;
}

/* Whether the fault happens for values in sight, whatever the other unknowns are, or with no others. */
static bool is_likely(const LoopQuery *query, Term *happens)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    term_find(terms, happens, add_leaf, leaves);
    Term *sighted = terms->yes;
    bool has_others = false;
    for (unsigned i = 0; i < leaves->len; i++) {
        Term *own = has_sighted_value(query, leaves->pdata[i]);
        sighted = own ? term_and(terms, sighted, own) : sighted;
        has_others |= !own;
    }
    return !is_impossible(query, happens, sighted) &&
           (!has_others || is_impossible(query, term_not(terms, happens), sighted));
}

Term *sighted_values(const LoopQuery *query, Term *term)
{
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    term_find(query->terms, term, add_leaf, leaves);
    Term *sighted = query->terms->yes;
    for (unsigned i = 0; i < leaves->len; i++) {
        Term *leaf = leaves->pdata[i];
        if (leaf->depth >= query->target.depth || leaf->kind < TERM_COUNTER)
            continue;
        Term *own = leaf->kind == TERM_COUNTER ? NULL : has_sighted_value(query, leaf);
        if (!own)
            return NULL;
        sighted = term_and(query->terms, sighted, own);
    }
    return sighted;
}

bool fault_stays_open(LoopQuery *query, Fault fault)
{
    Terms *terms = query->terms;
    if (is_impossible(query, fault.happens, terms->yes))
        return false;
    /* Lanes need no count of the iterations. */
    bool is_shared_out = !query->state->threads || query->target.workers;
    if (fault.breaks_loop && is_shared_out &&
        is_impossible(query, term_not(terms, fault.happens), terms->yes))
        query_refute(query, fault.node, REASON_PROLOGUE, fault.message);
    else if (is_likely(query, fault.happens))
        query_doubt(query, fault.node, REASON_PROLOGUE, fault.message);
    else
        return true;
    return false;
}

void assume_of_prologue(LoopQuery *query, AssumptionKind kind, const char *subject)
{
    query_assume(query, kind, subject);
    query->verdict.asks_callers = true;
}

/* That the location lies behind a null pointer, or outside of its variable. */
static Term *is_missing(const LoopQuery *query, const Location *at, bool *is_exact)
{
    Terms *terms = query->terms;
    const Object *object = base_object(at->base);
    int64_t size = object && object->variable ? object->variable->type->size : -1;
    *is_exact = size >= 0 || (object && object->is_automatic);
    if (!at->base)
        return terms->yes;
    if (size < 0)
        return object ? terms->no
                      : term_equal(terms, at->base->kind == TERM_RESTRICT ? at->base->operands[0] : at->base,
                                   terms->no);
    Term *offset = location_offset(query->state, at);
    return term_or(terms, term_less(terms, offset, terms->no),
                   term_less(terms, term_constant(terms, size - MAX(at->size, 1)), offset));
}

bool may_be_missing(LoopQuery *query, const Location *at, const Node *node, const char *text)
{
    bool is_exact = false;
    Fault fault = {is_missing(query, at, &is_exact), node,
                   query_printf(query, "a reduction would touch `%s` even where it does not exist", text),
                   false};
    return fault_stays_open(query, fault) || !is_exact;
}

static bool is_read_anyway(const Event *read, const GPtrArray *events)
{
    for (unsigned i = 0; i < events->len; i++) {
        const Event *other = events->pdata[i];
        bool is_same_record = other->at.field && read->at.field && other->at.base == read->at.base &&
                              !other->at.subscripts && !read->at.subscripts;
        if (other->kind == EVENT_READ && (other->at.address == read->at.address || is_same_record) &&
            other->guard == read->guard)
            return true;
    }
    return false;
}

static bool is_null_choice(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_SELECT && term->type &&
           (term->operands[1]->kind == TERM_CONSTANT || term->operands[2]->kind == TERM_CONSTANT);
}

/* Returns whether it must be assumed that the event does no harm. */
static bool check_event(LoopQuery *query, const Event *event, Fault fault)
{
    Terms *terms = query->terms;
    fault.happens = term_and(terms, fault.happens, term_given(terms, event->guard, query->iteration->entry));
    bool is_exact = true;
    if (event->kind == EVENT_READ && event->at.address)
        fault.happens = term_and(terms, fault.happens, is_missing(query, &event->at, &is_exact));
    else if (event->kind != EVENT_OBSTACLE && event->kind != EVENT_ASSERTION)
        return false;
    fault.breaks_loop &= event->kind == EVENT_READ || event->code == REASON_UNKNOWN_POINTER;
    if (event->kind == EVENT_READ && event->value && term_find(terms, event->value, is_null_choice, NULL))
        query_doubt(query, fault.node, REASON_PROLOGUE, fault.message);
    return fault_stays_open(query, fault) || !is_exact;
}

static bool is_overflow(const Node *node, const void *data)
{
    const LoopQuery *query = data;
    if (node->kind != NODE_BINARY || node->op > OP_MULTIPLY || !type_is_integer(node->type))
        return false;
    const Term *value = value_before(query, node, NULL);
    return value->low > type_highest(node->type) || value->high < type_lowest(node->type);
}

/* Whether the term is part of a value from memory, and so was computed before the expression. */
static bool is_read_in(const LoopQuery *query, const Term *part, const GPtrArray *events)
{
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->frame == query->target.frame &&
            event->node->kind != NODE_CALL && event->value && term_mentions(query->terms, event->value, part))
            return true;
    }
    return false;
}

void require_defined(LoopQuery *query, const Node *expression, Term *when, const Node *anyway)
{
    Terms *terms = query->terms;
    const Node *bare = node_bare(expression);
    if (bare->kind == NODE_INTEGER || bare->kind == NODE_VARIABLE || is_impossible(query, when, terms->yes))
        return;
    g_autoptr(GPtrArray) events = g_ptr_array_new(), others = g_ptr_array_new();
    Term *value = value_before(query, expression, events);
    Term *known = anyway ? value_before(query, anyway, others) : terms->no;
    const char *text = query_code(query, expression);
    Fault fault = {when, expression,
                   query_printf(query,
                                "OpenMP evaluates `%s` before the loop, also where that is undefined and no "
                                "iteration would",
                                text),
                   anyway != NULL};
    bool is_assumed = false;
    for (unsigned i = 0; i < events->len; i++)
        if (!is_read_anyway(events->pdata[i], others))
            is_assumed |= check_event(query, events->pdata[i], fault);
    g_autoptr(GPtrArray) parts = term_collect(terms, value, TERM_APPLY);
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i];
        bool is_division = (part->value == OP_DIVIDE || part->value == OP_REMAINDER) && part->type &&
                           type_is_integer(part->type);
        if (!is_division || term_mentions(terms, known, part) || is_read_in(query, part, events))
            continue;
        Fault division = fault;
        division.happens = term_and(terms, when, term_equal(terms, part->operands[1], terms->no));
        division.breaks_loop &= part == value;
        is_assumed |= fault_stays_open(query, division);
    }
    if (node_find(expression, is_overflow, query))
        query_doubt(query, expression, REASON_PROLOGUE, fault.message);
    if (is_assumed)
        assume_of_prologue(query, ASSUME_STEP_READABLE, text);
}

void note_operand(LoopQuery *query, const Node *operand)
{
    Verdict *verdict = &query->verdict;
    verdict->operands = verdict->operands ? verdict->operands : arena_list(query->state->program->arena);
    g_ptr_array_add(verdict->operands, (void *)operand);
}

void check_operands(LoopQuery *query, const GPtrArray *operands)
{
    unsigned count = query->verdict.assumptions->len;
    for (unsigned i = 0; operands && i < operands->len; i++)
        require_defined(query, operands->pdata[i], query->terms->yes, NULL);
    g_ptr_array_set_size(query->verdict.assumptions, (int)count);
}
