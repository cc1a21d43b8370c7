/* gpu-explorer-runner does everything that touches a GPU or runs compiled code. Its arguments
 * decide whether this process is the server, a worker, the NVRTC compiler or a program's
 * supervisor. */
#include "common/util/file.h"
#include "common/util/language.h"
#include "config.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvrtc.h"
#include "runner/doctor/doctor.h"
#include "runner/exec/process/supervisor.h"
#include "runner/machine/local-machine.h"
#include "runner/server.h"
#include "worker/worker-main.h"

#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static int serve(void)
{
    g_autoptr(GInputStream) input = g_unix_input_stream_new(STDIN_FILENO, FALSE);
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(gx_file_take_stdout(), TRUE);
    g_autoptr(GxChannel) client = gx_channel_new(input, output);
    return gx_serve(client);
}

/* `gpu-explorer doctor`, for a computer that has only the runner. */
static int run_doctor(gboolean json)
{
    (void)signal(SIGINT, SIG_DFL);
    if (json)
        g_setenv("LANGUAGE", "C", TRUE);
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(gx_file_take_stdout(), TRUE);
    GxWorkerPool *pool = gx_worker_pool_new();
    g_autoptr(GxDoctorReport) report = gx_doctor_run(pool, NULL);
    gx_worker_pool_free(pool);

    g_autofree char *text = gx_doctor_report_to_string(report, json);
    gboolean is_written = g_output_stream_write_all(output, text, strlen(text), NULL, NULL, NULL);
    return is_written && gx_doctor_report_can_run(report) ? 0 : 1;
}

/* Prints, for the scripts in build-aux, the folder to install into, and then the pip package for
 * each GPU that has no suitable NVRTC. */
static int list_missing_packages(void)
{
    g_autofree char *folder = gx_library_package_folder();
    g_print("%s\n", folder);
    const GxMachine *machine = gx_local_machine();
    GX_FOR_PTRS (const GxDevice, device, machine->devices) {
        g_autofree char *package = device->kind == GX_DEVICE_CUDA && device->problem
                                       ? gx_nvrtc_package(device, gx_driver_version())
                                       : NULL;
        if (package)
            g_print("%s\n", package);
    }
    return 0;
}

int main(int argc, char **argv)
{
    gx_init_language();
    (void)signal(SIGPIPE, SIG_IGN);
    /* Ctrl+C reaches the whole process group. The client decides what it means. */
    (void)signal(SIGINT, SIG_IGN);

    if (argc == 1 && !isatty(STDIN_FILENO))
        return serve();
    if (argc == 3 && g_str_equal(argv[1], "--worker")) {
        prctl(PR_SET_NAME, "gx-worker");
        gx_worker_main(argv[2]);
    }
    if (argc >= 2 && g_str_equal(argv[1], "--supervise"))
        return gx_supervisor_main(argv + 1);
    if (argc >= 5 && g_str_equal(argv[1], "--nvrtc"))
        return gx_nvrtc_main(argc - 2, argv + 2);
    if ((argc == 2 || (argc == 3 && g_str_equal(argv[2], "--json"))) &&
        g_str_equal(argv[1], "--doctor"))
        return run_doctor(argc == 3);
    if (argc == 2 && g_str_equal(argv[1], "--missing-packages"))
        return list_missing_packages();
    if (argc == 2 && g_str_equal(argv[1], "--version")) {
        g_print("gpu-explorer-runner %s\n", GX_VERSION);
        return 0;
    }
    g_printerr(
        "%s\n  gpu-explorer-runner --doctor [--json]\n    %s\n",
        _("gpu-explorer starts this program, and talks to it over standard input and output."),
        _("Say what is installed, and how to fix what is missing"));
    return 2;
}
