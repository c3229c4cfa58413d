#include "hooks.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define REPORT(address, size, use) trace_access(address, size, use, __builtin_return_address(0))

void *traced_memset(void *to, int byte, size_t size)
{
    REPORT(to, size, USE_WRITE);
    return memset(to, byte, size);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the
// compilers choose these names
#define HOOK(name, size, use)                                                                                \
    void __tsan_##name##size(void *address)                                                                  \
    {                                                                                                        \
        REPORT(address, size, use);                                                                          \
    }
#define HOOKS(size)                                                                                          \
    HOOK(read, size, USE_READ)                                                                               \
    HOOK(write, size, USE_WRITE)                                                                             \
    HOOK(unaligned_read, size, USE_READ)                                                                     \
    HOOK(unaligned_write, size, USE_WRITE)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

#define UPDATE(bits, name, builtin)                                                                          \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value)               \
    {                                                                                                        \
        REPORT(address, sizeof *address, USE_ATOMIC | USE_WRITE);                                            \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                                    \
    }
#define ATOMICS(bits)                                                                                        \
    UPDATE(bits, store, __atomic_exchange_n)                                                                 \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                              \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                              \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                              \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                              \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                                \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                              \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *address)                                       \
    {                                                                                                        \
        REPORT(address, sizeof *address, USE_ATOMIC);                                                        \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                   \
    }                                                                                                        \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(uint##bits##_t *address, uint##bits##_t old,   \
                                                              uint##bits##_t value)                          \
    {                                                                                                        \
        REPORT(address, sizeof *address, USE_ATOMIC | USE_WRITE);                                            \
        return __sync_val_compare_and_swap(address, old, value);                                             \
    }                                                                                                        \
    int __tsan_atomic##bits##_compare_exchange_strong(uint##bits##_t *address, uint##bits##_t *old,          \
                                                      uint##bits##_t value)                                  \
    {                                                                                                        \
        REPORT(address, sizeof *address, USE_ATOMIC | USE_WRITE);                                            \
        return __atomic_compare_exchange_n(address, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);  \
    }

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_read_range(void *address, size_t size)
{
    REPORT(address, size, USE_READ);
}

void __tsan_write_range(void *address, size_t size)
{
    REPORT(address, size, USE_WRITE);
}

void *__tsan_memmove(void *to, const void *from, size_t size)
{
    REPORT(from, size, USE_READ);
    REPORT(to, size, USE_WRITE);
    return memmove(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size) __attribute__((alias("traced_memset")));
void *__tsan_memcpy(void *to, const void *from, size_t size) __attribute__((alias("__tsan_memmove")));

void __tsan_init(void)
{
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
