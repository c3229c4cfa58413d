/* Both passes are put into one form, in which a loop's counter is named by the loop's length, and a value
 * from memory by its address. If each step of the cursor then has an addend of its own, in the same loops,
 * for the same slot and under a guard that is no stronger, the cursor takes no more steps than were counted.
 */
#include "analysis/assumptions/counting_pass.h"

enum { MAX_LOOPS = 8 };

/* The loops around one step or addend. */
typedef struct {
    const LoopQuery *query;
    const Iteration *loops[MAX_LOOPS]; /* outermost first */
    Term *ordinals[MAX_LOOPS];
    unsigned count;
    unsigned since; /* when the counting began; 0 in the judged loop */
    bool is_strict; /* equal forms are to mean equal values */
    bool fails;
} Nest;

static Term *common_form(Nest *nest, Term *term);

static bool is_kept(const Nest *nest, const Term *load)
{
    const LoopQuery *query = nest->query;
    Location at = location_at(query->state, load->operands[0], load->type);
    if (!at.base || (nest->is_strict && load->data))
        return false;
    if (nest->since == 0)
        return load->depth < query->target.depth || !is_written_in_loop(query, &at, G_MAXUINT);
    return !may_have_changed(query, &at, nest->since, true, nest->is_strict);
}

static Term *name_leaf(Terms *terms, Term *term, void *data)
{
    Nest *nest = data;
    unsigned depth = nest->loops[0]->depth;
    for (unsigned i = 0; i < nest->count; i++)
        if (term == nest->loops[i]->counter)
            return term_add(terms, common_form(nest, nest->loops[i]->first), nest->ordinals[i]);
    if (nest->is_strict && term->depth < depth)
        return term;
    if (!nest->is_strict && term->kind == TERM_RUNNING && !term->iteration->last &&
        likely_last(terms, term->iteration))
        return terms->yes;
    /* A value from outside of a team, as one of its threads sees it. */
    if (!nest->is_strict && term->kind == TERM_OPAQUE && term->data && term->count == 0 &&
        term->value == nest->query->target.time)
        return common_form(nest, (Term *)term->data);
    if (term->kind != TERM_LOAD || (nest->is_strict && term->operands[0]->depth < depth) ||
        !is_kept(nest, term))
        return NULL;
    Term *address = common_form(nest, term->operands[0]);
    return term_apply(terms, APPLY_OTHER, term->type, NULL, &address, 1);
}

static Term *common_form(Nest *nest, Term *term)
{
    return term_rewrite(nest->query->terms, term, name_leaf, nest);
}

/* Loops of one length are told apart by how many such are around them. */
static Nest nest_of(const LoopQuery *query, const Iteration *inner, const Iteration *outermost,
                    unsigned since, bool is_strict)
{
    Terms *terms = query->terms;
    Nest nest = {.query = query, .loops = {outermost}, .since = since, .is_strict = is_strict};
    unsigned count = inner->depth - outermost->depth + 1;
    nest.fails = count > MAX_LOOPS;
    for (const Iteration *loop = inner; !nest.fails && loop != outermost->outer; loop = loop->outer) {
        nest.loops[loop->depth - outermost->depth] = loop;
        nest.fails =
            !(is_strict ? loop->last : likely_last(terms, loop)) || loop->is_team || loop->gap != terms->yes;
    }
    for (; !nest.fails && nest.count < count; nest.count++) {
        const Iteration *loop = nest.loops[nest.count];
        Term *parts[] = {common_form(&nest, term_subtract(terms, likely_last(terms, loop), loop->first)),
                         terms->no};
        for (unsigned i = 0; i < nest.count; i++)
            parts[1] = term_plus(terms, parts[1], nest.ordinals[i]->operands[0] == parts[0]);
        nest.ordinals[nest.count] = term_apply(terms, APPLY_OTHER, &type_offset, NULL, parts, 2);
    }
    return nest;
}

static bool have_same_loops(const Nest *a, const Nest *b)
{
    unsigned same = 0;
    for (unsigned i = 0; i < a->count; i++)
        for (unsigned j = 0; j < b->count; j++)
            same += a->ordinals[i] == b->ordinals[j];
    return !a->fails && !b->fails && a->count == b->count && same == a->count;
}

static Nest nest_of_addend(const LoopQuery *query, const Addend *addend, bool is_strict)
{
    return nest_of(query, addend->change.iteration, addend->change.pass, addend->change.top->time, is_strict);
}

static bool counts_step(const Widths *widths, const Demand *demand, const CursorStep *step,
                        const Addend *addend, bool is_strict)
{
    const LoopQuery *query = widths->sums.query;
    Terms *terms = query->terms;
    const Iteration *judged = step->write->iteration;
    while (judged->outer && judged->outer->depth >= query->target.depth && !judged->outer->is_team)
        judged = judged->outer;
    Nest own = nest_of(query, step->write->iteration, judged, 0, is_strict),
         other = nest_of_addend(query, addend, is_strict);
    if (!have_same_loops(&own, &other) ||
        common_form(&own, demand->slot) != common_form(&other, addend->slot))
        return false;
    Term *counted = common_form(&other, own_guard(terms, &addend->change));
    Term *fits = term_at_most(terms, common_form(&own, step->amount),
                              term_scale(terms, common_form(&other, addend->amount), demand->unit));
    Term *happens = common_form(&own, step->write->guard);
    Term *lacks = term_not(terms, term_given(terms, term_and(terms, counted, fits), happens));
    return is_impossible(query, lacks, happens);
}

