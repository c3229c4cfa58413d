#include "fusion/report/wording.h"

#include "fusion/io/paths.h"

const char *reason_name(ReasonCode code)
{
    static const char *const names[REASON_COUNT] = {
        [REASON_FLOW_DEPENDENCE] = "flow-dependence",
        [REASON_ANTI_DEPENDENCE] = "anti-dependence",
        [REASON_OUTPUT_DEPENDENCE] = "output-dependence",
        [REASON_INPUT_OUTPUT] = "input-output",
        [REASON_HIDDEN_STATE] = "hidden-state",
        [REASON_NOT_CANONICAL] = "not-canonical",
        [REASON_EARLY_EXIT] = "early-exit",
        [REASON_COUNTER_CHANGES] = "counter-changes",
        [REASON_BOUND_CHANGES] = "bound-changes",
        [REASON_MAY_DEPEND] = "may-depend",
        [REASON_INDEX_ARRAY] = "index-array",
        [REASON_MAY_INPUT_OUTPUT] = "may-input-output",
        [REASON_MAY_HIDDEN_STATE] = "may-hidden-state",
        [REASON_MAY_STOP] = "may-stop",
        [REASON_CLOCK] = "clock",
        [REASON_UNKNOWN_CALL] = "unknown-call",
        [REASON_INDIRECT_CALL] = "indirect-call",
        [REASON_COMPLEX_CALL] = "complex-call",
        [REASON_UNKNOWN_POINTER] = "unknown-pointer",
        [REASON_LAST_VALUE] = "last-value",
        [REASON_UNCLEAR_REDUCTION] = "unclear-reduction",
        [REASON_LINEAR_STEP] = "linear-step",
        [REASON_TOO_LARGE] = "too-large",
        [REASON_TRIP_COUNT] = "trip-count",
        [REASON_BOUND_MAY_CHANGE] = "bound-may-change",
        [REASON_SHARED_COUNTER] = "shared-counter",
        [REASON_VOLATILE] = "volatile",
        [REASON_THREAD_LOCAL] = "thread-local",
        [REASON_IRREGULAR_JUMP] = "irregular-jump",
        [REASON_UNSUPPORTED] = "unsupported",
        [REASON_COMPILE_ERROR] = "compile-error",
        [REASON_FRAGMENT] = "fragment",
        [REASON_BUDGET] = "budget",
        [REASON_PROLOGUE] = "prologue",
        [REASON_UNSPELLABLE] = "unspellable",
        [REASON_MAY_BE_UNSET] = "may-be-unset",
        [REASON_MAY_CARRY] = "may-carry",
        [REASON_MISSED_COPY] = "missed-copy",
        [REASON_MAPPING] = "mapping",
        [REASON_RACING_REGION] = "racing-region",
        [REASON_TASK] = "task",
        [REASON_WAITING_LOOP] = "waiting-loop",
        [REASON_TANGLED_LOCKS] = "tangled-locks",
        [REASON_UNMODELLED_CONSTRUCT] = "unmodelled-construct",
    };
    return names[code];
}

const char *access_kind_name(AccessReportKind kind)
{
    static const char *const names[ACCESS_KIND_COUNT] = {"read", "write"};
    return names[kind];
}

const char *answer_name(Answer answer)
{
    static const char *const names[ANSWER_COUNT] = {NULL, "sequential", "parallel"};
    return names[answer];
}

const char *basis_name(Basis basis)
{
    static const char *const names[BASIS_COUNT] = {NULL, "proof", "assumption", "model"};
    return names[basis];
}

const char *file_status_name(FileStatus status)
{
    static const char *const names[FILE_STATUSES] = {"ok", "partial", "failed"};
    return names[status];
}

const char *ml_alone_name(ModelAlone alone)
{
    static const char *const names[ALONE_COUNT] = {
        NULL, "true-positive", "false-positive", "true-negative", "false-negative", "unverifiable"};
    return names[alone];
}

const char *outcome_name(FusionOutcome outcome)
{
    static const char *const names[OUTCOME_COUNT] = {NULL, "agree", "disagree", "undecided"};
    return names[outcome];
}

const char *silencer_name(Silencer silencer)
{
    static const char *const names[SILENCER_COUNT] = {NULL, "comment", "configuration", "baseline",
                                                      "unchanged"};
    return names[silencer];
}

static void append_step(GString *text, const TrailStep *step)
{
    if (!step)
        return;
    g_autofree char *path = path_in_repository(step_on_disk(step)), *valid = g_utf8_make_valid(path, -1),
                    *source = g_strdup(step->at.source ? step->at.source : step->text);
    g_string_append_printf(text, " (%s:%u:%u: `%s`)", valid, step->at.line, step->at.column,
                           g_strstrip(source));
}

char *finding_text(const Finding *finding)
{
    GString *text = g_string_new(finding->message);
    const Snippet *earlier = earlier_access(finding->accesses);
    const TrailStep *step = last_step(finding->cause ? &finding->cause->at : &finding->at),
                    *other = earlier ? last_step(earlier) : NULL;
    append_step(text, step);
    if (other && !(step && step->at.line == other->at.line && g_str_equal(step->path, other->path)))
        append_step(text, other);
    for (unsigned i = 1; finding->blockers && i < finding->blockers->len; i++) {
        const Blocker *blocker = finding->blockers->pdata[i];
        g_string_append_printf(text, "; also: %s", blocker->message);
        append_step(text, last_step(&blocker->at));
    }
    if (finding->fix_it)
        g_string_append_printf(text, "; fix: %s", finding->fix_it->message);
    return g_string_free(text, FALSE);
}

