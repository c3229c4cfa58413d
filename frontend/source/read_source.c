#include "frontend/source/read_source.h"

#include "frontend/ast/program.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdbool.h>
#include <stdio.h>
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

/* It is read once, and only just past the limit. */
static char *standard_input(size_t *size)
{
    static GString *text;
    char buffer[BUFSIZ];
    bool is_read = text != NULL;
    text = is_read ? text : g_string_new(NULL);
    for (size_t count;
         !is_read && text->len <= MAX_FILE_BYTES && (count = fread(buffer, 1, sizeof buffer, stdin)) > 0;)
        g_string_append_len(text, buffer, (gssize)count);
    *size = text->len;
    return g_memdup2(text->str, text->len + 1);
}

static char *file_bytes(const char *path, size_t *size, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return refuse(error, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, "not a regular file");
    char *text = NULL;
    *size = (size_t)status.st_size;
    return *size > MAX_FILE_BYTES                          ? g_strdup("")
           : g_file_get_contents(path, &text, size, error) ? text
                                                           : NULL;
}

char *read_source(const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *text =
        g_str_equal(path, STANDARD_INPUT) ? standard_input(&size) : file_bytes(path, &size, error);
    if (!text)
        return NULL;
    if (size > MAX_FILE_BYTES)
        return refuse(error, "the file is larger than the limit of 32 MB");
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

const char *behind_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return text + (g_str_has_prefix(text, mark) ? strlen(mark) : 0);
}
