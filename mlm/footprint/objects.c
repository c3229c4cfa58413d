/* An entry for each object that the loop writes: how it is declared, and each distinct access to it once. A
 * local scalar that is never read before it is set has none. */
#include "mlm/footprint/speller.h"

#include <string.h>

enum { MAX_RANK = 8, MAX_SHOWN = 7 };

/* A touch's subscripts, and its members behind the last pointer. */
typedef struct {
    const Touch *touch;
    const Location *steps[MAX_RANK];
    unsigned rank;
} Path;

typedef struct {
    Speller *speller;
    const Location *object;
    GArray *paths;                /* Path */
    const Path *anchor;           /* the first that writes */
    bool is_hidden[MAX_RANK];     /* all have one invariant step there */
    const Form *common[MAX_RANK]; /* the anchor's invariant terms there */
} Accesses;

static Path path_of(const Touch *touch)
{
    Path path = {.touch = touch};
    bool is_behind = true;
    for (const Location *step = touch->location; step->parent; step = step->parent) {
        is_behind &= step->step != STEP_FOLLOW;
        if (step->step != STEP_INDEX && !is_behind)
            continue;
        memmove(path.steps + 1, path.steps, (MAX_RANK - 1) * sizeof *path.steps);
        path.steps[0] = step;
        path.rank = MIN(path.rank + 1, MAX_RANK);
    }
    return path;
}

static const Path *path_at(const Accesses *accesses, unsigned index)
{
    return &g_array_index(accesses->paths, Path, index);
}

static const Form *index_at(const Path *path, unsigned at)
{
    return at < path->rank && path->steps[at]->step == STEP_INDEX ? path->steps[at]->subject : NULL;
}

static bool all_agree(const Accesses *accesses, unsigned at)
{
    const Location *first = path_at(accesses, 0)->steps[at];
    for (unsigned i = 0; i < accesses->paths->len; i++) {
        const Path *path = path_at(accesses, i);
        if (at >= path->rank || path->steps[at]->step != first->step ||
            path->steps[at]->subject != first->subject || (path->touch->span && at + 1 == path->rank))
            return false;
    }
    return true;
}

static const Form *common_part(const Accesses *accesses, unsigned at)
{
    const Form *index = index_at(accesses->anchor, at);
    Form common = {.constant = index ? index->constant : 0};
    for (size_t i = 0; index && i < index->count; i++)
        if (!variation_of(accesses->speller, &(Form){0, 1, {index->terms[i]}}))
            common.terms[common.count++] = index->terms[i];
    return form_of_terms(&accesses->speller->walk->forms, common);
}

static const Form *shown_index(const Accesses *accesses, const Path *path, unsigned at)
{
    return form_added(&accesses->speller->walk->forms, index_at(path, at), accesses->common[at], -1);
}

static bool is_counter_multiple(const Form *form)
{
    return form->count == 1 && form->terms[0].factors[0]->kind == ATOM_COUNTER && !form->terms[0].factors[1];
}

/* Where all accesses have one multiple of the counter, and nothing else that varies; or MAX_RANK. */
static unsigned counter_position(const Accesses *accesses)
{
    const Path *first = path_at(accesses, 0);
    for (unsigned at = 0; at < first->rank; at++) {
        const Form *index =
            index_at(first, at) && all_agree(accesses, at) ? shown_index(accesses, first, at) : NULL;
        if (index && is_counter_multiple(index))
            return at;
    }
    return MAX_RANK;
}

static bool is_used_later(const Loop *loop, const Variable *variable)
{
    const GPtrArray *uses = variable->uses;
    unsigned low = 0;
    for (unsigned high = uses ? uses->len : 0; low < high;) {
        unsigned middle = (low + high) / 2;
        *(((const Node *)uses->pdata[middle])->first <= loop->node->last ? &low : &high) =
            middle + (((const Node *)uses->pdata[middle])->first <= loop->node->last);
    }
    const Node *use = uses && low < uses->len ? uses->pdata[low] : NULL;
    return use && use_of(use) != USE_SETS;
}

