/* options: -fno-strict-aliasing -DSHIFT=1 */
void across_types(int n, float *to, const int *from)
{
    for (int i = 0; i < n; i++) /* expect: conditional to does not overlap from */
        to[i] = (float)from[i];
}

void by_macro_flag(int n, int *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        a[i + SHIFT] = a[i];
}
