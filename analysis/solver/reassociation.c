/* Sums and products whose parts come in another order. Each side is taken apart into the bag of all that
 * flows into it, also through accumulators and temporaries. The two bags are paired by what their parts read,
 * that pairing is shown to be one to one, and each pair becomes a goal. */
#include "analysis/solver/goals.h"

#include <isl/space.h>

enum { MAX_PARTS = 64, MAX_PASSES = 6 };

typedef struct {
    Computed value;
    Wide factor;
    /* The counters of the goal's two instances, of those on the way here, and last of the value's. So a value
     * that flows in twice is in the bag twice. */
    isl_set *occurrences;
} Part;

typedef struct {
    Proof *proof;
    Version version;
    Operator combining;
    GArray *parts;
    GPtrArray *passed; /* Array: those whose writes the way here has gone through */
    bool rounds;
} Bag;

static void clear_part(void *part)
{
    isl_set_free(((Part *)part)->occurrences);
}

static unsigned dimensions(isl_set *set)
{
    return (unsigned)MAX(isl_set_dim(set, isl_dim_set), 0);
}

/* From occurrences to `count` of their counters. */
static isl_map *counters_at(isl_set *occurrences, unsigned first, unsigned count)
{
    unsigned all = dimensions(occurrences);
    isl_map *map = isl_map_identity(isl_space_map_from_set(isl_set_get_space(occurrences)));
    map = isl_map_project_out(map, isl_dim_out, first + count, all - first - count);
    return isl_map_project_out(map, isl_dim_out, 0, first);
}

static isl_map *own_counters(const Part *part)
{
    unsigned depth = part->value.at->depth;
    return counters_at(part->occurrences, dimensions(part->occurrences) - depth, depth);
}

static isl_set *extended(isl_set *occurrences, isl_map *step)
{
    return isl_set_flatten(isl_map_wrap(isl_map_intersect_domain(step, isl_set_copy(occurrences))));
}

static bool accumulates(const Bag *bag, const Array *array)
{
    const Instances *instances = bag->proof->instances;
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        for (unsigned i = 0; i < instances->pair->references[version]->len; i++) {
            const Reference *write = instances->pair->references[version]->pdata[i];
            if (write->array == array && running_value(instances, version, write, bag->combining))
                return true;
        }
    }
    return false;
}

static bool is_neutral(const Term *term, Operator combining)
{
    const Term *number = term->kind == TERM_APPLY && term->value == APPLY_CONVERT ? term->operands[0] : NULL;
    return number && number->kind == TERM_CONSTANT && number->value == (combining == OP_MULTIPLY);
}

static void take_apart(Bag *bag, Part part, const Term *running);

static void take_sources(Bag *bag, const Part *part)
{
    const Reference *read = term_read(part->value.term);
    const GArray *sources = sources_of(bag->proof->instances, bag->version, read, bag->combining);
    g_ptr_array_add(bag->passed, read->array);
    for (unsigned i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        isl_map *step = isl_map_apply_range(own_counters(part), flow_to(bag->proof, part->value, source));
        take_apart(bag, (Part){computed_by(source, read), part->factor, extended(part->occurrences, step)},
                   source->running);
    }
    g_ptr_array_set_size(bag->passed, (int)bag->passed->len - 1);
}

static void take_operands(Bag *bag, const Part *part, const Term *running)
{
    Terms *terms = bag->proof->instances->pair->terms;
    Term *term = part->value.term, *rest = term;
    bag->rounds |= term->kind == TERM_APPLY;
    for (unsigned i = 0; i < term->count; i++) {
        Term *operand = term->operands[i];
        Wide factor = term->kind == TERM_SUM                 ? term->factors[i]
                      : term->value == OP_SUBTRACT && i == 1 ? -1
                                                             : 1;
        if (term->kind == TERM_SUM && term_is_affine(operand, false))
            continue;
        rest = term->kind == TERM_SUM ? term_subtract(terms, rest, term_scale(terms, operand, factor)) : NULL;
        if (operand != running)
            take_apart(
                bag,
                (Part){{operand, part->value.at}, part->factor * factor, isl_set_copy(part->occurrences)},
                running);
    }
    if (rest)
        take_apart(bag,
                   (Part){{term_scale(terms, rest, part->factor), part->value.at},
                          1,
                          isl_set_copy(part->occurrences)},
                   NULL);
}

