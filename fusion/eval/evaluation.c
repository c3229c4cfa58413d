#include "fusion/eval/evaluation.h"

#include "fusion/eval/codec.h"
#include "fusion/scan/fuse.h"
#include "mlm/footprint/footprint.h"

enum { EVALUATION_VERSION = 1, FIRST_RIVAL = 1 << 20 /* as a voter */ };

typedef enum {
    VOTER_PROVER,
    VOTER_MODEL,
    VOTER_FUSION,
    VOTER_ALWAYS,
    VOTER_QUIET,
    VOTER_SIMPLE,
    OWN_VOTERS
} Voter;

static const struct {
    const char *name;
    VoterKind kind;
} own_voters[OWN_VOTERS] = {{"prover", VOTER_KIND_JUROR},
                            {"model", VOTER_KIND_JUROR},
                            {"fusion", VOTER_KIND_JUROR},
                            {"always parallel", VOTER_KIND_BASELINE},
                            {"parallel unless it prints", VOTER_KIND_BASELINE},
                            {"parallel if its writes are simple", VOTER_KIND_BASELINE}};

/* A loop whose truth is known. */
typedef struct {
    LoopReport *loop;
    const Row *row; /* or NULL */
    bool is_parallel;
} Case;

typedef struct {
    Arena *arena;
    const LabelTable *table;
    GArray *cases;
    char *const *rivals; /* the names of the further models, up to NULL */
    bool is_of_runs;     /* they give the truth */
} Scorer;

static bool is_printing(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_FUNCTION && g_str_has_suffix(node->function->name, "printf");
}

void add_printing(Arena *arena, LoopReport *report, const Loop *loop, const Verdict *verdict)
{
    (void)verdict;
    bool prints = loop->node && node_find(loop->node, is_printing, NULL);
    report->prints = arena_copy(arena, &prints, sizeof prints);
    bool is_simple = loop->node && loop->function && has_simple_footprint(loop);
    report->is_simple = arena_copy(arena, &is_simple, sizeof is_simple);
}

static Answer answer_of(const Case *item, unsigned voter)
{
    const LoopReport *loop = item->loop;
    switch (voter) {
    case VOTER_PROVER:
        return verdict_answer(loop->verdict->kind);
    case VOTER_MODEL:
        return loop->vote ? loop->vote->answer : ANSWER_NONE;
    case VOTER_FUSION:
        return loop->fusion.verdict;
    case VOTER_ALWAYS:
        return ANSWER_PARALLEL;
    case VOTER_QUIET:
        return *loop->prints ? ANSWER_SEQUENTIAL : ANSWER_PARALLEL;
    case VOTER_SIMPLE:
        return *loop->is_simple ? ANSWER_PARALLEL : ANSWER_SEQUENTIAL;
    default:
        if (voter >= FIRST_RIVAL)
            return loop->rivals ? ((const VoteReport *)loop->rivals->pdata[voter - FIRST_RIVAL])->answer
                                : ANSWER_NONE;
        return item->row ? item->row->votes[voter - OWN_VOTERS] : ANSWER_NONE;
    }
}

static const char *name_of(const Scorer *scorer, unsigned voter)
{
    const LabelTable *table = scorer->table;
    if (voter >= FIRST_RIVAL)
        return scorer->rivals[voter - FIRST_RIVAL];
    return table && voter >= OWN_VOTERS ? table->tools->pdata[voter - OWN_VOTERS] : own_voters[voter].name;
}

/* Without a column, a row means the first loop of its line. */
static LoopReport *loop_of(const FileReport *file, const Row *row)
{
    for (unsigned i = 0; file && i < file->loops->len; i++) {
        LoopReport *loop = file->loops->pdata[i];
        if (loop->line == row->line && (row->column == 0 || loop->column == row->column))
            return loop;
    }
    return NULL;
}

