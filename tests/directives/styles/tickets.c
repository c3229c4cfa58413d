void drawn(int *restrict queue, const int *restrict wanted, int n)
{
    int tail = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional `tail` */
        if (wanted[i]) {
            int at;
#pragma omp atomic capture
            at = tail++;
            queue[at] = i;
        }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional tail` */
        for (int j = 0; j < wanted[i]; j++) {
            int at = __sync_fetch_and_add(&tail, 2);
            queue[at] = i;
            queue[at + 1] = j;
        }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional `tail` */
        int at, count = wanted[i];
        if (count <= 0)
            continue;
#pragma omp critical
        {
            at = tail;
            tail += count;
        }
        for (int j = 0; j < count; j++)
            queue[at + j] = i;
    }
}

void misdrawn(int *restrict queue, const int *restrict wanted, int n)
{
    int tail = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        int at = __sync_fetch_and_add(&tail, 1);
        queue[at] = queue[at + 1] = i;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        int at;
#pragma omp atomic read
        at = tail;
#pragma omp atomic
        tail++;
        queue[at] = i;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        queue[__sync_fetch_and_add(&tail, 1)] = i;
        if (wanted[i])
            __sync_fetch_and_sub(&tail, 1);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        queue[__sync_fetch_and_add(&tail, wanted[i])] = i;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        queue[tail++] = i;
#pragma omp parallel
    {
#pragma omp atomic write
        tail = 0;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            queue[__sync_fetch_and_add(&tail, 1)] = i;
    }
}

void lists(int *restrict degree, const int *restrict next, const int *restrict target, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        for (int edge = next[i]; edge >= 0; edge = next[edge])
            __sync_fetch_and_add(&degree[target[edge]], 1);
#pragma omp parallel for
    for (int i = 1; i < n; i++) { /* expect: unproven */
        while (!__sync_fetch_and_add(&degree[2 * i - 2], 0))
            ;
        degree[2 * i + 1] = degree[2 * i - 1];
        __sync_fetch_and_add(&degree[2 * i], 1);
    }
}

struct node {
    int next, weight;
};

void pools(int *restrict sums, struct node *pool, struct node *other, const int *restrict heads, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        for (const struct node *at = pool + heads[i]; at != pool; at = pool + at->next)
            sums[i] += at->weight;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        for (struct node *at = pool + heads[i]; at != pool; at = pool + at->next)
            at->weight++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        for (const struct node *at = other + heads[i]; at != pool; at = pool + at->next)
            pool[i].weight += at->weight;
}

void claims(void **restrict owners, void *owner, const int *restrict at, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional order */
        __sync_bool_compare_and_swap(&owners[at[i]], (void *)0, owner);
}
