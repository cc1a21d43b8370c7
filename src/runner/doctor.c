#include "backend/cuda/bus.h"
#include "backend/gcc.h"
#include "backend/library.h"
#include "backend/packages.h"
#include "config.h"
#include "core/error.h"
#include "core/format.h"
#include "core/resources.h"
#include "runner/cache.h"
#include "runner/doctor-private.h"
#include "runner/probe.h"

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

void gx_doctor_fail(GxCheck *check, const GError *error, const char *cost, char *command)
{
    gboolean is_missing = g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE);
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", MAX_LINES + 1);
    if (g_strv_length(lines) > MAX_LINES)
        g_clear_pointer(&lines[MAX_LINES], g_free);

    g_free(check->found);
    check->found = is_missing ? g_strdup_printf(_("%s is not installed."), check->title)
                              : g_strjoinv("\n", lines);
    check->state = is_missing ? GX_CHECK_MISSING : GX_CHECK_BROKEN;
    check->command = command;
    if (cost)
        gx_check_note(check, cost);
    if (!command && is_missing)
        check->advice = g_strdup(_("Install it with this system’s package manager."));
}

void gx_doctor_try_kernel(GxExamination *examination, GxCheck *check)
{
    g_autoptr(GError) error = NULL;
    g_free(gx_trial_run(&gx_trial_kernel, check->device, examination->pool,
                        examination->cancellable, &error));
    if (!error) {
        g_strv_builder_add(examination->ready, check->device);
        return;
    }
    check->state = GX_CHECK_BROKEN;
    gx_check_note(check, _("A small kernel was tried on it, and failed."));
    gx_check_note(check, error->message);
}

gboolean gx_doctor_try_library(GxExamination *examination, GxCheck *check, const GxTrial *trial,
                               char *command)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *library =
        gx_trial_run(trial, check->device, examination->pool, examination->cancellable, &error);
    g_clear_pointer(&check->version, g_free);
    if (!library) {
        gx_doctor_fail(
            check, error,
            gx_text(_("The variant “%s” of %s, and any other that calls it, cannot run."),
                    trial->variant, trial->operation)
                .text,
            command);
        return FALSE;
    }
    /* Each library reports its name, and then its version. */
    check->version = g_strdup(library + strcspn(library, "0123456789"));
    g_free(command);
    return TRUE;
}

static void check_runner(GxCheckup *checkup)
{
    GxCheck *check = gx_checkup_add(checkup, "runner", _("Runner"), NULL);
    check->version = g_strdup(GX_VERSION);
    check->path = gx_path_of_program();
}

