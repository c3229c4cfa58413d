#include "analysis/memory/store_log.h"

#include "analysis/memory/alias.h"
#include "analysis/memory/checkpoint.h"
#include "analysis/memory/lists.h"
#include "analysis/memory/operators.h"

enum { MAX_CHOICES = 12, LONG_WALK = 16 };

/* A look into memory as it stood at some time. */
typedef struct {
    Location at;
    Store *store;         /* the newest that is left to look at */
    Iteration *iteration; /* the innermost loop whose beginning is yet to be crossed */
    Term *known;
    Term *covered; /* that one of the stores behind it happened; or NULL */
    Term **when;   /* set if it goes on through loops that change the location */
    unsigned choices;
    bool is_past; /* its loops have ended, or their invariants have held */
} Lookup;

static Store **log_of(State *state, const Location *at)
{
    Object *object = base_object(at->base);
    return object && object->is_automatic && !object->is_exposed ? &object->log : &state->log;
}

static bool is_within_target(const State *state, unsigned time)
{
    return state->target && time > state->target->time;
}

bool loop_may_change(State *state, const Iteration *iteration, const Location *at)
{
    const Object *object = base_object(at->base);
    if (object && object->is_constant)
        return false;
    if (!iteration->invariant || iteration->invariant->is_wild)
        return iteration->invariant != NULL;
    for (unsigned i = 0; i < iteration->invariant->writes->len; i++)
        if (relation(state, at, iteration->invariant->writes->pdata[i],
                     is_within_target(state, iteration->time)) != RELATION_APART)
            return true;
    return false;
}

static Term *unknown_contents(State *state, const Location *at, const Store *store,
                              const Iteration *iteration)
{
    Term *address = at->address;
    unsigned depth = store ? store->depth : iteration ? iteration->depth : 0;
    return term_intern(state->terms, (Term){.kind = TERM_LOAD,
                                            .operands = &address,
                                            .count = 1,
                                            .type = at->type,
                                            .data = store,
                                            .iteration = iteration,
                                            .depth = depth});
}

static void note_location(State *state, GPtrArray *list, const Location *at)
{
    const Location *newest = list->len > 0 ? list->pdata[list->len - 1] : NULL;
    if (!newest || newest->address != at->address || newest->type != at->type || newest->size != at->size)
        g_ptr_array_add(list, arena_copy(state->arena, at, sizeof *at));
}

/* Whether the lookup goes on past the beginning of the iteration. */
static bool crosses(State *state, Lookup *lookup)
{
    Iteration *iteration = lookup->iteration;
    Terms *terms = state->terms;
    if (lookup->when) {
        if (loop_may_change(state, iteration, &lookup->at))
            *lookup->when =
                term_and(terms, *lookup->when, term_equal(terms, iteration->counter, iteration->first));
        return true;
    }
    if (lookup->at.address->depth >= iteration->depth || loop_may_change(state, iteration, &lookup->at))
        return false;
    if (iteration->settled || !iteration->invariant || lookup->is_past)
        return true;
    GPtrArray *changing = iteration->invariant->changing;
    bool is_withheld = changing && g_ptr_array_find(changing, location_shape(state, &lookup->at), NULL);
    if (is_withheld && !iteration->withheld)
        iteration->withheld = arena_list(state->arena);
    note_location(state, is_withheld ? iteration->withheld : iteration->crossings, &lookup->at);
    return !is_withheld;
}

static Term *look(State *state, Lookup lookup);

/* A part of a record that was copied as a whole is looked up in the original. */
static Term *look_in_copy(State *state, const Lookup *lookup, const Store *store)
{
    const Lookup *source = store->value ? g_hash_table_lookup(state->copies, store->value) : NULL;
    if (!source)
        return look_in_list(state, &lookup->at, store);
    if (store->at.base != lookup->at.base || lookup->at.size < 0 || lookup->at.is_bit_field)
        return NULL;
    Term *offset = term_subtract(state->terms, lookup->at.address, store->at.address);
    if (offset->low < 0 || offset->high + lookup->at.size > store->at.size)
        return NULL;
    Lookup inner = *source;
    inner.at = location_at(state, term_add(state->terms, source->at.address, offset), lookup->at.type);
    inner.at.is_punned = lookup->at.is_punned || source->at.is_punned;
    inner.choices = lookup->choices + 1;
    return look(state, inner);
}

