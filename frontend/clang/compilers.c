/* Code may ask which compiler reads it, and have other directives for each. So the preprocessor is asked
 * again in the guise of each compiler that the code can tell from ours. One that only adds to the directives
 * is taken instead. A directive that still differs is left unread, and says why. */
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/source/compiler_tests.h"

#include <string.h>

/* Whether it is defined is the same for all. */
#define ASKS_VERSION                                                                                         \
    "\\b_OPENMP[ \\t)]*([<>=+-]|!=|/[^*/])|([<>=,]|\\bdefine[ \\t]+[\\w()]+[ \\t])[ \\t(]*_OPENMP\\b|"       \
    "(?<!defined|defined )\\([ \\t]*_OPENMP\\b"
#define ASKS_GCC "__GNUC_|GNUC_(PREREQ|CHECK)"
#define ASKS_CLANG "__clang|__llvm__|_clang_prereq"
#define ASKS_FEATURE "__has_(c_|cpp_)?attribute|__has_(builtin|feature|extension|warning)"

/* What glibc expects of GCC, in Clang's words. */
static const char *const as_gcc[] = {
    "-U__clang__",
    "-U__clang_major__",
    "-U__clang_minor__",
    "-U__clang_patchlevel__",
    "-U__clang_version__",
    "-U__llvm__",
    "-D_Float32=float",
    "-D_Float64=double",
    "-D_Float32x=double",
    "-D_Float64x=long double",
    "-D_Float128=__float128",
    "-D__malloc__(...)=__malloc__",
    NULL,
};

static const char *const features[] = {"__has_attribute", "__has_c_attribute", "__has_cpp_attribute",
                                       "__has_builtin",   "__has_feature",     "__has_extension",
                                       "__has_warning"};

typedef struct {
    const char *name;
    const char *asked_by; /* a regular expression */
    const char *openmp;   /* _OPENMP, unless it is ours */
    const char *gcc;      /* its version, if it is GCC */
    const char *clang;    /* its version, if it is a Clang other than ours */
    const char *features; /* its answer to each of them, unless it is ours */
} Compiler;

static const Compiler compilers[] = {
    {"Clang", ASKS_VERSION, "202011", NULL, NULL, NULL},
    {"GCC 12", ASKS_GCC "|" ASKS_CLANG, NULL, "12.2", NULL, NULL},
    {"a later GCC", ASKS_GCC "|" ASKS_VERSION "|" ASKS_FEATURE, "202411", "99", NULL, "1"},
    {"a later Clang", "__clang_major__|_clang_prereq", "202411", NULL, "99", NULL},
    {"a compiler with other features", ASKS_FEATURE, NULL, "12.2", NULL, "0"},
};

/* Only such a one can be taken, as the answers of the others are guesses. */
static bool is_real(const Compiler *compiler)
{
    return !compiler->features && !compiler->clang;
}

typedef struct {
    Reader *reader;
    const Compiler *compiler;
    GPtrArray *flags;
    GPtrArray *pragmas; /* Pragma: all that it meets */
    GPtrArray *headers; /* Pragma: for each header with directives that only it includes */
} Guise;

/* The texts that may ask: the project's files, with those that only a flag makes the system's. */
static GPtrArray *list_texts(Reader *reader)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < reader->program->inputs->len; i++) {
        const char *path = ((const Input *)reader->program->inputs->pdata[i])->path;
        CXFile file = clang_getFile(reader->unit, path);
        size_t size = 0;
        const char *contents = file && (source_file(reader, file) || !g_str_has_prefix(path, "/usr/"))
                                   ? clang_getFileContents(reader->unit, file, &size)
                                   : NULL;
        g_autofree char *text = g_strndup(contents, size);
        if (text)
            g_ptr_array_add(texts, g_steal_pointer(&text));
    }
    return texts;
}

static void add_definitions(GPtrArray *texts, const GPtrArray *flags)
{
    for (unsigned i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        bool follows = i > 0 && g_str_equal(flags->pdata[i - 1], "-D");
        if (follows || g_str_has_prefix(flag, "-D"))
            g_ptr_array_add(texts, g_strconcat("#define ", flag + (follows ? 0 : strlen("-D")), NULL));
    }
}

/* Those that do ask; none if that cannot reach a directive. */
static GPtrArray *list_askers(Reader *reader, const GPtrArray *flags, const GPtrArray *own)
{
    g_autoptr(GPtrArray) texts = list_texts(reader);
    GPtrArray *askers = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < texts->len; i++)
        if (may_ask_for_compiler(texts->pdata[i]))
            g_ptr_array_add(askers, g_strdup(texts->pdata[i]));
    bool are_lines = true;
    for (unsigned i = 0; i < own->len; i++)
        are_lines &= ((const Pragma *)own->pdata[i])->macro || !((const Pragma *)own->pdata[i])->directive;
    add_definitions(texts, flags);
    if (askers->len > 0 && are_lines && !directives_may_vary(texts, macro_names(reader)))
        g_ptr_array_set_size(askers, 0);
    return askers;
}

