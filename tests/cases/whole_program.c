/* options: --whole-program */
double a[200], b[200];
int offset = 100;

void copy(double *to, const double *from)
{
    for (int i = 0; i < 100; i++) /* expect: parallel */
        to[i] = from[i + 1];
}

int main(void)
{
    copy(a, b);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i + offset] = a[i];
}
