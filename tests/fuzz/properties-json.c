/* What is written as JSON and read again: experiments, and the protocol's messages. */
#include "common/inspection/inspection-json.h"
#include "common/protocol/channel.h"
#include "fuzz.h"
#include "program/experiment/experiment.h"
#include "properties.h"

#include <math.h>

/* Returns random text with the characters that JSON must escape, or that could end a message. */
static char *new_text(GRand *random)
{
    static const char *const parts[] = {"a",    " ", "\n", "\r", "\t",     "\"",
                                        "\\",   "/", "{",  "]",  "\x01",   "\x1f",
                                        "\x7f", "é", "日", "😀",  "\u2028", "\\u0000"};
    GString *text = g_string_new(NULL);
    for (guint count = property_pick(random, 12); count > 0; count--)
        g_string_append(text, PICK(random, parts));
    return g_string_free(text, FALSE);
}

static GxExperiment *new_experiment(GRand *random)
{
    static const char *const operations[] = {"vector-add", "matmul", "fft", "derivative", "heat"};
    g_autoptr(GxJob) job = gx_job_new();
    gx_job_set(job, "operation", PICK(random, operations));
    gx_job_set(job, "variant", "cpu,naive");
    gx_job_set(job, "size", gx_text("%u", 8U << property_pick(random, 8)).text);
    g_autoptr(GxPlan) plan = gx_plan_new(job, fuzz_machine());
    GxReport *report = gx_report_new(job, fuzz_machine(), plan);
    report->pinned = g_rand_boolean(random);
    for (guint i = 0; i < plan->points->len; i++) {
        GxResult *result = gx_result_new(gx_plan_point(plan, i));
        double ms = exp(g_rand_double_range(random, -8, 8));
        gx_result_set_status(result, property_pick(random, GX_STATUS_FAILED + 1), new_text(random));
        result->compute_ms = (GxTiming){ms, 0.9 * ms, 1.1 * ms, 1 + property_pick(random, 99)};
        result->upload_ms = result->download_ms = g_rand_double(random);
        result->error = fabs(property_number(random));
        gx_report_set_result(report, i, result);
    }

    g_autofree char *source = new_text(random);
    gx_job_set(job, "source.naive", source);
    GxExperiment *experiment = gx_experiment_new(job, "bars");
    g_ptr_array_add(experiment->runs, report);
    experiment->zoom =
        (GxZoom){g_rand_double_range(random, 0, 0.4), g_rand_double_range(random, 0.6, 1)};
    return experiment;
}

static GBytes *save_to_bytes(const GxExperiment *experiment)
{
    g_autoptr(JsonObject) document = gx_experiment_to_json(experiment, TRUE);
    char *text = gx_json_print(document, TRUE);
    return g_bytes_new_take(text, strlen(text));
}

static void experiments_are_read_back(GRand *random)
{
    g_autoptr(GxExperiment) saved = new_experiment(random);
    g_autoptr(GBytes) file = save_to_bytes(saved);
    fuzz_write("a.gpux", file);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExperiment) opened = gx_experiment_load("a.gpux", &error);
    g_assert_no_error(error);
    g_assert_true(gx_job_tables_are_equal(opened->job->sources, saved->job->sources));
    g_assert_cmpmem(&opened->zoom, sizeof(GxZoom), &saved->zoom, sizeof(GxZoom));
    for (guint i = 0; i < 2; i++) {
        const GxResult *before = gx_report_entry(saved->runs->pdata[0], i)->result,
                       *after = gx_report_entry(opened->runs->pdata[0], i)->result;
        g_assert_cmpuint(gx_point_compare(&after->point, &before->point), ==, 0);
        g_assert_cmpstr(after->message, ==, before->message);
        g_assert_cmpfloat(after->error, ==, before->error);
        g_assert_cmpmem(&after->compute_ms, sizeof(GxTiming), &before->compute_ms,
                        sizeof(GxTiming));
    }
    g_autoptr(GBytes) again = save_to_bytes(opened);
    g_assert_true(g_bytes_equal(again, file));
}

static void experiments_cut_short_are_refused(GRand *random)
{
    g_autoptr(GxExperiment) saved = new_experiment(random);
    g_autoptr(GBytes) file = save_to_bytes(saved);
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(file, 0, property_pick(random, g_bytes_get_size(file)));
    fuzz_write("a.gpux", start);
    g_assert_null(gx_experiment_load("a.gpux", NULL));
}

static GxMessage *new_message(GRand *random)
{
    GxMessage *message = gx_message_new("result");
    g_autofree char *text = new_text(random);
    gx_json_set_string(message->body, "text", text);
    gx_json_set_number(message->body, "number", property_number(random));
    json_object_set_int_member(message->body, "id",
                               (gint64)((guint64)g_rand_int(random) << 32 | 1));
    for (guint count = property_pick(random, 3); count > 0; count--) {
        char *blob = new_text(random);
        g_ptr_array_add(message->blobs,
                        g_bytes_new_take(blob, strlen(blob) + g_rand_boolean(random)));
    }
    return message;
}

