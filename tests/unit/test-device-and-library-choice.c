/* Which device and libraries are chosen on various computers, and what the user is told. */
#include "engine/cpu-libraries/openblas.h"
#include "engine/cuda/nvrtc.h"
#include "program/client/requests/machine-query.h"
#include "support/helpers.h"

#include <glib/gstdio.h>
#include <math.h>

static void assert_falls_back(const char *cards, const char *reason)
{
    test_use_mock_gpus(cards);
    assert_contains(test_machine()->no_gpu_reason, reason);
    g_assert_cmpstr(gx_machine_default_device(test_machine())->id, ==, "emulator");
}

static void test_no_gpu(void)
{
    assert_falls_back("stub", "stub");
    assert_falls_back("13000", "sees no GPU");
    assert_falls_back("13000 61:10", "NVRTC 13.0 cannot compile for the Stand-in 61");
    assert_falls_back("13000 61:10", "nvidia-cuda-nvrtc-cu12");
    assert_falls_back("12040 86:28", "nvidia-cuda-nvrtc-cu12");
    assert_falls_back("11040 30:2", "compute capability 3.5");

    g_setenv("GPU_EXPLORER_LIBRARY_PATH", "", TRUE);
    test_drop_client();
    g_assert_cmpstr(test_machine()->no_gpu_reason, ==, "No NVIDIA driver was found.");
    test_use_mock_gpus(NULL);
}

static void on_telemetry(const GxMessage *reply, gpointer telemetry)
{
    if (gx_message_is(reply, "telemetry"))
        gx_fields_read(gx_telemetry_fields, telemetry, reply->body);
}

static void test_several_gpus(void)
{
    /* The first has the most SMs but no compiler; the second has more SMs than the third, but
     * half the cores in each. */
    test_use_mock_gpus("13000 61:99 75:40 86:28 149:2");
    const GxMachine *machine = test_machine();
    g_assert_null(machine->no_gpu_reason);
    g_assert_cmpstr(machine->driver_version, ==, "555.1");
    g_assert_cmpstr(machine->cuda_version, ==, "13.0");

    const GxDevice *best = gx_machine_default_device(machine),
                   *unknown = gx_machine_device(machine, "cuda:3", NULL);
    g_assert_cmpstr(best->id, ==, "cuda:2");
    g_assert_cmpstr(best->nvrtc_version, ==, "13.0");
    g_assert_cmpfloat_with_epsilon(gx_device_peak_gbytes(best), 48, 1e-9);
    g_assert_cmpfloat_with_epsilon(gx_device_peak_gflops(best, GX_TYPE_F32), 15052.8, 1e-9);
    g_assert_cmpfloat_with_epsilon(gx_device_peak_gflops(best, GX_TYPE_F64), 470.4, 1e-9);
    g_assert_null(unknown->problem);
    g_assert_true(isnan(gx_device_peak_gflops(unknown, GX_TYPE_F32)));

    GxTelemetry now = {0};
    gx_machine_query_device(test_client(), "telemetry", "cuda:2", on_telemetry, &now);
    wait_until(now.temperature_celsius != 0);
    g_assert_cmpfloat(now.temperature_celsius, ==, 43);
    g_assert_true(isnan(now.power_watts));

    g_auto(TestOutput) output = test_cli("run vector-add --size 200M");
    g_assert_cmpint(output.status, ==, 2);
    assert_contains(output.err, "needs 2.24 GiB of device memory; the Stand-in 86 has 2 GiB");
    test_use_mock_gpus(NULL);
}

static void test_missing_compiler_leaves_the_rest(void)
{
    test_use_mock_gpus("13000 61:10");
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "/nowhere", TRUE);
    g_autoptr(GxJob) job =
        test_job("vector-add --device cuda:0,emulator --variant cpu,naive --size 8 --budget 0.01");
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_OK);
    g_assert_cmpint(test_result(report, 1)->status, ==, GX_STATUS_SKIPPED);
    assert_contains(test_result(report, 1)->message, "NVRTC");
    g_assert_cmpint(test_result(report, 2)->status, ==, GX_STATUS_SKIPPED);
    assert_contains(test_result(report, 2)->message, "g++");
    g_setenv("PATH", path, TRUE);
    test_use_mock_gpus(NULL);
}

