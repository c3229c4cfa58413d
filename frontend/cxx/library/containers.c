/* Containers. One has a size and a pointer to its elements. It keeps that block for life, as if it had room
 * for any number: to use a pointer into a block that has been replaced is undefined anyway
 * ([vector.capacity]). What may move the elements updates them all. */
#include "frontend/cxx/library/library.h"

enum { WORD_BITS = 64 };

bool is_contiguous(const Class *class)
{
    return class->library == STD_VECTOR || class->library == STD_STRING || class->library == STD_ARRAY ||
           class->library == STD_VIEW;
}

static const Class *container_class(const Site *site, const Node *container)
{
    return class_of(site->lowering, container->type);
}

static Type *owned(Lowering *lowering, Type *type)
{
    Type *own = g_hash_table_lookup(lowering->owned, type);
    if (!own) {
        own = arena_copy(lowering->arena, type, sizeof *type);
        own->is_owner = true;
        g_hash_table_insert(lowering->owned, type, own);
    }
    return own;
}

Node *contents_of(Site *site, Node *container)
{
    Lowering *lowering = site->lowering;
    const Class *class = container->type->kind == TYPE_ARRAY ? NULL : container_class(site, container);
    if (!class)
        return container;
    Type *element = class->element;
    Type *type = class->library == STD_ARRAY
                     ? array_type(lowering, element, class->type->size / MAX(element->size, 1))
                 : class->library == STD_VIEW || class->library >= STD_UNIQUE_POINTER
                     ? pointer_type(lowering, element)
                     : owned(lowering, pointer_type(lowering, element));
    return hidden_member(site, container, "data", type, 0);
}

Node *size_of_container(Site *site, Node *container)
{
    Type *size = site->lowering->types.size;
    if (container->type->kind != TYPE_ARRAY && container_class(site, container)->library != STD_ARRAY)
        return hidden_member(
            site, container, "size",
            container_class(site, container)->library == STD_VIEW ? size : owned(site->lowering, size),
            size->size);
    return number(site, contents_of(site, container)->type->count, size);
}

static Node *data_of(Site *site, const Node *stable)
{
    return contents_of(site, again(site, stable));
}

static Node *count_of(Site *site, const Node *stable)
{
    return size_of_container(site, again(site, stable));
}

static Node *step_on(Site *site, const Node *container, const char *symbol, Type *result,
                     Node *const *arguments, unsigned count)
{
    const Class *class = container_class(site, container);
    return intrinsic(site, symbol, qualified_name(site->lowering, class->declaration), result, arguments,
                     count);
}

Node *next_node(const Site *site, Node *iterator)
{
    return intrinsic(site, "__cxx_find", "an iterator", pointer_type(site->lowering, iterator->type->element),
                     NODES(iterator));
}

Node *view_of(Site *site, Type *type, Node *elements, Node *size)
{
    Node *view = declared(site, hidden_variable(site->lowering, "a temporary", type), NULL);
    run(site, assigned(site, data_of(site, view), elements));
    run(site, assigned(site, count_of(site, view), size));
    return view;
}

static void use_allocator(Site *site, const Node *container)
{
    const Class *class = container_class(site, container);
    if (class->has_own_allocator || site->lowering->has_own_allocator)
        run(site,
            opaque(site, arena_printf(site->lowering->arena, "the allocator of `%s`", class->type->name),
                   NULL, 0));
}

static void allocate_elements(Site *site, Node *object, Node *size)
{
    Node *data = data_of(site, object);
    run(site, assigned(site, count_of(site, object), size));
    run(site, assigned(site, data,
                       step_on(site, object, "__cxx_allocate", data->type, NODES(number(site, 0, NULL)))));
}

static void change_elements(Site *site, Node *object, Node *size, const char *how)
{
    const Class *class = container_class(site, object);
    use_allocator(site, object);
    if (!is_inert(site->lowering, class->element))
        run(site,
            opaque(site,
                   arena_printf(site->lowering->arena, "what `%s` does with its elements", class->type->name),
                   NULL, 0));
    run(site, assigned(site, count_of(site, object), size));
    run(site, step_on(site, object, how, site->lowering->types.nothing, NODES(data_of(site, object))));
}

