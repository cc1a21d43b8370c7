#include "runner/exec/gpu/gpu-recording.h"

#include "common/util/for-each.h"
#include "cudart/include/gx/gpu-records.h"
#include "runner/exec/gpu/caller-lines.h"

#include <glib/gi18n.h>
#include <math.h>

#define NS_PER_MS 1e6
#define KERNEL_FAULTS "^cudaError(IllegalAddress|MisalignedAddress|InvalidAddressSpace)$"

struct GxGpuRecording {
    GxExecSession *session;
    GxCallerLines *lines;
    GPtrArray *names;
    /* GxExecEvent. Until the end, `call` holds the correlation, since work may be recorded before
     * the call that issued it has returned. */
    GArray *calls, *work;
    gint64 launches;
    GxCallerLine refused_launch; /* whose error the program has not fetched */
    const char *refusal;
    gboolean has_fault;
};

GxGpuRecording *gx_gpu_recording_new(GxExecSession *session)
{
    GxGpuRecording recording = {.session = session,
                                .lines = gx_caller_lines_new(session->program->image, session->job),
                                .names = g_ptr_array_new_with_free_func(g_free),
                                .calls = g_array_new(FALSE, FALSE, sizeof(GxExecEvent)),
                                .work = g_array_new(FALSE, FALSE, sizeof(GxExecEvent))};
    return g_memdup2(&recording, sizeof recording);
}

void gx_gpu_recording_free(GxGpuRecording *recording)
{
    gx_caller_lines_free(recording->lines);
    g_ptr_array_unref(recording->names);
    g_array_unref(recording->calls);
    g_array_unref(recording->work);
    g_free(recording);
}

/* Returns a name as the source has it: "k<float>" for "void ns::k<float>(float *)", and
 * "cudaMemcpy" for "cudaMemcpy_ptds". */
static char *shorten_name(const char *text, gsize length)
{
    g_autofree char *whole = g_utf8_make_valid(text, (gssize)length);
    g_autoptr(GRegex) extra = g_regex_new("^void |^(\\w+::|\\(anonymous namespace\\)::)+|(?<=^void "
                                          ")(\\w+::)+|(\\((?:[^()]++|(?3))*\\))$|"
                                          "^cu\\w+?\\K(_pt[ds][sz]|_v\\d+)+$|^__(?=cudaLaunch)",
                                          0, 0, NULL);
    char *name = g_regex_replace_literal(extra, whole, -1, 0, "", 0, NULL);
    return name ? name : g_steal_pointer(&whole);
}

static const char *name_of(const GxGpuRecording *self, unsigned number)
{
    return number > 0 && number <= self->names->len ? self->names->pdata[number - 1] : NULL;
}

static void add_finding(GxGpuRecording *self, GxFindingKind kind, GxCallerLine place, char *message)
{
    g_autoptr(GArray) findings = gx_findings_new();
    GxFinding finding = {.kind = g_strdup(gx_finding_kind_name(kind)),
                         .message = message,
                         .file = g_strdup(place.file),
                         .line = place.line,
                         .count = 1};
    g_array_append_val(findings, finding);
    g_autoptr(JsonObject) object = json_object_new();
    gx_findings_write(findings, object);
    gx_exec_session_add_findings(self->session, object);
}

/* After a kernel's fault, every later call returns the same error. */
static void note_outcome(GxGpuRecording *self, const char *name, const char *error,
                         GxCallerLine place)
{
    gboolean fetches =
        g_str_equal(name, "cudaGetLastError") || g_str_equal(name, "cudaPeekAtLastError");
    if (fetches)
        self->refusal = NULL;
    if (!error || self->has_fault || !place.file || g_str_equal(error, "cudaErrorNotReady"))
        return;
    if (g_regex_match_simple(KERNEL_FAULTS, error, 0, 0)) {
        self->has_fault = TRUE;
        add_finding(self,
                    strstr(error, "Misaligned") ? GX_FINDING_MISALIGNED : GX_FINDING_OUT_OF_BOUNDS,
                    place,
                    g_strdup_printf(_("%s returned %s: a kernel that was launched earlier has used "
                                      "a bad address. Run the program on the emulator to find that "
                                      "line."),
                                    name, error));
    } else if (place.is_launch && !self->refusal) {
        self->refused_launch = place;
        self->refusal = error;
    } else if (!fetches && !place.is_launch) {
        gx_exec_session_remark(self->session, place.file, place.line, _("%s returned %s."), name,
                               error);
    }
}

static GxCopyDirection direction_of(const GxGpuRecord *record)
{
    /* In the order of CUpti_ActivityMemcpyKind, in which a CUDA array is a place of its own. */
    static const GxCopyDirection directions[] = {GX_COPY_DEVICE_TO_DEVICE,
                                                 GX_COPY_HOST_TO_DEVICE,
                                                 GX_COPY_DEVICE_TO_HOST,
                                                 GX_COPY_HOST_TO_DEVICE,
                                                 GX_COPY_DEVICE_TO_HOST,
                                                 GX_COPY_DEVICE_TO_DEVICE,
                                                 GX_COPY_DEVICE_TO_DEVICE,
                                                 GX_COPY_DEVICE_TO_DEVICE,
                                                 GX_COPY_DEVICE_TO_DEVICE,
                                                 GX_COPY_HOST_TO_HOST,
                                                 GX_COPY_PEER};
    if (record->kind != GX_RECORD_COPY)
        return record->kind == GX_RECORD_SET ? GX_COPY_SET : GX_COPY_NONE;
    return directions[record->direction < G_N_ELEMENTS(directions) ? record->direction : 0];
}

