/* The programs of the oracle of tasks and devices. Each is a `main` that takes a size from 1 to MAX_SIZE as
 * its count of arguments. No branch depends on data, so one run for each size shows all. A name begins with
 * @, for a prefix. */
#ifndef BENCH_TASKS_GRAMMAR_H
#define BENCH_TASKS_GRAMMAR_H

#include "bench/expand.h"

enum { MAX_SIZE = 6 };

#define MAIN "int main(int n, char **words)\n{\nif (n < 1 || n > 6)\nreturn 0;\n"

extern const Grammar task_grammar, device_grammar;

#endif
