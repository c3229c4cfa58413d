/* The window of a loop by which the model judges it. */
#ifndef MLM_INFER_READING_H
#define MLM_INFER_READING_H

#include "mlm/infer/encode.h"
#include "mlm/infer/window.h"
#include "mlm/tokens/outline.h"

/* One dependence is enough, so a loop is judged by the first window in which it is surely sequential, or else
 * by that in which it looks least parallel. */
typedef struct {
    Outline outline;
    Window window;
    unsigned label;
    GArray *all_ids, *windows;
    GArray *ids; /* of that window */
    const float *row;
} Reading;

/* The loop's words and windows. The encoder expects the first of those. */
Reading reading_begin(Encoder *encoder, const Program *program, const Loop *loop);
/* With `stops_at_doubt`, it is the first window that is not surely parallel. */
void reading_finish(Encoder *encoder, Reading *reading, bool stops_at_doubt);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

#endif
