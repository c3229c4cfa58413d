/* A program comes back from its object file as it went in. */
#include "frontend/link.h"
#include "frontend/parse.h"
#include "tests/support.h"

#include <string.h>

/* A member without a row would come back as zero, and nothing else would tell. Place and Origin are kinds
 * of parts instead. */
static void test_rows(void)
{
    static const char *const headers[] = {"program.h", "directive.h", "operand.h"};
    g_autofree char *rows = read_text(SOURCE_ROOT "/frontend/link/layout.c");
    g_autoptr(GRegex) comment = g_regex_new("/\\*.*?\\*/", G_REGEX_DOTALL, 0, NULL),
                      record = g_regex_new("struct (?|(\\w+) {([^}]*)}|{([^}]*)} (\\w+))", 0, 0, NULL),
                      member = g_regex_new("(\\w+)(\\[\\w+])?[,;]", 0, 0, NULL);
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *path = g_build_filename(SOURCE_ROOT, "frontend", "ast", headers[i], NULL),
                        *text = read_text(path), *code = g_regex_replace(comment, text, -1, 0, "", 0, NULL);
        g_autoptr(GMatchInfo) records = NULL;
        for (g_regex_match(record, code, 0, &records); g_match_info_matches(records);
             g_match_info_next(records, NULL)) {
            g_autofree char *one = g_match_info_fetch(records, 1), *two = g_match_info_fetch(records, 2);
            const char *name = strchr(one, ';') ? two : one, *body = name == one ? two : one;
            g_autoptr(GMatchInfo) members = NULL;
            for (g_regex_match(member, body, 0, &members);
                 g_match_info_matches(members) && !g_str_equal(name, "Place") && !g_str_equal(name, "Origin");
                 g_match_info_next(members, NULL), count++) {
                g_autofree char *own = g_match_info_fetch(members, 1),
                                *row = g_strdup_printf("\\(%s, %s\\b", name, own);
                if (!g_regex_match_simple(row, rows, 0, 0))
                    g_test_fail_printf("%s.%s has no row in layout.c", name, own);
            }
        }
    }
    g_assert_cmpuint(count, >, 150);
}

static void test_round_trip(const void *path)
{
    g_autoptr(Program) program = program_parse(path, (const char *[]){NULL}, NULL);
    g_autoptr(GBytes) written = object_file_new(program, true);
    g_autoptr(Archive) archive = archive_new(NULL);
    g_assert_true(archive_admit(archive, path, archive_store(archive, written, NULL), NULL));
    g_autoptr(Program) read = archive_program(archive, path);
    g_assert_nonnull(read);
    g_autoptr(GBytes) again = object_file_new(read, true);
    g_assert_true(g_bytes_equal(written, again));
}

static void test_changed_file(void)
{
    write_text("a.h", "enum { N = 1 };");
    write_text("a.c", "#include \"a.h\"\nint n = N;");
    g_autoptr(Program) program = program_parse("a.c", (const char *[]){NULL}, NULL);
    g_autoptr(GBytes) written = object_file_new(program, true);
    g_autoptr(Archive) archive = archive_new(NULL);
    g_assert_true(archive_admit(archive, program, archive_store(archive, written, NULL), NULL));
    g_autoptr(Program) unchanged = archive_program(archive, program);
    g_assert_nonnull(unchanged);
    write_text("a.h", "enum { N = 2 };");
    g_assert_null(archive_program(archive, program));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/image/rows", test_rows);
    tests_add("/image/changed-file", test_changed_file);
    tests_add_files("directives", test_round_trip);
    return g_test_run();
}
