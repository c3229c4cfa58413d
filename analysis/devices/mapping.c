#include "analysis/devices/mapping.h"

#include "analysis/dependence/exposed_reads.h"
#include "analysis/facts/liveness.h"
#include "analysis/races/region_copies.h"
#include "analysis/races/surroundings.h"
#include "analysis/threads/data_environment.h"
#include "analysis/threads/mappings.h"
#include "analysis/threads/operand.h"
#include "analysis/threads/team.h"
#include "analysis/witness/ordinary_inputs.h"
#include "analysis/witness/witness.h"

/* Bytes that the directive puts on the device. */
typedef struct {
    const Term *base;
    const Variable *variable; /* by which the clause names them */
    const char *text;
    Term *ends[2];  /* NULL for all that the base leads to */
    Modifier moves; /* MOD_TO, MOD_FROM, both or neither */
} Mapping;

typedef struct {
    RaceQuery race;
    const Region *region;
    GArray *mappings;
    bool is_at_call; /* then only the clauses are checked, against what the caller passes */
} MappingQuery;

static void doubt_mapping(RaceQuery *race, const Node *node, const char *message)
{
    query_doubt(race->query, node, REASON_MAPPING, message);
    take_flaw(race, RACE_NONE, NULL)->spreads = true;
}

/* Where the code in sight provides the data, nothing is left to assume of it. */
static bool has_data_in_sight(const LoopQuery *query)
{
    const Function *function = query->state->frame->function;
    return g_str_equal(function->name, "main") ||
           query->state->usage->functions[function->index].call_count > 0;
}

static bool overruns_array(const LoopQuery *query, const Mapping *mapping)
{
    const Object *object = base_object(mapping->base);
    const Type *type = object && object->variable ? object->variable->type : NULL;
    Term *bytes = type && type->size > 0 ? size_of(query->state, type) : object ? object->bytes : NULL;
    if (!bytes || !mapping->ends[1])
        return false;
    Term *fits = term_and(query->terms, term_at_most(query->terms, query->terms->no, mapping->ends[0]),
                          term_less(query->terms, mapping->ends[1], bytes));
    Term *has_bytes = term_at_most(query->terms, mapping->ends[0], mapping->ends[1]);
    return is_impossible(query, fits, has_bytes) && !is_impossible(query, has_bytes, query->terms->yes);
}

/* Of a reduction or a last value, the variable is mapped both ways (5.2, 17.2). */
static void add_item(MappingQuery *own, const Item *item)
{
    State *state = own->race.query->state;
    const DirectiveClause *clause = item->clause;
    const Variable *variable = item->node->variable;
    if (clause->name != OMPC_MAP && clause->name != OMPC_DEVICE_ADDRESS &&
        (clause->sharing != SHARING_REDUCTION || item->rank == 0))
        return;
    Mapping mapping = {.variable = variable,
                       .text = item->text,
                       .moves = clause->name == OMPC_MAP && clause->modifiers ? clause->modifiers
                                                                              : MOD_TO | MOD_FROM};
    Location at = location_of_object(state, object_of_variable(state, variable), variable->type);
    if (variable->type->kind == TYPE_POINTER && (item->rank > 0 || clause->name == OMPC_DEVICE_ADDRESS))
        at = location_at(state, memory_peek(state, &at), NULL);
    if (!is_plain_section(state, item) || !at.base ||
        (item->rank > 0 && !section_ends(state, item, mapping.ends))) {
        doubt_mapping(&own->race, own->region->statement,
                      query_printf(own->race.query, "the mapping of `%s` is not modelled", item->text));
        return;
    }
    for (unsigned i = 0; i < 2 && item->rank > 0; i++)
        mapping.ends[i] = term_add(state->terms, mapping.ends[i], location_offset(state, &at));
    if (clause->name != OMPC_MAP)
        mapping.ends[0] = mapping.ends[1] = NULL;
    mapping.base = at.base;
    if (clause->name == OMPC_DEVICE_ADDRESS && base_object(at.base))
        doubt_mapping(&own->race, own->region->statement,
                      query_printf(own->race.query, "`%s` may be memory of the host, and not of the device",
                                   item->text));
    else if (overruns_array(own->race.query, &mapping))
        doubt_mapping(&own->race, own->region->statement,
                      query_printf(own->race.query, "%s goes past the end of the array, or begins before it",
                                   item->text));
    g_array_append_val(own->mappings, mapping);
}

static void add_items(MappingQuery *own)
{
    const GPtrArray *items = own->race.directive->items;
    for (unsigned i = 0; i < items->len; i++)
        add_item(own, items->pdata[i]);
}

