/* The page is a fixed script and style, and the report as data. The script makes only text nodes of that
 * data, and the page's policy lets nothing else run or load. */
#include "fusion/html/html.h"

#include "fusion/html/data.h"

#include <string.h>

#define PART(name) ".incbin \"" PAGE_PARTS name "\"\n"

// clang-format off
__asm__(".pushsection .rodata\n"
        ".hidden page_style, page_script\n"
        ".global page_style, page_script\n"
        "page_style:\n"
        PART("page.css") PART("overview.css") PART("card.css")
        ".byte 0\n"
        "page_script:\n"
        PART("elements.js") PART("source.js") PART("picture.js") PART("remarks.js") PART("rewrite.js") PART("card.js")
        PART("items.js") PART("list.js") PART("navigation.js") PART("theme.js")
        PART("scan.js") PART("check.js") PART("audit.js") PART("eval.js") PART("page.js")
        ".byte 0\n"
        ".popsection\n");
// clang-format on

extern const char page_style[], page_script[];

/* Without `<`, no text can end the element or open a comment in it. */
static void append_data(GString *out, const char *text)
{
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

char *report_as_html(const char *command, const Report *report, const Evaluation *evaluation,
                     const GPtrArray *outputs)
{
    g_autofree char *data = page_data(command, report, evaluation, outputs);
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