static void spell_declaration(const Accesses *accesses, bool is_brief)
{
    Speller *speller = accesses->speller;
    const Walk *walk = speller->walk;
    const Location *object = accesses->object;
    const Variable *variable = object->root->step == STEP_VARIABLE ? object->root->subject : NULL;
    const Node *node = path_at(accesses, 0)->touch->node;
    bool is_named = variable && object == object->root, is_bound = false, is_volatile = false;
    for (unsigned i = 0; i < accesses->paths->len; i++) {
        const Touch *touch = path_at(accesses, i)->touch;
        is_bound |= touch->in_header;
        is_volatile |= touch->node->type && touch->node->type->is_volatile;
    }
    if (is_bound || is_volatile)
        spell(speller, is_bound ? "#in_header" : "#volatile", node);
    if (is_brief)
        return;
    spell(speller,
          !variable                          ? "#elsewhere"
          : !is_named                        ? (object->parent == object->root ? "#pointer" : "#behind")
          : variable == walk->header.counter ? "#counter"
          : variable_is_local(variable)      ? "#local"
          : variable->is_thread_local        ? "#thread_local"
          : variable->declaration && node_contains(walk->loop->node, variable->declaration) ? "#kept"
                                                                                            : "#static",
          node);
    const Type *type = is_named ? variable->type : NULL;
    const char *kind = !type                       ? NULL
                       : type->kind == TYPE_ARRAY  ? "#array"
                       : type->kind == TYPE_RECORD ? "#struct"
                                                   : NULL;
    if (kind)
        spell(speller, kind, node);
    if (is_named && (kind || !variable_is_local(variable)) && is_used_later(walk->loop, variable))
        spell(speller, "#later", node);
}

static void spell_circumstances(const Accesses *accesses, const Touch *touch)
{
    Speller *speller = accesses->speller;
    const Circumstances *circumstances = &touch->circumstances;
    const Location *root = accesses->object->root;
    if (circumstances->test && variation_of(speller, circumstances->test) == BY_COUNTER &&
        circumstances->test->count == 1 && circumstances->test->terms[0].factors[0]->op != OP_NONE) {
        spell(speller, circumstances->holds ? "if" : "#unless", touch->node);
        spell_form(speller, circumstances->test, touch->node);
    } else if (touch->is_write && circumstances->is_conditional) {
        spell(speller, "#maybe", touch->node);
    }
    if (touch->is_write && circumstances->in_inner_loop && touch->location == root)
        spell(speller, "#repeated", touch->node);
    if (circumstances->in_callee && root == accesses->object && root->step == STEP_VARIABLE &&
        node_origin(touch->node) == root->subject)
        spell(speller, "#by_callee", touch->node);
}

static bool is_outer(const Speller *speller, const Variable *variable)
{
    const Node *loop = speller->walk->loop->node;
    for (unsigned i = 0; variable && variable->changes && i < MIN(variable->changes->len, MAX_RANK); i++)
        if (node_contains(loop, variable->changes->pdata[i]))
            return false;
    return variable != NULL;
}

/* One that differs from the anchor's by an invariant is told by that, unless the anchor's is just the
 * counter. */
static void spell_index(const Accesses *accesses, const Path *path, unsigned at)
{
    Speller *speller = accesses->speller;
    const Node *node = path->touch->node;
    const Form *index = shown_index(accesses, path, at),
               *anchor = index_at(accesses->anchor, at) ? shown_index(accesses, accesses->anchor, at) : NULL;
    const Form *offset = anchor && anchor->count > 0 && path != accesses->anchor &&
                                 !(is_counter_multiple(anchor) && anchor->terms[0].coefficient == 1)
                             ? form_added(&speller->walk->forms, index, anchor, -1)
                             : NULL;
    bool is_relative = offset && !variation_of(speller, offset);
    spell(speller, is_relative ? "[#same" : "[", is_relative ? node : NULL);
    if (!is_relative || offset->count > 0 || offset->constant != 0)
        spell_form(speller, is_relative ? offset : index, node);
}

/* `is_coarse` leaves out what a subscript without the counter is. */
static void spell_path(const Accesses *accesses, const Path *path, bool is_coarse)
{
    Speller *speller = accesses->speller;
    const Touch *touch = path->touch;
    const Variable *name = node_origin(touch->node),
                   *first_name = node_origin(path_at(accesses, 0)->touch->node);
    spell_circumstances(accesses, touch);
    bool is_step = touch->amount && path->rank == 0 && !variation_of(speller, touch->amount);
    spell(speller, is_step ? "#step" : touch->verb, touch->node);
    if (is_outer(speller, name) && is_outer(speller, first_name) && name != first_name &&
        !touch->circumstances.in_callee && !path_at(accesses, 0)->touch->circumstances.in_callee)
        spell(speller, "#by_alias", touch->node);
    for (unsigned at = 0; at < path->rank; at++) {
        const Form *index = index_at(path, at);
        const Field *field = path->steps[at]->step == STEP_MEMBER ? path->steps[at]->subject : NULL;
        if (accesses->is_hidden[at] && !field)
            continue;
        if (is_coarse && !(variation_of(speller, index) & (BY_COUNTER | BY_WRITES))) {
            if (!g_str_equal(speller->outline.words->pdata[speller->outline.words->len - 1], "#any"))
                spell(speller, "#any", touch->node);
        } else if (index) {
            spell_index(accesses, path, at);
        } else if (field && !field->in_union) {
            spell_numbered(speller, "#m", speller->members, GSIZE_TO_POINTER(field->offset + 1), touch->node);
        } else {
            spell(speller, field ? "#union" : "#recast", touch->node);
        }
    }
    if (touch->span)
        spell(speller, "#span", touch->node);
    if (touch->span && (touch->span->count > 0 || touch->span->constant != 0))
        spell_form(speller, touch->span, touch->node);
}

