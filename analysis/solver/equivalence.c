/* The proof goes back from the outputs along the flow of data, in both versions at once, and keeps which
 * instances must compute equal values. Where a recurrence brings it to two terms again, that relation is
 * widened to its affine hull (Verdoolaege, Janssens and Bruynooghe, TOPLAS 2012). Once no relation grows,
 * each pair in them is equal by induction over the order of execution. */
#include "analysis/solver/goals.h"

#include <isl/space.h>

enum { MAX_REORDERINGS = 8, MAX_CANDIDATES = 8, PATIENCE = 4, SAME_ELEMENT = 3 };

typedef struct {
    Goal goal;
    isl_map *pairs;
    unsigned growths;
    bool is_pending;
} Demand;

static guint hash_goal(const void *data)
{
    enum { MIXER = 31 };
    const Computed *sides = ((const Goal *)data)->sides;
    guint hash = 0;
    for (Version version = ORIGINAL; version < VERSIONS; version++)
        hash = (hash * MIXER + g_direct_hash(sides[version].term)) * MIXER + sides[version].at->order;
    return hash;
}

static gboolean are_same_goal(const void *left, const void *right)
{
    const Computed *a = ((const Goal *)left)->sides, *b = ((const Goal *)right)->sides;
    return a[0].term == b[0].term && a[0].at == b[0].at && a[1].term == b[1].term && a[1].at == b[1].at;
}

static void free_demand(void *demand)
{
    isl_map_free(((Demand *)demand)->pairs);
}

void fail_on(Proof *proof, const Goal *goal, isl_set *instances)
{
    if (proof->failed || is_excused(proof, isl_set_copy(instances))) {
        isl_set_free(instances);
        return;
    }
    proof->failed = goal;
    note_suspects(proof, instances);
}

static void require(Proof *proof, const Goal *goal, isl_map *pairs, isl_map *allowed)
{
    fail_on(proof, goal, isl_map_wrap(isl_map_subtract(pairs, allowed)));
}

static bool is_affine(Computed value)
{
    return value.term && term_is_affine(value.term, false);
}

static const Reference *read_of(Computed value)
{
    return value.term ? term_read(value.term) : NULL;
}

static isl_map *to_read(Proof *proof, Computed value)
{
    return outer_counters(proof->instances, value.at->depth, (value.term ? read_of(value) : value.at)->depth);
}

isl_map *same_elements(Proof *proof, const Computed sides[VERSIONS])
{
    isl_map *elements[VERSIONS];
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        Computed side = sides[version];
        elements[version] = isl_map_apply_range(
            to_read(proof, side), elements_of(proof->instances, side.term ? read_of(side) : side.at));
    }
    return isl_map_apply_range(elements[ORIGINAL], isl_map_reverse(elements[REWRITTEN]));
}

isl_map *same_values(Proof *proof, const Computed sides[VERSIONS])
{
    return isl_pw_aff_eq_map(
        instance_value(proof->instances, sides[ORIGINAL].term, sides[ORIGINAL].at->depth),
        instance_value(proof->instances, sides[REWRITTEN].term, sides[REWRITTEN].at->depth));
}

Computed computed_by(const Source *source, const Reference *read)
{
    return source->write ? (Computed){source->write->value, source->write}
                         : (Computed){read->array->initial, read};
}

isl_map *flow_to(Proof *proof, Computed read, const Source *source)
{
    isl_map *flow = isl_map_copy(source->flow);
    return read.at->depth == read_of(read)->depth ? flow : isl_map_apply_range(to_read(proof, read), flow);
}

static void prove(Proof *proof, Goal wanted, isl_map *pairs);

static bool have_same_operation(const Term *a, const Term *b)
{
    bool has_value = a->kind != TERM_SUM && a->kind != TERM_SELECT;
    return a->kind == b->kind && (a->kind == TERM_SUM || a->count == b->count) && !term_is_leaf(a) &&
           (!has_value || (a->value == b->value && a->type == b->type && a->data == b->data));
}

