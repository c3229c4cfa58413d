/* The loops that test `scan`. */
#include "bench/oracle/grammar.h"

const char loop_prelude[] =
    "#include <stdlib.h>\n#include <string.h>\n#include \"data.h\"\n"
    "static const int order[14] = {3, 9, 0, 12, 5, 1, 7, 13, 2, 10, 4, 8, 11, 6};\n"
    "static const int folded[14] = {3, 9, 0, 12, 5, 9, 7, 13, 2, 10, 4, 3, 11, 6};\n"
    "static unsigned larger(unsigned u, unsigned v) { if (u > v) return u; return v; }\n"
    "static unsigned bits(unsigned v) { return v ? (v & 1) + bits(v >> 1) : 0; }\n"
    "static unsigned scaled(unsigned v) { return v * gain + 1; }\n"
    "static unsigned counted(unsigned v) { static unsigned calls; calls++; return v; }\n"
    "static void put(unsigned *to, int at, unsigned v) { to[at] = v; }\n"
    "static void add(unsigned *to, unsigned v) { *to += v; }\n"
    "static void fill(unsigned *to, int count, unsigned v) { while (count-- > 0) *to++ = v; }\n"
    "static unsigned sum(const unsigned *from, int count) { return count > 0 ? *from + sum(from + 1, count - "
    "1) : 0; }\n"
    "static void spread(unsigned *to, int count, int step) { if (count > 0) { spread(to + step, count - 1, "
    "step); *to += 1; } }\n"
    "static void mark(unsigned *to, int count) { if (count > 0) { to[0] = 1; mark(to + 1, count - 1); } }\n"
    "static unsigned first_of(struct pair both) { return both.x; }\n";

