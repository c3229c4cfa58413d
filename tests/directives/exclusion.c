/* critical, atomic, locks and ordered. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define N 64

int u[N], r[N], bins[8], total, length, list[N];
omp_lock_t locks[8], lock, other;
struct {
    int count;
    double sum;
} tally;

void take_mutex(void);
void drop_mutex(void);

static void add(int value)
{
#pragma omp atomic
    total += value;
}

void commuting(void)
{
    int most = 0, t;
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
        add(u[i]);
#pragma omp atomic
        bins[u[i] & 7]++;
#pragma omp critical
        {
            t = u[i] * 2;
            tally.count++;
            tally.sum += t;
            if (u[i] > most)
                most = u[i];
        }
    }
    r[0] = most;
}

void mixed_kinds(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race ineffective-lock */
        add(1);
#pragma omp critical
        total += u[i];
    }
#pragma omp parallel for
    for (int i = 0; i < N - 1; i++) { /* expect: race ineffective-lock */
#pragma omp atomic
        r[i] += r[i + 1];
    }
}

void order_matters(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race order-dependence */
#pragma omp critical
        total = total * 3 + u[i];
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race order-dependence */
#pragma omp atomic write
        total = u[i];
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race order-dependence */
#pragma omp atomic
        total += u[i];
#pragma omp atomic
        total *= 3;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race order-dependence */
        int before;
#pragma omp atomic capture
        {
            before = total;
            total += u[i];
        }
        r[i] = before;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
        if (u[i] < 0) {
#pragma omp atomic write
            total = -1;
        }
    }
}

void any_order(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: conditional the order in which iterations use */
#pragma omp critical
        list[length++] = i;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: conditional the order of its output */
        printf("%d\n", u[i]);
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race unsafe-call */
        r[i] = rand();          // NOLINT
}

void look_before_locking(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race ineffective-lock */
        if (u[i] > total) {
#pragma omp critical
            total = u[i];
        }
}

void lock_tables(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
        int bin = u[i] & 7;
        omp_set_lock(&locks[bin]);
        bins[bin]++;
        omp_unset_lock(&locks[bin]);
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race ineffective-lock */
        omp_set_lock(&locks[i % 8]);
        total += u[i];
        omp_unset_lock(&locks[i % 8]);
    }
}

void lock_reach(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race ineffective-lock */
        omp_set_lock(&lock);
        int seen = total;
        omp_unset_lock(&lock);
        total = seen + u[i];
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race order-dependence */
        omp_set_lock(&lock);
        int seen = total;
        omp_unset_lock(&lock);
        omp_set_lock(&lock);
        total = seen + u[i];
        omp_unset_lock(&lock);
    }
#pragma omp parallel for firstprivate(lock)
    for (int i = 0; i < N; i++) { /* expect: race ineffective-lock */
        omp_set_lock(&lock);
        total += u[i];
        omp_unset_lock(&lock);
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
        omp_set_lock(&lock);
        if (u[i] < 0) {
            omp_unset_lock(&lock);
            continue;
        }
        total += u[i];
        omp_unset_lock(&lock);
    }
    omp_set_lock(&other);
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race missing-reduction */
        total += u[i];
    omp_unset_lock(&other);
}

void unseen_lock(void)
{
    int count = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: unproven unknown-call */
        take_mutex();
        count++;
        drop_mutex();
    }
    total = count;
}

void ordered_blocks(void)
{
#pragma omp parallel for ordered
    for (int i = 1; i < N; i++) { /* expect: safe */
        r[i] = u[i];
#pragma omp ordered
        printf("%d\n", r[i] - r[i - 1]);
    }
#pragma omp parallel for ordered
    for (int i = 1; i < N; i++) { /* expect: race loop-carried-dependence */
        int before = r[i - 1];
#pragma omp ordered
        r[i] = before + u[i];
    }
#pragma omp parallel for ordered(1)
    for (int i = 1; i < N; i++) { /* expect: safe */
#pragma omp ordered depend(sink : i - 1)
        r[i] = r[i - 1] + u[i];
#pragma omp ordered depend(source)
    }
}

void across_teams(void)
{
    int s = 0;
#pragma omp target teams distribute parallel for map(tofrom : s)
    for (int i = 0; i < N; i++) { /* expect: race do not reach across teams */
#pragma omp critical
        s += i;
    }
#pragma omp target teams distribute parallel for map(tofrom : s) num_teams(1)
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp critical
        s += i;
    }
#pragma omp target teams distribute parallel for map(tofrom : s)
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp atomic
        s += i;
    }
    total = s;
}
