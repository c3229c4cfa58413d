#include "frontend/source/flags.h"

#include "frontend/ast/pattern.h"
#include "frontend/source/flag_table.h"
#include "frontend/source/response_file.h"

#include <string.h>

#define C_LANGUAGES "c c-header cpp-output"
#define CXX_LANGUAGES "c++ c++-header c++-cpp-output"

/* A compiler puts the flags for its preprocessor behind its own, wherever they stand, and Clang those for its
 * front end last. */
typedef enum { STAGE_DRIVER, STAGE_PREPROCESSOR, STAGE_FRONT_END, STAGE_COUNT } Stage;

typedef struct {
    Arena *arena;
    const FlagOrigin *origin;
    ResponseFiles files;
    GPtrArray *stages[STAGE_COUNT], *settled;
    GError **error;
} Settling;

static Settling settling_new(Arena *arena, const FlagOrigin *origin, GError **error)
{
    Settling settling = {arena, origin, {arena, origin->folder, arena_list(arena)}, {0}, arena_list(arena),
                         error};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        settling.stages[stage] = arena_list(arena);
    return settling;
}

static void add(Settling *settling, const char *word)
{
    g_ptr_array_add(settling->settled, (void *)word);
}

static bool leave_out(Settling *settling, const char *flag)
{
    add(settling, arena_printf(settling->arena, NOTE_LEFT_OUT "%s", flag));
    return true;
}

static bool refuse(Settling *settling, const char *flag, const char *why)
{
    for (char *const *pattern = settling->origin->harmless; pattern && *pattern; pattern++)
        if (matches_pattern(*pattern, flag))
            return leave_out(settling, flag);
    g_set_error(settling->error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "`%s` %s%s", flag, why,
                settling->origin->is_command
                    ? "; if that is harmless here, list it under `ignore-flags` in .loopjury"
                    : "");
    return false;
}

static bool settle_by_use(Settling *settling, const char *flag, FlagUse use)
{
    if (use == FLAG_UNKNOWN)
        return refuse(settling, flag, "is an unknown compiler flag, and may change what the code means");
    if (use == FLAG_REFUSED)
        return refuse(settling, flag, "changes what the code means, in a way that loopjury cannot follow");
    if (use == FLAG_HONOURED)
        add(settling, flag);
    return use != FLAG_HARMLESS || leave_out(settling, flag);
}

/* `=` and $SYSROOT stand for the system's root. */
static const char *path_of(const Settling *settling, const char *value)
{
    const char *folder = settling->origin->folder;
    if (g_str_has_prefix(value, "$SYSROOT"))
        return arena_printf(settling->arena, "=%s", value + strlen("$SYSROOT"));
    return folder && !strchr("=/", value[0]) ? arena_printf(settling->arena, "%s/%s", folder, value) : value;
}

static bool is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The header that it was made from takes its place, unless that is included anyway, as CMake has it. */
static bool settle_precompiled(Settling *settling, const char *whole, const char *value)
{
    const char *suffix = strrchr(value, '.');
    const char *header = arena_printf(settling->arena, "%.*s", suffix ? (int)(suffix - value) : 0, value);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (g_ptr_array_find_with_equal_func(settling->stages[stage], header, g_str_equal, NULL))
            return true;
    if (!is_file(path_of(settling, header)))
        return refuse(settling, whole,
                      "cannot be read, and the header that it was made from is not beside it");
    add(settling, "-include");
    add(settling, path_of(settling, header));
    return true;
}

