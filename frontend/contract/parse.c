/* A line to a Contract: its subject, its parameters, and what is said of an index array. */
#include "frontend/contract/parser.h"

#include <string.h>

enum { MAX_WILDCARDS = 4, MAX_PATTERN = 2000 };

Contracts *contracts_new(void)
{
    Arena *arena = arena_new();
    Contracts contracts = {arena, arena_list(arena), arena_list(arena)};
    return arena_copy(arena, &contracts, sizeof contracts);
}

void contracts_free(Contracts *contracts)
{
    if (contracts)
        arena_free(contracts->arena);
}

const char *parse_pattern(Parser *parser)
{
    parser_next(parser);
    const char *begin = parser->at, *at = begin;
    unsigned depth = 0, wildcards = 0;
    for (; is_word_part(*at) || (*at && strchr(depth > 0 ? "*<{,}" : "*<{", *at)); at++) {
        depth += *at == '{';
        depth -= *at == '}';
        wildcards += *at == '*';
        size_t letters = *at == '<' ? strspn(at + 1, "sdcz") + 1 : 0;
        if (letters > 0 && (letters == 1 || at[letters] != '>')) {
            parser_fail(parser, "only the letters s, d, c and z can stand between `<` and `>`");
            return "";
        }
        at += letters;
    }
    parser->at = at;
    if (at == begin || depth > 0)
        parser_miss(parser, depth > 0 ? "`}`" : "a name");
    if (wildcards > MAX_WILDCARDS || at - begin > MAX_PATTERN)
        parser_fail(parser, "a name is too long, or has more than %d `*`", MAX_WILDCARDS);
    return arena_printf(parser->arena, "%.*s", (int)(at - begin), begin);
}

/* `name`, `owner->name` or `owner.name`, perhaps behind `function:` */
static void parse_subject(Parser *parser)
{
    Contract *contract = parser->contract;
    if (strstr(contract->text, "\u00a0")) /* it would pass for a part of a name */
        parser_fail(parser, "it has a no-break space; use a plain one");
    contract->name = parse_pattern(parser);
    if (parser_accept(parser, ":")) {
        contract->function = contract->name;
        contract->name = parse_pattern(parser);
    }
    if (parser_accept(parser, "->") || parser_accept(parser, ".")) {
        contract->owner = contract->name;
        contract->name = parse_pattern(parser);
    }
    if (!parser->fault)
        contract->subject = g_strchomp(
            (char *)arena_printf(parser->arena, "%.*s", (int)(parser->at - contract->text), contract->text));
    if (is_word_part(parser_next(parser)) || (*parser->at == '*' && !parser->fault))
        parser_fail(parser, "a contract begins with one name, without a type before it");
}

static Parser parser_for(Arena *arena, const ContractLine *line)
{
    Contract *contract = ARENA_NEW(arena, Contract, 1);
    contract->text = contract->subject = arena_printf(arena, "%s", line->text);
    contract->path = line->path ? arena_printf(arena, "%s", line->path) : NULL;
    contract->line = line->line;
    return (Parser){.arena = arena, .at = contract->text, .contract = contract};
}

static bool is_among(const char *word, const char *words)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(words, spaced) != NULL;
}

#define QUALIFIERS " const volatile restrict __restrict __restrict__ "
#define INTEGER_WORDS " int long short signed unsigned size_t "
#define TYPE_WORDS INTEGER_WORDS "void char float double complex _Complex "

static Sort sort_of(const char *words, unsigned stars)
{
    static const struct {
        const char *words;
        Sort sort;
    } sorts[] = {
        {"", SORT_ANY},
        {"void ", SORT_BYTES},
        {"char ", SORT_CHARACTER},
        {"float ", SORT_FLOAT},
        {"double ", SORT_DOUBLE},
        {"float complex ", SORT_FLOAT_COMPLEX},
        {"float _Complex ", SORT_FLOAT_COMPLEX},
        {"double complex ", SORT_DOUBLE_COMPLEX},
        {"double _Complex ", SORT_DOUBLE_COMPLEX},
        {"scalar ", SORT_SCALAR},
        {"real ", SORT_REAL},
        {"handle ", SORT_HANDLE},
        {"value ", SORT_VALUE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sorts) && stars <= 1; i++)
        if (g_str_equal(words, sorts[i].words))
            return stars == 1 && (sorts[i].sort == SORT_HANDLE || sorts[i].sort == SORT_VALUE)
                       ? SORT_NAMED
                       : sorts[i].sort;
    g_auto(GStrv) each = g_strsplit(words, " ", -1);
    bool is_integer = stars <= 1;
    for (char **word = each; *word && **word; word++)
        is_integer &= is_among(*word, INTEGER_WORDS);
    return is_integer ? SORT_INTEGER : SORT_NAMED;
}

