#include "program/chart/results/caption.h"

#include "common/cxx/token.h"
#include "common/job/job-input-paths.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

#define SEPARATOR " · "
#define MAX_CODE_TOKENS 60

/* Adds a formatted text to the list, unless it is there already. */
G_GNUC_PRINTF(2, 3) static void add_part(GPtrArray *parts, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    gx_strv_add_once(parts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static char *join(GPtrArray *parts, const char *separator)
{
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(separator, (char **)parts->pdata);
}

/* Returns the names of the report's GPUs, or an empty string. */
static char *list_gpus(const GxReport *report)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    gboolean several = (gx_report_varying_aspects(report) & GX_ASPECT_DEVICE) != 0;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxPoint *point = &entry->point;
        const GxDevice *device = point->processor == GX_PROCESSOR_GPU
                                     ? gx_machine_device(report->machine, point->device, NULL)
                                     : NULL;
        if (device && several)
            add_part(names, "%s (%s)", device->name, device->id);
        else if (device)
            add_part(names, "%s", device->name);
    }
    return join(names, ", ");
}

/* Returns the names of the cards that the report has estimates for, or an empty string. */
static char *list_estimated_cards(const GxReport *report)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        if (entry->result && gx_result_is_estimated(entry->result))
            add_part(names, "%s",
                     gx_device_card(gx_machine_device(report->machine, entry->point.device, NULL)));
    return join(names, ", ");
}

static gboolean has_measured(const GxReport *report, GxProcessor processor)
{
    GX_FOR_ALL (const GxReportEntry, entry, report->entries)
        if (entry->point.processor == processor && gx_entry_timed(entry))
            return TRUE;
    return FALSE;
}

static char *name_hardware(const GxReport *report, gboolean shows_cpu)
{
    g_autofree char *gpus = list_gpus(report);
    /* The date comes first, because a narrow panel cuts off the end. */
    if (report->recorded)
        return g_strdup_printf("%s, %s", gx_report_day(report).text, gpus);
    g_autofree char *cards = list_estimated_cards(report);
    if (*cards && *gpus)
        return g_strdup_printf(_("%s, measured, and %s, estimated"), gpus, cards);
    if (*cards && shows_cpu && has_measured(report, GX_PROCESSOR_CPU))
        return g_strdup_printf(_("%s against %s (measured)"), cards, report->machine->cpu.name);
    if (*cards)
        return g_steal_pointer(&cards);
    if (*gpus == '\0')
        return g_strdup_printf(_("CPU: %s"), report->machine->cpu.name);
    if (!has_measured(report, GX_PROCESSOR_CPU))
        return g_steal_pointer(&gpus);
    return g_strdup_printf(_("%s against %s"), gpus, report->machine->cpu.name);
}

/* Takes ownership of `text`. */
static char *put_after_host(const char *host, char *text)
{
    g_autofree char *taken = text;
    return host ? g_strconcat(host, SEPARATOR, taken, NULL) : g_steal_pointer(&taken);
}

static char *heading_of(const GxReport *report, gboolean shows_cpu)
{
    g_autofree char *hardware = put_after_host(report->recorded ? NULL : report->machine->host,
                                               name_hardware(report, shows_cpu));
    return report->pinned ? g_strdup_printf(_("Pinned: %s"), hardware) : g_steal_pointer(&hardware);
}

char *gx_caption_heading(const GxReport *report)
{
    return heading_of(report, TRUE);
}

char *gx_caption_gpu_heading(const GxReport *report)
{
    return heading_of(report, FALSE);
}

GxBadge gx_caption_badge(const GxReport *report)
{
    if (report->recorded)
        return GX_BADGE_RECORDED;
    return gx_report_first_estimated(report) && !gx_report_first_on(report, GX_PROCESSOR_GPU)
               ? GX_BADGE_ESTIMATED
               : GX_BADGE_NONE;
}

GxText gx_caption_card(const GxReport *report, const GxPoint *point)
{
    g_autoptr(GString) card =
        g_string_new(gx_device_card(gx_machine_device(report->machine, point->device, NULL)));
    g_string_replace(card, "NVIDIA ", "", 1);
    g_string_replace(card, "GeForce ", "", 1);
    return gx_text("%s", card->str);
}

const char *gx_caption_where(const GxReport *report, const GxPoint *point)
{
    const char *host = report->machine->host;
    if (point->processor == GX_PROCESSOR_EMULATOR)
        /* Translators: %s is a card, such as H200 */
        return g_intern_string(
            gx_text(_("on the %s (estimated)"), gx_caption_card(report, point).text).text);
    if (report->recorded)
        return _("on the recorded GPU");
    return host ? g_intern_string(gx_text(_("on the GPU of %s"), host).text) : _("on the GPU");
}

