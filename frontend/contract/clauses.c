/* What stands behind the `=` of a function's contract. */
#include "frontend/contract/parser.h"

static ContractAccess *add_access(Parser *parser, ContractAccess access)
{
    if (access.pointer && access.pointer->kind == AMOUNT_ARGUMENT) {
        ContractParameter *parameter = parameter_of(parser, access.pointer);
        parameter->is_mentioned = true;
        parameter->is_accessed |= access.pointer->argument != ALL_THE_REST;
        parameter->is_counted |= access.count != NULL;
        if (parameter->is_const && access.writes)
            parser_fail(parser, "`%s` points to const, but is written", parameter->name);
    }
    ContractAccess *added = arena_copy(parser->arena, &access, sizeof access);
    g_ptr_array_add(parser->contract->accesses, added);
    return added;
}

/* `[n]`, `[n step inc]`, or `[m by n step ld transposed flag]`, each perhaps with `from k` at its end */
static void parse_extent(Parser *parser, ContractAccess *access)
{
    access->count = parse_amount(parser);
    if (parser_accept(parser, "by")) {
        access->run = access->count;
        access->count = parse_amount(parser);
        parser_expect(parser, "step");
        access->step = parse_amount(parser);
    } else if (parser_accept(parser, "step")) {
        access->step = parse_amount(parser);
    }
    if (access->run && parser_accept(parser, "transposed")) {
        const Amount *flag = parse_amount(parser), *rows = access->run;
        access->run = amount_choice(parser, flag, access->count, rows);
        access->count = amount_choice(parser, flag, rows, access->count);
    }
    access->start = parser_accept(parser, "from") ? parse_amount(parser) : NULL;
    parser_expect(parser, "]");
}

static void parse_place(Parser *parser, ContractAccess access)
{
    if (parser_accept(parser, "...")) {
        access.pointer = amount_new(parser, (Amount){AMOUNT_ARGUMENT, .argument = ALL_THE_REST});
        if (!parser->contract->rest)
            parser_fail(parser, "its parameters do not end in `...`");
    } else if (parser_accept(parser, "*")) {
        access.pointer = parse_pointer(parser);
        access.count = amount_number(parser, 1);
    } else if (!parser_accept(parser, "anything")) {
        access.pointer = parse_pointer(parser);
        if (parser_accept(parser, "["))
            parse_extent(parser, &access);
    }
    add_access(parser, access);
}

static void parse_places(Parser *parser, ContractAccess access)
{
    GPtrArray *accesses = parser->contract->accesses;
    unsigned first = accesses->len;
    do
        parse_place(parser, access);
    while (parser_accept(parser, ","));
    const Amount *when = parser_accept(parser, "if") ? parse_amount(parser) : NULL;
    for (unsigned i = first; i < accesses->len; i++)
        ((ContractAccess *)accesses->pdata[i])->when = when;
}

