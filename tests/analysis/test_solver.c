/* The solver's shortcut, against trying every value. */
#include "analysis/memory/state.h"
#include "analysis/solver/case_split.h"

enum { FREE = 3, UNKNOWNS = 5, REACH = 3, TRIALS = 6000 };

/* The last unknowns are bound. */
typedef struct {
    Terms *terms;
    GRand *random;
    Term *unknowns[UNKNOWNS];
    Wide values[UNKNOWNS];
} World;

static int any(const World *world, int low, int high)
{
    return g_rand_int_range(world->random, low, high + 1);
}

static Term *any_condition(World *world, int depth, int unknowns);

static Term *any_number(World *world, int depth, int unknowns)
{
    static const TermKind divisions[] = {TERM_FLOOR, TERM_MODULO, TERM_QUOTIENT, TERM_REMAINDER};
    Terms *terms = world->terms;
    int kind = depth > 0 ? any(world, 0, 14) : G_MAXINT;
    Term *sum =
        kind < 4
            ? term_divide(terms, divisions[kind], any_number(world, depth - 1, unknowns), any(world, 2, 4))
        : kind == 4
            ? term_wrap(terms, term_scale(terms, any_number(world, depth - 1, unknowns), 50), &type_byte)
        : kind == 5 ? term_select(terms, any_condition(world, 0, unknowns),
                                  any_number(world, depth - 1, unknowns), any_number(world, 0, unknowns))
        : kind == 6 ? any_condition(world, 0, unknowns)
                    : term_constant(terms, any(world, -4, 4));
    for (int count = any(world, 1, 3); count > 0; count--)
        sum = term_add(terms, sum,
                       term_scale(terms, world->unknowns[any(world, 0, unknowns - 1)],
                                  any(world, 0, 2) ? any(world, -1, 1) : any(world, -5, 5)));
    return sum;
}

static Term *any_condition(World *world, int depth, int unknowns)
{
    Terms *terms = world->terms;
    int kind = any(world, 0, depth == 0 ? 2 : unknowns == FREE ? 6 : 4);
    if (kind <= 2) {
        Term *test = (kind == 0 ? term_at_most : term_equal)(terms, terms->no,
                                                             any_number(world, MIN(depth, 1), unknowns));
        return kind == 2 ? term_not(terms, test) : test;
    }
    Term *left = any_condition(world, kind > 4 ? 0 : depth - 1, kind > 4 ? UNKNOWNS : unknowns);
    Term *both =
        term_and(terms, left, any_condition(world, kind > 4 ? 0 : depth - 1, kind > 4 ? UNKNOWNS : unknowns));
    return kind == 3 ? both : term_not(terms, kind == 4 ? both : term_exists(terms, both));
}

static Wide value_of(World *world, const Term *term);

static bool holds_somewhere(World *world, const Term *condition, unsigned from, unsigned end)
{
    if (from == end)
        return value_of(world, condition) != 0;
    for (int i = 0; i <= 2 * REACH; i++) {
        world->values[from] = i <= REACH ? i : REACH - i; /* in the order that examples prefer */
        if (holds_somewhere(world, condition, from + 1, end))
            return true;
    }
    return false;
}

static Wide value_of(World *world, const Term *term)
{
    for (unsigned i = 0; i < UNKNOWNS; i++)
        if (term == world->unknowns[i])
            return world->values[i];
    Wide first = term->count > 0 && term->kind != TERM_EXISTS ? value_of(world, term->operands[0]) : 0,
         sum = term->value;
    switch (term->kind) {
    case TERM_FLOOR:
        return floor_divide(first, term->value);
    case TERM_MODULO:
        return first - floor_divide(first, term->value) * term->value;
    case TERM_QUOTIENT:
        return first / term->value;
    case TERM_REMAINDER:
        return first % term->value;
    case TERM_WRAP:
        return term->low + (guint8)(first - term->low);
    case TERM_SELECT:
        return value_of(world, term->operands[first ? 1 : 2]);
    case TERM_AT_LEAST_ZERO:
        return first >= 0;
    case TERM_IS_ZERO:
    case TERM_NOT:
        return first == 0;
    case TERM_AND:
        return first && value_of(world, term->operands[1]);
    case TERM_EXISTS:
        return holds_somewhere(world, term->operands[0], FREE, UNKNOWNS);
    default:
        for (unsigned i = 0; i < term->count; i++)
            sum += term->factors[i] * value_of(world, term->operands[i]);
        return sum;
    }
}