char *gx_caption_processor(const GxMachine *machine, const GxPoint *point)
{
    const GxDevice *device = gx_machine_device(machine, point->device, NULL);
    if (!device)
        return put_after_host(machine->host, g_strdup_printf(_("CPU: %s"), machine->cpu.name));
    return put_after_host(machine->host, device->kind == GX_DEVICE_CUDA
                                             ? g_strdup_printf(_("GPU: %s"), device->name)
                                             : g_strdup(_("GPU kernel, on the emulator")));
}

/* Returns the points that the chart shows. */
static GPtrArray *list_points(const GPtrArray *reports, const GxShape *size, gboolean of_times)
{
    GPtrArray *points = g_ptr_array_new();
    GX_FOR_PTRS (const GxReport, report, reports) {
        GX_FOR_ALL (GxReportEntry, entry, report->entries) {
            GxPoint *point = &entry->point;
            if ((!size || gx_shape_is_like(&point->size, size)) &&
                (of_times || (!report->recorded && gx_operation_shows_output(point->operation))))
                g_ptr_array_add(points, point);
        }
    }
    return points;
}

/* A parameter that differs between series is named in the legend instead. */
static void describe_parameter(GPtrArray *parts, const GPtrArray *points, const GxPoint *point,
                               guint index)
{
    const GxValue *value = &point->values[index];
    const char *name = point->operation->parameters[index].name;
    if (point->operation->parameters[index].is_advanced && gx_point_has_default(point, index))
        return;
    if (point->operation->parameters[index].kind == GX_PARAMETER_CODE) {
        g_autoptr(GxTokens) tokens = gx_tokens_new(value->text);
        g_autofree char *start =
            gx_tokens_to_string(tokens->first, MIN(tokens->end, tokens->first + MAX_CODE_TOKENS));
        add_part(parts, "%s%s", start, tokens->end - tokens->first > MAX_CODE_TOKENS ? " …" : "");
        return;
    }
    GX_FOR_PTRS (const GxPoint, other, points) {
        if (other->operation != point->operation || (other->values[index].text == value->text &&
                                                     other->values[index].number == value->number))
            continue;
        if (value->derived)
            add_part(parts, _("automatic %s"), name);
        return;
    }
    add_part(parts, "%s = %s", name,
             value->text ? value->text
                         : gx_format_digits(value->number, value->derived ? 4 : 12).text);
}

static void describe_problems(GPtrArray *parts, const GPtrArray *points, gboolean is_one_size)
{
    const GxOperation *described = NULL;
    for (guint i = 0; i < points->len; i++) {
        const GxPoint *point = points->pdata[i];
        add_part(parts, "%s", _(point->operation->title));
        for (guint j = i;
             point->operation != described && point->operation->bytes && j < points->len; j++)
            add_part(parts, "%s", gx_types[((GxPoint *)points->pdata[j])->type].name);
        if (is_one_size)
            add_part(parts, _("size %s"), gx_point_size_text(point).text);
        for (guint j = 0; point->operation != described && point->operation->parameters[j].name;
             j++)
            describe_parameter(parts, points, point, j);
        described = point->operation;
    }
}

/* A launch that differs from the first one is followed by the name of its variant or operation. */
static void describe_launches(GPtrArray *parts, const GPtrArray *points, guint varying)
{
    const GxPoint *first = NULL;
    GX_FOR_PTRS (const GxPoint, point, points) {
        if (point->block.rank == 0 || point->operation->measures_memory)
            continue;
        first = first ? first : point;
        guint differences = gx_point_compare(first, point);
        GxText texts[] = {gx_text(_("block %s"), gx_format_launch(&point->block).text),
                          point->automatic_grid
                              ? gx_text("%s", _("automatic grid"))
                              : gx_text(_("grid %s"), gx_format_launch(&point->grid).text)};
        const guint aspects[] = {GX_ASPECT_BLOCK, GX_ASPECT_GRID};
        const char *owner =
            differences & GX_ASPECT_OPERATION ? point->operation->name : point->variant->name;
        for (int j = 0; j < 2; j++)
            if (!(varying & aspects[j]))
                gx_strv_add_once(parts, differences & aspects[j]
                                            ? g_strdup_printf(_("%s for %s"), texts[j].text, owner)
                                            : g_strdup(texts[j].text));
    }
}

