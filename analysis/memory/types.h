/* The types of this room that point to each other. */
#ifndef ANALYSIS_MEMORY_TYPES_H
#define ANALYSIS_MEMORY_TYPES_H

#include "analysis/term/term.h"

typedef struct State State;
typedef struct Checkpoint Checkpoint;
typedef struct Frame Frame;
typedef struct HeldLock HeldLock;
typedef struct Object Object;
typedef struct Recursion Recursion;
typedef struct Region Region;
typedef struct Scope Scope;
typedef struct Section Section;
typedef struct Store Store;
typedef struct Reliance Reliance;
typedef struct Subscript Subscript;
typedef struct Task Task;
typedef struct Team Team;

#endif
