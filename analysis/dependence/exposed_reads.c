#include "analysis/dependence/exposed_reads.h"

#include "analysis/dependence/cursors.h"

enum { MAX_COVERS = 24 };

unsigned shared_depth(const Iteration *a, const Iteration *b)
{
    unsigned depth = MIN(a->depth, b->depth);
    while (iteration_at_depth(a, depth) != iteration_at_depth(b, depth))
        depth--;
    return depth;
}

static Term *at_first_iteration(Terms *terms, Term *term, void *depth)
{
    if (term->kind != TERM_RUNNING || term->depth < *(unsigned *)depth)
        return NULL;
    return term_equal(terms, (Term *)term->data, term->iteration->first);
}

bool is_freely_bound(const Term *term)
{
    if (term->kind == TERM_COPY && term->value == SIDE_BOUND)
        return ((const Term *)term->data)->kind == TERM_COUNTER;
    if (term_is_unknown(term))
        return !term->is_bound;
    for (unsigned i = 0; i < term->count; i++)
        if (term->pieces > MAX_COVERS || !is_freely_bound(term->operands[i]))
            return false;
    return true;
}

/* That the write holds all of the read's bytes, or one of them. */
static Term *holds_bytes(Terms *terms, Term *distance, int64_t read_size, int64_t write_size,
                         Approximation mode)
{
    if (mode == OVER && read_size == write_size)
        return term_equal(terms, distance, terms->no);
    Wide low = mode == OVER ? 0 : 1 - read_size,
         high = mode == OVER ? write_size - read_size : write_size - 1;
    return term_and(terms, term_at_most(terms, term_constant(terms, low), distance),
                    term_at_most(terms, distance, term_constant(terms, high)));
}

typedef struct {
    const LoopQuery *query;
    const Access *read;
    Term *offset; /* of the read, or of any one of its bytes */
    int64_t size;
    Approximation mode;
} Covering;

/* That the write reaches the bytes in some iteration of the loops from `depth` inwards; with `earlier`, in an
 * earlier iteration of that loop than the read's. */
static Term *cover_from(const Covering *covering, const Access *write, unsigned depth,
                        const Iteration *earlier)
{
    Terms *terms = covering->query->terms;
    Term *guard =
        covering->mode == OVER ? term_rewrite(terms, write->guard, at_first_iteration, &depth) : write->guard;
    Term *distance =
        term_subtract(terms, covering->offset, term_copy(terms, write->offset, depth, SIDE_BOUND));
    Term *cover = holds_bytes(terms, distance, covering->size, write->event->at.size, covering->mode);
    if (cover == terms->no)
        return cover;
    cover = term_and(terms, cover,
                     term_given(terms, term_copy(terms, guard, depth, SIDE_BOUND), covering->read->guard));
    if (earlier)
        cover = term_and(
            terms, cover,
            term_less(terms, term_copy(terms, earlier->counter, depth, SIDE_BOUND), earlier->counter));
    if (!cover->is_bound)
        return cover;
    return covering->mode == UNDER || is_freely_bound(cover) ? term_exists(terms, cover) : terms->no;
}

typedef struct {
    const Iteration *own;
    unsigned depth;
    bool fails;
} Matching;

static Term *match_counter(Terms *terms, Term *term, void *data)
{
    Matching *matching = data;
    if (term->depth < matching->depth)
        return term;
    if (!term_is_leaf(term))
        return NULL;
    const Iteration *iteration = term->kind == TERM_COUNTER && term->iteration->is_exact
                                     ? iteration_at_depth(matching->own, term->depth)
                                     : NULL;
    matching->fails |=
        !iteration || iteration->counter->low < term->low || iteration->counter->high > term->high;
    return iteration ? iteration->counter : terms->no;
}

/* The common case of a nest that reads what a nest of the same shape wrote. It needs no search, so it also
 * works for subscripts that are not affine. */
static Term *cover_by_shape(const Covering *covering, const Access *write, unsigned depth)
{
    Terms *terms = covering->query->terms;
    const Access *read = covering->read;
    Matching matching = {read->event->iteration, depth, false};
    if (read->event->at.size > write->event->at.size ||
        term_rewrite(terms, write->offset, match_counter, &matching) != read->offset)
        return terms->no;
    Term *guard = term_rewrite(terms, write->guard, match_counter, &matching);
    return matching.fails ? terms->no : term_given(terms, guard, read->guard);
}

