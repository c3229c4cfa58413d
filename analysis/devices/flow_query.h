/* The run of a function, as what touches the two copies of each mapped object. */
#ifndef ANALYSIS_DEVICES_FLOW_QUERY_H
#define ANALYSIS_DEVICES_FLOW_QUERY_H

#include "analysis/memory/task_state.h"
#include "analysis/races/query.h"

typedef enum { ON_HOST, ON_DEVICE } Processor;

/* An access; a transfer, which reads one copy and renews the other; or an allocation, which counts as a write
 * of the host's, as the device lacks that value. */
typedef struct {
    const Event *event;
    Processor processor;
    bool reads, writes;
    bool is_sure;           /* it touches all of its bytes, and no others */
    Term *offset, *bytes;   /* NULL for all of the object */
    const Section *section; /* of the directive that it belongs to, or NULL on the host */
} Touch;

/* What a flaw is told for, and where a clause could cure it. */
typedef struct {
    Flaw *flaw;
    const Directive *directive; /* NULL for all that the run gets to */
    const Directive *repaired;
    const Item *item; /* of its `map`; NULL if there is none to change */
} Blame;

typedef struct {
    RaceQuery race;
    const Region *region;
    GArray *blames;  /* Blame */
    GPtrArray *seen; /* Directive: those for the device */
    bool is_main;
} FlowQuery;

/* flows.c */
void blame(FlowQuery *own, Flaw *flaw, const Directive *directive, const Section *repaired);
void doubt_flow(FlowQuery *own, const Directive *directive, const Event *event, const char *message);
const Section *allocation_of(const Section *section);
bool is_callers(const FlowQuery *own,
                const Term *base); /* code out of sight may have mapped it, or read it later */

/* touches.c */
const Scope *target_around(const Event *event);
GArray *touches_of(FlowQuery *own, Term *base); /* Touch, in order */
void check_presence(FlowQuery *own, const Event *event);

/* stale_reads.c */
void check_stale_reads(FlowQuery *own, Term *base, const GArray *touches);

#endif
