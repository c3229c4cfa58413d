/* The context selector of `declare variant`, where it names only constructs. */
#ifndef FRONTEND_OPENMP_SELECTOR_H
#define FRONTEND_OPENMP_SELECTOR_H

#include "frontend/ast/directive.h"

/* Which of a function and its one variant the call goes to, or NULL if that is not known. */
Function *choose_variant(const Directive *directive, const Node *call, Function *base, Function *variant);

#endif
