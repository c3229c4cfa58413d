/* Which statement each directive applies to. */
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/openmp/operands.h"

#include <string.h>

typedef struct {
    Reader *reader;
    GHashTable *reached; /* SourceFile -> the offset up to which its directives have been dealt with */
} Attacher;

/* One spelling may be used many times, in a macro's argument or a header that is included again. */
static Directive *use_directive(Reader *reader, Directive *spelled)
{
    Directive *directive = arena_copy(reader->arena, spelled, sizeof *spelled);
    directive->function = reader->function;
    directive->clauses = arena_list(reader->arena);
    directive->items = arena_list(reader->arena);
    directive->operands = arena_list(reader->arena);
    directive->mentions = arena_list(reader->arena);
    if (!directive->is_unread)
        read_name(reader->arena, directive);
    g_hash_table_add(reader->used, spelled);
    g_ptr_array_add(reader->program->directives, directive);
    return directive;
}

static bool is_in_hole(const Reader *reader, Place place)
{
    for (unsigned i = 0; i < reader->holes->len; i++) {
        const Extent *hole = reader->holes->pdata[i];
        if (hole->place.file == place.file && hole->place.offset <= place.offset && place.offset < hole->end)
            return true;
    }
    return false;
}

/* Adds the file's directives before this offset that no statement has taken yet. */
static void take_before(Attacher *attacher, const SourceFile *file, unsigned offset, GPtrArray *taken)
{
    unsigned reached = GPOINTER_TO_UINT(g_hash_table_lookup(attacher->reached, file));
    const GPtrArray *lines = file ? file->pragmas : NULL;
    unsigned low = 0;
    for (unsigned high = lines ? lines->len : 0; low < high;) {
        unsigned middle = (low + high) / 2;
        if (((const Directive *)lines->pdata[middle])->place.offset < reached)
            low = middle + 1;
        else
            high = middle;
    }
    for (; lines && low < lines->len && ((const Directive *)lines->pdata[low])->place.offset < offset; low++)
        if (!is_in_hole(attacher->reader, ((const Directive *)lines->pdata[low])->place))
            g_ptr_array_add(taken, use_directive(attacher->reader, lines->pdata[low]));
    g_hash_table_insert(attacher->reached, (void *)file, GUINT_TO_POINTER(MAX(reached, offset)));
}

/* Adds the directives that stand before a statement, and returns it without their marks. */
static Node *take_directives(Attacher *attacher, Node *statement, GPtrArray *taken)
{
    for (;; statement = statement->children[1]) {
        take_before(attacher, statement->place.file, statement->place.offset, taken);
        const Pragma *marked = marked_pragma(attacher->reader, statement);
        if (!marked)
            return statement;
        Directive *directive = use_directive(attacher->reader, marked->directive);
        g_hash_table_insert(attacher->reader->marks, directive, statement);
        g_ptr_array_add(taken, directive);
    }
}

/* A block that the source does not spell may hold a loop behind what prepares it. */
static void apply(Node *statement, Directive *const *directives, unsigned count)
{
    Node *last = statement->kind == NODE_BLOCK && statement->is_implicit && statement->count > 0
                     ? statement->children[statement->count - 1]
                     : NULL;
    if (last && last->kind == NODE_FOR && count > 0 && (directives[count - 1]->constructs & OMP_ANY_LOOP))
        apply(last, &directives[--count], 1);
    for (unsigned i = count; i-- > 0;) {
        directives[i]->statement = statement;
        directives[i]->inner = statement->directive;
        statement->directive = directives[i];
    }
}

/* Directives that stand alone get an empty statement each. Returns how many of them come first. */
static unsigned add_lone(const Attacher *attacher, const GPtrArray *taken, GPtrArray *statements)
{
    unsigned count = 0;
    for (; count < taken->len && ((const Directive *)taken->pdata[count])->stands_alone; count++) {
        Node *empty = ARENA_NEW(attacher->reader->arena, Node, 1);
        *empty = (Node){.kind = NODE_EMPTY,
                        .place = ((const Directive *)taken->pdata[count])->place,
                        .is_implicit = true};
        apply(empty, (Directive **)&taken->pdata[count], 1);
        g_ptr_array_add(statements, empty);
    }
    return count;
}

static void attach_within(Attacher *attacher, Node *node);

static void attach_in_block(Attacher *attacher, Node *block)
{
    g_autoptr(GPtrArray) statements = g_ptr_array_new(), taken = g_ptr_array_new();
    for (unsigned i = 0; i < block->count; i++) {
        Node *statement = take_directives(attacher, block->children[i], taken);
        unsigned lone = add_lone(attacher, taken, statements);
        if (lone < taken->len)
            apply(statement, (Directive **)&taken->pdata[lone], taken->len - lone);
        if (statement == block->children[i] || statement->directive) /* else it is the `;` of a mark */
            g_ptr_array_add(statements, statement);
        g_ptr_array_set_size(taken, 0);
        attach_within(attacher, statement);
    }
    take_before(attacher, block->place.file, block->end, taken);
    add_lone(attacher, taken, statements);
    block->count = statements->len;
    block->children =
        arena_copy(attacher->reader->arena, statements->pdata, statements->len * sizeof(Node *));
}

static bool holds_statement(const Node *node, unsigned at)
{
    if (node->kind == NODE_IF || node->kind == NODE_SWITCH)
        return at > 0;
    return node_is_loop(node) ? at == LOOP_BODY
                              : at == 0 && (node->kind == NODE_CASE || node->kind == NODE_LABEL);
}

