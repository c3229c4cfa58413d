/* The functions and tables that all generated programs may use, and where they lie in a split program. */
#ifndef ORACLE_HELPERS_H
#define ORACLE_HELPERS_H

#include <stddef.h>

typedef enum {
    HOME_MAIN,
    HOME_ONE,
    HOME_TWO,
    HOME_ANY,   /* one of those two files, or inline in the header; it names nothing else that is HOME_ANY */
    HOME_DECOY, /* only a split program has it, in a file of its own, and the linker would not choose it */
} Home;

/* One definition. One that begins with `static` is its file's own. Where a name has `@ONE`, `@TWO` or `@MAIN`
 * behind it, the split program spells only the name. */
typedef struct {
    Home home;
    const char *text;
} Helper;

extern const Helper helpers[];
extern const size_t helper_count;
extern const char helper_types[];

#endif
