#include "worker/worker-main.h"

#include "common/util/strv.h"
#include "engine/cuda/cuda-backend.h"
#include "engine/cuda/device-query.h"
#include "engine/emulator/emulator.h"
#include "worker/benchmark.h"
#include "worker/calibrate/calibration-steps.h"
#include "worker/check/reference-run.h"
#include "worker/count-workload.h"
#include "worker/execute/console-capture.h"
#include "worker/execute/crash-handler.h"
#include "worker/live/live-handler.h"
#include "worker/output-sender.h"
#include "worker/sandbox/seccomp-sandbox.h"
#include "worker/trace-point.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    GxChannel *channel;
    gboolean is_sandboxed;
    GxJob *job;      /* NULL between jobs, as is `bench` */
    GxExecutor base; /* the back end, with the job and its settings */
    GxBenchmark *bench;
    GxLiveHandler live;
} Worker;

/* A thread that notices the runner's end even while the main thread is inside a kernel. A worker
 * always skips its exit handlers, which would only run into the sandbox or a running kernel. */
static gpointer watch_runner(gpointer data)
{
    struct pollfd link = {GX_WORKER_FD, POLLRDHUP};
    while (poll(&link, 1, -1) < 0 && errno == EINTR)
        continue;
    _exit(0);
}

static void end_job(Worker *worker)
{
    gx_live_handler_clear(&worker->live);
    g_clear_pointer(&worker->bench, gx_benchmark_free);
    g_clear_pointer(&worker->job, gx_job_unref);
}

/* The runner replaces the worker after a job with user code, so this happens at most once. */
static void tighten_sandbox(Worker *worker)
{
    g_autoptr(GError) error = NULL;
    if (gx_sandbox_tighten(worker->job, &error))
        return;
    g_autoptr(GxMessage) crash = gx_message_new("crash");
    gx_json_set_string(crash->body, "message", error->message);
    gx_send_or_exit(worker->channel, crash);
    _exit(0);
}

static GxMessage *begin_job(Worker *worker, const GxMessage *request)
{
    end_job(worker);
    worker->job = gx_job_from_json(gx_json_object(request->body, "job"), request->blobs, NULL);
    if (worker->is_sandboxed && gx_json_flag(request->body, "has_user_code"))
        tighten_sandbox(worker);
    worker->base.job = worker->job;
    gx_fields_read(gx_run_settings_fields, &worker->base.settings, request->body);
    worker->bench = gx_benchmark_new(&worker->base, worker->channel, request->body);
    return NULL;
}

static char *take_remark(GxBackend *backend)
{
    return backend->take_remark ? backend->take_remark(backend) : NULL;
}

static GxMessage *run_point(Worker *worker, const GxMessage *request)
{
    GxPoint point;
    g_autoptr(GError) error = NULL;
    if (!gx_point_read(&point, gx_json_object(request->body, "point"), worker->job, &error))
        g_error("The runner sent a point that cannot be read: %s", error->message);

    double cost_ms = 0;
    g_free(take_remark(worker->base.backend));
    g_autoptr(GxResult) result = gx_benchmark_run(worker->bench, &point, request, &cost_ms, &error);
    g_autofree char *remark = take_remark(worker->base.backend);
    gx_console_mute();
    if (!result) {
        result = gx_result_new(&point);
        gx_result_set_error(result, error);
    }

    GxMessage *reply = gx_message_new("result");
    json_object_set_object_member(reply->body, "result", gx_result_to_json(result));
    gx_json_set_number(reply->body, "cost_ms", cost_ms);
    gx_json_set_string(reply->body, "remark", remark);
    json_object_set_boolean_member(reply->body, "backend_lost", gx_backend_is_lost(error));
    json_object_set_boolean_member(reply->body, "watchdog",
                                   g_error_matches(error, GX_ERROR, GX_ERROR_TIMEOUT));
    return reply;
}

