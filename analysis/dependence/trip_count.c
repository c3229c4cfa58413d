#include "analysis/dependence/trip_count.h"

#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/origins.h"
#include "analysis/memory/operators.h"

#include <limits.h>

/* A fault that needs an unknown beyond EVERYDAY is granted not to happen. A constant from LARGE on may lead
 * to such a value. */
enum { EVERYDAY = 1 << 17, LARGE = 1 << 15, MAX_PIECES = 64, MAX_PARTS = 1000 };

static bool names(const Node *node, const Variable *variable)
{
    return node_bare(node)->kind == NODE_VARIABLE && node_bare(node)->variable == variable;
}

static bool read_step(const Node *step, Header *header)
{
    header->subtracts = step->op == OP_PRE_DECREMENT || step->op == OP_POST_DECREMENT;
    if (step->kind != NODE_ASSIGN)
        return node_is_step(step);
    const Node *sum = step->op == OP_NONE ? node_bare(step->children[1]) : step;
    if (sum->op != OP_ADD && sum->op != OP_SUBTRACT)
        return false;
    header->subtracts = sum->op == OP_SUBTRACT;
    header->step = node_bare(sum->children[names(sum->children[0], header->counter) ? 1 : 0]);
    return true;
}

Header header_of(const Node *loop)
{
    static const Operator mirrored[] = {[OP_LESS] = OP_GREATER, [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
                                        [OP_GREATER] = OP_LESS, [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
                                        [OP_EQUAL] = OP_EQUAL,  [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    const Node *start = loop->children[LOOP_START], *test = loop->children[LOOP_TEST],
               *step = loop->children[LOOP_STEP];
    if (!start || !test || !step || (start->kind == NODE_DECLARATIONS && start->count != 1))
        return (Header){0};
    start = start->kind == NODE_DECLARATIONS ? start->children[0] : node_unwrapped(start);
    Header header = {.counter = start->kind == NODE_ASSIGN ? node_unwrapped(start->children[0])->variable
                                                           : start->variable,
                     .first = stored_value(start)};
    test = node_bare(test);
    if (!header.counter || !header.first || test->kind != NODE_BINARY || test->op < OP_LESS ||
        test->op > OP_NOT_EQUAL || !read_step(node_unwrapped(step), &header))
        return (Header){0};
    bool is_left = names(test->children[0], header.counter);
    header.bound = test->children[is_left ? 1 : 0];
    header.test = is_left ? test->op : mirrored[test->op];
    return header;
}

/* A header's values. Distances count in the direction of the loop. */
typedef struct {
    Header header;
    const Type *type;
    Term *first, *bound, *gap;
    Term *known; /* they lie within their types */
    Term *is_empty;
    int sign;
    bool is_inclusive;
} Range;

static Term *fits(Terms *terms, Term *value, const Type *type)
{
    return term_and(terms, term_at_most(terms, term_constant(terms, type_lowest(type)), value),
                    term_at_most(terms, value, term_constant(terms, type_highest(type))));
}

static Term *distance(Terms *terms, const Range *range, Term *from, Term *to)
{
    return term_plus(terms, term_scale(terms, term_subtract(terms, to, from), range->sign),
                     range->is_inclusive);
}

static Range range_of(const LoopQuery *query, const Node *loop)
{
    State *state = query->state;
    Terms *terms = query->terms;
    Header header = header_of(loop);
    Range range = {.header = header, .known = terms->yes};
    if (!header.counter)
        return range;
    range.type = header.counter->type;
    Location counter = location_of_object(state, object_of_variable(state, header.counter), range.type);
    range.first =
        loop == query->loop ? memory_peek(state, &counter) : value_before(query, header.first, NULL);
    range.bound = value_before(query, header.bound, NULL);
    Term *step = term_scale(terms, header.step ? value_before(query, header.step, NULL) : terms->yes,
                            header.subtracts ? -1 : 1);
    bool falls = header.test == OP_NOT_EQUAL ? step->high < 0 : header.test >= OP_GREATER;
    range.sign = falls ? -1 : 1;
    range.gap = term_scale(terms, step, range.sign);
    range.is_inclusive = header.test == OP_LESS_EQUAL || header.test == OP_GREATER_EQUAL;
    Term *compared = range.first;
    if (type_is_integer(range.type) && type_is_integer(header.bound->type)) {
        compared = convert(state, range.first, range.type, header.bound->type);
        range.known = term_and(terms, fits(terms, range.first, range.type),
                               fits(terms, range.bound, header.bound->type));
    }
    range.is_empty = header.test == OP_NOT_EQUAL
                         ? term_equal(terms, compared, range.bound)
                         : term_at_most(terms, distance(terms, &range, compared, range.bound), terms->no);
    return range;
}

Term *is_empty_loop(const LoopQuery *query)
{
    Range range = range_of(query, query->loop);
    return range.is_empty ? range.is_empty : query->terms->yes;
}

/* That the unknowns in a value are of everyday size. */
static Term *is_everyday(Terms *terms, Term *term, bool may_wrap)
{
    Term *all = terms->yes;
    if (term->kind == TERM_CONSTANT || term_is_condition(term) ||
        (term->kind == TERM_APPLY && term->value == APPLY_TABLE))
        return all;
    if (term->kind == TERM_PRODUCT || term->kind > TERM_SELECT || term->pieces > MAX_PIECES)
        return term_and(terms, term_at_most(terms, term_constant(terms, -EVERYDAY), term),
                        term_at_most(terms, term, term_constant(terms, EVERYDAY)));
    if (term->kind == TERM_WRAP && term->type->size >= type_int.size && !may_wrap)
        all = fits(terms, term->operands[0], term->type);
    for (unsigned i = 0; i < term->count; i++)
        all = term_and(terms, all, is_everyday(terms, term->operands[i], may_wrap));
    return all;
}

/* The greatest magnitude that a value then has. This settles the ordinary loop without the solver. */
static Wide everyday_size(const Term *term, unsigned *budget)
{
    Wide own = MAX(ABS(term->low), ABS(term->high)), size = term->kind == TERM_SUM ? ABS(term->value) : 0;
    if (own <= EVERYDAY || term->kind == TERM_CONSTANT || *budget == 0 ||
        (term->kind == TERM_APPLY && term->value == APPLY_TABLE))
        return own;
    --*budget;
    if (term->kind == TERM_PRODUCT || term->kind > TERM_SELECT)
        return EVERYDAY;
    for (unsigned i = 0; i < term->count; i++) {
        Wide part = MIN(everyday_size(term->operands[i], budget), G_MAXINT64);
        size = term->kind == TERM_SUM ? MIN(size + part * MIN(ABS(term->factors[i]), G_MAXINT64), UNBOUNDED)
                                      : MAX(size, part);
    }
    return MIN(size, own);
}

static Wide greatest_in_header(const LoopQuery *query, const Header *header, Reach reach)
{
    const Node *parts[] = {header->first, header->bound, header->step};
    Wide greatest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        Wide own = parts[i] ? greatest_constant(parts[i], query->state->frame->function, reach) : 0;
        greatest = MAX(greatest, own);
    }
    return greatest;
}

/* A fault that takes extreme values is granted not to happen, unless the code in sight has such values. */
static void grant(LoopQuery *query, const Range *range, Fault fault)
{
    Wide greatest = greatest_in_header(query, &range->header, THROUGH_CALLS),
         huge = type_highest(range->type) / 2;
    if (greatest < LARGE || is_impossible(query, fault.happens, range->known) ||
        !fault_stays_open(query, fault))
        return;
    query->verdict.asks_callers = true;
    if (greatest >= huge &&
        (query->state->frame->caller || greatest_in_header(query, &range->header, IN_FUNCTION) >= huge))
        query_doubt(query, fault.node, REASON_PROLOGUE, fault.message);
}

/* Returns whether the fault is left for an assumption to rule out. */
static bool needs_assumption(LoopQuery *query, const Range *range, Fault fault, bool may_wrap)
{
    Terms *terms = query->terms;
    if (fault.happens == terms->no || is_impossible(query, fault.happens, range->known) ||
        !fault_stays_open(query, fault))
        return false;
    Term *everyday = term_and(terms, is_everyday(terms, range->first, may_wrap),
                              term_and(terms, is_everyday(terms, range->bound, may_wrap),
                                       is_everyday(terms, range->gap, may_wrap)));
    if (!is_impossible(query, term_and(terms, fault.happens, everyday), range->known))
        return true;
    grant(query, range, fault);
    return false;
}

static const char *operand_text(const LoopQuery *query, const Node *node)
{
    node = node_bare(node);
    bool is_compound = node->kind == NODE_BINARY || node->kind == NODE_CONDITIONAL;
    return query_printf(query, is_compound ? "(%s)" : "%s", query_code(query, node));
}

/* An empty loop never takes its step, but the directive divides by it. */
static void check_step(LoopQuery *query, const Range *range)
{
    Terms *terms = query->terms;
    const Node *step = range->header.step;
    require_defined(query, step, range->is_empty, range->header.bound);
    if (range->gap->low > 0 || range->header.test == OP_NOT_EQUAL)
        return;
    Fault fault = {
        term_and(terms, range->is_empty, term_at_most(terms, range->gap, terms->no)), step,
        query_printf(query,
                     "OpenMP divides by the step `%s` even if the loop is empty, and it may then not "
                     "lead towards the bound",
                     query_text(query, step)),
        range->gap == terms->no};
    if (fault_stays_open(query, fault))
        assume_of_prologue(query, ASSUME_CONDITION,
                           query_printf(query, "%s %c 0", operand_text(query, step),
                                        (range->sign > 0) != range->header.subtracts ? '>' : '<'));
}

/* A bound that no counter could reach leaves the sequential loop empty, or else without an end. */
static void check_conversion(LoopQuery *query, const Range *range)
{
    Terms *terms = query->terms;
    const Header *header = &range->header;
    Term *converted = term_wrap(terms, range->bound, range->type);
    bool changes_first = range->first->low < type_lowest(header->bound->type);
    if (types_are_alike(range->type, header->bound->type) || (converted == range->bound && !changes_first))
        return;
    Fault fault = {
        term_and(terms, range->is_empty,
                 term_less(terms, terms->no, distance(terms, range, range->first, converted))),
        header->bound,
        query_printf(query,
                     "OpenMP converts the bound `%s` to the type of `%s`, which can make an empty loop run",
                     query_text(query, header->bound), header->counter->name),
        true};
    if (!needs_assumption(query, range, fault, true))
        return;
    if (!is_impossible(query, fault.happens,
                       term_and(terms, range->known, fits(terms, range->bound, range->type))))
        assume_of_prologue(query, ASSUME_CONDITION,
                           query_printf(query, "%s >= 0", operand_text(query, header->first)));
    bool is_low = range->sign > 0 && header->bound->type->is_signed;
    assume_of_prologue(query, ASSUME_CONDITION,
                       query_printf(query, "%s %s %lld", operand_text(query, header->bound),
                                    is_low ? ">=" : "<=",
                                    (long long)(is_low ? type_lowest(range->type)
                                                       : MIN(type_highest(range->type), LLONG_MAX))));
}

static void assume_span(LoopQuery *query, const Range *range, Fault fault, bool is_above)
{
    const Header *header = &range->header;
    if (!needs_assumption(query, range, fault, false))
        return;
    if (range->type->size >= type_offset.size) {
        query_doubt(query, fault.node, REASON_PROLOGUE, fault.message);
        return;
    }
    bool is_fixed = range->gap->kind == TERM_CONSTANT;
    Wide limit = (is_above ? type_highest : type_lowest)(range->type) + 1 - range->is_inclusive -
                 (is_fixed ? range->gap->value : 0);
    const char *step = is_fixed
                           ? ""
                           : query_printf(query, " %c %s", (range->sign > 0) != header->subtracts ? '+' : '-',
                                          operand_text(query, header->step));
    assume_of_prologue(query, ASSUME_CONDITION,
                       query_printf(query, "(long)%s - %s%s %s %lld",
                                    operand_text(query, range->sign > 0 ? header->bound : header->first),
                                    operand_text(query, range->sign > 0 ? header->first : header->bound),
                                    step, is_above ? "<=" : ">=", (long long)limit));
}

/* Other schedules are left to GCC's library, which counts in `long`. */
static bool is_counted_in_place(const State *state)
{
    const Directive *directive = state->threads && state->scope ? state->scope->directive : NULL;
    const DirectiveClause *schedule = directive ? directive_clause(directive, OMPC_SCHEDULE) : NULL;
    return !directive ||
           (!(directive->constructs & OMP_TASKLOOP) && !directive_clause(directive, OMPC_ORDERED) &&
            (!schedule || (schedule->modifiers & MOD_STATIC)));
}

static void check_span(LoopQuery *query, Range *range)
{
    Terms *terms = query->terms;
    const Type *type = range->type;
    Term *length = distance(terms, range, range->first, range->bound);
    Term *span = term_plus(terms, term_add(terms, length, range->gap), -1);
    Term *too_long = term_less(terms, term_constant(terms, type_highest(type)), span);
    Term *too_short = type->is_signed && range->header.test != OP_NOT_EQUAL
                          ? term_less(terms, span, term_constant(terms, type_lowest(type)))
                          : terms->no;
    if (too_long == terms->no && too_short == terms->no)
        return;
    /* The sequential loop is defined and ends, so its counter's last value fits. */
    Term *moved =
        range->gap->kind == TERM_CONSTANT && range->gap->value > 0
            ? term_scale(terms, term_divide(terms, TERM_FLOOR, span, range->gap->value), range->gap->value)
            : length;
    Term *ends =
        term_and(terms, term_less(terms, terms->no, length),
                 fits(terms, term_add(terms, range->first, term_scale(terms, moved, range->sign)), type));
    range->known = term_and(terms, range->known, term_less(terms, terms->no, range->gap));
    Fault fault = {
        term_and(terms, too_long, ends), query->loop->children[LOOP_TEST],
        query_printf(query,
                     "OpenMP counts the iterations in the type of `%s`, where the distance to the bound "
                     "can overflow",
                     range->header.counter->name),
        is_counted_in_place(query->state)};
    bool is_ordinary = everyday_size(span, &(unsigned){MAX_PARTS}) <= type_highest(type);
    for (unsigned side = 0; side < 2; side++) {
        if (is_ordinary && fault.happens != terms->no)
            grant(query, range, fault);
        else
            assume_span(query, range, fault, side == 0);
        fault.happens = term_and(terms, too_short, fits(terms, range->bound, type));
    }
}

/* The inner headers are evaluated even if the outer loop is empty. GCC multiplies the counts in the widest
 * counter's type, without its sign. */
static void check_collapsed(LoopQuery *query, const Directive *directive, const Range *outer)
{
    Terms *terms = query->terms;
    Term *is_skipped = terms->no;
    double product = 1, known = 1;
    int64_t size = 0;
    for (unsigned level = 0; directive_loop(directive, level); level++) {
        Range range = range_of(query, directive_loop(directive, level));
        const Node *parts[] = {range.header.first, range.header.bound, range.header.step};
        if (!range.type)
            return;
        for (size_t i = 0; i < G_N_ELEMENTS(parts) && level > 0; i++)
            if (parts[i])
                require_defined(query, parts[i], is_skipped, outer->header.bound);
        is_skipped = term_or(terms, is_skipped, range.is_empty);
        const Term *length = distance(terms, &range, range.first, range.bound);
        if (!type_is_integer(range.type))
            return;
        size = MAX(size, range.type->size);
        product *= (double)CLAMP(length->high, 0, type_highest(range.type)) / (double)MAX(range.gap->low, 1);
        known *= length->kind == TERM_CONSTANT
                     ? (double)MAX(length->value, 0) / (double)MAX(range.gap->low, 1)
                     : (double)MAX(
                           greatest_in_header(query, &range.header, IN_FUNCTION) >= LARGE ? LARGE * 2 : 1, 1);
        query->verdict.asks_callers |= length->kind != TERM_CONSTANT &&
                                       greatest_in_header(query, &range.header, THROUGH_CALLS) > UCHAR_MAX;
    }
    if ((size < type_int.size ? product : known) >= (double)((Wide)1 << (size * CHAR_BIT)))
        query_doubt(query, query->loop, REASON_PROLOGUE,
                    "the collapsed loops may have more iterations than their counters' type can count");
}

void check_trip_count(LoopQuery *query)
{
    Range range = range_of(query, query->loop);
    if (!range.type) {
        query_doubt(query, query->loop, REASON_TRIP_COUNT, "the number of iterations cannot be worked out");
        return;
    }
    if (range.header.step)
        check_step(query, &range);
    if (type_is_integer(range.type) && type_is_integer(range.header.bound->type)) {
        check_conversion(query, &range);
        check_span(query, &range);
    }
    const Scope *scope = query->state->threads ? query->state->scope : NULL;
    if (scope && scope->directive->statement == query->loop && scope->directive->collapsed > 1)
        check_collapsed(query, scope->directive, &range);
    query_pass(query, CHECK_TRIP_COUNT);
}
