/* Numbers pointers from 1, in the order of first mention. An image asks for several for each node, which is
 * too many for a GHashTable. */
#ifndef FRONTEND_LINK_NUMBERING_H
#define FRONTEND_LINK_NUMBERING_H

#include <glib.h>

/* It begins as zeros. */
typedef struct {
    struct Numbered *slots;
    unsigned bits, count;
} Numbering;

unsigned numbering_add(Numbering *numbering, const void *pointer); /* a new one's number is the count */
void numbering_clear(Numbering *numbering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Numbering, numbering_clear)

#endif
