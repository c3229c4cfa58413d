#include "analysis/clauses/trial_run.h"

#include "analysis/clauses/sample.h"
#include "analysis/control/induction.h"

#include <math.h>

/* A step that inner loops make under several conditions is seldom hit, and then gets more seeds. */
enum { SEEDS = 96, MOST_SEEDS = 768, ITERATIONS = 6, MAX_ACCESSES = 200 };

#define TOLERANCE 1e-4

typedef struct {
    const LoopQuery *query;
    const Group *group;
    Fold fold;
    Term *entry;
    Term *current; /* of a pointer that stays within its object: what stands for its old value; else NULL */
    GPtrArray *guards; /* Term: of each access, within the loop */
    GArray *constants;
} Trial;

Term *entry_value(const LoopQuery *query, const Location *at)
{
    return at->address->depth < query->target.depth ? memory_peek(query->state, at) : NULL;
}

/* How far a loop has moved a pointer is not known, but no unseen code has chosen it. */
static bool is_unmodelled(const Term *term, const void *query)
{
    return term->kind == TERM_OPAQUE && !(term->iteration && term->type == &type_offset) &&
           is_loop_data(term, query);
}

/* Code that is not modelled may be handed the old value, and give back the new one. */
static bool is_updated_unseen(const Trial *trial, const Event *write)
{
    const Access *read = first_access(trial->group, false);
    const GPtrArray *events = trial->query->target.events;
    if (!read || !write->value || is_tainted(&trial->fold, write->value) ||
        !term_find(trial->query->terms, write->value, is_unmodelled, trial->query))
        return false;
    for (unsigned i = read->event->order; i < write->order; i++)
        if (((const Event *)events->pdata[i])->kind == EVENT_OBSTACLE)
            return true;
    return false;
}

/* False if no run would mean anything. An induction's closed form hides its old value. */
static bool trial_begin(Trial *trial, const LoopQuery *query, const Group *group)
{
    const Location *at = &first_access(group, true)->event->at;
    const LoopInvariant *invariant = query->iteration->invariant;
    const Induction *induction = invariant ? find_induction(invariant, at) : NULL;
    *trial = (Trial){query,
                     group,
                     {query->state, at->base, at->type, NULL},
                     entry_value(query, at),
                     induction ? induction->current : NULL,
                     g_ptr_array_new(),
                     g_array_new(FALSE, FALSE, sizeof(Wide))};
    if (!at->type || (induction && induction->step) || group->accesses->len > MAX_ACCESSES)
        return false;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind == EVENT_WRITE && is_updated_unseen(trial, event))
            return false;
        g_ptr_array_add(trial->guards, term_given(query->terms, event->guard, query->iteration->entry));
        add_constants(query->terms, trial->guards->pdata[i], trial->constants);
        if (event->value)
            add_constants(query->terms, event->value, trial->constants);
    }
    return true;
}

