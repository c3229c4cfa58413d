/* Order that threads make by hand (OpenMP 5.2, 1.4.5). */
#include <omp.h>

int data, seen;

void release_and_acquire(void)
{
    int flag = 0;
#pragma omp parallel num_threads(2) /* finds: nothing */
    if (omp_get_thread_num() == 0) {
        data = 1;
#pragma omp atomic write release
        flag = 1;
    } else {
        for (int now = 0; !now;) {
#pragma omp atomic read acquire
            now = flag;
        }
        seen = data;
    }
}

void relaxed(void)
{
    int flag = 0;
#pragma omp parallel num_threads(2) /* finds: data-race */
    if (omp_get_thread_num() == 0) {
        data = 1;
#pragma omp atomic write
        flag = 1;
    } else {
        for (int now = 0; !now;) {
#pragma omp atomic read
            now = flag;
        }
        seen = data;
    }
}

void written_after_the_signal(void)
{
    int flag = 0;
#pragma omp parallel num_threads(2) /* finds: data-race */
    if (omp_get_thread_num() == 0) {
#pragma omp atomic write release
        flag = 1;
        data = 1;
    } else {
        for (int now = 0; !now;) {
#pragma omp atomic read acquire
            now = flag;
        }
        seen = data;
    }
}

void queue_under_two_names(void)
{
    int size = 0;
#pragma omp parallel sections /* finds: ineffective-lock */
    {
#pragma omp section
        for (;;) {
#pragma omp critical(producers)
            if (size < 8)
                size++;
        }
#pragma omp section
        for (;;) {
#pragma omp critical(consumers)
            if (size > 0)
                size--;
        }
    }
}

void consumer_waits_for_its_turn(void)
{
    int is_ready = 0;
// loopjury: ignore[possible-race] the flag orders the two stores
#pragma omp parallel sections /* finds: unproven-directive */
    {
#pragma omp section
        {
            data = 1;
#pragma omp critical
            is_ready = 1;
        }
#pragma omp section
        {
            int has_turn;
#pragma omp critical
            has_turn = is_ready;
            if (has_turn)
                data = 2;
        }
    }
}
