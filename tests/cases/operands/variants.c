/* A directive may change which variant a call goes to. */
int a[100], calls;

int counted(int v)
{
    return v + calls++;
}

int doubled(int v)
{
    return v + v;
}

#pragma omp declare variant(counted) match(construct = {parallel})
int by_construct(int v)
{
    return v;
}

#pragma omp declare variant(doubled) match(device = {kind(host)})
int by_device(int v)
{
    return 2 * v;
}

void loops(void)
{
    for (int i = 0; i < 100; i++) /* expect: unknown declare variant */
        a[i] = by_construct(i);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i] = by_device(i);
}
