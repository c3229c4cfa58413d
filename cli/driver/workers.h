/* Worker processes. libclang crashes on some inputs, so it never runs in the main process. */
#ifndef CLI_DRIVER_WORKERS_H
#define CLI_DRIVER_WORKERS_H

#include "cli/support/arguments.h"
#include "fusion/report/report.h"

/* What is done for each source. Its result is a FileReport, or a struct whose first member is one. */
typedef struct {
    void *(*work)(Arena *arena, const Source *source, const void *data);
    const void *data;
    const Schema *result;
} Job;

/* The results, in the order of the sources. A crash, or a limit that is passed, costs one file: its result is
 * empty but for a FileReport that has failed. All that they read is added to the inputs. */
GPtrArray *run_workers(Arena *arena, const GPtrArray *sources, const Arguments *arguments, const Job *job);

#endif
