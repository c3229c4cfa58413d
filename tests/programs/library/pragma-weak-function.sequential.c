// may stay open
/* The empty hook is only a weak default; the one that is linked instead updates `trace` in order. */
#include <stdio.h>

unsigned trace;
int items[50];

#pragma weak on_item
void on_item(int i)
{
    (void)i;
}

int main(void)
{
    for (int i = 0; i < 50; i++) { /* judged */
        items[i] = i;
        on_item(i);
    }
    printf("%u\n", trace);
    return 0;
}
