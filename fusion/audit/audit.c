/* Each tool's claims go to the loops of the originals, and are counted on its scorecard. */
#include "fusion/audit/audit.h"

#include "fusion/audit/codec.h"
#include "fusion/audit/originals.h"

/* One tool, while it is audited. */
typedef struct {
    Arena *arena;
    const GPtrArray *originals;
    ToolReport *tool;
    GHashTable *covered;     /* the originals that the tool has seen */
    GHashTable *assessments; /* loop -> its Assessment, where the tool made a claim or has no such loop */
} ToolAudit;

Audit *audit_new(Arena *arena, Report *report)
{
    return arena_copy(arena, &(Audit){arena, report, arena_list(arena), arena_list(arena)}, sizeof(Audit));
}

static ToolAudit add_tool(Audit *audit, const char *name, ToolKind kind)
{
    Arena *arena = audit->arena;
    ToolReport *tool = ARENA_NEW(arena, ToolReport, 1);
    *tool = (ToolReport){.name = arena_printf(arena, "%s", name),
                         .kind = kind,
                         .model = audit->report->summary.model ? ARENA_NEW(arena, Scorecard, 1) : NULL,
                         .assessments = arena_list(arena),
                         .strays = arena_list(arena),
                         .rewrites = arena_list(arena),
                         .not_covered = arena_list(arena),
                         .errors = arena_list(arena)};
    g_ptr_array_add(audit->tools, tool);
    return (ToolAudit){arena, audit->report->files, tool, arena_set(arena), arena_set(arena)};
}

static void score(Scorecard *scorecard, const Assessment *assessment)
{
    scorecard->claims += assessment->claim != NULL;
    scorecard->counts[assessment->status]++;
}

/* Without a loop, it is what the tool has and the originals lack. A directive there is still judged and
 * counted. */
static void record(ToolReport *tool, Assessment *assessment, const LoopReport *loop, const char *path,
                   unsigned line)
{
    assessment->tool = tool->name;
    assessment->loop = loop;
    assessment->path = path;
    assessment->line = line;
    score(&tool->scorecard, assessment);
    g_ptr_array_add(loop ? tool->assessments : tool->strays, assessment);
}

/* A walk over a file's loops, which come in source order. */
typedef struct {
    Arena *arena;
    const GPtrArray *loops;
    bool is_about_lanes;
    unsigned claimed; /* the depth of the claimed loop around this one, or 0 */
} Walk;

/* The assessment that was made, or without one that of the tool's silence. */
static Assessment *complete(Walk *walk, unsigned index, Assessment *made)
{
    const LoopReport *loop = walk->loops->pdata[index],
                     *next = index + 1 < walk->loops->len ? walk->loops->pdata[index + 1] : NULL;
    walk->claimed = walk->claimed < loop->depth ? walk->claimed : 0;
    if (made) {
        walk->claimed = walk->claimed == 0 && made->claim ? loop->depth : walk->claimed;
        return made;
    }
    if (walk->claimed > 0)
        return assessment_new(walk->arena, AUDIT_RIGHTLY_LEFT,
                              "it lies in a loop that the tool parallelized");
    if (walk->is_about_lanes && next && next->depth > loop->depth)
        return assessment_new(walk->arena, AUDIT_RIGHTLY_LEFT, "lanes are for innermost loops");
    return assess_silence(walk->arena, loop);
}

static void score_model(const ToolAudit *audit, const FileReport *file)
{
    Walk walk = {.arena = audit->arena, .loops = file->loops};
    for (unsigned i = 0; i < file->loops->len; i++) {
        const LoopReport *loop = file->loops->pdata[i];
        bool is_yes = loop->vote && loop->vote->answer == ANSWER_PARALLEL;
        score(audit->tool->model, complete(&walk, i, is_yes ? assess_vote(audit->arena, file, loop) : NULL));
    }
}

static void score_originals(const ToolAudit *audit)
{
    for (unsigned i = 0; i < audit->originals->len; i++) {
        const FileReport *file = audit->originals->pdata[i];
        if (!g_hash_table_contains(audit->covered, file)) {
            if (file->loops->len > 0)
                g_ptr_array_add(audit->tool->not_covered, (void *)file->path);
            continue;
        }
        Walk walk = {audit->arena, file->loops, audit->tool->kind == TOOL_LANES, 0};
        for (unsigned j = 0; j < file->loops->len; j++) {
            const LoopReport *loop = file->loops->pdata[j];
            record(audit->tool, complete(&walk, j, g_hash_table_lookup(audit->assessments, loop)), loop,
                   file->path, loop->line);
        }
        if (audit->tool->model)
            score_model(audit, file);
    }
}

