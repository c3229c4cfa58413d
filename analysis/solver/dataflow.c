/* Exact array dataflow (Feautrier, 1991), as isl computes it. */
#include "analysis/solver/instances.h"

#include <isl/flow.h>

static bool have_same_subscripts(const Reference *a, const Reference *b)
{
    bool are_same = a->array == b->array && a->nest == b->nest;
    for (unsigned i = 0; are_same && i < a->subscripts->len; i++)
        are_same = a->subscripts->pdata[i] == b->subscripts->pdata[i];
    return are_same;
}

static const Term *find_running(const GPtrArray *references, const Reference *write, const Term *term,
                                Operator combining)
{
    const Reference *read = term_read(term);
    if (read) {
        bool is_running = have_same_subscripts(read, write);
        for (unsigned i = read->order; is_running && i < write->order; i++) {
            const Reference *between = references->pdata[i];
            is_running = !between->value || between->array != write->array;
        }
        return is_running ? term : NULL;
    }
    const Term *found = NULL;
    for (unsigned i = 0; associative_operator(term) == combining && i < term->count && !found; i++)
        if (term->kind == TERM_SUM ? term->factors[i] == 1 : i == 0 || term->value != OP_SUBTRACT)
            found = find_running(references, write, term->operands[i], combining);
    return found;
}

const Term *running_value(const Instances *instances, Version version, const Reference *write,
                          Operator combining)
{
    return combining != OP_NONE && write->value && associative_operator(write->value) == combining
               ? find_running(instances->pair->references[version], write, write->value, combining)
               : NULL;
}

static int levels_before(void *first, void *second)
{
    const Reference *a = first, *b = second;
    return 2 * (int)common_depth(a->nest, b->nest) + (a->order < b->order);
}

static void clear_source(void *source)
{
    isl_map_free(((Source *)source)->flow);
}

/* isl may tell of one write twice. */
static isl_stat add_source(isl_map *flow, int is_must, void *write, void *data)
{
    (void)is_must;
    GArray *sources = data;
    flow = isl_map_reverse(flow);
    if (isl_map_is_empty(flow) == isl_bool_true) {
        isl_map_free(flow);
        return isl_stat_ok;
    }
    for (unsigned i = 0; i < sources->len; i++) {
        Source *known = &g_array_index(sources, Source, i);
        if (known->write == write) {
            known->flow = isl_map_coalesce(isl_map_union(known->flow, flow));
            return isl_stat_ok;
        }
    }
    g_array_append_vals(sources, &(Source){write, isl_map_coalesce(flow), NULL}, 1);
    return isl_stat_ok;
}

static isl_map *accesses_of(Instances *instances, const Reference *reference)
{
    return isl_map_intersect_domain(elements_of(instances, reference), instances_of(instances, reference));
}

/* To isl, a write that only combines is one that may happen, and so hides no earlier one. */
static GArray *compute_sources(Instances *instances, Version version, const Reference *read,
                               Operator combining)
{
    const GPtrArray *references = instances->pair->references[version];
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(Source));
    g_array_set_clear_func(sources, clear_source);
    isl_access_info *info = isl_access_info_alloc(accesses_of(instances, read), (void *)read, levels_before,
                                                  (int)references->len);
    for (unsigned i = 0; i < references->len; i++) {
        const Reference *write = references->pdata[i];
        if (write->value && write->array == read->array && levels_before((void *)write, (void *)read) > 0)
            info = isl_access_info_add_source(info, accesses_of(instances, write),
                                              !running_value(instances, version, write, combining),
                                              (void *)write);
    }
    isl_flow *flow = isl_access_info_compute_flow(info);
    isl_flow_foreach(flow, add_source, sources);
    isl_set *unwritten = combining == OP_NONE ? isl_map_domain(isl_flow_get_no_source(flow, 1))
                                              : instances_of(instances, read);
    isl_flow_free(flow);
    for (unsigned i = 0; combining != OP_NONE && i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        source->running = running_value(instances, version, source->write, combining);
        if (!source->running)
            unwritten = isl_set_subtract(unwritten, isl_map_domain(isl_map_copy(source->flow)));
    }
    add_source(isl_set_identity(unwritten), true, NULL, sources);
    return sources;
}

const GArray *sources_of(Instances *instances, Version version, const Reference *read, Operator combining)
{
    GHashTable *known = instances->flows[combining == OP_NONE ? 0 : combining == OP_ADD ? 1 : 2];
    if (!g_hash_table_contains(known, read))
        g_hash_table_insert(known, (void *)read, compute_sources(instances, version, read, combining));
    return g_hash_table_lookup(known, read);
}
