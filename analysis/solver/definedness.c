/* For which parameters the proof speaks. It takes rows to be endless and integers not to wrap around, which
 * is right wherever no subscript leaves its row and no conversion changes a value. */
#include "analysis/solver/goals.h"

#include <isl/space.h>
#include <isl/val.h>

/* Nothing is assumed away that values up to SMALL_VALUE run into, nor all sizes from LEAST_SIZE on. */
enum { SMALL_VALUE = 1 << 20, LEAST_SIZE = 3, MAX_SUSPECT = 200 };

void add_once(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, (void *)text);
}

static bool takes_empty(isl_set *set)
{
    bool is_empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return is_empty;
}

static isl_set *unless_excluded(const Proof *proof, isl_set *instances)
{
    if (isl_set_is_empty(instances) != isl_bool_false)
        return instances;
    isl_set *all = isl_set_universe(isl_set_get_space(instances));
    return isl_set_subtract(instances, isl_set_intersect_params(all, isl_set_copy(proof->excluded)));
}

static isl_set *with_bounds(isl_set *set, enum isl_dim_type kind, int low, int high)
{
    for (int i = 0; i < isl_set_dim(set, kind); i++) {
        set = isl_set_lower_bound_si(set, kind, (unsigned)i, low);
        set = high > low ? isl_set_upper_bound_si(set, kind, (unsigned)i, high) : set;
    }
    return set;
}

static const Parameter *parameter_at(const Proof *proof, unsigned dimension)
{
    const Term *unknown = proof->instances->unknowns->pdata[dimension];
    return unknown->kind == TERM_INPUT ? proof->instances->pair->parameters->pdata[(unsigned)unknown->value]
                                       : NULL;
}

static void exclude(Proof *proof, isl_set *parameters)
{
    proof->excluded = isl_set_coalesce(isl_set_union(proof->excluded, parameters));
}

static isl_set *negative_values(const Proof *proof, unsigned dimension)
{
    return isl_set_upper_bound_si(isl_set_universe(isl_space_copy(proof->instances->space)), isl_dim_param,
                                  dimension, -1);
}

bool is_excused(Proof *proof, isl_set *instances)
{
    instances = unless_excluded(proof, instances);
    bool may_be_excused = takes_empty(with_bounds(isl_set_copy(instances), isl_dim_param, 0, 0));
    for (unsigned i = 0; may_be_excused && i < proof->instances->unknowns->len; i++) {
        const Parameter *parameter = parameter_at(proof, i);
        if (!parameter ||
            takes_empty(isl_set_intersect_params(isl_set_copy(instances), negative_values(proof, i))))
            continue;
        isl_set *needed = isl_set_copy(instances);
        for (unsigned j = i + 1; j < proof->instances->unknowns->len; j++)
            needed = parameter_at(proof, j) ? isl_set_lower_bound_si(needed, isl_dim_param, j, 0) : needed;
        if (takes_empty(needed))
            continue;
        add_once(proof->result->assumptions,
                 arena_printf(proof->instances->pair->arena, "%s >= 0", parameter->name));
        exclude(proof, negative_values(proof, i));
        instances = isl_set_lower_bound_si(instances, isl_dim_param, i, 0);
    }
    return takes_empty(instances);
}

void note_suspects(Proof *proof, isl_set *instances)
{
    const ScopPair *pair = proof->instances->pair;
    unsigned count = proof->instances->unknowns->len;
    isl_set *values =
        isl_set_params(with_bounds(unless_excluded(proof, instances), isl_dim_param, 0, MAX_SUSPECT));
    values = isl_set_move_dims(isl_set_from_params(values), isl_dim_set, 0, isl_dim_param, 0, count);
    isl_point *point = isl_set_sample_point(isl_set_lexmin(values));
    if (point && isl_point_is_void(point) == isl_bool_false && !proof->result->suspects) {
        proof->result->suspects = arena_list(pair->arena);
        g_ptr_array_set_size(proof->result->suspects, (int)pair->parameters->len);
        for (unsigned i = 0; i < count; i++) {
            isl_val *value = isl_point_get_coordinate_val(point, isl_dim_set, (int)i);
            if (value && parameter_at(proof, i))
                proof->result->suspects->pdata[(unsigned)parameter_at(proof, i)->leaf->value] =
                    term_constant(pair->terms, isl_val_get_num_si(value));
            isl_val_free(value);
        }
    }
    isl_point_free(point);
}

static bool stop(Proof *proof, Version version, const Reference *reference, const char *what)
{
    proof->result->obstacle = arena_printf(proof->instances->pair->arena, "`%s` at line %u of the %s %s",
                                           reference->text, reference->line, version_name(version), what);
    return false;
}

/* The instances that break a condition. */
static isl_set *breaches(Proof *proof, const Reference *reference, Term *condition)
{
    Instances *instances = proof->instances;
    isl_set *broken =
        instances_where(instances, term_not(instances->pair->terms, condition), reference->depth);
    return isl_set_intersect(broken, instances_of(instances, reference));
}

static bool leaves_sizes(const Proof *proof)
{
    isl_set *large =
        with_bounds(isl_set_universe(isl_space_copy(proof->instances->space)), isl_dim_param, LEAST_SIZE, 0);
    return !takes_empty(isl_set_subtract(large, isl_set_copy(proof->excluded)));
}

