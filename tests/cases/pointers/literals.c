/* Compound literals, and lists with designators. */
#include <string.h>

typedef struct {
    double x, y;
} Point;

typedef struct {
    double *data;
    int stride, first;
} View;

static double dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y;
}

static void scale(Point *point, double factor)
{
    point->x *= factor;
    point->y *= factor;
}

static double sum(const double *values, int count)
{
    double total = 0;
    for (int k = 0; k < count; k++) /* expect: parallel reduction(+:total) */
        total += values[k];
    return total;
}

static void set(View view, int at)
{
    view.data[view.first + at * view.stride] = at;
}

static int next(int *counter)
{
    return ++*counter;
}

void values(int n, Point *restrict points, double *restrict a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        points[i] = (Point){a[i], i};
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i] = dot(points[i], (Point){.y = 1}) + sum((double[]){a[i], 2, 3}, 3);
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i] = (const int[]){3, 1, 2}[i % 3] + (Point){1, i}.y + (double)sizeof((int[]){1, 2});
    for (int i = 1; i < n; i++) /* expect: sequential flow-dependence */
        points[i] = (Point){.x = points[i - 1].y};
    for (int i = 1; i < n; i++) /* expect: sequential flow-dependence */
        a[i] = sum((double[]){a[i - 1], 2}, 2);
}

/* C11 6.5.2.5p5: each iteration has an object of its own. */
void fresh(int n, double *restrict a)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        Point *point = &(Point){a[i], 1};
        scale(point, 2);
        a[i] = point->x + next(&(int){0});
    }
    for (int i = 0; i < n; i++) { /* expect: parallel */
        double *window = (double[4]){0};
        window[i % 4] += a[i];
        memcpy(&a[i], window, sizeof *a);
    }
}

static int *lasting = (int[]){0};

void shared(int n, double *restrict a)
{
    int *counter = &(int){0};
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        a[i] = next(counter);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        a[i] = next(lasting);
}

void members(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        set((View){a, 2, 1}, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        set((View){.stride = 1, .data = a}, i);
    for (int i = 0; i < n; i++) /* expect: sequential output-dependence */
        set((View){.first = 1, .data = a}, i);
    for (int i = 0; i < n; i++) /* expect: sequential output-dependence */
        set((View){.stride = 1, .data = a, .stride = 0}, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        set((View[]){[1].data = a, 1, [0] = {a}}[1], i);
    for (int i = 0; i < n; i++) /* expect: sequential output-dependence */
        set((View[]){a, 1, 0, a, 0, 1}[1], i);
    for (int i = 0; i < n; i++) /* expect: sequential output-dependence */
        set((View[]){[0].stride = 1, [0] = {a}}[0], i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        a[i * (int[3]){[0 ... 2] = 0}[1]] = i;
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i * (int[2][2]){[1][0] = 1}[1][0]] = i;
}
