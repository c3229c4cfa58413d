#include "fusion/gate/pairing.h"

#include "fusion/io/escape.h"
#include "fusion/io/paths.h"

#include <string.h>

typedef enum { BY_PATH = 1, BY_FUNCTION = 2, BY_CODE = 4, BY_SUBJECT = 8 } Likeness;

/* From the surest to the loosest. Each also asks for the same kind of directive. Only a file that is gone
 * can have been renamed. */
static const Likeness rounds[] = {
    BY_PATH | BY_FUNCTION | BY_CODE,
    BY_PATH | BY_FUNCTION | BY_SUBJECT,
    BY_PATH | BY_FUNCTION,
    BY_PATH | BY_CODE,
    BY_PATH | BY_SUBJECT,
    BY_FUNCTION | BY_CODE,
    BY_FUNCTION | BY_SUBJECT,
};

typedef struct {
    const char *path;
    const DirectiveRecord *record;
    const DirectiveReport *report; /* NULL for a baseline's */
    bool is_paired;
} Candidate;

/* Candidate: those of the baseline and of today that are alike, each in the order of the source. */
typedef struct {
    GPtrArray *then, *now;
} Group;

static void group_free(void *group)
{
    g_ptr_array_unref(((Group *)group)->then);
    g_ptr_array_unref(((Group *)group)->now);
    g_free(group);
}

/* A loop stays the same loop when it gains or loses `simd` or `parallel`. */
static char *key_of(const Candidate *candidate, Likeness by)
{
    const DirectiveRecord *record = candidate->record;
    const char *test = record->subject + strcspn(record->subject, "/");
    g_autofree char *subject = without_spaces(record->is_region ? record->subject : test);
    return g_strjoin("\n", record->is_region ? "region" : "loop", by & BY_PATH ? candidate->path : "",
                     by & BY_FUNCTION && record->function ? record->function : "",
                     by & BY_CODE ? record->digest : "", by & BY_SUBJECT ? subject : "", NULL);
}

static bool is_proved(const Candidate *candidate)
{
    return candidate->record->status <= DIRECTIVE_CONDITIONAL;
}

/* Pairs them in order: all if `proved` is NULL, else only those that are proved, or are not. */
static void pair_in_order(GHashTable *pairs, const Group *group, const bool *proved)
{
    for (unsigned i = 0, j = 0; i < group->then->len && j < group->now->len;) {
        Candidate *then = group->then->pdata[i], *now = group->now->pdata[j];
        if (then->is_paired || (proved && is_proved(then) != *proved)) {
            i++;
        } else if (now->is_paired || (proved && is_proved(now) != *proved)) {
            j++;
        } else {
            then->is_paired = now->is_paired = true;
            g_hash_table_insert(pairs, (void *)now->report, (void *)then->record);
        }
    }
}

/* Where some have come or gone, the order says little, and the reading with the fewest changes is taken. */
static void pair_group(void *key, void *value, void *pairs)
{
    (void)key;
    const Group *group = value;
    if (group->then->len != group->now->len) {
        pair_in_order(pairs, group, &(bool){true});
        pair_in_order(pairs, group, &(bool){false});
    }
    pair_in_order(pairs, group, NULL);
}

static void pair_round(GHashTable *pairs, GArray *candidates, Likeness by)
{
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free);
    for (unsigned i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->is_paired ||
            (!candidate->report && !(by & BY_PATH) && g_file_test(candidate->path, G_FILE_TEST_EXISTS)))
            continue;
        g_autofree char *key = key_of(candidate, by);
        Group *group = g_hash_table_lookup(groups, key);
        if (!group) {
            group = g_memdup2(&(Group){g_ptr_array_new(), g_ptr_array_new()}, sizeof(Group));
            g_hash_table_insert(groups, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(candidate->report ? group->now : group->then, candidate);
    }
    g_hash_table_foreach(groups, pair_group, pairs);
}

GHashTable *pair_directives(const GPtrArray *recorded, const GPtrArray *files)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < recorded->len; i++) {
        const RecordedDirective *old = recorded->pdata[i];
        g_array_append_vals(candidates, &(Candidate){.path = old->path, .record = &old->record}, 1);
    }
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        g_ptr_array_add(paths, path_real(file->path));
        for (unsigned j = 0; file->directives && j < file->directives->len; j++) {
            const DirectiveReport *report = file->directives->pdata[j];
            g_array_append_vals(candidates, &(Candidate){paths->pdata[i], &report->record, report, false}, 1);
        }
    }
    GHashTable *pairs = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++)
        pair_round(pairs, candidates, rounds[i]);
    return pairs;
}
