/* gpu-explorer-loader runs a whole CUDA program on the emulator. It is the CUDA runtime for that
 * program, which the runner has built as a shared library. */
#include "common/util/language.h"
#include "cudart/api/runtime.h"
#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/clock/call-log.h"
#include "cudart/include/gx/launch.h"
#include "engine/emulator/grid.h"
#include "engine/host/module-loader.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* As a shell's, for a program that cannot be run. */
#define EXIT_CANNOT_RUN 126

/* The program's thread-local variables, which are its shared memory, can be aligned only as far as
 * those of the executable are. */
static _Thread_local _Alignas(1024) char alignment __attribute__((used));

typedef int (*MainFunc)(int argc, char **argv, char **environment);

int gx_cuda_is_device_code(void)
{
    return gx_grid_locate(NULL);
}

/* Runs after the program's own exit handlers and destructors. */
static void finish(int status, void *data)
{
    (void)fflush(NULL);
    gx_call_log_finish();
    gx_runtime_finish();
    _exit(status);
}

/* A program starts in the C locale, whatever the user's is. Only our messages are translated. */
static void init_language(void)
{
    gx_init_language();
    g_autofree char *messages = g_strdup(setlocale(LC_MESSAGES, NULL));
    (void)setlocale(LC_ALL, "C");
    (void)setlocale(LC_MESSAGES, messages);
}

G_GNUC_NORETURN static void give_up(const char *reason)
{
    gx_report_remark((GxCallSite){0}, "%s", reason);
    _exit(EXIT_CANNOT_RUN);
}

int main(int argc, char **argv)
{
    init_language();
    struct stat channel;
    g_autoptr(GError) error = NULL;
    if (fstat(GX_LOADER_CHANNEL_FD, &channel) != 0 || !S_ISSOCK(channel.st_mode) ||
        !gx_session_start(&error)) {
        g_printerr("%s\n", _("gpu-explorer starts this program. Use “gpu-explorer exec FILE.cu”."));
        return 2;
    }
    if (!gx_call_log_start(&error))
        give_up(error->message);
    /* The program's time starts with its main(). */
    gx_call_log_pause();
    on_exit(finish, NULL);
    gx_runtime_start();

    GxModule *program = gx_module_load(gx_message_blob(gx_session.start), &error);
    MainFunc run = program ? (MainFunc)gx_module_symbol(program, "main") : NULL;
    if (!run)
        give_up(error ? error->message : _("The program has no function “main”."));
    gx_call_log_resume();
    exit(run(argc, argv, environ));
}
