/* The command `exec` and its request: a program's streams, its end, its report and its confinement.
 * Most cases run tests/data/exec/probe.c, which does what its arguments say. */
#include "common/exec/exec-report-json.h"
#include "common/exec/exec-summary.h"
#include "program/client/requests/exec-files.h"
#include "program/client/requests/exec-request.h"
#include "program/files/program-sources.h"
#include "support/helpers.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gstdio.h>
#include <seccomp.h>
#include <signal.h>
#include <unistd.h>

#define PROBE "exec lab/probe.c --device emulator"
#define WITHOUT_NVCC "PATH=/usr/bin:/bin CUDA_HOME=/nowhere \"$0\" exec lab/probe.c"

static void assert_file(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, expected);
}

/* Runs a line of sh, in which $0 is gpu-explorer. */
static TestOutput run_shell(const char *line, GSpawnChildSetupFunc setup)
{
    g_autofree char *program = test_program("gpu-explorer");
    TestOutput output = {0};
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", (char *)line, program, NULL}, NULL,
                               0, setup, NULL, &output.out, &output.err, &output.status, NULL));
    output.status = WEXITSTATUS(output.status);
    return output;
}

/* Checks what the probe prints for these arguments, and returns our own words. */
static char *probe(const char *arguments, const char *outcomes)
{
    g_auto(TestOutput) output = test_cli(PROBE " %s", arguments);
    g_assert_cmpstr(g_strchomp(output.out), ==, outcomes);
    g_assert_cmpint(output.status, ==, 0);
    return g_steal_pointer(&output.err);
}

static GxExecJob *new_job(const char *arguments)
{
    GxExecJob *job = gx_exec_job_new();
    g_assert_true(gx_program_sources_add(job, "lab/probe.c", NULL, NULL, NULL, NULL));
    job->device = g_strdup("emulator");
    job->arguments = g_strsplit(arguments, " ", 0);
    return job;
}

