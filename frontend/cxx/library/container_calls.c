/* The constructors, methods and operators of containers. */
#include "frontend/cxx/library/containers.h"

enum { WORD_BITS = 64 };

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
    count = is_list ? element_count(site, first)
            : takes_range(call)
                ? held(site, binary(site, OP_SUBTRACT, argument_at(call, 1), again(site, first)))
                : first;
    Node *value = takes_count(call) && call->spelled == 2 ? argument_at(call, 1) : NULL;
    if (call->callee.kind == CXCursor_Constructor) {
        use_allocator(site, object);
        allocate_elements(site, object, again(site, count));
    } else {
        value =
            value && !is_zero_literal(value) && is_plain(lowering, value->type) ? held(site, value) : value;
        replace_elements(site, object, again(site, count));
    }
    if (takes_count(call))
        fill_elements(site, element_block(site, object), count, value);
    else
        copy_elements(site, object, is_list ? element_block(site, first) : first, count);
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
    Node *count = is_whole             ? element_count(site, first)
                  : call->spelled == 1 ? reading_of(site, again(site, first))
                                       : argument_at(call, 1);
    if (count->type->element)
        count = binary(site, OP_SUBTRACT, count, again(site, first));
    return view_of(site, call->type, is_whole ? element_block(site, first) : first, count);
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
    run_if(site, binary(site, OP_GREATER_EQUAL, again(site, index), element_count(site, object)), &failure);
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
        return binary(site, OP_ADD, element_block(site, object), element_count(site, object));
    if (is_named(call, "back"))
        return subscripted(site, element_block(site, object),
                           binary(site, OP_SUBTRACT, element_count(site, object), number(site, 1, NULL)));
    if (library_of(site->lowering, call->type) != STD_VIEW ||
        (is_named(call, "subspan first") && call->spelled == 0))
        return NULL;
    Node *from = is_named(call, "subspan") ? held(site, argument_at(call, 0)) : number(site, 0, NULL);
    Node *count = call->spelled > (unsigned)is_named(call, "subspan")
                      ? argument_at(call, call->spelled - 1)
                      : binary(site, OP_SUBTRACT, element_count(site, object), again(site, from));
    return view_of(site, call->type, binary(site, OP_ADD, element_block(site, object), from), count);
}

static Node *found_in(const Call *call, Node *object, Node *key, Type *type)
{
    return library_step(call, "__cxx_find", type,
                        NODES(element_block(call->site, object), element_count(call->site, object), key));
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
                               NODES(element_count(site, object), again(site, key))));
    if (is_named(call, "operator[]") && value && !value->library && !value->starts_blank)
        run(site, opaque(site, arena_printf(lowering->arena, "the constructor of `%s`", value->type->name),
                         NULL, 0));
    if (is_named(call, "at"))
        run(&failure, thrown(site));
    run_if(site, library_step(call, "__cxx_value", lowering->types.truth, NODES(again(site, key))), &failure);
    Node *index = library_step(call, "__cxx_inspect", lowering->types.size,
                               NODES(element_block(site, object), element_count(site, object), key));
    return subscripted(site, cast_to(site, element_block(site, object), pointer_type(lowering, call->type)),
                       index);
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
              binary(site, OP_ADD, element_count(site, object), number(site, 1, site->lowering->types.size)));
    Node *last = subscripted(site, element_block(site, object),
                             binary(site, OP_SUBTRACT, element_count(site, object), number(site, 1, NULL)));
    copy_object(site, last, value, SPECIAL_MOVE);
    return call->type->kind == TYPE_VOID ? nothing(call) : again(site, last);
}

static Node *resize(const Call *call)
{
    Site *site = call->site;
    Node *object = stable_object(site, call->object), *size = held(site, argument_at(call, 0)),
         *old = held(site, element_count(site, object));
    Node *value = call->spelled == 2 ? argument_at(call, 1) : NULL;
    value = !value || is_zero_literal(value)        ? value
            : is_plain(site->lowering, value->type) ? held(site, value)
                                                    : stable_object(site, value);
    rearrange(site, object, again(site, size));
    Site growth = site_beside(site);
    fill_elements(&growth, binary(site, OP_ADD, element_block(site, object), again(site, old)),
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
        rearrange(site, object,
                  is_named(call, "reserve shrink_to_fit")
                      ? binary(site, OP_COMMA, given, element_count(site, object))
                  : is_named(call, "pop_back") ? binary(site, OP_SUBTRACT, element_count(site, object),
                                                        number(site, 1, lowering->types.size))
                                               : library_step(call, "__cxx_value", lowering->types.size,
                                                              NODES(element_count(site, object), given)));
    if (call->type->kind == TYPE_VOID || class_of(lowering, call->type) == call->owner)
        return call->type->kind == TYPE_VOID ? nothing(call) : object;
    if (is_reference(clang_getCursorResultType(call->callee)))
        return pointee(site,
                       found_in(call, object, number(site, 0, NULL), pointer_type(lowering, call->type)));
    return call->type->element
               ? found_in(call, object, number(site, 0, NULL), call->type)
               : library_step(call, "__cxx_value", call->type, NODES(element_count(site, object)));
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
        fill_elements(site, element_block(site, object), element_count(site, object), argument_at(call, 0));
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
    if (!call->owner)
        return inspect(call);
    if (call->owner->library == STD_STRING || call->owner->library == STD_VIEW)
        check_positions(call);
    if (call->callee.kind == CXCursor_Constructor)
        return construct(call);
    if (!call->object)
        return NULL;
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