static void test_against_enumeration(void)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    World world = {.terms = terms_new(arena), .random = random};
    for (unsigned i = 0; i < UNKNOWNS; i++) {
        Term *leaf =
            term_intern(world.terms, (Term){.kind = TERM_COUNTER, .value = i, .low = -REACH, .high = REACH});
        world.unknowns[i] = i < FREE ? leaf : term_copy(world.terms, leaf, 0, SIDE_BOUND);
    }
    CaseSplit *split = case_split_new(world.terms);
    unsigned counts[ANSWER_YES + 1] = {0};
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        Term *condition = world.terms->yes;
        for (int count = any(&world, 2, 5); count > 0; count--)
            condition = term_and(world.terms, condition, any_condition(&world, 2, FREE));
        g_autoptr(GPtrArray) parts = term_conjuncts(condition);
        g_autoptr(GHashTable) example = g_hash_table_new(NULL, NULL);
        Answer answer = condition->kind == TERM_CONSTANT
                            ? ANSWER_UNSURE
                            : case_split_solve(split, parts, trial % 2 ? example : NULL, &(long){0});
        counts[answer]++;
        if (answer != ANSWER_UNSURE)
            g_assert_cmpint(answer == ANSWER_YES, ==, holds_somewhere(&world, condition, 0, FREE));
        for (unsigned i = 0; i < FREE && answer == ANSWER_YES && trial % 2; i++) {
            const Term *value = g_hash_table_lookup(example, world.unknowns[i]);
            world.values[i] = value ? value->value : 0;
        }
        g_assert_true(answer != ANSWER_YES || value_of(&world, condition));
    }
    g_assert_cmpuint(MIN(counts[ANSWER_NO], counts[ANSWER_YES]), >, TRIALS / 6);
    case_split_free(split);
    terms_free(world.terms);
}

/* Three constraints on x and y, of which the first few are equations. */
static Answer solve_rows(const int64_t rows[3][3], unsigned equations, int64_t *point)
{
    const Constraint constraints[] = {{rows[0], equations > 0}, {rows[1], equations > 1}, {rows[2], false}};
    Tableau *tableau = tableau_new();
    Answer answer = solve_constraints(tableau, constraints, 3, 3, point);
    tableau_free(tableau);
    return answer;
}

/* y = n and x = n y, with x >= 1 or with x <= 0. */
static Answer solve_square(int64_t n, bool is_positive, int64_t *point)
{
    const int64_t rows[][3] = {{-n, 0, 1}, {0, 1, -n}, {is_positive ? -1 : 0, is_positive ? 1 : -1, 0}};
    return solve_rows(rows, 2, point);
}

/* Only x = y = 1 can meet these, and it does if the slack is 10. Eliminating y squares n. */
static Answer solve_wedge(int64_t n, int64_t slack, int64_t *point)
{
    const int64_t rows[][3] = {{0, n, -7}, {-1, -5, n}, {n + slack, -n + 1, -11}};
    return solve_rows(rows, 0, point);
}

/* Each system is answered while its products fit a word, and not at all once they do not. */
static void test_overflow_is_no_answer(void)
{
    const int64_t fits = (int64_t)1 << 31;
    int64_t point[3];
    g_assert_cmpint(solve_square(fits, true, point), ==, ANSWER_YES);
    g_assert_true(point[1] == fits * fits && point[2] == fits);
    g_assert_cmpint(solve_square(fits, false, point), ==, ANSWER_NO);
    /* The square wraps to 0, which would turn both answers round. */
    g_assert_cmpint(solve_square(2 * fits, true, point), ==, ANSWER_UNSURE);
    g_assert_cmpint(solve_square(2 * fits, false, point), ==, ANSWER_UNSURE);

    g_assert_cmpint(solve_wedge(1000, 10, point), ==, ANSWER_YES);
    g_assert_true(point[1] == 1 && point[2] == 1);
    g_assert_cmpint(solve_wedge(G_MAXINT64 / 3, 10, point), ==, ANSWER_UNSURE);
    g_assert_cmpint(solve_wedge(G_MAXINT64 / 3, 0, point), ==, ANSWER_UNSURE);
}

