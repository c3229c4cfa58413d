/* The rules that findings are filed under. Their names never change. */
#ifndef FUSION_PROJECT_RULES_H
#define FUSION_PROJECT_RULES_H

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR, LEVEL_COUNT } Level;

typedef enum {
    RULE_LOOP_CARRIED_DEPENDENCE,
    RULE_SIMD_DEPENDENCE,
    RULE_MISSING_PRIVATE,
    RULE_MISSING_REDUCTION,
    RULE_MISSING_LINEAR,
    RULE_UNINITIALISED_PRIVATE,
    RULE_CARRIED_PRIVATE,
    RULE_LOST_LAST_VALUE,
    RULE_WRONG_REDUCTION,
    RULE_WRONG_LINEAR_STEP,
    RULE_ORDER_DEPENDENCE,
    RULE_INEFFECTIVE_LOCK,
    RULE_MISSING_BARRIER,
    RULE_DATA_RACE,
    RULE_TASK_RACE,
    RULE_UNSAFE_CALL,
    RULE_LOOP_FORM,
    RULE_SLICE_OVERFLOW,
    RULE_LOST_PROOF,
    RULE_UNPROVEN_DIRECTIVE,
    RULE_CONDITIONAL_DIRECTIVE,
    RULE_UNMODELLED_CONSTRUCT,
    RULE_UNUSED_IGNORE,
    RULE_TRUSTED_CONTRACT,
    RULE_BROKEN_CONTRACT,
    RULE_POSSIBLE_RACE,
    RULE_SAME_VALUE_STORE,
    RULE_OBSERVED_RACE,
    RULE_BROKEN_ASSUMPTION,
    RULE_CONTRADICTED_PROOF,
    RULE_STALE_MAPPING,
    RULE_COUNT
} Rule;

typedef struct {
    const char *name;
    Level level;
    const char *title, *meaning, *help;
} RuleInfo;

const RuleInfo *rule_info(Rule rule);
const char *rule_name(Rule rule);
Rule rule_named(const char *name); /* RULE_COUNT if there is none */
const char *level_name(Level level);
Level level_named(const char *name); /* LEVEL_COUNT if there is none */

#endif