static bool is_asked_for(const GPtrArray *askers, const Compiler *compiler)
{
    g_autoptr(GRegex) question =
        askers->len > 0 ? g_regex_new(compiler->asked_by, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL) : NULL;
    for (unsigned i = 0; i < askers->len; i++)
        if (g_regex_match(question, askers->pdata[i], 0, NULL))
            return true;
    return false;
}

/* An installed header may have asked on behalf of the test that leaves it out. */
static bool skips_directive(const Reader *reader)
{
    for (unsigned i = 0; i < reader->lines->len; i++) {
        const Pragma *line = reader->lines->pdata[i];
        if (line->is_skipped && !overlay_of(reader, line->directive->place.file)->is_system)
            return true;
    }
    return false;
}

static void redefine(Reader *reader, GPtrArray *flags, const char *name, const char *parameters,
                     const char *value)
{
    g_ptr_array_add(flags, (void *)arena_printf(reader->arena, "-U%s", name));
    g_ptr_array_add(flags, (void *)arena_printf(reader->arena, "-D%s%s=%s", name, parameters, value));
}

/* A version of OpenMP that the user's flags name stays. */
static GPtrArray *flags_of(Reader *reader, const GPtrArray *own, const Compiler *compiler)
{
    GPtrArray *flags = arena_list(reader->arena);
    unsigned versions = 0;
    g_ptr_array_extend(flags, (GPtrArray *)own, NULL, NULL);
    for (unsigned i = 0; i < own->len; i++)
        versions += g_str_has_prefix(own->pdata[i], "_OPENMP") ||
                    g_str_has_prefix(own->pdata[i], "-D_OPENMP") || g_str_equal(own->pdata[i], "-U_OPENMP");
    if (compiler->openmp && versions <= 1)
        redefine(reader, flags, "_OPENMP", "", compiler->openmp);
    if (compiler->clang)
        redefine(reader, flags, "__clang_major__", "", compiler->clang);
    if (compiler->gcc) {
        g_ptr_array_add(flags, (void *)arena_printf(reader->arena, "-fgnuc-version=%s", compiler->gcc));
        add_arguments(flags, as_gcc);
    }
    for (size_t i = 0; compiler->features && i < G_N_ELEMENTS(features); i++)
        redefine(reader, flags, features[i], "(...)", compiler->features);
    return flags;
}

static Pragma *unread_pragma(Reader *reader, Directive *directive, const char *why)
{
    Pragma pragma = {.directive = directive};
    leave_unread(reader, directive, why);
    return arena_copy(reader->arena, &pragma, sizeof pragma);
}

static bool is_included(const Reader *reader, const char *path)
{
    CXFile file = clang_getFile(reader->unit, path);
    return file && clang_getFileContents(reader->unit, file, NULL);
}

static void note_header(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    Guise *guise = data;
    Reader *reader = guise->reader;
    const char *path = reader_string(reader, clang_getFileName(handle));
    g_autofree char *text = NULL;
    size_t size = 0;
    if (depth == 0 || is_included(reader, path) || !g_file_get_contents(path, &text, &size, NULL) ||
        !seems_to_hold_directive(text, size))
        return;
    Place place = {0};
    for (unsigned i = 0; i < depth && !place.file; i++)
        place = probed_place(reader, stack[i]);
    g_autofree char *name = g_filename_display_basename(path);
    const char *why = arena_printf(reader->arena, "%s includes `%s` here, whose directives are not read",
                                   guise->compiler->name, name);
    if (place.file)
        g_ptr_array_add(guise->headers,
                        unread_pragma(reader, directive_new(reader->arena, "omp ...", place), why));
}

static bool spells_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* One in the list that stands in the same place, and if `is_exact` also says the same. */
static Directive *twin_in(const GPtrArray *pragmas, const Directive *directive, bool is_exact)
{
    for (unsigned i = 0; i < pragmas->len; i++) {
        Directive *other = ((const Pragma *)pragmas->pdata[i])->directive;
        if (other && place_compare(other->place, directive->place) == 0 &&
            (!is_exact || spells_alike(other->expanded, directive->expanded)))
            return other;
    }
    return NULL;
}

static bool has_directives(const GPtrArray *pragmas)
{
    for (unsigned i = 0; i < pragmas->len; i++)
        if (((const Pragma *)pragmas->pdata[i])->directive)
            return true;
    return false;
}

/* Without one that only starts threads or lanes, or without all, no more things run at once. */
static bool may_be_left_out(const Reader *reader, const Directive *directive, const GPtrArray *others)
{
    Directive named = *directive;
    read_name(reader->arena, &named);
    return (named.constructs & (OMP_PARALLEL | OMP_TEAMS)) || named.constructs == OMP_SIMD ||
           named.constructs == OMP_HARMLESS || !has_directives(others);
}

