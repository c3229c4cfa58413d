/* One report for each file, however many translation units read it. */
#include "fusion/report/report.h"

#include "fusion/io/paths.h"

/* Items of one list are the same if their keys are. */
typedef struct {
    unsigned line, column;
    Rule rule;
} Key;

typedef struct {
    Key (*key_of)(const void *item);
    bool (*is_worse)(const void *item, const void *known); /* NULL if the first stands */
    void (*absorb)(void *kept, const void *dropped);       /* or NULL */
} ListKind;

static Key error_key(const void *item)
{
    const ErrorReport *error = item;
    return (Key){.line = error->at.line, .column = error->at.column};
}

static Key loop_key(const void *item)
{
    const LoopReport *loop = item;
    return (Key){.line = loop->line, .column = loop->column};
}

static Key directive_key(const void *item)
{
    const DirectiveReport *directive = item;
    return (Key){.line = directive->at.line, .column = directive->at.column};
}

static Key finding_key(const void *item)
{
    const Finding *finding = item;
    return (Key){finding->at.line, finding->at.column, finding->rule};
}

/* A verdict holds only as far as it holds in every unit. The directive counts first. */
static unsigned badness(const LoopReport *loop)
{
    static const unsigned ranks[VERDICT_KINDS] = {
        [VERDICT_PARALLEL] = 0, [VERDICT_CONDITIONAL] = 1, [VERDICT_UNKNOWN] = 2, [VERDICT_SEQUENTIAL] = 3};
    return (loop->directive ? loop->directive->status + 1 : 0) * VERDICT_KINDS +
           (loop->verdict ? ranks[loop->verdict->kind] : 0);
}

static bool is_worse_loop(const void *loop, const void *known)
{
    return badness(loop) > badness(known);
}

/* Each unit's copy of a loop has its own runs. */
static void absorb_loop(void *kept, const void *dropped)
{
    LoopReport *loop = kept;
    ObservedReport *own = (ObservedReport *)loop->observed,
                   *other = (ObservedReport *)((const LoopReport *)dropped)->observed;
    if (!other)
        return;
    ObservedReport *worse = own && own->verdict >= other->verdict ? own : other,
                   *rest = worse == own ? other : own;
    worse->entries += rest ? rest->entries : 0;
    worse->iterations += rest ? rest->iterations : 0;
    worse->unseen = rest && worse->unseen->len == 0 ? rest->unseen : worse->unseen;
    loop->observed = worse;
    loop->fusion.ml_observed =
        model_alone(observed_answer(worse), loop->vote ? loop->vote->answer : ANSWER_NONE);
}

static bool is_worse_directive(const void *directive, const void *known)
{
    return ((const DirectiveReport *)directive)->record.status >
           ((const DirectiveReport *)known)->record.status;
}

static const ListKind error_list = {.key_of = error_key}, loop_list = {loop_key, is_worse_loop, absorb_loop},
                      directive_list = {directive_key, is_worse_directive, NULL},
                      finding_list = {.key_of = finding_key};

static int compare_places(const void *left, const void *right, void *kind)
{
    Key a = ((const ListKind *)kind)->key_of(*(void *const *)left),
        b = ((const ListKind *)kind)->key_of(*(void *const *)right);
    return a.line != b.line ? (int)a.line - (int)b.line : (int)a.column - (int)b.column;
}

static void sort_by_place(GPtrArray *list, const ListKind *kind)
{
    g_ptr_array_sort_with_data(list, compare_places, (void *)kind);
}

void sort_findings(FileReport *file)
{
    sort_by_place(file->findings, &finding_list);
}

static bool are_equal(Key a, Key b)
{
    return a.line == b.line && a.column == b.column && a.rule == b.rule;
}

/* Several items may stand at one place, so each that is known is matched only once. */
static void merge_list(GPtrArray *list, const GPtrArray *others, const ListKind *kind)
{
    unsigned known = list->len;
    g_autofree bool *is_matched = g_new0(bool, known + 1);
    for (unsigned i = 0; i < others->len; i++) {
        void *item = others->pdata[i];
        Key key = kind->key_of(item);
        unsigned twin = 0;
        while (twin < known && (is_matched[twin] || !are_equal(kind->key_of(list->pdata[twin]), key)))
            twin++;
        is_matched[twin] = true;
        if (twin == known) {
            g_ptr_array_add(list, item);
            continue;
        }
        void *first = list->pdata[twin];
        bool is_worse = kind->is_worse && kind->is_worse(item, first);
        list->pdata[twin] = is_worse ? item : first;
        if (kind->absorb)
            kind->absorb(list->pdata[twin], is_worse ? first : item);
    }
    sort_by_place(list, kind);
}

static gboolean is_same_line(const void *left, const void *right)
{
    return *(const unsigned *)left == *(const unsigned *)right;
}

/* Code is unread only if every unit left it out. */
static void keep_common(GPtrArray *lines, GPtrArray *others)
{
    for (unsigned i = lines->len; i-- > 0;)
        if (!g_ptr_array_find_with_equal_func(others, lines->pdata[i], is_same_line, NULL))
            g_ptr_array_remove_index(lines, i);
}

/* A directive in a header reaches what it does in any unit. */
static void merge_directives(GPtrArray *list, const GPtrArray *others)
{
    for (unsigned i = 0; i < list->len; i++) {
        DirectiveReport *known = list->pdata[i];
        for (unsigned j = 0; known->reach && j < others->len; j++) {
            DirectiveReport *other = others->pdata[j];
            if (other->reach && other->reach != known->reach &&
                are_equal(directive_key(known), directive_key(other))) {
                g_ptr_array_extend(known->reach, other->reach, NULL, NULL);
                other->reach = known->reach;
            }
        }
    }
    merge_list(list, others, &directive_list);
}

/* Either may be NULL. */
static void append_list(GPtrArray **list, GPtrArray *others)
{
    if (*list && others)
        g_ptr_array_extend(*list, others, NULL, NULL);
    else if (others)
        *list = others;
}

static void add_file(GPtrArray *files, GHashTable *known, FileReport *file)
{
    g_autofree char *real = path_real(file_on_disk(file));
    FileReport *first = g_hash_table_lookup(known, real);
    file->headers = file->inputs = NULL;
    sort_findings(file);
    if (!first) {
        g_hash_table_insert(known, g_steal_pointer(&real), file);
        g_ptr_array_add(files, file);
        return;
    }
    merge_list(first->errors, file->errors, &error_list);
    merge_list(first->loops, file->loops, &loop_list);
    if (first->directives && file->directives)
        merge_directives(first->directives, file->directives);
    merge_list(first->findings, file->findings, &finding_list);
    merge_list(first->silenced, file->silenced, &finding_list);
    append_list(&first->excluded_headers, file->excluded_headers);
    append_list(&first->checked_elsewhere, file->checked_elsewhere);
    if (first->unchecked_directives && file->unchecked_directives)
        keep_common(first->unchecked_directives, file->unchecked_directives);
    else
        first->unchecked_directives = NULL;
    keep_common(first->skipped_directives, file->skipped_directives);
    first->status = MAX(first->status, file->status);
}

GPtrArray *merge_files(Arena *arena, const GPtrArray *units)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    GPtrArray *files = arena_list(arena);
    for (unsigned i = 0; i < units->len; i++) {
        FileReport *unit = units->pdata[i];
        if (unit->headers)
            g_ptr_array_extend(headers, unit->headers, NULL, NULL);
        add_file(files, known, unit);
    }
    for (unsigned i = 0; i < headers->len; i++)
        add_file(files, known, headers->pdata[i]);
    return files;
}