/* As in a C prototype, but the type or the name may be left out. */
static void parse_parameter(Parser *parser)
{
    Contract *contract = parser->contract;
    ContractParameter *parameter = ARENA_NEW(parser->arena, ContractParameter, 1);
    g_autoptr(GString) words = g_string_new(NULL);
    unsigned stars = 0;
    while (!parameter->name && !parser->fault) {
        if (parser_accept(parser, "...")) {
            parameter->name = "...";
            contract->rest = parameter;
        } else if (parser_accept(parser, "*")) {
            stars++;
        } else if (words->len > 0 && strchr(",)", parser_next(parser))) {
            parameter->name = arena_printf(parser->arena, "$%u", contract->parameters->len + 1);
        } else {
            const char *word = parser_word(parser, "a parameter");
            if (is_among(word, QUALIFIERS))
                parameter->is_const |= stars == 0 && g_str_equal(word, "const");
            else if (!is_among(word, TYPE_WORDS) && strchr(",)[=", parser_next(parser)))
                parameter->name = word;
            else
                g_string_append_printf(words, "%s ", word);
        }
    }
    if (parser_accept(parser, "["))
        parser_fail(parser, "a key cannot hold `[`; declare `%s` with `*`", parameter->name);
    parameter->sort = sort_of(words->str, stars);
    parameter->is_pointer = stars > 0;
    parameter->is_const &= stars <= 1;
    for (unsigned i = 0; i < contract->parameters->len && parameter->name; i++)
        if (g_str_equal(((const ContractParameter *)contract->parameters->pdata[i])->name, parameter->name))
            parser_fail(parser, "two parameters are named `%s`", parameter->name);
    if (parameter != contract->rest && (parameter->sort != SORT_BYTES || stars > 0) && !parser->fault)
        g_ptr_array_add(contract->parameters, parameter);
}

static void parse_parameters(Parser *parser)
{
    parser->has_list = parser_accept(parser, "(");
    if (!parser->has_list)
        parser->contract->rest =
            arena_copy(parser->arena, &(ContractParameter){.name = "..."}, sizeof(ContractParameter));
    if (!parser->has_list || parser_accept(parser, ")"))
        return;
    do
        parse_parameter(parser);
    while (!parser->contract->rest && parser_accept(parser, ","));
    parser_expect(parser, ")");
}

static bool take_over(const Contract *model, char letter, void *data)
{
    Contract *contract = data, own = *contract;
    *contract = *model;
    contract->subject = own.subject;
    contract->text = own.text;
    contract->path = own.path;
    contract->line = own.line;
    contract->name = own.name;
    contract->owner = own.owner;
    contract->function = own.function;
    contract->letter = letter;
    return true;
}

static void parse_like(Parser *parser)
{
    const char *name = parser_word(parser, "the name of a library function");
    if (parser->has_list || parser_next(parser))
        parser_fail(parser, "`like` stands alone, without parameters or other clauses");
    else if (!shipped_find(parser->arena, name, true, take_over, parser->contract))
        parser_fail(parser, "loopjury has no contract for `%s`", name);
}

const char *parse_function_contract(Arena *arena, const ContractLine *line, const Contract **result)
{
    Parser parser = parser_for(arena, line);
    g_autoptr(GPtrArray) definitions = parser.definitions = g_ptr_array_new();
    *result = parser.contract;
    parser.contract->parameters = arena_list(arena);
    parser.contract->accesses = arena_list(arena);
    parser.contract->held = arena_list(arena);
    parse_subject(&parser);
    parse_parameters(&parser);
    parser_expect(&parser, "=");
    if (parser_accept(&parser, "like"))
        parse_like(&parser);
    else
        parse_clauses(&parser);
    return parser.fault;
}

