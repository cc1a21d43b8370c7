/* The `live` request, through the real runner. */
#include "program/client/requests/compile-request.h"
#include "program/client/requests/live-request.h"
#include "program/files/cuda-file.h"
#include "support/helpers.h"

#include <math.h>
#include <signal.h>

typedef struct {
    GxReport *report;
    GxLiveRequest *live;
    GxLiveFrame *frame;
    GxArray *values;
    char *refusal, *ending;
    guint n_frames;
    gboolean has_ended;
} Show;

static void on_frame_came(gpointer show)
{
    ((Show *)show)->n_frames++;
}

static void on_fetched(const GxArraySlice *excerpt, const GxArray *values, gpointer show)
{
    ((Show *)show)->values = gx_array_new(values->type, &values->shape, values->data);
}

static void on_refused(const char *message, gpointer show)
{
    ((Show *)show)->refusal = g_strdup(message);
}

static void on_ended(const char *message, gpointer show)
{
    ((Show *)show)->ending = g_strdup(message);
    ((Show *)show)->has_ended = TRUE;
}

static void clear_show(Show *show)
{
    g_clear_pointer(&show->live, gx_live_request_free);
    g_clear_pointer(&show->frame, gx_live_frame_free);
    g_clear_pointer(&show->report, gx_report_unref);
    g_free(show->refusal);
    g_free(show->ending);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Show, clear_show)

static void begin_job(Show *show, GxJob *job)
{
    show->report = test_plan_report(job);
    show->live = gx_live_request_new(
        test_client(), show->report, (const guint[]){0, 1, 2, 3}, show->report->entries->len,
        &(GxLiveListener){on_frame_came, on_fetched, on_refused, on_ended, show});
    gx_live_request_begin(show->live);
}

static void begin(Show *show, const char *line)
{
    g_autoptr(GxJob) job = test_job("%s", line);
    begin_job(show, job);
}

static gboolean take_current_frame(Show *show)
{
    GxLiveFrame *frame = gx_live_request_take_frame(show->live);
    if (frame) {
        g_clear_pointer(&show->frame, gx_live_frame_free);
        show->frame = frame;
    }
    return frame && gx_live_request_is_current(show->live, frame);
}

static GxArray *fetch(Show *show, guint index)
{
    GxShape shape = gx_report_entry(show->report, index)->point.size;
    gx_live_request_fetch(show->live, index, &(GxArraySlice){1, .count = shape});
    wait_until(show->values);
    return g_steal_pointer(&show->values);
}

static void assert_alike(const GxArray *a, const GxArray *b)
{
    for (guint64 i = 0; i < (guint64)gx_shape_volume(&a->shape); i++)
        g_assert_cmpfloat_with_epsilon(gx_type_load(a->type, g_bytes_get_data(a->data, NULL), i),
                                       gx_type_load(b->type, g_bytes_get_data(b->data, NULL), i),
                                       1e-12);
}

/* Stepping in uneven batches must give the same output as one run of as many steps, in every
 * variant. */
static void test_steps_add_up(gconstpointer kind)
{
    static const char *const problems[] = {"heat --size 45x70", "wave --size 45x70",
                                           "wave --size 999 --set dims=1",
                                           "heat --size 999 --set dims=1 --memory managed"};
    const char *device = test_device(kind);
    for (gsize i = 0; device && i < G_N_ELEMENTS(problems); i++) {
        g_auto(Show) whole = {0}, parts = {0};
        begin(&whole, gx_text("%s --type f64 --variant cpu --set steps=30", problems[i]).text);
        g_autoptr(GxArray) expected = fetch(&whole, 0);

        g_autofree char *line = g_strdup_printf(
            "%s --type f64 --variant cpu-parallel,naive,tiled,tuned --set steps=3 --device %s",
            problems[i], device);
        begin(&parts, line);
        for (const guint *steps = (const guint[]){1, 2, 24, 0}; *steps; steps++)
            gx_live_request_step(parts.live, *steps, FALSE);
        for (int round = 0; round < 2; round++) {
            wait_until(take_current_frame(&parts));
            for (guint j = 0; j < parts.frame->n_points; j++) {
                g_autoptr(GxArray) got = fetch(&parts, j);
                g_assert_cmpuint(parts.frame->points[j].step, ==, 30);
                assert_alike(got, expected);
            }
            gx_live_request_reset(parts.live);
            gx_live_request_step(parts.live, 30, FALSE);
        }
        g_assert_true(whole.has_ended && !whole.ending);
    }
}

