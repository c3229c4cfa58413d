/* Constructors, destructors, temporaries, allocation, static objects and exceptions. */
#include <stdexcept>

static int made, ended, copied;
static double out[100];

struct Born {
    Born()
    {
        made++;
    }
};
struct Mortal {
    ~Mortal()
    {
        ended++;
    }
    int value() const
    {
        return 1;
    }
};
struct Copied {
    int n;
    Copied(int k) : n(k)
    {
    }
    Copied(const Copied &other) : n(other.n)
    {
        copied++;
    }
};
struct Holder {
    Mortal inner[2];
};
struct Heir : Born {
    int n = 0;
};
struct Numbered {
    int id = made++;
};
struct Scratch {
    double *cells;
    Scratch() : cells(new double[8])
    {
    }
    Scratch(const Scratch &) : cells(new double[8])
    {
    }
    ~Scratch()
    {
        delete[] cells;
    }
};
template <typename T> struct Guard {
    T &target;
    ~Guard()
    {
        target++;
    }
};

static int by_value(Copied c)
{
    return c.n;
}
static Mortal mortal()
{
    return Mortal();
}
static int leaves_early(int i)
{
    if (i > 3) {
        Mortal m;
        return 1;
    }
    return 0;
}

void special_members(const Copied &original)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race made */
        Born born;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race ended */
        Holder holder;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race made */
        Heir heir;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race made */
        Numbered numbered{};
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race ended */
        out[i] = mortal().value();
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = i == 7 ? mortal().value() : 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race copied */
        out[i] = by_value(original);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = by_value(Copied(i));
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race ended */
        out[i] = leaves_early(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race ended */
        const Mortal &kept = mortal();
        continue;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race target */
        Guard<int> guard{made};
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        Guard<double> guard{out[i]};
        Scratch scratch;
        scratch.cells[0] = i;
        out[i] = scratch.cells[0];
    }
}

void copies_of_clauses(Born born, Copied value)
{
    Scratch scratch;
#pragma omp parallel private(born) /* finds: data-race */
    {
        Born *own = &born;
    }
#pragma omp parallel for firstprivate(value)
    for (int i = 0; i < 100; i++) /* expect: unproven */
        out[i] = value.n;
#pragma omp parallel for firstprivate(scratch)
    for (int i = 0; i < 100; i++) { /* expect: safe */
        scratch.cells[0] = i;
        out[i] = scratch.cells[0];
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race */
        scratch.cells[0] = i;
        out[i] = scratch.cells[0];
    }
#pragma omp parallel for lastprivate(scratch)
    for (int i = 0; i < 100; i++) /* expect: unproven a copy of `scratch` */
        scratch.cells[0] = i;
}

void unused_copy(Born born)
{
#pragma omp parallel for private(born)
    for (int i = 0; i < 100; i++) /* expect: unproven a copy of `born` */
        out[i] = 0;
}

void allocation(Mortal **objects)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        int *one = new int(i), *many = new int[i + 1]();
        out[i] = *one + many[i];
        delete one;
        delete[] many;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race made */
        delete[] new Born[2];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race ended */
        delete objects[i];
}

static int next_ticket()
{
    static int ticket = 0;
    return ticket++;
}
static int first_seen(int i)
{
    static int first = i;
    return first;
}
static int own_count()
{
    thread_local int count;
    return count = 1;
}

void statics()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race ticket */
        out[i] = next_ticket();
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven the initialisation of `first` */
        out[i] = first_seen(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = own_count();
}

[[noreturn]] static void fail()
{
    throw std::runtime_error("negative");
}

void exceptions(int n)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven an exception may be thrown */
        if (out[i] < 0)
            throw i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven an exception may be thrown */
        if (out[i] < 0)
            fail();
    if (n < 100)
        throw std::invalid_argument("too few");
    try {
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: safe */
            out[i % n] = i;
    } catch (const std::exception &) {
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: safe */
            out[i] = 0;
    }
}

struct Ticket {
    operator int() const
    {
        return made++;
    }
};
struct Plain {
    int number;
    void add(int i)
    {
        number += i;
    }
};
struct Tagged {
    int number;
    Born born;
};

void hidden_calls(Ticket ticket, Plain plain)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven a conversion in this list */
        Plain own = {ticket};
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race made */
        Tagged own[2] = {{i}};
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        Plain{plain}.add(i);
#pragma omp parallel for reduction(+ : made)
    for (int i = 0; i < 100; i++) { /* expect: unproven a copy of `made` */
        Numbered numbered;
    }
}

static void count_in_task(int &count)
{
#pragma omp task
    count++;
}

void tasks(int n)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    for (int i = 0; i < 100; i++)
        count_in_task(n);
}