static void collect(GBytes *bytes, gboolean is_stderr, gpointer text)
{
    g_string_append_len(text, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

static void test_bytes_pass_unchanged(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    while (bytes->len < 2 << 20)
        g_string_append_c(bytes, (char)g_test_rand_int());
    g_assert_true(g_file_set_contents("in.bin", bytes->str, (gssize)bytes->len, NULL));
    g_auto(TestOutput) copied = run_shell("\"$0\" " PROBE " -- copy <in.bin | cmp - in.bin", NULL);
    g_assert_cmpstr(copied.err, ==, "");
    g_assert_cmpint(copied.status, ==, 0);

    g_auto(TestOutput) cut = run_shell("(\"$0\" " PROBE " -- flood; echo $? >&2) | head -1", NULL);
    g_assert_cmpstr(cut.out, ==, "Once more.\n");
    g_assert_cmpstr(cut.err, ==, "141\n");
}

static void test_prompt_on_a_terminal(void)
{
    g_autoptr(GxExecJob) job = new_job("prompt copy");
    g_autoptr(GString) printed = g_string_new(NULL), typed = g_string_new("5\r\n\003\004\026\177");
    GxExecRequestOptions options = {
        .output = collect, .data = printed, .stdin_is_terminal = TRUE, .stdout_is_terminal = TRUE};
    g_autoptr(GxExecRequest) request = gx_exec_request_start(test_client(), job, &options);
    wait_until(printed->len >= strlen("n? "));
    g_assert_cmpstr(printed->str, ==, "n? ");

    while (typed->len < 10000)
        g_string_append_c(typed, 'x');
    gx_exec_request_send_input(request, typed->str, typed->len);
    gx_exec_request_end_input(request);
    wait_until(request->outcome != GX_OUTCOME_RUNNING);
    g_assert_cmpint(request->report->exit_status, ==, 0);
    g_assert_cmpstr(printed->str + strlen("n? "), ==, typed->str);
}

static void count_output(const GxMessage *reply, gpointer data)
{
    gsize *counts = data;
    counts[0] += gx_message_is(reply, "output") ? g_bytes_get_size(gx_message_blob(reply)) : 0;
    counts[1] += gx_message_is(reply, "done");
}

static void test_output_waits_for_credit(void)
{
    g_autoptr(GxExecJob) job = new_job("flood");
    job->timeout = g_strdup("0.4");
    GxMessage *message = gx_message_new("exec");
    json_object_set_object_member(message->body, "job", gx_exec_job_to_json(job));
    gsize counts[2] = {0};
    gx_client_request(test_client(), message, count_output, counts);
    wait_until(counts[1] > 0);
    g_assert_cmpuint(counts[0], <, 1 << 20);
}

static void test_exit_statuses(void)
{
    test_write_file("broken.c", "int main(void)\n{\n    return missing;\n}\n");
    const struct {
        const char *arguments;
        int status;
        const char *words;
    } cases[] = {
        {PROBE " -- exit:7", 7, ""},
        {PROBE " -- crash", 128 + SIGFPE, "divided an integer by zero"},
        {PROBE " --timeout 0.05 -- hang", 1, "longer than the timeout of 50"},
        {"exec broken.c --device emulator", 1, "broken.c:3: error:"},
        {"exec", 2, "Name the program’s source files."},
        {"exec lab/probe.c 5", 2, "arguments after “--”"},
        {PROBE " --gpus 9", 2, "from 1 to 8 GPUs"},
        {PROBE " --timeout 0", 2, "must be above 0"},
        {PROBE " --title T", 2, "needs --chart"},
        {PROBE " --report lab/probe.c", 2, "probe.c"},
        {PROBE " --report broken.c", 2, "would replace"},
        {PROBE " --report lab/data.json -- lab/data.json", 2, "data.json"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) output = test_cli("%s", cases[i].arguments);
        assert_contains(output.err, cases[i].words);
        g_assert_cmpint(output.status, ==, cases[i].status);
        g_assert_cmpstr(output.out, ==, "");
    }
}

static void test_nothing_is_left(gconstpointer kills_runner)
{
    g_autoptr(GxExecJob) job = new_job("hang");
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GxExecRequest) request = gx_exec_request_start(
        test_client(), job, &(GxExecRequestOptions){.output = collect, .data = printed});
    wait_until(printed->len > 0);
    g_autoptr(GArray) children = test_children_of(getpid());
    g_assert_cmpuint(children->len, ==, 1);
    int runner = g_array_index(children, int, 0);
    GArray *processes = test_descendants_of(runner, "");
    g_assert_cmpuint(processes->len, >=, 3);

    if (kills_runner)
        kill(runner, SIGKILL);
    else
        gx_exec_request_stop(request);
    wait_until(request->outcome != GX_OUTCOME_RUNNING);
    g_assert_cmpint(request->outcome, ==, kills_runner ? GX_OUTCOME_FAILED : GX_OUTCOME_CANCELLED);
    g_assert_cmpint(request->report->exit_status, ==, kills_runner ? -1 : 128 + SIGKILL);
    test_wait_for_exit(processes);
}

static void test_reading(void)
{
    test_write_file("secret.txt", "secret");
    test_write_file("named.txt", "");
    test_write_file("common/table.txt", "");
    g_assert_no_errno(symlink("../secret.txt", "lab/link.txt"));
    g_autofree char *quiet =
        probe("-I common -- named.txt read:named.txt read:lab/data.json list:lab "
              "read:common/table.txt read:none.txt read:/proc/self/status write:/dev/null",
              "ok ok ok ok ENOENT ok ok");
    g_assert_cmpstr(quiet, ==, "");

    g_autofree char *words = probe(
        "-- read:secret.txt update:secret.txt read:lab/link.txt read:lab/../secret.txt list:. "
        "read:common/table.txt rename:secret.txt:lab/a link:secret.txt:lab/b",
        "EACCES EACCES EACCES EACCES EACCES EACCES EACCES EACCES");
    assert_contains(words, "/secret.txt”. It reads only its own folder");
    assert_file("secret.txt", "secret");
}

static void test_writing(void)
{
    g_autofree char *quiet = probe("-- mkdir:out write:out/a append:out/a read:out/a list:out "
                                   "rename:out/a:b write:c remove:c remove:out tmpfile",
                                   "ok ok ok ok ok ok ok ok ok ok");
    g_assert_cmpstr(quiet, ==, "");
    assert_file("b", "newnew");
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));

    test_write_file("above.txt", "old");
    g_auto(TestOutput) output = run_shell(
        "cd lab && \"$0\" exec probe.c --device emulator -I .. -- write:../above.txt write:../new "
        "truncate:../above.txt empty:../above.txt remove:../above.txt chmod:../above.txt "
        "mkdir:../new link:../above.txt:hard symlink:../above.txt:soft write:soft",
        NULL);
    g_assert_cmpstr(output.out, ==,
                    "EACCES EACCES EACCES EINVAL EACCES EACCES EACCES EACCES ok EACCES ");
    assert_contains(output.err, "/above.txt”. It writes only below its working folder");
    assert_file("above.txt", "old");
    g_assert_false(g_file_test("new", G_FILE_TEST_EXISTS));
}