static void attach_within(Attacher *attacher, Node *node)
{
    if (node->kind == NODE_BLOCK && !node->is_implicit) {
        attach_in_block(attacher, node);
        return;
    }
    for (unsigned i = 0; i < node->count; i++) {
        if (node->children[i] && holds_statement(node, i)) {
            g_autoptr(GPtrArray) taken = g_ptr_array_new();
            node->children[i] = take_directives(attacher, node->children[i], taken);
            apply(node->children[i], (Directive **)taken->pdata, taken->len);
        }
        if (node->children[i])
            attach_within(attacher, node->children[i]);
    }
}

void attach_directives(Reader *reader, Node *body)
{
    if (reader->spelled->len == 0)
        return;
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(reached, (void *)body->place.file, GUINT_TO_POINTER(body->place.offset));
    attach_within(&(Attacher){reader, reached}, body);
}

static int compare_directives(const void *left, const void *right)
{
    return place_compare((*(Directive *const *)left)->place, (*(Directive *const *)right)->place);
}

static int compare_places(const void *left, const void *right)
{
    return place_compare(**(Place *const *)left, **(Place *const *)right);
}

void sort_directives(Reader *reader)
{
    g_ptr_array_sort(reader->spelled, compare_directives);
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        g_ptr_array_sort(file->pragmas, compare_directives);
        g_ptr_array_sort(file->skipped, compare_places);
        if (overlay_of(reader, file)->is_system)
            g_ptr_array_set_size(file->skipped, 0);
    }
}

/* Loops and jumps, in a statement expression. An operand is not linked as a function is. */
static bool needs_links(const Node *node, const void *data)
{
    (void)data;
    return node->kind >= NODE_FOR && node->kind != NODE_EMPTY;
}

static void add_operands(Reader *reader, Directive *directive)
{
    const Node *mark = g_hash_table_lookup(reader->marks, directive);
    const GPtrArray *texts = mark ? marked_pragma(reader, mark)->operands : NULL;
    g_autoptr(GPtrArray) trees = mark ? mark_operands(mark) : NULL;
    for (unsigned i = 0; mark && trees->len == texts->len && i < texts->len; i++)
        if (!node_find(trees->pdata[i], needs_links, NULL))
            add_operand(reader->program, directive, texts->pdata[i], trees->pdata[i]);
}

/* After an error that reaches further than one function, a directive's statement may be gone. */
static void read_or_drop(Program *program, Directive *directive, bool has_errors)
{
    if (has_errors && !directive->statement && !directive->stands_alone) {
        directive->constructs = OMP_UNMODELLED;
        directive->unmodelled = "a compile error may have removed its statement";
    } else if (!directive->is_unread) {
        read_clauses(program, directive);
    }
    directive->unmodelled = directive->caveat ? directive->caveat : directive->unmodelled;
    finish_operands(program, directive);
}

/* A `threadprivate` that may or may not hold bears on every construct. So may an attribute of unknown text.
 */
static void spread_caveat(Program *program, const Directive *cause)
{
    bool is_unknown = cause->is_unread && !cause->function && g_str_equal(cause->text, "omp ...");
    if (!cause->caveat || (!strstr(cause->expanded, "threadprivate") && !is_unknown))
        return;
    for (unsigned i = 0; i < program->directives->len; i++) {
        Directive *directive = program->directives->pdata[i];
        if (!directive->unmodelled && !directive->stands_alone)
            directive->unmodelled = arena_printf(
                program->arena, "the directive at line %u is not read, and may make variables threadprivate",
                cause->place.line);
    }
}

/* Of the system's directives, those count that are in a function which is used. */
static bool counts_alone(const Reader *reader, const Directive *spelled)
{
    return !overlay_of(reader, spelled->place.file)->is_system || spelled->constructs == OMP_THREADPRIVATE;
}

/* In C++, one that no function has is in a template that is never instantiated, or in code that is not read.
 */
static void add_unused(Reader *reader, Directive *spelled)
{
    if (reader->dialect && !spelled->is_declarative && !spelled->is_unread &&
        reader->program->errors->len == 0)
        g_ptr_array_add(spelled->place.file->skipped, &spelled->place);
    else
        use_directive(reader, spelled);
}

void finish_directives(Reader *reader)
{
    Program *program = reader->program;
    bool has_errors = program->errors->len > 0;
    for (unsigned i = 0; i < reader->spelled->len; i++)
        if (!g_hash_table_contains(reader->used, reader->spelled->pdata[i]) &&
            counts_alone(reader, reader->spelled->pdata[i]))
            add_unused(reader, reader->spelled->pdata[i]);
    g_ptr_array_sort(program->directives, compare_directives);
    for (unsigned i = 0; i < program->directives->len; i++) {
        Directive *directive = program->directives->pdata[i];
        directive->index = i;
        if (directive->statement && directive->statement->loop && (directive->constructs & OMP_ANY_LOOP))
            directive->statement->loop->directive = directive;
        add_operands(reader, directive);
        read_or_drop(program, directive, has_errors);
    }
    for (unsigned i = 0; i < program->directives->len; i++)
        spread_caveat(program, program->directives->pdata[i]);
    for (unsigned i = 0; i < program->directives->len && !program->is_cxx; i++)
        check_default(program, program->directives->pdata[i]);
}
