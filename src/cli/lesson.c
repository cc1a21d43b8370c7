#include "cli/machines.h"
#include "cli/outputs.h"
#include "cli/picture.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/file.h"
#include "lesson/prose.h"
#include "lesson/tour.h"

#include <glib/gi18n.h>

typedef struct {
    char *device, *chart;
    GxStyleWords style;
    gboolean records;

    GxLesson *lesson;
    GxTape *tape;
    gboolean has_ended, has_failed;
} Recital;

static void clear_recital(Recital *self)
{
    g_free(self->device);
    g_free(self->chart);
    gx_style_words_clear(&self->style);
    g_clear_pointer(&self->lesson, gx_lesson_unref);
    g_clear_pointer(&self->tape, gx_tape_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recital, clear_recital)

static GxExit list_lessons(void)
{
    g_auto(GStrv) names = gx_lesson_names();
    g_autoptr(GPtrArray) rows = gx_table_new();
    for (guint i = 0; names[i]; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GxLesson) lesson = gx_lesson_find(names[i], &error);
        if (!lesson)
            return gx_cli_exit(GX_EXIT_FAILED, error);
        gx_table_add(rows, gx_text("%u", i + 1).text, strchr(names[i], '-') + 1, lesson->title,
                     NULL);
    }
    gx_cli_print_table(rows, "", "rll");
    return GX_EXIT_DONE;
}

static void print_prose(const char *lead, const char *text, const GxFigures *figures)
{
    g_autofree char *words = text ? gx_prose_spell(text, figures, FALSE) : NULL;
    if (words)
        gx_cli_print("%s%s%s\n", lead, *lead ? " " : "", words);
}

static void on_played(const GxPerformance *performance, guint index, gpointer data)
{
    Recital *self = data;
    const GxStep *step = performance->step;
    const GxFigures *figures = performance->figures;
    gx_cli_print("\n%u. %s\n", index + 1, step->title);
    for (guint i = 0; i < step->paragraphs->len; i++)
        print_prose("", step->paragraphs->pdata[i], figures);
    print_prose(step->is_exercise ? _("Exercise:") : _("Predict:"), step->question, figures);
    for (guint i = 0; i < step->choices->len; i++)
        print_prose(gx_text("  %c)", 'A' + i).text, step->choices->pdata[i], figures);
    if (step->command)
        gx_cli_print("$ gpu-explorer %s\n", step->command);
    if (performance->is_recorded)
        gx_cli_print("%s\n", _("(From a recording.)"));
    print_prose(_("Answer:"), step->answer, figures);

    g_autofree char *caveat = gx_performance_caveat(performance);
    const char *trouble = caveat ? caveat : performance->trouble;
    if (trouble)
        gx_cli_say("gpu-explorer: %s", gx_text(_("Step %u: %s"), index + 1, trouble).text);
    /* A figure that a busy computer left out is no fault of the lesson's. */
    self->has_failed |=
        caveat ? figures->missing->len + figures->false_claims->len > 0 : trouble != NULL;
}

static void on_ended(GxTour *tour, const char *trouble, gpointer data)
{
    Recital *self = data;
    if (trouble && (self->records || self->chart))
        gx_cli_say(self->records ? _("gpu-explorer: The lesson was not recorded. %s")
                                 : _("gpu-explorer: Not every chart was drawn. %s"),
                   trouble);
    self->has_failed |= trouble != NULL;
    self->has_ended = TRUE;
}

static gboolean prepare(Recital *self, const char *name, GxTourPlan *plan, GError **error)
{
    self->lesson = strpbrk(name, "./") ? gx_lesson_load(name, error) : gx_lesson_find(name, error);
    if (!self->lesson || !gx_export_style_parse(&plan->style, &self->style, error) ||
        (self->chart && !gx_export_check_name(self->chart, error)) ||
        !gx_cli_check_lesson_outputs(self->lesson, plan, error))
        return FALSE;
    g_autofree char *first = self->chart ? gx_tour_chart_path(self->chart, 0) : NULL;
    if (first && !gx_file_check_writable(first, error))
        return FALSE;
    self->tape = gx_tape_load(self->lesson, self->records ? NULL : error);
    if (!self->records)
        return !*error;
    if (!self->lesson->path)
        return gx_refuse(error, _("Only a lesson in a file of your own can be recorded."));
    g_autofree char *path = gx_tape_path(self->lesson);
    return gx_file_check_writable(path, error);
}

static GxExit play(Recital *self, const char *name, const GxAddress *address)
{
    g_autoptr(GError) error = NULL;
    GxTourPlan plan = {self->chart, .records = self->records, .played = on_played,
                       .ended = on_ended, .data = self};
    if (!prepare(self, name, &plan, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    g_autoptr(GxClient) client = gx_cli_connect(address, FALSE);
    g_autoptr(GxMachine) machine = gx_cli_meet(client, &error);
    if (!machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);
    const GxDevice *device = self->device ? gx_machine_device(machine, self->device, &error)
                                          : gx_machine_default_device(machine);
    GxVenue venue = {client, machine, device, self->tape};
    if (!device || (self->records && !gx_tour_check_recording(&venue, &error)))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    gx_cli_print("%s\n%s\n", self->lesson->title, self->lesson->summary);
    GxTour *tour = gx_tour_start(&venue, self->lesson, &plan);
    while (!self->has_ended)
        g_main_context_iteration(NULL, TRUE);
    gx_tour_free(tour);
    return self->has_failed ? GX_EXIT_FAILED : GX_EXIT_DONE;
}

GxExit gx_cli_lesson(GStrv given)
{
    g_auto(Recital) self = {0};
    const GOptionEntry own[] = {
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &self.device,
         _("cuda:0 or emulator; default the fastest GPU"), "ID"},
        {"record", 0, 0, G_OPTION_ARG_NONE, &self.records,
         _("Save the runs beside the lesson, for computers without a GPU")},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &self.chart,
         _("Draw every step: a.png makes a-01.png, a-02.png and so on"), _("FILE")},
        {0},
    };
    g_autoptr(GArray) entries = gx_options_with_style(own, &self.style);
    g_auto(GStrv) arguments = g_strdupv(given);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) places = gx_places_new();
    if (!gx_options_parse_places(
            &arguments, _("[NAME|FILE.lesson]"),
            _("Play a lesson: print its text with the figures of this run, and check "
              "what it claims."),
            (GOptionEntry *)entries->data, places, &error) ||
        !gx_options_check_no_more(arguments, 1, &error) ||
        !gx_cli_check_one_machine(places, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    return arguments[1] ? play(&self, arguments[1], places->pdata[0]) : list_lessons();
}
