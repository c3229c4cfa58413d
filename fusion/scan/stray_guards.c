#include "fusion/scan/stray_guards.h"

#include "fusion/io/paths.h"

static bool is_checked(const Program *program, const DirectiveResult *results, const Directive *guard)
{
    for (unsigned i = 0; i < program->directives->len; i++)
        if (g_ptr_array_find(results[i].guards, guard, NULL))
            return true;
    return false;
}

GPtrArray *unchecked_guards(Arena *arena, const Program *program, const DirectiveResult *results,
                            const SourceFile *file)
{
    GPtrArray *lines = NULL;
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *guard = program->directives->pdata[i];
        if (guard->place.file != file || !is_stray_guard(guard) || is_checked(program, results, guard))
            continue;
        lines = lines ? lines : arena_list(arena);
        g_ptr_array_add(lines, arena_copy(arena, &guard->place.line, sizeof guard->place.line));
    }
    return lines;
}

GPtrArray *guards_checked_elsewhere(Arena *arena, const Program *program, const DirectiveResult *results)
{
    GPtrArray *places = NULL;
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *guard = program->directives->pdata[i];
        const SourceFile *file = guard->place.file;
        if (!file || file == program->files->pdata[0] || !is_stray_guard(guard) ||
            !is_checked(program, results, guard))
            continue;
        g_autofree char *path = path_shown(file->path);
        Origin place = {.path = arena_printf(arena, "%s", path), .first = guard->place.line};
        places = places ? places : arena_list(arena);
        g_ptr_array_add(places, arena_copy(arena, &place, sizeof place));
    }
    return places;
}
