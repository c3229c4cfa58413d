/* Which memory of one version is which of the other, what of it is output, and what must lie apart. */
#include "analysis/equivalence/extraction.h"

#include "analysis/facts/liveness.h"
#include "analysis/solver/equivalence.h"

static const NormalForm *own_form(const Extraction *extraction)
{
    return extraction->code[extraction->version].form;
}

static bool is_whole(const Extraction *extraction)
{
    return !extraction->code[ORIGINAL].statements;
}

/* NULL for what only this run of the code has. */
static const char *key_of(const Extraction *extraction, const Object *object)
{
    const Variable *variable = object->variable;
    if (object == extraction->state->target->frame->result)
        return "the result";
    if (!variable || object->address->depth > 0 ||
        (variable->storage == STORAGE_AUTOMATIC && is_whole(extraction)))
        return NULL;
    return g_hash_table_lookup(own_form(extraction)->keys, variable);
}

/* A later part of the original may read it. What only the rewrite goes on to read cannot matter, as the proof
 * of that part holds for any value. */
static bool is_live(const Extraction *extraction, const Variable *variable)
{
    const Code *original = &extraction->code[ORIGINAL];
    if (!variable_is_local(variable) || is_whole(extraction))
        return !variable_is_local(variable);
    const GPtrArray *statements = original->statements;
    const Node *last =
        statements->len > 0 ? ((const Statement *)statements->pdata[statements->len - 1])->node : NULL;
    return !last || last->kind == NODE_DECLARE || is_live_after(original->form->usage, last, variable);
}

bool outlives_code(const Extraction *extraction, const Object *object)
{
    const char *key = key_of(extraction, object);
    if (!key || !object->variable)
        return key || !(object->is_automatic || object->bytes);
    const Variable *original = variable_with_key(extraction->code[ORIGINAL].form, key);
    bool is_gone = original && original->storage == STORAGE_STATIC &&
                   !variable_with_key(extraction->code[REWRITTEN].form, key);
    return original && !is_gone && is_live(extraction, original);
}

static Block *block_for(Extraction *extraction, Block wanted)
{
    for (unsigned i = 0; i < extraction->blocks->len; i++) {
        Block *known = extraction->blocks->pdata[i];
        if (g_strcmp0(known->key, wanted.key) == 0) {
            known->is_restricted &= wanted.is_restricted;
            known->is_exposed |= wanted.is_exposed;
            return known;
        }
    }
    wanted.arrays = arena_list(extraction->pair.arena);
    g_ptr_array_add(extraction->blocks, arena_copy(extraction->pair.arena, &wanted, sizeof wanted));
    return extraction->blocks->pdata[extraction->blocks->len - 1];
}

static bool is_allocated(const Node *value)
{
    while (value && (value->kind == NODE_CAST || value->kind == NODE_PAREN))
        value = value->children[0];
    const LibraryFunction *known = value ? library_of_call(value) : NULL;
    return known && known->result == RESULT_FRESH;
}

/* Between other parts, a local pointer is taken for one of its own origin only if nothing shows another. */
static bool has_own_origin(const Variable *pointer)
{
    for (unsigned i = 0; variable_is_local(pointer) && pointer->changes && i < pointer->changes->len; i++) {
        const Node *change = pointer->changes->pdata[i];
        const Node *value =
            change->kind == NODE_DECLARE || (change->kind == NODE_ASSIGN && change->op == OP_NONE)
                ? change->children[change->count - 1]
                : change;
        if (value && !is_allocated(value))
            return false;
    }
    return true;
}

/* The block that a base stands for, without its arrays. `rows` gets the subscripts that choose it. */
static bool describe(Extraction *extraction, Term *base, Block *block, GPtrArray *rows);

