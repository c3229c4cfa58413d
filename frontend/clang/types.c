/* Types and record members. */
#include "frontend/clang/reader.h"

#include <limits.h>
#include <string.h>

bool kind_is_array(enum CXTypeKind kind)
{
    return kind == CXType_ConstantArray || kind == CXType_IncompleteArray || kind == CXType_VariableArray;
}

static TypeKind kind_of(CXType type)
{
    if (kind_is_array(type.kind))
        return TYPE_ARRAY;
    switch (type.kind) {
    case CXType_Void:
        return TYPE_VOID;
    case CXType_Bool:
        return TYPE_BOOL;
    case CXType_Int128:
    case CXType_UInt128:
        return TYPE_OTHER;
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
        return TYPE_FLOAT;
    case CXType_Pointer:
        return TYPE_POINTER;
    case CXType_Record:
        return TYPE_RECORD;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return TYPE_FUNCTION;
    default:
        return type.kind >= CXType_Char_U && type.kind <= CXType_LongLong ? TYPE_INTEGER : TYPE_OTHER;
    }
}

/* Clang spells a type without a tag with its file name, which must not reach the tokens. */
static const char *name_of(Reader *reader, CXType type, const Type *result)
{
    const char *name = reader_string(reader, clang_getTypeSpelling(clang_getUnqualifiedType(type)));
    if (result->kind == TYPE_FUNCTION)
        return "void";
    if (!strchr(name, '('))
        return name;
    return result->kind != TYPE_RECORD ? "int" : result->is_union ? "union" : "struct";
}

/* An array's qualifiers are those of its elements (C11 6.7.3p9). */
static Type *qualified_like(Reader *reader, Type *element, const Type *array)
{
    if (!array->is_const && !array->is_volatile)
        return element;
    Type *copy = arena_copy(reader->arena, element, sizeof *element);
    copy->is_const |= array->is_const;
    copy->is_volatile |= array->is_volatile;
    if (copy->kind == TYPE_ARRAY)
        copy->element = qualified_like(reader, copy->element, array);
    return copy;
}

/* This does not follow pointers, which would read every type that a header declares. */
static bool holds_volatile(CXType type);

static enum CXVisitorResult find_volatile(CXCursor member, CXClientData is_found)
{
    *(bool *)is_found = holds_volatile(clang_getCanonicalType(clang_getCursorType(member)));
    return *(bool *)is_found ? CXVisit_Break : CXVisit_Continue;
}

static bool holds_volatile(CXType type)
{
    bool is_found = clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic;
    if (!is_found && type.kind == CXType_Record)
        clang_Type_visitFields(type, find_volatile, &is_found);
    return is_found || (kind_is_array(type.kind) && holds_volatile(clang_getArrayElementType(type)));
}

static bool holds_const(CXType type);

static enum CXVisitorResult find_const(CXCursor member, CXClientData is_found)
{
    *(bool *)is_found = holds_const(clang_getCanonicalType(clang_getCursorType(member)));
    return *(bool *)is_found ? CXVisit_Break : CXVisit_Continue;
}

static bool holds_const(CXType type)
{
    bool is_found = clang_isConstQualifiedType(type);
    if (!is_found && type.kind == CXType_Record)
        clang_Type_visitFields(type, find_const, &is_found);
    return is_found || (kind_is_array(type.kind) && holds_const(clang_getArrayElementType(type)));
}

static void fill_type(Reader *reader, Type *result, CXType type)
{
    result->is_const = clang_isConstQualifiedType(type);
    result->is_restrict = clang_isRestrictQualifiedType(type);
    result->is_volatile = clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic;
    if (type.kind == CXType_Atomic)
        type = clang_getCanonicalType(clang_Type_getValueType(type));
    result->is_enum = type.kind == CXType_Enum;
    if (result->is_enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    result->kind = kind_of(type);
    result->has_volatile_part =
        (result->kind == TYPE_RECORD || result->kind == TYPE_ARRAY) && holds_volatile(type);
    result->has_const_part = (result->kind == TYPE_RECORD || result->kind == TYPE_ARRAY) && holds_const(type);
    /* Asking for the size of a placeholder, such as the type of a builtin's name, crashes libclang. */
    bool is_placeholder = type.kind == CXType_Invalid || type.kind == CXType_Unexposed ||
                          type.kind == CXType_Overload || type.kind == CXType_Dependent;
    result->size = is_placeholder ? -1 : MAX(clang_Type_getSizeOf(type), -1);
    result->unmodelled = !is_placeholder && clang_getAddressSpace(type) != 0 ? "address_space" : NULL;
    result->count = type.kind == CXType_ConstantArray ? clang_getArraySize(type) : -1;
    result->is_signed = type.kind >= CXType_Char_S && type.kind <= CXType_LongLong;
    result->is_union =
        type.kind == CXType_Record && clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
    if (result->kind == TYPE_POINTER)
        result->element = read_type(reader, clang_getPointeeType(type));
    else if (result->kind == TYPE_ARRAY)
        result->element = qualified_like(reader, read_type(reader, clang_getArrayElementType(type)), result);
    else
        result->name = name_of(reader, type, result);
}

Type *read_type(Reader *reader, CXType type)
{
    type = clang_getCanonicalType(type);
    Type *result = g_hash_table_lookup(reader->types, type.data[0]);
    if (!result) {
        result = ARENA_NEW(reader->arena, Type, 1);
        g_hash_table_insert(reader->types, type.data[0], result);
        fill_type(reader, result, type);
        if (reader->dialect)
            reader->dialect->adjust_type(reader, result, type);
    }
    return result;
}

Type *pointer_to(Reader *reader, Type *element)
{
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(reader->unit);
    Type *pointer = ARENA_NEW(reader->arena, Type, 1);
    pointer->kind = TYPE_POINTER;
    pointer->size = clang_TargetInfo_getPointerWidth(target) / CHAR_BIT;
    pointer->count = -1;
    pointer->element = element;
    clang_TargetInfo_dispose(target);
    return pointer;
}

Type *decayed_type(Reader *reader, Type *type)
{
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_FUNCTION)
        return type;
    return pointer_to(reader, type->kind == TYPE_ARRAY ? type->element : type);
}

