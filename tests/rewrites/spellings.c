/* Code that is not affine as a whole. */
#include <assert.h>
#include <stdio.h>

int table[1000];
int next(int);
void fill(int *);

int equivalent_respelled(int n, const int *to)
{
#ifndef REWRITTEN
    int result = 0;
    for (int i = 0; i < n; i++) {
        table[to[i]] += next(i);
        assert(i >= 0);
    }
    return result;
#else
    int i;
    int result;
    int kept;
    result = 0;
    for (i = 0; i <= n - 1; i += 1) {
        table[(to[i])] = (table[to[i]] + next(i));
        assert(0 <= i);
    }
    kept = result;
    return kept;
#endif
}

void open_other_bound(int n)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        next(i);
#else
    for (int i = 0; i <= n; i++)
        next(i);
#endif
}

void open_unsigned_bound(unsigned n)
{
#ifndef REWRITTEN
    for (unsigned i = 0; i < n; i++)
        next(0);
#else
    for (unsigned i = 0; i <= n - 1; i++)
        next(0);
#endif
}

void open_calls_swapped(void)
{
#ifndef REWRITTEN
    next(1);
    next(2);
#else
    next(2);
    next(1);
#endif
}

void open_other_text(int n)
{
#ifndef REWRITTEN
    printf("%d\n", n);
#else
    printf("%i\n", n);
#endif
}

void open_shared_counter(int n)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int i = 0; i < 2; i++)
            next(i);
#else
    int i;
    for (i = 0; i < n; i++)
        for (i = 0; i < 2; i++)
            next(i);
#endif
}

void open_length_taken_early(int n)
{
#ifndef REWRITTEN
    n = next(n);
    int own[n];
    fill(own);
#else
    int own[n];
    n = next(n);
    fill(own);
#endif
}

void equivalent_declaration_hoisted(int n)
{
#ifndef REWRITTEN
    if (next(0))
        return;
    int twice = 2 * n;
    next(twice);
#else
    int twice = 2 * n;
    if (next(0))
        return;
    next(twice);
#endif
}

void equivalent_between_calls(int n)
{
#ifndef REWRITTEN
    int k = 0;
    next(0);
    k = 0;
    for (int i = 0; i < n; i++) {
        table[k] = i;
        k += 2;
    }
    next(1);
#else
    int k = 0;
    next(0);
    for (int i = 0; i < n; i++)
        table[2 * i] = i;
    next(1);
#endif
}

void open_counter_needed_later(int n)
{
#ifndef REWRITTEN
    int k = 0;
    next(0);
    for (int i = 0; i < n; i++) {
        table[k] = i;
        k += 2;
    }
    next(k);
#else
    int k = 0;
    next(0);
    for (int i = 0; i < n; i++)
        table[k + 2 * i] = i;
    next(k);
#endif
}

void equivalent_within_time_loop(int n)
{
#ifndef REWRITTEN
    while (next(0)) {
        for (int i = 0; i < n; i++)
            table[i] += 1;
    }
#else
    while (next(0)) {
        for (int i = n - 1; i >= 0; i--)
            table[i] += 1;
    }
#endif
}

void open_moved_past_call(void)
{
#ifndef REWRITTEN
    table[0] = 1;
    next(0);
#else
    next(0);
    table[0] = 1;
#endif
}

void open_related_pointers(int n, int *p)
{
#ifndef REWRITTEN
    int *q = p + 1;
    next(0);
    for (int i = 0; i < n; i++)
        q[i] = p[i];
#else
    int *q = p + 1;
    next(0);
    for (int i = n - 1; i >= 0; i--)
        q[i] = p[i];
#endif
}

void open_printed_by_each_thread(void)
{
#ifndef REWRITTEN
    puts("begin");
#else
#pragma omp parallel
    puts("begin");
#endif
}
