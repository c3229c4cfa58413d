/* Which of the library's classes are understood, and which model a call goes to. The names of inner classes
 * are those of libstdc++ and libc++. */
#include "frontend/cxx/library/library.h"

static const struct {
    const char *names;
    Model *call;
} classes[STD_COUNT] = {
    [STD_VECTOR] = {"vector", call_container},
    [STD_BITS] = {"", call_container},
    [STD_STRING] = {"basic_string", call_container},
    [STD_NODES] =
        {"map multimap set multiset unordered_map unordered_multimap unordered_set unordered_multiset list",
         call_container},
    [STD_ARRAY] = {"array", call_container},
    [STD_VIEW] = {"span basic_string_view initializer_list", call_container},
    [STD_ITERATOR] = {"__normal_iterator __wrap_iter", call_iterator},
    [STD_NODE_ITERATOR] = {"_Rb_tree_iterator _Rb_tree_const_iterator _List_iterator _List_const_iterator "
                           "_Node_iterator _Node_const_iterator _Node_iterator_base",
                           call_iterator},
    [STD_BIT_REFERENCE] = {"_Bit_reference", call_iterator},
    [STD_COMPLEX] = {"complex", call_complex},
    [STD_PAIR] = {"pair", call_pair},
    [STD_TIME] = {"duration time_point system_clock steady_clock", call_time},
    [STD_UNIQUE_POINTER] = {"unique_ptr", call_smart_pointer},
    [STD_SHARED_POINTER] = {"shared_ptr __shared_ptr __shared_ptr_access", call_smart_pointer},
    [STD_ATOMIC] = {"atomic __atomic_base __atomic_float", call_atomic},
    [STD_MUTEX] = {"mutex recursive_mutex", call_mutex},
    [STD_GUARD] = {"lock_guard unique_lock scoped_lock", call_mutex},
    [STD_STREAM] = {"ios_base basic_ios basic_ostream basic_istream basic_iostream basic_ofstream "
                    "basic_ifstream basic_fstream basic_ostringstream basic_istringstream basic_stringstream",
                    call_stream},
    [STD_MANIPULATOR] = {"_Setw _Setprecision _Setfill _Setbase _Setiosflags _Resetiosflags", NULL},
    [STD_ENGINE] = {"mersenne_twister_engine linear_congruential_engine subtract_with_carry_engine "
                    "discard_block_engine shuffle_order_engine random_device",
                    call_random},
    [STD_DISTRIBUTION] =
        {"uniform_int_distribution uniform_real_distribution bernoulli_distribution exponential_distribution "
         "geometric_distribution cauchy_distribution weibull_distribution",
         call_random},
    [STD_CACHING_DISTRIBUTION] = {"normal_distribution lognormal_distribution gamma_distribution "
                                  "chi_squared_distribution student_t_distribution",
                                  call_random},
};

static CXType template_argument(CXType type, int at)
{
    at += at < 0 ? clang_Type_getNumTemplateArguments(type) : 0;
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, (unsigned)MAX(at, 0)));
}

/* That includes the program's specialisation of a library's template, as of `std::hash`. */
static bool is_users(Lowering *lowering, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    return type.kind == CXType_Record &&
           !(is_in_std(lowering, declaration) && is_systems_own(lowering, declaration));
}

/* Whether the library compares it without the user's operators. */
static bool is_plain_key(Lowering *lowering, CXType type)
{
    const char *name = type.kind == CXType_Record && !is_users(lowering, type)
                           ? cursor_name(lowering, clang_getTypeDeclaration(type))
                           : "";
    if (g_str_equal(name, "pair"))
        return is_plain_key(lowering, template_argument(type, 0)) &&
               is_plain_key(lowering, template_argument(type, 1));
    return type.kind != CXType_Record || g_str_equal(name, "basic_string");
}

static bool has_plain_order(Lowering *lowering, CXType type, const char *name)
{
    for (int i = g_str_has_suffix(name, "map") ? 2 : 1; i < clang_Type_getNumTemplateArguments(type); i++)
        if (is_users(lowering, template_argument(type, i)) ||
            template_argument(type, i).kind != CXType_Record)
            return false;
    return g_str_equal(name, "list") || is_plain_key(lowering, template_argument(type, 0));
}

