/* Templates, lambdas and function objects. */
static double out[200];
static int ticks;

template <int STEP> void shift()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race (in `shift<1>`) */
        out[i] = out[i + STEP];
}

template <typename T> struct Field {
    T cells[100];
    void clear()
    {
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: safe */
            cells[i] = T();
    }
};

template <bool IS_PARALLEL> void either()
{
    if constexpr (IS_PARALLEL) {
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: safe */
            out[i] = 0;
    }
    for (int i = 0; i < 100; i++)
        out[0] += i;
}

template <typename F> void each(F &&body)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race ticks */
        body(i);
}

template <typename F> void each_apart(F body)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        body(i);
}

template <typename T> struct Base {
    T cells[100];
    void set(int i)
    {
        cells[i] = 0;
    }
};
template <typename T> struct Derived : Base<T> {
    void run()
    {
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: safe */
            this->set(i);
    }
};

struct Setter {
    void operator()(int i) const
    {
        out[i] = i;
    }
};

void instantiate(Field<int> &a, Field<double> &b, Derived<float> &derived)
{
    shift<0>();
    shift<1>();
    shift<100>();
    a.clear();
    b.clear();
    derived.run();
    either<true>();
    either<false>();
    each([](int i) { out[i] = 1; });
    each([](int) { ticks++; });
    each_apart(Setter());
    each_apart([](auto i) { out[i] = 2; });
}

void captures(int n)
{
    double sum = 0;
    int offset = 1;
    auto add = [&](int i) { sum += i; };
    auto read = [=](int i) { return sum + i; };
    auto count = [n]() mutable { return n++; };
    auto moved = [by = offset - 1](int i) { return out[i + by]; };
    auto late = [&offset](int i) { return out[i + offset]; };
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race sum */
        add(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = read(i) + moved(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        out[i] = count();
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        out[i] = late(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        double own = 0;
        [&] { [&] { own += i; }(); }();
        out[i] = own;
    }
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 100; i++) /* expect: race */
        add(i);
    auto inner = [&] {
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < 100; i++) /* expect: safe */
            sum += i;
    };
    for (int i = 0; i < 100; i++)
        sum += i;
}

struct Owner {
    int total;
    double cells[100];
    void run()
    {
        auto set = [=](int i) { cells[i] = 0; };
        auto add = [this](int i) { total += i; };
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: safe */
            set(i);
#pragma omp parallel for
        for (int i = 0; i < 100; i++) /* expect: race total */
            add(i);
    }
};

template <int N> constexpr int zero = N - N;
template <int N> int counter = 0;
template <typename T> constexpr T half = T(0.5);

/* The name of a variable template has its argument below it, as that of a template's parameter has. */
void variables()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race out */
        out[i * zero<3>] = i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven */
        counter<3> += i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = half<double>;
}
