/* The choice of a command. */
#include "cli/commands/commands.h"
#include "cli/support/output.h"

#include <locale.h>
#include <signal.h>

static const struct {
    const char *name, *summary;
    int (*run)(char **arguments);
} commands[] = {
    {"scan", "Give the prover's and the model's vote on every loop", command_scan},
    {"check", "Find races and wrong results in OpenMP directives, as a CI gate", command_check},
    {"audit", "Find what automatic parallelizers got wrong, and what they missed", command_audit},
    {"annotate", "Add the proved directives to a program", command_annotate},
    {"cc", "Stand in for a compiler, and build a program that records its dependences", command_cc},
    {"eval", "Measure the jurors and other tools against labelled loops", command_eval},
    {"merge", "Join the shards of a scan or a check", command_merge},
    {"tokens", "Show a program as labelled, normalised tokens", command_tokens},
    {"corpus", "Label the loops of programs, for training", command_corpus},
    {"train", "Train a model on a corpus", command_train},
    {"export", "Write a model to a file, also with 8-bit weights", command_export},
};

static char *usage(void)
{
    GString *text =
        g_string_new("Usage:\n  loopjury COMMAND [OPTION...] PATH... [-- COMPILER FLAGS]\n\n"
                     "Which `for` loops of a C program can run in parallel? A dependence prover and a\n"
                     "language model vote on each one.\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-10s%s\n", commands[i].name, commands[i].summary);
    g_string_append(text, "\nOptions:\n  -h, --help     Show this, or after a command its options\n  "
                          "--version      Show the version\n\n"
                          "Example:\n  loopjury scan src -- -Iinclude -DN=100\n");
    return g_string_free(text, FALSE);
}

/* GLib does not take -j4 for -j 4, as make does. */
static char **with_jobs_apart(char **arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (bool is_own = true; *arguments; arguments++) {
        is_own &= !g_str_equal(*arguments, "--");
        bool is_joined = is_own && g_str_has_prefix(*arguments, "-j") && g_ascii_isdigit((*arguments)[2]);
        if (is_joined)
            g_strv_builder_add(builder, "-j");
        g_strv_builder_add(builder, *arguments + (is_joined ? 2 : 0));
    }
    return g_strv_builder_end(builder);
}

int main(int count, char **arguments)
{
    (void)setlocale(LC_CTYPE, "");
    (void)signal(SIGXFSZ, SIG_IGN); /* so that it is an error, which leaves no part of a file */
    g_autofree char *help = usage();
    if (count < 2) {
        g_printerr("%s", help);
        return STATUS_TROUBLE;
    }
    const char *name = arguments[1];
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h"))
        return output_write(NULL, help) ? STATUS_DONE : STATUS_TROUBLE;
    if (g_str_equal(name, "--version"))
        return show_version();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!g_str_equal(name, commands[i].name))
            continue;
        g_autofree char *full_name = g_strconcat("loopjury ", name, NULL);
        g_set_prgname(full_name);
        g_auto(GStrv) own =
            commands[i].run == command_cc ? g_strdupv(arguments + 1) : with_jobs_apart(arguments + 1);
        return commands[i].run(own);
    }
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return complain("`%s` is not a command; did you mean `loopjury scan %s`?", name, name);
    return complain("`%s` is not a command; see `loopjury --help`", name);
}
