/* Which files of a project are read, and with which flags. */
#include "fusion/project/discovery.h"

#include "frontend/parse.h"
#include "fusion/io/paths.h"

typedef struct {
    const Config *config;
    GPtrArray *chosen;
    GHashTable *seen; /* a file's real path; for each set of flags, also with those */
    Omissions *omissions;
} Choice;

/* A file that is built in several ways is read in each of them. */
static void choose(Choice *choice, const Source *source, const Source *command)
{
    char *real = path_real(source->path);
    g_autofree char *flags = command ? g_strjoinv("\n", command->flags) : NULL;
    bool is_repeat = !g_hash_table_add(choice->seen, g_strconcat(real, "\n", flags, NULL));
    bool is_new = g_hash_table_add(choice->seen, real);
    if (config_excludes(choice->config, source->path)) {
        choice->omissions->excluded += is_new;
    } else if (source->is_foreign || (command && command->is_foreign)) {
        choice->omissions->other_languages += is_new;
    } else if (!is_repeat) {
        Source copy = {g_strdup(source->path), source->root, source->fault,
                       flags_joined(command ? command->flags : NULL, choice->config->flags), false};
        g_ptr_array_add(choice->chosen, g_memdup2(&copy, sizeof copy));
    }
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

GPtrArray *project_sources(const char *const *paths, const GPtrArray *commands, const Config *config,
                           Omissions *omissions)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          index = by_real_path(commands);
    g_autoptr(GPtrArray) found = paths ? find_sources(paths, true) : NULL;
    Choice choice = {config, g_ptr_array_new_with_free_func(source_free), seen, omissions};
    for (unsigned i = 0; !found && i < commands->len; i++)
        choose(&choice, commands->pdata[i], commands->pdata[i]);
    for (unsigned i = 0; found && i < found->len; i++) {
        const Source *source = found->pdata[i];
        g_autofree char *real = path_real(source->path);
        const GPtrArray *own = g_hash_table_lookup(index, real);
        for (unsigned j = 0; own && j < own->len; j++)
            choose(&choice, source, own->pdata[j]);
        bool needs_command =
            commands && !source->is_foreign && !source->fault && !g_str_equal(source->path, source->root);
        if (!own && needs_command && !config_excludes(config, source->path))
            omissions->not_built++;
        else if (!own)
            choose(&choice, source, NULL);
    }
    return choice.chosen;
}
