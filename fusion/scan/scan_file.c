/* One file's part of the report: both jurors vote, and neither sees the other's answer. */
#include "fusion/scan/scanner.h"

#include "fusion/io/escape.h"
#include "fusion/io/paths.h"
#include "fusion/report/excerpt.h"
#include "fusion/report/wording.h"
#include "fusion/scan/blockers.h"
#include "fusion/scan/findings.h"
#include "fusion/scan/fuse.h"
#include "fusion/scan/instances.h"
#include "fusion/scan/stray_guards.h"
#include "mlm/infer/explain.h"

#include <string.h>

static const VerdictReport *describe_verdict(Arena *arena, const Program *program, const Loop *loop,
                                             const Verdict *verdict)
{
    VerdictReport report = {
        verdict->kind,
        valid_text(arena, verdict->pragma),
        verdict->reassociates,
        verdict->calls_elsewhere,
        arena_list(arena),
        verdict->kind == VERDICT_UNKNOWN ? NULL : contracts_of(arena, program, loop->node),
        arena_list(arena)};
    for (unsigned i = 0; i < verdict->assumptions->len; i++) {
        g_autofree char *text = assumption_text(verdict->assumptions->pdata[i]);
        g_ptr_array_add(report.assumptions, (void *)valid_text(arena, text));
    }
    if (!verdict_is_yes(verdict->kind))
        g_ptr_array_add(report.reasons, reason_report(arena, &verdict->reason));
    return arena_copy(arena, &report, sizeof report);
}

static VoteReport *describe_vote(Arena *arena, const Vote *vote)
{
    VoteReport report = {.answer = vote->is_parallel ? ANSWER_PARALLEL : ANSWER_SEQUENTIAL,
                         .probability = rounded(vote->probability),
                         .uncertainty = rounded(vote->uncertainty),
                         .is_confident = vote->is_confident,
                         .windows = vote->windows};
    return arena_copy(arena, &report, sizeof report);
}

/* Of a statement, only its keyword. */
static Snippet token_snippet(Arena *arena, const Node *node)
{
    unsigned keyword = (unsigned)strspn(node->place.file->text + node->place.offset, G_CSET_a_2_z);
    return snippet_of(arena, &(Excerpt){.place = node->place,
                                        .end = node->type ? node->end : node->place.offset + keyword});
}

static GPtrArray *describe_influences(Arena *arena, const GArray *influences, const Loop *loop)
{
    GPtrArray *list = arena_list(arena);
    for (unsigned i = 0; i < influences->len; i++) {
        const Influence *influence = &g_array_index(influences, Influence, i);
        InfluenceReport item = {.token = valid_text(arena, influence->word),
                                .shift = rounded(influence->shift)};
        if (influence->node && influence->node->place.file == loop->place.file)
            item.at = token_snippet(arena, influence->node);
        g_ptr_array_add(list, arena_copy(arena, &item, sizeof item));
    }
    return list;
}

static const LoopDirective *describe_directive(Arena *arena, const Program *program,
                                               const Directive *directive, const DirectiveResult *results)
{
    const DirectiveResult *result = &results[directive->index];
    LoopDirective report = {valid_text(arena, directive->text), directive->place.line,
                            result->is_judged ? result->status : DIRECTIVE_UNPROVEN,
                            loop_blockers(arena, program, directive, result), NULL};
    if (report.status != DIRECTIVE_UNPROVEN)
        report.contracts = contracts_of(arena, program, directive->statement);
    return arena_copy(arena, &report, sizeof report);
}

/* What the jurors said of one translation unit. */
typedef struct {
    Arena *arena; /* the report's */
    const loopjury_scanner *scanner;
    const Program *program;
    const Verdict *verdicts;
    const DirectiveResult *results;
    Vote *votes; /* by loop */
    bool *vouched;
    LoopReport **reports;            /* by loop; NULL for one that is not reported */
    Encoder *encoder;                /* NULL if only the prover votes */
    const GPtrArray *rivals;         /* Encoder */
    const TracedLoop *const *traced; /* these are NULL without traces */
    const Collision *collisions;
} Unit;