/* A step on the emulator takes as long as many on the CPU. One block needs only one core. */
static void test_race_gives_equal_time(void)
{
    g_auto(Show) show = {0};
    begin(&show, "heat --size 8 --variant cpu,tiled --set steps=0 --device emulator");
    guint n_timed = 0;
    /* A frame has no times until each variant has had a turn that no other program disturbed. */
    for (int frames = 0; frames < 500 && n_timed < 20; frames++) {
        gx_live_request_step(show.live, 1, TRUE);
        wait_until(take_current_frame(&show));
        const GxFramePoint *cpu = &show.frame->points[0], *emulator = &show.frame->points[1];
        g_assert_cmpint(!isnan(cpu->raced_ms), ==, !isnan(emulator->raced_ms));
        if (!(cpu->raced_ms > 0))
            continue;
        n_timed++;
        g_assert_cmpfloat_with_epsilon(cpu->raced_ms / emulator->raced_ms, 1, 0.12);
        g_assert_cmpuint(cpu->step, >, emulator->step);
    }
    g_assert_cmpuint(n_timed, ==, 20);
}

static void test_frames_are_not_queued(void)
{
    g_auto(Show) show = {0};
    begin(&show, "heat --size 300 --variant cpu --set steps=0");
    gx_live_request_set_viewport(show.live,
                                 &(GxViewport){.width = 300, .height = 300, .bytes = 5000});
    gx_live_request_play(show.live, (GxPlayRate){1});
    wait_until(show.n_frames == 2);
    /* The reply to this request comes after any frame that the runner had pending. */
    gx_live_request_fetch(show.live, 0, &(GxArraySlice){1, .count = {2, {1, 1}}});
    wait_until(show.values);
    g_clear_pointer(&show.values, gx_array_free);
    test_idle(100);
    g_assert_cmpuint(show.n_frames, ==, 2);

    wait_until(take_current_frame(&show) && show.frame->points[0].step > 5);
    g_assert_cmpuint(gx_preview_bytes(show.frame->points[0].previews->pdata[0]), <=, 5000);
}

static void test_refusals_cost_nothing(void)
{
    g_auto(Show) show = {0};
    begin(&show, "heat --size 16 --variant cpu");
    static const char *const cases[][2] = {{"r", "cannot be negative"},
                                           {"dims", "while it is live"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        JsonObject *values = json_object_new();
        gx_json_set_number(values, cases[i][0], -1);
        gx_live_request_set(show.live, values);
        wait_until(show.refusal);
        assert_contains(show.refusal, cases[i][1]);
        g_clear_pointer(&show.refusal, g_free);
    }
    gx_live_request_step(show.live, 1, FALSE);
    wait_until(take_current_frame(&show));
    g_assert_cmpuint(show.frame->points[0].step, ==, 101);
    g_assert_cmpfloat(gx_point_value(&show.frame->points[0].point, "r")->number, ==, 0.2);
}

static void test_worker_killed(void)
{
    g_auto(Show) show = {0}, next = {0};
    begin(&show, "wave --size 16 --variant cpu");
    wait_until(take_current_frame(&show));
    g_autoptr(GArray) runners = test_children_of(getpid());
    g_autoptr(GArray) workers = test_children_of(g_array_index(runners, int, 0));
    for (guint i = 0; i < workers->len; i++)
        kill(g_array_index(workers, int, i), SIGKILL);
    wait_until(show.has_ended);
    g_assert_nonnull(show.ending);

    begin(&next, "wave --size 16 --variant cpu");
    wait_until(take_current_frame(&next));
}

/* A variable's initialiser runs while the code is loaded, before any launch has set a timeout. */
static void test_endless_initialiser_times_out(void)
{
    g_autoptr(GxJob) job =
        test_job("kernel --device emulator --size 32 --timeout 0.2 --arg.out zeros");
    gx_cuda_file_attach(job, "endless.cu",
                        "__device__ int f() { volatile int n = 1; while (n) {} return n; }\n"
                        "__device__ int s = f();\n"
                        "__global__ void k(int *out) { out[threadIdx.x] = s; }\n");
    g_autoptr(GxCompileRequest) compilation =
        gx_compile_request_start(test_client(), job, FALSE, NULL, NULL);
    gx_compile_request_wait(compilation);
    gx_job_set_signature(job, gx_signature_ref(compilation->signature));
    g_auto(Show) show = {0};
    begin_job(&show, job);
    wait_until(show.has_ended);
    assert_contains(show.ending, "timeout");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_emulator_and_gpu("/live-output/steps-add-up", test_steps_add_up);
    g_test_add_func("/live-output/frames-are-not-queued", test_frames_are_not_queued);
    g_test_add_func("/live-output/refusals-cost-nothing", test_refusals_cost_nothing);
    g_test_add_func("/live-output/worker-killed", test_worker_killed);
    g_test_add_func("/live-output/race-gives-equal-time", test_race_gives_equal_time);
    g_test_add_func("/live-output/endless-initialiser", test_endless_initialiser_times_out);
    return test_run();
}