/* Whether a directive stands on a loop around this one. */
static bool lies_in_claim(const FileReport *file, const LoopReport *loop)
{
    unsigned at = 0, depth = loop->depth;
    g_ptr_array_find(file->loops, loop, &at);
    while (depth > 1 && at-- > 0) {
        const LoopReport *outer = file->loops->pdata[at];
        if (outer->depth < depth && outer->directive)
            return true;
        depth = MIN(depth, outer->depth);
    }
    return false;
}

/* Whether the directive leaves a dependence of the original as it is: it has nothing that may remove one
 * which a run took for real. */
static bool takes_loop_as_it_is(const FileReport *output, const LoopDirective *directive)
{
    for (unsigned i = 0; output->directives && i < output->directives->len; i++) {
        const DirectiveReport *own = output->directives->pdata[i];
        if (own->at.line == directive->line && own->record.within->len > 0)
            return false;
    }
    return (directive->status == DIRECTIVE_UNPROVEN || directive->status == DIRECTIVE_CONDITIONAL) &&
           g_regex_match_simple(
               "^omp +parallel +for\\b(?!.*\\b(reduction|linear|if|num_threads|schedule)\\b)",
               directive->text, G_REGEX_RAW, 0);
}

/* NULL where the tool has left the loop as it was. */
static Assessment *assess_twin(Arena *arena, const Output *pair, const LoopReport *loop,
                               const LoopReport *twin, const Rewrite *rewrite)
{
    const FileReport *output = pair->file;
    if (!twin)
        return assess_unmatched(arena, "the tool's output has no such loop", rewrite);
    Assessment *refuted = twin->directive && (!rewrite || rewrite->is_respelled) &&
                                  pair->original != output && takes_loop_as_it_is(output, twin->directive)
                              ? refuted_by_run(arena, pair->original, loop)
                              : NULL;
    if (refuted)
        return with_claim(arena, refuted,
                          (ClaimText){output->path, twin->directive->line, twin->directive->text});
    if (twin->directive)
        return within_rewrite(arena, assess_directive(arena, output, twin), rewrite);
    return rewrite && lies_in_claim(output, twin)
               ? assessment_new(arena, AUDIT_RIGHTLY_LEFT, "it lies in a loop that the tool parallelized")
               : NULL;
}

static void assess_output(const ToolAudit *audit, const Output *pair)
{
    Arena *arena = audit->arena;
    const FileReport *original = pair->original, *output = pair->file;
    GPtrArray *rewrites = rewrite_reports(arena, original, output, pair->compared);
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL), matched = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < rewrites->len; i++)
        audit->tool->scorecard.rewrites[((const RewriteReport *)rewrites->pdata[i])->rewrite.status]++;
    g_ptr_array_extend(audit->tool->rewrites, rewrites, NULL, NULL);
    if (original)
        align_loops(original, output, twins);
    for (unsigned i = 0; original && i < original->loops->len; i++) {
        LoopReport *loop = original->loops->pdata[i], *twin = g_hash_table_lookup(twins, loop);
        g_hash_table_add(matched, twin);
        g_hash_table_insert(audit->assessments, loop,
                            assess_twin(arena, pair, loop, twin, rewrite_of(rewrites, loop)));
    }
    const char *lack = original ? "the original has no such loop" : "no original was found for this file";
    for (unsigned i = 0; i < output->loops->len; i++) {
        const LoopReport *loop = output->loops->pdata[i];
        const Rewrite *rewrite = rewrite_of(rewrites, loop);
        if (g_hash_table_contains(matched, loop))
            continue;
        Assessment *made = loop->directive
                               ? within_rewrite(arena, assess_directive(arena, output, loop), rewrite)
                               : assess_unmatched(arena, lack, rewrite);
        made->is_explained = rewrite && rewrite->status != REWRITE_OPEN;
        record(audit->tool, made, NULL, output->path, loop->line);
    }
}

GPtrArray *pair_outputs(const Audit *audit, const GPtrArray *outputs)
{
    GPtrArray *pairs = arena_list(audit->arena);
    g_autoptr(Originals) originals = originals_new(audit->report->files);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < outputs->len; i++)
        g_ptr_array_add(pairs,
                        arena_copy(audit->arena, &(Output){.file = outputs->pdata[i]}, sizeof(Output)));
    /* Files of the same name have the first choice. */
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned i = 0; i < pairs->len; i++) {
            Output *pair = pairs->pdata[i];
            if (pair->original || pair->file->status == FILE_FAILED)
                continue;
            const FileReport *original =
                round == 0 ? original_named(originals, pair->file->path) : original_of(originals, pair->file);
            if (original && g_hash_table_add(taken, (void *)original))
                pair->original = original;
        }
    }
    return pairs;
}

