/* The function's locals and its allocations are its own memory, whose contents are followed. Of other memory
 * it is only known which pointers the function may have put there, and any two areas of it may overlap. */
#include "analysis/facts/points_to.h"

/* Beyond these, areas and effects count as being anywhere. */
enum { MAX_LOADED_AREAS = 48, MAX_EFFECTS = 48, MAX_LISTED_AREAS = 16, ADDRESS_SIZE = 8 };

static uint64_t bit(unsigned index)
{
    return (uint64_t)1 << index;
}

Targets targets_of_kind(AreaKind kind)
{
    return (Targets){bit(kind), 0};
}

Targets targets_union(Targets a, Targets b)
{
    return (Targets){a.areas | b.areas, a.shifted | b.shifted};
}

Targets targets_shifted(Targets targets)
{
    return (Targets){targets.areas, targets.areas};
}

Targets targets_as_pointer(Targets targets)
{
    if (targets.areas & bit(AREA_NUMBER))
        targets.areas = (targets.areas & ~bit(AREA_NUMBER)) | bit(AREA_ANYWHERE);
    return targets;
}

Spot spot_within(Targets targets)
{
    return (Spot){.targets = targets, .offset = ANY_OFFSET};
}

bool may_carry_address(const Type *type)
{
    return !type || !type_is_scalar(type) ||
           (type->kind != TYPE_FLOAT && type->kind != TYPE_BOOL &&
            (type->size == 1 || type->size >= ADDRESS_SIZE));
}

static bool areas_are_equal(const Area *a, const Area *b)
{
    bool are_equal = a->kind == b->kind && a->argument == b->argument && a->variable == b->variable &&
                     a->load_count == b->load_count;
    for (unsigned i = 0; i < a->load_count && are_equal; i++)
        are_equal = a->offsets[i] == b->offsets[i];
    return are_equal;
}

static Targets targets_of_area(PointsTo *own, const Area *area)
{
    for (unsigned i = 0; i < own->area_count; i++)
        if (areas_are_equal(&own->areas[i], area))
            return (Targets){bit(i), 0};
    if (own->area_count >= (area->load_count > 0 ? MAX_LOADED_AREAS : MAX_AREAS))
        return targets_of_kind(AREA_ANYWHERE);
    own->areas[own->area_count] = *area;
    return (Targets){bit(own->area_count++), 0};
}

Targets targets_of_argument(PointsTo *own, unsigned argument)
{
    return targets_of_area(own, &(Area){.kind = AREA_ARGUMENT, .argument = argument});
}

static Targets *local_contents(PointsTo *own, const Variable *variable)
{
    Targets *contents = g_hash_table_lookup(own->locals, variable);
    if (!contents) {
        contents = g_new0(Targets, 1);
        g_hash_table_insert(own->locals, (void *)variable, contents);
    }
    return contents;
}

static bool is_local_area(const Area *area)
{
    return area->kind == AREA_VARIABLE && variable_is_local(area->variable);
}

/* NULL unless the area is the function's own. */
static Targets *contents_of(PointsTo *own, const Area *area)
{
    return area->kind == AREA_FRESH ? &own->in_fresh
           : is_local_area(area)    ? local_contents(own, area->variable)
                                    : NULL;
}

static void add_targets(PointsTo *own, Targets *known, Targets more)
{
    own->is_unsettled |= (more.areas & ~known->areas) || (more.shifted & ~known->shifted);
    *known = targets_union(*known, more);
}

/* What an escaped object holds escapes with it, and other pointers may reach it. */
void targets_escape(PointsTo *own, Targets targets)
{
    add_targets(own, &own->escaped, targets);
    for (unsigned i = 0; i < own->area_count; i++) {
        Targets *contents = own->escaped.areas & bit(i) ? contents_of(own, &own->areas[i]) : NULL;
        if (contents) {
            add_targets(own, &own->escaped, *contents);
            add_targets(own, contents, own->escaped);
        }
    }
}

static bool note_name(PointsTo *own, const Variable *variable, bool is_write)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(own->named, variable)), mark = 1U << is_write;
    g_hash_table_insert(own->named, (void *)variable, GUINT_TO_POINTER(known | mark));
    return !(known & mark);
}

