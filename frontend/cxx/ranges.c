/* Range-based `for` ([stmt.ranged]), as a loop with a counter of its own. */
#include "frontend/cxx/library/library.h"

/* Whether it is the same object whenever it is evaluated. */
static bool is_fixed(const Node *object)
{
    object = node_unwrapped(object);
    if (object->kind == NODE_VARIABLE)
        return object->type->kind != TYPE_POINTER || object->type->is_reference ||
               g_str_equal(object->variable->name, "this");
    return (object->kind == NODE_MEMBER || object->op == OP_DEREFERENCE) &&
           (object->type->kind != TYPE_POINTER || object->type->is_reference) &&
           is_fixed(object->children[0]);
}

/* The range is evaluated once, and a temporary one lives as long as the loop ([stmt.ranged]). */
static Node *range_object(Site *site, CXCursor range)
{
    Lowering *lowering = site->lowering;
    CXCursor inner = without_wrappers(range);
    Type *type = type_of(lowering, inner);
    if (makes_object(lowering, inner)) {
        Node *object = declared(site, hidden_variable(lowering, "the range", type), NULL);
        g_hash_table_add(lowering->scoped, object->variable);
        initialize(site, object, inner);
        return object;
    }
    lowering->body.temporaries = g_array_new(FALSE, FALSE, sizeof(Temporary));
    Node *object = lower(lowering, range);
    if (!is_fixed(object))
        object = pointee(&(Site){lowering, object, NULL}, held(site, address_of(site, object)));
    g_autoptr(GArray) temporaries = g_steal_pointer(&lowering->body.temporaries);
    Site front = site_beside(site);
    for (unsigned i = 0; i < temporaries->len; i++) {
        const Temporary *temporary = &g_array_index(temporaries, Temporary, i);
        declared(&front, temporary->object, NULL);
        g_hash_table_add(lowering->scoped, temporary->object);
        if (temporary->is_made) {
            declared(&front, temporary->is_made, NULL);
            run(&front, opaque(site, "the lifetime of this temporary", NULL, 0));
        }
    }
    for (unsigned i = 0; front.steps && i < front.steps->len; i++)
        g_ptr_array_insert(site->steps, (int)i, front.steps->pdata[i]);
    return object;
}

typedef struct {
    Variable *counter;
    Node *first, *test, *step, *element;
    const char *unjudged; /* why its form says nothing of what OpenMP takes, or NULL */
} Header;

static Variable *new_counter(Lowering *lowering, const char *name, Type *type)
{
    Variable *counter = new_variable(lowering->reader, name, type, STORAGE_AUTOMATIC);
    counter->is_defined = true;
    return counter;
}

static Header over_indices(Site *at, const Node *range)
{
    Variable *counter = new_counter(at->lowering, "index", at->lowering->types.offset);
    return (Header){counter,
                    number(at, 0, counter->type),
                    binary(at, OP_LESS, use(at, counter), size_of_container(at, again(at, range))),
                    unary(at, OP_POST_INCREMENT, use(at, counter)),
                    subscripted(at, contents_of(at, again(at, range)), use(at, counter)),
                    NULL};
}

static Header over_nodes(Site *at, const Node *range, Type *element)
{
    Variable *counter = new_counter(at->lowering, "iterator", pointer_type(at->lowering, element));
    return (Header){counter,
                    next_node(at, contents_of(at, again(at, range))),
                    use(at, counter),
                    assigned(at, use(at, counter), next_node(at, use(at, counter))),
                    pointee(at, use(at, counter)),
                    "a loop over a container without random access"};
}

static Header over_unknown(Site *at, const Node *range, Type *variable)
{
    Lowering *lowering = at->lowering;
    const char *what = arena_printf(lowering->arena, "a loop over `%s`",
                                    range->type->name ? range->type->name : "this range");
    Node *test = opaque(at, what, NODES(address_of(at, again(at, range)))),
         *element = opaque(at, what, NULL, 0);
    test->type = lowering->types.truth;
    element->type = pointer_type(lowering, variable->is_reference ? variable->element : variable);
    return (Header){new_counter(lowering, "iterator", lowering->types.offset),
                    NULL,
                    test,
                    NULL,
                    pointee(at, element),
                    what};
}

/* Of two that differ only in being const, the one for such an object. A null cursor unless one fits. */
static CXCursor method_named(Lowering *lowering, const Class *class, const char *name, int parameters,
                             bool is_const)
{
    CXCursor found[2] = {clang_getNullCursor(), clang_getNullCursor()};
    for (unsigned i = 0; class && i < class->methods->len; i++) {
        CXCursor method = g_array_index(class->methods, CXCursor, i);
        if (method.kind != CXCursor_CXXMethod || clang_Cursor_getNumArguments(method) != parameters ||
            !g_str_equal(cursor_name(lowering, method), name))
            continue;
        CXCursor *own = &found[clang_CXXMethod_isConst(method) != 0];
        if (!clang_Cursor_isNull(*own) || clang_CXXMethod_isVirtual(method) ||
            clang_CXXMethod_isStatic(method) || clang_CXXMethod_isDefaulted(method))
            return clang_getNullCursor();
        *own = method;
    }
    return found[is_const || clang_Cursor_isNull(found[0])];
}

