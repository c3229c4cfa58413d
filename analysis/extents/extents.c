/* A recursive call is taken to stay within the extents that were found so far. Once a walk adds nothing to
 * them, they hold by induction on the depth of the calls. */
#include "analysis/extents/extents.h"

#include "analysis/extents/walk.h"
#include "analysis/facts/mod_ref.h"

enum { MAX_ROUNDS = 8, EXACT_ROUNDS = 2, FUEL = 60000 };

static const Type *parameter_type(const Function *function, unsigned at)
{
    return ((const Variable *)function->parameters->pdata[at])->type;
}

/* What a bound with this number is relative to, or nothing. */
static Form bound_origin(const Function *root, unsigned at)
{
    if (at == MAX_EXTENT_PARAMETERS)
        return form_constant(0);
    return at < root->parameters->len && type_is_integer(parameter_type(root, at))
               ? form_slot(SLOT_ARGUMENTS + at)
               : (Form){0};
}

static bool has_bound(const int32_t *bounds)
{
    for (unsigned i = 0; i <= MAX_EXTENT_PARAMETERS; i++)
        if (bounds[i] != NO_BOUND)
            return true;
    return false;
}

bool extent_is_bounded(const Extent *extent)
{
    return !extent->is_touched || (has_bound(extent->above) && has_bound(extent->below));
}

static Extent extent_unbounded(bool is_strided)
{
    Extent extent = {.is_touched = true, .is_strided = is_strided};
    for (unsigned i = 0; i <= MAX_EXTENT_PARAMETERS; i++)
        extent.above[i] = extent.below[i] = NO_BOUND;
    return extent;
}

/* Narrows the extent to what lies from `first` to `last`. Either may be a form of which nothing is known. */
static void narrow(const Walk *walk, const Way *way, Extent *extent, Form first, Form last)
{
    for (unsigned i = 0; i <= MAX_EXTENT_PARAMETERS; i++) {
        Form origin = bound_origin(walk->root, i);
        int32_t above = zone_most(&way->zone, form_sum(last, origin, -1)),
                below = zone_most(&way->zone, form_sum(origin, first, -1));
        extent->above[i] = MIN(extent->above[i], above);
        extent->below[i] = MIN(extent->below[i], below);
    }
}

static void loosen(Walk *walk, int32_t *known, int32_t bound)
{
    if (bound <= *known)
        return;
    *known = walk->rounds < EXACT_ROUNDS ? bound : widened_bound(bound);
    walk->has_grown = true;
}

static void add_extent(Walk *walk, const Way *way, int into, Extent extent, bool is_write)
{
    walk->has_failed |= into == INTO_UNKNOWN && !way->zone.is_empty;
    if (into < 0 || way->zone.is_empty)
        return;
    Extent *known = is_write ? &walk->extents->writes[into] : &walk->extents->reads[into];
    if (!known->is_touched) {
        *known = extent;
        walk->has_grown = true;
    }
    if (known->is_strided != extent.is_strided)
        extent = extent_unbounded(false);
    for (unsigned i = 0; i <= MAX_EXTENT_PARAMETERS; i++) {
        loosen(walk, &known->above[i], extent.above[i]);
        loosen(walk, &known->below[i], extent.below[i]);
    }
}

static bool is_zero(const Way *way, Form form)
{
    return zone_shows(&way->zone, form, form_constant(0)) && zone_shows(&way->zone, form_constant(0), form);
}

static Form stride_form(const Walk *walk)
{
    return walk->extents->stride == NO_STRIDE ? (Form){0}
                                              : form_slot(SLOT_ARGUMENTS + (unsigned)walk->extents->stride);
}

/* An access that stays within one row counts as one of that row. */
static bool is_within_row(const Walk *walk, const Extent *part)
{
    int stride = walk->extents->stride;
    return stride != NO_STRIDE && part->below[MAX_EXTENT_PARAMETERS] <= 0 && part->above[stride] < 0;
}

static void add_part(Walk *walk, const Way *way, const Value *pointer, Extent part, bool is_write)
{
    if (!is_zero(way, pointer->row)) {
        bool fits = is_within_row(walk, &part);
        part = extent_unbounded(true);
        if (fits)
            narrow(walk, way, &part, pointer->row, pointer->row);
    }
    add_extent(walk, way, pointer->into, part, is_write);
}

void note_touch(Walk *walk, const Way *way, const Value *pointer, Form count, bool is_write)
{
    Extent part = extent_unbounded(false);
    narrow(walk, way, &part, count.divisor == 0 ? count : pointer->rest,
           form_plus(form_sum(pointer->rest, count, 1), -1));
    add_part(walk, way, pointer, part, is_write);
}

