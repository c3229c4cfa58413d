/* Virtual calls ([class.virtual]). Where its table's address would be, an object holds a number for its
 * class. A call goes to the final overrider of the class that has that number, if it is in sight. */
#include "frontend/cxx/library/library.h"

enum { MAX_TARGETS = 12 };

static Node *tag_of(Site *site, Node *object)
{
    return hidden_member(site, again(site, object), "dynamic type", site->lowering->types.offset, 0);
}

/* The same in every file. */
static Node *tag_for(Site *site, const Class *class)
{
    const char *name = reader_string(site->lowering->reader, clang_getCursorUSR(class->declaration));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
    digest[12] = '\0';
    return number(site,
                  g_ascii_strtoll(digest, NULL, 16) %
                      (site->lowering->types.offset->size < 8 ? G_MAXINT32 : G_MAXINT64),
                  site->lowering->types.offset);
}

/* A base that lies further in gets a number that no class has, so calls through it stay unknown. */
static void clear_inner_tags(Site *site, Node *object, const Class *class, int64_t offset)
{
    for (unsigned i = 0; i < class->subobjects->len; i++) {
        const Subobject *part = &g_array_index(class->subobjects, Subobject, i);
        const Class *base =
            clang_Cursor_isNull(part->member) && part->field ? class_of(site->lowering, part->type) : NULL;
        if (!base || !base->is_polymorphic)
            continue;
        Node *inner = subobject(site, again(site, object), part);
        if (offset + part->field->offset > 0)
            run(site, assigned(site, tag_of(site, inner), number(site, 0, NULL)));
        clear_inner_tags(site, inner, base, offset + part->field->offset);
    }
}

void set_dynamic_type(Site *site, Node *object, const Class *class)
{
    if (!class->is_polymorphic || class->has_unseen_base)
        return;
    run(site, assigned(site, tag_of(site, object), tag_for(site, class)));
    clear_inner_tags(site, object, class, 0);
}

static bool overrides(CXCursor method, CXCursor callee)
{
    bool is_found = clang_equalCursors(clang_getCanonicalCursor(method), clang_getCanonicalCursor(callee));
    CXCursor *overridden = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; i < count && !is_found; i++)
        is_found = overrides(overridden[i], callee);
    clang_disposeOverriddenCursors(overridden);
    return is_found;
}

/* A null cursor if it is not known, or needs another address or result than the callee does. */
static CXCursor final_overrider(const Call *call, const Class *class)
{
    Lowering *lowering = call->site->lowering;
    if (class == call->owner)
        return call->callee;
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(class->declaration)) ||
        base_offset(lowering, class, call->owner) != 0)
        return clang_getNullCursor();
    for (unsigned i = 0; i < class->methods->len; i++) {
        CXCursor method = g_array_index(class->methods, CXCursor, i);
        if (clang_CXXMethod_isVirtual(method) && overrides(method, call->callee))
            return clang_equalTypes(clang_getResultType(canonical_type(method)),
                                    clang_getResultType(canonical_type(call->callee))) &&
                           !clang_CXXMethod_isDefaulted(method)
                       ? method
                       : clang_getNullCursor();
    }
    for (unsigned i = 0; i < class->subobjects->len; i++) {
        const Subobject *part = &g_array_index(class->subobjects, Subobject, i);
        if (clang_Cursor_isNull(part->member) &&
            base_offset(lowering, class_of(lowering, part->type), call->owner) == 0)
            return final_overrider(call, class_of(lowering, part->type));
    }
    return clang_getNullCursor();
}

static bool is_final(CXCursor method)
{
    g_autoptr(GArray) children = cursor_children(clang_getCanonicalCursor(method));
    for (unsigned i = 0; i < children->len; i++)
        if (g_array_index(children, CXCursor, i).kind == CXCursor_CXXFinalAttr)
            return true;
    return false;
}

/* That of a variable or a member is its declared one. NULL if it may be another. */
static const Class *exact_class(Lowering *lowering, const Node *object)
{
    for (object = node_unwrapped(object);
         object->kind == NODE_MEMBER && object->field->is_hidden && !object->children[0]->type->element;)
        object = node_unwrapped(object->children[0]);
    const Class *class = class_of(lowering, object->type);
    bool is_whole =
        object->kind == NODE_VARIABLE || (object->kind == NODE_MEMBER && !object->field->is_hidden);
    return class && (is_whole || class->is_final) ? class : NULL;
}

