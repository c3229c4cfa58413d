#include "runtime/observer/accesses.h"

#include "runtime/observer/conflicts.h"

/* The cell's reads so far matter only to the loops that began at `floor` or later, and to each only its
 * first. */
__attribute__((noinline)) static void keep_read(Cell *cell, uint32_t floor, uint32_t code)
{
    Read last = cell->read;
    uint32_t earlier = 0;
    if (last.stamp.time < floor) {
        shadow_drop_reads(cell);
    } else {
        uint32_t entry = level_at(last.stamp.time)->entry;
        bool is_first = !last.earlier || shadow.reads[last.earlier].stamp.time < entry;
        earlier = is_first ? shadow_keep_read(last) : last.earlier;
        for (uint32_t before;
             (before = shadow.reads[earlier].earlier) && shadow.reads[before].stamp.time >= entry;)
            earlier = shadow_drop_read(earlier);
    }
    cell->read = (Read){{nest.clock, code}, earlier};
}

__attribute__((noinline)) static void read_recent(Cell *cell, uintptr_t address, uint32_t code)
{
    Level *level = level_at(cell->write.time);
    if (cell->write.time < level->iteration && !level->is_settled)
        note_conflict(level, FLOW, address, cell->write, code);
    if (level != nest.top)
        keep_read(cell, level[1].entry, code);
}

/* A second read in one entry of the innermost loop tells nothing new. */
static inline void read_cell(Cell *cell, uintptr_t address, uint32_t code)
{
    if (cell->if_read)
        note_lost_value(cell);
    const Level *top = nest.top;
    uint32_t written = cell->write.time, read = cell->read.stamp.time;
    if (read >= top->entry || written >= top->iteration)
        return;
    if (written >= top->horizon)
        read_recent(cell, address, code);
    else if (read >= top->horizon || cell->read.earlier)
        keep_read(cell, top->horizon, code);
    else
        cell->read.stamp = (Stamp){nest.clock, code};
}

__attribute__((noinline)) static void meet_write(const Cell *cell, uintptr_t address, uint32_t code)
{
    Level *written = level_at(cell->write.time);
    if (cell->write.time < written->iteration && !written->is_settled)
        note_conflict(written, OUTPUT, address, cell->write, code);
    for (Read read = cell->read; written != nest.top && read.stamp.time >= written[1].entry;
         read = shadow.reads[read.earlier]) {
        Level *level = level_at(read.stamp.time);
        if (read.stamp.time < level->iteration && !level->is_settled)
            note_conflict(level, ANTI, address, read.stamp, code);
        if (!read.earlier)
            return;
    }
}

static inline void write_cell(Cell *cell, uintptr_t address, uint32_t code)
{
    const Level *top = nest.top;
    uint32_t written = cell->write.time, read = cell->read.stamp.time;
    if (written < top->iteration &&
        (written >= top->horizon || cell->read.earlier || (read >= top->horizon && read < top->iteration)))
        meet_write(cell, address, code);
    shadow_drop_reads(cell);
    cell->write = (Stamp){nest.clock, code};
    cell->if_read = 0;
}

static void visit_write(Cell *cell, uintptr_t address, void *code)
{
    write_cell(cell, address, *(const uint32_t *)code);
}

/* Outside of loops, only the cells that there are matter. */
__attribute__((noinline)) static void observe_range(uintptr_t address, size_t size, bool is_write,
                                                    uint32_t code)
{
    for (uintptr_t end = address + size; address < end;) {
        uintptr_t next_line = (address | (LINE_BYTES - 1)) + 1, stop = end < next_line ? end : next_line;
        Line *line = shadow_line(address);
        if (nest.top > nest.levels && (!line || ((address | stop) & ((1U << line->grain) - 1))))
            line = shadow_line_for(address, stop);
        for (; line && address < stop; address += 1U << line->grain) {
            Cell *cell = &line->cells[address % LINE_BYTES >> line->grain];
            if (is_write)
                write_cell(cell, address, code);
            else
                read_cell(cell, address, code);
        }
        address = stop;
    }
}

/* The cell that stands for exactly these bytes, or NULL. */
static inline Cell *cell_of(uintptr_t address, size_t size)
{
    Line *line = shadow_line(address);
    return line && size == 1U << line->grain && !(address & (size - 1))
               ? &line->cells[address % LINE_BYTES >> line->grain]
               : NULL;
}

void observe_read(uintptr_t address, size_t size, uint32_t code)
{
    Cell *cell = cell_of(address, size);
    if (cell)
        read_cell(cell, address, code);
    else
        observe_range(address, size, false, code);
}

void observe_write(uintptr_t address, size_t size, uint32_t code)
{
    Cell *cell = cell_of(address, size);
    if (cell)
        write_cell(cell, address, code);
    else
        observe_range(address, size, true, code);
}

void observe_release(uintptr_t address, size_t size, uint32_t code)
{
    if (nest.top > nest.levels)
        shadow_visit(address, address + size, visit_write, &code);
    shadow_forget(address, address + size);
}
