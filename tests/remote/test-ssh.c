/* Other machines, through a real ssh and a real sshd on loopback. */
#include "common/util/file.h"
#include "program/client/requests/live-request.h"
#include "program/client/requests/machine-query.h"
#include "program/client/runner-command.h"
#include "program/experiment/experiment.h"
#include "support/ssh-server.h"

#include <signal.h>
#include <unistd.h>

#define SMALL_JOB "vector-add --device emulator --variant cpu,naive --size 64 --budget 0.01"

static gboolean connect_to_lab(void)
{
    if (!test_sshd_start())
        return FALSE;
    test_connect(&(GxAddress){"ssh://lab"});
    g_assert_cmpstr(test_machine()->host, ==, "lab");
    return TRUE;
}

static int remote_runner(void)
{
    g_autoptr(GArray) processes = test_sshd_find("gpu-explorer");
    g_assert_cmpuint(processes->len, >, 0);
    return g_array_index(processes, int, 0);
}

static void test_run_and_stop(void)
{
    if (!connect_to_lab())
        return;
    int runner = remote_runner();
    guint logins = test_sshd_count_logins();
    g_autoptr(GxRunRequest) request = test_start_endless("emulator");
    GArray *workers = test_children_of(runner);
    gx_run_request_stop(request);
    wait_until(request->outcome == GX_OUTCOME_CANCELLED);
    test_wait_for_exit(workers);
    g_assert_cmpint(test_result(request->report, 0)->status, ==, GX_STATUS_OK);

    test_assert_runs("emulator");
    g_assert_cmpint(remote_runner(), ==, runner);
    g_assert_cmpuint(test_sshd_count_logins(), ==, logins);

    GArray *everything = test_sshd_find("");
    g_clear_pointer(&request, gx_run_request_free);
    test_drop_client();
    test_wait_for_exit(everything);
}

static void test_cut_midway(void)
{
    if (!connect_to_lab())
        return;
    g_autoptr(GxRunRequest) request = test_start_endless("emulator");
    GArray *orphans = test_sshd_find("");
    guint logins = test_sshd_count_logins();
    test_sshd_cut_connections();
    wait_until(request->outcome == GX_OUTCOME_FAILED);
    assert_contains(request->message, "The connection to lab was lost.");
    g_assert_cmpint(gx_client_get_status(test_client())->state, ==, GX_LINK_LOST);
    g_assert_cmpint(test_result(request->report, 0)->status, ==, GX_STATUS_OK);
    test_wait_for_exit(orphans);

    g_autoptr(GError) error = NULL;
    g_assert_null(gx_machine_query_sync(test_client(), &error));
    assert_contains(error->message, "The connection to lab was lost.");
    g_assert_cmpuint(test_sshd_count_logins(), ==, logins);

    gx_client_connect(test_client());
    test_assert_runs("emulator");
}

static void on_frame_came(gpointer count)
{
    ++*(guint *)count;
}

static void test_live_frames(void)
{
    if (!connect_to_lab())
        return;
    g_autoptr(GxJob) job = test_job("heat --size 300 --variant cpu --set steps=0");
    g_autoptr(GxReport) report = test_plan_report(job);
    guint n_frames = 0;
    GxLiveRequest *live = gx_live_request_new(test_client(), report, (const guint[]){0}, 1,
                                              &(GxLiveListener){on_frame_came, .data = &n_frames});
    gx_live_request_begin(live);
    gx_live_request_set_viewport(live, &(GxViewport){.width = 300, .height = 300, .bytes = 50000});
    gx_live_request_play(live, (GxPlayRate){1});
    for (guint64 step = 0; step < 20;) {
        GxLiveFrame *frame = NULL;
        wait_until((frame = gx_live_request_take_frame(live)));
        step = frame->points[0].step;
        if (gx_live_request_is_current(live, frame))
            g_assert_cmpuint(gx_preview_bytes(frame->points[0].previews->pdata[0]), <=, 50000);
        gx_live_frame_free(frame);
    }
    g_assert_cmpuint(n_frames, >, 1);
    gx_live_request_free(live);
}

static gboolean put(const char *path, const char *text)
{
    return gx_file_write(path, text, strlen(text), NULL);
}

/* The login script deletes the files, so the remote runner has only what it is sent. */
static void test_user_files_are_sent(void)
{
    if (!test_sshd_start())
        return;
    g_assert_true(put("scale.h", "#define SCALE 3\n") && put("a.csv", "1,2,4\n") &&
                  put("mine.cu", "#include \"scale.h\"\n__global__ void scale(float *a) "
                                 "{ a[threadIdx.x] *= SCALE; }\n"));
    test_sshd_set_login_script("rm ../scale.h ../mine.cu");
    g_auto(TestOutput) output = test_cli("run mine.cu --host lab --device emulator --grid 1 "
                                         "--block 3 --arg a=a.csv --output a=out.csv");
    g_assert_cmpint(output.status, ==, 0);
    g_assert_false(g_file_test("scale.h", G_FILE_TEST_EXISTS));
    g_autofree char *values = NULL;
    g_assert_true(g_file_get_contents("out.csv", &values, NULL, NULL));
    g_assert_cmpstr(values, ==, "3\n6\n12\n");
}

