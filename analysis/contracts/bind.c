/* Which contract, if any, stands for each function and for each call through a pointer. */
#include "analysis/contract_use.h"

#include "analysis/contracts/fit.h"
#include "analysis/contracts/perform.h"
#include "analysis/contracts/verify.h"
#include "analysis/facts/call_targets.h"
#include "analysis/memory/reliance.h"
#include "frontend/ast/operand.h"

#include <string.h>

static char use_of(const Contract *contract, unsigned argument)
{
    const ContractParameter *parameter = contract_parameter(contract, argument);
    if (!parameter || parameter->sort == SORT_HANDLE)
        return USE_VALUE;
    bool writes = !parameter->is_mentioned && may_write_unmentioned(contract, parameter) &&
                  (parameter->is_pointer || parameter->sort <= SORT_NAMED);
    for (unsigned i = 0; i < contract->accesses->len; i++) {
        const ContractAccess *access = contract->accesses->pdata[i];
        writes |= access->writes && contract_parameter(contract, access->pointer->argument) == parameter;
    }
    return writes ? USE_UPDATE : USE_READ;
}

static const LibraryFunction *outline_of(Arena *arena, const Contract *contract)
{
    unsigned count = contract->parameters->len;
    bool is_plain = contract->returns != RETURNS_OWN_BUFFER;
    for (unsigned i = 0; i < contract->accesses->len; i++) {
        const ContractAccess *access = contract->accesses->pdata[i];
        is_plain &= access->pointer && access->pointer->kind == AMOUNT_ARGUMENT && !access->start;
    }
    for (unsigned i = 0; i < count; i++)
        is_plain &= !contract_parameter(contract, i)->is_kept && !contract_parameter(contract, i)->is_atomic;
    const Amount *result = contract->result;
    if (result && result->kind == AMOUNT_ARGUMENT) /* it may be a pointer */
        is_plain &= result->argument == 0 || contract_parameter(contract, result->argument)->is_number;
    if (!is_plain)
        return NULL;
    char *uses = ARENA_NEW(arena, char, count + 2);
    for (unsigned i = 0; i <= count; i++)
        uses[i] = use_of(contract, i);
    bool gives_first = result && result->kind == AMOUNT_ARGUMENT && result->argument == 0;
    LibraryFunction outline = {NULL, uses,
                               contract->returns == RETURNS_NEW     ? RESULT_FRESH
                               : contract->returns == RETURNS_NEVER ? RESULT_NEVER
                               : contract->is_pure                  ? RESULT_PURE
                               : gives_first                        ? RESULT_FIRST
                                                                    : RESULT_OPAQUE,
                               contract->threads == THREADS_SAFE ? STATE_NONE : STATE_CONTRACTS};
    return arena_copy(arena, &outline, sizeof outline);
}

static BoundContract *bound_new(const Program *program, const Contract *contract, char letter)
{
    BoundContract bound = {contract, (char)(letter ? letter : contract->letter), .call = call_by_contract,
                           .outline = outline_of(program->arena, contract)};
    for (unsigned i = 0; contract->tamer && i < program->functions->len; i++)
        bound.is_tamed |= pattern_gives(contract->tamer, strlen(contract->tamer),
                                        ((const Function *)program->functions->pdata[i])->name, &(char){0});
    return arena_copy(program->arena, &bound, sizeof bound);
}

/* Returns the first place that it does not fit, or NULL. */
static const Node *try_on(const Program *program, BoundContract *bound, const Function *function)
{
    const Node *place = function->body;
    if (function->body && !function->is_variadic)
        bound->misfit = definition_misfit(program->arena, bound, function);
    for (unsigned i = 0; function->calls && i < function->calls->len && !bound->misfit; i++) {
        place = function->calls->pdata[i];
        bound->misfit = call_misfit(program->arena, bound, place);
    }
    if (bound->misfit)
        bound->outline = NULL;
    return bound->misfit ? place : NULL;
}

static void tell_misfit(const Program *program, const BoundContract *bound, const Node *place)
{
    break_contract(program, bound->contract, place, bound->misfit);
}

typedef struct {
    const Program *program;
    Function *function;
} Search;

/* Where none fits, the first is kept to say why, unless it is for a whole family of names. */
static bool try_shipped(const Contract *contract, char letter, void *data)
{
    const Search *search = data;
    BoundContract *bound = bound_new(search->program, contract, letter);
    bool fits = !try_on(search->program, bound, search->function);
    if (fits || (!search->function->contract && !strchr(contract->name, '*')))
        search->function->contract = bound;
    return fits;
}

/* One that spells the name out goes before one with `*`. */
static BoundContract *own_contract(const Program *program, const Function *function)
{
    const GPtrArray *contracts = program->contracts ? program->contracts->functions : NULL;
    for (unsigned has_wildcard = 0; contracts && has_wildcard < 2; has_wildcard++) {
        for (unsigned i = 0; i < contracts->len; i++) {
            const Contract *contract = contracts->pdata[i];
            char letter = 0;
            if (!contract->owner && !contract->function &&
                (strchr(contract->name, '*') != NULL) == has_wildcard &&
                pattern_gives(contract->name, strlen(contract->name), function->name, &letter))
                return bound_new(program, contract, letter);
        }
    }
    return NULL;
}

