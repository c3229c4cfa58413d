#include "frontend/openmp/table.h"

#include <string.h>

#define MODELLED_ON(name, leaf, leaves)                                                                      \
    {name, PLACED_ON_STATEMENT, MODELLED, .construct = (leaf), .inner = (leaves)}
#define MODELLED_ALONE(name, leaf) {name, PLACED_ALONE, MODELLED, .construct = (leaf)}

/* A name comes before those that it begins with. */
const DirectiveRow directive_table[] = {
    {.name = "task_iteration"},
    MODELLED_ON("target_data", OMP_DEVICE_DATA, NULL),
    MODELLED_ALONE("target_enter_data", OMP_DEVICE_DATA),
    MODELLED_ALONE("target_exit_data", OMP_DEVICE_DATA),
    MODELLED_ALONE("target_update", OMP_DEVICE_DATA),
    MODELLED_ON("target", OMP_TARGET, "teams parallel simd"),
    MODELLED_ON("teams", OMP_TEAMS, "distribute loop"),
    MODELLED_ON("distribute", OMP_DISTRIBUTE, "parallel simd"),
    MODELLED_ON("parallel", OMP_PARALLEL, "for loop sections masked master"),
    MODELLED_ON("masked", OMP_MASTER, "taskloop"),
    MODELLED_ON("master", OMP_MASTER, "taskloop"),
    MODELLED_ON("for", OMP_FOR, "simd"),
    MODELLED_ON("taskloop", OMP_TASKLOOP, "simd"),
    MODELLED_ON("loop", OMP_LOOP, NULL),
    MODELLED_ON("simd", OMP_SIMD, NULL),
    MODELLED_ON("sections", OMP_SECTIONS, NULL),
    MODELLED_ON("section", OMP_SECTION, NULL),
    MODELLED_ON("single", OMP_SINGLE, NULL),
    MODELLED_ON("critical", OMP_CRITICAL, NULL),
    MODELLED_ON("atomic", OMP_ATOMIC, NULL),
    MODELLED_ON("ordered", OMP_ORDERED, NULL),
    MODELLED_ON("task", OMP_TASK, NULL),
    MODELLED_ON("taskgroup", OMP_TASKGROUP, NULL),
    MODELLED_ALONE("taskwait", OMP_TASKWAIT),
    MODELLED_ON("scope", OMP_SCOPE, NULL),
    MODELLED_ALONE("scan", OMP_SCAN),
    MODELLED_ALONE("cancel", OMP_CANCEL),
    MODELLED_ALONE("cancellation_point", OMP_CANCEL),
    MODELLED_ALONE("barrier", OMP_BARRIER),
    MODELLED_ALONE("flush", OMP_FLUSH),
    {"threadprivate", PLACED_ANYWHERE, MODELLED, .construct = OMP_THREADPRIVATE, .lists_variables = true},
    {"declare_target", PLACED_ANYWHERE, MODELLED, .construct = OMP_DEVICE_DATA},
    {"begin_declare_target", PLACED_ANYWHERE, MODELLED, .construct = OMP_DEVICE_DATA},
    {"declare_variant", PLACED_ANYWHERE, MODELLED, .construct = OMP_HARMLESS}, /* at each call */
    {"begin_declare_variant", PLACED_ANYWHERE, MODELLED, .construct = OMP_HARMLESS},
    {"declare_mapper", PLACED_ANYWHERE, MODELLED, .construct = OMP_DEVICE_DATA},

    {"declare_reduction", PLACED_ANYWHERE, MODELLED, .construct = OMP_HARMLESS}, /* at each clause */
    {"end", PLACED_ANYWHERE, IRRELEVANT, .section = "3.1"}, /* what it ends has a row of its own */
    {"requires", PLACED_ANYWHERE, IRRELEVANT,
     .section = "8.2"}, /* it only narrows what an implementation may do */
    {"nothing", PLACED_ANYWHERE, IRRELEVANT, .section = "8.4"}, /* it has no effect */
    {"taskyield", PLACED_ALONE, IRRELEVANT, .section = "12.7"}, /* a task may go on at once */

    {"allocate", PLACED_ANYWHERE, .lists_variables = true},
    {"groupprivate", PLACED_ANYWHERE, .lists_variables = true},
    {"assumes", .placement = PLACED_ANYWHERE},
    {"begin_assumes", .placement = PLACED_ANYWHERE},

    {"begin_metadirective", .placement = PLACED_ANYWHERE},
    {"declare_induction", .placement = PLACED_ANYWHERE},
    {"declare_simd", .placement = PLACED_ANYWHERE},

    {"error", .placement = PLACED_ANYWHERE},
    {"metadirective", .placement = PLACED_ANYWHERE},
    {.name = "assume"},
    {.name = "depobj"},
    {.name = "dispatch"},
    {.name = "fuse"},
    {.name = "interchange"},
    {.name = "interop"},
    {.name = "reverse"},
    {.name = "split"},
    {.name = "stripe"},

    {.name = "taskgraph"},
    {.name = "tile"},
    {.name = "unroll"},
    {0},
};