/* What is left when steps and addends are paired. */
typedef struct {
    Cursor cursor;
    GPtrArray *addends;
} Leftover;

/* Steps may share an addend if they exclude each other. */
static Leftover pair_steps(const Widths *widths, const Demand *demand, bool is_strict)
{
    const Cursor *cursor = demand->cursor;
    const GPtrArray *addends = widths->sums.addends;
    Terms *terms = widths->sums.query->terms;
    Arena *arena = widths->sums.query->state->arena;
    Leftover left = {*cursor, arena_list(arena)};
    const Addend **taken = ARENA_NEW(arena, const Addend *, cursor->count);
    g_ptr_array_extend(left.addends, (GPtrArray *)addends, NULL, NULL);
    left.cursor.steps = ARENA_NEW(arena, CursorStep, cursor->count);
    left.cursor.count = 0;
    for (unsigned i = 0; i < cursor->count; i++) {
        const Event *write = cursor->steps[i].write;
        for (unsigned j = 0; j < addends->len && !taken[i]; j++) {
            bool is_free = true;
            for (unsigned k = 0; k < i; k++)
                is_free &= taken[k] != addends->pdata[j] ||
                           (cursor->steps[k].write->iteration == write->iteration &&
                            term_and(terms, cursor->steps[k].write->guard, write->guard) == terms->no);
            if (is_free && counts_step(widths, demand, &cursor->steps[i], addends->pdata[j], is_strict))
                taken[i] = addends->pdata[j];
        }
        if (taken[i])
            g_ptr_array_remove(left.addends, (void *)taken[i]);
        else
            left.cursor.steps[left.cursor.count++] = cursor->steps[i];
    }
    return left;
}

/* A length is taken not to be negative. */
static Term *drop_clamp(Terms *terms, Term *term, void *data)
{
    (void)data;
    if (term->kind != TERM_SELECT || term->value >= 0)
        return NULL;
    for (unsigned i = 1; i <= 2; i++)
        if (term->operands[i]->kind == TERM_CONSTANT ||
            term->operands[i] == term_plus(terms, term->operands[3 - i], 1))
            return term->operands[3 - i];
    return NULL;
}

/* What goes to the slot once, outside of inner loops, with the slot's number for the counter. */
static Term *plain_width(const LoopQuery *query, const GPtrArray *addends, Term *slot)
{
    Terms *terms = query->terms;
    Term *width = terms->no;
    for (unsigned i = 0; i < addends->len; i++) {
        const Addend *addend = addends->pdata[i];
        const Iteration *pass = addend->change.pass;
        Nest nest = nest_of(query, pass, pass, addend->change.top->time, false);
        Term *shift = term_subtract(terms, addend->slot, pass->counter);
        if (nest.fails || !is_in_each_iteration(terms, &addend->change) || shift->depth >= pass->depth)
            continue;
        nest.ordinals[0] =
            term_subtract(terms, slot, common_form(&nest, term_add(terms, shift, pass->first)));
        width = term_add(terms, width, common_form(&nest, addend->amount));
    }
    return width;
}

/* The counts, if they come from an array that is filled elsewhere. */
static Term *unseen_counts(const Widths *widths)
{
    const GPtrArray *addends = widths->sums.addends;
    const Addend *only = addends->len == 1 && !widths->sums.keeps_entries ? addends->pdata[0] : NULL;
    return only && only->amount->kind == TERM_LOAD &&
                   only->amount->operands[0]->depth >= only->change.pass->depth &&
                   !base_object(only->amount->operands[0])
               ? address_base(only->amount->operands[0])
               : NULL;
}

/* Steps without an addend of their own must fit into the lengths that are left. */
static bool seems_to_fit(const Widths *widths, const Demand *demand)
{
    const LoopQuery *query = widths->sums.query;
    Terms *terms = query->terms;
    Leftover left =
        demand->cursor ? pair_steps(widths, demand, false) : (Leftover){.addends = widths->sums.addends};
    Term *reach = demand->cursor ? cursor_reach(query, &left.cursor, demand->access) : demand->reach;
    Nest own = {.query = query, .loops = {query->iteration}};
    Term *width =
        term_scale(terms, plain_width(query, left.addends, common_form(&own, demand->slot)), demand->unit);
    if (reach == terms->no ||
        (reach &&
         term_rewrite(terms, term_subtract(terms, width, common_form(&own, reach)), drop_clamp, NULL)->low >=
             0))
        return true;
    Term *counts = unseen_counts(widths);
    return counts && !(reach && term_mentions(terms, reach, counts));
}

Room room_for(const Widths *widths, const Demand *demand)
{
    if (!widths->is_in_sight)
        return widths->is_all_zero ? ROOM_DOUBTED : ROOM_UNSEEN;
    if (!widths->is_understood || widths->may_fall)
        return ROOM_DOUBTED;
    if (widths->sums.has_unseen && widths->sums.addends->len == 0)
        return ROOM_LIKELY;
    if (demand->cursor && widths->rises_if == widths->sums.query->terms->yes &&
        pair_steps(widths, demand, true).cursor.count == 0)
        return ROOM_PROVED;
    return seems_to_fit(widths, demand) ||
                   (widths->outline->is_understood && seems_to_fit(widths->outline, demand))
               ? ROOM_LIKELY
               : ROOM_DOUBTED;
}
