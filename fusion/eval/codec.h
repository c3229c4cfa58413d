/* An evaluation as JSON. */
#ifndef FUSION_EVAL_CODEC_H
#define FUSION_EVAL_CODEC_H

#include "fusion/io/schema.h"

extern const Schema evaluation_schema;
extern const Schema loop_label_schema; /* of an Answer, as the Extension of a loop */

#endif
