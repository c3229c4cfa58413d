/* What a loop's runs amount to. It is evidence about their inputs, and no juror sees it. */
#ifndef FUSION_OBSERVE_OBSERVATION_H
#define FUSION_OBSERVE_OBSERVATION_H

#include "fusion/observe/traces.h"
#include "fusion/report/report.h"

/* The first conflict that no clause would remove, or NULL. Those that the clauses of a proved `verdict`
 * remove do not count, as the prover knows more reductions than the runtime. `verdict` may be NULL. */
const TracedConflict *traced_dependence(const TracedLoop *traced, const Verdict *verdict);
/* ANSWER_NONE where it seems independent but some of its accesses were not seen. `traced` may be NULL. */
Answer traced_answer(const TracedLoop *traced, const Verdict *verdict);
Reason conflict_reason(const Program *program, const Loop *loop, const TracedLoop *traced,
                       const TracedConflict *conflict);
const ObservedReport *observed_report(Arena *arena, const Program *program, const Loop *loop,
                                      const TracedLoop *traced, const Verdict *verdict);

/* Takes what was proved, and a conflict's message. */
#define CONTRADICTION                                                                                        \
    "a fault of loopjury, if the build had these flags and the program is defined: this %s, yet in a run %s"

/* A run's word against a directive. */
typedef struct {
    Rule rule;
    Reason reason; /* without a message if there is none */
} Collision;

/* One for each of Program.directives, in its arena. Those that have one become races in `results`. */
const Collision *find_collisions(const Program *program, const TracedLoop *const *traced,
                                 DirectiveResult *results);

#endif
