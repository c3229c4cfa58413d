/* `%ls` stores a whole string: its terminator lands on the element that the next iteration then overwrites.
 */
#include <stdio.h>
#include <wchar.h>

char words[4][8] = {"a", "b", "c", "d"};
wchar_t joined[8];

int main(void)
{
    for (int i = 0; i < 4; i++) /* judged */
        sscanf(words[i], "%ls", &joined[i]);
    printf("%zu\n", wcslen(joined));
    return 0;
}
