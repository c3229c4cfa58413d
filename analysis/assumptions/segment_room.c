#include "analysis/assumptions/segment_room.h"

#include "analysis/assumptions/counting_pass.h"
#include "analysis/assumptions/data_text.h"
#include "analysis/dependence/table_entries.h"
#include "analysis/dependence/verdict.h"

/* From an entry to the one at which the next segment begins. */
typedef struct {
    OffsetTable *table;
    Term *begin, *end;
    Wide unit;         /* what the entry is multiplied by */
    const char *width; /* their difference, spelled */
} Segment;

static const char *next_text(const LoopQuery *query, const Node *index)
{
    const Node *bare = node_bare(index),
               *right = bare->kind == NODE_BINARY ? node_bare(bare->children[1]) : NULL;
    if (right && bare->op == OP_SUBTRACT && right->kind == NODE_INTEGER && right->value == 1)
        return query_text(query, bare->children[0]);
    bool is_loose = bare->kind == NODE_CONDITIONAL || (right && bare->op > OP_REMAINDER);
    return query_printf(query, is_loose ? "(%s) + 1" : "%s + 1", query_text(query, bare));
}

/* The entry after this one, and its text. In `ptr[bptr[i]]`, that is `ptr[bptr[i + 1]]` if the loop reads
 * `bptr[i + 1]`. An index that moves by more than 1 has no such successor. */
static Term *next_entry(const LoopQuery *query, Term *entry, const char **text)
{
    Terms *terms = query->terms;
    const Event *read = entry_read(query, entry);
    const Node *node = read ? node_unwrapped(read->node) : NULL;
    const Subscript *subscript = node && node->kind == NODE_INDEX ? read->at.subscripts : NULL;
    Term *index = subscript ? as_offset(subscript->index) : NULL, *moving = NULL;
    for (unsigned i = 0; index && i < sum_count(index); i++)
        if (sum_monomial(index, i)->depth == entry->depth && sum_factor(index, i) == 1 &&
            term_is_leaf(sum_monomial(index, i)))
            moving = sum_monomial(index, i);
    if (!moving || sum_constant(index) > 0 || !node->children[0]->type->element ||
        (moving->kind == TERM_COUNTER && (!moving->iteration || moving->iteration->gap != terms->yes)))
        return NULL;
    const char *inner_text = NULL;
    Term *inner =
        moving == index && is_table_entry(query, index) ? next_entry(query, index, &inner_text) : NULL;
    bool is_nested = inner && entry_read(query, inner);
    *text = query_printf(query, "%s[%s]", query_text(query, node->children[0]),
                         is_nested ? inner_text : next_text(query, node->children[1]));
    Term *distance = is_nested ? term_subtract(terms, inner, index) : terms->yes;
    return entry_at(query,
                    term_add(terms, entry->operands[0], term_scale(terms, distance, entry->type->size)),
                    entry->type);
}

/* The segment that begins at the one entry in `start` that varies fastest. */
static bool find_segment(OffsetTables *tables, Term *start, unsigned side, Segment *segment)
{
    const LoopQuery *query = tables->offer->query;
    *segment = (Segment){0};
    for (unsigned i = 0; i < sum_count(start); i++) {
        Term *part = sum_monomial(start, i);
        if (!is_table_entry(query, part))
            continue;
        if (segment->begin || sum_factor(start, i) < 0 || part->depth != start->depth)
            return false;
        segment->begin = part;
        segment->unit = sum_factor(start, i);
    }
    const char *end = NULL;
    segment->end = segment->begin ? next_entry(query, segment->begin, &end) : NULL;
    if (!segment->end)
        return false;
    note_entries(tables, segment->begin, side);
    segment->table = table_of(tables, segment->begin);
    segment->width =
        query_printf(query, "%s - %s", end, query_text(query, entry_read(query, segment->begin)->node));
    return segment->table != NULL;
}

static bool is_entry_of(const Term *term, const void *base)
{
    return term->kind == TERM_LOAD && entry_table(term) == base;
}

static Premise assuming(const LoopQuery *query, Term *fact, AssumptionKind kind, const char *room,
                        const char *need)
{
    GPtrArray *others = arena_list(query->state->program->arena);
    g_ptr_array_add(others, (void *)need);
    return (Premise){.fact = fact,
                     .ground = GROUND_ASSUMED,
                     .assumption = {.kind = kind, .subject = room, .others = others}};
}

/* A need that the table's own entries bound is proved or false. Where the table is made elsewhere, the
 * program must show that it holds offsets. */