static bool settle_valued(Settling *settling, const ValuedFlag *flag, const char *whole, const char *value)
{
    Arena *arena = settling->arena;
    const char *name = arena_printf(arena, "%.*s", (int)strcspn(flag->spellings, "* "), flag->spellings);
    if (flag->use != FLAG_HONOURED || (flag->kind == VALUE_FOLDER && g_str_equal(value, "-")))
        return settle_by_use(settling, whole, flag->use == FLAG_HONOURED ? FLAG_REFUSED : flag->use);
    switch (flag->kind) {
    case VALUE_LANGUAGE: /* in a command, it may be that of another file */
        if (is_listed(CXX_LANGUAGES, value) && !settling->origin->is_command)
            add(settling, NOTE_LANGUAGE "c++");
        return is_listed(C_LANGUAGES " " CXX_LANGUAGES " none", value) ||
               (settling->origin->is_command &&
                is_listed("c++* assembler* objective-* cuda f77* f95*", value)) ||
               refuse(settling, whole,
                      "names another language than C or C++, or is an unknown compiler flag");
    case VALUE_PRECOMPILED:
        return settle_precompiled(settling, whole, value);
    case VALUE_TOOLS:
        name = "-isystem";
        value = arena_printf(arena, "%s/include", path_of(settling, value));
        break;
    case VALUE_FOLDER:
        value = path_of(settling, value);
        break;
    case VALUE_HEADER:
    case VALUE_TEXT:
        break;
    }
    if (!g_str_has_suffix(name, "="))
        add(settling, name);
    add(settling, g_str_has_suffix(name, "=") ? arena_printf(arena, "%s%s", name, value) : value);
    return true;
}

/* A word that is no flag. */
static bool settle_operand(Settling *settling, const char *word, bool is_first)
{
    const FlagOrigin *origin = settling->origin;
    if (origin->is_command) {
        bool is_for_shell = is_listed("$* `* CPATH=* C_INCLUDE_PATH=* CPLUS_INCLUDE_PATH=*", word),
             is_for_msvc =
                 is_listed("/D* /U* /I* /FI* /std:*", word) && !g_file_test(word, G_FILE_TEST_EXISTS);
        return !(is_for_shell || is_for_msvc) || settle_by_use(settling, word, FLAG_REFUSED);
    }
    bool is_compiler =
        is_first && g_regex_match_simple("(cc|clang|(^|[^.])[cg]\\+\\+)(-[\\d.]+)?$", word, G_REGEX_RAW, 0) &&
        !g_str_has_suffix(word, ".cc");
    return !word[0] || is_compiler || g_regex_match_simple("\\.(o|a|so[\\d.]*)$", word, G_REGEX_RAW, 0) ||
           (origin->sources && g_strv_contains((const char *const *)origin->sources, word)) ||
           refuse(settling, word, "is no compiler flag, and would not be read; name files before `--`");
}

/* Each of a list of sanitizers has a translation of its own. */
static void settle_sanitizers(Settling *settling, const char *flag)
{
    int length = (int)strcspn(flag, "=") + 1;
    g_auto(GStrv) names = g_strsplit(flag + length, ",", -1);
    for (char **name = names; *name; name++)
        add(settling, arena_printf(settling->arena, "%.*s%s", length, flag, *name));
}

static bool settle_stage(Settling *settling, Stage stage)
{
    const GPtrArray *words = settling->stages[stage];
    bool is_good = true;
    for (unsigned i = 0; i < words->len && is_good; i++) {
        const char *word = words->pdata[i], *value = NULL;
        const ValuedFlag *valued = valued_flag(word, &value);
        if (valued && valued->use == FLAG_HARMLESS && stage != STAGE_DRIVER) {
            is_good = settle_by_use(settling, word, FLAG_UNKNOWN); /* -load is no library */
        } else if (valued && value) {
            is_good = settle_valued(settling, valued, word, value);
        } else if (valued && i + 1 < words->len) {
            value = words->pdata[++i];
            is_good =
                settle_valued(settling, valued, arena_printf(settling->arena, "%s %s", word, value), value);
        } else if (valued || is_listed("-Xpreprocessor -Xclang", word)) {
            is_good = refuse(settling, word, "lacks its value");
        } else if (stage == STAGE_PREPROCESSOR && is_listed("-MD -MMD", word)) {
            i++; /* there it takes a file's name */
        } else if (g_str_has_prefix(word, NOTE)) {
            add(settling, word);
        } else if (is_listed("-fsanitize=* -fno-sanitize=*", word)) {
            settle_sanitizers(settling, word);
        } else {
            is_good = word[0] == '-' ? settle_by_use(settling, word, flag_use(word))
                                     : settle_operand(settling, word, i == 0);
        }
    }
    return is_good;
}

static bool add_list(Settling *settling, Stage stage, const char *list)
{
    g_auto(GStrv) parts = g_strsplit(list, ",", -1);
    for (char **part = parts; *part; part++)
        if (!add_expanded(&settling->files, settling->stages[stage],
                          arena_printf(settling->arena, "%s", *part), settling->error))
            return false;
    return true;
}

