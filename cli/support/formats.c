/* The choice of a format. */
#include "cli/cli.h"
#include "fusion/html/html.h"

const char *const report_formats[] = {"text", "json", "html", "sarif", "github", "gitlab", NULL};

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

char *report_text(const loopjury_report *report, const char *format, bool is_check, bool has_colour,
                  bool shows_notes)
{
    if (!format || g_str_equal(format, "text"))
        return is_check ? report_as_diagnostics(report->tree, has_colour, shows_notes)
                        : loopjury_report_text(report, has_colour);
    return g_str_equal(format, "html")     ? report_as_html(is_check ? "check" : "scan", report->tree, NULL)
           : g_str_equal(format, "json")   ? loopjury_report_json(report)
           : g_str_equal(format, "sarif")  ? report_as_sarif(report->tree)
           : g_str_equal(format, "github") ? report_as_github(report->tree, shows_notes)
                                           : report_as_gitlab(report->tree);
}
