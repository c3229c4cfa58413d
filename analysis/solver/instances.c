#include "analysis/solver/instances.h"

#include <isl/id.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

/* isl counts its pivots and allocations. */
enum { MAX_OPERATIONS = 4000000 };

static void collect_unknowns(Instances *instances, Term *term)
{
    unsigned visit = instances->pair->terms->visit;
    if (!term || term->visit == visit)
        return;
    term->visit = visit;
    if (term->kind == TERM_INPUT || is_derived_parameter(term))
        g_ptr_array_add(instances->unknowns, term);
    for (unsigned i = 0; i < term->count; i++)
        collect_unknowns(instances, term->operands[i]);
}

static void collect_from(Instances *instances, const Reference *reference)
{
    Term *parts[] = {reference->domain, reference->value, reference->defined, reference->fits,
                     reference->array->initial};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        collect_unknowns(instances, parts[i]);
    for (const Nest *nest = reference->nest; nest; nest = nest->outer)
        collect_unknowns(instances, nest->overruns);
    for (unsigned i = 0; i < reference->subscripts->len; i++)
        collect_unknowns(instances, reference->subscripts->pdata[i]);
}

static void free_set(void *set)
{
    isl_set_free(set);
}

Instances *instances_new(const ScopPair *pair)
{
    Instances *instances = g_new(Instances, 1);
    *instances = (Instances){.context = isl_ctx_alloc(),
                             .pair = pair,
                             .unknowns = g_ptr_array_new(),
                             .domains = g_hash_table_new_full(NULL, NULL, NULL, free_set)};
    isl_options_set_on_error(instances->context, ISL_ON_ERROR_CONTINUE);
    pair->terms->visit++;
    for (Version version = ORIGINAL; version < VERSIONS; version++)
        for (unsigned i = 0; i < pair->references[version]->len; i++)
            collect_from(instances, pair->references[version]->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(instances->flows); i++)
        instances->flows[i] = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    instances->space = isl_space_params_alloc(instances->context, instances->unknowns->len);
    for (unsigned i = 0; i < instances->unknowns->len; i++)
        instances->space =
            isl_space_set_dim_id(instances->space, isl_dim_param, i,
                                 isl_id_alloc(instances->context, "p", instances->unknowns->pdata[i]));
    isl_ctx_set_max_operations(instances->context, MAX_OPERATIONS);
    return instances;
}

void instances_free(Instances *instances)
{
    for (size_t i = 0; i < G_N_ELEMENTS(instances->flows); i++)
        g_hash_table_unref(instances->flows[i]);
    g_hash_table_unref(instances->domains);
    g_ptr_array_unref(instances->unknowns);
    isl_space_free(instances->space);
    isl_ctx_free(instances->context);
    g_free(instances);
}

bool is_out_of_work(const Instances *instances)
{
    return isl_ctx_last_error(instances->context) != isl_error_none;
}

static isl_space *counter_space(const Instances *instances, unsigned depth)
{
    return isl_space_add_dims(isl_space_set_from_params(isl_space_copy(instances->space)), isl_dim_set,
                              depth);
}

static isl_val *number(const Instances *instances, Wide value)
{
    enum { CHUNK_BITS = 64 };
    Wide size = ABS(value);
    uint64_t chunks[] = {(uint64_t)size, (uint64_t)(size >> CHUNK_BITS)};
    isl_val *result = isl_val_int_from_chunks(instances->context, 2, sizeof chunks[0], chunks);
    return value < 0 ? isl_val_neg(result) : result;
}

static isl_pw_aff *sum_value(Instances *instances, Term *sum, unsigned depth)
{
    isl_pw_aff *value = isl_pw_aff_val_on_domain(isl_set_universe(counter_space(instances, depth)),
                                                 number(instances, sum->value));
    for (unsigned i = 0; i < sum->count; i++)
        value = isl_pw_aff_add(value, isl_pw_aff_scale_val(instance_value(instances, sum->operands[i], depth),
                                                           number(instances, sum->factors[i])));
    return value;
}

static isl_pw_aff *divided_value(Instances *instances, Term *term, unsigned depth)
{
    isl_pw_aff *value = instance_value(instances, term->operands[0], depth);
    isl_val *divisor = number(instances, term->value);
    if (term->kind == TERM_FLOOR)
        return isl_pw_aff_floor(isl_pw_aff_scale_down_val(value, divisor));
    if (term->kind == TERM_MODULO)
        return isl_pw_aff_mod_val(value, divisor);
    isl_pw_aff *by = isl_pw_aff_val_on_domain(isl_set_universe(counter_space(instances, depth)), divisor);
    return term->kind == TERM_QUOTIENT ? isl_pw_aff_tdiv_q(value, by) : isl_pw_aff_tdiv_r(value, by);
}