static Term *leaves_section(Terms *terms, const Access *access, const Mapping *mapping)
{
    if (!mapping->ends[0])
        return terms->no;
    if (access->event->at.size < 0)
        return terms->yes;
    return term_or(
        terms, term_less(terms, access->offset, mapping->ends[0]),
        term_less(terms, mapping->ends[1], term_plus(terms, access->offset, access->event->at.size - 1)));
}

/* The mapping that holds the access, or else some mapping of its base; NULL if there is none. */
static const Mapping *check_section(MappingQuery *own, const Access *access)
{
    LoopQuery *query = own->race.query;
    Terms *terms = query->terms;
    const Event *event = access->event;
    const Mapping *found = NULL;
    Term *happens = term_given(terms, event->guard, query->iteration->entry), *outside = terms->yes;
    for (unsigned i = 0; i < own->mappings->len; i++) {
        const Mapping *mapping = &g_array_index(own->mappings, Mapping, i);
        if (mapping->base != event->at.base)
            continue;
        if (is_impossible(query, leaves_section(terms, access, mapping), happens))
            return mapping;
        outside = term_and(terms, outside, leaves_section(terms, access, mapping));
        found = found ? found : mapping;
    }
    if (found && !has_data_in_sight(query) &&
        (term_find(terms, outside, is_varying_entry, query) ||
         (rests_on_parameters(query, outside) && !really_happens(query, term_and(terms, happens, outside)))))
        query_assume(query, ASSUME_WITHIN_SECTION, found->text);
    else if (found)
        doubt_mapping(&own->race, event->site,
                      query_printf(query, "`%s` may lie outside of %s, which is all that the device has",
                                   query_text(query, event->node), found->text));
    return found;
}

static bool may_read_old(const LoopQuery *query, const Group *group, const Access *read)
{
    return !group->is_written || !is_impossible(query, is_uncovered(query, group, read, OVER), read->guard);
}

/* What the region does not set comes back undefined. */
static bool fills(const LoopQuery *query, const Group *group, const Mapping *mapping)
{
    Terms *terms = query->terms;
    const Access *write = first_access(group, true);
    Term *first = mapping->ends[0] ? mapping->ends[0] : terms->no;
    Term *last = mapping->ends[1] ? mapping->ends[1]
                                  : term_plus(terms, size_of(query->state, mapping->variable->type), -1);
    if (!write || write->event->at.size <= 0)
        return false;
    Term *element =
        term_intern(terms, (Term){.kind = TERM_COUNTER, .data = mapping, .high = type_highest(&type_int)});
    Event end = {.at = write->event->at,
                 .guard = query->terms->yes,
                 .iteration = query->iteration,
                 .order = G_MAXUINT};
    Access any = {.event = &end, .offset = term_add(terms, first, term_scale(terms, element, end.at.size))};
    any.guard = term_and(terms, term_given(terms, query->iteration->guard, query->iteration->entry),
                         term_at_most(terms, any.offset, last));
    return !may_read_old(query, group, &any);
}

static bool may_be_read_in_sight(const LoopQuery *query, const Variable *variable)
{
    const Usage *usage = query->state->usage;
    const Function *function = query->state->frame->function;
    bool is_read = reader_after(usage, query->loop, variable) != NULL;
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++)
        is_read |= !node_contains(function->body, variable->uses->pdata[i]) && !variable_is_local(variable);
    return is_read || (variable->storage == STORAGE_PARAMETER && variable->type->kind == TYPE_POINTER &&
                       usage->functions[function->index].call_count > 0);
}

static void check_result(RaceQuery *race, const Group *group, const Mapping *mapping, const Event *write)
{
    LoopQuery *query = race->query;
    const Variable *variable = group->object ? group->object->variable : NULL;
    if (variable && !is_live_after(query->state->usage, query->loop, variable))
        return;
    bool is_exposed =
        variable && variable_is_local(variable); /* as it is live, though nothing reads it by name */
    if (is_exposed || (!variable && has_data_in_sight(query)) ||
        may_be_read_in_sight(query, mapping->variable) || (variable && may_be_read_in_sight(query, variable)))
        doubt_mapping(
            race, write->site,
            query_printf(query, "what the device writes to %s does not come back, and the host may read it",
                         mapping->text));
    else if (!variable || !(query->state->usage->is_sealed || variable->storage == STORAGE_STATIC) ||
             query->state->usage->variables[variable->index].is_exposed)
        query_assume(query, ASSUME_DEVICE_VALUE_UNUSED, mapping->text);
}

