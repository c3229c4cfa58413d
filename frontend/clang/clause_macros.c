/* Macros are expanded in a directive (OpenMP 5.0, 2.1), so a word that is one cannot be written there. */
#include "frontend/clang/reader.h"

static enum CXChildVisitResult note_macro(CXCursor cursor, CXCursor parent, CXClientData data)
{
    static const char *const plain[] = {"parallel", "for", "min", "max", NULL};
    static const char *const called[] = {"private", "firstprivate", "lastprivate",
                                         "linear",  "reduction",    NULL};
    Program *program = data;
    (void)parent;
    if (cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *name = clang_getCString(spelling);
    if (g_ascii_islower(name[0]) &&
        (g_strv_contains(called, name) ||
         (g_strv_contains(plain, name) && !clang_Cursor_isMacroFunctionLike(cursor))))
        g_ptr_array_add(program->clause_macros, (void *)arena_printf(program->arena, "%s", name));
    clang_disposeString(spelling);
    return CXChildVisit_Continue;
}

void read_clause_macros(Reader *reader)
{
    reader->program->clause_macros = arena_list(reader->arena);
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), note_macro, reader->program);
}
