/* A directive's clauses. What a compiler would refuse is an error of the file. */
#include "frontend/ast/pattern.h"
#include "frontend/openmp/reading.h"
#include "frontend/openmp/table.h"

#include <string.h>

enum { MAX_COLLAPSED = 64 };

static void add_error(Program *program, const Directive *directive, const char *cause)
{
    if (directive->function && directive->function->is_damaged) /* that error may be the cause */
        return;
    CompileError error = {directive->place.file->path, directive->place.line, directive->place.column,
                          arena_printf(program->arena, "bad OpenMP directive: %s", cause)};
    g_ptr_array_add(program->errors, arena_copy(program->arena, &error, sizeof error));
}

static void add_modifier(Reading *reading, DirectiveClause *clause, const char *name)
{
    const ModifierRow *row = modifier_row(reading->word, name);
    /* These have readers of their own, and are out of place where they get here. */
    if (!row || row->support == UNMODELLED || is_among(name, "iterator sink source"))
        leave_clause(reading);
    else
        clause->modifiers |= row->modifier;
}

/* Old versions need no comma between the modifiers of `map`, and those of `if` may have several words. */
static void read_modifiers(Reading *reading, DirectiveClause *clause, const char *text)
{
    for (const char *end = text; *end; text = end + 1) {
        end = find_outside(text, clause->name == OMPC_MAP ? ", " : ",:");
        char *name = trimmed(reading, text, end);
        if (name[0])
            add_modifier(reading, clause, g_strdelimit(name, " ", '_'));
    }
}

/* `list: step`, with `val` around the list or beside the step, and `step` around that, in some versions. */
static void read_stepped(Reading *reading, DirectiveClause *clause, const char *list, const char *rest)
{
    if (matches_pattern("val(*)", list) || matches_pattern("val (*)", list))
        list = trimmed(reading, strchr(list, '(') + 1, list + strlen(list) - 1);
    const char *step = "1";
    bool is_alone = !*find_outside(rest, ",");
    for (const char *end = rest; *end; rest = end + 1) {
        end = find_outside(rest, ",");
        const char *part = trimmed(reading, rest, end);
        bool is_wrapped = matches_pattern("step(*)", part) || matches_pattern("step (*)", part);
        bool is_modifier = modifier_row(reading->word, part) && !g_str_equal(part, "step");
        if (is_modifier && is_alone)
            leave_clause(reading); /* before 5.2, it would name a variable */
        else if (is_modifier)
            add_modifier(reading, clause, part);
        else
            step = is_wrapped ? strchr(part, '(') : part;
    }
    clause->value = read_clause_expression(reading, step);
    read_items(reading, clause, list);
}

static void read_schedule(Reading *reading, DirectiveClause *clause)
{
    const char *comma = find_outside(clause->argument, ","),
               *kind = trimmed(reading, clause->argument, comma);
    clause->value = *comma ? read_clause_expression(reading, comma + 1) : NULL;
    if (!modifier_row(reading->word, kind))
        refuse_clause(reading, kind, "is no kind of schedule");
    add_modifier(reading, clause, kind);
}

static void read_reduction(Reading *reading, DirectiveClause *clause, const char *head)
{
    const char *comma = strrchr(head, ',');
    clause->modifier = trimmed(reading, comma ? comma + 1 : head, head + strlen(head));
    if (comma)
        read_modifiers(reading, clause, trimmed(reading, head, comma));
    if (!clause->modifier[0])
        refuse_clause(reading, reading->word, "needs an operator, as in `reduction(+:sum)`");
    else if (!reading->directive->unmodelled)
        read_items(reading, clause, clause->argument);
    read_declared_reduction(reading, clause);
}

/* `head` is what stands before the colon, or "". Behind a modifier that is not modelled, such as `mapper`,
 * names may mean anything. */
static void read_argument(Reading *reading, DirectiveClause *clause, ClauseForm form, const char *head)
{
    const char *argument = clause->argument;
    if (form == FORM_REDUCTION) {
        read_reduction(reading, clause, head);
    } else if (form == FORM_STEPPED) {
        read_stepped(reading, clause, head[0] ? head : argument, head[0] ? argument : "");
    } else if (form == FORM_RANGE && head[0]) {
        if (read_clause_expression(reading, head)->kind != NODE_INTEGER)
            leave_clause(reading);
    } else {
        read_modifiers(reading, clause,
                       clause->name == OMPC_DEPEND ? read_iterators(reading, clause, head) : head);
    }
    if (clause->sharing != SHARING_NONE &&
        (clause->modifiers & MOD_OTHER_LEAF)) { /* the threads share that copy */
        clause->name = OMPC_TARGET_COPY;
        clause->sharing = SHARING_NONE;
    }
    if (form == FORM_KEYWORDS)
        read_modifiers(reading, clause, argument);
    else if (form == FORM_SCHEDULE)
        read_schedule(reading, clause);
    else if (form == FORM_LIST && !(head[0] && reading->directive->unmodelled))
        read_items(reading, clause, argument);
    else if ((form == FORM_EXPRESSION || form == FORM_RANGE) && *find_outside(argument, ","))
        leave_clause(reading);
    else if (form == FORM_EXPRESSION || form == FORM_RANGE)
        clause->value = read_clause_expression(reading, argument);
}

