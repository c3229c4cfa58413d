/* Classes: their parts, their special members, and where their bases lie. */
#include "frontend/cxx/library/library.h"

#include <limits.h>
#include <string.h>

enum { MAX_PATTERN_DEPTH = 32 };

void adjust_type(Reader *reader, Type *result, CXType type)
{
    Lowering *lowering = reader->lowering;
    if (is_reference(type) || type.kind == CXType_NullPtr) {
        *result = *pointer_to(reader, is_reference(type) ? read_type(reader, clang_getPointeeType(type))
                                                         : lowering->types.nothing);
        result->is_reference = is_reference(type);
        result->is_restrict = clang_isRestrictQualifiedType(type);
    } else if (result->kind == TYPE_ARRAY) {
        const Type *innermost = result->element;
        while (innermost->kind == TYPE_ARRAY)
            innermost = innermost->element;
        if (innermost->kind == TYPE_RECORD) {
            result->is_const = false;
            result->element = read_type(reader, clang_getUnqualifiedType(clang_getArrayElementType(type)));
        }
    } else if (type.kind == CXType_Record) {
        /* A const object may have mutable members, and its constructor writes to it. */
        result->is_const = false;
        const char *name =
            tidy_name(lowering, reader_string(reader, clang_getTypeSpelling(clang_getUnqualifiedType(type))));
        result->name = arena_printf(reader->arena, "%s", strstr(name, " at ") ? result->name : name);
        g_hash_table_insert(lowering->records, (void *)result->name,
                            arena_copy(reader->arena, &type, sizeof type));
        represent_library_class(lowering, result, type);
    }
}

Special special_kind(CXCursor method)
{
    if (method.kind == CXCursor_Destructor)
        return SPECIAL_DESTRUCTOR;
    if (method.kind == CXCursor_Constructor)
        return clang_CXXConstructor_isCopyConstructor(method)      ? SPECIAL_COPY
               : clang_CXXConstructor_isMoveConstructor(method)    ? SPECIAL_MOVE
               : clang_CXXConstructor_isDefaultConstructor(method) ? SPECIAL_DEFAULT
                                                                   : SPECIAL_COUNT;
    return method.kind != CXCursor_CXXMethod                  ? SPECIAL_COUNT
           : clang_CXXMethod_isCopyAssignmentOperator(method) ? SPECIAL_COPY_ASSIGNMENT
           : clang_CXXMethod_isMoveAssignmentOperator(method) ? SPECIAL_MOVE_ASSIGNMENT
                                                              : SPECIAL_COUNT;
}

/* Of several copy constructors, only overload resolution could choose. */
CXCursor special_member(const Class *class, Special special)
{
    CXCursor found = clang_getNullCursor();
    for (unsigned i = 0; i < class->methods->len; i++) {
        CXCursor method = g_array_index(class->methods, CXCursor, i);
        if (special_kind(method) != special || clang_CXXMethod_isDeleted(method))
            continue;
        if (!clang_Cursor_isNull(found))
            return clang_getNullCursor();
        found = method;
    }
    return found;
}

static bool has_members(const GArray *children)
{
    for (unsigned i = 0; i < children->len; i++) {
        enum CXCursorKind kind = g_array_index(children, CXCursor, i).kind;
        if (kind_is_function(kind) || kind == CXCursor_FieldDecl || kind == CXCursor_CXXBaseSpecifier)
            return true;
    }
    return false;
}

/* libclang shows the members of an instantiation only in the template that it is made from. */
static CXCursor pattern_of(CXCursor declaration)
{
    g_autoptr(GArray) children = cursor_children(declaration);
    CXCursor pattern =
        has_members(children) ? clang_getNullCursor() : clang_getSpecializedCursorTemplate(declaration);
    for (; !clang_Cursor_isNull(pattern); pattern = clang_getSpecializedCursorTemplate(pattern))
        if (!clang_Cursor_isNull(clang_getCursorDefinition(pattern)))
            return clang_getCursorDefinition(pattern);
    return declaration;
}

