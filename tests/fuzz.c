/* libFuzzer's entry to each parser that is ours, with what must hold of its result for any input.
 * LOOPJURY_PARSER names one, and the current folder holds what tests/fuzz.sh puts there. */
#include "frontend/contract/contract.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/parse.h"
#include "frontend/source/fragment.h"
#include "frontend/source/read_source.h"
#include "fusion/audit/compiler_remarks.h"
#include "fusion/eval/label_table.h"
#include "fusion/gate/baseline.h"
#include "fusion/io/json.h"
#include "fusion/observe/traces.h"
#include "fusion/report/codec.h"
#include "fusion/report/fix_it.h"
#include "fusion/scan/shard.h"
#include "mlm/model/model.h"
#include "mlm/tokens/corpus.h"
#include "mlm/tokens/normalise.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INPUT "input"

/* There is a result or else an error. Returns whether it is the result. */
static bool is_result(const void *result, const GError *error)
{
    g_assert_true(!result != !error);
    g_assert_true(result || error->message[0]);
    return result != NULL;
}

static void check_clauses(const Directive *directive, const GPtrArray *errors)
{
    g_assert_cmpuint(errors->len, <=, 1);
    g_assert_true(errors->len == 0 || directive->constructs == OMP_UNMODELLED);
    for (unsigned i = 0; i < directive->clauses->len; i++)
        g_assert_nonnull(
            strstr(directive->expanded, ((const DirectiveClause *)directive->clauses->pdata[i])->argument));
    g_assert_true(directive->constructs != OMP_UNMODELLED || directive->unmodelled);
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        g_assert_true(g_ptr_array_find(directive->clauses, item->clause, NULL));
        g_assert_nonnull(strstr(item->text, item->node->variable->name));
        g_assert_cmpuint(item->rank, <=, MAX_SECTION_RANK);
        for (unsigned j = 0; j < item->rank; j++)
            g_assert_nonnull(item->starts[j]);
    }
    if (directive->constructs & OMP_ANY_LOOP)
        g_assert_nonnull(directive_loop(directive, directive->collapsed - 1));
}

/* A repair adds its variable, and nothing else. */
static void check_repair(const char *text)
{
    g_autoptr(GString) line = g_string_new(text);
    edit_directive(line, &(Repair){"s", "private(s)", false});
    g_assert_true(g_str_has_prefix(line->str, "omp"));
    g_assert_true(g_str_has_suffix(line->str, " private(s)") || strstr(line->str, ", s"));
    g_assert_cmpuint(line->len, <=, strlen(text) + strlen(" private(s)"));
}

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
    directive.operands = arena_list(arena);
    scratch.variables = arena_list(arena);
    g_ptr_array_extend(scratch.variables, program->variables, NULL, NULL);
    read_clauses(&scratch, &directive);
    check_clauses(&directive, scratch.errors);
    check_repair(directive.text);
}

static void check_amount(const Contract *contract, const Amount *amount)
{
    if (amount && amount->kind >= AMOUNT_ARGUMENT && amount->kind <= AMOUNT_HELD)
        g_assert_true(amount->argument < contract->parameters->len ||
                      (amount->argument == ALL_THE_REST && contract->rest));
    for (size_t i = 0; amount && i < G_N_ELEMENTS(amount->operands); i++)
        check_amount(contract, amount->operands[i]);
}

/* A line is taken or else has a fault that can be shown, and names only arguments that each call has. */
static void read_contract(const char *text)
{
    g_autoptr(Contracts) contracts = contracts_new();
    const ContractLine line = {text, INPUT, 1};
    const char *faults[] = {contracts_add_function(contracts, &line), contracts_add_array(contracts, &line)};
    g_assert_cmpuint(contracts->functions->len, ==, !faults[0]);
    g_assert_cmpuint(contracts->arrays->len, ==, !faults[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        g_assert_true(!faults[i] || (faults[i][0] && g_utf8_validate(faults[i], -1, NULL)));
    if (faults[0])
        return;
    const Contract *contract = contracts->functions->pdata[0];
    pattern_gives(contract->name, strlen(contract->name), "cblas_dgemm", &(char){0});
    check_amount(contract, contract->result);
    check_amount(contract, contract->when);
    for (unsigned i = 0; i < contract->accesses->len; i++) {
        const ContractAccess *access = contract->accesses->pdata[i];
        const Amount *amounts[] = {access->pointer, access->start, access->count, access->step,
                                   access->run,     access->when,  access->value};
        g_assert_false(contract->is_pure && access->writes);
        for (size_t j = 0; j < G_N_ELEMENTS(amounts); j++)
            check_amount(contract, amounts[j]);
    }
}

/* What was accepted can be written, and is read back the same. */
static void check_round_trip(const Schema *schema, const void *value)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *written = schema_print(schema, value);
    const void *copy = schema_parse(arena, schema, written, &error);
    g_assert_no_error(error);
    g_autofree char *rewritten = schema_print(schema, copy);
    g_assert_cmpstr(rewritten, ==, written);
}

static void read_report(const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Report *report = schema_parse(arena, &report_schema, text, &error);
    if (is_result(report, error))
        check_round_trip(&report_schema, report);
}

static void read_model(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = model_read(path, &error);
    if (!is_result(model, error))
        return;
    g_assert_null(settings_fault(&model->settings));
    for (unsigned i = 0; i < model->tensor_count; i++)
        for (size_t j = 0; j < tensor_size(&model->tensors[i]); j++)
            g_assert_true(isfinite(model->tensors[i].values[j]));
    g_autoptr(GString) bytes = model_bytes(model);
    g_autoptr(Model) copy = model_parse((const unsigned char *)bytes->str, bytes->len, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(copy->checksum, ==, model->checksum);
}

static void read_corpus(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){path, NULL}, &error);
    if (!is_result(corpus, error))
        return;
    g_assert_true(is_variant(corpus->variant));
    g_assert_true(is_by_loop(corpus->variant) || corpus->examples->len == corpus->program_count);
    for (unsigned i = 0; i < corpus->examples->len; i++) {
        const Example *example = &g_array_index(corpus->examples, Example, i);
        g_assert_true(example->group && example->count > 0 && example->program < corpus->program_count);
        g_assert_true(!is_by_loop(corpus->variant) || g_str_equal(example->words[0], LABEL_PARALLEL) ||
                      g_str_equal(example->words[0], LABEL_EMPTY));
    }
}

