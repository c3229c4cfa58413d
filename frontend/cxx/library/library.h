/* The standard library, by what it promises and not by its code. Each operation becomes the reads and writes
 * that [res.on.data.races] and [container.requirements.dataraces] allow it. */
#ifndef FRONTEND_CXX_LIBRARY_H
#define FRONTEND_CXX_LIBRARY_H

#include "frontend/cxx/lowering.h"

/* A model adds its steps to the call's site, and gives its result: an lvalue for a reference, and `nothing`
 * if there is none or if it went to the destination. It gives NULL for a call that it does not know, and has
 * then read no argument. */
typedef Node *Model(const Call *call);

/* classes.c */
void classify_library_class(Lowering *lowering, Class *class);
void represent_library_class(Lowering *lowering, Type *result, CXType type);
Model call_library;
Node *nothing(const Call *call);
bool is_named(const Call *call, const char *names);
bool is_moved(const Call *call, unsigned at); /* whether the callee takes the argument as an rvalue */
Type *argument_type(const Call *call, unsigned at);
LibraryClass library_of(Lowering *lowering, const Type *type); /* STD_NONE for an array */
/* A step of analysis/facts/libc_effects.c, under the name of the call. */
Node *library_step(const Call *call, const char *symbol, Type *result, Node *const *arguments,
                   unsigned count);
/* A number that depends on all that can be read of the value, or NULL if only the user's code can read it. */
bool is_readable(Lowering *lowering, const Type *type);
bool has_readable_arguments(const Call *call);
Node *reading_of(Site *site, Node *value);
Node *reading_of_arguments(const Call *call, unsigned first);

/* container_calls.c */
Model call_container;

/* containers.c */
Node *contents_of(Site *site, Node *container); /* an array or a pointer */
Node *size_of_container(Site *site, Node *container);
bool is_contiguous(const Class *class);
void construct_container(Site *site, Node *object,
                         Node *size); /* with unknown elements, unless it is empty */
void copy_container(Site *site, Node *to, Node *from, Special how);
void leave_moved(Site *site, Node *object); /* a stable one, from which the library may have moved */
void destroy_container(Site *site, Node *object);
void fill_elements(Site *site, Node *first, Node *count, Node *value);
Node *next_node(const Site *site, Node *iterator);
Node *view_of(Site *site, Type *type, Node *elements, Node *size);

/* strings.c */
void check_positions(const Call *call);

/* values.c */
Model call_iterator, call_complex, call_pair, call_time;
Operator operator_of(const Call *call,
                     bool *assigns); /* OP_NONE for `=`, and for what is no operator of C's */
Node *complex_part(Site *site, Node *number, bool is_imaginary);
Node *value_of_arguments(const Call *call);
Node *make_pair(const Call *call, Node *pair);

/* functions.c */
Model call_free_function;
void swap_objects(Site *site, Node *one, Node *other);

/* callbacks.c */
bool may_call_back(const Call *call);

/* synchronisation.c */
Model call_atomic, call_mutex;
void unlock_guard(Site *site, Node *guard);

/* streams.c */
Model call_stream, call_random;
Node *state_of(Site *site, Node *object);

/* emplacement.c */
bool can_construct_from_arguments(const Call *call, const Type *type);
void construct_from_arguments(const Call *call, Node *object);

/* smart_pointers.c */
Model call_smart_pointer;
void construct_smart_pointer(Site *site, Node *object);
void copy_smart_pointer(Site *site, Node *to, Node *from, Special how);
void release_smart_pointer(Site *site, Node *object);

#endif