/* The name alone does not say it for all. */
static bool fits_model(Lowering *lowering, LibraryClass library, CXType type, const char *name)
{
    CXType first = template_argument(type, 0);
    int64_t size = clang_Type_getSizeOf(type), word = lowering->types.address->size;
    switch (library) {
    case STD_NODES:
        return has_plain_order(lowering, type, name);
    case STD_VIEW:
        return size == 2 * word;
    case STD_ITERATOR:
        return first.kind == CXType_Pointer;
    case STD_COMPLEX:
        return first.kind >= CXType_Float && first.kind <= CXType_LongDouble;
    case STD_UNIQUE_POINTER:
        return size == word && !is_users(lowering, template_argument(type, 1));
    case STD_ATOMIC:
        return first.kind != CXType_Record;
    case STD_GUARD:
        return size <= 2 * word;
    default:
        return true;
    }
}

static LibraryClass library_class(Lowering *lowering, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    const char *name = is_in_std(lowering, declaration) && is_systems_own(lowering, declaration)
                           ? cursor_name(lowering, declaration)
                           : "";
    for (LibraryClass library = STD_VECTOR; library < STD_COUNT; library++)
        if (is_among(name, classes[library].names) && fits_model(lowering, library, type, name))
            return library == STD_VECTOR && template_argument(type, 0).kind == CXType_Bool ? STD_BITS
                                                                                           : library;
    return STD_UNKNOWN;
}

static Type *element_of(Lowering *lowering, LibraryClass library, CXType type)
{
    CXType first =
        library == STD_NODES ? template_argument(template_argument(type, -1), 0) : template_argument(type, 0);
    if (library == STD_BITS || library == STD_BIT_REFERENCE)
        return lowering->types.size;
    if (library == STD_ITERATOR || first.kind == CXType_IncompleteArray)
        first = library == STD_ITERATOR ? clang_getPointeeType(first) : clang_getArrayElementType(first);
    return first.kind == CXType_Invalid ? NULL : read_type(lowering->reader, first);
}

/* An iterator is a pointer, and a complex number is C's ([complex.numbers]). */
void represent_library_class(Lowering *lowering, Type *result, CXType type)
{
    LibraryClass library = library_class(lowering, type);
    if (library >= STD_ITERATOR && library <= STD_BIT_REFERENCE)
        *result = *pointer_type(lowering, element_of(lowering, library, type));
    else if (library == STD_COMPLEX)
        result->kind = TYPE_OTHER;
    if (library != STD_UNKNOWN && library != STD_ARRAY && library != STD_PAIR)
        result->has_const_part = result->has_volatile_part = false;
}

void classify_library_class(Lowering *lowering, Class *class)
{
    CXType type = canonical_type(class->declaration);
    LibraryClass library = library_class(lowering, type);
    bool is_data = library == STD_UNKNOWN && (clang_isPODType(type) || class->type->size < 0);
    class->library = is_data ? STD_NONE : library;
    if (is_data)
        return;
    class->element = library == STD_UNKNOWN ? NULL : element_of(lowering, library, type);
    bool holds_elements =
        library <= STD_ARRAY || library == STD_UNIQUE_POINTER || library == STD_SHARED_POINTER;
    const Class *element = library == STD_ARRAY ? class_of(lowering, class->element) : NULL;
    class->has_own_allocator =
        library > STD_UNKNOWN && library <= STD_NODES && is_users(lowering, template_argument(type, -1));
    class->is_plain = library == STD_ARRAY ? !element || element->is_plain
                                           : !holds_elements && library != STD_GUARD && library != STD_STREAM;
    class->is_inert = library != STD_UNKNOWN && library != STD_GUARD && library != STD_STREAM &&
                      !class->has_own_allocator && (!holds_elements || is_inert(lowering, class->element));
    class->starts_blank =
        library == STD_ARRAY ? !element || element->starts_blank : library == STD_MANIPULATOR;
}

LibraryClass library_of(Lowering *lowering, const Type *type)
{
    const Class *class = type->kind == TYPE_ARRAY ? NULL : class_of(lowering, type);
    return class ? class->library : STD_NONE;
}

Node *nothing(const Call *call)
{
    Site site = site_beside(call->site);
    return site_value(&site, NULL);
}

bool is_named(const Call *call, const char *names)
{
    return call->callee.kind != CXCursor_Constructor && is_among(call->name, names);
}

bool is_moved(const Call *call, unsigned at)
{
    return clang_getCanonicalType(clang_getArgType(canonical_type(call->callee), at)).kind ==
           CXType_RValueReference;
}

Type *argument_type(const Call *call, unsigned at)
{
    return type_of(call->site->lowering, g_array_index(call->arguments, CXCursor, at));
}

