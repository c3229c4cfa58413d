/* Each of C++'s containers has its elements in a block of its own. */
#ifndef ANALYSIS_MEMORY_OWNERS_H
#define ANALYSIS_MEMORY_OWNERS_H

#include "analysis/memory/location.h"

/* Whether the first lies among a container's elements, and the second cannot lie there. */
bool owner_excludes(const Location *element, const Location *other);
bool holds_no_owner(const Term *base); /* it is a container's pointer, to elements that are plain data */
/* Whether the pointer is that of a container, and another one wherever it is read from another address. */
bool owners_differ_by_address(const Term *base, unsigned depth);

#endif
