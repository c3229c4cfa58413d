#include "fusion/report/remedies.h"

#include "fusion/io/paths.h"

#include <string.h>

#define ACCEPT "accept it with `// loopjury: ignore[RULE] REASON`"
#define REVIEW "no flag or contract decides this: read the code, then " ACCEPT

static const struct {
    const char *description;
    const char *remedy; /* NULL for REVIEW */
} words[REASON_COUNT] = {
    [REASON_NONE] = {"causes that an older shard does not record", "run its command again"},
    [REASON_MAY_DEPEND] = {"accesses that may collide", NULL},
    [REASON_INDEX_ARRAY] = {"subscripts that the loop computes from data", NULL},
    [REASON_MAY_INPUT_OUTPUT] = {"input or output", "move it out of the loop, or into `omp ordered`"},
    [REASON_MAY_HIDDEN_STATE] = {"a library's hidden state",
                                 "call the reentrant function, such as `rand_r` or `strtok_r`"},
    [REASON_MAY_STOP] = {"a call that may end the program", NULL},
    [REASON_CLOCK] = {"reads of the clock", NULL},
    [REASON_UNKNOWN_CALL] = {"calls of unknown functions", NULL},
    [REASON_INDIRECT_CALL] = {"calls through pointers", NULL},
    [REASON_COMPLEX_CALL] = {"calls that cannot be followed", NULL},
    [REASON_UNKNOWN_POINTER] = {"pointers into unknown objects", NULL},
    [REASON_LAST_VALUE] = {"values that may be read after the loop",
                           "declare the variable inside the loop, if nothing needs its last value"},
    [REASON_UNCLEAR_REDUCTION] = {"reductions that are not proved", NULL},
    [REASON_LINEAR_STEP] = {"linear steps that are not proved", "compute the variable from the counter"},
    [REASON_TOO_LARGE] = {"private copies that may not fit on a stack", "allocate a buffer for each thread"},
    [REASON_TRIP_COUNT] = {"loops whose iterations cannot be counted",
                           "give the counter and its bound one signed type, and all threads one bound"},
    [REASON_BOUND_MAY_CHANGE] = {"bounds that may change", "copy the bound into a variable before the loop"},
    [REASON_SHARED_COUNTER] = {"counters that a pointer reaches", "declare the counter in the loop's header"},
    [REASON_NOT_CANONICAL] = {"headers that are not in OpenMP's form",
                              "write `for (i = first; i < bound; i += step)`"},
    [REASON_VOLATILE] = {"volatile or atomic objects", NULL},
    [REASON_THREAD_LOCAL] = {"thread-local variables", NULL},
    [REASON_IRREGULAR_JUMP] = {"jumps that are not modelled", "move the construct to a function of its own"},
    [REASON_UNSUPPORTED] = {"code that is not modelled", NULL},
    [REASON_COMPILE_ERROR] = {"compile errors", NULL},
    [REASON_FRAGMENT] = {"missing declarations", "give the whole file"},
    [REASON_BUDGET] = {"the work limit", "split the construct, or move it to a smaller function"},
    [REASON_PROLOGUE] = {"what a directive computes before its loop",
                         "skip the directive where the loop is empty, or widen the counter"},
    [REASON_MAY_BE_UNSET] = {"private copies that may be unset",
                             "set the variable first in each iteration, or make it `firstprivate`"},
    [REASON_MAY_CARRY] = {"private copies that may carry a value between iterations",
                          "set the variable first in each iteration, or " ACCEPT},
    [REASON_MISSED_COPY] = {"originals of private variables",
                            "pass the thread's copy to the code that uses it"},
    [REASON_TASK] = {"tasks", NULL},
    [REASON_WAITING_LOOP] = {"loops that wait for another thread", NULL},
    [REASON_TANGLED_LOCKS] = {"locks that are not set and unset as a pair", NULL},
    [REASON_UNMODELLED_CONSTRUCT] = {"OpenMP that is not modelled or not allowed", NULL},
    [REASON_MAPPING] = {"maps to a device", NULL},
    [REASON_RACING_REGION] = {"a race in the region", "repair the error that is reported for the region"},
};

static void append_files(GString *text, const GPtrArray *files)
{
    if (!files || files->len == 0)
        g_string_append(text, "its file");
    for (unsigned i = 0; files && i < files->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < files->len ? ", "
                                                    : " and ",
                               (const char *)files->pdata[i]);
}