/* `open` and `close` are its parentheses, or NULL. */
static void add_clause(Reading *reading, const ClauseRow *row, const char *open, const char *close)
{
    DirectiveClause *clause = ARENA_NEW(reading->program->arena, DirectiveClause, 1);
    const char *colon = open ? find_outside(open + 1, ":)") : NULL;
    *clause = (DirectiveClause){.name = row->name,
                                .sharing = row->sharing,
                                .modifier = "",
                                .argument =
                                    open ? trimmed(reading, (colon < close ? colon : open) + 1, close) : ""};
    g_ptr_array_add(reading->directive->clauses, clause);
    if (row->name == OMPC_IF &&
        (reading->directive->constructs & (OMP_TARGET | OMP_TEAMS | OMP_PARALLEL)) == OMP_TEAMS)
        leave_clause(reading); /* it may bound the league */
    if (reading->directive->constructs == OMP_DOACROSS &&
        (row->name == OMPC_DEPEND || row->name == OMPC_DOACROSS))
        read_doacross(reading, clause, colon < close ? trimmed(reading, open + 1, colon) : "");
    else if (row->name == OMPC_ORDERED && open)
        clause->value = read_clause_expression(reading, clause->argument);
    else if (row->support == UNMODELLED || (row->form == FORM_BARE && open))
        leave_clause(reading);
    else if (row->form > FORM_BARE && !clause->argument[0])
        refuse_clause(reading, reading->word, "needs an argument in parentheses");
    else if (row->form > FORM_BARE && open)
        read_argument(reading, clause, row->form, colon < close ? trimmed(reading, open + 1, colon) : "");
}

/* With a modifier, 6.0 lets each leaf have a clause of its own. */
static bool is_repeated(const Reading *reading, const ClauseRow *row)
{
    bool has_one_value = row->form == FORM_EXPRESSION || row->form == FORM_RANGE ||
                         row->form == FORM_SCHEDULE || row->form == FORM_KEYWORDS;
    if (!has_one_value || row->name == OMPC_IF || row->name == OMPC_DEFAULTMAP)
        return false;
    bool is_known = g_ptr_array_find(reading->unique, row, NULL);
    g_ptr_array_add(reading->unique, (void *)row);
    return is_known && !reading->directive->unmodelled;
}

/* Returns what follows the clause. `own` is set for the parentheses behind the directive's own name. */
static const char *read_clause(Reading *reading, const char *text, const ClauseRow *own)
{
    static const ClauseRow extension = {.support = UNMODELLED}; /* their prefix is reserved (5.2, 3.1) */
    const char *rest = own ? text : text + MAX(word_length(text), 1);
    reading->word = own ? reading->directive->name : trimmed(reading, text, rest);
    const ClauseRow *row = own                                        ? own
                           : g_str_has_prefix(reading->word, "ompx_") ? &extension
                                                                      : clause_row(reading->word);
    rest += strspn(rest, " ");
    const char *close = *rest == '(' ? find_outside(rest + 1, ")") : NULL;
    if (!row || (close && !*close)) {
        refuse_clause(reading, reading->word, row ? "lacks its closing parenthesis" : "is not a clause");
        return "";
    }
    reading->text = trimmed(reading, text, close ? close + 1 : rest);
    if (is_tolerated(reading->directive->name, reading->word))
        leave_clause(reading);
    else if (row->directives && !has_leaf_among(reading->directive, row->directives))
        refuse_clause(
            reading, reading->word,
            arena_printf(reading->program->arena, "is not allowed on `omp %s`", reading->directive->name));
    add_clause(reading, row, close ? rest : NULL, close);
    if (is_repeated(reading, row))
        refuse_clause(reading, reading->word, "is given twice");
    return close ? close + 1 : rest;
}

/* Of a directive that has no bearing on any statement, or that is not modelled, only the variables count. */
static void read_all(Reading *reading, const char *text)
{
    static const ClauseRow list = {.support = MODELLED, .form = FORM_LIST, .name = OMPC_ARGUMENT},
                           name = {.support = MODELLED, .form = FORM_UNREAD, .name = OMPC_ARGUMENT};
    const Directive *directive = reading->directive;
    if (lists_variables(directive))
        text = read_clause(reading, text, &list);
    if (directive->is_declarative || (directive->constructs & (OMP_HARMLESS | OMP_UNMODELLED)))
        return;
    while (!reading->fault && *(text += strspn(text, ", "))) {
        bool is_own = *text == '(' && (directive->constructs & (OMP_CRITICAL | OMP_FLUSH));
        text = read_clause(reading, text, is_own ? &name : NULL);
    }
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
            refuse_clause(reading, item->text, "is in two data-sharing clauses");
        g_hash_table_insert(seen, item->node->variable, (void *)item);
    }
}

