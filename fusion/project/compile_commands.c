/* compile_commands.json, as CMake and Bear write it. libclang's own reader invents commands for files that it
 * does not list, and names no place in its errors. */
#include "fusion/project/discovery.h"

#include "frontend/parse.h"
#include "fusion/io/json.h"
#include "fusion/io/paths.h"

#define NAME "compile_commands.json"

/* `@file` stands for the words in that file. */
static bool add_word(GStrvBuilder *builder, const char *word, const char *folder, GError **error)
{
    if (word[0] != '@') {
        g_strv_builder_add(builder, word);
        return true;
    }
    g_autofree char *path = g_canonicalize_filename(word + 1, folder), *text = read_whole(path, error);
    g_auto(GStrv) words = NULL;
    if (text && g_shell_parse_argv(text, NULL, &words, NULL))
        g_strv_builder_addv(builder, (const char **)words);
    return text != NULL;
}

/* NULL without an error if the entry has no command. */
static char **command_words(const cJSON *entry, const char *folder, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) split = NULL;
    const cJSON *arguments = json_at(entry, "arguments");
    if (!cJSON_IsArray(arguments) &&
        !(json_text(entry, "command") && g_shell_parse_argv(json_text(entry, "command"), NULL, &split, NULL)))
        return NULL;
    for (const cJSON *word = split ? NULL : arguments->child; word; word = word->next)
        if (!cJSON_IsString(word) || !add_word(builder, word->valuestring, folder, error))
            return NULL;
    for (char **word = split; word && *word; word++)
        if (!add_word(builder, *word, folder, error))
            return NULL;
    return g_strv_builder_end(builder);
}

static bool is_compiled_as_other(char **words)
{
    for (; *words; words++)
        if (g_str_equal(*words, "-xc++") ||
            (g_str_equal(*words, "-x") && words[1] && !g_str_equal(words[1], "c")))
            return true;
    return false;
}

static bool add_command(GPtrArray *commands, const cJSON *entry, const char *path, GError **error)
{
    unsigned number = commands->len + 1;
    if (!json_text(entry, "file") || !json_text(entry, "directory"))
        return fail_at(error, path, 0, "entry %u lacks `file` or `directory`", number);
    g_autofree char *above = g_path_get_dirname(path), *base = path_real(above);
    g_autofree char *folder = g_canonicalize_filename(json_text(entry, "directory"), base);
    g_auto(GStrv) words = command_words(entry, folder, error);
    if (!words)
        return !*error &&
               fail_at(error, path, 0, "entry %u, for %s, has no `arguments` or `command` that can be read",
                       number, json_text(entry, "file"));
    g_autofree char *file = g_canonicalize_filename(json_text(entry, "file"), folder);
    Source command = {
        .path = path_shown(file), .root = "", .flags = flags_that_matter((const char *const *)words, folder)};
    command.is_foreign = is_compiled_as_other(words) || !g_str_has_suffix(file, ".c");
    g_ptr_array_add(commands, g_memdup2(&command, sizeof command));
    return true;
}

GPtrArray *compile_commands_read(const char *place, GError **error)
{
    g_autofree char *path =
        g_str_has_suffix(place, ".json") ? g_strdup(place) : g_build_filename(place, NAME, NULL);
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
         entry && add_command(commands, entry, path, error);)
        entry = entry->next;
    return *error ? NULL : g_steal_pointer(&commands);
}
