#include "frontend/source/origins.h"

#include <string.h>

/* A stretch of a file, with the names in it. */
typedef struct Stretch Stretch;
struct Stretch {
    Origin origin;
    unsigned begin, end;
    const SourceFile *file;
    GPtrArray *names; /* NULL until they are needed */
    /* Of a conditional directive: the one before it in its `#if`, else the one around that; and the one in
     * whose group the text behind it lies. Either may be NULL. */
    Stretch *before, *governor;
    bool is_conditional;
};

typedef struct {
    Arena *arena;
    GHashTable *meanings;     /* name -> list of Stretch */
    GPtrArray **conditionals; /* by file: Stretch, in order; NULL until they are needed */
    GRegex *conditional;
} Index;

static Stretch *stretch_new(const Index *index, Place place, unsigned end)
{
    Stretch stretch = {.origin = {place.file->path, place.line, place_at(place, end).line, NULL},
                       .begin = place.offset,
                       .end = MIN(MAX(end, place.offset), (unsigned)place.file->size),
                       .file = place.file};
    return arena_copy(index->arena, &stretch, sizeof stretch);
}

static bool is_in_name(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' ||
           (unsigned char)character > 127;
}

static const GPtrArray *names_in(const Index *index, Stretch *stretch)
{
    if (stretch->names)
        return stretch->names;
    stretch->names = arena_list(index->arena);
    const char *text = stretch->file->text;
    for (unsigned at = stretch->begin, end = at; at < stretch->end; at = ++end) {
        while (end < stretch->end && is_in_name(text[end]))
            end++;
        if (end > at && !g_ascii_isdigit(text[at]))
            g_ptr_array_add(stretch->names,
                            (void *)arena_printf(index->arena, "%.*s", (int)(end - at), text + at));
    }
    return stretch->names;
}

/* C11 6.10.1 */
static const GPtrArray *conditionals_of(const Index *index, const SourceFile *file)
{
    GPtrArray **list = &index->conditionals[file->index];
    if (*list)
        return *list;
    *list = arena_list(index->arena);
    g_autoptr(GPtrArray) around = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;
    Place place = {1, 1, 0, file};
    Stretch *governor = NULL;
    for (g_regex_match(index->conditional, file->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int word = 0, end = 0;
        g_match_info_fetch_pos(match, 1, &word, NULL);
        g_match_info_fetch_pos(match, 2, NULL, &end);
        place = place_at(place, (unsigned)word);
        Stretch *line = stretch_new(index, place, (unsigned)end);
        line->is_conditional = true;
        line->before = governor;
        if (g_str_has_prefix(file->text + word, "if"))
            g_ptr_array_add(around, governor);
        bool ends = g_str_has_prefix(file->text + word, "endif");
        governor = !ends ? line : around->len > 0 ? g_ptr_array_steal_index(around, around->len - 1) : NULL;
        line->governor = governor;
        g_ptr_array_add(*list, line);
    }
    return *list;
}

typedef struct {
    const Index *index;
    GHashTable *seen; /* Stretch, and the lists of Index.meanings */
    GPtrArray *reached;
} Search;

static void reach(const Search *search, Stretch *stretch)
{
    if (stretch && g_hash_table_add(search->seen, stretch))
        g_ptr_array_add(search->reached, stretch);
}

/* Those around it, and those within it. */
static void reach_conditionals(const Search *search, const Stretch *stretch)
{
    const GPtrArray *lines = conditionals_of(search->index, stretch->file);
    unsigned low = 0;
    for (unsigned high = lines->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (((const Stretch *)lines->pdata[middle])->begin < stretch->begin)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0)
        reach(search, ((const Stretch *)lines->pdata[low - 1])->governor);
    for (; low < lines->len && ((const Stretch *)lines->pdata[low])->begin < stretch->end; low++)
        reach(search, lines->pdata[low]);
}

static void reach_names(const Search *search, Stretch *stretch, GPtrArray *origins)
{
    const GPtrArray *names = names_in(search->index, stretch);
    for (unsigned i = stretch->is_conditional ? 1 : 0; i < names->len; i++) {
        GPtrArray *meanings = g_hash_table_lookup(search->index->meanings, names->pdata[i]);
        if (!meanings && stretch->is_conditional && !g_str_equal(names->pdata[i], "defined"))
            g_ptr_array_add(origins, arena_copy(search->index->arena, &(Origin){.macro = names->pdata[i]},
                                                sizeof(Origin)));
        if (meanings && g_hash_table_add(search->seen, meanings))
            for (unsigned j = 0; j < meanings->len; j++)
                reach(search, meanings->pdata[j]);
    }
}

static GPtrArray *origins_of(const Index *index, const Node *root)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    Search search = {index, seen, reached};
    GPtrArray *origins = arena_list(index->arena);
    reach(&search, stretch_new(index, root->place, root->end));
    for (unsigned i = 0; i < reached->len; i++) {
        Stretch *stretch = reached->pdata[i];
        g_ptr_array_add(origins, &stretch->origin);
        if (stretch->is_conditional)
            reach(&search, stretch->before);
        else
            reach_conditionals(&search, stretch);
        reach_names(&search, stretch, origins);
    }
    return origins;
}

void trace_origins(Program *program, const GArray *names)
{
    g_autoptr(GHashTable) meanings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GRegex) conditional = g_regex_new("^[ \t]*#[ \t]*(if|elif|else|endif)((?:\\\\\r?\n|.)*+)",
                                                G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    Index index = {program->arena, meanings, ARENA_NEW(program->arena, GPtrArray *, program->files->len),
                   conditional};
    for (unsigned i = 0; i < names->len; i++) {
        const NameSource *source = &g_array_index(names, NameSource, i);
        if (!g_hash_table_contains(meanings, source->name))
            g_hash_table_insert(meanings, (void *)source->name, arena_list(program->arena));
        g_ptr_array_add(g_hash_table_lookup(meanings, source->name),
                        stretch_new(&index, source->place, source->end));
    }
    for (unsigned i = 0; i < program->top_level->len; i++) {
        const Node *root = program->top_level->pdata[i];
        Variable *variable =
            root->function || root->count == 0 ? NULL : root->children[root->count - 1]->variable;
        if (root->place.file && root->function)
            root->function->origins = origins_of(&index, root);
        else if (root->place.file && variable && (!variable->origins || variable->initializer))
            variable->origins = origins_of(&index, root);
    }
}
