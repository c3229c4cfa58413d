/* Equations are solved as Euclid's algorithm does it, which keeps the set of integer solutions. Then
 * Fourier-Motzkin elimination, with each constraint rounded to the integers, derives only what follows from
 * the system, so a contradiction is a proof. A solution is built by going back through the steps. */
#include "analysis/solver/fourier_motzkin.h"

#include "analysis/term/divisors.h"

#include <string.h>

enum { MAX_ROWS = 512, MAX_LIVE_ROWS = 160, MAX_TAKEN = 64 };

typedef struct {
    int64_t *factors;
    uint64_t rising, falling; /* the columns whose factors are above 0, and below */
    bool is_equation;
} Row;

/* Either the column's old value is the sum that its one row gives, or it must meet its rows. */
typedef struct {
    unsigned column, first, count;
    bool is_substitution;
} Step;

struct Tableau {
    unsigned columns, used, live_count, kept_count, step_count;
    Answer failure; /* YES while there is none */
    Row live[MAX_LIVE_ROWS], kept[MAX_ROWS];
    Step steps[MAX_ROWS];
    int64_t store[(MAX_ROWS + 1) * MAX_COLUMNS];
};

Tableau *tableau_new(void)
{
    return g_new(Tableau, 1);
}

void tableau_free(Tableau *tableau)
{
    g_free(tableau);
}

static void give_up_unless(Tableau *tableau, bool condition)
{
    if (!condition && tableau->failure == ANSWER_YES)
        tableau->failure = ANSWER_UNSURE;
}

static int64_t *spare_factors(Tableau *tableau)
{
    give_up_unless(tableau, tableau->used < MAX_ROWS);
    int64_t *factors = &tableau->store[(size_t)tableau->used * tableau->columns];
    tableau->used += tableau->used < MAX_ROWS;
    return factors;
}

/* Divides the row by its factors' divisor. Returns false if it has no variable. */
static bool tighten(Tableau *tableau, Row *row)
{
    int64_t divisor = 0, *factors = row->factors;
    row->rising = row->falling = 0;
    for (unsigned i = 1; i < tableau->columns; i++) {
        if (factors[i] == 0)
            continue;
        *(factors[i] > 0 ? &row->rising : &row->falling) |= (uint64_t)1 << i;
        divisor = divisor == 1 ? 1 : (int64_t)common_divisor(ABS(factors[i]), divisor);
    }
    bool is_false = row->is_equation ? divisor != 1 && (divisor == 0 ? factors[0] : factors[0] % divisor) != 0
                                     : divisor == 0 && factors[0] < 0;
    if (is_false && tableau->failure == ANSWER_YES)
        tableau->failure = ANSWER_NO;
    for (unsigned i = 0; divisor > 1 && i < tableau->columns; i++)
        factors[i] = factors[i] == 0 ? 0 : (int64_t)floor_divide(factors[i], divisor);
    return divisor > 0;
}

/* Of two inequalities that differ only in their constants, the stronger stays. */
static void add_row(Tableau *tableau, Row row)
{
    if (tableau->failure != ANSWER_YES || !tighten(tableau, &row))
        return;
    for (unsigned i = 0; i < tableau->live_count && !row.is_equation; i++) {
        Row *other = &tableau->live[i];
        if (other->rising == row.rising && other->falling == row.falling && !other->is_equation &&
            memcmp(other->factors + 1, row.factors + 1, (tableau->columns - 1) * sizeof(int64_t)) == 0) {
            other->factors[0] = MIN(other->factors[0], row.factors[0]);
            return;
        }
    }
    give_up_unless(tableau, tableau->live_count < MAX_LIVE_ROWS);
    if (tableau->live_count < MAX_LIVE_ROWS)
        tableau->live[tableau->live_count++] = row;
}

/* Moves the rows that mention the column to `taken`, and returns their number. */
static unsigned take_rows(Tableau *tableau, unsigned column, Row *taken)
{
    unsigned count = 0, left = 0;
    for (unsigned i = 0; i < tableau->live_count; i++) {
        if ((tableau->live[i].rising | tableau->live[i].falling) >> column & 1)
            taken[count++] = tableau->live[i];
        else
            tableau->live[left++] = tableau->live[i];
    }
    tableau->live_count = left;
    return count;
}

