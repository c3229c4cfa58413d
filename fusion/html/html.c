/* The page is a fixed script and style, and the report as data. The script makes only text nodes of that
 * data, and the page's policy lets nothing else run or load. */
#include "fusion/html/html.h"

#include "fusion/eval/evaluation.h"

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

/* Each byte that is not UTF-8 becomes one `?`, so that columns still hold. */
static void add_source(cJSON *sources, GHashTable *known, const char *path)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!path || !g_hash_table_add(known, (void *)path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &size, NULL))
        return;
    for (const char *at = text; !g_utf8_validate_len(at, size - (size_t)(at - text), &at);)
        text[at - text] = '?';
    cJSON *item = json_append_object(sources);
    json_add_text(item, "path", path);
    cJSON_AddStringToObject(item, "text", text);
}

static cJSON *sources_of(const cJSON *report)
{
    cJSON *sources = cJSON_CreateArray();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *file = json_first(report, "files"); file; file = file->next)
        if (json_first(file, "loops") || json_first(file, "findings"))
            add_source(sources, known, json_text(file, "path"));
    return sources;
}

/* Without `<`, no text can end the element or open a comment in it. */
static void append_data(GString *out, const cJSON *data)
{
    g_autofree char *text = cJSON_PrintUnformatted(data);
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

char *report_as_html(const char *command, const cJSON *report, const cJSON *evaluation)
{
    g_autoptr(cJSON) data = cJSON_CreateObject();
    json_add_text(data, "command", command);
    json_add_text(data, "version", LOOPJURY_VERSION);
    cJSON_AddItemReferenceToObject(data, "report", (cJSON *)report);
    cJSON_AddItemToObject(data, "sources", sources_of(report));
    if (evaluation)
        cJSON_AddItemReferenceToObject(data, "evaluation", (cJSON *)evaluation);
    if (json_at(evaluation, "mlm")) {
        g_autofree char *curve = plot_precision_recall(evaluation), *bins = plot_calibration(evaluation);
        cJSON_AddItemToObject(data, "plots", cJSON_CreateStringArray((const char *[]){curve, bins}, 2));
    }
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
    append_data(out, data);
    g_string_append_printf(out, "</script>\n<script>%s</script>\n</body>\n</html>\n", page_script);
    return g_string_free(out, FALSE);
}
