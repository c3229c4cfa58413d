/* What a string has beyond the other containers. */
#include "frontend/cxx/library/library.h"

#include <string.h>

static bool is_position(const Call *call, unsigned at)
{
    const Type *type = argument_type(call, at);
    if (!type_is_integer(type) || type->size == 1 || strstr(call->name, "find"))
        return false;
    LibraryClass before = at > 0 ? library_of(call->site->lowering, argument_type(call, at - 1)) : STD_NONE;
    return at == 0 ? is_named(call, "substr erase insert replace compare")
                   : before == STD_STRING || before == STD_VIEW;
}

/* A position beyond the end throws ([string.substr], [string.erase] and their like). */
void check_positions(const Call *call)
{
    Site *site = call->site, failure = site_beside(site);
    for (unsigned i = 0; i < call->spelled; i++) {
        if (!is_position(call, i))
            continue;
        const Node *position = lower_constant(site->lowering, g_array_index(call->arguments, CXCursor, i));
        if (position && position->value == 0)
            continue;
        run(&failure, thrown(site));
        run_if(site, library_step(call, "__cxx_choice", site->lowering->types.truth, NULL, 0), &failure);
        return;
    }
}
