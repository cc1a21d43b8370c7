/* The entry point of gpu-explorer: it runs a command, or else opens the window. */
#include "common/util/language.h"
#include "config.h"
#include "program/cli/cli.h"

#if HAVE_WINDOW
#include "program/window/application.h"
#include "program/window/ssh-askpass.h"
#endif

#include <glib/gi18n.h>
#include <signal.h>

int main(int argc, char **argv)
{
    gx_init_language();
    /* Writing to a runner that has died must give an error, and not kill this process. */
    (void)signal(SIGPIPE, SIG_IGN);

#if HAVE_WINDOW
    if (gx_ssh_askpass_is_requested())
        return gx_ssh_askpass_main(argv[1]);
#endif
    int status = gx_cli_main(argc, argv);
    if (status >= 0)
        return status;
#if HAVE_WINDOW
    return gx_application_main(argv[1]);
#else
    g_printerr("gpu-explorer: %s\n",
               _("This copy was built without the window. For its commands, see “gpu-explorer "
                 "--help”."));
    return GX_EXIT_REFUSED;
#endif
}
