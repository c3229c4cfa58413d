/* Which files of a project are read, and with which flags. */
#include "fusion/project/discovery.h"

#include "frontend/parse.h"
#include "fusion/io/paths.h"

typedef struct {
    Arena *arena;
    const Config *config;
    GPtrArray *chosen;
    GHashTable *seen; /* a file's real path, with the flags that it is read with or the cause why it is not */
    Omissions *omissions;
} Choice;

void omit(Arena *arena, Omissions *omissions, const char *path, OmissionCause cause)
{
    omissions->counts[cause]++;
    omissions->files = omissions->files ? omissions->files : arena_list(arena);
    OmittedFile file = {arena_printf(arena, "%s", path), cause};
    g_ptr_array_add(omissions->files, arena_copy(arena, &file, sizeof file));
}

/* A file that is built in several ways is read in each of them. Its command knows its language best. */
static void choose(Choice *choice, const Source *source, const Source *command)
{
    g_autofree char *real = path_real(source->path);
    bool is_excluded = config_excludes(choice->config, source->path);
    if (is_excluded || (command ? command : source)->is_foreign) {
        if (g_hash_table_add(choice->seen, g_strdup(real)))
            omit(choice->arena, choice->omissions, source->path,
                 is_excluded ? OMITTED_EXCLUDED : OMITTED_OTHER_LANGUAGE);
        return;
    }
    const char *fault = source->fault || !command ? source->fault : command->fault;
    g_autofree char *flags = command && command->flags ? g_strjoinv("\n", command->flags) : g_strdup(fault);
    if (!g_hash_table_add(choice->seen, g_strconcat(real, "\n", flags, NULL)))
        return;
    Source copy = {g_strdup(source->path), source->root, fault,
                   flags_joined(command ? command->flags : NULL, choice->config->flags), false};
    g_ptr_array_add(choice->chosen, g_memdup2(&copy, sizeof copy));
}

static GHashTable *by_real_path(const GPtrArray *commands)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; commands && i < commands->len; i++) {
        g_autofree char *real = path_real(((const Source *)commands->pdata[i])->path);
        if (!g_hash_table_contains(index, real))
            g_hash_table_insert(index, g_strdup(real), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(index, real), commands->pdata[i]);
    }
    return index;
}

/* A search of the folder misses those with another suffix, and hidden ones. Returns whether there are any. */
static bool choose_built_in(Choice *choice, const char *folder, const GPtrArray *commands)
{
    if (!commands || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return false;
    g_autofree char *real_folder = path_real(folder), *start = g_build_filename(real_folder, "/", NULL);
    bool has_any = false;
    for (unsigned i = 0; i < commands->len; i++) {
        const Source *command = commands->pdata[i];
        g_autofree char *real = path_real(command->path);
        if (g_str_has_prefix(real, start) && g_file_test(real, G_FILE_TEST_EXISTS)) {
            choose(choice, command, command);
            has_any = true;
        }
    }
    return has_any;
}

static void choose_found(Choice *choice, const Source *source, const GPtrArray *commands, GHashTable *index)
{
    g_autofree char *real = path_real(source->path);
    const GPtrArray *own = g_hash_table_lookup(index, real);
    bool is_named = g_str_equal(source->path, source->root);
    for (unsigned i = 0; own && i < own->len; i++)
        choose(choice, source, own->pdata[i]);
    if (own || (is_named && choose_built_in(choice, source->path, commands)))
        return;
    if (commands && !source->is_foreign && !source->fault && !is_named &&
        !config_excludes(choice->config, source->path))
        omit(choice->arena, choice->omissions, source->path, OMITTED_NOT_BUILT);
    else
        choose(choice, source, NULL);
}

GPtrArray *project_sources(Arena *arena, const char *const *paths, const GPtrArray *commands,
                           const Config *config, Omissions *omissions)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          index = by_real_path(commands);
    g_autoptr(GPtrArray) found = paths ? find_sources(paths, true) : NULL;
    Choice choice = {arena, config, g_ptr_array_new_with_free_func(source_free), seen, omissions};
    for (unsigned i = 0; !found && i < commands->len; i++)
        choose(&choice, commands->pdata[i], commands->pdata[i]);
    for (unsigned i = 0; found && i < found->len; i++)
        choose_found(&choice, found->pdata[i], commands, index);
    for (; paths && *paths; paths++)
        choose_built_in(&choice, *paths, commands);
    return choice.chosen;
}

GPtrArray *other_sources(const GPtrArray *sources, const GPtrArray *commands, const Config *config)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) index = by_real_path(sources);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < commands->len; i++) {
        g_autofree char *real = path_real(((const Source *)commands->pdata[i])->path);
        if (!g_hash_table_contains(index, real))
            g_ptr_array_add(others, commands->pdata[i]);
    }
    return project_sources(arena, NULL, others, config, &(Omissions){0});
}