static void assert_same(const GxMessage *received, const GxMessage *sent)
{
    g_assert_nonnull(received);
    g_assert_cmpstr(gx_json_string(received->body, "text", NULL), ==,
                    gx_json_string(sent->body, "text", ""));
    g_assert_cmpfloat(gx_json_number(received->body, "number"), ==,
                      gx_json_number(sent->body, "number"));
    g_assert_cmpint(gx_json_int(received->body, "id", 0), ==, gx_json_int(sent->body, "id", 1));
    g_assert_cmpuint(received->blobs->len, ==, sent->blobs->len);
    for (guint i = 0; i < sent->blobs->len; i++)
        g_assert_true(g_bytes_equal(received->blobs->pdata[i], sent->blobs->pdata[i]));
}

/* A stream whose reads end anywhere, as those of a pipe do. */
static gssize read_a_little(GInputStream *stream, void *buffer, gsize count,
                            GCancellable *cancellable, GError **error)
{
    gsize most = 1 + property_pick(g_object_get_data(G_OBJECT(stream), "random"), 9);
    return g_input_stream_read(g_filter_input_stream_get_base_stream(G_FILTER_INPUT_STREAM(stream)),
                               buffer, MIN(count, most), cancellable, error);
}

static void init_trickle_class(gpointer class, gpointer data)
{
    G_INPUT_STREAM_CLASS(class)->read_fn = read_a_little;
}

static GInputStream *new_trickle(GRand *random, const void *bytes, gsize length)
{
    static GType type;
    if (!type)
        type = g_type_register_static_simple(G_TYPE_FILTER_INPUT_STREAM, "Trickle",
                                             sizeof(GFilterInputStreamClass), init_trickle_class,
                                             sizeof(GFilterInputStream), NULL, 0);
    g_autoptr(GInputStream) whole =
        g_memory_input_stream_new_from_data(bytes, (gssize)length, NULL);
    GObject *trickle = g_object_new(type, "base-stream", whole, NULL);
    g_object_set_data(trickle, "random", random);
    return G_INPUT_STREAM(trickle);
}

/* Wherever the stream is cut, the messages that are whole arrive, and no other. */
static void whole_messages_arrive(GRand *random)
{
    g_autoptr(GPtrArray) sent = g_ptr_array_new_with_free_func((GDestroyNotify)gx_message_free);
    g_autoptr(GInputStream) nothing = g_memory_input_stream_new();
    g_autoptr(GOutputStream) wire = g_memory_output_stream_new_resizable();
    g_autoptr(GxChannel) sender = gx_channel_new(nothing, wire);
    gsize ends[3];
    for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_ptr_array_add(sent, new_message(random));
        g_assert_true(gx_channel_send(sender, sent->pdata[i], NULL, NULL));
        ends[i] = g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(wire));
    }

    gsize cut = g_rand_boolean(random) ? PICK(random, ends) : property_pick(random, ends[2]);
    g_autoptr(GInputStream) trickle =
        new_trickle(random, g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(wire)), cut);
    g_autoptr(GxChannel) receiver = gx_channel_new(trickle, wire);
    for (guint i = 0; i < G_N_ELEMENTS(ends) && ends[i] <= cut; i++) {
        g_autoptr(GxMessage) received = gx_channel_receive(receiver, NULL, NULL);
        assert_same(received, sent->pdata[i]);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(gx_channel_receive(receiver, NULL, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED);
}

static GxMessage *read_inspection(void)
{
    g_autoptr(GPtrArray) talks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    fuzz_add_files(talks, "tests/fuzz/seeds/inspect-race.talk");
    g_autoptr(GInputStream) from = g_memory_input_stream_new_from_bytes(talks->pdata[0]);
    g_autoptr(GOutputStream) to = g_memory_output_stream_new_resizable();
    g_autoptr(GxChannel) channel = gx_channel_new(from, to);
    for (;;) {
        g_autoptr(GxMessage) message = gx_channel_receive(channel, NULL, NULL);
        g_assert_nonnull(message);
        if (gx_message_is(message, "inspection"))
            return g_steal_pointer(&message);
    }
}

static void impossible_counts_are_named(GRand *random)
{
    static const char *const places[][2] = {
        {"launch", "blocks_traced"}, {"launch", "shared_bytes"}, {"device", "sm_count"},
        {"lines", "passes"},         {"lines", "line"},          {"arrays", "element_bytes"},
        {"findings", "count"}};
    const char *const *place = PICK(random, places);
    g_autoptr(GxMessage) message = read_inspection();
    g_autoptr(GError) error = NULL;
    g_autoptr(GxInspection) whole = gx_inspection_from_message(message, NULL);
    g_assert_nonnull(whole);

    JsonObject *body = message->body, *holder = gx_json_object(body, place[0]);
    guint length = gx_json_length(body, place[0]);
    holder = length > 0 ? gx_json_object_at(body, place[0], property_pick(random, length)) : holder;
    gint64 number = g_rand_boolean(random) ? G_MININT64 >> property_pick(random, 64)
                                           : G_MAXINT64 >> property_pick(random, 14);
    json_object_set_int_member(holder ? holder : body, place[1], number);
    g_assert_null(gx_inspection_from_message(message, &error));
    g_assert_nonnull(strstr(error->message, gx_text("“%s”", place[0]).text));
}

void properties_add_json(void)
{
    property_add("/experiment/is-read-back", experiments_are_read_back, 100);
    property_add("/experiment/cut-short-is-refused", experiments_cut_short_are_refused, 100);
    property_add("/protocol/whole-messages-arrive", whole_messages_arrive, 300);
    property_add("/protocol/impossible-counts-are-named", impossible_counts_are_named, 50);
}
