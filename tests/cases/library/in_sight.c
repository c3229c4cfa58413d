/* Nothing is assumed of pointers or parameters that the code in sight makes likely to be false. */
#include <stdlib.h>

struct view {
    float *data;
};
struct header {
    long count;
};

void tick(void);
void keep(struct view *view);
float *skip(float *values);
float *make(int count);
void find(float **found, float *values);

int cells[200], near = 1, far = 100;
float *front, *back;

void unseen_results(float *a)
{
    float *skipped = skip(a), *made = make(100), *found = NULL;
    find(&found, a);
    for (int i = 0; i < 99; i++) /* expect: unknown same object */
        skipped[i] = a[i];
    for (int i = 0; i < 99; i++) /* expect: unknown same object */
        found[i] = a[i];
    for (int i = 0; i < 99; i++) /* expect: conditional made does not overlap a */
        made[i] = a[i];
}

void members(struct view *from, struct view *to, float *a)
{
    struct view first = {a}, second = {a + 1};
    to->data = from->data + 1;
    keep(&first);
    keep(&second);
    for (int i = 0; i < 99; i++) /* expect: unknown same object */
        to->data[i] = from->data[i];
    for (int i = 0; i < 99; i++) /* expect: unknown same object */
        second.data[i] = first.data[i];
}

void tested(const float *a, float *b)
{
    if (b == a + 1)
        for (int i = 0; i < 99; i++) /* expect: unknown same object */
            b[i] = a[i];
}

void set_up(void)
{
    front = make(100);
    back = front + 1;
}

void take_turns(void)
{
    float *old = front;
    front = back;
    back = old;
}

void swapped(void)
{
    for (int i = 0; i < 99; i++) /* expect: unknown same object */
        back[i] = front[i];
}

void recursive(float *a, float *b, int depth)
{
    for (int i = 0; i < 99; i++) /* expect: unknown same object */
        b[i] = a[i];
    if (depth > 0)
        recursive(a, a + 1, depth - 1);
}

void distances(void)
{
    tick();
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        cells[i + near] = cells[i] + 1;
    for (int i = 0; i < 100; i++) /* expect: conditional far >= 100 */
        cells[i + far] = cells[i] + 1;
}

static void shift(int distance)
{
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        cells[i + distance] = cells[i] + 1;
}

void weak_shift(int distance) __attribute__((weak, alias("shift")));

void narrow_rows(int *a, int n, int stride)
{
    for (int i = 0; i < 9; i++) /* expect: sequential */
        for (int j = 0; j < n; j++)
            a[i * stride + j] = a[i * stride + j] * 3 + i;
}

void wide_rows(int *a, int n, int stride)
{
    for (int i = 0; i < 9; i++) /* expect: conditional stride >= n */
        for (int j = 0; j < n; j++)
            a[i * stride + j] = a[i * stride + j] * 3 + i;
}

void over_header(const struct header *header, double *out)
{
    for (int i = 0; i < 99; i++) /* expect: sequential */
        out[i] = (double)header->count;
}

void beside_header(const struct header *header, double *out)
{
    for (int i = 0; i < 99; i++) /* expect: parallel */
        out[i] = (double)header->count;
}

void callers(int *a, int n)
{
    weak_shift(1);
    narrow_rows(a, n, n - 1);
    wide_rows(a, n, n + 1);
    double *store = calloc(100, sizeof *store);
    over_header((struct header *)(store + 98), store);
    beside_header((struct header *)(store + 99), store);
    free(store);
}

void over_table(double **rows)
{
    for (int i = 0; i < 9; i++) /* expect: unknown unknown-pointer */
        rows[8][i] = 1;
}

void table_as_row(double **rows)
{
    rows[8] = (double *)rows;
    over_table(rows);
}
