// may stay open
/* The sequence number wraps around and the inner loop still ends; behind the wrap every iteration updates
 * `digest`. */
#include <stdio.h>

unsigned digest;

void scan(unsigned first, unsigned count)
{
    for (int i = 0; i < 100; i++) /* judged */
        for (unsigned seq = first; seq - first < count; seq++)
            if (seq < first)
                digest = digest * 31 + i;
}

int main(void)
{
    scan(0xfffffffeu, 4);
    printf("%u\n", digest);
    return 0;
}