static void access_variable(PointsTo *own, const Variable *variable, bool is_write)
{
    if (variable_is_local(variable) || !note_name(own, variable, is_write))
        return;
    g_ptr_array_add(is_write ? own->mod_ref->writes : own->mod_ref->reads, (void *)variable);
    own->has_grown = true;
}

static Targets variable_address(PointsTo *own, const Variable *variable)
{
    return targets_of_area(own, &(Area){.kind = AREA_VARIABLE, .variable = variable});
}

Targets spot_address(PointsTo *own, Spot spot)
{
    Targets targets = spot.variable ? variable_address(own, spot.variable) : spot.targets;
    if (spot.variable && targets.areas == bit(AREA_ANYWHERE)) { /* there is no room for its area */
        access_variable(own, spot.variable, false);
        access_variable(own, spot.variable, true);
        targets_escape(own, *local_contents(own, spot.variable));
        add_targets(own, local_contents(own, spot.variable), targets);
    }
    return spot.offset == 0 ? targets : targets_shifted(targets);
}

/* What memory that is not the function's own held as the call began. */
static Targets first_contents(PointsTo *own, Area area, int64_t offset, const Type *type, const Node *node)
{
    if (type && type_is_integer(type))
        return targets_of_kind(AREA_NUMBER);
    if (!type || type->kind != TYPE_POINTER || offset == ANY_OFFSET || area.kind < AREA_ARGUMENT ||
        area.load_count == MAX_AREA_LOADS)
        return targets_of_kind(AREA_ANYWHERE);
    area.offsets[area.load_count] = offset;
    area.loads[area.load_count++] = node;
    return targets_of_area(own, &area);
}

/* A pointer is not read where a number was stored, but through a union (C11 6.5p7). */
static Targets load_from(PointsTo *own, const Area *area, Spot spot, const Type *type, const Node *node)
{
    const Targets *contents = contents_of(own, area);
    if (contents)
        return *contents;
    Targets stored = own->escaped;
    if (!spot.is_punned && own->usage->program->strict_aliasing)
        stored.areas &= ~bit(AREA_NUMBER);
    return targets_union(stored, first_contents(own, *area, spot.offset, type, node));
}

Targets spot_load(PointsTo *own, Spot spot, const Type *type, const Node *node)
{
    Targets value = {0};
    if (!may_carry_address(type))
        return value;
    if (spot.variable)
        value = load_from(own, &(Area){.kind = AREA_VARIABLE, .variable = spot.variable}, spot, type, node);
    for (unsigned i = 0; i < own->area_count; i++) {
        Spot within = spot;
        within.offset = spot.targets.shifted & bit(i) ? ANY_OFFSET : spot.offset;
        if (spot.targets.areas & bit(i))
            value = targets_union(value, load_from(own, &own->areas[i], within, type, node));
    }
    return type && type->kind == TYPE_POINTER ? targets_as_pointer(value) : value;
}

static void store_to(PointsTo *own, const Area *area, Targets value)
{
    Targets *contents = contents_of(own, area);
    add_targets(own, contents ? contents : &own->escaped, value);
}

void spot_store(PointsTo *own, Spot spot, const Type *type, Targets value)
{
    if (!may_carry_address(type) || value.areas == 0)
        return;
    bool is_scalar_variable = spot.variable && type_is_scalar(spot.variable->type);
    if (!type || (type->size == 1 && !is_scalar_variable)) /* a pointer may be copied byte by byte */
        value = targets_as_pointer(targets_shifted(value));
    if (spot.variable)
        store_to(own, &(Area){.kind = AREA_VARIABLE, .variable = spot.variable}, value);
    for (unsigned i = 0; i < own->area_count; i++)
        if (spot.targets.areas & bit(i))
            store_to(own, &own->areas[i], value);
}

PointeeKind pointee_kind(const Type *type)
{
    const Type *pointee = type && type->kind == TYPE_POINTER ? type->element : NULL;
    if (pointee && (pointee->kind == TYPE_INTEGER || pointee->kind == TYPE_FLOAT) && pointee->size > 1)
        return POINTEE_NUMBER;
    return pointee && pointee->kind == TYPE_RECORD ? POINTEE_RECORD : POINTEE_ANY;
}