/* What stands before and behind the subject. */
static const struct {
    const char *before, *behind;
} phrases[ASSUME_COUNT] = {
    [ASSUME_NO_OVERLAP] = {"", " does not overlap "},
    [ASSUME_CONDITION] = {"", ""},
    [ASSUME_ROWS_APART] = {"", " do not overlap each other"},
    [ASSUME_RISING_ENTRIES] = {"the entries of ", " never decrease"},
    [ASSUME_INCREASING_ENTRIES] = {"each entry of ", " is greater than the one before"},
    [ASSUME_ROOM_FOR_CURSOR] = {"", " is at least the total of the steps of "},
    [ASSUME_ROOM_FOR_LENGTH] = {"", " is at least "},
    [ASSUME_BOUNDED_ENTRIES] = {"", " lie in "},
    [ASSUME_DISTINCT_ENTRIES] = {"", " are distinct"},
    [ASSUME_TARGETS] = {"", " points to "},
    [ASSUME_NO_WRAP] = {"the unsigned arithmetic in the loop's subscripts and bounds does not wrap around",
                        ""},
    [ASSUME_LOOP_RUNS] = {"the loop runs at least once, or nothing reads ", " afterwards"},
    [ASSUME_LOOP_ASSERTS_HOLD] = {"no assertion in the loop fails", ""},
    [ASSUME_ALLOCATIONS_WORK] = {"no allocation fails", ""},
    [ASSUME_ELEMENT_EXISTS] = {"", " exists, even if no iteration updates it"},
    [ASSUME_SECTION_FITS] = {"", " exists, is not empty, and fits on a thread's stack"},
    [ASSUME_STEP_READABLE] = {"", " can be read before the loop"},
    [ASSUME_ASSERTS_HOLD] = {"no assertion in it fails", ""},
    [ASSUME_NO_EXIT] = {"it does not end the program", ""},
    [ASSUME_ANY_OUTPUT_ORDER] = {"the order of its output does not matter", ""},
    [ASSUME_ANY_ORDER] = {"the order in which iterations use `", "` does not matter"},
    [ASSUME_ANY_LAST_ITERATION] = {"it does not matter which iteration is a thread's last to set ", ""},
    [ASSUME_FIRST_VALUE_UNUSED] = {"nothing needs the value that ", " had before the loop"},
    [ASSUME_LAST_VALUE_UNUSED] = {"nothing needs the value that the loop leaves in ", ""},
    [ASSUME_PARTIALS_COMBINED] = {"the threads' partial results in ", " are combined afterwards"},
    [ASSUME_WITHIN_SECTION] = {"the loop stays within the section ", ""},
    [ASSUME_SAME_SCHEDULE] = {"its loops get the same static schedule, as GCC and Clang give them by default",
                              ""},
    [ASSUME_ON_DEVICE] = {"the device can reach ", ", which no clause maps"},
    [ASSUME_ANY_THREAD] = {"it does not matter which thread's number goes into ", ""},
    [ASSUME_ANY_BUFFER] = {"it does not matter which thread's `", "` an iteration finds"},
    [ASSUME_RESTORED] = {"each iteration leaves ",
                         " as it found it, and all threads begin with the same there"},
    [ASSUME_SAME_IN_THREADS] = {"all threads begin with the same value in their ", ""},
    [ASSUME_SAME_ARGUMENTS] = {"all threads call ", " with the same arguments"},
    [ASSUME_DEVICE_VALUE_UNUSED] = {"the host does not need the value that the device gives ", ""},
    [ASSUME_HOST_VALUE_UNUSED] = {"the device does not need the host's value of ", ""},
    [ASSUME_ANY_CANCELLED] = {"it does not matter how much work is done before `cancel` takes effect", ""},
    [ASSUME_CALLERS_WAIT] = {"the callers of ", " wait for its tasks before they use what those do"},
    [ASSUME_TREE] = {"no node is reached twice from ", ""},
    [ASSUME_SAME_MAPPINGS] = {"other files that call ",
                              " pass arrays that lie apart, and have not mapped them"},
};

char *assumption_text(const Assumption *assumption)
{
    GString *text = g_string_new(phrases[assumption->kind].before);
    g_string_append(text, assumption->subject ? assumption->subject : "");
    g_string_append(text, assumption->is_plural ? " do not overlap " : phrases[assumption->kind].behind);
    const GPtrArray *others = assumption->others;
    for (unsigned i = 0; others && i < others->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0                ? ""
                               : i + 1 < others->len ? ", "
                                                     : " or ",
                               (const char *)others->pdata[i]);
    return g_string_free(text, FALSE);
}

const char *observed_name(ObservedVerdict verdict)
{
    return verdict == OBSERVED_DEPENDENT ? "dependent" : "independent";
}
