/* How far a cursor can have come: in each loop around its read, all that the earlier iterations can add, and
 * the steps of the present one that come before. */
#include "analysis/dependence/cursors.h"

#include "analysis/dependence/table_entries.h"

enum { MAX_STEP = 1 << 16, MAX_BOUND_PIECES = 16 };

typedef struct {
    const LoopQuery *query;
    const Cursor *cursor;
    const Access *access;
    RisingTables *rising;
} Walk;

static Term *greater(Terms *terms, Term *a, Term *b)
{
    return term_select(terms, term_less(terms, a, b), b, a);
}

/* The access's guard speaks only of the present iteration of the loops from `depth` inwards. */
static Term *natural_part(const Walk *walk, Term *term, unsigned depth)
{
    const LoopQuery *query = walk->query;
    Terms *terms = query->terms;
    bool is_natural = term->low >= 0 ||
                      (term->depth < depth &&
                       is_impossible(query, term_less(terms, term, terms->no), walk->access->guard)) ||
                      is_rising_width(query, term, walk->rising);
    return is_natural ? term : greater(terms, term, terms->no);
}

/* The widths `table[c + 1] - table[c]` add up to the distance between the ends. */
static Term *sum_of_widths(const Walk *walk, const Iteration *loop, Term *each, Term *trips)
{
    const LoopQuery *query = walk->query;
    Terms *terms = query->terms;
    Term *counter = loop->counter, *lower = terms->no;
    for (unsigned i = 0; i < sum_count(each); i++)
        if (sum_factor(each, i) < 0 && sum_monomial(each, i)->depth >= loop->depth)
            lower =
                term_subtract(terms, lower, term_scale(terms, sum_monomial(each, i), sum_factor(each, i)));
    Term *upper = with_counter(query, lower, counter, term_plus(terms, counter, 1));
    Term *rest = upper ? term_subtract(terms, each, term_subtract(terms, upper, lower)) : NULL;
    if (!rest || rest->depth >= loop->depth || loop->gap != terms->yes)
        return NULL;
    Term *span =
        term_subtract(terms, with_counter(query, lower, counter, term_add(terms, loop->first, trips)),
                      with_counter(query, lower, counter, loop->first));
    return term_add(terms, span, term_multiply(terms, rest, trips));
}

/* Of at most `each` in the first `trips` iterations; or NULL. */
static Term *sum_over(const Walk *walk, const Iteration *loop, Term *each, Term *trips)
{
    Terms *terms = walk->query->terms;
    if (!each || each->pieces > MAX_BOUND_PIECES)
        return NULL;
    if (each->depth < loop->depth)
        return term_multiply(terms, each, trips);
    Term *widths = sum_of_widths(walk, loop, each, trips);
    return widths || each->high > MAX_STEP ? widths : term_scale(terms, trips, each->high);
}

/* Steps and inner loops of which no two take place in one iteration. */
typedef struct {
    GPtrArray *guards;
    Term *most;
} Alternatives;

static void add_alternative(const Walk *walk, GPtrArray *all, Term *guard, Term *most)
{
    Terms *terms = walk->query->terms;
    Alternatives *found = NULL;
    for (unsigned i = 0; i < all->len && !found; i++) {
        found = all->pdata[i];
        for (unsigned j = 0; found && j < found->guards->len; j++)
            found = term_and(terms, guard, found->guards->pdata[j]) == terms->no ? found : NULL;
    }
    if (!found) {
        found = ARENA_NEW(walk->query->state->arena, Alternatives, 1);
        *found = (Alternatives){arena_list(walk->query->state->arena), most};
        g_ptr_array_add(all, found);
    }
    g_ptr_array_add(found->guards, guard);
    found->most = greater(terms, found->most, most);
}

