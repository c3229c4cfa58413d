/* The entries of a clause's list. */
#include "frontend/openmp/reading.h"

#include <string.h>

/* `[start:length]` or `[index]`, any number of times (2.1.5). */
static void read_section(Reading *reading, Item *item, const char *text)
{
    for (; *text == '[' && item->rank < MAX_SECTION_RANK; item->rank++) {
        const char *close = find_outside(text + 1, "]"), *colon = MIN(find_outside(text + 1, ":]"), close);
        const char *start = trimmed(reading, text + 1, colon);
        const char *stride = colon < close ? MIN(find_outside(colon + 1, ":]"), close) : close;
        const char *length = colon < close ? trimmed(reading, colon + 1, stride) : "1";
        if (stride < close)
            leave_clause(reading);
        item->starts[item->rank] = read_clause_expression(reading, start[0] ? start : "0");
        item->lengths[item->rank] = length[0] ? read_clause_expression(reading, length) : NULL;
        text = *close ? close + 1 + strspn(close + 1, " ") : close;
    }
    item->is_member = *text != '\0';
    if (item->is_member && !strchr("[.-", *text))
        refuse_clause(reading, item->text, "is not a variable; a comma may be missing");
}

static void read_item(Reading *reading, DirectiveClause *clause, const char *text)
{
    if (clause->name == OMPC_DEPEND && g_str_equal(text, "omp_all_memory")) {
        clause->modifiers |= MOD_ALL_MEMORY;
        return;
    }
    const char *begin = text + strspn(text, "*( "), *end = begin + word_length(begin);
    const char *name = trimmed(reading, begin, end);
    Item item = {.clause = clause, .text = text};
    item.node = name[0] ? read_operand_name(reading->program, reading->directive, name) : NULL;
    if (!item.node) {
        if (begin != text && clause->sharing == SHARING_NONE) /* a cast, or the shape of an array */
            leave_clause(reading);
        else
            refuse_clause(reading, name[0] ? name : reading->word,
                          name[0] ? "is not declared here" : "lacks a variable");
        return;
    }
    if (begin == text && !clause->values)
        read_section(reading, &item, end + strspn(end, " "));
    else
        item.is_member = true;
    if (item.is_member && clause->name == OMPC_DEPEND)
        read_locator(reading, &item);
    bool may_be_part = clause->sharing == SHARING_NONE || clause->sharing == SHARING_REDUCTION;
    if (!may_be_part && (item.rank > 0 || item.is_member))
        refuse_clause(reading, text, "is only a part of a variable");
    g_ptr_array_add(reading->directive->items, arena_copy(reading->program->arena, &item, sizeof item));
}

void read_items(Reading *reading, DirectiveClause *clause, const char *text)
{
    const GPtrArray *entries = split_outside(reading, text, ",");
    for (unsigned i = 0; i < entries->len; i++)
        read_item(reading, clause, entries->pdata[i]);
}