static bool has_room(Tableau *tableau, unsigned rows)
{
    give_up_unless(tableau, tableau->kept_count + rows <= MAX_ROWS && tableau->step_count < MAX_ROWS);
    return tableau->failure == ANSWER_YES;
}

/* With a as the equation's least factor, its variable x becomes x - sum((b / a) y), which leaves each other
 * factor b below a. If a is 1 or -1, the equation then says that the new x is 0. */
static void reduce_equation(Tableau *tableau, const int64_t *equation)
{
    unsigned column = 0;
    for (unsigned i = 1; i < tableau->columns; i++)
        column = equation[i] != 0 && (column == 0 || ABS(equation[i]) < ABS(equation[column])) ? i : column;
    int64_t *old = spare_factors(tableau), least = equation[column];
    if (least == 0 || !has_room(tableau, 1))
        return;
    for (unsigned i = 0; i < tableau->columns; i++)
        old[i] = ABS(least) == 1 ? -equation[i] * least : -(equation[i] / least);
    old[column] = ABS(least) != 1;
    tableau->steps[tableau->step_count++] = (Step){column, tableau->kept_count, 1, true};
    tableau->kept[tableau->kept_count++] = (Row){.factors = old};
    Row taken[MAX_LIVE_ROWS];
    for (unsigned i = 0, count = take_rows(tableau, column, taken); i < count; i++) {
        int64_t *factors = taken[i].factors, factor = factors[column];
        bool fits = true;
        factors[column] = 0;
        for (unsigned j = 0; j < tableau->columns; j++)
            fits &= add_times(&factors[j], factor, old[j]);
        give_up_unless(tableau, fits);
        add_row(tableau, taken[i]);
    }
}

static const Row *first_equation(const Tableau *tableau)
{
    for (unsigned i = 0; i < tableau->live_count; i++)
        if (tableau->live[i].is_equation)
            return &tableau->live[i];
    return NULL;
}

/* The one that makes the fewest rows, of those that lose nothing: on one side, all their factors are 1. */
static unsigned choose_column(const Tableau *tableau)
{
    int counts[2][MAX_COLUMNS] = {0}, least = G_MAXINT;
    uint64_t steep[2] = {0}, present = 0;
    for (unsigned i = 0; i < tableau->live_count; i++) {
        const Row *row = &tableau->live[i];
        present |= row->rising | row->falling;
        for (uint64_t rest = row->rising | row->falling; rest; rest &= rest - 1) {
            int column = __builtin_ctzll(rest), side = row->factors[column] > 0;
            counts[side][column]++;
            steep[side] |= (uint64_t)(ABS(row->factors[column]) > 1) << column;
        }
    }
    int best = 0;
    for (; present; present &= present - 1) {
        int column = __builtin_ctzll(present), lower = counts[1][column], upper = counts[0][column];
        int cost = lower * upper - lower - upper +
                   ((steep[0] & steep[1]) >> column & 1 ? MAX_LIVE_ROWS * MAX_LIVE_ROWS : 0);
        best = cost < least ? column : best;
        least = MIN(least, cost);
    }
    return (unsigned)best;
}

static void eliminate(Tableau *tableau, unsigned column)
{
    if (!has_room(tableau, tableau->live_count))
        return;
    Row *rows = &tableau->kept[tableau->kept_count];
    unsigned count = take_rows(tableau, column, rows);
    tableau->steps[tableau->step_count++] = (Step){column, tableau->kept_count, count, false};
    tableau->kept_count += count;
    for (unsigned i = 0; i < count; i++) {
        const int64_t *lower = rows[i].factors;
        for (unsigned j = 0; j < count && lower[column] > 0 && tableau->failure == ANSWER_YES; j++) {
            const int64_t *upper = rows[j].factors;
            if (upper[column] > 0)
                continue;
            int64_t *sum = spare_factors(tableau);
            bool fits = true;
            for (unsigned k = 0; k < tableau->columns; k++) {
                sum[k] = 0;
                fits &= add_times(&sum[k], lower[k], -upper[column]) &&
                        add_times(&sum[k], upper[k], lower[column]);
            }
            give_up_unless(tableau, fits);
            add_row(tableau, (Row){.factors = sum});
        }
    }
}

