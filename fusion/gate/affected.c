#include "fusion/gate/affected.h"

static bool touches_snippet(Changes *changes, const FileReport *file, const Snippet *snippet)
{
    for (unsigned i = 0; snippet->trail && i < snippet->trail->len; i++) {
        const TrailStep *step = snippet->trail->pdata[i];
        if (changes_touch(changes, step_on_disk(step), step->at.line, step->at.line))
            return true;
    }
    return changes_touch(changes, file_on_disk(file), snippet->line, snippet->line);
}

/* Of the directives from one line to another. */
static bool touches_reach(Changes *changes, const FileReport *file, unsigned first, unsigned last)
{
    for (unsigned i = 0; file->directives && i < file->directives->len; i++) {
        const DirectiveReport *directive = file->directives->pdata[i];
        bool is_asked = directive->reach && first <= directive->at.line && directive->at.line <= last;
        for (unsigned j = 0; is_asked && j < directive->reach->len; j++) {
            const Origin *origin = directive->reach->pdata[j];
            if (origin->macro
                    ? changes_undefine(changes, origin->macro)
                    : origin->path && changes_touch(changes, origin->path, origin->first, origin->last))
                return true;
        }
    }
    return false;
}

static bool is_untouched(const FileReport *file, const Finding *finding, const void *data)
{
    Changes *changes = (Changes *)data;
    const FindingDirective *directive = finding->directive;
    bool is_touched =
        finding->rule == RULE_LOST_PROOF || touches_snippet(changes, file, &finding->at) ||
        (directive && (changes_touch(changes, file_on_disk(file), directive->at.line, directive->end_line) ||
                       touches_reach(changes, file, directive->at.line, directive->at.line))) ||
        (finding->cause && touches_snippet(changes, file, &finding->cause->at));
    for (unsigned i = 0; i < finding->accesses->len; i++)
        is_touched |=
            touches_snippet(changes, file, &((const AccessReport *)finding->accesses->pdata[i])->at);
    for (unsigned i = 0; finding->blockers && i < finding->blockers->len; i++)
        is_touched |= touches_snippet(changes, file, &((const Blocker *)finding->blockers->pdata[i])->at);
    return !is_touched;
}

bool silence_unchanged(Changes *changes, FileReport *file, GError **error)
{
    if (file->findings->len > 0 && !changes_read(changes, file_on_disk(file), error))
        return false;
    file_silence(file, SILENCER_UNCHANGED, is_untouched, changes);
    return true;
}

void keep_affected(Changes *changes, GPtrArray *files)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < files->len; i++) {
        FileReport *file = files->pdata[i];
        if (changes_touch(changes, file_on_disk(file), 0, G_MAXUINT) ||
            touches_reach(changes, file, 0, G_MAXUINT))
            files->pdata[kept++] = file;
    }
    g_ptr_array_set_size(files, (int)kept);
}