static void test_sources_stay(void)
{
    g_autofree char *source = test_read_data("exec/probe.c");
    test_write_file("lab/more.c", "#include \"more.h\"\n");
    test_write_file("lab/more.h", "int more;\n");
    g_assert_no_errno(link("lab/more.h", "alias"));
    g_autofree char *words = probe(
        "lab/more.c -- write:lab/probe.c append:lab/more.h update:lab/more.c truncate:lab/probe.c "
        "remove:lab/probe.c chmod:lab/probe.c rename:lab/probe.c:x link:lab/probe.c:x write:alias "
        "rename:lab:x write:lab/fresh rename:lab/fresh:lab/probe.c symlink:lab/probe.c:s write:s",
        "EACCES EACCES EACCES EACCES EACCES EACCES EACCES EACCES EACCES EACCES ok EACCES ok "
        "EACCES");
    assert_contains(words, "/lab/more.h”, because it may not change its own sources");
    assert_file("lab/probe.c", source);
    assert_file("lab/more.h", "int more;\n");
}

/* Takes ownership of `address`. */
static GSocket *listen_at(GSocketAddress *address)
{
    GSocket *socket =
        g_socket_new(g_socket_address_get_family(address), G_SOCKET_TYPE_STREAM, 0, NULL);
    g_assert_true(g_socket_bind(socket, address, FALSE, NULL) && g_socket_listen(socket, NULL));
    g_object_unref(address);
    return socket;
}

static void test_connections_and_processes(void)
{
    g_autoptr(GSocket) internet = listen_at(g_inet_socket_address_new_from_string("127.0.0.1", 0)),
                       local = listen_at(g_unix_socket_address_new("lab/socket"));
    g_autoptr(GSocketAddress) address = g_socket_get_local_address(internet, NULL);
    int port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address));
    g_setenv("COURSE_PASSWORD", "secret", TRUE);
    g_autofree char *words =
        probe(gx_text("-- connect:%d connect:lab/socket 'execute:touch made' signal:%d trace:%d "
                      "read:/proc/%d/environ getenv:COURSE_PASSWORD fork",
                      port, getpid(), getpid(), getpid())
                  .text,
              "EACCES EACCES EACCES EPERM EPERM EACCES ENOENT ok");
    assert_contains(words, "not allowed to open a connection");
    assert_contains(words, "not allowed to start “touch made”");
    assert_contains(words, "not allowed to signal");
    assert_contains(words, "the system call “ptrace”");
    g_assert_cmpint(g_socket_condition_check(internet, G_IO_IN), ==, 0);
    g_assert_cmpint(g_socket_condition_check(local, G_IO_IN), ==, 0);

    g_free(probe(gx_text("--unconfined -- connect:%d connect:lab/socket", port).text, "ok ok"));
}

static void hide_landlock(gpointer data)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    seccomp_load(filter);
}

static void test_without_landlock(void)
{
    g_auto(TestOutput) refused = run_shell("\"$0\" " PROBE " -- exit:7", hide_landlock);
    g_assert_cmpint(refused.status, ==, 2);
    assert_contains(refused.err, "Landlock is not available");
    assert_contains(refused.err, "--unconfined");
    g_auto(TestOutput) run = run_shell("\"$0\" " PROBE " --unconfined -- exit:7", hide_landlock);
    g_assert_cmpint(run.status, ==, 7);
}