/* Such a one may give variables their attributes. */
static bool has_unmodelled_directive(const Node *node, const void *data)
{
    (void)data;
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if (directive->unmodelled)
            return true;
    return false;
}

/* `tile` and its kin make several loops of one. The directives further in are not taken apart yet. */
static bool is_transformed(const Node *node, const void *data)
{
    (void)data;
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if (matches_pattern("omp tile*", directive->expanded) ||
            matches_pattern("omp stripe*", directive->expanded))
            return true;
    return false;
}

static void check_loops(Reading *reading)
{
    Directive *directive = reading->directive;
    const DirectiveClause *collapse = directive_clause(directive, OMPC_COLLAPSE);
    const Node *count = collapse && collapse->value ? node_bare(collapse->value) : NULL;
    bool is_plain = count && count->kind == NODE_INTEGER;
    directive->collapsed = is_plain ? (unsigned)CLAMP(count->value, 0, MAX_COLLAPSED) : 1;
    if (directive->statement->kind != NODE_FOR && !directive->statement->loop)
        refuse_clause(reading, directive->name, "must stand before a `for` loop");
    else if ((count && !is_plain) || directive->statement->kind != NODE_FOR) {
        directive->constructs = OMP_UNMODELLED;
        leave_unmodelled(reading->program->arena, directive, "%s",
                         count && !is_plain ? "this count of collapsed loops" : directive->statement->text);
    } else if (directive->collapsed == 0 || !directive_loop(directive, directive->collapsed - 1)) {
        if (!node_find(directive->statement, is_transformed, NULL))
            refuse_clause(reading, "collapse", "does not match the loops that are nested here");
        directive->collapsed = 1;
        leave_unmodelled(reading->program->arena, directive, "`collapse` of transformed loops");
    }
}

static void check_doacross_loops(Reading *reading)
{
    Directive *directive = reading->directive;
    const DirectiveClause *ordered = directive_clause(directive, OMPC_ORDERED);
    const Node *count = ordered && ordered->value ? node_bare(ordered->value) : NULL;
    if (!count || directive->is_draft)
        return;
    directive->ordered = count->kind == NODE_INTEGER ? (unsigned)CLAMP(count->value, 0, MAX_COLLAPSED) : 0;
    if (directive->ordered < directive->collapsed || !associated_loop(directive, directive->ordered - 1)) {
        directive->ordered = 0;
        leave_unmodelled(reading->program->arena, directive, "this count of ordered loops");
    }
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
            for (unsigned i = 0; associated_loop(directive, i); i++)
                if (loop_counter(associated_loop(directive, i)) == node->variable)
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

    const Node *use = directive_has(directive, OMPC_DEFAULT, MOD_NONE) &&
                              directive->constructs != OMP_UNMODELLED &&
                              !node_find(directive->statement, has_unmodelled_directive, NULL)
                          ? node_find(directive->statement, lacks_attribute, directive)
                          : NULL;
    if (use)
        add_error(program, directive,
                  arena_printf(program->arena,
                               "`%s` is in no data-sharing clause, as `default(none)` demands",
                               use->variable->name));
}

void read_clauses(Program *program, Directive *directive)
{
    g_autoptr(GPtrArray) unique = g_ptr_array_new();
    Reading reading = {.program = program, .directive = directive, .unique = unique};
    const char *text = read_name(program->arena, directive);
    if (!text)
        refuse_clause(&reading, directive->name[0] ? directive->name : directive->text, "is not a directive");
    else
        read_all(&reading, text);
    check_repeats(&reading);
    if (!directive->stands_alone &&
        (!directive->statement || directive->statement->kind == NODE_DECLARATIONS))
        refuse_clause(&reading, directive->name, "must stand before a statement");
    else if (directive->constructs & OMP_ANY_LOOP)
        check_loops(&reading);
    check_doacross_loops(&reading);
    if (reading.fault && program->is_cxx) { /* it has names and loops that this reader does not know */
        directive->constructs = OMP_UNMODELLED;
        directive->unmodelled = NULL;
        leave_unmodelled(program->arena, directive, "this directive (%s)", reading.fault);
    } else if (reading.fault) {
        add_error(program, directive, reading.fault);
        directive->constructs = OMP_UNMODELLED;
        leave_unmodelled(program->arena, directive, "a directive with an error");
    }
    for (unsigned i = 0; directive->constructs == OMP_THREADPRIVATE && i < directive->items->len; i++)
        ((const Item *)directive->items->pdata[i])->node->variable->is_thread_local = true;
}
