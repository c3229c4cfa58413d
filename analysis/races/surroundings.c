#include "analysis/races/surroundings.h"

#include "analysis/dependence/prologue.h"
#include "analysis/threads/construct.h"
#include "analysis/threads/nesting.h"
#include "analysis/threads/operand.h"

static const Directive *unmodelled_on(const Node *statement)
{
    const Directive *directive = statement->directive;
    while (directive && !unmodelled_part(directive))
        directive = directive->inner;
    return directive;
}

/* A directive that is not modelled stands alone in the tree, but may apply to the statement that follows. */
static const Directive *unmodelled_before(const Node *statement)
{
    const Node *block = statement->parent;
    const Directive *found = NULL;
    for (unsigned i = 0;
         block && block->kind == NODE_BLOCK && i < block->count && block->children[i] != statement; i++) {
        const Node *earlier = block->children[i];
        bool is_lone = earlier->kind == NODE_EMPTY && earlier->is_implicit;
        found = !is_lone ? NULL : found ? found : unmodelled_on(earlier);
    }
    return found;
}

static const Directive *unmodelled_around(const Node *node)
{
    const Directive *found = NULL;
    for (; node && !found; node = node->parent)
        found = unmodelled_on(node) ? unmodelled_on(node) : unmodelled_before(node);
    return found;
}

static bool lists_accessed(const Directive *directive, const GPtrArray *events)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        for (unsigned j = 0; j < events->len; j++) {
            const Object *object = base_object(((const Event *)events->pdata[j])->at.base);
            if (object && object->variable == ((const Item *)directive->items->pdata[i])->node->variable)
                return true;
        }
    }
    return false;
}

static const Directive *find_unmodelled(const LoopQuery *query)
{
    const Directive *found = unmodelled_around(query->loop);
    for (const Frame *frame = query->state->frame; frame && !found; frame = frame->caller)
        found = unmodelled_around(frame->call);
    const GPtrArray *directives = query->state->program->directives;
    for (unsigned i = 0; i < directives->len && !found; i++) {
        const Directive *directive = directives->pdata[i];
        if (directive->is_declarative && unmodelled_part(directive) &&
            lists_accessed(directive, query->target.events))
            found = directive;
    }
    return found;
}

/* Counts of threads, teams and tasks and the sizes of chunks must be positive (OpenMP 5.2, 10.1.2
 * and 11.5.3). */
static bool is_count(const DirectiveClause *clause)
{
    static const ClauseName counts[] = {OMPC_NUM_THREADS, OMPC_NUM_TEAMS,    OMPC_THREAD_LIMIT,
                                        OMPC_NUM_TASKS,   OMPC_GRAINSIZE,    OMPC_SAFELEN,
                                        OMPC_SCHEDULE,    OMPC_DIST_SCHEDULE};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (clause->name == counts[i])
            return clause->value != NULL;
    return false;
}

/* NULL if the clause has none, or its value is not known. */
static Term *count_in(const RaceQuery *race, const DirectiveClause *clause)
{
    if (!is_count(clause))
        return NULL;
    bool is_chunk = clause->name == OMPC_SCHEDULE || clause->name == OMPC_DIST_SCHEDULE;
    return is_chunk && race->scope ? race->scope->chunk : operand_value(race->query->state, clause->value);
}

static const DirectiveClause *void_count(const RaceQuery *race)
{
    const LoopQuery *query = race->query;
    for (unsigned i = 0; i < race->directive->clauses->len; i++) {
        Term *value = count_in(race, race->directive->clauses->pdata[i]);
        if (value && value->low < 1 &&
            is_impossible(query, term_less(query->terms, query->terms->no, value), query->terms->yes))
            return race->directive->clauses->pdata[i];
    }
    return NULL;
}

/* An alignment is a power of two, and what lies a few bytes into an object hardly has it (OpenMP 5.2, 5.11).
 */