/* The argument that 6.0 adds to a bare clause is unmodelled. */
const ClauseRow clause_table[] = {
    {"shared", "parallel teams task taskloop target target_data", MODELLED, .form = FORM_LIST,
     .sharing = SHARING_SHARED},
    {"private",
     "parallel teams simd for distribute loop sections single scope task taskloop target target_data",
     MODELLED, .form = FORM_LIST, .sharing = SHARING_PRIVATE},
    {"firstprivate", "parallel teams for distribute sections single scope task taskloop target target_data",
     MODELLED, .form = FORM_LIST, .sharing = SHARING_FIRSTPRIVATE},
    {"lastprivate", "simd for distribute loop sections taskloop", MODELLED, .form = FORM_LIST,
     .sharing = SHARING_LASTPRIVATE},
    {"linear", "simd for declare_simd", MODELLED, .form = FORM_STEPPED, .sharing = SHARING_LINEAR},
    {"reduction", "parallel teams simd for loop sections scope taskloop", MODELLED, .form = FORM_REDUCTION,
     .sharing = SHARING_REDUCTION},
    {"copyin", "parallel", MODELLED, .form = FORM_LIST, .sharing = SHARING_COPYIN},
    {"copyprivate", "single", MODELLED, .form = FORM_LIST, .sharing = SHARING_COPYPRIVATE},
    {"in_reduction", "task taskloop target target_data", MODELLED, .form = FORM_REDUCTION,
     .name = OMPC_IN_REDUCTION},
    {"task_reduction", "taskgroup", MODELLED, .form = FORM_REDUCTION, .name = OMPC_TASK_REDUCTION},
    {"default", "parallel teams task taskloop target target_data metadirective begin_metadirective", MODELLED,
     .form = FORM_KEYWORDS, .name = OMPC_DEFAULT},
    {"map", "target target_data target_enter_data target_exit_data declare_mapper", MODELLED,
     .form = FORM_LIST, .name = OMPC_MAP},
    {"defaultmap", "target", MODELLED, .form = FORM_KEYWORDS, .name = OMPC_DEFAULTMAP},
    {"is_device_ptr has_device_addr", "target dispatch", MODELLED, .form = FORM_LIST,
     .name = OMPC_DEVICE_ADDRESS},
    {"use_device_ptr use_device_addr", "target_data", MODELLED, .form = FORM_LIST,
     .name = OMPC_DEVICE_ADDRESS},
    {"to", "target_update declare_target", MODELLED, .form = FORM_LIST, .name = OMPC_TO},
    {"from", "target_update", MODELLED, .form = FORM_LIST, .name = OMPC_FROM},
    {"device", "target target_data target_enter_data target_exit_data target_update dispatch interop",
     MODELLED, .form = FORM_EXPRESSION, .name = OMPC_DEVICE},
    {"if",
     "parallel teams simd task taskloop target target_data target_enter_data target_exit_data target_update "
     "cancel taskgraph task_iteration",
     MODELLED, .form = FORM_EXPRESSION, .name = OMPC_IF},
    {"num_threads", "parallel", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_NUM_THREADS},
    {"num_teams", "teams", MODELLED, .form = FORM_RANGE, .name = OMPC_NUM_TEAMS},
    {"thread_limit", "teams target", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_THREAD_LIMIT},
    {"num_tasks", "taskloop", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_NUM_TASKS},
    {"grainsize", "taskloop", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_GRAINSIZE},
    {"final", "task taskloop", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_FINAL},
    {"filter", "masked", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_FILTER},
    {"collapse", "simd for distribute loop taskloop", MODELLED, .form = FORM_EXPRESSION,
     .name = OMPC_COLLAPSE},
    {"safelen", "simd", MODELLED, .form = FORM_EXPRESSION, .name = OMPC_SAFELEN},
    {"schedule", "for", MODELLED, .form = FORM_SCHEDULE, .name = OMPC_SCHEDULE},
    {"dist_schedule", "distribute", MODELLED, .form = FORM_SCHEDULE, .name = OMPC_DIST_SCHEDULE},
    {"order", "simd for distribute loop", MODELLED, .form = FORM_KEYWORDS, .name = OMPC_ORDER},
    {"bind", "loop", MODELLED, .form = FORM_KEYWORDS, .name = OMPC_BIND},
    {"ordered", "for", MODELLED, .form = FORM_BARE, .name = OMPC_ORDERED},
    {"threads", "ordered", MODELLED, .form = FORM_BARE, .name = OMPC_THREADS},
    {"simd", "ordered", MODELLED, .form = FORM_BARE, .name = OMPC_SIMD},
    {"nowait",
     "for sections single scope taskwait target target_data target_enter_data target_exit_data target_update "
     "dispatch interop",
     MODELLED, .form = FORM_BARE, .name = OMPC_NOWAIT},
    {"nogroup", "taskloop target_data taskgraph", MODELLED, .form = FORM_BARE, .name = OMPC_NOGROUP},
    {"depend",
     "task taskwait ordered target target_data target_enter_data target_exit_data target_update depobj "
     "dispatch interop task_iteration",
     MODELLED, .form = FORM_LIST, .name = OMPC_DEPEND},
    {"doacross", "ordered", MODELLED, .form = FORM_LIST, .name = OMPC_DOACROSS},
    {"inclusive", "scan", MODELLED, .form = FORM_LIST, .name = OMPC_INCLUSIVE},
    {"exclusive", "scan", MODELLED, .form = FORM_LIST, .name = OMPC_EXCLUSIVE},
    {"untied", "task taskloop target_data", MODELLED, .form = FORM_BARE, .name = OMPC_UNTIED},
    {"mergeable", "task taskloop target_data", MODELLED, .form = FORM_BARE, .name = OMPC_MERGEABLE},
    {"seq_cst acq_rel", "atomic flush", MODELLED, .form = FORM_BARE, .name = OMPC_ACQUIRE_RELEASE},
    {"acquire", "atomic flush", MODELLED, .form = FORM_BARE, .name = OMPC_ACQUIRE},
    {"release", "atomic flush", MODELLED, .form = FORM_BARE, .name = OMPC_RELEASE},
    {"relaxed", "atomic flush", MODELLED, .form = FORM_BARE},
    {"combiner initializer", "declare_reduction", MODELLED, .form = FORM_UNREAD},
    {"read", "atomic", MODELLED, .form = FORM_BARE, .name = OMPC_READ},
    {"write", "atomic", MODELLED, .form = FORM_BARE, .name = OMPC_WRITE},
    {"update", "atomic depobj", MODELLED, .form = FORM_BARE},
    {"capture", "atomic", MODELLED, .form = FORM_BARE, .name = OMPC_CAPTURE},
    {"compare", "atomic", MODELLED, .form = FORM_BARE, .name = OMPC_COMPARE},

    /* Where threads run. */
    {"proc_bind", "parallel", IRRELEVANT, .section = "10.1.4", .form = FORM_KEYWORDS},
    /* Hints on where and when a task runs. */
    {"affinity", "task target_data task_iteration", IRRELEVANT, .section = "12.5.1", .form = FORM_UNREAD},
    {"priority", "task taskloop target target_data target_enter_data target_exit_data target_update",
     IRRELEVANT, .section = "12.4", .form = FORM_EXPRESSION},
    /* A preferred number of lanes, which promises nothing. */
    {"simdlen", "simd declare_simd", IRRELEVANT, .section = "10.4.3", .form = FORM_EXPRESSION},
    /* Hints for the cache and for locks. */
    {"nontemporal", "simd", IRRELEVANT, .section = "10.4.1", .form = FORM_LIST},
    {"hint", "critical atomic", IRRELEVANT, .section = "15.1.2", .form = FORM_UNREAD},
    /* A promise about addresses, which orders and copies nothing. */
    {"aligned", "simd declare_simd", IRRELEVANT, .section = "5.11", .form = FORM_STEPPED,
     .name = OMPC_ALIGNED},
    /* Where private copies lie. */
    {"allocate",
     "parallel teams simd for distribute sections single scope task taskloop taskgroup target target_data",
     IRRELEVANT, .section = "6.6", .form = FORM_LIST},
    {"uses_allocators", "target", IRRELEVANT, .section = "6.8", .form = FORM_UNREAD},
    /* No proof rests on the order that a comparison gives to others. */
    {"fail", "atomic", IRRELEVANT, .section = "15.8.3", .form = FORM_UNREAD},

    {"induction", .directives = "simd for distribute taskloop"},
    {"detach", .directives = "task target_data"},
    {"threadset", .directives = "task taskloop"},
    {"transparent", .directives = "task taskloop target_data"},
    {"replayable",
     .directives = "task taskloop taskwait target target_enter_data target_exit_data target_update"},
    {"safesync", .directives = "parallel"},
    {"message severity", .directives = "parallel teams target error"},
    {"at", .directives = "error"},
    {"weak", .directives = "atomic"},
    {"memscope", .directives = "atomic flush"},
    {"init_complete", .directives = "scan"},
    {"device_type", .directives = "target declare_target begin_declare_target groupprivate"},
    {"enter link local", .directives = "declare_target"},
    {"indirect", .directives = "declare_target begin_declare_target"},
    {"align allocator", .directives = "allocate"},
    {"collector inductor", .directives = "declare_induction"},
    {"uniform inbranch notinbranch", .directives = "declare_simd"},
    {"match", .directives = "declare_variant begin_declare_variant"},
    {"adjust_args append_args", .directives = "declare_variant"},
    {"when otherwise", .directives = "metadirective begin_metadirective"},
    {"interop nocontext novariants", .directives = "dispatch"},
    {"init destroy", .directives = "interop depobj"},
    {"use", .directives = "interop"},
    {"graph_id graph_reset", .directives = "taskgraph"},
    {"absent contains holds no_openmp no_openmp_constructs no_openmp_routines no_parallelism",
     .directives = "assume assumes begin_assumes"},
    {"atomic_default_mem_order device_safesync dynamic_allocators reverse_offload self_maps unified_address "
     "unified_shared_memory",
     .directives = "requires"},
    {"sizes", .directives = "tile stripe"},
    {"full partial", .directives = "unroll"},
    {"counts", .directives = "split"},
    {"looprange", .directives = "fuse"},
    {"permutation", .directives = "interchange"},
    {"apply", .directives = "fuse interchange nothing reverse split stripe tile unroll"},
    {0},
};

