#include "analysis/dependence/cursors.h"

#include "analysis/dependence/table_entries.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/event_index.h"

enum { MAX_CURSORS = 4, MAX_TRIES = 12, MAX_STEPS = 32 };

bool iteration_contains(const Iteration *outer, const Iteration *inner)
{
    return iteration_at_depth(inner, outer->depth) == outer;
}

bool is_rising_width(const LoopQuery *query, Term *term, RisingTables *rising)
{
    if (!rising || sum_count(term) != 2 || sum_constant(term) < 0 ||
        sum_factor(term, 0) != -sum_factor(term, 1))
        return false;
    Term *high = sum_monomial(term, sum_factor(term, 0) < 0),
         *low = sum_monomial(term, sum_factor(term, 0) > 0);
    if (!is_table_entry(query, high) || !is_table_entry(query, low) ||
        !types_are_alike(high->type, low->type) ||
        !g_ptr_array_find((GPtrArray *)rising->tables, entry_table(low), NULL) ||
        high->operands[0] != term_plus(query->terms, low->operands[0], low->type->size))
        return false;
    if (!g_ptr_array_find(rising->used, entry_table(low), NULL))
        g_ptr_array_add(rising->used, entry_table(low));
    return true;
}

typedef struct {
    const LoopQuery *query;
    const Location *at;
    Touching events;
    RisingTables *rising;
    int sign;
    bool may_wrap;
} Search;

static const Event *event_at(const LoopQuery *query, unsigned order)
{
    return query->target.events->pdata[order];
}

static Relation touches(const Search *search, const Event *event, EventKind kind)
{
    const Object *object = base_object(search->at->base);
    if (event->kind != kind || (object && !object->is_exposed && event->at.base != search->at->base))
        return RELATION_APART;
    return relation(search->query->state, search->at, &event->at, true);
}

static bool is_implied(const LoopQuery *query, Term *condition, Term *known)
{
    return term_given(query->terms, condition, known) == query->terms->yes;
}

/* What the write replaces, if a read has just shown that. */
static Term *value_before(const Search *search, const Event *write)
{
    for (unsigned i = write->order; step_back(search->events, &i) && i >= write->iteration->first_event;) {
        const Event *event = event_at(search->query, i);
        if (touches(search, event, EVENT_WRITE) != RELATION_APART)
            return NULL;
        if (event->iteration == write->iteration && touches(search, event, EVENT_READ) == RELATION_SAME &&
            is_implied(search->query, event->guard, write->guard))
            return event->value;
    }
    return NULL;
}

static Term *unwrapped(Term *value, const Type *type)
{
    return value->kind == TERM_WRAP && value->type->size == type->size ? value->operands[0] : value;
}

static bool is_natural(const Search *search, Term *term, const Event *write)
{
    const LoopQuery *query = search->query;
    return term->low >= 0 ||
           (term->high > 0 &&
            (is_impossible(query, term_less(query->terms, term, query->terms->no), write->guard) ||
             is_rising_width(query, term, search->rising)));
}

/* Under a lock or an atomic, other threads may move it too. */
static bool is_plain_write(const Search *search, const Event *write)
{
    for (const Frame *frame = write->frame; frame && frame != search->query->target.frame;
         frame = frame->caller)
        if (frame->recursion)
            return false;
    return touches(search, write, EVENT_WRITE) == RELATION_SAME && write->value && !write->is_partial &&
           (!write->sync.held || is_iteration_local(search->query, search->at->base));
}

