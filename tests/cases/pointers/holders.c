/* Function pointers that share their stores with others. */
static int calls;

static void good(int i)
{
}

static void bad(int i)
{
    (void)i;
    calls++;
}

static union {
    void (*first)(int), (*second)(int);
} either = {good};

static struct Hooks {
    void (*run)(int);
} ours, theirs;

static void (*table[2])(int);

void set_up(void)
{
    either.second = bad;
    ours.run = table[0] = good;
    theirs.run = table[1] = bad;
}

void loops(int n)
{
    for (int i = 0; i < n; i++) /* expect: unknown */
        either.first(i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        ours.run(i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        table[0](i);
}
