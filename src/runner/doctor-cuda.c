#include "backend/cuda/driver.h"
#include "backend/cuda/nvml.h"
#include "backend/cuda/nvrtc.h"
#include "backend/cuda/releases.h"
#include "backend/packages.h"
#include "core/facts.h"
#include "core/format.h"
#include "runner/doctor-private.h"
#include "runner/probe.h"

#include <glib/gi18n.h>

/* Returns a pip command, preceded by the command that installs pip if pip is missing. Takes
 * ownership of `command`. */
static char *with_pip(char *command)
{
    g_autofree char *own = command, *pip = g_find_program_in_path("pip"),
                    *first = pip ? NULL : gx_package_command(GX_PACKAGE_PIP);
    return first ? g_strjoin("\n", first, own, NULL) : g_steal_pointer(&own);
}

static char *nvrtc_command(const GxDevice *device, int driver_version)
{
    g_autofree char *package = gx_nvrtc_package(device, driver_version);
    return package ? with_pip(gx_library_install_command(package)) : NULL;
}

/* Returns the name of an environment variable that is set and may be hiding the driver or its GPUs,
 * or NULL. */
static const char *suspect_variable(GxDriverState state)
{
    const char *name = state == GX_DRIVER_IDLE   ? "CUDA_VISIBLE_DEVICES"
                       : state <= GX_DRIVER_STUB ? "GPU_EXPLORER_LIBRARY_PATH"
                                                 : NULL;
    return name && g_getenv(name) ? name : NULL;
}

static void advise_on_driver(GxCheck *check, GxDriverState state, gboolean has_card)
{
    const char *variable = suspect_variable(state);
    if (state == GX_DRIVER_IDLE && g_getenv("SLURM_JOB_ID")) {
        check->advice = g_strdup(_("A Slurm job sees only the GPUs that it asks for. Add "
                                   "--gres=gpu:1 to the options for srun."));
    } else if (variable) {
        check->advice = g_strdup_printf(_("%s is set, and may be hiding a GPU."), variable);
    } else if (g_getenv("WSL_DISTRO_NAME")) {
        check->advice = g_strdup(_("Under WSL2, NVIDIA’s driver is installed in Windows alone."));
    } else if (state == GX_DRIVER_FAILED) {
        check->advice = g_strdup(_("If a restart does not mend it, install the driver again."));
    } else if (has_card) {
        check->advice = g_strdup(_("Install the driver, from your system’s repository of non-free "
                                   "software, and restart the computer."));
        check->command = gx_package_command(GX_PACKAGE_DRIVER);
    }
}

void gx_doctor_check_driver(GxCheckup *checkup, gboolean has_card)
{
    const GxMachine *machine = gx_probe_machine();
    GxCheck *check = gx_checkup_add(checkup, "driver", _("Driver"), NULL);
    if (machine->cuda_version) {
        check->version = g_strdup(machine->driver_version);
        check->path = g_strdup(gx_driver_path());
        check->found = check->version
                           ? g_strdup_printf(_("NVIDIA %s, for CUDA up to %s"), check->version,
                                             machine->cuda_version)
                           : g_strdup_printf(_("NVIDIA, for CUDA up to %s"), machine->cuda_version);
        return;
    }

    GxDriverState state = gx_driver_state();
    gboolean has_failed = state == GX_DRIVER_FAILED || state == GX_DRIVER_READY;
    check->found = g_strdup(machine->no_gpu_reason);
    check->state = !has_card && !has_failed  ? GX_CHECK_ABSENT
                   : state <= GX_DRIVER_STUB ? GX_CHECK_MISSING
                                             : GX_CHECK_BROKEN;
    check->cost = g_strdup(check->state == GX_CHECK_ABSENT
                               ? _("None is needed without an NVIDIA card: the emulator runs the "
                                   "kernels, and GPU times come from a recording.")
                               : _("This computer’s NVIDIA card cannot be used."));
    advise_on_driver(check, state, has_card);
}

void gx_doctor_check_nvml(GxCheckup *checkup)
{
    GxCheck *check = gx_checkup_add(checkup, "nvml", "NVML", NULL);
    check->path = g_strdup(gx_nvml_path());
    if (check->path)
        return;
    check->state = GX_CHECK_MISSING;
    check->found = g_strdup(_("It is not installed, or does not start."));
    check->cost = g_strdup(_("A GPU’s live readings and the driver’s version are not shown."));
    check->command = gx_package_command(GX_PACKAGE_NVML);
    check->advice = check->command ? NULL : g_strdup(_("It comes with NVIDIA’s driver."));
}

static void describe_nvrtc(GxCheck *check, const GxNvrtc *nvrtc)
{
    check->version = g_strdup_printf("%d.%d", nvrtc->major, nvrtc->minor);
    check->path = g_strdup(nvrtc->path);
}

