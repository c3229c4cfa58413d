/* The functions that are no members: on numbers, on objects, and on ranges. */
#include "frontend/cxx/library/library.h"

/* The overloads of <cmath> are C's functions for the type of the result ([cmath.syn]). */
static Node *call_mathematics(const Call *call)
{
    static const char with_c_name[] = "acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp "
                                      "exp2 expm1 log log10 log1p log2 logb hypot pow sqrt "
                                      "erf erfc tgamma fmod remainder nextafter fdim cbrt fabs ceil floor "
                                      "nearbyint rint round trunc copysign fma fmin fmax abs";
    static const char others[] =
        "isnan isinf isfinite isnormal signbit fpclassify ilogb ldexp scalbn lrint llrint lround llround "
        "norm arg conj polar proj real imag "
        "gcd lcm duration_cast time_point_cast setw setprecision setfill setbase setiosflags resetiosflags";
    Site *site = call->site;
    if (!is_named(call, with_c_name) && !is_named(call, others))
        return NULL;
    bool is_real = is_named(call, with_c_name) && !(is_named(call, "hypot") && call->spelled == 3);
    for (unsigned i = 0; i < call->spelled; i++) {
        LibraryClass library = library_of(site->lowering, argument_type(call, i));
        if (!type_is_scalar(argument_type(call, i)) && library != STD_COMPLEX && library != STD_TIME)
            return NULL;
        is_real &= !library;
    }
    if (is_named(call, "real imag") && argument_type(call, 0)->kind == TYPE_OTHER)
        return complex_part(site, argument_at(call, 0), is_named(call, "imag"));
    if (!is_real)
        return value_of_arguments(call);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (unsigned i = 0; i < call->spelled; i++)
        g_ptr_array_add(values, cast_to(site, argument_at(call, i), call->type));
    g_autofree char *name = type_is_integer(call->type)
                                ? g_strdup("llabs")
                                : g_strconcat(is_named(call, "abs") ? "fabs" : call->name,
                                              call->type->size < 8   ? "f"
                                              : call->type->size > 8 ? "l"
                                                                     : "",
                                              NULL);
    return intrinsic(site, name, NULL, call->type, (Node **)values->pdata, values->len);
}

/* The first, unless the second lies beyond it ([alg.min.max]). */
static Node *extreme(Site *site, bool is_least, Node *first, Node *second)
{
    first = stable_value(site, first);
    second = stable_value(site, second);
    Node *test = is_least ? binary(site, OP_LESS, again(site, second), again(site, first))
                          : binary(site, OP_LESS, again(site, first), again(site, second));
    return chosen(site, test, second, first);
}

static Node *call_extreme(const Call *call)
{
    Site *site = call->site;
    if (!type_is_scalar(call->type) || call->spelled > (is_named(call, "clamp") ? 3 : 2) ||
        (call->spelled == 2 && !type_is_scalar(argument_type(call, 0))))
        return NULL;
    if (call->spelled == 1)
        return library_step(call, "__cxx_value", call->type, NODES(reading_of(site, argument_at(call, 0))));
    Node *result = extreme(site, is_named(call, "min"), argument_at(call, 0), argument_at(call, 1));
    return is_named(call, "clamp") ? extreme(site, true, result, argument_at(call, 2)) : result;
}

static bool is_variable(const Node *node, const void *variable)
{
    return node->kind == NODE_VARIABLE && node->variable == variable;
}

static bool has_part_of_type(const Node *node, const void *whole)
{
    return node != whole && types_are_alike(node->type, ((const Node *)whole)->type) && is_lvalue(node) &&
           node->kind != NODE_VARIABLE;
}

/* The parts of an array or a pair are swapped by an unqualified call, which may find the program's own
 * function ([swappable.requirements]). */
static bool may_swap_by_program(Lowering *lowering, const Type *type, bool is_part)
{
    if (type->kind == TYPE_ARRAY)
        return may_swap_by_program(lowering, type->element, true);
    const Class *class = class_of(lowering, type);
    if (class && class->library == STD_ARRAY)
        return may_swap_by_program(lowering, class->element, true);
    for (unsigned i = 0; class && class->library == STD_PAIR && i < class->subobjects->len; i++)
        if (may_swap_by_program(lowering, g_array_index(class->subobjects, Subobject, i).type, true))
            return true;
    return is_part && class && !class->library;
}

