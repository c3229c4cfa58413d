/* What a generated directive is linked with: either a simulated team, which sees every race (team.h), or the
 * compiler's own OpenMP runtime (real_team.c). */
#ifndef ORACLE_DIRECTIVES_H
#define ORACLE_DIRECTIVES_H

#include "hooks.h"
#include "inputs.h"

enum { MAX_THREADS = WORKERS };

/* What loopjury said of one program. */
typedef struct {
    bool is_error;
    Needs needs;
    bool has_free_result;  /* it is safe only if a change of its result does not matter */
    bool depends_on_team;  /* the program uses the number of threads, so only one thread is like no OpenMP */
    uint64_t needed_loops; /* it is safe only if the loops of these bits run */
} DirectiveClaim;

/* The programs as each build has them, NULL for an unproven one. A build may be missing from the link. */
extern Entry *const sequential_entries[];
extern Entry *const gcc_entries[] __attribute__((weak));
extern Entry *const clang_entries[] __attribute__((weak));
extern const DirectiveClaim directive_claims[];
extern const int claim_count;

/* Called by generated code. */
void trace_assume(bool holds);
void trace_pause(void); /* until trace_assume */
/* The thread comes to a loop's directive, which may give it new copies, and copy their last values out. */
void trace_construct(bool copies_out);
/* Lanes are told apart by the order of the code. GCC may lay a branch out behind the statements that follow
 * it. */
#ifdef __clang__
#define LANES(count) (count)
#else
#define LANES(count) 0
#endif

/* An iteration begins, of which `lanes` may run at once. Tells whether its private copies may be new. */
bool trace_iteration(uint64_t loop, long counter, int lanes);
void trace_done(void);                         /* an iteration of a simd loop ends */
void trace_unset(void *copy, size_t size);     /* poisons a private copy */
void trace_lane_copy(void *copy, size_t size); /* each lane has its own */
void trace_escape(void *variable, ...);        /* the compilers trace a local only if its address escapes */

/* What one run showed. */
typedef struct {
    unsigned result;
    const char *fault; /* a race, or why the run was given up; or NULL */
    bool reads_unset;  /* a private copy was read before it was set */
    uint64_t loops;    /* the bits of those that ran */
    bool is_excused;   /* an assumption did not hold */
} Outcome;

/* Runs the program with so many threads. A simulated team is never larger, as under OMP_THREAD_LIMIT. */
Outcome run_in_team(Entry *entry, const Input *input, int threads, uint64_t schedule);
extern const bool is_team_simulated;

/* The stub's, as GCC's pass leaves calls to the library alone. */
void *loopjury_memset(void *to, int byte, size_t size);

#endif
