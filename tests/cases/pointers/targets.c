/* Calls through pointers whose targets are in sight. */
#include <dlfcn.h>
#include <math.h>
#include <string.h>

typedef void Kernel(double *a, int i);
typedef double Function(double);

static void scale(double *a, int i)
{
    a[i] = a[i] * a[i] + 2;
}

static void shift(double *a, int i)
{
    a[i] = 1 / (a[i] + 1);
}

static void carry(double *a, int i)
{
    a[i + 1] = a[i];
}

static void next_one(double *a, int i)
{
    a[i + 1] = 0;
}

static double twice(double x)
{
    return 2 * x;
}

void elsewhere(double *a, int i);

void locals(int n, int mode, double *a)
{
    Kernel *kernel = mode ? scale : &shift;
    for (int i = 0; i < n; i++) /* expect: parallel */
        kernel(a, i);
    Function *function = NULL;
    switch (mode) {
    case 0:
        function = sin;
        break;
    case 1:
        function = twice;
        break;
    default:
        break;
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i] = function ? (*function)(a[i]) : 0;
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i] = function(a[i]);
    if (mode == 3)
        kernel = carry;
    for (int i = 0; i < n; i++) /* expect: sequential carry() */
        kernel(a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        if (mode != 3)
            kernel(a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        (mode ? scale : next_one)(a, i);
    for (int i = 0; i < n; i++) /* expect: sequential */
        (i % 2 ? scale : next_one)(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown `elsewhere` is defined elsewhere */
        (mode ? scale : elsewhere)(a, i);
}

void chosen_in_loop(int n, const int *modes, double *restrict a)
{
    Kernel *kernel = scale;
    for (int k = 0; k < 4; k++) /* expect: unknown */
        if (modes[k])
            kernel = shift;
    for (int i = 0; i < n; i++) /* expect: parallel */
        kernel(a, i);
}

static Kernel *const harmless[] = {scale, shift, NULL};
static Kernel *mixed[] = {[2] = carry, [0] = scale, shift};
static const struct {
    const char *name;
    Kernel *run;
} named[] = {{"scale", scale}, {.run = shift, .name = "shift"}, {"carry", carry}};

void tables(int n, int k, const int *kinds, double *restrict a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        harmless[kinds[i]](a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        mixed[i % 2](a, i);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        mixed[i % 3](a, i);
    for (int i = 0; i < n; i++) /* expect: sequential carry() */
        mixed[k](a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        if (k < 2)
            named[k].run(a, i);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        named[2].run(a, i);
    Function *local[] = {sin, cos, twice};
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i] = local[kinds[i]](a[i]);
}

static Kernel *current = scale, *risky, *loaded = scale, *fleeting = scale, *copied = scale;
Kernel *public_kernel = shift;

void choose(int mode)
{
    current = mode ? scale : shift;
    risky = mode ? scale : carry;
}

void load(void *library, const void *bytes)
{
    *(void **)&loaded = dlsym(library, "kernel");
    memcpy(&copied, bytes, sizeof copied);
}

void once(double *a)
{
    fleeting = carry;
    fleeting(a, 0);
    fleeting = shift;
}

void variables(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        current(a, i);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        risky(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown may-depend */
        fleeting(a, i);
    for (int i = 0; i < n; i++) /* expect: conditional public_kernel points to shift */
        public_kernel(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown indirect-call */
        loaded(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown indirect-call */
        copied(a, i);
}

static void each(int n, double *a, Kernel *kernel)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        kernel(a, i);
}

static void each_risky(int n, double *a, Kernel *kernel)
{
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        kernel(a, i);
}

static void each_given(int n, double *a, Kernel *kernel)
{
    for (int i = 0; i < n; i++) /* expect: conditional kernel points to scale */
        kernel(a, i);
}

void each_public(int n, double *a, Kernel *kernel)
{
    for (int i = 0; i < n; i++) /* expect: conditional kernel points to scale or shift */
        kernel(a, i);
}

void each_uncalled(int n, double *a, Kernel *kernel)
{
    for (int i = 0; i < n; i++) /* expect: unknown indirect-call */
        kernel(a, i);
}

static Kernel *pick(int mode)
{
    return mode ? scale : shift;
}

void arguments(int n, int mode, double *a, Kernel *given)
{
    each(n, a, scale);
    each(n, a, next_one);
    each(n, a, pick(mode));
    each_risky(n, a, scale);
    each_risky(n, a, carry);
    each_given(n, a, scale);
    each_given(n, a, given);
    each_public(n, a, scale);
    each_public(n, a, shift);
}

typedef struct {
    int size;
    Kernel *apply, *other, *found, *unset, *indirect;
} Operations;

const Operations scaling = {.apply = scale, .other = carry}, shifting = {1, shift, shift};

static void store(Kernel **to, Kernel *kernel)
{
    *to = kernel;
}

void prepare(Operations *operations, void *library)
{
    operations->found = library ? (Kernel *)dlsym(library, "kernel") : scale;
    operations->indirect = scale;
    store(&operations->indirect, carry);
}

void members(int n, const Operations *operations, double *a)
{
    for (int i = 0; i < n; i++) /* expect: conditional operations->apply points to scale or shift */
        operations->apply(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown may-depend */
        operations->other(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown indirect-call */
        operations->found(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown indirect-call */
        operations->unset(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        operations->indirect(a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        shifting.other(a, i);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        scaling.other(a, i);
}

typedef struct {
    Kernel *step;
} Stepper;

static const Stepper steppers[] = {{scale}, {next_one}};

/* Each target is harmless alone, but two iterations may have different ones. */
void varying(int n, const Stepper *all, double *a)
{
    for (int i = 0; i < n; i++) /* expect: conditional all->step points to scale or next_one */
        all->step(a, i);
    for (int i = 0; i < n; i++) /* expect: unknown may-depend */
        all[i].step(a, i);
    for (int i = 0; i < n; i++) /* expect: sequential */
        steppers[i % 2].step(a, i);
}
