/* An evaluation's plots, on the unit square. */
#include "fusion/eval/views.h"
#include "fusion/io/escape.h"

#include <math.h>

enum {
    LEFT = 56,
    TOP = 40,
    SIDE = 320,
    WIDTH = 620,
    HEIGHT = 410,
    TICKS = 5,
    LEGEND = LEFT + SIDE + 24,
    LEGEND_STEP = 20
};

static double x_at(double value)
{
    return (double)LEFT + value * (double)SIDE;
}

static double y_at(double value)
{
    return (double)TOP + (1 - value) * (double)SIDE;
}

static void put_text(GString *svg, double x, double y, const char *attributes, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    append_plain(plain, text);
    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);
    g_string_append_printf(svg, "<text x=\"%.1f\" y=\"%.1f\"%s>%s</text>\n", x, y, attributes, escaped);
}

static GString *begin_plot(const char *title, const char *across, const char *up)
{
    GString *svg = g_string_new(NULL);
    g_string_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" viewBox=\"0 0 %d %d\" "
        "width=\"%d\" height=\"%d\">\n"
        "<title>%s</title>\n<style>.plot{font:13px "
        "sans-serif;fill:#1c1f24;--back:#fff;--grid:#d9dde3;--line:#0b62c4}"
        "@media(prefers-color-scheme:dark){.plot{fill:#e4e7ec;--back:#16181d;--grid:#3a3f48;--line:#6cb2ff}}"
        ".plot .back{fill:var(--back,#fff)}.plot .grid{fill:none;stroke:var(--grid,#ccc)}"
        ".plot .line{fill:none;stroke:var(--line,#06c);stroke-width:2}.plot "
        ".dot{fill:var(--line,#06c)}</style>\n"
        "<rect class=\"back\" width=\"100%%\" height=\"100%%\"/>\n",
        WIDTH, HEIGHT, WIDTH, HEIGHT, title);
    put_text(svg, LEFT, TOP - 18, " font-weight=\"bold\"", title);
    for (int tick = 0; tick <= TICKS; tick++) {
        double value = tick / (double)TICKS;
        g_autofree char *label = g_strdup_printf("%.1f", value);
        g_string_append_printf(svg, "<path class=\"grid\" d=\"M%d %.1fh%dM%.1f %dv%d\"/>\n", LEFT,
                               y_at(value), SIDE, x_at(value), TOP, SIDE);
        put_text(svg, LEFT - 8, y_at(value) + 4, " text-anchor=\"end\"", label);
        put_text(svg, x_at(value), y_at(0) + 18, " text-anchor=\"middle\"", label);
    }
    put_text(svg, x_at(0.5), y_at(0) + 38, " text-anchor=\"middle\"", across);
    put_text(svg, -y_at(0.5), 16, " text-anchor=\"middle\" transform=\"rotate(-90)\"", up);
    return svg;
}

/* Voters differ in shape: the polygons have ever more corners, and every other one is hollow. */
static void put_marker(GString *svg, unsigned number, double x, double y)
{
    unsigned corners = 3 + number / 2 % 4;
    g_string_append_printf(svg, "<polygon%s points=\"", number % 2 ? " class=\"line\"" : "");
    for (unsigned i = 0; i < corners; i++)
        g_string_append_printf(svg, "%.1f,%.1f ", x + 6 * sin(2 * G_PI * i / corners),
                               y - 6 * cos(2 * G_PI * i / corners));
    g_string_append(svg, "\"/>\n");
}

char *plot_precision_recall(const Evaluation *evaluation)
{
    GString *svg = begin_plot("Precision against recall", "recall", "precision");
    const GPtrArray *points = evaluation->curves->precision_recall, *voters = evaluation->all->voters;
    g_string_append(svg, "<path class=\"line\" d=\"");
    for (unsigned i = 0; i < points->len; i++) {
        const RecallPoint *point = points->pdata[i];
        if (i == 0)
            g_string_append_printf(svg, "M%d %.1f", LEFT, y_at(point->precision));
        g_string_append_printf(svg, "V%.1fH%.1f", y_at(point->precision), x_at(point->recall));
    }
    g_string_append_printf(svg, "M%d %dh16\"/>\n", LEGEND - 8, TOP + 6);
    put_text(svg, LEGEND + 14, TOP + 10, "", "model, at each threshold");
    for (unsigned i = 0, number = 0; i < voters->len; i++) {
        const VoterScore *voter = voters->pdata[i];
        double precision = voter->scores.precision.value, recall = voter->scores.recall.value;
        if (isnan(precision) || isnan(recall))
            continue;
        double y = TOP + 6 + (number + 1.0) * (double)LEGEND_STEP;
        put_marker(svg, number, x_at(recall), y_at(precision));
        put_marker(svg, number++, LEGEND, y);
        put_text(svg, LEGEND + 14, y + 4, "", voter->name);
    }
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}

char *plot_calibration(const Evaluation *evaluation)
{
    GString *svg = begin_plot("Calibration of the model", "probability given", "share that is parallel");
    g_string_append_printf(
        svg, "<path class=\"grid\" stroke-dasharray=\"5\" stroke-width=\"2\" d=\"M%d %dl%d %d\"/>\n", LEFT,
        TOP + SIDE, SIDE, -SIDE);
    for (unsigned i = 0; i < evaluation->curves->bins->len; i++) {
        const CalibrationBin *bin = evaluation->curves->bins->pdata[i];
        double x = x_at(bin->probability);
        g_string_append_printf(svg,
                               "<path class=\"line\" d=\"M%.1f %.1fV%.1f\"/><circle class=\"dot\" "
                               "cx=\"%.1f\" cy=\"%.1f\" r=\"4\"><title>%u loops</title></circle>\n",
                               x, y_at(bin->parallel.interval.low), y_at(bin->parallel.interval.high), x,
                               y_at(bin->parallel.value), bin->loops);
    }
    g_autofree char *error = g_strdup_printf("calibration error %.3f", evaluation->curves->calibration_error);
    put_text(svg, LEGEND, TOP + 10, "", error);
    put_text(svg, LEGEND, TOP + 10 + LEGEND_STEP, "", "bars: 95% intervals");
    put_text(svg, LEGEND, TOP + 10 + 2 * LEGEND_STEP, "", "dashes: perfect calibration");
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}
