/* Teams that several POSIX threads start, and whose threads pick static buffers by their numbers. */
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>

static double slots[64], sets[2][64], *rows[64];
static atomic_int next_set;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void *at_once(void *out)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race data-race */
        slots[omp_get_thread_num()] = i;
        ((int *)out)[i] = (int)slots[omp_get_thread_num()];
    }
    return out;
}

static void *through_a_table(void *out)
{
#pragma omp parallel /* finds: data-race */
    rows[omp_get_thread_num()][0] = 1;
    return out;
}

static void *joined_each_time(void *out)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven */
        slots[omp_get_thread_num()] = i;
    return out;
}

static void *started_once(void *out)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven */
        slots[omp_get_thread_num()] = i;
    return out;
}

static void fill_slots(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven */
        slots[omp_get_thread_num()] = i;
}

static void *in_turn(void *out)
{
    pthread_mutex_lock(&turn);
    fill_slots();
    pthread_mutex_unlock(&turn);
    return out;
}

static void *with_a_given_set(void *set)
{
    int own = *(int *)set;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven */
        sets[own][omp_get_thread_num()] = i;
    return set;
}

static void *with_a_claimed_set(void *out)
{
    int own = atomic_fetch_add(&next_set, 1);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        sets[own][omp_get_thread_num()] = i;
    return out;
}

void start(pthread_t *ids, int **data)
{
    for (int i = 0; i < 2; i++)
        pthread_create(&ids[i], NULL, at_once, data[i]);
    pthread_create(&ids[0], NULL, through_a_table, data[0]);
    pthread_create(&ids[1], NULL, through_a_table, data[1]);
    for (int i = 0; i < 2; i++) {
        pthread_create(&ids[i], NULL, joined_each_time, data[i]);
        pthread_join(ids[i], NULL);
    }
    for (int i = 0; i < 1; i++)
        pthread_create(&ids[i], NULL, started_once, data[i]);
    for (int i = 0; i < 2; i++)
        pthread_create(&ids[i], NULL, in_turn, data[i]);
    for (int i = 0; i < 2; i++)
        pthread_create(&ids[i], NULL, with_a_given_set, data[i]);
    for (int i = 0; i < 2; i++)
        pthread_create(&ids[i], NULL, with_a_claimed_set, data[i]);
}
