/* What `depend` orders (OpenMP 5.2, 15.9.5). */
int a[64], b[64], x, y;

void kinds(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task depend(out : x)
        x = 1;
#pragma omp task depend(in : x)
        a[0] = x;
#pragma omp task depend(in : x)
        a[1] = x;
#pragma omp task depend(inout : x)
        x = 2;
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task depend(in : x)
        x++;
#pragma omp task depend(in : x)
        y = x;
    }
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task depend(mutexinoutset : x)
        x += 1;
#pragma omp task depend(mutexinoutset : x)
        x += 2;
#pragma omp task depend(in : x)
        y = x;
    }
}

void through_a_third_task(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task depend(out : a[0])
        x = 1;
#pragma omp task depend(in : a[0]) depend(out : a[1])
        y = 1;
#pragma omp task depend(in : a[1])
        x = 2;
    }
}

void only_siblings(void)
{
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task
        {
#pragma omp task depend(out : x)
            x = 1;
        }
#pragma omp task depend(in : x)
        y = x;
    }
}

void elements(int n)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    for (int i = 1; i < n; i++) {
#pragma omp task depend(in : a[i - 1]) depend(out : a[i])
        a[i] = a[i - 1];
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    for (int i = 2; i < n; i++) {
#pragma omp task depend(in : a[i - 2]) depend(out : a[i])
        a[i] = a[i - 1];
    }
}

void iterators(int n)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
        for (int i = 0; i < n; i++) {
#pragma omp task depend(out : a[i])
            a[i] = i;
        }
#pragma omp task depend(iterator(j = 0 : n), in : a[j])
        for (int i = 0; i < n; i++)
            b[i] = a[i];
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
        for (int i = 0; i < n; i++) {
#pragma omp task depend(out : a[i])
            a[i] = i;
        }
#pragma omp task depend(iterator(j = 1 : n), in : a[j])
        for (int i = 0; i < n; i++)
            b[i] = a[i];
    }
}

static double tiles[8][8][16];

static void factor(double *own)
{
    for (int i = 0; i < 16; i++)
        own[i] /= 2;
}

static void update(const double *left, const double *right, double *own)
{
    for (int i = 0; i < 16; i++)
        own[i] -= left[i] * right[15 - i];
}

void factorisation(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    for (int k = 0; k < 8; k++) {
#pragma omp task depend(inout : tiles[k][k][0 : 16])
        factor(tiles[k][k]);
        for (int i = k + 1; i < 8; i++) {
#pragma omp task depend(in : tiles[k][k][0 : 16]) depend(inout : tiles[i][k][0 : 16])
            update(tiles[k][k], tiles[k][k], tiles[i][k]);
        }
        for (int i = k + 1; i < 8; i++) {
#pragma omp task depend(in : tiles[i][k][0 : 16]) depend(inout : tiles[i][i][0 : 16])
            update(tiles[i][k], tiles[i][k], tiles[i][i]);
        }
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    for (int k = 0; k < 8; k++) {
#pragma omp task depend(inout : tiles[k][k][0 : 16])
        factor(tiles[k][k]);
        for (int i = k + 1; i < 8; i++) {
#pragma omp task depend(inout : tiles[i][k][0 : 16])
            update(tiles[k][k], tiles[k][k], tiles[i][k]);
        }
    }
}

#ifndef SHIFT /* GCC 12 lacks these */
void sets_and_all_memory(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task depend(inoutset : x)
        a[0] = 1;
#pragma omp task depend(in : x) depend(out : y)
        y = a[0];
#pragma omp task depend(inout : omp_all_memory)
        y++;
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task depend(inoutset : x)
        x += 1;
#pragma omp task depend(inoutset : x)
        x += 2;
    }
}
#endif