static Node *call_method(Site *at, CXCursor method, Node *object, Node *argument)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    if (argument)
        g_ptr_array_add(arguments, is_reference(clang_getArgType(canonical_type(method), 0))
                                       ? address_of(at, argument)
                                       : argument);
    return call_function(at, method, object, NULL, arguments);
}

static bool gives_plain(Lowering *lowering, CXCursor method)
{
    return !clang_Cursor_isNull(method) &&
           is_plain(lowering, read_type(lowering->reader, clang_getCursorResultType(method)));
}

/* The user's `begin` and `end`, if they give pointers, or plain objects that have the operators as members.
 */
static bool over_iterators(Site *site, Site *at, const Node *range, bool is_const, Header *header)
{
    Lowering *lowering = site->lowering;
    const Class *class = class_of(lowering, range->type);
    CXCursor begin = method_named(lowering, class, "begin", 0, is_const),
             end = method_named(lowering, class, "end", 0, is_const);
    CXType given = clang_getCanonicalType(clang_getCursorResultType(begin));
    if (!gives_plain(lowering, begin) || !gives_plain(lowering, end) || is_reference(given) ||
        !clang_equalTypes(given, clang_getCanonicalType(clang_getCursorResultType(end))))
        return false;
    const Class *own = class_declared(lowering, given);
    bool is_pointer = !own || own->library == STD_ITERATOR;
    CXCursor differs = method_named(lowering, own, "operator!=", 1, false),
             next = method_named(lowering, own, "operator++", 0, false),
             value = method_named(lowering, own, "operator*", 0, false);
    if (!is_pointer &&
        !(gives_plain(lowering, differs) && gives_plain(lowering, next) && gives_plain(lowering, value)))
        return false;
    Node *first = held(site, call_method(at, begin, again(at, range), NULL)),
         *last = held(site, call_method(at, end, again(at, range), NULL));
    if (is_pointer) {
        Variable *counter = new_counter(lowering, "index", lowering->types.offset);
        *header =
            (Header){counter,
                     number(at, 0, counter->type),
                     binary(at, OP_LESS, use(at, counter), binary(at, OP_SUBTRACT, last, again(at, first))),
                     unary(at, OP_POST_INCREMENT, use(at, counter)),
                     subscripted(at, first, use(at, counter)),
                     NULL};
    } else {
        Variable *counter = new_counter(lowering, "iterator", first->type);
        *header = (Header){counter,
                           first,
                           call_method(at, differs, use(at, counter), last),
                           call_method(at, next, use(at, counter), NULL),
                           call_method(at, value, use(at, counter), NULL),
                           "a loop over an iterator of the program's own"};
    }
    return true;
}

Node *lower_range_for(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    if (children->len != 3 || has_init_statement(lowering, cursor))
        return lower_unknown(lowering, cursor, "this form of a range-based `for`");
    CXCursor declaration = g_array_index(children, CXCursor, 0),
             expression = g_array_index(children, CXCursor, 1);
    Site site = site_at(lowering, cursor), at = site_at(lowering, expression);
    Node *range = range_object(&site, expression);
    const Class *class = range->type->kind == TYPE_ARRAY ? NULL : class_of(lowering, range->type);
    Header header;
    if (class ? is_contiguous(class) : range->type->kind == TYPE_ARRAY && range->type->count >= 0)
        header = over_indices(&at, range);
    else if (class && class->library == STD_NODES)
        header = over_nodes(&at, range, class->element);
    else if (!over_iterators(&site, &at, range, clang_isConstQualifiedType(canonical_type(expression)),
                             &header))
        header = over_unknown(&at, range, type_of(lowering, declaration));
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    declare_from(lowering, declaration, header.element, nodes);
    Node *statement = lower(lowering, g_array_index(children, CXCursor, 2));
    Site inside = {lowering, statement, NULL};
    run(&inside, made(&at, NODE_DECLARATIONS, NULL, (Node **)nodes->pdata, nodes->len));
    run(&inside, made(&inside, NODE_BLOCK, NULL, NODES(statement)));
    Node *start =
        made(&at, NODE_DECLARATIONS, NULL, NODES(declaration_of(&at, header.counter, header.first)));
    Node *loop = made(&site, NODE_FOR, NULL, NODES(start, header.test, header.step, site_block(&inside)));
    loop->text = header.unjudged;
    if (!site.steps)
        return loop;
    run(&site, loop);
    return site_block(&site);
}
