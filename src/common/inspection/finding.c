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
    return (const char *[]){"out-of-bounds", "misaligned",        "race",
                            "uninitialized", "divergent-barrier", "undefined-shuffle",
                            "input-changed"}[kind];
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