char *cause_description(const Cause *cause)
{
    GString *text = g_string_new(NULL);
    if (cause->subject)
        g_string_printf(text, "%s`%s`",
                        cause->code == REASON_INDEX_ARRAY     ? "the entries of "
                        : cause->code == REASON_INDIRECT_CALL ? "calls through "
                                                              : "",
                        cause->subject);
    else
        g_string_append(text, words[cause->code].description ? words[cause->code].description
                                                             : words[REASON_MAY_DEPEND].description);
    if (cause->code == REASON_COMPILE_ERROR && cause->files)
        append_files(g_string_append(text, " in "), cause->files);
    return g_string_free(text, FALSE);
}

static const ErrorReport *first_error(const GPtrArray *files, const char *path)
{
    g_autofree char *real = path_real(path);
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        g_autofree char *own = file->errors->len > 0 ? path_real(file->path) : NULL;
        if (own && g_str_equal(own, real))
            return file->errors->pdata[0];
    }
    return NULL;
}

/* Clang says "'name.h' file not found". */
static void append_error(GString *text, const Cause *cause, const GPtrArray *files)
{
    const char *path = cause->files && cause->files->len > 0 ? cause->files->pdata[0] : "FILE";
    const ErrorReport *error = first_error(files, path);
    const char *end = error && error->message[0] == '\'' ? strstr(error->message, "' file not found") : NULL;
    if (!error)
        g_string_append_printf(text, "`loopjury check %s` shows the errors, and so the missing flags", path);
    else if (end && end > error->message)
        g_string_append_printf(text, "give the folder of %.*s with `-- -IFOLDER`",
                               (int)(end - error->message - 1), error->message + 1);
    else
        g_string_append_printf(text, "give the build's flags with -p or after `--`, as %s:%u has \"%s\"",
                               error->path, error->at.line, error->message);
}

static void append_contract(GString *text, const char *contract)
{
    if (!contract) {
        g_string_append(text, ACCEPT);
        return;
    }
    g_string_append_printf(
        text, "say what it does under [contracts] in .loopjury, such as `%s` if that is true", contract);
}

static void append_callee_remedy(GString *text, const Cause *cause, const GPtrArray *files)
{
    switch (cause->absence) {
    case BODY_UNDEFINED:
        g_string_append(text, "no file of this run defines it: add its file, use -p, or ");
        break;
    case BODY_IN_LIBRARY:
        g_string_append(text, "it is a library's, and no table has its effects: ");
        break;
    case BODY_HAS_ERRORS:
        append_files(text, cause->files);
        append_error(g_string_append(text, " defines it, but does not compile: "), cause, files);
        return;
    case BODY_AMBIGUOUS:
        append_files(text, cause->files);
        g_string_append(text,
                        " define it differently: check one program at a time, `exclude` the others, or ");
        break;
    case BODY_TOO_LARGE:
        append_files(text, cause->files);
        g_string_append(text, " defines it, but it is too large to follow: ");
        break;
    case BODY_NO_OPENMP:
        append_files(text, cause->files);
        g_string_append(text, " defines it with OpenMP, but is compiled without: add -fopenmp to its flags");
        return;
    case BODY_NOT_SOUGHT:
    case BODY_COUNT:
        g_string_append(text, "its body cannot be followed: simplify it, or ");
        break;
    }
    append_contract(text, cause->contract);
}

char *cause_remedy(const Cause *cause, const GPtrArray *files)
{
    GString *text = g_string_new(NULL);
    if (cause->code == REASON_COMPILE_ERROR)
        append_error(text, cause, files);
    else if (cause->contract && cause->code == REASON_INDEX_ARRAY)
        g_string_append_printf(text,
                               "if they are distinct, rising or bounded, say so under [index-arrays] in "
                               ".loopjury, such as `%s`",
                               cause->contract);
    else if (cause->subject && cause->code == REASON_INDIRECT_CALL)
        append_contract(g_string_append(text, "its targets are not known: call them by name, or "),
                        cause->contract);
    else if (cause->subject && cause->code != REASON_INDEX_ARRAY)
        append_callee_remedy(text, cause, files);
    else
        g_string_append(text, words[cause->code].remedy ? words[cause->code].remedy : REVIEW);
    return g_string_free(text, FALSE);
}
