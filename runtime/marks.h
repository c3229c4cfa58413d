/* What marked code calls, and the tables that it carries. `loopjury cc` puts this text in front of code that
 * is already preprocessed, so it includes nothing and is valid GNU C89. */
#ifndef RUNTIME_MARKS_H
#define RUNTIME_MARKS_H

enum { LOOPJURY_MARKS_VERSION = 1 };

/* A place that accesses memory. Its texts are JSON strings. */
struct loopjury_site {
    unsigned file, line;
    const char *text, *variable;
    unsigned updated;        /* the number of the variable, if this is `x` in `x += e` or its kin; else 0 */
    unsigned char operation; /* likewise, what kind of update that is */
    unsigned char only_updates; /* its function does nothing else with the variable */
    unsigned char is_atomic;
    unsigned char copies; /* a read here is that of the site before */
};

/* The code from an address on, up to that of the next row. The last row has no code. */
struct loopjury_row {
    int distance; /* of that address from the row */
    int site;     /* or -1 */
};

/* What a clause could do for a variable. */
enum loopjury_role {
    LOOPJURY_SHARED,    /* nothing, as the loop does not name it */
    LOOPJURY_SCALAR,    /* make it private, and keep its last value */
    LOOPJURY_AGGREGATE, /* make it private */
    LOOPJURY_STEPPED,   /* as for a scalar; and make it linear, if its steps are equal */
    LOOPJURY_CARED_FOR  /* all: it is a counter or a reduction */
};

struct loopjury_variable {
    const char *name; /* a JSON string */
    unsigned char role;
    unsigned char is_lexical; /* a callee would still reach the original, by name */
    unsigned char is_passed;  /* the loop only updates it, or hands it to one function that may */
    unsigned char is_private; /* under the loop's own directive */
};

/* A `for`, or an OpenMP region. */
struct loopjury_loop {
    const char *name; /* JSON members; NULL for a region */
    unsigned depth;   /* how many others of its function are around it */
    unsigned first_site, end_site;
    const unsigned *reducible;    /* the pointers whose elements it only updates, up to a 0 */
    unsigned char is_shared_out;  /* a directive gives its iterations to the threads of the team */
    unsigned char reduces_memory; /* which has a reduction over what a pointer leads to */
    const struct loopjury_unit *unit;
    void *tally; /* the runtime's */
};

struct loopjury_unit {
    unsigned version;
    const char *runtime;      /* the path of the library */
    const char *const *files; /* a JSON object for each, the compiled one first */
    unsigned file_count;
    const char *const *functions; /* those that other files can call, sorted */
    unsigned function_count;
    const struct loopjury_site *sites;
    const struct loopjury_row *rows;
    const struct loopjury_row *last_row;
    unsigned char has_openmp;
};

/* A function that may have been compiled without marks. */
struct loopjury_callee {
    const char *name; /* as it may stand in a JSON string */
    unsigned sought;  /* the runtime's: among how many units */
    unsigned char is_marked;
};

enum loopjury_event {
    LOOPJURY_SYNCHRONISES,
    LOOPJURY_DIVERGES, /* what follows may differ from thread to thread */
    LOOPJURY_JUMPS,    /* by longjmp */
    LOOPJURY_VANISHES  /* the process ends without its exit handlers */
};

/* Passed for a loop that has none, whose iterations go by their numbers. */
#define LOOPJURY_NO_COUNTER ((long)~(~0UL >> 1))

/* Each loop has a variable of this type in a scope around it, whose cleanup is loopjury_leave. */
typedef unsigned long loopjury_entry;

void loopjury_add_unit(const struct loopjury_unit *unit);
/* `frame` is the top of its function's. `width` is a loop's chunk size, or whether a region has a team. */
void loopjury_enter(loopjury_entry *entry, struct loopjury_loop *loop, const void *frame, long width);
/* Begins an iteration. After the first, which returns true, the loop's variables are to be watched. */
int loopjury_next(const loopjury_entry *entry, long counter);
void loopjury_watch(const volatile void *address, unsigned long size,
                    const struct loopjury_variable *variable);
void loopjury_leave(const loopjury_entry *entry);
/* Passes on the result of a setjmp within so many loops of its function. */
int loopjury_land(int result, const void *frame, unsigned depth);
void loopjury_note(enum loopjury_event event);
void loopjury_call(struct loopjury_callee *callee);
void loopjury_call_through(void *function, struct loopjury_callee *pointer);
void loopjury_copy(volatile void *to, const volatile void *from, unsigned long size); /* unreported */
char *loopjury_stack(void); /* the lower end of the caller's frame */

/* A stream, or for NULL the one of this file descriptor, is used as if it were a variable. So is each hidden
 * state of the C library. */
enum { LOOPJURY_HIDDEN_STATES = 4 };
void *loopjury_stream(void *stream, int descriptor);
void loopjury_state(unsigned number);

/* Each calls the C library's function of that name, and reports what it touches. */
void *loopjury_memcpy(void *to, const void *from, unsigned long size);
void *loopjury_memmove(void *to, const void *from, unsigned long size);
void *loopjury_mempcpy(void *to, const void *from, unsigned long size);
void *loopjury_memset(void *to, int byte, unsigned long size);
void loopjury_bcopy(const void *from, void *to, unsigned long size);
void loopjury_bzero(void *to, unsigned long size);
int loopjury_memcmp(const void *left, const void *right, unsigned long size);
void *loopjury_memchr(const void *from, int byte, unsigned long size);
unsigned long loopjury_strlen(const char *text);
unsigned long loopjury_strnlen(const char *text, unsigned long most);
char *loopjury_strcpy(char *to, const char *from);
char *loopjury_stpcpy(char *to, const char *from);
char *loopjury_strncpy(char *to, const char *from, unsigned long size);
char *loopjury_strcat(char *to, const char *from);
char *loopjury_strncat(char *to, const char *from, unsigned long most);
int loopjury_strcmp(const char *left, const char *right);
int loopjury_strncmp(const char *left, const char *right, unsigned long most);
char *loopjury_strchr(const char *text, int character);
char *loopjury_strrchr(const char *text, int character);
char *loopjury_strstr(const char *text, const char *part);
char *loopjury_strdup(const char *text);
char *loopjury_strndup(const char *text, unsigned long most);
int loopjury_sprintf(char *to, const char *format, ...);
int loopjury_snprintf(char *to, unsigned long size, const char *format, ...);
void loopjury_qsort(void *items, unsigned long count, unsigned long size,
                    int (*compare)(const void *, const void *));
int loopjury_rand_r(unsigned *seed);
void *loopjury_malloc(unsigned long size);
void *loopjury_calloc(unsigned long count, unsigned long size);
void *loopjury_realloc(void *block, unsigned long size);
void *loopjury_aligned_alloc(unsigned long alignment, unsigned long size);
int loopjury_posix_memalign(void **block, unsigned long alignment, unsigned long size);
void loopjury_free(void *block);
int loopjury_fclose(void *stream);
void loopjury_omp_set_num_threads(int count); /* a team keeps its one thread */

#endif
