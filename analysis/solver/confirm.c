#include "analysis/solver/confirm.h"

#include "analysis/solver/isl_encoding.h"

#include <isl/options.h>
#include <stdlib.h>

enum { MAX_OPERATIONS = 1000000, MAX_CASES = 512 };

static void show(const char *label, __isl_take isl_set *set)
{
    char *text = isl_set_to_str(set);
    g_printerr("  %s %s\n", label, text ? text : "(too large to show)");
    free(text);
    isl_set_free(set);
}

/* Exactly where all parts hold, or NULL if that is too complex. */
static __isl_give isl_set *solutions(Encoding *encoding, const GPtrArray *parts)
{
    isl_set *set = encode_ranges(encoding);
    for (unsigned i = 0; i < parts->len && set; i++) {
        Term *part = parts->pdata[i];
        bool is_denial = part->kind == TERM_NOT && part->operands[0]->kind == TERM_EXISTS;
        if ((is_denial || part->pieces > 1) && isl_set_is_empty(set) == isl_bool_true)
            break;
        set = is_denial ? isl_set_subtract(set, encode_condition(encoding, part->operands[0]))
                        : isl_set_intersect(set, encode_condition(encoding, part));
        if (isl_set_n_basic_set(set) > MAX_CASES)
            set = isl_set_free(set);
    }
    return set;
}

static void confirm_in(isl_ctx *context, Terms *terms, const GPtrArray *parts)
{
    g_autoptr(Encoding) encoding = encoding_new(context, terms, (Term **)parts->pdata, parts->len);
    isl_set *set = encoding ? solutions(encoding, parts) : NULL;
    if (isl_set_is_empty(set) != isl_bool_false) {
        isl_set_free(set);
        return;
    }
    isl_ctx_set_max_operations(context, 0);
    g_printerr("loopjury: isl refutes the solver's shortcut, which found that these cannot all hold:\n");
    show("within", encode_ranges(encoding));
    for (unsigned i = 0; i < parts->len; i++)
        show("and", encode_condition(encoding, parts->pdata[i]));
    show("They hold at", isl_set_from_point(isl_set_sample_point(set)));
    abort();
}

void confirm_never(Terms *terms, const GPtrArray *parts)
{
    isl_ctx *context = isl_ctx_alloc();
    isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(context, MAX_OPERATIONS);
    confirm_in(context, terms, parts);
    isl_ctx_free(context);
}
