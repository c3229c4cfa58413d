/* What the functions of the C library do. */
#ifndef ANALYSIS_FACTS_LIBC_EFFECTS_H
#define ANALYSIS_FACTS_LIBC_EFFECTS_H

#include "frontend/ast/program.h"

/* What a function does with one argument. */
typedef enum {
    USE_VALUE = '-',
    USE_COUNT = 'n',        /* a number of bytes, for the arguments before it */
    USE_READ_COUNTED = 'R', /* reads that many bytes */
    USE_WRITE_COUNTED = 'W',
    USE_READ = 'b', /* reads some bytes from there on */
    USE_WRITE = 'x',
    USE_UPDATE = 'u',
    USE_READ_STRING = 'r',
    USE_WRITE_STRING = 'w',
    USE_APPEND = 'a',
    USE_STORE = 's', /* sets the one object there */
    USE_INPUT = 'i', /* may fill the object or the string there from input */
    USE_FILL = 'f',  /* may fill bytes from there on from input */
} ArgumentUse;

#define READING_USES "Rbura"
#define WRITING_USES "Wxuwasif"

typedef enum {
    STATE_NONE,
    STATE_STREAMS,
    STATE_RANDOM,
    STATE_STRTOK,
    STATE_CLOCK,
    STATE_THREADS,
    STATE_COUNT
} HiddenState;

typedef enum {
    RESULT_PURE, /* depends only on the arguments and on what it reads */
    RESULT_OPAQUE,
    RESULT_INPUT,
    RESULT_FIRST,  /* its first argument */
    RESULT_WITHIN, /* a place behind its first argument, or NULL */
    RESULT_FRESH,  /* new memory */
    RESULT_TABLE,  /* a constant table */
    RESULT_ABSOLUTE,
    RESULT_MINIMUM,
    RESULT_MAXIMUM,
    RESULT_NEVER,
} ResultKind;

typedef struct {
    const char *names;     /* separated by spaces */
    const char *arguments; /* an ArgumentUse each; the last one stands for all that follow */
    ResultKind result;
    HiddenState hidden;
} LibraryFunction;

/* NULL unless the function is one of the library's, and this file does not define it. */
const LibraryFunction *library_find(const Function *function);
ArgumentUse library_use(const LibraryFunction *function, unsigned argument);
bool library_writes(const LibraryFunction *function, unsigned argument);
bool library_forgets_arguments(const LibraryFunction *function);

#endif
