/* Calls. A callee is walked in place, unless it is already running. */
#include "analysis/extents/walk.h"

#include "analysis/facts/libc_effects.h"
#include "analysis/facts/mod_ref.h"

#include <string.h>

enum { MAX_ACTIVATIONS = 8 };

static const Type *array_element(const Walk *walk, const Value *pointer)
{
    return walk->extents->arrays[pointer->into]->type->element;
}

/* How many elements a number of bytes is, if it is a whole number of them. */
static Form element_count(const Value *bytes, int64_t size)
{
    Value plain = *bytes;
    plain.is_modular = false; /* no object is so large that the difference would show */
    Form count = exact_form(&plain);
    bool is_whole = size > 0 && count.divisor == 1 && count.low == count.high && count.low % size == 0;
    for (unsigned i = 0; i < ZONE_SLOTS && is_whole; i++) {
        is_whole = count.factors[i] % size == 0;
        count.factors[i] = (int16_t)(count.factors[i] / size);
    }
    return is_whole ? form_sum(form_plus(count, -count.low), form_constant(count.low / size), 1) : (Form){0};
}

static Value call_library(Walk *walk, Way *way, const Node *call, const Value *arguments)
{
    const LibraryFunction *known = library_of_call(call);
    const char *count = strchr(known->arguments, USE_COUNT);
    unsigned counter = count ? (unsigned)(count - known->arguments) : call->count;
    for (unsigned i = 0; i + 1 < call->count; i++) {
        ArgumentUse use = library_use(known, i);
        const Value *pointer = &arguments[i];
        if (!call->children[i + 1]->type->element || use == USE_STREAM)
            continue;
        bool is_counted = (use == USE_READ_COUNTED || use == USE_WRITE_COUNTED) &&
                          counter + 1 < call->count && pointer->into >= 0;
        Form elements =
            is_counted ? element_count(&arguments[counter], array_element(walk, pointer)->size) : (Form){0};
        if (use != USE_WRITE_COUNTED)
            note_touch(walk, way, pointer, elements, false);
        if (library_writes(call, i)) {
            note_touch(walk, way, pointer, elements, true);
            sentinels_on_write(way, pointer, NULL);
        }
    }
    walk->has_failed |= known->hidden == STATE_STRTOK;
    way->zone.is_empty |= known->result == RESULT_NEVER;
    Value result = value_unknown();
    result.into = known->result == RESULT_FRESH ? INTO_OTHER : INTO_UNKNOWN;
    return result;
}

static bool names_array(const Walk *walk, const Function *callee)
{
    const ModRef *mod_ref = usage_mod_ref(walk->usage, callee);
    for (unsigned i = walk->root->parameters->len; i < walk->extents->count; i++)
        if (g_ptr_array_find(mod_ref->reads, walk->extents->arrays[i], NULL) ||
            g_ptr_array_find(mod_ref->writes, walk->extents->arrays[i], NULL))
            return true;
    return false;
}

/* The extents count elements of the callee's own types. */
static void call_within(Walk *walk, Way *way, const Node *call, Value *arguments)
{
    const Function *callee = callee_of(call);
    const Extents *extents = callee == walk->root ? walk->extents : usage_extents(walk->usage, callee);
    walk->has_failed |= !extents;
    if (!extents)
        return;
    for (unsigned i = 0; i < callee->parameters->len; i++) {
        const Type *element = ((const Variable *)callee->parameters->pdata[i])->type->element;
        if (element && arguments[i].into >= 0 && element->size != array_element(walk, &arguments[i])->size)
            arguments[i].rest = (Form){0};
    }
    /* Another function's extents say nothing of the arrays that this one names. */
    walk->has_failed |=
        callee != walk->root && (extents->count > callee->parameters->len || names_array(walk, callee));
    for (unsigned i = callee->parameters->len; i < extents->count; i++)
        arguments[i] = named_array(walk, extents->arrays[i]);
    Extents so_far = *extents;
    note_call(walk, way, call, arguments, &so_far);
    way->sentinels = 0;
}

Value walk_call(Walk *walk, Way *way, const Node *call)
{
    const Function *callee = callee_of(call);
    g_autofree Value *arguments = g_new0(Value, call->count + MAX_EXTENT_PARAMETERS);
    for (unsigned i = 1; i < call->count; i++)
        arguments[i - 1] = walk_value(walk, way, call->children[i]);
    for (unsigned i = 1; i < call->count; i++)
        arguments[i - 1].stops = may_change_pivot(call) ? 0 : arguments[i - 1].stops;
    if (walk->has_failed || way->zone.is_empty)
        return value_unknown();
    if (library_of_call(call) && !callee->variants)
        return call_library(walk, way, call, arguments);
    if (!body_is_known(callee) || callee->variants || callee->is_variadic ||
        callee->parameters->len != call->count - 1) {
        walk->has_failed = true;
        return value_unknown();
    }
    for (unsigned i = 0; i < callee->parameters->len; i++)
        arguments[i] = converted(walk, way, arguments[i], call->children[i + 1]->type,
                                 ((const Variable *)callee->parameters->pdata[i])->type);
    unsigned depth = 0;
    bool is_running = false;
    for (const Activation *own = walk->activation; own; own = own->caller, depth++)
        is_running |= own->function == callee;
    if (!is_running && depth < MAX_ACTIVATIONS)
        return walk_body(walk, way, callee, arguments);
    call_within(walk, way, call, arguments);
    return value_unknown();
}
