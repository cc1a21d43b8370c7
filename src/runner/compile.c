#include "runner/compile.h"

#include "core/diagnostic.h"
#include "core/error.h"
#include "core/own.h"
#include "frontend/flatten.h"
#include "frontend/listing.h"
#include "runner/build.h"
#include "runner/probe.h"
#include "runner/source.h"

#include <glib/gi18n.h>

typedef struct {
    const GxJob *job;
    const GxDevice *device;
    GCancellable *cancellable;
} Request;

static GxSource *source_of_formula(const GxJob *job, GError **error)
{
    GxPoint point = {.operation = gx_own_operation(job, "formula", NULL, error),
                     .values = {{gx_formula_body(job)}}};
    if (!point.operation)
        return NULL;
    if (job->type && (!gx_type_parse(job->type, &point.type, NULL) || point.type >= GX_N_RUN_TYPES))
        point.type = GX_TYPE_F32;
    point.variant = gx_operation_variant(point.operation, "naive");
    GxSource *source = gx_source_for_point(&point, NULL);
    source->goal = GX_GOAL_MESSAGES;
    return source;
}

/* Compiles all of the device code, even if no kernel has been chosen or its signature is
 * refused. */
static GxProduct *compile_all(const Request *request, const GxCompiler *compiler, GError **error)
{
    g_auto(GxReading) reading = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GxSource) source = NULL;
    if (!request->job->file) {
        source = source_of_formula(request->job, error);
    } else if (gx_reading_open_for_job(&reading, request->job, compiler, request->cancellable,
                                       &cause) ||
               (reading.unit && g_error_matches(cause, GX_ERROR, GX_ERROR_INVALID))) {
        source = gx_unit_source(
            reading.unit, cause ? (const char *[]){NULL} : (const char *const *)reading.entries,
            NULL, GX_GOAL_MESSAGES, error);
    } else {
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    GxProduct *product =
        source ? compiler->compile(compiler, source, request->cancellable, error) : NULL;
    if (source && !product && reading.unit)
        gx_unit_explain(reading.unit, error);
    return product;
}

static void add_outcome(GArray *messages, const GxProduct *product, const GError *error)
{
    if (product || g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE))
        gx_diagnostics_parse(messages, product ? product->log : error->message, !product);
}

/* Adds NVRTC's listing and messages. The emulator may run code that NVRTC refuses, so for the
 * emulator NVRTC's errors become warnings. */
static void add_listing(const Request *request, GArray *messages, JsonObject *reply)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) own = gx_diagnostics_new();
    const GxCompiler *nvrtc = gx_probe_compiler(GX_COMPILER_FOR_LISTINGS, request->device, &error);
    g_autoptr(GxProduct) product = nvrtc ? compile_all(request, nvrtc, &error) : NULL;
    gboolean is_emulated = request->device->kind == GX_DEVICE_EMULATOR,
             has_errors = gx_diagnostics_error(messages) != NULL;
    add_outcome(is_emulated ? own : messages, product, error);
    for (guint i = 0; i < own->len && !has_errors; i++) {
        const GxDiagnostic *each = &g_array_index(own, GxDiagnostic, i);
        g_autofree char *text =
            g_strdup_printf(_("this would not compile for a GPU: %s"), each->text);
        if (each->is_error && each->file)
            gx_diagnostics_add(messages, each->file, each->line, FALSE, text);
    }

    /* A compiler that did not start, crashed or ran out of time has said nothing about the code. */
    const GxDiagnostic *first = gx_diagnostics_error(own);
    gboolean blames_code = g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE) ||
                           g_error_matches(error, GX_ERROR, GX_ERROR_INVALID),
             has_broken = !nvrtc || !blames_code || (first && !first->file);
    gx_json_set_string(reply, "no_listing", error && has_broken ? error->message : NULL);
    if (!product || !product->names[0]) {
        json_object_set_null_member(reply, "listing");
        return;
    }
    g_autofree char *file = gx_line_name(request->job->file ? request->job->file : GX_FORMULA_FILE);
    JsonObject *listing = gx_json_add_object(reply, "listing");
    gx_json_set_string(listing, "target", gx_text("sm_%d", nvrtc->architecture / 10).text);
    gx_listing_write(product, file, listing);
}

static GxMessage *compile(const Request *request)
{
    GxMessage *reply = gx_message_new("compilation");
    g_autoptr(GArray) messages = gx_diagnostics_new();
    if (request->device->kind == GX_DEVICE_EMULATOR) {
        g_autoptr(GError) error = NULL;
        const GxCompiler *gcc = gx_probe_compiler(GX_COMPILER_FOR_KERNELS, request->device, &error);
        g_autoptr(GxProduct) product = gcc ? compile_all(request, gcc, &error) : NULL;
        add_outcome(messages, product, error);
    }
    add_listing(request, messages, reply->body);
    gx_diagnostics_write(messages, reply->body);
    return reply;
}

static GxMessage *describe(const Request *request)
{
    GxMessage *reply = gx_message_new("description");
    g_auto(GxReading) reading = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) messages = gx_diagnostics_new();
    const GxCompiler *compiler =
        gx_probe_compiler(GX_COMPILER_FOR_KERNELS, request->device, &error);
    if (compiler && !request->job->file)
        gx_own_operation(request->job, "formula", NULL, &error);
    else if (compiler)
        gx_reading_open_for_job(&reading, request->job, compiler, request->cancellable, &error);
    add_outcome(messages, NULL, error);

    g_auto(GStrv) kernels = reading.unit ? gx_unit_kernels(reading.unit) : g_new0(char *, 1);
    gx_json_set_names(reply->body, "kernels", (const char *const *)kernels);
    json_object_set_object_member(reply->body, "signature",
                                  reading.signature ? gx_signature_to_json(reading.signature)
                                                    : NULL);
    gx_json_set_string(reply->body, "refusal", error && messages->len == 0 ? error->message : NULL);
    gx_diagnostics_write(messages, reply->body);
    return reply;
}

void gx_compile_serve(const GxMessage *message, GxChannel *client, GCancellable *cancellable,
                      GError **error)
{
    g_autoptr(GxJob) job = gx_job_from_json(gx_json_object(message->body, "job"), NULL, error);
    if (!job || (!job->file && !g_str_equal(job->operation, "formula") &&
                 !gx_refuse(error, _("The job has neither a file nor a formula to compile."))))
        return;
    Request request = {job, gx_build_first_device(job), cancellable};
    for (int stage = 0; stage <= gx_json_flag(message->body, "listing"); stage++) {
        g_autoptr(GxMessage) reply = g_cancellable_is_cancelled(cancellable) ? NULL
                                     : stage == 0                            ? describe(&request)
                                                                             : compile(&request);
        if (g_cancellable_set_error_if_cancelled(cancellable, error) || !reply)
            return;
        gx_channel_reply(client, gx_message_id(message), reply, NULL);
    }
}
