/* Data-sharing clauses on what C has not: references, members, and objects with constructors
 * (OpenMP 5.2, 5.3). A variable of the same name stands in for each, within a block around the construct or
 * inside of it. */
#include "frontend/cxx/lowering.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/openmp/operands.h"
#include "frontend/openmp/reading.h"

#include <string.h>

/* What a name in a clause means in a statement. */
typedef struct {
    Lowering *lowering;
    const char *name;
    GHashTable *declared; /* Variable: those of the statement itself */
    Variable *stand_in;   /* NULL while the name is only sought */
    Extent extent;        /* of the statement */
} Renaming;

static bool note_declaration(const Node *node, const void *declared)
{
    if (node->kind == NODE_DECLARE)
        g_hash_table_add((GHashTable *)declared, node->variable);
    return false;
}

static bool is_use(const Node *node, const void *data)
{
    const Renaming *renaming = data;
    if (node->kind == NODE_MEMBER)
        return g_hash_table_contains(renaming->lowering->body.members, node) &&
               g_str_equal(node->field->name, renaming->name);
    return node->kind == NODE_VARIABLE && !node->variable->is_hidden &&
           !g_hash_table_contains(renaming->declared, node->variable) &&
           g_str_equal(node->variable->name, renaming->name);
}

/* A reference to the object takes its address from the stand-in. Marks of inner directives are renamed too.
 */
static void rename_uses(const Renaming *renaming, Node **slot)
{
    Node *node = *slot;
    Site site = {renaming->lowering, node, NULL};
    for (const Directive *directive = node->directive; directive; directive = directive->inner) {
        Node *mark = g_hash_table_lookup(renaming->lowering->reader->marks, directive);
        if (mark)
            rename_uses(renaming, &mark->children[0]);
    }
    bool is_referent = node->op == OP_DEREFERENCE && node->children[0]->type->is_reference &&
                       is_use(node->children[0], renaming);
    if (is_referent || is_use(node, renaming)) {
        Node *object = variable_object(&site, renaming->stand_in);
        *slot = node->type->is_reference ? address_of(&site, object) : object;
        return;
    }
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            rename_uses(renaming, &node->children[i]);
    if (node->kind == NODE_MEMBER && node->children[0] && node->children[0]->op == OP_ADDRESS)
        node->children[0] = node->children[0]->children[0];
}

/* One directive, and the steps that go around its statement. */
typedef struct {
    Directive *directive;
    Node **statement;
    Site before, after;
    Site within; /* at the start of the construct, in each of its threads */
} Rewriting;

static Node *stand_in_for(Renaming *renaming, Site *site, Node **statement, Type *type, Node *initializer)
{
    renaming->stand_in = new_variable(renaming->lowering->reader, renaming->name, type, STORAGE_AUTOMATIC);
    renaming->stand_in->is_defined = true;
    rename_uses(renaming, statement);
    return declared(site, renaming->stand_in, initializer);
}

static void leave_item(const Rewriting *rewriting, const Item *item)
{
    Directive *directive = rewriting->directive;
    directive->caveat = directive->caveat
                            ? directive->caveat
                            : arena_printf(rewriting->before.lowering->arena,
                                           "a copy of `%s` in this construct is not modelled", item->text);
}

