/* A schedule is drawn from interchange, reversal, skewing, shifts, fusion, distribution, tiling and
 * unrolling, or left to isl's scheduler. */
#include "bench/rewrites/kernel.h"

#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/ctx.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/schedule.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DRAWS = 20, MAX_OPERATIONS = 400000, MAX_LENGTH = 6000 };

static const char *counter_name(const KernelStatement *statement, unsigned level)
{
    return level < MIN(statement->depth, MAX_DEPTH) ? (const char *[]){"i", "j", "k"}[level] : "0";
}

static isl_union_map *read_map(isl_ctx *context, const GString *pieces)
{
    g_autofree char *text = g_strdup_printf("[n, m] -> { %s }", pieces->str);
    return isl_union_map_read_from_str(context, text);
}

/* From each instance to its time in the kernel as it is written. */
static isl_union_map *written_order(isl_ctx *context, const Kernel *kernel)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned at = 0; at < kernel->count; at++) {
        const KernelStatement *statement = &kernel->statements[at];
        g_autofree char *instance = instance_of(kernel, at);
        g_string_append_printf(text, "%s -> [%u, i, %u, %s, %s] : true", instance, statement->nest, at,
                               counter_name(statement, 1), counter_name(statement, 2));
        for (unsigned level = 0; level < statement->depth; level++)
            g_string_append_printf(text, " and %s <= %s < %s", statement->lows[level],
                                   counter_name(statement, level), statement->highs[level]);
        g_string_append(text, "; ");
    }
    return read_map(context, text);
}

static isl_union_map *dependences(const Kernel *kernel, isl_union_map *order)
{
    isl_ctx *context = isl_union_map_get_ctx(order);
    g_autoptr(GString) all = g_string_new(NULL), writes = g_string_new(NULL);
    for (unsigned at = 0; at < kernel->count; at++) {
        g_string_append_printf(all, "%s%s", kernel->statements[at].reads, kernel->statements[at].write);
        g_string_append(writes, kernel->statements[at].write);
    }
    isl_union_map *meet =
        isl_union_map_apply_range(read_map(context, writes), isl_union_map_reverse(read_map(context, all)));
    meet = isl_union_map_union(isl_union_map_reverse(isl_union_map_copy(meet)), meet);
    return isl_union_map_intersect(
        meet, isl_union_map_lex_lt_union_map(isl_union_map_copy(order), isl_union_map_copy(order)));
}

typedef struct {
    unsigned rotation, reversed, skewed, tiled, tile, strip;
    unsigned fused; /* how many loops all statements share */
    bool swaps, is_backward;
} Draw;

static void append_time(GString *text, const Kernel *kernel, unsigned at, const Draw *draw, unsigned shift)
{
    const KernelStatement *statement = &kernel->statements[at];
    g_autoptr(GPtrArray) loops = g_ptr_array_new_with_free_func(g_free);
    for (unsigned level = 0; level < MAX_DEPTH; level++) {
        unsigned own = level < statement->depth ? (level + draw->rotation) % statement->depth : level;
        own = draw->swaps && statement->depth == MAX_DEPTH && own > 0 ? MAX_DEPTH - own : own;
        g_ptr_array_add(loops, g_strdup_printf("%s%s + %u + %s", level == draw->reversed ? "-" : "",
                                               counter_name(statement, own), level == 0 ? shift : 0,
                                               level == draw->skewed && statement->depth > 1
                                                   ? counter_name(statement, own == 0)
                                                   : "0"));
    }
    unsigned place = draw->is_backward ? kernel->count - at : at;
    g_string_append_printf(text, "%u", draw->fused == 0 ? place : 0);
    for (unsigned level = 0; level < draw->tiled; level++)
        g_string_append_printf(text, ", floor((%s) / %u)", (char *)loops->pdata[level], draw->tile);
    for (unsigned level = 0; level < MAX_DEPTH; level++) {
        if (draw->strip > 0 && level + 1 == statement->depth)
            g_string_append_printf(text, ", floor((%s) / %u)", (char *)loops->pdata[level], draw->strip);
        else
            g_string_append_printf(text, ", %s", (char *)loops->pdata[level]);
        g_string_append_printf(text, ", %u", level + 1 >= draw->fused ? place : 0);
    }
    g_string_append_printf(text, ", %s", draw->strip > 0 ? (char *)loops->pdata[statement->depth - 1] : "0");
}

static isl_union_map *drawn_order(const Kernel *kernel, isl_union_map *written, GRand *random, bool *unrolls)
{
    static const unsigned tiles[] = {2, 3, 4, 8, 32};
    enum { SELDOM = 8 };
    Draw draw = {pick(random, MAX_DEPTH),
                 pick(random, 2 * SELDOM),
                 pick(random, SELDOM),
                 pick(random, 3) == 0 ? 1 + pick(random, 2) : 0,
                 tiles[pick(random, G_N_ELEMENTS(tiles))],
                 0,
                 pick(random, 3),
                 pick(random, 2) == 0,
                 pick(random, SELDOM) == 0};
    draw.strip = draw.tiled == 0 && pick(random, 4) == 0 ? 2 + pick(random, 3) : 0;
    *unrolls = draw.strip > 0;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned at = 0; at < kernel->count; at++) {
        g_autofree char *instance = instance_of(kernel, at);
        g_string_append_printf(text, "%s -> [", instance);
        append_time(text, kernel, at, &draw, draw.fused > 0 ? at * pick(random, 3) : 0);
        g_string_append(text, "]; ");
    }
    return isl_union_map_intersect_domain(read_map(isl_union_map_get_ctx(written), text),
                                          isl_union_map_domain(isl_union_map_copy(written)));
}

