/* The arrays whose entries decide where a pair of accesses goes. */
#ifndef ANALYSIS_ASSUMPTIONS_OFFSET_TABLES_H
#define ANALYSIS_ASSUMPTIONS_OFFSET_TABLES_H

#include "analysis/assumptions/prefix_sums.h"
#include "analysis/assumptions/premise.h"

typedef struct {
    Term *base;
    Term *origin;          /* the address of its first entry; one base may have several arrays */
    const Event *read;     /* of one of its entries */
    const Node *array;     /* that is subscripted there, or NULL */
    GPtrArray *entries[2]; /* Term: those that the first access depends on, and the second */
    const Widths *widths;
    const Contract *contract; /* by which its entries never decrease, or NULL */
    bool has_segments;        /* room is asked of it */
} OffsetTable;

typedef struct {
    Offer *offer;
    GPtrArray *tables; /* OffsetTable */
    Term *terms;       /* mentions all that the entries were taken from */
} OffsetTables;

const Access *side_access(const Pair *pair, unsigned side);
Term *on_side(const LoopQuery *query, Term *term, unsigned side);
void note_entries(OffsetTables *tables, Term *term, unsigned side);
OffsetTable *table_of(const OffsetTables *tables, const Term *entry); /* or NULL */
const char *table_name(const LoopQuery *query, const OffsetTable *table);
bool bounds_a_loop(const OffsetTables *tables, const OffsetTable *table); /* around one of the accesses */
/* Whether the program sums it up, or takes the entry after another for the end of a range. */
bool is_used_for_offsets(const LoopQuery *query, const OffsetTable *table);
/* Whether the program goes through segments that lie in the table's own array, and so behind the table. */
bool holds_own_segments(const LoopQuery *query, const OffsetTable *table);
bool is_update(const LoopQuery *query, const Access *access); /* it reads a place and then writes it */

#endif
