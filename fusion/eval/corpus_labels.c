#include "fusion/eval/corpus_labels.h"

#include "fusion/io/escape.h"
#include "fusion/io/json.h"
#include "fusion/observe/observation.h"
#include "fusion/scan/fuse.h"
#include "mlm/footprint/footprint.h"
#include "mlm/tokens/corpus.h"

#include <string.h>

enum { KEY_DIGITS = 16 };

typedef struct {
    Answer answer;
    const char *labeller;
} Label;

static const char *label_word(const Loop *loop, const void *labels)
{
    Answer answer = ((const Label *)labels)[loop->index].answer;
    return answer == ANSWER_NONE ? LABEL_UNDECIDED : answer == ANSWER_PARALLEL ? LABEL_PARALLEL : LABEL_EMPTY;
}

static char *key_of(const GPtrArray *words)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (unsigned i = 0; i < words->len; i++)
        g_checksum_update(checksum, words->pdata[i], (gssize)strlen(words->pdata[i]) + 1);
    return g_strndup(g_checksum_get_string(checksum), KEY_DIGITS);
}

static char *renamed_key(const Program *program, const Loop *loop)
{
    g_autoptr(GPtrArray) words =
        normalise(program, loop->first_token, loop->end_token, RENAMING_VARIANT, NULL, NULL);
    return key_of(words);
}

static char *outline_key(const Program *program, const Loop *loop)
{
    g_auto(Outline) outline = outline_loop(program, loop, NULL, NULL);
    return key_of(outline.words);
}

void add_loop_keys(Arena *arena, GPtrArray *keys, const Program *program)
{
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (!loop->node)
            continue;
        g_autofree char *renamed = renamed_key(program, loop), *outline = outline_key(program, loop);
        g_ptr_array_add(keys, (void *)valid_text(arena, renamed));
        g_ptr_array_add(keys, (void *)valid_text(arena, outline));
    }
}

static bool is_excluded(const Program *program, const Loop *loop, const Labelling *labelling)
{
    if (!labelling->excluded || !loop->node)
        return false;
    g_autofree char *renamed = renamed_key(program, loop), *outline = outline_key(program, loop);
    return g_hash_table_contains(labelling->excluded, renamed) ||
           g_hash_table_contains(labelling->excluded, outline);
}

/* A loop that needs synchronisation, or the number of its thread, is not parallel as it stands. */
static bool needs_openmp(const Node *node, const void *loop)
{
    return (node != loop && node_has_construct(node, &(Construct){~(unsigned)OMP_SIMD})) ||
           (node->kind == NODE_FUNCTION && g_str_has_prefix(node->function->name, "omp_"));
}

static bool has_trusted_directive(const Loop *loop, const DirectiveResult *results)
{
    const Directive *directive = loop->directive;
    return directive && results && (directive->constructs & (OMP_ANY_LOOP & ~(unsigned)OMP_SIMD)) &&
           results[directive->index].status != DIRECTIVE_RACE &&
           !node_find(loop->node, needs_openmp, loop->node);
}

/* A proof outranks a table that denies it, unless it rests on an assumption. A missing directive is no label.
 * A run speaks last, as a directive knows what each thread has for itself. */
static Label label_of(const Loop *loop, VerdictKind verdict, const DirectiveResult *results,
                      const GPtrArray *rows, Answer observed)
{
    Answer proved = verdict_answer(verdict);
    if (!loop_is_intact(loop) || loop->function->is_imported ||
        (loop->place.file->index > 0 && !g_str_has_suffix(loop->place.file->path, ".c")))
        return (Label){ANSWER_NONE, NULL};
    for (unsigned i = 0; rows && loop->place.file->index == 0 && i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row->line != loop->place.line || (row->column != 0 && row->column != loop->place.column))
            continue;
        if (proved == ANSWER_NONE || proved == row->label)
            return (Label){row->label, row->labeller[0] ? row->labeller : "table"};
        if (verdict == VERDICT_CONDITIONAL && row->label == ANSWER_SEQUENTIAL)
            return (Label){ANSWER_NONE, NULL};
    }
    if (proved != ANSWER_NONE)
        return (Label){proved == ANSWER_PARALLEL && observed == ANSWER_SEQUENTIAL ? ANSWER_NONE : proved,
                       "prover"};
    return has_trusted_directive(loop, results) ? (Label){ANSWER_PARALLEL, "directive"}
                                                : (Label){observed, "observed"};
}

