#include "cudart/launch/device-printf.h"

#include "common/util/format.h"
#include "cudart/base/findings.h"
#include "cudart/launch/print-order.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

/* What one call takes of CUDA's buffer: 4,096 calls fill 1 MiB. */
#define BYTES_PER_CALL 256

/* The output of one grid. */
typedef struct {
    GxWorkId work;
    GxCallSite site; /* of the launch */
    const char *kernel;
    FILE *stream;
    GString *text;
} HeldOutput;

static GQueue held;

/* The grid that is running, or that ran last. */
typedef struct {
    HeldOutput output;
    GxCudaConfiguration configuration;
    GMutex mutex;   /* for the rest */
    GArray *prints; /* of GxPrint. When it is full, the newest replaces the oldest. */
    guint64 capacity, n_calls;
    GString *diverted; /* or NULL */
} Grid;

static Grid shared_grid;
static _Thread_local Grid own_grid;

static Grid *current_grid(void)
{
    return own_grid.diverted ? &own_grid : &shared_grid;
}

void gx_device_printf_divert(void *text)
{
    own_grid.diverted = text;
}

void gx_device_printf_restore(void *text)
{
    own_grid.diverted = NULL;
}

static void clear_print(gpointer print)
{
    g_free(((GxPrint *)print)->text);
}

void gx_device_printf_begin(const GxWorkRun *run, const GxCudaKernel *kernel,
                            const GxCudaConfiguration *configuration)
{
    Grid *grid = current_grid();
    if (!grid->prints) {
        grid->prints = g_array_new(FALSE, FALSE, sizeof(GxPrint));
        g_array_set_clear_func(grid->prints, clear_print);
    }
    grid->output = (HeldOutput){.work = run->id, .site = run->site, .kernel = kernel->name};
    grid->configuration = *configuration;
    grid->capacity = MAX(run->stream->gpu->limits[cudaLimitPrintfFifoSize] / BYTES_PER_CALL, 1);
    grid->n_calls = 0;
}

static guint64 linear_index(const unsigned index[3], const unsigned size[3])
{
    return index[0] + size[0] * (index[1] + (guint64)size[1] * index[2]);
}

static int count_values(const char *format)
{
    int count = 0;
    for (const char *at = format; (at = strchr(at, '%')) && at[1]; at += 2)
        count += at[1] != '%';
    return count;
}

/* Takes the print's text. */
static void add_print(GxPrint print)
{
    Grid *grid = current_grid();
    GxGridPlace place;
    gx_grid_locate(&place);
    print.block = linear_index(place.block, grid->configuration.grid);
    print.thread = (guint)linear_index(place.thread, grid->configuration.block);
    print.barriers = place.n_barriers;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&grid->mutex);
    print.number = grid->n_calls++;
    if (print.number < grid->capacity) {
        g_array_append_val(grid->prints, print);
    } else {
        GxPrint *oldest = &g_array_index(grid->prints, GxPrint, print.number % grid->capacity);
        clear_print(oldest);
        *oldest = print;
    }
}

int gx_device_printf(const char *format, va_list arguments, const void *caller)
{
    if (!format)
        return -1;
    GxPrint print = {.caller = caller};
    print.length = vasprintf(&print.text, format, arguments);
    if (print.length < 0)
        return -2;
    add_print(print);
    return count_values(format);
}

void gx_device_printf_add(GString *text)
{
    GxPrint print = {.length = (int)text->len};
    print.text = g_string_free(text, text->len == 0);
    if (print.text)
        add_print(print);
}

static void hold(FILE *stream, GString *text)
{
    HeldOutput *output = g_memdup2(&current_grid()->output, sizeof *output);
    output->stream = stream;
    output->text = text;
    g_queue_push_tail(&held, output);
}

void gx_device_printf_end(void)
{
    Grid *grid = current_grid();
    if (grid->n_calls == 0)
        return;
    if (grid->n_calls > grid->capacity)
        gx_report_remark(grid->output.site,
                         _("The kernel “%s” calls printf %s times, and the GPU’s buffer holds only "
                           "the last %s. Print less, or raise cudaLimitPrintfFifoSize with "
                           "cudaDeviceSetLimit."),
                         grid->output.kernel, gx_format_count((double)grid->n_calls).text,
                         gx_format_count((double)grid->capacity).text);
    GString *text = grid->diverted ? grid->diverted : g_string_new(NULL);
    gx_prints_join(grid->prints, text);
    if (!grid->diverted)
        hold(stdout, text);
    g_array_set_size(grid->prints, 0);
}

void gx_device_printf_hold_error(const char *text)
{
    hold(stderr, g_string_new(text));
}

void gx_device_printf_flush(void)
{
    for (GList *each = held.head, *next; each; each = next) {
        HeldOutput *output = each->data;
        next = each->next;
        if (gx_work_is_pending(output->work))
            continue;
        (void)fwrite(output->text->str, 1, output->text->len, output->stream);
        g_string_free(output->text, TRUE);
        g_free(output);
        g_queue_delete_link(&held, each);
    }
}

void gx_device_printf_report_lost(void)
{
    for (GList *each = held.head; each; each = each->next) {
        const HeldOutput *output = each->data;
        if (output->stream == stdout && output->text->len > 0)
            gx_report_finding(GX_FINDING_LOST_OUTPUT, output->site,
                              _("The program ends without waiting for the kernel “%s”, so what the "
                                "kernel prints is lost. Call cudaDeviceSynchronize after the "
                                "launch."),
                              output->kernel);
    }
}
