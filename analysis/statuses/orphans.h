/* Constructs that share out work among a team which their function does not make. */
#ifndef ANALYSIS_RACES_ORPHANS_H
#define ANALYSIS_RACES_ORPHANS_H

#include "analysis/directives.h"
#include "analysis/memory/state.h"

#define TEAM_MAKERS (OMP_PARALLEL | OMP_TEAMS)

bool is_inside(const Directive *directive, Construct constructs); /* or is one */
bool is_orphaned(const Directive *directive);
/* The directive that answers for the team that calls the function, or NULL if it needs none. */
const Directive *first_orphan(const Program *program, const Function *function);
/* Doubts the work that the running function shares out if its threads pass it different arguments. */
void check_same_arguments(State *state, DirectiveResult *result);
/* A region leaves the pairs within an orphaned loop to that loop. One in another file is judged there for any
 * caller; here, its flaws at each call become those of the directive whose team makes the call. */
void check_imported_loops(Usage *usage, DirectiveResult *results);
/* Turns the races that were found for a team out of sight into a doubt. */
void doubt_unseen_team(const Program *program, DirectiveResult *result);

#endif
