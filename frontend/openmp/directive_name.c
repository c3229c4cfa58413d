/* A directive's name, which may be a compound of several leaves (OpenMP 5.2, 17.3). */
#include "frontend/openmp/clause_table.h"
#include "frontend/openmp/table.h"

#include <string.h>

size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '$' ||
           (text[length] & 0x80))
        length++;
    return length;
}

void leave_unmodelled(Arena *arena, Directive *directive, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *part = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!directive->unmodelled)
        directive->unmodelled = arena_printf(arena, "%s is not modelled", part);
}

/* What follows the name, if the text begins with it; or NULL. */
static const char *behind_name(const char *text, const char *name)
{
    for (; *name; name++) {
        size_t length = *text == *name ? 1 : *name == '_' ? strspn(text, " ") : 0;
        if (length == 0)
            return NULL;
        text += length;
    }
    return word_length(text) == 0 ? text + strspn(text, " ") : NULL;
}

static const DirectiveRow *row_at(const char *text)
{
    for (const DirectiveRow *row = directive_table; row->name; row++)
        if (behind_name(text, row->name))
            return row;
    return NULL;
}

bool has_leaf_among(const Directive *directive, const char *names)
{
    for (const char *text = directive->name; *text; text = behind_name(text, row_at(text)->name))
        if (is_among(row_at(text)->name, names))
            return true;
    return false;
}

bool lists_variables(const Directive *directive)
{
    return row_at(directive->name)->lists_variables;
}

/* Adds the leaves that follow the first, and returns what is behind them. `allocate`, `ordered` and `simd`
 * name clauses too. */
static const char *read_leaves(Directive *directive, const DirectiveRow *row, const char *text, GString *name)
{
    for (const DirectiveRow *next = row_at(text); next && row->placement == PLACED_ON_STATEMENT;
         next = row_at(text)) {
        bool follows = is_among(next->name, row->inner);
        if (!follows && clause_row(next->name) &&
            (next->construct != OMP_SIMD || row->construct == OMP_ORDERED))
            break;
        directive->constructs |= follows ? next->construct : OMP_UNMODELLED;
        g_string_append_printf(name, " %s", next->name);
        text = behind_name(text, next->name);
        row = next;
    }
    return text;
}

const char *read_name(Arena *arena, Directive *directive)
{
    const char *text = directive->expanded + strlen("omp");
    text += strspn(text, " ");
    const DirectiveRow *row = row_at(text);
    directive->constructs = !row || row->support == UNMODELLED ? OMP_UNMODELLED
                            : row->support == IRRELEVANT       ? OMP_HARMLESS
                                                               : row->construct;
    directive->stands_alone = !row || row->placement != PLACED_ON_STATEMENT;
    directive->is_declarative = row && row->placement == PLACED_ANYWHERE;
    directive->unmodelled = NULL;
    if (!row) {
        directive->name = arena_printf(arena, "%.*s", (int)word_length(text), text);
        return NULL;
    }
    g_autoptr(GString) name = g_string_new(row->name);
    text = behind_name(text, row->name);
    /* `cancel` names the construct around it. */
    text = row->construct == OMP_CANCEL ? text + word_length(text) : read_leaves(directive, row, text, name);
    directive->name = arena_printf(arena, "%s", g_strdelimit(name->str, "_", ' '));
    bool is_doacross = directive->constructs == OMP_ORDERED && strchr(text, '(');
    directive->stands_alone |= is_doacross;
    directive->constructs = is_doacross ? OMP_DOACROSS : directive->constructs;
    if (directive->constructs & OMP_UNMODELLED) {
        directive->constructs = OMP_UNMODELLED;
        leave_unmodelled(arena, directive, "`omp %s`", directive->name);
    }
    return text;
}