static void offer_segment(OffsetTables *tables, unsigned side, const Segment *segment, Demand demand,
                          Premise premise, bool is_evident)
{
    Offer *offer = tables->offer;
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    OffsetTable *table = segment->table;
    demand.slot = slot_at(terms, segment->begin->operands[0], segment->begin->type);
    bool is_next = segment->end->operands[0] ==
                   term_plus(terms, segment->begin->operands[0], segment->begin->type->size);
    if (!demand.slot || (offer->weakest < premise.ground && !table->widths->rises_if) ||
        table->widths->may_fall)
        return;
    Room room = is_next || !table->widths->is_in_sight ? room_for(table->widths, &demand) : ROOM_DOUBTED;
    Term *fact = premise.fact;
    if (room == ROOM_PROVED) {
        Term *is_outside = term_not(terms, widths_cover(table->widths, demand.slot));
        offer_premise(offer, (Premise){.fact = on_side(query, term_or(terms, is_outside, fact), side),
                                       .ground = GROUND_PROVED});
    } else {
        bool is_decided = demand.reach && term_find(terms, demand.reach, is_entry_of, table->base);
        if (!is_decided && room == ROOM_DOUBTED && offer->weakest == GROUND_ASSUMED)
            offer->objection = query_printf(
                query, "the code that fills `%s` is not seen to leave room for all that goes there",
                table_name(query, table));
        if (is_decided || room == ROOM_DOUBTED || offer->weakest < premise.ground ||
            (room == ROOM_UNSEEN && !is_evident && !is_used_for_offsets(query, table)))
            return;
    }
    premise.fact = on_side(query, fact, side);
    offer_premise(offer, premise);
    table->has_segments = true;
    note_entries(tables, segment->end, side);
}

/* That the cursor, which only rises, ends at the limit or before. */
static Term *stays_within(const LoopQuery *query, const Cursor *cursor, const Access *access, Term *limit)
{
    Terms *terms = query->terms;
    Term *value = cursor->read->value;
    Term *fact =
        term_and(terms, term_at_most(terms, cursor->start, value), term_at_most(terms, value, limit));
    for (unsigned i = 0; i < cursor->count; i++) {
        const CursorStep *step = &cursor->steps[i];
        if (!iteration_contains(step->write->iteration, access->event->iteration))
            continue;
        Term *happens = term_given(terms, step->write->guard, access->event->guard);
        fact = term_and(terms, fact,
                        term_or(terms, term_not(terms, happens),
                                term_at_most(terms, term_add(terms, step->old, step->amount), limit)));
    }
    return fact;
}

static Term *fastest_part(const Term *value)
{
    Term *found = NULL;
    for (unsigned i = 0; i < sum_count(value); i++)
        if (sum_factor(value, i) == 1 && term_is_leaf(sum_monomial(value, i)) &&
            (!found || sum_monomial(value, i)->depth > found->depth))
            found = sum_monomial(value, i);
    return found;
}

/* Where the code has a limit of its own, that one has to do. */
static bool is_tested(const LoopQuery *query, const Cursor *cursor)
{
    Term *part = fastest_part(cursor->read->value);
    const Iteration *loop = cursor->iteration;
    if (!part || loop == cursor->reset->iteration || (part == loop->counter && loop->is_exact))
        return false;
    g_autoptr(GPtrArray) tests = term_conjuncts(loop->end_guard);
    for (unsigned i = 0; i < cursor->count; i++)
        g_ptr_array_extend_and_steal(tests, term_conjuncts(cursor->steps[i].write->guard));
    for (unsigned i = 0; i < tests->len; i++) {
        g_autoptr(GPtrArray) comparisons = term_collect(query->terms, tests->pdata[i], TERM_AT_LEAST_ZERO);
        g_ptr_array_extend_and_steal(comparisons, term_collect(query->terms, tests->pdata[i], TERM_IS_ZERO));
        for (unsigned j = 0; j < comparisons->len; j++) {
            const Term *side = ((const Term *)comparisons->pdata[j])->operands[0];
            if (sum_factor_of(side, part) != 0 &&
                (part != loop->counter || sum_count(side) > 1 || sum_constant(side) != 0) &&
                (part != loop->counter || !loop->primary))
                return true;
        }
    }
    return false;
}

static bool is_in(const Term *term, const void *data)
{
    Term *const *other = data;
    for (unsigned i = 0; i < sum_count(*other); i++)
        for (unsigned j = 0; j < monomial_degree(sum_monomial(*other, i)); j++)
            if (monomial_atom(sum_monomial(*other, i), j) == term)
                return true;
    return false;
}

/* A slice for each iteration or thread, as in `found[i * width + count]`. Where the most that can go there is
 * known, and the width is a constant or related to it, that is proved or false. */
