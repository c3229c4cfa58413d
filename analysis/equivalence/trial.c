#include "analysis/equivalence/trial.h"

typedef struct {
    TrialInput *input;
    Version version;
    const GPtrArray *references;
    Valuation valuation;
    Term **conditions; /* by reference: what its domain says beyond its loop's */
    GHashTable *memory;
    bool fails;
} Trial;

static uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a * 0x9e3779b97f4a7c15U + b + 1) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 29)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 32);
}

static guint hash_cell(const void *data)
{
    const Cell *cell = data;
    return (guint)mix(cell->block + (uintptr_t)cell->array, (uint64_t)cell->offset);
}

static gboolean are_same_cell(const void *left, const void *right)
{
    const Cell *a = left, *b = right;
    return a->array == b->array && a->block == b->block && a->offset == b->offset;
}

/* Eighths up to 8, or integers up to 64. With an odd seed, half of them are negative. */
static Estimate made_up(const TrialInput *input, const Cell *place)
{
    enum { VALUES = 64, FRACTIONS = 8 };
    const Array *array = place->array;
    uint64_t bits =
        mix(mix(mix(input->seed, g_str_hash(array->name)), place->block), (uint64_t)place->offset);
    int number = (int)(bits % VALUES) + 1;
    if (input->seed % 2 == 1 && (bits >> 32) % 2 == 1 && type_lowest(array->type) < 0)
        number = -number;
    if (array->type->kind == TYPE_FLOAT)
        return (Estimate){.real = (double)number / (double)FRACTIONS, .is_real = true};
    return (Estimate){.whole = array->type->kind == TYPE_BOOL ? number % 2 : number};
}

Estimate value_in(const TrialInput *input, GHashTable *memory, const Cell *place)
{
    const Cell *cell = g_hash_table_lookup(memory, place);
    if (cell)
        return cell->value;
    if (place->array->initial)
        return estimate(&(Valuation){.parameters = input->parameters}, place->array->initial);
    for (unsigned i = 0; place->array->has_members && i < input->pair->parameters->len; i++) {
        const Parameter *parameter = input->pair->parameters->pdata[i];
        if (parameter->array == place->array && parameter->offset == place->offset)
            return (Estimate){.whole = input->parameters[i]};
    }
    return place->array->start == START_SHARED ? made_up(input, place) : (Estimate){.is_unsure = true};
}

static int64_t number(Trial *trial, const Term *term)
{
    Estimate value = estimate(&trial->valuation, term);
    trial->fails |= value.is_unsure || ABS(value.whole) > G_MAXINT32;
    return trial->fails ? 0 : (int64_t)value.whole;
}

static void store(Trial *trial, const Reference *write, Cell *place)
{
    Cell *cell = g_hash_table_lookup(trial->memory, place);
    Estimate value = estimate(&trial->valuation, write->value);
    value.is_unsure |= !value.is_real && (value.whole < type_lowest(write->array->type) ||
                                          value.whole > type_highest(write->array->type));
    if (!cell) {
        place->writer = write;
        for (unsigned i = 0; write->array->is_output && i < MIN(write->subscripts->len, SHOWN_SUBSCRIPTS);
             i++)
            place->subscripts[i] = (int)number(trial, write->subscripts->pdata[i]);
        cell = g_memdup2(place, sizeof *place);
        g_hash_table_add(trial->memory, cell);
    }
    cell->value = value;
}

/* The rewrite may stray within a caller's array, where the original does not. What that does is its result.
 */
static void perform(Trial *trial, const Reference *reference)
{
    if (!number(trial, trial->conditions[reference->order]))
        return;
    Cell place = {.array = reference->array, .offset = number(trial, reference->offset)};
    for (unsigned i = 0; i < reference->leading; i++)
        place.block = mix(place.block, (uint64_t)number(trial, reference->subscripts->pdata[i]));
    bool may_stray = trial->version == REWRITTEN && reference->array->start == START_SHARED;
    bool strays = !may_stray &&
                  (place.offset < 0 || !number(trial, reference->defined) || !number(trial, reference->fits));
    trial->fails |= strays && (reference->is_sure || reference->value);
    if (reference->value)
        store(trial, reference, &place);
    else
        trial->valuation.reads[reference->order] =
            strays ? (Estimate){.is_unsure = true} : value_in(trial->input, trial->memory, &place);
}

static const Nest *nest_at(const Reference *reference, unsigned depth)
{
    const Nest *nest = reference->nest;
    while (nest && nest->depth > depth)
        nest = nest->outer;
    return nest;
}

/* Runs the references from `from` to before `to`, which share the loops down to this depth. */
static void run_range(Trial *trial, unsigned from, unsigned to, unsigned depth)
{
    Terms *terms = trial->input->pair->terms;
    for (unsigned at = from, end = from + 1; at < to && !trial->fails; at = end++) {
        const Reference *reference = trial->references->pdata[at];
        trial->fails |= --trial->input->steps < 0;
        if (reference->depth == depth) {
            perform(trial, reference);
            continue;
        }
        const Nest *nest = nest_at(reference, depth + 1);
        while (end < to && nest_at(trial->references->pdata[end], depth + 1) == nest)
            end++;
        Term *goes_on = nest->outer ? term_given(terms, nest->domain, nest->outer->domain) : nest->domain;
        trial->fails |= number(trial, nest->overruns) != 0;
        Wide *counter = &trial->valuation.counters[depth + 1];
        for (*counter = number(trial, nest->first); number(trial, goes_on); ++*counter)
            run_range(trial, at, end, depth + 1);
    }
}

GHashTable *run_version(TrialInput *input, Version version)
{
    const GPtrArray *references = input->pair->references[version];
    g_autofree Estimate *reads = g_new0(Estimate, references->len + 1);
    g_autofree Term **conditions = g_new0(Term *, references->len + 1);
    g_autoptr(GHashTable) memory = g_hash_table_new_full(hash_cell, are_same_cell, g_free, NULL);
    for (unsigned i = 0; i < references->len; i++) {
        const Reference *reference = references->pdata[i];
        conditions[i] = reference->nest
                            ? term_given(input->pair->terms, reference->domain, reference->nest->domain)
                            : reference->domain;
    }
    Trial trial = {input,      version, references, {.parameters = input->parameters, .reads = reads},
                   conditions, memory,  false};
    run_range(&trial, 0, references->len, 0);
    return trial.fails ? NULL : g_steal_pointer(&memory);
}
