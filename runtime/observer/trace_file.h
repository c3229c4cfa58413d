/* The trace of a process. docs/observe.md has its format. */
#ifndef RUNTIME_OBSERVER_TRACE_FILE_H
#define RUNTIME_OBSERVER_TRACE_FILE_H

#include <stdbool.h>

void find_trace_folder(void); /* before the program can change its own */
/* Under a name that no other process has, and whole or not at all. It writes none if no loop has run. */
void write_trace(bool has_other_threads);

#endif