static void offer_slice(Offer *offer, unsigned side, const Cursor *cursor, Term *reach)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    const Access *access = side_access(offer->pair, side);
    Term *part = fastest_part(cursor->read->value), *number = query->iteration->counter;
    if (query->target.thread && !term_mentions(terms, access->offset, number))
        number = query->target.thread;
    Term *scale = part ? term_long_divide(terms, access->offset, part) : terms->no;
    Term *stride = term_long_divide(terms, access->offset, number);
    if (cursor->start->depth >= query->target.depth && stride == terms->no)
        stride = term_multiply(terms, scale, term_long_divide(terms, cursor->start, number));
    Term *width = scale == terms->no             ? scale
                  : scale->kind == TERM_CONSTANT ? sum_divided(terms, stride, ABS(scale->value))
                                                 : term_long_divide(terms, stride, scale);
    if (width->high <= 1 || width->depth >= query->target.depth ||
        term_multiply(terms, width, scale) != stride ||
        (part->kind == TERM_COUNTER && part->iteration && part->iteration->is_exact) ||
        (cursor->may_wrap && cursor->start != terms->no && cursor->read->at.size < type_offset.size) ||
        (cursor->start->kind == TERM_CONSTANT && cursor->start != terms->no))
        return;
    if (reach && (width->kind == TERM_CONSTANT || term_find(terms, reach, is_in, &width))) {
        if (term_subtract(terms, reach, width)->low > 0)
            offer->objection = query_printf(query, "`%s` can take more steps than its slice has room for",
                                            query_text(query, cursor->read->node));
        return;
    }
    const Type *element = cursor->read->at.type->element;
    Wide unit = element ? MAX(element->size, 1) : 1;
    Term *elements = sum_divided(terms, width, unit);
    const char *text = term_scale(terms, elements, unit) == width ? data_text(query, elements) : NULL;
    Term *fact = stays_within(query, cursor, access, term_add(terms, cursor->start, width));
    if (text)
        offer_premise(offer, assuming(query, on_side(query, fact, side), ASSUME_ROOM_FOR_CURSOR, text,
                                      query_text(query, cursor->read->node)));
}

static void offer_cursor(OffsetTables *tables, unsigned side, const Cursor *cursor)
{
    Offer *offer = tables->offer;
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    const Access *access = side_access(offer->pair, side);
    const Type *type = cursor->read->at.type;
    Segment segment;
    if (cursor->sign < 0 || is_tested(query, cursor))
        return;
    Term *reach = cursor_reach(query, cursor, access);
    if (!find_segment(tables, cursor->start, side, &segment)) {
        if (offer->weakest == GROUND_ASSUMED && !term_find(terms, cursor->start, is_varying_entry, query))
            offer_slice(offer, side, cursor, reach);
        return;
    }
    if (segment.unit != (type->element ? type->element->size : 1) ||
        (cursor->may_wrap && (cursor->start != segment.begin || type_highest(type) < segment.end->high)))
        return;
    Term *limit = term_add(terms, cursor->start,
                           term_scale(terms, term_subtract(terms, segment.end, segment.begin), segment.unit));
    Demand demand = {.access = access, .cursor = cursor, .unit = segment.unit, .reach = reach};
    offer_segment(tables, side, &segment, demand,
                  assuming(query, stays_within(query, cursor, access, limit), ASSUME_ROOM_FOR_CURSOR,
                           segment.width, query_text(query, cursor->read->node)),
                  false);
}

/* A loop over bytes has its end only in the guard. */
static Term *last_of(const LoopQuery *query, const Iteration *loop, const Access *access)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(access->guard);
    for (unsigned i = 0; i < parts->len && !loop->last; i++) {
        const Term *part = parts->pdata[i];
        Term *last = part->kind == TERM_AT_LEAST_ZERO
                         ? term_add(query->terms, part->operands[0], loop->counter)
                         : NULL;
        if (last && last->depth < loop->depth && part->depth == loop->depth)
            return last;
    }
    return loop->last && term_given(query->terms, loop->guard, access->event->guard) == query->terms->yes
               ? loop->last
               : NULL;
}

/* The term with an end of the loop for its counter, with which it must rise; or NULL. */
static Term *at_end(const LoopQuery *query, Term *term, const Iteration *loop, Term *end,
                    const Access *access)
{
    Terms *terms = query->terms;
    Term *slope = term_long_divide(terms, term, loop->counter);
    Term *result = end ? term_replace(terms, term, loop->counter, end) : NULL;
    if (term->depth < loop->depth)
        return term;
    return result && result->depth < loop->depth && slope->depth < loop->depth &&
                   is_impossible(query, term_less(terms, slope, terms->no), access->guard)
               ? result
               : NULL;
}