static GPtrArray *rival_votes(const Unit *unit, const Loop *loop)
{
    GPtrArray *votes = unit->rivals->len > 0 ? arena_list(unit->arena) : NULL;
    for (unsigned i = 0; i < unit->rivals->len; i++) {
        Vote vote = model_vote(unit->rivals->pdata[i], unit->program, loop);
        VoteReport *report = describe_vote(unit->arena, &vote);
        report->model = valid_text(unit->arena, unit->scanner->rival_names[i]);
        g_ptr_array_add(votes, report);
    }
    return votes;
}

static bool model_can_read(const Unit *unit, const Loop *loop)
{
    return unit->encoder &&
           (loop_is_intact(loop) || (unit->program->is_fragment && unit->program->errors->len == 0));
}

static bool gets_vote(const Unit *unit, const Loop *loop)
{
    return model_can_read(unit, loop) && unit->verdicts &&
           (!unit->scanner->votes_if_unknown || unit->verdicts[loop->index].kind == VERDICT_UNKNOWN);
}

static LoopReport *describe_loop(const Unit *unit, const Loop *loop)
{
    Arena *arena = unit->arena;
    const Verdict *verdict = unit->verdicts ? &unit->verdicts[loop->index] : NULL;
    const Variable *counter = loop->node && loop->node->kind == NODE_FOR ? loop_counter(loop->node) : NULL;
    bool has_vote = gets_vote(unit, loop);
    Vote vote = unit->votes[loop->index];
    bool is_doubted = loop->directive && unit->results[loop->directive->index].status >= DIRECTIVE_UNPROVEN;
    unit->vouched[loop->index] = has_vote ? vote.is_parallel && vote.is_confident
                                          : model_can_read(unit, loop) && is_doubted &&
                                                model_vouches(unit->encoder, unit->program, loop);
    LoopReport *report = unit->reports[loop->index] = ARENA_NEW(arena, LoopReport, 1);
    *report = (LoopReport){.line = loop->place.line,
                           .column = loop->place.column,
                           .end_line = place_at(loop->place, loop->node ? loop->node->end : 0).line,
                           .function = valid_text(arena, loop->function ? loop->function->name : NULL),
                           .counter = valid_text(arena, counter ? counter->name : NULL),
                           .depth = loop->depth,
                           .directive = loop->directive ? describe_directive(arena, unit->program,
                                                                             loop->directive, unit->results)
                                                        : NULL};
    if (verdict) {
        report->verdict = describe_verdict(arena, unit->program, loop, verdict);
        report->vote = has_vote ? describe_vote(arena, &vote) : NULL;
        report->fusion =
            fuse_votes(verdict->kind, report->vote ? report->vote->answer : ANSWER_NONE, vote.is_confident);
        report->rivals = has_vote ? rival_votes(unit, loop) : NULL;
    }
    if (unit->traced && unit->traced[loop->index]) {
        report->observed = observed_report(arena, unit->program, loop, unit->traced[loop->index], verdict);
        report->fusion.ml_observed =
            model_alone(observed_answer(report->observed), report->vote ? report->vote->answer : ANSWER_NONE);
    }
    if (unit->scanner->describes)
        unit->scanner->describes(arena, report, loop, verdict);
    return report;
}

static void explain_votes(const Unit *unit)
{
    static const FusionOutcome outcomes[] = {OUTCOME_DISAGREE, OUTCOME_UNDECIDED, OUTCOME_AGREE};
    const GPtrArray *loops = unit->program->loops;
    unsigned left = unit->scanner->explained;
    for (size_t round = 0; round < G_N_ELEMENTS(outcomes); round++) {
        for (unsigned i = 0; i < loops->len && left > 0; i++) {
            const LoopReport *report = unit->reports[i];
            if (!report || !report->vote || report->fusion.outcome != outcomes[round])
                continue;
            g_autoptr(GArray) influences = model_explain(unit->encoder, unit->program, loops->pdata[i]);
            report->vote->influences = describe_influences(unit->arena, influences, loops->pdata[i]);
            left--;
        }
    }
}

