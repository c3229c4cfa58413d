#include "fusion/html/data.h"

#include "fusion/eval/codec.h"
#include "fusion/eval/views.h"
#include "fusion/report/codec.h"
#include "fusion/report/tallies.h"
#include "fusion/report/unread.h"

#include <math.h>

typedef struct {
    const char *name, *text;
} NamedText;

typedef struct {
    const char *command, *version;
    const Report *report;
    GPtrArray *sources, *tallies, *figures; /* NamedText */
    GPtrArray *unread;                      /* Unread */
    const Evaluation *evaluation;           /* these three may be NULL */
    GPtrArray *sections;                    /* EvaluationSection */
    GPtrArray *plots;                       /* SVG */
} PageData;

// clang-format off
static const Schema named_text_schema = STRUCT_OF(NamedText,
    MEMBER("name", NamedText, name, &text_schema),
    MEMBER("text", NamedText, text, &bytes_schema));

static const Schema unread_schema = STRUCT_OF(Unread,
    MEMBER("path", Unread, path, &text_schema),
    MEMBER("line", Unread, line, OR_NULL(&count_schema)),
    MEMBER("message", Unread, message, &text_schema));

static const Schema table_schema = {.kind = SCHEMA_LIST, .size = sizeof(void *), .item = &text_list_schema};

static const Schema section_schema = STRUCT_OF(EvaluationSection,
    MEMBER("title", EvaluationSection, title, &text_schema),
    MEMBER("rows", EvaluationSection, table, OPTIONAL(&table_schema)));

static const Schema data_schema = STRUCT_OF(PageData,
    MEMBER("command", PageData, command, &text_schema),
    MEMBER("version", PageData, version, &text_schema),
    MEMBER("report", PageData, report, POINTER_TO(&report_schema)),
    MEMBER("sources", PageData, sources, LIST_OF(&named_text_schema)),
    MEMBER("tallies", PageData, tallies, MAP_OF(&named_text_schema)),
    MEMBER("figures", PageData, figures, MAP_OF(&named_text_schema)),
    MEMBER("unread", PageData, unread, LIST_OF(&unread_schema)),
    MEMBER("evaluation", PageData, evaluation, OPTIONAL(POINTER_TO(&evaluation_schema))),
    MEMBER("sections", PageData, sections, OPTIONAL(LIST_OF(&section_schema))),
    MEMBER("plots", PageData, plots, OPTIONAL(&bytes_list_schema)));
// clang-format on

static void add_text(Arena *arena, GPtrArray *list, const char *name, const char *text)
{
    g_ptr_array_add(
        list, arena_copy(arena, &(NamedText){name, arena_printf(arena, "%s", text)}, sizeof(NamedText)));
}

/* Each byte that is not UTF-8 becomes one `?`, so that columns still hold. */
static void add_source(Arena *arena, GPtrArray *sources, const FileReport *file)
{
    const char *path = file_on_disk(file);
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
        return;
    for (const char *at = text; !g_utf8_validate_len(at, size - (size_t)(at - text), &at);)
        text[at - text] = '?';
    add_text(arena, sources, file->path, text);
}

static bool has_card(const FileReport *file)
{
    return file->loops->len + file->findings->len + file->silenced->len + file->skipped_directives->len > 0 ||
           (file->directives && file->directives->len > 0);
}

static GPtrArray *sources_of(Arena *arena, const Report *report, const GPtrArray *outputs)
{
    GPtrArray *sources = arena_list(arena);
    const GPtrArray *lists[] = {report->files, outputs};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && lists[i]; i++) {
        for (unsigned j = 0; j < lists[i]->len; j++) {
            const FileReport *file = lists[i]->pdata[j];
            if ((outputs || has_card(file)) && g_hash_table_add(seen, (void *)file->path))
                add_source(arena, sources, file);
        }
    }
    return sources;
}

static void add_range(Arena *arena, GPtrArray *figures, const char *name, Range range)
{
    add_text(arena, figures, name, arena_printf(arena, "%.2f to %.2f", range.low, range.high));
}

static void add_figure(Arena *arena, GPtrArray *figures, const char *name, const Proportion *proportion)
{
    if (isnan(proportion->value))
        return;
    add_text(arena, figures, name, arena_printf(arena, "%.2f", proportion->value));
    add_range(arena, figures, arena_printf(arena, "%s interval", name), proportion->interval);
}

static GPtrArray *figures_of(Arena *arena, const Summary *summary)
{
    GPtrArray *figures = arena_list(arena);
    if (summary->model) {
        add_figure(arena, figures, "precision", &summary->model->precision.decided);
        add_figure(arena, figures, "recall", &summary->model->recall.decided);
        add_range(arena, figures, "precision bounds", summary->model->precision.bounds);
    }
    if (summary->observed && summary->observed->all.model) {
        add_figure(arena, figures, "observed precision", &summary->observed->all.model->precision);
        add_figure(arena, figures, "observed recall", &summary->observed->all.model->recall);
    }
    return figures;
}

char *page_data(const char *command, const Report *report, const Evaluation *evaluation,
                const GPtrArray *outputs)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) sections = evaluation ? evaluation_sections(evaluation) : NULL;
    g_autoptr(GPtrArray) plots =
        evaluation && evaluation->curves ? g_ptr_array_new_with_free_func(g_free) : NULL;
    if (plots) {
        g_ptr_array_add(plots, plot_precision_recall(evaluation));
        g_ptr_array_add(plots, plot_calibration(evaluation));
    }
    PageData data = {command,
                     LOOPJURY_VERSION,
                     report,
                     sources_of(arena, report, outputs),
                     arena_list(arena),
                     figures_of(arena, &report->summary),
                     arena_list(arena),
                     evaluation,
                     sections,
                     plots};
    for (TallyKind kind = 0; kind < TALLY_KINDS; kind++) {
        g_autofree char *text = tally_text(&report->summary, kind);
        if (text)
            add_text(arena, data.tallies, tally_title(kind), text);
    }
    g_autoptr(GArray) unread = unread_parts(report);
    for (unsigned i = 0; i < unread->len; i++)
        g_ptr_array_add(data.unread, &g_array_index(unread, Unread, i));
    return schema_print_line(&data_schema, &data);
}
