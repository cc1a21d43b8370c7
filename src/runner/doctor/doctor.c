#include "common/util/error.h"
#include "common/util/format.h"
#include "common/util/resources.h"
#include "config.h"
#include "engine/compile/gcc.h"
#include "engine/cuda/pci-scan.h"
#include "engine/host/dynamic-library.h"
#include "engine/host/package-install-hints.h"
#include "runner/build/compile-cache.h"
#include "runner/doctor/doctor-private.h"
#include "runner/machine/local-machine.h"

#include <glib/gi18n.h>

/* A compiler's log may go on for pages, so only its first lines are shown. */
#define MAX_LINES 4

/* Returns a UTF-8 copy of a text from the system, which may be in any encoding, or NULL for NULL.
 * Takes ownership of `text`. */
static char *make_valid(char *text)
{
    g_autofree char *raw = text;
    return raw ? g_utf8_make_valid(raw, -1) : NULL;
}

void gx_doctor_fail(GxDoctorItem *item, const GError *error, const char *cost, char *command)
{
    gboolean is_missing = g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE);
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", MAX_LINES + 1);
    if (g_strv_length(lines) > MAX_LINES)
        g_clear_pointer(&lines[MAX_LINES], g_free);

    g_free(item->found);
    item->found = is_missing ? g_strdup_printf(_("%s is not installed."), item->title)
                             : g_strjoinv("\n", lines);
    item->state = is_missing ? GX_DOCTOR_MISSING : GX_DOCTOR_BROKEN;
    item->command = command;
    if (cost)
        gx_doctor_item_note(item, cost);
    if (!command && is_missing)
        item->advice = g_strdup(_("Install it with this system’s package manager."));
}

void gx_doctor_try_kernel(GxDoctor *doctor, GxDoctorItem *item)
{
    g_autoptr(GError) error = NULL;
    g_free(gx_smoke_test_run(&gx_smoke_test_kernel, item->device, doctor->pool, doctor->cancellable,
                             &error));
    if (!error) {
        g_strv_builder_add(doctor->ready, item->device);
        return;
    }
    item->state = GX_DOCTOR_BROKEN;
    gx_doctor_item_note(item, _("A small kernel was tried on it, and failed."));
    gx_doctor_item_note(item, error->message);
}

gboolean gx_doctor_try_library(GxDoctor *doctor, GxDoctorItem *item, const GxSmokeTest *test,
                               char *command)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *library =
        gx_smoke_test_run(test, item->device, doctor->pool, doctor->cancellable, &error);
    g_clear_pointer(&item->version, g_free);
    if (!library) {
        gx_doctor_fail(
            item, error,
            gx_text(_("The variant “%s” of %s, and any other that calls it, cannot run."),
                    test->variant, test->operation)
                .text,
            command);
        return FALSE;
    }
    /* Each library reports its name, and then its version. */
    item->version = g_strdup(library + strcspn(library, "0123456789"));
    g_free(command);
    return TRUE;
}

static void check_runner(GxDoctorReport *report)
{
    GxDoctorItem *item = gx_doctor_report_add(report, "runner", _("Runner"), NULL);
    item->version = g_strdup(GX_VERSION);
    item->path = gx_path_of_program();
}

static void check_cache(GxDoctorReport *report)
{
    GxDoctorItem *item = gx_doctor_report_add(report, "cache", _("Cache"), NULL);
    GxCacheStatus cache = gx_cache_status();
    item->path = gx_cache_folder();
    item->found =
        g_strdup_printf(_("Compiled kernels: %s (%s)"), gx_format_count(cache.entries).text,
                        gx_format_bytes(cache.bytes).text);
    g_autofree char *quoted = gx_library_quote_path(item->path);
    if (cache.write_errno != 0) {
        item->state = GX_DOCTOR_BROKEN;
        item->cost =
            g_strdup_printf(_("It cannot be written (%s), so kernels are compiled on every run."),
                            g_strerror(cache.write_errno));
        if (cache.is_locked_by_owner)
            item->command = g_strconcat("chmod u+rwx ", quoted, NULL);
        else
            item->advice = g_strdup(_("Set XDG_CACHE_HOME to a folder that you can write to."));
    } else if (cache.damaged > 0) {
        gx_doctor_item_note(
            item, _("Some are damaged, and will be compiled again when they are needed."));
    }
}

static char *read_gcc_version(const GxCompiler *compiler, GCancellable *cancellable)
{
    g_autoptr(GBytes) said = gx_compiler_run(compiler, (const char *[]){"-dumpfullversion", NULL},
                                             "", NULL, cancellable, NULL);
    return said && g_bytes_get_size(said) > 0
               ? g_strstrip(g_strndup(g_bytes_get_data(said, NULL), g_bytes_get_size(said)))
               : NULL;
}

static gboolean check_gcc(GxDoctor *doctor, const GxDevice *emulator)
{
    GxDoctorItem *item = gx_doctor_report_add(doctor->report, "compiler", "g++", emulator->id);
    g_autoptr(GError) error = NULL;
    const GxCompiler *compiler = gx_local_compiler(GX_COMPILER_FOR_KERNELS, emulator, &error);
    item->path = gx_gcc_find(NULL);
    item->version = compiler ? read_gcc_version(compiler, doctor->cancellable) : NULL;
    if (compiler && gx_smoke_test_compile(compiler, doctor->cancellable, &error))
        return TRUE;

    /* Installing the compiler helps only if the error is the compiler's, and not, say, a full
     * disk. */
    gx_doctor_fail(item, error,
                   _("The emulator, Inspect and your own code cannot run, nor can the CPU "
                     "variants of derivative."),
                   error->domain == GX_ERROR ? gx_package_command(GX_PACKAGE_COMPILER) : NULL);
    return FALSE;
}

