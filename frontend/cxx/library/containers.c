/* Containers. One has a size and a pointer to its elements. It keeps that block for life, as if it had room
 * for any number: to use a pointer into a block that has been replaced is undefined anyway
 * ([vector.capacity]). What may move the elements updates them all. */
#include "frontend/cxx/library/containers.h"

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

Node *element_block(Site *site, const Node *stable)
{
    return contents_of(site, again(site, stable));
}

Node *element_count(Site *site, const Node *stable)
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
    run(site, assigned(site, element_block(site, view), elements));
    run(site, assigned(site, element_count(site, view), size));
    return view;
}

void use_allocator(Site *site, const Node *container)
{
    const Class *class = container_class(site, container);
    if (class->has_own_allocator || site->lowering->has_own_allocator)
        run(site,
            opaque(site, arena_printf(site->lowering->arena, "the allocator of `%s`", class->type->name),
                   NULL, 0));
}

void allocate_elements(Site *site, Node *object, Node *size)
{
    Node *data = element_block(site, object);
    run(site, assigned(site, element_count(site, object), size));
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
    run(site, assigned(site, element_count(site, object), size));
    run(site, step_on(site, object, how, site->lowering->types.nothing, NODES(element_block(site, object))));
}

/* It changes the size, and may move or change any element. */
void rearrange(Site *site, Node *object, Node *size)
{
    change_elements(site, object, size, "__cxx_update");
}

/* The same, where no old element is left. */
void replace_elements(Site *site, Node *object, Node *size)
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
        rearrange(site, object,
                  step_on(site, object, "__cxx_value", site->lowering->types.size,
                          NODES(element_count(site, object))));
}

bool is_zero_literal(const Node *value)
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
    if (value ? is_zero_literal(value) && type_is_scalar(element)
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
    bool is_empty = is_zero_literal(size);
    if (!is_empty)
        use_allocator(site, object);
    allocate_elements(site, object, size);
    if (!is_empty)
        run(site,
            step_on(site, object, "__cxx_write", site->lowering->types.nothing,
                    NODES(element_block(site, object), bytes_of(site, element_count(site, object),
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
        destroy_object(&body, subscripted(site, element_block(site, object), again(site, index)));
        end_repeat(site, &body, index, element_count(site, object));
    }
    run(site,
        intrinsic(site, "free", NULL, site->lowering->types.nothing, NODES(element_block(site, object))));
}

void copy_elements(Site *site, Node *object, Node *first, Node *count)
{
    Lowering *lowering = site->lowering;
    const Class *class = container_class(site, object);
    Type *element = class->element;
    if (class->library == STD_BITS || (class->library == STD_NODES && is_plain(lowering, element))) {
        Node *contents = step_on(site, object, "__cxx_inspect", lowering->types.size, NODES(first, count));
        run(site, step_on(site, object, "__cxx_update", lowering->types.nothing,
                          NODES(element_block(site, object), contents)));
    } else if (is_plain(lowering, element) && types_are_alike(element, first->type->element)) {
        run(site, intrinsic(site, "memmove", NULL, lowering->types.address,
                            NODES(element_block(site, object), first, bytes_of(site, count, element))));
    } else {
        Site body;
        Node *index = begin_repeat(site, &body);
        initialize_from(&body, subscripted(site, element_block(site, object), again(site, index)),
                        subscripted(site, first, again(site, index)), false);
        end_repeat(site, &body, index, count);
    }
}

void copy_container(Site *site, Node *to, Node *from, Special how)
{
    if (how == SPECIAL_MOVE_ASSIGNMENT)
        destroy_container(site, to);
    if (how == SPECIAL_MOVE || how == SPECIAL_MOVE_ASSIGNMENT) {
        run(site, assigned(site, element_block(site, to), element_block(site, from)));
        run(site, assigned(site, element_count(site, to), element_count(site, from)));
        allocate_elements(site, from, number(site, 0, NULL));
        return;
    }
    if (how == SPECIAL_COPY_ASSIGNMENT) {
        rearrange(site, to, element_count(site, from));
    } else {
        use_allocator(site, to);
        allocate_elements(site, to, element_count(site, from));
    }
    copy_elements(site, to, element_block(site, from), element_count(site, from));
}
