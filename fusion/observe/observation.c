#include "fusion/observe/observation.h"

#include "fusion/io/escape.h"
#include "fusion/io/paths.h"
#include "fusion/report/excerpt.h"
#include "fusion/report/wording.h"

#include <string.h>

static bool has_clause_for(const char *pragma, const TracedConflict *conflict)
{
    g_autofree char *name = g_regex_escape_string(conflict->variable ? conflict->variable : "", -1),
                    *pattern = g_strdup_printf("[(,:] ?%s[),:\\[]", name);
    bool is_update = conflict->earlier.update && conflict->earlier.update == conflict->later.update;
    return !conflict->is_aliased &&
           ((name[0] && g_regex_match_simple(pattern, pragma, 0, 0)) || (is_update && strchr(pragma, '[')));
}

const TracedConflict *traced_dependence(const TracedLoop *traced, const Verdict *verdict)
{
    for (unsigned i = 0; i < traced->conflicts->len; i++) {
        const TracedConflict *conflict = traced->conflicts->pdata[i];
        if (!conflict->is_collision &&
            !(verdict && verdict->pragma && has_clause_for(verdict->pragma, conflict)))
            return conflict;
    }
    return NULL;
}

Answer traced_answer(const TracedLoop *traced, const Verdict *verdict)
{
    return !traced                              ? ANSWER_NONE
           : traced_dependence(traced, verdict) ? ANSWER_SEQUENTIAL
           : traced->unseen->len > 0            ? ANSWER_NONE
                                                : ANSWER_PARALLEL;
}

/* NULL if it is gone. */
static const SourceFile *file_at(const Program *program, const char *path)
{
    g_autofree char *name = g_path_get_basename(path), *text = read_whole(path, NULL);
    for (unsigned i = 0; i < program->files->len; i++) {
        const SourceFile *file = program->files->pdata[i];
        g_autofree char *real = path_real(file->path), *own = g_path_get_basename(real);
        if (text ? g_str_equal(real, path) : g_str_equal(own, name))
            return file;
    }
    SourceFile file = {.path = path,
                       .text = text ? arena_printf(program->arena, "%s", text) : NULL,
                       .size = text ? strlen(text) : 0};
    return text ? arena_copy(program->arena, &file, sizeof file) : NULL;
}

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

/* Behind the code at the start of the text, however either is spaced; or NULL. */
static const char *behind(const char *text, const char *code)
{
    for (; *code; code++) {
        text += *code == ' ' ? 0 : strspn(text, " \t");
        if (*code != ' ' && *text++ != *code)
            return NULL;
    }
    return is_word_character(code[-1]) && is_word_character(*text) ? NULL : text;
}

/* A trace has the line. A write is most often the first such code in it, and a read the last. */
static Excerpt locate(const SourceFile *file, const TracedAccess *access)
{
    const char *line = file->text;
    for (unsigned number = 1; number < access->line && line[strcspn(line, "\r\n")]; number++) {
        line += strcspn(line, "\r\n");
        line += 1 + g_str_has_prefix(line, "\r\n");
    }
    const char *line_end = line + strcspn(line, "\r\n"), *begin = line + strspn(line, " \t"), *end = line_end;
    for (const char *at = begin; access->text[0] && at < line_end; at++) {
        const char *stop = g_ascii_isspace(*at) || (at > line && is_word_character(at[-1]))
                               ? NULL
                               : behind(at, access->text);
        begin = stop ? at : begin;
        end = stop ? stop : end;
        if (stop && access->is_write)
            break;
    }
    return (Excerpt){access->text,
                     {access->line, (unsigned)(begin - line) + 1, (unsigned)(begin - file->text), file},
                     (unsigned)(end - file->text),
                     .is_write = access->is_write};
}

/* In another file than the loop's, the loop stands for it, with a trail that leads there. */
static Excerpt excerpt_of(const Program *program, const Loop *loop, const TracedConflict *conflict,
                          const TracedAccess *access)
{
    const SourceFile *file = access->text ? file_at(program, access->path) : NULL;
    Excerpt own = {access->text         ? access->text
                   : conflict->variable ? conflict->variable
                                        : "a location",
                   loop->place, loop->place.offset + (unsigned)strlen("for"), .is_write = access->is_write};
    if (!file)
        return own;
    Excerpt found = locate(file, access);
    if (file == loop->place.file)
        return found;
    own.trail = arena_list(program->arena);
    g_ptr_array_add(own.trail, arena_copy(program->arena, &found, sizeof found));
    return own;
}

