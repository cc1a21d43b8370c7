/* Stop, timeouts, faults and killed processes: what had finished stays, and the next run works.
 * How quickly Stop acts is for the benchmark to show; here it only has to beat a kernel that would
 * run for minutes. */
#include "support/helpers.h"

#include <signal.h>
#include <unistd.h>

static int runner_pid(void)
{
    g_autoptr(GArray) children = test_children_of(getpid());
    g_assert_cmpuint(children->len, ==, 1);
    return g_array_index(children, int, 0);
}

/* Starts with a new runner, so that its only child is the worker that runs the kernel. */
static GxRunRequest *start_endless(const char *device, int *worker)
{
    test_drop_client();
    GxRunRequest *request = test_start_endless(device);
    g_autoptr(GArray) workers = test_children_of(runner_pid());
    g_assert_cmpuint(workers->len, ==, 1);
    *worker = g_array_index(workers, int, 0);
    return request;
}

static void assert_ends(GxRunRequest *request, GxOutcome outcome, int worker, const char *device)
{
    wait_until(request->outcome != GX_OUTCOME_RUNNING);
    wait_until(!test_is_alive(worker));
    g_assert_cmpint(request->outcome, ==, outcome);
    g_assert_cmpint(test_result(request->report, 0)->status, ==, GX_STATUS_OK);
    test_assert_runs(device);
}

static void test_stop(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    int worker = 0;
    g_autoptr(GxRunRequest) request = start_endless(device, &worker);
    int runner = runner_pid();
    gx_run_request_stop(request);
    assert_ends(request, GX_OUTCOME_CANCELLED, worker, device);
    g_assert_null(gx_report_entry(request->report, 1)->result);
    g_assert_cmpint(runner_pid(), ==, runner);
}

static void test_worker_killed(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    int worker = 0;
    g_autoptr(GxRunRequest) request = start_endless(device, &worker);
    kill(worker, SIGKILL);
    assert_ends(request, GX_OUTCOME_FINISHED, worker, device);
    g_assert_cmpint(test_result(request->report, 1)->status, ==, GX_STATUS_FAILED);
    assert_contains(test_result(request->report, 1)->message, "killed");
}

static void test_runner_killed(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    int worker = 0;
    g_autoptr(GxRunRequest) request = start_endless(device, &worker);
    kill(runner_pid(), SIGKILL);
    assert_ends(request, GX_OUTCOME_FAILED, worker, device);
    assert_contains(request->message, "runner");
}

static void test_idle_worker_killed(void)
{
    test_drop_client();
    test_assert_runs("emulator");
    g_autoptr(GArray) before = test_children_of(runner_pid());
    test_assert_runs("emulator");
    g_autoptr(GArray) after = test_children_of(runner_pid());
    int worker = g_array_index(after, int, 0);
    g_assert_cmpint(worker, ==, g_array_index(before, int, 0));

    kill(worker, SIGKILL);
    wait_until(kill(worker, 0) != 0);
    test_assert_runs("emulator");
}

static void test_everything_leaves(void)
{
    int worker = 0;
    gx_run_request_free(start_endless("emulator", &worker));
    int runner = runner_pid();
    test_drop_client();
    wait_until(!test_is_alive(runner) && !test_is_alive(worker));
}

static void test_timeout(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    g_autoptr(GxJob) job = test_endless_job(device);
    gx_job_set(job, "size", "2,1");
    gx_job_set(job, "timeout", "1.5");
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_FAILED);
    assert_contains(test_result(report, 0)->message, "timeout");
    g_assert_cmpint(test_result(report, 1)->status, ==, GX_STATUS_OK);
}

/* Runs `body` as the naive vector-add, and then the tuned one. */
static GxReport *run_body(const char *device, const char *prologue, const char *body)
{
    g_autoptr(GxJob) job = test_job(
        "vector-add --device %s --variant naive,tuned --size 1 --block 1 --budget 0.01", device);
    g_autofree char *source =
        g_strdup_printf("%s\nextern \"C\" __global__ void vector_add(const real *a, const real *b, "
                        "real *out, size_t n) {\n%s }",
                        prologue, body);
    gx_job_set(job, "source.naive", source);
    GxReport *report = test_run_job(job);
    g_assert_cmpint(test_result(report, 1)->status, ==, GX_STATUS_OK);
    return report;
}

static void test_faulting_kernels(gconstpointer kind)
{
    static const char *const cases[][2] = {
        {"*(real *)(n - 1) = 1;", "outside its arrays"},
        {"nonsense;", "1-naive.cu"},
    };
    const char *device = test_device(kind);
    for (gsize i = 0; device && i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GxReport) report = run_body(device, "", cases[i][0]);
        g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_FAILED);
        assert_contains(test_result(report, 0)->message, cases[i][1]);
    }
}

static void test_printf_stays_out_of_messages(void)
{
    g_autoptr(GxReport) report =
        run_body("emulator", "", "printf(\"{\\\"type\\\": \\\"done\\\"}\\n\"); *out = *a + *b;");
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_OK);
}

/* The kernel tries system calls, each on the test's own folder or on nothing. It writes the sum
 * only if the call fails. */
static void test_sandbox(void)
{
    /* NVRTC, which is asked whether it would accept the kernel, has none of these functions. */
    static const char prologue[] =
        "#ifdef __CUDACC_RTC__\n#define BODY { return -1; }\n#else\n#define BODY ;\n#endif\n"
        "extern \"C\" { __device__ int open(const char *, int, int) BODY "
        "__device__ int unlink(const char *) BODY __device__ int getpid() BODY "
        "__device__ int mkdir(const char *, unsigned) BODY __device__ int kill(int, int) BODY "
        "__device__ int socket(int, int, int) BODY }";
    static const char *const attempts[] = {
        "open(\"made\", 0101, 0600)", "open(\"kept\", 01, 0)", "open(\"kept\", 01000, 0)",
        "unlink(\"kept\")",           "mkdir(\"made\", 0700)", "socket(1, 1, 0)",
        "kill(getpid(), 0)",          "open(\"kept\", 0, 0)",
    };
    g_assert_true(g_file_set_contents("kept", "whole", -1, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(attempts); i++) {
        g_autoptr(GxReport) report = run_body(
            "emulator", prologue, gx_text("if (%s < 0) *out = *a + *b;", attempts[i]).text);
        if (test_result(report, 0)->status != GX_STATUS_OK)
            g_error("%s: %s", attempts[i], test_result(report, 0)->message);
    }

    g_autofree char *kept = NULL;
    g_assert_true(g_file_get_contents("kept", &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "whole");
    g_assert_false(g_file_test("made", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_emulator_and_gpu("/crash-recovery/stop", test_stop);
    test_add_emulator_and_gpu("/crash-recovery/worker-killed", test_worker_killed);
    test_add_emulator_and_gpu("/crash-recovery/runner-killed", test_runner_killed);
    test_add_emulator_and_gpu("/crash-recovery/timeout", test_timeout);
    test_add_emulator_and_gpu("/crash-recovery/faulting-kernels", test_faulting_kernels);
    g_test_add_func("/crash-recovery/idle-worker-killed", test_idle_worker_killed);
    g_test_add_func("/crash-recovery/everything-leaves", test_everything_leaves);
    g_test_add_func("/crash-recovery/printf", test_printf_stays_out_of_messages);
    g_test_add_func("/crash-recovery/sandbox", test_sandbox);
    return test_run();
}
