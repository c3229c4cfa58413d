/* The two passes of workers over a run's sources: one compiles each, and one judges it with its callees. */
#ifndef CLI_DRIVER_LINKED_RUN_H
#define CLI_DRIVER_LINKED_RUN_H

#include "cli/support/arguments.h"
#include "fusion/scan/scanner.h"

typedef struct {
    Arena *arena;
    const Arguments *arguments;
    const loopjury_scanner *scanner;
    const GPtrArray *program; /* Source: all that definitions may come from, in an order that shards share */
    bool has_cache;
} LinkedRun;

/* A FileReport for each of these sources of the program. The others' errors are not told. */
GPtrArray *linked_scan(const LinkedRun *run, const GPtrArray *sources);
/* The program's object files, each under the address of its Source. NULL if there is only one, or if no
 * archive can be made. */
Archive *linked_archive(const LinkedRun *run);

#endif