static bool as_step(Search *search, const Event *write, CursorStep *step)
{
    Terms *terms = search->query->terms;
    const Type *type = search->at->type;
    Term *old = is_plain_write(search, write) ? value_before(search, write) : NULL;
    if (!old)
        return false;
    Term *value = unwrapped(write->value, type), *amount = term_subtract(terms, value, old);
    if (term_mentions(terms, amount, old))
        amount = term_subtract(terms, value, unwrapped(old, type));
    *step = (CursorStep){write, old, term_scale(terms, amount, search->sign)};
    if (!is_natural(search, step->amount, write))
        return false;
    Term *next = term_add(terms, old, amount);
    if (next != write->value) {
        Term *leaves = search->sign > 0 ? term_less(terms, term_constant(terms, type_highest(type)), next)
                                        : term_less(terms, next, term_constant(terms, type_lowest(type)));
        search->may_wrap = search->may_wrap || !is_impossible(search->query, leaves, write->guard);
    }
    return true;
}

/* `k = 0; if (t > 0) k = ends[t - 1];` has a choice for its start. */
static Term *start_of(const Search *search, const Event *reset, Term *known)
{
    Terms *terms = search->query->terms;
    Term *happens = term_given(terms, reset->guard, known);
    if (!is_plain_write(search, reset))
        return NULL;
    for (unsigned i = reset->order;
         happens != terms->yes && step_back(search->events, &i) && i >= reset->iteration->first_event;) {
        const Event *event = event_at(search->query, i);
        if (touches(search, event, EVENT_WRITE) == RELATION_APART)
            continue;
        Term *otherwise = event->iteration == reset->iteration
                              ? start_of(search, event, term_and(terms, known, term_not(terms, happens)))
                              : NULL;
        return otherwise ? term_select(terms, happens, reset->value, otherwise) : NULL;
    }
    return happens == terms->yes ? reset->value : NULL;
}

/* The outermost loop around the read that the reset comes before, or NULL. */
static const Iteration *outermost_after(const Event *reset, const Event *read)
{
    const Iteration *loop = NULL;
    for (const Iteration *iteration = read->iteration; iteration != reset->iteration;
         iteration = iteration->outer)
        loop = iteration;
    return loop;
}

static bool runs_in_turn(const Event *event, const Event *reset)
{
    for (const Iteration *iteration = event->iteration; iteration != reset->iteration;
         iteration = iteration->outer)
        if (iteration->is_team)
            return false;
    return true;
}

/* Finds the reset and the steps. A loop between the reset and the read may hold nothing but steps. */
static bool find_run(Search *search, Cursor *cursor, GArray *steps)
{
    const LoopQuery *query = search->query;
    const Event *read = cursor->read;
    CursorStep step = {0};
    for (unsigned i = read->order;
         !cursor->reset && step_back(search->events, &i) && steps->len <= MAX_STEPS;) {
        const Event *event = event_at(query, i);
        if (touches(search, event, EVENT_WRITE) == RELATION_APART)
            continue;
        if (as_step(search, event, &step))
            g_array_prepend_val(steps, step);
        else
            cursor->reset = event;
    }
    const Event *reset = cursor->reset;
    if (!reset || !iteration_contains(reset->iteration, read->iteration) || !runs_in_turn(read, reset))
        return false;
    const Iteration *loop = outermost_after(reset, read);
    for (unsigned i = read->order; step_on(search->events, &i) && steps->len <= MAX_STEPS;) {
        const Event *event = event_at(query, i);
        if (!iteration_contains(reset->iteration, event->iteration))
            break;
        if (touches(search, event, EVENT_WRITE) == RELATION_APART)
            continue;
        if (!as_step(search, event, &step)) {
            if (loop && iteration_contains(loop, event->iteration))
                return false;
            break;
        }
        g_array_append_val(steps, step);
    }
    for (unsigned i = 0; i < steps->len; i++)
        if (!runs_in_turn(g_array_index(steps, CursorStep, i).write, reset))
            return false;
    return steps->len > 0 && steps->len <= MAX_STEPS;
}

static bool has_step_in(const Cursor *cursor, const Iteration *iteration)
{
    for (unsigned i = 0; i < cursor->count; i++)
        if (iteration_contains(iteration, cursor->steps[i].write->iteration))
            return true;
    return false;
}

/* A read within loops that leave the cursor alone, such as that of their bound, counts as one before them.
 * Returns what is left of its guard. */
