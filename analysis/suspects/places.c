#include "analysis/suspects/places.h"

enum { MAX_STEPS = 2000 };

typedef struct {
    const LoopQuery *query;
    const Access *access;
    unsigned own_depth; /* objects of at least this depth belong to one thread */
    unsigned steps;
} Survey;

static Survey survey_new(const LoopQuery *query, const Team *team, const Access *access)
{
    unsigned depth = query->target.depth;
    return (Survey){query, access, team ? MIN(team->iteration->depth, depth) : depth, 0};
}

static bool is_own_object(const Survey *survey, const Term *base)
{
    return base_object(base) && base->depth >= survey->own_depth;
}

/* What code out of sight may have changed counts as unchanged. */
static bool is_left_alone(const Survey *survey, const Term *load)
{
    const LoopQuery *query = survey->query;
    Location at = location_at(query->state, load->operands[0], load->type);
    for (unsigned i = 0; i < query->groups->len; i++) {
        const Group *group = query->groups->pdata[i];
        for (unsigned j = 0; group->is_written && group->base == at.base && j < group->accesses->len; j++) {
            const Event *event = ((const Access *)group->accesses->pdata[j])->event;
            if (event->kind == EVENT_WRITE && event->at.low < at.high && at.low < event->at.high)
                return false;
        }
    }
    return at.base && !is_own_object(survey, at.base);
}

static bool is_result(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL && node->count > 1;
}

/* Whether the variable is only ever set, and somewhere to what a function makes of its arguments. */
static bool holds_result(const Variable *variable)
{
    bool holds = false;
    for (unsigned i = 0; variable->changes && i < variable->changes->len; i++) {
        const Node *change = variable->changes->pdata[i];
        if (change->op != OP_NONE)
            return false;
        holds |= node_find(change, is_result, NULL) != NULL;
    }
    return holds;
}

static bool is_computed_unseen(const Survey *survey, const Term *leaf)
{
    const Node *name = g_hash_table_lookup(survey->query->state->names, leaf),
               *node = survey->access->event->node;
    if (leaf->kind != TERM_OPAQUE || leaf->data || !leaf->type || leaf->type->kind == TYPE_POINTER)
        return false;
    return name ? name->kind == NODE_VARIABLE && holds_result(name->variable)
                : node->kind == NODE_INDEX && node_find(node->children[1], is_result, NULL);
}

/* Whether the array begins with distinct constants, and nothing in sight assigns an element. */
static bool lists_distinct_values(const Object *array)
{
    const Variable *variable = array ? array->variable : NULL;
    const Node *list = variable && !variable->fills ? variable->initializer : NULL;
    if (!list || list->kind != NODE_LIST || list->count != variable->type->count)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < list->count; i++) {
        const Node *item = node_bare(item_value(list->children[i]));
        if (item->kind != NODE_INTEGER || !g_hash_table_add(seen, GUINT_TO_POINTER((unsigned)item->value)))
            return false;
    }
    return true;
}

static Term *thread_of(const LoopQuery *query)
{
    return query->target.team ? query->iteration->counter : query->target.thread;
}

/* As `bounds[thread]` and `start[i]` are, where an inner loop begins at the latter. */
static bool is_bound_of_own_part(const Survey *survey, const Term *load)
{
    const LoopQuery *query = survey->query;
    g_autoptr(GPtrArray) counters = term_collect(query->terms, load->operands[0], TERM_COUNTER);
    for (const Iteration *inner = survey->access->event->iteration; inner; inner = inner->outer)
        if (inner->first == load)
            return true;
    return counters->len == 1 && counters->pdata[0] == thread_of(query);
}

static PlaceKind kind_of(Survey *survey, const Term *term);

