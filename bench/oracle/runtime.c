/* Runs each generated loop on many inputs, and prints the number of each claim that does not hold, with the
 * cause. */
#define ORACLE_RUNS
#include "runtime.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROOF_INPUTS = 24, WITNESS_INPUTS = 20000, ROWS = 16, ROW_LENGTH = 32, ALLOCATIONS = 80 };

unsigned a[LENGTH], b[LENGTH], grid[GRID][GRID], bins[8], total, gain;
int key[LENGTH], starts[GRID];
unsigned long longs[LENGTH];
struct pair pairs[LENGTH];
struct flags flags[LENGTH];
union mixed mixed;

static unsigned pools[4][LENGTH], row_pool[ROWS][ROW_LENGTH], heap[ALLOCATIONS][LENGTH];
static atomic_int allocated;

#define REGION(variable) {" " #variable " ", &(variable), sizeof(variable)}

static const struct {
    const char *name;
    void *address;
    size_t size;
} regions[] = {
    REGION(a),     REGION(b),     REGION(grid),  REGION(bins),  REGION(total), REGION(gain),     REGION(key),
    REGION(longs), REGION(pairs), REGION(flags), REGION(mixed), REGION(pools), REGION(row_pool),
};

enum { REGION_COUNT = sizeof regions / sizeof regions[0], NOISE_WORDS = 1 << 16, STATE_BYTES = 1 << 16 };

unsigned *allocate(void)
{
    int index = allocated++;
    if (index >= ALLOCATIONS)
        abort();
    return memset(heap[index], 0, sizeof heap[index]);
}

static unsigned draw(uint64_t *seed, unsigned limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*seed >> 33) % limit;
}

/* Small numbers, with stretches of one value. */
static const unsigned *noise(void)
{
    static unsigned words[NOISE_WORDS];
    static uint64_t seed;
    for (int i = seed ? NOISE_WORDS : 1; i < NOISE_WORDS; i++)
        words[i] = i / 2048 % 2 && draw(&seed, 4) > 0 ? words[i - 1] : draw(&seed, 12);
    return words;
}

static unsigned *choose_pointer(uint64_t *seed, unsigned pool, bool is_apart)
{
    unsigned *const places[] = {pools[pool], pools[0], a, b};
    return is_apart ? pools[pool] + C : places[draw(seed, 4)] + C + draw(seed, 3);
}

/* Sets all data from the seed, and calls the function. */
static unsigned run(const Claim *claim, Entry *entry, uint64_t seed)
{
    static const int lowest[] = {0, 0, -3}, counts[] = {11, 5, 7};
    static unsigned *rows[ROWS];
    static struct span span;
    bool is_apart = claim->needs_apart || !claim->parallel || draw(&seed, 2);
    trace_reset(claim, __builtin_frame_address(0));
    for (int i = 0; i < REGION_COUNT; i++) {
        memcpy(regions[i].address, noise() + draw(&seed, NOISE_WORDS / 2), regions[i].size);
        trace_watch(regions[i].name, regions[i].address, regions[i].size);
    }
    /* Some witnesses need a sum that wraps around. Only subscripts must stay small. */
    for (int i = 0; i < REGION_COUNT && seed % 8 == 0; i++)
        if (regions[i].address != key && draw(&(uint64_t){seed + (uint64_t)i * 7919}, 2))
            memset(regions[i].address, 0xff, regions[i].size);
    for (int i = 0; i < GRID; i++)
        starts[i] =
            (int)draw(&seed, 3) + (i > 0 && (claim->needs_rising || seed % 4 == 0) ? starts[i - 1] : 0);
    int values[3];
    for (int i = 0; i < 3; i++)
        values[i] = claim->parameters[i] != ANY ? claim->parameters[i]
                                                : lowest[i] + (int)draw(&seed, (unsigned)counts[i]);
    for (unsigned i = 0; i < ROWS; i++)
        rows[i] = row_pool[is_apart ? i : draw(&seed, 4)] + 2;
    span.data = choose_pointer(&seed, 2, is_apart);
    unsigned *p = choose_pointer(&seed, 0, is_apart), *q = choose_pointer(&seed, 1, is_apart);
    allocated = 0;
    return entry(values[0], values[1], values[2], p, q, pools[3] + C, rows + 2, &span);
}

/* Copies all data to `state`, and tells whether it was there already. */
static bool keep_state(unsigned char *state)
{
    bool is_same = true;
    for (int i = 0; i <= REGION_COUNT; i++) {
        const void *address = i < REGION_COUNT ? regions[i].address : heap[0];
        size_t size = i < REGION_COUNT ? regions[i].size : sizeof heap[0];
        is_same &= memcmp(state, address, size) == 0;
        state = (unsigned char *)memcpy(state, address, size) + size;
    }
    return is_same;
}

static const char *fault_of_proof(const Claim *claim)
{
    static unsigned char state[STATE_BYTES];
    for (uint64_t seed = 1; seed <= PROOF_INPUTS; seed++) {
        unsigned result = run(claim, claim->traced, seed * 7919);
        Trace trace = trace_result();
        if (trace.is_excused)
            continue;
        if (trace.has_conflict)
            return "false proof: two iterations conflict";
        keep_state(state);
        if (run(claim, claim->parallel, seed * 7919) != result || !keep_state(state))
            return "false proof: the directive changes the result";
    }
    return NULL;
}

/* A loop that no input reaches is judged as if it were reached, which cannot be replayed. */
static const char *fault_of_witness(const Claim *claim)
{
    bool is_reached = false;
    for (uint64_t seed = 1; seed <= WITNESS_INPUTS; seed++) {
        run(claim, seed % 2 ? claim->traced : claim->callee, seed * 7919);
        is_reached |= trace_result().is_reached;
        if (trace_result().has_conflict)
            return NULL;
    }
    return is_reached ? "false witness: it does not replay" : NULL;
}

int main(void)
{
    for (int i = 0; i < claim_count; i++) {
        const char *fault = !claims[i].traced    ? NULL
                            : claims[i].parallel ? fault_of_proof(&claims[i])
                                                 : fault_of_witness(&claims[i]);
        if (fault)
            printf("%d %s\n", i, fault);
    }
    return 0;
}