/* What an iteration begins with is not known. A witness may want the first one's, and could not look up a
 * local of the judged iteration afterwards. */
static Term *value_at_head(State *state, Lookup lookup)
{
    Term *value = unknown_contents(state, &lookup.at, NULL, lookup.iteration);
    const Term *address = lookup.at.address;
    if (state->target && !lookup.is_past && base_object(address) && address->depth >= state->target->depth &&
        address->depth < lookup.iteration->depth && !g_hash_table_contains(state->firsts, value)) {
        lookup.known = lookup.iteration->entry;
        lookup.covered = NULL;
        lookup.iteration = lookup.iteration->outer;
        state_note(state, state->firsts, value, look(state, lookup));
    }
    return value;
}

/* None of the stores from `from` on, and newer than `to`, touches the location. */
typedef struct {
    Location at;
    Store *from, *to;
} Stretch;

static bool is_same_place(const Location *a, const Location *b)
{
    return a->base == b->base && a->size == b->size && a->low == b->low && a->high == b->high &&
           a->type == b->type && a->field == b->field && a->is_punned == b->is_punned &&
           a->is_bit_field == b->is_bit_field && a->is_everything == b->is_everything;
}

/* The first store from this one on that may touch the location. In a long function, each search would
 * otherwise go through all stores before it. */
static Store *skip_apart(State *state, const Location *at, Store *from)
{
    Stretch *known = g_hash_table_lookup(state->stretches, at->address);
    bool is_known = known && is_same_place(&known->at, at);
    Store *store = from;
    while (store && !(is_known && store == known->from) &&
           relation(state, at, &store->at, is_within_target(state, store->time)) == RELATION_APART)
        store = store->older;
    store = is_known && store == known->from ? known->to : store;
    if (!state->checkpoint) {
        known = known ? known : ARENA_NEW(state->arena, Stretch, 1);
        *known = (Stretch){*at, from, store};
        g_hash_table_insert(state->stretches, at->address, known);
    }
    return store;
}

/* An address that is stored as a pointer and read as an integer, or the other way round, keeps its bits. */
static Term *reinterpreted(State *state, const Location *at, const Store *store)
{
    const Type *from = store->at.type, *to = at->type;
    if (!store->value || !from || !to || at->address != store->at.address || at->size != store->at.size ||
        from->size != to->size || !at->is_punned)
        return NULL;
    bool is_conversion = (from->kind == TYPE_POINTER && to->kind == TYPE_INTEGER) ||
                         (from->kind == TYPE_INTEGER && to->kind == TYPE_POINTER);
    return is_conversion ? convert(state, store->value, from, to) : NULL;
}

static Term *look(State *state, Lookup lookup)
{
    Terms *terms = state->terms;
    for (unsigned steps = 0;; lookup.store = lookup.store->older) {
        if (++steps == LONG_WALK && !lookup.when && lookup.store &&
            !is_within_target(state, lookup.store->time))
            lookup.store = skip_apart(state, &lookup.at, lookup.store);
        const Store *store = lookup.store;
        for (; lookup.iteration && (!store || store->time < lookup.iteration->time);
             lookup.iteration = lookup.iteration->outer)
            if (!crosses(state, &lookup))
                return value_at_head(state, lookup);
        if (!store)
            return unknown_contents(state, &lookup.at, NULL, NULL);
        Relation overlap =
            relation(state, &lookup.at, &store->at, lookup.when || is_within_target(state, store->time));
        Term *happened =
            overlap == RELATION_APART ? terms->no : term_given(terms, store->guard, lookup.known);
        if (happened == terms->no)
            continue;
        Term *value = NULL;
        if (lookup.choices < MAX_CHOICES)
            value = overlap == RELATION_SAME ? store->value : look_in_copy(state, &lookup, store);
        if (!value && lookup.choices < MAX_CHOICES)
            value = reinterpreted(state, &lookup.at, store);
        lookup.covered = value && lookup.covered ? term_or(terms, lookup.covered, happened) : happened;
        if (!value || lookup.covered == terms->yes)
            return value ? value : unknown_contents(state, &lookup.at, store, NULL);
        lookup.store = store->older;
        lookup.known = term_and(terms, lookup.known, term_not(terms, happened));
        lookup.choices++;
        return term_select(terms, happened, value, look(state, lookup));
    }
}

