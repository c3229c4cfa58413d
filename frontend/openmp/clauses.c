/* A directive's clauses. What a compiler would refuse is an error of the file. */
#include "frontend/ast/pattern.h"
#include "frontend/openmp/clause_table.h"

#include <string.h>

enum { MAX_COLLAPSED = 64 };

typedef struct {
    Program *program;
    Directive *directive;
    const char *fault;
} Reading;

static void reject_directive(Program *program, Directive *directive, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static void reject_directive(Program *program, Directive *directive, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    directive->constructs = OMP_UNMODELLED;
    if (directive->function && directive->function->is_damaged) /* that error may be the cause */
        return;
    CompileError error = {directive->place.file->path, directive->place.line, directive->place.column,
                          arena_printf(program->arena, "bad OpenMP directive: %s", cause)};
    g_ptr_array_add(program->errors, arena_copy(program->arena, &error, sizeof error));
}

static void refuse(Reading *reading, const char *subject, const char *fault)
{
    if (!reading->fault)
        reading->fault = arena_printf(reading->program->arena, "`%s` %s", subject, fault);
}

static char *trimmed(const Reading *reading, const char *begin, const char *end)
{
    return g_strstrip((char *)arena_printf(reading->program->arena, "%.*s", (int)(end - begin), begin));
}

/* The first of these characters that is outside of all brackets and of any `?:`, or the text's end. */
static const char *find_outside(const char *text, const char *characters)
{
    int depth = 0, choices = 0;
    for (; *text && !(depth == 0 && strchr(characters, *text) && (*text != ':' || choices == 0)); text++) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        choices += depth == 0 ? (*text == '?') - (*text == ':' && choices > 0) : 0;
    }
    return text;
}

static Node *number(const Reading *reading, const char *text)
{
    return read_operand(reading->program, reading->directive, text);
}

/* `[start:length]` or `[index]`, any number of times (2.1.5). */
static void read_section(Reading *reading, Item *item, const char *text)
{
    for (; *text == '[' && item->rank < MAX_SECTION_RANK; item->rank++) {
        const char *close = find_outside(text + 1, "]"), *colon = MIN(find_outside(text + 1, ":]"), close);
        const char *start = trimmed(reading, text + 1, colon);
        const char *length = colon < close ? trimmed(reading, colon + 1, close) : "1";
        item->starts[item->rank] = number(reading, start[0] ? start : "0");
        item->lengths[item->rank] = length[0] ? number(reading, length) : NULL;
        text = *close ? close + 1 + strspn(close + 1, " ") : close;
    }
    item->is_member = *text != '\0';
    if (item->is_member && !strchr("[.-", *text))
        refuse(reading, item->text, "is not a variable; a comma may be missing");
}

static void read_item(Reading *reading, const DirectiveClause *clause, const char *text)
{
    const char *begin = text + strspn(text, "*( "), *end = begin + word_length(begin);
    const char *name = trimmed(reading, begin, end);
    Item item = {.clause = clause, .text = text};
    item.node = name[0] ? read_operand_name(reading->program, reading->directive, name) : NULL;
    if (!item.node) {
        refuse(reading, name[0] ? name : clause->name, name[0] ? "is not declared here" : "lacks a variable");
        return;
    }
    if (begin == text)
        read_section(reading, &item, end + strspn(end, " "));
    else
        item.is_member = true;
    bool may_be_part = clause->sharing == SHARING_NONE || clause->sharing == SHARING_REDUCTION;
    if (!may_be_part && (item.rank > 0 || item.is_member))
        refuse(reading, text, "is only a part of a variable");
    g_ptr_array_add(reading->directive->items, arena_copy(reading->program->arena, &item, sizeof item));
}

static void read_list(Reading *reading, const DirectiveClause *clause, const char *text)
{
    for (const char *end = NULL; !end || *end; text = end + 1) {
        end = find_outside(text, ",");
        read_item(reading, clause, trimmed(reading, text, end));
    }
}

/* `list: step`, with `val` around the list or `step` around the step in some versions. */
static void read_linear(Reading *reading, DirectiveClause *clause)
{
    const char *list = clause->modifier[0] ? clause->modifier : clause->argument;
    const char *step = clause->modifier[0] ? clause->argument : "1";
    if (matches_pattern("val(*)", list))
        list = trimmed(reading, list + strlen("val("), list + strlen(list) - 1);
    clause->value = number(reading, g_str_has_prefix(step, "step(") ? step + strlen("step") : step);
    read_list(reading, clause, list);
}

static void read_schedule(Reading *reading, DirectiveClause *clause)
{
    static const char *const kinds[] = {"static", "dynamic", "guided", "auto", "runtime", NULL};
    const char *comma = find_outside(clause->argument, ",");
    clause->value = *comma ? number(reading, comma + 1) : NULL;
    clause->argument = trimmed(reading, clause->argument, comma);
    if (!g_strv_contains(kinds, clause->argument))
        refuse(reading, clause->argument, "is no kind of schedule");
}

static void read_argument(Reading *reading, DirectiveClause *clause, ClauseForm form)
{
    if (!clause->argument[0] && form != FORM_OPTIONAL && form != FORM_OTHER)
        refuse(reading, clause->name, "needs an argument in parentheses");
    else if (clause->sharing == SHARING_REDUCTION && !clause->modifier[0])
        refuse(reading, clause->name, "needs an operator, as in `reduction(+:sum)`");
    else if (form == FORM_LIST)
        read_list(reading, clause, clause->argument);
    else if (form == FORM_LINEAR)
        read_linear(reading, clause);
    else if (form == FORM_SCHEDULE)
        read_schedule(reading, clause);
    else if (form != FORM_OTHER && clause->argument[0])
        clause->value = number(reading, clause->argument);
}