/* `running` is left out, as the other sources of the read stand for it. */
static void take_apart(Bag *bag, Part part, const Term *running)
{
    Term *term = part.value.term;
    const Reference *read = term ? term_read(term) : NULL;
    if (term && term_is_affine(term, false)) {
        isl_set *counts =
            isl_pw_aff_non_zero_set(instance_value(bag->proof->instances, term, part.value.at->depth));
        counts = isl_map_domain(isl_map_intersect_range(own_counters(&part), counts));
        part.occurrences = isl_set_intersect(part.occurrences, counts);
    }
    if (bag->parts->len > MAX_PARTS || isl_set_is_empty(part.occurrences) != isl_bool_false ||
        (term && is_neutral(term, bag->combining))) {
        clear_part(&part);
        return;
    }
    if (term && associative_operator(term) == bag->combining) {
        take_operands(bag, &part, running);
    } else if (read && !g_ptr_array_find(bag->passed, read->array, NULL) &&
               (read->array->start != START_SHARED || read->array->rank == 0 ||
                accumulates(bag, read->array))) {
        take_sources(bag, &part);
    } else {
        g_array_append_val(bag->parts, part);
        return;
    }
    clear_part(&part);
}

static isl_map *all_pairs(Proof *proof, const Computed sides[VERSIONS])
{
    Term *yes = proof->instances->pair->terms->yes;
    return isl_map_from_domain_and_range(instances_where(proof->instances, yes, sides[ORIGINAL].at->depth),
                                         instances_where(proof->instances, yes, sides[REWRITTEN].at->depth));
}

static const Array *array_of(Computed value)
{
    return !value.term ? value.at->array : term_read(value.term) ? term_read(value.term)->array : NULL;
}

/* The one write that a read of a temporary gets its value from, or NULL. */
static const Source *only_write(Proof *proof, Version version, Computed value)
{
    const Array *array = value.term ? array_of(value) : NULL;
    if (!array || (array->start == START_SHARED && array->rank > 0))
        return NULL;
    const GArray *sources = sources_of(proof->instances, version, term_read(value.term), OP_NONE);
    return sources->len == 1 && g_array_index(sources, Source, 0).write ? &g_array_index(sources, Source, 0)
                                                                        : NULL;
}

static isl_map *likely_pairs(Proof *proof, const Computed sides[VERSIONS], unsigned passes);

static isl_map *likely_by_operands(Proof *proof, const Computed sides[VERSIONS], unsigned passes,
                                   bool is_swapped)
{
    const Term *a = sides[ORIGINAL].term, *b = sides[REWRITTEN].term;
    isl_map *pairs = all_pairs(proof, sides);
    for (unsigned i = 0; i < a->count; i++) {
        Computed operands[] = {{a->operands[i], sides[ORIGINAL].at},
                               {b->operands[is_swapped ? 1 - i : i], sides[REWRITTEN].at}};
        pairs = isl_map_intersect(pairs, likely_pairs(proof, operands, passes));
    }
    return pairs;
}

/* The instances in which two values look alike: they read the same elements. It is only a guess. */
static isl_map *likely_pairs(Proof *proof, const Computed sides[VERSIONS], unsigned passes)
{
    for (Version version = ORIGINAL; version < VERSIONS && passes < MAX_PASSES; version++) {
        const Source *source = only_write(proof, version, sides[version]);
        if (!source)
            continue;
        Computed stored[] = {sides[ORIGINAL], sides[REWRITTEN]};
        stored[version] = computed_by(source, NULL);
        return (version == ORIGINAL ? isl_map_apply_domain : isl_map_apply_range)(
            likely_pairs(proof, stored, passes + 1), isl_map_reverse(flow_to(proof, sides[version], source)));
    }
    const Term *a = sides[ORIGINAL].term, *b = sides[REWRITTEN].term;
    const Array *own = array_of(sides[ORIGINAL]), *other = array_of(sides[REWRITTEN]);
    if (own && own == other)
        return same_elements(proof, sides);
    if (a && b && term_is_affine(a, false) && term_is_affine(b, false))
        return same_values(proof, sides);
    if (a && b && !own && !other && a->kind == b->kind && a->count == b->count &&
        (a->kind != TERM_APPLY || a->value == b->value)) {
        isl_map *pairs = likely_by_operands(proof, sides, passes, false);
        if (a->count != 2 || isl_map_is_empty(pairs) != isl_bool_true)
            return pairs;
        isl_map_free(pairs);
        return likely_by_operands(proof, sides, passes, true);
    }
    isl_map *pairs = all_pairs(proof, sides);
    bool is_temporary = (own && own->start != START_SHARED) || (other && other->start != START_SHARED);
    return is_temporary ? pairs : isl_map_subtract(isl_map_copy(pairs), pairs);
}