static bool describe_pointee(Extraction *extraction, const Term *load, Block *block, GPtrArray *rows)
{
    Arena *arena = extraction->pair.arena;
    Term *address = load->operands[0], *holder = address_base(address);
    const Object *object = base_object(holder);
    const Variable *variable =
        object && object->variable && object->variable->type->kind == TYPE_POINTER ? object->variable : NULL;
    if (!holder || (object && !key_of(extraction, object)) || (variable && (load->data || load->iteration)) ||
        (variable && !is_whole(extraction) && !has_own_origin(variable)))
        return refuse(extraction, "goes through a pointer that the code changes");
    Term *offset = import_term(extraction, term_subtract(extraction->state->terms, address, holder));
    const Node *name = g_hash_table_lookup(extraction->state->names, load);
    if (!offset || !describe(extraction, holder, block, rows))
        return false;
    *block = (Block){.key = block->key,
                     .name = block->name,
                     .variable = variable,
                     .is_pointed_to = true,
                     .has_rows = block->has_rows};
    block->is_restricted = variable && variable->type->is_restrict;
    if (name && name->kind == NODE_MEMBER && offset->kind == TERM_CONSTANT) {
        block->key = arena_printf(arena, "%s.%d", block->key, (int)offset->value);
        block->name = arena_printf(arena, "%s%s%s", block->name, object ? "." : "->", name->field->name);
    } else if (!variable) {
        if (sum_divisor(offset) % type_address.size != 0 || sum_constant(offset) % type_address.size != 0 ||
            (name && name->kind == NODE_MEMBER))
            return refuse(extraction, "goes through a pointer that is not followed");
        g_ptr_array_add(rows, term_divide(extraction->pair.terms, TERM_FLOOR, offset, type_address.size));
        block->has_rows = true;
    }
    block->key = arena_printf(arena, "%s*", block->key);
    return true;
}

static bool describe(Extraction *extraction, Term *base, Block *block, GPtrArray *rows)
{
    const Object *object = base_object(base);
    if (base->kind == TERM_LOAD)
        return describe_pointee(extraction, base, block, rows);
    const char *key = object ? key_of(extraction, object) : NULL;
    if (!object || !(key || object->is_automatic || object->bytes))
        return refuse(extraction, "lies in memory that is not compared");
    for (unsigned depth = 1; depth <= object->address->depth; depth++)
        g_ptr_array_add(rows, scop_counter(extraction->pair.terms, depth));
    Arena *arena = extraction->pair.arena;
    *block =
        (Block){.key = key ? key : arena_printf(arena, "%u/%u", extraction->version, base->id),
                .name = arena_printf(arena, "%s", object->name ? object->name : "an allocation"),
                .variable = object->variable,
                .is_exposed = key && object->is_exposed && !(object->is_automatic && is_whole(extraction))};
    return true;
}

static Term *parameter_for(Extraction *extraction, const Array *array, Wide offset, const char *name)
{
    GPtrArray *parameters = extraction->pair.parameters;
    for (unsigned i = 0; i < parameters->len; i++) {
        const Parameter *known = parameters->pdata[i];
        if (known->array == array && known->offset == offset)
            return known->leaf;
    }
    Term *leaf = term_intern(extraction->pair.terms,
                             (Term){.kind = TERM_INPUT, .value = parameters->len, .type = array->type});
    g_ptr_array_add(parameters, arena_copy(extraction->pair.arena, &(Parameter){name, leaf, array, offset},
                                           sizeof(Parameter)));
    return leaf;
}

/* Whether a value that the function leaves there is more than scratch: other code may name it, and no clause
 * puts a copy in its place. */
static bool is_observed(const Extraction *extraction, const Variable *variable)
{
    bool is_named = variable->storage == STORAGE_EXTERNAL, is_copied = false;
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++) {
        const Node *use = variable->uses->pdata[i];
        is_named |= !node_contains(own_form(extraction)->function->body, use);
        is_copied |= is_privatized(use, variable);
    }
    return is_named && !is_copied;
}

static void set_start(Extraction *extraction, Array *array, const Object *object)
{
    Terms *terms = extraction->pair.terms;
    const char *key = key_of(extraction, object);
    const Variable *variable = object->variable;
    bool is_main = g_str_equal(own_form(extraction)->function->name, "main");
    array->is_output = outlives_code(extraction, object);
    array->start = !key || !variable                                                        ? START_UNSET
                   : variable_with_key(extraction->code[1 - extraction->version].form, key) ? START_SHARED
                                                                                            : START_OWN;
    if (object->is_zeroed || (key && !variable && is_main))
        array->initial = type_is_integer(array->type)
                             ? terms->no
                             : term_apply(terms, APPLY_CONVERT, array->type, NULL, &terms->no, 1);
    else if (array->start == START_SHARED && type_is_integer(variable->type))
        array->initial = parameter_for(extraction, array, 0, array->name);
}

