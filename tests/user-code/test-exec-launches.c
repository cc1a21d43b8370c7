/* Questions about the launches of a program that has ended on the emulator. */
#include "common/exec/exec-summary.h"
#include "program/client/requests/launch-request.h"
#include "program/files/program-sources.h"
#include "support/helpers.h"

#define LAUNCHES 100

static const char source[] = "struct Step { float amount; bool is_on; };\n"
                             "__global__ void add(float *values, int stride, Step step)\n"
                             "{\n"
                             "    values[stride * threadIdx.x] += step.is_on ? step.amount : 0;\n"
                             "}\n"
                             "int main()\n"
                             "{\n"
                             "    float *d_values;\n"
                             "    cudaMalloc(&d_values, 256 * sizeof(float));\n"
                             "    cudaMemset(d_values, 0, 256 * sizeof(float));\n"
                             "    add<<<1, 32>>>(d_values, 8, {1, true});\n"
                             "    for (int i = 1; i < 100; i++)\n"
                             "        add<<<1, 32>>>(d_values + 32, 1, {0.5f, true});\n"
                             "    cudaFree(d_values);\n"
                             "}\n";

/* It fails if writing to 4,096 pages after a launch causes many page faults. */
static const char changing[] =
    "#include <stdio.h>\n"
    "#include <sys/resource.h>\n"
    "#include <vector>\n"
    "__global__ void scatter(const int *to, int *out) { out[to[threadIdx.x]] += threadIdx.x; }\n"
    "__global__ void count(float *out, float n) { for (float t = 0; t < n; t++) *out += sinf(t); "
    "}\n"
    "__global__ void clear(int *x) { *x = 0; }\n"
    "__global__ void spin(volatile int *flag) { while (*flag == 0); }\n"
    "static volatile char fixed[8 << 20];\n"
    "static long write_all(volatile char *block)\n"
    "{\n"
    "    rusage before, after;\n"
    "    getrusage(RUSAGE_THREAD, &before);\n"
    "    for (int i = 0; i < 8 << 20; i += 4096)\n"
    "        block[i] = fixed[i] = 1;\n"
    "    getrusage(RUSAGE_THREAD, &after);\n"
    "    return after.ru_minflt - before.ru_minflt;\n"
    "}\n"
    "int main(int argc, char **argv)\n"
    "{\n"
    "    std::vector<char> block(8 << 20);\n"
    "    int to[32], *d_to, *d_out;\n"
    "    cudaMalloc(&d_to, sizeof to);\n"
    "    cudaMalloc(&d_out, sizeof to);\n"
    "    cudaMemset(d_out, 0, sizeof to);\n"
    "    if (argc > 1)\n"
    "        spin<<<1, 1>>>(d_out);\n"
    "    write_all(block.data());\n"
    "    for (float n : {10.f, 1000.f})\n"
    "        count<<<1, 1>>>((float *)d_out, n);\n"
    "    long faults = write_all(block.data());\n"
    "    for (int round = 0; round < 5; round++) {\n"
    "        for (int i = 0; i < 32; i++)\n"
    "            to[i] = round < 4 ? i : 0;\n"
    "        cudaMemcpy(d_to, to, sizeof to, cudaMemcpyHostToDevice);\n"
    "        scatter<<<1, 32>>>(d_to, d_out);\n"
    "    }\n"
    "    clear<<<1, 1>>>(to);\n"
    "    return faults > 1000;\n"
    "}\n";

static GxLaunchRequest *wait_for(GxLaunchRequest *request, GxOutcome outcome)
{
    wait_until(request->is_done);
    if (outcome == GX_OUTCOME_FINISHED)
        g_assert_cmpstr(request->message, ==, NULL);
    g_assert_cmpint(request->outcome, ==, outcome);
    return request;
}

static GxLaunchRequest *inspect(GxExecRequest *session, gint64 launch, GxOutcome outcome)
{
    return wait_for(gx_launch_request_inspect(session, launch, &(GxTraceOptions){0}, NULL, NULL),
                    outcome);
}

/* Returns the name of the array that the first warp accesses first. */
static const char *first_array(const GxInspection *inspection)
{
    g_assert_cmpuint(inspection->requests->len, >, 0);
    return GX_ARRAY_AT(inspection, g_array_index(inspection->requests, GxMemoryRequest, 0).array)
        ->name;
}

static void check_inspections(GxExecRequest *session)
{
    /* One that is withdrawn must not disturb the next. */
    gx_launch_request_free(
        gx_launch_request_inspect(session, 0, &(GxTraceOptions){.full = TRUE}, NULL, NULL));
    g_autoptr(GxLaunchRequest) strided = inspect(session, 0, GX_OUTCOME_FINISHED),
                               last = inspect(session, LAUNCHES - 1, GX_OUTCOME_FINISHED),
                               beyond = inspect(session, LAUNCHES, GX_OUTCOME_REFUSED);
    g_assert_null(strided->substitution);
    g_assert_cmpint(gx_inspection_total(strided->inspection, GX_GLOBAL_LOAD).cost, ==, 32);
    g_assert_cmpstr(first_array(strided->inspection), ==, "values");
    g_assert_cmpstr(g_hash_table_lookup(strided->inspection->sources, "steps.cu"), ==, source);
    g_assert_cmpfloat(strided->inspection->estimate->ms, >, 0);

    g_assert_cmpint(last->launch, <, LAUNCHES - 1);
    assert_contains(last->substitution, "not kept for launch 100");
    g_assert_cmpint(gx_inspection_total(last->inspection, GX_GLOBAL_LOAD).cost, ==, 4);
    g_assert_cmpstr(first_array(last->inspection), ==, "d_values");
    assert_contains(beyond->message, "no launch 101");
}