/* Returns what follows the clause. */
static const char *read_clause(Reading *reading, const char *text)
{
    DirectiveClause *clause = ARENA_NEW(reading->program->arena, DirectiveClause, 1);
    const char *rest = text + MAX(word_length(text), 1);
    *clause = (DirectiveClause){.name = trimmed(reading, text, rest), .modifier = "", .argument = ""};
    const ClauseSyntax *syntax = clause_syntax(clause->name);
    rest += strspn(rest, " ");
    const char *close = *rest == '(' ? find_outside(rest + 1, ")") : NULL;
    if (!syntax || (close && !*close)) {
        refuse(reading, clause->name, syntax ? "lacks its closing parenthesis" : "is not a clause");
        return "";
    }
    if (close) {
        const char *colon = find_outside(rest + 1, ":)");
        clause->modifier = colon < close ? trimmed(reading, rest + 1, colon) : "";
        clause->argument = trimmed(reading, (colon < close ? colon : rest) + 1, close);
    }
    clause->sharing = syntax->sharing;
    g_ptr_array_add(reading->directive->clauses, clause);
    read_argument(reading, clause, syntax->form);
    return close ? close + 1 : rest;
}

/* A variable may be both firstprivate and lastprivate, and otherwise has one attribute (2.19.4). */
static void check_repeats(Reading *reading)
{
    const GPtrArray *items = reading->directive->items;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i], *other = g_hash_table_lookup(seen, item->node->variable);
        Sharing sharing = item->clause->sharing;
        if (sharing == SHARING_NONE || sharing > SHARING_REDUCTION || item->rank > 0 || item->is_member)
            continue;
        if (other && (MIN(sharing, other->clause->sharing) != SHARING_FIRSTPRIVATE ||
                      MAX(sharing, other->clause->sharing) != SHARING_LASTPRIVATE))
            refuse(reading, item->text, "is in two data-sharing clauses");
        g_hash_table_insert(seen, item->node->variable, (void *)item);
    }
}

static void check_loops(Reading *reading)
{
    Directive *directive = reading->directive;
    const DirectiveClause *collapse = directive_clause(directive, "collapse");
    const Node *count = collapse && collapse->value ? node_bare(collapse->value) : NULL;
    bool is_plain = count && count->kind == NODE_INTEGER;
    directive->collapsed = is_plain ? (unsigned)CLAMP(count->value, 0, MAX_COLLAPSED) : 1;
    if (directive->statement->kind != NODE_FOR && !directive->statement->loop)
        refuse(reading, directive->name, "must stand before a `for` loop");
    else if ((count && !is_plain) || directive->statement->kind != NODE_FOR)
        directive->constructs = OMP_UNMODELLED;
    else if (directive->collapsed == 0 || !directive_loop(directive, directive->collapsed - 1))
        refuse(reading, "collapse", "does not match the loops that are nested here");
}

/* Whether a construct on the way from the node out to the directive gives the variable an attribute. */
static bool has_attribute(const Node *node, const Directive *outer)
{
    for (const Node *around = node; node_contains(outer->statement, around); around = around->parent) {
        const Directive *directive = around == outer->statement ? outer : around->directive;
        for (; directive; directive = directive->inner) {
            for (unsigned i = 0; i < directive->items->len; i++)
                if (((const Item *)directive->items->pdata[i])->node->variable == node->variable)
                    return true;
            for (unsigned i = 0; directive_loop(directive, i); i++)
                if (loop_counter(directive_loop(directive, i)) == node->variable)
                    return true;
        }
    }
    return false;
}

static bool lacks_attribute(const Node *node, const void *data)
{
    const Directive *directive = data;
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    return variable && !variable->is_thread_local && !variable->type->is_const &&
           !(variable->declaration && node_contains(directive->statement, variable->declaration)) &&
           !has_attribute(node, directive);
}

void check_default(Program *program, Directive *directive)
{
    const DirectiveClause *clause = directive_clause(directive, "default");
    const Node *use =
        clause && g_str_equal(clause->argument, "none") && directive->constructs != OMP_UNMODELLED
            ? node_find(directive->statement, lacks_attribute, directive)
            : NULL;
    if (use)
        reject_directive(program, directive, "`%s` is in no data-sharing clause, as `default(none)` demands",
                         use->variable->name);
}

void read_clauses(Program *program, Directive *directive)
{
    Reading reading = {program, directive, NULL};
    const char *text = read_name(program->arena, directive);
    if (!text)
        refuse(&reading, directive->name[0] ? directive->name : directive->text, "is not a directive");
    while (!reading.fault && text && *(text += strspn(text, ", ")))
        text = read_clause(&reading, text);
    check_repeats(&reading);
    if (!directive->stands_alone &&
        (!directive->statement || directive->statement->kind == NODE_DECLARATIONS))
        refuse(&reading, directive->name, "must stand before a statement");
    else if (directive->constructs & OMP_ANY_LOOP)
        check_loops(&reading);
    if (reading.fault)
        reject_directive(program, directive, "%s", reading.fault);
    for (unsigned i = 0; directive->constructs == OMP_THREADPRIVATE && i < directive->items->len; i++)
        ((const Item *)directive->items->pdata[i])->node->variable->is_thread_local = true;
}