static PlaceKind load_kind(Survey *survey, const Term *load)
{
    if (!is_left_alone(survey, load) || is_bound_of_own_part(survey, load))
        return PLACE_OWN;
    PlaceKind index = kind_of(survey, load->operands[0]);
    return index == PLACE_FIXED ||
                   (index == PLACE_OWN && lists_distinct_values(base_object(address_base(load->operands[0]))))
               ? index
               : PLACE_PICKED;
}

static PlaceKind counter_kind(Survey *survey, const Term *counter);

/* Within an atom, data hide whatever else is there. */
static PlaceKind kind_of(Survey *survey, const Term *term)
{
    if (term->depth < survey->own_depth)
        return PLACE_FIXED;
    if (++survey->steps > MAX_STEPS)
        return PLACE_OWN;
    if (term->kind == TERM_COUNTER)
        return counter_kind(survey, term);
    if (term->kind == TERM_LOAD)
        return load_kind(survey, term);
    if (term->kind == TERM_NAMED)
        return PLACE_FIXED;
    if (term_is_leaf(term) && term->kind != TERM_RESTRICT)
        return is_computed_unseen(survey, term) ? PLACE_PICKED : PLACE_OWN;
    PlaceKind kind = PLACE_FIXED;
    bool is_choice = term->kind == TERM_SELECT, has_data = false;
    for (unsigned i = is_choice; i < term->count; i++) {
        PlaceKind part = kind_of(survey, term->operands[i]);
        has_data |= part == PLACE_PICKED;
        kind = MAX(kind, part);
    }
    if (is_choice && kind == PLACE_FIXED && term->operands[1]->kind != TERM_LOAD)
        return kind_of(survey, term->operands[0]);
    return has_data && !is_choice ? PLACE_PICKED : kind;
}

static PlaceKind counter_kind(Survey *survey, const Term *counter)
{
    const Iteration *iteration = counter->iteration;
    unsigned depth = survey->query->target.depth;
    if (!iteration || iteration->is_team || counter->depth == depth ||
        (iteration->node->directive &&
         (iteration->node->directive->constructs & OMP_ANY_LOOP & ~(Construct)OMP_SIMD)) ||
        kind_of(survey, iteration->first) > PLACE_SCRATCH ||
        (iteration->last &&
         term_mentions(survey->query->terms, iteration->last, survey->query->iteration->counter) &&
         kind_of(survey, iteration->last) == PLACE_OWN))
        return PLACE_OWN;
    return counter->depth < depth ? PLACE_FIXED : PLACE_SCRATCH;
}

static Term *without_wrap(Terms *terms, Term *term, void *data)
{
    if (term->kind == TERM_WRAP && term->type->size >= type_int.size)
        return term_rewrite(terms, term->operands[0], without_wrap, data);
    return term_is_leaf(term) ? term : NULL;
}

static bool folds(const Term *atom)
{
    return atom->kind == TERM_MODULO || atom->kind == TERM_REMAINDER ||
           (atom->kind == TERM_APPLY &&
            (atom->value == OP_REMAINDER || atom->value == OP_BIT_AND || atom->value == APPLY_CONVERT));
}

/* What is added to a key with the key's own weight tells how it is used: an inner value makes it the start of
 * a segment, as in `a[start[i] + j]`, and the counter makes it a shift, as in `a[i + d[i]]`. */
static bool keeps_to_own_part(Survey *survey, Term *offset, Term *key)
{
    Terms *terms = survey->query->terms;
    g_autoptr(GPtrArray) atoms = polynomial_atoms(offset);
    Term *weight = term_long_divide(terms, offset, key);
    for (unsigned i = 0; i < atoms->len; i++) {
        Term *atom = atoms->pdata[i];
        PlaceKind kind = kind_of(survey, atom);
        if (atom == key || kind == PLACE_FIXED)
            continue;
        bool is_added = term_long_divide(terms, offset, atom) == weight;
        bool is_shifted =
            is_added && atom == survey->query->iteration->counter && !survey->query->target.team;
        if ((is_added && atom->depth > key->depth) || (kind == PLACE_OWN && !is_shifted))
            return true;
    }
    return false;
}

