/* Whether a loop does enough to pay for starting threads. Only the choice of loops hangs on these guesses,
 * never a proof. */
#include "fusion/annotate/annotate.h"
#include "fusion/annotate/trip_counts.h"

#include <math.h>

#define CALL_WORK 20.0
#define FEW_TRIPS 8.0 /* too few to share out well, so the work must be known and not just likely */

typedef struct {
    double least, likely, most;
} Work;

struct Estimator {
    const AnnotateOptions *options;
    Arena *arena;
    const SizeReader *reader;
    Work *of_functions;
    GHashTable *of_loops; /* Node -> Work */
};

Estimator *estimator_new(const AnnotateOptions *options, const Program *program)
{
    Arena *arena = program->arena;
    Estimator estimator = {options, arena, size_reader_new(arena, program),
                           ARENA_NEW(arena, Work, program->functions->len + 1), arena_set(arena)};
    return arena_copy(arena, &estimator, sizeof estimator);
}

static Trips trips_in(const Estimator *estimator, const Node *loop)
{
    return trips_of(estimator->options->survey, estimator->reader, loop);
}

static Work plus(Work a, Work b)
{
    return (Work){a.least + b.least, a.likely + b.likely, a.most + b.most};
}

static Work work_of(Estimator *estimator, const Node *node);

static Work work_of_call(Estimator *estimator, const Function *callee)
{
    Work *known = &estimator->of_functions[callee->index];
    if (known->likely == 0) {
        *known = (Work){CALL_WORK, CALL_WORK, CALL_WORK}; /* also what a recursive call counts for */
        if (callee->body)
            *known = plus((Work){1, 1, 1}, work_of(estimator, callee->body));
    }
    return *known;
}

static Work work_of(Estimator *estimator, const Node *node)
{
    const Work *known = node && node_is_loop(node) ? g_hash_table_lookup(estimator->of_loops, node) : NULL;
    if (!node || known)
        return known ? *known : (Work){0};
    double own =
        node->op != OP_NONE || node->kind == NODE_INDEX || node->kind == NODE_ASSIGN || node->kind == NODE_IF;
    Work work = {own, own, own};
    if (node->kind == NODE_CALL && callee_of(node))
        work = plus(work, work_of_call(estimator, callee_of(node)));
    for (unsigned i = node->kind == NODE_FOR ? LOOP_TEST : 0; i < node->count; i++)
        work = plus(work, work_of(estimator, node->children[i]));
    if (!node_is_loop(node))
        return work;
    Trips trips = trips_in(estimator, node);
    work = (Work){work.least * trips.least, work.likely * trips.likely,
                  trips.most > 0 ? work.most * trips.most : 0};
    g_hash_table_insert(estimator->of_loops, (void *)node, arena_copy(estimator->arena, &work, sizeof work));
    return work;
}

/* Of the outermost loops in the node, or NULL. */
static const Node *heaviest_loop(Estimator *estimator, const Node *node)
{
    if (!node || node_is_loop(node))
        return node;
    const Node *heaviest = NULL;
    for (unsigned i = 0; i < node->count; i++) {
        const Node *loop = heaviest_loop(estimator, node->children[i]);
        if (loop && (!heaviest || work_of(estimator, loop).likely > work_of(estimator, heaviest).likely))
            heaviest = loop;
    }
    return heaviest;
}

/* The work as a multiple of the spans that are only known when the program runs. */
typedef struct {
    GPtrArray *spans; /* char */
    double factor;
    double least; /* of their product */
} Formula;

static Formula formula_of(Estimator *estimator, const Node *outer)
{
    Formula formula = {arena_list(estimator->arena), work_of(estimator, outer).likely, 1};
    for (const Node *loop = outer; loop;) {
        Trips trips = trips_in(estimator, loop);
        g_autofree char *span = trips.least < trips.most ? span_text(loop, outer) : NULL;
        if (span) {
            g_ptr_array_add(formula.spans, (void *)arena_printf(estimator->arena, "%s", span));
            formula.factor /= trips.likely * trips.stride;
            formula.least *= fmax(trips.least, loop == outer ? 2 : 1) * trips.stride;
        }
        /* Only a loop that does over a quarter of the work decides how much there is. */
        const Node *inner = heaviest_loop(estimator, loop->children[LOOP_BODY]);
        bool decides =
            inner && 4 * work_of(estimator, inner).likely * trips.likely > work_of(estimator, loop).likely;
        loop = decides ? inner : NULL;
    }
    return formula;
}

/* Two digits are more than the estimate is worth. */
static const char *guard_text(Arena *arena, const GPtrArray *spans, double threshold)
{
    double unit = pow(10, fmax(floor(log10(threshold)) - 1, 0));
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < spans->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " * " : "", (const char *)spans->pdata[i]);
    if (spans->len > 1 && !g_str_has_prefix(text->str, "((double)"))
        g_string_prepend(text, "(double)");
    return arena_printf(arena, "%s > %.0f", text->str, round(threshold / unit) * unit);
}

/* Threads wait for each other in the allocator, and for the system when it needs more pages. */
static bool allocates(const Node *node, const void *unused)
{
    (void)unused;
    return node->kind == NODE_CALL && callee_of(node) && callee_of(node)->is_malloc;
}

static bool mostly_allocates(Estimator *estimator, const Node *loop)
{
    const Node *inner = heaviest_loop(estimator, loop->children[LOOP_BODY]);
    return inner ? mostly_allocates(estimator, inner) : node_find(loop, allocates, NULL) != NULL;
}

bool pays_for_threads(Estimator *estimator, const Node *loop, const char **guard)
{
    double needed = estimator->options->least_work;
    Trips trips = trips_in(estimator, loop);
    Work work = work_of(estimator, loop);
    *guard = NULL;
    if (needed == 0)
        return trips.most >= 2;
    if (trips.most < 2 || mostly_allocates(estimator, loop))
        return false;
    if (work.least >= needed)
        return true;
    if (trips.most <= FEW_TRIPS || work.most < needed || (trips.is_short && work.likely < needed))
        return false;
    Formula formula = formula_of(estimator, loop);
    if (formula.spans->len == 0)
        return work.likely >= needed;
    if (formula.factor > 0 && formula.least * formula.factor < needed)
        *guard = guard_text(estimator->arena, formula.spans, needed / formula.factor);
    return true;
}
