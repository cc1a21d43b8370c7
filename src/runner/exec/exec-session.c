#include "runner/exec/exec-session.h"

#define BATCH_EVENTS 8192
/* A program can send its runner anything, so all lists have a limit. */
#define MAX_FINDINGS 200
#define MAX_REMARKS 200
#define MAX_STRINGS 65536
#define MAX_STRING_BYTES 1024

GxExecSession *gx_exec_session_new(const GxRequest *request, GxExecJob *job, const GxDevice *device)
{
    GxExecSession *self = g_new(GxExecSession, 1);
    *self = (GxExecSession){
        .request = request,
        .job = job,
        .device = device,
        .descriptors = {-1, -1},
        .string_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .new_strings = g_ptr_array_new(),
        .new_events = g_array_new(FALSE, FALSE, sizeof(GxExecEvent)),
        .findings = gx_findings_new(),
        .remarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&self->mutex);
    return self;
}

void gx_exec_session_free(GxExecSession *self)
{
    gx_exec_job_unref(self->job);
    g_clear_pointer(&self->program, gx_built_program_free);
    g_clear_pointer(&self->channel, gx_channel_free);
    g_hash_table_unref(self->string_indices);
    g_ptr_array_unref(self->new_strings);
    g_array_unref(self->new_events);
    g_array_unref(self->findings);
    g_hash_table_unref(self->remarks);
    g_clear_pointer(&self->progress, gx_message_free);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

void gx_exec_session_reply(const GxExecSession *self, GxMessage *reply)
{
    gx_request_reply(self->request, reply, NULL);
}

guint32 gx_exec_session_intern(GxExecSession *self, const char *text)
{
    if (!text)
        return 0;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    GHashTable *indices = self->string_indices;
    if (g_hash_table_size(indices) >= MAX_STRINGS && !g_hash_table_contains(indices, text))
        text = "…";
    guint32 index = GPOINTER_TO_UINT(g_hash_table_lookup(indices, text));
    if (index == 0) {
        char *copy = g_strdup(text);
        index = g_hash_table_size(indices) + 1;
        g_hash_table_insert(indices, copy, GUINT_TO_POINTER(index));
        g_ptr_array_add(self->new_strings, copy);
    }
    return index;
}

/* The caller holds the mutex. */
static void send_events(GxExecSession *self)
{
    g_autoptr(GxMessage) reply = gx_message_new("events");
    JsonArray *strings = gx_json_add_array(reply->body, "strings");
    GX_FOR_PTRS (const char, string, self->new_strings) {
        g_autofree char *valid =
            g_utf8_make_valid(string, (gssize)strnlen(string, MAX_STRING_BYTES));
        json_array_add_string_element(strings, valid);
    }
    json_object_set_int_member(reply->body, "left_out",
                               MAX(self->n_events - GX_EXEC_MAX_EVENTS, 0));
    g_ptr_array_add(reply->blobs, g_bytes_new_static(self->new_events->data,
                                                     self->new_events->len * sizeof(GxExecEvent)));
    gx_exec_session_reply(self, reply);
    g_ptr_array_set_size(self->new_strings, 0);
    g_array_set_size(self->new_events, 0);
    self->n_events_sent = self->n_events;
}

void gx_exec_session_add_event(GxExecSession *self, const GxExecEvent *event)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    if (++self->n_events <= GX_EXEC_MAX_EVENTS)
        g_array_append_vals(self->new_events, event, 1);
    if (self->new_events->len >= BATCH_EVENTS)
        send_events(self);
}

static GxFinding *find_same_fault(const GArray *findings, const GxFinding *finding)
{
    GX_FOR_ALL (GxFinding, known, findings)
        if (g_str_equal(known->kind, finding->kind) && known->line == finding->line &&
            g_strcmp0(known->file, finding->file) == 0)
            return known;
    return NULL;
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
    if (known)
        known->count = MAX(known->count, finding->count);
}

void gx_exec_session_add_findings(GxExecSession *self, JsonObject *object)
{
    g_autoptr(GArray) findings = gx_findings_new();
    gx_findings_read(findings, object);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    GX_FOR_ALL (GxFinding, finding, findings)
        if (finding->kind && finding->message)
            merge_finding(self->findings, finding);
    self->findings_changed |= findings->len > 0;
}

void gx_exec_session_remark(GxExecSession *self, const char *file, gint64 line, const char *format,
                            ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments), *text = g_utf8_make_valid(raw, -1);
    va_end(arguments);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    if (g_hash_table_size(self->remarks) >= MAX_REMARKS ||
        !g_hash_table_add(self->remarks,
                          g_strdup_printf("%s:%d:%s", file ? file : "", (int)line, text)))
        return;
    g_autoptr(GxMessage) reply = gx_message_new("remark");
    gx_fields_write(gx_exec_remark_fields,
                    &(GxExecRemark){.text = text, .file = (char *)file, .line = line}, reply->body);
    gx_exec_session_reply(self, reply);
}

void gx_exec_session_set_progress(GxExecSession *self, gint64 launch, const char *kernel,
                                  double share)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    if (!self->progress)
        self->progress = gx_message_new("progress");
    json_object_set_int_member(self->progress->body, "launch", launch);
    gx_json_set_string(self->progress->body, "kernel", kernel);
    gx_json_set_number(self->progress->body, "share", share);
}

void gx_exec_session_flush(GxExecSession *self)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    if (self->n_events > self->n_events_sent)
        send_events(self);
    if (self->findings_changed) {
        g_autoptr(GxMessage) reply = gx_message_new("findings");
        gx_findings_write(self->findings, reply->body);
        gx_exec_session_reply(self, reply);
        self->findings_changed = FALSE;
    }
    if (self->progress)
        gx_exec_session_reply(self, self->progress);
    g_clear_pointer(&self->progress, gx_message_free);
}