static Term *lift_read(Terms *terms, Cursor *cursor)
{
    const Iteration *iteration = cursor->read->iteration;
    while (iteration != cursor->reset->iteration && !has_step_in(cursor, iteration))
        iteration = iteration->outer;
    cursor->iteration = iteration;
    g_autoptr(GPtrArray) parts = term_conjuncts(cursor->read->guard);
    Term *guard = terms->yes;
    for (unsigned i = 0; i < parts->len; i++)
        if (((Term *)parts->pdata[i])->depth <= iteration->depth)
            guard = term_and(terms, guard, parts->pdata[i]);
    return guard;
}

static Cursor *cursor_at(const LoopQuery *query, const Event *read, const Access *access,
                         RisingTables *rising)
{
    Arena *arena = query->state->arena;
    Touching events = events_touching(arena, query->settled, query->target.events, &read->at);
    for (int sign = 1; sign >= -1; sign -= 2) {
        Search search = {query, &read->at, events, rising, sign, false};
        Cursor cursor = {.read = read, .sign = sign};
        g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(CursorStep));
        if (!find_run(&search, &cursor, steps))
            continue;
        cursor.steps = arena_copy(arena, steps->data, steps->len * sizeof(CursorStep));
        cursor.count = steps->len;
        cursor.may_wrap = search.may_wrap;
        Term *guard = lift_read(query->terms, &cursor);
        if (read->at.address->depth > cursor.reset->iteration->depth ||
            read->value->depth > cursor.iteration->depth ||
            !iteration_contains(cursor.iteration, access->event->iteration) ||
            !is_implied(query, guard, access->event->guard))
            return NULL;
        cursor.start = start_of(&search, cursor.reset, guard);
        return cursor.start ? arena_copy(arena, &cursor, sizeof cursor) : NULL;
    }
    return NULL;
}

typedef struct {
    const LoopQuery *query;
    CursorChoice choice;
    GPtrArray *unknowns;
} Clues;

/* What a loop leaves in a place or begins an iteration with is not known, nor how far a pointer has moved. */
static bool note_clue(const Term *term, const void *data)
{
    const Clues *clues = data;
    unsigned depth = clues->query->target.depth;
    bool is_clue = term->kind == TERM_LOAD
                       ? term->data || term->operands[0]->depth < term->depth || clues->choice == ALL_CURSORS
                   : term->kind == TERM_COUNTER ? clues->choice == ALL_CURSORS && term->depth > depth
                                                : term->kind == TERM_OPAQUE && term->type == &type_offset;
    if (is_clue && term->depth >= depth)
        g_ptr_array_add(clues->unknowns, (void *)term);
    return false;
}

/* Past a barrier, a shared place may hold what another thread has stored. */
static bool may_be_cursor(const LoopQuery *query, const Event *read)
{
    const Location *at = &read->at;
    const Object *object = base_object(at->base);
    if (read->kind != EVENT_READ || !read->value || !at->type || at->is_volatile || at->is_bit_field ||
        at->size <= 0 || (at->type->kind != TYPE_INTEGER && at->type->kind != TYPE_POINTER) ||
        read->value->depth < query->target.depth)
        return false;
    for (const Iteration *loop = read->iteration; loop != query->iteration->outer; loop = loop->outer)
        if (loop->primary && loop->primary->at.address == at->address)
            return false;
    if (query->target.team && !is_iteration_local(query, at->base))
        return false;
    return (object && object->address == at->address) ||
           (read->value->kind == TERM_LOAD ? read->value->data || read->value->depth > at->address->depth
                                           : at->type->kind == TYPE_INTEGER);
}

static bool repeats(const GPtrArray *tried, const Event *read)
{
    for (unsigned i = 0; i < tried->len; i++) {
        const Event *other = tried->pdata[i];
        if (other->at.address == read->at.address && other->value == read->value &&
            other->guard == read->guard)
            return true;
    }
    return false;
}

