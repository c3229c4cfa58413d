/* Insertions into a text, which remember the site that each byte belongs to. */
#ifndef FUSION_MARK_EDITS_H
#define FUSION_MARK_EDITS_H

#include <glib.h>

enum { NO_SITE = -1, SITE_THERE = -2 /* of an insertion: that of the byte behind it */ };

typedef struct Edits Edits;

typedef struct {
    GString *text;
    GArray *sites; /* int, for each byte */
} MarkedText;

Edits *edits_new(const char *text);
void edits_free(Edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

/* Those at one offset come in the order of their making. */
void edits_insert(Edits *edits, unsigned offset, int site, const char *format, ...) G_GNUC_PRINTF(4, 5);
void edits_blank(Edits *edits, unsigned begin, unsigned end);
void edits_paint(Edits *edits, unsigned begin, unsigned end, int site); /* over what was painted before */

MarkedText edits_apply(Edits *edits, const char *prologue, const char *epilogue);
void marked_text_clear(MarkedText *marked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MarkedText, marked_text_clear)

#endif
