// may stay open
struct pair {
    int sent, kept;
};
#ifdef __clang__ /* GCC 12 has no mappers */
#pragma omp declare mapper(struct pair own) map(to : own.sent) map(alloc : own.kept)
#endif

int main(void)
{
    struct pair both = {1, 2};
#pragma omp target map(tofrom : both)
    both.kept = both.sent;
    return both.kept;
}