static void bind_unseen(const Program *program, Function *function)
{
    BoundContract *own = strchr(function->name, ':') ? NULL : own_contract(program, function);
    const Node *place = own ? try_on(program, own, function) : NULL;
    if (place)
        tell_misfit(program, own, place);
    if (own && (!place || !library_find(function)))
        function->contract = own;
    else if (!function->unmodelled && function->absence == ABSENT_UNDEFINED && !library_find(function))
        shipped_find(program->arena, function_symbol(function), function->is_library, try_shipped,
                     &(Search){program, function});
}

static const Node *first_own_call(const Function *function)
{
    for (unsigned i = 0; function->calls && i < function->calls->len; i++)
        if (!((const Node *)function->calls->pdata[i])->place.file->is_imported)
            return function->calls->pdata[i];
    return NULL;
}

typedef struct {
    const Program *program;
    Arena *arena;
    Usage *usage;         /* once it is needed */
    GHashTable *believed; /* where a BoundContract is to go -> it */
} Trials;

static Usage *usage_of(Trials *trials)
{
    return trials->usage = trials->usage ? trials->usage : usage_new(trials->arena, trials->program, false);
}

/* A body that is understood says more than its contract, which then only has to agree with it. */
static void try_seen(Trials *trials, Function *function)
{
    BoundContract *own = own_contract(trials->program, function);
    const Node *place = own ? try_on(trials->program, own, function) : NULL;
    if (place)
        tell_misfit(trials->program, own,
                    place->place.file->is_imported && first_own_call(function) ? first_own_call(function)
                                                                               : place);
    else if (own && hold_to_contract(usage_of(trials), own, function, first_own_call(function)) ==
                        CONTRACT_SAYS_MORE)
        g_hash_table_insert(trials->believed, (void *)&function->contract, own);
}

/* Each body that the pointer is seen to lead to is held to the contract. */
static bool suits_targets(Trials *trials, const BoundContract *bound, const Node *call, const Node *pointer)
{
    const CallTargets *targets = call_targets(usage_of(trials), pointer);
    for (unsigned i = 0; targets && i < targets->functions->len; i++) {
        const Function *function = targets->functions->pdata[i];
        if (function->body && (function->is_variadic || definition_misfit(trials->arena, bound, function) ||
                               hold_to_contract(trials->usage, bound, function, call) == BODY_DISAGREES))
            return false;
    }
    return true;
}

static bool try_indirect(const Node *node, const void *data)
{
    Trials *trials = (Trials *)data;
    const Program *program = trials->program;
    if (node->kind != NODE_CALL || node->count == 0 || callee_of(node))
        return false;
    const Node *pointer = called_pointer(node);
    const GPtrArray *contracts = program->contracts->functions;
    for (unsigned i = 0; i < contracts->len; i++) {
        const Contract *contract = contracts->pdata[i];
        char letter = 0;
        if (contract->is_listed || (!contract->owner && !contract->function && strchr(contract->name, '*')) ||
            !contract_is_about(contract, pointer, &letter))
            continue;
        BoundContract *bound = bound_new(program, contract, letter);
        bound->misfit = call_misfit(program->arena, bound, node);
        if (bound->misfit)
            tell_misfit(program, bound, node);
        else if (suits_targets(trials, bound, node, node->children[0]))
            g_hash_table_insert(trials->believed, (void *)&node->contract, bound);
        break;
    }
    return false;
}

/* All are tried on the program as it is, and only then believed. */
static void bind_seen(const Program *program)
{
    g_autoptr(Arena) arena = arena_new();
    Trials trials = {program, arena, NULL, arena_set(arena)};
    for (unsigned i = 0; i < program->top_level->len; i++)
        node_find_with_clauses(program->top_level->pdata[i], try_indirect, &trials);
    for (unsigned i = 0; i < program->functions->len; i++)
        if (((const Function *)program->functions->pdata[i])->body)
            try_seen(&trials, program->functions->pdata[i]);
    GHashTableIter each;
    g_hash_table_iter_init(&each, trials.believed);
    for (void *place = NULL, *bound = NULL; g_hash_table_iter_next(&each, &place, &bound);)
        *(const BoundContract **)place = bound;
}

void bind_contracts(Program *program, const Contracts *contracts)
{
    if (program->breaches)
        return;
    program->contracts = contracts;
    program->reliances = arena_set(program->arena);
    program->breaches = arena_list(program->arena);
    for (unsigned i = 0; i < program->functions->len; i++)
        if (!((const Function *)program->functions->pdata[i])->body)
            bind_unseen(program, program->functions->pdata[i]);
    if (contracts && contracts->functions->len > 0)
        bind_seen(program);
}
