/* The calls that the ThreadSanitizer passes of GCC and Clang put before each access
 * (compiler-rt's tsan_interface.h). */
#include "runtime/stub/stub.h"

#include <stdint.h>

STUB const Observer *loopjury_observer;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the
// compilers choose these names
#define HOOK(name, size, how)                                                                                \
    STUB void __tsan_##name##size(void *address)                                                             \
    {                                                                                                        \
        REPORT(how, address, size);                                                                          \
    }
#define HOOKS(size)                                                                                          \
    HOOK(read, size, read)                                                                                   \
    HOOK(write, size, write)                                                                                 \
    HOOK(unaligned_read, size, read)                                                                         \
    HOOK(unaligned_write, size, write)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

#define UPDATE(bits, name, builtin)                                                                          \
    STUB uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value)          \
    {                                                                                                        \
        REPORT(read_atomically, address, sizeof *address);                                                   \
        REPORT(write_atomically, address, sizeof *address);                                                  \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                                    \
    }
#define EXCHANGE(bits, strength)                                                                             \
    STUB int __tsan_atomic##bits##_compare_exchange_##strength(uint##bits##_t *address, uint##bits##_t *old, \
                                                               uint##bits##_t value)                         \
    {                                                                                                        \
        REPORT(read_atomically, address, sizeof *address);                                                   \
        REPORT(write_atomically, address, sizeof *address);                                                  \
        return __atomic_compare_exchange_n(address, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);  \
    }
#define ATOMICS(bits)                                                                                        \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                              \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                              \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                              \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                              \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                                \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                              \
    UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                                            \
    EXCHANGE(bits, strong)                                                                                   \
    EXCHANGE(bits, weak)                                                                                     \
    STUB uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *address)                                  \
    {                                                                                                        \
        REPORT(read_atomically, address, sizeof *address);                                                   \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                   \
    }                                                                                                        \
    STUB void __tsan_atomic##bits##_store(uint##bits##_t *address, uint##bits##_t value)                     \
    {                                                                                                        \
        REPORT(write_atomically, address, sizeof *address);                                                  \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                                  \
    }                                                                                                        \
    STUB uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(uint##bits##_t *address,                  \
                                                                   uint##bits##_t old, uint##bits##_t value) \
    {                                                                                                        \
        REPORT(read_atomically, address, sizeof *address);                                                   \
        REPORT(write_atomically, address, sizeof *address);                                                  \
        return __sync_val_compare_and_swap(address, old, value);                                             \
    }

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

STUB void __tsan_atomic_thread_fence(void)
{
    TELL(note, LOOPJURY_SYNCHRONISES);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

STUB void __tsan_read_range(void *address, size_t size)
{
    REPORT(read, address, size);
}

STUB void __tsan_write_range(void *address, size_t size)
{
    REPORT(write, address, size);
}

STUB void *__tsan_memmove(void *to, const void *from, size_t size)
{
    REPORT(read, from, size);
    REPORT(write, to, size);
    return __builtin_memmove(to, from, size);
}

STUB void *__tsan_memcpy(void *to, const void *from, size_t size) __attribute__((alias("__tsan_memmove")));

STUB void *__tsan_memset(void *to, int byte, size_t size)
{
    REPORT(write, to, size);
    return __builtin_memset(to, byte, size);
}

STUB void __tsan_init(void)
{
}

STUB void __tsan_atomic_signal_fence(void) __attribute__((alias("__tsan_init")));
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
