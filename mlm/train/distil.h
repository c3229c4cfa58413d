/* Where a binarised model starts from. */
#ifndef MLM_TRAIN_DISTIL_H
#define MLM_TRAIN_DISTIL_H

#include "mlm/model/model.h"

bool has_same_shape(const Settings *a, const Settings *b);
/* With the teacher's words, and no values yet. It has the teacher's checksum, so that a checkpoint fits only
 * that one. */
Model *student_new(const Settings *settings, const Model *teacher);
/* Overwrites its values with the teacher's, rescaled so that what becomes a bit is about 1 in size. */
void student_inherit(Model *student, const Model *teacher);

#endif
