#include "analysis/effects/call_summary.h"

#include "analysis/control/iteration.h"
#include "analysis/effects/libc_call.h"
#include "analysis/effects/streams.h"
#include "analysis/effects/task_recursion.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/memory/access.h"
#include "analysis/memory/thread_errno.h"

enum { MAX_ALTERNATIVES = 16 };

/* An effect, on memory as the caller knows it. */
typedef struct {
    Location at;
    const Effect *effect;
} Touch;

typedef struct {
    State *state;
    const Function *function;
    const Node *call;
    Term **arguments;
    const ModRef *mod_ref;
    GArray *touches;
    bool is_made; /* so the pointers that it follows are read */
    Term *fresh;  /* its result, if that is new memory; or NULL */
    bool is_task_recursion;
} Summarised;

static void add_anywhere(Summarised *own, const Effect *effect)
{
    Touch touch = {location_anywhere(false), effect};
    touch.at.type = effect->type;
    g_array_append_val(own->touches, touch);
}

/* Follows the effect's pointers from the one of this step on. */
static void add_touches(Summarised *own, const Effect *effect, Term *pointer, unsigned step)
{
    State *state = own->state;
    Terms *terms = state->terms;
    Term *base = address_base(pointer);
    const Area *area = &effect->area;
    if (base && base->kind == TERM_SELECT && base->pieces <= MAX_ALTERNATIVES) {
        for (unsigned i = 1; i <= 2; i++)
            if (base->operands[i] != terms->no)
                add_touches(own, effect,
                            term_add(terms, term_subtract(terms, pointer, base), base->operands[i]), step);
    } else if (!base || base->kind == TERM_SELECT) {
        if (pointer != terms->no)
            add_anywhere(own, effect);
    } else if (step < area->load_count) {
        Location at =
            location_at(state, term_plus(terms, pointer, area->offsets[step]), area->loads[step]->type);
        if (!at.type || at.type->kind != TYPE_POINTER)
            at = location_at(state, term_plus(terms, pointer, area->offsets[step]), &type_address);
        add_touches(own, effect,
                    own->is_made ? access_read(state, &at, area->loads[step]) : memory_peek(state, &at),
                    step + 1);
    } else if (!(base_object(base) && base_object(base)->is_constant && effect->is_write)) {
        Touch touch = {location_at(state, term_plus(terms, pointer, MAX(effect->offset, 0)), effect->type),
                       effect};
        if (effect->offset == ANY_OFFSET) {
            touch.at = location_spread(touch.at);
            touch.at.low = -UNBOUNDED;
            touch.at.high = UNBOUNDED;
        }
        g_array_append_val(own->touches, touch);
    }
}

static void find_touches(Summarised *own)
{
    unsigned named = own->function->parameters->len, count = own->call->count - 1;
    for (unsigned i = 0; i < own->mod_ref->effects->len; i++) {
        const Effect *effect = own->mod_ref->effects->pdata[i];
        const Area *area = &effect->area;
        if (!effect->is_write && !(own->is_made && own->state->target))
            continue;
        if (area->kind == AREA_VARIABLE)
            add_touches(own, effect, object_of_variable(own->state, area->variable)->address, 0);
        else if (area->kind != AREA_ARGUMENT || count < named)
            add_anywhere(own, effect);
        else if (area->argument < named)
            add_touches(own, effect, own->arguments[area->argument], 0);
        for (unsigned j = named; area->kind == AREA_ARGUMENT && area->argument == named && j < count; j++)
            if (own->call->children[j + 1]->type->element)
                add_touches(own, effect, own->arguments[j], 0);
    }
}

GPtrArray *summary_writes(State *state, const Function *function, const Node *call, Term **arguments)
{
    g_autoptr(GArray) touches = g_array_new(FALSE, FALSE, sizeof(Touch));
    const ModRef *mod_ref = usage_mod_ref(state->usage, function);
    find_touches(&(Summarised){state, function, call, arguments, mod_ref, touches, false, NULL, false});
    GPtrArray *writes = arena_list(state->arena);
    Location at = location_anywhere(mod_ref->is_opaque);
    if (mod_ref->is_opaque || mod_ref->has_effects || mod_ref->uses_streams)
        add_location(state, writes, &at);
    for (unsigned i = 0; i < touches->len; i++)
        add_location(state, writes, &g_array_index(touches, Touch, i).at);
    for (unsigned i = 0; i < mod_ref->writes->len; i++) {
        at = location_of_variable(state, mod_ref->writes->pdata[i]);
        add_location(state, writes, &at);
    }
    return writes;
}