static bool covers(const Effect *known, const Effect *effect)
{
    return known->is_write == effect->is_write &&
           (known->area.kind == AREA_ANYWHERE ? effect->area.kind == AREA_ANYWHERE
                                              : areas_are_equal(&known->area, &effect->area)) &&
           (known->offset == ANY_OFFSET || known->offset == effect->offset) &&
           (!known->type || (types_are_alike(known->type, effect->type) &&
                             (pointee_kind(known->type) == POINTEE_ANY ||
                              pointee_kind(known->type) == pointee_kind(effect->type))));
}

static void add_effect(PointsTo *own, Effect effect)
{
    GPtrArray *effects = own->mod_ref->effects;
    for (unsigned i = 0; i < effects->len; i++)
        if (covers(effects->pdata[i], &effect))
            return;
    if (effects->len >= MAX_EFFECTS / 2 && effect.offset != ANY_OFFSET) {
        effect.offset = ANY_OFFSET;
        add_effect(own, effect);
    } else if (effects->len >= MAX_EFFECTS && effect.area.kind != AREA_ANYWHERE) {
        effect.area = (Area){.kind = AREA_ANYWHERE};
        add_effect(own, effect);
    } else {
        g_ptr_array_add(effects, arena_copy(own->usage->arena, &effect, sizeof effect));
        own->has_grown = true;
    }
}

void spot_access(PointsTo *own, Spot spot, const Type *type, const Node *node, bool is_write)
{
    type = type && type_is_scalar(type) && !spot.is_punned ? type : NULL;
    if (spot.variable)
        access_variable(own, spot.variable, is_write);
    spot.targets = targets_as_pointer(spot.targets);
    for (unsigned i = 0; i < own->area_count; i++) {
        const Area *area = &own->areas[i];
        if (!(spot.targets.areas & bit(i)) || area->kind == AREA_FRESH)
            continue;
        bool is_exact = type && !(spot.targets.shifted & bit(i)) && area->kind != AREA_ANYWHERE;
        if (area->kind == AREA_VARIABLE && area->load_count == 0)
            access_variable(own, area->variable, is_write);
        else
            add_effect(own, (Effect){*area, is_exact ? spot.offset : ANY_OFFSET, type, node, is_write});
    }
}

void points_to_begin(PointsTo *own, Usage *usage, ModRef *mod_ref)
{
    *own = (PointsTo){.usage = usage,
                      .mod_ref = mod_ref,
                      .areas = {{.kind = AREA_ANYWHERE}, {.kind = AREA_FRESH}, {.kind = AREA_NUMBER}},
                      .area_count = AREA_NUMBER + 1,
                      .locals = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                      .named = g_hash_table_new(NULL, NULL)};
    for (unsigned i = 0; i < mod_ref->reads->len; i++)
        note_name(own, mod_ref->reads->pdata[i], false);
    for (unsigned i = 0; i < mod_ref->writes->len; i++)
        note_name(own, mod_ref->writes->pdata[i], true);
}

static void list_area(PointsTo *own, GPtrArray *list, const Area *area)
{
    for (unsigned i = 0; i < list->len; i++)
        if (areas_are_equal(list->pdata[i], area))
            return;
    if (list->len >= MAX_LISTED_AREAS && area->load_count > 0) {
        list_area(own, list, &own->areas[AREA_ANYWHERE]);
        return;
    }
    g_ptr_array_add(list, arena_copy(own->usage->arena, area, sizeof *area));
    own->has_grown = true;
}

void points_to_end(PointsTo *own, Targets result)
{
    Targets kept = targets_union(own->escaped, own->in_fresh);
    for (unsigned i = 0; i < own->area_count; i++) {
        if (is_local_area(&own->areas[i]))
            continue;
        if (kept.areas & bit(i))
            list_area(own, own->mod_ref->kept, &own->areas[i]);
        if (result.areas & bit(i))
            list_area(own, own->mod_ref->results, &own->areas[i]);
    }
    g_hash_table_unref(own->locals);
    g_hash_table_unref(own->named);
}
