#include "cudart/base/findings.h"

#include "cudart/base/session.h"

#include <signal.h>

/* Returns whether this is the first time that `what` is reported at the site. */
static gboolean is_new(const char *what, GxCallSite site)
{
    static GHashTable *reported;
    static GMutex mutex;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!reported)
        reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(reported, g_strdup_printf("%p:%d:%s", site.file, site.line, what));
}

/* Takes ownership of the text. */
static void send_finding(GxFindingKind kind, GxCallSite site, gint64 launch, char *text)
{
    GxFinding finding = {.kind = g_strdup(gx_finding_kind_name(kind)),
                         .message = text,
                         .file = g_strdup(site.file),
                         .line = site.line,
                         .launch = launch,
                         .count = 1};
    g_autoptr(GArray) findings = gx_findings_new();
    g_array_append_val(findings, finding);
    g_autoptr(GxMessage) message = gx_message_new("finding");
    gx_findings_write(findings, message->body);
    gx_session_send(message);
}

void gx_report_finding(GxFindingKind kind, GxCallSite site, const char *format, ...)
{
    if (!is_new(gx_finding_kind_name(kind), site))
        return;
    va_list arguments;
    va_start(arguments, format);
    send_finding(kind, site, 0, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void gx_report_launch_finding(GxFindingKind kind, GxCallSite site, gint64 launch, const char *text)
{
    if (is_new(gx_finding_kind_name(kind), site))
        send_finding(kind, site, launch, g_strdup(text));
}

void gx_report_remark(GxCallSite site, const char *format, ...)
{
    if (!is_new(format, site))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GxMessage) message = gx_message_new("remark");
    gx_json_set_string(message->body, "text", text);
    gx_json_set_string(message->body, "file", site.file);
    json_object_set_int_member(message->body, "line", site.line);
    gx_session_send(message);
}

void gx_report_crash(int number)
{
    g_autoptr(GxMessage) message = gx_message_new("crash");
    json_object_set_int_member(message->body, "signal", number);
    gx_session_send(message);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}