static void check_arguments(GxExecRequest *session)
{
    g_autoptr(GxLaunchRequest) third = wait_for(
        gx_launch_request_arguments(session, 2, 256, 256, 0, NULL, NULL), GX_OUTCOME_FINISHED);
    g_autoptr(GString) text = g_string_new(NULL);
    GX_FOR_ALL (const GxLaunchArgument, each, third->arguments)
        g_string_append_printf(text, "%s %s = %s; ", each->type, each->name, each->value);
    g_assert_cmpstr(text->str, ==,
                    "float * values = d_values + 32, 224 elements; int stride = 1; "
                    "float step.amount = 0.5; bool step.is_on = true; ");
    const GxLaunchArgument *values = &g_array_index(third->arguments, GxLaunchArgument, 0);
    g_assert_cmpfloat(gx_preview_pixel(values->before, 0, 0, 0).mean, ==, 1.5);
    g_assert_cmpfloat(gx_preview_pixel(values->before, 1, 0, 0).mean, ==, 0.5);
    g_assert_cmpfloat(gx_preview_pixel(values->after, 1, 0, 0).mean, ==, 1);
}

static void test_questions(void)
{
    test_write_file("steps.cu", source);
    g_autoptr(GxExecJob) job = gx_exec_job_new();
    g_assert_true(gx_program_sources_add(job, "steps.cu", NULL, NULL, NULL, NULL));
    job->device = g_strdup("emulator");
    g_autoptr(GxExecRequest) session =
        gx_exec_request_start(test_client(), job, &(GxExecRequestOptions){.stays_open = TRUE});
    wait_until(session->phase == GX_EXEC_ENDED || session->outcome != GX_OUTCOME_RUNNING);
    g_assert_cmpint(session->report->exit_status, ==, 0);
    g_assert_cmpuint(session->report->findings->len, ==, 0);
    g_assert_cmpuint(session->report->remarks->len, ==, 1);
    assert_contains(g_array_index(session->report->remarks, GxExecRemark, 0).text,
                    "only some launches");
    g_assert_nonnull(gx_exec_report_launch(session->report, 1)->estimate);

    check_inspections(session);
    check_arguments(session);

    gx_exec_request_stop(session);
    wait_until(session->outcome != GX_OUTCOME_RUNNING);
    g_autoptr(GxLaunchRequest) late = inspect(session, 0, GX_OUTCOME_REFUSED);
    assert_contains(late->message, "no longer kept");
}

static GxExecRequest *start_changing(const char *argument)
{
    test_write_file("changing.cu", changing);
    g_autoptr(GxExecJob) job = gx_exec_job_new();
    g_assert_true(gx_program_sources_add(job, "changing.cu", NULL, NULL, NULL, NULL));
    job->device = g_strdup("emulator");
    g_strfreev(job->arguments);
    job->arguments = g_strdupv((char *[]){(char *)argument, NULL});
    return gx_exec_request_start(test_client(), job,
                                 &(GxExecRequestOptions){.stays_open = !argument});
}

static void test_changing_launches(void)
{
    g_autoptr(GxExecRequest) session = start_changing(NULL);
    wait_until(session->phase == GX_EXEC_ENDED || session->outcome != GX_OUTCOME_RUNNING);
    const GxExecReport *report = session->report;
    g_assert_cmpint(report->exit_status, ==, 0);
    double estimates[2] = {0};
    GX_FOR_ALL (const GxExecEvent, event, report->events)
        if (event->launch == 1 || event->launch == 2)
            estimates[event->launch - 1] = event->end_ms - event->start_ms;
    g_assert_cmpfloat(estimates[1], >, 10 * estimates[0]);
    gint64 racing_launch = 0;
    GX_FOR_ALL (const GxFinding, finding, report->findings)
        racing_launch = g_str_equal(finding->kind, "race") ? finding->launch : racing_launch;
    g_assert_cmpint(racing_launch, ==, 7);

    g_autoptr(GxLaunchRequest) last = inspect(session, 7, GX_OUTCOME_FINISHED);
    g_assert_cmpuint(last->inspection->findings->len, ==, 1);
    g_assert_cmpstr(g_array_index(last->inspection->findings, GxFinding, 0).kind, ==,
                    "host-pointer");
    g_assert_null(last->inspection->estimate);
}

static void test_endless_kernel(void)
{
    g_autoptr(GxExecRequest) session = start_changing("spin");
    wait_until(session->kernel || session->outcome != GX_OUTCOME_RUNNING);
    gx_exec_request_stop(session);
    wait_until(session->outcome != GX_OUTCOME_RUNNING);
    GxExecSummary summary = gx_exec_summary_of(session->report);
    g_autofree char *sentence = gx_exec_summary_sentence(&summary);
    g_assert_cmpstr(
        sentence, ==,
        "The run was cut off while the kernel “spin”, launched on line 26, was still running.");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/exec-launches/questions", test_questions);
    g_test_add_func("/exec-launches/changing-launches", test_changing_launches);
    g_test_add_func("/exec-launches/endless-kernel", test_endless_kernel);
    return test_run();
}
