/* Runs each program of a batch at each size, in a process of its own. Prints a line for each, with its
 * results, or `fault`. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern int (*const programs[])(int, char **);
extern const int max_size;

int main(void)
{
    for (int i = 0; programs[i]; i++) {
        for (int size = 1; size <= max_size; size++) {
            int status = 0;
            if (fork() == 0) {
                dprintf(STDOUT_FILENO, "%d ", programs[i](size, NULL));
                _exit(0);
            }
            if (wait(&status) < 0 || status != 0)
                dprintf(STDOUT_FILENO, "fault ");
        }
        dprintf(STDOUT_FILENO, "\n");
    }
    return 0;
}
