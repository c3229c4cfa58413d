/* Initialiser lists: which part of the object each item sets (C11 6.7.9p17-20). libclang shows a list only as
 * it is written. */
#include "frontend/clang/reader.h"

#include <limits.h>
#include <string.h>

/* An aggregate, and the member or element of it that comes next. */
typedef struct {
    CXType type;
    GArray *members; /* CXCursor; NULL for an array */
    int64_t offset, next;
    Field *field; /* the innermost member that it is or lies in */
} Level;

typedef struct {
    Reader *reader;
    GArray *levels; /* Level, the list's own object first */
} Walk;

static bool is_aggregate(CXType type)
{
    return type.kind == CXType_Record || kind_is_array(type.kind);
}

/* Unnamed bit-fields take no item (p9). */
static enum CXVisitorResult collect_member(CXCursor member, CXClientData members)
{
    CXString name = clang_getCursorSpelling(member);
    if (!clang_Cursor_isBitField(member) || clang_getCString(name)[0])
        g_array_append_val((GArray *)members, member);
    clang_disposeString(name);
    return CXVisit_Continue;
}

static void clear_level(void *level)
{
    g_clear_pointer(&((Level *)level)->members, g_array_unref);
}

static Level *innermost(const Walk *walk)
{
    return &g_array_index(walk->levels, Level, walk->levels->len - 1);
}

static void enter(Walk *walk, Level level)
{
    if (level.type.kind == CXType_Record) {
        level.members = g_array_new(FALSE, FALSE, sizeof(CXCursor));
        clang_Type_visitFields(level.type, collect_member, level.members);
    }
    g_array_append_val(walk->levels, level);
}

static bool is_full(const Level *level)
{
    return level->members
               ? level->next >= level->members->len
               : level->type.kind == CXType_ConstantArray && level->next >= clang_getArraySize(level->type);
}

/* Gives the next part of the innermost aggregate, and moves past it. */
static bool take_part(Walk *walk, Level *part)
{
    Level *level = innermost(walk);
    if (is_full(level))
        return false;
    if (!level->members) {
        CXType element = clang_getCanonicalType(clang_getArrayElementType(level->type));
        int64_t size = read_type(walk->reader, element)->size;
        *part = (Level){element, NULL, level->offset + level->next++ * size, 0, level->field};
        return size >= 0;
    }
    CXCursor member = g_array_index(level->members, CXCursor, level->next);
    int64_t bits = clang_Cursor_getOffsetOfField(member);
    CXType owner = level->type;
    for (const Level *outer = level;
         outer > (Level *)(void *)walk->levels->data &&
         clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(outer->type));)
        owner = (--outer)->type;
    *part = (Level){clang_getCanonicalType(clang_getCursorType(member)), NULL,
                    level->offset + bits / CHAR_BIT, 0, read_field(walk->reader, member, owner)};
    level->next = read_type(walk->reader, level->type)->is_union ? level->members->len : level->next + 1;
    return bits >= 0;
}

/* Turns to the member, also through the anonymous records that hold it. */
static bool seek_member(Walk *walk, CXCursor wanted)
{
    Level *level = innermost(walk), part;
    for (unsigned i = 0; level->members && i < level->members->len; i++) {
        CXCursor member = g_array_index(level->members, CXCursor, i);
        CXCursor record = clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(member)));
        level->next = i;
        if (clang_equalCursors(member, wanted))
            return true;
        for (CXCursor owner = clang_getCursorSemanticParent(wanted);
             clang_Cursor_isAnonymousRecordDecl(owner); owner = clang_getCursorSemanticParent(owner)) {
            if (clang_equalCursors(owner, record) && take_part(walk, &part)) {
                enter(walk, part);
                return seek_member(walk, wanted);
            }
        }
    }
    return false;
}

