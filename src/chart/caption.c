#include "chart/caption.h"

#include <glib/gi18n.h>

#define SEPARATOR " · "

/* Takes `text`. */
static void add_once(GPtrArray *parts, char *text)
{
    if (g_ptr_array_find_with_equal_func(parts, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(parts, text);
}

static char *join(GPtrArray *parts, const char *separator)
{
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(separator, (char **)parts->pdata);
}

/* The names of the devices that a processor of this kind stands for, or an empty text. */
static char *list_devices(const GxReport *report, GxProcessor processor)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    gboolean several = gx_report_aspects(report) & GX_ASPECT_DEVICE;
    for (guint i = 0; i < report->entries->len; i++) {
        const GxPoint *point = &gx_report_entry(report, i)->point;
        const GxDevice *device = point->processor == processor
                                     ? gx_machine_device(report->machine, point->device, NULL)
                                     : NULL;
        if (device)
            add_once(names, several ? g_strdup_printf("%s (%s)", device->name, device->id)
                                    : g_strdup(device->name));
    }
    return join(names, ", ");
}

char *gx_caption_heading(const GxReport *report)
{
    g_autofree char *gpus = list_devices(report, GX_PROCESSOR_GPU);
    /* The date leads, because it is the end that a narrow panel cuts off. */
    if (report->recorded)
        return g_strdup_printf("%s, %s", gx_report_day(report).text, gpus);
    if (*gpus == '\0')
        return g_strdup_printf(_("CPU: %s"), report->machine->cpu.name);
    if (!gx_report_first_on(report, GX_PROCESSOR_CPU))
        return g_steal_pointer(&gpus);
    return g_strdup_printf(_("%s against %s"), gpus, report->machine->cpu.name);
}

static void describe_point(GPtrArray *parts, const GxPoint *point, guint varying)
{
    const GxOperation *operation = point->operation;
    add_once(parts, g_strdup(_(operation->title)));
    add_once(parts, g_strdup(gx_types[point->type].name));
    for (guint i = 0; operation->parameters[i].name; i++) {
        const GxValue *value = &point->values[i];
        const char *name = operation->parameters[i].name;
        if (varying & (guint)GX_ASPECT_PARAMETER << i)
            continue;
        if (value->derived && varying & GX_ASPECT_SIZE)
            add_once(parts, g_strdup_printf(_("%s follows the size"), name));
        else
            add_once(parts, g_strdup_printf("%s = %s", name,
                                            value->text ? value->text
                                                        : gx_format_digits(value->number, 6).text));
    }
}

static void describe_launch(GPtrArray *parts, const GxPoint *point, guint varying,
                            gboolean of_times)
{
    GxShape block = gx_shape_trim(&point->block), grid = gx_shape_trim(&point->grid);
    if (block.rank > 0 && !(varying & GX_ASPECT_BLOCK))
        add_once(parts, g_strdup_printf(_("block %s"), gx_format_shape(&block).text));
    if (grid.rank > 0 && !(varying & GX_ASPECT_GRID))
        add_once(parts, point->automatic_grid
                            ? g_strdup(_("automatic grid"))
                            : g_strdup_printf(_("grid %s"), gx_format_shape(&grid).text));
    if (of_times && point->processor == GX_PROCESSOR_GPU)
        add_once(parts, g_strdup_printf(_("%s memory"), gx_memory_names[point->memory]));
}

static void describe_job(GPtrArray *parts, const GxReport *report, gboolean of_times)
{
    guint varying = gx_report_aspects(report);
    const GxPoint *first = &gx_report_entry(report, 0)->point;
    for (guint i = 0; i < report->entries->len; i++)
        varying |= gx_point_compare(first, &gx_report_entry(report, i)->point) & GX_ASPECT_SIZE;

    for (guint i = 0; i < report->entries->len; i++)
        describe_point(parts, &gx_report_entry(report, i)->point, varying);
    g_autofree const char **inputs = gx_job_keys(report->job->inputs);
    for (const char **name = inputs; *name; name++)
        add_once(parts, g_strdup_printf("%s = %s", *name,
                                        (char *)g_hash_table_lookup(report->job->inputs, *name)));
    for (guint i = 0; i < report->entries->len; i++)
        describe_launch(parts, &gx_report_entry(report, i)->point, varying, of_times);
    if (of_times && gx_report_first_on(report, GX_PROCESSOR_GPU))
        add_once(parts,
                 g_strdup(report->job->warm_cache ? _("warm L2 cache") : _("cold L2 cache")));
}

static char *describe_hardware(const GxReport *report)
{
    const GxMachine *machine = report->machine;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *gpus = list_devices(report, GX_PROCESSOR_GPU);
    add_once(parts, g_strdup_printf(report->recorded ? _("Recorded on another computer, %s")
                                                     : _("Run on %s"),
                                    gx_report_day(report).text));
    if (*gpus)
        add_once(parts, g_strdup_printf(_("GPU: %s"), gpus));
    if (gx_report_first_on(report, GX_PROCESSOR_EMULATOR))
        add_once(parts, g_strdup(_("kernels emulated on the CPU")));
    add_once(parts, g_strdup_printf(
                        ngettext("CPU: %s, %d thread", "CPU: %s, %d threads", machine->cpu.threads),
                        machine->cpu.name, (int)machine->cpu.threads));
    return join(parts, SEPARATOR);
}

char *gx_caption_of(const GPtrArray *reports, gboolean of_times)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < reports->len; i++)
        describe_job(parts, reports->pdata[i], of_times);
    if (of_times)
        add_once(parts, g_strdup(_("medians with quartiles")));

    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, join(parts, SEPARATOR));
    for (guint i = 0; i < reports->len; i++)
        if (of_times || !((GxReport *)reports->pdata[i])->recorded)
            g_ptr_array_add(lines, describe_hardware(reports->pdata[i]));
    return join(lines, "\n");
}
