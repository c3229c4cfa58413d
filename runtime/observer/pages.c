#include "runtime/observer/pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SLAB_BYTES = 1 << 22, ALIGNMENT = 16 };

void *grow_memory(void *old, size_t old_size, size_t size)
{
    void *memory =
        old ? mremap(old, old_size, size, MREMAP_MAYMOVE)
            : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        (void)fputs("loopjury: there is no memory left to observe this program\n", stderr);
        abort();
    }
    return memory;
}

void *take_memory(size_t size)
{
    static char *rest;
    static size_t left;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > SLAB_BYTES / 16)
        return grow_memory(NULL, 0, size);
    if (size > left)
        rest = grow_memory(NULL, 0, left = SLAB_BYTES);
    left -= size;
    rest += size;
    return rest - size;
}