/* It changes the size, and may move or change any element. */
static void rearrange(Site *site, Node *object, Node *size)
{
    change_elements(site, object, size, "__cxx_update");
}

/* The same, where no old element is left. */
static void replace_elements(Site *site, Node *object, Node *size)
{
    change_elements(site, object, size, "__cxx_discard");
}

void leave_moved(Site *site, Node *object)
{
    const Class *class = container_class(site, object);
    for (unsigned i = 0; class && class->library == STD_PAIR && i < class->subobjects->len; i++)
        leave_moved(site,
                    subobject(site, again(site, object), &g_array_index(class->subobjects, Subobject, i)));
    if (class && class->library > STD_UNKNOWN && class->library <= STD_NODES &&
        object->type->kind != TYPE_ARRAY)
        rearrange(
            site, object,
            step_on(site, object, "__cxx_value", site->lowering->types.size, NODES(count_of(site, object))));
}

static bool is_zero(const Node *value)
{
    value = node_bare(value);
    return value->kind == NODE_INTEGER
               ? value->value == 0
               : value->kind == NODE_FLOAT && g_ascii_strtod(value->text, NULL) == 0 && value->text[0] != '-';
}

/* With copies of the value, or else with `T()`. */
void fill_elements(Site *site, Node *first, Node *count, Node *value)
{
    Lowering *lowering = site->lowering;
    Type *element = first->type->element;
    const Class *class = class_of(lowering, element);
    if (value ? is_zero(value) && type_is_scalar(element)
              : !class || class->starts_blank || class->library == STD_COMPLEX) {
        run(site, intrinsic(site, "memset", NULL, lowering->types.address,
                            NODES(first, number(site, 0, NULL), bytes_of(site, count, element))));
        return;
    }
    first = stable_value(site, first);
    value = !value                        ? NULL
            : is_plain(lowering, element) ? held(site, cast_to(site, value, element))
                                          : stable_object(site, value);
    Site body;
    Node *index = begin_repeat(site, &body), *target = subscripted(site, first, again(site, index));
    if (!value && !class->library && !class->is_provided[SPECIAL_DEFAULT])
        zero_object(&body, target);
    value ? copy_object(&body, target, value, SPECIAL_COPY) : construct_default(&body, target);
    end_repeat(site, &body, index, count);
}

void construct_container(Site *site, Node *object, Node *size)
{
    bool is_empty = is_zero(size);
    if (!is_empty)
        use_allocator(site, object);
    allocate_elements(site, object, size);
    if (!is_empty)
        run(site, step_on(site, object, "__cxx_write", site->lowering->types.nothing,
                          NODES(data_of(site, object), bytes_of(site, count_of(site, object),
                                                                container_class(site, object)->element))));
}

/* What the elements themselves own is not freed: to use it later is undefined. */
void destroy_container(Site *site, Node *object)
{
    const Class *class = container_class(site, object);
    use_allocator(site, object);
    if (!is_inert(site->lowering, class->element)) {
        Site body;
        Node *index = begin_repeat(site, &body);
        destroy_object(&body, subscripted(site, data_of(site, object), again(site, index)));
        end_repeat(site, &body, index, count_of(site, object));
    }
    run(site, intrinsic(site, "free", NULL, site->lowering->types.nothing, NODES(data_of(site, object))));
}

static void copy_elements(Site *site, Node *object, Node *first, Node *count)
{
    Lowering *lowering = site->lowering;
    const Class *class = container_class(site, object);
    Type *element = class->element;
    if (class->library == STD_BITS || (class->library == STD_NODES && is_plain(lowering, element))) {
        Node *contents = step_on(site, object, "__cxx_inspect", lowering->types.size, NODES(first, count));
        run(site, step_on(site, object, "__cxx_update", lowering->types.nothing,
                          NODES(data_of(site, object), contents)));
    } else if (is_plain(lowering, element) && types_are_alike(element, first->type->element)) {
        run(site, intrinsic(site, "memmove", NULL, lowering->types.address,
                            NODES(data_of(site, object), first, bytes_of(site, count, element))));
    } else {
        Site body;
        Node *index = begin_repeat(site, &body);
        initialize_from(&body, subscripted(site, data_of(site, object), again(site, index)),
                        subscripted(site, first, again(site, index)), false);
        end_repeat(site, &body, index, count);
    }
}