/* Whether no recurrence goes on from the goal, so that nothing need be widened. */
static bool is_end(const Proof *proof, const Goal *goal)
{
    Term *a = goal->sides[ORIGINAL].term, *b = goal->sides[REWRITTEN].term;
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        Term *term = goal->sides[version].term;
        if (term &&
            (term_read(term) || term->kind == TERM_SELECT || g_hash_table_contains(proof->reordered, term)))
            return false;
    }
    return !a || !b || !(term_has_data(a) || term_has_data(b)) || !have_same_operation(a, b);
}

void demand(Proof *proof, Goal goal, isl_map *pairs)
{
    Demand *known = g_hash_table_lookup(proof->demands, &goal);
    if (isl_map_is_empty(pairs) != isl_bool_false ||
        (known && isl_map_is_subset(pairs, known->pairs) != isl_bool_false)) {
        isl_map_free(pairs);
        return;
    }
    if (is_end(proof, &goal)) {
        prove(proof, goal, pairs);
        return;
    }
    if (!known) {
        known = arena_copy(proof->instances->pair->arena, &(Demand){.goal = goal}, sizeof *known);
        g_hash_table_add(proof->demands, known);
    }
    pairs = known->pairs ? isl_map_union(known->pairs, pairs) : pairs;
    bool is_bag = g_hash_table_contains(proof->reordered, goal.sides[ORIGINAL].term) ||
                  g_hash_table_contains(proof->reordered, goal.sides[REWRITTEN].term);
    known->pairs = known->growths++ < (is_bag ? PATIENCE : proof->patience)
                       ? isl_map_coalesce(pairs)
                       : isl_map_from_basic_map(isl_basic_map_remove_divs(isl_map_affine_hull(pairs)));
    if (!known->is_pending)
        g_queue_push_tail(&proof->pending, known);
    known->is_pending = true;
}

/* An instance in which the read does not happen has no use for it. */
static void follow_reads(Proof *proof, Goal goal, isl_map *pairs, Version version)
{
    if (version == VERSIONS) {
        demand(proof, goal, pairs);
        return;
    }
    Computed side = goal.sides[version];
    if (!read_of(side)) {
        follow_reads(proof, goal, pairs, version + 1);
        return;
    }
    const GArray *sources = isl_map_is_empty(pairs) == isl_bool_false
                                ? sources_of(proof->instances, version, read_of(side), OP_NONE)
                                : NULL;
    for (unsigned i = 0; sources && i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        goal.sides[version] = computed_by(source, read_of(side));
        follow_reads(proof, goal,
                     (version == ORIGINAL ? isl_map_apply_domain : isl_map_apply_range)(
                         isl_map_copy(pairs), flow_to(proof, side, source)),
                     version + 1);
    }
    isl_map_free(pairs);
}

static Goal with_terms(const Goal *goal, Term *original, Term *rewritten)
{
    return (Goal){{{original, goal->sides[ORIGINAL].at}, {rewritten, goal->sides[REWRITTEN].at}}, goal};
}

static void split_choice(Proof *proof, const Goal *goal, Version version, isl_map *pairs)
{
    Computed side = goal->sides[version];
    for (unsigned arm = 1; arm <= 2; arm++) {
        Term *test = side.term->operands[0];
        isl_set *taken =
            instances_where(proof->instances, arm == 1 ? test : term_not(proof->instances->pair->terms, test),
                            side.at->depth);
        Goal part = {{goal->sides[ORIGINAL], goal->sides[REWRITTEN]}, goal};
        part.sides[version].term = side.term->operands[arm];
        prove(proof, part,
              (version == ORIGINAL ? isl_map_intersect_domain : isl_map_intersect_range)(isl_map_copy(pairs),
                                                                                         taken));
    }
    isl_map_free(pairs);
}

static bool commutes(const Term *term)
{
    return term->count == 2 &&
           (term->kind == TERM_PRODUCT ||
            (term->kind == TERM_APPLY && (term->value == OP_ADD || term->value == OP_MULTIPLY)));
}

