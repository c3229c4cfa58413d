/* References, namespaces, overloads, casts and default arguments. */
namespace grid
{
constexpr int SIZE = 100;
constexpr int TWICE = 2 * SIZE;
enum class Side { left, right };
double cells[TWICE];
int count;
void touch(double &cell)
{
    cell += 1;
}
void touch(int &)
{
    count++;
}
inline namespace deep
{
double scaled(double x, int &calls = count)
{
    return x * ++calls;
}
} // namespace deep
} // namespace grid
namespace other
{
int count;
}

void overloads(int *numbers)
{
#pragma omp parallel for
    for (int i = 0; i < grid::SIZE; i++) /* expect: safe */
        grid::touch(grid::cells[i]);
#pragma omp parallel for
    for (int i = 0; i < grid::SIZE; i++) /* expect: race count */
        grid::touch(numbers[i]);
#pragma omp parallel for
    for (int i = 0; i < grid::SIZE; i++) /* expect: race calls */
        grid::cells[i] = grid::scaled(i);
#pragma omp parallel for
    for (int i = 0; i < grid::SIZE; i++) { /* expect: safe */
        int calls = 0;
        grid::cells[i + grid::SIZE] = grid::scaled(grid::cells[i], calls) + other::count;
    }
#pragma omp parallel for
    for (int i = 0; i < grid::SIZE; i++) /* expect: safe */
        grid::cells[2 * i + static_cast<int>(grid::Side::right)] = grid::cells[2 * i];
}

void aliases()
{
    double shared = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race */
        double &same = shared;
        same += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        auto copy = shared;
        auto &own = grid::cells[i];
        own = copy += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 99; i++) { /* expect: race */
        const double &next = grid::cells[i + 1];
        grid::cells[i] = next;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        (i % 2 ? shared : grid::cells[i]) = i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race */
        double own = 0;
        ++(own = 1, shared);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race */
        const double &fixed = shared;
        const_cast<double &>(fixed) += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        double &&copy = static_cast<double>(shared);
        copy += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race */
        double &&same = static_cast<double &&>(shared);
        same += i;
    }
}

static double &cell(int i)
{
    return grid::cells[i];
}

void results()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        cell(i) = cell(i + 100);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        cell(i) = cell(i + 1);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        cell(i + 1);
        cell(i) = 0;
    }
}

void clauses(double &sum, double &scratch)
{
#pragma omp parallel for reduction(+ : sum)
    for (int k = 0; k < 100; k++) /* expect: safe */
        sum += grid::cells[k];
#pragma omp parallel for
    for (int k = 0; k < 100; k++) /* expect: race reads sum */
        sum += k;
#pragma omp parallel for private(scratch)
    for (int k = 0; k < 100; k++) { /* expect: safe */
        scratch = k;
        grid::cells[k] = scratch;
    }
#pragma omp parallel for private(scratch)
    for (int k = 0; k < 100; k++) /* expect: race uninitialised-private */
        grid::cells[k] = scratch;
}

struct Total {
    double sum;
    void add_up()
    {
#pragma omp for reduction(+ : sum)
        for (int k = 0; k < 100; k++) /* expect: conditional */
            sum += grid::cells[k];
    }
};

double orphaned()
{
    Total total = {0};
#pragma omp parallel /* finds: nothing */
    total.add_up();
    return total.sum;
}

void conditions(int *next)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        if (int k = 2 * i; k < 100)
            next[k] = i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        if (grid::count++; i > 5)
            next[i] = i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        if (int k = grid::count++)
            next[i] = k;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven the head of a `switch` */
        switch (grid::count++; i) {
        default:
            next[i] = 0;
        }
}
