/* The expressions of a contract. Their operators bind as those of C do. */
#include "frontend/contract/parser.h"

#include <string.h>

enum { MAX_SIZE = 400, MAX_DEPTH = 40, MAX_ARGUMENTS = 127 };

/* A sign stands behind those that begin with it. */
static const struct {
    const char *sign;
    Operator op;
    unsigned level;
} operators[] = {
    {"||", OP_OR, 1},         {"&&", OP_AND, 2},           {"|", OP_BIT_OR, 3},     {"^", OP_BIT_XOR, 4},
    {"&", OP_BIT_AND, 5},     {"==", OP_EQUAL, 6},         {"!=", OP_NOT_EQUAL, 6}, {"in", OP_NONE, 6},
    {"<=", OP_LESS_EQUAL, 7}, {">=", OP_GREATER_EQUAL, 7}, {"<", OP_LESS, 7},       {">", OP_GREATER, 7},
    {"+", OP_ADD, 8},         {"-", OP_SUBTRACT, 8},       {"*", OP_MULTIPLY, 9},   {"/", OP_DIVIDE, 9},
    {"%", OP_REMAINDER, 9},
};

const Amount *amount_new(Parser *parser, Amount amount)
{
    amount.size = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(amount.operands) && amount.operands[i]; i++)
        amount.size += amount.operands[i]->size;
    if (amount.size > MAX_SIZE) {
        parser_fail(parser, "an expression has more than %d parts", MAX_SIZE);
        amount = (Amount){.size = 1};
    }
    return arena_copy(parser->arena, &amount, sizeof amount);
}

const Amount *amount_number(Parser *parser, int64_t value)
{
    return amount_new(parser, (Amount){AMOUNT_NUMBER, .value = value});
}

const Amount *amount_choice(Parser *parser, const Amount *condition, const Amount *then,
                            const Amount *otherwise)
{
    return amount_new(parser, (Amount){AMOUNT_CHOICE, .operands = {condition, then, otherwise}});
}

static const Amount *operation(Parser *parser, Operator op, const Amount *left, const Amount *right)
{
    return amount_new(parser, (Amount){AMOUNT_OPERATOR, op, .operands = {left, right}});
}

ContractParameter *parameter_of(Parser *parser, const Amount *argument)
{
    ContractParameter *parameter =
        (ContractParameter *)contract_parameter(parser->contract, argument->argument);
    return parameter && !parser->fault ? parameter : ARENA_NEW(parser->arena, ContractParameter, 1);
}

/* Without a list of parameters, `$3` makes three. */
static unsigned argument_named(Parser *parser, const char *name)
{
    GPtrArray *parameters = parser->contract->parameters;
    guint64 number = 0;
    if (name[0] == '$' && g_ascii_string_to_unsigned(name + 1, 10, 1, MAX_ARGUMENTS, &number, NULL)) {
        while (!parser->has_list && parameters->len < number) {
            ContractParameter added = {.name = arena_printf(parser->arena, "$%u", parameters->len + 1)};
            g_ptr_array_add(parameters, arena_copy(parser->arena, &added, sizeof added));
        }
        if (number <= parameters->len)
            return (unsigned)number - 1;
    }
    for (unsigned i = 0; i < parameters->len; i++)
        if (g_str_equal(((const ContractParameter *)parameters->pdata[i])->name, name))
            return i;
    parser_fail(parser, "`%s` is not a parameter%s", name,
                parser->has_list ? "" : "; list them behind the name, or write `$1` for the first");
    return 0;
}

const Amount *defined_amount(const Parser *parser, const char *name)
{
    for (unsigned i = 0; i < parser->definitions->len; i++)
        if (g_str_equal(((const NamedAmount *)parser->definitions->pdata[i])->name, name))
            return ((const NamedAmount *)parser->definitions->pdata[i])->amount;
    return NULL;
}

static const Amount *parse_named(Parser *parser, const char *name)
{
    Amount amount = {AMOUNT_ARGUMENT, .argument = argument_named(parser, name)};
    if (parser_accept(parser, "->"))
        parser_fail(parser, "a contract cannot name a member of `%s`; `anything` covers it", name);
    if (parser_accept(parser, ".")) {
        amount.kind = AMOUNT_HELD;
        amount.text = parser_word(parser, "the name of what it holds");
        if (parameter_of(parser, &amount)->sort != SORT_HANDLE)
            parser_fail(parser, "`%s` is no `handle`, so it holds nothing", name);
    }
    return amount_new(parser, amount);
}

