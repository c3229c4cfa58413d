/* The files beside this one were made from it, each in version 1 of its format. They must never change. */
void shift(int *a)
{
#pragma omp parallel for
    for (int i = 0; i < 9; i++)
        a[i + 1] = a[i];
    for (int i = 0; i < 9; i++)
        a[i] = 0;
}
