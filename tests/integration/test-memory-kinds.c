/* Kinds of memory, streams, repeats and ceilings: what each does to a result's figures. */
#include "support/helpers.h"

static GxReport *run_on_gpu(const char *arguments)
{
    const char *device = test_device("gpu");
    g_autoptr(GxJob) job =
        device ? test_job("%s --device %s --budget 0.05", arguments, device) : NULL;
    return job ? test_run_job(job) : NULL;
}

static void test_where_copies_count(void)
{
    g_autoptr(GxReport) report = run_on_gpu(
        "vector-add --size 1M --variant tuned,streams --memory pinned,pageable,mapped,managed");
    for (guint i = 0; report && i < report->entries->len; i++) {
        const GxResult *result = test_result(report, i);
        gboolean streams = result->point.variant->uploads;
        GxMemory memory = result->point.memory;
        g_assert_cmpint(result->status, ==, GX_STATUS_OK);
        /* A copy that could not be timed because of other tests' load is NAN, which is not 0
         * either. */
        g_assert_cmpint(result->upload_ms != 0, ==, !streams && memory <= GX_MEMORY_PAGEABLE);
        g_assert_cmpint(result->download_ms != 0, ==, !streams && memory != GX_MEMORY_MAPPED);
        g_assert_cmpuint(result->n_spans, ==, streams ? 32 : 0);
        g_assert_cmpfloat(result->ceiling_gbytes_per_s, >, 0);
        g_assert_cmpfloat(result->ceiling_gflops, >, 0);
    }
}

static void test_timeline_keeps_stream_order(void)
{
    g_autoptr(GxReport) report = run_on_gpu("vector-add --size 4M --variant streams");
    const GxResult *result = report ? test_result(report, 0) : NULL;
    double ends[GX_MAX_SPANS] = {0};
    for (guint i = 0; result && i < result->n_spans; i++) {
        const GxSpan *span = &result->timeline[i];
        g_assert_cmpint(span->phase, ==, (int)MAX(i % 4, 1) - 1);
        g_assert_cmpfloat(span->start_ms, >=, ends[span->stream]);
        g_assert_cmpfloat(span->end_ms, >=, span->start_ms);
        ends[span->stream] = span->end_ms;
    }
}

static void test_large_vector(void)
{
    const char *device = test_device("gpu");
    const GxMachine *machine = test_machine();
    if (!device)
        return;
    if (MIN(gx_machine_device(machine, device, NULL)->memory_bytes, machine->cpu.memory_bytes) <
        (gint64)32 << 30) {
        g_test_skip("Three arrays of more than 2^31 floats need 32 GiB on both sides.");
        return;
    }
    g_autoptr(GxReport) report = run_on_gpu(
        "vector-add --size 2147483777 --variant naive,grid-stride,tuned,streams,library --force");
    for (guint i = 0; i < report->entries->len; i++) {
        const GxResult *result = test_result(report, i);
        g_test_message("%s: %s, error %g, %g ms", result->point.variant->name,
                       gx_status_name(result->status), result->error, result->compute_ms.median);
        g_assert_cmpint(result->status, ==, GX_STATUS_OK);
    }
}

/* The rate is the work of all the repeats over their time. */
static void test_repeat(void)
{
    g_autoptr(GxJob) job = test_job("vector-add --size 1000 --variant cpu --set repeat=1,50 "
                                    "--budget 0.01");
    g_autoptr(GxReport) report = test_run_job(job);
    for (guint i = 0; i < 2; i++) {
        const GxResult *result = test_result(report, i);
        g_assert_cmpfloat_with_epsilon(gx_result_gflops(result) * result->compute_ms.median * 1e6,
                                       i ? 50000 : 1000, 1e-6);
    }

    g_autoptr(GxJob) endless = test_job("matmul --size 200 --variant cpu --set repeat=1e6");
    g_autoptr(GxReport) skipped = test_run_job(endless);
    g_assert_true(gx_entry_is_over_budget(gx_report_entry(skipped, 0)));
}

static void test_timeline_is_saved(void)
{
    g_autoptr(GxJob) job = test_job("vector-add --device emulator --variant streams --size 9");
    g_autoptr(GxReport) report = test_plan_report(job);
    g_autoptr(GxResult) result = gx_result_new(&gx_report_entry(report, 0)->point);
    result->timeline[result->n_spans++] = (GxSpan){GX_PHASE_DOWNLOAD, 3, 0.25, 1.5};

    g_autoptr(JsonObject) object = gx_result_to_json(result);
    g_autoptr(GxResult) again = gx_result_from_json(object, NULL, NULL);
    g_assert_true(gx_json_flag(object, "includes_copies"));
    g_assert_cmpmem(again->timeline, again->n_spans * sizeof(GxSpan), result->timeline,
                    sizeof(GxSpan));

    g_autoptr(GError) error = NULL;
    gx_json_set_number(gx_json_object_at(object, "timeline", 0), "end_ms", 0.125);
    g_assert_null(gx_result_from_json(object, NULL, &error));
    assert_contains(error->message, "timeline");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/memory-kinds/where-copies-count", test_where_copies_count);
    g_test_add_func("/memory-kinds/timeline-keeps-stream-order", test_timeline_keeps_stream_order);
    g_test_add_func("/memory-kinds/large-vector", test_large_vector);
    g_test_add_func("/memory-kinds/repeat", test_repeat);
    g_test_add_func("/memory-kinds/timeline-is-saved", test_timeline_is_saved);
    return test_run();
}
