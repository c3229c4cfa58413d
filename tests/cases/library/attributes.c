/* An attribute is unmodelled unless the table knows it. */
struct device {
    int id;
    volatile int status;
};
struct board {
    struct device devices[2];
};
struct swapped {
    int value;
} __attribute__((scalar_storage_order("big-endian")));
struct plain {
    int value __attribute__((aligned(8), unused));
} __attribute__((packed));

struct board boards[10], copies[10];
struct swapped swapped[10];
struct plain plain[10];
int ids[10];
int kept[10] __attribute__((noinit));

__attribute__((noinline, hot, noipa, optimize("O3"))) static int twice(int x)
{
    return 2 * x;
}
__attribute__((never_heard_of)) static int thrice(int x)
{
    return 3 * x;
}

void volatile_members(void)
{
    for (int i = 0; i < 10; i++) /* expect: unknown volatile */
        copies[i] = boards[i];
    for (int i = 0; i < 10; i++) /* expect: parallel */
        ids[i] = boards[i].devices[0].id;
}

void of_types_and_variables(void)
{
    for (int i = 0; i < 10; i++) /* expect: unknown the attribute `scalar_storage_order` */
        swapped[i].value = i;
    for (int i = 0; i < 10; i++) /* expect: parallel */
        plain[i].value = i;
    for (int i = 0; i < 10; i++) /* expect: unknown an attribute of `kept` */
        kept[i] = i;
}

void of_functions(void)
{
    for (int i = 0; i < 10; i++) /* expect: parallel */
        ids[i] = twice(i);
    for (int i = 0; i < 10; i++) /* expect: unknown the attribute `never_heard_of` of `thrice` */
        ids[i] = thrice(i);
}
