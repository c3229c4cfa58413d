/* What is not modelled gives `unknown`, and builtins do not disturb the front end. */
#include <ctype.h>
#include <math.h>

double a[64];
int counter;
volatile int port;
_Thread_local int own;

extern double looked_up(int key) __attribute__((pure));
extern double computed(int key) __attribute__((const));

void builtins(const char *restrict text)
{
    for (int i = 0; i < 64; i++) /* expect: parallel */
        a[i] = isnan(a[i]) || __builtin_expect(i > 9, 0) ? INFINITY : __builtin_fabs(a[i]);
    for (int i = 0; i < 64; i++) /* expect: parallel */
        a[i] = isdigit(text[i]) ? toupper(text[i]) : computed(i);
    for (int i = 0; i < 64; i++) /* expect: unknown */
        a[i] = __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
    for (int i = 0; i < 64; i++) /* expect: unknown unsupported */
        a[i] = i ?: counter++;
    for (int i = 0; i < 64; i++) /* expect: unknown may read what the loop writes */
        a[i] = looked_up(i);
}

void special_storage(void)
{
    for (int i = 0; i < 64; i++) /* expect: unknown volatile */
        a[i] = port;
    for (int i = 0; i < 64; i++) /* expect: unknown thread-local */
        a[i] = own;
    for (int i = 0; i < 64; i++) /* expect: unknown inline assembly */
        __asm__ volatile("" ::: "memory");
}

void jump_into_loop(int skip)
{
    int i = 5;
    if (skip)
        goto inside;
    for (i = 0; i < 64; i++) { /* expect: unknown irregular-jump */
        a[i] = 1;
    inside:
        a[i] += 1;
    }
}

struct node {
    struct node *next;
    double value;
};

void linked_lists(struct node **heads)
{
    for (int i = 0; i < 64; i++) /* expect: unknown unknown-pointer */
        for (struct node *at = heads[i]; at; at = at->next)
            at->value = 0;
}

void effects_in_types(int n)
{
    for (int i = 0; i < 64; i++) /* expect: unknown unsupported */
        a[i] = sizeof(int[++n]);
    for (int i = 0; i < 64; i++) { /* expect: parallel linear(n:2) */
        double row[++n], (*rows)[2][++n] = 0;
        row[0] = n;
        a[i] = row[0] + !rows;
    }
    for (int i = 0; i < 64; i++) /* expect: parallel reduction(+:n) */
        a[i] = **(double(*)[++n]) & a[i];
}
