#include "inputs.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 16, ROW_LENGTH = 32, ALLOCATIONS = 80, NOISE_WORDS = 1 << 16 };

/* Subscripts come from these blocks of `key`, of which the second begins at C and has the least values. */
enum { KEY_BLOCK = 12, KEY_BLOCKS = 5, FIRST_KEY = C - KEY_BLOCK };

unsigned a[LENGTH], b[LENGTH], grid[GRID][GRID], bins[8], total, gain;
int key[LENGTH], starts[GRID];
unsigned long longs[LENGTH];
struct pair pairs[LENGTH];
struct flags flags[LENGTH];
union mixed mixed;
struct span work[WORKERS];

static unsigned pools[4][LENGTH], row_pool[ROWS][ROW_LENGTH], heap[ALLOCATIONS][LENGTH];
static unsigned buffers[WORKERS][BUFFER];
static atomic_int allocated;

#define REGION(variable) {" " #variable " ", &(variable), sizeof(variable)}

const Region regions[REGION_COUNT] = {
    REGION(a),     REGION(b),     REGION(grid),  REGION(bins),  REGION(total), REGION(gain),     REGION(key),
    REGION(longs), REGION(pairs), REGION(flags), REGION(mixed), REGION(pools), REGION(row_pool),
};

unsigned *allocate(void)
{
    int index = allocated++;
    if (index >= ALLOCATIONS)
        abort();
    return memset(heap[index], 0, sizeof heap[index]);
}

unsigned draw(uint64_t *seed, unsigned limit)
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

/* Neighbours stay close, so that whatever distinct entries do not keep apart is likely to meet. */
static void shuffle_keys(uint64_t *seed)
{
    int *keys = key + FIRST_KEY;
    for (int i = 0; i < KEY_BLOCK * KEY_BLOCKS; i++) {
        int other = i - (int)draw(seed, (unsigned)(i % KEY_BLOCK + 1));
        keys[i] = keys[other];
        keys[other] = (i + KEY_BLOCK * (KEY_BLOCKS - 1)) % (KEY_BLOCK * KEY_BLOCKS);
    }
}

static void shape_keys(uint64_t *seed, Needs needs, const int *values)
{
    const int limits[] = {values[1], values[0], 4};
    int limit = needs & NEEDS_BOUNDED ? limits[draw(seed, 3)] : 0;
    if (needs & NEEDS_DISTINCT)
        shuffle_keys(seed);
    for (int i = 0; i < LENGTH && limit > 0; i++)
        key[i] %= limit;
}

bool keys_lie_in(long low, long high)
{
    for (int i = 0; i < LENGTH; i++)
        if (key[i] < low || key[i] >= high)
            return false;
    return true;
}

bool keys_are_distinct(void)
{
    uint64_t seen = 0;
    for (int i = FIRST_KEY; i < FIRST_KEY + KEY_BLOCK * KEY_BLOCKS; i++)
        seen |= (uint64_t)1 << key[i];
    return __builtin_popcountll(seen) == KEY_BLOCK * KEY_BLOCKS;
}

unsigned call_with(Entry *entry, const Input *input)
{
    static const int lowest[] = {0, 0, -3}, counts[] = {11, 5, 7};
    static unsigned *rows[ROWS];
    static struct span span;
    uint64_t seed = input->seed;
    bool is_apart = (input->needs & NEEDS_APART) || draw(&seed, 2);
    for (int i = 0; i < REGION_COUNT; i++)
        memcpy(regions[i].address, noise() + draw(&seed, NOISE_WORDS / 2), regions[i].size);
    /* Some witnesses need a sum that wraps around. Only subscripts must stay small. */
    for (int i = 0; i < REGION_COUNT && seed % 8 == 0; i++)
        if (regions[i].address != key && draw(&(uint64_t){seed + (uint64_t)i * 7919}, 2))
            memset(regions[i].address, 0xff, regions[i].size);
    for (int i = 0; i < GRID; i++)
        starts[i] = (int)draw(&seed, 3) +
                    (i > 0 && ((input->needs & NEEDS_RISING) || seed % 4 == 0) ? starts[i - 1] : 0);
    int values[3];
    for (int i = 0; i < 3; i++)
        values[i] = input->parameters[i] != ANY ? input->parameters[i]
                                                : lowest[i] + (int)draw(&seed, (unsigned)counts[i]);
    for (unsigned i = 0; i < ROWS; i++)
        rows[i] = row_pool[is_apart ? i : draw(&seed, 4)] + 2;
    shape_keys(&seed, input->needs, values);
    memcpy(buffers, noise(), sizeof buffers);
    for (int i = 0; i < WORKERS; i++)
        work[i].data = buffers[is_apart ? i : i / 2];
    span.data = choose_pointer(&seed, 2, is_apart);
    unsigned *p = choose_pointer(&seed, 0, is_apart), *q = choose_pointer(&seed, 1, is_apart);
    allocated = 0;
    return entry(values[0], values[1], values[2], p, q, pools[3] + C, rows + 2, &span);
}

bool keep_state(unsigned char *state)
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
