/* Files for $readmemh. A line is one word of its memory, with the first field in the lowest bits. */
#include "mlm/hardware/accelerator.h"

enum { OPERATOR_BITS = 3, SCORE_BITS = 48 };

typedef struct {
    GString *text;
    GByteArray *line; /* a bit in each byte */
    uint64_t bits;
} Image;

static void put_field(Image *image, int64_t value, unsigned bits)
{
    for (unsigned i = 0; i < bits; i++)
        g_byte_array_append(image->line, &(guint8){(guint8)((uint64_t)value >> i & 1)}, 1);
}

static void end_line(Image *image)
{
    image->bits += image->line->len;
    put_field(image, 0, -image->line->len % 4);
    for (unsigned end = image->line->len; end > 0; end -= 4) {
        const guint8 *bits = &image->line->data[end - 4];
        g_string_append_c(image->text, "0123456789abcdef"[bits[0] + 2 * bits[1] + 4 * bits[2] + 8 * bits[3]]);
    }
    g_string_append_c(image->text, '\n');
    g_byte_array_set_size(image->line, 0);
}

/* The field at this place of a list, of which a line holds so many. */
static void put_item(Image *image, int64_t value, unsigned bits, size_t at, size_t each)
{
    put_field(image, value, bits);
    if ((at + 1) % each == 0)
        end_line(image);
}

static void begin_file(Image *image, GTree *files, const char *name)
{
    image->text = g_string_new(NULL);
    g_tree_insert(files, (void *)name, image->text);
}

static void put_step(Image *image, const GraphStep *step, const Lanes *lanes)
{
    const unsigned addresses[] = {step->source,
                                  step->target,
                                  step->inner,
                                  step->columns,
                                  step->first_weight / lanes->of[OPERATOR_LINEAR],
                                  step->first_column};
    put_field(image, step->operation, OPERATOR_BITS);
    put_field(image, step->flags, STEP_FLAG_BITS);
    put_field(image, step->shift, SHIFT_BITS);
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++)
        put_field(image, addresses[i], ADDRESS_BITS);
    end_line(image);
}

uint64_t add_images(GTree *files, const Graph *graph, const Lanes *lanes)
{
    const Settings *settings = &graph->settings;
    g_autoptr(GByteArray) line = g_byte_array_new();
    Image image = {.line = line};
    begin_file(&image, files, "steps.mem");
    for (unsigned i = 0; i < graph->steps->len; i++)
        put_step(&image, graph_step(graph, i), lanes);
    begin_file(&image, files, "embedding.mem");
    for (size_t i = 0; i < (size_t)graph->words * settings->width; i++)
        put_item(&image, graph->embedding[i], EMBEDDING_BITS, i, lanes->of[OPERATOR_EMBED]);
    begin_file(&image, files, "weights.mem");
    for (size_t i = 0; i < graph->weights->len; i++)
        put_item(&image, g_array_index(graph->weights, int8_t, i), WEIGHT_BITS, i,
                 lanes->of[OPERATOR_LINEAR]);
    begin_file(&image, files, "columns.mem");
    for (size_t i = 0; i < graph->columns->len; i++) {
        put_field(&image, g_array_index(graph->columns, GraphColumn, i).factor, FACTOR_BITS);
        put_item(&image, g_array_index(graph->columns, GraphColumn, i).bias, WIDE_BITS, i, 1);
    }
    begin_file(&image, files, "turns.mem");
    for (size_t i = 0; i < (size_t)settings->window * (settings->width / settings->heads); i++)
        put_item(&image, graph->turns[i], TURN_BITS, i, 2 * (size_t)lanes->of[OPERATOR_ROTATE]);
    begin_file(&image, files, "powers.mem");
    for (size_t i = 0; i < POWERS; i++)
        put_item(&image, graph->powers[i], UNIT_FRACTION + 1, i, 1);
    return image.bits;
}

/* The rows, and attention's query and scores. */
uint64_t working_bits(const Graph *graph)
{
    const Settings *settings = &graph->settings;
    return (uint64_t)graph->memory_size * WIDE_BITS + (uint64_t)settings->window * SCORE_BITS +
           (uint64_t)settings->width / settings->heads * NARROW_BITS;
}
