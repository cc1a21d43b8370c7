/* gpu-explorer-runner: everything that touches a GPU or runs compiled code. It has no GTK. */
#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"
#include "config.h"
#include "core/language.h"
#include "core/resources.h"
#include "runner/probe.h"
#include "runner/server.h"
#include "worker/worker.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static int serve(void)
{
    /* Whatever a library prints must not land in the middle of a message. */
    int messages = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    g_autoptr(GInputStream) input = g_unix_input_stream_new(STDIN_FILENO, FALSE);
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(messages, TRUE);
    g_autoptr(GxChannel) client = gx_channel_new(input, output);
    return gx_serve(client);
}

/* For build-aux: the folder to install into, then what pip should fetch for the GPUs that lack it.
 */
static int list_missing_packages(void)
{
    g_autofree char *folder = gx_library_package_folder();
    g_print("%s\n", folder);
    const GxMachine *machine = gx_probe_machine();
    for (guint i = 0; i < machine->devices->len; i++) {
        const GxDevice *device = machine->devices->pdata[i];
        const char *package =
            device->problem ? gx_nvrtc_package(device, gx_driver_version()) : NULL;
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
    if (argc >= 5 && g_str_equal(argv[1], "--nvrtc"))
        return gx_nvrtc_main(argc - 2, argv + 2);
    if (argc == 2 && g_str_equal(argv[1], "--missing-packages"))
        return list_missing_packages();
    if (argc == 2 && g_str_equal(argv[1], "--version")) {
        g_print("gpu-explorer-runner %s\n", GX_VERSION);
        return 0;
    }
    g_printerr(
        "%s\n",
        _("gpu-explorer starts this program, and talks to it over standard input and output."));
    return 2;
}
