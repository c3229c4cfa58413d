/* Rules of both grammars, for the shapes of sparse and blocked code. They are written for a counter `i` from
 * 0 to 10, and use <datum>, <test> and <index>. */
#ifndef ORACLE_SHAPES_H
#define ORACLE_SHAPES_H

// clang-format off
#define SHAPE_RULES \
    /* One statement of a loop's body. */ \
    {"shape", 3, "<base>[key[C + i[|||| / 2| + 1|]][|||| * 2| + i| / 2|]] [|=|=|=|+=|] <datum>;\n"}, \
    {"shape", 1, "{ int g = key[C + i]; a[C + g] = [|b[C + g]|a[C + g]|a[C + g + 1]|a[C + i]|] + 1; }\n"}, \
    {"shape", 1, "for (int g = 0; g [|<|<|<=|] m; g++) a[C + key[C + i] * [|m|m|2|] + g] = <datum>;\n"}, \
    {"shape", 2, "for (int g = 0; g < 2; g++) a[C + i * [|m|m|4|] + key[C + [|g|i + g|]][||| + 1|]] [|=|+=|] <datum>;\n"}, \
    {"shape", 2, "for (int g = starts[i]; g [|<|<|<=|] starts[i + 1]; g++) <segment>;\n"}, \
    {"shape", 1, "a[C + i / (m + 1) * [|(m + 1)|(m + 1)|m|5|] + i % (m + [|1|1|2|])] += <datum>;\n"}, \
    {"shape", 2, "for (int g = 0; g [|<|<=|] i; g++) <base>[i * (i [|+|-|] 1) / 2 + g] += <datum>;\n"}, \
    {"shape", 1, "for (int g = i; g [|<|<|<=|] n; g++) a[C + i * n - i * (i [|-|+|] 1) / 2 + g[| - i| - i||]] += <datum>;\n"}, \
    {"shape", 2, "{ int low = i * m, high = low + m[||| + 1|]; if (high [|>|>|<|] n) high = n;\n<stretch>}\n"}, \
    {"shape", 1, "{ int low = i * m [|<|<|>|] n ? i * m : n[||| - 1|], high = (i + 1) * m < n ? (i + 1) * m : n;\n<stretch>}\n"}, \
    {"shape", 2, "{ int parts = [|m + 1|3|11|], me = i;\n<partition>}\n"}, \
    {"shape", 3, "<putter>(<base>, (int)(<index>), <datum>);\n"}, \
    {"shape", 1, "{ Put *act = [|m > 1|i > 4|k == 9|] ? <target of call> : <target of call>; act(a + C, i, <datum>); }\n"}, \
    {"shape", 1, "apply(<target of call>, <base>, i, <datum>);\n"}, \
    {"shape", 1, "[|ping|pong|](a + C + i * [|2|4|m|], [|2|3|m|]);\n"}, \
    {"shape", 2, "[|||if (i == 2) |]a[C + i] = [|raised|raised|raising|is_even|](<datum>)[||| + raised(1)|];\n"}, \
    {"shape", 1, "row_of(<base>, i, [|m|2|2|])[[|0|1|2|]] += row_of([|a + C|b + C|], i, 2)[0];\n"}, \
    {"shape", 1, "(struct span){<base>}.data[<index>] += first_of((struct pair){[|.y = 1, .x = ||]<datum>});\n"}, \
    {"shape", 1, "{ unsigned *two = (unsigned[]){<datum>, 2}; two[i & 1]++; a[C + (int[]){i, [|i|i + 1|0|]}[m & 1]] = *two; }\n"}, \
    {"shape", 1, "_Generic([|i|m|1.0|], int: a, default: b)[C + i] = a[C + i[|| + 1|]] + 1;\n"}, \
    {"base", 1, "[|(a + C)|(a + C)|p|]"}, \
    {"segment", 3, "a[C + g[||| + 1| + i| - i|]] += <datum>"}, \
    {"segment", 1, "a[C + key[C + g]] [|=|+=|] <datum>"}, \
    {"segment", 1, "a[C + g] = a[C + [|starts[i]|starts[i + 1]|g - 1|]] + 1"}, \
    {"stretch", 1, "for (int g = low; g [|<|<|<|<=|] high; g++) a[C + g] += [|1|1|a[C + g + 1]|];\n"}, \
    {"partition", 2, "int low, high; [|share|share|share_badly|](n, parts, me, &low, &high);\n<stretch>"}, \
    {"partition", 2, "int low = begin_of(n, parts, me), high = begin_of([|n|n|n + 1|], parts, me + [|1|1|2|]);\n<stretch>"}, \
    {"partition", 1, "int low = n / parts * me, high = me == parts - [|1|1|2|] ? n : low + n / parts;\n<stretch>"}, \
    {"putter", 4, "<target of call>"}, \
    {"putter", 2, "acts[[|0|1|2|m & 1|m % 3|]]"}, \
    {"putter", 2, "[|tidy|untidy|].apply"}, \
    {"putter", 1, "[|put_strongly|disputed|]"}, \
    {"target of call", 1, "[|put|put_whole|put_whole|put_half|put_round|]"}, \
    \
    /* What fills `map`, an array of 16 zeros, and a statement that uses it. */ \
    {"filling", 4, "for (int f = [|0|0|0|2|]; f < [|12|12|n + 1|n|6|]; f++) map[f] = <entry>;\n<tampering>"}, \
    {"filling", 1, "count_up(map, [|12|n + 1|6|], [|1|2|m|-1|]);\n<tampering>"}, \
    {"filling", 1, "for (int f = 0, g = 0; f < 12; f++) { map[f] = g; [|g++|g += 2|g += m|if (key[C + f] > 2) g++|]; }\n"}, \
    {"filling", 1, "for (int f = 0; f < 12; f++) map[[|order[f]|11 - f|f / 2|]] = f + 1;\n"}, \
    {"entry", 1, "[|f|2 * f + 1|11 - f|f / 2|f * m|f % 7|f + k|order[f]|folded[f]|f * 5 % 12|f * f|f & ~1|]"}, \
    {"tampering", 4, ""}, \
    {"tampering", 1, "[|map[3] = map[1]|if (k > 1) map[2] = map[0]|{ int g = map[1]; map[1] = map[2]; map[2] = g; }|map[15] = 0|];\n"}, \
    {"use of map", 4, "<base>[map[i[|||| + 1| / 2|]]] [|=|+=|] <datum>;\n"}, \
    {"use of map", 1, "a[C + map[i]] = a[C + map[i[|| + 1|]][|| + 1|]] + 1;\n"}, \
    {"use of map", 1, "for (int g = map[i]; g < map[i + 1]; g++) a[C + g] += <datum>;\n"}, \
    {"use of map", 1, "{ a[C + map[i]] += 1; map[i] = [|0|i|]; }\n"}, \
    \
    /* The same for a list of `count` entries. */ \
    {"listing", 1, "for (int f = 0; f < n; f++) if (key[C + f] > 2) [|map[count++] = f|map[count++] = f|map[count++] = f / 2|{ map[count++] = f; if (count < 9) map[count++] = f; }|];\nif (count > 10) count = 10;\n"}, \
    \
    /* The same for the bounds of segments. */ \
    {"cutting", 3, "for (int f = 0; f < [|12|12|n + 1|]; f++) map[f + 1] = map[f] + [|(key[C + f] & 3)|m|2|(key[C + f] & 3) - 1|];\n<tampering>"}, \
    {"cutting", 3, "for (int f = 0; f < 12; f++) { int g = 0; for (int h = 0; h < [|3|3|2|]; h++) if (key[C + 3 * f + h] > [|2|2|5|]) g++; map[f + 1] = [|map[f] + g|map[f] + g|g|]; }\n"}, \
    {"cutting", 1, "for (int f = 0; f < 12; f++) map[f + 1] = key[C + f] & 3;\nfor (int f = [|0|0|4|]; f < 12; f++) map[f + 1] += map[f];\n"}, \
    {"use of cuts", 3, "for (int g = map[i]; g [|<|<|<=|] map[i + [|1|1|2|]]; g++) <segment of map>;\n"}, \
    {"use of cuts", 3, "{ int cursor = map[i]; for (int h = 0; h < 3; h++) if (key[C + 3 * i + h] > [|2|2|1|]) a[C + [|cursor++|cursor++|++cursor|]] [|=|+=|] <datum>; }\n"}, \
    {"use of cuts", 1, "{ int cursor = map[i]; while (cursor < map[i + 1]) { a[C + cursor] += 1; cursor += [|1|2|]; }[||| a[C + cursor] = 0;|] }\n"}, \
    {"use of cuts", 1, "fill(a + C + map[i], map[i + 1] - map[i][||| + 1|], <datum>);\n"}, \
    {"segment of map", 1, "a[C + g[||| + 1| - i|]] += [|1|1|a[C + g - 1]|]"}, \
    \
    /* A counter up to 40 that stands for two. */ \
    {"flat header", 1, "for (int i = 0; i < [|n * m|m * m|length_of(n) * m|]; i++) {"}, \
    {"flat statement", 2, "<base>[i / m * [|m|m|4|(m - 1)|] + i % [|m|m|(m + 1)|]] += <datum>;\n"}, \
    {"flat statement", 1, "{ int g = i / m, h = [|i % m|i - g * m|0|]; a[C + h * [|n|m|11|] + g] += <datum>; }\n"}, \
    {"flat statement", 1, "grid[i / m][[|i % m|i % m|i % 2|]] += <datum>;\n"}
// clang-format on

#endif
