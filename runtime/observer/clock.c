/* Times, and the iterations that they lie in. Only those are kept that a cell remembers, so memory follows
 * what the program touches, and the clock never wraps. */
#include "runtime/observer/nest.h"
#include "runtime/observer/pages.h"

#include <sys/mman.h>

enum { LEAST_LIMIT = 1 << 16 };

static uint32_t *new_indices; /* by iteration: at first, whether it is remembered */

static uint32_t index_at(uint32_t time)
{
    uint32_t low = 0;
    for (uint32_t high = nest.iteration_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(nest.iterations[middle].start <= time ? &low : &high) = middle;
    }
    return low;
}

const Iteration *iteration_at(uint32_t time)
{
    return &nest.iterations[index_at(time)];
}

static void remember(uint32_t *time)
{
    *time = *time ? index_at(*time) : 0;
    new_indices[*time] = true;
}

static void renumber(uint32_t *index)
{
    *index = new_indices[*index];
}

/* The new time of an iteration is its new index. All of one that synchronised then seems to come before that,
 * which hides collisions and shows none. */
void compact_times(void)
{
    size_t size = nest.iteration_count * sizeof *new_indices;
    new_indices = grow_memory(NULL, 0, size);
    shadow_visit_times(remember);
    for (Level *level = nest.levels; level <= nest.top; level++) {
        remember(&level->horizon);
        remember(&level->entry);
        remember(&level->iteration);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < nest.iteration_count; i++) {
        if (!new_indices[i])
            continue;
        Iteration iteration = nest.iterations[i];
        iteration.start = new_indices[i] = kept;
        iteration.synchronised = iteration.synchronised ? UINT32_MAX : 0;
        nest.iterations[kept++] = iteration;
    }
    shadow_visit_times(renumber);
    for (Level *level = nest.levels; level <= nest.top; level++) {
        renumber(&level->horizon);
        renumber(&level->entry);
        renumber(&level->iteration);
        level->first_iteration = level->entry;
    }
    munmap(new_indices, size);
    nest.clock = nest.iteration_count = kept;
    size_t limit = LEAST_LIMIT + 2 * (size_t)kept + shadow.cell_count;
    nest.iteration_limit = limit < UINT32_MAX / 2 ? (uint32_t)limit : UINT32_MAX / 2;
}
