#include "fusion/project/rules.h"

#include <glib.h>

static const RuleInfo rules[RULE_COUNT] = {
    [RULE_LOOP_CARRIED_DEPENDENCE] =
        {"loop-carried-dependence", LEVEL_ERROR, "Two iterations touch the same element",
         "One iteration writes what another reads or writes, and the directive lets them run at once.",
         "Write to a second array, parallelize another loop of the nest, or remove the directive."},
    [RULE_SIMD_DEPENDENCE] =
        {"simd-dependence", LEVEL_ERROR, "Two lanes touch the same element",
         "A dependence runs backwards in the text, between iterations that may share a vector.",
         "Give a safelen no greater than the distance of the dependence, or remove simd."},
    [RULE_MISSING_PRIVATE] =
        {"missing-private", LEVEL_ERROR, "Threads share a scratch variable",
         "Each iteration sets the variable before it uses it, but all threads use one copy.",
         "Declare it inside the loop, or add private; lastprivate keeps its last value."},
    [RULE_MISSING_REDUCTION] =
        {"missing-reduction", LEVEL_ERROR, "Threads update one total",
         "Iterations combine values into a shared variable with no protection, so updates get lost.",
         "Add a reduction clause with the operator that the loop uses."},
    [RULE_MISSING_LINEAR] = {"missing-linear", LEVEL_ERROR, "Threads share a running index",
                             "Each iteration moves a shared variable on by a fixed step.",
                             "Compute it from the loop's counter, or add a linear clause."},
    [RULE_UNINITIALISED_PRIVATE] =
        {"uninitialised-private", LEVEL_ERROR, "A private copy is read before it is set",
         "A private copy does not begin with the original's value.",
         "Use firstprivate or reduction, leave it shared if it is only read, or set it first."},
    [RULE_CARRIED_PRIVATE] =
        {"carried-private", LEVEL_ERROR, "A value passes between iterations in a private copy",
         "An iteration reads what an earlier one left, which it gets only if one thread ran both.",
         "Compute the value within each iteration, or use reduction or linear."},
    [RULE_LOST_LAST_VALUE] =
        {"lost-last-value", LEVEL_ERROR, "The loop's last value never arrives",
         "Code after the loop reads a variable whose last value stayed in a private copy.",
         "Use lastprivate or reduction. If only some iterations set it, use lastprivate(conditional: ...)."},
    [RULE_WRONG_REDUCTION] =
        {"wrong-reduction", LEVEL_ERROR, "A reduction does not match the loop",
         "The loop uses another operator, looks at the running value, or leaves the array section.",
         "Name the operator and the section that the loop uses, and use the variable for nothing else."},
    [RULE_WRONG_LINEAR_STEP] =
        {"wrong-linear-step", LEVEL_ERROR, "A linear step does not match the loop",
         "Each iteration moves the variable on by another amount than the clause says.",
         "Give the step that the loop takes."},
    [RULE_ORDER_DEPENDENCE] =
        {"order-dependence", LEVEL_ERROR, "The result depends on the order of the iterations",
         "A lock, critical or atomic keeps the accesses apart, but any iteration may come first.",
         "Use an ordered block, or an update that commutes."},
    [RULE_INEFFECTIVE_LOCK] =
        {"ineffective-lock", LEVEL_ERROR, "The protection does not cover both accesses",
         "Only one access is protected, or the two use different locks or critical names, or are in "
         "different "
         "teams.",
         "Protect every access in the same way. Across teams, use atomic or reduction."},
    [RULE_MISSING_BARRIER] =
        {"missing-barrier", LEVEL_ERROR, "One part of a region does not wait for another",
         "A thread may reach one access while another is still at the other.",
         "Remove nowait, or add a barrier. There is none after master, distribute or critical."},
    [RULE_DATA_RACE] =
        {"data-race", LEVEL_ERROR, "Two threads touch the same place",
         "Two threads of a region access one place, one of them writes, and nothing orders them.",
         "Make the variable private, leave the work to one thread, or protect it."},
    [RULE_TASK_RACE] =
        {"task-race", LEVEL_ERROR, "A task may still be running",
         "An access meets one of a task that nothing has waited for.",
         "Add taskwait, a taskgroup, or depend clauses. These reach only children, and only siblings."},
    [RULE_UNSAFE_CALL] =
        {"unsafe-call", LEVEL_ERROR, "Iterations share a library function's hidden state",
         "Each call of a function such as rand or strtok depends on the call before it.",
         "Use a variant that takes its state as an argument, with a state for each iteration."},
    [RULE_LOOP_FORM] = {"loop-form", LEVEL_ERROR, "The loop's iterations cannot be counted beforehand",
                        "The body leaves the loop, or changes its counter or its bound.",
                        "Let only the header decide which iterations run."},
    [RULE_SLICE_OVERFLOW] =
        {"slice-overflow", LEVEL_ERROR, "The bounds of a thread's slice overflow",
         "With the sizes in sight, a product with the thread's number leaves its type at an ordinary number "
         "of threads.",
         "Compute the product in a 64-bit type."},
    [RULE_LOST_PROOF] =
        {"lost-proof", LEVEL_ERROR, "A directive that was proved no longer is",
         "The baseline has it as safe or conditional. It is a warning if the proof only needs more "
         "assumptions.",
         "Undo the change or remove the obstacle. If the code is right, write the baseline again."},
    [RULE_UNPROVEN_DIRECTIVE] =
        {"unproven-directive", LEVEL_WARNING, "Neither a proof nor a race was found",
         "Something stopped the proof. It is a note beside a possible-race, or if the model takes the loop "
         "for parallel.",
         "Check the place that it names. Give callees that are out of sight a contract, or leave an ignore "
         "comment."},
    [RULE_CONDITIONAL_DIRECTIVE] =
        {"conditional-directive", LEVEL_NOTE, "The directive is safe under assumptions",
         "The proof rests on something that this file does not show.",
         "Check the assumptions. restrict or `assume-no-alias` settles those about overlap."},
    [RULE_UNMODELLED_CONSTRUCT] = {"unmodelled-construct", LEVEL_NOTE, "This construct is not analysed",
                                   "Nothing is proved of it, or of a loop or a region that holds it.",
                                   "Check it by other means."},
    [RULE_UNUSED_IGNORE] = {"unused-ignore", LEVEL_WARNING, "An ignore comment has no effect",
                            "It silences no finding, names no rule, or gives no reason.",
                            "Remove it, or write `// loopjury: ignore[rule] reason` above the directive."},
    [RULE_TRUSTED_CONTRACT] = {"trusted-contract", LEVEL_NOTE, "The directive is safe by a contract",
                               "The proof believes what `.loopjury` says of a function or an index array.",
                               "Check the contract when that code changes."},
    [RULE_BROKEN_CONTRACT] = {"broken-contract", LEVEL_WARNING, "The code contradicts a contract",
                              "A body in sight does more than its contract allows, or a call does not fit "
                              "it. The contract is not used there.",
                              "Correct the contract in `.loopjury`, or the code."},
    [RULE_POSSIBLE_RACE] =
        {"possible-race", LEVEL_WARNING, "Threads may share an unprotected write",
         "No input was found that shows a race, but nothing keeps iterations or threads apart at this write.",
         "Make the variable private or a reduction, or protect both accesses. If the subscripts never "
         "repeat, say so in a contract."},
    [RULE_SAME_VALUE_STORE] = {"same-value-store", LEVEL_ERROR, "Threads store one value to a flag",
                               "All that meets is stores of the same value. OpenMP calls that a race, though "
                               "it is often tolerated.",
                               "Use `omp atomic write` or a reduction, or disable this rule."},
    [RULE_OBSERVED_RACE] =
        {"observed-race", LEVEL_ERROR, "In a run, two iterations touched the same place",
         "A trace shows it, and the directive's clauses and synchronisation do not keep the two apart.",
         "Protect both accesses, give each thread its own copy, or remove the directive."},
    [RULE_BROKEN_ASSUMPTION] =
        {"broken-assumption", LEVEL_ERROR, "A run broke what the directive's proof assumes",
         "The directive is safe under assumptions, yet a trace shows two iterations that collide.",
         "Mend the caller or the data that break the assumption, or make the loop safe without it."},
    [RULE_CONTRADICTED_PROOF] =
        {"contradicted-proof", LEVEL_ERROR, "A run contradicts a proof",
         "That is a fault of loopjury, unless the build had other flags or the program's behaviour is "
         "undefined.",
         "Compare the flags, and look for a broken restrict, contract or array bound. Then report it."},
    [RULE_STALE_MAPPING] =
        {"stale-mapping", LEVEL_ERROR, "The host and the device have different values",
         "One side reads data whose current value is on the other, and no directive moves it in between.",
         "Map the data with to, from or tofrom. While they stay on the device, use target update."},
};

static const char *const levels[LEVEL_COUNT] = {"note", "warning", "error"};

const RuleInfo *rule_info(Rule rule)
{
    return &rules[rule];
}

const char *rule_name(Rule rule)
{
    return rules[rule].name;
}

Rule rule_named(const char *name)
{
    Rule rule = 0;
    while (rule < RULE_COUNT && !g_str_equal(rules[rule].name, name))
        rule++;
    return rule;
}

const char *level_name(Level level)
{
    return levels[level];
}

Level level_named(const char *name)
{
    Level level = LEVEL_NOTE;
    while (level < LEVEL_COUNT && g_strcmp0(levels[level], name) != 0)
        level++;
    return level;
}