/* Every pair of variables is tied, which is too much for elimination at once. */
static void test_large_systems(void)
{
    enum { COLUMNS = 15, PAIRS = (COLUMNS - 1) * (COLUMNS - 2) };
    int64_t rows[PAIRS + 1][COLUMNS] = {0}, point[COLUMNS];
    Constraint constraints[PAIRS + 1];
    unsigned count = 0;
    for (int64_t i = 1; i < COLUMNS; i++) {
        for (int64_t j = 1; j < COLUMNS; j++) {
            if (i == j)
                continue;
            rows[count][0] = i == j + 1 ? -1 : 2 * ABS(i - j); /* each is 1 or 2 above the one before */
            rows[count][i] = 1;
            rows[count][j] = -1;
            constraints[count] = (Constraint){rows[count], false};
            count++;
        }
    }
    Tableau *tableau = tableau_new();
    g_assert_cmpint(solve_constraints(tableau, constraints, count, COLUMNS, point), ==, ANSWER_YES);
    for (unsigned i = 2; i < COLUMNS; i++)
        g_assert_true(point[i] - point[i - 1] == 1 || point[i] - point[i - 1] == 2);
    rows[count][0] = 3; /* but the sixth is at most 3 above the first */
    rows[count][1] = 1;
    rows[count][6] = -1;
    constraints[count] = (Constraint){rows[count], false};
    g_assert_cmpint(solve_constraints(tableau, constraints, count + 1, COLUMNS, point), ==, ANSWER_NO);
    tableau_free(tableau);
}

static void test_long_conjunctions(void)
{
    enum { TESTS = 90, CHAINS = 400 };
    g_autoptr(Arena) arena = arena_new();
    Terms *terms = terms_new(arena);
    Term *tests[TESTS], *chains[CHAINS] = {terms->yes};
    static bool has[CHAINS][TESTS];
    for (unsigned i = 0; i < TESTS; i++)
        tests[i] = term_truth(terms, term_intern(terms, (Term){.kind = TERM_OPAQUE, .value = i}));
    for (int i = 1; i < CHAINS; i++) {
        int before = g_test_rand_int_range(MAX(i - 3, 0), i), added = g_test_rand_int_range(0, TESTS),
            asked = g_test_rand_int_range(0, i);
        chains[i] = term_and(terms, chains[before], tests[added]);
        for (int j = 0; j < TESTS; j++) {
            has[i][j] = has[before][j] || j == added;
            g_assert_true(term_given(terms, tests[j], chains[asked]) ==
                          (has[asked][j] ? terms->yes : tests[j]));
        }
    }
    g_assert_cmpuint(chains[CHAINS - 1]->length, >, 40);
    terms_free(terms);
}

static void test_checkpoints(void)
{
    g_autoptr(Arena) arena = arena_new();
    Terms *terms = terms_new(arena);
    Term *x = term_intern(terms, (Term){.kind = TERM_COUNTER, .low = -9, .high = 9}),
         *test = term_at_most(terms, terms->no, x), *sums[100];
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        sums[i] = term_plus(terms, x, (Wide)i + 1000);
    unsigned count = terms->count;
    for (int round = 0; round < 3; round++) {
        g_autoptr(Arena) checkpoint = arena_new();
        terms_save(terms, checkpoint);
        g_assert_true(term_not(terms, test) == term_less(terms, x, terms->no));
        for (Wide i = 0; i < 5000; i++)
            g_assert_true(term_subtract(terms, term_plus(terms, x, i), x)->value == i);
        terms_restore(terms, arena);
        for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
            g_assert_true(sums[i] == term_plus(terms, x, (Wide)i + 1000));
        g_assert_cmpuint(terms->count, ==, count);
    }
    terms_free(terms);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/solver/against-enumeration", test_against_enumeration);
    g_test_add_func("/solver/overflow-is-no-answer", test_overflow_is_no_answer);
    g_test_add_func("/solver/large-systems", test_large_systems);
    g_test_add_func("/solver/drafts", test_checkpoints);
    g_test_add_func("/solver/long-conjunctions", test_long_conjunctions);
    return g_test_run();
}
