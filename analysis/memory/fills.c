#include "analysis/memory/fills.h"

#include "analysis/memory/alias.h"
#include "analysis/memory/thread_state.h"

enum { MAX_SOURCES = 8, MAX_SHUFFLES = 2 };

typedef struct {
    State *state;
    const Location *array;
    bool is_sure;
} Search;

Location whole_array(const Location *element)
{
    return (Location){.address = element->base,
                      .base = element->base,
                      .type = element->type,
                      .size = -1,
                      .low = -UNBOUNDED,
                      .high = UNBOUNDED};
}

static bool may_touch(const Search *search, const Location *at)
{
    return search->is_sure ? relation(search->state, search->array, at, false) != RELATION_APART
                           : at->base == search->array->base;
}

static bool is_implied(State *state, Term *condition, Term *known)
{
    Terms *terms = state->terms;
    Term *rest = term_given(terms, condition, known);
    return rest == terms->yes || solver_never(state->solver, term_and(terms, known, term_not(terms, rest)));
}

/* A team that runs nothing but one loop writes what that loop does. */
static bool is_written_by_teams(const Search *search)
{
    for (const Team *team = search->state->team; team; team = team->outer) {
        bool is_one_loop = team->directive && (team->directive->constructs & OMP_ANY_LOOP);
        for (unsigned i = 0; !is_one_loop && i < team->writes->len; i++)
            if (may_touch(search, team->writes->pdata[i]))
                return true;
    }
    return false;
}

static const Store *store_behind(const Term *contents)
{
    return contents->kind == TERM_LOAD ? contents->data : NULL;
}

const Store *last_change(State *state, const Location *array)
{
    const Store *store = store_behind(memory_peek(state, array));
    return store && !is_written_by_teams(&(Search){state, array, true}) &&
                   is_implied(state, store->guard, state->guard)
               ? store
               : NULL;
}

/* The last that the loop's beginning saw, unless a loop around it may have stored there since. */
static const Store *change_before(const Search *search, const Store *summary)
{
    const Iteration *loop = summary->loop;
    const Store *store = summary;
    while (store && (store->time > loop->time || !may_touch(search, &store->at)))
        store = store->older;
    return store && (!loop->outer || store->time > loop->outer->time) &&
                   is_implied(search->state, store->guard, loop->entry)
               ? store
               : NULL;
}

/* An inner loop may have left several, of which one stands for all. */
static GPtrArray *stores_within(const Search *search, const Iteration *loop)
{
    GPtrArray *stores = g_ptr_array_new();
    for (unsigned i = 0; i < loop->stores->len; i++) {
        const Store *store = loop->stores->pdata[i],
                    *last = stores->len > 0 ? stores->pdata[stores->len - 1] : NULL;
        if (may_touch(search, &store->at) && !(last && store->loop && store->loop == last->loop))
            g_ptr_array_add(stores, (void *)store);
    }
    return stores;
}

static bool is_element(const Search *search, const Location *at)
{
    if (at->base != search->array->base || at->size <= 0 || at->is_bit_field || at->is_volatile ||
        !types_are_alike(at->type, search->array->type))
        return false;
    const Term *offset = location_offset(search->state, at);
    return sum_divisor(offset) % at->size == 0 && sum_constant(offset) % at->size == 0;
}

static bool add_sources(const Search *search, GPtrArray *sources, const Iteration *loop)
{
    Arena *arena = search->state->arena;
    g_autoptr(GPtrArray) stores = stores_within(search, loop);
    unsigned first = sources->len;
    for (unsigned i = 0; i < stores->len && sources->len <= MAX_SOURCES; i++) {
        const Store *store = stores->pdata[i];
        bool is_known = store->loop ? add_sources(search, sources, store->loop)
                                    : store->value && is_element(search, &store->at);
        if (!is_known && search->is_sure)
            return false;
        if (is_known && !store->loop)
            g_ptr_array_add(sources,
                            arena_copy(arena, &(FillSource){store, arena_list(arena)}, sizeof(FillSource)));
    }
    for (unsigned i = first; i < sources->len && !loop->is_team; i++)
        g_ptr_array_add(((FillSource *)sources->pdata[i])->loops, (void *)loop);
    return sources->len > first && sources->len <= MAX_SOURCES;
}

