/* A header's loops have an entry of their own. */
static inline void clear(int *a)
{
    for (int i = 0; i < 9; i++)
        a[i] = 0;
}
