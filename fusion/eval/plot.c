/* An evaluation's plots. They are as narrow as a phone, so that their text need not shrink. */
#include "fusion/eval/views.h"
#include "fusion/io/escape.h"

#include <math.h>

enum { LEFT = 50, TOP = 40, SIDE = 264, WIDTH = 336, TICKS = 5, LEGEND = TOP + SIDE + 64, LEGEND_STEP = 19 };
enum { MARKER_RADIUS = 6, MARKER_ROOM = 15 };

typedef struct {
    double x, y;
} Point;

typedef struct {
    GString *svg;
    double low;    /* both axes go from here to 1 */
    unsigned rows; /* of the legend, so far */
} Plot;

static Point point_at(const Plot *plot, double across, double up)
{
    double scale = (double)SIDE / (1 - plot->low);
    return (Point){(double)LEFT + (across - plot->low) * scale, (double)TOP + (1 - up) * scale};
}

static void put_text(const Plot *plot, double x, double y, const char *attributes, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    append_plain(plain, text);
    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);
    g_string_append_printf(plot->svg, "<text x=\"%.1f\" y=\"%.1f\"%s>%s</text>\n", x, y, attributes, escaped);
}

/* Returns the place of the row's symbol. */
static Point put_legend(Plot *plot, const char *text)
{
    double y = (double)LEGEND + (double)LEGEND_STEP * plot->rows++;
    put_text(plot, LEFT, y, "", text);
    return (Point){LEFT - 18, y - 4};
}

static Plot begin_plot(const char *title, const char *across, const char *up, double low)
{
    Plot plot = {g_string_new(NULL), low, 0};
    g_string_printf(
        plot.svg,
        "<title>%s</title>\n<style>.plot{font:13px "
        "sans-serif;fill:#1b2027;--back:#fff;--grid:#d9dee5;--line:#0b57b8}"
        "@media(prefers-color-scheme:dark){.plot{fill:#e4e8ee;--back:#1d2128;--grid:#414956;--line:#82b8ff}}"
        ".plot .back{fill:var(--back,#fff)}.plot .grid{fill:none;stroke:var(--grid,#ccc)}"
        ".plot .line{fill:none;stroke:var(--line,#06c);stroke-width:2}.plot .dot{fill:var(--line,#06c)}"
        ".plot .lead{stroke:#888}</style>\n"
        "<rect class=\"back\" width=\"100%%\" height=\"100%%\"/>\n"
        "<clipPath id=\"frame\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/></clipPath>\n",
        title, LEFT, TOP - 2, SIDE + 2, SIDE + 2);
    put_text(&plot, LEFT, TOP - 20, " font-weight=\"bold\"", title);
    for (int tick = 0; tick <= TICKS; tick++) {
        double value = low + (1 - low) * tick / (double)TICKS;
        Point at = point_at(&plot, value, value);
        g_autofree char *label = g_strdup_printf("%.*f", low > 0.5 ? 2 : 1, value);
        g_string_append_printf(plot.svg, "<path class=\"grid\" d=\"M%d %.1fh%dM%.1f %dv%d\"/>\n", LEFT, at.y,
                               SIDE, at.x, TOP, SIDE);
        put_text(&plot, LEFT - 5, at.y + 4, " text-anchor=\"end\"", label);
        put_text(&plot, at.x, TOP + SIDE + 18, " text-anchor=\"middle\"", label);
    }
    double half = (double)SIDE / 2;
    put_text(&plot, (double)LEFT + half, TOP + SIDE + 37, " text-anchor=\"middle\"", across);
    put_text(&plot, -((double)TOP + half), 12, " text-anchor=\"middle\" transform=\"rotate(-90)\"", up);
    return plot;
}

static char *end_plot(Plot plot)
{
    unsigned height = LEGEND + LEGEND_STEP * plot.rows;
    g_autoptr(GString) content = plot.svg;
    return g_strdup_printf(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" viewBox=\"0 0 %d %u\" "
        "width=\"%d\" height=\"%u\">\n%s</svg>\n",
        WIDTH, height, WIDTH, height, content->str);
}

/* Voters differ in shape: the polygons have ever more corners, and every other one is hollow. */
static void put_marker(const Plot *plot, unsigned number, Point at)
{
    unsigned corners = 3 + number / 2 % 4;
    g_string_append_printf(plot->svg, "<polygon transform=\"translate(%.1f %.1f)\"%s points=\"", at.x, at.y,
                           number % 2       ? " class=\"line\""
                           : number / 8 % 2 ? " class=\"dot\""
                                            : "");
    for (unsigned i = 0; i < corners; i++)
        g_string_append_printf(plot->svg, "%.1f,%.1f ", (double)MARKER_RADIUS * sin(2 * G_PI * i / corners),
                               -(double)MARKER_RADIUS * cos(2 * G_PI * i / corners));
    g_string_append(plot->svg, "\"/>\n");
}