void audit_outputs(Audit *audit, const char *tool, const GPtrArray *outputs)
{
    ToolAudit own = add_tool(audit, tool, TOOL_DIRECTIVES);
    for (unsigned i = 0; i < outputs->len; i++) {
        const Output *output = outputs->pdata[i];
        g_autoptr(GString) error = g_string_new(NULL);
        file_tell_error(output->file, error);
        if (error->len > 0)
            g_ptr_array_add(own.tool->errors, (void *)arena_printf(own.arena, "%s", g_strchomp(error->str)));
        g_hash_table_add(own.covered, (void *)output->original);
        g_ptr_array_add(audit->outputs, (void *)output->file);
        assess_output(&own, output);
    }
    score_originals(&own);
}

static int severity(const Assessment *assessment)
{
    return assessment->status == AUDIT_REFUTED ? 2 : assessment->status == AUDIT_OPEN;
}

/* A compiler may speak of several copies of a loop. The worst assessment stands. */
static void add_claim(const ToolAudit *audit, const Claim *claim, GHashTable *strays)
{
    const char *path = claim->original ? claim->original->path : claim->file;
    if (claim->loop) {
        Assessment *assessment = assess_claim(audit->arena, claim);
        const Assessment *known = g_hash_table_lookup(audit->assessments, claim->loop);
        if (!known || severity(assessment) > severity(known))
            g_hash_table_insert(audit->assessments, (void *)claim->loop, assessment);
    } else if (g_hash_table_add(strays, g_strdup_printf("%s:%u:%u", path, claim->line, claim->column))) {
        Assessment *stray = assessment_new(audit->arena, AUDIT_UNMATCHED,
                                           claim->original ? "there is no `for` loop at this place"
                                                           : "no original was found for this file");
        with_claim(audit->arena, stray, (ClaimText){claim->report, claim->report_line, claim->text});
        record(audit->tool, stray, NULL, path, claim->line);
    }
}

static void audit_claims_of_kind(Audit *audit, const char *tool, const Claims *claims, ClaimKind kind)
{
    ToolAudit own = add_tool(audit, tool, kind == CLAIM_LANES ? TOOL_LANES : TOOL_THREADS);
    g_autoptr(GHashTable) strays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_unread = claims->list->len == 0 && claims->faults->len > 0;
    for (unsigned i = 0; i < own.originals->len && !claims->names_every_file && !is_unread; i++)
        g_hash_table_add(own.covered, own.originals->pdata[i]);
    for (unsigned i = 0; i < claims->list->len; i++) {
        const Claim *claim = claims->list->pdata[i];
        g_hash_table_add(own.covered, (void *)claim->original);
        if (claim->kind == kind)
            add_claim(&own, claim, strays);
    }
    g_ptr_array_extend(own.tool->errors, claims->faults, NULL, NULL);
    score_originals(&own);
}

void audit_claims(Audit *audit, const char *tool, const Claims *claims)
{
    bool has[CLAIM_MENTION + 1] = {false};
    for (unsigned i = 0; i < claims->list->len; i++)
        has[((const Claim *)claims->list->pdata[i])->kind] = true;
    g_autofree char *second = g_strconcat(tool, has[CLAIM_THREADS] ? " (lanes)" : "", NULL);
    if (has[CLAIM_THREADS] || !has[CLAIM_LANES])
        audit_claims_of_kind(audit, tool, claims, CLAIM_THREADS);
    if (has[CLAIM_LANES])
        audit_claims_of_kind(audit, second, claims, CLAIM_LANES);
}

unsigned audit_finish(Audit *audit)
{
    audit->report->extension = (Extension){&audit_schema, audit};
    for (unsigned i = 0; i < audit->report->files->len; i++) {
        const FileReport *file = audit->report->files->pdata[i];
        for (unsigned j = 0; j < file->loops->len; j++) {
            LoopReport *loop = file->loops->pdata[j];
            loop->signature = NULL;
            loop->extension = (Extension){&loop_audit_schema, schema_new(audit->arena, &loop_audit_schema)};
        }
    }
    unsigned refuted = 0;
    for (unsigned i = 0; i < audit->tools->len; i++) {
        const ToolReport *tool = audit->tools->pdata[i];
        refuted += tool->scorecard.counts[AUDIT_REFUTED] + tool->scorecard.rewrites[REWRITE_DIFFERS];
        for (unsigned j = 0; j < tool->assessments->len; j++) {
            Assessment *assessment = tool->assessments->pdata[j];
            const LoopAudit *of_loop = assessment->loop->extension.value;
            g_ptr_array_add(of_loop->assessments, assessment);
        }
    }
    return refuted;
}
