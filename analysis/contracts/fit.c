#include "analysis/contracts/fit.h"

static const struct {
    const char *name;
    int64_t size; /* 0 where the program's type says it */
} sorts[] = {
    [SORT_BYTES] = {"bytes", 1},
    [SORT_CHARACTER] = {"a character", 1},
    [SORT_INTEGER] = {"an integer", 0},
    [SORT_FLOAT] = {"a float", 4},
    [SORT_DOUBLE] = {"a double", 8},
    [SORT_FLOAT_COMPLEX] = {"a float complex", 8},
    [SORT_DOUBLE_COMPLEX] = {"a double complex", 16},
};

Sort parameter_sort(const ContractParameter *parameter, char letter)
{
    if (parameter->sort < SORT_SCALAR)
        return parameter->sort;
    if (!letter) /* the program has a type of that name */
        return SORT_NAMED;
    bool is_complex = parameter->sort == SORT_SCALAR && (letter == 'c' || letter == 'z');
    if (letter == 's' || letter == 'c')
        return is_complex ? SORT_FLOAT_COMPLEX : SORT_FLOAT;
    return is_complex ? SORT_DOUBLE_COMPLEX : SORT_DOUBLE;
}

bool is_passed_by_address(const ContractParameter *parameter, char letter, const Type *type)
{
    return parameter->sort == SORT_SCALAR && !parameter->is_pointer && type->element &&
           parameter_sort(parameter, letter) >= SORT_FLOAT_COMPLEX;
}

int64_t element_size(const ContractParameter *parameter, char letter, const Type *type)
{
    int64_t size = sorts[parameter_sort(parameter, letter)].size;
    return size > 0 ? size : MAX(type->element->size, 1);
}

bool may_write_unmentioned(const Contract *contract, const ContractParameter *parameter)
{
    return !contract->is_pure && contract->returns != RETURNS_NEVER && !parameter->is_const;
}

/* Headers declare a complex number as one, as a struct, as an array, or by its first part. */
static bool is_of_sort(const Type *type, Sort sort, bool is_pointee)
{
    while (is_pointee && type->kind == TYPE_ARRAY && type->size != sorts[sort].size)
        type = type->element;
    if (sort <= SORT_BYTES || (is_pointee && type->kind == TYPE_VOID && sorts[sort].size > 0))
        return true;
    if (sort <= SORT_INTEGER)
        return type_is_integer(type) && (sort == SORT_INTEGER || !is_pointee || type->size == 1);
    if (type->kind == TYPE_FLOAT) /* without a prototype, a float is passed as a double */
        return sort <= SORT_DOUBLE ? !is_pointee || type->size == sorts[sort].size
                                   : is_pointee && 2 * type->size == sorts[sort].size;
    return sort > SORT_DOUBLE && !type_is_scalar(type) && type->size == sorts[sort].size;
}

/* What the contract takes the argument for, if it is not that; or NULL. */
static const char *wanted_of_pointer(Arena *arena, const BoundContract *bound,
                                     const ContractParameter *parameter, const Type *element)
{
    Sort sort = parameter_sort(parameter, bound->letter);
    if (!is_of_sort(element, sort, true))
        return arena_printf(arena, "a pointer to %s", sorts[sort].name);
    if (parameter->is_followed && sort < SORT_FLOAT && !type_is_integer(element))
        return "a pointer to an integer";
    if (parameter->is_counted && sorts[sort].size == 0 &&
        (element->size <= 0 || element->kind == TYPE_VOID || element->kind == TYPE_FUNCTION))
        return "a pointer to elements of a known size; declare it `void *` to count bytes";
    if (element->kind == TYPE_FUNCTION && !parameter->is_mentioned && !bound->contract->is_pure)
        return "data, but it is a function; say `ignores` if that is never called";
    return NULL;
}

static const char *wanted(Arena *arena, const BoundContract *bound, const ContractParameter *parameter,
                          const Type *type)
{
    static const Type function = {.kind = TYPE_FUNCTION};
    Sort sort = parameter_sort(parameter, bound->letter);
    const Type *element = type->kind == TYPE_FUNCTION ? &function : type->element;
    bool is_by_address = is_passed_by_address(parameter, bound->letter, type);
    if (sort == SORT_HANDLE)
        return NULL;
    if (!element && (parameter->is_pointer || parameter->is_accessed))
        return "a pointer";
    if (element && (parameter->is_pointer || is_by_address || (sort <= SORT_NAMED && !parameter->is_number)))
        return wanted_of_pointer(arena, bound, parameter, element);
    if (sort <= SORT_VALUE && parameter->is_number)
        return type_is_integer(type) ? NULL : "an integer";
    if (element || !is_of_sort(type, sort, false))
        return sort == SORT_VALUE ? "no pointer" : sorts[sort].name;
    return NULL;
}

static const char *misfit(Arena *arena, const BoundContract *bound, const GPtrArray *types,
                          const Type *result)
{
    const Contract *contract = bound->contract;
    unsigned count = contract->parameters->len;
    if (types->len < count || (types->len > count && !contract->rest))
        return arena_printf(arena, "it has %s%u parameter%s, and the function has %u",
                            contract->rest ? "at least " : "", count, count == 1 ? "" : "s", types->len);
    for (unsigned i = 0; i < types->len; i++) {
        const char *kind = wanted(arena, bound, contract_parameter(contract, i), types->pdata[i]);
        if (kind)
            return arena_printf(arena, "it takes argument %u for %s", i + 1, kind);
    }
    const Amount *value = contract->result;
    bool gives_pointer =
        contract->returns == RETURNS_NEW || contract->returns == RETURNS_OWN_BUFFER ||
        (value && value->kind == AMOUNT_ARGUMENT && ((const Type *)types->pdata[value->argument])->element);
    if (gives_pointer && result->kind != TYPE_POINTER)
        return "it takes the result for a pointer";
    return value && !gives_pointer && !type_is_integer(result) ? "it takes the result for an integer" : NULL;
}

const char *call_misfit(Arena *arena, const BoundContract *bound, const Node *call)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    for (unsigned i = 1; i < call->count; i++)
        g_ptr_array_add(types, call->children[i]->type);
    return misfit(arena, bound, types, call->type);
}

const char *definition_misfit(Arena *arena, const BoundContract *bound, const Function *function)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    for (unsigned i = 0; i < function->parameters->len; i++)
        g_ptr_array_add(types, ((const Variable *)function->parameters->pdata[i])->type);
    return misfit(arena, bound, types, function->result);
}
