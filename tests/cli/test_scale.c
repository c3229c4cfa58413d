/* Workers, the cache, and shards. */
#include "tests/support.h"

static void write_project(void)
{
    write_text("second/step.h", "#define STEP 0\nstatic inline void clear(int *a) { for (int i = 0; i < 9; "
                                "i++) a[i] = a[i + SHARED]; }\n");
    for (int i = 0; i < 7; i++) {
        g_autofree char *path = g_strdup_printf("src/%d.c", i);
        g_autofree char *text = g_strdup_printf("#define SHARED %d\n#include \"step.h\"\nint g(int);\nvoid "
                                                "f(int *a) {\n#pragma omp parallel for\n"
                                                "for (int i = 0; i < 99; i++) a[i] = a[i + STEP + %d];\nfor "
                                                "(int i = 0; i < 99; i++) a[i] = g(i); }\n",
                                                i % 2, i / 5);
        write_text(path, text);
    }
    write_text("src/other.cpp", "");
    write_text(".loopjury", "[loopjury]\nflags = -Ifirst -Isecond\n");
}

static void test_any_number_of_jobs(void)
{
    write_project();
    run_shell("loopjury scan --no-cache --format json -j1 src >one; for jobs in 2 3 16; do loopjury scan "
              "--no-cache --format json -j$jobs src | cmp - one; done; test ! -e .cache");
    run_shell("script -qec 'loopjury scan --no-mlm -o out src' log </dev/null; grep -q '3 of 7 files' log");
}

/* A hit leaves the cache's file as it is, and a miss replaces it. */
static void check_cache(const char *change, const char *options, const char *expected, bool is_hit)
{
    g_autofree char *command =
        g_strdup_printf("loopjury scan src/0.c >warm || true; ls -i .cache/loopjury/1 >before; %s; loopjury "
                        "scan src/0.c %s >out || true; ls -i .cache/loopjury/1 >after;"
                        "loopjury scan --no-cache src/0.c %s | cmp - out; grep -q '%s' out; test \"$(cat "
                        "before)\" %s \"$(cat after)\"",
                        change, options, options, expected, is_hit ? "=" : "!=");
    run_shell(command);
}

static void test_cache_keys(void)
{
    write_project();
    check_cache("touch src/0.c src/0.o second/step.h", "", "1 safe", true);
    check_cache("true", "--no-mlm", "1 safe", false);
    check_cache("true", "-- -Dg=abs", "1 safe", false);
    check_cache("loopjury export --int8 -o small", "--model small", "1 safe", false);
    check_cache("echo 'pure = g' >>.loopjury", "", " 0 unknown", false);
    check_cache(
        "cp -p second/step.h old; sed -i 's/STEP 0/STEP 1/' second/step.h; touch -r old second/step.h", "",
        "1 with a race", false);
    check_cache("mkdir first; cp old first/step.h", "", "1 safe", false);
    check_cache("cp second/step.h src", "", "1 with a race", false);
    check_cache("sed -i 's/+ 0]/- 1]/' src/0.c", "", "1 safe", false);
}

static void test_cache_survives(void)
{
    write_project();
    check_cache("sed -i 's/\"safe\"/\"race\"/' .cache/loopjury/1/*; ls -i .cache/loopjury/1 >before", "",
                "1 safe", false);
    check_cache("truncate -s 40 .cache/loopjury/1/*", "", "1 safe", false);
    run_shell("loopjury scan --no-cache src >expected; for n in 1 2 3 4; do loopjury scan src >out$n & done; "
              "wait; loopjury scan src >out5;"
              "for n in 1 2 3 4 5; do cmp expected out$n; done; XDG_CACHE_HOME=/dev/null/none loopjury scan "
              "src | cmp - expected");
    run_shell("touch -d '40 days ago' .cache/loopjury/1/* .cache/loopjury/1/.swept; loopjury scan src/0.c "
              ">out; test $(ls .cache/loopjury/1 | wc -l) = 1");
}

static void test_shards_make_one_run(void)
{
    write_project();
    run_shell("for count in 1 3 9; do rm -f part*; parallel --will-cite --halt now,fail=1 loopjury scan "
              "--shard {}/$count -o part{} src ::: $(seq $count);"
              "for format in text json sarif; do loopjury scan --format $format src >whole; loopjury merge "
              "--format $format $(ls -r part*) | cmp - whole; done; done");
    run_shell("for k in 1 2; do loopjury check --shard $k/2 -o gate$k src; done; status=0; loopjury merge "
              "gate1 gate2 >merged || status=$?; test $status = 1;"
              "loopjury check src | cmp - merged; loopjury check --write-baseline accepted src; loopjury "
              "merge --baseline accepted gate1 gate2");
}

static void test_shard_refusals(void)
{
    write_project();
    run_shell("for k in 1 2 3; do loopjury scan --no-mlm --shard $k/3 -o $k src; done; loopjury scan "
              "--no-mlm --whole-program --shard 3/3 -o other src;"
              "sed 's/\"race\"/\"safe\"/' 3 >changed; loopjury scan --no-mlm --format json -o report src");
    assert_run("merge 1 3", 2, "1 of the 3 shards is missing: 2");
    assert_run("merge 1 2 3 2", 2, "2: shard 2 of 3 is given twice");
    assert_run("merge 1 2 other", 2, "other: it is of another run than 1");
    assert_run("merge 1 2 changed", 2, "changed: the shard is damaged");
    assert_run("merge report", 2, "report: not a shard");
    assert_run("merge -o 1 1 2 3", 2, "would overwrite");
    assert_run("scan --shard 4/3 src", 2, "K from 1 to N");
    assert_run("check --shard 1/3 --fix src", 2, "goes with none");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/scale/any-number-of-jobs", test_any_number_of_jobs);
    tests_add("/scale/cache-keys", test_cache_keys);
    tests_add("/scale/cache-survives", test_cache_survives);
    tests_add("/scale/shards-make-one-run", test_shards_make_one_run);
    tests_add("/scale/shard-refusals", test_shard_refusals);
    return g_test_run();
}