/* False where an elimination lost something, so that no integer lies between the bounds. */
static bool undo_step(const Tableau *tableau, const Step *step, int64_t *point)
{
    int64_t low = -G_MAXINT64, high = G_MAXINT64;
    for (unsigned i = 0; i < step->count; i++) {
        const int64_t *factors = tableau->kept[step->first + i].factors;
        int64_t sum = 0, own = factors[step->column];
        for (unsigned j = 0; j < tableau->columns; j++)
            if ((step->is_substitution || j != step->column) && !add_times(&sum, factors[j], point[j]))
                return false;
        if (step->is_substitution)
            low = high = sum;
        else if (own > 0)
            low = MAX(low, own == 1 ? -sum : -(int64_t)floor_divide(sum, own));
        else
            high = MIN(high, own == -1 ? sum : (int64_t)floor_divide(sum, -own));
    }
    point[step->column] = CLAMP(0, low, high);
    return low <= high;
}

static Answer solve_all(Tableau *tableau, const Constraint *constraints, unsigned count, unsigned columns,
                        int64_t *point)
{
    tableau->columns = columns;
    tableau->used = tableau->live_count = tableau->kept_count = tableau->step_count = 0;
    tableau->failure = ANSWER_YES;
    for (unsigned i = 0; i < count; i++)
        add_row(tableau, (Row){.factors = memcpy(spare_factors(tableau), constraints[i].factors,
                                                 columns * sizeof(int64_t)),
                               .is_equation = constraints[i].is_equation});
    while (tableau->failure == ANSWER_YES && first_equation(tableau))
        reduce_equation(tableau, first_equation(tableau)->factors);
    while (tableau->failure == ANSWER_YES && tableau->live_count > 0)
        eliminate(tableau, choose_column(tableau));
    memset(point, 0, columns * sizeof *point);
    point[0] = 1;
    for (unsigned i = tableau->step_count; i-- > 0 && tableau->failure == ANSWER_YES;)
        give_up_unless(tableau, undo_step(tableau, &tableau->steps[i], point));
    return tableau->failure;
}

/* Of those that the point breaks, the one with the fewest variables; `count` if there is none. */
static unsigned simplest_broken(const Constraint *constraints, unsigned count, unsigned columns,
                                const int64_t *point)
{
    unsigned best = count, least = G_MAXUINT;
    for (unsigned i = 0; i < count; i++) {
        int64_t sum = 0;
        unsigned size = 0;
        bool fits = true;
        for (unsigned j = 0; j < columns; j++) {
            fits &= add_times(&sum, constraints[i].factors[j], point[j]);
            size += j > 0 && constraints[i].factors[j] != 0;
        }
        if ((!fits || sum < 0 || (sum > 0 && constraints[i].is_equation)) && size < least) {
            best = i;
            least = size;
        }
    }
    return best;
}

/* Few constraints of a large system matter, so each is taken in only when a solution breaks it. */
static Answer solve_lazily(Tableau *tableau, const Constraint *constraints, unsigned count, unsigned columns,
                           int64_t *point)
{
    Constraint taken[MAX_TAKEN];
    unsigned used = 0;
    for (unsigned i = 0; i < count && used < MAX_TAKEN; i++)
        if (constraints[i].is_equation)
            taken[used++] = constraints[i];
    for (; used < MAX_TAKEN; used++) {
        Answer answer = solve_all(tableau, taken, used, columns, point);
        unsigned broken = answer == ANSWER_YES ? simplest_broken(constraints, count, columns, point) : count;
        if (broken == count)
            return answer;
        taken[used] = constraints[broken];
    }
    return ANSWER_UNSURE;
}

Answer solve_constraints(Tableau *tableau, const Constraint *constraints, unsigned count, unsigned columns,
                         int64_t *point)
{
    Answer answer = solve_all(tableau, constraints, count, columns, point);
    return answer == ANSWER_UNSURE ? solve_lazily(tableau, constraints, count, columns, point) : answer;
}
