/* Pointers that one iteration hands to the next. No reduction takes one, so only `linear` could help. */
struct level {
    struct level *coarser;
    double *x;
};

void chase(int n, struct level *level)
{
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        level = level->coarser;
    level->x[0] = 0;
}

void pack(int n, const double *restrict x, double *restrict to)
{
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        if (x[i] > 0)
            *to++ = x[i];
}

void same_step_each_time(int n, int rank, const double *restrict x, double *restrict to)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        *to++ = x[i];
        if (rank == 2)
            *to++ = x[i];
    }
}

double *advance(double *);

void unseen_step(int n, double *to)
{
    for (int i = 0; i < n; i++) /* expect: unknown */
        to = advance(to);
    *to = 0;
}
