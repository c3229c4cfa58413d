#include "analysis/devices/flows.h"

#include "analysis/dependence/verdict.h"
#include "analysis/devices/flow_query.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/tasks/trial.h"
#include "analysis/threads/mappings.h"
#include "analysis/threads/team.h"

void blame(FlowQuery *own, Flaw *flaw, const Directive *directive, const Section *repaired)
{
    flaw->spreads = true;
    void *const *directives =
        own->race.query->state->program->directives->pdata; /* a leaf's ends with the query */
    bool has_map = repaired && repaired->item && repaired->item->clause->name == OMPC_MAP &&
                   !repaired->directive->stands_alone;
    g_array_append_vals(own->blames,
                        &(Blame){flaw, directive ? directives[directive->index] : NULL,
                                 has_map ? directives[repaired->directive->index] : NULL,
                                 has_map ? repaired->item : NULL},
                        1);
}

void doubt_flow(FlowQuery *own, const Directive *directive, const Event *event, const char *message)
{
    blame(own, record_doubt(&own->race, REASON_MAPPING, event, message), directive, NULL);
}

const Section *allocation_of(const Section *section)
{
    return section->allocation ? section->allocation : section;
}

bool is_callers(const FlowQuery *own, const Term *base)
{
    const Object *object = base_object(base);
    return !own->is_main && !(object && (object->is_automatic || object->bytes));
}

static bool leaves_data_alone(ReasonCode code)
{
    static const ReasonCode harmless[] = {
        REASON_MAY_STOP,         REASON_TASK,          REASON_VOLATILE,
        REASON_MAY_INPUT_OUTPUT, REASON_CLOCK,         REASON_MAY_HIDDEN_STATE,
        REASON_WAITING_LOOP,     REASON_TANGLED_LOCKS, REASON_THREAD_LOCAL};
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        if (code == harmless[i])
            return true;
    return false;
}

/* touches.c has the calls of unknown functions, unless they are OpenMP's own, or may be the file's. */
static void check_obstacle(FlowQuery *own, const Event *event)
{
    if (leaves_data_alone(event->code) ||
        (event->code == REASON_UNKNOWN_CALL && event->callee &&
         !g_str_has_prefix(event->callee->name, "omp_") && !target_around(event)))
        return;
    own->race.is_obscured = true;
    blame(own, record_doubt(&own->race, event->code, event, event->message), NULL, NULL);
}

static const char *device_of(const LoopQuery *query, const Directive *directive)
{
    const DirectiveClause *clause = directive_clause(directive, OMPC_DEVICE);
    return clause ? (clause->value && node_bare(clause->value)->kind == NODE_INTEGER
                         ? query_text(query, clause->value)
                         : NULL)
                  : "";
}

static void note_directive(FlowQuery *own, const Event *event)
{
    const LoopQuery *query = own->race.query;
    const Directive *directive =
        query->state->program->directives->pdata[event->sync.scope->directive->index];
    const char *device = device_of(query, directive), *fault = NULL;
    bool is_new = !g_ptr_array_find(own->seen, directive, NULL);
    if (is_new &&
        (own->seen->len > 0 ? !device || g_strcmp0(device, device_of(query, own->seen->pdata[0])) != 0
                            : !device && !(directive->constructs & OMP_TARGET)))
        fault = "which device has which data is not followed";
    for (const Scope *scope = event->sync.scope->outer; scope; scope = scope->outer)
        if (scope->directive->index != directive->index &&
            (scope->directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TASKLOOP)))
            fault = "several threads may map the same data at once";
    if (is_new)
        g_ptr_array_add(own->seen, (void *)directive);
    own->race.is_obscured |= fault != NULL;
    if (fault)
        doubt_flow(own, NULL, event, fault);
}

/* Why data may move in other ways than the clauses say, or NULL. */
static const char *declared_fault(const Directive *directive)
{
    if (g_strcmp0(directive->name, "requires") == 0)
        return has_name(directive->expanded, "unified_shared_memory") ||
                       has_name(directive->expanded, "self_maps")
                   ? "memory that the host shares with the device is not modelled"
                   : NULL;
    if (!directive->is_declarative || !(directive->constructs & OMP_DEVICE_DATA))
        return NULL;
    if (has_name(directive->expanded, "local") || has_name(directive->expanded, "link"))
        return "a variable that is local to the device, or linked to it, is not modelled";
    return g_str_equal(directive->name, "declare mapper") ? "what a mapper moves is not followed"
                                                          : unmodelled_part(directive);
}

