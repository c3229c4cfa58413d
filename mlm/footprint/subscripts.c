/* The words for sums of products. */
#include "frontend/ast/print.h"
#include "mlm/footprint/speller.h"

enum { MAX_PLAIN_NUMBER = 8, MAX_NUMBER = 3, MAX_NESTED = 3, MAX_FORM_WORDS = 24, MAX_TABLE = 4096 };

static Variation atom_variation(Speller *speller, const Atom *atom)
{
    static const Variation own[] = {
        [ATOM_COUNTER] = BY_COUNTER, [ATOM_INNER] = BY_INNER_LOOP, [ATOM_THREAD] = BY_THREAD};
    Variation variation = (Variation)GPOINTER_TO_UINT(g_hash_table_lookup(speller->variations, atom));
    if (variation)
        return variation & ~(unsigned)IS_KNOWN;
    variation =
        own[atom->kind] | variation_of(speller, atom->parts[0]) | variation_of(speller, atom->parts[1]);
    for (const Location *step = atom->location; step; step = step->parent)
        variation |= step->step == STEP_INDEX ? variation_of(speller, step->subject) : 0;
    if (atom->location)
        variation |= g_hash_table_contains(speller->written, atom->location->object) ? BY_WRITES
                     : variation                                                     ? BY_TABLE
                                                                                     : 0;
    if (atom->location && atom->location->root->step == STEP_OWN)
        variation |= BY_COUNTER | BY_TABLE;
    g_hash_table_insert(speller->variations, (void *)atom, GUINT_TO_POINTER(variation | IS_KNOWN));
    return variation;
}

Variation variation_of(Speller *speller, const Form *form)
{
    Variation variation = 0;
    for (size_t i = 0; form && i < form->count; i++)
        for (size_t j = 0; j < MAX_FACTORS && form->terms[i].factors[j]; j++)
            variation |= atom_variation(speller, form->terms[i].factors[j]);
    return variation;
}

void spell(Speller *speller, const char *word, const Node *node)
{
    g_ptr_array_add(speller->outline.words, g_strdup(word));
    g_ptr_array_add(speller->outline.nodes, (void *)node);
}

void spell_numbered(Speller *speller, const char *prefix, GPtrArray *known, const void *key, const Node *node)
{
    unsigned number = known->len;
    if (!g_ptr_array_find(known, key, &number))
        g_ptr_array_add(known, (void *)key);
    char word[16];
    g_snprintf(word, sizeof word, "%s%u", prefix, MIN(number, MAX_NUMBER));
    spell(speller, word, node);
}

/* One that the header has goes by the header's number. */
static void spell_invariant(Speller *speller, const char *prefix, GPtrArray *known, const void *key,
                            const Node *node)
{
    bool is_bound = speller->in_header || g_ptr_array_find(speller->bounds, key, NULL);
    spell_numbered(speller,
                   !is_bound                    ? prefix
                   : known == speller->literals ? "#B"
                                                : "#b",
                   is_bound ? speller->bounds : known, key, node);
}

static void spell_number(Speller *speller, int64_t value, const Node *node)
{
    if (value <= MAX_PLAIN_NUMBER)
        spell(speller, (char[]){(char)('0' + value), '\0'}, node);
    else
        spell_invariant(speller, "#n", speller->literals, GSIZE_TO_POINTER(2 * (size_t)value + 1), node);
}

/* What the code in sight shows of an index array's entries; or NULL. */
static const char *table_word(const Speller *speller, const Variable *variable)
{
    const Node *list = variable->is_defined ? variable->initializer : NULL, *fill = NULL;
    for (unsigned i = 0; variable->fills && i < MIN(variable->fills->len, MAX_TABLE); i++)
        fill = ((const Node *)variable->fills->pdata[i])->last < speller->walk->loop->node->first
                   ? variable->fills->pdata[i]
                   : fill;
    if (fill) {
        const Node *value = node_bare(fill->children[1]);
        return value->kind == NODE_BINARY
                   ? arena_printf(speller->walk->forms.arena, "#filled%s", operator_text(value->op))
               : value->kind == NODE_VARIABLE ? "#filled_name"
               : value->kind == NODE_INTEGER  ? "#repeats"
                                              : "#filled";
    }
    if (!list || list->kind != NODE_LIST || list->count < 2 || list->count > MAX_TABLE)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < list->count; i++)
        g_hash_table_add(seen, GSIZE_TO_POINTER(node_bare(list->children[i])->value));
    return g_hash_table_size(seen) == list->count ? "#distinct" : "#repeats";
}

static void spell_sum(Speller *speller, const Form *form, unsigned depth, const Node *node);

