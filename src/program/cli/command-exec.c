/* The command `exec`, which runs a whole program, and then prints what was found. */
#include "common/exec/exec-report-json.h"
#include "common/exec/exec-summary.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "program/chart/timeline/timeline-figure.h"
#include "program/cli/chart-output.h"
#include "program/cli/commands.h"
#include "program/cli/connect.h"
#include "program/cli/output-conflicts.h"
#include "program/cli/program-console.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

/* What a shell gives for a program whose reader has gone, as in `program | head`. */
#define EXIT_BROKEN_PIPE (128 + SIGPIPE)

static gboolean check_options(const GxExecOptions *options, GError **error)
{
    if (options->title && !options->chart)
        return gx_refuse(error, _("%s needs --chart FILE to draw into."), "--title");
    return gx_cli_check_one_machine(options->machines, error) &&
           gx_cli_check_exec_outputs(options, error) &&
           (!options->report || gx_file_check_writable(options->report, error)) &&
           (!options->chart || gx_chart_output_check_file(options->chart, &options->style, error));
}

static gboolean has_crashed(const GxExecReport *report)
{
    gint64 number = report->exit_status - 128;
    return report->ending && (number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
                              number == SIGILL || number == SIGTRAP || number == SIGABRT);
}

static void print_report(const GxExecReport *report)
{
    GX_FOR_ALL (const GxFinding, finding, report->findings) {
        g_autofree char *text = gx_finding_describe(finding);
        gx_cli_printerr("%s", text);
    }
    GX_FOR_ALL (const GxExecRemark, remark, report->remarks) {
        if (remark->file)
            gx_cli_printerr(_("%s:%d: remark: %s"), remark->file, (int)remark->line, remark->text);
        else
            gx_cli_printerr("gpu-explorer: %s", remark->text);
    }
    if (report->ending)
        gx_cli_printerr("gpu-explorer: %s", report->ending);
    if (!report->device || has_crashed(report))
        return;
    GxExecSummary summary = gx_exec_summary_of(report);
    g_autofree char *sentence = gx_exec_summary_sentence(&summary);
    if (sentence)
        gx_cli_printerr("gpu-explorer: %s: %s", gx_device_card(report->device), sentence);
}

static gboolean save_chart(const GxExecOptions *options, GxExecReport *report, GError **error)
{
    g_autoptr(GxFigure) figure = gx_timeline_figure(report);
    gx_figure_replace_title(figure, options->title);
    return gx_chart_output_write(figure, NULL, options->chart, &options->style, error);
}

static GxExit choose_status(const GxProgramConsole *console)
{
    const GxExecRequest *request = console->request;
    const GxExecReport *report = request->report;
    if (console->output_error)
        return console->output_error == EPIPE ? EXIT_BROKEN_PIPE : GX_EXIT_FAILED;
    if (request->outcome == GX_OUTCOME_CANCELLED)
        return GX_EXIT_INTERRUPTED;
    if (request->outcome == GX_OUTCOME_REFUSED)
        return GX_EXIT_REFUSED;
    if (report->exit_status > 0 && !report->timed_out)
        return (GxExit)report->exit_status;
    return request->outcome == GX_OUTCOME_FINISHED && report->exit_status == 0 &&
                   report->findings->len == 0
               ? GX_EXIT_DONE
               : GX_EXIT_FAILED;
}

static GxExit print_and_save(const GxExecOptions *options, const GxProgramConsole *console)
{
    const GxExecRequest *request = console->request;
    GxExecReport *report = request->report;
    GxExit status = choose_status(console);
    if (console->output_error != EPIPE)
        print_report(report);
    if (console->output_error && console->output_error != EPIPE)
        gx_cli_printerr(_("gpu-explorer: Standard output cannot be written: %s."),
                        g_strerror(console->output_error));
    if (request->message)
        gx_cli_printerr("gpu-explorer: %s", request->message);
    if (request->outcome == GX_OUTCOME_REFUSED)
        return status;

    g_autoptr(GError) error = NULL;
    if ((options->report && !gx_exec_report_save(report, options->report, &error)) ||
        (options->chart && report->exit_status >= 0 && !save_chart(options, report, &error)))
        return gx_cli_exit(MAX(status, GX_EXIT_FAILED), error);
    return status;
}

/* Otherwise the pipes to the runner could get the numbers of the standard streams. */
static void fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

GxExit gx_cli_exec(GStrv args)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxExecOptions) options = {0};
    fill_closed_streams();
    if (!gx_exec_options_parse(&options, args, &error) || !check_options(&options, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    g_autoptr(GxClient) client = gx_cli_connect(options.machines->pdata[0], options.report != NULL);
    gx_cli_add_profiles(client, &options.profiles);
    g_autoptr(GxMachine) machine =
        gx_client_get_name(client) ? gx_cli_wait_for_machine(client, &error) : NULL;
    if (gx_client_get_name(client) && !machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);

    g_auto(GxProgramConsole) console = {0};
    gx_program_console_start(&console, client, options.job);
    gx_program_console_wait(&console);
    return print_and_save(&options, &console);
}