bool type_varies(const Type *type)
{
    return type->element && ((type->kind == TYPE_ARRAY && type->count < 0) || type_varies(type->element));
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    g_array_append_val((GArray *)fields, field);
    return CXVisit_Continue;
}

static bool has_bits(const GArray *fields, unsigned at)
{
    return at < fields->len && clang_getFieldDeclBitWidth(g_array_index(fields, CXCursor, at)) > 0;
}

/* Adjacent bit-fields of non-zero width are one memory location (C11 3.14). */
static void widen_to_location(Field *field, const GArray *fields, unsigned at, int64_t shift)
{
    unsigned first = at, last = at;
    while (!field->in_union && first > 0 && has_bits(fields, first - 1))
        first--;
    while (!field->in_union && has_bits(fields, last + 1))
        last++;
    CXCursor final = g_array_index(fields, CXCursor, last);
    int64_t begin = shift + clang_Cursor_getOffsetOfField(g_array_index(fields, CXCursor, first));
    int64_t end = shift + clang_Cursor_getOffsetOfField(final) + clang_getFieldDeclBitWidth(final);
    field->offset = begin / CHAR_BIT;
    field->size = (end + CHAR_BIT - 1) / CHAR_BIT - field->offset;
}

/* Clang spells a record without a tag by its typedef, if it has one, and else by its place. */
static const char *record_name(Reader *reader, CXCursor record)
{
    for (; record.kind == CXCursor_StructDecl || record.kind == CXCursor_UnionDecl ||
           record.kind == CXCursor_ClassDecl;
         record = clang_getCursorSemanticParent(record)) {
        const char *name = reader_string(reader, clang_getTypeSpelling(clang_getCursorType(record)));
        if (!strchr(name, '('))
            return name;
    }
    return "";
}

/* libclang skips the anonymous records between `record` and the member, so the offset is asked by name. */
Field *read_field(Reader *reader, CXCursor declaration, CXType record)
{
    CXCursor owner = clang_getCursorSemanticParent(declaration);
    bool is_direct = !clang_Cursor_isAnonymousRecordDecl(owner);
    Field *field = is_direct ? g_hash_table_lookup(reader->declarations, declaration.data[0]) : NULL;
    if (field)
        return field;
    field = ARENA_NEW(reader->arena, Field, 1);
    field->name = reader_string(reader, clang_getCursorSpelling(declaration));
    field->record = record_name(reader, owner);
    int64_t own = clang_Cursor_getOffsetOfField(declaration);
    int64_t bits = is_direct ? own : clang_Type_getOffsetOf(record, field->name);
    if (bits < 0 || own < 0)
        return NULL;
    field->offset = bits / CHAR_BIT;
    field->size = read_type(reader, clang_getCursorType(declaration))->size;
    field->is_bit_field = clang_Cursor_isBitField(declaration);
    field->in_union = owner.kind == CXCursor_UnionDecl;
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_Type_visitFields(clang_getCursorType(owner), collect_field, fields);
    for (unsigned i = 0; i < fields->len; i++) {
        if (!clang_equalCursors(g_array_index(fields, CXCursor, i), declaration))
            continue;
        field->is_last = field->in_union || i + 1 == fields->len;
        if (field->is_bit_field)
            widen_to_location(field, fields, i, bits - own);
    }
    field->in_union |= !is_direct; /* one of the skipped records may be a union */
    g_hash_table_insert(reader->declarations, (void *)declaration.data[0], field);
    return field;
}
