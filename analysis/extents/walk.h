/* Abstract interpretation of one function, with its callees in place. Integer variables, and the offsets of
 * pointers into the array arguments, are slots of a zone. */
#ifndef ANALYSIS_EXTENTS_WALK_H
#define ANALYSIS_EXTENTS_WALK_H

#include "analysis/extents/extents.h"

/* What a pointer leads into, unless it is the array of the parameter with that number. */
enum { INTO_NOTHING = -1, INTO_OTHER = -2 /* a variable or an allocation */, INTO_UNKNOWN = -3 };

/* A scan such as `while (a[i] < pivot) i++` has no bound but an element that stops it. */
typedef enum { NOT_BELOW, NOT_ABOVE, SENTINEL_KINDS } Sentinel;

/* The slots that come before those of variables. */
enum { SLOT_SENTINELS = 1, SLOT_ARGUMENTS = SLOT_SENTINELS + SENTINEL_KINDS };

/* What holds on some of the ways to a point. */
typedef struct {
    Zone zone;
    int8_t into[ZONE_SLOTS];   /* of a pointer */
    uint8_t stops[ZONE_SLOTS]; /* of a variable: a bit for each kind of Sentinel that its value is */
    unsigned pivot;            /* the slot of the variable that sentinels are compared with, or 0 */
    int scanned;               /* the array that they lie in */
    unsigned sentinels;        /* a bit for each kind whose slot holds the index of one */
} Way;

typedef GArray Ways; /* of Way, none of them empty */

/* An integer, or a pointer's offset in elements: row * stride + rest. */
typedef struct {
    int into;
    unsigned stops;
    Form row, rest;
    bool is_modular; /* it is only right modulo 2^64, which does for an offset */
    bool is_pivot;
    bool is_element; /* it was just read from the scanned array, at this index: */
    Form index;
} Value;

typedef struct Activation Activation;
struct Activation {
    Activation *caller;
    const Function *function;
    GHashTable *slots; /* Variable, or the loop of a merge -> its slot; behind a pointer's comes its row's, if
                          there is a stride */
    unsigned result;   /* a slot, or 0 */
    Ways *returns, *breaks, *continues;
};

typedef struct {
    Usage *usage;
    const Function *root;
    Extents *extents; /* so far, which is also what the recursive calls are taken to do */
    Activation *activation;
    const Type *types[ZONE_SLOTS]; /* of the slots that hold an integer variable */
    unsigned slot_count;
    unsigned factors; /* a bit for each parameter that may be the stride of a product */
    unsigned rounds;
    long fuel;
    bool has_grown, has_failed;
} Walk;

/* extents.c */
void note_touch(Walk *walk, const Way *way, const Value *pointer, Form count, bool is_write);
/* A call that stays within these extents. */
void note_call(Walk *walk, const Way *way, const Node *call, const Value *arguments, const Extents *extents);

/* flow.c */
void way_join(Way *way, const Way *other);
/* A slot that lasts until the end of the statement, or 0 if there is no room. */
unsigned new_slot(Walk *walk, Way *way, const Type *type);
void walk_test(Walk *walk, const Way *way, const Node *test, Way *holds, Way *fails);
Value walk_body(Walk *walk, Way *way, const Function *function, const Value *arguments);

/* values.c */
Value value_unknown(void);
Value value_of_form(Form form);
Value named_array(const Walk *walk,
                  const Variable *variable); /* its start; into INTO_OTHER unless the extents have it */
Form exact_form(const Value *value);         /* of a plain integer; else one of which nothing is known */
Value slot_value(const Walk *walk, const Way *way, unsigned slot, const Type *type);
void set_slot(const Walk *walk, Way *way, unsigned slot, const Type *type, const Value *value);
void set_variable(Walk *walk, Way *way, const Variable *variable, const Value *value);
Value converted(const Walk *walk, const Way *way, Value value, const Type *from, const Type *to);
Value walk_value(Walk *walk, Way *way, const Node *node);

/* merges.c */
/* Of a loop that runs while two variables are below their ends: those, and a third that it steps. */
bool merge_cursors(const Node *loop, const Variable *cursors[3]);
void begin_merge(const Walk *walk, Way *way, const Node *loop); /* if it has a slot */

/* callees.c */
Value walk_call(Walk *walk, Way *way, const Node *call);

/* sentinels.c */
void sentinels_on_read(const Way *way, const Value *pointer, Value *value);
void sentinels_on_write(Way *way, const Value *pointer, const Value *value); /* `value` may be NULL */
void sentinels_on_assignment(const Walk *walk, Way *way, const Variable *variable, unsigned slot,
                             const Value *value);
bool may_change_pivot(const Node *expression); /* so that a value from before it stops no scan */
/* The ways on which `left < right` holds and fails. */
void sentinels_on_test(Way *holds, Way *fails, const Value *left, const Value *right);

#endif
