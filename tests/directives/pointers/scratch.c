/* Buffers that a table holds for each thread. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double *buffer;
    int *marks;
    double sum;
    double fixed[8];
} Work;

typedef struct {
    Work **scratch;
    int size;
} Context;

static double smooth(double *buffer, const double *row, int m)
{
    double sum = 0;
    for (int j = 0; j < m; j++)
        buffer[j] = row[j] * 2;
    for (int j = 0; j < m; j++)
        sum += buffer[m - 1 - j];
    return sum;
}

static double *own_buffer(const Context *context)
{
    return context->scratch[omp_get_thread_num()]->buffer;
}

void member_in_region(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel
    {
        double *buffer = work[omp_get_thread_num()].buffer;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
            out[i] = smooth(buffer, in + i * m, m);
    }
}

void row_in_region(int n, int m, double **buffers, const double *in, double *out)
{
#pragma omp parallel
    {
        int me = omp_get_thread_num();
        double *buffer = buffers[me];
        memset(buffer, 0, sizeof(double) * (size_t)m);
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
            out[i] = smooth(buffer, in + i * m, m);
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
            out[i] += smooth(buffers[me], in + i * m, m);
    }
}

void chain_in_region(int n, Context *context, const double *in, double *out)
{
#pragma omp parallel
    {
        Work *own = context->scratch[omp_get_thread_num()];
        double *buffer = own->buffer;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
            out[i] = smooth(buffer, in + i, context->size) + smooth(own->fixed, in + i, 8);
    }
}

void taken_in_loop(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
        out[i] = smooth(work[omp_get_thread_num()].buffer, in + i * m, m);
}

void taken_by_callee(int n, Context *context, const double *in, double *out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
        out[i] = smooth(own_buffer(context), in + i, context->size);
}

void any_subscripts(int n, Work *work, const int *bin)
{
#pragma omp parallel
    {
        Work *own = &work[omp_get_thread_num()];
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: conditional do not overlap each other */
            own->marks[bin[i]]++;
            own->sum += i;
        }
    }
}

void within_rounds(int rounds, int n, int m, Work *work, double *a, double *b)
{
#pragma omp parallel
    {
        double *buffer = work[omp_get_thread_num()].buffer;
        for (int round = 0; round < rounds; round++) {
#pragma omp for
            for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
                b[i] = smooth(buffer, a + i, m);
#pragma omp for
            for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
                a[i] = smooth(buffer, b + i, m);
        }
    }
}

void orphaned(int n, int m, Work *work, const double *in, double *out)
{
    double *buffer = work[omp_get_thread_num()].buffer;
#pragma omp for
    for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
        out[i] = smooth(buffer, in + i * m, m);
}

static void shared_out(int n, int m, double *buffer, const double *in, double *out)
{
#pragma omp for
    for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
        out[i] = smooth(buffer, in + i * m, m);
}

void hands_buffer_on(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel
    shared_out(n, m, work[omp_get_thread_num()].buffer, in, out);
}

void allocated_before(int n, int m, const double *in, double *out)
{
    int threads = omp_get_max_threads();
    Work *work = malloc(sizeof *work * (size_t)threads);
    for (int t = 0; t < threads; t++)
        work[t].buffer = malloc(sizeof(double) * (size_t)m);
#pragma omp parallel
    {
        double *buffer = work[omp_get_thread_num()].buffer;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional */
            out[i] = smooth(buffer, in + i * m, m);
    }
}

void chosen_or_null(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel
    {
        double *buffer = work ? work[omp_get_thread_num()].buffer : NULL;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional do not overlap each other */
            out[i] = buffer ? smooth(buffer, in + i * m, m) : 0;
    }
}

/* Twins whose threads share a buffer. */

void first_for_all(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel
    {
        double *buffer = work[0].buffer;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race */
            out[i] = smooth(buffer, in + i * m, m);
    }
}

