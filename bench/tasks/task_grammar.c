/* GCC folds the sinks of directives that follow each other into one that waits for more, so a statement
 * stands between them. */
#include "bench/tasks/grammar.h"

#define DATA "static unsigned @a[16], @b[16], @m[8][8], @x, @y;\n"
#define TEAM "#pragma omp parallel\n#pragma omp single\n"
#define END "return 0;\n}\n"

static const Rule rules[] = {
    {"program", 14, DATA MAIN "int k;\n<varied region>" END},
    {"program", 3,
     DATA "static void @work(int n)\n{\nint k;\n<statements>}\n" MAIN "int k;\n" TEAM
          "{\n<statement>@work(n);\n<wait><statement>}\n" END},
    {"program", 1,
     DATA "static void @work(int n)\n{\nunsigned own = 1;\n#pragma omp task[| shared(own)| shared(own)||][|| "
          "if(0)| if(n > 2)|]\nown += 1;\n<wait>}\n" MAIN TEAM "@work(n);\n" END},
    {"program", 2,
     DATA "<recursion>" MAIN TEAM "{\n@split(0, 2 * n);\n<wait>[|@x = 1;|@x = @a[0];|]\n}\n" END},
    {"program", 2, DATA MAIN "<doacross>" END},
    {"program", 2, DATA MAIN TEAM "{\n<tiles>}\n" END},
    {"varied region", 1, TEAM "{\n<statements>}\n"},
    {"statements", 3, "<statement><statement>"},
    {"statements", 3, "<statement><wait><statement>"},
    {"statements", 3, "<statement><statement><wait><statement>"},
    {"statements", 1, "<statement><statement><statement><wait><statement>"},

    {"statement", 2, "<access>"},
    {"statement", 8, "<task>"},
    {"statement", 5, "<loop>{\n<loop task>[|||<wait>|<loop task>|@b[i] += 1;\n|]}\n"},
    {"statement", 1, "#pragma omp taskgroup\n{\n<task>[|<task>|<nest>|<access>|]}\n"},
    {"statement", 2, "<nest>"},
    {"statement", 1, "if ([|n > 2|n == 1|n % 2|]) {\n[|<task>|<task><wait>|]}\n"},
    {"statement", 1,
     "#pragma omp taskloop[|| nogroup|][||| num_tasks(1)| grainsize(1)|]\n<loop>{\n[|@a[i] += 1|@a[i] = "
     "@b[i]|@b[i] = @a[i + 1]|@a[i + 1] = @a[i]|];\n}\n"},
    {"statement", 1,
     "for (k = 0; k < n; k++) {\n#pragma omp task[|| firstprivate(k)|]\n@m[7][7 - n] = 0 * "
     "(unsigned)k;\n[|#pragma omp taskwait\n|<wait>|]}\n"},
    {"statement", 1,
     "#pragma omp task depend(iterator(j = [|0|0|1|]:[|n|n|n - 1|]), <kind>: @a[j])\n<loop>{\n[|@a[i] += "
     "1|@b[i] = @a[i]|];\n}\n"},
    {"nest", 1,
     "#pragma omp task<when>[|| depend(inout: @x)| depend(inout: @y)| "
     "final(1)|]\n{\n<task><wait>[||<access>|<task>|]}\n"},
    {"loop", 1, "for (int i = [|0|0|1|]; i < [|n|n|2|]; i++) "},

    {"task", 3, "#pragma omp task<when>\n<access>"},
    {"task", 4, "#pragma omp task<when> depend(<writes>: <keep><place><kept>)\n<again> += 1;\n"},
    {"task", 3,
     "<dropping>#pragma omp task<when> depend(<reads>: <keep><place><kept>)\n@m[6][` % 8] = <again>;\n"},
    {"task", 3, "#pragma omp task depend(<reads>: @x) depend(<writes>: @y)\n@y = @x;\n"},
    {"task", 2, "#pragma omp task depend(<kind>: <place>) depend(<kind>: <place>)\n<access>"},
    {"task", 1,
     "#pragma omp task\n{\n#pragma omp [|critical|critical|critical(other)|atomic|]\n[|@x|@y|] += 1;\n}\n"},
    {"loop task", 3, "#pragma omp task<when>\n@a[<index>] += 1;\n"},
    {"loop task", 4, "#pragma omp task depend(<writes>: <keep>[|@a|@a|@b|][<index>]<kept>)\n<again> += 1;\n"},
    {"loop task", 3,
     "#pragma omp task depend(<reads>: @a[<keep><index><kept>]) depend(<writes>: @b[i])\n@b[i] = "
     "@a[<again>];\n"},
    {"loop task", 3,
     "#pragma omp task depend(<reads>: @a[i]) depend(<writes>: @a[i + [|1|1|2|]])\n@a[i + [|1|1|2|]] = "
     "@a[i];\n"},
    {"loop task", 1, "#pragma omp task depend(<writes>: @x)\n@x += [|1|@a[i]|];\n"},
    {"index", 1, "[|i|i|i|i + 1|2 * i|n - i|i / 2|0|]"},
    {"place", 1, "[|@x|@x|@y|@a[0]|@a[1]|@a[n - 1]|@b[0]|]"},
    {"access", 1, "<place> [|=|+=|] [|1|@x|@y|@a[1]|];\n"},
    {"kind", 1, "[|in|out|inout|mutexinoutset|]"},
    {"reads", 1, "[|in|in|in|in|inout|mutexinoutset|]"},
    {"writes", 1, "[|out|inout|inout|inout|in|mutexinoutset|]"},
    {"when", 1, "[|||||| if(0)| if(n > 3)| untied|]"},
    {"wait", 1,
     "[||#pragma omp taskwait\n|#pragma omp taskwait\n|#pragma omp taskwait\n|#pragma omp taskwait "
     "depend(in: @x)\n|#pragma omp taskwait depend(inout: @a[0])\n|#pragma omp taskyield\n|]"},

    {"recursion", 1,
     "static void @split(int low, int high)\n{\nif (high - low < 2) {\nif (high > low)\n@a[[|low|low|low|low "
     "/ 2|high|]] += 1;\nreturn;\n}\nint middle = low + (high - low) / 2;\n"
     "#pragma omp task\n@split(low, middle);\n[|#pragma omp task\n|#pragma omp task\n||]@split(middle, "
     "high);\n[|#pragma omp taskwait\n|#pragma omp taskwait\n||][||@a[low] += @a[middle];\n|@x += 1;\n|]}\n"},
    {"doacross", 1,
     "#pragma omp parallel for ordered(1) schedule(dynamic)\nfor (int i = 3; i < 2 * n + 3; i++) {\n#pragma "
     "omp ordered depend(sink: i - [|1|1|2|3|])\n@b[i] = 1;\n"
     "[|||#pragma omp ordered depend(sink: i - 2)\n|]@a[i] = @a[i - [|1|2|2|3|]];\n#pragma omp ordered "
     "depend(source)\n[|||@a[i] += 1;\n|@b[i] = @a[i - 1];\n|]}\n"},
    {"doacross", 1,
     "#pragma omp parallel for ordered(2) schedule(dynamic)\nfor (int i = 1; i < n + 1; i++)\nfor (int j = "
     "1; j < 7; j++) {\n#pragma omp ordered depend(sink: [|i - 1, j|i - 1, j|i - 1, j + 1|i - 1, j - "
     "1|])\n@a[i] = 1;\n"
     "[||#pragma omp ordered depend(sink: i, j - 1)\n|]@m[i][j] = @m[i - 1][j[|| - 1| + 1|]] + @m[i][j - "
     "1];\n#pragma omp ordered depend(source)\n}\n"},
    {"tiles", 1,
     "for (int i = 1; i < n; i++)\nfor (int j = 1; j < n; j++) {\n#pragma omp task depend(<reads>: @m[i - "
     "1][j])[| depend(in: @m[i][j - 1])| depend(in: @m[i][j - 1])||] depend(<writes>: @m[i][j])\n"
     "@m[i][j] = @m[i - 1][j] + @m[[|i|i|i - 1|]][j - 1];\n}\n"},
    {"tiles", 1,
     "for (int t = 0; t < [|1|2|]; t++)\nfor (int i = 0; i < n; i++) {\n#pragma omp task depend(<writes>: "
     "@m[i][0:8])\nfor (int j = 0; j < 8; j++)\n@m[i][j] += 1;\n"
     "#pragma omp task depend(<reads>: @m[i[||| + 1|]][0:8]) depend(<writes>: @a[i])\n@a[i] = @m[i[||| + "
     "1|]][3];\n}\n"},
};

const Grammar task_grammar = {rules, G_N_ELEMENTS(rules), "program"};