static void spell_content(Speller *speller, const Location *location, unsigned depth, const Node *node)
{
    const Form *index = NULL;
    for (const Location *step = location; step->parent; step = step->parent)
        if (step->step == STEP_INDEX && variation_of(speller, step->subject) &&
            (!index || !(variation_of(speller, index) & BY_COUNTER)))
            index = step->subject;
    bool is_written = g_hash_table_contains(speller->written, location->object),
         is_new = !g_ptr_array_find(speller->tables, location->object, NULL);
    spell_numbered(speller,
                   is_written                         ? "#s"
                   : location->root->step == STEP_OWN ? "#t"
                                                      : "#r",
                   speller->tables, location->object, node);
    const char *entries = is_new && index && !is_written && location->root->step == STEP_VARIABLE
                              ? table_word(speller, location->root->subject)
                              : NULL;
    if (entries)
        spell(speller, entries, node);
    if (index) {
        spell(speller, "(", NULL);
        spell_sum(speller, index, depth + 1, node);
        spell(speller, ")", NULL);
    }
}

static void spell_atom(Speller *speller, const Atom *atom, unsigned depth, const Node *node)
{
    Variation variation = atom_variation(speller, atom);
    bool is_new_range = atom->kind == ATOM_INNER && !g_ptr_array_find(speller->ranges, atom, NULL);
    if (atom->kind == ATOM_COUNTER || variation == BY_THREAD) {
        spell(speller, variation == BY_THREAD ? "#thread" : "#i", node);
    } else if (!variation) {
        spell_invariant(speller, "#k", speller->names, atom, node);
    } else if (depth >= MAX_NESTED || (atom->kind == ATOM_OPERATION && atom->op == OP_NONE)) {
        spell(speller,
              variation & BY_WRITES    ? "#of_written"
              : variation & BY_COUNTER ? "#of_i"
                                       : "#of_j",
              node);
    } else if (atom->kind == ATOM_CONTENT) {
        spell_content(speller, atom->location, depth, node);
    } else if (atom->kind == ATOM_INNER && (!is_new_range || !atom->parts[1])) {
        spell_numbered(speller, atom->parts[1] ? "#j" : "#some", speller->ranges, atom, node);
    } else {
        if (is_new_range)
            spell_numbered(speller, "#j", speller->ranges, atom, node);
        spell(speller, "(", NULL);
        spell_sum(speller, atom->parts[0], depth + 1, node);
        spell(speller,
              is_new_range                  ? "#to"
              : atom->kind == ATOM_NARROWED ? "#narrow"
                                            : operator_text(atom->op),
              node);
        if (atom->parts[1])
            spell_sum(speller, atom->parts[1], depth + 1, node);
        spell(speller, ")", NULL);
    }
}

static void spell_sum(Speller *speller, const Form *form, unsigned depth, const Node *node)
{
    for (size_t i = 0; i <= form->count; i++) {
        int64_t factor = i < form->count ? form->terms[i].coefficient : form->constant;
        if (factor == 0 && i > 0)
            continue;
        if (i > 0 || factor < 0)
            spell(speller, factor < 0 ? "-" : "+", node);
        if (i == form->count || ABS(factor) != 1)
            spell_number(speller, ABS(factor), node);
        for (size_t j = 0; i < form->count && j < MAX_FACTORS && form->terms[i].factors[j]; j++)
            spell_atom(speller, form->terms[i].factors[j], depth, node);
    }
}

void drop_words(Speller *speller, unsigned start)
{
    g_ptr_array_set_size(speller->outline.words, (int)start);
    g_ptr_array_set_size(speller->outline.nodes, (int)start);
}

/* A long one is told less deeply. */
void spell_form(Speller *speller, const Form *form, const Node *node)
{
    unsigned start = speller->outline.words->len, ranges = speller->ranges->len;
    for (unsigned depth = 0; depth <= MAX_NESTED; depth++) {
        drop_words(speller, start);
        g_ptr_array_set_size(speller->ranges, (int)ranges);
        spell_sum(speller, form, depth, node);
        if (speller->outline.words->len - start <= MAX_FORM_WORDS)
            return;
    }
}

bool is_repeated(Speller *speller, GHashTable *seen, unsigned start)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = start; i < speller->outline.words->len; i++)
        g_string_append_c(g_string_append(text, speller->outline.words->pdata[i]), ' ');
    if (g_hash_table_add(seen, g_string_free(text, FALSE)))
        return false;
    drop_words(speller, start);
    return true;
}

void end_entry(Speller *speller)
{
    spell(speller, ";", NULL);
    is_repeated(speller, speller->entries, speller->entry_start);
    speller->entry_start = speller->outline.words->len;
    GPtrArray *lists[] = {speller->names, speller->literals, speller->tables, speller->ranges,
                          speller->members};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_set_size(lists[i], 0);
}