void two_for_all(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel
    {
        double *buffer = work[omp_get_thread_num() % 2].buffer;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race */
            out[i] = smooth(buffer, in + i * m, m);
    }
}

void number_from_outside(int n, int m, Work *work, const double *in, double *out)
{
    int me = omp_get_thread_num();
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        out[i] = smooth(work[me].buffer, in + i * m, m);
}

void neighbours(int n, Work *work, const double *in, double *out)
{
#pragma omp parallel
    {
        int me = omp_get_thread_num();
        double *own = work[me].buffer, *next = work[me + 1].buffer;
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: race */
            own[0] = in[i];
            out[i] = next[0];
        }
    }
}

void given_one_buffer(int n, int m, const double *in, double *out)
{
    double *buffers[64], *only = malloc(sizeof(double) * (size_t)m);
    for (int t = 0; t < 64; t++)
        buffers[t] = only;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        out[i] = smooth(buffers[omp_get_thread_num()], in + i * m, m);
}

typedef struct {
    double *space;
} Lender;

void copied_records(int n, int m, Lender model, Lender *lenders, const double *in, double *out)
{
    for (int t = 0; t < omp_get_max_threads(); t++)
        lenders[t] = model;
#pragma omp parallel
    {
        double *buffer = lenders[omp_get_thread_num()].space;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            out[i] = smooth(buffer, in + i * m, m);
    }
}

typedef struct {
    double *pool;
} Pooled;

void pool_init(Pooled *all, int threads, int m)
{
    double *pool = malloc(sizeof(double) * (size_t)m);
    for (int t = 0; t < threads; t++)
        all[t].pool = pool;
}

void pooled_elsewhere(int n, int m, Pooled *all, const double *in, double *out)
{
#pragma omp parallel
    {
        double *buffer = all[omp_get_thread_num()].pool;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            out[i] = smooth(buffer, in + i * m, m);
    }
}

/* What an iteration leaves in the buffer reaches whichever the thread runs next. */
void carried(int n, Work *work, const double *in, double *out)
{
#pragma omp parallel
    {
        double *buffer = work[omp_get_thread_num()].buffer;
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            out[i] = buffer[0];
            buffer[0] = in[i];
        }
    }
}

void carried_in_slot(int n, double *last, const double *in, double *out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
        out[i] = last[omp_get_thread_num()];
        last[omp_get_thread_num()] = in[i];
    }
}

void partly_set(int n, int m, Work *work, const double *in, double *out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional which thread's `buffer[3]` an iteration finds */
        double *buffer = work[omp_get_thread_num()].buffer;
        for (int j = 0; j < m; j++)
            buffer[j] = in[i];
        out[i] = buffer[3];
    }
}

typedef struct {
    double *area, *half, *alias;
} Shares;

void share_badly(Shares *shares, const Shares *model, double *pool, int threads, int m)
{
    for (int t = 0; t < threads; t++) {
        shares[t].area = model->alias;
        shares[t].half = pool + t / 2 * m;
    }
    shares[0].alias = malloc(sizeof(double) * (size_t)m);
    shares[1].alias = shares[0].alias;
}

void shared_badly(int n, int m, Shares *shares, const double *in, double *out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven may be set to overlap */
        out[i] = smooth(shares[omp_get_thread_num()].area, in + i * m, m);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven may be set to overlap */
        out[i] = smooth(shares[omp_get_thread_num()].half, in + i * m, m);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven may be set to overlap */
        out[i] = smooth(shares[omp_get_thread_num()].alias, in + i * m, m);
}

/* The barrier shows each thread what the others have put in their buffers. */
void index_from_neighbour(Work *work, double *out)
{
#pragma omp parallel /* finds: unproven-directive */
    {
        int me = omp_get_thread_num();
        const int *first = work[0].marks;
        int before = first[0];
        work[me + 1].marks[0] = 0;
#pragma omp barrier
#pragma omp master
        work[me].marks[0] = 1;
#pragma omp barrier
        out[me * (1 + before - first[0])] = 1;
    }
}