static void describe_method(GPtrArray *parts, const GxReport *report, gboolean of_times)
{
    GHashTable *tables[] = {report->job->inputs, report->job->args, report->job->defines};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree const char **names = gx_job_keys(tables[i]);
        for (const char **name = names; *name; name++) {
            g_autofree char *path = tables[i] == report->job->defines
                                        ? NULL
                                        : gx_job_input_path(report->job, tables[i], *name);
            const char *text = g_hash_table_lookup(tables[i], *name),
                       *slash = path ? strrchr(path, '/') : NULL;
            add_part(parts, "%s = %s", *name, slash ? text + (slash + 1 - path) : text);
        }
    }

    const GxReportEntry *on_gpu = of_times ? gx_report_first_on(report, GX_PROCESSOR_GPU) : NULL;
    if (of_times && !on_gpu)
        on_gpu = gx_report_first_estimated(report);
    if (on_gpu && !(gx_report_varying_aspects(report) & GX_ASPECT_MEMORY))
        add_part(parts, _("%s memory"), gx_memory_names[on_gpu->point.memory]);
    if (on_gpu && !on_gpu->point.operation->measures_memory)
        add_part(parts, "%s", report->job->warm_cache ? _("warm L2 cache") : _("cold L2 cache"));
}

static char *describe_hardware(const GxReport *report)
{
    const GxMachine *machine = report->machine;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *gpus = list_gpus(report);
    add_part(parts, report->recorded ? _("Recorded on another computer, %s") : _("Run on %s"),
             gx_report_day(report).text);
    if (machine->host && !report->recorded)
        add_part(parts, "%s", machine->host);
    if (*gpus)
        add_part(parts, _("GPU: %s"), gpus);
    if (gx_report_first_on(report, GX_PROCESSOR_EMULATOR))
        add_part(parts, "%s", _("kernels emulated on the CPU"));
    add_part(parts, ngettext("CPU: %s, %d thread", "CPU: %s, %d threads", machine->cpu.threads),
             machine->cpu.name, (int)machine->cpu.threads);
    return join(parts, SEPARATOR);
}

/* Returns a format that takes the card's name. */
static const char *basis_format(const GxReport *report, const GxResult *result)
{
    if (!result->estimate->is_calibrated)
        return _("Times on the %s are estimated from its specifications alone.");
    return gx_device_has_file_rates(gx_machine_device(report->machine, result->point.device, NULL))
               ? _("Times on the %s are estimated from the rates in that file.")
               : _("Times on the %s are estimated by a calibrated model.");
}

char *gx_caption_estimates(const GxReport *report)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        if (entry->result && gx_result_is_estimated(entry->result))
            add_part(parts, basis_format(report, entry->result),
                     gx_caption_card(report, &entry->point).text);
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxResult *result = entry->result;
        if (result && gx_result_is_estimated(result) && result->estimate->method != GX_METHOD_MODEL)
            add_part(parts,
                     result->estimate->method == GX_METHOD_RECORDING
                         ? _("“%s” is estimated from its recordings.")
                         : _("“%s” is estimated from its efficiency on another card."),
                     result->point.variant->name);
    }
    return parts->len > 0 ? join(parts, " ") : NULL;
}

static char *text_of(const GPtrArray *reports, const GxShape *size, gboolean of_times,
                     gboolean shows_cpu)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) points = list_points(reports, size, of_times);
    guint varying = 0;
    GX_FOR_PTRS (GxReport, report, reports)
        varying |= gx_report_varying_aspects(report);
    describe_problems(parts, points, size != NULL);
    if (of_times)
        describe_launches(parts, points, varying);
    GX_FOR_PTRS (GxReport, report, reports)
        describe_method(parts, report, of_times);
    GX_FOR_PTRS (GxReport, report, reports)
        if (of_times && (has_measured(report, GX_PROCESSOR_GPU) ||
                         (shows_cpu && has_measured(report, GX_PROCESSOR_CPU))))
            add_part(parts, "%s", _("medians with quartiles"));
    GX_FOR_PTRS (GxReport, report, reports)
        if (of_times && gx_report_first_estimated(report))
            add_part(parts, "%s", _("estimates with likely ranges"));

    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, join(parts, SEPARATOR));
    GX_FOR_PTRS (GxReport, report, reports)
        if (of_times || !report->recorded)
            gx_strv_add_once(lines, describe_hardware(report));
    GX_FOR_PTRS (GxReport, report, reports)
        if (of_times && gx_report_first_estimated(report))
            gx_strv_add_once(lines, gx_caption_estimates(report));
    return join(lines, "\n");
}

char *gx_caption_text(const GPtrArray *reports, const GxShape *size, gboolean of_times)
{
    return text_of(reports, size, of_times, TRUE);
}

char *gx_caption_gpu_text(const GPtrArray *reports, const GxShape *size)
{
    return text_of(reports, size, TRUE, FALSE);
}
