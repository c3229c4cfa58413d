/* Faults that leave the result as it is give no error. */
enum { N = 8 };
unsigned key[N], last;

unsigned negated_twice(unsigned s)
{
#pragma omp parallel for schedule(static, 2) reduction(+ : s)
    for (int i = 0; i < N; i++) /* expect: unproven */
        s = 7 - s + key[i];
#pragma omp parallel for schedule(static, 3) reduction(+ : s)
    for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
        s = 7 - s + key[i];
    return s;
}

unsigned miscounted(void)
{
    unsigned all = 1, count = 0;
#pragma omp parallel for reduction(&& : all)
    for (signed char c = 0; c < 100; c += 50) /* expect: unproven */
        all = all && c / 25 + 4 != 1;
#pragma omp parallel for reduction(+ : count)
    for (signed char c = 0; c < 100; c += 50) /* expect: race */
        count++;
    return all + count;
}

void lanes(unsigned value)
{
#pragma omp simd
    for (int i = 0; i < N; i++) /* expect: unproven */
        last = value;
#pragma omp simd
    for (int i = 0; i < N; i++) /* expect: race */
        last = key[i];
}

struct pair {
    int x, y;
} pairs[N];

void copied_in_place(void)
{
#pragma omp parallel for
    for (signed char c = 0; c < 100; c += 50) /* expect: unproven */
        pairs[c / 50] = pairs[c / 50];
}

void first_guided_chunk(void)
{
#pragma omp parallel for schedule(guided, 2)
    for (int i = 0; i < N; i++) /* expect: unproven */
        if (i < 2)
            last = 3 * last + key[i];
#pragma omp parallel for schedule(guided, 2)
    for (int i = 0; i < N; i++) /* expect: race */
        if (i < 3)
            last = 3 * last + key[i];
}
