/* Writes programs for the model to learn from, and labels their loops by running them: a loop is parallel if
 * its iterations give the same result in other orders. The last one stays last, as lastprivate has it. */
#include "bench/exercises/grammar.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_LOOPS = 400, TWINS = 4 };

#define SHARED                                                                                               \
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"                                         \
    "struct pair { unsigned x, y; };\nstruct flags { unsigned low : 4, high : 4, : 0, apart : 4; };\n"       \
    "static const int order[24] = {3, 9, 0, 12, 5, 1, 7, 13, 2, 10, 4, 8, 11, 6, 20, 14, 23, 16, 15, 22, "   \
    "17, 19, 18, 21};\n"                                                                                     \
    "static const int folded[24] = {3, 9, 0, 3, 5, 9, 7, 0, 2, 10, 4, 3, 11, 6, 20, 14, 9, 16, 15, 22, 17, " \
    "19, 18, 21};\n"

static const char plain_prelude[] =
    SHARED "unsigned a[1024], b[1024], c[1024], g[32][32], f[32][32], h[32][32], cube[32][32][8], bins[16], "
           "total, gain;\n"
           "int key[128], starts[32];\nstruct pair pairs[128];\nstruct flags flags[128];\n"
           "union { unsigned words[128]; unsigned char bytes[512]; } mixed;\n"
           "unsigned weigh(unsigned), draw(unsigned);\nvoid fill(unsigned *, int), note(int);\n";

/* Each array lies in the middle of a larger one, so that no subscript does harm. A function's static
 * variables cannot be reset, so each run has a process of its own. */
static const char running_prelude[] = SHARED
    "#include <sys/mman.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
    "static struct { unsigned lines[5][1536], grids[3][48][32], cubes[28][32][8], counts[16], sums[3]; int "
    "keys[256], begins[32];\n"
    "  struct pair twos[160]; struct flags bits[160]; unsigned room[64]; union { unsigned words[128]; "
    "unsigned char bytes[512]; } mix; } D;\n"
    "#define a (D.lines[0] + 256)\n#define b (D.lines[1] + 256)\n#define c (D.lines[2] + 256)\n"
    "#define g (D.grids[0] + 8)\n#define f (D.grids[1] + 8)\n#define h (D.grids[2] + 8)\n#define cube "
    "(D.cubes + 2)\n"
    "#define bins D.counts\n#define total D.sums[0]\n#define gain D.sums[1]\n#define key (D.keys + "
    "8)\n#define starts D.begins\n"
    "#define pairs (D.twos + 16)\n#define mixed D.mix\n"
    "static struct flags *const flags = D.bits + 16;\n"
    "static unsigned draw(unsigned v) { return (D.sums[2] = D.sums[2] * 69069 + v + 1) >> 20; }\n"
    "static unsigned weigh(unsigned v) { return v * 7 + 1; }\nstatic void note(int v) { draw(v); }\n"
    "static void fill(unsigned *to, int count) { while (count-- > 0) to[count] = to[count] * 3 + count; }\n"
    "#define rand() draw(0)\n#define printf(format, v) draw(v)\n#undef putchar\n#define putchar draw\n"
    "static unsigned seed, mixing;\n"
    "static unsigned chance(unsigned *state) { return (*state = *state * 1664525 + 1013904223) >> 12; }\n"
    "static void mix(int *list, int count) {\n"
    "  for (int i = 0; mixing && i < (count - 1) / 2; i++) { int v = list[i]; list[i] = list[count - 2 - i]; "
    "list[count - 2 - i] = v; }\n"
    "  for (int i = count - 1; mixing > 1 && i > 1; i--) { int o = chance(&seed) % i, v = list[o]; list[o] = "
    "list[i - 1]; list[i - 1] = v; }\n}\n"
    "typedef unsigned Entry(int, int, int, unsigned *, unsigned *);\n"
    "static unsigned run(Entry *entry, unsigned input) {\n"
    "  static __typeof__(D) inputs[4]; static unsigned made;\n"
    "  for (; made < 4; made++) { unsigned state = made + 1, *word = (unsigned *)&inputs[made];\n"
    "    for (size_t i = 0; i < sizeof D / 4; i++) word[i] = chance(&state) % 16;\n"
    "    for (int i = 1; i < 32; i++) inputs[made].begins[i] = inputs[made].begins[i - 1] + chance(&state) % "
    "4; }\n"
    "  if (!entry) return 0;\n"
    "  D = inputs[input];\n"
    "  unsigned hash = entry(20 - 3 * input, 3 + input, input - 1, D.lines[3] + 256, D.lines[4] + 256);\n"
    "  for (size_t i = 0; i < sizeof D / 8; i++) hash = hash * 31 + (unsigned)(((unsigned long *)&D)[i] % "
    "4294967291u);\n"
    "  return hash;\n}\n"
    "static int is_parallel(Entry *entry) {\n"
    "  static unsigned *hashes;\n"
    "  if (!hashes) hashes = mmap(0, 64, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), run(0, "
    "0);\n"
    "  for (mixing = 0; mixing < 3; mixing++) { int status = 1;\n"
    "    if (fork() == 0) { alarm(5); hashes[mixing] = 0; for (unsigned i = 0; i < 4; i++) hashes[mixing] = "
    "hashes[mixing] * 33 + run(entry, i); _exit(0); }\n"
    "    if (wait(&status) < 0 || status != 0) return -1;\n"
    "    if (hashes[mixing] != hashes[0]) return 0; }\n"
    "  return 1;\n}\n";