static const Item *misaligned_item(const RaceQuery *race)
{
    State *state = race->query->state;
    for (unsigned i = 0; i < race->directive->items->len; i++) {
        const Item *item = race->directive->items->pdata[i];
        const Term *bytes =
            item->clause->name == OMPC_ALIGNED ? operand_value(state, item->clause->value) : NULL;
        if (!bytes || bytes->kind != TERM_CONSTANT)
            continue;
        Term *address = item->node->type->kind == TYPE_POINTER ? operand_value(state, item->node) : NULL;
        Location at = address ? location_at(state, address, NULL) : (Location){0};
        const Term *offset = base_object(at.base) ? location_offset(state, &at) : state->terms->no;
        if (bytes->value < 1 || (bytes->value & (bytes->value - 1)) ||
            (offset->kind == TERM_CONSTANT && offset->value % bytes->value != 0))
            return item;
    }
    return NULL;
}

/* The clauses' expressions must be defined, and their counts positive, for the values in sight and at each
 * call. */
static void check_clause_values(const RaceQuery *race)
{
    LoopQuery *query = race->query;
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    for (unsigned i = 0; i < race->directive->clauses->len; i++) {
        const DirectiveClause *clause = race->directive->clauses->pdata[i];
        if (!clause->value || clause->value->kind == NODE_OPAQUE ||
            (clause->name != OMPC_IF && !is_count(clause)))
            continue;
        g_ptr_array_add(operands, clause->value);
        Term *count = count_in(race, clause);
        if (!count)
            continue;
        Fault fault = {term_at_most(query->terms, count, query->terms->no), clause->value,
                       query_printf(query, "`%s` must be positive, and the values in sight do not make it so",
                                    query_text(query, clause->value)),
                       false};
        query->verdict.asks_callers |= fault_stays_open(query, fault) || count->low < 1;
    }
    check_operands(query, operands);
}

static bool reduces(const Scope *scope, const Object *original)
{
    for (unsigned i = 0; original && i < scope->copies->len; i++) {
        const Object *copy = scope->copies->pdata[i];
        if (copy->original == original && copy->sharing == SHARING_REDUCTION)
            return true;
    }
    return false;
}

/* A reduction's original is unspecified until the reduction is complete (OpenMP 5.2, 5.5.8). Even for one
 * thread, GCC writes over what the code stores there. */
static const Event *write_to_reduced(const RaceQuery *race)
{
    const GPtrArray *events = race->query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind != EVENT_WRITE || (event->sync.held && event->sync.held->kind == LOCK_REDUCTION))
            continue;
        for (const Scope *scope = event->sync.scope; scope; scope = scope->outer)
            if (scope->directive == race->directive && reduces(scope, base_object(event->at.base)))
                return event;
    }
    return NULL;
}

/* A team that the directive makes itself is running already, and is no fault. */
static const char *own_nesting_fault(const RaceQuery *race)
{
    State *state = race->query->state;
    if (!race->scope || (race->directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TASKLOOP)))
        return NULL;
    const Scope *own = state->scope;
    state->scope = race->scope->outer;
    const char *fault = nesting_fault(state, race->directive);
    state->scope = own;
    return fault;
}

void check_surroundings(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const Directive *unmodelled = find_unmodelled(query);
    const Event *missed = write_to_reduced(race);
    const char *fault = unmodelled ? unmodelled_part(unmodelled) : own_nesting_fault(race);
    if (fault)
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT, fault);
    else if (void_count(race))
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT,
                    query_printf(query, "`%s` must be positive, and here it is not",
                                 query_text(query, void_count(race)->value)));
    else if (misaligned_item(race))
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT,
                    query_printf(query, "`%s` does not seem to have the alignment that `aligned` promises",
                                 misaligned_item(race)->text));

    else if (missed)
        doubt_event(query, missed, REASON_MISSED_COPY,
                    query_printf(query, "`%s` reaches the original `%s`, and not the thread's copy",
                                 query_text(query, missed->site), base_object(missed->at.base)->name));
    check_clause_values(race);
    race->is_obscured |= fault != NULL;
    Flaw *flaw = take_flaw(race, RACE_NONE, NULL);
    if (flaw)
        flaw->spreads = true;
}
