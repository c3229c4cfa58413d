#include "fusion/mark/preprocessed.h"

#include "frontend/parse.h"
#include "fusion/io/paths.h"

#include <string.h>

/* What the C library's headers say to GCC, in words that libclang has. */
static const char *const gcc_words[] = {"-D_Float32=float",        "-D_Float64=double",
                                        "-D_Float32x=double",      "-D_Float64x=long double",
                                        "-D_Float128=__float128",  "-D__malloc__(...)=__malloc__",
                                        "-D__float80=long double", NULL};

/* These must stand right before a loop, or would optimise it. */
static const char *const disturbing_pragmas[] = {
    "omp",          "acc",        "GCC ivdep", "GCC unroll", "GCC novector",
    "GCC optimize", "clang loop", "unroll",    "nounroll",   NULL};

typedef struct {
    Preprocessed *unit;
    GHashTable *indices; /* a name in a line marker, or a real path -> its number in `files`, plus 1 */
    LineOrigin at;
    bool in_variant;
} Reading;

static unsigned file_number(Reading *reading, const char *name)
{
    Arena *arena = reading->unit->program->arena;
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(reading->indices, name));
    if (number > 0)
        return number - 1;
    g_autofree char *real = path_real(name);
    number = GPOINTER_TO_UINT(g_hash_table_lookup(reading->indices, real));
    if (number == 0) {
        g_ptr_array_add(reading->unit->files, (void *)arena_printf(arena, "%s", real));
        number = reading->unit->files->len;
        g_hash_table_insert(reading->indices, g_strdup(real), GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(reading->indices, g_strdup(name), GUINT_TO_POINTER(number));
    return number - 1;
}

/* `# LINE "FILE" FLAGS`, where 3 flags the system's text ("The C Preprocessor", Preprocessor Output). GCC
 * also flags so what the system's macros yield in the user's files. */
static void read_marker(Reading *reading, const char *line)
{
    char *rest = NULL;
    unsigned number = (unsigned)g_ascii_strtoull(line + 1, &rest, 10);
    const char *open = strchr(rest, '"'), *close = strrchr(rest, '"');
    if (open == close)
        return;
    g_autofree char *escaped = g_strndup(open + 1, (size_t)(close - open) - 1),
                    *name = g_strcompress(escaped);
    bool is_system = name[0] == '<' || g_str_has_suffix(name, "/") ||
                     (strchr(close, '3') && !g_hash_table_contains(reading->indices, name));
    reading->unit->is_clangs |= g_str_equal(name, "<command line>");
    reading->at =
        is_system ? (LineOrigin){.is_system = true} : (LineOrigin){file_number(reading, name), number, false};
}

/* Without OpenMP, the functions between `begin` and `end declare variant` would be defined twice. */
static bool is_left_out(Reading *reading, const char *line)
{
    const char *pragma = g_str_has_prefix(line, "#pragma ") ? line + strlen("#pragma ") : "";
    if (g_str_has_prefix(pragma, "omp begin declare variant") ||
        g_str_has_prefix(pragma, "omp end declare variant"))
        reading->in_variant = g_str_has_prefix(pragma, "omp begin");
    for (const char *const *name = disturbing_pragmas; *name; name++)
        if (g_str_has_prefix(pragma, *name))
            return true;
    return reading->in_variant;
}

static void read_lines(Preprocessed *unit, const char *source, const char *text)
{
    Arena *arena = unit->program->arena;
    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, TRUE, sizeof(LineOrigin));
    Reading reading = {unit, indices, {0, 1, false}, false};
    unit->text = arena_copy(arena, text, strlen(text) + 1);
    unit->files = arena_list(arena);
    file_number(&reading, source);
    g_array_set_size(lines, 1);
    for (char *at = unit->text; *at;) {
        size_t length = strcspn(at, "\n");
        g_autofree char *line = g_strchug(g_strndup(at, length));
        bool is_marker = line[0] == '#' && line[1] == ' ' && g_ascii_isdigit(line[2]);
        g_array_append_val(lines, reading.at);
        if (is_marker)
            read_marker(&reading, line);
        else if (!reading.at.is_system)
            reading.at.line++;
        if (is_marker || is_left_out(&reading, line))
            memset(at, ' ', length);
        at += length + (at[length] != '\0');
    }
    g_array_append_val(lines, reading.at);
    unit->lines = arena_copy(arena, lines->data, lines->len * sizeof(LineOrigin));
}

bool preprocessed_read(Preprocessed *unit, const char *source, const char *text, const char *standard,
                       GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-undef", "-fasm", standard, NULL);
    if (!strstr(text, "\"<command line>\"")) {
        g_strv_builder_addv(builder, (const char **)gcc_words);
        g_strv_builder_add(builder, strstr(text, "_Atomic(") ? "-D_Atomic(type)=__typeof__(type)"
                                                             : "-D_Atomic=volatile");
    }
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    unit->program = program_parse_text(source, text, (const char *const *)flags, error);
    if (!unit->program)
        return false;
    read_lines(unit, source, text);
    for (unsigned i = 0; i < unit->program->errors->len; i++) {
        const CompileError *fault = unit->program->errors->pdata[i];
        LineOrigin origin = unit->lines[fault->line];
        if (!origin.is_system)
            return fail_at(error, unit->files->pdata[origin.file], origin.line, "%s", fault->message);
    }
    return true;
}

void preprocessed_clear(Preprocessed *unit)
{
    g_clear_pointer(&unit->program, program_free);
}

bool is_users(const Preprocessed *unit, const Function *function)
{
    return function->body && function->body->place.line > 0 &&
           !unit->lines[function->body->place.line].is_system;
}