/* How alike two terms look. It only chooses which operands to compare. */
static unsigned likeness(Proof *proof, Goal goal, isl_map *pairs)
{
    Term *a = goal.sides[ORIGINAL].term, *b = goal.sides[REWRITTEN].term;
    if (!term_has_data(a) && a == b)
        return SAME_ELEMENT;
    if (term_read(a) && term_read(b) && term_read(a)->array == term_read(b)->array) {
        isl_map *same = same_elements(proof, goal.sides);
        bool is_same = isl_map_is_subset(pairs, same) == isl_bool_true;
        isl_map_free(same);
        return is_same ? SAME_ELEMENT : 1;
    }
    if (!have_same_operation(a, b) || a->count != b->count)
        return 0;
    unsigned totals[] = {1, commutes(a)};
    for (unsigned i = 0; i < a->count; i++) {
        totals[0] += likeness(proof, with_terms(&goal, a->operands[i], b->operands[i]), pairs);
        if (commutes(a) && a->operands[0]->kind != b->operands[0]->kind)
            totals[1] += likeness(proof, with_terms(&goal, a->operands[i], b->operands[1 - i]), pairs);
    }
    return MAX(totals[0], totals[1]);
}

static bool are_swapped(Proof *proof, const Goal *goal, isl_map *pairs)
{
    Term **a = goal->sides[ORIGINAL].term->operands, **b = goal->sides[REWRITTEN].term->operands;
    unsigned crossed = likeness(proof, with_terms(goal, a[0], b[1]), pairs) +
                       likeness(proof, with_terms(goal, a[1], b[0]), pairs);
    return crossed > 0 && crossed > likeness(proof, with_terms(goal, a[0], b[0]), pairs) +
                                        likeness(proof, with_terms(goal, a[1], b[1]), pairs);
}

static void prove_operands(Proof *proof, const Goal *goal, isl_map *pairs)
{
    const Term *a = goal->sides[ORIGINAL].term, *b = goal->sides[REWRITTEN].term;
    bool is_swapped = commutes(a) && are_swapped(proof, goal, pairs);
    for (unsigned i = 0; i < a->count; i++)
        prove(proof, with_terms(goal, a->operands[i], b->operands[is_swapped ? 1 - i : i]),
              isl_map_copy(pairs));
    isl_map_free(pairs);
}

/* Puts the addends of the rewrite's sum in the order of the original's that they are most like. */
static bool pair_addends(Proof *proof, const Goal *goal, const GPtrArray *own, GPtrArray *other,
                         isl_map *pairs)
{
    for (unsigned i = 0; i < own->len; i++) {
        unsigned best = other->len, highest = 0;
        for (unsigned j = i; j < other->len && (j < i + MAX_CANDIDATES || best == other->len); j++) {
            if (sum_factor_of(goal->sides[ORIGINAL].term, own->pdata[i]) !=
                sum_factor_of(goal->sides[REWRITTEN].term, other->pdata[j]))
                continue;
            unsigned score =
                i + 1 < own->len
                    ? 1 + likeness(proof, with_terms(goal, own->pdata[i], other->pdata[j]), pairs)
                    : 1;
            best = score > highest ? j : best;
            highest = MAX(highest, score);
        }
        if (best == other->len)
            return false;
        g_ptr_array_insert(other, (int)i, g_ptr_array_steal_index(other, best));
    }
    return own->len == other->len;
}