/* The CPU's worker enters its sandbox before it reports that it is ready. */
static gboolean check_seccomp(GxDoctor *doctor, const GxDevice *emulator)
{
    GxDoctorItem *item = gx_doctor_report_add(doctor->report, "seccomp", "seccomp", emulator->id);
    g_autoptr(GError) error = NULL;
    if (gx_worker_pool_get(doctor->pool, GX_CPU_ID, NULL, doctor->cancellable, &error)) {
        item->found = g_strdup(_("Compiled code is confined."));
        return TRUE;
    }
    gx_doctor_fail(item, error, _("The emulator, Inspect and the CPU variants cannot run."), NULL);
    item->advice = g_strdup(_("Use a kernel of Linux, or a container, that allows seccomp."));
    return FALSE;
}

/* Returns whether the CPU's worker starts. */
static gboolean check_emulator(GxDoctor *doctor, gboolean has_gpu)
{
    const GxDevice *emulator = gx_local_emulator();
    GxDoctorItem *item =
        gx_doctor_report_add(doctor->report, "emulator", emulator->id, emulator->id);
    item->found = g_strdup(_("Runs kernels on the CPU, for their results but not their times."));
    gboolean compiles = check_gcc(doctor, emulator), starts = check_seccomp(doctor, emulator);
    if (compiles && starts)
        gx_doctor_try_kernel(doctor, item);
    else
        item->state = GX_DOCTOR_BROKEN;
    if (!has_gpu)
        gx_doctor_check_listings(doctor, emulator);
    return starts;
}

static void check_cpu(GxDoctor *doctor, gboolean starts)
{
    GxDoctorItem *cpu = gx_doctor_report_add(doctor->report, "cpu", GX_CPU_ID, GX_CPU_ID);
    cpu->found = g_strdup(gx_local_machine()->cpu.name);
    if (!starts) {
        cpu->state = GX_DOCTOR_BROKEN;
        return;
    }
    gx_doctor_try_library(
        doctor, gx_doctor_report_add(doctor->report, "openblas", "OpenBLAS", GX_CPU_ID),
        &(GxSmokeTest){"matmul", "cpu-library"}, gx_package_command(GX_PACKAGE_OPENBLAS));

    /* FFTW has a separate library for each precision, and on some systems a separate package. */
    GxDoctorItem *fftw = gx_doctor_report_add(doctor->report, "fftw", "FFTW", GX_CPU_ID);
    for (const char *const *type = (const char *[]){"f32", "f64", NULL}; *type; type++)
        if (!gx_doctor_try_library(doctor, fftw, &(GxSmokeTest){"fft", "cpu-library", *type},
                                   gx_package_command(GX_PACKAGE_FFTW)))
            break;
}

static void make_texts_valid(gpointer data, gpointer unused)
{
    GxDoctorItem *item = data;
    char **texts[] = {&item->version, &item->path,   &item->found,
                      &item->cost,    &item->advice, &item->command};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = make_valid(*texts[i]);
}

GxDoctorReport *gx_doctor_run(GxWorkerPool *pool, GCancellable *cancellable, GError **error)
{
    g_autoptr(GxDoctorReport) report = gx_doctor_report_new();
    g_autoptr(GStrvBuilder) ready = g_strv_builder_new();
    GxDoctor doctor = {report, ready, pool, cancellable};
    const GxMachine *machine = gx_local_machine();
    report->host = g_utf8_make_valid(g_get_host_name(), -1);
    report->system = make_valid(g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME));

    check_runner(report);
    check_cache(report);
    gx_doctor_check_driver(report, gx_pci_has_nvidia_card(GX_PCI_FOLDER));
    if (machine->cuda_version)
        gx_doctor_check_nvml(report);
    gboolean has_gpu = FALSE;
    for (guint i = 0; i < machine->devices->len && !g_cancellable_is_cancelled(cancellable); i++) {
        const GxDevice *device = machine->devices->pdata[i];
        has_gpu |= device->kind == GX_DEVICE_CUDA;
        if (device->kind == GX_DEVICE_CUDA)
            gx_doctor_check_gpu(&doctor, device);
    }
    check_cpu(&doctor, check_emulator(&doctor, has_gpu));

    g_ptr_array_foreach(report->items, make_texts_valid, NULL);
    g_strfreev(report->ready);
    report->ready = g_strv_builder_end(ready);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&report);
}

gboolean gx_doctor_serve(const GxMessage *request, GxWorkerPool *pool, GxChannel *client,
                         GCancellable *cancellable, GError **error)
{
    g_autoptr(GxDoctorReport) report = gx_doctor_run(pool, cancellable, error);
    if (!report)
        return FALSE;
    g_autoptr(GxMessage) reply = gx_message_new("checkup");
    gx_doctor_report_write(report, gx_json_add_object(reply->body, "checkup"));
    return gx_channel_reply(client, gx_message_id(request), reply, error);
}