void copy_container(Site *site, Node *to, Node *from, Special how)
{
    if (how == SPECIAL_MOVE_ASSIGNMENT)
        destroy_container(site, to);
    if (how == SPECIAL_MOVE || how == SPECIAL_MOVE_ASSIGNMENT) {
        run(site, assigned(site, data_of(site, to), data_of(site, from)));
        run(site, assigned(site, count_of(site, to), count_of(site, from)));
        allocate_elements(site, from, number(site, 0, NULL));
        return;
    }
    if (how == SPECIAL_COPY_ASSIGNMENT) {
        rearrange(site, to, count_of(site, from));
    } else {
        use_allocator(site, to);
        allocate_elements(site, to, count_of(site, from));
    }
    copy_elements(site, to, data_of(site, from), count_of(site, from));
}

static bool takes_range(const Call *call)
{
    return call->spelled == 2 && argument_type(call, 0)->element && argument_type(call, 1)->element;
}

static bool takes_count(const Call *call)
{
    return call->spelled > 0 && call->spelled <= 2 && type_is_integer(argument_type(call, 0)) &&
           (call->spelled == 1 || class_of(call->site->lowering, argument_type(call, 1)) ==
                                      class_of(call->site->lowering, call->owner->element));
}

/* A constructor, `assign` or `operator=`, with a count, a range or a list. */
static bool set_contents(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    bool is_list = call->spelled == 1 && library_of(lowering, argument_type(call, 0)) == STD_VIEW;
    bool has_indices =
        !takes_range(call) ||
        !g_str_has_prefix(cursor_name(lowering, clang_getTypeDeclaration(canonical_type(
                                                    g_array_index(call->arguments, CXCursor, 0)))),
                          "_") ||
        class_declared(lowering, canonical_type(g_array_index(call->arguments, CXCursor, 0)))->library ==
            STD_ITERATOR;
    if (call->owner->library != STD_VECTOR || !has_indices ||
        !(is_list || takes_range(call) || takes_count(call)))
        return false;
    Node *object = stable_object(site, call->object), *first = argument_at(call, 0), *count = NULL;
    first = is_list ? stable_object(site, first) : held(site, first);
    count = is_list ? count_of(site, first)
            : takes_range(call)
                ? held(site, binary(site, OP_SUBTRACT, argument_at(call, 1), again(site, first)))
                : first;
    Node *value = takes_count(call) && call->spelled == 2 ? argument_at(call, 1) : NULL;
    if (call->callee.kind == CXCursor_Constructor) {
        use_allocator(site, object);
        allocate_elements(site, object, again(site, count));
    } else {
        value = value && !is_zero(value) && is_plain(lowering, value->type) ? held(site, value) : value;
        replace_elements(site, object, again(site, count));
    }
    if (takes_count(call))
        fill_elements(site, data_of(site, object), count, value);
    else
        copy_elements(site, object, is_list ? data_of(site, first) : first, count);
    return true;
}

static Node *construct_view(const Call *call)
{
    Site *site = call->site;
    const Class *source = call->spelled == 1 ? class_of(site->lowering, argument_type(call, 0)) : NULL;
    bool is_whole = call->spelled == 1 &&
                    (argument_type(call, 0)->kind == TYPE_ARRAY || (source && is_contiguous(source)));
    if (!is_whole && !(call->spelled > 0 && argument_type(call, 0)->element))
        return NULL;
    Node *first =
        is_whole ? stable_object(site, argument_at(call, 0)) : stable_value(site, argument_at(call, 0));
    Node *count = is_whole             ? count_of(site, first)
                  : call->spelled == 1 ? reading_of(site, again(site, first))
                                       : argument_at(call, 1);
    if (count->type->element)
        count = binary(site, OP_SUBTRACT, count, again(site, first));
    return view_of(site, call->type, is_whole ? data_of(site, first) : first, count);
}