/* The hidden file is missing there, which shows that the program runs in a copy. */
static void test_program_files_travel(void)
{
    if (!test_sshd_start())
        return;
    g_autofree char *source = test_read_data("exec/probe.c"), *text = NULL;
    test_write_file("course/probe.c", source);
    test_write_file("course/log.txt", "old");
    test_write_file("course/.hidden", "");
    test_write_file("course/data/a.txt", "");
    test_write_file("named.txt", "");
    g_auto(TestOutput) output = test_cli(
        "exec course/probe.c --host lab --device emulator -- named.txt read:named.txt "
        "read:course/data/a.txt read:course/.hidden write:course/probe.c append:course/log.txt "
        "exit:3");
    g_assert_cmpstr(output.out, ==, "ok ok ENOENT EACCES ok ");
    g_assert_cmpint(output.status, ==, 3);
    g_autofree char *path = realpath("course/probe.c", NULL);
    assert_contains(output.err, gx_text("to change “%s”", path).text);
    g_assert_true(g_file_get_contents("course/log.txt", &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "oldnew");
}

static void test_machines_share_a_chart(void)
{
    if (!test_sshd_start())
        return;
    g_auto(TestOutput) output = test_cli(
        "run " SMALL_JOB " --host local --host ssh://%s@127.0.0.1:%d --host annex --csv all.csv "
        "--chart all.png",
        g_get_user_name(), test_sshd_port());
    g_assert_cmpint(output.status, ==, 0);
    g_autoptr(GxExperiment) experiment = gx_experiment_load("all.png", NULL);
    const char *const hosts[] = {NULL, "127.0.0.1", "annex"};
    g_assert_cmpuint(experiment->runs->len, ==, G_N_ELEMENTS(hosts));
    for (guint i = 0; i < experiment->runs->len; i++) {
        const GxReport *report = experiment->runs->pdata[i];
        g_assert_cmpstr(report->machine->host, ==, hosts[i]);
        g_assert_cmpint(test_result(report, 1)->status, ==, GX_STATUS_OK);
    }
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents("all.csv", &csv, NULL, NULL));
    assert_contains(csv, ",host,");
    assert_contains(csv, ",annex,");

    guint logins = test_sshd_count_logins();
    g_auto(TestOutput) again = test_cli("run all.png --json"),
                       drawn = test_cli("chart all.png --chart again.svg");
    g_assert_cmpint(again.status + drawn.status, ==, 0);
    g_assert_null(strstr(again.out, "annex"));
    g_assert_cmpuint(test_sshd_count_logins(), ==, logins);
}

static void test_one_machine_fails(void)
{
    if (!test_sshd_start())
        return;
    g_auto(TestOutput) output =
        test_cli("run " SMALL_JOB " --host locked --host lab --host lab --json");
    g_assert_cmpint(output.status, ==, 1);
    assert_contains(output.err, "ssh could not log in to locked.");
    assert_contains(output.out, "\"host\": \"lab\"");
    assert_contains(output.out, "\"host\": \"lab #2\"");
}

static void test_far_end_is_translated(void)
{
    if (!test_sshd_start())
        return;
    test_sshd_set_login_script("export LC_ALL=C GPU_EXPLORER_LIBRARY_PATH=");
    g_setenv("LANGUAGE", "de", TRUE);
    g_auto(TestOutput) output = test_cli("devices --host lab");
    g_unsetenv("LANGUAGE");
    assert_contains(output.err, "kein NVIDIA-Treiber");
}

/* Only the other machine has this card, so the refusal shows which machine was asked. */
static void test_calibrate(void)
{
    if (!test_sshd_start())
        return;
    g_autofree char *mocks = g_shell_quote(g_test_get_filename(G_TEST_BUILT, "mocks", NULL));
    g_autofree char *script = g_strdup_printf(
        "export GPU_EXPLORER_LIBRARY_PATH=%s GX_MOCK_GPUS='13000 86:28 complete loaded'", mocks);
    test_sshd_set_login_script(script);
    g_auto(TestOutput) output = test_cli("calibrate --host lab --save lab.json");
    assert_contains(output.err, "The Stand-in 86 is 80% busy with other work");
    g_assert_cmpint(output.status, ==, 2);
    g_assert_false(g_file_test("lab.json", G_FILE_TEST_EXISTS));
}