static void construct_copy(Rewriting *rewriting, Renaming *renaming, const Item *item, Node *original)
{
    Construct constructs = rewriting->directive->constructs;
    Sharing sharing = item->clause->sharing;
    bool is_team = constructs & OMP_PARALLEL, is_task = constructs == OMP_TASK;
    bool is_worksharing = !(constructs & ~(Construct)(OMP_FOR | OMP_SECTIONS | OMP_SIMD | OMP_PARALLEL)) &&
                          constructs != OMP_SIMD;
    bool can_split = constructs == OMP_PARALLEL ||
                     !g_hash_table_contains(renaming->lowering->reader->marks, rewriting->directive);
    if (sharing > SHARING_FIRSTPRIVATE || !(is_task ? is_inert(renaming->lowering, original->type)
                                                    : is_worksharing && (!is_team || can_split))) {
        leave_item(rewriting, item);
        return;
    }
    Site *site = is_team ? &rewriting->within : &rewriting->before;
    Node *copy = stand_in_for(renaming, site, rewriting->statement, original->type, NULL);
    Site steps = site_beside(site);
    sharing == SHARING_PRIVATE ? construct_default(&steps, copy)
                               : copy_object(&steps, copy, original, SPECIAL_COPY);
    run(site, steps.steps ? site_block(&steps) : NULL);
    if (is_task) /* the task has it from then on */
        renaming->stand_in->type =
            arena_copy(renaming->lowering->arena,
                       &(Type){.kind = TYPE_RECORD,
                               .name = arena_printf(renaming->lowering->arena, "%s", original->type->name),
                               .size = original->type->size,
                               .count = -1},
                       sizeof(Type));
    GHashTable *stand_ins = renaming->lowering->stand_ins;
    if (!g_hash_table_contains(stand_ins, rewriting->directive))
        g_hash_table_insert(stand_ins, rewriting->directive, arena_list(renaming->lowering->arena));
    g_ptr_array_add(g_hash_table_lookup(stand_ins, rewriting->directive), (void *)renaming->name);
}

static bool is_member_of_this(const Node *node, const void *data)
{
    const Renaming *renaming = data;
    const Variable *self = renaming->lowering->body.self;
    return self && node->kind == NODE_MEMBER && node_origin(node) == self &&
           g_str_equal(node->field->name, renaming->name) && !is_use(node, renaming);
}

/* A default argument or a member's initialiser, which may name the original where the construct has a copy.
 */
static bool is_named_elsewhere(const Node *node, const void *data)
{
    const Renaming *renaming = data;
    Extent within = renaming->extent;
    return is_use(node, renaming) && (node->kind == NODE_MEMBER || !variable_is_local(node->variable)) &&
           (node->place.file != within.place.file || node->place.offset < within.place.offset ||
            node->place.offset >= within.end);
}

static void rewrite_item(Rewriting *rewriting, Renaming *renaming, const Item *item)
{
    Lowering *lowering = renaming->lowering;
    Site *before = &rewriting->before;
    Sharing sharing = item->clause->sharing;
    const Node *found = node_find(*rewriting->statement, is_use, renaming);
    if (sharing < SHARING_PRIVATE || sharing > SHARING_REDUCTION)
        return;
    renaming->extent = (Extent){(*rewriting->statement)->place, (*rewriting->statement)->end};
    /* Compilers differ on whether `this->name` is the copy. */
    if (((!found || found->kind == NODE_MEMBER) &&
         node_find(*rewriting->statement, is_member_of_this, renaming)) ||
        node_find(*rewriting->statement, is_named_elsewhere, renaming))
        leave_item(rewriting, item);
    if (!found)
        return;
    Node *original = found->type->is_reference ? pointee(before, again(before, found)) : again(before, found);
    const Class *class = class_of(lowering, original->type);
    bool goes_back = sharing > SHARING_FIRSTPRIVATE && item->rank == 0;
    if (class && (!class->is_plain || (!class->starts_blank && sharing != SHARING_FIRSTPRIVATE &&
                                       sharing != SHARING_REDUCTION))) {
        construct_copy(rewriting, renaming, item, original);
    } else if (original->kind == NODE_VARIABLE) {
        return;
    } else if (goes_back && !(rewriting->directive->constructs & OMP_PARALLEL)) {
        if (sharing == SHARING_REDUCTION && found->kind == NODE_MEMBER)
            stand_in_for(renaming, before, rewriting->statement, reference_type(lowering, original->type),
                         address_of(before, original));
        else if (sharing != SHARING_REDUCTION)
            leave_item(rewriting, item);
    } else if (original->type->kind == TYPE_ARRAY && sharing != SHARING_PRIVATE) {
        leave_item(rewriting, item);
    } else {
        Node *copy = stand_in_for(renaming, before, rewriting->statement, original->type,
                                  sharing == SHARING_PRIVATE ? NULL : again(before, original));
        run(&rewriting->after, goes_back ? assigned(before, original, use(before, copy->variable)) : NULL);
    }
}

/* `parallel for` is `parallel` around `for` (OpenMP 5.2, 17.2), so that each thread can construct its copies.
 */