Reason conflict_reason(const Program *program, const Loop *loop, const TracedLoop *traced,
                       const TracedConflict *conflict)
{
    Arena *arena = program->arena;
    const TracedAccess *earlier = &conflict->earlier, *later = &conflict->later;
    Reason reason = {.code = !later->is_write    ? REASON_FLOW_DEPENDENCE
                             : earlier->is_write ? REASON_OUTPUT_DEPENDENCE
                                                 : REASON_ANTI_DEPENDENCE,
                     .accesses = {excerpt_of(program, loop, conflict, earlier),
                                  excerpt_of(program, loop, conflict, later)},
                     .has_counters = true,
                     .counters = {earlier->iteration, later->iteration}};
    const char *name = traced->counter ? arena_printf(arena, "%s=", traced->counter) : "iteration ";
    const char *first = reason.accesses[0].text, *second = reason.accesses[1].text;
    reason.at = reason.accesses[1];
    reason.message = arena_printf(arena, "%s%lld %s `%s`, which %s%lld had %s%s", name, later->iteration,
                                  later->is_write ? "wrote" : "read", second, name, earlier->iteration,
                                  earlier->is_write ? "written" : "read",
                                  g_str_equal(first, second) ? "" : arena_printf(arena, " as `%s`", first));
    return reason;
}

const ObservedReport *observed_report(Arena *arena, const Program *program, const Loop *loop,
                                      const TracedLoop *traced, const Verdict *verdict)
{
    const TracedConflict *conflict = traced_dependence(traced, verdict);
    ObservedReport report = {conflict ? OBSERVED_DEPENDENT : OBSERVED_INDEPENDENT, traced->entries,
                             traced->iterations, NULL, arena_list(arena)};
    for (unsigned i = 0; i < traced->unseen->len; i++)
        g_ptr_array_add(report.unseen, (void *)valid_text(arena, traced->unseen->pdata[i]));
    if (conflict) {
        Reason reason = conflict_reason(program, loop, traced, conflict);
        report.witness = reason_report(arena, &reason);
    }
    return arena_copy(arena, &report, sizeof report);
}

static const char *assumptions_of(Arena *arena, const DirectiveResult *result)
{
    g_autoptr(GString) all = g_string_new(NULL);
    const GPtrArray *lists[] = {result->flaws, result->inherited};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (unsigned j = 0; j < lists[i]->len; j++) {
            const Flaw *flaw = lists[i]->pdata[j];
            g_autofree char *text = flaw->assumption ? assumption_text(flaw->assumption) : NULL;
            if (text && !strstr(all->str, text))
                g_string_append_printf(all, "%s%s", all->len > 0 ? "; or that " : "", text);
        }
    }
    return arena_printf(arena, "%s", all->len > 0 ? all->str : "its region relies on");
}

static Collision collision_under(Arena *arena, const DirectiveResult *result, Reason reason)
{
    Rule rule = !result->is_judged                        ? RULE_OBSERVED_RACE
                : result->status == DIRECTIVE_SAFE        ? RULE_CONTRADICTED_PROOF
                : result->status == DIRECTIVE_CONDITIONAL ? RULE_BROKEN_ASSUMPTION
                                                          : RULE_OBSERVED_RACE;
    reason.message =
        rule == RULE_CONTRADICTED_PROOF
            ? arena_printf(arena, CONTRADICTION, "directive was proved safe", reason.message)
        : rule == RULE_BROKEN_ASSUMPTION
            ? arena_printf(arena, "a run broke the assumption that %s: %s", assumptions_of(arena, result),
                           reason.message)
            : arena_printf(arena, "in a run, %s; the directive lets both run at once", reason.message);
    return (Collision){rule, reason};
}

const Collision *find_collisions(const Program *program, const TracedLoop *const *traced,
                                 DirectiveResult *results)
{
    Collision *collisions = ARENA_NEW(program->arena, Collision, program->directives->len + 1);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        bool may_collide = (directive->constructs & (OMP_FOR | OMP_DISTRIBUTE | OMP_LOOP)) &&
                           results[i].status != DIRECTIVE_RACE;
        for (unsigned level = 0; may_collide && level < MAX(directive->collapsed, 1); level++) {
            const Node *node = directive_loop(directive, level);
            const TracedLoop *own =
                node && node->loop && !directive->function->is_imported ? traced[node->loop->index] : NULL;
            for (unsigned j = 0; own && j < own->conflicts->len && !collisions[i].reason.message; j++)
                if (((const TracedConflict *)own->conflicts->pdata[j])->is_collision)
                    collisions[i] =
                        collision_under(program->arena, &results[i],
                                        conflict_reason(program, node->loop, own, own->conflicts->pdata[j]));
        }
        results[i].status = collisions[i].reason.message ? DIRECTIVE_RACE : results[i].status;
        results[i].is_judged |= collisions[i].reason.message != NULL;
    }
    return collisions;
}
