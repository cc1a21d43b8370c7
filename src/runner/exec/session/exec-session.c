#include "runner/exec/session/exec-session.h"

#define BATCH_EVENTS 8192
/* A program can send its runner anything, so all lists have a limit. */
#define MAX_FINDINGS 200
#define MAX_REMARKS 200
#define MAX_STRINGS 65536
#define MAX_STRING_BYTES 1024

GxExecSession *gx_exec_session_new(const GxRequest *request, GxExecJob *job, const GxDevice *device)
{
    GxExecSession *session = g_new(GxExecSession, 1);
    *session = (GxExecSession){
        .request = request,
        .job = job,
        .device = device,
        .descriptors = {-1, -1},
        .string_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .new_strings = g_ptr_array_new(),
        .new_events = g_array_new(FALSE, FALSE, sizeof(GxExecEvent)),
        .findings = gx_findings_new(),
        .remarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&session->mutex);
    return session;
}

void gx_exec_session_free(GxExecSession *session)
{
    gx_exec_job_unref(session->job);
    g_clear_pointer(&session->program, gx_built_program_free);
    g_clear_pointer(&session->channel, gx_channel_free);
    g_hash_table_unref(session->string_indices);
    g_ptr_array_unref(session->new_strings);
    g_array_unref(session->new_events);
    g_array_unref(session->findings);
    g_hash_table_unref(session->remarks);
    g_clear_pointer(&session->progress, gx_message_free);
    g_mutex_clear(&session->mutex);
    g_free(session);
}

void gx_exec_session_reply(const GxExecSession *session, GxMessage *reply)
{
    gx_request_reply(session->request, reply, NULL);
}

guint32 gx_exec_session_intern(GxExecSession *session, const char *text)
{
    if (!text)
        return 0;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    GHashTable *indices = session->string_indices;
    if (g_hash_table_size(indices) >= MAX_STRINGS && !g_hash_table_contains(indices, text))
        text = "…";
    guint32 index = GPOINTER_TO_UINT(g_hash_table_lookup(indices, text));
    if (index == 0) {
        char *copy = g_strdup(text);
        index = g_hash_table_size(indices) + 1;
        g_hash_table_insert(indices, copy, GUINT_TO_POINTER(index));
        g_ptr_array_add(session->new_strings, copy);
    }
    return index;
}

/* The caller holds the mutex. */
static void send_events(GxExecSession *session)
{
    g_autoptr(GxMessage) reply = gx_message_new("events");
    JsonArray *strings = gx_json_add_array(reply->body, "strings");
    GX_FOR_PTRS (const char, string, session->new_strings) {
        g_autofree char *valid =
            g_utf8_make_valid(string, (gssize)strnlen(string, MAX_STRING_BYTES));
        json_array_add_string_element(strings, valid);
    }
    json_object_set_int_member(reply->body, "left_out",
                               MAX(session->n_events - GX_EXEC_MAX_EVENTS, 0));
    g_ptr_array_add(reply->blobs,
                    g_bytes_new_static(session->new_events->data,
                                       session->new_events->len * sizeof(GxExecEvent)));
    gx_exec_session_reply(session, reply);
    g_ptr_array_set_size(session->new_strings, 0);
    g_array_set_size(session->new_events, 0);
    session->n_events_sent = session->n_events;
}

void gx_exec_session_add_event(GxExecSession *session, const GxExecEvent *event)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    if (++session->n_events <= GX_EXEC_MAX_EVENTS)
        g_array_append_vals(session->new_events, event, 1);
    if (session->new_events->len >= BATCH_EVENTS)
        send_events(session);
}

static GxFinding *find_same_fault(const GArray *findings, const GxFinding *finding)
{
    GX_FOR_ALL (GxFinding, known, findings)
        if (g_str_equal(known->kind, finding->kind) && known->line == finding->line &&
            g_strcmp0(known->file, finding->file) == 0)
            return known;
    return NULL;
}

/* Only the tracer gives a finding's thread. */
static gboolean is_traced(const GxFinding *finding)
{
    return finding->thread.rank > 0;
}

/* Of two findings on one fault, the first is kept, unless only the second names the array. The
 * other is left in `finding`. Both may have counted the same accesses, so counts are not added. */