/* Returns whether NVRTC compiles for the device. */
static gboolean check_nvrtc(GxExamination *examination, const GxDevice *device)
{
    GxCheck *check = gx_checkup_add(examination->checkup, "nvrtc", "NVRTC", device->id);
    int driver = gx_driver_version();
    g_autoptr(GError) error = NULL;
    const GxNvrtc *nvrtc = gx_nvrtc_choose(device, driver, &error),
                  *shown = nvrtc ? nvrtc : gx_nvrtc_any();
    const GxCompiler *compiler =
        nvrtc ? gx_probe_compiler(GX_COMPILER_FOR_KERNELS, device, &error) : NULL;
    if (shown)
        describe_nvrtc(check, shown);
    if (!compiler || !gx_trial_compile(compiler, examination->cancellable, &error)) {
        gx_doctor_fail(check, error, _("No kernel can run on this GPU."),
                       nvrtc_command(device, driver));
        if (shown && !nvrtc) {
            g_free(check->found);
            check->found = g_strdup_printf(
                _("Version %s is installed, but does not suit this GPU and driver."),
                check->version);
        }
        return FALSE;
    }

    g_autofree char *target = gx_nvrtc_target(nvrtc, gx_device_capability(device), driver);
    check->found = g_strdup_printf("%s → %s", check->version, target);
    if (!g_str_has_prefix(target, "sm_")) {
        gx_check_note(check, _("It is older than this GPU, so the driver finishes its code. First "
                               "runs are slower, and registers are not shown."));
        if (1000 * nvrtc->major + 10 * nvrtc->minor < driver)
            check->command = nvrtc_command(device, driver);
    }
    return TRUE;
}

static void check_library(GxExamination *examination, const GxDevice *device,
                          const GxCudaLibrary *library, const char *operation)
{
    GxCheck *check =
        gx_checkup_add(examination->checkup, library->stem, library->title, device->id);
    gx_doctor_try_library(examination, check, &(GxTrial){operation, "library"},
                          with_pip(gx_cuda_library_command(library, gx_driver_version(),
                                                           gx_device_capability(device))));
    if (check->state == GX_CHECK_MISSING) {
        g_free(check->found);
        check->found = g_strdup(_("None that suits this GPU and driver is installed."));
    }
}

static void add_peculiarities(GxCheck *check, const GxDevice *device)
{
    if (device->watchdog)
        gx_check_note(check, gx_facts_watchdog_warning());
    if (device->integrated)
        gx_check_note(check, _("Its memory is the CPU’s, so arrays that are copied to it take "
                               "twice their size."));
    if (!gx_device_architecture(device))
        gx_check_note(check, _("This program does not know its architecture, and so not its cores "
                               "or its peak rates."));
}

void gx_doctor_check_gpu(GxExamination *examination, const GxDevice *device)
{
    GxCheck *check = gx_checkup_add(examination->checkup, "gpu", device->id, device->id);
    check->version = g_strdup_printf("%d.%d", (int)device->major, (int)device->minor);
    check->found = g_strdup_printf(_("%s, compute capability %s, %s"), device->name, check->version,
                                   gx_format_bytes((double)device->memory_bytes).text);
    g_autofree char *package = gx_nvrtc_package(device, gx_driver_version());
    if (device->problem && !package) {
        check->state = GX_CHECK_BROKEN;
        check->cost = g_strdup(device->problem);
        return;
    }

    add_peculiarities(check, device);
    if (check_nvrtc(examination, device))
        gx_doctor_try_kernel(examination, check);
    else
        check->state = GX_CHECK_BROKEN;

    /* On a GPU that cannot be opened the libraries would fail, even if they are in order. */
    if (gx_pool_get(examination->pool, device->id, NULL, examination->cancellable, NULL)) {
        check_library(examination, device, &gx_cublas_library, "matmul");
        check_library(examination, device, &gx_cufft_library, "fft");
    }
}

void gx_doctor_check_listings(GxExamination *examination, const GxDevice *emulator)
{
    GxCheck *check = gx_checkup_add(examination->checkup, "nvrtc", "NVRTC", emulator->id);
    g_autoptr(GError) error = NULL;
    const GxCompiler *compiler = gx_probe_compiler(GX_COMPILER_FOR_LISTINGS, emulator, &error);
    if (compiler)
        describe_nvrtc(check, gx_nvrtc_choose(emulator, G_MAXINT, NULL));
    if (compiler && gx_trial_compile(compiler, examination->cancellable, &error))
        return;
    gx_doctor_fail(check, error,
                   _("With no GPU it is optional: it shows a kernel’s registers and PTX."),
                   nvrtc_command(emulator, G_MAXINT));
    if (!compiler)
        check->state = GX_CHECK_ABSENT;
}
