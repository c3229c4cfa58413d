/* Each value that is written is a new one, and each that is read goes into the result. So a stale read shows.
 */
#include "bench/tasks/grammar.h"

#define READ(place) "r = r * 31 + " place ";\n"
#define WRITE(place) place " = r = r * 7 + 1;\n"

static const Rule rules[] = {
    {"program", 1,
     "static unsigned @a[8], @b[8], @x;\n" MAIN
     "unsigned r = 1, *p = @b;\nfor (int i = 0; i < 8; i++) {\n" WRITE("@a[i]")
         WRITE("p[i]") "}\n" WRITE("@x") "<steps><last>return (int)(r >> 1);\n}\n"},
    {"last", 1, "[|<host>|for (int i = 0; i < 8; i++)\nr = r * 31 + @a[i] + 3 * p[i];\n|]"},
    {"steps", 3, "<step>"},
    {"steps", 3, "<step><step>"},
    {"step", 4, "<target>"},
    {"step", 1, "<host>"},
    {"step", 4, "#pragma omp target data map(<way>: <keep><data><kept>)\n{\n<inside>}\n"},
    {"step", 3,
     "#pragma omp target enter data map([|to|to|alloc|]: <keep><data><kept>)\n<inside>#pragma omp target "
     "exit data map([|from|from|from|release|delete|]: <again>)\n"},
    {"step", 1,
     "#pragma omp target enter data map(to: <keep><data><kept>)\n#pragma omp target enter data "
     "map([|to|alloc|]: <again>)\n<target>#pragma omp target exit data map(from: "
     "<again>)\n[|<host>||]#pragma omp target exit data map([|from|release|]: <again>)\n"},
    {"inside", 3, "<target>"},
    {"inside", 3, "<target><update><host><update><target>"},
    {"inside", 2, "for (int t = 0; t < [|2|n|]; t++) {\n<target><update><host><update>}\n"},
    {"inside", 1, "if (n > 2) {\n<host><update>}\n<target>"},
    {"update", 1,
     "[||#pragma omp target update to(<again>)\n|#pragma omp target update from(<again>)\n|#pragma omp "
     "target update from(@a[0:2])\n|]"},
    {"data", 1, "[|@a|@a|@a[0:8]|p[0:8]|@x|@a, p[0:8]|]"},
    {"way", 1, "[|tofrom|tofrom|tofrom|to|from|alloc|always, tofrom|]"},
    {"target", 3,
     "#pragma omp target map(tofrom: r)[||| map(<way>: @a)| map(<way>: @a[0:8])|]\n{\n<on a>}\n"},
    {"target", 2, "#pragma omp target map(tofrom: r) map(<way>: p[0:[|8|8|n|]])\n{\n<on p>}\n"},
    {"target", 1,
     "#pragma omp target map(tofrom: r)[|| map(<way>: @x)| map(<way>: @x)| defaultmap(tofrom: "
     "scalar)|]\n{\n<on x>}\n"},
    {"target", 1,
     "#pragma omp target teams distribute parallel for num_teams(1) thread_limit(2) map(<way>: @a)\nfor (int "
     "i = 0; i < [|8|8|n|]; i++)\n@a[i] = r * 5 + (unsigned)i + 1;\nr += 1000;\n"},
    {"host", 1, "[|<on a>|<on a>|<on p>|<on x>|]"},
    {"on a", 1,
     "for (int i = 0; i < [|8|8|n|2|]; i++) {\n[|" READ("@a[i]") "|" WRITE("@a[i]") "|" READ("@a[i]")
         WRITE("@a[i]") "|" WRITE("@a[i]") READ("@a[7 - i]") "|]}\n"},
    {"on p", 1,
     "for (int i = 0; i < n; i++) {\n[|" READ("p[i]") "|" WRITE("p[i]") "|" READ("p[i]")
         WRITE("p[i]") "|]}\n"},
    {"on x", 1, "[|" READ("@x") "|" WRITE("@x") "|]"},
};

const Grammar device_grammar = {rules, G_N_ELEMENTS(rules), "program"};
