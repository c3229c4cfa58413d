#include "bench/rewrites/kernel.h"

#include <string.h>

/* Subscripts keep this far from an array's beginning, so that a slip stays inside. */
enum { MARGIN = 2, MATRICES = 3 };

static const char *const counters[] = {"i", "j", "k"}, array_names[] = "abcxy";

char *instance_of(const Kernel *kernel, unsigned statement)
{
    return g_strdup_printf("S%u[%.*s]", statement, 3 * (int)kernel->statements[statement].depth - 2,
                           "i, j, k");
}

static const char *keep(const Kernel *kernel, char *text)
{
    const char *kept = g_string_chunk_insert(kernel->texts, text);
    g_free(text);
    return kept;
}

static char *subscript(GRand *random, unsigned depth, unsigned usual)
{
    enum { RARELY = 12 };
    unsigned counter = pick(random, 4) == 0 ? pick(random, depth) : MIN(usual, depth - 1);
    unsigned shift = MARGIN + (pick(random, 2) == 0 ? 1 : pick(random, 3));
    return depth > 1 && pick(random, RARELY) == 0 ? g_strdup_printf("(i) + (j) + %u", shift)
                                                  : g_strdup_printf("(%s) + %u", counters[counter], shift);
}

/* Returns it as C, and adds it to `accesses`. */
static const char *element(const Kernel *kernel, GRand *random, unsigned at, GString *accesses)
{
    unsigned depth = kernel->statements[at].depth, array = pick(random, ARRAYS);
    g_autofree char *row = subscript(random, depth, array < MATRICES ? 0 : pick(random, depth)),
                    *column = subscript(random, depth, 1 + pick(random, 2)),
                    *instance = instance_of(kernel, at);
    char name = array_names[array];
    g_string_append_printf(accesses, "%s -> %c[%s, %s]; ", instance, name, row,
                           array < MATRICES ? column : "0");
    return keep(kernel, array >= MATRICES ? g_strdup_printf("%c[%s]", name, row)
                        : kernel->is_flat ? g_strdup_printf("%c[(%s) * ld + %s]", name, row, column)
                                          : g_strdup_printf("%c[%s][%s]", name, row, column));
}

/* W is the target, and P and Q are read. The second form computes the same. */
static void choose_code(Kernel *kernel, GRand *random, unsigned at)
{
    static const char *const forms[][2] = {
        {"W = 0.5 * P + 0.25 * Q;", "W = Q * 0.25 + P * 0.5;"},
        {"W += 0.01 * P * Q / (1 + P * Q);", "{ double t = 0.01 * P * Q; W = W + t / (1 + P * Q); }"},
        {"W += 0.01 * P;", "{ double t = P; W += 0.01 * t; }"},
        {"W = P;", "{ double t = P, u = t; W = u; }"},
        {"W = (P + (i)) / (Q + 9);", "{ double t = Q + 9; W = (P + (i)) / t; }"},
        {"W = 0.75 * W + 0.125 * P;", "{ double t = W; t *= 0.75; t += 0.125 * P; W = t; }"},
        {"W = P > Q ? P : 0.5 * Q;", "W = Q < P ? P : Q * 0.5;"},
    };
    KernelStatement *statement = &kernel->statements[at];
    const char *const *form = forms[pick(random, G_N_ELEMENTS(forms))];
    g_autoptr(GString) reads = g_string_new(NULL), write = g_string_new(NULL);
    g_autoptr(GString) code = g_string_new(form[0]), respelled = g_string_new(form[1]);
    for (const char *hole = "WPQ"; *hole; hole++) {
        const char *text =
            strchr(form[0], *hole) ? element(kernel, random, at, *hole == 'W' ? write : reads) : "";
        g_string_replace(code, (char[]){*hole, 0}, text, 0);
        g_string_replace(respelled, (char[]){*hole, 0}, text, 0);
    }
    statement->code = keep(kernel, g_strdup(code->str));
    statement->respelled = keep(kernel, g_strdup(respelled->str));
    statement->reads = keep(kernel, g_strdup(reads->str));
    statement->write = keep(kernel, g_strdup(write->str));
}

Kernel kernel_new(GRand *random)
{
    enum { TEXT_BYTES = 1024, FLAT_ONE_IN = 6 };
    static const char *const lows[] = {"0", "0", "0", "1", "i"}, *const highs[] = {"n",     "m", "n",
                                                                                   "n - 1", "m", "i + 1"};
    Kernel kernel = {g_string_chunk_new(TEXT_BYTES),
                     pick(random, FLAT_ONE_IN) == 0,
                     1 + pick(random, 2) + pick(random, 2),
                     {{0}}};
    for (unsigned at = 0; at < kernel.count; at++) {
        KernelStatement *statement = &kernel.statements[at];
        bool is_new_nest = at == 0 || pick(random, 2) == 0;
        statement->nest = at == 0 ? 0 : statement[-1].nest + is_new_nest;
        statement->depth = pick(random, 4) > 0 ? 2 : 1;
        statement->depth += pick(random, 4) == 0;
        for (unsigned level = 0; level < statement->depth; level++) {
            bool is_shared = level == 0 && !is_new_nest;
            statement->lows[level] =
                is_shared ? statement[-1].lows[0] : lows[pick(random, G_N_ELEMENTS(lows) - (level == 0))];
            statement->highs[level] =
                is_shared ? statement[-1].highs[0] : highs[pick(random, G_N_ELEMENTS(highs) - (level == 0))];
        }
        choose_code(&kernel, random, at);
    }
    return kernel;
}

void append_signature(GString *out, const Kernel *kernel, unsigned number)
{
    g_string_append_printf(out, "void kernel%u(int n, int m, int ld", number);
    for (unsigned i = 0; i < ARRAYS; i++) {
        g_string_append_printf(out, ", double %c[restrict 1]", array_names[i]);
        if (i < MATRICES && !kernel->is_flat)
            g_string_append_printf(out, "[%d]", ROW);
    }
    g_string_append(out, ")\n");
}

void append_loops(GString *out, const Kernel *kernel)
{
    for (unsigned at = 0; at < kernel->count; at++) {
        const KernelStatement *statement = &kernel->statements[at];
        bool opens = at == 0 || statement[-1].nest != statement->nest;
        for (unsigned level = !opens; level < MIN(statement->depth, MAX_DEPTH); level++)
            g_string_append_printf(out, "for (int %s = %s; %s < %s; %s++)%s\n", counters[level],
                                   statement->lows[level], counters[level], statement->highs[level],
                                   counters[level], level == 0 ? " {" : "");
        g_string_append_printf(out, "    %s\n", statement->code);
        if (at + 1 == kernel->count || statement[1].nest != statement->nest)
            g_string_append(out, "}\n");
    }
}
