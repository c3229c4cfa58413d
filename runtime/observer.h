/* What the stub in a marked object file hands on to the runtime library. */
#ifndef RUNTIME_OBSERVER_H
#define RUNTIME_OBSERVER_H

#include "runtime/marks.h"

#include <stdbool.h>
#include <stddef.h>

#define TRACE_VARIABLE "LOOPJURY_TRACE"

typedef struct loopjury_site Site;
typedef struct loopjury_row Row;
typedef struct loopjury_variable Watched;
typedef struct loopjury_loop MarkedLoop;
typedef struct loopjury_unit Unit;
typedef struct loopjury_callee Callee;

/* `code` is the return address of the call that reports the access. */
typedef void Report(const void *address, size_t size, const void *code);

typedef struct {
    unsigned version;
    Report *read, *write;
    Report *read_atomically, *write_atomically;
    Report *release;                              /* it is written, and then forgotten */
    void (*allocate)(void *address, size_t size); /* what was there before is forgotten */
    void (*add_unit)(const Unit *unit);
    void (*enter)(loopjury_entry *entry, MarkedLoop *loop, const void *frame, long width);
    int (*next)(const loopjury_entry *entry, long counter);
    void (*watch)(const void *address, size_t size, const Watched *variable);
    void (*leave)(const loopjury_entry *entry);
    void (*land)(const void *frame, unsigned depth);
    void (*note)(enum loopjury_event event);
    void (*call)(Callee *callee, const void *function); /* `function` is NULL for a call by name */
    const char *hidden_states;                          /* 8 bytes for each */
} Observer;

extern const Observer loopjury_runtime;   /* the one name that the library exports */
extern const Observer *loopjury_observer; /* the stub's: NULL unless the program is being observed */

#endif
