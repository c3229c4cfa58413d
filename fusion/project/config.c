#include "fusion/project/config.h"

#include "frontend/parse.h"
#include "fusion/io/paths.h"
#include "fusion/project/setting_value.h"

#include <string.h>

#define NAME ".loopjury"
#define GROUP "loopjury"
#define VERSION 1
#define WORD_SEPARATORS ";, \t"

typedef enum { GROUP_SETTINGS, GROUP_CONTRACTS, GROUP_INDEX_ARRAYS, GROUP_COUNT } Group;

static const char *const group_names[GROUP_COUNT] = {"[" GROUP "]", "[contracts]", "[index-arrays]"};

typedef struct {
    Config *config;
    const char *path;
    unsigned line;
    GError **error;
    const char *key;
} Reading;

bool list_has(char *const *list, const char *text)
{
    return list && g_strv_contains((const char *const *)list, text);
}

static bool refuse(const Reading *reading, const char *fault)
{
    return fail_at(reading->error, reading->path, reading->line, "`%s` %s", reading->key, fault);
}

/* A key that is given again adds to its list. */
static bool add_items(const Reading *reading, char ***list, const char *value, const char *separators)
{
    const char *fault = NULL;
    g_auto(GStrv) items = value_items(value, separators, &fault);
    if (!items)
        return refuse(reading, fault);
    g_auto(GStrv) old = *list;
    *list = flags_joined(old, items);
    return true;
}

static bool read_patterns(const Reading *reading, const char *value)
{
    Config *config = reading->config;
    if (!add_items(reading, &config->excluded, value, ";,"))
        return false;
    config->exclusion_lines =
        config->exclusion_lines ? config->exclusion_lines : g_array_new(FALSE, FALSE, sizeof(unsigned));
    while (config->exclusion_lines->len < g_strv_length(config->excluded))
        g_array_append_vals(config->exclusion_lines, &reading->line, 1);
    return true;
}

static bool read_rules(const Reading *reading, const char *value)
{
    if (!add_items(reading, &reading->config->disabled, value, WORD_SEPARATORS))
        return false;
    for (char **name = reading->config->disabled; *name; name++)
        if (rule_named(*name) == RULE_COUNT)
            return fail_at(reading->error, reading->path, reading->line,
                           "`%s` is not a rule; `loopjury check --rules` lists them", *name);
    return true;
}

static Contracts *contracts_of(Config *config)
{
    config->contracts = config->contracts ? config->contracts : contracts_new();
    return config->contracts;
}

static bool read_functions(const Reading *reading, const char *value)
{
    Config *config = reading->config;
    unsigned known = config->pure ? g_strv_length(config->pure) : 0;
    if (!add_items(reading, &config->pure, value, WORD_SEPARATORS))
        return false;
    for (char **name = config->pure + known; *name; name++) {
        if (!g_regex_match_simple("^[\\w*$]+$", *name, G_REGEX_RAW, 0))
            return fail_at(reading->error, reading->path, reading->line, "`%s` is not the name of a function",
                           *name);
        contracts_add_pure(contracts_of(config), *name, reading->path, reading->line);
    }
    return true;
}

static bool read_flags(const Reading *reading, const char *value)
{
    Config *config = reading->config;
    g_auto(GStrv) words = NULL, old = config->flags;
    config->flags = NULL;
    if (value[0] && !g_shell_parse_argv(value, NULL, &words, NULL))
        return fail_at(reading->error, reading->path, reading->line,
                       "a quotation mark in the flags is not closed");
    g_autoptr(GError) fault = NULL;
    g_auto(GStrv) kept =
        flags_settled((const char *const *)words, &(FlagOrigin){.folder = config->folder}, &fault);
    if (!kept)
        return fail_at(reading->error, reading->path, reading->line, "%s", fault->message);
    config->flags = flags_joined(old, kept);
    return true;
}

/* The keys that take one word. */
static const char *read_choice(Config *config, const char *key, char *value)
{
    g_autofree char *unquoted = g_shell_unquote(cut_comment(value, ";"), NULL);
    const char *word = unquoted ? unquoted : value;
    guint64 version = 0;
    if (g_str_equal(key, "version"))
        return !g_ascii_string_to_unsigned(word, 10, 1, G_MAXUINT64, &version, NULL)
                   ? "must be the number " G_STRINGIFY(VERSION)
               : version > VERSION ? "must be " G_STRINGIFY(VERSION) "; a later one needs a newer loopjury"
                                   : NULL;
    if (g_str_equal(key, "fail-on")) {
        config->fail_on = level_named(word);
        return config->fail_on < LEVEL_COUNT ? NULL : "must be error, warning or note";
    }
    if (g_str_equal(key, "assume-no-alias")) {
        config->assumes_no_alias = g_ascii_strcasecmp(word, "true") == 0;
        return config->assumes_no_alias || g_ascii_strcasecmp(word, "false") == 0 ? NULL
                                                                                  : "must be true or false";
    }
    return "is not a key; those are version, fail-on, exclude, disable, pure, assume-no-alias, flags "
           "and ignore-flags, and a contract belongs under `[contracts]` or `[index-arrays]`";
}

