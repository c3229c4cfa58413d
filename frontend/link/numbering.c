#include "frontend/link/numbering.h"

enum { FIRST_BITS = 6, NEAR_BITS = 12, UNIT_BITS = 6 };

struct Numbered {
    const void *pointer;
    unsigned number;
};

/* What lies together in memory is mostly asked for together, so it stays so in the table. */
static struct Numbered *slot_of(const Numbering *numbering, const void *pointer)
{
    guint64 address = (guintptr)pointer, mask = ((guint64)1 << numbering->bits) - 1;
    guint64 at = ((address >> NEAR_BITS) * 0x9e3779b97f4a7c15U >> 32) + (address >> UNIT_BITS);
    while (numbering->slots[at & mask].pointer && numbering->slots[at & mask].pointer != pointer)
        at++;
    return &numbering->slots[at & mask];
}

static void grow(Numbering *numbering)
{
    g_autofree struct Numbered *old = numbering->slots;
    size_t count = old ? (size_t)1 << numbering->bits : 0;
    numbering->bits = old ? numbering->bits + 2 : FIRST_BITS;
    numbering->slots = g_new0(struct Numbered, (size_t)1 << numbering->bits);
    for (size_t i = 0; i < count; i++)
        if (old[i].pointer)
            *slot_of(numbering, old[i].pointer) = old[i];
}

unsigned numbering_add(Numbering *numbering, const void *pointer)
{
    if (numbering->count >= ((size_t)1 << numbering->bits) / 2)
        grow(numbering);
    struct Numbered *slot = slot_of(numbering, pointer);
    if (!slot->pointer)
        *slot = (struct Numbered){pointer, ++numbering->count};
    return slot->number;
}

void numbering_clear(Numbering *numbering)
{
    g_free(numbering->slots);
}