/* Returns how many differ. The first is spelled with the ranges of its inner counters, so each is held
 * against those before in a second spelling, which is without. */
static unsigned spell_paths(const Accesses *accesses, bool is_coarse)
{
    Speller *speller = accesses->speller;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < accesses->paths->len && count <= MAX_SHOWN; i++) {
        const Path *path = path_at(accesses, i);
        if (!path->touch->is_write && !path->touch->circumstances.test &&
            !g_hash_table_add(touched, (void *)path->touch->location))
            continue;
        unsigned start = speller->outline.words->len, ranges = speller->ranges->len;
        spell_path(accesses, path, is_coarse);
        count += !is_repeated(speller, seen, start);
        start = speller->outline.words->len;
        if (speller->ranges->len > ranges) {
            spell_path(accesses, path, is_coarse);
            is_repeated(speller, seen, start);
            drop_words(speller, start);
        }
    }
    return count;
}

/* A read of an element that moves with the counter, and that is also written, meets nothing that the write
 * does not. */
static void drop_covered_reads(Accesses *accesses)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < accesses->paths->len; i++) {
        const Path *path = path_at(accesses, i);
        for (unsigned at = 0; path->touch->is_write && at < path->rank; at++)
            if (variation_of(accesses->speller, index_at(path, at)) == BY_COUNTER)
                g_hash_table_add(written, (void *)path->touch->location);
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < accesses->paths->len; i++) {
        const Touch *touch = path_at(accesses, i)->touch;
        if (touch->is_write || touch->span || touch->in_header ||
            !g_hash_table_contains(written, touch->location))
            g_array_index(accesses->paths, Path, kept++) = *path_at(accesses, i);
    }
    g_array_set_size(accesses->paths, kept);
    while (kept-- > 0)
        accesses->anchor =
            path_at(accesses, kept)->touch->is_write ? path_at(accesses, kept) : accesses->anchor;
}

static bool spell_object(Accesses *accesses)
{
    Speller *speller = accesses->speller;
    drop_covered_reads(accesses);
    const Path *first = path_at(accesses, 0);
    bool has_one_verb = true;
    for (unsigned i = 0; i < accesses->paths->len; i++)
        has_one_verb &= g_str_equal(path_at(accesses, i)->touch->verb, first->touch->verb);
    for (unsigned at = 0; at < MAX_RANK; at++) {
        accesses->common[at] = common_part(accesses, at);
        accesses->is_hidden[at] =
            at < first->rank && all_agree(accesses, at) && !variation_of(speller, index_at(first, at));
    }
    unsigned at = counter_position(accesses);
    bool is_scalar = accesses->object->step == STEP_VARIABLE && first->rank == 0 &&
                     accesses->object->subject != speller->walk->header.counter;
    bool is_temporary = is_scalar && variable_is_local(accesses->object->subject) && has_one_verb &&
                        g_str_equal(first->touch->verb, "#set");
    if (is_temporary && !((const Variable *)accesses->object->subject)->type->is_volatile)
        return true;
    spell_declaration(accesses, at < MAX_RANK);
    unsigned start = speller->outline.words->len;
    if (at < MAX_RANK) {
        spell(speller, "#at_counter", first->touch->node);
    } else if (spell_paths(accesses, false) > MAX_SHOWN) {
        drop_words(speller, start);
        g_ptr_array_set_size(speller->ranges, 0);
        if (spell_paths(accesses, true) > MAX_SHOWN)
            spell(speller, "#more", NULL);
    }
    end_entry(speller);
    return at < MAX_RANK || (is_scalar && has_one_verb);
}

bool spell_objects(Speller *speller)
{
    const GArray *touches = speller->walk->touches;
    g_autoptr(GHashTable) paths = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    for (unsigned i = 0; i < touches->len; i++) {
        const Touch *touch = &g_array_index(touches, Touch, i);
        void *object = (void *)touch->location->object;
        if (!g_hash_table_contains(speller->written, object))
            continue;
        if (!g_hash_table_contains(paths, object)) {
            g_hash_table_insert(paths, object, g_array_new(FALSE, FALSE, sizeof(Path)));
            g_ptr_array_add(objects, object);
        }
        g_array_append_vals(g_hash_table_lookup(paths, object), (Path[]){path_of(touch)}, 1);
    }
    bool is_simple = true;
    for (unsigned i = 0; i < objects->len; i++)
        is_simple &= spell_object(&(Accesses){.speller = speller,
                                              .object = objects->pdata[i],
                                              .paths = g_hash_table_lookup(paths, objects->pdata[i])});
    return is_simple;
}
