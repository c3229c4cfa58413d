/* The directives that test `check`. Each must be valid OpenMP, whichever tokens it takes, so a clause comes
 * with the code that needs it. Each clause is one word, and names one variable.
 *
 * What comes from private copies and protected variables is added to `r`, which nothing overwrites, so a
 * wrong value shows in the result. No barrier depends on data that a thread writes. */
#include "bench/oracle/grammar.h"
#include "bench/oracle/shapes.h"

#define ORPHAN "@STATIC void @NAME_orphan(" PARAMETERS ")"
#define PART "@STATIC void @NAME_part(" PARAMETERS ", int i)"

static const Rule rules[] = {
    {"program", 30, "\nunsigned @NAME<function><construct><ending>return 0;\n}\n"},
    {"program", 2,
     "\nstatic unsigned @NAME_callee<function><construct><ending>return 0;\n}\n"
     "unsigned @NAME<parameters>\n{\n"
     "return @NAME_callee(n, m, k, [|a + C|b + C|p|], [|b + C|a + C + 1|q|], r, rows, span);\n}\n"},
    {"program", 3,
     "\nstatic void @NAME_orphan<parameters>\n{\n<orphans>}\nunsigned @NAME<function><parallel><block>"
     "<plain phase>@NAME_orphan(n, m, k, p, q, r, rows, span);\n<plain phase>}\nreturn 0;\n}\n"},
    {"program", 3,
     "\n" ORPHAN ";\nunsigned @NAME<function>#pragma omp parallel<block><plain phase>@NAME_orphan(" ARGUMENTS
     ");\n<plain phase>}\nreturn 0;\n}\n@AWAY\n" ORPHAN "\n{\n" OUT_OF_RANGE "return;\n<orphans>}\n@BACK\n"},
    {"program", 2,
     "\n" PART
     ";\nunsigned @NAME<function>#pragma omp parallel for<team><schedule><loop>@NAME_part(" ARGUMENTS
     ", [|i|i|i / 2|]);\n<extra>}\nreturn 0;\n}\n@AWAY\n" PART "\n{\n<part>}\n@BACK\n"},
    {"part", 2, "<statement><extra>"},
    {"part", 2, "<protected><extra>"},
    {"part", 1, "<shape>"},
    {"parameters", 1, "(" PARAMETERS ")"},
    {"function", 1,
     "<parameters>\n{\n" GUARD
     "@LOCAL unsigned t = (unsigned)key[0];\n@LOCAL unsigned s = 2;\n@LOCAL unsigned u = 3;\n"
     "@LOCAL unsigned w[4] = {1, 2, 3, 4};\n@LOCAL unsigned v[m + 1]; memset(v, 0, sizeof v);\n"
     "@LOCAL struct pair both = {5, 6};\n@LOCAL unsigned *to = <target>;\n@LOCAL unsigned *view = <view>;\n"
     "@LOCAL int j = 0;\n@LOCAL int counter = 0;\n@LOCAL int at = 0;\n@LOCAL double real = 2;\n"},
    {"target", 2, "&s"},
    {"target", 1, "&total"},
    {"target", 1, "p"},
    {"view", 1, "b + C + 1"},
    {"view", 1, "p + 1"},
    {"ending", 1, ""},
    {"ending", 2, "<dropping>r[20] += t;\n"},

    {"construct", 20, "#pragma omp parallel for<team><schedule><work><results>"},
    {"construct", 7, "#pragma omp parallel for<team><schedule><lone work>"},
    {"construct", 5, "#pragma omp simd<lanes><lane work>"},
    {"construct", 2,
     "#pragma omp parallel for simd[||| num_threads(1)| num_threads(3)| if(parallel:k>0)|][|| "
     "schedule(static)|]<lanes><lane work>"},
    {"construct", 12, "<parallel><block><phase><phase>}\n<results>"},
    {"construct", 3, "<parallel><block><phase><plain phase><phase>}\n<results>"},
    {"construct", 2,
     "<parallel><block>for (int round = 0; round < [|2|m|]; round++) {\n<phase><plain phase>}\n}\n"
     "<results>"},
    {"construct", 6, "<whole region>"},
    {"construct", 1, "#pragma omp parallel sections<team>\n<sections>"},
    {"construct", 2, "int map[16] = {0};\n<filling><parallel for><loop><use of map>}\n"},
    {"construct", 2, "int map[16] = {0};\n<cutting><parallel for><loop><use of cuts>}\n"},
    {"construct", 1,
     "int map[16] = {0}, count = 0;\n<listing><parallel for>\n"
     "for (int i = 0; i [|<|<|<=|] count; i++) { @ITERATION\n<use of map>}\n"},
    {"construct", 1,
     "int map[16] = {0};\n<parallel><block>#pragma omp [|single|single|single nowait|]\n{\n<filling>}\n"
     "<for><loop><use of map>}\n}\n"},
    {"construct", 1, "<parallel for>\n<flat header> @ITERATION\n<flat statement>}\n"},
    {"construct", 2, "<scratch region>"},
    SHAPE_RULES,
    {"parallel for", 1, "#pragma omp parallel for<team><schedule>"},
    {"results", 1, "r[23] += s + (unsigned)(int)real;\n"},

    /* <block> and <loop> end a directive, and open what it applies to. */
    {"parallel", 1, "#pragma omp parallel<team>"},
    {"for", 1, "#pragma omp for<wait><schedule>"},
    {"block", 1, "\n{ @START\n"},
    {"loop", 1, "\n<header> @ITERATION\n"},
    {"team", 12, ""},
    {"team", 2, " num_threads([|1|2|4|m+1|])"},
    {"team", 1, " if([|0|1|n>1|k>0|n<2|])"},
    {"team", 1, " default(shared)"},
    {"schedule", 5, " @ANY"},
    {"schedule", 3, " schedule(static[|||,1|,2|,4|])"},
    {"schedule", 2, " schedule([|dynamic|dynamic,2|monotonic:dynamic|guided|guided,2|runtime|static,m+1|])"},
    {"wait", 1, "[||| nowait|]"},
    {"lanes", 3, ""},
    {"lanes", 3, " safelen([|1|2|3|4|])"},
    {"lanes", 1, " [|simdlen(2)|if(simd:0)|if(simd:k>0)|]"},

    {"header", 16, "for (int i = [|0|0|1|]; i [|<|<|<=|] [|n|n|8|]; [|i++|i++|i++|i += 2|]) {"},
    {"header", 2, "for (int i = [|n|9|]; i [|>|>=|] [|0|1|]; [|i--|i -= 3|]) {"},
    {"header", 3,
     "for ([|unsigned char|signed char|short|unsigned|long|size_t|] i = [|0|1|m|]; i [|<|<=|] "
     "[|n|7|(long)n|]; [|i++|i += 3|]) {"},
    {"header", 1, "for (int i = 0; i [|<|!=|] n; [|i++|++i|i += 1|]) {"},
    {"header", 1, "for (int i = 0; [|i < n|n > i|]; [|i += m + 1|i = i + 2|i -= -1|]) {"},
    {"header", 1,
     "for (unsigned *c = a + [|C|C + 1|]; c [|<|<=|] a + C + n; [|c++|c += 2|]) { int i = (int)(c - a) - C;"},
    {"header", 1, "for (int i = 0; i < length_of(n); i++) {"},
    {"header", 1, "<wide header>"},
    {"wide header", 1,
     "for ([|unsigned|int|unsigned char|long|] i = 0; i < [|(long)k|k + 3L|n - m * 0x100000000|]; i++) {"},
    {"wide header", 1,
     "for ([|int|long|] c = [|-2000000000|0|]; c < [|1|2000000000|]; c += 1000000000) { int i = (int)(c / "
     "1000000000) + 2;"},
    {"wide header", 1,
     "for ([|signed char|short|] c = [|-100|0|]; c < [|1|100|]; c += [|25|50|]) { int i = c / 25 + 4;"},

    /* What follows `for`, in a region or not. */
    {"work", 10, "<plain work>"},
    {"work", 5, "<copy of t><loop><use of t><extra>}\n"},
    {"work", 5, "<reduction>"},
    {"work", 2, "[| private(w)| private(w)| firstprivate(w)||]<loop><use of w><extra>}\n"},
    {"work", 1,
     "[| private(v)| firstprivate(v)||]<loop>for (int l = 0; l [|<=|<=|<|] m; l++) v[l] = <fixed>;\n"
     "r[i] += v[[|0|m|]];\n}\n"},
    {"work", 1, "[| private(both)| firstprivate(both)||]<loop>both.[|x|y|] = <fixed>;\nr[i] += both.x;\n}\n"},
    {"work", 2,
     "[| private(j)| private(j)| firstprivate(j)||]<loop>"
     "for (j = 0; j < [|m|3|]; j++) <nested cell> += <fixed>;\n}\n"},
    {"work", 1,
     "[| reduction(+:bins)| reduction(+:bins)| reduction(^:bins)||]<loop>"
     "bins[[|key[C + i]|i|] & 7] [|+=|+=|^=|] <datum>;\n<extra>}\n"},
    {"plain work", 8, "<loop><statement>}\n"},
    {"plain work", 3, "<loop><statement><statement>}\n"},
    {"plain work", 6, "<loop><shape>}\n"},
    {"plain work", 4, "<loop><protected><extra>}\n"},
    {"plain work", 2, "<loop><protected><protected>}\n"},
    {"plain work", 2,
     " ordered<loop><extra>#pragma omp [|ordered|ordered|critical|]\n{\n<in order>}\n<extra>}\n"},
    {"plain work", 2,
     " collapse([|2|2|1|])\nfor (int i = 0; i < [|n|3|]; i++)\n"
     "for (int l = [|0|1|]; l < [|m|4|]; l++) { @ITERATION\n"
     "<collapsed cell> [|=|+=|] [|<fixed>|<collapsed cell> + 1|];\n}\n"},
    /* The compilers give these a barrier that OpenMP does not promise, or they need code around them. */
    {"lone work", 3, " firstprivate(t) lastprivate(t)<loop><use of t><extra>}\n<ending>"},
    {"lone work", 4,
     "[| linear(at:1)| linear(at:2)| linear(at:m)| firstprivate(at)||]<loop><use of at><extra>}\n"
     "<reading of at>"},
    {"lone work", 2,
     "[| lastprivate(counter)| private(counter)||]\n"
     "for (counter = [|0|1|]; counter < [|n|8|]; [|counter++|counter += 3|]) { int i = counter; @ITERATION\n"
     "<statement>}\nr[21] += (unsigned)[|counter|counter|m|];\n"},
    /* Clang 19 does not privatise a section of an array at file scope. */
    {"lone work", 1,
     "[| reduction(+:w[0:4])| reduction(+:w[:4])| reduction(^:w[0:4])|]<loop>"
     "w[[|key[C + i]|i|] & 3] [|+=|+=|^=|] <datum>;\n}\nr[21] += w[0] + 3 * w[1] + 5 * w[2] + 7 * w[3];\n"},
    {"reading of at", 1, "<dropping>r[21] += (unsigned)at;\n"},
    {"extra", 3, ""},
    {"extra", 1, "<statement>"},

    {"copy of t", 1, "[| private(t)| private(t)| lastprivate(t)| lastprivate(t)| firstprivate(t)||]"},
    {"use of t", 4, "t = <fixed>;\nr[i] += t;\n"},
    {"use of t", 2, "<dropping>r[i] += t;\n<setting of t>"},
    {"use of t", 2, "<setting of t><reading of t>"},
    {"use of t", 1, "if (<test>) t = <fixed>; else [|t|t|r[i]|] += 2;\nr[i] += t;\n"},
    {"use of t", 1, "{ unsigned *cell = &t; *cell = <fixed>; r[i] += [|t|*cell|]; }\n"},
    {"setting of t", 1, "<dropping>[||if (<test>) |]t = <fixed>;\n"},
    {"reading of t", 1, "<dropping>[||if (<test>) |]r[i] += t;\n"},
    {"use of w", 2,
     "for (int l = [|0|0|1|]; l < [|4|4|3|m|]; l++) w[l] = <fixed>;\nr[i] += w[[|0|3|i & 3|]];\n"},
    {"use of w", 1,
     "[|fill(w, 4, 7)|fill(w, m, 7)|memset(w, 0, sizeof w)|memset(w, 0, 8)|];\nr[i] += w[[|0|3|]];\n"},
    {"use of w", 1, "r[i] += w[i & 3];\n"},
    {"use of at", 1, "r[30 + at] += <fixed> + 1;\n[|at++|at++|at += 2|at += m|if (i & 1) at++|];\n"},
    {"reduction", 5, " reduction([|+|+|+|-|*|^|max|]:s)<loop><sum><extra>}\n"},
    {"reduction", 2, " reduction([|*|^|&|]:s)<loop>s [|*=|^=|&=|] <datum> + 1;\n}\n"},
    {"reduction", 2, " reduction([|max|max|min|+|]:s)<loop><extreme><extra>}\n"},
    {"reduction", 1, " reduction([|&&|+|]:s)<loop>s = s && <test>;\n}\n"},
    {"reduction", 1,
     "[| reduction(+:real)| reduction(+:real)| reduction(max:real)||]<loop>real [|+=|-=|] <datum> & 15;\n"
     "}\n"},
    {"reduction", 1, "[| private(s)| firstprivate(s)||]<loop><sum>}\n"},
    {"sum", 6, "[||if (<test>) |]s [|+=|+=|-=|] <datum>;\n"},
    {"sum", 2, "s = [|s +|s +|s * 3 +|s / 2 +|7 - s +|] <datum>;\n"},
    {"sum", 1, "add([|&s|&s|to|], <datum>);\n"},
    {"sum", 1, "s += <datum>;\nr[i] += [|s|1|];\n"},
    {"extreme", 1,
     "{ unsigned x = <datum>; [|if (x > s) s = x|if (x < s) s = x|s = larger(s, x)|s = s < x ? s : x|]; }\n"},

    /* A simd body has no call and no loop. */
    {"lane work", 6, "<loop><lane statement>@DONE }\n"},
    {"lane work", 4, "<loop><lane statement><lane statement>@DONE }\n"},
    {"lane work", 2, "[| private(t)| lastprivate(t)||]<loop><use of t>@DONE }\n<ending>"},
    {"lane work", 2,
     "[| reduction(+:s)| reduction(+:s)| reduction(*:s)||]<loop>s [|+=|+=|*=|= s * 3 +|] <datum>;\n"
     "@DONE }\n<results>"},
    {"lane work", 1, "[| linear(at:1)| linear(at:2)||]<loop><use of at>@DONE }\n<reading of at>"},
    {"lane statement", 1,
     "<dropping>[||||if (<test>) |]<lane cell> [|=|+=|] [|<lane cell>|<lane cell>|<fixed>|] + 1;\n"},
    {"lane cell", 6, "[|a|a|b|][C + i[||| + 1| - 1| - 2| - 3| + 4| + k|]]"},
    {"lane cell", 1, "<cell>"},

    /* The parts of a region. */
    {"phase", 12, "<plain phase>"},
    {"phase", 4, "<dropping>{\n<for><work>}\n"},
    {"phase", 1, "<dropping>{\n#pragma omp [|single|single nowait|master|]\nr[22] += [|t|s|];\n}\n"},
    {"phase", 1,
     "<dropping>{\n#pragma omp for simd<wait>[|| schedule(static)|]<lanes><loop><lane statement>@DONE }\n"
     "}\n"},
    {"plain phase", 8, "<dropping>{\n#pragma omp for<wait><phase schedule><loop><step>}\n}\n"},
    {"plain phase", 3, "<dropping>{\n<for><plain work>}\n"},
    {"plain phase", 4,
     "<dropping>{\n#pragma omp [|single|single|single nowait|master|masked|]\n{\n<serial>}\n<barrier>}\n"},
    {"plain phase", 1, "<dropping>{\n#pragma omp sections<wait>\n<sections>}\n"},
    {"plain phase", 1, "<dropping>{ @TEAM int i = [|0|omp_get_thread_num() % 4|];\n<protected><barrier>}\n"},
    {"plain phase", 1,
     "<dropping>{ @TEAM\nif (omp_get_thread_num() [|==|==|<=|] [|0|1|]) {\n<serial>}\n<barrier>}\n"},
    {"plain phase", 3,
     "<dropping>{ @TEAM int me = omp_get_thread_num(), all = omp_get_num_threads();\n<slice><barrier>}\n"},
    {"phase schedule", 1,
     "[| @ANY| schedule(static)| schedule(static)| schedule(static,2)| schedule(dynamic)|]"},
    {"step", 3, "[|a|b|][C + i] [|=|+=|] [|a|b|key|][C + i[|||| + 1| - 1|]] + [|1|1|gain|];\n"},
    {"step", 1, "<statement>"},
    {"barrier", 2, ""},
    {"barrier", 3, "<dropping>{\n#pragma omp barrier\n}\n"},
    {"barrier", 1, "<dropping>if (<input>) {\n#pragma omp barrier\n}\n"},
    {"serial", 3, "<dropping>[|gain|gain|a[C + 1]|b[C]|] [|=|+=|] [|7|gain + 1|a[C]|b[C + 2]|];\n"},
    {"serial", 1, "<dropping>for (int i = 0; i < [|n|2|]; i++) {\n<statement>}\n"},
    {"serial", 1, "<dropping>{ int i = [|0|1|];\n<protected>}\n"},
    {"sections", 1, "{\n#pragma omp section\n{\n<serial>}\n#pragma omp section\n{\n<serial>}\n}\n"},
    {"slice", 2, "[|a|b|][C + [|me|me|me / 2|2 * me|]] += [|a|b|key|][C + [|me|me|me + 1|0|]];\n"},
    {"slice", 2, "for (int i = me; i < n; i += [|all|all|2|]) {\n<step>}\n"},
    {"slice", 1, "for (int i = me * n / all; i [|<|<|<=|] (me + 1) * n / all; i++) {\n<step>}\n"},
    {"slice", 1,
     "int size = [|(n + all - 1) / all|n / all|m|];\n"
     "for (int i = me * size; i [|<|<|<=|] me * size + size && i < n; i++) {\n<step>}\n"},
    {"slice", 2, "int parts = [|all|all|2|];\n<partition>"},
    {"orphans", 2, "<plain phase>"},
    {"orphans", 1, "[|unsigned|unsigned|static unsigned|] x;\n<for><loop>x = <fixed>;\nr[i] += x;\n}\n"},

    /* Regions whose clauses and parts belong together. */
    {"whole region", 3,
     "<parallel><block>unsigned own = [|0|0|0|1|];\n<for><loop>own [|+=|+=|^=|] <datum>;\n}\n<merge>}\n"},
    {"whole region", 1,
     "<parallel><block>unsigned own = 0;\n<for><loop>own = larger(own, <datum>);\n}\n"
     "#pragma omp critical\n[|if (own > total) total = own|total += own|];\n}\n"},
    {"whole region", 2,
     "<parallel>[| reduction(+:s)| reduction(+:s)| reduction(*:s)| firstprivate(s)|]<block><for><loop>"
     "<sum>}\n<plain phase>}\n<results>"},
    {"whole region", 3,
     "<parallel>[| private(u)| private(u)| firstprivate(u)|]<block><setting of u><for><loop>"
     "[|||u = <fixed>;|]\nr[i] += u;\n}\n}\n"},
    {"whole region", 2,
     "unsigned slots[64] = {0};\n<parallel><block>int me = omp_get_thread_num();\n<for><loop>"
     "slots[[|me|me|me / 2|0|]] += <fixed>;\n}\n}\nfor (int l = 0; l < 64; l++) r[20] += slots[l];\n"},
    {"scratch region", 2, "<parallel><block>unsigned *mine = <buffer>;\n<for><loop><use of buffer>}\n}\n"},
    {"scratch region", 1, "<parallel for><loop>unsigned *mine = <buffer>;\n<use of buffer>}\n"},
    {"scratch region", 1,
     "unsigned pool[4 * WORKERS + BUFFER] = {0};\n<parallel><block>"
     "unsigned *mine = pool + omp_get_thread_num() * [|4|4|3|m|];\n<for><loop><use of buffer>}\n}\n"},
    {"buffer", 1, "work[[|omp_get_thread_num()|omp_get_thread_num()|omp_get_thread_num() / 2|0|]].data"},
    {"use of buffer", 2,
     "for (int l = [|0|0|1|]; l < [|4|4|m|]; l++) mine[l] = <datum> + l;\nr[i] += mine[[|0|3|i & 3|]];\n"},
    {"use of buffer", 1, "fill(mine, [|4|4|2|], <datum>);\nr[i] += sum(mine, [|2|4|]);\n"},
    {"merge", 1, "#pragma omp [|atomic|critical|single|]\ntotal [|+=|+=|^=|] own;\n"},
    {"setting of u", 2, "[|u = gain;|u = 5;||]\n"},
    {"setting of u", 1, "u = 4;\n#pragma omp [|master|single nowait|critical|]\nu = gain + 5;\n"},
    {"setting of u", 2, "#pragma omp single[|| copyprivate(u)| copyprivate(u)|]\nu = gain + 5;\n"},

    /* Updates of `total` and `bins`, more or less under mutual exclusion. */
    {"protected", 4, "<dropping>{\n#pragma omp critical[|||(one)|(two)|]\n{\n<update>}\n}\n"},
    {"protected", 4, "<dropping>{\n#pragma omp atomic\n<tally> [|+=|+=|+=|-=|^=|*=|] <fixed> + 1;\n}\n"},
    {"protected", 1, "<dropping>add_atomically(&<tally>, <fixed> + 1);\n"},
    {"protected", 1,
     "<dropping>{ unsigned x;\n#pragma omp atomic [|capture|capture|capture seq_cst|]\nx = total++;\n"
     "r[[|i|i|30 + (x & 7)|]] += [|x|1|];\n}\n"},
    {"protected", 1,
     "<dropping>{ unsigned x;\n#pragma omp atomic read\nx = [|total|gain|];\nr[i] += x;\n}\n"},
    {"protected", 1, "<dropping>if (<test>) {\n#pragma omp atomic write\nlongs[0] = [|1|1|i|];\n}\n"},
    {"protected", 3,
     "<dropping>{ int l = [|0|0|1|i & 7|key[C + i] & 7|];\nomp_set_lock(&locks[l]);\n"
     "[|<update>|bins[l] += 1;|]\nomp_unset_lock(&locks[l]);\n}\n"},
    {"protected", 1, "<dropping>[|total += 1|r[i] += total|];\n"},
    {"tally", 1, "[|total|total|total|bins[0]|bins[key[C + i] & 7]|]"},
    {"update", 4, "<tally> [|+=|+=|^=|] <fixed> + 1;\n"},
    {"update", 1, "total = [|total * 3 + <fixed>|larger(total, <fixed>)|];\n"},
    {"update", 1, "r[i] += total; total += 1;\n"},
    {"in order", 1, "<update>"},
    {"in order", 1, "a[C + i] = a[C + i - 1] * 3 + <fixed>;\nr[i] += a[C + i];\n"},

    {"statement", 10, "<dropping><cell> [|=|+=|] <value>;\n"},
    {"statement", 2, "<dropping>if (<test>) <cell> [|=|+=|] <value>;\n"},
    {"statement", 1, "<dropping>put([|a + C|p|], (int)(<index>), <value>);\n"},
    {"statement", 1, "<dropping>fill([|a + C|p|] + i * [|2|m|], [|2|m|], <value>);\n"},
    {"statement", 1, "<dropping>for (int l = 0; l [|<|<|<=|] m; l++) <collapsed cell> += <fixed>;\n"},
    {"statement", 1, "<dropping>pairs[C + <index>] = pairs[C + <index>];\n"},
    {"cell", 14, "[|a|a|b|][C + <index>]"},
    {"cell", 3, "[|p|q|span->data|][(int)(<index>)]"},
    {"cell", 1, "pairs[C + <index>].[|x|y|]"},
    {"cell", 1, "flags[C + <index>].[|low|high|apart|]"},
    {"cell", 1, "mixed.[|words|bytes|][C + <index>]"},
    {"cell", 1, "((unsigned char *)a)[4 * C + 4 * i + [|0|3|4|]]"},
    {"cell", 1, "[|rows[i][0]|rows[i / 2][i & 1]|grid[8 + i][8]|]"},
    {"nested cell", 1, "[|a[C + i * 4 + j]|view[(int)i * m + j]|grid[8 + i][8 + j]|a[C + i + j]|]"},
    {"collapsed cell", 1,
     "[|grid[8 + i][8 + l]|grid[8 + i][8 + l]|grid[8 + i][7 + l]|grid[7 + i][8 + l]|a[C + i * m + l]|a[C + i "
     "* 4 + l]|a[C + i]|]"},
    {"index", 20, "i"},
    {"index", 4, "i [|+|-|] [|1|2|11|k|]"},
    {"index", 2, "2 * i + [|0|1|2|]"},
    {"index", 1, "[|n|9|] - i"},
    {"index", 1, "[|0|m|i * m|]"},
    {"index", 1, "(i [|/|%|&|^|] [|2|3|])"},
    {"index", 1, "([|unsigned|signed|] char)(i * [|20|64|])"},
    {"index", 1, "[|order[|folded[|key[C + |]i]"},
    {"value", 3, "<fixed>"},
    {"value", 3, "(unsigned)<cell> + 1"},
    {"value", 1, "[|gain|scaled(1)|]"},
    /* Reductions take input: a wrong operator is an error even where constants hide it. */
    {"datum", 1, "(unsigned)key[C + i[|| + 1|]]"},
    {"fixed", 1, "[|(unsigned)key[C + i]|(unsigned)key[C + i]|(unsigned)key[C + i + 1]|(unsigned)i|]"},
    {"test", 2, "i [|<|>|==|!=|] [|1|2|5|]"},
    {"test", 1, "i % 2 == [|0|1|]"},
    {"test", 2, "key[C + i] [|>|<|] [|2|5|]"},
    {"test", 1, "<input>"},
    {"input", 1, "[|n|m|k|] [|>|==|<=|] [|1|2|]"},
};

const Grammar directive_grammar = {rules, G_N_ELEMENTS(rules), "program"};
