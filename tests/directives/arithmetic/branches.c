/* A store in one branch renews nothing for a read in the other. */
void set_in_other_branch(int n, const int *restrict in, int *restrict out)
{
    int t = 0;
#pragma omp parallel for firstprivate(t)
    for (int i = 0; i < n; i++) { /* expect: race carried-private */
        if (i != 2)
            t = in[i];
        else
            t += 2;
        out[i] = t;
    }
}