static CXCursor base_pattern(CXCursor specifier)
{
    if (canonical_type(specifier).kind == CXType_Record)
        return pattern_of(clang_getCursorDefinition(clang_getTypeDeclaration(canonical_type(specifier))));
    g_autoptr(GArray) names = cursor_children(specifier);
    CXCursor first = names->len > 0 ? g_array_index(names, CXCursor, 0) : clang_getNullCursor();
    bool is_template =
        first.kind == CXCursor_TemplateRef && clang_getCursorReferenced(first).kind == CXCursor_ClassTemplate;
    return is_template ? clang_getCursorDefinition(clang_getCursorReferenced(first)) : clang_getNullCursor();
}

/* -1 unless each level has at most one base, and only the last adds the pointer to a virtual table. Else
 * whether there is such a pointer. */
static int survey_chain(CXCursor pattern, unsigned depth)
{
    if (!clang_isDeclaration(pattern.kind) || depth > MAX_PATTERN_DEPTH)
        return -1;
    g_autoptr(GArray) children = cursor_children(pattern);
    int inherited = -2;
    bool is_virtual = false;
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        is_virtual |= kind_is_function(child.kind) && clang_CXXMethod_isVirtual(child);
        if (child.kind == CXCursor_CXXBaseSpecifier)
            inherited = inherited != -2 || clang_isVirtualBase(child)
                            ? -1
                            : survey_chain(base_pattern(child), depth + 1);
    }
    return inherited == -2 ? is_virtual : inherited == 0 && is_virtual ? -1 : inherited;
}

static void read_member(Lowering *lowering, Class *class, CXCursor child, bool is_pattern)
{
    class->is_final |= child.kind == CXCursor_CXXFinalAttr;
    if (child.kind == CXCursor_CXXBaseSpecifier) {
        const Class *base =
            clang_isVirtualBase(child) ? NULL : class_declared(lowering, canonical_type(child));
        class->has_unseen_base |= !base || base->has_unseen_base;
        class->is_polymorphic |= base && base->is_polymorphic;
        if (base)
            g_array_append_vals(class->subobjects, &(Subobject){clang_getNullCursor(), base->type, NULL}, 1);
    }
    bool is_template =
        child.kind == CXCursor_FunctionTemplate && clang_getTemplateCursorKind(child) == CXCursor_Constructor;
    class->starts_blank &= !is_template;
    if (!kind_is_function(child.kind))
        return;
    class->is_polymorphic |= clang_CXXMethod_isVirtual(child);
    if (special_kind(child) != SPECIAL_COUNT && !clang_CXXMethod_isDefaulted(child) &&
        !clang_CXXMethod_isDeleted(child))
        class->is_provided[special_kind(child)] = true;
    if (!is_pattern)
        g_array_append_val(class->methods, child);
}

static enum CXVisitorResult collect_field(CXCursor member, CXClientData subobjects)
{
    g_array_append_vals(subobjects, &(Subobject){.member = member}, 1);
    return CXVisit_Continue;
}

static CXType clang_type(const Class *class)
{
    return canonical_type(class->declaration);
}

static bool is_empty(const Class *class)
{
    return class->type->size == 1 && !class->library && class->subobjects->len == 0;
}

/* Later parts may lie in the padding at the end of a base. */
static bool ends_in_padding(const Class *class)
{
    const Subobject *last = class->subobjects->len > 0
                                ? &g_array_index(class->subobjects, Subobject, class->subobjects->len - 1)
                                : NULL;
    if (!last)
        return class->library || !class->is_polymorphic;
    return !last->field || clang_Cursor_isNull(last->member) ||
           last->field->offset + last->field->size != class->type->size;
}

