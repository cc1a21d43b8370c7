#include "chart/inspect.h"

#include "chart/inspect-words.h"
#include "cli/inspect-text.h"
#include "cli/machines.h"
#include "cli/outputs.h"
#include "cli/picture.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "client/inquiry.h"
#include "core/error.h"
#include "core/inspection-file.h"
#include "core/language.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>

static gboolean check_options(const GxRunOptions *options, GError **error)
{
    if (!gx_inspect_view_check(options->view, error) ||
        !gx_cli_check_one_machine(options->places, error))
        return FALSE;
    if (options->part.launch < 1 || options->part.line < 0 || options->part.layer < 0)
        return gx_refuse(error, _("Launches and lines count from 1, and layers from 0."));
    if (options->part.registers < 0 || options->part.registers > GX_MAX_REGISTERS)
        return gx_refuse(error, _("A thread has from 1 to %d registers."), GX_MAX_REGISTERS);
    if (!options->chart)
        return !options->view || gx_refuse(error, _("--view needs --chart FILE to draw into."));
    return gx_picture_check_file(options->chart, &options->style, error);
}

static void on_changed(GxInquiry *inquiry, gpointer data)
{
    if (isatty(STDERR_FILENO) && inquiry->share > 0)
        (void)fprintf(stderr, GX_CLEAR_LINE "%s",
                      inquiry->is_done
                          ? ""
                          : gx_text(_("Checking launch %d: %d%%"), (int)inquiry->launch + 1,
                                    (int)(100 * inquiry->share))
                                .text);
}

static gboolean on_interrupt(gpointer inquiry)
{
    gx_inquiry_stop(inquiry);
    return G_SOURCE_REMOVE;
}

static GxExit inspect_side(GxClient *client, const GxRunOptions *options, guint side,
                           GxInspection **inspection)
{
    GxFocus focus = {options->part.full, options->part.launch - 1};
    g_autoptr(GxInquiry) inquiry =
        gx_inquiry_start(client, options->job, side, &focus, on_changed, NULL);
    g_autoptr(GSource) interrupt = g_unix_signal_source_new(SIGINT);
    g_source_set_callback(interrupt, on_interrupt, inquiry, NULL);
    g_source_attach(interrupt, NULL);
    gx_inquiry_wait(inquiry);
    g_source_destroy(interrupt);
    if (inquiry->outcome == GX_OUTCOME_CANCELLED)
        return GX_EXIT_INTERRUPTED;
    if (inquiry->outcome != GX_OUTCOME_FINISHED || !inquiry->inspection) {
        gx_cli_say("gpu-explorer: %s",
                   inquiry->message ? inquiry->message : _("The runner gave no reason."));
        return inquiry->outcome == GX_OUTCOME_REFUSED ? GX_EXIT_REFUSED : GX_EXIT_FAILED;
    }
    *inspection = gx_inspection_ref(inquiry->inspection);
    (*inspection)->typed_registers = options->part.registers;
    return GX_EXIT_DONE;
}

static gboolean save_picture(const GxRunOptions *options, GxInspection *const sides[2],
                             GError **error)
{
    g_autoptr(GxFigure) figure = gx_inspect_view_figure(options->view, sides, options->part.line,
                                                        options->part.layer, error);
    g_autoptr(GxExperiment) experiment = gx_experiment_new(options->job, options->view);
    experiment->is_inspection = TRUE;
    experiment->part = options->part;
    return figure && gx_picture_write(figure, experiment, options->chart, &options->style, error);
}

static void write_side(const GxInspection *inspection, JsonObject *object)
{
    G_GNUC_UNUSED g_autoptr(GxEnglish) english = gx_english_begin();
    GxMainCost cost = gx_inspect_main_cost(inspection);
    g_autofree char *sentence = cost.sentence;
    gx_inspection_write(inspection, object);
    gx_json_set_string(object, "summary", sentence);
    gx_json_set_string(object, "cure", cost.cure);
}

static GxExit deliver(const GxRunOptions *options, GxInspection *const sides[2])
{
    g_autoptr(JsonObject) document = gx_json_new_document();
    g_autoptr(GError) error = NULL;
    gboolean has_faults = FALSE;
    for (guint i = 0; i < 2 && sides[i]; i++) {
        has_faults |= gx_inspection_has_faults(sides[i]);
        if (options->json)
            write_side(sides[i], i == 0 ? document : gx_json_add_object(document, "beside"));
        else
            gx_cli_print_inspection(sides[i], i == 0);
    }
    if (options->json)
        gx_cli_print_json(document);
    if (options->chart && !save_picture(options, sides, &error))
        return gx_cli_exit(GX_EXIT_FAILED, error);
    return has_faults ? GX_EXIT_FAILED : GX_EXIT_DONE;
}

GxExit gx_cli_inspect(GStrv given)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxRunOptions) options = {0};
    g_auto(GxSetup) setup = {0};
    if (!gx_inspect_options_parse(&options, given, &error) || !check_options(&options, &error) ||
        !gx_cli_check_outputs(&options, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    gx_inspection_complete_job(options.job);
    GxExit status = gx_setup_make(&setup, &options, options.places->pdata[0], TRUE);
    if (status != GX_EXIT_DONE)
        return status;
    guint indices[2], count = gx_inspection_choose(options.job, setup.plan, indices, &error);
    if (count == 0)
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    gx_setup_say_notes(&setup, FALSE);
    GxInspection *sides[2] = {NULL};
    for (guint i = 0; i < count && status == GX_EXIT_DONE; i++)
        status = inspect_side(setup.client, &options, i, &sides[i]);
    status = status == GX_EXIT_DONE ? deliver(&options, sides) : status;
    g_clear_pointer(&sides[0], gx_inspection_unref);
    g_clear_pointer(&sides[1], gx_inspection_unref);
    return status;
}
