/* compile_commands.json, as CMake and Bear write it. libclang's own reader invents commands for files that it
 * does not list, and names no place in its errors. */
#include "fusion/project/discovery.h"

#include "frontend/parse.h"
#include "fusion/io/json.h"
#include "fusion/io/paths.h"

#include <string.h>

#define NAME "compile_commands.json"

/* NULL if the entry has no command. */
static char **command_words(const cJSON *entry)
{
    const cJSON *arguments = json_at(entry, "arguments");
    char **split = NULL;
    if (!cJSON_IsArray(arguments))
        return json_text(entry, "command") &&
                       g_shell_parse_argv(json_text(entry, "command"), NULL, &split, NULL)
                   ? split
                   : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const cJSON *word = arguments->child; word; word = word->next) {
        if (!cJSON_IsString(word))
            return NULL;
        g_strv_builder_add(builder, word->valuestring);
    }
    return g_strv_builder_end(builder);
}

/* A cross compiler is named for its target, which sets the sizes of types and the sign of char. */
static char **with_target(char **words)
{
    static const char *const names =
        "(?:^|/)((?:i[3-6]86|aarch64|arm|riscv|powerpc|ppc|s390|mips|sparc|loongarch|x86_64-w64)"
        "[\\w.-]*)-(?:gcc|cc|clang|[gc]\\+\\+|clang\\+\\+)(?:-[\\d.]+)?$";
    g_autofree char *target = NULL;
    for (char **word = words; *word && **word != '-' && !target; word++) {
        g_auto(GStrv) parts = strchr(*word, '-') ? g_regex_split_simple(names, *word, G_REGEX_RAW, 0) : NULL;
        target = parts && parts[1] ? g_strconcat("--target=", parts[1], NULL) : NULL;
    }
    return flags_joined((char *[]){target, NULL}, words);
}

static Source source_of(char **words, const char *folder, const char *file, const Config *config)
{
    Source source = {.path = path_shown(file), .root = ""};
    Language language = language_of_command((const char *const *)words, folder, file);
    source.is_foreign = language == LANGUAGE_OTHER;
    char *note = (language == LANGUAGE_CXX) == is_read_as_cxx(file, NULL) ? NULL
                 : language == LANGUAGE_CXX                               ? NOTE_LANGUAGE "c++"
                                                                          : NOTE_LANGUAGE "c";
    g_auto(GStrv) targeted = with_target(words), all = flags_joined(targeted, (char *[]){note, NULL});
    g_autoptr(GError) fault = NULL;
    FlagOrigin origin = {.folder = folder, .harmless = config->ignored_flags, .is_command = true};
    source.flags = flags_settled((const char *const *)all, &origin, &fault);
    if (fault) { /* its response files are inputs all the same */
        source.fault = g_intern_string(fault->message);
        origin.harmless = (char *[]){"*", NULL};
        source.flags = flags_settled((const char *const *)all, &origin, NULL);
    }
    return source;
}

static bool add_command(GPtrArray *commands, const cJSON *entry, const char *path, const Config *config,
                        GError **error)
{
    unsigned number = commands->len + 1;
    if (!json_text(entry, "file") || !json_text(entry, "directory"))
        return fail_at(error, path, 0, "entry %u lacks `file` or `directory`", number);
    g_autofree char *above = g_path_get_dirname(path), *base = path_real(above);
    g_autofree char *folder = g_canonicalize_filename(json_text(entry, "directory"), base);
    g_auto(GStrv) words = command_words(entry);
    if (!words)
        return fail_at(error, path, 0, "entry %u, for %s, has no `arguments` or `command` that can be read",
                       number, json_text(entry, "file"));
    g_autofree char *file = g_canonicalize_filename(json_text(entry, "file"), folder);
    Source command = source_of(words, folder, file, config);
    g_ptr_array_add(commands, g_memdup2(&command, sizeof command));
    return true;
}

char *compile_commands_path(const char *place)
{
    return g_str_has_suffix(place, ".json") ? g_strdup(place) : g_build_filename(place, NAME, NULL);
}

GPtrArray *compile_commands_read(const char *path, const Config *config, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fail_at(error, path, 0,
                "no such file; `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make` writes it");
        return NULL;
    }
    g_autoptr(cJSON) tree = json_read(path, error);
    if (tree && (!cJSON_IsArray(tree) || !tree->child))
        fail_at(error, path, 0, "expected a list of at least one compile command");
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(source_free);
    for (const cJSON *entry = !tree || *error ? NULL : tree->child;
         entry && add_command(commands, entry, path, config, error);)
        entry = entry->next;
    return *error ? NULL : g_steal_pointer(&commands);
}
