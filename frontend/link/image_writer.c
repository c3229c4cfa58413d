/* Numbers are LEB128, with the sign in the lowest bit. A pointer or a text is its number from 1, in the order
 * of first mention. Structs follow in that order, but that a replaceable one and a text follow at once. Each
 * begins with a bit for each of its parts, and lacks those that are zero. */
#include "frontend/link/image.h"

#include "frontend/link/numbering.h"

#include <string.h>

__extension__ typedef unsigned __int128 Bits;

enum { MAX_MARGIN = 512 }; /* of a line, beside a definition */

typedef struct {
    const Layout *layout;
    const void *value;
} Pending;

/* What a definition covers of one file. */
typedef struct {
    const SourceFile *file;
    unsigned begin, end;
} Stretch;

typedef struct {
    GString *sections[SECTION_COUNT];
    Numbering *numbers;
    GHashTable *texts;
    GArray *pending;
    /* Of a definition: */
    const Node *root;
    Contents *contents;
    GArray *stretches;
    unsigned stretch; /* that of the latest place, from 1 */
} Writer;

bool is_at_file_scope(const Variable *variable)
{
    const Node *declaration = variable->declaration;
    return variable->storage == STORAGE_EXTERNAL ||
           (variable->storage == STORAGE_STATIC &&
            (!declaration || !declaration->parent || !declaration->parent->parent));
}

static void put_long_number(GString *out, Wide value)
{
    Bits bits = value < 0 ? ~((Bits)value << 1) : (Bits)value << 1;
    for (; bits > 0x7f; bits >>= 7)
        g_string_append_c(out, (char)(bits | 0x80));
    g_string_append_c(out, (char)bits);
}

/* A section is bytes, and needs no terminator. */
static inline void put_number(GString *out, Wide value)
{
    enum { MAX_BYTES = 5 };
    if (value < 0 || value > G_MAXINT32 || out->len + MAX_BYTES >= out->allocated_len) {
        put_long_number(out, value);
        return;
    }
    char *at = out->str + out->len;
    guint32 bits = (guint32)value << 1;
    for (; bits > 0x7f; bits >>= 7)
        *at++ = (char)(bits | 0x80);
    *at++ = (char)bits;
    out->len = (size_t)(at - out->str);
}

static void put_bytes(GString *out, const char *bytes, size_t size)
{
    put_number(out, size);
    g_string_append_len(out, bytes, (gssize)size);
}

static void put_text(Writer *writer, const char *text)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(writer->texts, text)),
             next = g_hash_table_size(writer->texts) + 1;
    put_number(writer->sections[SECTION_CODE], known > 0 ? known : next);
    if (known > 0)
        return;
    g_hash_table_insert(writer->texts, (void *)text, GUINT_TO_POINTER(next));
    put_bytes(writer->sections[SECTION_CODE], text, strlen(text));
}

static void put_struct(Writer *writer, const Layout *layout, const void *value, Keeping keeping);

static Keeping usual_keeping(const Writer *writer)
{
    return writer->root ? KEPT_IF_LOCAL : KEPT_IF_WHOLE;
}

/* Without a layout, it is a text. */
static void put_pointer(Writer *writer, const Layout *layout, const void *value)
{
    if (value && !layout) {
        put_text(writer, value);
        return;
    }
    unsigned known = writer->numbers->count, number = value ? numbering_add(writer->numbers, value) : 0;
    put_number(writer->sections[SECTION_CODE], number);
    if (number <= known)
        return;
    if (!writer->root || !layout->is_replaceable) {
        g_array_append_vals(writer->pending, &(Pending){layout, value}, 1);
    } else {
        bool is_shared =
            layout == &function_layout || (layout == &variable_layout && is_at_file_scope(value));
        if (is_shared)
            g_ptr_array_add(layout == &function_layout ? writer->contents->functions
                                                       : writer->contents->variables,
                            (void *)value);
        put_number(writer->sections[SECTION_CODE], is_shared);
        put_struct(writer, layout, value, is_shared ? KEPT_ALWAYS : KEPT_IF_LOCAL);
    }
}

