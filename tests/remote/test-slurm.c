/* Runners in the jobs of a real Slurm, which with-slurm provides. It has room for one job. */
#include "program/client/requests/machine-query.h"
#include "support/ssh-server.h"

#include <signal.h>
#include <unistd.h>

/* Returns each job's number and state, one job a line. */
static char *list_jobs(void)
{
    char *out = NULL;
    int status = -1;
    g_spawn_command_line_sync("squeue --noheader --format='%i %T'", &out, NULL, &status, NULL);
    g_assert_cmpint(status, ==, 0);
    return out;
}

static gboolean has_jobs(const char *state)
{
    g_autofree char *jobs = list_jobs();
    test_idle(50);
    return *jobs && strstr(jobs, state);
}

/* Sets the address for "here" or "login". Returns FALSE if the case is skipped. */
static gboolean find_cluster(const char *way, GxAddress *address)
{
    *address = (GxAddress){g_str_equal(way, "login") ? "lab" : NULL, "--partition gpu --time=5"};
    return !address->host || test_sshd_start();
}

static GxClient *enqueue(const GxAddress *address)
{
    GxClient *client = gx_client_new_at(address);
    gx_client_connect(client);
    gx_client_request(client, gx_message_new("machine"), NULL, NULL);
    wait_until(gx_client_get_status(client)->state == GX_LINK_QUEUED);
    return client;
}

static void test_allocation(gconstpointer way)
{
    GxAddress address;
    if (!find_cluster(way, &address))
        return;
    test_connect(&address);
    g_assert_cmpstr(test_machine()->host, ==, address.host ? "lab (Slurm)" : "Slurm");
    g_autofree char *before = list_jobs();
    assert_contains(before, "RUNNING");

    g_autoptr(GxRunRequest) request = test_start_endless("emulator");
    gx_run_request_stop(request);
    wait_until(request->outcome == GX_OUTCOME_CANCELLED);
    test_assert_runs("emulator");

    /* A client that stops waiting takes its job out of the queue. */
    gx_client_free(enqueue(&address));
    wait_until(!has_jobs("PENDING"));
    g_autofree char *after = list_jobs();
    g_assert_cmpstr(after, ==, before);

    g_autoptr(GxClient) next = enqueue(&address);
    g_autofree char *sentence = gx_link_status_describe(gx_client_get_status(next), "Slurm");
    assert_contains(sentence, "Slurm: job ");
    test_idle(500);
    gx_client_disconnect(test_client());
    g_autoptr(GxMachine) machine = gx_machine_query_sync(next, NULL);
    g_assert_cmpfloat(machine->queued_ms, >=, 500);
    gx_client_disconnect(next);
    wait_until(!has_jobs(""));
}

static void test_job_is_cancelled(void)
{
    test_connect(&(GxAddress){.slurm = ""});
    g_autoptr(GxRunRequest) request = test_start_endless("emulator");
    g_assert_true(g_spawn_command_line_sync("scancel --name=gpu-explorer", NULL, NULL, NULL, NULL));
    wait_until(request->outcome == GX_OUTCOME_FAILED);
    g_assert_cmpstr(request->message, ==, "Slurm: the job was cancelled.");
    g_assert_cmpint(test_result(request->report, 0)->status, ==, GX_STATUS_OK);
    wait_until(!has_jobs(""));
}

static void test_cut_link_frees_jobs(void)
{
    GxAddress address;
    if (!find_cluster("login", &address))
        return;
    test_connect(&address);
    g_autoptr(GxRunRequest) request = test_start_endless("emulator");
    G_GNUC_UNUSED g_autoptr(GxClient) next = enqueue(&address);
    test_sshd_cut_connections();
    wait_until(request->outcome == GX_OUTCOME_FAILED);
    wait_until(!has_jobs(""));
}

/* Every byte value goes through srun both ways, in more than one of its packets. */
static void test_command_line(void)
{
    const char *job = "run copy --device emulator --variant naive --size 2^18 --budget 0.01";
    g_auto(TestOutput) made = test_cli("%s --output a=a.npy", job),
                       copied =
                           test_cli("%s --input a=a.npy --output out=out.npy --json --slurm=", job);
    g_assert_cmpint(made.status + copied.status, ==, 0);
    assert_contains(copied.out, "\"host\": \"Slurm\"");
    g_autofree char *sent = NULL, *back = NULL;
    gsize n_sent = 0, n_back = 0;
    g_assert_true(g_file_get_contents("a.npy", &sent, &n_sent, NULL) &&
                  g_file_get_contents("out.npy", &back, &n_back, NULL));
    g_assert_cmpmem(sent, n_sent, back, n_back);

    /* The second job has room only once the first is freed. */
    g_setenv("SLURM_LABELIO", "1", TRUE);
    g_auto(TestOutput) both = test_cli("run copy --variant cpu --size 8 --slurm= --slurm=-t5");
    g_unsetenv("SLURM_LABELIO");
    g_assert_cmpint(both.status, ==, 0);
    assert_contains(both.out, "Slurm #2");

    static const char *const cases[][2] = {
        {"--slurm=--partition=none", "Invalid partition name"},
        {"--slurm= --runner=no-such-runner", "The runner was not found on Slurm."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) output = test_cli("devices %s", cases[i][0]);
        assert_contains(output.err, cases[i][1]);
        g_assert_cmpint(output.status, ==, 1);
    }
    wait_until(!has_jobs(""));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    /* This must never run on the user's real cluster. */
    g_assert_cmpstr(g_get_host_name(), ==, "node");
    g_test_add_data_func("/slurm/allocation/here", "here", test_allocation);
    g_test_add_data_func("/slurm/allocation/through-a-login-node", "login", test_allocation);
    g_test_add_func("/slurm/job-is-cancelled", test_job_is_cancelled);
    g_test_add_func("/slurm/cut-link-frees-jobs", test_cut_link_frees_jobs);
    g_test_add_func("/slurm/command-line", test_command_line);
    int status = test_run();
    test_sshd_stop();
    return status;
}
