/* What a program shows of its sizes: the values of integers, and the bytes that pointers lead to. Only the
 * choice of loops hangs on this, never a proof. */
#ifndef FUSION_ANNOTATE_SIZES_H
#define FUSION_ANNOTATE_SIZES_H

#include "frontend/ast/program.h"

typedef enum {
    SIZE_UNKNOWN,
    SIZE_CONSTANT,
    SIZE_NAMED,
    SIZE_SUM,
    SIZE_DIFFERENCE,
    SIZE_PRODUCT,
    SIZE_QUOTIENT,
    SIZE_POWER_OF_TWO,
    SIZE_LESSER,
    SIZE_EITHER,
} SizeKind;

/* An expression that means the same in every file. */
typedef struct Size {
    unsigned kind; /* SizeKind */
    double value;
    const char *name;
    const struct Size *left, *right;
} Size;

/* A size that nothing shows is taken to lie between 0 and infinity. */
typedef struct {
    double low, high;
} SizeRange;

/* Names that are the same in all files, and differ for static twins. */
const char *function_label(Arena *arena, const Function *function);
const char *parameter_label(Arena *arena, const Function *function, unsigned index);
const char *function_of_label(const char *label); /* NULL unless it is a parameter's */

typedef struct SizeReader SizeReader;
SizeReader *size_reader_new(Arena *arena, const Program *program);
const char *variable_label(const SizeReader *reader, const Variable *variable); /* or NULL */
const Size *size_shown(const SizeReader *reader, const Node *expression);

/* The parts of a loop that counts from one value to another. */
typedef struct {
    const Node *low, *high; /* so a loop that counts down starts at `high` */
    const Node *stride;     /* NULL for 1 */
    bool is_inclusive;
} CountedLoop;

bool counted_loop(const Node *loop, CountedLoop *parts);

#endif
