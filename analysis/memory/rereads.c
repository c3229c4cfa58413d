#include "analysis/memory/rereads.h"

enum { KEPT_READS = 64 };

/* It holds while all that a lookup goes by stays the same. An epoch's end frees what it points to. */
struct KeptRead {
    const Variable *variable;
    const Frame *frame;
    const Term *guard;
    const Iteration *iteration;
    const GPtrArray *events; /* the target's, which has the first read; or NULL */
    const Object *object;
    const Store *log;
    Term *value;
    unsigned epoch;
    bool is_idle; /* a second event would tell no query anything */
    Location at;
};

static const GPtrArray *events_of(const State *state)
{
    return state->target ? state->target->events : NULL;
}

Term *reread(State *state, const Node *node)
{
    const KeptRead *kept = state->kept_reads ? &state->kept_reads[node->variable->index % KEPT_READS] : NULL;
    if (!kept || kept->variable != node->variable || kept->epoch != state->terms->epoch ||
        kept->frame != state->frame || kept->guard != state->guard || kept->iteration != state->iteration ||
        kept->events != events_of(state) || kept->object->log != kept->log)
        return NULL;
    Event *event = kept->is_idle ? NULL : record_event(state, EVENT_READ, node);
    if (event) {
        event->at = kept->at;
        event->value = kept->value;
    }
    return kept->value;
}

/* Such a read leaves nothing but its event. */
static bool is_plain(const State *state, const Node *node, const Location *at)
{
    const Object *object = base_object(at->base);
    const Variable *variable = node->variable;
    return object->is_automatic && !object->is_exposed && !at->is_volatile && type_is_scalar(node->type) &&
           !node->type->unmodelled && !variable->is_unusual && !variable->alias_of && state->frame &&
           !state->frame->function->unmodelled && !state->threads &&
           !(state->target && state->target->data_reads);
}

/* What the judged loop does not change, what no other iteration can see, and a counter. */
static bool is_idle(const State *state, const Object *object, const Term *value)
{
    const Target *target = state->target;
    if (!target)
        return true;
    if (!state->iteration || state->iteration->depth < target->depth)
        return false;
    if (value->depth < target->depth && (!object->log || object->log->time < target->time))
        return true;
    for (const Iteration *loop = state->iteration; loop && loop->depth >= target->depth; loop = loop->outer)
        if (loop->primary && object->log && loop->primary->setting == object->log)
            return true;
    return object->address->depth >= target->depth && value->depth < target->depth;
}

void note_read(State *state, const Node *node, const Location *at, Term *value)
{
    if (!is_plain(state, node, at))
        return;
    state->kept_reads = state->kept_reads ? state->kept_reads : ARENA_NEW(state->arena, KeptRead, KEPT_READS);
    const Object *object = base_object(at->base);
    state->kept_reads[node->variable->index % KEPT_READS] = (KeptRead){node->variable,
                                                                       state->frame,
                                                                       state->guard,
                                                                       state->iteration,
                                                                       events_of(state),
                                                                       object,
                                                                       object->log,
                                                                       value,
                                                                       state->terms->epoch,
                                                                       is_idle(state, object, value),
                                                                       *at};
}
