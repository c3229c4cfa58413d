#include "fusion/eval/evaluation.h"

#include "fusion/report/statistics.h"

enum { EVALUATION_SCHEMA = 1 };

typedef enum { VOTER_PROVER, VOTER_MODEL, VOTER_FUSION, VOTER_ALWAYS, VOTER_QUIET, OWN_VOTERS } Voter;

static const char *const voter_names[OWN_VOTERS][2] = {{"prover", "juror"},
                                                       {"model", "juror"},
                                                       {"fusion", "juror"},
                                                       {"always parallel", "baseline"},
                                                       {"parallel unless it prints", "baseline"}};

/* A loop whose truth is known. */
typedef struct {
    cJSON *loop;
    const Row *row; /* or NULL */
    bool is_parallel;
} Case;

typedef struct {
    const LabelTable *table;
    GArray *cases;
} Evaluation;

static bool is_printing(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_FUNCTION && g_str_has_suffix(node->function->name, "printf");
}

void add_printing(cJSON *item, const Loop *loop, const Verdict *verdict)
{
    (void)verdict;
    cJSON_AddBoolToObject(item, "prints", loop->node && node_find(loop->node, is_printing, NULL));
}

static Saying saying_of(const char *word)
{
    return !word || g_str_equal(word, "unknown") ? SAYS_NOTHING
           : g_str_equal(word, "sequential")     ? SAYS_SEQUENTIAL
                                                 : SAYS_PARALLEL;
}

static Saying answer_of(const Case *item, unsigned voter)
{
    static const char *const members[] = {"static.verdict", "mlm.vote", "fusion.verdict"};
    if (voter >= OWN_VOTERS)
        return item->row->votes[voter - OWN_VOTERS];
    if (voter < G_N_ELEMENTS(members))
        return saying_of(json_text(item->loop, members[voter]));
    return voter == VOTER_QUIET && cJSON_IsTrue(json_at(item->loop, "prints")) ? SAYS_SEQUENTIAL
                                                                               : SAYS_PARALLEL;
}

static const char *name_of(const Evaluation *evaluation, unsigned voter)
{
    const LabelTable *table = evaluation->table;
    return table && voter >= OWN_VOTERS ? table->tools->pdata[voter - OWN_VOTERS] : voter_names[voter][0];
}

/* Without a column, a row means the first loop of its line. */
static cJSON *loop_of(const cJSON *file, const Row *row)
{
    cJSON *loop = json_first(file, "loops");
    while (loop && (json_count(loop, "line") != row->line ||
                    (row->column > 0 && json_count(loop, "column") != row->column)))
        loop = loop->next;
    return loop;
}

static void leave_out(cJSON *unmatched, const Row *row, const char *why)
{
    cJSON *item = json_append_object(unmatched);
    cJSON_AddNumberToObject(item, "row", row->place);
    json_add_text(item, "file", row->file);
    cJSON_AddNumberToObject(item, "line", row->line);
    cJSON_AddItemToObject(item, "column",
                          row->column > 0 ? cJSON_CreateNumber(row->column) : cJSON_CreateNull());
    json_add_text(item, "message", why);
}

static void match_rows(Evaluation *evaluation, const cJSON *files, cJSON *unmatched)
{
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL), taken = g_hash_table_new(NULL, NULL);
    for (const cJSON *file = files->child; file; file = file->next) {
        const GPtrArray *rows = table_rows_of(evaluation->table, json_text(file, "path"));
        for (unsigned i = 0; rows && !json_is(file, "status", "failed") && i < rows->len; i++)
            g_hash_table_insert(entries, rows->pdata[i], (void *)file);
    }
    for (unsigned i = 0; i < evaluation->table->rows->len; i++) {
        const Row *row = evaluation->table->rows->pdata[i];
        const cJSON *file = g_hash_table_lookup(entries, row);
        cJSON *loop = loop_of(file, row);
        if (loop && g_hash_table_add(taken, (void *)loop))
            g_array_append_vals(evaluation->cases, &(Case){loop, row, row->label == SAYS_PARALLEL}, 1);
        else
            leave_out(unmatched, row,
                      loop   ? "an earlier row labels this loop"
                      : file ? "no `for` loop begins there"
                             : "its file was not analysed");
    }
}

/* Returns how many loops it leaves open. */
static unsigned take_proofs(Evaluation *evaluation, const cJSON *files)
{
    unsigned open = 0;
    for (const cJSON *file = files->child; file; file = file->next) {
        for (cJSON *loop = json_first(file, "loops"); loop; loop = loop->next) {
            Saying proved = saying_of(json_text(loop, "static.verdict"));
            open += proved == SAYS_NOTHING;
            if (proved != SAYS_NOTHING)
                g_array_append_vals(evaluation->cases, &(Case){loop, NULL, proved == SAYS_PARALLEL}, 1);
        }
    }
    return open;
}

/* No answer counts as sequential: the loop stays as it is. */
static void add_voter(cJSON *voters, const Evaluation *evaluation, const GArray *cases, unsigned voter)
{
    Confusion confusion = {0};
    unsigned answers = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *item = &g_array_index(cases, Case, i);
        confusion.counts[item->is_parallel][answer_of(item, voter) == SAYS_PARALLEL]++;
        answers += answer_of(item, voter) != SAYS_NOTHING;
    }
    cJSON *object = json_append_object(voters);
    json_add_text(object, "name", name_of(evaluation, voter));
    json_add_text(object, "kind", voter < OWN_VOTERS ? voter_names[voter][1] : "tool");
    cJSON_AddNumberToObject(object, "answers", answers);
    add_scores(object, confusion);
}

