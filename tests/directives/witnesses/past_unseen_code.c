/* Code that is not in sight hides no race on a shared variable, unless it may be a lock or a barrier. */
#include <omp.h>

#include <stdlib.h>

struct grid {
    int rows;
    double *cells;
    double total;
};
struct mutex;

const float *line_at(int line);
int weight_of(int item), is_leader(void), own_number(void), try_enter(struct mutex *),
    is_last(int item, int n);
void note(const char *format, ...), scale(double *row, int n, double by), step(int item);
void split(int n, int *begin, int *end), meet(void), enter(struct mutex *), leave(struct mutex *);
void await_turn(int item), pass_turn(int item), set_gate(int is_closed), lock_cell(double *),
    unlock_cell(double *);

void counter_behind_unseen_result(int lines, int columns, float *restrict out)
{
    int column;
#pragma omp parallel for
    for (int line = 0; line < lines; line++) { /* expect: race column */
        const float *in = line_at(line);
        if (!in)
            continue;
        for (column = 0; column < columns; column++)
            out[line * columns + column] = in[column];
    }
}

int count_of_unseen_answers(int n)
{
    int heavy = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race heavy */
        if (weight_of(i) > 10)
            heavy++;
    return heavy;
}

void between_calls_that_compute(double *a, int n, int m)
{
    double first;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race first */
        scale(a + i * m, m, 2);
        first = a[i * m];
        scale(a + i * m, m, first);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race first */
        note("begin %d", i);
        first = a[i];
        note("end %g", first);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race first */
        step(i);
        first = a[i];
        a[i] = first * first;
        step(i);
    }
}

void data_and_bound_after_unseen_call(struct grid *grid, const int *is_active)
{
#pragma omp parallel for
    for (int i = 0; i < grid->rows; i++) { /* expect: race total */
        step(i);
        if (is_active[i])
            grid->total += grid->cells[i];
    }
}

void call_on_a_path_not_taken(double *a, int n)
{
    double old;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race old */
        if (a[i] < 0)
            await_turn(i);
        old = a[i];
        a[i] = old * old;
        if (old > 9)
            step(i);
    }
}

void slices_from_elsewhere(double *a, int n)
{
    double old;
#pragma omp parallel
    {
        int begin, end;
        split(n, &begin, &end);
        for (int i = begin; i < end; i++) {
            old = a[i];
            a[i] = old * old;
        }
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            step(i);
    }
}

void one_slice_has_the_first_element(double *a, int n)
{
    double old;
#pragma omp parallel
    {
        int begin, end;
        split(n, &begin, &end);
        for (int i = begin; i < end; i++)
            if (i == 0) {
                old = a[i];
                a[i] = old * old;
            }
    }
}

int roles_from_elsewhere(int n)
{
    int count = 0, last = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (is_leader())
            count++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (own_number() == 0)
            count++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (is_last(i, n))
            last = i;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (weight_of(i) == n)
            count++;
    return count + last;
}

static void hold(struct mutex *mutex)
{
    enter(mutex);
}

int locks_from_elsewhere(struct mutex *mutex, double *cell, int n, int is_threaded)
{
    int count = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        hold(mutex);
        count++;
        leave(mutex);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        if (is_threaded)
            enter(mutex);
        count++;
        if (is_threaded)
            leave(mutex);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        while (!try_enter(mutex))
            continue;
        count++;
        leave(mutex);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        for (;;)
            if (try_enter(mutex))
                break;
        count++;
        leave(mutex);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        await_turn(i);
        count++;
        pass_turn(i);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        set_gate(1);
        count++;
        set_gate(0);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        lock_cell(cell);
        *cell += i;
        unlock_cell(cell);
    }
    return count;
}

int turns_between_unseen_barriers(int n)
{
    int count = 0;
#pragma omp parallel
    {
        for (int turn = 0; turn < omp_get_num_threads(); turn++) {
            meet();
            if (turn == omp_get_thread_num())
                count++;
        }
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            step(i);
    }
    return count;
}