static void cover(Writer *writer, unsigned offset)
{
    if (writer->stretch == 0)
        return;
    Stretch *stretch = &g_array_index(writer->stretches, Stretch, writer->stretch - 1);
    stretch->begin = MIN(stretch->begin, offset);
    stretch->end = MAX(stretch->end, offset);
}

static unsigned stretch_of(Writer *writer, const SourceFile *file)
{
    for (unsigned i = 0; i < writer->stretches->len; i++)
        if (g_array_index(writer->stretches, Stretch, i).file == file)
            return i + 1;
    return g_array_append_vals(writer->stretches, &(Stretch){file, G_MAXUINT, 0}, 1)->len;
}

static void put_place(Writer *writer, const Place *place)
{
    GString *out = writer->sections[SECTION_PLACES];
    if (writer->root) {
        writer->stretch = place->file ? stretch_of(writer, place->file) : 0;
        put_number(out, writer->stretch);
        cover(writer, place->offset);
    } else {
        put_pointer(writer, &file_layout, place->file);
    }
    put_number(out, place->line);
    put_number(out, place->column);
    put_number(out, place->offset);
}

static Wide number_at(const void *at, size_t size)
{
    return size == sizeof(bool)      ? *(const bool *)at
           : size == sizeof(int32_t) ? *(const int32_t *)at
           : size == sizeof(int64_t) ? *(const int64_t *)at
                                     : *(const Wide *)at;
}

static void put_list(Writer *writer, const Layout *layout, const GPtrArray *list)
{
    put_number(writer->sections[SECTION_CODE], list ? (Wide)list->len : -1);
    for (unsigned i = 0; list && i < list->len; i++)
        put_pointer(writer, layout, list->pdata[i]);
}

static void put_tokens(Writer *writer, const Layout *layout, const GArray *tokens)
{
    put_number(writer->sections[SECTION_CODE], tokens->len);
    for (unsigned i = 0; i < tokens->len; i++)
        put_struct(writer, layout, &g_array_index(tokens, Token, i), KEPT_IF_WHOLE);
}

/* A macro has no lines. */
static void put_origins(Writer *writer, const GPtrArray *origins)
{
    GString *out = writer->sections[SECTION_PLACES];
    put_number(out, origins ? origins->len : 0);
    for (unsigned i = 0; origins && i < origins->len; i++) {
        const Origin *origin = origins->pdata[i];
        const char *name = origin->macro ? origin->macro : origin->path;
        put_number(out, origin->first);
        put_number(out, origin->last);
        put_bytes(out, name, strlen(name));
    }
}

static void put_part(Writer *writer, const Part *part, const void *owner)
{
    const void *at = (const char *)owner + part->offset;
    GString *code = writer->sections[SECTION_CODE];
    switch (part->kind) {
    case PART_NUMBER:
        put_number(code, number_at(at, part->size));
        break;
    case PART_TEXT:
    case PART_POINTER:
        put_pointer(writer, part->layout, *(const void *const *)at);
        break;
    case PART_LIST:
        put_list(writer, part->layout, *(const GPtrArray *const *)at);
        break;
    case PART_CHILDREN:
        for (unsigned i = 0; i < ((const Node *)owner)->count; i++)
            put_pointer(writer, part->layout, ((const Node *)owner)->children[i]);
        break;
    case PART_TOKENS:
        put_tokens(writer, part->layout, *(const GArray *const *)at);
        break;
    case PART_ORIGINS:
        put_origins(writer, *(const GPtrArray *const *)at);
        break;
    case PART_PLACE:
        put_place(writer, at);
        break;
    case PART_END:
        put_number(writer->sections[SECTION_PLACES], *(const unsigned *)at);
        if (*(const unsigned *)at > 0)
            cover(writer, *(const unsigned *)at);
        break;
    case PART_ORDINAL:
        put_number(code, (Wide) * (const unsigned *)at - (writer->root ? writer->root->first : 0));
        break;
    }
}

