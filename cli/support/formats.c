#include "cli/support/formats.h"

#include "cli/support/output.h"
#include "fusion/html/html.h"
#include "fusion/report/codec.h"

static char *as_text(const Report *report, const ViewOptions *options)
{
    return options->is_check ? report_as_diagnostics(report, options) : report_as_text(report, options);
}

static char *as_json(const Report *report, const ViewOptions *options)
{
    (void)options;
    return schema_print(&report_schema, report);
}

static char *as_html(const Report *report, const ViewOptions *options)
{
    return report_as_html(options->is_check ? "check" : "scan", report, NULL, NULL);
}

static const struct {
    const char *name;
    ReportView *view;
} views[] = {
    {"text", as_text},
    {"json", as_json},
    {"html", as_html},
    {"sarif", report_as_sarif},
    {"github", report_as_github},
    {"gitlab", report_as_gitlab},
};

const char *const *report_formats(void)
{
    static const char *names[G_N_ELEMENTS(views) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        names[i] = views[i].name;
    return names;
}

char *listed(const char *const *words)
{
    GString *text = g_string_new(*words);
    while (*++words)
        g_string_append_printf(text, "%s%s", words[1] ? ", " : " or ", *words);
    return g_string_free(text, FALSE);
}

bool format_exists(const char *format, const char *const *formats)
{
    g_autofree char *choices = listed(formats), *complaint = g_strconcat("--format must be ", choices, NULL);
    return !format || g_strv_contains(formats, format) || !complain_of_usage(complaint);
}

char *report_text(const Report *report, const char *format, const ViewOptions *options)
{
    size_t at = G_N_ELEMENTS(views) - 1;
    while (at > 0 && g_strcmp0(views[at].name, format) != 0)
        at--;
    return views[at].view(report, options);
}