static Directive *split_off_team(Lowering *lowering, Directive *directive)
{
    Arena *arena = lowering->arena;
    Directive *team = arena_copy(arena, directive, sizeof *directive);
    g_autoptr(GString) outer = g_string_new("omp parallel"), inner = g_string_new("omp");
    const char *at = strstr(directive->expanded, "parallel") + strlen("parallel");
    for (const char *end = NULL; *(at += strspn(at, ", ")); at = end) {
        g_autofree char *word = g_strndup(at, word_length(at));
        end = at + MAX(word_length(at), 1);
        end = end[strspn(end, " ")] == '(' ? find_outside(end + strspn(end, " ") + 1, ")") : end - 1;
        end += *end != '\0';
        g_string_append_printf(is_among(word, "if num_threads default shared proc_bind copyin") ? outer
                                                                                                : inner,
                               " %.*s", (int)(end - at), at);
    }
    team->expanded = arena_printf(arena, "%s", outer->str);
    directive->expanded = arena_printf(arena, "%s", inner->str);
    team->clauses = arena_list(arena);
    team->items = arena_list(arena);
    team->operands = arena_list(arena);
    team->mentions = arena_list(arena);
    read_name(arena, team);
    read_name(arena, directive);
    GPtrArray *all = lowering->reader->program->directives;
    unsigned index = 0;
    g_ptr_array_find(all, directive, &index);
    g_ptr_array_insert(all, (int)index, team);
    return team;
}

/* The block takes over the statement's directives from the outermost up to `last`, if that is not NULL. */
static void wrap(Site *site, Node **statement, Node *behind, Directive *first, Directive *last)
{
    Node *inner = *statement;
    run(site, inner);
    run(site, behind);
    *statement = site_block(site);
    placed(&(Site){site->lowering, inner, NULL}, *statement);
    if (!last)
        return;
    (*statement)->directive = first;
    for (Directive *directive = first; directive != last->inner; directive = directive->inner)
        directive->statement = *statement;
    inner->directive = first == inner->directive ? last->inner : inner->directive;
    last->inner = NULL;
}

static bool is_fixed_header(const Directive *directive)
{
    const Node *loop = directive->statement;
    return !(directive->constructs & OMP_ANY_LOOP) || loop->kind != NODE_FOR || !loop->text;
}

static bool is_declared_in(const Node *node, const void *variable)
{
    return node->kind == NODE_DECLARE && node->variable == variable;
}

typedef struct {
    Lowering *lowering;
    const Node *region; /* the innermost `parallel` around the task in its function, or NULL */
    GHashTable *declared, *done;
} Task;

static bool is_captured_object(const Node *node, const void *data)
{
    const Task *task = data;
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    return variable && variable_is_local(variable) && !variable->is_hidden &&
           !g_hash_table_contains(task->declared, variable) &&
           (variable->type->is_reference || !is_plain(task->lowering, variable->type)) &&
           !g_hash_table_contains(task->done, variable->name) &&
           (!task->region || node_find(task->region, is_declared_in, variable));
}

/* What is not shared around a task is firstprivate in it (OpenMP 5.2, 5.1.1). */
static void copy_into_task(Rewriting *rewriting, const Task *task)
{
    static const DirectiveClause clause = {.sharing = SHARING_FIRSTPRIVATE};
    for (const Node *use; (use = node_find(*rewriting->statement, is_captured_object, task));) {
        g_hash_table_add(task->done, (void *)use->variable->name);
        rewrite_item(rewriting,
                     &(Renaming){task->lowering, use->variable->name, task->declared, NULL, {{0}, 0}},
                     &(Item){.clause = &clause, .text = use->variable->name});
    }
}

