#include "fusion/audit/simd_claims.h"

static bool is_in_doubt(const Claim *claim, const Source *source)
{
    return claim->kind == CLAIM_LANES && claim->loop && g_str_equal(claim->original->path, source->path) &&
           !claim->loop->directive && !claim->loop->verdict->pragma;
}

/* That of its loop; past all loops if the claim is not in doubt. */
static unsigned doubted_index(const Claim *claim, const Source *source)
{
    return is_in_doubt(claim, source) ? claim->loop->signature->index : G_MAXUINT;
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
        unsigned index = doubted_index(claim, source);
        if (index < program->loops->len)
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

LaneProofs *judge_lanes(Arena *arena, const Claims *claims, const Source *source,
                        const loopjury_scanner *scanner)
{
    LaneProofs *answer = arena_copy(arena, &(LaneProofs){.proofs = arena_list(arena)}, sizeof(LaneProofs));
    g_autoptr(Program) program =
        parse_source(arena, source, (const char *const *)scanner->flags, &answer->file);
    if (!program)
        return answer;
    const unsigned *widths = widths_of(claims, source, program);
    g_autofree char *text = text_with_lanes(program, widths);
    g_autoptr(Program) variant = parse_variant(scanner, source, text, NULL);
    if (!variant || variant->loops->len != program->loops->len)
        return answer;
    const DirectiveResult *results = check_directives(variant, scanner->whole_program);
    for (unsigned i = 0; i < claims->list->len; i++) {
        const Claim *claim = claims->list->pdata[i];
        unsigned index = doubted_index(claim, source);
        const Directive *directive = index < variant->loops->len && widths[index] > 0
                                         ? ((const Loop *)variant->loops->pdata[index])->directive
                                         : NULL;
        if (!directive || !results[directive->index].is_judged ||
            results[directive->index].status > DIRECTIVE_CONDITIONAL)
            continue;
        LaneProof proof = {i, results[directive->index].status};
        g_ptr_array_add(answer->proofs, arena_copy(arena, &proof, sizeof proof));
    }
    return answer;
}

void take_lane_proofs(Claims *claims, const LaneProofs *proved)
{
    for (unsigned i = 0; i < proved->proofs->len; i++) {
        const LaneProof *proof = proved->proofs->pdata[i];
        Claim *claim = claims->list->pdata[proof->claim];
        claim->has_lane_proof = true;
        claim->lane_status = proof->status;
    }
}