static void test_login_script_prints(void)
{
    if (!test_sshd_start())
        return;
    test_sshd_set_login_script("printf '\\033[1mWelcome\\033[0m to the\\nlab'");
    g_auto(TestOutput) output = test_cli("devices --host lab --json");
    g_assert_cmpint(output.status, ==, 0);
    assert_contains(output.err, "A login script on lab printed “Welcome to the lab”");
    g_assert_true(g_str_has_prefix(output.out, "{"));
}

/* Writes a program that sends this hello message, and waits for the connection to close. */
static void write_mock_runner(const char *path, const char *hello)
{
    g_autoptr(GOutputStream) file = g_memory_output_stream_new_resizable();
    g_autoptr(GInputStream) nothing = g_memory_input_stream_new();
    GxChannel *channel = gx_channel_new(nothing, file);
    g_autoptr(GxMessage) message = gx_message_new_hello();
    g_auto(GStrv) pair = g_strsplit(hello, "=", 2);
    if (g_str_equal(pair[0], "version"))
        gx_json_set_string(message->body, "version", pair[1]);
    else
        json_object_set_int_member(message->body, pair[0], g_ascii_strtoll(pair[1], NULL, 10));
    g_assert_true(gx_channel_send(channel, message, NULL, NULL));
    GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(file);
    g_assert_true(gx_file_write(gx_text("ssh/%s.hello", path).text,
                                g_memory_output_stream_get_data(memory),
                                g_memory_output_stream_get_data_size(memory), NULL));
    gx_channel_free(channel);
    test_write_script(gx_text("ssh/%s", path).text, "cat \"$0.hello\"\ncat >/dev/null");
}

static void test_failures_are_explained(void)
{
    static const char *const cases[][3] = {
        {"--host lab --runner no-such-runner", "", "Install the package gpu-explorer-runner"},
        {"--host lab --runner '~/old runner'", "", "The runner on lab is version 0.0.9, and"},
        {"--host lab --runner ./alien", "", "protocol"},
        {"--host lab", "echo Your account has expired; exit 1", "Your account has expired"},
        {"--host lab", "yes Welcome", "login script"},
        {"--host stranger", "", "The key of stranger is unknown or has changed."},
        {"--host locked", "", "ssh could not log in to locked."},
        {"--host lab --slurm=", "mkdir few; ln -s /bin/sh /usr/bin/env few; PATH=few",
         "srun was not found"},
    };
    if (!test_sshd_start())
        return;
    write_mock_runner("old runner", "version=0.0.9");
    write_mock_runner("alien", "protocol=2");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_sshd_set_login_script(cases[i][1]);
        g_auto(TestOutput) output = test_cli("run " SMALL_JOB " %s", cases[i][0]);
        assert_contains(output.err, cases[i][2]);
        g_assert_cmpint(output.status, ==, 1);
    }
}

static void test_names_stay_names(void)
{
    static const char *const hosts[] = {
        "",      "-V",     "ssh://-V", "-l@lab",           "a@-V",      "lab;true", "lab true",
        "$(id)", "`id`@a", "lab\n",    "ssh://a:word@lab", "lab:65536", "lab/path", "http://lab",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(hosts); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(gx_runner_command_new(&(GxAddress){(char *)hosts[i]}, "C", &error));
        g_assert_null(strstr(error->message, "word@"));
    }
    static const char *const options[] = {"true",  "--gpus=1 true", "--pty", "-- true",
                                          "-J 'a", "--out=log",     "-vQ"};
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++)
        g_assert_false(gx_address_validate(&(GxAddress){.slurm = (char *)options[i]}, NULL));

    g_assert_true(gx_address_validate(&(GxAddress){.slurm = "-plong --qos=low --mem 1G"}, NULL));

    g_auto(GStrv) last_lines =
        gx_address_ssh_args(&(GxAddress){"ssh://ada@maths@[::1]:2222/"}, NULL);
    g_assert_cmpstrv(last_lines,
                     ((const char *[]){"-l", "ada@maths", "-p", "2222", "--", "::1", NULL}));
    g_auto(TestOutput) refused = test_cli("devices --host=-V");
    g_assert_cmpint(refused.status, ==, 2);
}

