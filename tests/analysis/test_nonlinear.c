/* The solver for products and quotients, on conditions that are made to hold at a point. */
#include "analysis/memory/state.h"
#include "analysis/solver/solver.h"

enum { PARAMETERS = 3, UNKNOWNS = 7, REACH = 6, TRIALS = 150 };

/* The unknowns after the parameters vary. */
typedef struct {
    Terms *terms;
    GRand *random;
    Term *unknowns[UNKNOWNS], *values[UNKNOWNS];
    GPtrArray *parts; /* what conditions are made of, so that they share products and quotients */
} World;

static int any(const World *world, int low, int high)
{
    return g_rand_int_range(world->random, low, high + 1);
}

static Term *put_in_value(Terms *terms, Term *term, void *data)
{
    (void)terms;
    const World *world = data;
    for (unsigned i = 0; i < UNKNOWNS; i++)
        if (term == world->unknowns[i])
            return world->values[i];
    return NULL;
}

static Term *at_point(World *world, Term *term)
{
    return term_rewrite(world->terms, term, put_in_value, world);
}

static Term *any_sum(World *world, int count)
{
    Terms *terms = world->terms;
    Term *sum = term_constant(terms, any(world, 0, 2) ? 0 : any(world, -2, 2));
    for (; count > 0; count--)
        sum = term_add(terms, sum,
                       term_scale(terms, world->parts->pdata[any(world, 0, (int)world->parts->len - 1)],
                                  any(world, 0, 5) ? 2 * any(world, 0, 1) - 1 : any(world, -3, 3)));
    return sum;
}

static Term *any_part(World *world)
{
    Terms *terms = world->terms;
    Term *left = any_sum(world, any(world, 1, 2)), *right = world->unknowns[any(world, 0, UNKNOWNS - 1)];
    Term *parameter = world->unknowns[any(world, 0, PARAMETERS - 1)];
    switch (any(world, 0, 9)) {
    case 0:
    case 1:
        return at_point(world, parameter) == terms->no
                   ? left
                   : term_operate(terms, any(world, 0, 1) ? OP_DIVIDE : OP_REMAINDER, &type_int, left,
                                  parameter);
    case 2:
        return term_divide(terms, (TermKind)any(world, TERM_FLOOR, TERM_REMAINDER),
                           term_multiply(terms, right, term_plus(terms, right, any(world, -1, 3))),
                           any(world, 2, 3));
    case 3:
        return term_select(terms, term_less(terms, left, right), any(world, 0, 1) ? left : parameter, right);
    case 4:
        return any(world, 0, 1) ? term_wrap(terms, term_scale(terms, left, 20), &type_byte)
                                : term_less(terms, left, right);
    case 5:
        return term_multiply(terms, left, right);
    default:
        return term_multiply(terms, left, parameter);
    }
}

/* It holds at the point, and mostly only just. */
static Term *any_fact(World *world, bool is_equation)
{
    Terms *terms = world->terms;
    Term *sum = any_sum(world, any(world, 1, is_equation ? 4 : 2)), *value = at_point(world, sum);
    if (is_equation)
        return term_equal(terms, sum, value);
    Term *fact = term_at_most(terms, any(world, 0, 1) && value->value > 0 ? terms->no : value, sum);
    return any(world, 0, 7) ? fact : term_or(terms, term_equal(terms, any_sum(world, 2), terms->no), fact);
}

static void choose_point(World *world)
{
    g_ptr_array_set_size(world->parts, 0);
    for (unsigned i = 0; i < UNKNOWNS; i++) {
        world->values[i] = term_constant(world->terms, any(world, any(world, 0, 2) ? 0 : -REACH, REACH));
        g_ptr_array_add(world->parts, world->unknowns[i]);
    }
    for (int count = any(world, 2, 6); count > 0; count--) {
        Term *part = any_part(world);
        g_ptr_array_add(world->parts, part);
        g_ptr_array_add(world->parts, part);
    }
}

/* Whatever holds at a point is not refuted. With one fact turned round, some are. */
static void test_planted_points(void)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    World world = {.terms = terms_new(arena), .random = random, .parts = parts};
    Terms *terms = world.terms;
    Solver *solver = solver_new(terms);
    for (unsigned i = 0; i < UNKNOWNS; i++)
        world.unknowns[i] = term_intern(
            terms, (Term){.kind = TERM_INPUT, .value = i, .type = &type_int, .depth = i >= PARAMETERS});
    unsigned refuted = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        choose_point(&world);
        Term *goal = any_fact(&world, true), *given = terms->yes, *last = any_fact(&world, false);
        for (int count = any(&world, 4, 12); count > 0; count--)
            given = term_and(terms, given, any_fact(&world, any(&world, 0, 11) == 0));
        solver_renew_nonlinear(solver);
        g_assert_false(solver_never_nonlinear(solver, goal, term_and(terms, given, last), 1));
        refuted += solver_never_nonlinear(solver, goal, term_and(terms, given, term_not(terms, last)), 1);
    }
    g_assert_cmpuint(refuted, >, TRIALS / 20);
    solver_free(solver);
    terms_free(terms);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/nonlinear/planted-points", test_planted_points);
    return g_test_run();
}