static Node *call_target(const Call *call, CXCursor target, Node *object, const GPtrArray *arguments)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    GPtrArray *copies = arena_list(lowering->arena);
    for (unsigned i = 0; i < arguments->len; i++)
        g_ptr_array_add(copies, again(site, arguments->pdata[i]));
    Type *type = pointer_type(lowering, type_of(lowering, clang_getCursorSemanticParent(target)));
    Node *self = pointee(site, cast_to(site, address_of(site, again(site, object)), type));
    Node *result =
        call_function(site, target, self, call->destination ? again(site, call->destination) : NULL, copies);
    return result->op == OP_DEREFERENCE ? result->children[0] : result;
}

static Node *unknown_target(const Call *call, Node *object, const GPtrArray *arguments)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    Site own = site_beside(site);
    g_ptr_array_add(parts, held(&own, address_of(site, again(site, object))));
    if (call->destination)
        g_ptr_array_add(parts, address_of(site, again(site, call->destination)));
    for (unsigned i = 0; i < arguments->len; i++)
        g_ptr_array_add(parts, held(&own, again(site, arguments->pdata[i])));
    const char *what =
        arena_printf(lowering->arena, "the virtual call of `%s`", qualified_name(lowering, call->callee));
    Node *node = opaque(site, what, (Node **)parts->pdata, parts->len);
    node->type = call->destination ? lowering->types.nothing
                                   : read_type(lowering->reader, clang_getCursorResultType(call->callee));
    return site_value(&own, node);
}

/* No other file can derive from a class that it cannot name. */
static Node *call_by_tag(const Call *call, Node *object, const GPtrArray *arguments)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    bool is_closed = clang_getCursorLinkage(call->owner->declaration) != CXLinkage_External &&
                     !lowering->has_unlisted_heirs;
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    if (!clang_CXXRecord_isAbstract(call->owner->declaration))
        g_ptr_array_add(classes, call->owner);
    for (unsigned i = 0; i < lowering->heirs->len; i++) {
        Class *heir = class_declared(lowering, canonical_type(g_array_index(lowering->heirs, CXCursor, i)));
        if (!heir || heir == call->owner || clang_CXXRecord_isAbstract(heir->declaration))
            continue;
        if (!clang_Cursor_isNull(final_overrider(call, heir)) && classes->len < MAX_TARGETS)
            g_ptr_array_add(classes, heir);
        else
            is_closed &= heir->has_single_bases && base_offset(lowering, heir, call->owner) < 0;
    }
    Node *tag = held(site, intrinsic(site, "__cxx_known", "a virtual call", lowering->types.offset,
                                     NODES(tag_of(site, object))));
    Node *result = is_closed && classes->len > 0 ? NULL : unknown_target(call, object, arguments);
    for (unsigned i = classes->len; i-- > 0;) {
        Node *target = call_target(call, final_overrider(call, classes->pdata[i]), object, arguments);
        result =
            result ? chosen(site, binary(site, OP_EQUAL, again(site, tag), tag_for(site, classes->pdata[i])),
                            target, result)
                   : target;
    }
    return result;
}

Node *call_virtual(const Call *call, GPtrArray *arguments)
{
    Site *site = call->site;
    const Class *exact = is_final(call->callee) || call->owner->is_final
                             ? call->owner
                             : exact_class(site->lowering, call->object);
    CXCursor target = exact ? final_overrider(call, exact) : clang_getNullCursor();
    if (exact == call->owner)
        return call_function(site, target, call->object, call->destination, arguments);
    Node *object = stable_object(site, call->object);
    for (unsigned i = 0; i < arguments->len; i++)
        arguments->pdata[i] = stable_value(site, arguments->pdata[i]);
    Node *result = clang_Cursor_isNull(target) ? call_by_tag(call, object, arguments)
                                               : call_target(call, target, object, arguments);
    return result->type->is_reference ? pointee(site, result) : result;
}