/* The directive is the outermost on its statement. */
static void rewrite_directive(Lowering *lowering, Node **statement, const Node *region)
{
    Directive *directive = (*statement)->directive;
    Node *at = made(&(Site){lowering, *statement, NULL}, NODE_EMPTY, NULL, NULL, 0);
    *at = (Node){.place = directive->place, .end = directive->end, .from_macro = true};
    Site site = {lowering, at, NULL};
    Rewriting rewriting = {directive, statement, site, site, site};
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL),
                          done = g_hash_table_new(g_str_hash, g_str_equal);
    if (!is_fixed_header(directive))
        directive->caveat = arena_printf(lowering->arena, "%s is not modelled", directive->statement->text);
    node_find(*statement, note_declaration, declared);
    Directive draft = draft_of(lowering->reader->program, directive);
    const GPtrArray *items = draft.items;
    for (unsigned i = items->len; i-- > 0;) {
        const Item *item = items->pdata[i];
        if (item->clause->sharing == SHARING_NONE)
            continue;
        Renaming renaming = {lowering, item->node->variable->name, declared, NULL, {{0}, 0}};
        bool is_last = false;
        for (unsigned j = 0; j < items->len; j++)
            is_last |= g_str_equal(((const Item *)items->pdata[j])->text, item->text) &&
                       ((const Item *)items->pdata[j])->clause->sharing == SHARING_LASTPRIVATE;
        if ((!is_last || item->clause->sharing == SHARING_LASTPRIVATE) &&
            g_hash_table_add(done, (void *)renaming.name))
            rewrite_item(&rewriting, &renaming, item);
    }
    if (directive->constructs == OMP_TASK && !directive_clause(&draft, OMPC_DEFAULT))
        copy_into_task(&rewriting, &(Task){lowering, region, declared, done});
    if (rewriting.within.steps) {
        Directive *team =
            directive->constructs == OMP_PARALLEL ? directive : split_off_team(lowering, directive);
        team->inner = team == directive ? team->inner : NULL;
        wrap(&rewriting.within, statement, NULL, team, team);
    }
    if (rewriting.before.steps)
        wrap(&rewriting.before, statement, rewriting.after.steps ? site_block(&rewriting.after) : NULL, NULL,
             NULL);
}

static bool has_copies(Lowering *lowering, const Directive *directive)
{
    const GPtrArray *items =
        directive->is_unread ? NULL : draft_of(lowering->reader->program, directive).items;
    return items && items->len > 0;
}

/* Stacked directives get a block each, so that there is a place between them. */
static void rewrite_statement(Lowering *lowering, Node **slot, const Node *region)
{
    Node *node = *slot;
    Directive *outermost = node->directive;
    if (outermost && outermost->inner && has_copies(lowering, outermost->inner)) {
        wrap(&(Site){lowering, node, NULL}, slot, NULL, outermost, outermost);
        node = *slot;
    }
    bool has_team = node_has_construct(node, &(Construct){OMP_PARALLEL});
    if (outermost && !outermost->stands_alone)
        rewrite_directive(lowering, slot, region);
    region = has_team ? *slot : region;
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            rewrite_statement(lowering, &node->children[i], region);
}

void lower_sharing(Lowering *lowering, Node **body)
{
    if (node_find(*body, node_has_construct, &(Construct){~0U}))
        rewrite_statement(lowering, body, NULL);
}

static bool is_listed_in(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++)
        if (((const Item *)directive->items->pdata[i])->node->variable == variable)
            return true;
    return false;
}

typedef struct {
    Lowering *lowering;
    const Directive *directive;
} Construction;

static bool is_shared_around(const Directive *directive, const Variable *variable)
{
    for (const Node *node = directive->statement; node; node = node->parent) {
        if (variable->declaration && node_contains(node, variable->declaration))
            return false;
        for (const Directive *outer = node->directive; outer; outer = outer->inner) {
            if (is_listed_in(outer, variable) && !directive_item(outer, variable, SHARING_SHARED))
                return false;
            if (outer->constructs & OMP_PARALLEL)
                return true;
        }
    }
    return false;
}

/* Whether the construct may copy the object by itself, where the lowered code would copy only a pointer to it
 * (OpenMP 5.2, 5.1.1 and 5.8.1). */
static bool is_copied_implicitly(const Node *node, const void *data)
{
    const Construction *construction = data;
    const Directive *directive = construction->directive;
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (!variable || variable->is_hidden ||
        (variable->declaration && node_contains(directive->statement, variable->declaration)))
        return false;
    bool is_object = variable->type->is_reference || !is_plain(construction->lowering, variable->type);
    if (directive->constructs & OMP_TARGET)
        return is_object || g_str_equal(variable->name, "this");
    const DirectiveClause *rule = directive_clause(directive, OMPC_DEFAULT);
    if (!is_object || is_listed_in(directive, variable) || rule)
        return is_object && !is_listed_in(directive, variable) &&
               (rule->modifiers & (MOD_PRIVATE | MOD_FIRSTPRIVATE));
    return (directive->constructs & (OMP_TASK | OMP_TASKLOOP)) && variable_is_local(variable) &&
           !is_shared_around(directive, variable);
}

