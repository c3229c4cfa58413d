/* The formats of printf and scanf (C11 7.21.6, 7.29.2), with what POSIX and glibc add to them. */
#ifndef ANALYSIS_FACTS_FORMAT_H
#define ANALYSIS_FACTS_FORMAT_H

#include "frontend/ast/program.h"

typedef enum { FORMAT_PRINT, FORMAT_SCAN } FormatKind;

typedef enum {
    CONVERSION_ADDRESS,    /* prints a pointer, and does not follow it */
    CONVERSION_TEXT,       /* prints a string */
    CONVERSION_ERROR,      /* prints errno, and has no argument */
    CONVERSION_COUNT,      /* stores how many characters have gone by */
    CONVERSION_OBJECT,     /* scans one number or pointer */
    CONVERSION_CHARACTERS, /* scans so many characters */
    CONVERSION_WORD,       /* scans at least one character, and adds a terminator */
} ConversionKind;

typedef struct {
    ConversionKind kind;
    unsigned argument; /* among those behind the format, from 0 */
    int64_t limit;     /* the most characters, without a terminator; -1 for any number */
    int limiter;       /* the argument that gives the limit, or -1 */
    int64_t size;      /* of the object or of a character, in bytes and at most */
    bool is_guess;     /* the argument's type allows it, but it need not happen */
} Conversion;

/* The conversions that do more than print a number, for a call whose format is the child `at`. `literal` is
 * the format in its quotes. Where it is NULL or not understood, they are all that the arguments allow. */
GArray *format_conversions(const Node *call, unsigned at, FormatKind kind, const char *literal);

static inline bool conversion_writes(const Conversion *conversion)
{
    return conversion->kind >= CONVERSION_COUNT;
}

#endif