static bool only_adds(const Guise *guise, const GPtrArray *own)
{
    bool adds = guise->headers->len > 0;
    if (!is_real(guise->compiler) || (adds && has_directives(own)))
        return false;
    for (unsigned i = 0; i < own->len; i++) {
        const Directive *directive = ((const Pragma *)own->pdata[i])->directive;
        if (directive && !twin_in(guise->pragmas, directive, true))
            return false;
    }
    for (unsigned i = 0; i < guise->pragmas->len; i++) {
        const Directive *directive = ((const Pragma *)guise->pragmas->pdata[i])->directive;
        if (!directive || twin_in(own, directive, true))
            continue;
        if (!may_be_left_out(guise->reader, directive, own))
            return false;
        adds = true;
    }
    return adds;
}

static void doubt_own(const Guise *guise, const GPtrArray *own)
{
    Arena *arena = guise->reader->arena;
    for (unsigned i = 0; i < own->len; i++) {
        Directive *directive = ((const Pragma *)own->pdata[i])->directive;
        if (!directive || directive->caveat || twin_in(guise->pragmas, directive, true))
            continue;
        const Directive *other = twin_in(guise->pragmas, directive, false);
        if (other && !twin_in(own, other, true))
            directive->caveat = arena_printf(arena, "it depends on the compiler: for %s it is `%s`",
                                             guise->compiler->name, other->expanded);
        else if (!may_be_left_out(guise->reader, directive, guise->pragmas))
            directive->caveat =
                arena_printf(arena, "it depends on the compiler: %s leaves it out", guise->compiler->name);
    }
}

static bool is_told(const GPtrArray *own, Place place)
{
    for (unsigned i = 0; i < own->len; i++) {
        const Directive *directive = ((const Pragma *)own->pdata[i])->directive;
        if (directive && directive->caveat && place_compare(directive->place, place) == 0)
            return true;
    }
    return false;
}

static void add_foreign(const Guise *guise, GPtrArray *own)
{
    Reader *reader = guise->reader;
    const char *why = arena_printf(
        reader->arena, "it depends on the compiler: %s builds it, but it is not read", guise->compiler->name);
    for (unsigned i = 0; i < guise->pragmas->len; i++) {
        Directive *directive = ((const Pragma *)guise->pragmas->pdata[i])->directive;
        if (directive && !twin_in(own, directive, true) && !is_told(own, directive->place))
            g_ptr_array_add(own, unread_pragma(reader, directive, why));
    }
    for (unsigned i = 0; i < guise->headers->len; i++)
        if (!is_told(own, ((const Pragma *)guise->headers->pdata[i])->directive->place))
            g_ptr_array_add(own, guise->headers->pdata[i]);
}

static bool skips_inclusion(const Reader *reader, const SourceFile *file)
{
    CXSourceRangeList *skipped = clang_getSkippedRanges(reader->unit, reader->handles->pdata[file->index]);
    bool found = false;
    for (unsigned i = 0; i < skipped->count && !found; i++) {
        unsigned begin = reader_place(reader, clang_getRangeStart(skipped->ranges[i])).offset,
                 end = reader_place(reader, clang_getRangeEnd(skipped->ranges[i])).offset;
        found = begin < end && g_regex_match_simple("include\\s*[\"A-Z]",
                                                    arena_printf(reader->arena, "%.*s", (int)(end - begin),
                                                                 file->text + begin),
                                                    G_REGEX_RAW, 0);
    }
    clang_disposeSourceRangeList(skipped);
    return found;
}

/* Whether a file that asks for the compiler leaves out a header of the project's, which may have directives.
 */
static bool skips_own_header(const Reader *reader)
{
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        if (reader->handles->pdata[i] && may_ask_for_compiler(file->text) && skips_inclusion(reader, file))
            return true;
    }
    return false;
}

GPtrArray *compare_compilers(Reader *reader, const GPtrArray *flags, GPtrArray *own, bool may_take)
{
    Guise guises[G_N_ELEMENTS(compilers)];
    size_t count = 0;
    if (reader->lines->len == 0 && !reader->has_operators && !skips_own_header(reader))
        return NULL;
    g_autoptr(GPtrArray) askers = list_askers(reader, flags, own);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        if (!is_asked_for(askers, &compilers[i]) && !(is_real(&compilers[i]) && skips_directive(reader)))
            continue;
        Guise *guise = &guises[count++];
        *guise = (Guise){reader, &compilers[i], flags_of(reader, flags, &compilers[i]), NULL,
                         arena_list(reader->arena)};
        guise->pragmas = probe_pragmas(reader, guise->flags, note_header, guise);
        if (may_take && only_adds(guise, own))
            return guise->flags;
    }
    for (size_t i = 0; i < count; i++)
        doubt_own(&guises[i], own);
    for (size_t i = 0; i < count; i++)
        add_foreign(&guises[i], own);
    return NULL;
}
