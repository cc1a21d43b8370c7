/* The model of a whole variant: how launches, clears and copies add up, and libraries' times. */
#include "common/device/device-rates.h"
#include "common/estimate/launch-model.h"
#include "common/estimate/library-model.h"
#include "common/result/report-formats.h"
#include "common/util/resources.h"
#include "support/helpers.h"

#include <math.h>

#define assert_close(a, b) g_assert_cmpfloat_with_epsilon((a) / (b), 1, 1e-9)

typedef struct {
    GxPoint point;
    GxCardRates rates;
    GxVariantConditions conditions;
} Setting;

static void set_up(Setting *setting, const char *line)
{
    g_autoptr(GxJob) job = test_job("%s", line);
    if (!job->device)
        gx_job_set(job, "device", "emulator");
    job->no_estimate = FALSE;
    g_autoptr(GxReport) report = test_plan_report(job);
    setting->point = gx_report_entry(report, 0)->point;
    const GxDevice *device = gx_machine_device(test_machine(), setting->point.device, NULL);
    setting->rates = gx_device_rates(device);
    setting->conditions =
        (GxVariantConditions){.device = device, .rates = &setting->rates, .point = &setting->point};
}

/* Adds launches of a kernel whose one line does this many multiply-adds in each block. */
static void add_launches(GxWorkload *workload, const char *kernel, int line, double work, int times)
{
    GxLaunchCounts *counts = gx_launch_counts_new();
    counts->kernel = g_strdup(kernel);
    counts->grid = (GxShape){3, {1000 + line, 1, 1}};
    counts->block = (GxShape){3, {256, 1, 1}};
    counts->registers = 32;
    counts->longest_path = 1;
    counts->busiest_warp = 1.0 / 8;
    GxLineWork counted = {.file = g_strdup("a.cu"), .line = line};
    counted.counts[GX_INSTRUCTION_F32] = counted.counts[GX_COUNT_STATEMENTS] = work;
    counted.counts[GX_COUNT_ACTIVE_LANES] = 32 * work;
    g_array_append_val(counts->lines, counted);
    gx_workload_add_step(workload, (GxWorkloadStep){.kind = GX_STEP_LAUNCH,
                                                    .times = times,
                                                    .launch = workload->launches->len});
    g_ptr_array_add(workload->launches, counts);
}

static double launch_ms(const GxWorkload *workload, guint index, const Setting *setting,
                        gboolean is_warm)
{
    g_autoptr(GxEstimate) estimate = gx_launch_model_estimate(
        workload->launches->pdata[index],
        &(GxLaunchConditions){
            .device = setting->conditions.device, .rates = &setting->rates, .is_warm = is_warm});
    return estimate->ms;
}

static void test_launches_add_up(void)
{
    Setting setting;
    set_up(&setting, "vector-add --variant naive --size 1M --set repeat=3");
    g_autoptr(GxWorkload) workload = gx_workload_new();
    add_launches(workload, "longest", 7, 3e5, 1);
    add_launches(workload, "frequent", 5, 1e5, 2);
    add_launches(workload, "frequent", 6, 1.5e5, 1);
    g_autoptr(GxEstimate) estimate = gx_variant_model_estimate(workload, &setting.conditions);

    double kernels =
        launch_ms(workload, 0, &setting, FALSE) + 2 * launch_ms(workload, 0, &setting, TRUE) +
        6 * launch_ms(workload, 1, &setting, TRUE) + 3 * launch_ms(workload, 2, &setting, TRUE);
    double launching = (setting.rates.launch_us + 11 * setting.rates.next_launch_us) / 1000;
    double fetching = 2 * setting.rates.dram_latency_cycles / setting.rates.clock_ghz / 1e6;
    assert_close(estimate->ms, kernels + launching + fetching);
    g_assert_cmpfloat(estimate->details.launches, ==, 12);
    g_assert_cmpfloat(estimate->details.blocks, ==, 1005);
    g_assert_cmpint(gx_estimate_limit(estimate), ==, GX_TERM_ARITHMETIC);
    g_assert_true(estimate->low_ms < estimate->ms && estimate->ms < estimate->high_ms);

    double shares = 0;
    g_assert_cmpuint(estimate->lines->len, ==, 3);
    for (int i = 0; i < 3; i++) {
        g_assert_cmpint(g_array_index(estimate->lines, GxLineShare, i).line, ==, 5 + i);
        shares += g_array_index(estimate->lines, GxLineShare, i).share;
    }
    g_assert_true(shares > 0.8 && shares < 1);

    setting.conditions.registers = (const gint64[]){32, 255, 32};
    ((GxLaunchCounts *)workload->launches->pdata[1])->block.n[0] = 1024;
    g_assert_null(gx_variant_model_estimate(workload, &setting.conditions));
}

static GxEstimate *estimate_in(const char *memory, Setting *setting)
{
    set_up(setting, gx_text("vector-add --variant naive --size 10M --memory %s", memory).text);
    setting->conditions.traps = TRUE;
    g_autoptr(GxWorkload) workload = gx_workload_new();
    add_launches(workload, "add", 1, 100, 1);
    return gx_variant_model_estimate(workload, &setting->conditions);
}