static GxMessage *compute_reference(Worker *worker, const GxMessage *request)
{
    g_autoptr(GError) error = NULL;
    gx_benchmark_free_arrays(worker->bench);
    g_assert(worker->job);
    /* The reference is the emulator for a comparison, and a serial loop for a formula. */
    GxHostTimer timer =
        gx_host_timer_start(worker->job->compare ? GX_WORK_PARALLEL : GX_WORK_SERIAL);
    GxMessage *reply = gx_reference_run(&worker->base, request, &error);
    if (!reply) {
        reply = gx_message_new("reference-output");
        gx_json_set_string(reply->body, "error", error->message);
    }
    gx_json_set_number(reply->body, "cost_ms", gx_host_timer_stop(&timer, 1).cost_ms);
    return reply;
}

static GxMessage *inspect(Worker *worker, const GxMessage *request)
{
    g_autoptr(GError) error = NULL;
    if (gx_trace_point(&worker->base, worker->channel, request, &error))
        return NULL;
    GxMessage *reply = gx_message_new("failure");
    gx_json_set_string(reply->body, "error", error->message);
    return reply;
}

static GxMessage *count(Worker *worker, const GxMessage *request)
{
    return gx_count_workload(&worker->base, worker->channel, request);
}

static GxMessage *answer_live(Worker *worker, const GxMessage *request)
{
    return gx_live_handler_answer(&worker->live, &worker->base, request);
}

static GxMessage *calibrate(Worker *worker, const GxMessage *request)
{
    return gx_calibration_step_run(worker->base.backend, request);
}

/* Frees the arrays or, if the request says so, all that belongs to the job. */
static GxMessage *release(Worker *worker, const GxMessage *request)
{
    if (gx_json_flag(request->body, "job"))
        end_job(worker);
    else if (worker->bench)
        gx_benchmark_free_arrays(worker->bench);
    return gx_message_new("ready");
}

/* The runner's requests, by type. Each function returns the reply to send, or NULL for none. */
static const struct {
    const char *name;
    GxMessage *(*serve)(Worker *worker, const GxMessage *request);
} requests[] = {
    {"job", begin_job},       {"point", run_point}, {"reference", compute_reference},
    {"inspect", inspect},     {"count", count},     {"live", answer_live},
    {"calibrate", calibrate}, {"release", release}, {0},
};

static void become_disposable(void)
{
    /* Short of memory, Linux should end this process rather than the window. */
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        (void)!write(fd, "1000", 4);
        close(fd);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* The runner tells what happened from the signal that ended this process, so none may be
     * ignored or caught. */
    for (const int *number = (const int[]){SIGALRM, SIGSEGV, SIGBUS, SIGFPE, 0}; *number; number++)
        (void)signal(*number, SIG_DFL);
    /* What a kernel has printed must not be lost with the process. */
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    g_thread_unref(g_thread_new("watch", watch_runner, NULL));
}

_Noreturn void gx_worker_main(const char *device)
{
    g_autoptr(GError) error = NULL;
    Worker worker = {.channel = gx_channel_new_for_socket(GX_WORKER_FD, &error),
                     .is_sandboxed = g_str_equal(device, GX_CPU_ID)};
    if (!worker.channel) {
        g_printerr("gpu-explorer-runner: %s\n", error->message);
        _exit(2);
    }
    become_disposable();

    if (!worker.is_sandboxed)
        worker.base.backend = gx_cuda_open(gx_cuda_ordinal(device), &error);
    else if (gx_sandbox_enter(&error))
        worker.base.backend = gx_emulator_open();
    if (worker.is_sandboxed)
        gx_crash_handler_install(worker.channel);

    g_autoptr(GxMessage) greeting = gx_message_new("ready");
    gx_json_set_string(greeting->body, "error", error ? error->message : NULL);
    gx_send_or_exit(worker.channel, greeting);

    while (worker.base.backend) {
        g_autoptr(GxMessage) request = gx_channel_receive(worker.channel, NULL, NULL);
        if (!request)
            break;
        int row = gx_find_row(requests, gx_json_string(request->body, "type", ""));
        g_assert(row >= 0);
        g_autoptr(GxMessage) reply = requests[row].serve(&worker, request);
        if (reply)
            gx_send_or_exit(worker.channel, reply);
    }
    _exit(0);
}