static void add_offset(Survey *survey, PlaceShape *shape, Term *offset)
{
    offset = term_rewrite(survey->query->terms, offset, without_wrap, NULL);
    g_autoptr(GPtrArray) atoms = polynomial_atoms(offset);
    PlaceKind worst = PLACE_FIXED;
    bool has_key = false;
    for (unsigned i = 0; i < atoms->len; i++) {
        Term *atom = atoms->pdata[i];
        PlaceKind kind = kind_of(survey, atom);
        if (kind == PLACE_PICKED && keeps_to_own_part(survey, offset, atom)) {
            shape->kind = PLACE_OWN;
            return;
        }
        if (kind == PLACE_PICKED || (kind == PLACE_SCRATCH && !shape->key))
            shape->key = atom;
        shape->is_folded |= kind == PLACE_PICKED && folds(atom);
        has_key |= kind == PLACE_PICKED;
        worst = MAX(worst, kind);
    }
    worst = has_key ? PLACE_PICKED : worst;
    shape->kind = MAX(shape->kind, worst);
}

/* As `if (lo[t] <= v[j] && v[j] < hi[t])` or `if (owner[j] == t)` does; and `if (t == last)` for a fixed
 * place. */
static bool is_dealt_by_guard(const Survey *survey, Term *key)
{
    const LoopQuery *query = survey->query;
    Terms *terms = query->terms;
    const Iteration *loop =
        key && key->kind == TERM_COUNTER && key->iteration->guard ? key->iteration : query->iteration;
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, survey->access->event->guard, loop->guard));
    Term *thread = thread_of(query);
    unsigned sides = 0;
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i];
        bool excepts_one = part->kind == TERM_NOT && part->operands[0]->kind == TERM_IS_ZERO;
        if (key ? excepts_one || !term_mentions(terms, part, key) : part->kind != TERM_IS_ZERO)
            continue;
        Term *rest = key ? term_replace(terms, part, key, terms->no) : part;
        if (thread && term_mentions(terms, rest, thread))
            return true;
        if (key && term_mentions(terms, rest, query->iteration->counter))
            sides += part->kind == TERM_IS_ZERO ? 2 : 1;
    }
    return sides >= 2;
}

PlaceShape place_shape(const LoopQuery *query, const Team *team, const Access *access)
{
    Survey survey = survey_new(query, team, access);
    const Location *at = &access->event->at;
    PlaceShape shape = {at->base && access->offset && at->size >= 0 ? PLACE_FIXED : PLACE_OWN, NULL, false};
    Term *base = at->base, *offset = access->offset;
    /* A row of a table is chosen like an element. */
    while (shape.kind != PLACE_OWN) {
        add_offset(&survey, &shape, offset);
        if (kind_of(&survey, base) == PLACE_FIXED)
            break;
        if (base->kind != TERM_LOAD || !is_left_alone(&survey, base))
            return (PlaceShape){.kind = PLACE_OWN};
        Term *address = base->operands[0];
        base = address_base(address);
        offset = term_subtract(query->terms, address, base);
    }
    if (shape.kind != PLACE_OWN && is_dealt_by_guard(&survey, shape.key))
        shape.kind = PLACE_OWN;
    return shape;
}

bool store_one_value(const LoopQuery *query, const Team *team, const GArray *pairs)
{
    unsigned depth = survey_new(query, team, NULL).own_depth;
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        const Event *a = pair->first->event, *b = pair->second->event;
        if (a->kind != EVENT_WRITE || b->kind != EVENT_WRITE || !a->value || a->value != b->value ||
            a->value->depth >= depth || a->is_partial || b->is_partial || a->at.address != b->at.address ||
            a->at.address->depth >= query->target.depth || !types_are_alike(a->at.type, b->at.type))
            return false;
    }
    return pairs->len > 0 && are_all_pairs(pairs);
}