/* Arrays of several types share a block only as members of a record, which do not overlap. */
static Array *array_for(Extraction *extraction, Block *block, const Location *at)
{
    const Type *type = import_type(extraction, at->type);
    const Object *object = base_object(at->base);
    const Node *indexed = at->subscripts ? node_bare(at->subscripts->node->children[0]) : NULL;
    bool is_member =
        at->field || (indexed && indexed->kind == NODE_MEMBER && indexed->type->kind == TYPE_ARRAY);
    for (unsigned i = 0; type && i < block->arrays->len; i++) {
        Array *known = block->arrays->pdata[i];
        if (known->type == type && known->has_members == is_member)
            return known;
        if (!is_member || !known->has_members)
            return refuse(extraction, "is accessed as more than one type");
    }
    if (!type)
        return NULL;
    Array *array = ARENA_NEW(extraction->pair.arena, Array, 1);
    *array = (Array){
        .name = block->name, .type = type, .is_output = true, .is_observed = true, .has_members = is_member};
    /* Until its subscripts are settled, this only tells a scalar from the rest. */
    array->rank =
        !object || (object->variable ? !type_is_scalar(object->variable->type) : !object->is_automatic);
    if (object)
        set_start(extraction, array, object);
    g_ptr_array_add(block->arrays, array);
    g_ptr_array_add(extraction->pair.arrays, array);
    return array;
}

static Term *in_elements(Extraction *extraction, Term *bytes, int64_t size)
{
    Term *own = import_term(extraction, bytes);
    if (own && (sum_divisor(own) % size != 0 || sum_constant(own) % size != 0))
        return refuse(extraction, "is not aligned with the other elements");
    return own ? term_divide(extraction->pair.terms, TERM_FLOOR, own, size) : NULL;
}

/* Copies the subscripts that the source spells, with their strides in elements. C keeps each within its
 * extent (C11 6.5.6p8). */
static const Subscript *import_subscripts(Extraction *extraction, Reference *reference, const Subscript *own,
                                          Term **rest)
{
    Terms *terms = extraction->pair.terms;
    if (!own || extraction->obstacle)
        return NULL;
    Subscript copy = {.outer = import_subscripts(extraction, reference, own->outer, rest),
                      .index = import_term(extraction, own->index),
                      .stride = in_elements(extraction, own->stride, reference->array->type->size),
                      .extent = own->extent ? import_term(extraction, own->extent) : NULL};
    if (extraction->obstacle)
        return NULL;
    if (copy.extent && term_is_affine(copy.index, true) && term_is_affine(copy.extent, true))
        reference->defined =
            term_and(terms, reference->defined, is_in_extent(terms, copy.index, copy.extent));
    else
        copy.extent = NULL;
    *rest = term_subtract(terms, *rest, term_multiply(terms, copy.index, copy.stride));
    return arena_copy(extraction->pair.arena, &copy, sizeof copy);
}

bool locate_reference(Extraction *extraction, Reference *reference, const Location *at)
{
    Terms *terms = extraction->pair.terms;
    const Object *object = base_object(at->base);
    Block wanted = {0};
    if (at->is_punned || at->is_bit_field || at->size <= 0)
        return refuse(extraction, "is no plain element");
    if (!describe(extraction, at->base, &wanted, reference->subscripts))
        return false;
    reference->array = array_for(extraction, block_for(extraction, wanted), at);
    reference->offset =
        reference->array ? in_elements(extraction, location_offset(extraction->state, at), at->size) : NULL;
    if (!reference->offset)
        return false;
    reference->array->is_observed &= !object || !object->variable || variable_is_local(object->variable) ||
                                     is_observed(extraction, object->variable);
    reference->leading = reference->subscripts->len;
    reference->defined = reference->fits = terms->yes;
    bool has_data = term_has_data(reference->offset);
    for (unsigned i = 0; i < reference->leading; i++)
        has_data |= !term_is_affine(reference->subscripts->pdata[i], true);
    if (has_data)
        return refuse(extraction, "has a subscript that depends on data");
    Term *rest = reference->offset;
    const Subscript *spelled = import_subscripts(extraction, reference, at->subscripts, &rest);
    if (rest == terms->no)
        g_hash_table_insert(extraction->layouts, reference, (void *)spelled);
    Term *bytes = object && object->bytes ? import_term(extraction, as_offset(object->bytes)) : NULL;
    reference->room = bytes ? term_divide(terms, TERM_FLOOR, bytes, at->size) : NULL;
    return !extraction->obstacle;
}