static bool is_head_value(const Term *value, const Iteration *loop, const Term *address)
{
    return value && value->kind == TERM_LOAD && value->iteration == loop && value->operands[0] == address;
}

/* Whether the cursor, which begins at 0 if it could wrap around, rises by one just where the store happens.
 */
static bool keeps_step(const Search *cursor, const Iteration *loop, const Store *store, Term *head,
                       Term *start)
{
    g_autoptr(GPtrArray) steps = stores_within(cursor, loop);
    const Store *step = steps->len == 1 ? steps->pdata[0] : NULL;
    Term *next = term_plus(cursor->state->terms, head, 1);
    if (!step || step->guard != store->guard ||
        relation(cursor->state, cursor->array, &step->at, false) != RELATION_SAME)
        return false;
    bool has_room =
        head->type->size >= type_offset.size || (start->high == 0 && start->low == 0 && loop->is_bounded &&
                                                 loop->counter->high - loop->counter->low < head->high);
    return step->value == next ||
           (has_room && step->value == term_wrap(cursor->state->terms, next, head->type));
}

/* `list[count++] = ...` sets all elements that the cursor passes. */
static Span span_of_cursor(const Search *search, const Store *summary, const Store *store)
{
    State *state = search->state;
    Terms *terms = state->terms;
    const Iteration *loop = summary->loop;
    for (unsigned i = 0; !store->loop && i < sum_count(store->at.address); i++) {
        Term *head = sum_monomial(store->at.address, i);
        Term *rest = term_subtract(terms, store->at.address, term_scale(terms, head, store->at.size));
        if (rest->depth >= loop->depth || head->kind != TERM_LOAD || head->iteration != loop ||
            head->operands[0]->depth >= loop->depth)
            continue;
        Location at = location_at(state, head->operands[0], head->type);
        const Object *object = base_object(at.base);
        const Store *after = object && object->is_automatic && !object->is_exposed ? object->log : state->log;
        while (after && !(after->loop == loop && after->at.address == at.address))
            after = after->older;
        Search cursor = {state, &at, true};
        const Store *before = after ? change_before(&cursor, after) : NULL;
        if (!before || !before->value || relation(state, &at, &before->at, false) != RELATION_SAME ||
            !keeps_step(&cursor, loop, store, head, before->value))
            break;
        return (Span){
            term_add(terms, rest, term_scale(terms, before->value, store->at.size)),
            term_add(terms, rest, term_scale(terms, memory_after(state, &at, after), store->at.size)),
            terms->yes};
    }
    return (Span){0};
}

static Span span_of(const Search *search, const Store *store);

/* What each iteration is sure to set: in all arms of a branch, and by stores side by side. */
static Span span_of_iteration(const Search *search, const Iteration *loop, const GPtrArray *stores)
{
    Terms *terms = search->state->terms;
    g_autofree Span *spans = g_new0(Span, stores->len);
    for (unsigned i = 0; i < stores->len; i++)
        spans[i] = span_of(search, stores->pdata[i]);
    Span all = {0};
    for (unsigned round = 0; round < stores->len * stores->len; round++) {
        const Span *span = &spans[round % stores->len];
        if (!span->begin || (all.begin && span->begin != all.end && span->end != all.begin))
            continue;
        Term *happens = terms->no;
        for (unsigned j = 0; j < stores->len; j++)
            if (spans[j].begin == span->begin && spans[j].end == span->end && spans[j].when == span->when)
                happens = term_or(terms, happens,
                                  term_given(terms, ((const Store *)stores->pdata[j])->guard, loop->guard));
        if (!search->is_sure)
            happens = term_by_any_thread(terms, happens);
        if (!is_implied(search->state, happens, loop->guard))
            continue;
        all = !all.begin               ? *span
              : span->begin == all.end ? (Span){all.begin, span->end, term_and(terms, all.when, span->when)}
                                       : (Span){span->begin, all.end, term_and(terms, all.when, span->when)};
    }
    return all;
}