static bool keeps_no_objects(const Call *call)
{
    return has_readable_arguments(call) && is_plain(call->site->lowering, call->owner->element);
}

static Node *construct(const Call *call)
{
    Site *site = call->site;
    if (call->owner->library == STD_VIEW)
        return construct_view(call);
    if (call->owner->library == STD_ARRAY || set_contents(call))
        return call->owner->library == STD_ARRAY ? NULL : nothing(call);
    if (call->spelled > 0 && !keeps_no_objects(call))
        return NULL;
    Node *size = call->spelled == 0 ? number(site, 0, NULL)
                 : call->owner->library != STD_NODES && call->spelled == 1 &&
                         !class_of(site->lowering, argument_type(call, 0))
                     ? reading_of(site, argument_at(call, 0))
                     : reading_of_arguments(call, 0);
    construct_container(site, stable_object(site, call->object), size);
    return nothing(call);
}

/* Its bits share words, so to set one is to update its word ([container.requirements.dataraces]). */
static Node *bit_at(const Call *call, Node *object, Node *index)
{
    Site *site = call->site;
    Node *word = subscripted(site, contents_of(site, object),
                             binary(site, OP_DIVIDE, index, number(site, WORD_BITS, index->type)));
    return call->type->element ? address_of(site, word)
                               : library_step(call, "__cxx_value", call->type, NODES(word));
}

static Node *checked_element(const Call *call)
{
    Site *site = call->site, failure = site_beside(site);
    Node *object = stable_object(site, call->object), *index = stable_value(site, argument_at(call, 0));
    run(&failure, thrown(site));
    run_if(site, binary(site, OP_GREATER_EQUAL, again(site, index), count_of(site, object)), &failure);
    return call->owner->library == STD_BITS ? bit_at(call, object, index)
                                            : subscripted(site, contents_of(site, object), index);
}

static Node *access_sequence(const Call *call)
{
    Site *site = call->site;
    if (is_named(call, "operator[]") && call->owner->library == STD_BITS)
        return bit_at(call, call->object, argument_at(call, 0));
    if (is_named(call, "at"))
        return checked_element(call);
    if (!is_contiguous(call->owner))
        return NULL;
    if (is_named(call, "operator[] front"))
        return subscripted(site, contents_of(site, call->object),
                           call->spelled ? argument_at(call, 0) : number(site, 0, NULL));
    if (is_named(call, "data c_str begin cbegin"))
        return cast_to(site, contents_of(site, call->object), call->type);
    if (!is_named(call, "end cend back subspan first") &&
        !(call->callee.kind == CXCursor_ConversionFunction &&
          library_of(site->lowering, call->type) == STD_VIEW))
        return NULL;
    Node *object = stable_object(site, call->object);
    if (is_named(call, "end cend"))
        return binary(site, OP_ADD, data_of(site, object), count_of(site, object));
    if (is_named(call, "back"))
        return subscripted(site, data_of(site, object),
                           binary(site, OP_SUBTRACT, count_of(site, object), number(site, 1, NULL)));
    if (library_of(site->lowering, call->type) != STD_VIEW ||
        (is_named(call, "subspan first") && call->spelled == 0))
        return NULL;
    Node *from = is_named(call, "subspan") ? held(site, argument_at(call, 0)) : number(site, 0, NULL);
    Node *count = call->spelled > (unsigned)is_named(call, "subspan")
                      ? argument_at(call, call->spelled - 1)
                      : binary(site, OP_SUBTRACT, count_of(site, object), again(site, from));
    return view_of(site, call->type, binary(site, OP_ADD, data_of(site, object), from), count);
}

static Node *found_in(const Call *call, Node *object, Node *key, Type *type)
{
    return library_step(call, "__cxx_find", type,
                        NODES(data_of(call->site, object), count_of(call->site, object), key));
}

