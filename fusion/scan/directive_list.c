#include "fusion/scan/directive_list.h"

#include "frontend/ast/print.h"
#include "fusion/io/escape.h"
#include "fusion/report/excerpt.h"
#include "fusion/report/wording.h"
#include "fusion/scan/reach.h"

enum { DIGEST_DIGITS = 16 };

const char *directive_subject(Arena *arena, const Directive *directive)
{
    const Node *loop = directive_loop(directive, 0), *test = loop ? loop->children[LOOP_TEST] : NULL;
    return arena_printf(arena, "%s/%s", directive->name ? directive->name : "",
                        test ? spell_code(arena, test) : "");
}

static const Node *body_of(const Directive *directive)
{
    return directive->stands_alone ? NULL : directive->statement;
}

FindingDirective directive_extent(Arena *arena, const Directive *directive)
{
    const Node *body = body_of(directive);
    unsigned end_line =
        body && body->place.file == directive->place.file ? place_at(body->place, body->end).line : 0;
    Excerpt own = directive_excerpt(directive);
    return (FindingDirective){valid_text(arena, directive->text), snippet_of(arena, &own),
                              MAX(end_line, directive->place.line)};
}

static const char *digest_of(Arena *arena, const Node *body)
{
    g_autofree char *code = without_spaces(body ? spell_code(arena, body) : "");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, code, -1);
    return arena_printf(arena, "%.*s", DIGEST_DIGITS, hash);
}

/* Those in its statement follow it in the program's list. */
static GPtrArray *directives_within(Arena *arena, const Program *program, const Directive *outer,
                                    bool speaks_for_function)
{
    GPtrArray *texts = arena_list(arena);
    const Node *body = speaks_for_function ? outer->function->body : body_of(outer);
    for (unsigned i = speaks_for_function ? 0 : outer->index + 1; body && i < program->directives->len; i++) {
        const Directive *inner = program->directives->pdata[i];
        if (inner != outer && inner->statement && node_contains(body, inner->statement))
            g_ptr_array_add(texts, (void *)valid_text(arena, inner->text));
        else if (!speaks_for_function)
            break;
    }
    return texts;
}

DirectiveReport *directive_report(Arena *arena, const Program *program, const Directive *directive,
                                  const DirectiveResult *result)
{
    const Loop *loop = directive->statement ? directive->statement->loop : NULL;
    bool is_region = !loop || loop->directive != directive;
    if (is_region && !result->is_judged)
        return NULL;
    FindingDirective extent = directive_extent(arena, directive);
    DirectiveReport report = {
        .at = extent.at,
        .end_line = extent.end_line,
        .reach = program->has_origins ? directive_reach(arena, program, directive) : NULL,
        .record = {.text = extent.text,
                   .is_region = is_region,
                   .function = valid_text(arena, directive->function ? directive->function->name : NULL),
                   .subject = valid_text(arena, directive_subject(program->arena, directive)),
                   .digest = digest_of(arena, body_of(directive)),
                   .within = directives_within(arena, program, directive, result->speaks_for_function),
                   .status = result->is_judged ? result->status : DIRECTIVE_UNPROVEN,
                   .assumptions = arena_list(arena)}};
    for (unsigned i = 0; report.record.status == DIRECTIVE_CONDITIONAL && i < result->flaws->len; i++) {
        const Flaw *flaw = result->flaws->pdata[i];
        g_autofree char *text = flaw->assumption ? assumption_text(flaw->assumption) : NULL;
        if (text)
            g_ptr_array_add(report.record.assumptions, (void *)valid_text(arena, text));
    }
    return arena_copy(arena, &report, sizeof report);
}