static void test_without_nvcc(void)
{
    if (g_file_test("/usr/bin/nvcc", G_FILE_TEST_EXISTS)) {
        g_test_skip("nvcc is beside g++, and cannot be hidden.");
        return;
    }
    test_use_mock_gpus("13000 86:28");
    g_auto(TestOutput) chosen = run_shell(WITHOUT_NVCC " --device cuda:0 -- exit:7", NULL);
    g_auto(TestOutput) unsaid = run_shell(WITHOUT_NVCC " -- exit:7", NULL);
    test_hide_nvidia();
    g_assert_cmpint(chosen.status, ==, 2);
    assert_contains(chosen.err, "Install NVIDIA’s CUDA Toolkit");
    assert_contains(chosen.err, "--device emulator");
    g_assert_cmpint(unsaid.status, ==, 7);
    assert_contains(unsaid.err, "programs run on the emulator");
}

static void test_returned_files_stay_inside(void)
{
    g_autoptr(GxExecJob) job = new_job("");
    job->folder = g_canonicalize_filename("lab", NULL);
    g_autoptr(GxExecReport) report = gx_exec_report_new(job);
    g_assert_no_errno(symlink("..", "lab/up"));
    const char *const names[] = {"deep/result", "../escaped", "up/escaped", "./probe.c"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GxMessage) reply = gx_message_new("file");
        gx_json_set_string(reply->body, "path", names[i]);
        g_ptr_array_add(reply->blobs, g_bytes_new_static("back", 4));
        gx_exec_files_store(report, reply);
        g_assert_cmpuint(report->remarks->len, ==, i);
    }
    assert_file("lab/deep/result", "back");
    g_assert_false(g_file_test("escaped", G_FILE_TEST_EXISTS));
}

/* In 100 ms, two streams copy from 0 to 80, and kernels run from 70 to 90. */
static GxExecReport *new_overlapping_report(void)
{
    const GxExecEvent events[] = {
        {.start_ms = 70, .end_ms = 90, .name = 1, .kind = GX_EVENT_KERNEL, .grid = {4, 1, 1}},
        {.start_ms = 0, .end_ms = 60, .name = 1, .kind = GX_EVENT_COPY, .estimated = TRUE},
        {.start_ms = 20, .end_ms = 80, .name = 1, .kind = GX_EVENT_COPY, .stream = 1},
        {.start_ms = 10, .end_ms = 94, .name = 1, .kind = GX_EVENT_CALL},
    };
    g_autoptr(GxExecJob) job = new_job("");
    GxExecReport *report = gx_exec_report_new(job);
    g_autoptr(GxMessage) reply = gx_message_new("events");
    gx_json_set_names(reply->body, "strings", (const char *[]){"say \"hi\"", NULL});
    g_ptr_array_add(reply->blobs, g_bytes_new(events, sizeof events));
    g_assert_true(gx_exec_report_update(report, reply, NULL));
    report->duration_ms = 100;
    return report;
}

static void test_summary_and_json(void)
{
    g_autoptr(GxExecReport) report = new_overlapping_report();
    GxExecSummary summary = gx_exec_summary_of(report);
    const double expected[GX_N_TIME_USES] = {70, 10, 10, 4, 6};
    g_assert_cmpmem(summary.ms, sizeof summary.ms, expected, sizeof expected);

    g_autofree char *text = NULL;
    g_assert_true(gx_exec_report_save(report, "report.json", NULL));
    g_assert_true(g_file_get_contents("report.json", &text, NULL, NULL));
    g_autoptr(JsonObject) document = gx_json_parse(text, strlen(text), NULL);
    g_assert_cmpstr(
        gx_json_string(document, "summary", NULL), ==,
        "80% of the time is copying. Copies and kernels overlap for 11% of the GPU’s busy time. "
        "The GPU’s times are estimated.");
    JsonObject *last = gx_json_object_at(document, "events", 3);
    g_assert_cmpstr(gx_json_string(last, "kind", NULL), ==, "kernel");
    g_assert_cmpstr(gx_json_string(last, "name", NULL), ==, "say \"hi\"");
    g_assert_cmpfloat(gx_json_number(last, "end_ms"), ==, 90);
    g_assert_cmpint(gx_json_int_at(last, "grid", 0, 0), ==, 4);

    g_autoptr(GxMessage) damaged = gx_message_new("events");
    g_ptr_array_add(damaged->blobs, g_bytes_new(&(GxExecEvent){.name = 2}, sizeof(GxExecEvent)));
    g_assert_false(gx_exec_report_update(report, damaged, NULL));
}

