/* Weak symbols, and several names for one. */
#define PRAGMA(text) _Pragma(#text)
#define ATTRIBUTE(name) __attribute__((__##name##__))

int cells[200];
extern int same_cells[200] __attribute__((alias("cells")));
extern int labelled_cells[200] __asm__("cells");
extern int weak_cells[200] __attribute__((weak, alias("cells")));

#pragma weak before
void before(int i)
{
    (void)i;
}
void after(int i)
{
    (void)i;
}
#pragma weak after
PRAGMA(weak by_operator)
void by_operator(int i)
{
    (void)i;
}
ATTRIBUTE(weak) void pasted(int i)
{
    (void)i;
}
[[gnu::weak]] void bracketed(int i)
{
    (void)i;
}
void by_assembly(int i)
{
    (void)i;
}
__asm__(".weak by_assembly");
void strong(int i)
{
    (void)i;
}

void hooks(void)
{
    for (int i = 0; i < 50; i++) /* expect: unknown the weak function `before` */
        before(i);
    for (int i = 0; i < 50; i++) /* expect: unknown the weak function `after` */
        after(i);
    for (int i = 0; i < 50; i++) /* expect: unknown the weak function `by_operator` */
        by_operator(i);
    for (int i = 0; i < 50; i++) /* expect: unknown the weak function `pasted` */
        pasted(i);
    for (int i = 0; i < 50; i++) /* expect: unknown the weak function `bracketed` */
        bracketed(i);
    for (int i = 0; i < 50; i++) /* expect: unknown the weak function `by_assembly` */
        by_assembly(i);
    for (int i = 0; i < 50; i++) /* expect: parallel */
        strong(i);
}

void advance(int i)
{
    cells[i + 1] = cells[i];
}
void by_alias(int i) __attribute__((alias("advance")));
static void by_reference(int i) __attribute__((weakref("advance")));
void by_label(int i) __asm__("advance");
#pragma redefine_extname by_pragma advance
void by_pragma(int i);
void by_default(int i) __attribute__((weak, alias("strong")));
double cbrt(double x) __asm__("counted_root");

void other_names(double *x)
{
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        by_alias(i);
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        by_reference(i);
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        by_label(i);
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        by_pragma(i);
    for (int i = 0; i < 50; i++) /* expect: parallel */
        by_alias(2 * i);
    for (int i = 0; i < 50; i++) /* expect: unknown unknown-call */
        by_default(i);
    for (int i = 0; i < 50; i++) /* expect: unknown unknown-call */
        x[i] = cbrt(x[i]);
}

void one_storage(void)
{
    int *labelled = labelled_cells, *weak = weak_cells;
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        same_cells[i + 1] = cells[i];
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        labelled[i + 1] = cells[i];
    for (int i = 0; i < 50; i++) /* expect: sequential flow-dependence */
        weak[i + 1] = cells[i];
    for (int i = 0; i < 50; i++) /* expect: parallel */
        same_cells[i] = cells[i] + 1;
}

const int weak_map[4] __attribute__((weak)) = {3, 2, 1, 0}, map[4] = {3, 2, 1, 0};

const int weak_step __attribute__((weak)) = 1;
__attribute__((weak)) int chosen_step(void)
{
    return 1;
}

void constants(void)
{
    int step = weak_step, chosen = chosen_step();
    for (int i = 0; i < 50; i++) /* expect: unknown may-depend */
        cells[i * step] = i;
    for (int i = 0; i < 50; i++) /* expect: unknown may-depend */
        cells[i * chosen] = i;
    for (int i = 0; i < 4; i++) /* expect: unknown index-array */
        cells[weak_map[i]] = i;
    for (int i = 0; i < 4; i++) /* expect: parallel */
        cells[map[i]] = i;
}