/* The bits are code, so they must not tell of places, nor of where a definition's ordinals begin. */
static bool is_present(const Part *part, const void *owner)
{
    const void *at = (const char *)owner + part->offset;
    return part->kind > PART_LIST ||
           (part->size == sizeof(void *) ? memcmp(at, &(void *){NULL}, sizeof(void *)) != 0
                                         : number_at(at, part->size) != 0);
}

static void put_struct(Writer *writer, const Layout *layout, const void *value, Keeping keeping)
{
    guint64 present = 0, bit = 1;
    for (const Part *part = layout->parts; part->size > 0; part++, bit <<= 1)
        present |= part->keeping <= keeping && is_present(part, value) ? bit : 0;
    g_assert(bit != 0);
    put_number(writer->sections[SECTION_CODE], present);
    for (; present != 0; present &= present - 1)
        put_part(writer, &layout->parts[__builtin_ctzll(present)], value);
}

/* Whole lines, so that a message can show them. Where each begins goes with the places. */
static void put_source(Writer *writer)
{
    GString *out = writer->sections[SECTION_SOURCE];
    g_autoptr(GString) starts = g_string_new(NULL);
    put_number(out, writer->stretches->len);
    for (unsigned i = 0; writer->contents && i < writer->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(writer->stretches, Stretch, i);
        const SourceFile *file = stretch->file;
        size_t begin = MIN(stretch->begin, file->size), end = MIN(stretch->end, file->size);
        for (unsigned left = MAX_MARGIN; left > 0 && begin > 0 && !strchr("\r\n", file->text[begin - 1]);
             left--)
            begin--;
        for (unsigned left = MAX_MARGIN; left > 0 && !strchr("\r\n", file->text[end]); left--)
            end++;
        g_ptr_array_add(writer->contents->paths, (void *)file->path);
        put_bytes(out, file->path, strlen(file->path));
        put_bytes(out, file->text + begin, end - begin);
        put_number(starts, begin);
    }
    g_string_prepend_len(writer->sections[SECTION_PLACES], starts->str, (gssize)starts->len);
}

static void write_image(GByteArray *out, Writer *writer, const Layout *layout, const void *root)
{
    g_auto(Numbering) numbers = {0};
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending)),
                      stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    *writer = (Writer){.numbers = &numbers,
                       .texts = texts,
                       .pending = pending,
                       .root = writer->root,
                       .contents = writer->contents,
                       .stretches = stretches};
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        writer->sections[i] = g_string_new(NULL);
    put_struct(writer, layout, root, usual_keeping(writer));
    for (unsigned i = 0; i < pending->len; i++) {
        Pending next = g_array_index(pending, Pending, i);
        put_struct(writer, next.layout, next.value, usual_keeping(writer));
    }
    put_source(writer);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (unsigned i = 0; i < SECTION_COUNT; i++) {
        g_autoptr(GString) section = writer->sections[i], size = g_string_new(NULL);
        put_number(size, section->len);
        g_byte_array_append(out, (const guint8 *)size->str, (unsigned)size->len);
        g_byte_array_append(out, (const guint8 *)section->str, (unsigned)section->len);
        if (!writer->contents || i >= writer->contents->digested)
            continue;
        g_checksum_update(checksum, (const guchar *)section->str, (gssize)section->len);
        g_autoptr(GChecksum) so_far = g_checksum_copy(checksum);
        writer->contents->digests[i] = g_strdup(g_checksum_get_string(so_far));
    }
}

void image_write(GByteArray *out, const Layout *layout, const void *root)
{
    write_image(out, &(Writer){0}, layout, root);
}

void image_write_definition(GByteArray *out, const Definition *definition, Contents *contents)
{
    write_image(out, &(Writer){.root = definition->root, .contents = contents}, &definition_layout,
                definition);
}
