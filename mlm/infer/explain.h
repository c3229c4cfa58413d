/* Why the model votes as it does. */
#ifndef MLM_INFER_EXPLAIN_H
#define MLM_INFER_EXPLAIN_H

#include "frontend/ast/program.h"
#include "mlm/infer/encode.h"

/* A token, and how far it moves the log-odds towards the vote. */
typedef struct {
    char *word;
    const Node *node; /* what it stands for, or NULL */
    double shift;
} Influence;

/* The few tokens whose masking weakens the vote most, the strongest first. The loop must be intact. */
GArray *model_explain(Encoder *encoder, const Program *program, const Loop *loop);

#endif
