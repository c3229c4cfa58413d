/* Members, bases, operators and virtual calls. */
struct Point {
    double x = 0, y = 0;
    Point() = default;
    Point(double a, double b) : x(a), y(b)
    {
    }
    Point operator+(const Point &other) const
    {
        return Point(x + other.x, y + other.y);
    }
    Point &operator+=(const Point &other)
    {
        x += other.x;
        y += other.y;
        return *this;
    }
};

class Table
{
    mutable int hits = 0;
    double values[100];
    double *outside;
    double total;
    static int made;

  public:
    double at(int i) const
    {
        return values[i];
    }
    double counted(int i) const
    {
        hits++;
        return values[i];
    }
    void leak(int i) const
    {
        *outside += i;
    }
    static int number()
    {
        return made++;
    }
    double &operator()(int row, int column)
    {
        return values[10 * row + column];
    }
    void fill();
};

void Table::fill()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        values[i] = total;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race total */
        total += values[i];
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < 100; i++) /* expect: safe */
        total += values[i];
#pragma omp parallel for private(total)
    for (int i = 0; i < 100; i++) { /* expect: safe */
        total = i;
        values[i] = total;
    }
}

static double out[100];
static Point points[100];

void constness(const Table &table, Table &other)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: conditional out does not overlap table */
        out[i] = table.at(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race hits */
        out[i] = table.counted(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race outside */
        table.leak(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race made */
        out[i] = table.number();
#pragma omp parallel for
    for (int i = 0; i < 10; i++) /* expect: safe */
        for (int j = 0; j < 10; j++)
            other(i, j) = i;
#pragma omp parallel for
    for (int i = 0; i < 9; i++) /* expect: race */
        for (int j = 0; j <= 10; j++)
            other(i, j) = i;
}

struct Counted {
    mutable int uses;
    int use() const
    {
        return uses++;
    }
};
const Counted constant = {0};

void operators()
{
    Point sum;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        points[i] = points[i] + Point(i, 1) + sum;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        sum += points[i];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race uses */
        out[i] = constant.use();
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        auto [x, y] = points[i];
        auto &[u, v] = points[i];
        u = y;
        v = x;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race */
        auto &[u, v] = sum;
        v += u + i;
    }
}

struct Left {
    double left[10];
};
struct Right {
    double right[10];
    void set(int i)
    {
        right[i] = 1;
    }
};
struct Both : Left, Right {
    double own[10];
    void apart()
    {
#pragma omp parallel for
        for (int i = 0; i < 9; i++) { /* expect: safe */
            set(i);
            own[i] = left[i + 1];
        }
#pragma omp parallel for
        for (int i = 0; i < 9; i++) { /* expect: race */
            set(i);
            own[i] = this->right[i + 1];
        }
    }
};

struct Shape {
    virtual double area()
    {
        return 0;
    }
    virtual ~Shape() = default;
};
struct Square final : Shape {
    double area() override
    {
        return 1;
    }
};
struct Tally : Shape {
    int calls = 0;
    double area() override
    {
        return ++calls;
    }
};

void dispatch(Shape &any, Square &square)
{
    Tally tally;
    Shape plain, &known = tally, &harmless = plain;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race calls */
        out[i] = known.area();
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = harmless.area() + square.area() + any.Shape::area();
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven the virtual call of `Shape::area` */
        out[i] = any.area();
}

void not_followed(Point &point, double Point::*member, Shape *shape)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven a pointer to a member */
        point.*member = i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven `dynamic_cast` */
        out[i] = dynamic_cast<Tally *>(shape) != nullptr;
}

struct Graph {
    struct Neighbours {
        const int *first, *last;
        const int *begin() const
        {
            return first;
        }
        const int *end() const
        {
            return last;
        }
    };
    int *starts, *edges;
    Neighbours around(int node) const
    {
        return {edges + starts[node], edges + starts[node + 1]};
    }
};

struct Upto {
    struct Iterator {
        int at;
        int operator*() const
        {
            return at;
        }
        void operator++()
        {
            at++;
        }
        bool operator!=(const Iterator &other) const
        {
            return at != other.at;
        }
    };
    int count;
    Iterator begin() const
    {
        return {0};
    }
    Iterator end() const
    {
        return {count};
    }
};

void own_ranges(const Graph &graph)
{
    double sum = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        for (int other : graph.around(i))
            out[i] += other;
#pragma omp parallel for
    for (int other : graph.around(0)) /* expect: race reduction(+:sum) */
        sum += other;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        for (int k : Upto{i})
            out[i] += k;
}
