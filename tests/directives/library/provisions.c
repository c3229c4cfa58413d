/* What a construct needs must have been provided: a lock, the memory of a section, the whole team. */
#include <omp.h>
#include <stdlib.h>

omp_lock_t early, late;
int count, cells[8][8];

void blank_block(void)
{
    omp_lock_t *lock = malloc(sizeof *lock);
#pragma omp parallel for
    for (int i = 0; i < 99; i++) { /* expect: unproven */
        omp_set_lock(lock);
        count++;
        omp_unset_lock(lock);
    }
    free(lock);
}

void initialised_block(void)
{
    omp_lock_t *locks = malloc(4 * sizeof *locks);
    for (int i = 0; i < 4; i++)
        omp_init_lock(&locks[i]);
#pragma omp parallel for
    for (int i = 0; i < 99; i++) { /* expect: safe */
        omp_set_lock(&locks[1]);
        count++;
        omp_unset_lock(&locks[1]);
    }
    free(locks);
}

void sections_of_a_block(void)
{
    int *p = calloc(8, sizeof *p);
#pragma omp target teams distribute parallel for map(p[0 : 16])
    for (int i = 0; i < 8; i++) /* expect: unproven */
        p[i] = i;
#pragma omp target teams distribute parallel for map(p[0 : 8])
    for (int i = 0; i < 8; i++) /* expect: safe */
        p[i] = i;
    free(p);
}

void given_too_little(int *p, int n)
{
#pragma omp target teams distribute parallel for map(p[0 : n])
    for (int i = 0; i < n; i++) /* expect: unproven */
        p[i] = i;
}

void given_enough(int *p, int n)
{
#pragma omp target teams distribute parallel for map(p[0 : n])
    for (int i = 0; i < n; i++) /* expect: safe */
        p[i] = i;
}

void first_ticket_only(void)
{
#pragma omp parallel
    {
        int ticket;
#pragma omp atomic capture
        ticket = count++;
        if (ticket == 0) {
#pragma omp for
            for (int i = 0; i < 8; i++) /* expect: unproven */
                cells[0][i] = 1;
        }
    }
}

void fill_row(int row)
{
#pragma omp for
    for (int i = 0; i < 8; i++) /* expect: unproven */
        cells[row][i] = 1;
}

void no_lock(void)
{
#pragma omp parallel for
    for (int i = 0; i < 99; i++) /* expect: race */
        count++;
}

int main(void)
{
    omp_init_lock(&early);
#pragma omp parallel for
    for (int i = 0; i < 99; i++) { /* expect: unproven */
        omp_set_lock(&late);
        count++;
        omp_unset_lock(&late);
    }
    omp_init_lock(&late);
#pragma omp parallel for
    for (int i = 0; i < 99; i++) { /* expect: safe */
        omp_set_lock(&late);
        count++;
        omp_unset_lock(&late);
    }
    int few[9];
    given_too_little(few, 20);
    given_enough(few, 9);
#pragma omp parallel num_threads(8)
    fill_row(omp_get_thread_num());
    return few[8];
}