/* Its location lets the obstacle be lifted, should the accesses to that object be bounded in another way. */
static void record_side_effects(const Summarised *own, const Location *at)
{
    State *state = own->state;
    unsigned first = state->target ? state->target->events->len : 0;
    record_obstacle(state, own->call, REASON_COMPLEX_CALL,
                    "`%s` has side effects, and is too large, recursive or irregular to follow",
                    own->function->name);
    if (state->target && state->target->events->len > first && at)
        ((Event *)state->target->events->pdata[first])->at = *at;
    if (state->target)
        state->target->has_unseen_writes = true;
}

/* Whether all iterations, and all threads, have the same object there. */
static bool is_common(const State *state, const Term *base)
{
    return base->depth < MIN(state->target->depth, state->team ? state->team->iteration->depth : G_MAXUINT);
}

static void make_access(const Summarised *own, const Location *at, const Node *node, bool is_write)
{
    State *state = own->state;
    if (!at->base && is_write)
        record_side_effects(own, NULL);
    if (state->target && at->base && is_write && at->size < 0 && is_common(state, at->base))
        record_side_effects(own, at);
    const Object *object = base_object(at->base);
    if (state->target && is_write && object && object->variable && (object->owner || at->is_named))
        state->target->has_unseen_writes = true;
    Event *event =
        at->base || !is_write ? record_event(state, is_write ? EVENT_WRITE : EVENT_READ, node) : NULL;
    if (event) {
        event->at = *at;
        event->is_partial = is_write;
    }
    if (event && at->base && !is_write)
        record_reread(state, at, state->terms->no);
}

/* Before the judged loop, another file's code is free to choose values if they may come from input, or from
 * code that is not in sight. */
static bool chooses_values(const Summarised *own)
{
    return own->function->is_imported && !own->state->target &&
           (own->mod_ref->is_opaque || own->mod_ref->has_effects);
}

static bool may_keep_result(const Summarised *own)
{
    for (unsigned i = 0; own->fresh && i < own->mod_ref->kept->len; i++)
        if (((const Area *)own->mod_ref->kept->pdata[i])->kind == AREA_FRESH)
            return true;
    return false;
}

/* What an allocator stores in unknown places is its own bookkeeping. */
static bool serves_allocator(const Summarised *own)
{
    for (const Frame *frame = own->state->frame; frame->caller; frame = frame->caller)
        if (is_allocator(frame->function, usage_mod_ref(own->state->usage, frame->function)))
            return true;
    return is_allocator(own->function, own->mod_ref);
}

/* A pointer that may be set to the result shows it, so that the two are not assumed to lie apart. */
static void forget(const Summarised *own, Location at, bool is_input)
{
    State *state = own->state;
    Term *value = NULL;
    if (at.size > 0 && at.type && at.type->kind == TYPE_POINTER && may_keep_result(own))
        value =
            term_select(state->terms, term_truth(state->terms, state_fresh(state, TERM_OPAQUE, &type_truth)),
                        own->fresh, state_fresh(state, TERM_OPAQUE, at.type));
    Store *store = memory_put(state, &at, value);
    store->is_input = is_input;
    store->is_incidental = !is_input && !at.base && !state->target && serves_allocator(own);
}

/* None of the accesses is sure to happen, so they are made under a condition that no witness can choose. */
static void make_accesses(Summarised *own)
{
    State *state = own->state;
    const ModRef *mod_ref = own->mod_ref;
    Term *guard = state->guard;
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    if (state->target)
        state->guard = term_and(state->terms, guard,
                                term_truth(state->terms, state_fresh(state, TERM_OPAQUE, &type_truth)));
    if (!own->is_task_recursion || !touch_tree(state, own->function, own->call, own->arguments))
        find_touches(own);
    for (unsigned i = 0; i < mod_ref->writes->len && own->is_task_recursion; i++) {
        Location at = location_of_variable(state, mod_ref->writes->pdata[i]);
        make_access(own, &at, own->call, true);
    }
    for (unsigned i = 0; i < mod_ref->reads->len && state->target; i++) {
        Location at = location_of_variable(state, mod_ref->reads->pdata[i]);
        make_access(own, &at, own->call, false);
    }
    for (unsigned is_write = 0; is_write < 2; is_write++) {
        for (unsigned i = 0; i < own->touches->len; i++) {
            const Touch *touch = &g_array_index(own->touches, Touch, i);
            if (touch->effect->is_write == is_write)
                make_access(own, &touch->at, own->call, is_write);
            if (touch->effect->is_write && is_write)
                add_location(state, writes, &touch->at);
        }
    }
    state->guard = guard;
    for (unsigned i = 0; i < writes->len; i++)
        forget(own, *(const Location *)writes->pdata[i], chooses_values(own));
}

