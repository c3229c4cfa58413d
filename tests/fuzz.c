/* libFuzzer's entry to each parser that is ours. LOOPJURY_PARSER names one, and the current folder holds what
 * tests/fuzz.sh puts there. */
#include "frontend/openmp/clause_table.h"
#include "frontend/parse.h"
#include "fusion/audit/compiler_remarks.h"
#include "fusion/eval/label_table.h"
#include "fusion/gate/baseline.h"
#include "fusion/report/fix_it.h"
#include "fusion/report/shard.h"
#include "mlm/tokens/corpus.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#define INPUT "input"

/* It takes the place of a loop's directive. */
static void read_directive(const char *text)
{
    static Program *program;
    program = program ? program : program_parse("seed.c", NULL, NULL);
    g_autoptr(Arena) arena = arena_new();
    Program scratch = *program;
    Directive directive = *(const Directive *)program->directives->pdata[0];
    scratch.arena = arena;
    scratch.errors = arena_list(arena);
    directive.text = directive.expanded = arena_printf(arena, "omp %s", text);
    directive.clauses = arena_list(arena);
    directive.items = arena_list(arena);
    read_clauses(&scratch, &directive);
    g_autoptr(GString) line = g_string_new(directive.text);
    edit_directive(line, &(Repair){.variable = "s", .clauses = "private(s)"});
}

static void read_model(const char *path)
{
    g_autoptr(Model) model = model_read(path, NULL);
}

static void read_corpus(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){path, NULL}, &error);
}

static void read_table(const char *path)
{
    g_autoptr(LabelTable) table = label_table_read(path, NULL, NULL, NULL);
}

static void read_baseline(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) baseline = baseline_read(path, &error);
}

static void read_claims(const char *path)
{
    g_autoptr(Claims) claims = claims_new();
    claims_read(claims, path);
}

static void read_shard(const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    shards_read(arena, (const char *[]){path, NULL}, &(RunSettings){0}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*read)(const char *path);
    } readers[] = {{"model", read_model},       {"corpus", read_corpus}, {"table", read_table},
                   {"baseline", read_baseline}, {"claims", read_claims}, {"shard", read_shard}};
    const char *name = g_getenv("LOOPJURY_PARSER");
    if (g_strcmp0(name, "directive") == 0) {
        g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
        read_directive(text);
        return 0;
    }
    (void)g_remove(INPUT); /* writing in place would keep a longer one's end */
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (g_strcmp0(name, readers[i].name) == 0 &&
            g_file_set_contents_full(INPUT, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                     NULL)) {
            readers[i].read(INPUT);
            return 0;
        }
    }
    abort();
}
