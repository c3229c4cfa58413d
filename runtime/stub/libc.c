/* The functions of the C library whose accesses are known (C11 7.21, 7.22 and 7.24, and POSIX). */
#include "runtime/stub/stub.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define READ(address, size) REPORT(read, address, size)
#define WRITE(address, size) REPORT(write, address, size)
#define MOVE(to, from, size) (READ(from, size), WRITE(to, size))
#define USE(state)                                                                                           \
    (REPORT(read_atomically, state, sizeof(long)), REPORT(write_atomically, state, sizeof(long)))

STUB void *loopjury_stream(void *stream, int descriptor)
{
    USE(stream ? stream : descriptor == 0 ? stdin : descriptor == 1 ? stdout : stderr);
    return stream;
}

STUB void loopjury_state(unsigned number)
{
    if (loopjury_observer)
        USE(loopjury_observer->hidden_states + 8 * number);
}

STUB int loopjury_fclose(void *stream)
{
    REPORT(release, stream, sizeof(long));
    return fclose(stream);
}

STUB void *loopjury_memmove(void *to, const void *from, unsigned long size)
{
    MOVE(to, from, size);
    return memmove(to, from, size);
}

STUB void *loopjury_memcpy(void *to, const void *from, unsigned long size)
    __attribute__((alias("loopjury_memmove")));

STUB void *loopjury_mempcpy(void *to, const void *from, unsigned long size)
{
    MOVE(to, from, size);
    return mempcpy(to, from, size);
}

STUB void loopjury_bcopy(const void *from, void *to, unsigned long size)
{
    MOVE(to, from, size);
    memmove(to, from, size);
}

STUB void *loopjury_memset(void *to, int byte, unsigned long size)
{
    WRITE(to, size);
    return memset(to, byte, size);
}

STUB void loopjury_bzero(void *to, unsigned long size)
{
    WRITE(to, size);
    memset(to, 0, size);
}

STUB int loopjury_memcmp(const void *left, const void *right, unsigned long size)
{
    READ(left, size);
    READ(right, size);
    return memcmp(left, right, size);
}

STUB void *loopjury_memchr(const void *from, int byte, unsigned long size)
{
    char *found = memchr(from, byte, size);
    READ(from, found ? (size_t)(found - (const char *)from) + 1 : size);
    return found;
}

/* With its terminator, if that lies within so many bytes. */
static size_t extent(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    return length + (length < most);
}

STUB unsigned long loopjury_strlen(const char *text)
{
    READ(text, strlen(text) + 1);
    return strlen(text);
}

STUB unsigned long loopjury_strnlen(const char *text, unsigned long most)
{
    READ(text, extent(text, most));
    return strnlen(text, most);
}

STUB char *loopjury_strcpy(char *to, const char *from)
{
    size_t size = strlen(from) + 1;
    MOVE(to, from, size);
    return memmove(to, from, size);
}

STUB char *loopjury_stpcpy(char *to, const char *from)
{
    MOVE(to, from, strlen(from) + 1);
    return stpcpy(to, from);
}

STUB char *loopjury_strncpy(char *to, const char *from, unsigned long size)
{
    READ(from, extent(from, size));
    WRITE(to, size);
    return strncpy(to, from, size);
}

STUB char *loopjury_strncat(char *to, const char *from, unsigned long most)
{
    READ(to, strlen(to) + 1);
    READ(from, extent(from, most));
    WRITE(to + strlen(to), strnlen(from, most) + 1);
    return strncat(to, from, most);
}

STUB char *loopjury_strcat(char *to, const char *from)
{
    size_t length = strlen(to), size = strlen(from) + 1;
    READ(to, length + 1);
    MOVE(to + length, from, size);
    memmove(to + length, from, size);
    return to;
}

/* How many bytes decide a comparison. */
static size_t compared(const char *left, const char *right, size_t most)
{
    size_t equal = 0;
    while (equal < most && left[equal] && left[equal] == right[equal])
        equal++;
    return equal + (equal < most);
}

STUB int loopjury_strcmp(const char *left, const char *right)
{
    size_t size = compared(left, right, (size_t)-1);
    READ(left, size);
    READ(right, size);
    return strcmp(left, right);
}

STUB int loopjury_strncmp(const char *left, const char *right, unsigned long most)
{
    size_t size = compared(left, right, most);
    READ(left, size);
    READ(right, size);
    return strncmp(left, right, most);
}

STUB char *loopjury_strchr(const char *text, int character)
{
    READ(text, (size_t)(strchrnul(text, character) - text) + 1);
    return strchr(text, character);
}

STUB char *loopjury_strrchr(const char *text, int character)
{
    READ(text, strlen(text) + 1);
    return strrchr(text, character);
}

STUB char *loopjury_strstr(const char *text, const char *part)
{
    char *found = strstr(text, part);
    READ(text, found ? (size_t)(found - text) + strlen(part) : strlen(text) + 1);
    READ(part, strlen(part) + 1);
    return found;
}

STUB int loopjury_sprintf(char *to, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsprintf(to, format, values); // NOLINT(clang-analyzer-valist.Uninitialized): it is started
    va_end(values);
    WRITE(to, length < 0 ? 0 : (size_t)length + 1);
    return length;
}

STUB int loopjury_snprintf(char *to, unsigned long size, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(to, size, format, values); // NOLINT(clang-analyzer-valist.Uninitialized): likewise
    va_end(values);
    WRITE(to, length < 0 ? 0 : (size_t)length < size ? (size_t)length + 1 : size);
    return length;
}

STUB void loopjury_qsort(void *items, unsigned long count, unsigned long size,
                         int (*compare)(const void *, const void *))
{
    if (count > 1)
        MOVE(items, items, count * size);
    qsort(items, count, size, compare);
}

STUB int loopjury_rand_r(unsigned *seed)
{
    MOVE(seed, seed, sizeof *seed);
    return rand_r(seed);
}

static void *allocated(void *block, size_t size)
{
    if (block)
        TELL(allocate, block, size);
    return block;
}

STUB void *loopjury_malloc(unsigned long size)
{
    return allocated(malloc(size), size);
}

STUB void *loopjury_calloc(unsigned long count, unsigned long size)
{
    return allocated(calloc(count, size), count * size);
}

STUB void *loopjury_aligned_alloc(unsigned long alignment, unsigned long size)
{
    return allocated(aligned_alloc(alignment, size), size);
}

STUB int loopjury_posix_memalign(void **block, unsigned long alignment, unsigned long size)
{
    WRITE(block, sizeof *block);
    int fault = posix_memalign(block, alignment, size);
    allocated(fault ? NULL : *block, size);
    return fault;
}

STUB char *loopjury_strndup(const char *text, unsigned long most)
{
    READ(text, extent(text, most));
    return allocated(strndup(text, most), strnlen(text, most) + 1);
}

STUB char *loopjury_strdup(const char *text)
{
    READ(text, strlen(text) + 1);
    return allocated(strdup(text), strlen(text) + 1);
}

STUB void *loopjury_realloc(void *block, unsigned long size)
{
    REPORT(release, block, malloc_usable_size(block));
    return allocated(realloc(block, size), size);
}

STUB void loopjury_free(void *block)
{
    REPORT(release, block, malloc_usable_size(block));
    free(block);
}
