// may stay open
int own;
#ifndef SHIFT /* compilers do not know it yet */
#pragma omp declare target local(own)
#endif

int main(void)
{
    int seen = 0;
#pragma omp target
    own = 1;
    own = 2;
#pragma omp target map(from : seen)
    seen = own;
    return seen;
}
