/* Logging, error paths, old definitions and jumps in callees. */
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int errors;
void show_stack(void);

static void write_list(const char *format, va_list list)
{
    (void)vfprintf(stderr, format, list);
}

static void log_line(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    write_list(format, list);
    va_end(list);
}

static void log_buffered(const char *format, ...)
{
    static char line[80];
    va_list list;
    va_start(list, format);
    (void)vsnprintf(line, sizeof line, format, list);
    va_end(list);
    puts(line);
}

static void clear_all(int count, ...)
{
    va_list list;
    va_start(list, count);
    for (int k = 0; k < count; k++)
        *va_arg(list, double *) = 0;
    va_end(list);
}

static int second_of(int unused, ...)
{
    va_list list;
    va_list copy;
    va_start(list, unused);
    (void)va_arg(list, int);
    va_copy(copy, list);
    int second = va_arg(copy, int);
    va_end(copy);
    va_end(list);
    return second;
}

void variadic(double *restrict a, double *restrict b, int n)
{
    int written = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional the order of its output */
        log_line("%s %d %f\n", "at", i, a[i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        log_line("%d%n\n", i, &written);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        log_buffered("%d\n", i);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        clear_all(2, &a[i], &b[i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        clear_all(2, &a[i], &b[0]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        a[second_of(0, 1, i)] = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        a[second_of(0, i, 1)] = i;
}

static void die(const char *text)
{
    errors++;
    log_buffered("%s", text);
    show_stack();
    exit(1);
}

static void may_die(int is_fatal)
{
    errors++;
    if (!is_fatal)
        return;
    exit(1);
}

static void *get_memory(size_t size, int place)
{
    void *block = NULL;
    if (size == 0)
        return NULL;
    switch (place) {
    case 0:
        block = malloc(size);
        break;
    default:
        errors++;
    }
    if (!block)
        errors |= 2;
    return block;
}

static int with_cleanup(double *out, int n)
{
    int status = -1;
    double *first = malloc(n * sizeof *first);
    if (!first)
        goto done;
    int tries = 0;
again:
    first[0] = tries;
    int is_good = first[0] > *out;
    if (is_good)
        goto keep;
    tries++;
keep:
    if (!is_good && tries < 3)
        goto again;
    *out = first[0];
    status = is_good;
done:
    free(first);
    return status;
}

static int thread_number(void)
{
    return omp_get_thread_num();
}

void error_paths(double *a, int n, int size)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional it does not end the program */
        if (a[i] < 0)
            die("negative");
        a[i] = 1;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race errors */
        may_die(a[i] < 0);
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional no allocation fails */
        double *own = get_memory(size * sizeof *own, 0);
        own[0] = i;
        free(own);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        free(get_memory(8, 1));
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race */
        double *own = malloc(8);
        if (!own)
            errors++;
        free(own);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        with_cleanup(&a[i], size);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        with_cleanup(&a[i / 2], size);
#pragma omp parallel /* finds: nothing */
    a[thread_number()] = 0;
}