static void test_nvrtc_targets(void)
{
    static const GxNvrtc twelve = {NULL, 12, 4, {50, 61, 75, 86, 89, 90}};
    static const struct {
        int capability, driver;
        const char *target;
    } cases[] = {
        {61, 12000, "sm_61"},      {90, 13000, "sm_90"}, {120, 13000, "compute_90"},
        {87, 12040, "compute_86"}, {120, 12020, NULL},   {86, 11080, NULL},
        {35, 12040, NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *target = gx_nvrtc_target(&twelve, cases[i].capability, cases[i].driver);
        g_assert_cmpstr(target, ==, cases[i].target);
    }
}

static void test_openblas_core(void)
{
    g_assert_cmpstr(gx_openblas_better_core("Prescott", 64), ==, "SkylakeX");
    g_assert_cmpstr(gx_openblas_better_core("Prescott", 32), ==, "Haswell");
    g_assert_cmpstr(gx_openblas_better_core("Haswell", 64), ==, "SkylakeX");
    g_assert_null(gx_openblas_better_core("Haswell", 32));
    g_assert_null(gx_openblas_better_core("Prescott", 16));
    g_assert_null(gx_openblas_better_core("Zen", 32));
}

static void assert_kernel_runs(void)
{
    g_auto(TestOutput) output = test_cli(
        "run vector-add --device emulator --size 2 --input a=ones --input b=iota --print out");
    g_assert_cmpstr(output.out, ==, "out = 1 2\n");
}

static void test_cache(void)
{
    g_autofree char *old = g_strdup(g_get_user_cache_dir()),
                    *private_cache = g_canonicalize_filename("cache", NULL);
    g_setenv("XDG_CACHE_HOME", private_cache, TRUE);
    assert_kernel_runs();
    g_autoptr(GDir) entries = g_dir_open("cache/gpu-explorer/kernels", 0, NULL);
    g_autofree char *entry =
        g_build_filename("cache/gpu-explorer/kernels", g_dir_read_name(entries), NULL);
    g_assert_null(g_dir_read_name(entries));

    /* A new compilation would replace the file. */
    GStatBuf before, after;
    g_assert_cmpint(g_stat(entry, &before), ==, 0);
    assert_kernel_runs();
    g_assert_cmpint(g_stat(entry, &after), ==, 0);
    g_assert_cmpuint(after.st_ino, ==, before.st_ino);

    g_assert_cmpint(truncate(entry, before.st_size / 2), ==, 0);
    assert_kernel_runs();
    g_assert_cmpint(g_stat(entry, &after), ==, 0);
    g_assert_cmpint(after.st_size, ==, before.st_size);

    g_setenv("XDG_CACHE_HOME", "/dev/null/cache", TRUE);
    assert_kernel_runs();
    g_setenv("XDG_CACHE_HOME", old, TRUE);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    /* Packages that build-aux has fetched for this computer's real GPU must not be found. */
    g_setenv("XDG_DATA_HOME", "/nowhere", TRUE);
    g_test_add_func("/device-and-library-choice/no-gpu", test_no_gpu);
    g_test_add_func("/device-and-library-choice/several-gpus", test_several_gpus);
    g_test_add_func("/device-and-library-choice/missing-compiler",
                    test_missing_compiler_leaves_the_rest);
    g_test_add_func("/device-and-library-choice/nvrtc-targets", test_nvrtc_targets);
    g_test_add_func("/device-and-library-choice/openblas-core", test_openblas_core);
    g_test_add_func("/device-and-library-choice/cache", test_cache);
    return test_run();
}
