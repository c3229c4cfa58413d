#include "runtime/observer/shadow.h"

#include "runtime/observer/pages.h"

#include <string.h>

struct Shadow shadow;

static Line *lines, *spare_lines[WIDEST_GRAIN + 1];

static unsigned cells_in(const Line *line)
{
    return LINE_BYTES >> line->grain;
}

static Line *line_new(unsigned grain)
{
    size_t size = sizeof(Line) + (LINE_BYTES >> grain) * sizeof(Cell);
    Line *line = spare_lines[grain];
    if (line)
        spare_lines[grain] = line->next;
    line = line ? memset(line, 0, size) : take_memory(size);
    *line = (Line){grain, lines, &lines};
    if (lines)
        lines->link = &line->next;
    lines = line;
    shadow.cell_count += cells_in(line);
    return line;
}

static void line_free(Line *line)
{
    for (unsigned i = 0; i < cells_in(line); i++)
        shadow_drop_reads(&line->cells[i]);
    shadow.cell_count -= cells_in(line);
    *line->link = line->next;
    if (line->next)
        line->next->link = line->link;
    line->next = spare_lines[line->grain];
    spare_lines[line->grain] = line;
}

uint32_t shadow_keep_read(Read read)
{
    uint32_t index = shadow.spare_read;
    if (index) {
        shadow.spare_read = shadow.reads[index].earlier;
    } else {
        MAKE_ROOM(shadow.reads, shadow.read_count, shadow.read_capacity);
        shadow.read_count += shadow.read_count == 0;
        index = shadow.read_count++;
    }
    shadow.reads[index] = read;
    return index;
}

static Cell copy_of(Cell cell)
{
    uint32_t from = cell.read.earlier;
    for (uint32_t last = 0; from; from = shadow.reads[from].earlier) {
        uint32_t copy = shadow_keep_read(shadow.reads[from]);
        *(last ? &shadow.reads[last].earlier : &cell.read.earlier) = copy;
        last = copy;
    }
    return cell;
}

static Line **slot_of(uintptr_t address)
{
    Line ***page =
        &shadow.pages[(address >> (LINE_BITS + PAGE_BITS)) % (sizeof shadow.pages / sizeof *shadow.pages)];
    *page = *page ? *page : take_memory(sizeof(Line *) << PAGE_BITS);
    return &(*page)[(address >> LINE_BITS) % (1 << PAGE_BITS)];
}

Line *shadow_line_for(uintptr_t address, uintptr_t end)
{
    unsigned grain = (unsigned)__builtin_ctzl(address | end | 1 << WIDEST_GRAIN);
    Line **slot = slot_of(address), *old = *slot;
    if (old && old->grain <= grain)
        return old;
    Line *line = *slot = line_new(grain);
    for (unsigned i = 0; old && i < cells_in(line); i++)
        line->cells[i] = copy_of(old->cells[i >> (old->grain - grain)]);
    if (old)
        line_free(old);
    return line;
}

void shadow_visit(uintptr_t begin, uintptr_t end, CellVisit *visit, void *data)
{
    for (uintptr_t address = begin; address < end;) {
        Line *line = shadow_line(address);
        uintptr_t next_line = (address | (LINE_BYTES - 1)) + 1;
        for (; line && address < end && address < next_line; address += 1U << line->grain)
            visit(&line->cells[address % LINE_BYTES >> line->grain], address, data);
        address = next_line;
    }
}

static void forget_cell(Cell *cell, uintptr_t address, void *data)
{
    (void)address;
    (void)data;
    shadow_drop_reads(cell);
    *cell = (Cell){0};
}

void shadow_forget(uintptr_t begin, uintptr_t end)
{
    for (uintptr_t address = begin; address < end;) {
        uintptr_t next_line = (address | (LINE_BYTES - 1)) + 1;
        Line *line = shadow_line(address);
        if (line && address % LINE_BYTES == 0 && next_line <= end) {
            line_free(line);
            *slot_of(address) = NULL;
        } else if (line) {
            shadow_visit(address, next_line < end ? next_line : end, forget_cell, NULL);
        }
        address = next_line;
    }
}

void shadow_visit_times(void (*visit)(uint32_t *time))
{
    for (Line *line = lines; line; line = line->next) {
        for (unsigned i = 0; i < cells_in(line); i++) {
            visit(&line->cells[i].write.time);
            visit(&line->cells[i].read.stamp.time);
        }
    }
    for (uint32_t i = 1; i < shadow.read_count; i++)
        visit(&shadow.reads[i].stamp.time);
}