static void trial_clear(Trial *trial)
{
    g_ptr_array_unref(trial->guards);
    g_array_unref(trial->constants);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* The elements of an array are run as one. */
static Number run(const Trial *trial, Sample *sample, Number start, unsigned from, unsigned to)
{
    sample->running = start;
    for (unsigned iteration = from; iteration < to; iteration++) {
        sample_move_to(sample, iteration);
        for (unsigned i = 0; i < trial->guards->len; i++) {
            const Event *event = ((const Access *)trial->group->accesses->pdata[i])->event;
            if (!number_is_true(sample_value(sample, trial->guards->pdata[i])))
                continue;
            Number value =
                event->value ? sample_value(sample, event->value) : sample_any(sample, trial->fold.type, i);
            if (event->kind == EVENT_WRITE)
                sample->running = number_as(value, trial->fold.type);
        }
    }
    return sample->running;
}

static Number first_value(const Trial *trial, Sample *sample)
{
    sample_move_to(sample, 0);
    return number_as(trial->entry ? sample_value(sample, trial->entry)
                                  : sample_any(sample, trial->fold.type, 0),
                     trial->fold.type);
}

/* OpenMP 5.0, table 2.11. */
static Number identity(Reduction reduction, const Type *type)
{
    Wide value = reduction == REDUCE_BIT_AND ? -1 : reduction == REDUCE_PRODUCT || reduction == REDUCE_AND;
    if (reduction == REDUCE_MINIMUM)
        value = type_is_integer(type) ? type_highest(type) : UNBOUNDED;
    else if (reduction == REDUCE_MAXIMUM)
        value = type_is_integer(type) ? type_lowest(type) : -UNBOUNDED;
    return number_as((Number){.whole = value, .real = (double)value}, type);
}

static bool differ(Number sequential, Number parallel)
{
    if (!sequential.is_real)
        return sequential.whole != parallel.whole;
    return isfinite(sequential.real) &&
           !(fabs(sequential.real - parallel.real) <= TOLERANCE * (1 + fabs(sequential.real)));
}

/* What two threads make of it, the second of which begins at `middle`. */
static Number reduced(const Trial *trial, Sample *sample, Reduction reduction, Number start, unsigned middle)
{
    static const int operations[] = {
        [REDUCE_SUM] = OP_ADD,       [REDUCE_PRODUCT] = OP_MULTIPLY,   [REDUCE_BIT_AND] = OP_BIT_AND,
        [REDUCE_BIT_OR] = OP_BIT_OR, [REDUCE_BIT_XOR] = OP_BIT_XOR,    [REDUCE_AND] = OP_AND,
        [REDUCE_OR] = OP_OR,         [REDUCE_MINIMUM] = APPLY_MINIMUM, [REDUCE_MAXIMUM] = APPLY_MAXIMUM};
    const unsigned ends[] = {0, middle, ITERATIONS};
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(ends); i++) {
        Number partial = run(trial, sample, identity(reduction, trial->fold.type), ends[i], ends[i + 1]);
        start = number_as(number_operate(operations[reduction], start, partial), trial->fold.type);
    }
    return start;
}

bool run_breaks_reduction(const LoopQuery *query, const Group *group, Reduction reduction)
{
    g_auto(Trial) trial;
    if (!trial_begin(&trial, query, group))
        return false;
    unsigned left = reduction == REDUCE_NONE ? (2U << REDUCE_MAXIMUM) - (1U << REDUCE_SUM) : 1U << reduction;
    g_auto(Sample) sample = sample_new(&trial.fold, trial.constants);
    for (unsigned seed = 0; seed < SEEDS && left != 0; seed++) {
        sample_reseed(&sample, seed);
        Number start = first_value(&trial, &sample);
        /* What may be a flag is taken to begin as one. */
        Number flag = sample.has_guessed
                          ? number_as((Number){.whole = seed % 2, .real = seed % 2}, trial.fold.type)
                          : start;
        for (Reduction own = REDUCE_SUM; own <= REDUCE_MAXIMUM; own++) {
            Number from = own == REDUCE_AND || own == REDUCE_OR ? flag : start;
            if ((left & (1U << own)) &&
                differ(run(&trial, &sample, from, 0, ITERATIONS),
                       reduced(&trial, &sample, own, from, 1 + seed % (ITERATIONS - 1))))
                left &= ~(1U << own);
        }
        if (sample.fails)
            return false;
    }
    return left == 0;
}

bool run_breaks_linear(const LoopQuery *query, const Group *group)
{
    g_auto(Trial) trial;
    if (!trial_begin(&trial, query, group))
        return false;
    Term *runs = term_given(query->terms, query->iteration->guard, query->iteration->entry);
    g_auto(Sample) sample = sample_new(&trial.fold, trial.constants);
    for (unsigned seed = 0, moves = 0; seed < (moves < SEEDS ? MOST_SEEDS : SEEDS); seed++) {
        sample_reseed(&sample, seed);
        Number value = first_value(&trial, &sample), step = {0};
        for (unsigned i = 0; i < ITERATIONS; i++) {
            sample_move_to(&sample, i);
            if (!number_is_true(sample_value(&sample, runs)))
                break;
            value = trial.current ? number_as(sample_value(&sample, trial.current), trial.fold.type) : value;
            Number next = run(&trial, &sample, value, i, i + 1);
            Number moved = number_as(number_operate(OP_SUBTRACT, next, value), trial.fold.type);
            if (sample.fails || (i > 0 && differ(step, moved)))
                return !sample.fails;
            moves += number_is_true(moved);
            step = moved;
            value = next;
        }
    }
    return false;
}
