/* Labels and the normalisations. */
#include "tests/support.h"

static const char program[] = "double b[9][9];\n"
                              "void f(int n, int m, double *p) { int i, j; /* a comment */\n"
                              "for (i = 1; i < n; i++)\n"
                              "#pragma omp parallel for private(i)\n"
                              "for (j = 0; j < m; j++) b[i][j] = b[i-1][j];\n"
                              "for (j = 0; j < n; j++) p[j] = i; }\n";

static void check_variant(int variant, const char *expected)
{
    write_text("a.c", program);
    g_autofree char *arguments = g_strdup_printf("tokens --variant %d a.c", variant);
    g_auto(Outcome) outcome = run_loopjury(arguments);
    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_cmpstr(outcome.out, ==, expected);
}

static void test_names_kept(void)
{
    check_variant(
        0, "double b [ 9 ] [ 9 ] ; void f ( int n , int m , double * p ) { int i , j ; "
           "#empty for ( i = 1 ; i < n ; i ++ ) #parallel for ( j = 0 ; j < m ; j ++ ) "
           "b [ i ] [ j ] = b [ i - 1 ] [ j ] ; #empty for ( j = 0 ; j < n ; j ++ ) p [ j ] = i ; }\n");
}

static void test_monotonic(void)
{
    check_variant(1, "double b [ 9 ] [ 9 ] ; void f ( int n , int m , double * p ) { int #F1 , #F2 ; "
                     "#empty for ( #F1 = 1 ; #F1 < n ; #F1 ++ ) #parallel for ( #F2 = 0 ; #F2 < m ; #F2 ++ ) "
                     "b [ #F1 ] [ #F2 ] = b [ #F1 - 1 ] [ #F2 ] ; "
                     "#empty for ( #F2 = 0 ; #F2 < n ; #F2 ++ ) p [ #F2 ] = #F1 ; }\n");
    check_variant(
        2, "double #a0 [ 9 ] [ 9 ] ; void f ( int #v0 , int #v1 , double * #a1 ) { int #F1 , #F2 ; "
           "#empty for ( #F1 = 1 ; #F1 < #v0 ; #F1 ++ ) #parallel for ( #F2 = 0 ; #F2 < #v1 ; #F2 ++ ) "
           "#a0 [ #F1 ] [ #F2 ] = #a0 [ #F1 - 1 ] [ #F2 ] ; "
           "#empty for ( #F2 = 0 ; #F2 < #v0 ; #F2 ++ ) #a1 [ #F2 ] = #F1 ; }\n");
}

static void test_depth(void)
{
    check_variant(3, "double b [ 9 ] [ 9 ] ; void f ( int n , int m , double * p ) { int i , j ; "
                     "#empty for ( #F1 = 1 ; #F1 < n ; #F1 ++ ) #parallel for ( #F2 = 0 ; #F2 < m ; #F2 ++ ) "
                     "b [ #F1 ] [ #F2 ] = b [ #F1 - 1 ] [ #F2 ] ; "
                     "#empty for ( #F1 = 0 ; #F1 < n ; #F1 ++ ) p [ #F1 ] = i ; }\n");
    check_variant(
        4, "double #a0 [ 9 ] [ 9 ] ; void f ( int #v0 , int #v1 , double * #a1 ) { int #v2 , #v3 ; "
           "#empty for ( #F1 = 1 ; #F1 < #v0 ; #F1 ++ ) #parallel for ( #F2 = 0 ; #F2 < #v1 ; #F2 ++ ) "
           "#a0 [ #F1 ] [ #F2 ] = #a0 [ #F1 - 1 ] [ #F2 ] ; "
           "#empty for ( #F1 = 0 ; #F1 < #v0 ; #F1 ++ ) #a1 [ #F1 ] = #v2 ; }\n");
}

static void check_outline(const char *source, const char *expected)
{
    write_text("a.c", source);
    assert_run("tokens --variant 5 a.c", 0, expected);
}

static void test_outline(void)
{
    check_variant(5, "#empty for #F1 1 < #k0 ++ { #parallel for #F2 0 < #k1 ++ { #set #a0 [ #F1 ] [ #F2 ] = "
                     "#a0 [ #F1 - 1 ] [ #F2 ] ; } }\n"
                     "#parallel for #F1 0 < #k0 ++ { #set #a0 [ #k1 ] [ #F1 ] = #a0 [ #k1 - 1 ] [ #F1 ] ; }\n"
                     "#empty for #F1 0 < #k0 ++ { #set #a0 [ #F1 ] = #c ; } #pointer #a0\n");
    check_outline("#include <math.h>\nvoid f(int n, double *a, double *b, double k) { for (int i = 0; i < n; "
                  "i++) a[i] = a[i + 1] + sqrt(b[i] * k - 7); }",
                  "{ #set #a0 [ #F1 ] = #a0 [ #F1 + 1 ] + #x ; } #pointer #a0\n");
    check_outline("static int last;\nstatic void keep(int v) { last = v; }\nvoid f(int *a) { for (int i = 0; "
                  "i < 9; i++) keep(a[i]); }",
                  "{ #f0 ( #x ) ; } #define #f0 #t0 { #set #g0 = #x ; }\n");
    check_outline("void f(int *a) { int *b = a + 1; for (int i = 0; i < 9; i++) b[i] = a[i]; }",
                  "#a0 [ #F1 ] = #a1 [ #F1 ] ; } #where #a0 = #a1 + 1 #pointer #a0 #pointer #a1\n");
}

