/* Making the nodes that the source does not spell. */
#ifndef FRONTEND_CXX_NODES_H
#define FRONTEND_CXX_NODES_H

#include "frontend/clang/reader.h"

typedef struct Lowering Lowering;

typedef struct {
    Type *nothing, *truth, *character, *integer, *offset, *size, *address, *function, *random;
} BasicTypes;

/* Where the made nodes stand, and the steps that run before their value. */
typedef struct {
    Lowering *lowering;
    const Node *at;
    GPtrArray *steps; /* Node; or NULL */
} Site;

#define NODES(...) (Node *[]){__VA_ARGS__}, (unsigned)(sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *))

void make_basic_types(Lowering *lowering);
Type *pointer_type(Lowering *lowering, Type *element);
Type *reference_type(Lowering *lowering, Type *element);
Type *array_type(Lowering *lowering, Type *element, int64_t count);

Site site_at(Lowering *lowering, CXCursor cursor);
Site site_beside(const Site *site);        /* the same place, without its steps */
void run(Site *site, Node *step);          /* which may be NULL */
Node *site_block(Site *site);              /* its steps as a statement */
Node *site_value(Site *site, Node *value); /* as an expression; of no type if `value` is NULL */
Node *site_object(Site *site, Node *lvalue);

Node *made(const Site *site, NodeKind kind, Type *type, Node *const *children, unsigned count);
Node *placed(const Site *site, Node *node); /* so that messages show the site's text for it */
Node *number(const Site *site, Wide value, Type *type);
Node *use(const Site *site, Variable *variable);
Node *cast_to(const Site *site, Node *value, Type *type);
Node *value_of(const Site *site, Node *lvalue); /* so that it is no lvalue */
Node *unary(const Site *site, Operator op, Node *operand);
Node *binary(const Site *site, Operator op, Node *left, Node *right); /* with C's conversions */
Node *assigned(const Site *site, Node *target, Node *value);
Node *chosen(const Site *site, Node *test, Node *then, Node *otherwise);
Node *subscripted(const Site *site, Node *array, Node *index);
Node *pointee(const Site *site, Node *pointer);
Node *member_at(const Site *site, Node *object, Field *field, Type *type);
Node *hidden_member(const Site *site, Node *object, const char *name, Type *type, int64_t offset);
Node *bytes_of(const Site *site, Node *count, const Type *element);
Node *opaque(const Site *site, const char *what, Node *const *parts, unsigned count);
/* A call of a function of C's library or of a step of C++'s. Messages give it the name, if there is one. */
Node *intrinsic(const Site *site, const char *symbol, const char *name, Type *result, Node *const *arguments,
                unsigned count);

bool is_lvalue(const Node *node);
Node *address_of(const Site *site, Node *node); /* of a new object, if it is no lvalue */
Node *as_object(const Site *site, Node *node);  /* an lvalue that only C++ has, as one of C's */

Variable *hidden_variable(Lowering *lowering, const char *name, Type *type);
Node *declaration_of(const Site *site, Variable *variable, Node *initializer); /* NODE_DECLARE */
Node *declared(Site *site, Variable *variable, Node *initializer);             /* a step; gives a use of it */
Node *held(Site *site, Node *value);
/* These give a node that `again` may repeat, for the same value or the same object. */
Node *stable_value(Site *site, Node *value);
Node *stable_object(Site *site, Node *lvalue);
Node *again(const Site *site, const Node *stable);

/* Gives an index. The steps that `body` has by then run for each from 0 to before `count`. */
Node *begin_repeat(Site *site, Site *body);
void end_repeat(Site *site, Site *body, const Node *index, Node *count);
void run_if(Site *site, Node *test, Site *body);

#endif
