/* Each marked loop runs, and `observed:` says what its trace must show. */
#include <alloca.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(i, n) for (int i = 0; i < (n); i++)

enum { N = 16 };

static double a[N + 1], b[N + 1], grid[N][N], total;
static int same[N], distinct[N], counter;
static jmp_buf escape;

static void elements(void)
{
    for (int i = 0; i < N; i++) /* observed: independent */
        a[distinct[i]] = b[i];
    for (int i = 1; i < N; i++) /* observed: dependent i=2 read `a[i - 1]`, which i=1 had written as `a[i]` */
        a[i] = a[i - 1];
    for (int i = 0; i < N; i++) /* observed: dependent i=1 wrote `a[i]`, which i=0 had read as `a[i + 1]` */
        a[i] = a[i] + a[i + 1];
    for (int i = 1; i < N; i++)     /* observed: dependent */
        for (int j = 0; j < N; j++) /* observed: independent */
            grid[i][j] = grid[i - 1][j];
    for (int i = 0; i < N; i++)     /* observed: independent */
        for (int j = 1; j < N; j++) /* observed: dependent */
            grid[i][j] = grid[i][j - 1];
    EACH(i, N) /* observed: dependent */
    a[i + 1] = a[i];
    for (int i = 0; i < 1; i++) /* observed: nothing */
        a[i] = 0;
}

/* Only the first iteration of each loop reads what the last one writes. */
static void reads_at_many_depths(void)
{
    for (int i = 0; i < 2; i++)                 /* observed: dependent */
        for (int j = 0; j < 2; j++)             /* observed: dependent */
            for (int k = 0; k < 2; k++)         /* observed: dependent */
                for (int l = 0; l < 2; l++)     /* observed: dependent */
                    for (int m = 0; m < 2; m++) /* observed: dependent */
                        if (i + j + k + l + m == 5)
                            b[0] = 1;
                        else if (b[0] > 9)
                            abort();
}

static void add_to(double *sum, double value)
{
    *sum += value;
}

static void scalars(register int n)
{
    double sum = 0, last = 0, most = 0, t;
    register int at = 0;
    for (int i = 0; i < n; i++) { /* observed: independent */
        t = a[i];
        sum = sum + t - 1;
        total += t;
        if (t > most)
            most = t;
        b[at++] = t;
    }
    for (int i = 0; i < n; i++) { /* observed: dependent `last` */
        b[i] = last;
        last = a[i];
    }
    for (int i = 0; i < n; i++) { /* observed: dependent `total` */
        total += a[i];
        b[i] = total;
    }
    for (int i = 0; i < n; i++) { /* observed: dependent */
        sum += a[i];
        sum *= 0.5;
    }
    at = 0;
    for (int i = 0; i < 5; i++) /* observed: dependent `at` */
        for (int j = 0; j < i; j++)
            b[at++] = 0;
    at = 0;
    for (int i = 0; i < n; i++) /* observed: dependent `at` */
        if (i % 2)
            b[at++] = 0;
    for (int i = 1; i < n; i *= 2) /* observed: dependent */
        b[i] = 0;
    for (counter = 0; counter < n; counter++) /* observed: independent */
        b[counter] = 0;
    for (int i = 0; i < n; i++) /* observed: independent */
        add_to(&sum, a[i]);
}

static void count_up(void)
{
    counter++;
}

static double own_frame(int i)
{
    double local[2], *through = local;
    through[0] = i;
    return local[0];
}

static void arrays(int *bins, int *alias)
{
    int scratch[2], kept[N], hidden[1] = {0}, *pointer = hidden, *dynamic = alloca(sizeof(int));
    for (int i = 0; i < N; i++) { /* observed: independent */
        int own[2], *through = own;
        scratch[0] = through[0] = i;
        b[i] = scratch[0] + own[0] + own_frame(i);
    }
    b[0] = scratch[0];
    for (int i = 0; i < N; i++) /* observed: dependent */
        kept[i / 2] = i;
    b[0] = kept[0];
    for (int i = 0; i < N; i++) /* observed: independent */
        bins[same[i]] += 1;
    for (int i = 0; i < N; i++) { /* observed: dependent */
        bins[i] += 1;
        alias[0] += 1;
    }
    for (int i = 0; i < N; i++) /* observed: dependent i=1 wrote `bins[same[i]]` */
        bins[same[i]] = i;
    for (int i = 0; i < N; i++) /* observed: dependent */
        *pointer = *pointer * 2 + 1;
    for (int i = 0; i < N; i++) /* observed: dependent */
        *dynamic = i;
    for (int i = 0; i < N; i++) /* observed: dependent `counter` */
        count_up();
}

static void library(void)
{
    static struct {
        char bytes[N];
        double wide[4];
    } records[N];
    void (*release)(void *) = free;
    for (int i = 0; i < N; i++) { /* observed: independent */
        char *block = malloc(40);
        memset(block, 'x', 39);
        block[39] = '\0';
        records[0].bytes[i] = (char)strlen(block);
        release(block);
    }
    for (int i = 1; i < N; i++) /* observed: dependent memcpy */
        memcpy(&a[i], &a[i - 1], sizeof *a);
    for (int i = 1; i < N; i++) /* observed: dependent */
        records[i] = records[i - 1];
    char *shared = calloc(1, 1);
    for (int i = 0; i < 2; i++) /* observed: dependent free */
        if (i == 0)
            b[0] = *shared;
        else
            free(shared);
    for (int i = 0; i < 2; i++) /* observed: dependent printf */
        printf("%d\n", i);
    for (int i = 0; i < 2; i++) /* observed: dependent rand */
        b[i] = rand();
    for (int i = 0; i < 2; i++) /* observed: unseen getenv */
        b[i] = getenv("NONE") != NULL;
}

static int leaves(int depth)
{
    int count = depth == 0, parts[2];
    for (int i = 0; depth > 0 && i < 2; i++) { /* observed: independent */
        parts[i] = leaves(depth - 1);
        count += parts[i];
    }
    return count;
}

static void thrower(void)
{
    for (int i = 0; i < N; i++) { /* observed: independent */
        a[i] = i;
        if (i == 3)
            longjmp(escape, 1);
    }
}

static void jumps(int start)
{
    if (!setjmp(escape))
        thrower();
    b[0] = a[0];
    for (int i = 0; i < N; i++) { /* observed: independent */
        if (i == 3)
            break;
        a[i] = i;
    }
    b[0] = a[0];
    for (int i = 0; i < N; i++) /* observed: independent */
        if (i == 3)
            goto done;
        else
            a[i] = i;
done:
    b[0] = a[0];
    int i = 0;
    if (start)
        goto inside;
    for (; i < N; i++) { /* observed: nothing */
    inside:
        a[i] = i;
    }
}

/* Long enough that the clock is numbered anew. */
static void long_run(void)
{
    for (int i = 0; i < 300000; i++) { /* observed: dependent i=299999 read `b[1]`, which i=7 had written */
        if (i == 7)
            b[1] = 1;
        if (i == 299999)
            b[2] = b[1];
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        distinct[i] = N - 1 - i;
    int *bins = calloc(N, sizeof *bins);
    elements();
    reads_at_many_depths();
    scalars(N);
    arrays(bins, bins + 5);
    library();
    printf("%d leaves\n", leaves(12));
    jumps(1);
    long_run();
    free(bins);
    for (int i = 0; i < N; i++) { /* observed: independent */
        a[i] = i;
        if (i == 3)
            exit(3);
    }
}
