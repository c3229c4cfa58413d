/* C++, lowered to the plain Program that C gives. docs/cxx.md lists what is understood. */
#ifndef FRONTEND_CXX_DIALECT_H
#define FRONTEND_CXX_DIALECT_H

#include "frontend/clang/unit.h"

const Dialect *cxx_dialect(void);

#endif