static bool parse_access(Parser *parser)
{
    static const struct {
        const char *phrase;
        ContractAccess access;
    } verbs[] = {
        {"reads", {.reads = true, .is_certain = true}},
        {"writes", {.writes = true, .is_certain = true}},
        {"updates", {.reads = true, .writes = true, .is_certain = true}},
        {"adds to", {.reads = true, .writes = true, .is_certain = true, .adds = true}},
        {"may read", {.reads = true}},
        {"may write", {.writes = true}},
        {"may update", {.reads = true, .writes = true}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        if (parser_accept(parser, verbs[i].phrase)) {
            parse_places(parser, verbs[i].access);
            return true;
        }
    }
    return false;
}

static void set_returns(Parser *parser, Returns returns)
{
    if (parser->contract->returns != RETURNS_ANYTHING)
        parser_fail(parser, "two clauses say what it returns");
    parser->contract->returns = returns;
}

static ContractAccess *add_store(Parser *parser)
{
    return add_access(parser, (ContractAccess){.pointer = parse_pointer(parser),
                                               .count = amount_number(parser, 1),
                                               .writes = true,
                                               .is_certain = true});
}

static void parse_allocates(Parser *parser)
{
    if (parser_accept(parser, "*"))
        add_store(parser)->allocates = true;
    else
        set_returns(parser, RETURNS_NEW);
}

static void parse_frees(Parser *parser)
{
    do
        add_access(parser,
                   (ContractAccess){.pointer = parse_pointer(parser), .writes = true, .is_certain = true});
    while (parser_accept(parser, ","));
}

static void parse_sets(Parser *parser)
{
    parser_expect(parser, "*");
    ContractAccess *store = add_store(parser);
    parser_expect(parser, "to");
    store->value = parse_amount(parser);
    store->when = parser_accept(parser, "if") ? parse_amount(parser) : NULL;
}

static void parse_returns(Parser *parser)
{
    bool is_buffer = parser_accept(parser, "own buffer");
    set_returns(parser, is_buffer ? RETURNS_OWN_BUFFER : RETURNS_AMOUNT);
    parser->contract->result = is_buffer ? NULL : parse_value(parser);
}

static void parse_never(Parser *parser)
{
    set_returns(parser, RETURNS_NEVER);
}

static void parse_keeps(Parser *parser)
{
    do
        parameter_of(parser, parse_pointer(parser))->is_kept = true;
    while (parser_accept(parser, ","));
}

static void parse_ignores(Parser *parser)
{
    do
        parameter_of(parser, parse_pointer(parser))->is_mentioned = true;
    while (parser_accept(parser, ","));
}

static void parse_atomic(Parser *parser)
{
    ContractParameter *parameter = parameter_of(parser, parse_pointer(parser));
    parameter->is_atomic = parameter->is_accessed = true;
}

static void parse_holds(Parser *parser)
{
    set_returns(parser, RETURNS_NEW);
    do {
        Parser ahead = *parser;
        NamedAmount held = {parser_word(&ahead, ""), NULL};
        if (ahead.fault)
            parser_miss(parser, "a name");
        held.amount = parse_value(parser);
        if (held.amount->kind == AMOUNT_ARGUMENT)
            parameter_of(parser, held.amount)->is_kept = true;
        g_ptr_array_add(parser->contract->held, arena_copy(parser->arena, &held, sizeof held));
    } while (parser_accept(parser, ","));
}

static void parse_let(Parser *parser)
{
    NamedAmount defined = {parser_word(parser, "a name"), NULL};
    const GPtrArray *parameters = parser->contract->parameters;
    bool is_taken = defined_amount(parser, defined.name) != NULL;
    for (unsigned i = 0; i < parameters->len; i++)
        is_taken |= g_str_equal(((const ContractParameter *)parameters->pdata[i])->name, defined.name);
    if (is_taken)
        parser_fail(parser, "`%s` has a meaning already", defined.name);
    parser_expect(parser, "=");
    defined.amount = parse_amount(parser);
    g_ptr_array_add(parser->definitions, arena_copy(parser->arena, &defined, sizeof defined));
}

static void parse_only_if(Parser *parser)
{
    if (parser->contract->when)
        parser_fail(parser, "it has two `only if` clauses; join them with `&&`");
    parser->contract->when = parse_amount(parser);
}

static void parse_pure(Parser *parser)
{
    parser->contract->is_pure = true;
}

static void parse_errno(Parser *parser)
{
    parser->contract->sets_errno = true;
}

static const struct {
    const char *phrase;
    void (*parse)(Parser *parser);
} clauses[] = {
    {"pure", parse_pure},
    {"may set errno", parse_errno},
    {"allocates", parse_allocates},
    {"frees", parse_frees},
    {"sets", parse_sets},
    {"returns", parse_returns},
    {"does not return", parse_never},
    {"keeps", parse_keeps},
    {"ignores", parse_ignores},
    {"atomic", parse_atomic},
    {"holds", parse_holds},
    {"let", parse_let},
    {"only if", parse_only_if},
};

/* `said` has a bit for each ThreadSafety that a clause has claimed. */
static void parse_clause(Parser *parser, unsigned *said)
{
    static const char *const safeties[] = {"thread-safe", "maybe not thread-safe", "not thread-safe"};
    for (ThreadSafety safety = THREADS_SAFE; safety <= THREADS_UNSAFE; safety++) {
        if (parser_accept(parser, safeties[safety])) {
            *said |= 1U << safety;
            parser->contract->threads = safety;
            if (safety == THREADS_UNSAFE && parser_accept(parser, "without"))
                parser->contract->tamer = parse_pattern(parser);
            return;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++) {
        if (parser_accept(parser, clauses[i].phrase)) {
            clauses[i].parse(parser);
            return;
        }
    }
    if (!parse_access(parser))
        parser_miss(parser, "a clause such as `pure`, `reads`, `writes`, `updates`, `allocates`, `frees`, "
                            "`thread-safe`, `not thread-safe`, `does not return` or `returns own buffer`");
}

static void check_parameter(Parser *parser, const ContractParameter *parameter)
{
    bool is_plain = parameter->sort >= SORT_VALUE && parameter->sort != SORT_SCALAR && !parameter->is_pointer;
    if (parameter->is_accessed && (is_plain || parameter->sort == SORT_HANDLE))
        parser_fail(parser, "`%s` is used as a pointer, but is not declared as one", parameter->name);
    else if (parameter->is_number && (parameter->is_pointer || parameter->is_accessed))
        parser_fail(parser, "`%s` is a pointer; `*%s` is the number that it points to", parameter->name,
                    parameter->name);
}

static void check_consistency(Parser *parser, unsigned said)
{
    const Contract *contract = parser->contract;
    bool has_effects = contract->threads != THREADS_SAFE || contract->returns > RETURNS_AMOUNT;
    for (unsigned i = 0; i < contract->accesses->len; i++)
        has_effects |= ((const ContractAccess *)contract->accesses->pdata[i])->writes;
    if (contract->is_pure && has_effects)
        parser_fail(parser, "it is `pure`, but another clause gives it a side effect");
    if (said & (said - 1))
        parser_fail(parser, "its clauses disagree on whether it is thread-safe");
    for (unsigned i = 0; i < contract->parameters->len; i++)
        check_parameter(parser, contract->parameters->pdata[i]);
}

void parse_clauses(Parser *parser)
{
    unsigned said = 0;
    do
        parse_clause(parser, &said);
    while (parser_accept(parser, ";") && parser_next(parser));
    if (parser_next(parser))
        parser_miss(parser, "`;` between clauses");
    check_consistency(parser, said);
}