const Amount *parse_pointer(Parser *parser)
{
    return parse_named(parser, parser_word(parser, "a parameter"));
}

static const Amount *parse_function(Parser *parser, const char *name)
{
    if (!g_str_equal(name, "abs") && !g_str_equal(name, "min") && !g_str_equal(name, "max"))
        parser_fail(parser, "`%s` is not abs, min or max", name);
    const Amount *left = parse_amount(parser), *right = NULL;
    if (g_str_equal(name, "abs")) {
        right = operation(parser, OP_SUBTRACT, amount_number(parser, 0), left);
    } else {
        parser_expect(parser, ",");
        right = parse_amount(parser);
    }
    parser_expect(parser, ")");
    return amount_choice(
        parser, operation(parser, g_str_equal(name, "min") ? OP_LESS : OP_GREATER, left, right), left, right);
}

static const Amount *parse_primary(Parser *parser)
{
    if (g_ascii_isdigit(parser_next(parser)))
        return amount_number(parser, parser_number(parser));
    if (parser_accept(parser, "(")) {
        const Amount *inner = parse_amount(parser);
        parser_expect(parser, ")");
        return inner;
    }
    if (parser_accept(parser, "*")) {
        Amount pointee = *parse_pointer(parser);
        if (pointee.kind != AMOUNT_ARGUMENT)
            parser_fail(parser, "only a parameter can stand behind `*`");
        ContractParameter *parameter = parameter_of(parser, &pointee);
        parameter->is_followed = parameter->is_mentioned = parameter->is_accessed = true;
        pointee.kind = AMOUNT_POINTEE;
        return amount_new(parser, pointee);
    }
    const char *name = parser_word(parser, "a number or a parameter");
    if (parser_accept(parser, "("))
        return parse_function(parser, name);
    if (defined_amount(parser, name))
        return defined_amount(parser, name);
    const Amount *amount = parse_named(parser, name);
    parameter_of(parser, amount)->is_number |= amount->kind == AMOUNT_ARGUMENT;
    return amount;
}

static const Amount *parse_unary(Parser *parser)
{
    if (++parser->depth > MAX_DEPTH)
        parser_fail(parser, "an expression is nested too deeply");
    Operator op = parser_accept(parser, "-") ? OP_SUBTRACT : parser_accept(parser, "!") ? OP_EQUAL : OP_NONE;
    const Amount *amount = op == OP_NONE
                               ? parse_primary(parser)
                               : operation(parser, op, amount_number(parser, 0), parse_unary(parser));
    parser->depth--;
    return amount;
}

/* `*trans in "Nn"` */
static const Amount *parse_among(Parser *parser, const Amount *character)
{
    const Amount *any = amount_number(parser, 0);
    parser_expect(parser, "\"");
    while (g_ascii_isalnum(*parser->at)) {
        const Amount *same = operation(parser, OP_EQUAL, character, amount_number(parser, *parser->at++));
        any = operation(parser, OP_OR, any, same);
    }
    parser_expect(parser, "\"");
    return any;
}

static const Amount *parse_binary(Parser *parser, unsigned least)
{
    const Amount *left = parse_unary(parser);
    for (;;) {
        const char *before = parser->at;
        size_t i = 0;
        while (i < G_N_ELEMENTS(operators) && !parser_accept(parser, operators[i].sign))
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].level < least) {
            parser->at = before;
            return left;
        }
        left = operators[i].op == OP_NONE
                   ? parse_among(parser, left)
                   : operation(parser, operators[i].op, left, parse_binary(parser, operators[i].level + 1));
    }
}

const Amount *parse_amount(Parser *parser)
{
    const Amount *condition = parse_binary(parser, 1);
    if (!parser_accept(parser, "?"))
        return condition;
    parser->depth++;
    const Amount *then = parse_amount(parser);
    parser_expect(parser, ":");
    const Amount *otherwise = parse_amount(parser);
    parser->depth--;
    return amount_choice(parser, condition, then, otherwise);
}

const Amount *parse_value(Parser *parser)
{
    Parser ahead = *parser;
    const char *name = parser_word(&ahead, "");
    if (ahead.fault || defined_amount(parser, name) || !strchr(";,", parser_next(&ahead)))
        return parse_amount(parser);
    return parse_pointer(parser);
}
