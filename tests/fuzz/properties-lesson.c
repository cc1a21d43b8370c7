/* Lessons, however their lines are broken. */
#include "program/lesson/lesson-parser.h"
#include "program/lesson/markup.h"
#include "properties.h"

#include <pango/pango.h>

#define MAX_STEPS 4

typedef struct {
    GString *text;
    guint n_steps;
    struct {
        char prose[200]; /* as it is shown, without its marks */
        guint size, choices;
    } steps[MAX_STEPS];
} Draft;

static void append_prose(GString *text, char *shown, gsize room, GRand *random, guint figure)
{
    static const char *const words[][2] = {
        {"warp", "warp"},     {"<b>", "<b>"},         {"R&D", "R&D"},   {"größe", "größe"},
        {"`a<{b}`", "a<{b}"}, {"**so&so**", "so&so"}, {"{twice}", NULL}};
    for (guint count = 1 + property_pick(random, 8); count > 0; count--) {
        const char *const *word = PICK(random, words);
        g_string_append_printf(text, "%s%s", word[0],
                               count == 1               ? "\n"
                               : g_rand_boolean(random) ? " "
                                                        : "\n  ");
        g_strlcat(shown, word[1] ? word[1] : gx_text("%u", figure).text, room);
        g_strlcat(shown, count > 1 ? " " : "", room);
    }
}

static Draft write_lesson(GRand *random)
{
    static const char *const gaps[] = {"\n", "\n\n", "\n// A comment\n"};
    Draft draft = {g_string_new("GPU Explorer lesson 1\n# Title\n"),
                   1 + property_pick(random, MAX_STEPS)};
    for (guint i = 0; i < draft.n_steps; i++) {
        guint size = draft.steps[i].size = 1 + property_pick(random, 400);
        g_string_append_printf(draft.text, "%s## Step %u\n", PICK(random, gaps), i);
        append_prose(draft.text, draft.steps[i].prose, sizeof draft.steps[i].prose, random,
                     2 * size);
        g_string_append_printf(draft.text, "%s$ run copy %s--size %u\n", PICK(random, gaps),
                               g_rand_boolean(random) ? "\\\n  " : "", size);
        g_string_append_printf(draft.text, "figure once: %u\nfigure twice: once +\n once\n", size);
        g_string_append(draft.text, "claim: once < 200\nPredict: Which?\n");
        draft.steps[i].choices = property_pick(random, 5);
        for (guint j = 0; j < draft.steps[i].choices; j++)
            g_string_append(draft.text, "choice: This\n");
    }
    return draft;
}

static void steps_are_read_back(GRand *random)
{
    Draft draft = write_lesson(random);
    g_autoptr(GString) text = draft.text;
    g_autoptr(GxLesson) lesson = gx_lesson_new("a.lesson", "a.lesson");
    g_autoptr(JsonObject) facts = json_object_new();
    g_autoptr(GError) error = NULL;
    gx_lesson_parse(lesson, text->str, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(lesson->steps->len, ==, draft.n_steps);
    for (guint i = 0; i < draft.n_steps; i++) {
        const GxStep *step = GX_STEP_AT(lesson, i);
        g_assert_cmpstr(step->title, ==, gx_text("Step %u", i).text);
        g_assert_cmpstr(step->options.job->size, ==, gx_text("%u", draft.steps[i].size).text);
        g_assert_cmpuint(step->choices->len, ==, draft.steps[i].choices);
        g_assert_cmpuint(step->paragraphs->len, ==, 1);

        g_autoptr(GxStepValues) figures = gx_step_values_new(step, facts);
        g_assert_cmpuint(figures->false_claims->len, ==, draft.steps[i].size >= 200);
        g_autofree char *markup = gx_markup_render(step->paragraphs->pdata[0], figures, TRUE),
                        *shown = NULL;
        g_assert_true(pango_parse_markup(markup, -1, 0, NULL, &shown, NULL, NULL));
        g_assert_cmpstr(shown, ==, draft.steps[i].prose);
    }
}

static void mistakes_name_their_line(GRand *random)
{
    static const char *const mistakes[] = {
        "claim: 1",         "figure a: 1 +", "figure A: 1", "answer: {a}",
        "controls: colour", "$ devices",     "# Title",     "```"};
    g_autoptr(GString) text = write_lesson(random).text, rest = write_lesson(random).text;
    guint line = 1;
    for (const char *c = text->str; *c; c++)
        line += *c == '\n';
    g_string_append_printf(text, "%s\n%s", PICK(random, mistakes), strstr(rest->str, "##"));
    g_autoptr(GxLesson) lesson = gx_lesson_new("a.lesson", "a.lesson");
    g_autoptr(GError) error = NULL;
    g_assert_false(gx_lesson_parse(lesson, text->str, &error));
    if (!g_str_has_prefix(error->message, gx_text("Line %u: ", line).text))
        g_error("The mistake is on line %u. %s", line, error->message);
}

void properties_add_lesson(void)
{
    property_add("/lesson/steps-are-read-back", steps_are_read_back, 100);
    property_add("/lesson/mistakes-name-their-line", mistakes_name_their_line, 100);
}
