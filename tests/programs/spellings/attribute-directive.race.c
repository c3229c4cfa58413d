// The attribute is a parallel loop, and its threads update total with no reduction.
// flags: -std=c23
#include <stdio.h>
int main(void)
{
    long total = 0;
  [[omp::directive(parallel for)]]
  for (int i = 0; i < 100000; i++)
      total += i;
  printf("%ld\n", total);
  return 0;
}