static bool seek_element(Walk *walk, CXCursor index)
{
    CXEvalResult result = innermost(walk)->members ? NULL : clang_Cursor_Evaluate(index);
    bool is_known = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_known)
        innermost(walk)->next = clang_EvalResult_getAsLongLong(result);
    if (result)
        clang_EvalResult_dispose(result);
    return is_known && innermost(walk)->next >= 0 && innermost(walk)->next <= G_MAXINT32;
}

/* GNU's `[first ... last]` shows as two subscripts. Only the text between them tells it from `[i][j]`. */
static bool is_subscript_pair(const Walk *walk, CXCursor first, CXCursor second)
{
    Place from = reader_place(walk->reader, clang_getRangeEnd(clang_getCursorExtent(first))),
          to = reader_place(walk->reader, clang_getRangeStart(clang_getCursorExtent(second)));
    if (!from.file || from.file != to.file || from.offset >= to.offset)
        return false;
    g_autofree char *between = g_strndup(from.file->text + from.offset, to.offset - from.offset);
    return strspn(between, "][ \t") == strlen(between);
}

static bool follow_designators(Walk *walk, CXCursor item)
{
    g_autoptr(GArray) parts = cursor_children(item);
    g_array_set_size(walk->levels, 1);
    for (unsigned i = 0; i + 1 < parts->len; i++) {
        CXCursor designator = g_array_index(parts, CXCursor, i);
        bool is_member = designator.kind == CXCursor_MemberRef;
        Level part;
        if (i > 0) {
            CXCursor before = g_array_index(parts, CXCursor, i - 1);
            if (!is_member && before.kind != CXCursor_MemberRef &&
                !is_subscript_pair(walk, before, designator))
                return false;
            if (!take_part(walk, &part) || !is_aggregate(part.type))
                return false;
            enter(walk, part);
        }
        if (!(is_member ? seek_member(walk, clang_getCursorReferenced(designator))
                        : seek_element(walk, designator)))
            return false;
    }
    return parts->len > 1;
}

/* Otherwise the braces around the part were left out, and the value is that of its beginning (p20). */
static bool fills_whole(const Walk *walk, const Node *value, CXType type)
{
    const Type *part = read_type(walk->reader, type);
    if (!is_aggregate(type) || value->kind == NODE_LIST)
        return true;
    if (part->kind == TYPE_ARRAY)
        return node_unwrapped(value)->kind == NODE_STRING && part->element->kind == TYPE_INTEGER;
    return value->type->kind == TYPE_RECORD && value->type->size == part->size &&
           g_str_equal(value->type->name, part->name);
}

static bool place_item(Walk *walk, Node *item, CXCursor cursor)
{
    const Node *value = item_value(item);
    if (!value->type || (value != item && !follow_designators(walk, cursor)))
        return false;
    while (walk->levels->len > 1 && is_full(innermost(walk)))
        g_array_set_size(walk->levels, walk->levels->len - 1);
    for (Level part; take_part(walk, &part); enter(walk, part)) {
        if (fills_whole(walk, value, part.type)) {
            item->initialised = part.field;
            item->part = read_type(walk->reader, part.type);
            item->offset = part.offset;
            return true;
        }
    }
    return false;
}

Node *read_list(Reader *reader, CXCursor cursor)
{
    Node *node = read_parts(reader, NODE_LIST, cursor);
    g_autoptr(GArray) code = cursor_code(cursor);
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    g_array_set_clear_func(levels, clear_level);
    Walk walk = {reader, levels};
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    bool is_in_step = is_aggregate(type);
    enter(&walk, (Level){.type = type});
    for (unsigned i = 0; i < node->count; i++) {
        Node *item = node->children[i];
        bool is_designated = item->kind == NODE_OPAQUE && item->type && item->type->kind == TYPE_VOID;
        if (is_designated) {
            item->kind = NODE_LIST;
            item->is_implicit = node->is_implicit = true;
        }
        if (is_in_step || (is_designated && is_aggregate(type)))
            is_in_step = place_item(&walk, item, g_array_index(code, CXCursor, i));
    }
    return node;
}
