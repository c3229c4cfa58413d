#include "frontend/openmp/selector.h"

#include <string.h>

enum { MAX_TRAITS = 4 };

/* The leaves in `match(construct={...})`, and then 0. False if it selects by anything else, or by a trait
 * that the compiler may add. */
static bool read_selector(const Directive *directive, Construct selector[MAX_TRAITS + 1])
{
    g_autoptr(GString) text = g_string_new(strchr(directive->expanded, ')'));
    g_string_replace(text, " ", "", 0);
    if (directive->caveat || !g_str_has_prefix(text->str, ")match(construct={") ||
        !g_str_has_suffix(text->str, "})"))
        return false;
    g_string_truncate(text, text->len - strlen("})"));
    g_auto(GStrv) names = g_strsplit(text->str + strlen(")match(construct={"), ",", -1);
    unsigned count = 0;
    for (; names[count] && count < MAX_TRAITS; count++) {
        selector[count] = g_str_equal(names[count], "parallel") ? OMP_PARALLEL
                          : g_str_equal(names[count], "for")    ? OMP_FOR
                                                                : 0;
        if (!selector[count])
            return false;
    }
    selector[count] = 0;
    return count > 0 && !names[count];
}

/* Those of the selector's leaves that the constructs around the node, from the outside in, leave unmatched
 * (5.2, 7.3). NULL if compilers may differ in which constructs those are. */
static const Construct *unmatched(const Node *node, const Node *inner, const Construct *selector)
{
    selector = node->parent ? unmatched(node->parent, node, selector) : selector;
    for (const Directive *directive = node->directive; directive && selector; directive = directive->inner) {
        bool is_in_header = node_is_loop(node) && inner != node->children[LOOP_BODY];
        if (directive->caveat || is_in_header ||
            (directive->constructs & (OMP_TARGET | OMP_LOOP | OMP_UNMODELLED)))
            return NULL;
        selector += *selector == OMP_PARALLEL && (directive->constructs & OMP_PARALLEL);
        selector += *selector == OMP_FOR && (directive->constructs & OMP_FOR);
    }
    return selector;
}

static bool is_in_variant(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return !node->function || node->function->has_hidden_callers;
}

/* A call that is not inside all of the constructs may still be in a variant, and inherit its selector. */
Function *choose_variant(const Directive *directive, const Node *call, Function *base, Function *variant)
{
    Construct selector[MAX_TRAITS + 1];
    const Construct *rest = read_selector(directive, selector) ? unmatched(call, NULL, selector) : NULL;
    if (!rest)
        return NULL;
    return !*rest ? variant : is_in_variant(call) ? NULL : base;
}