static bool read_key(const Reading *reading, char *value)
{
    const char *key = reading->key;
    if (g_str_equal(key, "flags"))
        return read_flags(reading, cut_comment(value, "#;"));
    cut_comment(value, "#");
    if (g_str_equal(key, "exclude"))
        return read_patterns(reading, value);
    if (g_str_equal(key, "ignore-flags"))
        return add_items(reading, &reading->config->ignored_flags, value, WORD_SEPARATORS);
    if (g_str_equal(key, "disable"))
        return read_rules(reading, value);
    if (g_str_equal(key, "pure"))
        return read_functions(reading, value);
    const char *fault = read_choice(reading->config, key, value);
    return !fault || refuse(reading, fault);
}

/* GKeyFile tells no line numbers, so it is given one line at a time. */
static bool read_line(const Reading *reading, const char *line)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = g_strconcat("[" GROUP "]\n", line, "\n", NULL);
    size_t groups = 0;
    bool is_read = g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL);
    g_strfreev(g_key_file_get_groups(file, &groups));
    if (!is_read || groups != 1)
        return fail_at(reading->error, reading->path, reading->line,
                       "expected `key = value`, `[" GROUP "]`, `[contracts]`, `[index-arrays]` or a comment");
    g_auto(GStrv) keys = g_key_file_get_keys(file, GROUP, NULL, NULL);
    g_autofree char *value = keys[0] ? g_key_file_get_value(file, GROUP, keys[0], NULL) : NULL;
    Reading keyed = *reading;
    keyed.key = keys[0];
    return !value || read_key(&keyed, value);
}

/* Where a line that is no contract of this group would fit, or "". */
static const char *better_group(Group group, const ContractLine *line)
{
    g_autoptr(Contracts) trial = contracts_new();
    if (g_regex_match_simple(
            "^(version|fail-on|exclude|disable|pure|assume-no-alias|flags|ignore-flags)\\s*=", line->text,
            G_REGEX_RAW, 0))
        return "; this line belongs under `[" GROUP "]`";
    if (group == GROUP_CONTRACTS)
        return contracts_add_array(trial, line) ? "" : "; this line belongs under `[index-arrays]`";
    return contracts_add_function(trial, line) ? "" : "; this line belongs under `[contracts]`";
}

/* No contract holds a `#`, so one begins a comment. */
static char *without_comment(char *line)
{
    line[strcspn(line, "#")] = '\0';
    return g_strstrip(line);
}

/* A contract goes on behind a line that ends in a backslash. Returns how many lines it has, or 0. */
static unsigned read_contract(const Reading *reading, Group group, char **lines)
{
    g_autoptr(GString) text = g_string_new(without_comment(lines[0]));
    unsigned count = 1;
    while (g_str_has_suffix(text->str, "\\") && lines[count]) {
        g_string_truncate(text, text->len - 1);
        g_string_append_printf(text, " %s", without_comment(lines[count++]));
    }
    const ContractLine line = {text->str, reading->path, reading->line};
    const char *fault = (group == GROUP_CONTRACTS ? contracts_add_function : contracts_add_array)(
        contracts_of(reading->config), &line);
    return !fault || fail_at(reading->error, reading->path, reading->line, "%s%s", fault,
                             better_group(group, &line))
               ? count
               : 0;
}

static bool read_lines(Reading *reading, char **lines)
{
    Group group = GROUP_SETTINGS;
    for (unsigned i = 0, count = 1; lines[i]; i += count) {
        char *line = g_strstrip(lines[i]);
        if (strchr(";[", line[0]))
            cut_comment(line, "#;");
        Group named = GROUP_SETTINGS;
        while (named < GROUP_COUNT && !g_str_equal(line, group_names[named]))
            named++;
        reading->line = i + 1;
        group = named < GROUP_COUNT ? named : group;
        count = named < GROUP_COUNT                                ? 1
                : group == GROUP_SETTINGS || strchr("#[", line[0]) ? read_line(reading, line)
                                                                   : read_contract(reading, group, &lines[i]);
        if (count == 0)
            return false;
    }
    return true;
}

bool config_read(Config *config, const char *path, GError **error)
{
    *config = (Config){.fail_on = LEVEL_ERROR, .folder = path ? g_path_get_dirname(path) : folder_with(NAME)};
    if (!config->folder)
        return true;
    g_autofree char *found = g_build_filename(config->folder, NAME, NULL);
    const char *shown = config->path = path ? g_strdup(path) : path_shown(found);
    g_autofree char *text = read_whole(shown, error);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    return text && read_lines(&(Reading){config, shown, 0, error, NULL}, lines);
}

void config_clear(Config *config)
{
    g_free(config->path);
    g_free(config->folder);
    g_strfreev(config->excluded);
    g_clear_pointer(&config->exclusion_lines, g_array_unref);
    g_strfreev(config->disabled);
    g_strfreev(config->pure);
    g_strfreev(config->flags);
    g_strfreev(config->ignored_flags);
    contracts_free(config->contracts);
}
