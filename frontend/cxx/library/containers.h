/* The steps that the operations on a container are made of. Each object is stable. */
#ifndef FRONTEND_CXX_LIBRARY_CONTAINERS_H
#define FRONTEND_CXX_LIBRARY_CONTAINERS_H

#include "frontend/cxx/library/library.h"

Node *element_block(Site *site, const Node *stable);
Node *element_count(Site *site, const Node *stable);
void use_allocator(Site *site, const Node *container);
void allocate_elements(Site *site, Node *object, Node *size);
void rearrange(Site *site, Node *object, Node *size);
void replace_elements(Site *site, Node *object, Node *size);
bool is_zero_literal(const Node *value);
void copy_elements(Site *site, Node *object, Node *first, Node *count);

#endif