static void check_declarations(FlowQuery *own)
{
    LoopQuery *query = own->race.query;
    const GPtrArray *directives = query->state->program->directives;
    for (unsigned i = 0; i < directives->len; i++) {
        const char *fault = declared_fault(directives->pdata[i]);
        if (!fault)
            continue;
        own->race.is_obscured = true;
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT, fault);
        blame(own, take_flaw(&own->race, RACE_NONE, NULL), NULL, NULL);
    }
}

static void add_base(GPtrArray *bases, const Section *section)
{
    if (!g_ptr_array_find(bases, address_base(section->address), NULL))
        g_ptr_array_add(bases, address_base(section->address));
}

static void check_events(FlowQuery *own, GPtrArray *bases)
{
    const GPtrArray *events = own->race.query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Scope *target = event->kind == EVENT_CONSTRUCT ? target_around(event) : NULL;
        if (event->kind == EVENT_OBSTACLE)
            check_obstacle(own, event);
        if (event->kind == EVENT_CONSTRUCT &&
            (event->sync.scope->directive->constructs & (OMP_TARGET | OMP_DEVICE_DATA)))
            note_directive(own, event);
        if (event->kind == EVENT_TRANSFER)
            add_base(bases, event->transfer->section);
        for (unsigned j = 0; target && target->sections && j < target->sections->len; j++)
            add_base(bases, target->sections->pdata[j]);
        check_presence(own, event);
    }
}

static void run_function(State *state, const void *data)
{
    const FlowQuery *own = data;
    g_ptr_array_set_size(state->target->entered, 0);
    map_declared_variables(state);
    own->region->work(state, own->region->data);
}

static void query_flows(LoopQuery *query, void *data)
{
    FlowQuery *own = data;
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    own->race.query = query;
    own->is_main = g_str_equal(first_function(query)->name, "main");
    query->target.entered = arena_list(query->state->arena);
    own->race.team =
        run_region(query->state, &(Region){NULL, OMP_TARGET, own->region->statement, run_function, own});
    if (own->race.team) {
        query->iteration = own->race.team->iteration;
        check_declarations(own);
        check_events(own, bases);
    }
    for (unsigned i = 0; i < bases->len && query->state->fuel >= 0; i++) {
        g_autoptr(GArray) touches = touches_of(own, bases->pdata[i]);
        if (is_callers(own, bases->pdata[i]))
            query_assume(query, ASSUME_SAME_MAPPINGS, first_function(query)->name);
        check_stale_reads(own, bases->pdata[i], touches);
        own->race.checked = query->state->fuel >= 0 ? own->race.result->flaws->len : own->race.checked;
    }
    close_race_query(&own->race);
}

typedef struct {
    State *state;
    const Region *region;
} Rerun;

static void run_again(DirectiveResult *result, void *data)
{
    const Rerun *rerun = data;
    g_autoptr(GArray) blames = g_array_new(FALSE, FALSE, sizeof(Blame));
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    run_query(rerun->state, rerun->region->statement, query_flows,
              &(FlowQuery){{.result = result}, rerun->region, blames, seen, false});
}

static void try_both_ways(const Trial *trial, const Blame *blame)
{
    DirectiveClause clause = {
        .name = OMPC_MAP, .modifiers = MOD_TO | MOD_FROM, .modifier = "", .argument = ""};
    Item item = *blame->item;
    item.clause = &clause;
    try_clause(trial, blame->flaw, blame->repaired, item,
               arena_printf(trial->program->arena, "map(tofrom: %s)", item.text));
}

static const Blame *blame_for(const GArray *blames, const Flaw *flaw)
{
    for (unsigned i = 0; i < blames->len; i++)
        if (g_array_index(blames, Blame, i).flaw == flaw)
            return &g_array_index(blames, Blame, i);
    return NULL;
}

bool check_flows(State *state, const Region *region, DirectiveResult *results)
{
    g_autoptr(GArray) blames = g_array_new(FALSE, FALSE, sizeof(Blame));
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    DirectiveResult found = result_new(state->program);
    FlowQuery own = {{.result = &found}, region, blames, seen, false};
    run_query(state, region->statement, query_flows, &own);
    for (unsigned i = 0; i < found.flaws->len; i++) {
        Flaw *flaw = found.flaws->pdata[i];
        const Blame *blame = blame_for(blames, flaw);
        if (blame && blame->repaired)
            try_both_ways(&(Trial){state->program, &found, run_again, &(Rerun){state, region}}, blame);
        for (unsigned j = 0; j < seen->len; j++) {
            const Directive *directive = seen->pdata[j];
            if (!blame || !blame->directive || blame->directive == directive)
                result_add(&results[directive->index], flaw);
        }
    }
    for (unsigned i = 0; i < seen->len; i++)
        results[((const Directive *)seen->pdata[i])->index].is_judged = true;
    return own.race.team && !own.race.is_obscured;
}
