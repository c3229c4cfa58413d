/* The program's code that the library runs unasked. */
#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <vector>

static int calls, out[100];

struct Counted {
    int value;
    operator int() const
    {
        return calls++;
    }
    friend void swap(Counted &, Counted &)
    {
        calls++;
    }
};

struct Converted {
    Converted(int)
    {
        calls++;
    }
};

enum Colour { RED, GREEN };
static bool operator<(Colour, Colour)
{
    return calls++;
}

template <> struct std::default_delete<Counted> {
    void operator()(Counted *) const
    {
        calls++;
    }
};

void swaps()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven swap */
        std::array<Counted, 2> one{}, other{};
        one.swap(other);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        Counted one{}, other{};
        std::swap(one, other);
    }
}

void conversions(const Counted *counted)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race calls */
        std::vector<int> own;
        own.push_back(counted[i]);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven insert */
        std::vector<int> own;
        own.insert(own.end(), counted, counted + 2);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven emplace */
        std::set<int> own;
        own.emplace(counted[i]);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven emplace */
        std::map<int, Converted> own;
        own.emplace(i, i);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: conditional */
        std::vector<Counted> own(counted, counted + 2);
        out[i] = own[0].value;
    }
}

void orders(const std::set<Colour> &colours, const Colour *given)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven count */
        out[i] = colours.count(RED);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven min */
        out[i] = std::min(given[i], GREEN);
}

void deletes()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven */
        std::unique_ptr<Counted> own(new Counted);
}

struct Split {
    int first;
    template <int AT> int get() const
    {
        return calls++;
    }
};
template <> struct std::tuple_size<Split> : std::integral_constant<std::size_t, 1> {
};
template <> struct std::tuple_element<0, Split> {
    using type = int;
};

void binds()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven binding */
        auto [first] = Split{i};
        out[i] = first;
    }
}

void adopts(double **blocks)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven shared_ptr */
        std::shared_ptr<double> own(blocks[i / 2]);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        std::shared_ptr<double> own(new double);
}