static void match_rows(const Scorer *scorer, const GPtrArray *files, GPtrArray *unmatched)
{
    g_autoptr(GHashTable) file_of = g_hash_table_new(NULL, NULL), taken = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < files->len; i++) {
        FileReport *file = files->pdata[i];
        const GPtrArray *rows = label_table_rows_of(scorer->table, file->path);
        for (unsigned j = 0; rows && file->status != FILE_FAILED && j < rows->len; j++)
            g_hash_table_insert(file_of, rows->pdata[j], file);
    }
    for (unsigned i = 0; i < scorer->table->rows->len; i++) {
        const Row *row = scorer->table->rows->pdata[i];
        const FileReport *file = g_hash_table_lookup(file_of, row);
        LoopReport *loop = loop_of(file, row);
        if (loop && g_hash_table_add(taken, loop)) {
            g_array_append_vals(scorer->cases, &(Case){loop, row, row->label == ANSWER_PARALLEL}, 1);
            continue;
        }
        UnmatchedRow left = {*row, loop   ? "an earlier row labels this loop"
                                   : file ? "no `for` loop begins there"
                                          : "its file was not analysed"};
        g_ptr_array_add(unmatched, arena_copy(scorer->arena, &left, sizeof left));
    }
}

/* Returns how many loops it leaves open. */
static unsigned take_proofs(const Scorer *scorer, const GPtrArray *files)
{
    unsigned open = 0;
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        for (unsigned j = 0; j < file->loops->len; j++) {
            LoopReport *loop = file->loops->pdata[j];
            Answer proved = verdict_answer(loop->verdict->kind);
            open += proved == ANSWER_NONE;
            if (proved != ANSWER_NONE)
                g_array_append_vals(scorer->cases, &(Case){loop, NULL, proved == ANSWER_PARALLEL}, 1);
        }
    }
    return open;
}

/* No answer counts as sequential: the loop stays as it is. */
static VoterScore *score_voter(const Scorer *scorer, const GArray *cases, unsigned voter)
{
    Confusion confusion = {0};
    unsigned answers = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *item = &g_array_index(cases, Case, i);
        confusion.counts[item->is_parallel][answer_of(item, voter) == ANSWER_PARALLEL]++;
        answers += answer_of(item, voter) != ANSWER_NONE;
    }
    VoterScore score = {.name = name_of(scorer, voter),
                        .kind = voter < OWN_VOTERS     ? own_voters[voter].kind
                                : voter >= FIRST_RIVAL ? VOTER_KIND_MODEL
                                                       : VOTER_KIND_TOOL,
                        .answers = answers,
                        .scores = scores_of(confusion)};
    return arena_copy(scorer->arena, &score, sizeof score);
}

static const LoopSet *set_new(Arena *arena, const GArray *cases)
{
    unsigned parallels = 0;
    for (unsigned i = 0; i < cases->len; i++)
        parallels += g_array_index(cases, Case, i).is_parallel;
    LoopSet set = {cases->len, parallels, share(MAX(parallels, cases->len - parallels), cases->len),
                   arena_list(arena)};
    return arena_copy(arena, &set, sizeof set);
}

static const LoopSet *open_set(const Scorer *scorer, bool only_confident)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Case));
    for (unsigned i = 0; i < scorer->cases->len; i++) {
        const Case *item = &g_array_index(scorer->cases, Case, i);
        bool is_confident = item->loop->vote && item->loop->vote->is_confident;
        if (answer_of(item, VOTER_PROVER) == ANSWER_NONE && (is_confident || !only_confident))
            g_array_append_vals(open, item, 1);
    }
    const LoopSet *set = set_new(scorer->arena, open);
    g_ptr_array_add(set->voters, score_voter(scorer, open, VOTER_MODEL));
    for (unsigned i = 0; scorer->rivals[i]; i++)
        g_ptr_array_add(set->voters, score_voter(scorer, open, FIRST_RIVAL + i));
    for (Voter voter = VOTER_ALWAYS; scorer->is_of_runs && voter < OWN_VOTERS; voter++)
        g_ptr_array_add(set->voters, score_voter(scorer, open, voter));
    return set;
}

static Comparison *compare_voters(const Scorer *scorer, unsigned voter, unsigned other)
{
    unsigned only[2] = {0};
    for (unsigned i = 0; i < scorer->cases->len; i++) {
        const Case *item = &g_array_index(scorer->cases, Case, i);
        bool says_yes = answer_of(item, voter) == ANSWER_PARALLEL;
        if (says_yes != (answer_of(item, other) == ANSWER_PARALLEL))
            only[says_yes == item->is_parallel]++;
    }
    Comparison comparison = {name_of(scorer, other), only[0], only[1], mcnemar_p(only[0], only[1])};
    return arena_copy(scorer->arena, &comparison, sizeof comparison);
}

