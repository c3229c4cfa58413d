#include "fusion/report/tallies.h"

#include "fusion/io/terminal.h"

const char *tally_title(TallyKind kind)
{
    static const char *const titles[TALLY_KINDS] = {"directives", "unchecked", "silenced", "not read"};
    return titles[kind];
}

char *tally_text(const Summary *summary, TallyKind kind)
{
    const unsigned *omitted = summary->omissions.counts;
    const struct {
        TallyKind kind;
        unsigned count;
        const char *noun, *rest;
    } parts[] = {
        {TALLY_DIRECTIVES, summary->directives[DIRECTIVE_SAFE], NULL, "safe"},
        {TALLY_DIRECTIVES, summary->directives[DIRECTIVE_CONDITIONAL], NULL, "conditional"},
        {TALLY_DIRECTIVES, summary->directives[DIRECTIVE_UNPROVEN], NULL, "unproven"},
        {TALLY_DIRECTIVES, summary->directives[DIRECTIVE_RACE], NULL, "with a race"},
        {TALLY_UNCHECKED, summary->unchecked_directives, "directive",
         "for synchronisation that no region in sight runs"},
        {TALLY_SILENCED, summary->silenced[SILENCER_COMMENT], NULL, "by comments"},
        {TALLY_SILENCED, summary->silenced[SILENCER_CONFIGURATION], NULL, "by the configuration"},
        {TALLY_SILENCED, summary->silenced[SILENCER_BASELINE], NULL, "by the baseline"},
        {TALLY_SILENCED, summary->silenced[SILENCER_UNCHANGED], NULL, "in unchanged code"},
        {TALLY_UNREAD, summary->skipped_directives, "directive",
         summary->has_cxx ? "that #if leaves out or no code instantiates" : "that #if leaves out"},
        {TALLY_UNREAD, omitted[OMITTED_OTHER_LANGUAGE], "file", "in other languages"},
        {TALLY_UNREAD, omitted[OMITTED_EXCLUDED], "file", "by `exclude`"},
        {TALLY_UNREAD, omitted[OMITTED_NOT_BUILT], "file", "with no compile command"},
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].kind != kind || parts[i].count == 0)
            continue;
        g_string_append_printf(text, "%s%u ", text->len > 0 ? ", " : "", parts[i].count);
        if (parts[i].noun)
            g_string_append_printf(text, "%s%s ", parts[i].noun, plural(parts[i].count));
        g_string_append(text, parts[i].rest);
    }
    return g_string_free(text, text->len == 0);
}