static void merge_finding(GArray *findings, GxFinding *finding)
{
    GxFinding *known = find_same_fault(findings, finding);
    if (!known && findings->len < MAX_FINDINGS) {
        g_array_append_vals(findings, finding, 1);
        *finding = (GxFinding){0};
    } else if (known && !known->array && finding->array) {
        GxFinding first = *known;
        *known = *finding;
        *finding = first;
    }
    if (!known)
        return;
    known->count = MAX(known->count, finding->count);
    if (!is_traced(known)) {
        known->thread = finding->thread;
        known->block = finding->block;
    }
}

/* The optimiser may move an access to another line, and the tracer runs code that is not optimised.
 * So a launch's fault that the tracer has found only at other lines is left to those findings. */
static void drop_moved_accesses(GArray *findings, GxFindingKind of_kind)
{
    const char *kind = gx_finding_kind_name(of_kind);
    for (guint i = findings->len; i-- > 0;) {
        const GxFinding *finding = &g_array_index(findings, GxFinding, i);
        if (is_traced(finding) || !g_str_equal(finding->kind, kind))
            continue;
        gboolean is_moved = FALSE;
        GX_FOR_ALL (const GxFinding, other, findings)
            is_moved |= is_traced(other) && other->launch == finding->launch &&
                        g_str_equal(other->kind, kind);
        if (is_moved)
            g_array_remove_index(findings, i);
    }
}

void gx_exec_session_add_findings(GxExecSession *session, JsonObject *object)
{
    g_autoptr(GArray) findings = gx_findings_new();
    gx_findings_read(findings, object);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    GX_FOR_ALL (GxFinding, finding, findings)
        if (finding->kind && finding->message)
            merge_finding(session->findings, finding);
    drop_moved_accesses(session->findings, GX_FINDING_OUT_OF_BOUNDS);
    drop_moved_accesses(session->findings, GX_FINDING_MISALIGNED);
    session->findings_changed |= findings->len > 0;
}

gboolean gx_exec_session_has_findings(GxExecSession *session)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    return session->findings->len > 0;
}

void gx_exec_session_copy_findings(GxExecSession *session, GxFindingKind kind, const char *file,
                                   gint64 line, GArray *findings)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(GxFinding));
    GX_FOR_ALL (const GxFinding, finding, session->findings)
        if (g_strcmp0(finding->kind, gx_finding_kind_name(kind)) == 0 && finding->line == line &&
            g_strcmp0(finding->file, file) == 0)
            g_array_append_val(chosen, *finding);
    g_autoptr(JsonObject) object = json_object_new();
    gx_findings_write(chosen, object);
    gx_findings_read(findings, object);
}

void gx_exec_session_remark(GxExecSession *session, const char *file, gint64 line,
                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments), *text = g_utf8_make_valid(raw, -1);
    va_end(arguments);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    if (g_hash_table_size(session->remarks) >= MAX_REMARKS ||
        !g_hash_table_add(session->remarks,
                          g_strdup_printf("%s:%d:%s", file ? file : "", (int)line, text)))
        return;
    g_autoptr(GxMessage) reply = gx_message_new("remark");
    gx_fields_write(gx_exec_remark_fields,
                    &(GxExecRemark){.text = text, .file = (char *)file, .line = line}, reply->body);
    gx_exec_session_reply(session, reply);
}

void gx_exec_session_set_progress(GxExecSession *session, gint64 launch, const char *kernel,
                                  double share)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    if (!session->progress)
        session->progress = gx_message_new("progress");
    json_object_set_int_member(session->progress->body, "launch", launch);
    gx_json_set_string(session->progress->body, "kernel", kernel);
    gx_json_set_number(session->progress->body, "share", share);
}

void gx_exec_session_flush(GxExecSession *session)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->mutex);
    if (session->n_events > session->n_events_sent)
        send_events(session);
    if (session->findings_changed) {
        g_autoptr(GxMessage) reply = gx_message_new("findings");
        gx_findings_write(session->findings, reply->body);
        gx_exec_session_reply(session, reply);
        session->findings_changed = FALSE;
    }
    if (session->progress)
        gx_exec_session_reply(session, session->progress);
    g_clear_pointer(&session->progress, gx_message_free);
}