static void check_footprint(const char *loop, const char *expected)
{
    g_autofree char *source =
        g_strdup_printf("#include <complex.h>\nint pixGetPixel(const int *image, int at, int *out), last;\n"
                        "static void keep(double *row, int j) { row[j] = 0; last = j; }\n"
                        "void f(int n, int m, double *a, double b[][9], const int *v, double s) { %s }",
                        loop);
    write_text("a.c", source);
    assert_run("tokens --variant 6 a.c", 0, expected);
}

static void test_footprint(void)
{
    check_footprint("for (int i = 0; i < n; i++) a[i] = a[i + 1] + a[1 + i] * b[0][0];",
                    "#empty for 0 < #b0 ; #pointer #read [ #i + 1 #set [ #i ;\n");
    check_footprint("for (int i = 0; i < n; i++) { s = a[i]; a[i] = s * s; }", "#b0 ; #at_counter ;\n");
    check_footprint("for (int i = n; i > 0; i -= 2) s += a[i];", "for #b0 > 0 #down 2 ; #local += ;\n");
    check_footprint(
        "for (int i = 0; i < n; i++) { double *p = a + i * m; for (int j = 0; j < m; j++) p[j] = 0; }",
        "; #pointer #set [ #i #k0 + #j0 ( 0 #to #k0 ) ;\n");
    check_footprint("for (int i = 0; i < n; i++) keep(b[i], 2);",
                    "; #at_counter ; #static #by_callee #set ;\n");
    check_footprint("for (int i = 0; i < n; i++) { int x; pixGetPixel(v, i, &x); a[v[i]] += x; }",
                    "; #call @get @pixel #in #of_i #own ; #pointer += [ #r0 ( #i ) ;\n");
    check_footprint("for (int i = 0; i < n; i++) a[i] = creal(conj(cexp(I * a[i])));",
                    "#b0 ; #at_counter ;\n");
    check_footprint("for (int i = 0; i < n; i++) printf(\"%f\", sqrt(s));", "#b0 ; #library printf ;\n");
    check_footprint("for (int i = 0; i < n; i++) if (a[i] < 0) break;", "; #leave ;\n");
}

/* Its words are the loop's own tokens, one for one. What a name is declared as, what a callee does, and what
 * comes before or after change neither those nor the vote. */
static void test_plain_uses_no_analysis(void)
{
    static const char *const settings[] = {
        "static void g(int i) {} void f(int n, int *restrict a, int *restrict b) { int t;\n%s\n}",
        "int z; void g(int i) { z += i; } float f(long n, float *a) { static float t; float *b = a + "
        "1;\n%s\nreturn t; }"};
    g_autoptr(cJSON) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_auto(GStrv) parts = g_strsplit(settings[i], "%s", 2);
        g_autofree char *source =
            g_strjoinv("for (int i = 0; i < n; i++) { t = b[i]; g(i); a[i] = t + 0; }", parts);
        write_text("a.c", source);
        assert_run("tokens --variant 14 a.c", 0,
                   "#empty for ( int #F1 = 0 ; #F1 < #v0 ; #F1 ++ ) { #v1 = #a0 [ #F1 ] ; g ( #F1 ) ; #a1 [ "
                   "#F1 ] = #v1 + 0 ; }\n");
        g_autoptr(cJSON) report = run_for_json("scan --model plain --format json a.c", 0);
        const cJSON *vote = json_at(json_first(json_first(report, "files"), "loops"), "mlm");
        first = first ? first : cJSON_Duplicate(vote, true);
        g_assert_true(cJSON_Compare(first, vote, true));
    }
    run_shell("loopjury export -o m plain && head -c 2000 m | grep -aq '\"variant\":\"14\"'");
}

static void test_no_file_name(void)
{
    write_text("telling-name.c", "#include <assert.h>\nstruct { int x; } s;\nvoid f(int n) { for (int i = 0; "
                                 "i < n; i++) assert(s.x); }\n");
    g_auto(Outcome) outcome = run_loopjury("tokens telling-name.c");
    assert_contains(outcome.out, "#empty for");
    assert_lacks(outcome.out, "telling");
}

static void test_no_such_variant(void)
{
    write_text("a.c", program);
    g_auto(Outcome) outcome = run_loopjury("tokens --variant 7 a.c");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "--variant must be from 0 to 6, or from 10 to 14");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/tokens/names-kept", test_names_kept);
    tests_add("/tokens/monotonic", test_monotonic);
    tests_add("/tokens/depth", test_depth);
    tests_add("/tokens/outline", test_outline);
    tests_add("/tokens/footprint", test_footprint);
    tests_add("/tokens/plain-uses-no-analysis", test_plain_uses_no_analysis);
    tests_add("/tokens/no-file-name", test_no_file_name);
    tests_add("/tokens/no-such-variant", test_no_such_variant);
    return g_test_run();
}
