#include "frontend/source/read_source.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_FILE_BYTES = 32 << 20, SNIFFED_BYTES = 64 };

static char *refuse(GError **error, const char *why)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, why);
    return NULL;
}

/* Without a byte-order mark, every other byte of ASCII text is 0. */
static bool is_utf16(const char *text, size_t size)
{
    size_t count = MIN(size, SNIFFED_BYTES) / 2, alternating = 0;
    for (size_t i = 0; i < count; i++)
        alternating += !text[2 * i] != !text[2 * i + 1] && (g_ascii_isprint(text[2 * i] | text[2 * i + 1]) ||
                                                            g_ascii_isspace(text[2 * i] | text[2 * i + 1]));
    return g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff") ||
           (count > 1 && 4 * alternating > 3 * count);
}

char *read_source(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return refuse(error, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, "not a regular file");
    if (status.st_size > MAX_FILE_BYTES)
        return refuse(error, "the file is larger than the limit of 32 MB");
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (size >= 4 && (memcmp(text, "\xff\xfe\0\0", 4) == 0 || memcmp(text, "\0\0\xfe\xff", 4) == 0))
        return refuse(error, "the file is in UTF-32; save it as UTF-8");
    if (is_utf16(text, size))
        return refuse(error, "the file is in UTF-16; save it as UTF-8");
    return strlen(text) == size ? g_steal_pointer(&text)
                                : refuse(error, "not a text file: it holds a null byte");
}

static bool leads_in_shift_jis(char byte)
{
    return ((guchar)byte >= 0x81 && (guchar)byte <= 0x9f) || ((guchar)byte >= 0xe0 && (guchar)byte <= 0xfc);
}

char *without_false_splices(const char *text)
{
    char *copy = NULL;
    bool is_comment = false;
    for (const char *at = g_utf8_validate(text, -1, NULL) ? "" : text; *at; at++) {
        is_comment = !strchr("\r\n", *at) && (is_comment || g_str_has_prefix(at, "//"));
        if (!leads_in_shift_jis(*at) || (guchar)at[1] < 0x40)
            continue;
        at++;
        if (is_comment && *at == '\\' && strspn(at + 1, " \t\r\n") > strspn(at + 1, " \t")) {
            copy = copy ? copy : g_strdup(text);
            copy[at - text] = ' ';
        }
    }
    return copy;
}
