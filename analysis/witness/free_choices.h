/* Which unknowns of a condition a witness may choose. */
#ifndef ANALYSIS_WITNESS_FREE_CHOICES_H
#define ANALYSIS_WITNESS_FREE_CHOICES_H

#include "analysis/witness/under_approximate.h"

/* The unknowns that need values: leaves, and what is computed in ways that are not modelled. */
GPtrArray *atoms_of(const LoopQuery *query, Term *term);
bool is_counter_atom(const Term *atom);
/* As `certainly`, but NULL unless a witness may choose all its unknowns. */
Term *freely_certain(const LoopQuery *query, Term *condition, bool is_subscript);
/* The ways for a guard to hold that a witness with this latitude may choose. */
Term *open_ways(const LoopQuery *query, Term *guard, Latitude latitude);

#endif
