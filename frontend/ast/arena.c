#include "frontend/ast/arena.h"

#include <string.h>

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 16 };

struct Arena {
    GPtrArray *blocks;
    GPtrArray *lists, *sets;
    char *next;
    size_t left, bytes;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    arena->sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    return arena;
}

void arena_free(Arena *arena)
{
    g_ptr_array_unref(arena->lists);
    g_ptr_array_unref(arena->sets);
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

/* One block stays, as a scratch arena is emptied often. */
void arena_empty(Arena *arena)
{
    g_ptr_array_set_size(arena->lists, 0);
    g_ptr_array_set_size(arena->sets, 0);
    if (arena->blocks->len == 0)
        return;
    char *first = arena->blocks->pdata[0];
    memset(first, 0, arena->blocks->len == 1 ? (size_t)(arena->next - first) : BLOCK_SIZE);
    g_ptr_array_set_size(arena->blocks, 1);
    arena->next = first;
    arena->left = arena->bytes = BLOCK_SIZE;
}

size_t arena_bytes(const Arena *arena)
{
    return arena->bytes;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->left) {
        arena->left = MAX(size, BLOCK_SIZE);
        arena->next = g_malloc0(arena->left);
        arena->bytes += arena->left;
        g_ptr_array_add(arena->blocks, arena->next);
    }
    void *piece = arena->next;
    arena->next += size;
    arena->left -= size;
    return piece;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy(arena, text, strlen(text) + 1);
}

GHashTable *arena_set(Arena *arena)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(arena->sets, set);
    return set;
}

GPtrArray *arena_list(Arena *arena)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(arena->lists, list);
    return list;
}
