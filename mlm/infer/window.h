/* A pass of the model reads at most `window` tokens. */
#ifndef MLM_INFER_WINDOW_H
#define MLM_INFER_WINDOW_H

#include "mlm/model/model.h"

/* The first `header` tokens, and then those of [begin, end). */
typedef struct {
    unsigned header, begin, end;
} Window;

/* Together they hold all tokens, but that of a loop's plain tokens only the first window is read. Each window
 * of an outline or a footprint begins with its label and its loop's header. */
GArray *windows_of(const Model *model, const GArray *ids);
/* The same for a vote on an outline. A long one is cut behind statements, into parts of about a third of a
 * window, as the model overlooks more in longer ones. */
GArray *parts_of(const Model *model, const GArray *ids);
/* The window of a program in which the label has a quarter of it in front. */
Window window_around(const Model *model, const GArray *ids, unsigned label);
GArray *window_ids(Window window, const GArray *ids); /* int */

#endif
