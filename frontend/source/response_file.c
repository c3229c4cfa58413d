/* By GCC's rules ("Overall Options"), which are not the shell's: `#` begins no comment, a backslash works in
 * any quotes, and a nested name starts from the compiler's folder, not from that of the outer file. */
#include "frontend/source/response_file.h"

#include "frontend/source/read_source.h"

#include <string.h>

enum { MAX_FILES = 200 };

/* NULL at the end of the text. */
static const char *next_word(Arena *arena, const char **text)
{
    const char *at = *text + strspn(*text, " \t\n\v\f\r");
    if (!*at)
        return NULL;
    g_autoptr(GString) word = g_string_new(NULL);
    for (char quote = 0; *at && (quote || !g_ascii_isspace(*at)); at++) {
        if (*at == '\\' && at[1])
            g_string_append_c(word, *++at);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            g_string_append_c(word, *at);
    }
    *text = at;
    return arena_printf(arena, "%s", word->str);
}

bool add_expanded(const ResponseFiles *files, GPtrArray *words, const char *word, GError **error)
{
    if (word[0] != '@') {
        g_ptr_array_add(words, (void *)word);
        return true;
    }
    const char *path = files->folder && !g_path_is_absolute(word + 1)
                           ? arena_printf(files->arena, "%s/%s", files->folder, word + 1)
                           : word + 1;
    if (files->paths->len == MAX_FILES) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_LOOP,
                    "the response file `%s` names itself, or is one of more than %d", word, MAX_FILES);
        return false;
    }
    g_ptr_array_add(files->paths, (void *)path);
    g_autofree char *text = read_source(path, error);
    if (!text) {
        g_prefix_error(error, "the response file `%s` cannot be read: ", word);
        return false;
    }
    const char *rest = behind_byte_order_mark(text);
    for (const char *inner = next_word(files->arena, &rest); inner; inner = next_word(files->arena, &rest))
        if (!add_expanded(files, words, inner, error))
            return false;
    return true;
}