/* The second must stay the same object when the first has changed. */
void swap_objects(Site *site, Node *one, Node *other)
{
    if (may_swap_by_program(site->lowering, one->type, false))
        run(site, opaque(site, "the `swap` of each element", NULL, 0));
    one = stable_object(site, one);
    bool may_move = (other->kind != NODE_VARIABLE && node_find(other, is_variable, one->variable)) ||
                    node_find(other, has_part_of_type, other);
    other = may_move ? pointee(site, held(site, address_of(site, other))) : stable_object(site, other);
    Node *spare = declared(site, hidden_variable(site->lowering, "a temporary", one->type), NULL);
    if (!is_inert(site->lowering, one->type) || one->type->kind == TYPE_ARRAY) {
        copy_object(site, spare, one, SPECIAL_MOVE);
        copy_object(site, one, other, SPECIAL_MOVE_ASSIGNMENT);
        copy_object(site, other, spare, SPECIAL_MOVE_ASSIGNMENT);
        destroy_object(site, spare);
        return;
    }
    Node *const turns[] = {spare, one, other, spare};
    LibraryClass library = library_of(site->lowering, one->type);
    for (unsigned i = 0; i < 3; i++) {
        if (library > STD_UNKNOWN && library <= STD_NODES) {
            run(site, assigned(site, contents_of(site, again(site, turns[i])),
                               contents_of(site, again(site, turns[i + 1]))));
            run(site, assigned(site, size_of_container(site, again(site, turns[i])),
                               size_of_container(site, again(site, turns[i + 1]))));
        } else {
            run(site, assigned(site, again(site, turns[i]), again(site, turns[i + 1])));
        }
    }
}

static bool has_indices(const Call *call, unsigned at)
{
    const Class *class =
        class_declared(call->site->lowering, canonical_type(g_array_index(call->arguments, CXCursor, at)));
    const Type *element = argument_type(call, at)->element;
    return element && is_plain(call->site->lowering, element) && (!class || class->library == STD_ITERATOR);
}

static Node *number_elements(const Call *call, Node *first, Node *count)
{
    Site *site = call->site, body;
    Node *start = held(site, argument_at(call, 2)), *index = begin_repeat(site, &body);
    run(&body, assigned(site, subscripted(site, first, again(site, index)),
                        binary(site, OP_ADD, start, again(site, index))));
    end_repeat(site, &body, index, count);
    return nothing(call);
}

static Node *copy_range(const Call *call, Node *first, Node *count)
{
    Site *site = call->site;
    Node *to = held(site, argument_at(call, 2));
    Type *element = to->type->element;
    if (types_are_alike(element, first->type->element)) {
        run(site, intrinsic(site, "memmove", NULL, site->lowering->types.address,
                            NODES(again(site, to), first, bytes_of(site, again(site, count), element))));
    } else {
        Node *contents = library_step(call, "__cxx_read", site->lowering->types.size,
                                      NODES(first, bytes_of(site, again(site, count), first->type->element)));
        run(site,
            library_step(call, "__cxx_write", site->lowering->types.nothing,
                         NODES(again(site, to), bytes_of(site, again(site, count), element), contents)));
    }
    return binary(site, OP_ADD, to, count);
}

static bool is_known_algorithm(const Call *call)
{
    const Type *element = argument_type(call, 0)->element;
    if (is_named(call, "copy copy_n"))
        return call->spelled == 3 && has_indices(call, 2) &&
               class_of(call->site->lowering, element) ==
                   class_of(call->site->lowering, argument_type(call, 2)->element);
    if (is_named(call, "fill fill_n"))
        return call->spelled == 3 &&
               (type_is_scalar(argument_type(call, 2)) ||
                class_of(call->site->lowering, element) ==
                    class_of(call->site->lowering, argument_type(call, 2))) &&
               (element->kind != TYPE_RECORD || !type_is_scalar(argument_type(call, 2)));
    return type_is_scalar(element) &&
           (is_named(call, "iota accumulate")
                ? call->spelled == 3 && type_is_scalar(argument_type(call, 2))
                : is_named(call, "sort stable_sort reverse min_element max_element distance") &&
                      call->spelled == 2);
}