static bool assume_away(Proof *proof, isl_set *instances, const char *assumption)
{
    instances = unless_excluded(proof, instances);
    if (takes_empty(isl_set_copy(instances))) {
        isl_set_free(instances);
        return true;
    }
    exclude(proof, isl_set_params(instances));
    if (assumption)
        add_once(proof->result->assumptions, assumption);
    return leaves_sizes(proof);
}

/* Nothing is owed where the original is undefined. A row's length in flat storage, and the room in one of the
 * rewrite's own arrays, are conditions that a user can check. */
static bool stays_in_array(Proof *proof, Version version, const Reference *reference)
{
    const ScopPair *pair = proof->instances->pair;
    bool is_given = version == ORIGINAL && reference->is_sure;
    bool is_own = version == REWRITTEN && reference->array->start != START_SHARED;
    const char *within = arena_printf(pair->arena, "%s stays within its array", reference->text),
               *in_row = arena_printf(pair->arena, "%s stays within its row", reference->text);
    Term *defined = is_given || version == REWRITTEN ? reference->defined : pair->terms->yes;
    Term *fits = term_given(pair->terms, reference->fits, defined);
    if (defined != pair->terms->yes) {
        isl_set *outside = breaches(proof, reference, defined);
        if (!(is_given || is_own ? assume_away(proof, outside, is_given ? NULL : within)
                                 : is_excused(proof, outside)))
            return stop(proof, version, reference, "may leave its array");
    }
    if (fits == pair->terms->yes)
        return true;
    isl_set *beside = breaches(proof, reference, fits);
    return (version == ORIGINAL ? assume_away(proof, beside, in_row) : is_excused(proof, beside)) ||
           stop(proof, version, reference, "may leave its row");
}

static bool keeps_values(Proof *proof, Term *term, Term *known, unsigned depth, GHashTable *done)
{
    Terms *terms = proof->instances->pair->terms;
    g_autoptr(GPtrArray) wraps = term_collect(terms, term, TERM_WRAP);
    for (unsigned i = 0; i < wraps->len; i++) {
        const Term *wrap = wraps->pdata[i];
        Term *value = wrap->operands[0];
        Term *fits =
            term_and(terms, term_at_most(terms, term_constant(terms, type_lowest(wrap->type)), value),
                     term_at_most(terms, value, term_constant(terms, type_highest(wrap->type))));
        Term *changes = term_and(terms, known, term_not(terms, fits));
        if (!term_is_affine(value, true) || !g_hash_table_add(done, changes))
            continue;
        isl_set *changed = instances_where(proof->instances, changes, depth);
        isl_set *early = with_bounds(isl_set_copy(changed), isl_dim_param, -SMALL_VALUE, SMALL_VALUE);
        if (!is_excused(proof, with_bounds(early, isl_dim_set, -SMALL_VALUE, SMALL_VALUE))) {
            isl_set_free(changed);
            return false;
        }
        if (!takes_empty(unless_excluded(proof, changed)))
            add_once(proof->result->assumptions, "no subscript or bound wraps around");
    }
    return true;
}

/* Each part of a guard is worked out where those before it hold. */
static bool never_wraps(Proof *proof, const Reference *reference, GHashTable *done)
{
    Terms *terms = proof->instances->pair->terms;
    g_autoptr(GPtrArray) parts = term_conjuncts(reference->domain);
    Term *known = terms->yes;
    bool keeps = true;
    for (unsigned i = 0; keeps && i < parts->len; i++) {
        keeps = keeps_values(proof, parts->pdata[i], known, reference->depth, done);
        known = term_and(terms, known, parts->pdata[i]);
    }
    for (unsigned i = 0; keeps && i < reference->subscripts->len; i++)
        keeps = keeps_values(proof, reference->subscripts->pdata[i], known, reference->depth, done);
    return keeps;
}

static bool loops_end(Proof *proof, Version version, const Nest *nest, GHashTable *done)
{
    if (!nest || !g_hash_table_add(done, (void *)nest))
        return true;
    isl_set *overruns = instances_where(proof->instances, nest->overruns, nest->depth - 1);
    return (version == ORIGINAL ? assume_away(proof, overruns, NULL) : is_excused(proof, overruns)) &&
           loops_end(proof, version, nest->outer, done);
}

bool settle_definedness(Proof *proof)
{
    const ScopPair *pair = proof->instances->pair;
    const GPtrArray *unknowns = proof->instances->unknowns;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    proof->excluded = isl_set_empty(isl_space_copy(proof->instances->space));
    for (unsigned i = 0; i < unknowns->len; i++)
        if (parameter_at(proof, i) && ((const Term *)unknowns->pdata[i])->low >= 0)
            exclude(proof, negative_values(proof, i));
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        for (unsigned i = 0; i < pair->references[version]->len; i++) {
            const Reference *reference = pair->references[version]->pdata[i];
            if (!never_wraps(proof, reference, done))
                return stop(proof, version, reference, "has a bound or a subscript that may wrap around");
            if (!loops_end(proof, version, reference->nest, done))
                return stop(proof, version, reference, "lies in a loop that may begin past its end");
            if (!stays_in_array(proof, version, reference))
                return false;
        }
    }
    return true;
}
