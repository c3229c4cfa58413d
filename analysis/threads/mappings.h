/* What directives put on the device and take off it, with its reference counts (OpenMP 5.2, 5.8.3). Memory
 * stays one, as it is without a device; each transfer leaves an event. */
#ifndef ANALYSIS_THREADS_MAPPINGS_H
#define ANALYSIS_THREADS_MAPPINGS_H

#include "analysis/memory/state.h"

/* How `target` maps a variable that no clause of it names: MOD_FIRSTPRIVATE, or what moves (5.8.1 and 5.8.7).
 */
Modifier implicit_map(const Directive *target, const Variable *variable);
/* Whether it is firstprivate in the `target` leaf alone, as a scalar that is not mapped is. */
bool is_copied_to_device(const Directive *target, const Variable *variable);
/* Whether the item is one stretch of bytes that is modelled. */
bool is_plain_section(State *state, const Item *item);

/* Around the statement of a construct for the device. They do nothing unless the query asks for it. */
void begin_mappings(State *state, Scope *scope);
void end_mappings(State *state, const Scope *scope);

/* What `declare target` has put there as the program begins. */
void map_declared_variables(State *state);
bool is_declared_on_device(const Program *program, const Variable *variable);
Section *section_of(const GPtrArray *sections, const Term *base); /* NULL if they have none of it */
const char *section_text(const Section *section);
/* Then a region's clauses do not tell what moves. check_mapping leaves all but its scalars to check_flows. */
bool keeps_data_on_device(const Program *program);

#endif
