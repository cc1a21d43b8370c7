/* A saved experiment, what `run --json` prints, or an exported PNG: opened, planned, drawn and
 * saved again. */
#include "common/json/json.h"
#include "draw-results.h"
#include "fuzz.h"
#include "program/options/command-line-writer.h"

#define RESULTS_A_SEED 4

static void check_saved(const GxExperiment *experiment)
{
    g_autoptr(JsonObject) saved = gx_experiment_to_json(experiment, TRUE);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExperiment) again = gx_experiment_from_json(saved, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->runs->len, ==, experiment->runs->len);
}

static gboolean feed(GBytes *input)
{
    fuzz_write("input.gpux", input);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExperiment) experiment = gx_experiment_load("input.gpux", &error);
    if (!fuzz_checked_outcome(experiment != NULL, &error))
        return FALSE;
    fuzz_plan(experiment->job, fuzz_machine());
    g_free(gx_command_line_of(experiment, NULL, experiment->job->file, "chart.png",
                              &(GxExportOptions){0}));
    check_saved(experiment);
    fuzz_draw_runs(experiment->runs, experiment->size, experiment->zoom, g_bytes_hash(input));
    return TRUE;
}

/* Shortens a seed by removing the parts that repeat their neighbours' form, or that are never
 * read. */
static void shorten(JsonObject *run, gboolean thins_results)
{
    JsonArray *devices = json_object_get_array_member(gx_json_object(run, "machine"), "devices");
    while (json_array_get_length(devices) > 2)
        json_array_remove_element(devices, 2);
    JsonArray *results = json_object_get_array_member(run, "results");
    while (thins_results && json_array_get_length(results) > RESULTS_A_SEED)
        json_array_remove_element(results, RESULTS_A_SEED / 2);
}

static void add_documents(GPtrArray *seeds, const char *pattern, gboolean thins_results)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    fuzz_add_files(files, pattern);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = fuzz_text(files->pdata[i]);
        g_autoptr(JsonObject) document = gx_json_parse(text, strlen(text), NULL);
        if (json_object_has_member(document, "results"))
            shorten(document, thins_results);
        for (guint run = 0; run < gx_json_length(document, "runs"); run++)
            shorten(gx_json_object_at(document, "runs", run), thins_results);
        char *compact = gx_json_print(document, FALSE);
        g_ptr_array_add(seeds, g_bytes_new_take(compact, strlen(compact)));
    }
}

static void add_seeds(GPtrArray *seeds)
{
    add_documents(seeds, "data/recordings/*.json", TRUE);
    add_documents(seeds, "tests/data/fixtures/*.json", FALSE);
    add_documents(seeds, "tests/data/fixtures/format-1/*.gpux", FALSE);
    add_documents(seeds, "tests/fuzz/seeds/*.json", FALSE);
    fuzz_add_files(seeds, "tests/data/fixtures/format-1/inspection.png");
}

const FuzzTarget fuzz_experiment = {"experiment", feed, add_seeds};