static void test_slurm_endings(void)
{
    static const char *const cases[][2] = {
        {"", "the job was cancelled."},
        {" DUE to SIGNAL Terminated", "the job was cancelled."},
        {" DUE TO JOB REQUEUE", "the job was cancelled."},
        {" DUE TO TIME LIMIT", "the job has reached its time limit."},
        {" DUE TO PREEMPTION", "the job was cancelled for one of higher priority."},
        {" DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS",
         "the job was cancelled because its node failed."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        GxText last_lines =
            gx_text("*** STEP 41.0 ON n3 CANCELLED AT 2026-02-03T04:05:06%s ***", cases[i][0]);
        g_autofree char *message = gx_runner_command_exit_error(
            &(GxAddress){.slurm = ""},
            (GxExitInfo){.had_opened = TRUE, .status = 143, .last_lines = last_lines.text});
        g_assert_cmpstr(message, ==, gx_text("Slurm: %s", cases[i][1]).text);
    }
}

/* The mock srun prints those of Slurm's variables that reached it. */
static void test_slurm_environment(void)
{
    g_assert_true(g_file_set_contents_full("srun", "#!/bin/sh\nenv | grep -E '^(SRUN|SLURM)_'\n",
                                           -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
    const char *environment[] = {"PATH=.:/usr/bin:/bin",
                                 "SRUN_INPUT=none",
                                 "SRUN_OUTPUT=job.out",
                                 "SRUN_ERROR=job.err",
                                 "SLURM_STDERRMODE=job.err",
                                 "SLURM_ACCOUNT=physics",
                                 NULL};
    g_auto(GStrv) command = gx_runner_command_new(&(GxAddress){.slurm = ""}, "C", NULL);
    g_autofree char *seen = NULL;
    g_assert_true(g_spawn_sync(NULL, command, (char **)environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &seen, NULL, NULL, NULL));
    g_assert_cmpstr(seen, ==, "SLURM_ACCOUNT=physics\n");
}

static void test_no_shell_reads_the_words(void)
{
    if (!test_sshd_start())
        return;
    g_autofree char *runner = test_program("gpu-explorer-runner");
    const char *name = "it's $(touch made); `touch made` *";
    g_assert_cmpint(symlink(runner, gx_text("ssh/%s", name).text), ==, 0);
    test_connect(&(GxAddress){"lab", .runner = gx_text("~/%s", name).text});
    g_assert_cmpstr(test_machine()->host, ==, "lab");
    g_assert_false(g_file_test("ssh/made", G_FILE_TEST_EXISTS));
}

/* A terminal sends Ctrl+C's SIGINT to the whole process group, including ssh. */
static void start_process_group(gpointer data)
{
    setpgid(0, 0);
}

static void test_interrupt_keeps_results(void)
{
    if (!test_sshd_start())
        return;
    test_drop_client();
    g_autofree char *program = test_program("gpu-explorer"), *out = NULL,
                    *kernel = test_data_path("kernels/slow.cu");
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_child_setup(launcher, start_process_group, NULL, NULL);
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawn(
        launcher, NULL, program, "run", kernel, "--as", "vector-add", "--variant", "cpu", "--size",
        "2", "--device", "emulator", "--host", "lab", NULL);
    for (guint count = 0; count == 0; test_idle(10)) {
        g_autoptr(GArray) processes = test_sshd_find("gx-worker");
        g_assert_nonnull(g_subprocess_get_identifier(process));
        count = processes->len;
    }
    kill(-(int)g_ascii_strtoll(g_subprocess_get_identifier(process), NULL, 10), SIGINT);
    g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &out, NULL, NULL));
    assert_contains(out, "Stopped after");
    g_assert_null(strstr(out, "lost"));
    g_assert_cmpint(g_subprocess_get_exit_status(process), ==, 130);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/ssh/run-and-stop", test_run_and_stop);
    g_test_add_func("/ssh/calibrate", test_calibrate);
    g_test_add_func("/ssh/cut-midway", test_cut_midway);
    g_test_add_func("/ssh/live-frames", test_live_frames);
    g_test_add_func("/ssh/user-files-are-sent", test_user_files_are_sent);
    g_test_add_func("/ssh/program-files-travel", test_program_files_travel);
    g_test_add_func("/ssh/machines-share-a-chart", test_machines_share_a_chart);
    g_test_add_func("/ssh/one-machine-fails", test_one_machine_fails);
    g_test_add_func("/ssh/far-end-is-translated", test_far_end_is_translated);
    g_test_add_func("/ssh/login-script-prints", test_login_script_prints);
    g_test_add_func("/ssh/failures-are-explained", test_failures_are_explained);
    g_test_add_func("/ssh/names-stay-names", test_names_stay_names);
    g_test_add_func("/ssh/slurm-endings", test_slurm_endings);
    g_test_add_func("/ssh/slurm-environment", test_slurm_environment);
    g_test_add_func("/ssh/no-shell-reads-the-words", test_no_shell_reads_the_words);
    g_test_add_func("/ssh/interrupt-keeps-results", test_interrupt_keeps_results);
    int status = test_run();
    test_sshd_stop();
    return status;
}
