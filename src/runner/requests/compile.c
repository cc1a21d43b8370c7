/* Serves a `compile` request. Its "description" has the kernels and the signature of a user's code,
 * and its "compilation" the compilers' messages and NVRTC's listing. A mistake in the code is
 * reported in these replies, and does not fail the request. */
#include "common/cxx/diagnostic.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "runner/build/build-point.h"
#include "runner/build/point-source.h"
#include "runner/cu-file/inline-includes.h"
#include "runner/cu-file/ptx-listing.h"
#include "runner/machine/local-machine.h"
#include "runner/requests/request-types.h"

#include <glib/gi18n.h>

static GxSource *source_of_formula(const GxJob *job, GError **error)
{
    GxPoint point = {.operation = gx_user_code_operation(job, GX_FORMULA_OPERATION, NULL, error),
                     .values = {{gx_formula_body(job)}}};
    if (!point.operation)
        return NULL;
    if (!job->type || !gx_type_parse(job->type, &point.type, NULL) ||
        !gx_operation_has_type(point.operation, point.type))
        point.type = GX_TYPE_F32;
    point.variant = gx_operation_variant(point.operation, GX_NAIVE_VARIANT);
    GxSource *source = gx_point_source_new(&point, NULL);
    source->mode = GX_COMPILE_MESSAGES;
    return source;
}

/* Compiles all of the device code, even if no kernel has been chosen or its signature is
 * refused. */
static GxCompileResult *compile_all(const GxRequest *request, const GxCompiler *compiler,
                                    GError **error)
{
    g_auto(GxParsedFile) parsed = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GxSource) source = NULL;
    if (!request->job->file) {
        source = source_of_formula(request->job, error);
    } else if (gx_parsed_file_open_for_job(&parsed, request->job, compiler, request->cancellable,
                                           &cause) ||
               (parsed.unit && g_error_matches(cause, GX_ERROR, GX_ERROR_INVALID))) {
        source = gx_unit_source(
            parsed.unit, cause ? (const char *[]){NULL} : (const char *const *)parsed.entries, NULL,
            GX_COMPILE_MESSAGES, error);
    } else {
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    GxCompileResult *compiled =
        source ? compiler->compile(compiler, source, request->cancellable, error) : NULL;
    if (source && !compiled && parsed.unit)
        gx_unit_add_hints(parsed.unit, error);
    return compiled;
}

static void add_log(GArray *messages, const GxCompileResult *compiled, const GError *error)
{
    if (compiled || g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE))
        gx_diagnostics_parse(messages, compiled ? compiled->log : error->message, !compiled);
}

/* Adds NVRTC's listing and messages. The emulator may run code that NVRTC refuses, so for the
 * emulator NVRTC's errors become warnings. */
static void add_listing(const GxRequest *request, const GxDevice *device, GArray *messages,
                        JsonObject *reply)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) nvrtc_messages = gx_diagnostics_new();
    const GxCompiler *nvrtc = gx_local_compiler(GX_COMPILER_FOR_LISTINGS, device, &error);
    g_autoptr(GxCompileResult) compiled = nvrtc ? compile_all(request, nvrtc, &error) : NULL;
    gboolean is_emulated = device->kind == GX_DEVICE_EMULATOR,
             has_errors = gx_diagnostics_first_error(messages) != NULL;
    add_log(is_emulated ? nvrtc_messages : messages, compiled, error);
    GX_FOR_ALL (GxDiagnostic, each, nvrtc_messages) {
        g_autofree char *text =
            g_strdup_printf(_("this would not compile for a GPU: %s"), each->text);
        if (!has_errors && each->is_error && each->file)
            gx_diagnostics_add(messages, each->file, each->line, FALSE, text);
    }

    /* A compiler that did not start, crashed or ran out of time has said nothing about the code. */
    const GxDiagnostic *first = gx_diagnostics_first_error(nvrtc_messages);
    gboolean blames_code = g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE) ||
                           g_error_matches(error, GX_ERROR, GX_ERROR_INVALID),
             has_broken = !nvrtc || !blames_code || (first && !first->file);
    gx_json_set_string(reply, "no_listing", error && has_broken ? error->message : NULL);
    if (!compiled || !compiled->names[0]) {
        json_object_set_null_member(reply, "listing");
        return;
    }
    g_autofree char *file = gx_line_name(request->job->file ? request->job->file : GX_FORMULA_FILE);
    JsonObject *listing = gx_json_add_object(reply, "listing");
    gx_json_set_string(listing, "target", gx_text("sm_%d", nvrtc->architecture / 10).text);
    gx_ptx_listing_write(compiled, file, listing);
}

static GxMessage *compile(const GxRequest *request, const GxDevice *device)
{
    GxMessage *reply = gx_message_new("compilation");
    g_autoptr(GArray) messages = gx_diagnostics_new();
    if (device->kind == GX_DEVICE_EMULATOR) {
        g_autoptr(GError) error = NULL;
        const GxCompiler *gcc = gx_local_compiler(GX_COMPILER_FOR_KERNELS, device, &error);
        g_autoptr(GxCompileResult) compiled = gcc ? compile_all(request, gcc, &error) : NULL;
        add_log(messages, compiled, error);
    }
    add_listing(request, device, messages, reply->body);
    gx_diagnostics_write(messages, reply->body);
    return reply;
}

static GxMessage *describe(const GxRequest *request, const GxDevice *device)
{
    GxMessage *reply = gx_message_new("description");
    g_auto(GxParsedFile) parsed = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) messages = gx_diagnostics_new();
    const GxCompiler *compiler = gx_local_compiler(GX_COMPILER_FOR_KERNELS, device, &error);
    if (compiler && !request->job->file)
        gx_user_code_operation(request->job, GX_FORMULA_OPERATION, NULL, &error);
    else if (compiler)
        gx_parsed_file_open_for_job(&parsed, request->job, compiler, request->cancellable, &error);
    add_log(messages, NULL, error);

    g_auto(GStrv) kernels = parsed.unit ? gx_unit_kernels(parsed.unit) : g_new0(char *, 1);
    gx_json_set_names(reply->body, "kernels", (const char *const *)kernels);
    json_object_set_object_member(reply->body, "signature",
                                  parsed.signature ? gx_signature_to_json(parsed.signature) : NULL);
    gx_json_set_string(reply->body, "refusal", error && messages->len == 0 ? error->message : NULL);
    gx_diagnostics_write(messages, reply->body);
    return reply;
}

/* Sends the reply that `make` returns. One that a cancellation has cut short is not sent. */
static gboolean send_reply(const GxRequest *request,
                           GxMessage *(*make)(const GxRequest *, const GxDevice *), GError **error)
{
    if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
        return FALSE;
    g_autoptr(GxMessage) reply = make(request, gx_build_first_device(request->job));
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error) &&
           gx_request_reply(request, reply, error);
}

gboolean gx_serve_compile(GxRequest *request, GError **error)
{
    JsonObject *body = request->message->body;
    const GxJob *job = request->job = gx_job_from_json(gx_json_object(body, "job"), NULL, error);
    if (job && !job->file && !g_str_equal(job->operation, GX_FORMULA_OPERATION))
        return gx_refuse(error, _("The job has neither a file nor a formula to compile."));
    return job && send_reply(request, describe, error) &&
           (!gx_json_flag(body, "listing") || send_reply(request, compile, error));
}