static void note_argument(Walk *walk, const Way *way, const Value *arguments, unsigned at,
                          const Extents *extents, bool is_write)
{
    const Extent *callee = is_write ? &extents->writes[at] : &extents->reads[at];
    const Value *pointer = &arguments[at];
    if (!callee->is_touched)
        return;
    Extent own = extent_unbounded(callee->is_strided);
    Form start = callee->is_strided ? pointer->row : pointer->rest;
    if (callee->is_strided &&
        !(is_zero(way, pointer->rest) &&
          is_zero(way, form_sum(exact_form(&arguments[extents->stride]), stride_form(walk), -1))))
        start = (Form){0};
    for (unsigned i = 0; i <= MAX_EXTENT_PARAMETERS; i++) {
        if (callee->above[i] == NO_BOUND && callee->below[i] == NO_BOUND)
            continue;
        Form origin = i == MAX_EXTENT_PARAMETERS ? start : form_sum(start, exact_form(&arguments[i]), 1);
        narrow(walk, way, &own, form_plus(origin, -(int64_t)callee->below[i]),
               form_plus(origin, callee->above[i]));
    }
    if (callee->is_strided)
        add_extent(walk, way, pointer->into, own, is_write);
    else
        add_part(walk, way, pointer, own, is_write);
}

void note_call(Walk *walk, const Way *way, const Node *call, const Value *arguments, const Extents *extents)
{
    const Function *callee = callee_of(call);
    for (unsigned i = 0; i < callee->parameters->len; i++) {
        for (unsigned j = 0; j < i && parameter_type(callee, i)->element && arguments[i].into >= 0; j++)
            walk->has_failed |= parameter_type(callee, j)->element && arguments[j].into == arguments[i].into;
    }
    for (unsigned i = 0; i < extents->count; i++) {
        note_argument(walk, way, arguments, i, extents, false);
        note_argument(walk, way, arguments, i, extents, true);
    }
}

static void walk_root(Walk *walk)
{
    const GPtrArray *parameters = walk->root->parameters;
    Value arguments[MAX_EXTENT_PARAMETERS];
    Way way = {0};
    zone_begin(&way.zone);
    walk->slot_count = SLOT_ARGUMENTS + parameters->len;
    for (unsigned i = 0; i < parameters->len; i++) {
        const Type *type = parameter_type(walk->root, i);
        arguments[i] = value_of_form(type->element ? form_constant(0) : bound_origin(walk->root, i));
        arguments[i].into = type->element ? (int)i : INTO_UNKNOWN;
        walk->types[SLOT_ARGUMENTS + i] = type_is_integer(type) ? type : NULL;
        if (type_is_integer(type) && !type->is_signed)
            zone_assume(&way.zone, form_constant(0), arguments[i].rest);
    }
    walk_body(walk, &way, walk->root, arguments);
}

/* Returns how many of the extents are bounded, or -1. `factors` gains the parameters that may be a stride. */
static int find_extents(Usage *usage, const Function *function, Extents *extents, unsigned *factors)
{
    Walk walk = {.usage = usage, .root = function, .extents = extents, .fuel = FUEL, .has_grown = true};
    for (; walk.has_grown && !walk.has_failed; walk.rounds++) {
        walk.has_grown = false;
        walk.has_failed = walk.rounds == MAX_ROUNDS;
        walk_root(&walk);
    }
    *factors |= walk.factors;
    int count = 0;
    for (unsigned i = 0; i < extents->count; i++)
        count += extent_is_bounded(&extents->reads[i]) + extent_is_bounded(&extents->writes[i]);
    return walk.has_failed ? -1 : count;
}

static Extents no_extents(const Function *function, const ModRef *mod_ref, int stride)
{
    Extents extents = {.stride = stride};
    for (; extents.count < function->parameters->len; extents.count++)
        extents.arrays[extents.count] = function->parameters->pdata[extents.count];
    for (unsigned i = 0; mod_ref->has_directives && i < mod_ref->writes->len + mod_ref->reads->len; i++) {
        bool is_written = i < mod_ref->writes->len;
        const Variable *variable =
            is_written ? mod_ref->writes->pdata[i] : mod_ref->reads->pdata[i - mod_ref->writes->len];
        bool is_new = is_written || !g_ptr_array_find(mod_ref->writes, variable, NULL);
        if (is_new &&
            (variable->type->kind == TYPE_ARRAY || (variable->type->kind == TYPE_POINTER && !is_written)) &&
            extents.count < MAX_EXTENT_PARAMETERS)
            extents.arrays[extents.count++] = variable;
    }
    return extents;
}

const Extents *usage_extents(Usage *usage, const Function *function)
{
    ModRef *known = (ModRef *)usage_mod_ref(usage, function);
    if (known->knows_extents || function->parameters->len > MAX_EXTENT_PARAMETERS || function->is_variadic)
        return known->extents;
    known->knows_extents = true;
    Extents best = no_extents(function, known, NO_STRIDE);
    unsigned factors = 0, count = function->parameters->len;
    int most = find_extents(usage, function, &best, &factors);
    for (unsigned i = 0; i < count && most >= 0 && most < 2 * (int)count; i++) {
        Extents strided = no_extents(function, known, (int)i);
        int bounded = factors & (1U << i) ? find_extents(usage, function, &strided, &factors) : -1;
        best = bounded > most ? strided : best;
        most = MAX(most, bounded);
    }
    known->extents = most < 0 ? NULL : arena_copy(usage->arena, &best, sizeof best);
    return known->extents;
}
