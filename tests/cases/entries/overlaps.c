struct vector {
    double *data;
};

void consume(struct vector *);

void either(int n, int is_own, struct vector *v, double *own)
{
    v->data = own;
    consume(v);
    double *p = is_own ? own : v->data;
    for (int i = 0; i < n; i++) /* expect: parallel */
        p[i] *= 2;
    for (int i = 1; i < n; i++) /* expect: unknown may be given the same object */
        (i % 2 ? own : v->data)[i] = 0;
}

struct view {
    double *data;
};

void show(struct view *);

void weigh(int n, const struct view *u, const double *weights)
{
    for (int i = 0; i < n; i++) /* expect: conditional u->data does not overlap weights */
        u->data[i] *= weights[i + 1];
}

static void show_weights(double *weights)
{
    struct view wrapped;
    wrapped.data = weights;
    show(&wrapped);
}

void both(int n, const struct view *u, double *weights)
{
    show_weights(weights);
    weigh(n, u, weights);
}

struct lens {
    double *data;
};

void focus(int n, const struct lens *u, const double *weights)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        u->data[i] *= weights[i + 1];
}

void wrap_and_focus(int n, double *weights)
{
    struct lens wrapped;
    wrapped.data = weights;
    focus(n, &wrapped, weights);
}
