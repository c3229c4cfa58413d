/* The page is a fixed script and style, and the report as data. The script makes only text nodes of that
 * data, and the page's policy lets nothing else run or load. */
#include "fusion/html/html.h"

#include "fusion/eval/codec.h"
#include "fusion/eval/views.h"
#include "fusion/report/codec.h"
#include "fusion/report/unread.h"

#include <string.h>

__asm__(".pushsection .rodata\n"
        ".hidden page_style, page_script\n"
        ".global page_style, page_script\n"
        "page_style: .incbin \"" PAGE_PARTS "page.css\"\n"
        ".byte 0\n"
        "page_script: .incbin \"" PAGE_PARTS "elements.js\"\n"
        ".incbin \"" PAGE_PARTS "source.js\"\n"
        ".incbin \"" PAGE_PARTS "picture.js\"\n"
        ".incbin \"" PAGE_PARTS "card.js\"\n"
        ".incbin \"" PAGE_PARTS "overview.js\"\n"
        ".incbin \"" PAGE_PARTS "page.js\"\n"
        ".byte 0\n"
        ".popsection\n");

extern const char page_style[], page_script[];

typedef struct {
    const char *path, *text;
} SourceText;

/* What the script reads. */
typedef struct {
    const char *command, *version;
    const Report *report;
    GPtrArray *sources;           /* SourceText */
    GPtrArray *unread;            /* Unread */
    const Evaluation *evaluation; /* or NULL */
    GPtrArray *plots;             /* SVG; or NULL */
} PageData;

// clang-format off
static const Schema source_schema = STRUCT_OF(SourceText,
    MEMBER("path", SourceText, path, &text_schema),
    MEMBER("text", SourceText, text, &bytes_schema));

static const Schema unread_schema = STRUCT_OF(Unread,
    MEMBER("path", Unread, path, &text_schema),
    MEMBER("line", Unread, line, OR_NULL(&count_schema)),
    MEMBER("message", Unread, message, &text_schema));

static const Schema data_schema = STRUCT_OF(PageData,
    MEMBER("command", PageData, command, &text_schema),
    MEMBER("version", PageData, version, &text_schema),
    MEMBER("report", PageData, report, POINTER_TO(&report_schema)),
    MEMBER("sources", PageData, sources, LIST_OF(&source_schema)),
    MEMBER("unread", PageData, unread, LIST_OF(&unread_schema)),
    MEMBER("evaluation", PageData, evaluation, OPTIONAL(POINTER_TO(&evaluation_schema))),
    MEMBER("plots", PageData, plots, OPTIONAL(&bytes_list_schema)));
// clang-format on

/* Each byte that is not UTF-8 becomes one `?`, so that columns still hold. */
static void add_source(Arena *arena, GPtrArray *sources, const FileReport *file)
{
    const char *path = file_on_disk(file);
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
        return;
    for (const char *at = text; !g_utf8_validate_len(at, size - (size_t)(at - text), &at);)
        text[at - text] = '?';
    SourceText source = {file->path, arena_copy(arena, text, size + 1)};
    g_ptr_array_add(sources, arena_copy(arena, &source, sizeof source));
}

static GPtrArray *sources_of(Arena *arena, const Report *report)
{
    GPtrArray *sources = arena_list(arena);
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        if (file->loops->len > 0 || file->findings->len > 0)
            add_source(arena, sources, file);
    }
    return sources;
}

/* Without `<`, no text can end the element or open a comment in it. */
static void append_data(GString *out, const PageData *data)
{
    g_autofree char *text = schema_print_line(&data_schema, data);
    for (const char *at = text; *at;) {
        size_t length = strcspn(at, "<");
        g_string_append(g_string_append_len(out, at, (gssize)length), at[length] ? "\\u003c" : "");
        at += length + (at[length] != '\0');
    }
}

static char *policy_hash(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

char *report_as_html(const char *command, const Report *report, const Evaluation *evaluation)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) plots =
        evaluation && evaluation->curves ? g_ptr_array_new_with_free_func(g_free) : NULL;
    if (plots) {
        g_ptr_array_add(plots, plot_precision_recall(evaluation));
        g_ptr_array_add(plots, plot_calibration(evaluation));
    }
    PageData data = {command,           LOOPJURY_VERSION, report, sources_of(arena, report),
                     arena_list(arena), evaluation,       plots};
    g_autoptr(GArray) unread = unread_parts(report);
    for (unsigned i = 0; i < unread->len; i++)
        g_ptr_array_add(data.unread, &g_array_index(unread, Unread, i));
    g_autofree char *script_hash = policy_hash(page_script), *style_hash = policy_hash(page_style);
    GString *out = g_string_new(NULL);
    g_string_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "script-src 'sha256-%s'; style-src 'sha256-%s'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>loopjury "
        "%s</title>\n<style>%s</style>\n</head>\n<body>\n"
        "<noscript>This page needs JavaScript. The text and JSON formats give the same report.</noscript>\n"
        "<script type=\"application/json\" id=\"data\">",
        script_hash, style_hash, command, page_style);
    append_data(out, &data);
    g_string_append_printf(out, "</script>\n<script>%s</script>\n</body>\n</html>\n", page_script);
    return g_string_free(out, FALSE);
}
