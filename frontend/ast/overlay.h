/* Code that writes a record as if it were of another type, and so sets members that it does not name. */
#ifndef FRONTEND_AST_OVERLAY_H
#define FRONTEND_AST_OVERLAY_H

#include "frontend/ast/program.h"

/* The name, as in Field.record, of the record whose pointers to functions the node may set so; or NULL. */
const char *overlaid_record(const Node *node);

#endif
