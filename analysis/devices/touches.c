/* Which copy of an object each event reaches, and whether the device has those bytes at all. */
#include "analysis/dependence/verdict.h"
#include "analysis/devices/flow_query.h"
#include "analysis/memory/alias.h"
#include "analysis/threads/mappings.h"

const Scope *target_around(const Event *event)
{
    const Scope *found = NULL;
    for (const Scope *scope = event->sync.scope; scope; scope = scope->outer)
        found = scope->directive->constructs & OMP_TARGET ? scope : found;
    return found;
}

/* Such a variable's value is read on the host, as the region begins. */
static bool is_firstprivate(const State *state, const Scope *target, const Event *event)
{
    const Object *object = base_object(event->at.base);
    const Variable *variable = object ? object->variable : NULL;
    return variable && is_copied_to_device(target->directive, variable) &&
           !is_declared_on_device(state->program, variable) &&
           node_mentions(target->directive->statement, variable);
}

/* The region in which the event reaches the device's copy of the host's data, or NULL. */
static const Scope *mapped_in(const State *state, const Event *event)
{
    const Scope *target = event->kind <= EVENT_WRITE ? target_around(event) : NULL;
    const Object *object = base_object(event->at.base);
    bool is_devices = target && object &&
                      (object->birth > target->time || object->hidden != STATE_NONE ||
                       (object->is_constant && (!object->variable || object->variable->type->is_const)));
    return target && !is_devices && !is_firstprivate(state, target, event) ? target : NULL;
}

static bool is_within_section(const LoopQuery *query, const Event *event, Term *address, Term *bytes,
                              const Section *section)
{
    Terms *terms = query->terms;
    Term *before = term_subtract(terms, address, section->address);
    return is_impossible(query, term_less(terms, before, terms->no), event->guard) &&
           is_impossible(query, term_less(terms, section->bytes, term_add(terms, before, bytes)),
                         event->guard);
}

static void check_transfer(FlowQuery *own, const Event *event)
{
    LoopQuery *query = own->race.query;
    const Transfer *transfer = event->transfer;
    const Section *section = transfer->section;
    const Object *object = base_object(event->at.base);
    Term *bytes = object && object->variable ? size_of(query->state, object->variable->type)
                  : object                   ? object->bytes
                                             : NULL;
    if (transfer->kind == TRANSFER_MISS && is_callers(own, event->at.base) &&
        !is_impossible(query, event->guard, query->terms->yes))
        doubt_flow(
            own, section->directive, event,
            query_printf(
                query,
                "`omp %s` moves `%s` only if a caller has put it on the device, and that is not in sight",
                section->directive->name, section_text(section)));
    else if (transfer->kind == TRANSFER_REUSE && !transfer->is_whole &&
             !is_within_section(query, event, section->address, section->bytes, section->allocation))
        doubt_flow(own, section->directive, event,
                   query_printf(query, "%s may reach beyond %s, which is all that the device has",
                                section_text(section), section_text(section->allocation)));
    else if (transfer->kind == TRANSFER_ALLOCATE && bytes &&
             !is_within_section(query, event, section->address, section->bytes,
                                &(Section){.address = event->at.base, .bytes = bytes}))
        doubt_flow(own, section->directive, event,
                   query_printf(query, "%s may go past the end of the array, or begin before it",
                                section_text(section)));
}

/* A pointer that no clause names leads to the device's copy only while there is one. */
static bool is_there(const LoopQuery *query, const Event *event, const Section *section)
{
    return section && (section->moves ||
                       is_impossible(query, term_not(query->terms, section->was_present), event->guard));
}

void check_presence(FlowQuery *own, const Event *event)
{
    LoopQuery *query = own->race.query;
    const Scope *target = mapped_in(query->state, event);
    if (event->kind == EVENT_TRANSFER)
        check_transfer(own, event);
    if (!target)
        return;
    const Section *section = event->at.base ? section_of(target->sections, event->at.base) : NULL;
    const Section *whole =
        section && section->was_present == query->terms->yes ? allocation_of(section) : section;
    const char *fault = NULL;
    if (!section && event->at.base && event->at.base->kind == TERM_INPUT && !own->is_main)
        query_assume(query, ASSUME_ON_DEVICE, query_text(query, event->node));
    else if (!is_there(query, event, section))
        fault = query_printf(query, "no clause maps `%s` to the device", query_text(query, event->node));
    else if (event->at.type && event->at.type->kind == TYPE_POINTER)
        fault = query_printf(query,
                             "`%s` is an address, which means something else on the device than on the host",
                             query_text(query, event->node));
    else if (whole->item && whole->item->rank > 0 &&
             (event->at.size < 0 || !is_within_section(query, event, event->at.address,
                                                       term_constant(query->terms, event->at.size), whole)))
        fault = query_printf(query, "`%s` may lie outside of %s, which is all that the device has",
                             query_text(query, event->node), section_text(whole));
    if (fault)
        doubt_flow(own, target->directive, event, fault);
}

static Touch transfer_touch(Terms *terms, const Event *event)
{
    const Transfer *transfer = event->transfer;
    const Section *section = transfer->section;
    bool moves = transfer->kind == TRANSFER_TO || transfer->kind == TRANSFER_FROM;
    return (Touch){event,          transfer->kind == TRANSFER_FROM ? ON_DEVICE : ON_HOST,
                   moves,          transfer->kind == TRANSFER_ALLOCATE,
                   true,           term_subtract(terms, section->address, event->at.base),
                   section->bytes, section};
}

static Touch access_touch(State *state, const Event *event, const Term *base)
{
    const Scope *target = mapped_in(state, event);
    bool is_exact = event->at.base == base && event->at.size > 0;
    return (Touch){event,
                   target ? ON_DEVICE : ON_HOST,
                   event->kind == EVENT_READ,
                   event->kind == EVENT_WRITE,
                   is_exact && !event->is_partial && !event->at.is_bit_field,
                   is_exact ? location_offset(state, &event->at) : NULL,
                   is_exact ? term_constant(state->terms, event->at.size) : NULL,
                   target ? section_of(target->sections, base) : NULL};
}

GArray *touches_of(FlowQuery *own, Term *base)
{
    const LoopQuery *query = own->race.query;
    GArray *touches = g_array_new(FALSE, FALSE, sizeof(Touch));
    Location all = location_spread(location_at(query->state, base, NULL));
    const Object *object = base_object(base);
    for (unsigned i = 0; i < query->target.events->len; i++) {
        const Event *event = query->target.events->pdata[i];
        Touch touch = {0};
        if (event->kind == EVENT_TRANSFER && event->at.base == base)
            touch = transfer_touch(query->terms, event);
        else if (event->kind <= EVENT_WRITE &&
                 (event->at.base == base ||
                  relation(query->state, &event->at, &all, !own->is_main) != RELATION_APART))
            touch = access_touch(query->state, event, base);
        else if (event->kind == EVENT_OBSTACLE && event->code == REASON_UNKNOWN_CALL &&
                 (!object || !object->is_automatic || object->is_exposed))
            touch = (Touch){.event = event, .reads = true, .writes = true};
        if ((touch.reads || touch.writes) && (touch.processor == ON_HOST || touch.section))
            g_array_append_val(touches, touch);
    }
    return touches;
}
