/* What is known of each flag of GCC and Clang. */
#ifndef FRONTEND_SOURCE_FLAG_TABLE_H
#define FRONTEND_SOURCE_FLAG_TABLE_H

#include <stdbool.h>

typedef enum {
    FLAG_UNKNOWN,  /* refused, as it may change what a file means */
    FLAG_REFUSED,  /* it does, in a way that is not modelled */
    FLAG_HONOURED, /* libclang gets it, or its translation, and names it in an error if it cannot take it */
    FLAG_HARMLESS, /* left out, and named after a compile error */
    FLAG_OUTPUT,   /* left out: it only says what the compiler writes, and where */
} FlagUse;

typedef enum {
    VALUE_TEXT,
    VALUE_FOLDER,
    VALUE_HEADER,      /* sought in the compiler's folder, and then along the include path */
    VALUE_PRECOMPILED, /* a header's name with one more suffix */
    VALUE_TOOLS,       /* a folder whose `include` is searched */
    VALUE_LANGUAGE,
} ValueKind;

/* A flag whose value may be the next word. */
typedef struct {
    const char *spellings; /* the first is libclang's. One that ends in `*` also takes the value joined */
    FlagUse use;
    ValueKind kind;
} ValuedFlag;

/* NULL if the word is none of those. `joined` is set to the value in the word itself, or to NULL. */
const ValuedFlag *valued_flag(const char *word, const char **joined);
FlagUse flag_use(const char *word); /* of any other flag */
/* What libclang gets for an honoured flag, as words with spaces between; NULL for the flag itself. */
const char *flag_translation(const char *flag);
/* Whether the word is among these, which have spaces between and may end in `*`. */
bool is_listed(const char *list, const char *word);

#endif