static void check_cache(GxCheckup *checkup)
{
    GxCheck *check = gx_checkup_add(checkup, "cache", _("Cache"), NULL);
    GxCacheSurvey survey = gx_cache_survey();
    check->path = gx_cache_folder();
    check->found =
        g_strdup_printf(_("Compiled kernels: %s (%s)"), gx_format_count(survey.entries).text,
                        gx_format_bytes(survey.bytes).text);
    g_autofree char *quoted = gx_library_quote_path(check->path);
    if (survey.write_errno != 0) {
        check->state = GX_CHECK_BROKEN;
        check->cost =
            g_strdup_printf(_("It cannot be written (%s), so kernels are compiled on every run."),
                            g_strerror(survey.write_errno));
        if (survey.is_locked_by_owner)
            check->command = g_strconcat("chmod u+rwx ", quoted, NULL);
        else
            check->advice = g_strdup(_("Set XDG_CACHE_HOME to a folder that you can write to."));
    } else if (survey.damaged > 0) {
        gx_check_note(check,
                      _("Some are damaged, and will be compiled again when they are needed."));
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

static gboolean check_gcc(GxExamination *examination, const GxDevice *emulator)
{
    GxCheck *check = gx_checkup_add(examination->checkup, "compiler", "g++", emulator->id);
    g_autoptr(GError) error = NULL;
    const GxCompiler *compiler = gx_probe_compiler(GX_COMPILER_FOR_KERNELS, emulator, &error);
    check->path = gx_gcc_find(NULL);
    check->version = compiler ? read_gcc_version(compiler, examination->cancellable) : NULL;
    if (compiler && gx_trial_compile(compiler, examination->cancellable, &error))
        return TRUE;

    /* Installing the compiler helps only if the error is the compiler's, and not, say, a full
     * disk. */
    gx_doctor_fail(check, error,
                   _("The emulator, Inspect and your own code cannot run, nor can the CPU "
                     "variants of derivative."),
                   error->domain == GX_ERROR ? gx_package_command(GX_PACKAGE_COMPILER) : NULL);
    return FALSE;
}

/* The CPU's worker enters its sandbox before it reports that it is ready. */
static gboolean check_seccomp(GxExamination *examination, const GxDevice *emulator)
{
    GxCheck *check = gx_checkup_add(examination->checkup, "seccomp", "seccomp", emulator->id);
    g_autoptr(GError) error = NULL;
    if (gx_pool_get(examination->pool, GX_CPU_ID, NULL, examination->cancellable, &error)) {
        check->found = g_strdup(_("Compiled code is confined."));
        return TRUE;
    }
    gx_doctor_fail(check, error, _("The emulator, Inspect and the CPU variants cannot run."), NULL);
    check->advice = g_strdup(_("Use a kernel of Linux, or a container, that allows seccomp."));
    return FALSE;
}

/* Returns whether the CPU's worker starts. */
static gboolean check_emulator(GxExamination *examination, gboolean has_gpu)
{
    const GxDevice *emulator = gx_probe_emulator();
    GxCheck *check = gx_checkup_add(examination->checkup, "emulator", emulator->id, emulator->id);
    check->found = g_strdup(_("Runs kernels on the CPU, for their results but not their times."));
    gboolean compiles = check_gcc(examination, emulator),
             starts = check_seccomp(examination, emulator);
    if (compiles && starts)
        gx_doctor_try_kernel(examination, check);
    else
        check->state = GX_CHECK_BROKEN;
    if (!has_gpu)
        gx_doctor_check_listings(examination, emulator);
    return starts;
}

static void check_cpu(GxExamination *examination, gboolean starts)
{
    GxCheck *cpu = gx_checkup_add(examination->checkup, "cpu", GX_CPU_ID, GX_CPU_ID);
    cpu->found = g_strdup(gx_probe_machine()->cpu.name);
    if (!starts) {
        cpu->state = GX_CHECK_BROKEN;
        return;
    }
    gx_doctor_try_library(
        examination, gx_checkup_add(examination->checkup, "openblas", "OpenBLAS", GX_CPU_ID),
        &(GxTrial){"matmul", "cpu-library"}, gx_package_command(GX_PACKAGE_OPENBLAS));

    /* FFTW has a separate library for each precision, and on some systems a separate package. */
    GxCheck *fftw = gx_checkup_add(examination->checkup, "fftw", "FFTW", GX_CPU_ID);
    for (const char *const *type = (const char *[]){"f32", "f64", NULL}; *type; type++)
        if (!gx_doctor_try_library(examination, fftw, &(GxTrial){"fft", "cpu-library", *type},
                                   gx_package_command(GX_PACKAGE_FFTW)))
            break;
}

static void make_texts_valid(gpointer data, gpointer unused)
{
    GxCheck *check = data;
    char **texts[] = {&check->version, &check->path,   &check->found,
                      &check->cost,    &check->advice, &check->command};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = make_valid(*texts[i]);
}

GxCheckup *gx_doctor_examine(GxPool *pool, GCancellable *cancellable, GError **error)
{
    g_autoptr(GxCheckup) checkup = gx_checkup_new();
    g_autoptr(GStrvBuilder) ready = g_strv_builder_new();
    GxExamination examination = {checkup, ready, pool, cancellable};
    const GxMachine *machine = gx_probe_machine();
    checkup->host = g_utf8_make_valid(g_get_host_name(), -1);
    checkup->system = make_valid(g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME));

    check_runner(checkup);
    check_cache(checkup);
    gx_doctor_check_driver(checkup, gx_bus_has_card(GX_PCI_FOLDER));
    if (machine->cuda_version)
        gx_doctor_check_nvml(checkup);
    gboolean has_gpu = FALSE;
    for (guint i = 0; i < machine->devices->len && !g_cancellable_is_cancelled(cancellable); i++) {
        const GxDevice *device = machine->devices->pdata[i];
        has_gpu |= device->kind == GX_DEVICE_CUDA;
        if (device->kind == GX_DEVICE_CUDA)
            gx_doctor_check_gpu(&examination, device);
    }
    check_cpu(&examination, check_emulator(&examination, has_gpu));

    g_ptr_array_foreach(checkup->checks, make_texts_valid, NULL);
    g_strfreev(checkup->ready);
    checkup->ready = g_strv_builder_end(ready);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&checkup);
}

gboolean gx_doctor_serve(const GxMessage *request, GxPool *pool, GxChannel *client,
                         GCancellable *cancellable, GError **error)
{
    g_autoptr(GxCheckup) checkup = gx_doctor_examine(pool, cancellable, error);
    if (!checkup)
        return FALSE;
    g_autoptr(GxMessage) reply = gx_message_new("checkup");
    gx_checkup_write(checkup, gx_json_add_object(reply->body, "checkup"));
    return gx_channel_reply(client, gx_message_id(request), reply, error);
}
