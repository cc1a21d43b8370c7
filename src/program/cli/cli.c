#include "program/cli/cli.h"

#include "common/util/file.h"
#include "common/util/format.h"
#include "common/util/strv.h"
#include "config.h"
#include "program/cli/commands.h"
#include "program/experiment/experiment.h"
#include "program/files/cuda-file.h"
#include "program/lesson/lesson.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

static const struct {
    const char *name;
    GxExit (*run)(GStrv arguments);
    const char *usage;
    const char *summary;
} commands[] = {
    {"devices", gx_cli_devices, "devices", N_("Describe the GPUs, the emulator and the CPU")},
    {"doctor", gx_cli_doctor, "doctor",
     N_("Say what is installed, and how to fix what is missing")},
    {"calibrate", gx_cli_calibrate, "calibrate",
     N_("Measure a GPU’s rates, so that its times can be estimated")},
    {"list", gx_cli_list, "list", N_("List the operations, with their variants and parameters")},
    {"run", gx_cli_run, N_("run OPERATION|FILE.cu"),
     N_("Run, check and time an operation or your own kernel")},
    {"exec", gx_cli_exec, N_("exec FILE.cu…"),
     N_("Run a whole CUDA program, and find its mistakes")},
    {"inspect", gx_cli_inspect, N_("inspect OPERATION|FILE.cu"),
     N_("Show why a kernel is slow or wrong, without a GPU")},
    {"compile", gx_cli_compile, N_("compile FILE.cu"),
     N_("Show a file’s kernels, messages, registers and PTX")},
    {"chart", gx_cli_chart, N_("chart RESULTS.json…"), N_("Draw saved results")},
    {"lesson", gx_cli_lesson, N_("lesson [NAME|FILE.lesson]"),
     N_("List the lessons, or play, record or draw one")},
    {0},
};

static GxExit print_help(void)
{
    gx_cli_print("%s\n\n", _("GPU Explorer compares the speed of the CPU and of CUDA kernels, and "
                             "draws the results."));
    g_autoptr(GPtrArray) rows = gx_text_table_new();
    gx_text_table_add(rows, "gpu-explorer", _("[FILE]"), _("Open the window"), NULL);
    for (guint i = 0; commands[i].name; i++)
        gx_text_table_add(rows, "gpu-explorer", _(commands[i].usage), _(commands[i].summary), NULL);
    gx_cli_print_table(rows, "  ", "lll");
    gx_cli_print("\n%s\n", _("Each command lists its options with --help."));
    return GX_EXIT_DONE;
}

static GxExit run_command(char **arguments)
{
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, arguments[0]))
        return print_help();
    if (g_str_equal(arguments[0], "--version")) {
        gx_cli_print("gpu-explorer %s\n", GX_VERSION);
        return GX_EXIT_DONE;
    }

    g_autoptr(GError) error = NULL;
    g_autofree const char **names = gx_strv_of_rows(commands);
    int index = gx_strv_choose(names, arguments[0], _("There is no command “%s”. Choose from: %s."),
                               &error);
    g_set_prgname(gx_text("gpu-explorer %s", arguments[0]).text);
    return index < 0 ? gx_cli_exit(GX_EXIT_REFUSED, error) : commands[index].run(arguments);
}

static gboolean names_file(const char *word)
{
    return gx_is_cuda_file(word) || gx_experiment_is_file(word) ||
           gx_file_has_extension(word, GX_LESSON_EXTENSION) ||
           gx_file_has_extension(word, GX_FORMULA_EXTENSION);
}

int gx_cli_main(int argc, char **argv)
{
    if (argc < 2 || (argc == 2 && names_file(argv[1])))
        return -1;
    GxExit status = run_command(argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;
    gx_cli_printerr(_("gpu-explorer: Standard output cannot be written: %s."), g_strerror(errno));
    return (int)MAX(status, GX_EXIT_FAILED);
}