/* The name of a leaf, which 6.0 allows as a modifier of any clause, is modelled only where it stands here. */
const ModifierRow modifier_table[] = {
    {"schedule dist_schedule", "static", MODELLED, .modifier = MOD_STATIC},
    {"schedule", "guided", MODELLED, .modifier = MOD_GUIDED},
    {"schedule", "dynamic auto runtime", .support = MODELLED},
    {"schedule if", "simd", MODELLED, .modifier = MOD_SIMD},
    {"if", "parallel", MODELLED, .modifier = MOD_PARALLEL},
    {"if", "taskloop", MODELLED, .modifier = MOD_TASKLOOP},
    {"if", "task target target_data target_enter_data target_exit_data target_update cancel", MODELLED,
     .modifier = MOD_OTHER_LEAF},
    {"firstprivate", "target", MODELLED, .modifier = MOD_OTHER_LEAF},
    {"lastprivate", "conditional", MODELLED, .modifier = MOD_CONDITIONAL},
    {"linear", "val step", .support = MODELLED},
    {"reduction", "default", .support = MODELLED},
    {"reduction", "task", MODELLED, .modifier = MOD_TASK},
    {"reduction", "inscan", MODELLED, .modifier = MOD_INSCAN},
    {"default defaultmap", "none", MODELLED, .modifier = MOD_NONE},
    {"default", "shared", .support = MODELLED},
    {"default", "private", MODELLED, .modifier = MOD_PRIVATE},
    {"default defaultmap", "firstprivate", MODELLED, .modifier = MOD_FIRSTPRIVATE},
    {"order", "concurrent reproducible", .support = MODELLED},
    {"order", "unconstrained", MODELLED, .modifier = MOD_UNCONSTRAINED},
    {"bind", "teams", MODELLED, .modifier = MOD_TEAMS},
    {"bind", "parallel", MODELLED, .modifier = MOD_PARALLEL},
    {"map defaultmap", "to", MODELLED, .modifier = MOD_TO},
    {"map defaultmap", "from", MODELLED, .modifier = MOD_FROM},
    {"map defaultmap", "tofrom", MODELLED, .modifier = MOD_TO | MOD_FROM},
    {"map defaultmap", "alloc storage", MODELLED, .modifier = MOD_ALLOC},
    {"map", "release", MODELLED, .modifier = MOD_ALLOC},
    {"map", "delete", MODELLED, .modifier = MOD_ALLOC | MOD_DELETE},
    {"map", "always", MODELLED, .modifier = MOD_ALWAYS},
    {"defaultmap", "default", .support = MODELLED},
    {"defaultmap", "scalar", MODELLED, .modifier = MOD_SCALAR},
    {"defaultmap", "aggregate", MODELLED, .modifier = MOD_AGGREGATE},
    {"defaultmap", "pointer", MODELLED, .modifier = MOD_POINTER},
    {"defaultmap", "all", .support = MODELLED},
    {"depend", "in", MODELLED, .modifier = MOD_IN},
    {"depend", "out inout iterator", .support = MODELLED},
    {"depend", "mutexinoutset", MODELLED, .modifier = MOD_MUTEX},
    {"depend", "inoutset", MODELLED, .modifier = MOD_IN_SET},
    {"depend doacross", "sink source", .support = MODELLED},
    {"device", "device_num", .support = MODELLED},

    {"schedule", "monotonic nonmonotonic", IRRELEVANT,
     .section = "11.5.3"}, /* no proof rests on the order of a thread's chunks */
    {"proc_bind", "primary master close spread", IRRELEVANT, .section = "10.1.4"},
    {"map", "close", IRRELEVANT, .section = "5.8.3"}, /* a hint */
    {"allocate", "*", IRRELEVANT, .section = "6.6"},

    {"bind", .names = "thread"},
    {"reduction", .names = "original"},
    {"linear", .names = "ref uval"},
    {"firstprivate", .names = "saved"},
    {"default", .names = "scalar aggregate pointer all"},
    {"defaultmap", .names = "private present self"},
    {"map", .names = "present self mapper iterator ref_ptr ref_ptee ref_ptr_ptee"},
    {"depend", .names = "depobj"},
    {"to from", .names = "present mapper iterator"},
    {"grainsize num_tasks num_threads", .names = "strict"},
    {"device", .names = "ancestor"},
    {"if", .names = "teams taskgraph task_iteration"},
    {0},
};

bool is_tolerated(const char *directive, const char *clause)
{
    return (g_str_equal(directive, "distribute simd") &&
            is_among(clause, "copyin default num_threads ordered proc_bind schedule")) ||
           (g_str_equal(directive, "target simd") && is_among(clause, "num_threads proc_bind schedule"));
}

bool is_among(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *at = names; length > 0 && at && (at = strstr(at, name)); at++)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

const ClauseRow *clause_row(const char *name)
{
    for (const ClauseRow *row = clause_table; row->names; row++)
        if (is_among(name, row->names))
            return row;
    return NULL;
}

const ModifierRow *modifier_row(const char *clause, const char *name)
{
    for (const ModifierRow *row = modifier_table; row->names; row++)
        if (is_among(clause, row->clauses) && (is_among(name, row->names) || is_among("*", row->names)))
            return row;
    return NULL;
}
