/* What the parts of the parser of contracts share. */
#ifndef FRONTEND_CONTRACT_PARSER_H
#define FRONTEND_CONTRACT_PARSER_H

#include "frontend/contract/contract.h"

/* After the first fault nothing more is accepted, and what is returned means nothing but is never NULL. */
typedef struct {
    Arena *arena;
    const char *at;
    const char *fault;
    Contract *contract;
    GPtrArray *definitions; /* NamedAmount */
    bool has_list;          /* of parameters */
    unsigned depth;
} Parser;

/* words.c */
void parser_fail(Parser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);
void parser_miss(Parser *parser, const char *wanted);
bool is_word_part(char character);
char parser_next(Parser *parser); /* the character behind any spaces */
/* A space in the phrase stands for any number of them. */
bool parser_accept(Parser *parser, const char *phrase);
void parser_expect(Parser *parser, const char *phrase);
const char *parser_word(Parser *parser, const char *wanted);
int64_t parser_number(Parser *parser);

/* amounts.c */
const Amount *amount_new(Parser *parser, Amount amount);
const Amount *amount_number(Parser *parser, int64_t value);
const Amount *amount_choice(Parser *parser, const Amount *condition, const Amount *then,
                            const Amount *otherwise);
const Amount *parse_amount(Parser *parser);
const Amount *parse_pointer(Parser *parser);                          /* a parameter, or what one holds */
const Amount *parse_value(Parser *parser);                            /* that, or an amount */
const Amount *defined_amount(const Parser *parser, const char *name); /* or NULL */
ContractParameter *parameter_of(Parser *parser, const Amount *argument);

/* clauses.c */
void parse_clauses(Parser *parser);

/* parse.c */
const char *parse_pattern(Parser *parser);
const char *parse_function_contract(Arena *arena, const ContractLine *line, const Contract **result);

#endif
