/* gpu-explorer: the window, or one of the commands. */
#include "app/application.h"
#include "cli/cli.h"
#include "core/language.h"

#include <signal.h>

int main(int argc, char **argv)
{
    gx_init_language();
    /* A runner that has died is an error to report, not a reason to die as well. */
    (void)signal(SIGPIPE, SIG_IGN);

    int status = gx_cli_main(argc, argv);
    return status >= 0 ? status : gx_application_main(argv[1]);
}