/* The most that the steps before `before` add in one iteration in which `known` holds; or NULL. */
static Term *advance_in(const Walk *walk, const Iteration *iteration, unsigned before, Term *known,
                        unsigned summed_depth)
{
    Terms *terms = walk->query->terms;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    const Iteration *done = NULL;
    for (unsigned i = 0; i < walk->cursor->count && walk->cursor->steps[i].write->order < before; i++) {
        const CursorStep *step = &walk->cursor->steps[i];
        const Iteration *inner = step->write->iteration;
        if (!iteration_contains(iteration, inner))
            continue;
        while (inner != iteration && inner->outer != iteration)
            inner = inner->outer;
        Term *guard = inner == iteration ? step->write->guard : inner->entry, *most = NULL;
        if (inner == done || term_and(terms, known, guard) == terms->no)
            continue;
        if (inner == iteration) {
            most = natural_part(walk, step->amount, summed_depth);
        } else if (inner->last) {
            Term *trips = term_plus(terms, term_subtract(terms, inner->last, inner->first), 1);
            most = sum_over(walk, inner,
                            advance_in(walk, inner, G_MAXUINT, terms->yes, MIN(summed_depth, inner->depth)),
                            natural_part(walk, trips, MIN(summed_depth, inner->depth)));
            done = inner;
        }
        if (!most)
            return NULL;
        add_alternative(walk, all, guard, most);
    }
    Term *sum = terms->no;
    for (unsigned i = 0; i < all->len; i++)
        sum = term_add(terms, sum, ((const Alternatives *)all->pdata[i])->most);
    return sum;
}

Term *cursor_reach(const LoopQuery *query, const Cursor *cursor, const Access *access)
{
    return advance_in(&(Walk){query, cursor, access, NULL}, cursor->reset->iteration, G_MAXUINT,
                      query->terms->yes, G_MAXUINT);
}

/* To the solver a product is one more unknown, so `is_at_last` gives the bound for the last iteration of each
 * loop whose counter would be a factor. */
static Term *advance_to_read(const Walk *walk, bool is_at_last)
{
    Terms *terms = walk->query->terms;
    const Cursor *cursor = walk->cursor;
    Term *known = walk->access->event->guard, *sum = terms->no;
    unsigned before = cursor->read->order;
    for (const Iteration *loop = cursor->iteration;; loop = loop->outer) {
        Term *present = advance_in(walk, loop, before, known, G_MAXUINT);
        if (!present || loop == cursor->reset->iteration)
            return present ? term_add(terms, sum, present) : NULL;
        if (!loop->guard || term_given(terms, loop->guard, known) != terms->yes)
            return NULL;
        Term *each = advance_in(walk, loop, G_MAXUINT, terms->yes, loop->depth);
        bool takes_last =
            is_at_last && each && loop->last && each->depth < loop->depth && sum_count(each) > 0;
        Term *earlier = sum_over(walk, loop, each,
                                 term_subtract(terms, takes_last ? loop->last : loop->counter, loop->first));
        if (!earlier)
            return NULL;
        sum = term_add(terms, sum, term_add(terms, present, earlier));
        before = loop->first_event;
    }
}

static Term *moved_by(Terms *terms, const Cursor *cursor)
{
    return term_scale(terms, term_subtract(terms, cursor->read->value, cursor->start), cursor->sign);
}

/* One that may wrap around keeps to its bounds only if they lie within its type. */
static Term *bounds_of(const Walk *walk)
{
    Terms *terms = walk->query->terms;
    const Cursor *cursor = walk->cursor;
    const Type *type = cursor->read->at.type;
    Term *moved = moved_by(terms, cursor);
    Term *room = cursor->sign > 0
                     ? term_subtract(terms, term_constant(terms, type_highest(type)), cursor->start)
                     : term_plus(terms, cursor->start, -type_lowest(type));
    Term *is_ahead = term_at_most(terms, terms->no, moved), *facts = cursor->may_wrap ? terms->yes : is_ahead;
    for (unsigned is_at_last = 0; is_at_last < 2; is_at_last++) {
        Term *most = advance_to_read(walk, is_at_last);
        if (!most || most->pieces > MAX_BOUND_PIECES)
            break;
        Term *wraps = cursor->may_wrap ? term_less(terms, room, most) : terms->no;
        facts = term_and(terms, facts,
                         term_or(terms, wraps, term_and(terms, is_ahead, term_at_most(terms, moved, most))));
    }
    return facts;
}

/* Two cursors that take their steps together have come equally far. */
static bool move_together(const Cursor *a, const Cursor *b)
{
    bool are_alike = a->reset->iteration == b->reset->iteration && a->iteration == b->iteration &&
                     a->count == b->count && !a->may_wrap && !b->may_wrap;
    for (unsigned i = 0; i < a->count && are_alike; i++) {
        const CursorStep *own = &a->steps[i], *other = &b->steps[i];
        are_alike = own->write->iteration == other->write->iteration &&
                    own->write->guard == other->write->guard && own->amount == other->amount &&
                    (own->write->order < a->read->order) == (other->write->order < b->read->order);
    }
    return are_alike;
}

