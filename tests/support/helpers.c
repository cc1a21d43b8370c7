#include "support/helpers.h"

#include "common/util/resources.h"
#include "program/client/requests/machine-query.h"
#include "program/files/profile-file.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

static GxClient *client;
static GxMachine *machine;
static char *scratch, *tests_folder;

void test_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    const char *sources = g_getenv("G_TEST_SRCDIR");
    tests_folder = g_canonicalize_filename(sources ? sources : "tests", NULL);
    scratch = g_dir_make_tmp("gx-test-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(scratch), ==, 0);
    /* Exporting records the locations of input files in the state folder. */
    g_autofree char *state = g_build_filename(scratch, ".state", NULL);
    g_setenv("XDG_STATE_HOME", state, TRUE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return g_remove(path);
}

int test_run(void)
{
    int status = g_test_run();
    test_drop_client();
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return status;
}

void test_add_emulator_and_gpu(const char *path, GTestDataFunc function)
{
    g_test_add_data_func(gx_text("%s/emulator", path).text, "emulator", function);
    g_test_add_data_func(gx_text("%s/gpu", path).text, "gpu", function);
}

GxClient *test_client(void)
{
    if (!client)
        client = gx_client_new();
    return client;
}

void test_connect(const GxAddress *address)
{
    test_drop_client();
    client = gx_client_new_at(address);
    gx_client_connect(client);
}

GxMachine *test_machine(void)
{
    g_autoptr(GError) error = NULL;
    if (!machine)
        machine = gx_machine_query_sync(test_client(), &error);
    g_assert_no_error(error);
    return machine;
}

void test_drop_client(void)
{
    g_clear_pointer(&client, gx_client_free);
    g_clear_pointer(&machine, gx_machine_unref);
}

const char *test_device(const char *kind)
{
    if (g_str_equal(kind, "emulator"))
        return "emulator";
    if (!test_machine()->no_gpu_reason)
        return g_intern_string(gx_machine_default_device(test_machine())->id);
    g_test_skip(test_machine()->no_gpu_reason);
    return NULL;
}

G_GNUC_PRINTF(1, 0) static GStrv split(const char *format, va_list arguments)
{
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    GStrv words = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    return words;
}

GxJob *test_job(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_auto(GStrv) words = split(format, arguments);
    va_end(arguments);

    GxJob *job = gx_job_new();
    gx_job_set(job, "operation", words[0]);
    job->no_estimate = TRUE;
    for (char **word = words + 1; *word; word++) {
        const char *option = *word + 2;
        if (g_str_equal(option, "force")) {
            job->force = TRUE;
        } else if (g_str_equal(option, "warm-cache")) {
            job->warm_cache = TRUE;
        } else if (g_str_has_prefix(option, "estimate")) {
            job->no_estimate = FALSE;
            job->estimate_only = g_str_equal(option, "estimate-only");
        } else if (g_str_equal(option, "set") || g_str_equal(option, "input")) {
            g_auto(GStrv) pair = g_strsplit(*++word, "=", 2);
            gx_job_set(job, gx_text("%s.%s", option, pair[0]).text, pair[1]);
        } else {
            gx_job_set(job, option, *++word);
        }
    }
    return job;
}

GxReport *test_plan_report(GxJob *job)
{
    g_autoptr(GxPlan) plan = gx_plan_new(job, test_machine());
    if (gx_plan_refusal(plan))
        g_error("refused: %s", gx_plan_refusal(plan)->text);
    return gx_report_new(job, test_machine(), plan);
}

void test_wait_for_run(GxRunRequest *request)
{
    while (request->outcome == GX_OUTCOME_RUNNING)
        g_main_context_iteration(NULL, TRUE);
}

void test_wait_for_inspection(GxInspectRequest *request)
{
    while (!request->is_done)
        g_main_context_iteration(NULL, TRUE);
}

GxReport *test_run_job(GxJob *job)
{
    GxReport *report = test_plan_report(job);
    g_autoptr(GxRunRequest) request =
        gx_run_request_start(test_client(), report, &(GxRunRequestOptions){0});
    test_wait_for_run(request);
    g_assert_cmpstr(request->message, ==, NULL);
    g_assert_cmpint(request->outcome, ==, GX_OUTCOME_FINISHED);
    g_assert_cmpuint(gx_report_count_results(report), ==, report->entries->len);
    return report;
}

const GxResult *test_result(const GxReport *report, guint index)
{
    g_assert_cmpuint(index, <, report->entries->len);
    g_assert_nonnull(gx_report_entry(report, index)->result);
    return gx_report_entry(report, index)->result;
}

void test_output_clear(TestOutput *output)
{
    g_free(output->out);
    g_free(output->err);
}

char *test_program(const char *name)
{
    const char *runner = g_getenv("GPU_EXPLORER_RUNNER");
    g_autofree char *folder = runner ? g_path_get_dirname(runner) : NULL;
    return folder ? g_build_filename(folder, name, NULL) : gx_path_beside_program(name);
}

static void add_cli_words(GStrvBuilder *builder, const char *const *words)
{
    gboolean estimates =
        g_strv_contains(words, "--estimate") || g_strv_contains(words, "--estimate-only");
    g_strv_builder_add(builder, words[0]);
    if (!estimates && (g_str_equal(words[0], "run") || g_str_equal(words[0], "inspect")))
        g_strv_builder_add(builder, "--no-estimate");
    for (words++; *words; words++)
        if (!g_str_equal(*words, "--estimate"))
            g_strv_builder_add(builder, *words);
}

TestOutput test_cli(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_auto(GStrv) words = split(format, arguments);
    va_end(arguments);

    g_autofree char *program = test_program("gpu-explorer");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    add_cli_words(builder, (const char *const *)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    TestOutput output = {0};
    g_autoptr(GError) error = NULL;
    /* With this flag GLib uses posix_spawn(), and not fork(), which is slow under ASan. */
    g_spawn_sync(NULL, command, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &output.out,
                 &output.err, &output.status, &error);
    g_assert_no_error(error);
    if (!WIFEXITED(output.status) || strstr(output.err, "CRITICAL") ||
        strstr(output.err, "WARNING"))
        g_error("gpu-explorer crashed or warned: %s", output.err);
    output.status = WEXITSTATUS(output.status);
    return output;
}

void test_write_file(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

void test_write_script(const char *path, const char *commands)
{
    g_autofree char *text = g_strconcat("#!/bin/sh\n", commands, "\n", NULL);
    g_assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
}

void test_use_mock_gpus(const char *cards)
{
    test_drop_client();
    g_unsetenv("GPU_EXPLORER_LIBRARY_PATH");
    if (cards) {
        g_setenv("GPU_EXPLORER_LIBRARY_PATH", g_test_get_filename(G_TEST_BUILT, "mocks", NULL),
                 TRUE);
        g_setenv("GX_MOCK_GPUS", cards, TRUE);
    }
}

GxDevice *test_store_calibration(void)
{
    GxDevice *gpu = gx_device_copy(test_machine()->devices->pdata[0]);
    const GxDevice *h200 = gx_machine_device(test_machine(), "emulator:h200", NULL);
    g_assert_null(gpu->rates);
    gpu->rates = g_memdup2(h200->rates, sizeof *gpu->rates);
    g_assert_nonnull(g_getenv("XDG_DATA_HOME"));
    g_autofree char *path = g_strdup_printf("%s/gpu-explorer/calibrations/%s.json",
                                            g_getenv("XDG_DATA_HOME"), gpu->uuid);
    test_write_file(path, "");
    g_assert_true(gx_profile_file_write(gpu, path, NULL));
    test_drop_client();
    return gpu;
}

void test_hide_nvidia(void)
{
    test_drop_client();
    g_setenv("GPU_EXPLORER_LIBRARY_PATH", "", TRUE);
}

void test_use_locale(const char *name)
{
    g_setenv("LC_ALL", name ? name : "C.UTF-8", TRUE);
    g_unsetenv("LOCPATH");
    if (name)
        g_setenv("LOCPATH", g_test_get_filename(G_TEST_BUILT, "locales", NULL), TRUE);
}

char *test_project_path(const char *path)
{
    return g_build_filename(tests_folder, "..", path, NULL);
}

char *test_data_path(const char *path)
{
    return g_build_filename(tests_folder, "data", path, NULL);
}

char *test_read_data(const char *path)
{
    g_autofree char *full = test_data_path(path);
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    g_file_get_contents(full, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

/* Returns 0 for a process that has ended. */
static int parent_of(const char *pid)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(gx_text("/proc/%s/stat", pid).text, &text, NULL, NULL) ||
        !strrchr(text, ')'))
        return 0;
    const char *state = strrchr(text, ')') + 2;
    return *state == 'Z' ? 0 : (int)g_ascii_strtoll(state + 2, NULL, 10);
}

gboolean test_is_alive(int pid)
{
    return parent_of(gx_text("%d", pid).text) != 0;
}

GArray *test_children_of(int pid)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; (name = g_dir_read_name(processes));)
        if (g_ascii_isdigit(*name) && parent_of(name) == pid)
            g_array_append_vals(children, &(int){(int)g_ascii_strtoll(name, NULL, 10)}, 1);
    return children;
}

GArray *test_descendants_of(int pid, const char *name)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) children = test_children_of(pid);
    for (guint i = 0; i < children->len; i++) {
        int child = g_array_index(children, int, i);
        g_autofree char *child_name = NULL;
        if (g_file_get_contents(gx_text("/proc/%d/comm", child).text, &child_name, NULL, NULL) &&
            g_str_has_prefix(child_name, name))
            g_array_append_val(found, child);
        g_autoptr(GArray) below = test_descendants_of(child, name);
        if (below->len > 0)
            g_array_append_vals(found, below->data, below->len);
    }
    return found;
}