/* The affine parts of two sums of integers are compared as wholes, and the others one by one. */
static void prove_sums(Proof *proof, const Goal *goal, isl_map *pairs)
{
    Terms *terms = proof->instances->pair->terms;
    Term *rests[VERSIONS];
    g_autoptr(GPtrArray) own = g_ptr_array_new(), other = g_ptr_array_new();
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        Term *sum = rests[version] = goal->sides[version].term;
        for (unsigned i = 0; i < sum->count; i++) {
            if (term_is_affine(sum->operands[i], false))
                continue;
            g_ptr_array_add(version == ORIGINAL ? own : other, sum->operands[i]);
            rests[version] =
                term_subtract(terms, rests[version], term_scale(terms, sum->operands[i], sum->factors[i]));
        }
    }
    if (!pair_addends(proof, goal, own, other, pairs)) {
        fail_on(proof, goal, isl_map_wrap(pairs));
        return;
    }
    for (unsigned i = 0; i < own->len; i++)
        prove(proof, with_terms(goal, own->pdata[i], other->pdata[i]), isl_map_copy(pairs));
    prove(proof, with_terms(goal, rests[ORIGINAL], rests[REWRITTEN]), pairs);
}

/* Any value will do in place of one that the original leaves unset. */
static void prove_inputs(Proof *proof, const Goal *goal, isl_map *pairs)
{
    const Computed *sides = goal->sides;
    const Array *array = sides[ORIGINAL].at->array;
    if (!sides[ORIGINAL].term && array->start == START_UNSET)
        isl_map_free(pairs);
    else if (!sides[ORIGINAL].term && !sides[REWRITTEN].term && array == sides[REWRITTEN].at->array)
        require(proof, goal, pairs, same_elements(proof, sides));
    else
        fail_on(proof, goal, isl_map_wrap(pairs));
}

static void prove(Proof *proof, Goal wanted, isl_map *pairs)
{
    if (proof->failed || isl_map_plain_is_empty(pairs) != isl_bool_false) {
        isl_map_free(pairs);
        return;
    }
    const Goal *goal = arena_copy(proof->instances->pair->arena, &wanted, sizeof wanted);
    const Computed *sides = goal->sides;
    if (is_affine(sides[ORIGINAL]) && is_affine(sides[REWRITTEN])) {
        require(proof, goal, pairs, same_values(proof, sides));
        return;
    }
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        const Term *term = sides[version].term;
        if (term && term->kind == TERM_SELECT && term_is_affine(term->operands[0], false)) {
            split_choice(proof, goal, version, pairs);
            return;
        }
    }
    Term *a = sides[ORIGINAL].term, *b = sides[REWRITTEN].term;
    if (read_of(sides[ORIGINAL]) || read_of(sides[REWRITTEN]))
        follow_reads(proof, (Goal){{sides[ORIGINAL], sides[REWRITTEN]}, goal}, pairs, ORIGINAL);
    else if (g_hash_table_contains(proof->reordered, a) || g_hash_table_contains(proof->reordered, b))
        prove_in_any_order(proof, goal,
                           associative_operator(g_hash_table_contains(proof->reordered, a) ? a : b), pairs);
    else if (!a || !b)
        prove_inputs(proof, goal, pairs);
    else if (!have_same_operation(a, b))
        fail_on(proof, goal, isl_map_wrap(pairs));
    else if (a->kind == TERM_SUM)
        prove_sums(proof, goal, pairs);
    else
        prove_operands(proof, goal, pairs);
}

/* A read of any element, behind all else. */
static Computed final_value(const ScopPair *pair, Array *array)
{
    Reference *read = ARENA_NEW(pair->arena, Reference, 1);
    *read = (Reference){.array = array,
                        .depth = array->rank,
                        .order = G_MAXUINT,
                        .domain = pair->terms->yes,
                        .subscripts = arena_list(pair->arena),
                        .text = array->name};
    for (unsigned i = 1; i <= array->rank; i++)
        g_ptr_array_add(read->subscripts, scop_counter(pair->terms, i));
    return (Computed){scop_read(pair->terms, read), read};
}

