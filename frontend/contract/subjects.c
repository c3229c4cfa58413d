/* Which functions, members and variables a contract is about. */
#include "frontend/contract/contract.h"

#include <string.h>

/* What is left of a pattern: this stretch, and then the rest of those around it. */
typedef struct Stretch {
    const char *at, *end;
    const struct Stretch *next;
} Stretch;

/* The `,` or `}` that ends the alternative that begins here, or `end`. */
static const char *alternative_end(const char *at, const char *end, bool stops_at_comma)
{
    for (unsigned depth = 0; at < end; at++) {
        if (depth == 0 && (*at == '}' || (*at == ',' && stops_at_comma)))
            break;
        depth += *at == '{';
        depth -= *at == '}';
    }
    return at;
}

static bool gives(Stretch pattern, const char *name, char *letter);

static bool gives_either(Stretch pattern, const char *name, char *letter)
{
    const char *close = alternative_end(pattern.at + 1, pattern.end, false);
    Stretch behind = {MIN(close + 1, pattern.end), pattern.end, pattern.next};
    for (const char *begin = pattern.at + 1; begin <= close;) {
        const char *end = alternative_end(begin, close, true);
        if (gives((Stretch){begin, end, &behind}, name, letter))
            return true;
        begin = end + 1;
    }
    return false;
}

static bool gives_letter(Stretch pattern, const char *name, char *letter)
{
    const char *close = memchr(pattern.at, '>', (size_t)(pattern.end - pattern.at));
    if (!close || !g_ascii_isalpha(*name) || !memchr(pattern.at, *name, (size_t)(close - pattern.at)) ||
        !gives((Stretch){close + 1, pattern.end, pattern.next}, name + 1, letter))
        return false;
    *letter = *name;
    return true;
}

static bool gives(Stretch pattern, const char *name, char *letter)
{
    for (; pattern.at < pattern.end && *pattern.at == *name; name++)
        pattern.at++;
    if (pattern.at == pattern.end)
        return pattern.next ? gives(*pattern.next, name, letter) : *name == '\0';
    if (*pattern.at == '{')
        return gives_either(pattern, name, letter);
    if (*pattern.at == '<')
        return gives_letter(pattern, name, letter);
    if (*pattern.at != '*')
        return false;
    while (pattern.at < pattern.end && *pattern.at == '*')
        pattern.at++;
    do {
        if (gives(pattern, name, letter))
            return true;
    } while (*name++);
    return false;
}

bool pattern_gives(const char *pattern, size_t length, const char *name, char *letter)
{
    *letter = 0;
    return gives((Stretch){pattern, pattern + length, NULL}, name, letter);
}

static bool is_named(const char *pattern, const char *name)
{
    return name && pattern_gives(pattern, strlen(pattern), name, &(char){0});
}

/* An owner is named by its struct's tag, or by the variable or member that leads to it. */
static bool is_owner(const char *pattern, const Node *owner)
{
    const Type *record = owner->type->element ? owner->type->element : owner->type;
    const char *space = record->name ? strrchr(record->name, ' ') : NULL;
    if (g_str_equal(pattern, "*") || is_named(pattern, space ? space + 1 : record->name))
        return true;
    owner = node_bare(owner);
    while (owner->op == OP_DEREFERENCE || owner->kind == NODE_INDEX)
        owner = node_spelled(owner->children[0]);
    return owner->kind == NODE_MEMBER
               ? is_named(pattern, owner->field->name)
               : owner->kind == NODE_VARIABLE && is_named(pattern, owner->variable->name);
}

bool contract_is_about(const Contract *contract, const Node *node, char *letter)
{
    node = node_spelled(node);
    if (node->kind != (contract->owner ? NODE_MEMBER : NODE_VARIABLE) ||
        !pattern_gives(contract->name, strlen(contract->name),
                       contract->owner ? node->field->name : node->variable->name, letter) ||
        (contract->owner && !is_owner(contract->owner, node->children[0])))
        return false;
    while (contract->function && node->parent)
        node = node->parent;
    g_autofree char *function =
        contract->function && node->function ? function_short_name(node->function) : NULL;
    return !contract->function || is_named(contract->function, function);
}

const Node *called_pointer(const Node *call)
{
    const Node *pointer = node_bare(call->children[0]);
    while (pointer->op == OP_DEREFERENCE || pointer->kind == NODE_INDEX)
        pointer = node_bare(pointer->children[0]);
    return pointer;
}

const Contract *contract_of_array(const Program *program, const Node *array)
{
    const GPtrArray *arrays = program->contracts && array ? program->contracts->arrays : NULL;
    for (unsigned i = 0; arrays && i < arrays->len; i++)
        if (contract_is_about(arrays->pdata[i], array, &(char){0}))
            return arrays->pdata[i];
    return NULL;
}

const ContractParameter *contract_parameter(const Contract *contract, unsigned argument)
{
    return argument < contract->parameters->len ? contract->parameters->pdata[argument] : contract->rest;
}

/* Of the shipped ones, those that only compute do not. */
bool contract_sets_errno(const Contract *contract)
{
    return !contract->is_pure && (contract->path || contract->returns == RETURNS_NEW ||
                                  contract->threads != THREADS_SAFE || contract->sets_errno);
}