Node *library_step(const Call *call, const char *symbol, Type *result, Node *const *arguments, unsigned count)
{
    return intrinsic(call->site, symbol, qualified_name(call->site->lowering, call->callee), result,
                     arguments, count);
}

bool is_readable(Lowering *lowering, const Type *type)
{
    const Class *class = class_of(lowering, type);
    if (!class || class->is_plain)
        return type->kind != TYPE_FUNCTION && !(class && class->is_closure) &&
               !(type->element && type->element->kind == TYPE_FUNCTION);
    if (class->library == STD_PAIR && type->kind != TYPE_ARRAY)
        return class->subobjects->len == 2 &&
               is_readable(lowering, g_array_index(class->subobjects, Subobject, 0).type) &&
               is_readable(lowering, g_array_index(class->subobjects, Subobject, 1).type);
    return class->library > STD_UNKNOWN && class->library <= STD_NODES && type->kind != TYPE_ARRAY &&
           is_plain(lowering, class->element);
}

bool has_readable_arguments(const Call *call)
{
    for (unsigned i = 0; i < call->spelled; i++)
        if (!is_readable(call->site->lowering, argument_type(call, i)))
            return false;
    return true;
}

Node *reading_of(Site *site, Node *value)
{
    Lowering *lowering = site->lowering;
    Type *size = lowering->types.size;
    const Class *class = value->type->kind == TYPE_ARRAY ? NULL : class_of(lowering, value->type);
    if (value->type->element && value->type->element->kind == TYPE_INTEGER && value->type->element->size == 1)
        return intrinsic(site, "strlen", NULL, size, NODES(value));
    if (!class || (class->is_plain && class->library != STD_VIEW))
        return value;
    Node *object = stable_object(site, value);
    if (class->library == STD_PAIR) {
        Node *first = reading_of(
            site, subobject(site, again(site, object), &g_array_index(class->subobjects, Subobject, 0)));
        Node *second =
            reading_of(site, subobject(site, object, &g_array_index(class->subobjects, Subobject, 1)));
        return intrinsic(site, "__cxx_value", class->type->name, size, NODES(first, second));
    }
    Node *count = size_of_container(site, again(site, object));
    return intrinsic(site, is_contiguous(class) ? "__cxx_read" : "__cxx_inspect", class->type->name, size,
                     NODES(contents_of(site, object), bytes_of(site, count, class->element)));
}

/* An iterator is read from there on, unless it ends a range that the one before it begins. */
Node *reading_of_arguments(const Call *call, unsigned first)
{
    Lowering *lowering = call->site->lowering;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (unsigned i = first; i < call->spelled; i++) {
        Node *value = argument_at(call, i);
        if (is_moved(call, i) && !is_plain(lowering, value->type)) {
            value = stable_object(call->site, value);
            leave_moved(call->site, again(call->site, value));
        }
        bool is_range = value->type->element && i + 1 < call->spelled &&
                        (argument_type(call, i + 1)->element || value->type->element->size == 1);
        g_ptr_array_add(values, is_range ? library_step(call, "__cxx_inspect", lowering->types.size,
                                                        NODES(value, argument_at(call, i + 1)))
                                         : reading_of(call->site, value));
        i += is_range;
    }
    return library_step(call, "__cxx_value", lowering->types.size, (Node **)values->pdata, values->len);
}

/* An operator that is no member goes to the model of its first operand that has one. */
static Model *model_of_operands(const Call *call)
{
    for (unsigned i = 0; i < call->spelled && g_str_has_prefix(call->name, "operator"); i++) {
        const Class *class =
            class_declared(call->site->lowering, canonical_type(g_array_index(call->arguments, CXCursor, i)));
        if (class && class->library)
            return classes[class->library].call;
    }
    return NULL;
}

Node *call_library(const Call *call)
{
    Lowering *lowering = call->site->lowering;
    if (!is_in_std(lowering, call->callee) || may_call_back(call))
        return NULL;
    bool is_limit = call->owner && call->arguments->len == 0 &&
                    g_str_equal(cursor_name(lowering, call->owner->declaration), "numeric_limits");
    if (is_limit)
        return lower_constant(lowering, call->cursor);
    LibraryClass library = !call->owner ? STD_NONE
                           : call->owner->library
                               ? call->owner->library
                               : library_class(lowering, canonical_type(call->owner->declaration));
    Model *model = call->owner ? classes[library].call : model_of_operands(call);
    return model ? model(call) : call->owner ? NULL : call_free_function(call);
}
