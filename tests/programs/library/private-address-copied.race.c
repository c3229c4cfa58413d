// may stay open
/* memcpy keeps the address of a thread's own copy, where the sequential loop keeps that of the one `value`.
 */
#include <stdio.h>
#include <string.h>

int *handles[10];

int main(void)
{
    int value;
#pragma omp parallel for lastprivate(value)
    for (int i = 0; i < 10; i++) {
        value = i;
        int *where = &value;
        memcpy(&handles[i], &where, sizeof where);
    }
    printf("%d\n", handles[0] == &value);
    return 0;
}
