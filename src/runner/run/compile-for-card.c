#include "runner/run/compile-for-card.h"

#include "common/cxx/diagnostic.h"
#include "common/device/occupancy.h"
#include "common/device/warp.h"
#include "common/util/error.h"
#include "engine/cuda/toolkit-headers.h"
#include "runner/build/build-point.h"
#include "runner/cu-file/ptx-listing.h"
#include "runner/machine/local-machine.h"

#include <glib/gi18n.h>

/* One compilation, on a thread of its own. */
typedef struct {
    const GxRequest *request;
    const GxPoint *point;
    GxCompileMode mode;
    GThread *thread;
    GxCompiledCode *code;
    GError *error;
} Build;

static void clear_build(Build *build)
{
    g_clear_pointer(&build->code, gx_compiled_code_free);
    g_clear_error(&build->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, clear_build)

static gpointer run_build(gpointer data)
{
    Build *build = data;
    build->code = gx_build_point(build->point, build->request->job, build->mode,
                                 build->request->cancellable, &build->error);
    return NULL;
}

/* Two compilers often word the same warning differently, so for each line only the warnings of the
 * first compiler that has any are kept. */
static void add_warnings(GArray *warnings, const GxCompiledCode *code)
{
    g_autoptr(GArray) messages = gx_diagnostics_new();
    gx_diagnostics_parse(messages, code && code->log ? code->log : "", FALSE);
    guint earlier = warnings->len;
    GX_FOR_ALL (GxDiagnostic, message, messages)
        if (!gx_diagnostics_have_line(warnings, earlier, message->file, message->line, FALSE))
            gx_diagnostics_add(warnings, message->file, message->line, FALSE, message->text);
}

/* Returns what NVRTC finds wrong with the code, which the caller frees. Returns NULL if NVRTC is
 * missing, lacks a header, has crashed or has run out of time, since that says nothing about the
 * code. The errors of its assembler, ptxas, name no line. */
static char *find_code_error(const GError *error)
{
    if (!g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE) ||
        gx_toolkit_headers_are_missing(error))
        return NULL;
    g_autoptr(GArray) messages = gx_diagnostics_new();
    gx_diagnostics_parse(messages, error->message, TRUE);
    if (gx_diagnostics_first_error(messages)->file)
        return g_strdup(error->message);
    g_autoptr(GRegex) regex =
        g_regex_new("^ptxas.* (?:error|fatal) +: (.*)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, error->message, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* Returns whether an SM has enough registers for one such block. */
static gboolean holds_block(const GxDevice *device, gint64 threads, gint64 registers)
{
    GxOccupancy occupancy =
        gx_occupancy(device, (GxBlockResources){.threads = threads, .registers = registers});
    return occupancy.max_blocks[GX_LIMIT_REGISTERS] > 0;
}

static gboolean check_registers(const GxPoint *point, const GxDevice *device,
                                const GxCompiledCode *code, GError **error)
{
    const char *entry =
        point->variant->entries ? point->variant->entries[0] : point->operation->entry;
    g_autoptr(JsonObject) resources = json_object_new();
    gx_ptx_listing_write_resources(code->log, gx_compiled_code_symbol(code, entry), resources);
    gint64 registers = gx_json_int(resources, "registers", 0),
           threads = (gint64)gx_shape_volume(&point->block), most = threads / GX_WARP * GX_WARP;
    if (holds_block(device, threads, registers))
        return TRUE;

    while (most > GX_WARP && !holds_block(device, most, registers))
        most -= GX_WARP;
    return gx_fail(
        error, GX_ERROR_FAILED,
        _("The %s would refuse this launch: the kernel uses %d registers per thread, and "
          "a block of %s threads may use %s in all. Use at most %s threads per block, or "
          "declare the kernel with __launch_bounds__(%d)."),
        device->profile_card, (int)registers, gx_format_count((double)threads).text,
        gx_format_count((double)device->registers_per_block).text,
        gx_format_count((double)most).text, (int)threads);
}

/* Checks an emulated point against the card of its profile. A GPU needs no such check: NVRTC has
 * compiled the code that runs there, and the driver checks each launch. */
static gboolean check_for_profile(GxCardCompilation *check, const Build *nvrtc, GError **error)
{
    const GxDevice *device = gx_local_device(nvrtc->point->device);
    if (nvrtc->code)
        return check_registers(nvrtc->point, device, nvrtc->code, error);
    g_autofree char *code_error = find_code_error(nvrtc->error);
    check->is_refused_by_nvrtc = code_error != NULL;
    if (code_error)
        return gx_fail(error, GX_ERROR_COMPILE, "%s", code_error);
    g_ptr_array_add(check->remarks,
                    g_strdup_printf(_("NVIDIA’s compiler has not checked this code or counted its "
                                      "registers. %s"),
                                    nvrtc->error->message));
    return TRUE;
}

gboolean gx_compile_for_card(GxCardCompilation *check, const GxRequest *request,
                             const GxPoint *point, GError **error)
{
    g_auto(Build) image = {.request = request, .point = point, .mode = GX_COMPILE_IMAGE};
    g_auto(Build) trace = {.request = request, .point = point, .mode = GX_COMPILE_TRACE};
    g_auto(Build) nvrtc = {.request = request, .point = point, .mode = GX_COMPILE_RESOURCES};
    gboolean is_emulated = point->processor == GX_PROCESSOR_EMULATOR;
    if (!request->job->no_inspect)
        trace.thread = g_thread_new("trace-compiler", run_build, &trace);
    if (is_emulated)
        nvrtc.thread = g_thread_new("nvrtc", run_build, &nvrtc);

    run_build(&image);
    *check = (GxCardCompilation){.code = g_steal_pointer(&image.code),
                                 .remarks = g_ptr_array_new_with_free_func(g_free)};
    g_clear_pointer(&trace.thread, g_thread_join);
    g_clear_pointer(&nvrtc.thread, g_thread_join);
    check->traced = g_steal_pointer(&trace.code);
    check->trace_error = g_steal_pointer(&trace.error);
    if (!check->code) {
        g_propagate_error(error, g_steal_pointer(&image.error));
        return FALSE;
    }

    g_autoptr(GArray) warnings = gx_diagnostics_new();
    add_warnings(warnings, check->code);
    add_warnings(warnings, nvrtc.code);
    GX_FOR_ALL (GxDiagnostic, warning, warnings)
        g_ptr_array_add(check->remarks, gx_diagnostic_to_string(warning));
    return !is_emulated || check_for_profile(check, &nvrtc, error);
}

void gx_card_compilation_clear(GxCardCompilation *check)
{
    g_clear_pointer(&check->code, gx_compiled_code_free);
    g_clear_pointer(&check->remarks, g_ptr_array_unref);
    g_clear_pointer(&check->traced, gx_compiled_code_free);
    g_clear_error(&check->trace_error);
}