static bool sort_into_stages(Settling *settling, const char *const *flags)
{
    GPtrArray *words = arena_list(settling->arena), **stages = settling->stages;
    for (; flags && *flags; flags++)
        if (!add_expanded(&settling->files, words, *flags, settling->error))
            return false;
    for (unsigned i = 0; i < words->len; i++) {
        char *word = words->pdata[i];
        if (is_listed("-Xpreprocessor -Xclang", word) && i + 1 < words->len)
            g_ptr_array_add(stages[word[2] == 'p' ? STAGE_PREPROCESSOR : STAGE_FRONT_END], words->pdata[++i]);
        else if (g_str_has_prefix(word, "-Xclang="))
            g_ptr_array_add(stages[STAGE_FRONT_END], word + strlen("-Xclang="));
        else if (!g_str_has_prefix(word, "-Wp,"))
            g_ptr_array_add(stages[STAGE_DRIVER], word);
        else if (!add_list(settling, STAGE_PREPROCESSOR, word + strlen("-Wp,")))
            return false;
    }
    return true;
}

/* The flag at this place of settled ones, if the next word is its value. */
static const ValuedFlag *valued_at(char *const *word)
{
    const char *joined = NULL;
    const ValuedFlag *flag = valued_flag(*word, &joined);
    return joined || !word[1] ? NULL : flag;
}

/* In the order in which they are searched. */
static void add_named_folders(GStrvBuilder *folders, char *const *settled, const char *root)
{
    static const char *const order[] = {"-iquote", "-I", "-iwithprefixbefore", "-isystem",
                                        "-idirafter -iwithprefix"};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const char *prefix = "";
        for (char *const *word = settled; *word; word += valued_at(word) ? 2 : 1) {
            prefix = g_str_equal(*word, "-iprefix") && word[1] ? word[1] : prefix;
            if (!is_listed(order[i], *word) || !word[1])
                continue;
            bool is_rooted = word[1][0] == '=';
            g_autofree char *folder = g_strconcat(is_listed("-iwith*", *word) ? prefix
                                                  : is_rooted                 ? root
                                                                              : "",
                                                  word[1] + is_rooted, NULL);
            g_strv_builder_add(folders, folder);
        }
    }
}

/* libclang would look in the current folder first, where the compiler looked in its own. */
static const char *header_found(const Settling *settling, const char *name)
{
    if (is_file(path_of(settling, name)))
        return path_of(settling, name);
    g_auto(GStrv) folders = is_file(name) ? flags_search_folders((char **)settling->settled->pdata) : NULL;
    for (char **folder = folders; folder && *folder; folder++) {
        const char *path = arena_printf(settling->arena, "%s/%s", *folder, name);
        if (is_file(path))
            return path;
    }
    return name;
}

char **flags_settled(const char *const *flags, const FlagOrigin *origin, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Settling settling = settling_new(arena, origin, error);
    if (!sort_into_stages(&settling, flags))
        return NULL;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (!settle_stage(&settling, stage))
            return NULL;
    for (unsigned i = 0; i < settling.files.paths->len; i++)
        add(&settling, arena_printf(arena, NOTE_RESPONSE_FILE "%s", (char *)settling.files.paths->pdata[i]));
    add(&settling, NULL);
    char **words = (char **)settling.settled->pdata;
    for (char **word = words; *word; word += valued_at(word) ? 2 : 1)
        if (origin->folder && valued_at(word) && valued_at(word)->kind == VALUE_HEADER)
            word[1] = (char *)header_found(&settling, word[1]);
    return g_strdupv(words);
}

/* As in GCC's manual, "Options Controlling the Kind of Output". */
Language language_of_name(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return !suffix                                               ? LANGUAGE_OTHER
           : g_str_equal(suffix, ".c")                           ? LANGUAGE_C
           : is_listed(".cc .cp .cxx .cpp .CPP .c++ .C", suffix) ? LANGUAGE_CXX
                                                                 : LANGUAGE_OTHER;
}

