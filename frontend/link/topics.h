/* Code that bears on a function although the function does not call it: what sets the function pointers and
 * the global pointers and index arrays that it reads, and callers whose arguments tell something. Such code
 * offers a topic, and the function asks for it.
 */
#ifndef FRONTEND_LINK_TOPICS_H
#define FRONTEND_LINK_TOPICS_H

#include "frontend/ast/program.h"

/* `root` is one of Program.top_level. Each adds names that the list lacks. */
void add_offers(Arena *arena, const Node *root, GPtrArray *topics);
void add_asks(Arena *arena, const Node *root, GPtrArray *topics);
void add_ask_for_callers(Arena *arena, const Function *function, GPtrArray *topics);
const char *variable_of_topic(const char *topic); /* a global pointer or index array, or NULL */
bool is_about_function_pointers(const char *topic);

#endif