static bool is_free(const GArray *taken, Point at)
{
    for (const Point *other = (const Point *)taken->data;
         taken->len > 0 && other < (const Point *)taken->data + taken->len; other++)
        if (hypot(other->x - at.x, other->y - at.y) < (double)MARKER_ROOM)
            return false;
    return at.x >= (double)LEFT && at.x <= (double)(LEFT + SIDE) && at.y >= (double)TOP &&
           at.y <= (double)(TOP + SIDE);
}

/* The nearest free place on a spiral around the point. A thin line leads back to that. */
static Point make_room(const Plot *plot, GArray *taken, Point point)
{
    enum { MAX_STEPS = 2000 };
    Point at = point;
    for (unsigned step = 1; step < MAX_STEPS && taken->len > 0 && !is_free(taken, at); step++) {
        double radius = (double)MARKER_ROOM * (1 + step / 24.0);
        at = (Point){point.x - radius * cos(step), point.y + radius * sin(step)};
    }
    if (at.x != point.x || at.y != point.y)
        g_string_append_printf(plot->svg, "<path class=\"lead\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", point.x,
                               point.y, at.x, at.y);
    g_array_append_val(taken, at);
    return at;
}

static bool has_point(const VoterScore *voter)
{
    return !isnan(voter->scores.precision.value) && !isnan(voter->scores.recall.value);
}

/* Good voters crowd one corner, so the axes begin as late as leaves all of them in sight. */
static double axis_start(const GPtrArray *voters)
{
    double least = 1;
    for (unsigned i = 0; i < voters->len; i++) {
        const VoterScore *voter = voters->pdata[i];
        if (has_point(voter))
            least = MIN(least, MIN(voter->scores.precision.value, voter->scores.recall.value));
    }
    return least > 0.75 ? 0.75 : least > 0.5 ? 0.5 : 0;
}

char *plot_precision_recall(const Evaluation *evaluation)
{
    const GPtrArray *points = evaluation->curves->precision_recall, *voters = evaluation->all->voters;
    Plot plot = begin_plot("Precision against recall", "recall", "precision", axis_start(voters));
    g_string_append(plot.svg, "<path class=\"line\" clip-path=\"url(#frame)\" d=\"");
    for (unsigned i = 0; i < points->len; i++) {
        const RecallPoint *point = points->pdata[i];
        Point at = point_at(&plot, point->recall, point->precision);
        if (i == 0)
            g_string_append_printf(plot.svg, "M%.1f %.1f", point_at(&plot, 0, 0).x, at.y);
        g_string_append_printf(plot.svg, "V%.1fH%.1f", at.y, at.x);
    }
    g_string_append(plot.svg, "\"/>\n");
    Point symbol = put_legend(&plot, "model, at each threshold");
    g_string_append_printf(plot.svg, "<path class=\"line\" d=\"M%.1f %.1fh16\"/>\n", symbol.x - 8, symbol.y);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Point));
    for (unsigned i = 0, number = 0; i < voters->len; i++) {
        const VoterScore *voter = voters->pdata[i];
        if (!has_point(voter))
            continue;
        Point at = point_at(&plot, voter->scores.recall.value, voter->scores.precision.value);
        put_marker(&plot, number, make_room(&plot, taken, at));
        put_marker(&plot, number++, put_legend(&plot, voter->name));
    }
    return end_plot(plot);
}

char *plot_calibration(const Evaluation *evaluation)
{
    Plot plot = begin_plot("Calibration of the model", "probability given", "share that is parallel", 0);
    g_string_append_printf(
        plot.svg, "<path class=\"grid\" stroke-dasharray=\"5\" stroke-width=\"2\" d=\"M%d %dl%d %d\"/>\n",
        LEFT, TOP + SIDE, SIDE, -SIDE);
    for (unsigned i = 0; i < evaluation->curves->bins->len; i++) {
        const CalibrationBin *bin = evaluation->curves->bins->pdata[i];
        Point at = point_at(&plot, bin->probability, bin->parallel.value);
        g_string_append_printf(plot.svg,
                               "<path class=\"line\" d=\"M%.1f %.1fV%.1f\"/><circle class=\"dot\" "
                               "cx=\"%.1f\" cy=\"%.1f\" r=\"4\"><title>%u loops</title></circle>\n",
                               at.x, point_at(&plot, 0, bin->parallel.interval.low).y,
                               point_at(&plot, 0, bin->parallel.interval.high).y, at.x, at.y, bin->loops);
    }
    g_autofree char *error = g_strdup_printf("calibration error %.3f", evaluation->curves->calibration_error);
    put_legend(&plot, error);
    put_legend(&plot, "bars: 95% intervals");
    put_legend(&plot, "dashes: perfect calibration");
    return end_plot(plot);
}