/* The full run and the tracer both see the access far beyond the array. */
static void test_report_and_chart(void)
{
    test_write_file("overrun.cu", "__global__ void fill(int *a) { a[threadIdx.x * 64] = 1; }\n"
                                  "int main() {\n"
                                  "    int *a;\n"
                                  "    cudaMalloc(&a, 4096);\n"
                                  "    fill<<<1, 32>>>(a);\n"
                                  "    cudaFree(a);\n"
                                  "}\n");
    g_auto(TestOutput) output = test_cli("exec overrun.cu --report r.json --chart t.svg --title T");
    g_assert_cmpint(output.status, ==, 1);
    assert_contains(output.err, "overrun.cu:1: out-of-bounds: ");
    assert_contains(output.err, "times are estimated");
    g_autofree char *text = NULL, *chart = NULL;
    g_assert_true(g_file_get_contents("r.json", &text, NULL, NULL) &&
                  g_file_get_contents("t.svg", &chart, NULL, NULL));
    assert_contains(chart, "<svg");

    g_autoptr(JsonObject) report = gx_json_parse(text, strlen(text), NULL);
    g_assert_cmpint(gx_json_int(report, "exit_status", -1), ==, 0);
    g_assert_cmpuint(gx_json_length(report, "findings"), ==, 1);
    JsonObject *call = gx_json_object_at(report, "events", 1), *kernel = NULL;
    for (guint i = 0; i < gx_json_length(report, "events"); i++)
        if (gx_json_length(gx_json_object_at(report, "events", i), "grid") > 0)
            kernel = gx_json_object_at(report, "events", i);
    g_assert_cmpstr(gx_json_string(kernel, "name", NULL), ==, "fill");
    g_assert_cmpint(gx_json_int(kernel, "line", 0), ==, 5);
    g_assert_cmpint(gx_json_int_at(kernel, "block", 0, 0), ==, 32);
    g_assert_cmpint(gx_json_int(kernel, "call", 0), ==, gx_json_int(call, "call", -1));
    g_assert_true(gx_json_flag(kernel, "estimated"));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_hide_nvidia();
    g_autofree char *source = test_read_data("exec/probe.c");
    test_write_file("lab/probe.c", source);
    test_write_file("lab/data.json", "{}");
    g_test_add_func("/exec/bytes-pass-unchanged", test_bytes_pass_unchanged);
    g_test_add_func("/exec/prompt-on-a-terminal", test_prompt_on_a_terminal);
    g_test_add_func("/exec/output-waits-for-credit", test_output_waits_for_credit);
    g_test_add_func("/exec/exit-statuses", test_exit_statuses);
    g_test_add_data_func("/exec/stop-leaves-nothing", NULL, test_nothing_is_left);
    g_test_add_data_func("/exec/nothing-outlives-the-runner", "kill", test_nothing_is_left);
    g_test_add_func("/exec/reading", test_reading);
    g_test_add_func("/exec/writing", test_writing);
    g_test_add_func("/exec/sources-stay", test_sources_stay);
    g_test_add_func("/exec/connections-and-processes", test_connections_and_processes);
    g_test_add_func("/exec/without-landlock", test_without_landlock);
    g_test_add_func("/exec/without-nvcc", test_without_nvcc);
    g_test_add_func("/exec/returned-files-stay-inside", test_returned_files_stay_inside);
    g_test_add_func("/exec/summary-and-json", test_summary_and_json);
    g_test_add_func("/exec/report-and-chart", test_report_and_chart);
    return test_run();
}
