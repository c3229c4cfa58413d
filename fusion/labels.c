/* The prover as the model's teacher. A loop that it leaves open gets no label. */
#include "fusion/report.h"

#include "mlm/corpus.h"
#include "mlm/normalise.h"

#include <string.h>

static const char *label_of(const Loop *loop, const void *verdicts)
{
    VerdictKind kind = ((const Verdict *)verdicts)[loop->index].kind;
    return kind == VERDICT_UNKNOWN ? LABEL_UNDECIDED : verdict_is_yes(kind) ? LABEL_PARALLEL : LABEL_EMPTY;
}

/* The path from the named folder's own name on, so that a corpus does not depend on where its sources lie. */
static char *portable_path(const Source *source)
{
    g_autofree char *whole = g_canonicalize_filename(source->root, NULL), *name = g_path_get_basename(whole);
    g_autofree char *path = g_build_filename(name, source->path + strlen(source->root), NULL);
    return g_utf8_make_valid(path, -1);
}

cJSON *label_program(const Program *program, const Source *source, unsigned variant, bool whole_program)
{
    const Verdict *verdicts = prove_loops(program, whole_program, false);
    g_autofree char *path = portable_path(source), *group = g_path_get_dirname(path);
    cJSON *record = corpus_program(path, group);
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (verdicts[i].kind == VERDICT_UNKNOWN || loop->place.file->index > 0)
            continue;
        g_autoptr(GPtrArray) words =
            normalise(program, loop->first_token, loop->end_token, variant, label_of, verdicts);
        corpus_add_loop(record, loop->place.line, "prover", words);
    }
    return record;
}