static void fail(const char *message)
{
    g_printerr("exercises: %s\n", message);
    exit(2);
}

static void write_file(const char *path, const GString *text)
{
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text->str, (gssize)text->len, &error))
        fail(error->message);
}

static char *run_tool(const char *const *command)
{
    char *out = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status,
                      &error) ||
        !g_spawn_check_wait_status(status, &error))
        fail(error->message);
    return out;
}

static unsigned count_lines(const char *text, const char *end)
{
    unsigned count = 0;
    for (; text < end; text++)
        count += *text == '\n';
    return count;
}

static void append_marked(GString *file, const char *written, unsigned number, const char *const parts[3])
{
    static const char *const marks[] = {"@BEFORE", "@ITERATION", "@AFTER"};
    g_autofree char *name = g_strdup_printf("loop%u", number);
    g_autoptr(GString) text = g_string_new(written);
    g_string_replace(text, "@NAME", name, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        g_string_replace(text, marks[i], parts[i], 0);
    g_string_append(file, text->str);
}

/* One line for each loop: 1, 0, or -1 if it crashed. */
static char **run_loops(const char *folder, GString *running, unsigned count)
{
    g_autofree char *source = g_build_filename(folder, "run.c", NULL),
                    *program = g_build_filename(folder, "run", NULL);
    g_string_append(running, "int main(void) {\n");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(running, "dprintf(1, \"%%d\\n\", is_parallel(loop%u));\n", i);
    write_file(source, g_string_append(running, "}\n"));
    g_free(run_tool((const char *[]){"gcc", "-w", "-fwrapv", source, "-o", program, NULL}));
    g_autofree char *answers = run_tool((const char *[]){program, NULL});
    (void)g_remove(source);
    (void)g_remove(program);
    return g_strsplit(answers, "\n", -1);
}

/* Twins stand in one file, and each file in a folder of its own, so that a split keeps them together. */
static void write_batch(const char *output, unsigned seed, unsigned first, unsigned count, GString *table)
{
    static const char *const mixed[] = {
        "{ int list[64], count = 0;",
        "list[count++] = i; mix(list, count); for (int z = 0; z < count; z++) { int i = list[z];", "} }"};
    g_autofree char *name = g_strdup_printf("%u-%u", seed, first / FILE_LOOPS),
                    *folder = g_build_filename(output, name, NULL);
    g_autofree char *path = g_build_filename(folder, "loops.c", NULL);
    g_autoptr(GString) plain = g_string_new(plain_prelude), running = g_string_new(running_prelude);
    unsigned lines[FILE_LOOPS], line = count_lines(plain->str, plain->str + plain->len) + 1;
    for (unsigned i = 0; i < count; i++) {
        unsigned number = first + i;
        g_autofree char *text = exercise_write((Recipe){
            seed * 1000003U + number / TWINS, number % TWINS ? number * 2654435761U >> 8 | 1U << 24 : 0, 0});
        lines[i] = line + count_lines(text, strstr(text, "@BEFORE")) + 1;
        line += count_lines(text, text + strlen(text));
        append_marked(plain, text, i, (const char *[]){"", "", ""});
        append_marked(running, text, i, mixed);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0)
        fail("the output folder cannot be made");
    write_file(path, plain);
    g_auto(GStrv) answers = run_loops(folder, running, count);
    for (unsigned i = 0; i < count; i++)
        if (answers[i][0] != '-')
            g_string_append_printf(table, "%s/loops.c\t%u\t1\t%s\trun\n", name, lines[i],
                                   answers[i][0] == '1' ? "parallel" : "sequential");
}

int main(int count, char **arguments)
{
    (void)setlocale(LC_CTYPE, "");
    int loops = FILE_LOOPS, seed = 1;
    const GOptionEntry entries[] = {
        {"loops", 0, 0, G_OPTION_ARG_INT, &loops, "How many loops to write (400)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Which loops to write (1)", "N"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FOLDER");
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(context,
                                 "Write random loops below FOLDER, and FOLDER/labels.tsv from running them.");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &count, &arguments, &error) || count != 2 || loops < 1)
        fail(error ? error->message : "wrong usage; see --help");
    g_autoptr(GString) table = g_string_new("file\tline\tcolumn\tlabel\tlabelled_by\n");
    for (int first = 0; first < loops; first += FILE_LOOPS)
        write_batch(arguments[1], (unsigned)seed, (unsigned)first, (unsigned)MIN(FILE_LOOPS, loops - first),
                    table);
    g_autofree char *path = g_build_filename(arguments[1], "labels.tsv", NULL);
    write_file(path, table);
    return 0;
}