bool is_read_as_cxx(const char *path, char *const *settled)
{
    g_auto(GStrv) noted = flags_noted(settled, NOTE_LANGUAGE);
    if (noted[0])
        return g_str_equal(noted[g_strv_length(noted) - 1], "c++");
    const char *suffix = strrchr(path, '.');
    return language_of_name(path) == LANGUAGE_CXX ||
           (suffix && is_listed(".hh .H .hp .hxx .hpp .HPP .h++ .tcc", suffix));
}

/* -x holds for the files behind it. If the command does not show the file, the last one counts. */
Language language_of_command(const char *const *command, const char *folder, const char *file)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *words = arena_list(arena);
    ResponseFiles files = {arena, folder, arena_list(arena)};
    for (; *command; command++)
        add_expanded(&files, words, *command, NULL);
    const char *language = "none";
    bool is_cxx_driver = false, has_flags = false;
    for (unsigned i = 0; i < words->len; i++) {
        const char *word = words->pdata[i], *value = NULL;
        const ValuedFlag *flag = valued_flag(word, &value);
        g_autofree char *path = word[0] == '-' ? NULL : g_canonicalize_filename(word, folder);
        if (g_strcmp0(path, file) == 0)
            break;
        has_flags |= word[0] == '-';
        is_cxx_driver |= !has_flags && g_regex_match_simple("[cg]\\+\\+(-[\\d.]+)?$", word, G_REGEX_RAW, 0);
        value = flag && !value && i + 1 < words->len ? words->pdata[++i] : value;
        /* Intel's compilers name a processor so, in capitals. */
        if (flag && value && flag->kind == VALUE_LANGUAGE && g_ascii_islower(value[0]))
            language = value;
    }
    if (g_str_equal(language, "none"))
        return is_cxx_driver && language_of_name(file) == LANGUAGE_C ? LANGUAGE_CXX : language_of_name(file);
    return is_listed(C_LANGUAGES, language)     ? LANGUAGE_C
           : is_listed(CXX_LANGUAGES, language) ? LANGUAGE_CXX
                                                : LANGUAGE_OTHER;
}

char **flags_joined(char *const *first, char *const *second)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (first)
        g_strv_builder_addv(builder, (const char **)first);
    if (second)
        g_strv_builder_addv(builder, (const char **)second);
    return g_strv_builder_end(builder);
}

char **flags_noted(char *const *settled, const char *note)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (; settled && *settled; settled++)
        if (g_str_has_prefix(*settled, note))
            g_strv_builder_add(values, *settled + strlen(note));
    return g_strv_builder_end(values);
}

/* An empty item is the current folder. */
static void add_variable(GStrvBuilder *folders, const char *name)
{
    g_auto(GStrv) items = g_strsplit(g_getenv(name) ? g_getenv(name) : "", ":", -1);
    for (char **item = items; *item; item++)
        g_strv_builder_add(folders, **item ? *item : ".");
}

/* Debian has a further one for each architecture. */
static void add_system_folders(GStrvBuilder *folders, const char *root)
{
    g_autofree char *local = g_strconcat(root, "/usr/local/include", NULL),
                    *top = g_strconcat(root, "/include", NULL),
                    *usual = g_strconcat(root, "/usr/include", NULL);
    g_strv_builder_add_many(folders, local, top, usual, NULL);
    g_autoptr(GDir) entries = g_dir_open(usual, 0, NULL);
    for (const char *name = entries ? g_dir_read_name(entries) : NULL; name;
         name = g_dir_read_name(entries)) {
        g_autofree char *folder = strstr(name, "-linux-") ? g_build_filename(usual, name, NULL) : NULL;
        if (folder)
            g_strv_builder_add(folders, folder);
    }
}

char **flags_search_folders(char *const *settled)
{
    const char *root = "";
    for (char *const *word = settled; *word; word += valued_at(word) ? 2 : 1)
        root = is_listed("--sysroot -isysroot", *word) && word[1] ? word[1] : root;
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    add_named_folders(folders, settled, root);
    add_variable(folders, "CPATH");
    add_variable(folders, "C_INCLUDE_PATH");
    add_variable(folders, "CPLUS_INCLUDE_PATH");
    add_system_folders(folders, root);
    return g_strv_builder_end(folders);
}