static bool has_twin(const Program *program, const Variable *variable)
{
    for (unsigned i = 0; i < program->variables->len; i++) {
        const Variable *other = program->variables->pdata[i];
        if (other != variable && !variable_is_local(other) &&
            !function_of(other->declaration ? other->declaration : &(Node){0}) &&
            g_str_equal(other->name, variable->name))
            return true;
    }
    return false;
}

static const Type *innermost_type(const Type *type)
{
    return type->element ? innermost_type(type->element) : type;
}

/* Returns whether the item stays. A reference is a pointer to a section of one element. */
static bool finish_item(Lowering *lowering, Directive *directive, Item *item)
{
    Program *program = lowering->reader->program;
    const Variable *variable = item->node->variable;
    Sharing sharing = item->clause->sharing;
    bool is_located =
        sharing == SHARING_REDUCTION || (sharing == SHARING_NONE && item->clause->name != OMPC_ARGUMENT);
    GPtrArray *constructed = g_hash_table_lookup(lowering->stand_ins, directive);
    if (constructed && g_ptr_array_find_with_equal_func(constructed, variable->name, g_str_equal, NULL))
        return directive->constructs == OMP_TASK;
    if (!variable_is_local(variable) && !(variable->declaration && function_of(variable->declaration)) &&
        sharing != SHARING_SHARED && has_twin(program, variable) &&
        !(directive->statement && node_mentions(directive->statement, variable)))
        leave_unmodelled(lowering->arena, directive, "`%s`, which several scopes declare,", item->text);
    const Class *class =
        class_of(lowering, variable->type->is_reference ? variable->type->element : variable->type);
    if (class && (sharing == SHARING_PRIVATE || sharing == SHARING_FIRSTPRIVATE) &&
        (!class->is_inert || (sharing == SHARING_PRIVATE && !class->library && !class->starts_blank)))
        leave_unmodelled(lowering->arena, directive, "a copy of `%s` that the construct does not use",
                         item->text);
    if (sharing == SHARING_REDUCTION && innermost_type(variable->type)->kind >= TYPE_RECORD)
        leave_unmodelled(lowering->arena, directive, "a reduction of the object `%s`", item->text);
    bool is_class = !is_plain(lowering, variable->type) || (item->rank > 0 && !variable->type->element);
    if (variable->type->is_reference && is_located && item->rank == 0 && !item->is_member &&
        variable->type->element->kind != TYPE_ARRAY &&
        (sharing != SHARING_REDUCTION || type_is_scalar(variable->type->element))) {
        item->rank = 1;
        item->starts[0] = read_operand(program, directive, "0");
        item->lengths[0] = read_operand(program, directive, "1");
    } else if ((variable->type->is_reference || is_class) && !item->is_member &&
               (sharing >= SHARING_LASTPRIVATE || (is_located && item->rank > 0))) {
        leave_unmodelled(lowering->arena, directive, "`%s` in this clause", item->text);
    }
    return true;
}

void finish_sharing(Lowering *lowering)
{
    const GPtrArray *directives = lowering->reader->program->directives;
    for (unsigned i = 0; i < directives->len; i++) {
        Directive *directive = directives->pdata[i];
        for (unsigned j = directive->items->len; j-- > 0;)
            if (!finish_item(lowering, directive, directive->items->pdata[j]))
                g_ptr_array_remove_index(directive->items, j);
        const Node *copied =
            directive->statement && !directive->stands_alone
                ? node_find(directive->statement, is_copied_implicitly, &(Construction){lowering, directive})
                : NULL;
        if (copied)
            leave_unmodelled(lowering->arena, directive,
                             "the copy of `%s` that this construct makes by itself", copied->variable->name);
        if (directive->unmodelled &&
            (directive->constructs == OMP_THREADPRIVATE || strstr(directive->expanded, "threadprivate")))
            for (unsigned j = 0; j < directives->len; j++)
                leave_unmodelled(lowering->arena, directives->pdata[j], "the `threadprivate` at line %u",
                                 directive->place.line);
    }
}