/* Itanium C++ ABI, 2.4: the first polymorphic base comes first, and then the others in their order. */
static void place_bases(Lowering *lowering, Class *class)
{
    const Subobject *primary = NULL;
    for (unsigned i = 0; i < class->subobjects->len && !primary; i++)
        if (class_of(lowering, g_array_index(class->subobjects, Subobject, i).type)->is_polymorphic)
            primary = &g_array_index(class->subobjects, Subobject, i);
    int64_t next = primary ? primary->type->size : class->is_polymorphic ? lowering->types.address->size : 0;
    bool is_known =
        !class->has_unseen_base && !(primary && ends_in_padding(class_of(lowering, primary->type)));
    for (unsigned i = 0; i < class->subobjects->len; i++) {
        Subobject *part = &g_array_index(class->subobjects, Subobject, i);
        const Class *base = class_of(lowering, part->type);
        int64_t alignment = MAX(clang_Type_getAlignOf(clang_type(base)), 1), offset = 0;
        if (part != primary && !is_empty(base)) {
            offset = is_known ? (next + alignment - 1) / alignment * alignment : -1;
            next = offset + base->type->size;
            is_known &= !ends_in_padding(base);
        }
        Field field = {.name = base->type->name,
                       .record = class->type->name,
                       .offset = offset,
                       .size = base->type->size,
                       .is_hidden = true};
        part->field = offset < 0 ? NULL : arena_copy(lowering->arena, &field, sizeof field);
        class->has_unseen_base |= offset < 0;
    }
}

static bool has_default_value(CXCursor member)
{
    return !clang_Cursor_isNull(member) && !clang_Cursor_isNull(default_member_value(member));
}

CXCursor default_member_value(CXCursor member)
{
    g_autoptr(GArray) code = cursor_code(member);
    CXCursor last = code->len > clang_Cursor_isBitField(member) ? g_array_index(code, CXCursor, code->len - 1)
                                                                : clang_getNullCursor();
    return clang_equalLocations(clang_getRangeEnd(clang_getCursorExtent(last)),
                                clang_getRangeEnd(clang_getCursorExtent(member)))
               ? last
               : clang_getNullCursor();
}

static void read_declared_members(Lowering *lowering, Class *class)
{
    CXCursor pattern = pattern_of(class->declaration);
    bool is_pattern = !clang_equalCursors(pattern, class->declaration);
    g_autoptr(GArray) children = cursor_children(pattern);
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        read_member(lowering, class, child, is_pattern);
        class->starts_blank &= child.kind != CXCursor_FieldDecl || !has_default_value(child);
    }
    const GPtrArray *instances =
        is_pattern
            ? g_hash_table_lookup(lowering->instances, clang_getCanonicalCursor(class->declaration).data[0])
            : NULL;
    for (unsigned i = 0; instances && i < instances->len; i++)
        g_array_append_vals(class->methods, instances->pdata[i], 1);
    class->has_single_bases = survey_chain(pattern, 0) >= 0;
    place_bases(lowering, class);
}

static void read_fields(Lowering *lowering, Class *class)
{
    unsigned bases = class->subobjects->len;
    clang_Type_visitFields(clang_type(class), collect_field, class->subobjects);
    for (unsigned i = bases; i < class->subobjects->len; i++) {
        Subobject *part = &g_array_index(class->subobjects, Subobject, i);
        part->type = type_of(lowering, part->member);
        part->field = read_field(lowering->reader, part->member, clang_type(class));
        if (part->field)
            part->field->record = class->type->name;
    }
}

/* [class.prop], [class.default.ctor]. The parts of a union are left to its own members. */
static void derive_properties(Lowering *lowering, Class *class)
{
    for (Special special = SPECIAL_COPY; special < SPECIAL_COUNT; special++)
        class->is_inert &= !class->is_provided[special] && !class->has_unseen_base;
    class->is_plain = class->is_inert && !class->is_polymorphic;
    class->starts_blank &=
        !class->is_provided[SPECIAL_DEFAULT] && !class->is_polymorphic && !class->has_unseen_base;
    for (unsigned i = 0; i < class->subobjects->len && !class->type->is_union; i++) {
        const Class *part = class_of(lowering, g_array_index(class->subobjects, Subobject, i).type);
        class->is_plain &= !part || part->is_plain;
        class->is_inert &= !part || part->is_inert;
        class->starts_blank &= !part || part->starts_blank;
    }
}

