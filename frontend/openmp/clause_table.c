/* The names of directives and of their clauses, through OpenMP 6.0. */
#include "frontend/openmp/clause_table.h"

#include <string.h>

static const struct {
    const char *word;
    Construct construct;
} leaves[] = {
    {"target", OMP_TARGET},     {"teams", OMP_TEAMS},       {"distribute", OMP_DISTRIBUTE},
    {"parallel", OMP_PARALLEL}, {"master", OMP_MASTER},     {"masked", OMP_MASTER},
    {"for", OMP_FOR},           {"taskloop", OMP_TASKLOOP}, {"loop", OMP_LOOP},
    {"simd", OMP_SIMD},         {"sections", OMP_SECTIONS},
};

/* A name comes before those that it begins with. */
static const struct {
    const char *name;
    Construct construct;
    bool stands_alone, is_read; /* whether its clauses are */
} others[] = {
    {"section", OMP_SECTION, false, true},
    {"single", OMP_SINGLE, false, true},
    {"critical", OMP_CRITICAL, false, true},
    {"atomic", OMP_ATOMIC, false, true},
    {"ordered", OMP_ORDERED, false, true},
    {"task", OMP_TASK, false, true},
    {"taskgroup", OMP_TASKGROUP, false, true},
    {"taskwait", OMP_TASKWAIT, true, true},
    {"barrier", OMP_BARRIER, true, true},
    {"flush", OMP_FLUSH, true, false},
    {"threadprivate", OMP_THREADPRIVATE, true, true},
    {"target data", OMP_HARMLESS, false, false},
    {"target enter data", OMP_HARMLESS, true, false},
    {"target exit data", OMP_HARMLESS, true, false},
    {"target update", OMP_HARMLESS, true, false},
    {"declare target", OMP_HARMLESS, true, false},
    {"begin declare target", OMP_HARMLESS, true, false},
    {"declare reduction", OMP_HARMLESS, true, false}, /* a loop that uses one stays unproven */
    {"declare mapper", OMP_HARMLESS, true, false},
    {"end", OMP_HARMLESS, true, false},
    {"requires", OMP_HARMLESS, true, false},
    {"allocate", OMP_HARMLESS, true, false},
    {"taskyield", OMP_HARMLESS, true, false},
    {"nothing", OMP_HARMLESS, true, false},
    {"error", OMP_HARMLESS, true, false},
    {"assumes", OMP_HARMLESS, true, false},
    {"assume", OMP_HARMLESS, false, false},
};

/* These may stand before any statement, or none. */
static const char *const unmodelled[] = {
    "allocators", "begin",          "cancel",       "cancellation", "declare",        "depobj",
    "dispatch",   "fuse",           "groupprivate", "interchange",  "interop",        "metadirective",
    "reverse",    "scan",           "scope",        "split",        "stripe",         "target_data",
    "taskgraph",  "task_iteration", "tile",         "unroll",       "workdistribute", NULL,
};

static const ClauseSyntax clauses[] = {
    {"shared", FORM_LIST, SHARING_SHARED},
    {"private", FORM_LIST, SHARING_PRIVATE},
    {"firstprivate", FORM_LIST, SHARING_FIRSTPRIVATE},
    {"lastprivate", FORM_LIST, SHARING_LASTPRIVATE},
    {"linear", FORM_LINEAR, SHARING_LINEAR},
    {"reduction", FORM_LIST, SHARING_REDUCTION},
    {"copyin", FORM_LIST, SHARING_COPYIN},
    {"copyprivate", FORM_LIST, SHARING_COPYPRIVATE},
    {"threadprivate map is_device_ptr has_device_addr in_reduction task_reduction", FORM_LIST, SHARING_NONE},
    {"if final num_threads num_teams thread_limit collapse safelen simdlen filter grainsize num_tasks",
     FORM_EXPRESSION, SHARING_NONE},
    {"ordered nowait", FORM_OPTIONAL, SHARING_NONE},
    {"schedule dist_schedule", FORM_SCHEDULE, SHARING_NONE},
    {"acq_rel acquire affinity aligned allocate bind capture compare critical default defaultmap depend "
     "detach "
     "device device_type doacross fail hint induction memscope mergeable message nogroup nontemporal order "
     "priority proc_bind read relaxed release replayable safesync seq_cst severity simd threads threadset "
     "transparent untied update uses_allocators weak write",
     FORM_OTHER, SHARING_NONE},
};

size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '$' ||
           (text[length] & 0x80))
        length++;
    return length;
}

static bool begins_with(const char *text, const char *words)
{
    return g_str_has_prefix(text, words) && word_length(text + strlen(words)) == 0;
}

const ClauseSyntax *clause_syntax(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
        for (const char *at = clauses[i].names; at; at = strchr(at, ' ') ? strchr(at, ' ') + 1 : NULL)
            if (begins_with(at, name))
                return &clauses[i];
    return NULL;
}

/* The leaves of a combined name stand in the order of their table. */
static size_t read_leaves(Directive *directive, const char *text)
{
    size_t length = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(leaves); i++) {
        size_t begin = length + strspn(text + length, " ");
        if (begins_with(text + begin, leaves[i].word)) {
            directive->constructs |= leaves[i].construct;
            length = begin + strlen(leaves[i].word);
        }
    }
    return length;
}

const char *read_name(Arena *arena, Directive *directive)
{
    const char *text = directive->expanded + strlen("omp");
    text += strspn(text, " ");
    directive->constructs = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!begins_with(text, others[i].name))
            continue;
        const char *rest = text + strlen(others[i].name);
        bool is_doacross = others[i].construct == OMP_ORDERED && strchr(rest, '(');
        directive->name = others[i].name;
        directive->constructs = is_doacross ? OMP_UNMODELLED : others[i].construct;
        directive->stands_alone = others[i].stands_alone || is_doacross;
        return !others[i].is_read ? "" : rest[strspn(rest, " ")] == '(' ? text : rest;
    }
    size_t length = read_leaves(directive, text);
    directive->stands_alone = length == 0;
    directive->name = arena_printf(arena, "%.*s", (int)(length > 0 ? length : word_length(text)), text);
    if (length > 0)
        return text + length;
    directive->constructs = OMP_UNMODELLED;
    return g_strv_contains(unmodelled, directive->name) ? "" : NULL;
}
