/* The marks of loops and calls. The first unit loads the runtime, if the program is to be observed. */
#include "runtime/stub/stub.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern void omp_set_num_threads(int count) __attribute__((weak));

STUB bool loopjury_has_sought_runtime;

static void load_runtime(const char *path)
{
    const char *folder = secure_getenv(TRACE_VARIABLE);
    if (!folder || !folder[0])
        return;
    void *library = dlopen(path, RTLD_NOW | RTLD_NODELETE);
    const Observer *observer = library ? dlsym(library, "loopjury_runtime") : NULL;
    if (observer && observer->version == LOOPJURY_MARKS_VERSION)
        loopjury_observer = observer;
    else
        (void)fprintf(stderr, "loopjury: no trace is written: %s\n",
                      observer ? "another version of loopjury built this program" : dlerror());
}

STUB void loopjury_add_unit(const Unit *unit)
{
    int saved = errno;
    if (!loopjury_has_sought_runtime)
        load_runtime(unit->runtime);
    loopjury_has_sought_runtime = true;
    if (unit->has_openmp)
        loopjury_omp_set_num_threads(1);
    TELL(add_unit, unit);
    errno = saved;
}

STUB void loopjury_omp_set_num_threads(int count)
{
    (void)count;
    if (omp_set_num_threads)
        omp_set_num_threads(1);
}

STUB void loopjury_enter(loopjury_entry *entry, MarkedLoop *loop, const void *frame, long width)
{
    TELL(enter, entry, loop, frame, width);
}

STUB int loopjury_next(const loopjury_entry *entry, long counter)
{
    return loopjury_observer ? loopjury_observer->next(entry, counter) : 0;
}

STUB void loopjury_watch(const volatile void *address, unsigned long size, const Watched *variable)
{
    TELL(watch, (const void *)address, size, variable);
}

STUB void loopjury_leave(const loopjury_entry *entry)
{
    TELL(leave, entry);
}

STUB int loopjury_land(int result, const void *frame, unsigned depth)
{
    TELL(land, frame, depth);
    return result;
}

STUB void loopjury_note(enum loopjury_event event)
{
    TELL(note, event);
}

STUB void loopjury_call(Callee *callee)
{
    if (!callee->is_marked)
        TELL(call, callee, NULL);
}

/* Allocators are often reached through pointers. */
STUB void loopjury_call_through(void *function, Callee *pointer)
{
    if (function != (void *)loopjury_malloc && function != (void *)loopjury_calloc &&
        function != (void *)loopjury_realloc && function != (void *)loopjury_free)
        TELL(call, pointer, function);
}

STUB void loopjury_copy(volatile void *to, const volatile void *from, unsigned long size)
{
    memcpy((void *)to, (const void *)from, size);
}

STUB char *loopjury_stack(void)
{
    return __builtin_dwarf_cfa();
}
