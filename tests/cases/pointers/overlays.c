/* Pointers to functions that are set without naming their member. */
#include <string.h>

typedef void (*Hook)(int);
static int calls;

static void good(int i)
{
    (void)i;
}
static void bad(int i)
{
    (void)i;
    calls++;
}

struct cast {
    Hook run;
};
struct moved {
    int id;
    Hook run;
};
struct renamed {
    Hook run;
};
typedef struct {
    Hook run;
} Copied;
struct cloned {
    Hook run;
};
struct other {
    Hook hook;
};

void set_up(struct cast *a, struct moved *b, struct renamed *c, Copied *d, struct cloned *e)
{
    a->run = b->run = c->run = d->run = e->run = good;
}

void change(struct cast *a, struct moved *b, struct renamed *c, Copied *d, struct cloned *e)
{
    *(Hook *)a = bad;
    *(void **)((char *)b + sizeof(Hook)) = (void *)bad;
    struct other *view = (struct other *)c;
    view->hook = bad;
    struct other source = {bad};
    memcpy(d, &source, sizeof source);
    memcpy(e, e + 1, sizeof *e);
}

void loops(struct cast *a, struct moved *b, struct renamed *c, Copied *d, struct cloned *e, int n)
{
    for (int i = 0; i < n; i++) /* expect: unknown */
        a->run(i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        b->run(i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        c->run(i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        d->run(i);
    for (int i = 0; i < n; i++) /* expect: conditional points to good */
        e->run(i);
}