void test_wait_for_exit(GArray *pids)
{
    g_assert_cmpuint(pids->len, >, 0);
    for (guint i = 0; i < pids->len; i++)
        wait_until(!test_is_alive(g_array_index(pids, int, i)));
    g_array_unref(pids);
}

double test_largest_resident_bytes(int pid)
{
    g_autofree char *text = NULL;
    double largest = 0;
    if (g_file_get_contents(gx_text("/proc/%d/statm", pid).text, &text, NULL, NULL) &&
        strchr(text, ' '))
        largest = g_ascii_strtod(strchr(text, ' '), NULL) * (double)sysconf(_SC_PAGESIZE);
    g_autoptr(GArray) children = test_children_of(pid);
    for (guint i = 0; i < children->len; i++)
        largest = fmax(largest, test_largest_resident_bytes(g_array_index(children, int, i)));
    return largest;
}

void test_idle(int ms)
{
    gint64 end = g_get_monotonic_time() + (gint64)1000 * ms;
    wait_until(g_get_monotonic_time() >= end);
}

GxJob *test_endless_job(const char *device)
{
    GxJob *job = test_job("vector-add --device %s --variant naive --size 1,2 --force", device);
    g_autofree char *source = test_read_data("kernels/slow.cu");
    gx_job_set(job, "source.naive", source);
    return job;
}

GxRunRequest *test_start_endless(const char *device)
{
    g_autoptr(GxJob) job = test_endless_job(device);
    /* On a GPU, inspecting the first point would start a second worker. */
    job->no_inspect = g_str_has_prefix(device, "cuda");
    g_autoptr(GxReport) report = test_plan_report(job);
    GxRunRequest *request = gx_run_request_start(test_client(), report, &(GxRunRequestOptions){0});
    wait_until(request->current == &gx_report_entry(report, 1)->point);
    test_idle(300);
    g_assert_cmpint(request->outcome, ==, GX_OUTCOME_RUNNING);
    return request;
}

void test_assert_runs(const char *device)
{
    g_autoptr(GxJob) job =
        test_job("matmul --device %s --variant cpu,tiled --size 20 --budget 0.01", device);
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_OK);
    g_assert_cmpint(test_result(report, 1)->status, ==, GX_STATUS_OK);
}
