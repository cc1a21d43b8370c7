#include "common/inspection/finding.h"

#include "common/util/format.h"

#include <glib/gi18n.h>

#define FINDING(kind, member) GX_FIELD(GxFinding, kind, member)
static const GxField fields[] = {
    FINDING(STRING, kind),    FINDING(STRING, file),  FINDING(INT, line),
    FINDING(STRING, message), FINDING(STRING, array), FINDING(INT, index),
    FINDING(INT, launch),     FINDING(INT, count),    {0}};
static const GxField other_fields[] = {FINDING(STRING, other_file), FINDING(INT, other_line), {0}};

/* These are read by hand, since coordinates may be 0, and gx_fields_read() drops such a shape. */
static const GxField coordinate_fields[] = {FINDING(SHAPE, thread),
                                            FINDING(SHAPE, block),
                                            FINDING(SHAPE, other_thread),
                                            FINDING(SHAPE, other_block),
                                            {0}};

const char *gx_finding_kind_name(GxFindingKind kind)
{
    static const char *const names[] = {
        [GX_FINDING_OUT_OF_BOUNDS] = "out-of-bounds",
        [GX_FINDING_MISALIGNED] = "misaligned",
        [GX_FINDING_RACE] = "race",
        [GX_FINDING_UNINITIALIZED] = "uninitialized",
        [GX_FINDING_DIVERGENT_BARRIER] = "divergent-barrier",
        [GX_FINDING_UNDEFINED_SHUFFLE] = "undefined-shuffle",
        [GX_FINDING_INPUT_CHANGED] = "input-changed",
        [GX_FINDING_DEVICE_MEMORY_ON_HOST] = "device-memory-on-host",
        [GX_FINDING_HOST_POINTER] = "host-pointer",
        [GX_FINDING_COPY_DIRECTION] = "copy-direction",
        [GX_FINDING_COPY_SIZE] = "copy-size",
        [GX_FINDING_ALLOCATION_TOO_SMALL] = "allocation-too-small",
        [GX_FINDING_USE_AFTER_FREE] = "use-after-free",
        [GX_FINDING_DOUBLE_FREE] = "double-free",
        [GX_FINDING_INVALID_FREE] = "invalid-free",
        [GX_FINDING_UNSYNCHRONIZED_ACCESS] = "unsynchronized-access",
        [GX_FINDING_NO_PEER_ACCESS] = "no-peer-access",
        [GX_FINDING_INVALID_ADDRESS] = "invalid-address",
        [GX_FINDING_STACK_OVERFLOW] = "stack-overflow",
        [GX_FINDING_DIVISION_BY_ZERO] = "division-by-zero",
        [GX_FINDING_CRASH] = "crash",
        [GX_FINDING_UNCHECKED_LAUNCH] = "unchecked-launch",
        [GX_FINDING_LOST_OUTPUT] = "lost-output",
        [GX_FINDING_TIMER_WITHOUT_WAIT] = "timer-without-wait",
        [GX_FINDING_INVALID_HANDLE] = "invalid-handle",
        [GX_FINDING_FAILED_ASSERTION] = "failed-assertion",
    };
    return names[kind];
}

char *gx_finding_describe(const GxFinding *finding)
{
    GxText repeats = gx_text(_(" (%s times)"), gx_format_count((double)finding->count).text);
    return g_strdup_printf("%s:%d: %s: %s%s", finding->file, (int)finding->line, finding->kind,
                           finding->message, finding->count > 1 ? repeats.text : "");
}

static void clear_finding(gpointer finding)
{
    gx_fields_clear(fields, finding);
    gx_fields_clear(other_fields, finding);
}

GArray *gx_findings_new(void)
{
    GArray *findings = g_array_new(FALSE, TRUE, sizeof(GxFinding));
    g_array_set_clear_func(findings, clear_finding);
    return findings;
}

void gx_findings_write(const GArray *findings, JsonObject *object)
{
    JsonArray *list = gx_json_add_array(object, "findings");
    GX_FOR_ALL (GxFinding, finding, findings) {
        JsonObject *entry = gx_json_append_object(list);
        gx_fields_write(fields, finding, entry);
        gx_fields_write(coordinate_fields, finding, entry);
        if (finding->other_file)
            gx_fields_write(other_fields, finding, entry);
    }
}

void gx_findings_read(GArray *findings, JsonObject *object)
{
    for (guint i = 0; i < gx_json_length(object, "findings"); i++) {
        JsonObject *entry = gx_json_object_at(object, "findings", i);
        GxFinding finding = {0};
        gx_fields_read(fields, &finding, entry);
        gx_fields_read(other_fields, &finding, entry);
        for (const GxField *field = coordinate_fields; field->name; field++) {
            GxShape *coordinates = G_STRUCT_MEMBER_P(&finding, field->offset);
            coordinates->rank = gx_json_length(entry, field->name) > 0 ? 3 : 0;
            for (guint axis = 0; axis < coordinates->rank; axis++)
                coordinates->n[axis] = gx_json_int_at(entry, field->name, axis, 0);
        }
        g_array_append_val(findings, finding);
    }
}
