/* The first pass over a run's sources, which lets each use the others' definitions in the second. */
#ifndef FUSION_SCAN_COMPILE_H
#define FUSION_SCAN_COMPILE_H

#include "fusion/scan/scanner.h"

typedef struct {
    FileReport *file;    /* only its errors and inputs, unless it is finished */
    bool is_finished;    /* no other file could change its report */
    GBytes *object_file; /* the caller's to free; NULL if it is alone, or could not be read */
} Compiled;

/* `inputs`, unless it is NULL, gets an Input for each file that was read. */
Compiled compile_source(Arena *arena, const loopjury_scanner *scanner, const Source *source, bool is_alone,
                        GPtrArray *inputs);
/* Takes the object file. Returns its place; if there is none, the source is finished, or has failed. */
int64_t compiled_store(Arena *arena, Compiled *compiled, Archive *archive);
/* The report of a source that is not finished. The archive knows it by its address. */
/* Sets `report` as parse_source does. The archive and the plan may be NULL. */
Program *linked_program(Arena *arena, const loopjury_scanner *scanner, const Source *source,
                        const Archive *archive, const LinkPlan *plan, FileReport *report);
FileReport *scan_linked(Arena *arena, const loopjury_scanner *scanner, const Source *source,
                        const Archive *archive, const LinkPlan *plan);

#endif
