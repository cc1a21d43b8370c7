/* The program under German, Polish and Japanese locales. */
#include "common/util/file.h"
#include "common/util/language.h"
#include "program/chart/draw/canvas.h"
#include "program/lesson/lesson-parser.h"
#include "support/helpers.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gi18n.h>

static void test_decimal_commas(void)
{
    static const char *const cases[][2] = {
        {"2,5", "2.5"},
        {"2.5", "2.5"},
        {"-0,25", "-0.25"},
        {"1,5e-3", "1.5e-3"},
        {"2,5*pi", "2.5*pi"},
        {"0,1; 0,2", "0.1,0.2"},
        {"0,1, 0,2", "0.1,0.2"},
        {"0.1,0.2", "0.1,0.2"},
        {"1,2,3", "1,2,3"},
        {"1; 2", "1,2"},
        {"0,125..0,5", "0.125..0.5"},
        {"pow(2,5)", "pow(2,5)"},
        {"pi,2", "pi,2"},
        {"2^3,2^4", "2^3,2^4"},
        {"2^-3,2^-4", "2^-3,2^-4"},
        {"1e-3,1e-2", "1e-3,1e-2"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *read = gx_decimals_from_commas(cases[i][0]);
        g_assert_cmpstr(read, ==, cases[i][1]);
        /* A job's value is shown in a field in a form that parses back to the same value. */
        for (int j = 0; j < 2 && !strpbrk(cases[i][0], "; "); j++) {
            g_autofree char *shown = gx_decimals_separate_list(cases[i][j]),
                            *back = gx_decimals_from_commas(shown);
            g_assert_cmpstr(back, ==, cases[i][j]);
        }
    }
}

/* Returns all the output that a script or a compiler reads, without the date and the hardware's
 * clock rates. */
static char *gather_documents(void)
{
    static const char kernel[] =
        "__global__ void half(float *x, float by)\n{\n    x[threadIdx.x] *= by * 0.5f;\n"
        "    printf(\"%.2f\\n\", x[0]);\n}\n";
    static const char *const commands[] = {
        "list --json",
        "run derivative --device emulator --variant naive --size 4 --set f=2.5*x^2 --set h=0.25 "
        "--json --print out",
        "run half.cu --device emulator --size 1 --block 1 --arg x=ones --arg by=2.5 --json",
        "run vector-add --device emulator --variant naive --size 5000 --grid 1 --csv /dev/stdout "
        "--json",
        "inspect copy --device emulator --size 2048 --set stride=3 --json",
    };
    g_assert_true(gx_file_write("half.cu", kernel, strlen(kernel), NULL));
    g_autoptr(GString) all = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(TestOutput) output = test_cli("%s", commands[i]);
        g_string_append(all, output.out);
    }
    g_autoptr(GRegex) varying = g_regex_new("\"(date|clock_mhz)\".*", 0, 0, NULL);
    return g_regex_replace_literal(varying, all->str, -1, 0, "", 0, NULL);
}

static void test_documents_stay_english(gconstpointer locale)
{
    g_autofree char *english = gather_documents();
    assert_contains(english, "\"1.25\\n\"");
    assert_contains(english, "\nvector-add,naive,emulator,f32,");
    test_use_locale(locale);
    g_autofree char *local = gather_documents();
    g_auto(TestOutput) table =
        test_cli("run vector-add --device emulator --variant naive --size 5000 --grid 1");
    test_use_locale(NULL);
    g_assert_cmpstr(local, ==, english);
    g_assert_null(strstr(table.err, "elements"));
    assert_contains(table.out, *(const char *)locale == 'd' ? "5.000" : "5 000");
}

/* A translation that named a figure wrongly would not load. */
static void test_lessons_are_translated(gconstpointer locale)
{
    g_auto(GStrv) names = gx_lesson_names();
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GxLesson) english = gx_lesson_find(*name, NULL);
        test_use_locale(locale);
        gx_init_language();
        g_autoptr(GxLesson) local = gx_lesson_find(*name, &error);
        test_use_locale(NULL);
        gx_init_language();
        g_assert_no_error(error);
        g_assert_cmpstr(local->summary, !=, english->summary);
        for (guint i = 0; i < local->steps->len; i++) {
            const GxStep *mine = GX_STEP_AT(local, i), *theirs = GX_STEP_AT(english, i);
            g_assert_cmpstr(mine->command, ==, theirs->command);
            g_assert_true(!mine->answer || !g_str_equal(mine->answer, theirs->answer));
        }
    }
}

static void test_profile_source(void)
{
    test_use_locale("de_DE.UTF-8");
    g_auto(TestOutput) text = test_cli("devices"), json = test_cli("devices --json");
    test_use_locale(NULL);
    assert_contains(text.out, "Angaben der Karte selbst");
    assert_contains(json.out, "The card’s own report");
}

static void test_japanese_chart(void)
{
    test_use_locale("ja_JP.UTF-8");
    g_auto(TestOutput) output =
        test_cli("run matmul --device emulator --size 16,32 --chart 行列.png");
    test_use_locale(NULL);
    g_assert_cmpint(output.status, ==, 0);
    g_autoptr(GdkPixbuf) picture = gdk_pixbuf_new_from_file("行列.png", NULL);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 8, 8);
    cairo_t *cr = cairo_create(surface);
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, 8, 8, 20, FALSE);
    for (const char *const *key = (const char *[]){"tEXt::Title", "tEXt::Description", NULL}; *key;
         key++) {
        const char *text = gdk_pixbuf_get_option(picture, *key);
        g_assert_true(g_regex_match_simple("\\p{Han}", text, 0, 0));
        gx_canvas_measure(&canvas, text, (GxTextStyle){0});
        g_assert_cmpint(pango_layout_get_unknown_glyphs_count(canvas.layout), ==, 0);
    }
    gx_canvas_clear(&canvas);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/translations/decimal-commas", test_decimal_commas);
    g_test_add_data_func("/translations/documents/de", "de_DE.UTF-8", test_documents_stay_english);
    g_test_add_data_func("/translations/documents/pl", "pl_PL.UTF-8", test_documents_stay_english);
    for (const char *const *locale =
             (const char *[]){"de_DE.UTF-8", "pl_PL.UTF-8", "ja_JP.UTF-8", NULL};
         *locale; locale++)
        g_test_add_data_func(gx_text("/translations/lessons/%.2s", *locale).text, *locale,
                             test_lessons_are_translated);
    g_test_add_func("/translations/japanese-chart", test_japanese_chart);
    g_test_add_func("/translations/profile-source", test_profile_source);
    return test_run();
}
