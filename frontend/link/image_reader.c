/* It mirrors image_writer.c, and trusts the bytes: they are this run's, or the cache has checked them. */
#include "frontend/link/image.h"

#include <string.h>

__extension__ typedef unsigned __int128 Bits;

typedef struct {
    const Layout *layout;
    void *value;
} Pending;

typedef struct {
    SourceFile *file;
    unsigned begin; /* in the whole file */
} Stretch;

typedef struct {
    Arena *arena;
    const guint8 *sections[SECTION_COUNT];
    GPtrArray *structs, *texts; /* by number */
    GArray *pending;
    const Importer *importer;
    Stretch *stretches; /* from 1 */
    unsigned stretch;   /* that of the latest place */
} ImageReader;

static Wide take_number(const guint8 **at)
{
    Bits bits = 0;
    for (unsigned shift = 0;; shift += 7) {
        bits |= (Bits)(**at & 0x7f) << shift;
        if (*(*at)++ <= 0x7f)
            return (Wide)(bits & 1 ? ~(bits >> 1) : bits >> 1);
    }
}

/* A number that is not negative, and has at most 63 bits. */
static inline guint64 take_natural(const guint8 **next)
{
    const guint8 *at = *next;
    guint64 bits = *at & 0x7fU;
    for (unsigned shift = 7; *at++ > 0x7f; shift += 7)
        bits |= (guint64)(*at & 0x7f) << shift;
    *next = at;
    return bits >> 1;
}

static inline unsigned take_count(ImageReader *reader, unsigned section)
{
    return (unsigned)take_natural(&reader->sections[section]);
}

static char *take_bytes(ImageReader *reader, unsigned section, size_t *size)
{
    *size = take_count(reader, section);
    char *text = memcpy(arena_alloc(reader->arena, *size + 1), reader->sections[section], *size);
    reader->sections[section] += *size;
    return text;
}

static void take_struct(ImageReader *reader, const Layout *layout, void *value);

static void *take_pointer(ImageReader *reader, const Layout *layout)
{
    GPtrArray *known = layout ? reader->structs : reader->texts;
    const Importer *importer = reader->importer;
    unsigned number = take_count(reader, SECTION_CODE);
    if (number < known->len)
        return known->pdata[number];
    void *value =
        layout ? arena_alloc(reader->arena, layout->size) : take_bytes(reader, SECTION_CODE, &(size_t){0});
    g_ptr_array_add(known, value);
    if (layout && importer && layout->is_replaceable) {
        bool is_shared = take_count(reader, SECTION_CODE);
        take_struct(reader, layout, value);
        known->pdata[number] = value = importer->replace(importer->data, layout, value, is_shared);
    } else if (layout) {
        g_array_append_vals(reader->pending, &(Pending){layout, value}, 1);
        if (importer)
            importer->note(importer->data, layout, value);
    }
    return value;
}

static unsigned take_offset(ImageReader *reader)
{
    unsigned offset = take_count(reader, SECTION_PLACES);
    return offset - MIN(offset, reader->stretches[reader->stretch].begin);
}

static void take_place(ImageReader *reader, Place *place)
{
    reader->stretch = reader->importer ? take_count(reader, SECTION_PLACES) : 0;
    place->file =
        reader->importer ? reader->stretches[reader->stretch].file : take_pointer(reader, &file_layout);
    place->line = take_count(reader, SECTION_PLACES);
    place->column = take_count(reader, SECTION_PLACES);
    place->offset = take_offset(reader);
}

static void set_number(void *at, size_t size, Wide value)
{
    if (size == sizeof(bool))
        *(bool *)at = value != 0;
    else if (size == sizeof(int32_t))
        *(int32_t *)at = (int32_t)value;
    else if (size == sizeof(int64_t))
        *(int64_t *)at = (int64_t)value;
    else
        *(Wide *)at = value;
}

static GPtrArray *take_list(ImageReader *reader, const Layout *layout)
{
    Wide count = take_number(&reader->sections[SECTION_CODE]);
    GPtrArray *list = count < 0 ? NULL : arena_list(reader->arena);
    for (Wide i = 0; i < count; i++)
        g_ptr_array_add(list, take_pointer(reader, layout));
    return list;
}