static Lookup lookup_now(State *state, const Location *at)
{
    return (Lookup){
        .at = *at, .store = *log_of(state, at), .iteration = state->iteration, .known = state->guard};
}

Term *memory_peek(State *state, const Location *at)
{
    Term *constant = state->constant_at(state, at);
    if (constant)
        return constant;
    if (!at->base || at->is_volatile)
        return state_fresh(state, TERM_OPAQUE, at->type);
    Lookup lookup = lookup_now(state, at);
    if (at->is_bit_field) {
        lookup.at.type = NULL;
        Term *bytes = look(state, lookup);
        return term_apply(state->terms, APPLY_OTHER, at->type, at->field, &bytes, 1);
    }
    Term *value = look(state, lookup);
    if (at->type && at->type->kind == TYPE_RECORD) {
        /* Its own moment, so that the lookup that is kept with it is never a stale one. */
        value = state_derived(state, at->type, value);
        state_note(state, state->copies, value, arena_copy(state->arena, &lookup, sizeof lookup));
    }
    return value;
}

Term *memory_origin(State *state, const Location *at, Term **when)
{
    Lookup lookup = lookup_now(state, at);
    lookup.when = when;
    return look(state, lookup);
}

Term *memory_at_start(State *state, const Location *at)
{
    return unknown_contents(state, at, NULL, NULL);
}

Term *memory_after(State *state, const Location *at, const Store *store)
{
    return look(state, (Lookup){.at = *at, .store = (Store *)store, .known = store->guard});
}

Term *memory_then(State *state, const Location *at, const Store *store, const Iteration *iteration,
                  Term *known)
{
    return look(state, (Lookup){.at = *at,
                                .store = (Store *)store,
                                .iteration = (Iteration *)iteration,
                                .known = known,
                                .is_past = true});
}

Term *memory_before(State *state, const Location *at, const Iteration *loop)
{
    Term *constant = state->constant_at(state, at);
    Store *store = *log_of(state, at);
    while (store && store->time > loop->time)
        store = store->older;
    return constant
               ? constant
               : look(state,
                      (Lookup){.at = *at, .store = store, .iteration = loop->outer, .known = loop->entry});
}

const Store *memory_newest(State *state, const Location *at)
{
    return *log_of(state, at);
}

static const char linker_mark;

Term *linked_value(State *state, const Type *type)
{
    return term_intern(state->terms, (Term){.kind = TERM_INPUT,
                                            .data = &linker_mark,
                                            .type = type,
                                            .value = ++state->clock,
                                            .depth = state_depth(state)});
}

bool is_set_unseen(const Term *term, const void *state)
{
    if (term->data == &linker_mark ||
        (term->kind == TERM_LOAD && term->data && ((const Store *)term->data)->is_by_stream))
        return true;
    const Object *object = term->kind == TERM_LOAD ? base_object(address_base(term->operands[0])) : NULL;
    return object && object->variable && !object->variable->is_hidden &&
           ((const State *)state)->usage->variables[object->variable->index].is_set_unseen;
}

Store *memory_put(State *state, const Location *at, Term *value)
{
    Store **log = log_of(state, at);
    Store *store = ARENA_NEW(state->arena, Store, 1);
    *store = (Store){.older = *log,
                     .at = *at,
                     .guard = state->guard,
                     .value = at->is_bit_field ? NULL : value,
                     .time = ++state->clock,
                     .depth = state_depth(state)};
    *log = store;
    g_ptr_array_add(state->trail, store);
    return store;
}

void memory_undo(State *state, unsigned trail_length)
{
    while (state->trail->len > trail_length) {
        const Store *store = g_ptr_array_steal_index(state->trail, state->trail->len - 1);
        *log_of(state, &store->at) = store->older;
    }
}
