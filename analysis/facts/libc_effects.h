/* What the functions of the C library do. */
#ifndef ANALYSIS_FACTS_LIBC_EFFECTS_H
#define ANALYSIS_FACTS_LIBC_EFFECTS_H

#include "analysis/facts/format.h"

/* What a function does with one argument. */
typedef enum {
    USE_VALUE = '-',
    USE_COUNT = 'n',        /* a number of bytes, for the arguments before it */
    USE_WIDE_COUNT = 'N',   /* the same in wide characters */
    USE_READ_COUNTED = 'R', /* reads that many bytes */
    USE_WRITE_COUNTED = 'W',
    USE_READ = 'b', /* reads some bytes from there on */
    USE_WRITE = 'x',
    USE_UPDATE = 'u',
    USE_DISCARD = 'd', /* writes so that nothing which the block held can be read again */
    USE_READ_STRING = 'r',
    USE_WRITE_STRING = 'w',
    USE_APPEND = 'a',
    USE_STORE = 's', /* sets the one object there */
    USE_END = 'e',   /* sets the pointer there to a place behind the first argument */
    USE_INPUT = 'i', /* may fill the one object there from input */
    USE_FILL = 'f',  /* may fill bytes from there on from input */
    USE_STREAM = 'F',
    USE_PRINT_FORMAT = 'P', /* a string that says what is done with the arguments behind it */
    USE_SCAN_FORMAT = 'S',
} ArgumentUse;

#define READING_USES "RburaPS"
#define WRITING_USES "Wxudwasife"

typedef enum {
    STATE_NONE,
    STATE_STREAMS,
    STATE_RANDOM,
    STATE_STRTOK,
    STATE_CLOCK,
    STATE_THREADS,
    STATE_ERRNO,
    STATE_CONTRACTS, /* of the functions that a contract calls not thread-safe */
    STATE_COUNT
} HiddenState;

typedef enum {
    RESULT_PURE, /* depends only on the arguments and on what it reads */
    RESULT_OPAQUE,
    RESULT_INPUT,
    RESULT_FILE,       /* a new stream that leads to no memory */
    RESULT_ERRNO,      /* its address */
    RESULT_FIRST,      /* its first argument */
    RESULT_KNOWN,      /* the same if that is a constant, and else no value that a witness may choose */
    RESULT_OWN_STREAM, /* whether its argument is not known to lead to std::cout or its kin */
    RESULT_WITHIN,     /* a place behind its first argument, or NULL */
    RESULT_FRESH,      /* new memory */
    RESULT_TABLE,      /* a constant table */
    RESULT_ABSOLUTE,
    RESULT_MINIMUM,
    RESULT_MAXIMUM,
    RESULT_NEVER,
} ResultKind;

typedef struct {
    const char *names;     /* separated by spaces; NULL in the outline of a contract */
    const char *arguments; /* an ArgumentUse each; the last one stands for all that follow */
    ResultKind result;
    HiddenState hidden;
} LibraryFunction;

/* NULL unless the function is one of the library's, and this file does not define it. */
const LibraryFunction *library_find(const Function *function);
/* A system header's attributes speak of the library's function, not of one that the project puts in its
 * place. */
bool attributes_are_believed(const Function *function);
const LibraryFunction *library_of_call(const Node *node); /* NULL unless it is a call of one */
ArgumentUse library_use(const LibraryFunction *function, unsigned argument);
bool library_writes(const Node *call, unsigned argument);
bool library_forgets_arguments(const LibraryFunction *function);
int library_format(const LibraryFunction *function); /* which argument that is, or -1 */
FormatKind library_format_kind(const LibraryFunction *function);
/* Which argument is a stream other than stdin, stdout and stderr, or -1. */
int library_stream(const LibraryFunction *function, const Node *call);
bool is_standard_stream(const Variable *variable);
/* Narrows the bounds to those of the function's result. */
void library_range(const Function *function, Wide *low, Wide *high);

bool library_reports_failure(const LibraryFunction *function); /* by its result, and by errno */
bool library_sets_errno(const Function *function);
bool library_uses_fenv(const Function *function); /* so that arithmetic has another result or effect */
bool library_prints_errno(const Node *call);

#endif
