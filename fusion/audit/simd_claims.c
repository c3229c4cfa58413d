/* A loop with a dependence may still run in lanes. It is judged as if it had `simd safelen`. */
#include "fusion/audit/audit.h"

#include "frontend/parse.h"

static bool is_in_doubt(const Claim *claim, const Source *source)
{
    return claim->kind == CLAIM_LANES && claim->loop && json_is(claim->entry, "path", source->path) &&
           !json_at(claim->loop, "directive") && !json_at(claim->loop, "static.pragma");
}

bool has_lanes_in_doubt(const Claims *claims, const Source *source)
{
    for (unsigned i = 0; i < claims->list->len; i++)
        if (is_in_doubt(claims->list->pdata[i], source))
            return true;
    return false;
}

/* By loop, how many lanes it must bear. A loop in another such loop gets none, as simd loops do not nest. */
static unsigned *widths_of(const Claims *claims, const Source *source, const Program *program)
{
    unsigned *widths = ARENA_NEW(program->arena, unsigned, program->loops->len + 1);
    for (unsigned i = 0; i < claims->list->len; i++) {
        const Claim *claim = claims->list->pdata[i];
        unsigned index = json_count(claim->loop, "shape.index");
        if (is_in_doubt(claim, source) && index < program->loops->len)
            widths[index] = MAX(widths[index], claim->most_lanes);
    }
    const Node *last = NULL;
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (!loop_is_intact(loop) || loop->node->from_macro || loop->place.file->index > 0 ||
            (last && node_contains(last, loop->node)))
            widths[i] = 0;
        last = widths[i] > 0 ? loop->node : last;
    }
    return widths;
}

static char *text_with_lanes(const Program *program, const unsigned *widths)
{
    const SourceFile *file = program->files->pdata[0];
    GString *text = g_string_new(NULL);
    unsigned done = 0;
    for (unsigned i = 0; i < program->loops->len; i++) {
        unsigned offset = ((const Loop *)program->loops->pdata[i])->place.offset;
        if (widths[i] == 0 || offset < done)
            continue;
        g_string_append_len(text, file->text + done, offset - done);
        g_string_append_printf(text, "_Pragma(\"omp simd safelen(%u)\") ", widths[i]);
        done = offset;
    }
    return g_string_free(g_string_append_len(text, file->text + done, (gssize)(file->size - done)), FALSE);
}

cJSON *judge_lanes(const Claims *claims, const Source *source, const loopjury_scanner *scanner)
{
    cJSON *answer = NULL;
    g_autoptr(Program) program = entry_parse(source, (const char *const *)scanner->flags, &answer);
    if (!program)
        return answer;
    const unsigned *widths = widths_of(claims, source, program);
    g_autofree char *text = text_with_lanes(program, widths);
    g_autoptr(Program) variant = parse_variant(scanner, source, text);
    if (!variant || variant->loops->len != program->loops->len)
        return answer;
    const Judgement *judgements = judge_directives(variant, scanner->whole_program);
    cJSON *proved = cJSON_AddArrayToObject(answer, "proved");
    for (unsigned i = 0; i < claims->list->len; i++) {
        const Claim *claim = claims->list->pdata[i];
        unsigned index = json_count(claim->loop, "shape.index");
        const Directive *directive =
            is_in_doubt(claim, source) && index < variant->loops->len && widths[index] > 0
                ? ((const Loop *)variant->loops->pdata[index])->directive
                : NULL;
        if (!directive || !judgements[directive->index].is_judged ||
            judgements[directive->index].status > DIRECTIVE_CONDITIONAL)
            continue;
        cJSON *item = json_append_object(proved);
        cJSON_AddNumberToObject(item, "claim", i);
        cJSON_AddNumberToObject(item, "status", judgements[directive->index].status);
    }
    return answer;
}

void take_lane_judgements(Claims *claims, const cJSON *answers)
{
    for (const cJSON *answer = answers->child; answer; answer = answer->next)
        for (const cJSON *item = json_first(answer, "proved"); item; item = item->next)
            ((Claim *)claims->list->pdata[json_count(item, "claim")])->lane_status =
                status_name((DirectiveStatus)json_count(item, "status"));
}