static cJSON *add_set(cJSON *tree, const char *name, const GArray *cases)
{
    unsigned parallels = 0;
    for (unsigned i = 0; i < cases->len; i++)
        parallels += g_array_index(cases, Case, i).is_parallel;
    cJSON *set = cJSON_AddObjectToObject(tree, name);
    cJSON_AddNumberToObject(set, "loops", cases->len);
    cJSON_AddNumberToObject(set, "parallel", parallels);
    json_add_share(set, "majority", share(MAX(parallels, cases->len - parallels), cases->len));
    return cJSON_AddArrayToObject(set, "voters");
}

static void add_open_sets(cJSON *tree, const Evaluation *evaluation)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Case)),
                      confident = g_array_new(FALSE, FALSE, sizeof(Case));
    for (unsigned i = 0; i < evaluation->cases->len; i++) {
        const Case *item = &g_array_index(evaluation->cases, Case, i);
        if (answer_of(item, VOTER_PROVER) != SAYS_NOTHING)
            continue;
        g_array_append_vals(open, item, 1);
        if (cJSON_IsTrue(json_at(item->loop, "mlm.confident")))
            g_array_append_vals(confident, item, 1);
    }
    add_voter(add_set(tree, "open", open), evaluation, open, VOTER_MODEL);
    add_voter(add_set(tree, "open_confident", confident), evaluation, confident, VOTER_MODEL);
}

static void add_comparison(cJSON *comparisons, const Evaluation *evaluation, unsigned first, unsigned second)
{
    unsigned only[2] = {0};
    for (unsigned i = 0; i < evaluation->cases->len; i++) {
        const Case *item = &g_array_index(evaluation->cases, Case, i);
        bool says_yes = answer_of(item, second) == SAYS_PARALLEL;
        if (says_yes != (answer_of(item, first) == SAYS_PARALLEL))
            only[says_yes == item->is_parallel]++;
    }
    cJSON *item = json_append_object(comparisons);
    json_add_text(item, "voter", name_of(evaluation, first));
    cJSON_AddNumberToObject(item, "only_voter_right", only[0]);
    cJSON_AddNumberToObject(item, "only_this_right", only[1]);
    cJSON_AddNumberToObject(item, "p", mcnemar_p(only[0], only[1]));
}

static void add_model_curves(cJSON *tree, const GArray *cases)
{
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *item = &g_array_index(cases, Case, i);
        Guess guess = {json_number(item->loop, "mlm.probability"), json_number(item->loop, "mlm.uncertainty"),
                       answer_of(item, VOTER_MODEL) == SAYS_PARALLEL, item->is_parallel};
        if (json_at(item->loop, "mlm"))
            g_array_append_val(guesses, guess);
    }
    add_curves(cJSON_AddObjectToObject(tree, "mlm"), guesses);
}

/* Each is a Voter, or OWN_VOTERS and the number of a tool. */
static GArray *choose_voters(const LabelTable *table, bool has_model)
{
    GArray *voters = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned voter = VOTER_PROVER; voter <= (has_model ? VOTER_FUSION : VOTER_PROVER); voter++)
        g_array_append_val(voters, voter);
    for (unsigned voter = OWN_VOTERS; table && voter < OWN_VOTERS + table->tools->len; voter++)
        g_array_append_val(voters, voter);
    return g_array_append_vals(voters, (const unsigned[]){VOTER_ALWAYS, VOTER_QUIET}, 2);
}

cJSON *evaluation_new(const cJSON *files, const LabelTable *table)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    Evaluation evaluation = {table, cases};
    cJSON *tree = cJSON_CreateObject();
    cJSON_AddNumberToObject(tree, "schema", EVALUATION_SCHEMA);
    json_add_text(tree, "labels", table ? table->path : NULL);
    cJSON *unmatched = cJSON_AddArrayToObject(tree, "unmatched");
    if (table)
        match_rows(&evaluation, files, unmatched);
    cJSON_AddNumberToObject(tree, "without_truth", table ? 0 : take_proofs(&evaluation, files));
    bool has_model = false;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *item = &g_array_index(cases, Case, i);
        has_model |= json_at(item->loop, "mlm") != NULL;
        json_add_text(item->loop, "label", !table ? NULL : item->is_parallel ? "parallel" : "sequential");
    }
    g_autoptr(GArray) voters = choose_voters(table, has_model);
    cJSON *list = add_set(tree, "all", cases);
    for (unsigned i = 0; i < voters->len; i++) {
        add_voter(list, &evaluation, cases, g_array_index(voters, unsigned, i));
        cJSON *comparisons = cJSON_AddArrayToObject(list->child->prev, "mcnemar");
        for (unsigned j = 0; j < voters->len; j++)
            add_comparison(comparisons, &evaluation, g_array_index(voters, unsigned, j),
                           g_array_index(voters, unsigned, i));
    }
    if (has_model) {
        add_open_sets(tree, &evaluation);
        add_model_curves(tree, cases);
    }
    return tree;
}