/* What the function stores by name is its own doing, such as a flag that says that a table is filled. */
static void forget_variables(const Summarised *own)
{
    for (unsigned i = 0; i < own->mod_ref->writes->len; i++) {
        const Variable *variable = own->mod_ref->writes->pdata[i];
        Location at = location_of_variable(own->state, variable);
        forget(own,
               variable->type->kind == TYPE_POINTER ? location_at(own->state, at.address, variable->type)
                                                    : at,
               false);
    }
}

/* The event is that of the library's call within, as if the function had been run. */
static void make_output(const Summarised *own)
{
    State *state = own->state;
    const ModRef *mod_ref = own->mod_ref;
    Term *guard = state->guard;
    state->guard =
        term_and(state->terms, guard, term_truth(state->terms, state_fresh(state, TERM_OPAQUE, &type_truth)));
    Event *event =
        library_of_call(mod_ref->output) ? record_event(state, EVENT_WRITE, mod_ref->output) : NULL;
    state->guard = guard;
    if (!event) {
        record_side_effects(own, NULL);
        return;
    }
    event->at = location_of_object(state, object_of_hidden_state(state, STATE_STREAMS), NULL);
    event->is_partial = true;
    event->site = state->frame == state->target->frame ? own->call : event->site;
}

static void make_other_effects(const Summarised *own)
{
    State *state = own->state;
    const ModRef *mod_ref = own->mod_ref;
    if (mod_ref->unseen)
        record_absence(state, own->call, mod_ref->unseen);
    else if (mod_ref->is_opaque || mod_ref->has_effects ||
             (!own->is_task_recursion &&
              (mod_ref->writes->len > 0 || (mod_ref->has_directives && state->threads))))
        record_side_effects(own, NULL);
    if (mod_ref->is_opaque)
        access_anything(state, true)->is_input = chooses_values(own);
    if (mod_ref->has_effects || mod_ref->output)
        use_stream(state, own->call,
                   mod_ref->uses_streams ? state_fresh(state, TERM_OPAQUE, &type_address) : NULL);
    if (mod_ref->output && state->target && state->guard != state->terms->no)
        make_output(own);
    if (mod_ref->sets_errno)
        errno_may_be_set(state, own->call);
    if (mod_ref->assertion)
        record_event(state, EVENT_ASSERTION, own->call);
    if (mod_ref->exception && state->target)
        note_exception(state, own->call);
    if (mod_ref->stop && state->target) {
        Term *guard = state->guard;
        stop_program(state, own->call, own->function);
        state->guard = guard;
    }
}

/* The result, unless it is new memory. */
static Term *result_of(const Summarised *own, Term *applied)
{
    State *state = own->state;
    const ModRef *mod_ref = own->mod_ref;
    const Type *type = own->call->type;
    const Area *only = mod_ref->results->len == 1 ? mod_ref->results->pdata[0] : NULL;
    if (!mod_ref->is_opaque && is_self_contained(mod_ref) && type->kind != TYPE_POINTER)
        return applied;
    if (type->kind == TYPE_POINTER && only && only->kind == AREA_ARGUMENT && only->load_count == 0 &&
        only->argument < MIN(own->function->parameters->len, own->call->count - 1) &&
        address_base(own->arguments[only->argument]))
        return term_select(state->terms, term_truth(state->terms, state_derived(state, &type_truth, applied)),
                           term_add(state->terms, own->arguments[only->argument],
                                    state_derived(state, &type_offset, applied)),
                           state->terms->no);
    return chooses_values(own) ? state_fresh(state, TERM_INPUT, type) : state_derived(state, type, applied);
}

Term *call_by_summary(State *state, const Function *function, const Node *call, Term **arguments)
{
    g_autoptr(GArray) touches = g_array_new(FALSE, FALSE, sizeof(Touch));
    const ModRef *mod_ref = usage_mod_ref(state->usage, function);
    Summarised own = {state,     function, call,
                      arguments, mod_ref,  touches,
                      true,      NULL,     task_recursion_depth(state, function) > 0};
    Term *applied = term_apply(state->terms, APPLY_CALL, call->type, function, arguments, call->count - 1);
    /* It comes first, as the stores of the call may hold its address. */
    if (call->type->kind == TYPE_POINTER && returns_fresh_memory(mod_ref))
        own.fresh = mod_ref->kept->len > 0 ? allocate_filled(state) : allocate(state);
    Term *fresh = own.fresh;
    if (!is_self_contained(mod_ref) || fresh)
        record_use(state, call, applied);
    const Scope *scope = state->scope;
    if (own.is_task_recursion)
        begin_descendants(state, function, call);
    make_accesses(&own);
    make_other_effects(&own);
    state->scope = scope;
    forget_variables(&own);
    return fresh ? fresh : result_of(&own, applied);
}