Term *import_parameter(Extraction *extraction, const Term *load)
{
    const Node *name = g_hash_table_lookup(extraction->state->names, load);
    Location at = location_at(extraction->state, load->operands[0], load->type);
    at.field = name && name->kind == NODE_MEMBER ? name->field : NULL;
    Reference read = {.subscripts = arena_list(extraction->pair.arena)};
    if (!at.base || !locate_reference(extraction, &read, &at) || !read.offset)
        return refuse(extraction, "depends on a value that is not modelled");
    if (read.leading > 0 || read.offset->kind != TERM_CONSTANT || read.array->start == START_UNSET)
        return refuse(extraction, "depends on a value that is unset, or not followed");
    return parameter_for(extraction, read.array, read.offset->value,
                         at.field ? arena_printf(extraction->pair.arena, "%s%s%s", read.array->name,
                                                 base_object(at.base) ? "." : "->", at.field->name)
                                  : read.array->name);
}

static bool is_written(const Extraction *extraction, const Block *block)
{
    for (Version version = ORIGINAL; version < VERSIONS; version++) {
        for (unsigned i = 0; i < extraction->pair.references[version]->len; i++) {
            const Reference *reference = extraction->pair.references[version]->pdata[i];
            if (reference->value && g_ptr_array_find(block->arrays, reference->array, NULL))
                return true;
        }
    }
    return false;
}

/* A declared object keeps its type (C11 6.5p6), and `restrict` keeps pointers of other origin away (6.7.3.1).
 */
static bool may_overlap(const Extraction *extraction, const Block *pointee, const Block *other)
{
    if (!pointee->is_pointed_to || pointee->is_restricted || other->is_restricted ||
        !(other->is_pointed_to || other->is_exposed))
        return false;
    if (other->is_pointed_to || !extraction->code[ORIGINAL].form->usage->program->strict_aliasing)
        return true;
    for (unsigned i = 0; i < pointee->arrays->len; i++) {
        for (unsigned j = 0; j < other->arrays->len; j++) {
            const Type *a = ((const Array *)pointee->arrays->pdata[i])->type,
                       *b = ((const Array *)other->arrays->pdata[j])->type;
            if (a->size == 1 || (a->kind == b->kind && a->size == b->size))
                return true;
        }
    }
    return false;
}

void assume_blocks_apart(Extraction *extraction)
{
    Arena *arena = extraction->pair.arena;
    const GPtrArray *blocks = extraction->blocks;
    for (unsigned i = 0;
         i < blocks->len && !extraction->code[ORIGINAL].form->usage->program->assumes_no_alias; i++) {
        Block *block = blocks->pdata[i];
        block->is_written = is_written(extraction, block);
        g_autoptr(GString) names = g_string_new(NULL);
        for (unsigned j = 0; block->is_written && j < blocks->len; j++) {
            const Block *other = blocks->pdata[j];
            if (j != i && !other->is_written &&
                (may_overlap(extraction, block, other) || may_overlap(extraction, other, block)))
                g_string_append_printf(names, "%s%s", names->len > 0 ? " or " : "", other->name);
        }
        if (names->len > 0)
            add_once(extraction->assumptions,
                     arena_printf(arena, "%s does not overlap %s", block->name, names->str));
        if (block->is_written && block->has_rows)
            add_once(extraction->assumptions,
                     arena_printf(arena, "the rows of %s do not overlap each other", block->name));
    }
}