static bool has_value(const GPtrArray *cursors, const Term *value)
{
    for (unsigned i = 0; i < cursors->len; i++)
        if (((const Cursor *)cursors->pdata[i])->read->value == value)
            return true;
    return false;
}

typedef struct {
    const LoopQuery *query;
    GHashTable *reads;
    unsigned order;
} Listing;

static bool list_read(const Term *term, const void *data)
{
    const Listing *listing = data;
    if (term_is_leaf(term) && term->depth >= listing->query->target.depth)
        list_under(listing->query->state->arena, listing->reads, term, listing->order);
    return false;
}

/* For each unknown, the events that may be such reads and whose values have it. Every access asks for them.
 */
static GHashTable *possible_cursors(const LoopQuery *query)
{
    GHashTable *reads = g_hash_table_lookup(query->settled, query->target.events);
    if (reads)
        return reads;
    reads = arena_set(query->state->arena);
    for (unsigned i = 0; i < query->target.events->len; i++)
        if (may_be_cursor(query, event_at(query, i)))
            term_find(query->terms, event_at(query, i)->value, list_read, &(Listing){query, reads, i});
    g_hash_table_insert(query->settled, query->target.events, reads);
    return reads;
}

/* Moves to the latest of those before this one that has one of the unknowns. False if there is none. */
static bool step_to_read(const LoopQuery *query, const GPtrArray *unknowns, unsigned *order)
{
    unsigned from = *order;
    bool is_found = false;
    for (unsigned i = 0; i < unknowns->len; i++) {
        unsigned own = from;
        if (step_back(listed_under(possible_cursors(query), unknowns->pdata[i]), &own) &&
            (!is_found || own > *order)) {
            *order = own;
            is_found = true;
        }
    }
    return is_found;
}

static GPtrArray *find_cursors(const LoopQuery *query, const Access *access, CursorChoice choice,
                               RisingTables *rising)
{
    Terms *terms = query->terms;
    GPtrArray *cursors = g_ptr_array_new();
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new(), tried = g_ptr_array_new();
    if (access->offset)
        term_find(terms, access->offset, note_clue, &(Clues){query, choice, unknowns});
    if (access->guard)
        term_find(terms, access->guard, note_clue, &(Clues){query, WITHOUT_CLOSED_FORM, unknowns});
    for (unsigned at = access->event->order;
         cursors->len < MAX_CURSORS && tried->len < MAX_TRIES && step_to_read(query, unknowns, &at);) {
        const Event *read = event_at(query, at);
        if (repeats(tried, read) || has_value(cursors, read->value) ||
            term_and(terms, access->event->guard, read->guard) == terms->no)
            continue;
        g_ptr_array_add(tried, (void *)read);
        Cursor *cursor = cursor_at(query, read, access, rising);
        if (cursor)
            g_ptr_array_add(cursors, cursor);
    }
    return cursors;
}

typedef struct {
    const Term *offset, *guard;
    CursorChoice choice;
    GPtrArray *cursors;
} Found;

/* Each pair that an access is in asks again. */
GPtrArray *cursors_of(const LoopQuery *query, const Access *access, CursorChoice choice, RisingTables *rising)
{
    const Event *event = access->event;
    if (rising || event->order >= query->target.events->len || event_at(query, event->order) != event)
        return find_cursors(query, access, choice, rising);
    Found *found = g_hash_table_lookup(query->settled, &event->order);
    if (!found || found->offset != access->offset || found->guard != access->guard ||
        found->choice != choice) {
        found = ARENA_NEW(query->state->arena, Found, 1);
        *found = (Found){access->offset, access->guard, choice, arena_list(query->state->arena)};
        g_ptr_array_extend_and_steal(found->cursors, find_cursors(query, access, choice, NULL));
        g_hash_table_insert(query->settled, (void *)&event->order, found);
    }
    return g_ptr_array_ref(found->cursors);
}
