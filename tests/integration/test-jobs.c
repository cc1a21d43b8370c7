/* Preparing a job, and running it on several machines in turn. */
#include "program/files/cuda-file.h"
#include "program/jobs/job-preparer.h"
#include "program/jobs/run-queue.h"
#include "support/helpers.h"

#define KERNEL "__global__ void twice(float *a) { a[threadIdx.x] *= 2; }"

static GxJob *job_with_code(const char *code)
{
    GxJob *job = test_job("kernel --device emulator --block 3 --grid 1");
    gx_cuda_file_attach(job, "mine.cu", code);
    gx_job_set(job, "arg.a", "a.csv");
    return job;
}

static GxPrepareState prepare(GxJobPreparer *preparer, GxJob *job)
{
    GxClient *client = job->file ? test_client() : NULL;
    GxPrepareState state;
    wait_until((state = gx_job_preparer_update(preparer, client, job, FALSE)) > GX_PREPARE_READING);
    return state;
}

static guint64 length_of_a(const GxJob *job)
{
    return ((const GxArray *)g_hash_table_lookup(job->arrays, "a"))->shape.n[0];
}

static void test_code_is_compiled_when_it_changes(void)
{
    test_write_file("a.csv", "1\n2\n3\n");
    g_autoptr(GxJobPreparer) preparer = gx_job_preparer_new(NULL, NULL, NULL);
    g_autoptr(GxJob) job = job_with_code(KERNEL), same = job_with_code(KERNEL),
                     broken = job_with_code("__global__ void twice(flot *a) {}");
    g_assert_cmpint(prepare(preparer, job), ==, GX_PREPARE_READY);
    g_assert_cmpuint(length_of_a(job), ==, 3);
    g_autoptr(GxPlan) plan = gx_job_preparer_plan(preparer, job, test_machine());
    g_assert_null(gx_plan_refusal(plan));

    g_assert_cmpint(gx_job_preparer_update(preparer, test_client(), same, FALSE), ==,
                    GX_PREPARE_READY);
    gx_job_preparer_expire(preparer);
    g_assert_cmpint(gx_job_preparer_update(preparer, test_client(), same, FALSE), ==,
                    GX_PREPARE_COMPILING);

    g_assert_cmpint(prepare(preparer, broken), ==, GX_PREPARE_BAD_CODE);
    g_autofree char *error = gx_job_preparer_dup_error(preparer);
    assert_contains(error, "mine.cu:1");
    g_assert_null(gx_job_preparer_plan(preparer, broken, test_machine()));
    g_assert_cmpstr(preparer->signature->kernel, ==, "twice");
}

static void test_inputs_are_cached(void)
{
    test_write_file("a.csv", "1\n2\n3\n");
    g_autoptr(GxJobPreparer) preparer = gx_job_preparer_new(NULL, NULL, NULL);
    g_autoptr(GxJob) job = test_job("vector-add --device emulator");
    gx_job_set(job, "input.a", "a.csv");
    g_assert_cmpint(prepare(preparer, job), ==, GX_PREPARE_READY);

    test_write_file("a.csv", "1\n2\n3\n4\n");
    g_assert_cmpint(prepare(preparer, job), ==, GX_PREPARE_READY);
    g_assert_cmpuint(length_of_a(job), ==, 3);
    gx_input_loader_attach(preparer->inputs, job);
    g_assert_cmpint(prepare(preparer, job), ==, GX_PREPARE_READY);
    g_assert_cmpuint(length_of_a(job), ==, 4);
}

static void test_first_bad_input_is_reported(void)
{
    g_autoptr(GxJobPreparer) preparer = gx_job_preparer_new(NULL, NULL, NULL);
    g_autoptr(GxJob) job = test_job("vector-add --device emulator");
    gx_job_set(job, "input.a", "first.csv");
    gx_job_set(job, "input.b", "second.csv");
    g_assert_cmpint(prepare(preparer, job), ==, GX_PREPARE_BAD_INPUT);
    assert_contains(gx_input_loader_get_error(preparer->inputs)->message, "first.csv");
    g_autoptr(GxPlan) plan = gx_job_preparer_plan(preparer, job, test_machine());
    assert_contains(gx_plan_refusal(plan)->text, "first.csv");
}

/* The listener writes what happens into a GString. */
static void on_started(GxRunRequest *request, gpointer log)
{
    g_string_append(log, "started ");
}

static void on_changed(GxRunRequest *request, gpointer log)
{
    static const char *const outcomes[] = {"", "finished ", "cancelled ", "refused ", "failed "};
    g_string_append(log, outcomes[request->outcome]);
}

static void on_ended(gpointer log)
{
    g_string_append(log, "ended");
}

static GxRunQueue *new_queue(GString *log)
{
    return gx_run_queue_new(&(GxRunQueueListener){
        .started = on_started, .changed = on_changed, .ended = on_ended, .data = log});
}

static GxReport *small_report(void)
{
    g_autoptr(GxJob) job = test_job("vector-add --device emulator --variant naive --size 8");
    return test_plan_report(job);
}

static void test_queue_goes_on_after_a_failure(void)
{
    g_autoptr(GxClient) broken = gx_client_new_at(&(GxAddress){.runner = "./no-such-runner"});
    g_autoptr(GxReport) first = small_report(), second = small_report();
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GxRunQueue) queue = new_queue(log);
    gx_run_queue_add(queue, broken, first, NULL);
    gx_run_queue_add(queue, test_client(), second, NULL);
    wait_until(!queue->request);
    g_assert_cmpstr(log->str, ==, "started failed started finished ended");
    g_assert_cmpuint(gx_report_count_results(second), ==, second->entries->len);
}

static void test_stopping_drops_waiting_runs(void)
{
    g_autoptr(GxJob) endless = test_endless_job("emulator");
    g_autoptr(GxReport) first = test_plan_report(endless), second = small_report();
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GxRunQueue) queue = new_queue(log);
    gx_run_queue_add(queue, test_client(), first, NULL);
    gx_run_queue_add(queue, test_client(), second, NULL);
    gx_run_queue_stop(queue);
    wait_until(!queue->request);
    g_assert_cmpstr(log->str, ==, "started cancelled ended");

    g_string_truncate(log, 0);
    gx_run_queue_add(queue, test_client(), first, NULL);
    gx_run_queue_add(queue, test_client(), second, NULL);
    gx_run_queue_clear(queue);
    test_assert_runs("emulator");
    g_assert_cmpstr(log->str, ==, "started ");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/jobs/code-is-compiled-when-it-changes",
                    test_code_is_compiled_when_it_changes);
    g_test_add_func("/jobs/inputs-are-cached", test_inputs_are_cached);
    g_test_add_func("/jobs/first-bad-input-is-reported", test_first_bad_input_is_reported);
    g_test_add_func("/jobs/queue-goes-on-after-a-failure", test_queue_goes_on_after_a_failure);
    g_test_add_func("/jobs/stopping-drops-waiting-runs", test_stopping_drops_waiting_runs);
    return test_run();
}