static void read_table(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LabelTable) table = label_table_read(path, NULL, NULL, &error);
    if (!is_result(table, error))
        return;
    g_assert_cmpuint(table->rows->len, >, 0);
    for (unsigned i = 0, place = 1; i < table->rows->len; i++) {
        const Row *row = table->rows->pdata[i];
        g_assert_cmpuint(row->place, >, place);
        place = row->place;
        g_assert_true(row->file[0] && row->line > 0 && row->line <= G_MAXINT32 && row->column <= G_MAXINT32);
        g_assert_true(row->label == ANSWER_SEQUENTIAL || row->label == ANSWER_PARALLEL);
        for (unsigned j = 0; j < table->tools->len; j++)
            g_assert_cmpuint(row->votes[j], <=, ANSWER_PARALLEL);
        g_assert_true(g_ptr_array_find((GPtrArray *)label_table_rows_of(table, row->path), row, NULL));
    }
}

/* It accepts something if, and only if, it lists something, and no more than that. */
static void read_baseline(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Baseline) baseline = baseline_read(path, &error);
    if (!is_result(baseline, error))
        return;
    g_autoptr(cJSON) tree = json_read(path, NULL);
    unsigned listed = (unsigned)cJSON_GetArraySize(json_at(tree, "findings"));
    g_assert_true(json_is(tree, "format", "loopjury-baseline"));
    g_assert_cmpuint(g_hash_table_size(baseline->accepted), <=, listed);
    g_assert_cmpuint(g_hash_table_size(baseline->accepted), >=, MIN(listed, 1));
}

static void read_claims(const char *path)
{
    g_autoptr(Claims) claims = claims_new();
    claims_read(claims, path);
    for (unsigned i = 0, line = 1; i < claims->list->len; i++) {
        const Claim *claim = claims->list->pdata[i];
        g_assert_true(claim->file[0] && claim->text && g_str_equal(claim->report, path));
        g_assert_cmpuint(claim->report_line, >=, line);
        line = claim->report_line;
        g_assert_true(claim->line <= G_MAXINT32 && claim->column <= G_MAXINT32);
        g_assert_true(claim->kind != CLAIM_LANES || (claim->least_lanes > 0 && claim->most_lanes > 0));
    }
    for (unsigned i = 0; i < claims->faults->len; i++)
        g_assert_nonnull(strstr(claims->faults->pdata[i], path));
}

static void read_shard(const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    RunSettings settings = {0};
    const GPtrArray *units = shards_read(arena, (const char *[]){path, NULL}, &settings, &error);
    if (!is_result(units, error))
        return;
    g_assert_cmpuint(settings.fail_on, <, LEVEL_COUNT);
    for (unsigned i = 0; i < units->len; i++)
        check_round_trip(&file_schema, units->pdata[i]);
}

/* It is used, or else named. */
static void read_trace(const char *text)
{
    g_autoptr(Traces) traces = traces_read((const char *[]){NULL}, NULL);
    traces_add(traces, INPUT, text);
    g_assert_true(traces->used == 1 || (traces->remarks->len == 1 && g_hash_table_size(traces->loops) == 0));
    g_assert_true(traces->used == 1 || strstr(traces->remarks->pdata[0], INPUT));
}

/* The text stands unchanged in its function, but for a byte-order mark. */
static void read_fragment(const char *text)
{
    unsigned start = 0;
    g_autofree char *function = fragment_in_function(text, &start);
    text = behind_byte_order_mark(text);
    g_assert_true(!function || (start < strlen(function) && g_str_has_prefix(function + start, text)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*read)(const char *input);
        bool takes_path; /* or else the text */
    } readers[] = {
        {"directive", read_directive, false}, {"report", read_report, false},
        {"model", read_model, true},          {"corpus", read_corpus, true},
        {"table", read_table, true},          {"baseline", read_baseline, true},
        {"claims", read_claims, true},        {"shard", read_shard, true},
        {"contract", read_contract, false},   {"trace", read_trace, false},
        {"fragment", read_fragment, false},
    };
    size_t at = 0;
    while (g_strcmp0(g_getenv("LOOPJURY_PARSER"), readers[at].name) != 0)
        if (++at == G_N_ELEMENTS(readers))
            abort();
    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    if (readers[at].takes_path) {
        (void)g_remove(INPUT); /* writing in place would keep a longer one's end */
        g_assert_true(g_file_set_contents_full(INPUT, (const char *)data, (gssize)size,
                                               G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
    readers[at].read(readers[at].takes_path ? INPUT : text);
    return 0;
}