static void take_children(ImageReader *reader, Node *node)
{
    node->children = ARENA_NEW(reader->arena, Node *, node->count);
    for (unsigned i = 0; i < node->count; i++)
        node->children[i] = take_pointer(reader, &node_layout);
}

static void take_tokens(ImageReader *reader, const Layout *layout, GArray *tokens)
{
    g_array_set_size(tokens, take_count(reader, SECTION_CODE));
    for (unsigned i = 0; i < tokens->len; i++) {
        g_array_index(tokens, Token, i) = (Token){0};
        take_struct(reader, layout, &g_array_index(tokens, Token, i));
    }
}

static GPtrArray *take_origins(ImageReader *reader)
{
    unsigned count = take_count(reader, SECTION_PLACES);
    GPtrArray *origins = count > 0 ? arena_list(reader->arena) : NULL;
    for (unsigned i = 0; i < count; i++) {
        Origin *origin = ARENA_NEW(reader->arena, Origin, 1);
        origin->first = take_count(reader, SECTION_PLACES);
        origin->last = take_count(reader, SECTION_PLACES);
        *(origin->first == 0 ? &origin->macro : &origin->path) =
            take_bytes(reader, SECTION_PLACES, &(size_t){0});
        g_ptr_array_add(origins, origin);
    }
    return origins;
}

static void take_part(ImageReader *reader, const Part *part, void *owner)
{
    void *at = (char *)owner + part->offset;
    switch (part->kind) {
    case PART_NUMBER:
        set_number(at, part->size, take_number(&reader->sections[SECTION_CODE]));
        break;
    case PART_TEXT:
    case PART_POINTER:
        *(void **)at = take_pointer(reader, part->layout);
        break;
    case PART_LIST:
        *(GPtrArray **)at = take_list(reader, part->layout);
        break;
    case PART_CHILDREN:
        take_children(reader, owner);
        break;
    case PART_TOKENS:
        take_tokens(reader, part->layout, *(GArray **)at);
        break;
    case PART_ORIGINS:
        *(GPtrArray **)at = take_origins(reader);
        break;
    case PART_PLACE:
        take_place(reader, at);
        break;
    case PART_END:
        *(unsigned *)at = take_offset(reader);
        break;
    case PART_ORDINAL:
        *(unsigned *)at = (unsigned)take_number(&reader->sections[SECTION_CODE]) +
                          (reader->importer ? reader->importer->first_ordinal : 0);
        break;
    }
}

static void take_struct(ImageReader *reader, const Layout *layout, void *value)
{
    for (guint64 present = take_natural(&reader->sections[SECTION_CODE]); present != 0;
         present &= present - 1)
        take_part(reader, &layout->parts[__builtin_ctzll(present)], value);
}

static void take_source(ImageReader *reader)
{
    unsigned count = take_count(reader, SECTION_SOURCE);
    reader->stretches = ARENA_NEW(reader->arena, Stretch, count + 1);
    for (unsigned i = 1; i <= count && reader->importer; i++) {
        SourceFile *file = ARENA_NEW(reader->arena, SourceFile, 1);
        file->path = take_bytes(reader, SECTION_SOURCE, &(size_t){0});
        file->text = take_bytes(reader, SECTION_SOURCE, &file->size);
        reader->stretches[i] = (Stretch){file, take_count(reader, SECTION_PLACES)};
        reader->importer->note(reader->importer->data, &file_layout, file);
    }
}

void image_read(Arena *arena, const guint8 *image, const Layout *layout, void *root, const Importer *importer)
{
    g_autoptr(GPtrArray) structs = g_ptr_array_new(), texts = g_ptr_array_new();
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
    ImageReader reader = {
        .arena = arena, .structs = structs, .texts = texts, .pending = pending, .importer = importer};
    g_ptr_array_add(structs, NULL);
    g_ptr_array_add(texts, NULL);
    for (unsigned i = 0; i < SECTION_COUNT; i++) {
        size_t size = (size_t)take_number(&image);
        reader.sections[i] = image;
        image += size;
    }
    take_source(&reader);
    take_struct(&reader, layout, root);
    for (unsigned i = 0; i < pending->len; i++) {
        Pending next = g_array_index(pending, Pending, i);
        take_struct(&reader, next.layout, next.value);
    }
}
