#include "runner/doctor/doctor.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "common/util/resources.h"
#include "config.h"
#include "engine/compile/gcc.h"
#include "engine/cuda/pci-scan.h"
#include "engine/host/dynamic-library.h"
#include "engine/host/package-install-hints.h"
#include "runner/build/compile-cache.h"
#include "runner/doctor/doctor-cuda.h"
#include "runner/doctor/doctor-programs.h"
#include "runner/machine/local-machine.h"

#include <glib/gi18n.h>

/* Returns a UTF-8 copy of a text from the system, which may be in any encoding, or NULL for NULL.
 * Takes ownership of `text`. */
static char *make_valid(char *text)
{
    g_autofree char *raw = text;
    return raw ? g_utf8_make_valid(raw, -1) : NULL;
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
    g_autoptr(GBytes) output = gx_compiler_run(compiler, (const char *[]){"-dumpfullversion", NULL},
                                               "", NULL, cancellable, NULL);
    return output && g_bytes_get_size(output) > 0
               ? g_strstrip(g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output)))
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
        item->found = g_strdup(_("Compiled code runs in a sandbox."));
        return TRUE;
    }
    gx_doctor_fail(item, error, _("The emulator, Inspect and the CPU variants cannot run."), NULL);
    item->advice = g_strdup(_("Use a Linux kernel, or a container, that allows seccomp."));
    return FALSE;
}

/* Returns whether the CPU's worker starts. */
static gboolean check_emulator(GxDoctor *doctor, gboolean has_gpu)
{
    const GxDevice *emulator = gx_local_emulator();
    GxDoctorItem *item =
        gx_doctor_report_add(doctor->report, "emulator", emulator->id, emulator->id);
    item->found =
        g_strdup(_("Runs kernels on the CPU for their results, and estimates their times."));
    gboolean compiles = check_gcc(doctor, emulator), starts = check_seccomp(doctor, emulator);
    if (compiles && starts)
        gx_smoke_test_device(doctor, item);
    else
        item->state = GX_DOCTOR_BROKEN;
    gx_doctor_check_programs(doctor->report, emulator->id);
    if (!has_gpu)
        gx_doctor_check_listings(doctor, emulator);
    return starts;
}

/* `starts` says whether the CPU's worker starts. */
static void check_cpu(GxDoctor *doctor, gboolean starts)
{
    GxDoctorItem *cpu = gx_doctor_report_add(doctor->report, "cpu", GX_CPU_ID, GX_CPU_ID);
    cpu->found = g_strdup(gx_local_machine()->cpu.name);
    if (!starts) {
        cpu->state = GX_DOCTOR_BROKEN;
        return;
    }
    GxDoctorItem *blas = gx_doctor_report_add(doctor->report, "openblas", "OpenBLAS", GX_CPU_ID);
    gx_smoke_test_library(doctor, blas, &(GxSmokeTest){GX_EXAMPLE_BLAS, GX_CPU_LIBRARY_VARIANT},
                          gx_package_command(GX_PACKAGE_OPENBLAS));

    /* FFTW has a separate library for each precision, and on some systems a separate package. */
    GxDoctorItem *fftw = gx_doctor_report_add(doctor->report, "fftw", "FFTW", GX_CPU_ID);
    for (const char *const *type = (const char *[]){"f32", "f64", NULL}; *type; type++)
        if (!gx_smoke_test_library(doctor, fftw,
                                   &(GxSmokeTest){GX_EXAMPLE_FFT, GX_CPU_LIBRARY_VARIANT, *type},
                                   gx_package_command(GX_PACKAGE_FFTW)))
            break;
}

static void make_texts_valid(GxDoctorItem *item)
{
    char **texts[] = {&item->version, &item->path,   &item->found,
                      &item->cost,    &item->advice, &item->command};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = make_valid(*texts[i]);
}

GxDoctorReport *gx_doctor_run(GxWorkerPool *pool, GCancellable *cancellable)
{
    GxDoctorReport *report = gx_doctor_report_new();
    g_autoptr(GStrvBuilder) ready = g_strv_builder_new();
    GxDoctor doctor = {.report = report, .ready = ready, .pool = pool, .cancellable = cancellable};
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
        if (device->kind == GX_DEVICE_CUDA) {
            gx_doctor_check_gpu(&doctor, device);
            gx_doctor_check_nvcc(report, device->id);
        }
    }
    check_cpu(&doctor, check_emulator(&doctor, has_gpu));

    GX_FOR_PTRS (GxDoctorItem, item, report->items)
        make_texts_valid(item);
    g_strfreev(report->ready);
    report->ready = g_strv_builder_end(ready);
    return report;
}