/* Returns whether there is anything to say of the file. */
static bool describe_file(FileReport *report, const Unit *unit, const SourceFile *file)
{
    const Program *program = unit->program;
    g_autoptr(GPtrArray) listed = g_ptr_array_new(), voted = g_ptr_array_new();
    for (unsigned i = 0; i < program->loops->len; i++) {
        Loop *loop = program->loops->pdata[i];
        if (loop->place.file != file || (!loop->directive && unit->scanner->only_directed) ||
            loop_is_outranked(program, unit->results, unit->verdicts, loop))
            continue;
        g_ptr_array_add(listed, loop);
        if (gets_vote(unit, loop))
            g_ptr_array_add(voted, loop);
    }
    model_votes(unit->encoder, program, voted, unit->votes);
    for (unsigned i = 0; i < listed->len; i++)
        g_ptr_array_add(report->loops, describe_loop(unit, listed->pdata[i]));
    for (unsigned i = 0; i < file->skipped->len; i++) {
        const Place *place = file->skipped->pdata[i];
        g_ptr_array_add(report->skipped_directives,
                        arena_copy(unit->arena, &place->line, sizeof place->line));
    }
    report->unchecked_directives = unchecked_guards(unit->arena, program, unit->results, file);
    add_findings(unit->arena, report,
                 &(JudgedUnit){program, &unit->scanner->config, unit->results, unit->vouched, unit->traced,
                               unit->collisions, unit->scanner->only_directed ? NULL : unit->verdicts},
                 file);
    report->has_traces = unit->traced != NULL;
    return report->loops->len + report->findings->len + file->pragmas->len + file->skipped->len +
               file->remarks->len >
           0;
}

void scan_program(Arena *arena, const loopjury_scanner *scanner, Program *program, FileReport *report)
{
    apply_settings(program, &scanner->config);
    g_autoptr(Encoder) encoder = scanner->model ? encoder_new(scanner->model, scanner->graph) : NULL;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new_with_free_func((GDestroyNotify)encoder_free);
    for (unsigned i = 0; scanner->rivals && i < scanner->rivals->len; i++)
        g_ptr_array_add(rivals, encoder_new(scanner->rivals->pdata[i], NULL));
    Unit unit = {
        arena,
        scanner,
        program,
        scanner->skips_verdicts ? NULL : prove_loops(program, scanner->whole_program, scanner->only_directed),
        check_directives(program, scanner->whole_program),
        ARENA_NEW(program->arena, Vote, program->loops->len + 1),
        ARENA_NEW(program->arena, bool, program->loops->len + 1),
        ARENA_NEW(program->arena, LoopReport *, program->loops->len + 1),
        encoder,
        rivals,
        NULL,
        NULL};
    if (scanner->traces) {
        unit.traced = traced_loops(scanner->traces, program);
        unit.collisions = find_collisions(program, unit.traced, (DirectiveResult *)unit.results);
    }
    describe_file(report, &unit, program->files->pdata[0]);
    report->checked_elsewhere = guards_checked_elsewhere(arena, program, unit.results);
    report->headers = arena_list(arena);
    for (unsigned i = 1; i < program->files->len; i++) {
        const SourceFile *file = program->files->pdata[i];
        if (file->is_imported)
            continue;
        g_autofree char *path = path_shown(file->path);
        FileReport header = file_report(arena, path, FILE_OK);
        bool is_excluded = config_excludes(&scanner->config, path);
        if (!is_excluded && describe_file(&header, &unit, file))
            g_ptr_array_add(report->headers, arena_copy(arena, &header, sizeof header));
        if (is_excluded && file->pragmas->len > 0) {
            report->excluded_headers =
                report->excluded_headers ? report->excluded_headers : arena_list(arena);
            g_ptr_array_add(report->excluded_headers, (void *)file_on_disk(&header));
        }
    }
    explain_votes(&unit);
}