static const Rule rules[] = {
    {"program", 4, "unsigned @NAME(" PARAMETERS ")\n<function>"},
    {"program", 1,
     "static unsigned @NAME_callee(" PARAMETERS ")\n<function>"
     "unsigned @NAME(" PARAMETERS ")\n{\nreturn @NAME_callee([|n|n|6|1|], m, [|k|0|1|], [|a + C|b + C|p|], "
     "[|b + C|a + C + 1|a + C|q|], r, rows, span);\n}\n"},
    {"function", 1,
     "{\n" GUARD "unsigned kept = 0;\nint i = 0;\n"
     "@LOCAL unsigned t = 1;\n@LOCAL unsigned s = 2;\n@LOCAL unsigned w[4] = {1, 2, 3, 4};\n"
     "unsigned *own = allocate() + C;\n@LOCAL unsigned *view = p;\n@LOCAL unsigned *walk = r;\n"
     "@LOCAL unsigned *to = &total;\n@LOCAL int j = 0;\n@LOCAL int l = 0;\n@LOCAL int at = 0;\n"
     "@LOCAL int found = 0;\n@LOCAL double real = 0;\n@LOCAL struct pair both = {5, 6};\n@WATCH\n"
     "<setup><setup><rounds><ending><ending>return kept;\n}\n"},
    {"setup", 6, ""},
    {"setup", 2, "<dropping>view = [|a + C|b + C|own|q|p + 1|r + 1|r|span->data|];\n"},
    {"setup", 1, "<dropping>if (<input>) view = [|a + C|own|q|];\n"},
    {"setup", 1, "<dropping>if (k [|!=|<|>|] [|0|1|]) return 1;\n"},
    {"setup", 1, "<dropping>to = [|&t|&s|&gain|a + C|p|];\n"},
    {"setup", 1, "<dropping>[|found|j|k|at|] = [|0|1|2|];\n"},
    {"input", 1, "[|n|m|k|] [|>|==|<=|] [|0|1|2|]"},
    {"rounds", 5, "<loop>"},
    {"rounds", 1, "for (int round = 0; round < 2; round++) {\nwalk = r; at = 0;\n<ending><loop><setup>}\n"},
    {"ending", 2, ""},
    {"ending", 3,
     "<dropping>kept = kept * 31 + [|t|s|s|w[0] + w[3]|at|found|j|both.x|(unsigned)real|own[1]|*walk|];\n"},
    {"loop", 30, "@BEFORE\n<header> { @ITERATION\n<body>}\n@AFTER\n"},
    {"loop", 1,
     "@BEFORE\nfor ([|unsigned|size_t|] i = [|0|1|m|]; i [|<|<=|] [|n|9|]; [|i++|i += 2|i += 3|]) { "
     "@ITERATION\n"
     "a[C + <wrapping>] = [|a|b|][C + <wrapping>] + 1;\n}\n@AFTER\n"},
    {"wrapping", 1,
     "[|i|i - 1|i + k|i * m|(i - 1) % 5|(i - 2) / 0x40000000u % 4|i * 0x80000000u % 7|(unsigned char)(i - "
     "3)|]"},
    {"header", 8, "for ([|int i|i|] = [|0|0|1|]; i [|<|<|<=|] [|n|n|8|]; [|i++|i++|i += 2|])"},
    {"header", 1, "for (int i = [|n|9|]; i [|>|>=|] [|0|1|]; [|i--|i -= 3|])"},
    {"header", 1, "for ([|unsigned char|short|long|] i = [|0|m|]; i < [|n|2|7|]; i++)"},
    {"header", 1, "for (int i = 0; i < n; i += m + 1)"},
    {"body", 3, "<top>"},
    {"body", 3, "<top><top>"},
    {"body", 1, "<top><top><top>"},
    {"top", 14, "<statement>"},
    {"top", 5, "<dropping><inner loop>"},
    {"top", 4, "<dropping><idiom>"},

    {"inner loop", 6, "for (j = [|0|0|1|]; j [|<|<|<=|] [|m|m|3|i|]; j++) {\n<enter><inner body><leave>}\n"},
    {"inner loop", 1, "for (j = m; j > 0; j--) {\n<enter><inner body><leave>}\n"},
    {"inner loop", 1, "for (j = 0; j < 4; j++) {\n<enter>if (<test>) break;\n<inner body><leave>}\n"},
    {"inner loop", 1, "{ j = [|0|1|]; while (j < m) {\n<enter><plain><leave>j++; } }\n"},
    {"inner loop", 1, "{ j = 0; do {\n<enter><plain><leave>} while (++j < m); }\n"},
    {"inner body", 2, "<statement>"},
    {"inner body", 1, "<statement><statement>"},

    {"idiom", 3,
     "{ for (l = [|0|0|1|]; l < [|4|4|3|m|]; l++) w[l] = <value>;\n<cell> = w[[|0|1|3|i & 3|]] + w[2]; }\n"},
    {"idiom", 1,
     "{ w[0] = <value>; for (l = 1; l < 4; l++) w[l] = w[l - [|1|1|0|]] + 1;\n<cell> = w[3]; }\n"},
    {"idiom", 1, "{ memset(w, 0, [|sizeof w|8|]); w[i & 3]++; <cell> = w[[|1|3|]]; }\n"},
    {"idiom", 1, "{ fill(w, [|4|2|m|], <value>); <cell> = w[[|0|3|]]; }\n"},
    {"idiom", 3, "{ t = <value>; <cell> = t + 1; }\n"},
    {"idiom", 1, "{ if (<test>) t = 1; else [|t|s|] = 2; <cell> = t; }\n"},
    {"idiom", 1, "{ both.[|x|y|] = <value>; <cell> = [|both.x|first_of(both)|]; }\n"},
    {"idiom", 1, "{ unsigned *cell = [|&t|&t|to|&<array><index>]|]; *cell = <value>; <cell> = t; }\n"},
    {"idiom", 2, "{ a[C + at] = <value>; [|at++|at += 2|at += m|at--|if (i & 1) at++|]; }\n"},
    {"idiom", 1, "{ *walk = <value>; walk += [|1|2|m|]; }\n"},
    {"idiom", 1, "for (l = 0; l < [|2|m|]; l++) { t = [|i|walk[1]|b[C + l]|]; *walk++ = t; }\n"},
    {"idiom", 2,
     "for (j = 0; j < m; j++) for (l = 0; l [|<|<|<=|] 2; l++) <array>(i * m + j) * 2 + l] [|=|+=|] "
     "<value>;\n"},
    {"idiom", 1, "for (l = key[C + i] & 3; l < (key[C + i + 1] & 7); l++) <cell> += b[C + key[C + l]];\n"},
    {"idiom", 1,
     "{ unsigned *row = [|p|own|view|] + i * [|m|2|]; row[[|0|1|]] = <value>; row[[|0|1|2|]] += 1; }\n"},
    {"idiom", 1, "{ unsigned *row = rows[<small>]; row[<small>] = rows[<small>][<small>] + 1; }\n"},
    {"idiom", 1, "mark([|a + C|own|p|] + i * [|2|4|m|], [|2|3|m|]);\n"},
    {"idiom", 1, "spread([|a + C|own|p|] + i * [|2|4|m|], [|2|3|m|], [|1|2|]);\n"},
    {"idiom", 1, "{ mark(w, [|4|2|]); <cell> = w[[|0|3|]]; }\n"},
    {"idiom", 1,
     "<dropping>{ l = [|0|1|];\nagain`: <array>i * [|4|m|] + l] = <value>; if (++l < [|4|5|m|]) goto again`; "
     "}\n"},
    {"idiom", 1, "for (l = starts[i]; l [|<|<|<=|] starts[i + [|1|1|2|]]; l++) <array>l] = <value>;\n"},
    {"idiom", 1,
     "{ struct span one = {[|a + C|own|p + 1|]}; unsigned *two[] = {[|a + C|own|], p}; one.data[<index>] = "
     "two[[|0|1|]][<index>]; }\n"},
    {"idiom", 1, "{ unsigned *mine = allocate(); mine[0] = <value>; <cell> = mine[0]; }\n"},
    {"idiom", 1, "memmove(&a[C + [|2|2|1|] * i], &[|b[C + |own[|]i], [|8|4|12|]);\n"},
    {"idiom", 1, "memset(grid[8 + i], 0, [|sizeof grid[0]|8|m * sizeof(unsigned)|]);\n"},
    {"idiom", 1, "{ gain = <value>; <cell> = [|gain|scaled(i)|]; }\n"},

    {"statement", 12, "<plain>"},
    {"statement", 3, "<dropping>if (<test>) {\n<plain>}\n"},
    {"statement", 1, "<dropping>if (<test>) {\n<plain>} else {\n<plain>}\n"},
    {"statement", 1, "<dropping>if (<test>) continue;\n"},
    {"statement", 1, "<dropping>{ if (<test>) goto skip`;\n<plain>skip`:; }\n"},
    {"statement", 1,
     "<dropping>switch ([|i % 3|key[C + i] & 3|m|]) { case 0:\n<plain>[|break;|break;||] case "
     "1:\n<plain>break; default:; }\n"},

    {"plain", 12, "<dropping><cell> [|=|=|+=|] <value>;\n"},
    {"plain", 2, "<dropping>[|t|t|s|total|both.x|w[1]|*to|] = <value>;\n"},
    {"plain", 4,
     "<dropping>[|s|s|s|total|*to|w[i & 3]|bins[key[C + i] & 7]|both.y|r[m]|] [|+=|+=|-=|*=|^=|&=|] "
     "(<value>) / 2 + 1;\n"},
    {"plain", 1, "<dropping>s = [|s +|s * 3 +|s / 2 +|7 - 2 * s +|] <value>;\n"},
    {"plain", 1, "<dropping>{ unsigned v = <value>; if (v [|>|<|>=|!=|] s) [|s|s|t|] = v; }\n"},
    {"plain", 1, "<dropping>{ unsigned v = <value>; s = [|larger(s, v)|s < v ? s : v|s < v ? t : v|]; }\n"},
    {"plain", 1, "<dropping>found = [|1|0|found && <test>|<test> ? 1 : found|];\n"},
    {"plain", 1, "<dropping>real [|+=|-=|=|] (<value>) & 15;\n"},
    {"plain", 1, "<dropping>put([|a + C|own|p|view|], <index>, <value>);\n"},
    {"plain", 1, "<dropping>add([|&s|&total|&<array><index>]|to|], <value>);\n"},
    {"plain", 1, "<dropping>pairs[C + <index>] = [|pairs[C + i]|both|pairs[C + i + 1]|];\n"},

    {"cell", 16, "<array><index>]"},
    {"cell", 3, "grid[8 + <small>][8 + <small>]"},
    {"cell", 2, "rows[<small>][<small>]"},
    {"cell", 2, "pairs[C + <index>].[|x|y|]"},
    {"cell", 1, "flags[C + <index>].[|low|high|apart|]"},
    {"cell", 1, "mixed.[|words|bytes|][C + <index>]"},
    {"cell", 1, "((unsigned char *)[|a|own|p|])[4 * i + [|0|3|4|]]"},
    {"cell", 1, "longs[C + <index>]"},
    {"array", 1, "[|a[C + |a[C + |b[C + |b[C + |r[|own[|p[|q[|view[|span->data[|]"},
    {"index", 16, "i"},
    {"index", 4, "i [|+|-|] [|1|2|11|k|]"},
    {"index", 3, "[|2|2|3|] * i + [|0|1|2|]"},
    {"index", 1, "[|n|9|] - i"},
    {"index", 1, "[|0|m|at|j|]"},
    {"index", 1, "(i [|/|%|>>|&|^|] [|2|3|7|])"},
    {"index", 1, "(i + k) [|%|/|] [|2|11|]"},
    {"index", 1, "(i < [|3|m|12|] ? i : [|3|m|-i|])"},
    {"index", 1, "([|unsigned|signed|] char)(i * [|20|64|])"},
    {"index", 1, "(int)(i + [|0xFFFFFFFFu|1u + 0xFFFFFFFFu|])"},
    {"index", 1, "[|order[|folded[|key[C + |]i]"},
    {"index", 1, "i * [|m|k|i|(i - 5)|]"},
    {"inner index", 24, "i * [|m|m|(m + 1)|4|n|] + j"},
    {"inner index", 4, "[|j * n + i|j * 11 + i|]"},
    {"inner index", 4, "[|j|i + j|i - j|]"},
    {"small", 5, "i"},
    {"small", 2, "[|i + 1|i - 1|0|m|i / 2|]"},
    {"inner small", 6, "[|j|j|j + 1|j - 1|]"},

    {"value", 8, "<read>"},
    {"value", 3, "<read> + <read>"},
    {"value", 3, "[|i|n|7|]"},
    {"value", 1, "[|bits|scaled|counted|](<read>)"},
    {"value", 1, "(<test> ? <read> : 3)"},
    {"read", 10, "[|b[C + |key[C + |]<index>]"},
    {"read", 10, "(unsigned)<cell>"},
    {"read", 2, "[|t|s|total|w[1]|both.x|*to|gain|]"},
    {"read", 1, "[|sum(b + C + i, 2)|sum(w, 2)|(unsigned)rand()|(unsigned)abs(k)|]"},
    {"test", 3, "i [|<|>|==|!=|] [|0|2|5|n - 1|]"},
    {"test", 2, "i % [|2|3|] [|==|!=|] [|0|1|]"},
    {"test", 3, "[|key[C + i]|b[C + i]|a[C + i]|t|s|] [|>|<|] [|2|5|]"},
    {"test", 1, "<input>"},
    {"inner test", 3, "j [|==|<|!=|] [|i|1|]"},
};

const Grammar loop_grammar = {rules, G_N_ELEMENTS(rules), "loop"};
