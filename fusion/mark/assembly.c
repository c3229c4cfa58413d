/* A hook knows only the address that it returns to. The assembly's `.loc FILE LINE COLUMN` lines tell which
 * site that is, so each gets a label and a row, and a trace needs neither the program nor its debugging data.
 */
#include "fusion/mark/mark.h"

#include <string.h>

/* The stub has no such hooks. */
static const char *const unknown_hooks[] = {"__tsan_atomic128_", "__tsan_volatile_", "__tsan_vptr_",
                                            "__tsan_ignore_"};

static GArray *line_starts(const GString *text)
{
    GArray *starts = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_array_set_size(starts, 2);
    for (unsigned i = 1; i < text->len; i++)
        if (text->str[i - 1] == '\n')
            g_array_append_val(starts, i);
    return starts;
}

static int site_of(const char *operands, const MarkedText *marked, const GArray *starts)
{
    char *rest = NULL;
    g_ascii_strtoull(operands, &rest, 10);
    guint64 line = g_ascii_strtoull(rest, &rest, 10), column = g_ascii_strtoull(rest, NULL, 10);
    guint64 offset = line > 0 && line < starts->len && column > 0
                         ? g_array_index(starts, unsigned, line) + column - 1
                         : G_MAXUINT;
    return offset < marked->sites->len ? g_array_index(marked->sites, int, offset) : NO_SITE;
}

static bool is_directive(const char *line, const char *name)
{
    return g_str_has_prefix(line, name) && g_ascii_isspace(line[strlen(name)]);
}

char *with_site_rows(const char *assembly, const MarkedText *marked, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unknown_hooks); i++) {
        if (strstr(assembly, unknown_hooks[i])) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "the runtime has no %s*", unknown_hooks[i]);
            return NULL;
        }
    }
    g_autoptr(GArray) starts = line_starts(marked->text);
    g_autoptr(GString) rows = g_string_new(".long .Lloopjury_0 - ., -1\n");
    GString *text = g_string_new(".text\n.Lloopjury_0:\n");
    unsigned count = 1;
    int last = NO_SITE;
    bool in_text = true;
    for (const char *at = assembly; *at;) {
        const char *line = at + strspn(at, " \t"), *end = line + strcspn(line, "\n");
        end += *end != '\0';
        g_string_append_len(text, at, end - at);
        at = end;
        if (is_directive(line, ".text") || is_directive(line, ".section") || is_directive(line, ".data"))
            in_text = is_directive(line, ".text");
        int site =
            in_text && is_directive(line, ".loc") ? site_of(line + strlen(".loc"), marked, starts) : last;
        if (site != last) {
            g_string_append_printf(text, ".Lloopjury_%u:\n", count);
            g_string_append_printf(rows, ".long .Lloopjury_%u - ., %d\n", count++, last = site);
        }
    }
    g_string_append_printf(text,
                           "\n.text\n.Lloopjury_end:\n.section .rodata\n.balign 4\nloopjury_rows:\n%s"
                           "loopjury_last_row:\n.long .Lloopjury_end - ., -1\n",
                           rows->str);
    return g_string_free(text, FALSE);
}
