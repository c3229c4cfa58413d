// omp_set_num_teams(1) bounds the league at one team, so only one thread runs the store.
#include <omp.h>
#include <stdio.h>
int flag;
int main(void)
{
    omp_set_num_teams(1);
#pragma omp teams
    {
        flag = 7;
    }
    printf("%d\n", flag);
    return 0;
}
