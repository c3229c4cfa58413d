int main(void)
{
    static int a[4], v[4];
    for (int i = 0; i < 4; i++)
        a[v[i]] = a[v[i]] * 2 + i;
    for (int i = 0; i < 4; i++)
        v[i] = a[i];
    return 0;
}
