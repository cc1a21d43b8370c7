/* A lesson: its steps are planned, its figures worked out from a recording, and its text turned
 * into markup. */
#include "common/util/resources.h"
#include "fuzz.h"
#include "program/lesson/lesson-parser.h"
#include "program/lesson/markup.h"

#include <pango/pango.h>

static JsonObject *recorded_facts(void)
{
    static JsonObject *facts;
    if (!facts) {
        g_autofree char *text = gx_resource_text("recordings/matmul+memory.json");
        facts = gx_json_parse(text, strlen(text), NULL);
        JsonObject *machine = gx_json_object(facts, "machine");
        json_object_set_object_member(facts, "device",
                                      json_object_ref(gx_json_object_at(machine, "devices", 0)));
        json_object_set_object_member(facts, "cpu",
                                      json_object_ref(gx_json_object(machine, "cpu")));
    }
    return facts;
}

/* The markup must parse, or a label would show nothing at all. */
static void check_markup(const char *text, const GxStepValues *figures)
{
    g_autofree char *markup = text ? gx_markup_render(text, figures, TRUE) : g_strdup("");
    g_autoptr(GError) error = NULL;
    pango_parse_markup(markup, -1, 0, NULL, NULL, NULL, &error);
    g_assert_no_error(error);
}

static void play(const GxStep *step)
{
    g_free(gx_step_code(step));
    if (step->options.job)
        fuzz_plan(step->options.job, fuzz_machine());
    for (char **control = step->controls; control && *control; control++)
        gx_job_get(step->options.job, *control);

    g_autoptr(GxStepValues) figures = gx_step_values_new(step, recorded_facts());
    g_assert_true(g_utf8_validate(step->title, -1, NULL));
    check_markup(step->question, figures);
    check_markup(step->answer, figures);
    for (guint i = 0; i < step->paragraphs->len; i++)
        check_markup(step->paragraphs->pdata[i], figures);
    for (guint i = 0; i < step->choices->len; i++)
        check_markup(step->choices->pdata[i], figures);
}

static gboolean feed(GBytes *input)
{
    fuzz_write("input.lesson", input);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxLesson) lesson = gx_lesson_load("input.lesson", &error);
    if (!fuzz_checked_outcome(lesson != NULL, &error))
        return FALSE;
    g_assert_cmpuint(lesson->steps->len, >, 0);
    for (guint i = 0; i < lesson->steps->len; i++)
        play(GX_STEP_AT(lesson, i));
    return TRUE;
}

/* Each step of the built-in lessons by itself, as a whole one is slow to play. Those that need an
 * earlier step's code are left out. */
static void add_seeds(GPtrArray *seeds)
{
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    fuzz_add_files(lessons, "data/lessons/*.lesson");
    for (guint i = 0; i < lessons->len; i++) {
        g_autofree char *text = fuzz_text(lessons->pdata[i]);
        g_auto(GStrv) steps = g_strsplit(text, "\n## ", -1);
        for (char **step = steps + 1; *step; step++) {
            g_autofree char *seed = g_strconcat("GPU Explorer lesson 1\n# A\n## ", *step, NULL);
            if (!strstr(seed, ".cu") || strstr(seed, "```"))
                fuzz_add_texts(seeds, (const char *[]){seed, NULL});
        }
    }
    fuzz_add_files(seeds, "tests/data/fixtures/format-1/*.lesson");
    fuzz_add_texts(seeds, (const char *[]){"GPU Explorer lesson 1\n# A\n## B\n{a} **{b}** {c}\n"
                                           "figure a: [compute_ms memory=pinned least]\n"
                                           "figure b as bytes: [count block=16x16] + a\n"
                                           "figure c: [device.max_grid.0]\nclaim: [cpu.name] < a\n",
                                           NULL});
}

const FuzzTarget fuzz_lesson = {"lesson", feed, add_seeds};
