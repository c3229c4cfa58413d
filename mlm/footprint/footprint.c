#include "mlm/footprint/footprint.h"

#include "frontend/ast/print.h"
#include "mlm/footprint/speller.h"

enum { MAX_PIECES = 3, MAX_CALLS = 6, MAX_ARGUMENTS = 4, MAX_BOUND_WORDS = 5 };

static void spell_bound(Speller *speller, const Form *form, const Node *node)
{
    unsigned start = speller->outline.words->len;
    if (form && (form->count < 2 || !speller->in_header))
        spell_form(speller, form, node);
    if (speller->outline.words->len > start && speller->outline.words->len - start <= MAX_BOUND_WORDS)
        return;
    drop_words(speller, start);
    spell(speller,
          !form                                                ? "#address"
          : variation_of(speller, form) & ~(unsigned)BY_THREAD ? "#of_written"
                                                               : "#k",
          node);
}

static void spell_header(Speller *speller)
{
    const Walk *walk = speller->walk;
    const Header *header = &walk->header;
    const Node *loop = walk->loop->node;
    speller->in_header = true;
    spell(speller, header->counter ? "for" : "#odd_for", loop);
    if (header->counter) {
        spell_bound(speller, walk->start, header->start);
        spell(speller, operator_text(header->op), loop->children[LOOP_TEST]);
        spell_bound(speller, walk->bound, header->bound);
        if (header->falls || !walk->step || walk->step->count > 0 || walk->step->constant != 1) {
            spell(speller, header->falls ? "#down" : "#up", header->step);
            spell_bound(speller, walk->step, header->step);
        }
        if (header->counter->type->size < 4)
            spell(speller, "#short", loop);
    }
    speller->in_header = false;
    end_entry(speller);
}

/* The last words of a name, as in `@get @pixel` for `pixGetPixel`. */
static void spell_pieces(Speller *speller, const char *name, const Node *node)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = name; *at;) {
        size_t length = g_ascii_isalpha(*at);
        bool is_capitals = length > 0 && g_ascii_isupper(at[0]) && g_ascii_isupper(at[1]);
        while (length > 0 && (is_capitals ? g_ascii_isupper(at[length]) && !g_ascii_islower(at[length + 1])
                                          : g_ascii_islower(at[length])))
            length++;
        g_autofree char *piece = g_ascii_strdown(at, (gssize)length);
        if (length > 1)
            g_ptr_array_add(pieces, g_strconcat("@", piece, NULL));
        at += MAX(length, 1);
    }
    for (unsigned i = pieces->len >= MAX_PIECES ? MAX(pieces->len - MAX_PIECES, 1) : 0; i < pieces->len; i++)
        spell(speller, pieces->pdata[i], node);
}

/* Whether the parameter is const, and the subscript by which the pointer varies. */
static void spell_argument(Speller *speller, const Node *argument, Operand value)
{
    const Form *index = NULL;
    if (!value.target || value.target->object->step == STEP_OWN) {
        if (value.target || (variation_of(speller, value.number) & BY_COUNTER))
            spell(speller, value.target ? "#own" : "#of_i", argument);
        return;
    }
    for (const Location *step = value.target; step; step = step->parent)
        if (step->step == STEP_INDEX &&
            (variation_of(speller, step->subject) & (BY_COUNTER | BY_WRITES | BY_THREAD)))
            index = step->subject;
    bool is_scalar = value.target->step == STEP_VARIABLE && variable_is_local(value.target->subject);
    spell(speller,
          argument->type->element && argument->type->element->is_const ? "#in"
          : is_scalar                                                  ? "#out_local"
                                                                       : "#out",
          argument);
    if (index) {
        spell(speller, "[", NULL);
        spell_bound(speller, index, argument);
    }
}