/* The path from the named folder's own name on, so that a corpus does not depend on where its sources lie. */
static char *portable_path(const Source *source)
{
    g_autofree char *whole = g_canonicalize_filename(source->root, NULL), *name = g_path_get_basename(whole);
    g_autofree char *path = g_build_filename(name, source->path + strlen(source->root), NULL);
    return g_utf8_make_valid(path, -1);
}

static Label *find_labels(const Program *program, const Source *source, const Labelling *labelling,
                          const Verdict *verdicts)
{
    const GPtrArray *rows = labelling->table ? label_table_rows_of(labelling->table, source->path) : NULL;
    bool needs_directives = false;
    for (unsigned i = 0; i < program->loops->len; i++)
        needs_directives |=
            verdicts[i].kind == VERDICT_UNKNOWN && ((const Loop *)program->loops->pdata[i])->directive;
    const DirectiveResult *results =
        needs_directives ? check_directives(program, labelling->whole_program) : NULL;
    const TracedLoop **traced = labelling->traces ? traced_loops(labelling->traces, program) : NULL;
    Label *labels = ARENA_NEW(program->arena, Label, program->loops->len + 1);
    for (unsigned i = 0; i < program->loops->len; i++)
        labels[i] = label_of(program->loops->pdata[i], verdicts[i].kind, results, rows,
                             traced_answer(traced ? traced[i] : NULL, &verdicts[i]));
    return labels;
}

char *corpus_first_line(unsigned variant, double weight)
{
    g_autoptr(cJSON) header = corpus_header(variant, weight);
    return cJSON_PrintUnformatted(header);
}

static char *corpus_line(const Program *program, const Source *source, const Labelling *labelling,
                         unsigned variant, const Label *labels, const Verdict *verdicts)
{
    g_autofree char *path = portable_path(source), *folder = g_path_get_dirname(path);
    g_autoptr(cJSON) record = corpus_program(path, labelling->group ? labelling->group : folder);
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (labels[i].answer == ANSWER_NONE)
            continue;
        g_autofree char *key = renamed_key(program, loop);
        cJSON *item = corpus_add_loop(record, loop->place.line, labels[i].labeller, key,
                                      verdicts[i].kind == VERDICT_UNKNOWN);
        if (is_by_loop(variant)) {
            g_auto(Outline) outline = loop_words(program, loop, variant, label_word, labels);
            corpus_add_tokens(item, outline.words);
        }
    }
    if (!is_by_loop(variant)) {
        g_autoptr(GPtrArray) words = normalise(program, 0, program->own_tokens, variant, label_word, labels);
        corpus_add_tokens(record, words);
    }
    return cJSON_PrintUnformatted(record);
}

LabelledProgram label_program(Arena *arena, Program *program, const Source *source,
                              const Labelling *labelling)
{
    const Verdict *verdicts = prove_loops(program, labelling->whole_program, false);
    Label *labels = find_labels(program, source, labelling, verdicts);
    LabelledProgram labelled = {.lines = arena_list(arena), .labellers = arena_list(arena)};
    for (unsigned i = 0; i < program->loops->len; i++) {
        bool is_dropped =
            labels[i].answer != ANSWER_NONE && is_excluded(program, program->loops->pdata[i], labelling);
        labels[i].answer = is_dropped ? ANSWER_NONE : labels[i].answer;
        labelled.excluded += is_dropped;
        const Function *function = ((const Loop *)program->loops->pdata[i])->function;
        labelled.found += !function || !function->is_imported;
        if (labels[i].answer != ANSWER_NONE)
            g_ptr_array_add(labelled.labellers, (void *)arena_printf(arena, "%s", labels[i].labeller));
    }
    for (unsigned i = 0; labelled.labellers->len > 0 && i < labelling->variants->len; i++) {
        g_autofree char *line = corpus_line(
            program, source, labelling, g_array_index(labelling->variants, unsigned, i), labels, verdicts);
        g_ptr_array_add(labelled.lines, (void *)valid_text(arena, line));
    }
    return labelled;
}