/* Takes what it pairs out of both parts. `shared` counts the counters of the goal. */
static void pair_parts(Proof *proof, const Goal *goal, Part *own, Part *other, unsigned shared)
{
    Goal wanted = {{own->value, other->value}, goal};
    isl_map *pairs =
        isl_map_apply_range(isl_map_apply_range(own_counters(own), likely_pairs(proof, wanted.sides, 0)),
                            isl_map_reverse(own_counters(other)));
    for (unsigned i = 0; i < shared; i++)
        pairs = isl_map_equate(pairs, isl_dim_in, (int)i, isl_dim_out, (int)i);
    pairs = isl_map_intersect_domain(pairs, isl_set_copy(own->occurrences));
    pairs = isl_map_intersect_range(pairs, isl_set_copy(other->occurrences));
    if (isl_map_is_empty(pairs) != isl_bool_false || isl_map_is_bijective(pairs) != isl_bool_true) {
        isl_map_free(pairs);
        return;
    }
    demand(proof, wanted,
           isl_map_apply_range(isl_map_apply_domain(isl_map_copy(pairs), own_counters(own)),
                               own_counters(other)));
    own->occurrences =
        isl_set_coalesce(isl_set_subtract(own->occurrences, isl_map_domain(isl_map_copy(pairs))));
    other->occurrences = isl_set_coalesce(isl_set_subtract(other->occurrences, isl_map_range(pairs)));
}

static void pair_bags(Proof *proof, const Goal *goal, const Bag bags[VERSIONS])
{
    unsigned shared = goal->sides[ORIGINAL].at->depth + goal->sides[REWRITTEN].at->depth;
    for (unsigned i = 0; i < bags[ORIGINAL].parts->len; i++) {
        Part *own = &g_array_index(bags[ORIGINAL].parts, Part, i);
        for (unsigned j = 0; j < bags[REWRITTEN].parts->len; j++) {
            Part *other = &g_array_index(bags[REWRITTEN].parts, Part, j);
            if (own->factor == other->factor && isl_set_plain_is_empty(own->occurrences) == isl_bool_false)
                pair_parts(proof, goal, own, other, shared);
        }
    }
    for (Version version = ORIGINAL; version < VERSIONS; version++)
        for (unsigned i = 0; i < bags[version].parts->len; i++)
            fail_on(proof, goal, isl_set_copy(g_array_index(bags[version].parts, Part, i).occurrences));
}

void prove_in_any_order(Proof *proof, const Goal *goal, Operator combining, isl_map *pairs)
{
    isl_set *both = isl_set_flatten(isl_map_wrap(pairs));
    Bag bags[VERSIONS];
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        Computed side = goal->sides[version];
        g_autoptr(GPtrArray) passed = g_ptr_array_new();
        bags[version] =
            (Bag){proof, version, combining, g_array_new(FALSE, FALSE, sizeof(Part)), passed, false};
        g_array_set_clear_func(bags[version].parts, clear_part);
        isl_map *own =
            counters_at(both, version == ORIGINAL ? 0 : goal->sides[ORIGINAL].at->depth, side.at->depth);
        take_apart(&bags[version], (Part){side, 1, extended(both, own)}, NULL);
    }
    if (MAX(bags[ORIGINAL].parts->len, bags[REWRITTEN].parts->len) > MAX_PARTS)
        fail_on(proof, goal, isl_set_copy(both));
    else
        pair_bags(proof, goal, bags);
    if (bags[ORIGINAL].rounds || bags[REWRITTEN].rounds)
        add_once(proof->result->assumptions, "floating-point sums and products may be reordered");
    for (Version version = ORIGINAL; version < VERSIONS; version++)
        g_array_unref(bags[version].parts);
    isl_set_free(both);
}