static void add_event(GxGpuRecording *self, const GxGpuRecord *record)
{
    const char *name = name_of(self, record->name);
    GxExecEvent event = {.start_ms = (double)record->start_ns / NS_PER_MS,
                         .end_ms = (double)MAX(record->start_ns, record->end_ns) / NS_PER_MS,
                         .bytes = record->bytes,
                         .name = gx_exec_session_intern(self->session, name),
                         .call = record->correlation,
                         .stream = record->stream,
                         .grid = {record->grid[0], record->grid[1], record->grid[2]},
                         .block = {record->block[0], record->block[1], record->block[2]},
                         .kind = record->kind == GX_RECORD_KERNEL ? GX_EVENT_KERNEL : GX_EVENT_COPY,
                         .direction = direction_of(record),
                         .device = record->device};
    if (record->kind != GX_RECORD_CALL) {
        g_array_append_val(self->work, event);
        if (record->kind == GX_RECORD_KERNEL)
            gx_exec_session_set_progress(self->session, ++self->launches, name, NAN);
        return;
    }
    GxCallerLine place = gx_caller_lines_find(self->lines, record->frames, GX_RECORD_FRAMES);
    if (!name)
        return;
    event.kind = GX_EVENT_CALL;
    event.file = gx_exec_session_intern(self->session, place.file);
    event.line = place.line;
    g_array_append_val(self->calls, event);
    note_outcome(self, name, name_of(self, record->error), place);
}

static void remark_on_failure(GxGpuRecording *self, const char *reason)
{
    if (reason)
        gx_exec_session_remark(self->session, NULL, 0,
                               _("There is no timeline, because NVIDIA’s CUPTI could not record "
                                 "the program: %s."),
                               reason);
    else
        gx_exec_session_remark(self->session, NULL, 0,
                               _("There is no timeline, because the CUDA Toolkit’s CUPTI is not "
                                 "installed. On Debian and Ubuntu, install libcupti-dev."));
}

void gx_gpu_recording_add(GxGpuRecording *recording, GBytes *records)
{
    gsize bytes = 0;
    const GxGpuRecord *record = g_bytes_get_data(records, &bytes);
    for (gsize left = bytes / sizeof *record, step; left > 0; left -= step, record += step) {
        step = record->kind == GX_RECORD_NAME ? 2 + record->bytes / sizeof *record : 1;
        if (step > left)
            return;
        if (record->kind == GX_RECORD_NAME)
            g_ptr_array_add(recording->names,
                            shorten_name((const char *)(record + 1), record->bytes));
        else if (record->kind == GX_RECORD_FAILURE)
            remark_on_failure(recording, name_of(recording, record->name));
        else if (record->kind <= GX_RECORD_SET)
            add_event(recording, record);
        recording->session->duration_ms =
            MAX(recording->session->duration_ms, (double)record->end_ns / NS_PER_MS);
    }
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    const GxExecEvent *first = a, *second = b;
    return (first->start_ms > second->start_ms) - (first->start_ms < second->start_ms);
}

static int compare_calls(gconstpointer a, gconstpointer b)
{
    const GxExecEvent *first = a, *second = b;
    return first->call != second->call ? (first->call > second->call ? 1 : -1)
                                       : compare_starts(a, b);
}

/* Numbers the calls and the launches, and gives each piece of work its call's line. */
static void join_work_to_calls(GxGpuRecording *self)
{
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    guint32 n_calls = 0, n_launches = 0;
    g_array_sort(self->calls, compare_starts);
    g_array_sort(self->work, compare_calls);
    GX_FOR_ALL (GxExecEvent, call, self->calls) {
        g_hash_table_insert(calls, GUINT_TO_POINTER(call->call), call);
        call->call = ++n_calls;
    }
    GX_FOR_ALL (GxExecEvent, work, self->work) {
        const GxExecEvent *call = g_hash_table_lookup(calls, GUINT_TO_POINTER(work->call));
        work->call = call ? call->call : 0;
        work->file = call ? call->file : 0;
        work->line = call ? call->line : 0;
        work->launch = work->kind == GX_EVENT_KERNEL ? ++n_launches : 0;
        if (!work->name)
            work->name = call ? call->name : gx_exec_session_intern(self->session, "cudaMemcpy");
    }
}

void gx_gpu_recording_finish(GxGpuRecording *recording)
{
    join_work_to_calls(recording);
    g_array_append_vals(recording->calls, recording->work->data, recording->work->len);
    g_array_sort(recording->calls, compare_starts);
    GX_FOR_ALL (const GxExecEvent, event, recording->calls)
        gx_exec_session_add_event(recording->session, event);
    if (recording->refusal)
        add_finding(recording, GX_FINDING_UNCHECKED_LAUNCH, recording->refused_launch,
                    g_strdup_printf(_("This launch was refused with %s, so its kernel never ran. "
                                      "Call cudaGetLastError() after each launch."),
                                    recording->refusal));
}