static bool keeps(isl_union_map *order, isl_union_map *needed)
{
    isl_union_map *before =
        isl_union_map_lex_lt_union_map(isl_union_map_copy(order), isl_union_map_copy(order));
    bool is_kept = isl_union_map_is_subset(needed, before) == isl_bool_true;
    isl_union_map_free(before);
    return is_kept;
}

static isl_ast_node *generate(isl_union_map *order, bool unrolls, bool separates)
{
    isl_ctx *context = isl_union_map_get_ctx(order);
    isl_ast_build *build = isl_ast_build_alloc(context);
    isl_map *times =
        isl_map_from_union_map(isl_union_map_from_range(isl_union_map_range(isl_union_map_copy(order))));
    int last = isl_map_dim(times, isl_dim_out) - 1;
    isl_map_free(times);
    g_autoptr(GString) time = g_string_new("t0");
    for (int i = 1; i <= last; i++)
        g_string_append_printf(time, ", t%d", i);
    g_autofree char *options = g_strdup_printf("{ [%s] -> %s[x] : x < %d; [%s] -> %s[%d] }", time->str,
                                               separates ? "separate" : "atomic", last, time->str,
                                               unrolls ? "unroll" : "atomic", last);
    build = isl_ast_build_set_options(build, isl_union_map_read_from_str(context, options));
    isl_ast_node *code = isl_ast_build_node_from_schedule_map(build, order);
    isl_ast_build_free(build);
    return code;
}

static isl_ast_node *scheduled_by_isl(isl_union_map *written, isl_union_map *needed)
{
    isl_schedule_constraints *constraints =
        isl_schedule_constraints_on_domain(isl_union_map_domain(isl_union_map_copy(written)));
    constraints = isl_schedule_constraints_set_validity(constraints, isl_union_map_copy(needed));
    constraints = isl_schedule_constraints_set_proximity(constraints, isl_union_map_copy(needed));
    constraints = isl_schedule_constraints_set_coincidence(constraints, isl_union_map_copy(needed));
    isl_ast_build *build = isl_ast_build_alloc(isl_union_map_get_ctx(written));
    isl_ast_node *code =
        isl_ast_build_node_from_schedule(build, isl_schedule_constraints_compute_schedule(constraints));
    isl_ast_build_free(build);
    return code;
}

/* NULL if isl takes too long. Half of the schedules are drawn until one keeps the dependences. */
static char *scheduled_code(const Kernel *kernel, GRand *random)
{
    enum { BY_ISL_ONE_IN = 6 };
    isl_ctx *context = isl_ctx_alloc();
    isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
    isl_options_set_ast_always_print_block(context, true);
    isl_union_map *written = written_order(context, kernel), *needed = dependences(kernel, written),
                  *order = NULL;
    bool unrolls = false, is_by_isl = pick(random, BY_ISL_ONE_IN) == 0, is_careful = pick(random, 2) == 0;
    for (unsigned draws = 0; !is_by_isl && !order && draws < MAX_DRAWS; draws++) {
        order = drawn_order(kernel, written, random, &unrolls);
        order = is_careful && !keeps(order, needed) ? isl_union_map_free(order) : order;
    }
    isl_ctx_reset_operations(context);
    isl_ctx_set_max_operations(context, MAX_OPERATIONS);
    isl_ast_node *code =
        order ? generate(order, unrolls, pick(random, 2) == 0) : scheduled_by_isl(written, needed);
    isl_ctx_set_max_operations(context, 0);
    char *text = code && isl_ctx_last_error(context) == isl_error_none ? isl_ast_node_to_C_str(code) : NULL;
    isl_ast_node_free(code);
    isl_union_map_free(written);
    isl_union_map_free(needed);
    isl_ctx_free(context);
    return text;
}

/* One bound or subscript is off by one. */
static void plant_slip(GString *code, GRand *random)
{
    static const char *const slips[][2] = {{" <= ", " < "},  {" < ", " <= "},  {" = 0;", " = 1;"},
                                           {" + 1", " + 0"}, {" - 1", " - 2"}, {" >= ", " > "}};
    for (unsigned draws = 0; draws < MAX_DRAWS; draws++) {
        const char *const *slip = slips[pick(random, G_N_ELEMENTS(slips))];
        const char *at = strstr(code->str + pick(random, (unsigned)code->len), slip[0]);
        if (!at || g_ascii_isdigit(at[strlen(slip[0])]))
            continue;
        gssize place = at - code->str;
        g_string_insert(g_string_erase(code, place, (gssize)strlen(slip[0])), place, slip[1]);
        return;
    }
}

void append_rewrite(GString *out, const Kernel *kernel, GRand *random)
{
    g_autoptr(GString) code = g_string_new(NULL);
    while (code->len == 0) {
        char *text = scheduled_code(kernel, random);
        g_string_assign(code, text && strlen(text) <= MAX_LENGTH ? text : "");
        free(text);
    }
    if (pick(random, 4) == 0)
        plant_slip(code, random);
    for (unsigned at = 0; at < kernel->count; at++) {
        const KernelStatement *statement = &kernel->statements[at];
        g_string_append_printf(out, "#undef S%u\n#define S%u(%.*s) %s\n", at, at,
                               3 * (int)statement->depth - 2, "i, j, k",
                               pick(random, 3) == 0 ? statement->respelled : statement->code);
    }
    g_string_append(out, code->str);
}