/* `operator[]` of a map may insert, so it is a write even where it is used to read. */
static Node *access_nodes(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    if (is_named(call, "end cend"))
        return binary(site, OP_COMMA, address_of(site, call->object), number(site, 0, call->type));
    if (!is_named(call, "begin cbegin find lower_bound upper_bound at operator[] front back") ||
        !has_readable_arguments(call))
        return NULL;
    Node *object = stable_object(site, call->object), *key = held(site, reading_of_arguments(call, 0));
    if (call->type->element && !is_reference(clang_getCursorResultType(call->callee)))
        return found_in(call, object, key, call->type);
    Site failure = site_beside(site);
    const Class *value = class_of(lowering, call->type);
    if (is_named(call, "operator[]"))
        rearrange(site, object,
                  library_step(call, "__cxx_value", lowering->types.size,
                               NODES(count_of(site, object), again(site, key))));
    if (is_named(call, "operator[]") && value && !value->library && !value->starts_blank)
        run(site, opaque(site, arena_printf(lowering->arena, "the constructor of `%s`", value->type->name),
                         NULL, 0));
    if (is_named(call, "at"))
        run(&failure, thrown(site));
    run_if(site, library_step(call, "__cxx_value", lowering->types.truth, NODES(again(site, key))), &failure);
    Node *index = library_step(call, "__cxx_inspect", lowering->types.size,
                               NODES(data_of(site, object), count_of(site, object), key));
    return subscripted(site, cast_to(site, data_of(site, object), pointer_type(lowering, call->type)), index);
}

static Node *append_element(const Call *call)
{
    Site *site = call->site;
    Type *element = call->owner->element;
    if (!can_construct_from_arguments(call, element))
        return NULL;
    Node *value = temporary_object(site, element), *object = stable_object(site, call->object);
    construct_from_arguments(call, value);
    rearrange(site, object,
              binary(site, OP_ADD, count_of(site, object), number(site, 1, site->lowering->types.size)));
    Node *last = subscripted(site, data_of(site, object),
                             binary(site, OP_SUBTRACT, count_of(site, object), number(site, 1, NULL)));
    copy_object(site, last, value, SPECIAL_MOVE);
    return call->type->kind == TYPE_VOID ? nothing(call) : again(site, last);
}

static Node *resize(const Call *call)
{
    Site *site = call->site;
    Node *object = stable_object(site, call->object), *size = held(site, argument_at(call, 0)),
         *old = held(site, count_of(site, object));
    Node *value = call->spelled == 2 ? argument_at(call, 1) : NULL;
    value = !value || is_zero(value)                ? value
            : is_plain(site->lowering, value->type) ? held(site, value)
                                                    : stable_object(site, value);
    rearrange(site, object, again(site, size));
    Site growth = site_beside(site);
    fill_elements(&growth, binary(site, OP_ADD, data_of(site, object), again(site, old)),
                  binary(site, OP_SUBTRACT, again(site, size), again(site, old)), value);
    run_if(site, binary(site, OP_LESS, old, size), &growth);
    return nothing(call);
}

/* Any other change. Its arguments are only read, so the elements must own nothing that they could take over.
 */
