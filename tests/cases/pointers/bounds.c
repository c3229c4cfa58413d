/* A call in a loop's bound. */
#include <stdlib.h>
#include <string.h>

typedef struct {
    int rows, columns;
    double *data;
} Matrix;

typedef struct Link {
    struct Link *next;
} Link;

static int count(const Matrix *matrix)
{
    return matrix->rows * matrix->columns;
}

static int total(const int *sizes, int parts)
{
    int sum = 0;
    for (int k = 0; k < parts; k++) /* expect: parallel reduction(+:sum) */
        sum += sizes[k];
    return sum;
}

static int length(const char *text)
{
    int size = 0;
    while (text[size])
        size++;
    return size;
}

static int links(const Link *link)
{
    int size = 0;
    for (; link; link = link->next) /* expect: sequential */
        size++;
    return size;
}

static int factorial(int n)
{
    return n < 2 ? 1 : n * factorial(n - 1);
}

static int calls;

static int counted(int n)
{
    return n + calls++;
}

int elsewhere(int n);
int promised(int n) __attribute__((const));

void accessor(Matrix *matrix)
{
    for (int i = 0; i < count(matrix); i++) /* expect: parallel */
        matrix->data[i] = 0;
}

void string(const char *restrict text, int *restrict codes)
{
    for (size_t i = 0; i < strlen(text); i++) /* expect: parallel */
        codes[i] = text[i];
    for (int i = 0; i < (int)strlen(text); i++) /* expect: parallel */
        codes[i] = text[i];
    for (int i = 0; i < length(text); i++) /* expect: parallel */
        codes[i] = text[i];
}

void string_may_overlap(const char *text, char *copy)
{
    for (int i = 0; i < length(text); i++) /* expect: conditional copy does not overlap text */
        copy[i] = text[i];
}

void with_loops(const int *sizes, int parts, const Link *list, double *restrict a)
{
    for (int i = 0; i < total(sizes, parts); i++) /* expect: parallel */
        a[i] = 0;
    for (int i = 0; i < factorial(parts); i++) /* expect: parallel */
        a[i] = 0;
    for (int i = 0; i <= promised(parts) - abs(parts); i++) /* expect: parallel */
        a[i] = 0;
    for (int i = 0; i < links(list); i++) /* expect: conditional another type */
        a[i] = 0;
    for (int i = 0; i < total(sizes, parts); i++) /* expect: sequential flow-dependence */
        a[i + 1] = a[i];
    for (int i = 0; i < parts; i++)                   /* expect: parallel */
        for (int j = 0; j < total(sizes, i) % 8; j++) /* expect: parallel */
            a[8 * i + j] = 0;
}

/* The body changes what the call reads, or the call changes something. */
void changing(char *text, int *sizes, int parts, Matrix *matrix, double *a)
{
    for (size_t i = 0; i < strlen(text); i++) /* expect: unknown */
        text[i + 1] = 0;
    for (int i = 0; i < length(text); i++) /* expect: unknown */
        text[i + 1] = 0;
    for (int i = 0; i < total(sizes, parts); i++) /* expect: unknown */
        sizes[i] = 0;
    for (int i = 0; i < total(sizes, parts); i++) /* expect: sequential bound-changes */
        parts = 1;
    for (int i = 0; i < count(matrix); i++) /* expect: sequential bound-changes */
        matrix->rows = 1;
    for (int i = 0; i < counted(parts); i++) /* expect: sequential side effect */
        a[i] = 0;
    for (int i = 0; i < elsewhere(parts); i++) /* expect: unknown */
        a[i] = 0;
    for (int i = 0; i < rand(); i++) /* expect: sequential side effect */
        a[i] = 0;
}
