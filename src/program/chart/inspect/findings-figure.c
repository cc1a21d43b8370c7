/* The figure that lists an inspection's findings, each with its source lines. */
#include "program/chart/inspect/inspect-figure.h"
#include "program/chart/inspect/inspect-text.h"

#include <glib/gi18n.h>

#define CARD_WIDTH_EMS 40
#define MOST_GROWTH 1.4
#define CARD_EMS 8.4
#define ABOVE_EMS 7

static GxText name_finding(const GxInspection *inspection, const GxFinding *finding,
                           gboolean names_variant)
{
    GxText text = gx_text("%s%s%s · %s", names_variant ? inspection->variant : "",
                          names_variant ? " · " : "", gx_finding_title(finding),
                          gx_inspect_location(inspection, finding->file, finding->line).text);
    if (inspection->launches > 1)
        text = gx_text(_("%s · launch %d"), text.text, (int)finding->launch + 1);
    return finding->count > 1 ? gx_text(_("%s · %s times"), text.text,
                                        gx_format_count((double)finding->count).text)
                              : text;
}

/* Draws one source line, and returns its height. */
static double draw_code(GxCanvas *canvas, const GxInspection *inspection, const char *file,
                        gint64 line, GxRect at)
{
    g_autofree char *code = gx_inspect_source_line(inspection, file, line),
                    *text = g_strdup_printf("%3d  %s", (int)line, g_strstrip(code));
    at.height = 1.45 * canvas->em;
    gx_canvas_fill(canvas, at, canvas->palette->tint, 1);
    gx_canvas_text(canvas, text, at.x + 0.3 * canvas->em, at.y + at.height / 2,
                   (GxTextStyle){0.92, .align_y = 0.5, .max_width = at.width - 0.6 * canvas->em,
                                 .is_code = TRUE});
    return at.height;
}

static double draw_finding(GxCanvas *canvas, const GxInspection *inspection,
                           const GxFinding *finding, gboolean names_variant, GxRect card)
{
    double em = canvas->em;
    GxRect at = {card.x + 0.9 * em, card.y, card.width - 0.9 * em};
    gx_canvas_paragraph(canvas, name_finding(inspection, finding, names_variant).text, &at,
                        (GxTextStyle){1, TRUE, canvas->palette->error}, 0.25 * em);
    gboolean has_other = finding->other_file && finding->other_line != finding->line;
    if (has_other && finding->other_line < finding->line)
        at.y += draw_code(canvas, inspection, finding->other_file, finding->other_line, at);
    at.y += draw_code(canvas, inspection, finding->file, finding->line, at);
    if (has_other && finding->other_line > finding->line)
        at.y += draw_code(canvas, inspection, finding->other_file, finding->other_line, at);
    at.y += 0.25 * em;
    gx_canvas_paragraph(canvas, finding->message, &at, (GxTextStyle){.max_lines = 3}, 0);
    gx_canvas_fill(canvas, (GxRect){card.x, card.y, 0.25 * em, at.y - card.y},
                   canvas->palette->error, 1);
    return at.y - card.y + em;
}

static void draw_checklist(GxCanvas *canvas, GxRect area)
{
    double em = canvas->em, rows = GX_N_FINDING_TEXTS,
           pitch = MIN(area.height / (rows + 1.5), 4.2 * em);
    for (int i = 0; i < GX_N_FINDING_TEXTS; i++) {
        double y = area.y + (i + 0.6) * pitch;
        gx_canvas_marker(canvas, (GxPen){5}, area.x + 0.4 * em, y - 0.65 * em);
        gx_canvas_text(canvas, _(gx_finding_texts[i].title), area.x + 1.3 * em, y,
                       (GxTextStyle){1.05, TRUE, .align_y = 1});
        gx_canvas_text(canvas, _(gx_finding_texts[i].meaning), area.x + 1.3 * em, y,
                       (GxTextStyle){.colour = canvas->palette->faint_ink,
                                     .max_width = area.width - 1.3 * em});
    }
    gx_canvas_text(canvas,
                   _("These were looked for. Other sizes and inputs may have faults, and the "
                     "result itself was not checked."),
                   area.x, area.y + (rows + 0.5) * pitch,
                   (GxTextStyle){.max_width = area.width, .max_lines = 2});
}

static guint count_findings(GxInspection *const kernels[2])
{
    return kernels[0]->findings->len + (kernels[1] ? kernels[1]->findings->len : 0);
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    GxInspection *const *kernels = figure->data;
    guint left = count_findings(kernels);
    double bottom = area.y + area.height;
    if (!figure->title_is_error)
        draw_checklist(canvas, area);
    /* When there are few findings, they are drawn larger, as far as their sentences still fit. */
    double em = canvas->em,
           growth = MIN(area.height / (CARD_EMS * (left + 0.5)), area.width / CARD_WIDTH_EMS) / em;
    canvas->em *= CLAMP(growth, 1, MOST_GROWTH);
    area.y += 0.5 * canvas->em;
    for (guint kernel = 0; kernel < 2 && kernels[kernel]; kernel++) {
        if (kernels[kernel]->stopped)
            gx_canvas_paragraph(canvas, kernels[kernel]->stopped, &area,
                                (GxTextStyle){1, TRUE, .max_lines = 3}, canvas->em);
        GX_FOR_ALL (GxFinding, finding, kernels[kernel]->findings) {
            if (area.y + (CARD_EMS - (left == 1 ? 2 : 0.5)) * canvas->em > bottom)
                break;
            area.y += draw_finding(canvas, kernels[kernel], finding, kernels[1] != NULL, area);
            left--;
        }
    }
    if (left > 0)
        gx_canvas_text(canvas, gx_text(_("and %u more"), left).text, area.x, area.y,
                       (GxTextStyle){.colour = canvas->palette->faint_ink});
    canvas->em = em;
}

double gx_findings_height(GxInspection *const kernels[2])
{
    return ABOVE_EMS + CARD_EMS * (count_findings(kernels) + 0.5);
}

GxFigure *gx_findings_figure(GxInspection *const kernels[2])
{
    GxFigure *figure = gx_inspect_figure_new(draw, kernels[0], kernels[1], 2 * sizeof *kernels);
    g_autofree char *first = gx_inspect_findings_summary(kernels[0]),
                    *second = kernels[1] ? gx_inspect_findings_summary(kernels[1]) : NULL;
    figure->title = g_strjoin(" ", first, second, NULL);
    for (guint kernel = 0; kernel < 2 && kernels[kernel]; kernel++) {
        g_autofree char *scope = gx_inspect_scope(kernels[kernel]);
        figure->title_is_error |= gx_inspection_has_faults(kernels[kernel]);
        gx_figure_add_note(figure, scope);
        for (guint i = 0; i < kernels[kernel]->remarks->len; i++)
            gx_figure_add_note(figure, kernels[kernel]->remarks->pdata[i]);
    }
    return figure;
}