static void add_covers(const Covering *covering, const Access *write, GPtrArray *covers)
{
    const Event *reading = covering->read->event, *writing = write->event;
    unsigned shared = shared_depth(reading->iteration, writing->iteration);
    if (writing->order < reading->order) {
        Term *cover = covering->mode == OVER ? cover_by_shape(covering, write, shared + 1) : NULL;
        g_ptr_array_add(covers, cover == covering->query->terms->yes
                                    ? cover
                                    : cover_from(covering, write, shared + 1, NULL));
        if (cover)
            g_ptr_array_add(covers, cover);
    }
    for (unsigned depth = shared; depth > covering->query->target.depth; depth--)
        g_ptr_array_add(covers,
                        cover_from(covering, write, depth, iteration_at_depth(reading->iteration, depth)));
}

/* A string is read only as far as its terminator. If nothing but whole strings is written, one that this
 * iteration wrote to the same place holds all of it. */
static bool reads_own_string(const LoopQuery *query, const Group *group, const Event *read)
{
    bool is_written = false;
    for (unsigned i = 0; i < group->accesses->len && read->string; i++) {
        const Event *write = ((const Access *)group->accesses->pdata[i])->event;
        if (write->kind == EVENT_WRITE && write->string != read->string)
            return false;
        is_written |= write->kind == EVENT_WRITE && write->order < read->order && !write->frame->recursion &&
                      term_given(query->terms, write->iteration->entry, read->guard) == query->terms->yes;
    }
    return is_written;
}

static bool follows_discard(const LoopQuery *query, const Group *group, const Event *read)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *write = ((const Access *)group->accesses->pdata[i])->event;
        if (!write->is_discard || write->order > read->order || write->frame->recursion)
            continue;
        /* The write is one to each byte, in a loop of its own. */
        const Iteration *bytes = write->iteration;
        if (shared_depth(bytes, read->iteration) + 1 == bytes->depth &&
            term_given(query->terms, bytes->entry, read->guard) == query->terms->yes)
            return true;
    }
    return false;
}

static bool has_narrower_write(const Group *group, int64_t size)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write && access->event->at.size < size)
            return true;
    }
    return false;
}

/* A read stays within its block (C11 6.5.6p8), which is smaller than the address space. */
static Term *is_within_block(const Covering *covering, const Object *block)
{
    Terms *terms = covering->query->terms;
    Term *bytes = as_offset(block->bytes);
    return term_and(terms, term_at_most(terms, terms->no, covering->offset),
                    term_and(terms,
                             term_at_most(terms, term_plus(terms, covering->offset, covering->size), bytes),
                             term_at_most(terms, bytes, term_constant(terms, type_highest(&type_offset)))));
}

Term *is_uncovered(const LoopQuery *query, const Group *group, const Access *read, Approximation mode)
{
    Terms *terms = query->terms;
    Covering covering = {query, read, read->offset, read->event->at.size, mode};
    if (group->is_discarded && follows_discard(query, group, read->event))
        return terms->no;
    if (covering.size < 0)
        return mode == OVER ? terms->yes : terms->no;
    if (reads_own_string(query, group, read->event))
        return terms->no;
    if (mode == OVER && has_narrower_write(group, covering.size)) {
        Term *byte =
            term_intern(terms, (Term){.kind = TERM_COUNTER, .data = read, .high = covering.size - 1});
        covering.offset = term_add(terms, read->offset, byte);
        covering.size = 1;
    }
    Term *uncovered = terms->yes;
    g_autoptr(GPtrArray) covers = g_ptr_array_new();
    for (unsigned i = 0; i < group->accesses->len && uncovered != terms->no; i++) {
        const Access *write = group->accesses->pdata[i];
        if (!write->is_write || (mode == OVER && (write->event->is_partial || write->event->at.size < 0)))
            continue;
        if (write->event->at.size < 0)
            return terms->no;
        query->state->fuel--;
        g_ptr_array_set_size(covers, 0);
        add_covers(&covering, write, covers);
        for (unsigned j = 0; j < covers->len; j++)
            uncovered = term_and(terms, uncovered, term_not(terms, covers->pdata[j]));
    }
    if (mode == OVER && uncovered != terms->yes && group->object && group->object->bytes)
        uncovered = term_and(terms, uncovered, is_within_block(&covering, group->object));
    if (mode == OVER && uncovered != terms->no)
        uncovered = term_and(terms, uncovered, term_not(terms, is_in_filled_part(query, group, read)));
    return uncovered;
}
