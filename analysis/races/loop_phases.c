#include "analysis/races/loop_phases.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/dependence/verdict.h"
#include "analysis/memory/alias.h"

static const Event *scan_of(const LoopQuery *query)
{
    for (unsigned i = 0; i < query->target.events->len; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_CONSTRUCT && event->sync.scope->directive->constructs == OMP_SCAN)
            return event;
    }
    return NULL;
}

static bool is_body_access(const LoopQuery *query, const Event *event)
{
    return event->kind <= EVENT_WRITE && node_contains(query->loop->children[LOOP_BODY], event->site);
}

/* A private copy that the second phase sets before it reads takes nothing from the first. */
static bool is_set_anew(const RaceQuery *race, const Event *scan, const Event *later)
{
    const LoopQuery *query = race->query;
    const Object *object = base_object(later->at.base);
    for (unsigned i = scan->order; object && object->owner == race->directive && i <= later->order; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_WRITE && event->at.address == later->at.address &&
            term_given(query->terms, event->guard, later->guard) == query->terms->yes)
            return true;
    }
    return false;
}

static const Event *dependence_on_first_phase(const RaceQuery *race, const Event *scan, const Event *later)
{
    const LoopQuery *query = race->query;
    for (unsigned i = 0; i < scan->order; i++) {
        const Event *earlier = query->target.events->pdata[i];
        if (is_body_access(query, earlier) &&
            (earlier->kind == EVENT_WRITE ||
             (later->kind == EVENT_WRITE && earlier->at.address != later->at.address)) &&
            earlier->at.base == later->at.base &&
            relation(query->state, &earlier->at, &later->at, true) != RELATION_APART &&
            !is_set_anew(race, scan, later))
            return earlier;
    }
    return NULL;
}

void check_scan_phases(RaceQuery *race)
{
    const LoopQuery *query = race->query;
    const Event *scan = scan_of(query);
    for (unsigned i = 0; scan && i < query->target.events->len; i++) {
        const Event *event = query->target.events->pdata[i];
        const Object *object = base_object(event->at.base);
        bool is_prefix = object && object->variable && is_iteration_local(query, event->at.base) &&
                         directive_item(race->directive, object->variable, SHARING_REDUCTION);
        if (event->kind == EVENT_WRITE && is_prefix)
            record_doubt(race, REASON_UNCLEAR_REDUCTION, event,
                         query_printf(query, "the scan phase may only read `%s`", object->name));
        else if (i > scan->order && is_body_access(query, event) &&
                 dependence_on_first_phase(race, scan, event))
            record_doubt(race, REASON_MAY_CARRY, event,
                         query_printf(query,
                                      "`%s` passes from one side of `omp scan` to the other, and the two may "
                                      "run as separate loops",
                                      query_text(query, event->node)));
    }
}

static bool is_in_header(const Directive *directive, const Node *node)
{
    for (unsigned level = 0; directive_loop(directive, level); level++)
        if (node_contains(directive_loop(directive, level), node) &&
            !node_contains(directive_loop(directive, level)->children[LOOP_BODY], node))
            return true;
    return false;
}

/* Of one that is declared between the loops, and is no counter. */
static bool is_intervening_variable(const Directive *directive, const Event *event)
{
    const Object *object = base_object(event->at.base);
    const Node *declaration = object && object->variable ? object->variable->declaration : NULL;
    return declaration && object->is_automatic && node_contains(directive->statement, declaration) &&
           !is_in_header(directive, declaration) &&
           !node_contains(directive_loop(directive, directive->collapsed - 1), declaration);
}

static bool is_counter_around(const Directive *directive, const Event *event)
{
    const Object *object = base_object(event->at.base);
    for (unsigned level = 0; object && directive_loop(directive, level); level++)
        if (loop_counter(directive_loop(directive, level)) == object->variable)
            return node_contains(directive_loop(directive, level), event->site);
    return false;
}

static bool may_repeat(const LoopQuery *query, const Directive *directive, const Event *event)
{
    bool is_own = is_intervening_variable(directive, event);
    if (is_in_header(directive, event->site))
        return !is_own;
    if (node_contains(directive_loop(directive, directive->collapsed - 1), event->site))
        return !is_own || event->kind == EVENT_READ;
    if (event->kind > EVENT_WRITE || is_own ||
        (event->frame != query->target.frame && is_iteration_local(query, event->at.base) &&
         base_object(event->at.base)->is_automatic))
        return event->kind != EVENT_CONSTRUCT &&
               (!is_own || event->kind == EVENT_READ ||
                event->site->first < directive_loop(directive, directive->collapsed - 1)->first);
    return event->kind == EVENT_READ &&
           (is_counter_around(directive, event) || !is_written_in_loop(query, &event->at, G_MAXUINT));
}

void check_intervening_code(const RaceQuery *race)
{
    LoopQuery *query = race->query;
    const Directive *directive = race->directive;
    for (unsigned i = 0; race->is_outermost && directive->collapsed > 1 && i < query->target.events->len;
         i++) {
        const Event *event = query->target.events->pdata[i];
        bool may_skip =
            event->iteration->node == directive_loop(directive, directive->collapsed - 1) &&
            event->iteration->outer->node == directive_loop(directive, directive->collapsed - 2) &&
            term_given(query->terms, event->iteration->entry, event->iteration->outer->guard) !=
                query->terms->yes;
        if (may_skip || !may_repeat(query, directive, event)) {
            query_doubt(
                query, event->site, REASON_UNMODELLED_CONSTRUCT,
                "code between collapsed loops may run more than once, and this may then do otherwise");
            return;
        }
    }
}