static Node *change(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    bool removes = is_named(call, "clear pop_back pop_front erase reserve shrink_to_fit rehash");
    bool adds =
        is_named(call, "insert emplace emplace_hint try_emplace insert_or_assign push_back emplace_back "
                       "push_front emplace_front assign append replace resize operator= operator+=");
    const Class *element = class_of(lowering, call->owner->element);
    bool is_built_by_library = !element || element->library || element->is_plain;
    if (!(removes || (adds && is_built_by_library &&
                      (!element || element->library || !g_str_has_prefix(call->name, "emplace")))) ||
        !has_readable_arguments(call) ||
        !is_plain(lowering, call->type) !=
            (call->type == call->owner->type || class_of(lowering, call->type) == call->owner))
        return NULL;
    Node *object = stable_object(site, call->object), *given = reading_of_arguments(call, 0);
    if (is_named(call, "clear assign operator="))
        replace_elements(site, object,
                         call->spelled ? library_step(call, "__cxx_value", lowering->types.size, NODES(given))
                                       : number(site, 0, NULL));
    else
        rearrange(
            site, object,
            is_named(call, "reserve shrink_to_fit") ? binary(site, OP_COMMA, given, count_of(site, object))
            : is_named(call, "pop_back")
                ? binary(site, OP_SUBTRACT, count_of(site, object), number(site, 1, lowering->types.size))
                : library_step(call, "__cxx_value", lowering->types.size,
                               NODES(count_of(site, object), given)));
    if (call->type->kind == TYPE_VOID || class_of(lowering, call->type) == call->owner)
        return call->type->kind == TYPE_VOID ? nothing(call) : object;
    if (is_reference(clang_getCursorResultType(call->callee)))
        return pointee(site,
                       found_in(call, object, number(site, 0, NULL), pointer_type(lowering, call->type)));
    return call->type->element ? found_in(call, object, number(site, 0, NULL), call->type)
                               : library_step(call, "__cxx_value", call->type, NODES(count_of(site, object)));
}

/* What only reads, and gives a number or a new string. */
static Node *inspect(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    bool is_known =
        is_named(call, "count contains find rfind compare substr starts_with ends_with find_first_of "
                       "find_last_of find_first_not_of find_last_not_of "
                       "operator== operator!= operator< operator> operator<= operator>= operator+");
    bool makes_string = call->destination && library_of(lowering, call->type) == STD_STRING;
    const Class *operand = call->object ? call->owner : class_of(lowering, argument_type(call, 0));
    if (!is_known || !has_readable_arguments(call) || !(makes_string || type_is_integer(call->type)) ||
        (operand && operand->library != STD_NODES && class_of(lowering, operand->element)))
        return NULL;
    Node *own = !call->object ? number(site, 0, NULL) : reading_of(site, call->object);
    Node *result = library_step(call, "__cxx_value", makes_string ? lowering->types.size : call->type,
                                NODES(own, reading_of_arguments(call, 0)));
    if (makes_string)
        construct_container(site, call->destination, result);
    return makes_string ? nothing(call) : result;
}

static Node *change_sequence(const Call *call)
{
    Site *site = call->site;
    LibraryClass library = call->owner->library;
    if (is_named(call, "fill") && is_plain(site->lowering, call->owner->element)) {
        Node *object = stable_object(site, call->object);
        fill_elements(site, data_of(site, object), count_of(site, object), argument_at(call, 0));
        return nothing(call);
    }
    if (is_named(call, "swap") && library != STD_VIEW) {
        swap_objects(site, call->object, argument_at(call, 0));
        return nothing(call);
    }
    if (library == STD_VECTOR && is_named(call, "push_back emplace_back"))
        return append_element(call);
    if (library == STD_VECTOR && is_named(call, "resize"))
        return resize(call);
    if (is_named(call, "assign") && set_contents(call))
        return nothing(call);
    return library <= STD_NODES ? change(call) : NULL;
}

Node *call_container(const Call *call)
{
    Site *site = call->site;
    if (call->owner && (call->owner->library == STD_STRING || call->owner->library == STD_VIEW))
        check_positions(call);
    if (call->callee.kind == CXCursor_Constructor)
        return construct(call);
    if (!call->object)
        return call->owner ? NULL : inspect(call);
    if (is_named(call, "size length"))
        return size_of_container(site, call->object);
    if (is_named(call, "empty"))
        return binary(site, OP_EQUAL, size_of_container(site, call->object),
                      number(site, 0, site->lowering->types.size));
    if (is_named(call, "capacity max_size"))
        return library_step(call, "__cxx_value", call->type, NODES(size_of_container(site, call->object)));
    Node *result = call->owner->library == STD_NODES ? access_nodes(call) : access_sequence(call);
    result = result ? result : inspect(call);
    return result ? result : change_sequence(call);
}
