#include "bench/oracle/batch.h"

#include "bench/oracle/cxx_form.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static bool is_word_part(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

bool has_word(const char *text, const char *word)
{
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
        if ((at == text || !is_word_part(at[-1])) && !is_word_part(at[strlen(word)]))
            return true;
    return false;
}

/* Compiling takes most of the oracle's time, so a `@LOCAL` that nothing after it names is left out. */
static void drop_unused_locals(GString *text)
{
    for (char *line; (line = g_strrstr(text->str, "@LOCAL "));) {
        const char *end = strchr(line, '\n') + 1, *after = strpbrk(line, "[=");
        after -= after[-1] == ' ';
        const char *begin = after;
        while (is_word_part(begin[-1]))
            begin--;
        g_autofree char *name = g_strndup(begin, (size_t)(after - begin));
        g_string_erase(text, line - text->str, has_word(end, name) ? (gssize)strlen("@LOCAL ") : end - line);
    }
}

void sample_write(Sample *sample, const Subject *subject, Recipe recipe)
{
    g_autofree char *written = expand_program(subject->grammar, recipe);
    GString *text = g_string_new(written);
    drop_unused_locals(text);
    *sample = (Sample){.recipe = recipe, .text = g_string_free(text, FALSE)};
}

void sample_clear(Sample *sample)
{
    g_free(sample->text);
    g_free(sample->statement);
    g_free(sample->fault);
}

Verdict verdict_named(const Subject *subject, const char *name)
{
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (g_str_equal(name, subject->verdicts[verdict]))
            return verdict;
    g_error("no such verdict: %s", name);
}

static GString *named_text(const Sample *sample, const char *prefix, unsigned number)
{
    g_autofree char *name = g_strdup_printf("%s%u", prefix, number);
    GString *text = g_string_new(sample->text);
    g_string_replace(text, "@NAME", name, 0);
    return text;
}

GString *plain_text(const Batch *batch, const Sample *sample, unsigned number)
{
    GString *text = named_text(sample, "plain", number);
    g_string_replace(text, "@BEFORE", "/* judged */", 0);
    g_string_replace(text, "@AWAY", AWAY_COMMENT, 0);
    g_string_replace(text, "@BACK", BACK_COMMENT, 0);
    g_string_replace(text, "@STATIC ", batch->is_split ? "" : "static ", 0);
    for (const char *mark = text->str; (mark = strchr(mark, '@'));) {
        size_t length = 1 + strspn(mark + 1, G_CSET_A_2_Z);
        g_string_erase(text, mark - text->str, (gssize)length + (mark[length] == ' '));
    }
    if (batch->is_cxx)
        respell_as_cxx(text);
    return text;
}

GString *running_text(const Sample *sample, const char *prefix, unsigned number)
{
    GString *text = named_text(sample, prefix, number);
    g_string_replace(text, "@GUARD", "//", 0);
    g_string_replace(text, "@STATIC", "static", 0);
    g_string_replace(text, "@BACK", "", 0);
    return text;
}

void batch_write(const Batch *batch, const char *name, const GString *text)
{
    g_autofree char *path = g_build_filename(batch->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(path, text->str, (gssize)text->len, &error))
        return;
    g_printerr("oracle: %s\n", error->message);
    exit(2);
}

/* A refutation of the shortcut is a fault of loopjury, and not of the run. */
char *batch_output(const Batch *batch, const char *const *command, int worst_status)
{
    char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_spawn_sync(batch->folder, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                     &status, &error) &&
        ((WIFEXITED(status) && WEXITSTATUS(status) <= worst_status) ||
         g_spawn_check_wait_status(status, &error)))
        return out;
    g_free(out);
    if (err && strstr(err, "isl refutes")) {
        g_print("%sThe file is in %s.\n", err, batch->folder);
        exit(1);
    }
    g_printerr("oracle: %s failed in %s: %s\n%s", command[0], batch->folder, error->message, err ? err : "");
    exit(2);
}

void batch_run(const Batch *batch, const char *const *command)
{
    g_free(batch_output(batch, command, 0));
}

unsigned batch_find_faults(const Batch *batch, const char *program)
{
    g_autofree char *faults = batch_output(batch, (const char *[]){program, NULL}, 0);
    g_auto(GStrv) lines = g_strsplit(faults, "\n", -1);
    unsigned count = 0;
    for (; lines[count] && *lines[count]; count++) {
        char *cause = NULL;
        Sample *sample = &batch->samples[g_ascii_strtoull(lines[count], &cause, 10)];
        g_free(sample->fault);
        sample->fault = g_strdup(cause + 1);
    }
    return count;
}
