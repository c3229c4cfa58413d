/* Holds an access against the shadow of its bytes, for all running loops at once. */
#ifndef RUNTIME_OBSERVER_ACCESSES_H
#define RUNTIME_OBSERVER_ACCESSES_H

#include <stddef.h>
#include <stdint.h>

void observe_read(uintptr_t address, size_t size, uint32_t code);
void observe_write(uintptr_t address, size_t size, uint32_t code);
void observe_release(uintptr_t address, size_t size, uint32_t code);

#endif