static void check_access(RaceQuery *race, const Group *group, const Access *access, const Mapping *mapping)
{
    LoopQuery *query = race->query;
    if (access->is_write && !(mapping->moves & MOD_FROM))
        check_result(race, group, mapping, access->event);
    const Type *type = access->event->at.type;
    if (access->is_write && (mapping->moves & MOD_FROM) && type && type->kind == TYPE_POINTER &&
        access->event->value != query->terms->no)
        doubt_mapping(race, access->event->site,
                      query_printf(query,
                                   "an address on the device comes back in %s, and the host cannot use it",
                                   mapping->text));
    if (!(mapping->moves & MOD_TO) &&
        (access->is_write ? access->event->is_partial : may_read_old(query, group, access)))
        doubt_mapping(race, access->event->site,
                      query_printf(query,
                                   "the device may need the host's value of %s, which is not copied to it",
                                   mapping->text));
}

static bool is_on_host(const LoopQuery *query, const Group *group)
{
    const Object *object = group->object;
    return !is_iteration_local(query, group->base) &&
           !(object && (object->hidden != STATE_NONE ||
                        (object->is_constant && (!object->variable || object->variable->type->is_const))));
}

static void check_group(MappingQuery *own, const Group *group)
{
    RaceQuery *race = &own->race;
    LoopQuery *query = race->query;
    const Variable *variable = group->object ? group->object->variable : NULL;
    if (group->object && group->object->owner && group->object->owner->constructs == OMP_TARGET)
        check_region_copy(race, group);
    if (!is_on_host(query, group))
        return;
    const Event *first = ((const Access *)group->accesses->pdata[0])->event;
    bool is_in_clause = first->node->kind == NODE_VARIABLE && first->frame == query->target.frame;
    bool is_named = variable && (is_in_clause || node_mentions(query->loop, variable));
    bool is_copied = is_named && is_copied_to_device(race->directive, variable);
    if (keeps_data_on_device(query->state->program) &&
        (!is_copied || is_declared_on_device(query->state->program, variable)))
        return;
    Mapping implicit = {group->base,
                        variable,
                        variable ? variable->name : NULL,
                        {NULL},
                        is_copied ? MOD_TO : MOD_TO | MOD_FROM};
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        const Mapping *mapping = access->is_repeat || !access->offset ? NULL : check_section(own, access);
        if (!access->is_repeat && (mapping || is_named))
            check_access(race, group, access, mapping ? mapping : &implicit);
        else if (!access->is_repeat && (group->object || !access->offset || has_data_in_sight(query)))
            doubt_mapping(race, access->event->site,
                          query_printf(query, "no clause maps `%s` to the device",
                                       query_text(query, access->event->node)));
        else if (!access->is_repeat)
            query_assume(query, ASSUME_ON_DEVICE, query_text(query, access->event->node));
    }
}

static void check_returned(MappingQuery *own, const Mapping *mapping)
{
    LoopQuery *query = own->race.query;
    if (mapping->moves != MOD_FROM || keeps_data_on_device(query->state->program))
        return;
    for (unsigned i = 0; i < query->groups->len; i++) {
        const Group *group = query->groups->pdata[i];
        if (group->base == mapping->base && fills(query, group, mapping))
            return;
    }
    doubt_mapping(&own->race, query->loop,
                  query_printf(query,
                               "all of %s comes back from the device, which may not have set all of it",
                               mapping->text));
}

/* A team or a loop in the region answers for its own obstacles. */
static void check_serial_obstacles(RaceQuery *race)
{
    const GPtrArray *events = race->query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_OBSTACLE && event->code != REASON_MAY_STOP && event->code != REASON_TASK &&
            event->code != REASON_VOLATILE &&
            !is_within(event, OMP_PARALLEL | OMP_TEAMS | OMP_ANY_LOOP, race->query->state->scope)) {
            record_doubt(race, event->code, event, event->message)->spreads = true;
            return;
        }
    }
}

static void query_mapping(LoopQuery *query, void *data)
{
    MappingQuery *own = data;
    RaceQuery *race = &own->race;
    race->query = query;
    race->team = run_region(query->state, own->region);
    if (race->team)
        query->iteration = race->team->iteration;
    if (race->team && own->is_at_call) {
        add_items(own);
    } else if (race->team) {
        check_surroundings(race);
        check_serial_obstacles(race);
        if (query->state->team)
            doubt_mapping(race, query->loop, "several threads may map the same data at once");
        add_items(own);
        gather_groups(query);
        for (unsigned i = 0; i < query->groups->len && race->result->flaws->len == 0; i++)
            check_group(own, query->groups->pdata[i]);
        for (unsigned i = 0; i < own->mappings->len && race->result->flaws->len == 0; i++)
            check_returned(own, &g_array_index(own->mappings, Mapping, i));
    }
    close_race_query(race);
}

void check_mapping(State *state, const Region *region, DirectiveResult *result)
{
    g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
    MappingQuery own = {
        {.result = result, .directive = region->directive}, region, mappings, state->frame->caller != NULL};
    run_query(state, region->statement, query_mapping, &own);
}