static void prove_outputs(Proof *proof, const GArray *outputs)
{
    Instances *instances = proof->instances;
    for (unsigned i = 0; i < outputs->len; i++) {
        const Goal *goal = &g_array_index(outputs, Goal, i);
        unsigned rank = goal->sides[ORIGINAL].at->depth;
        prove(proof, *goal, outer_counters(instances, rank, rank));
    }
    for (Demand *next = NULL;
         !proof->failed && !is_out_of_work(instances) && (next = g_queue_pop_head(&proof->pending));) {
        next->is_pending = false;
        isl_map *pairs = isl_map_intersect_domain(isl_map_copy(next->pairs),
                                                  instances_of(instances, next->goal.sides[ORIGINAL].at));
        prove(proof, next->goal,
              isl_map_intersect_range(pairs, instances_of(instances, next->goal.sides[REWRITTEN].at)));
    }
    g_queue_clear(&proof->pending);
    g_hash_table_remove_all(proof->demands);
}

/* The sum or product nearest to where the proof failed is next compared in any order. */
static bool reorder_nearest(Proof *proof)
{
    for (const Goal *goal = proof->failed; goal; goal = goal->parent) {
        Term *a = goal->sides[ORIGINAL].term, *b = goal->sides[REWRITTEN].term;
        Term *term = a && associative_operator(a) != OP_NONE   ? a
                     : b && associative_operator(b) != OP_NONE ? b
                                                               : NULL;
        if (term && g_hash_table_add(proof->reordered, term))
            return true;
    }
    return false;
}

static const char *failure_text(const ScopPair *pair, const Goal *failed)
{
    const Goal *output = failed;
    while (output->parent)
        output = output->parent;
    const char *places[VERSIONS];
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        const Reference *at = failed->sides[version].at;
        places[version] = at->value
                              ? arena_printf(pair->arena, "what line %u stores in `%s`", at->line, at->text)
                              : arena_printf(pair->arena, "the first value of `%s`", at->text);
    }
    return arena_printf(
        pair->arena, "for `%s`, the original uses %s, and the rewrite %s, which were not shown to be equal",
        output->sides[ORIGINAL].at->text, places[ORIGINAL], places[REWRITTEN]);
}

/* Each try may assume other things. */
static bool try_proof(Proof *proof, const GArray *outputs)
{
    isl_set *excluded = isl_set_copy(proof->excluded);
    unsigned assumed = proof->result->assumptions->len;
    proof->failed = NULL;
    prove_outputs(proof, outputs);
    if (proof->failed) {
        isl_set_free(proof->excluded);
        proof->excluded = g_steal_pointer(&excluded);
        g_ptr_array_set_size(proof->result->assumptions, (int)assumed);
    }
    isl_set_free(excluded);
    return !proof->failed;
}

static const char *obstacle_of(Proof *proof)
{
    const ScopPair *pair = proof->instances->pair;
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Goal));
    for (unsigned i = 0; i < pair->arrays->len; i++) {
        Array *array = pair->arrays->pdata[i];
        if (array->is_output)
            g_array_append_vals(outputs, &(Goal){{final_value(pair, array), final_value(pair, array)}, NULL},
                                1);
    }
    if (try_proof(proof, outputs))
        return NULL;
    const char *obstacle = failure_text(pair, proof->failed);
    for (unsigned i = 0; i < MAX_REORDERINGS && reorder_nearest(proof); i++)
        if (try_proof(proof, outputs))
            return NULL;
    g_hash_table_remove_all(proof->reordered);
    proof->patience = PATIENCE;
    return try_proof(proof, outputs) ? NULL : obstacle;
}

Equivalence prove_equivalence(const ScopPair *pair)
{
    Equivalence result = {.assumptions = arena_list(pair->arena)};
    g_autoptr(GHashTable) demands = g_hash_table_new_full(hash_goal, are_same_goal, free_demand, NULL),
                          reordered = g_hash_table_new(NULL, NULL);
    Proof proof = {
        .instances = instances_new(pair), .result = &result, .demands = demands, .reordered = reordered};
    if (settle_definedness(&proof))
        result.obstacle = obstacle_of(&proof);
    if (is_out_of_work(proof.instances))
        result.obstacle = "the proof is too large for the work limit";
    isl_set_free(proof.excluded);
    instances_free(proof.instances);
    return result;
}
