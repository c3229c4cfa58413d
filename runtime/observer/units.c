#include "runtime/observer/units.h"

#include "runtime/observer/pages.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { CACHED = 1 << 14 };

static const Unit **units;
static unsigned unit_count, unit_capacity;

static struct {
    uint32_t code;
    Origin origin;
} cache[CACHED];

/* Its tables are read when the program ends, so a library stays loaded. */
void units_add(const Unit *unit)
{
    Dl_info object;
    if (dladdr(unit, &object) && !dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        (void)dlerror(); /* it is the program itself */
    MAKE_ROOM(units, unit_count, unit_capacity);
    units[unit_count++] = unit;
}

const Unit *unit_at(unsigned index)
{
    return index < unit_count ? units[index] : NULL;
}

static uintptr_t address_of(const Row *row)
{
    return (uintptr_t)row + (uintptr_t)(intptr_t)row->distance;
}

static uint32_t offset_in(const Unit *unit, uintptr_t address)
{
    return (uint32_t)(address - address_of(unit->rows));
}

static const Site *site_at(const Unit *unit, uint32_t offset)
{
    const Row *low = unit->rows, *high = unit->last_row;
    while (high - low > 1) {
        const Row *middle = low + (high - low) / 2;
        *(offset_in(unit, address_of(middle)) <= offset ? &low : &high) = middle;
    }
    return low->site < 0 ? NULL : &unit->sites[low->site];
}

/* Half an address may fit two units, and then tells nothing. */
static Origin find_origin(uint32_t code)
{
    Origin origin = {0};
    for (unsigned i = 0; i < unit_count; i++) {
        uint32_t offset = offset_in(units[i], code - 1);
        if (offset >= offset_in(units[i], address_of(units[i]->last_row)))
            continue;
        if (origin.unit)
            return (Origin){0};
        origin = (Origin){units[i], site_at(units[i], offset)};
    }
    return origin;
}

Origin origin_of(uint32_t code)
{
    __typeof__(&cache[0]) entry = &cache[code / 4 % CACHED];
    if (entry->code != code) {
        entry->code = code;
        entry->origin = find_origin(code);
    }
    return entry->origin;
}

static int compare_names(const void *name, const void *listed)
{
    return strcmp(name, *(const char *const *)listed);
}

bool is_marked(Callee *callee, const void *function)
{
    if (function) {
        const Unit *unit = origin_of((uint32_t)(uintptr_t)function + 1).unit;
        return unit && address_of(unit->rows) <= (uintptr_t)function &&
               (uintptr_t)function < address_of(unit->last_row);
    }
    for (; callee->sought < unit_count && !callee->is_marked; callee->sought++) {
        const Unit *unit = units[callee->sought];
        callee->is_marked = bsearch(callee->name, unit->functions, unit->function_count,
                                    sizeof *unit->functions, compare_names) != NULL;
    }
    return callee->is_marked;
}