static Node *call_algorithm(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    if (call->spelled < 2 || !has_indices(call, 0) || !is_known_algorithm(call))
        return NULL;
    Node *first = held(site, argument_at(call, 0)), *second = argument_at(call, 1);
    Node *count =
        held(site, second->type->element ? binary(site, OP_SUBTRACT, second, again(site, first)) : second);
    if (is_named(call, "distance"))
        return count;
    if (is_named(call, "iota copy copy_n"))
        return is_named(call, "iota") ? number_elements(call, first, count) : copy_range(call, first, count);
    if (is_named(call, "fill fill_n")) {
        fill_elements(site, again(site, first), again(site, count), argument_at(call, 2));
        return is_named(call, "fill") ? nothing(call) : binary(site, OP_ADD, first, count);
    }
    Node *bytes = bytes_of(site, count, first->type->element);
    if (is_named(call, "sort stable_sort reverse"))
        return library_step(call, "__cxx_reorder", lowering->types.nothing, NODES(first, bytes));
    Node *contents = library_step(call, "__cxx_read", lowering->types.size, NODES(again(site, first), bytes));
    return is_named(call, "accumulate")
               ? library_step(call, "__cxx_value", call->type, NODES(contents, argument_at(call, 2)))
               : binary(site, OP_ADD, first, contents);
}

static Node *access_range(const Call *call)
{
    Site *site = call->site;
    const Class *class = class_of(site->lowering, argument_type(call, 0));
    if (argument_type(call, 0)->kind != TYPE_ARRAY && !(class && is_contiguous(class)))
        return NULL;
    Node *range = stable_object(site, argument_at(call, 0));
    if (is_named(call, "size ssize"))
        return cast_to(site, size_of_container(site, range), call->type);
    Node *first = cast_to(site, contents_of(site, again(site, range)), call->type);
    return is_named(call, "end cend") ? binary(site, OP_ADD, first, size_of_container(site, range)) : first;
}

/* The text is input, and may be no number ([string.conversions]). */
static Node *parse_number(const Call *call)
{
    Site *site = call->site, failure = site_beside(site);
    Node *text = held(site, reading_of_arguments(call, 0));
    run(&failure, thrown(site));
    run_if(site, library_step(call, "__cxx_choice", site->lowering->types.truth, NULL, 0), &failure);
    return library_step(call, "__cxx_choice", call->type, NODES(text));
}

static Node *call_utility(const Call *call)
{
    Site *site = call->site;
    if (is_named(call, "move forward as_const addressof") && call->spelled == 1)
        return is_named(call, "addressof") ? address_of(site, argument_at(call, 0)) : argument_at(call, 0);
    if (is_named(call, "swap") && call->spelled == 2) {
        swap_objects(site, argument_at(call, 0), argument_at(call, 1));
        return nothing(call);
    }
    if (is_named(call, "make_pair")) {
        Node *pair = call->destination ? call->destination : temporary_object(site, call->type);
        make_pair(call, pair);
        return call->destination ? nothing(call) : pair;
    }
    if (is_named(call, "stoi stol stoll stoul stoull stof stod stold") && call->spelled == 1)
        return parse_number(call);
    if (is_named(call, "to_string")) {
        construct_container(site, call->destination, reading_of_arguments(call, 0));
        return nothing(call);
    }
    return is_named(call, "begin cbegin end cend data size ssize") && call->spelled == 1 ? access_range(call)
                                                                                         : NULL;
}

Node *call_free_function(const Call *call)
{
    if (is_named(call, "min max clamp") && call->spelled > 0)
        return call_extreme(call);
    if (is_named(call, "make_unique make_shared"))
        return call_smart_pointer(call);
    if (is_named(call, "getline"))
        return call_stream(call);
    Node *result = call_mathematics(call);
    result = result ? result : call_utility(call);
    return result ? result : call_algorithm(call);
}
