/* A pointer that the file derives from another is not assumed to lie apart from it. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct buffer {
    float *all, *rest, *other;
};

void pause_here(void);
void keep(void *pointer);

float flat[2000], *window, *initial = flat + 3, *elsewhere, *front, *back, *shared_rows[10], *own_rows[10];

void through_integers(char *raw, uintptr_t step, char *other)
{
    char *aligned = (char *)(((uintptr_t)raw + 15) & ~(uintptr_t)15);
    char *rounded = (char *)(((uintptr_t)raw + step - 1) / step * step), *next = (char *)((intptr_t)raw + 1);
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        aligned[i] = raw[i];
    for (int i = 0; i < 100; i++) /* expect: parallel */
        aligned[i + 115] = raw[i];
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        rounded[i] = raw[i];
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        next[i] = raw[i];
    for (int i = 0; i < 100; i++) /* expect: conditional rounded does not overlap other */
        rounded[i] = other[i];
}

void across_a_call(float **place, float *given)
{
    *place = given + 1;
    pause_here();
    float *first = *place;
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        first[i] = given[i];
}

void set_up(struct buffer *buffer, float *all)
{
    window = flat + 63;
    buffer->all = all;
    buffer->rest = buffer->all + 1;
    buffer->other = malloc(400);
    float *swapped = front;
    front = back;
    back = swapped;
    for (int i = 0; i < 10; i++) { /* expect: parallel */
        shared_rows[i] = flat;
        own_rows[i] = flat + 10 * i;
    }
}

void in_another_function(struct buffer *mine, struct buffer *yours)
{
    for (int i = 0; i < 100; i++) /* expect: unknown window and flat may be given the same object */
        window[i] = flat[i];
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        initial[i] = window[i];
    for (int i = 0; i < 100; i++) /* expect: conditional elsewhere does not overlap flat */
        elsewhere[i] = flat[i];
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        mine->rest[i] = mine->all[i];
    for (int i = 0; i < 100; i++) /* expect: conditional mine->rest does not overlap yours->all */
        mine->rest[i] = yours->all[i];
    for (int i = 0; i < 100; i++) /* expect: conditional mine->other does not overlap mine->all */
        mine->other[i] = mine->all[i];
    for (int i = 0; i < 100; i++) /* expect: conditional front does not overlap back */
        front[i] = back[i + 1];
    for (int i = 0; i < 10; i++) /* expect: unknown the rows of shared_rows may be set to overlap */
        shared_rows[i][0] = i;
    for (int i = 0; i < 10; i++) /* expect: conditional the rows of own_rows do not overlap */
        own_rows[i][0] = i;
}

void close_rows(void)
{
    float *windows[10], *twice[2] = {flat, flat};
    for (int i = 0; i < 10; i++) /* expect: parallel */
        windows[i] = &flat[4 * i];
    for (int i = 0; i < 10; i++) /* expect: unknown may be set to overlap */
        windows[i][4] = windows[i][0];
    for (int i = 0; i < 10; i++) /* expect: conditional the rows of windows do not overlap */
        windows[i][3] = windows[i][0];
    for (int i = 0; i < 2; i++) /* expect: unknown may be set to overlap */
        twice[i][0] = i;
}

static float *skip(float *from, int count)
{
    return count > 0 ? skip(from + 1, count - 1) : from;
}

void by_other_ways(float *given, int count)
{
    float *skipped = skip(given, count), *copied, *source = given + 1;
    struct buffer designated = {.other = given + 2};
    memcpy((char *)&copied, (void *)&source, count);
    keep(&designated);
    for (int i = 0; i < 100; i++) /* expect: unknown */
        skipped[i] = given[i];
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        copied[i] = given[i];
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        designated.other[i] = given[i];
}

void overlapped(float *to, const float *from)
{
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        to[i] = from[i];
}

void in_place(float *to, const float *from)
{
    for (int i = 0; i < 100; i++) /* expect: conditional to does not overlap from */
        to[i] = from[i];
}

void shifted(int distance)
{
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        flat[i + distance] = flat[i];
}

void strided(int stride)
{
    for (int i = 0; i < 100; i++) /* expect: conditional stride */
        flat[i * stride] = i;
}

float *fresh(void);

void replaced_by_copy(struct buffer *buffer, int width, int height)
{
    float *copy = fresh();
    strided(width * height);
    in_place(copy, buffer->other);
    buffer->other = copy;
}

void passes_on(float *to, const float *from)
{
    overlapped(to, from);
}

void public_callers(void)
{
    passes_on(flat + 1, flat);
    in_place(flat, flat);
    shifted(1);
}
