/* The stub is linked into each marked object file, so that a program needs nothing more to link or to run. */
#ifndef RUNTIME_STUB_STUB_H
#define RUNTIME_STUB_STUB_H

#include "runtime/observer.h"

/* A program or a shared library keeps one of the copies, and shows it to no other. */
#define STUB __attribute__((weak, visibility("hidden")))

#define TELL(what, ...) (loopjury_observer ? loopjury_observer->what(__VA_ARGS__) : (void)0)
#define REPORT(how, address, size) TELL(how, address, size, __builtin_return_address(0))

#endif