static void spell_call(Speller *speller, const OpaqueCall *call)
{
    const Node *node = call->node, *pointer = node_bare(node->children[0]);
    const Function *callee = callee_of(node);
    if (call->circumstances.is_conditional)
        spell(speller, "#maybe", node);
    bool is_library = is_of_library(callee);
    spell(speller,
          is_library            ? "#library"
          : !callee             ? "#indirect"
          : callee->is_noreturn ? "#stop"
                                : "#call",
          node);
    if (is_library)
        spell(speller, g_utf8_validate(callee->name, -1, NULL) ? callee->name : "#call", node);
    else
        spell_pieces(speller,
                     callee                 ? callee->name
                     : pointer->field       ? pointer->field->name
                     : node_origin(pointer) ? node_origin(pointer)->name
                                            : "",
                     node);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 1; !is_library && i < node->count && g_hash_table_size(seen) <= MAX_ARGUMENTS; i++) {
        unsigned start = speller->outline.words->len;
        spell_argument(speller, node->children[i], call->arguments[i - 1]);
        is_repeated(speller, seen, start);
    }
    if (!is_library && (node->parent->type || node->parent->kind == NODE_DECLARE))
        spell(speller, "#value", node);
    end_entry(speller);
}

/* Returns whether it is simple. */
static bool spell_footprint(Speller *speller)
{
    const Walk *walk = speller->walk;
    for (unsigned i = 0; i < walk->touches->len; i++)
        if (g_array_index(walk->touches, Touch, i).is_write)
            g_hash_table_add(speller->written,
                             (void *)g_array_index(walk->touches, Touch, i).location->object);
    spell_header(speller);
    for (unsigned i = 0; i < walk->oddities->len; i++) {
        const Node *node = walk->oddities->pdata[i];
        spell(speller,
              node->kind == NODE_CALL ? (callee_of(node)->is_noreturn ? "#fails" : "#recursion")
              : node->kind == NODE_OPAQUE || node->loop ? "#other"
                                                        : "#leave",
              node);
        end_entry(speller);
    }
    unsigned before = g_hash_table_size(speller->entries), shown = 0;
    for (int is_conditional = 0; is_conditional < 2; is_conditional++) {
        for (unsigned i = 0; i < walk->calls->len && shown < MAX_CALLS; i++) {
            const OpaqueCall *call = &g_array_index(walk->calls, OpaqueCall, i);
            if (call->circumstances.is_conditional == is_conditional)
                spell_call(speller, call);
            shown = g_hash_table_size(speller->entries) - before;
        }
    }
    bool is_simple = spell_objects(speller);
    if (walk->is_cut_short) {
        spell(speller, "#more", NULL);
        end_entry(speller);
    }
    return is_simple && walk->header.counter && walk->oddities->len + walk->calls->len == 0;
}

static Outline footprint_of(const Loop *loop, const char *label, bool *is_simple)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Speller speller = {NULL,
                       {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()},
                       arena_set(arena),
                       arena_set(arena),
                       entries,
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       1,
                       false};
    spell(&speller, label, NULL);
    if (loop->node->kind != NODE_FOR) {
        spell(&speller, "#odd_for", loop->node);
        end_entry(&speller);
        return speller.outline;
    }
    Walk walk;
    footprint_loop(speller.walk = &walk, arena, loop);
    *is_simple = spell_footprint(&speller);
    footprint_walk_clear(&walk);
    return speller.outline;
}

bool has_simple_footprint(const Loop *loop)
{
    bool is_simple = false;
    g_auto(Outline) outline = footprint_of(loop, LABEL_HIDDEN, &is_simple);
    return is_simple;
}

Outline loop_words(const Program *program, const Loop *loop, unsigned variant, Labeller *labeller,
                   const void *data)
{
    if (variant == OUTLINE_VARIANT)
        return outline_loop(program, loop, labeller, data);
    if (variant == FOOTPRINT_VARIANT)
        return footprint_of(loop, labeller ? labeller(loop, data) : LABEL_HIDDEN, &(bool){false});
    Outline outline = {loop_tokens(program, loop, variant, labeller, data), g_ptr_array_new()};
    g_ptr_array_set_size(outline.nodes, (int)outline.words->len);
    return outline;
}
