/* What the parts that write a footprint's words share. A footprint is a list of entries, each with numbers of
 * its own for names, so that entries which differ only in names are one. */
#ifndef MLM_FOOTPRINT_SPELLER_H
#define MLM_FOOTPRINT_SPELLER_H

#include "mlm/footprint/walk.h"
#include "mlm/tokens/outline.h"

typedef enum {
    BY_COUNTER = 1,
    BY_INNER_LOOP = 2,
    BY_WRITES = 4,
    BY_TABLE = 8,
    BY_THREAD = 16,
    IS_KNOWN = 32
} Variation;

typedef struct {
    Walk *walk;
    Outline outline;
    GHashTable *written;    /* the objects of the touches that write */
    GHashTable *variations; /* Atom -> Variation */
    GHashTable *entries;    /* the text of each so far */
    GPtrArray *bounds;      /* the Atoms and the large literals that the header names */
    GPtrArray *names, *literals, *tables, *ranges, *members; /* likewise, of this entry */
    unsigned entry_start;
    bool in_header;
} Speller;

/* subscripts.c */
Variation variation_of(Speller *speller, const Form *form);
void spell(Speller *speller, const char *word, const Node *node);
void spell_numbered(Speller *speller, const char *prefix, GPtrArray *known, const void *key,
                    const Node *node);
void spell_form(Speller *speller, const Form *form, const Node *node);
bool is_repeated(Speller *speller, GHashTable *seen, unsigned start); /* if so, the words from there on go */
void drop_words(Speller *speller, unsigned start);
void end_entry(Speller *speller);

/* objects.c: returns whether each is only set, only updated, or has one subscript of the counter */
bool spell_objects(Speller *speller);

#endif