/* A loop has one if those of its iterations lie end to end. Each thread of a team sets the same. */
static Span span_of(const Search *search, const Store *store)
{
    Terms *terms = search->state->terms;
    const Iteration *loop = store->loop;
    if (!loop && store->value)
        return (Span){store->at.address, term_plus(terms, store->at.address, store->at.size), terms->yes};
    if (!loop || !loop->is_exact || !loop->last)
        return (Span){0};
    g_autoptr(GPtrArray) stores = stores_within(search, loop);
    Span one = span_of_iteration(search, loop, stores);
    if (!one.begin || one.when->depth >= loop->depth)
        return (Span){0};
    Term *counter = loop->counter, *next = term_plus(terms, counter, 1);
    Term *ends[] = {term_replace(terms, one.begin, counter, loop->first),
                    term_replace(terms, one.end, counter, loop->first),
                    term_replace(terms, one.begin, counter, loop->last),
                    term_replace(terms, one.end, counter, loop->last)};
    if (MAX(ends[0]->depth, ends[1]->depth) >= loop->depth)
        return (Span){0};
    if (loop->is_team)
        return MAX(one.begin->depth, one.end->depth) < loop->depth ? one : (Span){0};
    Term *when = term_and(terms, one.when, term_at_most(terms, loop->first, loop->last));
    if (term_replace(terms, one.begin, counter, next) == one.end)
        return (Span){ends[0], ends[3], when};
    return term_replace(terms, one.end, counter, next) == one.begin ? (Span){ends[2], ends[1], when}
                                                                    : (Span){0};
}

/* Where one loop has no iteration, an object of that many elements has none either. */
static bool spans_object(State *state, const Fill *fill, Term *base)
{
    const Object *object = base_object(base);
    if (!object || fill->span.begin != base)
        return false;
    Term *bytes = object->bytes ? as_offset(object->bytes)
                  : object->variable && object->variable->type->size > 0
                      ? term_constant(state->terms, object->variable->type->size)
                      : NULL;
    bool is_flat = true;
    for (unsigned i = 0; i < fill->sources->len; i++)
        is_flat &= ((const FillSource *)fill->sources->pdata[i])->loops->len == 1;
    return bytes == term_subtract(state->terms, fill->span.end, base) &&
           (is_flat || is_implied(state, fill->span.when, state->guard));
}

static bool is_cursor(const Term *term, const void *fill)
{
    unsigned depth = ((const Fill *)fill)->loop->depth;
    return term->kind == TERM_LOAD && term->depth >= depth && term->operands[0]->depth < depth;
}

bool is_behind_cursor(Terms *terms, const Fill *fill, const FillSource *source)
{
    return term_find(terms, source->store->at.address, is_cursor, fill) != NULL;
}

Term *fill_covers(Terms *terms, const Fill *fill, Term *address)
{
    const Span *span = &fill->span;
    if (!span->begin || fill->is_whole)
        return span->begin ? terms->yes : terms->no;
    return term_and(
        terms, span->when,
        term_and(terms, term_at_most(terms, span->begin, address), term_less(terms, address, span->end)));
}

