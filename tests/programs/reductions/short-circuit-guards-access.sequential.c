// may stay open
/* Once `more` is 0 nothing is read; a thread whose copy starts at 1 follows the stale pointers behind the
 * sentinel. */
#include <stdio.h>

int all_named(const char **names, int capacity)
{
    int more = 1;
    for (int i = 0; i < capacity; i++) /* judged */
        more = more && names[i] && names[i][0];
    return more;
}

int main(void)
{
    const char *names[64] = {"a", "b", NULL};
    for (int i = 3; i < 64; i++)
        names[i] = (const char *)8;
    printf("%d\n", all_named(names, 64));
    return 0;
}