static bool have_one_subject(const Contract *a, const Contract *b)
{
    return g_str_equal(a->name, b->name) && g_strcmp0(a->owner, b->owner) == 0 &&
           g_strcmp0(a->function, b->function) == 0;
}

/* Only the first of two would ever count. */
static const char *add_once(Arena *arena, GPtrArray *list, const Contract *contract)
{
    for (unsigned i = 0; i < list->len; i++) {
        const Contract *known = list->pdata[i];
        if (have_one_subject(known, contract) && !known->is_listed)
            return arena_printf(arena, "`%s` has a contract in line %u already; join the two with `;`",
                                contract->subject, known->line);
    }
    g_ptr_array_add(list, (void *)contract);
    return NULL;
}

const char *contracts_add_function(Contracts *contracts, const ContractLine *line)
{
    const Contract *contract = NULL;
    const char *fault = parse_function_contract(contracts->arena, line, &contract);
    return fault ? fault : add_once(contracts->arena, contracts->functions, contract);
}

void contracts_add_pure(Contracts *contracts, const char *pattern, const char *path, unsigned line)
{
    const Contract *parsed = NULL;
    parse_function_contract(contracts->arena, &(ContractLine){"f = pure", path, line}, &parsed);
    Contract *contract = (Contract *)parsed;
    contract->subject = contract->name = arena_printf(contracts->arena, "%s", pattern);
    contract->text = arena_printf(contracts->arena, "pure = %s", pattern);
    contract->is_listed = true;
    g_ptr_array_add(contracts->functions, contract);
}

/* A number, or a name with or without one: `0`, `n`, `A->rows - 1` */
static void parse_bound(Parser *parser, EntryBound *bound, int64_t shift)
{
    if (bound->is_given)
        parser_fail(parser, "two clauses bound the entries on one side");
    *bound = (EntryBound){.is_given = true, .offset = shift};
    bool has_name = is_word_part(parser_next(parser)) && !g_ascii_isdigit(*parser->at);
    for (const char *joint = ""; has_name && joint;) {
        bound->name = arena_printf(parser->arena, "%s%s%s", bound->name ? bound->name : "", joint,
                                   parser_word(parser, "a member"));
        joint = parser_accept(parser, "->") ? "->" : parser_accept(parser, ".") ? "." : NULL;
    }
    if (parser_accept(parser, "-"))
        bound->offset -= parser_number(parser);
    else if (parser_accept(parser, "+") || !has_name)
        bound->offset += parser_number(parser);
}

static void parse_fact(Parser *parser, EntryFacts *facts)
{
    if (parser_accept(parser, "distinct"))
        facts->are_distinct = true;
    else if (parser_accept(parser, "strictly rising"))
        facts->are_distinct = facts->never_decrease = true;
    else if (parser_accept(parser, "rising"))
        facts->never_decrease = true;
    else if (parser_accept(parser, "at least"))
        parse_bound(parser, &facts->least, 0);
    else if (parser_accept(parser, "at most"))
        parse_bound(parser, &facts->greatest, 0);
    else if (parser_accept(parser, "below"))
        parse_bound(parser, &facts->greatest, -1);
    else
        parser_miss(parser, "`distinct`, `rising`, `strictly rising`, `at least`, `at most` or `below`");
}

const char *contracts_add_array(Contracts *contracts, const ContractLine *line)
{
    Parser parser = parser_for(contracts->arena, line);
    EntryFacts *facts = &parser.contract->entries;
    parse_subject(&parser);
    parser_expect(&parser, "=");
    do
        parse_fact(&parser, facts);
    while ((parser_accept(&parser, ";") || parser_accept(&parser, ",")) && parser_next(&parser));
    if (parser_next(&parser))
        parser_miss(&parser, "`;` between facts");
    if (facts->least.is_given && facts->greatest.is_given && facts->least.offset > facts->greatest.offset &&
        g_strcmp0(facts->least.name, facts->greatest.name) == 0)
        parser_fail(&parser, "no entry can lie between its bounds");
    return parser.fault ? parser.fault : add_once(contracts->arena, contracts->arrays, parser.contract);
}