/* `(a - b) * (c - d)` is multiplied out in a term, so the loop's own names for the factors are sought. */
static const char *length_text(const LoopQuery *query, Term *length, const Access *access)
{
    Terms *terms = query->terms;
    const Iteration *inner = access->event->iteration, *outer = inner->outer;
    if (inner->last && inner != query->iteration && outer != query->iteration && outer->last) {
        Term *a = term_plus(terms, term_subtract(terms, outer->last, outer->first), 1),
             *b = term_plus(terms, term_subtract(terms, inner->last, inner->first), 1);
        if (term_multiply(terms, a, b) == length && factor_text(query, a) && factor_text(query, b))
            return query_printf(query, "%s * %s", factor_text(query, a), factor_text(query, b));
    }
    return data_text(query, length);
}

static bool is_beside(const Term *term, const void *slot)
{
    const Term *own =
        term->kind == TERM_LOAD && term->type && type_is_integer(term->type) ? term->operands[0] : NULL;
    return own && sum_count(slot) == 1 && sum_factor_of(own, sum_monomial(slot, 0)) == term->type->size;
}

/* `y[start[i] + j]` for `j < length[i]`, and blocks of several dimensions. */
static void offer_length(OffsetTables *tables, unsigned side)
{
    const LoopQuery *query = tables->offer->query;
    Terms *terms = query->terms;
    const Access *access = side_access(tables->offer->pair, side);
    Term *low = access->offset, *high = low;
    Segment segment = {0};
    for (const Iteration *loop = access->event->iteration; !segment.table; loop = loop->outer) {
        if (loop == query->iteration || access->event->at.size < 0)
            return;
        low = at_end(query, low, loop, loop->first, access);
        high = low ? at_end(query, high, loop, last_of(query, loop, access), access) : NULL;
        if (!high)
            return;
        find_segment(tables, low, side, &segment);
    }
    Term *bytes = term_plus(terms, term_subtract(terms, high, low), access->event->at.size);
    Term *length = sum_divided(terms, bytes, segment.unit);
    const char *text = length_text(query, length, access);
    if (term_scale(terms, length, segment.unit) != bytes || sum_constant(length) != 0 ||
        sum_count(length) == 0 || !text)
        return;
    Term *fact = term_and(
        terms,
        term_and(terms, term_at_most(terms, low, access->offset), term_at_most(terms, access->offset, high)),
        term_at_most(terms, term_add(terms, segment.begin, length), segment.end));
    Term *slot = slot_at(terms, segment.begin->operands[0], segment.begin->type);
    bool is_evident = slot && term_find(terms, length, is_beside, slot) && !is_update(query, access);
    Premise premise = assuming(query, fact, ASSUME_ROOM_FOR_LENGTH, segment.width, text);
    /* A witness may choose a loop's bounds, and would let the segments overlap. */
    premise.ground = term_mentions(terms, access->offset, segment.begin) ? GROUND_ASSUMED : GROUND_USUAL;
    offer_segment(tables, side, &segment, (Demand){.access = access, .unit = 1, .reach = length}, premise,
                  is_evident);
}

/* Where an array begins with its own table of offsets, the segments lie behind an element for each row. A
 * witness may choose a loop's bounds, and would put them among the rows. */
static void offer_room_for_rows(OffsetTables *tables, unsigned side)
{
    const LoopQuery *query = tables->offer->query;
    Terms *terms = query->terms;
    const Iteration *loop = query->iteration;
    const Access *other = side_access(tables->offer->pair, !side);
    if (tables->offer->weakest < GROUND_USUAL || !loop->last || loop->is_team ||
        other->offset != term_scale(terms, loop->counter, other->event->at.size))
        return;
    Term *rows = term_plus(terms, loop->last, 1);
    for (unsigned i = 0; i < tables->tables->len; i++) {
        const OffsetTable *table = tables->tables->pdata[i];
        for (unsigned j = 0; j < table->entries[side]->len && !table->widths->is_in_sight; j++) {
            Term *entry = table->entries[side]->pdata[j];
            if (slot_at(terms, entry->operands[0], entry->type) != loop->counter ||
                !holds_own_segments(query, table) || !data_text(query, entry) || !data_text(query, rows))
                continue;
            Premise premise =
                assuming(query, on_side(query, term_at_most(terms, rows, entry), side),
                         ASSUME_ROOM_FOR_LENGTH, data_text(query, entry), data_text(query, rows));
            premise.ground = GROUND_USUAL;
            offer_premise(tables->offer, premise);
        }
    }
}

void offer_room(OffsetTables *tables, unsigned side)
{
    Offer *offer = tables->offer;
    const Access *access = side_access(offer->pair, side);
    g_autoptr(GPtrArray) cursors = cursors_of(offer->query, access, ALL_CURSORS, NULL);
    for (unsigned i = 0; i < cursors->len; i++)
        offer_cursor(tables, side, cursors->pdata[i]);
    offer_length(tables, side);
    offer_room_for_rows(tables, side);
}
