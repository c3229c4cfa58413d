/* What the reader of the tree needs in order to supply the expressions of clauses. */
#ifndef FRONTEND_OPENMP_OPERANDS_H
#define FRONTEND_OPENMP_OPERANDS_H

#include "frontend/ast/operand.h"

/* A copy with its clauses and items, whose names and expressions stand for nothing yet. */
Directive draft_of(const Program *program, const Directive *directive);
/* The texts that read_clauses will ask read_operand for, but for plain numbers. */
GPtrArray *operand_texts(const Program *program, const Directive *directive);
/* Gives the directive the tree of one of those texts. Its statement must be linked. */
Operand *add_operand(Program *program, const Directive *directive, const char *text, Node *expression);
/* After read_clauses: lists the mentions, and notes the expressions that are faulty or not modelled. */
void finish_operands(Program *program, Directive *directive);

#endif
