// may stay open
/* A word that is 0 has no byte that is not, so the dependent branch never runs. */
#include <stdio.h>

union mask {
    unsigned word;
    unsigned char byte[4];
};

void apply(int *restrict a, int n, const union mask *restrict mask)
{
    for (int i = 1; i < n; i++) { /* judged */
        if (mask->word != 0)
            a[i] = -a[i];
        else if (mask->byte[1])
            a[i] = a[i - 1];
    }
}

int main(void)
{
    int a[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    union mask none = {0}, some = {0x100};
    apply(a, 8, &none);
    apply(a, 8, &some);
    printf("%d\n", a[7]);
    return 0;
}