isl_pw_aff *instance_value(Instances *instances, Term *term, unsigned depth)
{
    unsigned unknown = 0;
    if (is_out_of_work(instances))
        return NULL;
    if (term->kind == TERM_COUNTER || g_ptr_array_find(instances->unknowns, term, &unknown))
        return isl_pw_aff_var_on_domain(isl_local_space_from_space(counter_space(instances, depth)),
                                        term->kind == TERM_COUNTER ? isl_dim_set : isl_dim_param,
                                        term->kind == TERM_COUNTER ? term->depth - 1 : unknown);
    if (term->kind <= TERM_SUM)
        return sum_value(instances, term, depth);
    if (term->kind >= TERM_FLOOR && term->kind <= TERM_REMAINDER)
        return divided_value(instances, term, depth);
    if (term->kind == TERM_WRAP)
        return instance_value(instances, term->operands[0], depth);
    if (term->kind != TERM_SELECT)
        return isl_set_indicator_function(instances_where(instances, term, depth));
    isl_pw_aff *then = instance_value(instances, term->operands[1], depth),
               *otherwise = instance_value(instances, term->operands[2], depth);
    return term->value > 0 ? isl_pw_aff_min(then, otherwise)
           : term->value < 0
               ? isl_pw_aff_max(then, otherwise)
               : isl_pw_aff_cond(instance_value(instances, term->operands[0], depth), then, otherwise);
}

/* A bound against a minimum or a maximum is two bounds, which isl holds far better than the pieces. */
static isl_set *at_least_zero(Instances *instances, Term *sum, unsigned depth)
{
    Terms *terms = instances->pair->terms;
    for (unsigned i = 0; i < sum_count(sum) && !is_out_of_work(instances); i++) {
        Term *extreme = sum_monomial(sum, i);
        if (extreme->kind != TERM_SELECT || extreme->value == 0 || is_derived_parameter(extreme))
            continue;
        Wide factor = sum_factor(sum, i);
        Term *rest = term_subtract(terms, sum, term_scale(terms, extreme, factor));
        isl_set *arms[2];
        for (unsigned arm = 0; arm < 2; arm++)
            arms[arm] = at_least_zero(
                instances, term_add(terms, rest, term_scale(terms, extreme->operands[arm + 1], factor)),
                depth);
        return isl_set_coalesce(
            ((extreme->value > 0) == (factor > 0) ? isl_set_intersect : isl_set_union)(arms[0], arms[1]));
    }
    return isl_set_coalesce(isl_pw_aff_nonneg_set(instance_value(instances, sum, depth)));
}

isl_set *instances_where(Instances *instances, Term *condition, unsigned depth)
{
    Term **parts = condition->operands;
    switch (condition->kind) {
    case TERM_CONSTANT:
        return (condition->value ? isl_set_universe : isl_set_empty)(counter_space(instances, depth));
    case TERM_AT_LEAST_ZERO:
        return at_least_zero(instances, parts[0], depth);
    case TERM_IS_ZERO:
        return isl_pw_aff_zero_set(instance_value(instances, parts[0], depth));
    case TERM_NOT:
        if (parts[0]->kind == TERM_AT_LEAST_ZERO)
            return at_least_zero(instances,
                                 term_plus(instances->pair->terms,
                                           term_scale(instances->pair->terms, parts[0]->operands[0], -1), -1),
                                 depth);
        return isl_set_complement(instances_where(instances, parts[0], depth));
    case TERM_AND:
        return isl_set_coalesce(isl_set_intersect(instances_where(instances, parts[0], depth),
                                                  instances_where(instances, parts[1], depth)));
    default:
        isl_die(instances->context, isl_error_invalid, "not a condition", return NULL);
    }
}

/* References mostly share their domain with their neighbours. */
isl_set *instances_of(Instances *instances, const Reference *reference)
{
    isl_set *domain = g_hash_table_lookup(instances->domains, reference->domain);
    if (domain && isl_set_dim(domain, isl_dim_set) == (int)reference->depth)
        return isl_set_copy(domain);
    domain = instances_where(instances, reference->domain, reference->depth);
    g_hash_table_replace(instances->domains, reference->domain, isl_set_copy(domain));
    return domain;
}

isl_map *elements_of(Instances *instances, const Reference *reference)
{
    isl_map *elements = isl_map_from_domain(isl_set_universe(counter_space(instances, reference->depth)));
    for (unsigned i = 0; i < reference->subscripts->len; i++)
        elements = isl_map_flat_range_product(
            elements, isl_map_from_pw_aff(
                          instance_value(instances, reference->subscripts->pdata[i], reference->depth)));
    return elements;
}

isl_map *outer_counters(const Instances *instances, unsigned from, unsigned depth)
{
    return isl_map_project_out(isl_map_identity(isl_space_map_from_set(counter_space(instances, from))),
                               isl_dim_out, depth, from - depth);
}