static GArray *arena_array(Lowering *lowering, unsigned size)
{
    GArray *array = g_array_new(FALSE, FALSE, size);
    g_ptr_array_add(lowering->arrays, array);
    return array;
}

Class *class_declared(Lowering *lowering, CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind != CXType_Record)
        return NULL;
    CXCursor declaration = clang_getTypeDeclaration(type);
    void *key = (void *)clang_getCanonicalCursor(declaration).data[0];
    Class *class = g_hash_table_lookup(lowering->classes, key);
    if (class)
        return class;
    Type *own = read_type(lowering->reader, clang_getUnqualifiedType(type));
    class = ARENA_NEW(lowering->arena, Class, 1);
    *class = (Class){.declaration = declaration,
                     .type = own,
                     .subobjects = arena_array(lowering, sizeof(Subobject)),
                     .methods = arena_array(lowering, sizeof(CXCursor)),
                     .is_plain = true,
                     .is_inert = true,
                     .starts_blank = true,
                     .is_open = true,
                     .is_closure = g_str_has_prefix(cursor_name(lowering, declaration), "(lambda")};
    g_hash_table_insert(lowering->classes, key, class);
    if (is_systems_own(lowering, declaration))
        classify_library_class(lowering, class);
    if (!class->library || class->library == STD_PAIR) {
        if (!class->library)
            read_declared_members(lowering, class);
        read_fields(lowering, class);
        derive_properties(lowering, class);
    }
    class->is_open = false;
    return class;
}

Class *class_of(Lowering *lowering, const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    const CXType *record = type->name ? g_hash_table_lookup(lowering->records, type->name) : NULL;
    return record ? class_declared(lowering, *record) : NULL;
}

bool is_plain(Lowering *lowering, const Type *type)
{
    const Class *class = class_of(lowering, type);
    return !class || class->is_plain;
}

bool is_inert(Lowering *lowering, const Type *type)
{
    const Class *class = class_of(lowering, type);
    return !class || (class->is_inert && !class->is_open);
}

static Node *lost_part(Site *site, Node *object, Type *type)
{
    Node *address =
        opaque(site, arena_printf(site->lowering->arena, "the layout of `%s`", object->type->name),
               NODES(address_of(site, object)));
    address->type = pointer_type(site->lowering, type);
    return pointee(site, address);
}

Node *subobject(Site *site, Node *object, const Subobject *part)
{
    return part->field ? member_at(site, object, part->field, part->type)
                       : lost_part(site, object, part->type);
}

/* The library's classes are each modelled as one whole. */
int64_t base_offset(Lowering *lowering, const Class *derived, const Class *base)
{
    if (derived == base || (derived->library > STD_UNKNOWN && is_systems_own(lowering, base->declaration)))
        return 0;
    int64_t found = -1;
    for (unsigned i = 0; i < derived->subobjects->len; i++) {
        const Subobject *part = &g_array_index(derived->subobjects, Subobject, i);
        int64_t inner = clang_Cursor_isNull(part->member) && part->field
                            ? base_offset(lowering, class_of(lowering, part->type), base)
                            : -1;
        if (inner >= 0 && found >= 0)
            return -1;
        found = inner >= 0 ? part->field->offset + inner : found;
    }
    return found < 0 && derived->has_unseen_base && derived->has_single_bases ? 0 : found;
}

Node *as_base(Site *site, Node *object, const Class *base)
{
    const Class *derived = class_of(site->lowering, object->type);
    if (!derived || derived == base)
        return object;
    int64_t offset = base_offset(site->lowering, derived, base);
    if (offset == 0 && derived->library)
        return object;
    return offset < 0 ? lost_part(site, object, base->type)
                      : hidden_member(site, object, base->type->name, base->type, offset);
}