Term *cursor_facts(const LoopQuery *query, const Access *access, RisingTables *rising)
{
    Terms *terms = query->terms;
    Term *facts = rising ? NULL : g_hash_table_lookup(query->settled, access->event);
    if (facts)
        return facts;
    g_autoptr(GPtrArray) cursors = cursors_of(query, access, WITHOUT_CLOSED_FORM, rising);
    facts = terms->yes;
    for (unsigned i = 0; i < cursors->len; i++) {
        const Cursor *cursor = cursors->pdata[i];
        facts = term_and(terms, facts, bounds_of(&(Walk){query, cursor, access, rising}));
        for (unsigned j = 0; j < i; j++)
            if (move_together(cursor, cursors->pdata[j]))
                facts =
                    term_and(terms, facts,
                             term_equal(terms, moved_by(terms, cursor), moved_by(terms, cursors->pdata[j])));
    }
    if (!rising)
        g_hash_table_insert(query->settled, (void *)access->event, facts);
    return facts;
}

/* The offset of the element that the step leaves behind, less `scale` times the cursor; or NULL. The element
 * is not yet written for a read that comes between the step and the store. */
static Term *origin_of_store(const LoopQuery *query, const CursorStep *step, const Access *write,
                             const Access *read)
{
    Terms *terms = query->terms;
    const Event *event = write->event;
    Wide size = event->at.size, amount = step->amount->value;
    if (!write->is_write || event->is_partial || size <= 0 || event->iteration != step->write->iteration ||
        step->amount->kind != TERM_CONSTANT || amount <= 0 || size % amount != 0 ||
        (step->write->order < read->event->order && read->event->order < event->order) ||
        term_given(terms, event->guard, step->write->guard) != terms->yes)
        return NULL;
    return term_subtract(terms, term_add(terms, event->at.base, write->offset),
                         term_scale(terms, step->old, size / amount));
}

/* Whether each step has its store, all to one array of elements like those of `first`. */
static bool stores_at_each_step(const LoopQuery *query, const Group *group, const Cursor *cursor,
                                const Access *first, const Access *read)
{
    Term *origin = origin_of_store(query, &cursor->steps[0], first, read);
    bool is_stored = origin && origin->depth <= cursor->reset->iteration->depth;
    for (unsigned i = 1; i < cursor->count && is_stored; i++) {
        is_stored = false;
        for (unsigned j = 0; j < group->accesses->len && !is_stored; j++) {
            const Access *write = group->accesses->pdata[j];
            is_stored = write->event->at.size == first->event->at.size &&
                        cursor->steps[i].amount == cursor->steps[0].amount &&
                        origin_of_store(query, &cursor->steps[i], write, read) == origin;
        }
    }
    return is_stored;
}

Term *is_in_filled_part(const LoopQuery *query, const Group *group, const Access *read)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) cursors = cursors_of(query, read, WITHOUT_CLOSED_FORM, NULL);
    Term *address = term_add(terms, read->event->at.base, read->offset), *is_behind = terms->no;
    for (unsigned i = 0; i < cursors->len; i++) {
        const Cursor *cursor = cursors->pdata[i];
        for (unsigned j = 0; j < group->accesses->len && cursor->sign > 0; j++) {
            const Access *write = group->accesses->pdata[j];
            /* One that began at 0 has been at all smaller values, even if it has wrapped around. */
            if ((cursor->may_wrap && (cursor->start != terms->no || cursor->steps[0].amount != terms->yes)) ||
                write->event->at.base != read->event->at.base ||
                !stores_at_each_step(query, group, cursor, write, read))
                continue;
            Term *place =
                term_subtract(terms, address, origin_of_store(query, &cursor->steps[0], write, read));
            Wide scale = write->event->at.size / cursor->steps[0].amount->value;
            is_behind =
                term_or(terms, is_behind,
                        term_and(terms, term_at_most(terms, term_scale(terms, cursor->start, scale), place),
                                 term_at_most(terms, term_plus(terms, place, read->event->at.size),
                                              term_scale(terms, cursor->read->value, scale))));
        }
    }
    return is_behind;
}
