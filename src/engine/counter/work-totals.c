#include "engine/counter/work-totals.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

#define IGNORED_PRINTS 8

double gx_typical_latency(GxPathStep step)
{
    switch ((int)step) {
    case GX_PATH_NEW_LOAD:
        return 500;
    case GX_PATH_L2_ACCESS:
        return 300;
    case GX_PATH_REPEATED_LOAD:
        return 35;
    case GX_PATH_SHARED_LOAD:
    case GX_PATH_SHUFFLE:
    case GX_PATH_BARRIER:
        return 25;
    case GX_INSTRUCTION_INTEGER:
    case GX_INSTRUCTION_INTEGER_MULTIPLY:
    case GX_INSTRUCTION_F32:
        return 4;
    case GX_INSTRUCTION_F64:
    case GX_INSTRUCTION_BRANCH:
        return 10;
    case GX_INSTRUCTION_CONVERT:
    case GX_INSTRUCTION_F64_CONVERT:
    case GX_INSTRUCTION_SPECIAL:
        return 20;
    default:
        return gx_instruction_kinds[step].is_f64 ? 200 : 70;
    }
}

GxWorkTotals gx_work_totals_new(const GxCountedCode *code)
{
    GxWorkTotals totals = {.code = code,
                           .sites = g_new0(GxSiteTotals, code->sites->len),
                           .path_amounts = g_new0(double, code->instructions->len)};
    for (guint i = 0; i < code->sites->len; i++)
        totals.sites[i].scale = 1;
    return totals;
}

void gx_work_totals_clear(GxWorkTotals *totals)
{
    g_clear_pointer(&totals->sites, g_free);
    g_clear_pointer(&totals->path_amounts, g_free);
}

static void add_to_path(GxLaunchCounts *counts, GxLineWork *line, int step, double amount)
{
    counts->path[step] += amount;
    line->counts[GX_COUNT_WAITING] += amount * gx_typical_latency(step);
}

/* g++ and the prelude replace some functions with others. */
static const char *name_in_source(const char *name)
{
    return gx_gimple_has_word("puts putchar", name) ? "printf"
           : g_str_equal(name, "clock_gettime")     ? "clock"
           : g_str_has_suffix(name, "::gx_mma")     ? "mma_sync"
                                                    : name;
}

gboolean gx_work_totals_check(const GxWorkTotals *totals, double blocks, GError **error)
{
    const GxCountedCode *code = totals->code;
    for (guint i = 0; code->has_untimed && i < code->sites->len; i++) {
        const GxSite *site = GX_SITE_AT(code, i);
        double calls = totals->sites[i].lanes * blocks / totals->blocks;
        for (int j = 0; j < site->n_instructions; j++) {
            const GxGpuInstruction *each = GX_INSTRUCTION_AT(code, site->first_instruction + j);
            if (each->effect != GX_EFFECT_UNTIMED ||
                calls <= (g_str_equal(name_in_source(each->name), "printf") ? IGNORED_PRINTS : 0))
                continue;
            return gx_fail(error, GX_ERROR_FAILED,
                           _("The model cannot tell how long the call of %s() near line %d takes."),
                           name_in_source(each->name),
                           g_array_index(code->lines, GxCodeLine, each->line).line);
        }
    }
    return TRUE;
}

static void report_site(const GxWorkTotals *totals, guint index, GxLineWork *lines,
                        GxLaunchCounts *counts)
{
    const GxSite *site = GX_SITE_AT(totals->code, index);
    const GxSiteTotals *sums = &totals->sites[index];
    double scale = sums->scale / totals->blocks;
    for (int i = 0; i < GX_N_COUNTS; i++)
        lines[site->line].counts[i] += scale * sums->counts[i];
    for (int step = 0; step < GX_N_PATH_STEPS; step++)
        add_to_path(counts, &lines[site->line], step, scale * sums->path[step]);

    if (sums->counts[GX_COUNT_GLOBAL_REQUESTS] > 0)
        counts->path_sectors +=
            scale * (sums->path[GX_PATH_NEW_LOAD] + sums->path[GX_PATH_REPEATED_LOAD]) *
            sums->counts[GX_COUNT_LOAD_SECTORS] / sums->counts[GX_COUNT_GLOBAL_REQUESTS];

    for (int i = site->first_instruction; i < site->first_instruction + site->n_instructions; i++) {
        const GxGpuInstruction *each = GX_INSTRUCTION_AT(totals->code, i);
        GxLineWork *line = &lines[each->line];
        if (each->count == GX_NOTHING)
            continue;
        line->counts[each->count] += scale * sums->warps * each->amount;
        line->counts[GX_COUNT_STATEMENTS] += scale * sums->warps * each->amount;
        line->counts[GX_COUNT_ACTIVE_LANES] += scale * sums->lanes * each->amount;
        if (each->step != GX_NOTHING)
            add_to_path(counts, line, each->step, scale * totals->path_amounts[i]);
    }
}

static int compare_lines(gconstpointer first, gconstpointer second)
{
    const GxLineWork *a = first, *b = second;
    int order = strcmp(a->file, b->file);
    return order != 0 ? order : (a->line > b->line) - (a->line < b->line);
}

void gx_work_totals_report(const GxWorkTotals *totals, GxLaunchCounts *counts)
{
    const GxCountedCode *code = totals->code;
    g_autofree GxLineWork *lines = g_new0(GxLineWork, code->lines->len);
    for (guint i = 0; i < code->lines->len; i++)
        lines[i].line = g_array_index(code->lines, GxCodeLine, i).line;
    for (guint i = 0; i < code->sites->len; i++)
        if (totals->sites[i].warps > 0)
            report_site(totals, i, lines, counts);
    for (guint i = 0; i < code->lines->len; i++) {
        if (lines[i].counts[GX_COUNT_STATEMENTS] > 0) {
            lines[i].file = g_strdup(g_array_index(code->lines, GxCodeLine, i).file);
            g_array_append_val(counts->lines, lines[i]);
        }
    }
    counts->path_sectors /=
        MAX(counts->path[GX_PATH_NEW_LOAD] + counts->path[GX_PATH_REPEATED_LOAD], 1e-9);
    g_array_sort(counts->lines, compare_lines);
}
