/* Changes that the cache must notice, though no file that was read has changed. */
#include "tests/support.h"

#define LOOP                                                                                                 \
    "\n#ifndef SHIFT\n#define SHIFT 0\n#endif\nvoid f(int *a)\n{\n#pragma omp parallel for\n"                \
    "    for (int i = 0; i < 99; i++)\n        a[i + SHIFT] = a[i];\n}\n"
#define ASKS(name) "#if __has_include(" name ")\n#define SHIFT 1\n#endif"

typedef struct {
    const char *head, *flags;
    const char *changed; /* this file then defines SHIFT as 1 */
    bool is_kept;
} Change;

static void check_change(const Change *change)
{
    run_shell(
        "rm -rf ./* .hidden .cache; mkdir -p src/sub first/a/b/c/d/e second/a/b/c/d/e; touch second/x.h "
        "second/a/b/c/d/e/y.def second/sub.h");
    g_autofree char *text = g_strconcat(change->head, LOOP, NULL),
                    *arguments = g_strconcat("check --no-mlm src/w.c -- ", change->flags, NULL);
    write_text("src/w.c", text);
    /* A hit leaves the cache's file as it is. */
    g_autofree char *twice =
        g_strdup_printf("loopjury %s; ls -i .cache/loopjury/1 >before; touch src/other.h; loopjury %s; "
                        "ls -i .cache/loopjury/1 | cmp - before; test %s -s before",
                        arguments, arguments, change->is_kept ? "" : "!");
    run_shell(twice);
    write_text(change->changed, "#define SHIFT 1\n");
    assert_run(arguments, 1, "1 with a race");
}

static void test_new_headers(void)
{
    static const Change changes[] = {
        {ASKS("\"sub/new.h\""), "", "src/sub/new.h", true},
        {ASKS("<a/b/c/d/e/new.inc>"), "-Ifirst", "first/a/b/c/d/e/new.inc", true},
        {ASKS(" /* why */ \"../.hidden/new\""), "", ".hidden/new", true},
        {ASKS("<new.h>"), "-iprefix fir -iwithprefix st", "first/new.h", true},
        {"#define NAME <a/new.h>\n" ASKS("NAME"), "-Ifirst", "first/a/new.h", false},
        {"#define HAS __has_include\n#if HAS(<a/new.h>)\n#define SHIFT 1\n#endif", "-Ifirst", "first/a/new.h",
         false},
        {"#if HAS\n#define SHIFT 1\n#endif", "'-DHAS=__has_include(<a/new.h>)' -Ifirst", "first/a/new.h",
         true},
        {"", "-include x.h -Isecond", "x.h", true},
        {"", "-imacros x.h -Ifirst -Isecond", "first/x.h", true},
        {"", "-include second/x.h", "second/x.h", true},
        {"", "-imacros second/x.h", "second/x.h", true},
        {"#define NAME <a/b/c/d/e/y.def>\n#include NAME", "-Ifirst -Isecond", "first/a/b/c/d/e/y.def", true},
        {"#include <unistd.h>\n#include <stdlib.h>", "-O2 -Wp,-Iabsent", "absent/stdlib.h", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        check_change(&changes[i]);
}

static void test_other_inputs(void)
{
    write_text("w.c", LOOP);
    write_text("outer", "@inner");
    write_text("inner", "-DSHIFT=0");
    assert_run("check w.c -- @outer", 0, "1 safe");
    write_text("inner", "-DSHIFT=1");
    assert_run("check w.c -- @outer", 1, "1 with a race");
    write_text("w.c", "enum { STEP =\n#embed \"step\"\n- '0' };\n#define SHIFT STEP" LOOP);
    write_text("step", "0");
    assert_run("check w.c", 0, "1 safe");
    write_text("step", "1");
    assert_run("check w.c", 1, "1 with a race");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/cache/new-headers", test_new_headers);
    tests_add("/cache/other-inputs", test_other_inputs);
    return g_test_run();
}