Term *remainder_ranges(Terms *terms, Term *term)
{
    g_autoptr(GPtrArray) parts = term_collect(terms, term, TERM_APPLY);
    Term *facts = terms->yes;
    for (unsigned i = 0; i < parts->len; i++) {
        Term *rest = parts->pdata[i];
        if (rest->value != OP_REMAINDER || !rest->type || !type_is_integer(rest->type))
            continue;
        Term *is_odd = term_or(terms, term_less(terms, rest->operands[0], terms->no),
                               term_at_most(terms, rest->operands[1], terms->no));
        Term *fits =
            term_and(terms, term_at_most(terms, terms->no, rest), term_less(terms, rest, rest->operands[1]));
        facts = term_and(terms, facts, term_or(terms, is_odd, fits));
    }
    return facts;
}

/* Whether each of the two stores puts in one place what the iteration found in the other. */
static bool is_swap(const Search *search, const Iteration *loop, const GPtrArray *stores)
{
    if (stores->len != 2 || loop->is_team)
        return false;
    const Store *a = stores->pdata[0], *b = stores->pdata[1];
    return is_element(search, &a->at) && is_element(search, &b->at) && a->guard == b->guard &&
           is_head_value(a->value, loop, b->at.address) && is_head_value(b->value, loop, a->at.address) &&
           types_are_alike(a->value->type, a->at.type) && types_are_alike(b->value->type, b->at.type);
}

static Fill *fill_by(const Search *search, const Store *summary, unsigned shuffles);

static Fill *shuffled_fill(const Search *search, const Store *summary, const GPtrArray *stores,
                           unsigned shuffles)
{
    Terms *terms = search->state->terms;
    Fill *fill =
        shuffles < MAX_SHUFFLES ? fill_by(search, change_before(search, summary), shuffles + 1) : NULL;
    for (unsigned i = 0; fill && search->is_sure && i < stores->len; i++) {
        const Store *store = stores->pdata[i];
        if (!is_implied(search->state, fill_covers(terms, fill, store->at.address),
                        term_and(terms, store->guard, remainder_ranges(terms, store->at.address))))
            return NULL;
    }
    if (fill)
        fill->is_shuffled = true;
    return fill;
}

static Fill *fill_by(const Search *search, const Store *summary, unsigned shuffles)
{
    State *state = search->state;
    const Iteration *loop = summary ? summary->loop : NULL;
    if (!loop)
        return NULL;
    g_autoptr(GPtrArray) stores = stores_within(search, loop);
    if (is_swap(search, loop, stores))
        return shuffled_fill(search, summary, stores, shuffles);
    Fill *fill = ARENA_NEW(state->arena, Fill, 1);
    *fill = (Fill){.sources = arena_list(state->arena), .loop = loop};
    if (!add_sources(search, fill->sources, loop))
        return NULL;
    fill->span = span_of(search, summary);
    fill->is_whole = spans_object(state, fill, search->array->base);
    if (!fill->span.begin && stores->len == 1 && !loop->is_team)
        fill->span = span_of_cursor(search, summary, stores->pdata[0]);
    return fill->span.begin || !search->is_sure ? fill : NULL;
}

const Fill *sure_fill(State *state, const Location *array)
{
    return fill_by(&(Search){state, array, true}, last_change(state, array), 0);
}

static bool is_move_within(const Store *store, const Location *array)
{
    return !store->loop && store->value && store->value->kind == TERM_LOAD &&
           address_base(store->value->operands[0]) == array->base;
}

const Fill *likely_fill(State *state, const Location *array)
{
    Term *when = state->terms->yes;
    const Search search = {state, array, false};
    const Store *store = store_behind(memory_origin(state, array, &when));
    /* A barrier only forgets what other threads may have stored. */
    while (state->team && store && store->at.base &&
           (!may_touch(&search, &store->at) || (!store->loop && !store->value && store->at.size < 0)))
        store = store->older;
    /* Elements that change places are the fill's still. */
    for (bool is_behind = false;
         store && (is_move_within(store, array) || (is_behind && !may_touch(&search, &store->at)));
         is_behind = true)
        store = store->older;
    return fill_by(&search, store, 0);
}
