#include "hooks.h"

#include "runtime/observer.h"

#define PASS_ON(name, use)                                                                                   \
    static void name(const void *address, size_t size, const void *code)                                     \
    {                                                                                                        \
        trace_access(address, size, use, code);                                                              \
    }

PASS_ON(on_read, USE_READ)
PASS_ON(on_write, USE_WRITE)
PASS_ON(on_atomic_read, USE_ATOMIC)
PASS_ON(on_atomic_write, USE_ATOMIC | USE_WRITE)

static void on_event(enum loopjury_event event)
{
    (void)event;
}

void trace_accesses(void)
{
    static const Observer oracle = {.read = on_read,
                                    .write = on_write,
                                    .read_atomically = on_atomic_read,
                                    .write_atomically = on_atomic_write,
                                    .note = on_event};
    loopjury_observer = &oracle;
}