static void test_kinds_of_memory(void)
{
    Setting setting;
    const GxCardRates *rates = &setting.rates;
    g_autoptr(GxEstimate) pinned = estimate_in("pinned", &setting);
    assert_close(pinned->upload_ms, 2 * (rates->copy_us / 1000 + 40 / rates->upload_gbytes_per_s));
    assert_close(pinned->download_ms, rates->copy_us / 1000 + 40 / rates->download_gbytes_per_s);
    assert_close(pinned->unsynchronised_ms, rates->launch_call_us / 1000);
    g_assert_cmpfloat(pinned->warm_ms, <=, pinned->ms);
    g_assert_cmpfloat(pinned->terms[GX_TERM_BUS], ==, 0);

    g_autoptr(GxEstimate) pageable = estimate_in("pageable", &setting);
    g_assert_cmpfloat(pageable->ms, ==, pinned->ms);
    g_assert_cmpfloat(pageable->upload_ms, >, pinned->upload_ms);

    g_autoptr(GxEstimate) mapped = estimate_in("mapped", &setting);
    g_assert_true(mapped->upload_ms == 0 && mapped->download_ms == 0 && isnan(mapped->warm_ms));

    g_autoptr(GxEstimate) managed = estimate_in("managed", &setting);
    g_assert_cmpint(gx_estimate_limit(managed), ==, GX_TERM_BUS);
    g_assert_cmpfloat(managed->ms, >, 120 / rates->managed_upload_gbytes_per_s);
    g_assert_true(managed->upload_ms == 0 && managed->download_ms > 0);
}

/* Eight parts of 8 MB go up and come down again, in four streams. */
static GxEstimate *estimate_streams(const char *memory, Setting *setting)
{
    set_up(setting, gx_text("vector-add --variant streams --size 1M --memory %s", memory).text);
    g_autoptr(GxWorkload) workload = gx_workload_new();
    for (int i = 0; i < 16; i++)
        gx_workload_add_step(workload,
                             (GxWorkloadStep){.kind = i % 2 ? GX_STEP_DOWNLOAD : GX_STEP_UPLOAD,
                                              .stream = 1 + i / 2 % 4,
                                              .times = 1,
                                              .bytes = 8e6});
    return gx_variant_model_estimate(workload, &setting->conditions);
}

static void test_streams_overlap(void)
{
    Setting setting;
    const GxCardRates *rates = &setting.rates;
    g_autoptr(GxEstimate) pinned = estimate_streams("pinned", &setting);
    g_assert_cmpfloat(pinned->ms, >, 128 / rates->duplex_gbytes_per_s);
    g_assert_cmpfloat(pinned->ms, <,
                      64 / rates->upload_gbytes_per_s + 64 / rates->download_gbytes_per_s);
    g_assert_cmpuint(pinned->n_spans, ==, 16);
    g_assert_cmpfloat(pinned->timeline[1].start_ms, >=, pinned->timeline[0].end_ms);
    g_assert_cmpfloat(pinned->timeline[2].start_ms, <, pinned->timeline[1].end_ms);

    g_autoptr(GxEstimate) pageable = estimate_streams("pageable", &setting);
    for (guint i = 1; i < pageable->n_spans; i++)
        g_assert_cmpfloat(pageable->timeline[i].start_ms, >=, pageable->timeline[i - 1].end_ms);
}

/* The recording lacks the size 2048, whose recorded time is returned in `left_out_ms`. */
static GxEstimate *estimate_library(const char *options, double *left_out_ms)
{
    Setting setting;
    set_up(&setting, gx_text("matmul %s", options).text);
    g_autofree char *text = gx_resource_text("recordings/matmul.json");
    g_autoptr(GxReport) report = gx_report_parse(text, strlen(text), NULL);
    const GxDevice *device = report->machine->devices->pdata[0];
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(GxRecordedTime));
    GX_FOR_ALL (const GxReportEntry, entry, report->entries) {
        GxRecordedTime time = {.point = entry->point, .ms = entry->result->compute_ms.median};
        if (time.point.variant != setting.point.variant || !gx_entry_timed(entry))
            continue;
        if (time.point.size.n[0] != 2048)
            g_array_append_val(times, time);
        else if (time.point.type == setting.point.type)
            *left_out_ms = time.ms;
    }
    GxLibraryRecording recording = {.device = device, .times = times};
    return gx_library_model_estimate(&recording, &setting.conditions, NULL);
}

static void test_libraries(void)
{
    double recorded_ms = NAN;
    g_autoptr(GxEstimate) between = estimate_library("--variant library --size 2048", &recorded_ms);
    g_assert_cmpint(between->method, ==, GX_METHOD_RECORDING);
    g_assert_true(between->low_ms < recorded_ms && recorded_ms < between->high_ms);

    /* The recorded card's doubles ran on tensor cores, which this one lacks. */
    g_autoptr(GxEstimate) other = estimate_library(
        "--variant library --size 2048 --type f64 --device emulator:t4", &recorded_ms);
    const GxDevice *t4 = gx_machine_device(test_machine(), "emulator:t4", NULL);
    double share = 2 * pow(2048, 3) / other->ms / 1e6 / gx_device_peak_gflops(t4, GX_TYPE_F64);
    g_assert_cmpint(other->method, ==, GX_METHOD_EFFICIENCY);
    g_assert_true(share > 0.5 && share < 1);

    g_assert_null(
        estimate_library("--variant tensor --size 512 --device emulator:t4", &recorded_ms));
    g_assert_null(estimate_library("--variant library --size 512 --memory mapped", &recorded_ms));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/variant-model/launches-add-up", test_launches_add_up);
    g_test_add_func("/variant-model/kinds-of-memory", test_kinds_of_memory);
    g_test_add_func("/variant-model/streams-overlap", test_streams_overlap);
    g_test_add_func("/variant-model/libraries", test_libraries);
    return test_run();
}