static const Curves *model_curves(const Scorer *scorer)
{
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
    for (unsigned i = 0; i < scorer->cases->len; i++) {
        const Case *item = &g_array_index(scorer->cases, Case, i);
        const VoteReport *vote = item->loop->vote;
        if (!vote)
            continue;
        Guess guess = {vote->probability, vote->uncertainty, vote->answer == ANSWER_PARALLEL,
                       item->is_parallel};
        g_array_append_val(guesses, guess);
    }
    return curves_of(scorer->arena, guesses);
}

/* Each is a Voter, or OWN_VOTERS and the number of a tool, or FIRST_RIVAL and that of a model. */
static GArray *choose_voters(const Scorer *scorer, bool has_model)
{
    const LabelTable *table = scorer->table;
    GArray *voters = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned voter = VOTER_PROVER; voter <= (has_model ? VOTER_FUSION : VOTER_PROVER); voter++)
        g_array_append_val(voters, voter);
    for (unsigned i = 0; scorer->rivals[i]; i++)
        g_array_append_vals(voters, &(unsigned){FIRST_RIVAL + i}, 1);
    for (unsigned voter = OWN_VOTERS; table && voter < OWN_VOTERS + table->tools->len; voter++)
        g_array_append_val(voters, voter);
    return g_array_append_vals(voters, (const unsigned[]){VOTER_ALWAYS, VOTER_QUIET, VOTER_SIMPLE}, 3);
}

static const LoopSet *whole_set(const Scorer *scorer, bool has_model)
{
    g_autoptr(GArray) voters = choose_voters(scorer, has_model);
    const LoopSet *set = set_new(scorer->arena, scorer->cases);
    for (unsigned i = 0; i < voters->len; i++) {
        unsigned voter = g_array_index(voters, unsigned, i);
        VoterScore *score = score_voter(scorer, scorer->cases, voter);
        score->comparisons = arena_list(scorer->arena);
        for (unsigned j = 0; j < voters->len; j++)
            g_ptr_array_add(score->comparisons,
                            compare_voters(scorer, voter, g_array_index(voters, unsigned, j)));
        g_ptr_array_add(set->voters, score);
    }
    return set;
}

static void score_against_runs(Arena *arena, const Report *report, char *const *rivals,
                               Evaluation *evaluation)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        for (unsigned j = 0; j < file->loops->len; j++) {
            LoopReport *loop = file->loops->pdata[j];
            Answer seen = observed_answer(loop->observed);
            if (seen != ANSWER_NONE)
                g_array_append_vals(cases, &(Case){loop, NULL, seen == ANSWER_PARALLEL}, 1);
        }
    }
    Scorer scorer = {arena, NULL, cases, rivals, true};
    bool has_model = report->summary.model != NULL;
    evaluation->observed = whole_set(&scorer, has_model);
    evaluation->observed_open = has_model ? open_set(&scorer, false) : NULL;
    evaluation->observed_open_confident = has_model ? open_set(&scorer, true) : NULL;
    evaluation->never_ran = report->summary.observed->all.never_ran;
    evaluation->incomplete = report->summary.observed->all.incomplete;
}

const Evaluation *evaluation_new(Arena *arena, const Report *report, const LabelTable *table,
                                 char *const *rivals)
{
    static const Answer no_label = ANSWER_NONE;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    Scorer scorer = {arena, table, cases, rivals, false};
    Evaluation evaluation = {
        .version = EVALUATION_VERSION, .labels = table ? table->path : NULL, .unmatched = arena_list(arena)};
    if (table)
        match_rows(&scorer, report->files, evaluation.unmatched);
    else
        evaluation.without_truth = take_proofs(&scorer, report->files);
    bool has_model = false;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *item = &g_array_index(cases, Case, i);
        has_model |= item->loop->vote != NULL;
        item->loop->extension = (Extension){&loop_label_schema, item->row ? &item->row->label : &no_label};
    }
    evaluation.all = whole_set(&scorer, has_model);
    if (has_model) {
        evaluation.open = open_set(&scorer, false);
        evaluation.open_confident = open_set(&scorer, true);
        evaluation.curves = model_curves(&scorer);
    }
    if (report->summary.observed)
        score_against_runs(arena, report, rivals, &evaluation);
    return arena_copy(arena, &evaluation, sizeof evaluation);
}
