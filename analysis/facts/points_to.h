/* Where the pointers of one function may lead, whatever the order of its statements, and what the accesses
 * through them add to its summary. */
#ifndef ANALYSIS_FACTS_POINTS_TO_H
#define ANALYSIS_FACTS_POINTS_TO_H

#include "analysis/facts/mod_ref.h"

enum { MAX_AREAS = 64 };

/* Bits for PointsTo.areas, whose first ones are numbered by their AreaKind. None stands for a null pointer, a
 * constant, or no pointer at all. */
typedef struct {
    uint64_t areas;
    uint64_t shifted; /* it may lead elsewhere into these than their own pointer does */
} Targets;

/* Memory that an lvalue may stand for. */
typedef struct {
    const Variable *variable; /* if it is a part of that; otherwise */
    Targets targets;
    int64_t offset; /* or ANY_OFFSET */
    bool is_punned;
} Spot;

typedef struct {
    Usage *usage;
    ModRef *mod_ref;
    Area areas[MAX_AREAS];
    unsigned area_count;
    GHashTable *locals; /* Variable -> Targets: what it holds */
    GHashTable *named;  /* Variable -> a bit each for having been read and written */
    Targets in_fresh;   /* what the call's own allocations hold */
    Targets escaped;    /* what it may store in any other memory that is not a local's */
    bool is_unsettled;  /* one of those has grown */
    bool has_grown;     /* the summary has */
} PointsTo;

typedef enum { POINTEE_ANY, POINTEE_RECORD, POINTEE_NUMBER } PointeeKind;

/* Programs reach all pointers as `void *` or `char *`, but hardly one to a record as one to a number. */
PointeeKind pointee_kind(const Type *type);

void points_to_begin(PointsTo *own, Usage *usage, ModRef *mod_ref);
/* Adds to the summary what is kept, and where the result may point. */
void points_to_end(PointsTo *own, Targets result);

Targets targets_of_kind(AreaKind kind);
Targets targets_union(Targets a, Targets b);
Targets targets_shifted(Targets targets);
Targets targets_as_pointer(Targets targets); /* a number may lead anywhere */
Targets targets_of_argument(PointsTo *own, unsigned argument);
Spot spot_within(Targets targets); /* anywhere in their objects */

Targets spot_address(PointsTo *own, Spot spot);
/* What it holds; `type` is NULL for any bytes. Neither this nor spot_store counts as an access. */
Targets spot_load(PointsTo *own, Spot spot, const Type *type, const Node *node);
void spot_store(PointsTo *own, Spot spot, const Type *type, Targets value);
void spot_access(PointsTo *own, Spot spot, const Type *type, const Node *node, bool is_write);
void targets_escape(PointsTo *own, Targets targets);
bool may_carry_address(const Type *type); /* or a byte of one */

#endif
