#include "common/device/doctor-report.h"

#include "common/util/for-each.h"
#include "common/util/format.h"
#include "common/util/strv.h"

#define FIELD(member) GX_FIELD(GxDoctorItem, STRING, member)

static const char *const state_names[] = {"ok", "note", "absent", "missing", "broken", NULL};

static const GxField item_fields[] = {
    FIELD(part),  FIELD(title), FIELD(device), FIELD(version), FIELD(path),
    FIELD(found), FIELD(cost),  FIELD(advice), FIELD(command), {0},
};

static const GxField fields[] = {
    GX_FIELD(GxDoctorReport, STRING, host),
    GX_FIELD(GxDoctorReport, STRING, system),
    {0},
};

static void free_item(gpointer item)
{
    gx_fields_clear(item_fields, item);
    g_free(item);
}

GxDoctorReport *gx_doctor_report_new(void)
{
    GxDoctorReport report = {.ready = g_new0(char *, 1),
                             .items = g_ptr_array_new_with_free_func(free_item)};
    return g_memdup2(&report, sizeof report);
}

void gx_doctor_report_free(GxDoctorReport *report)
{
    gx_fields_clear(fields, report);
    g_strfreev(report->ready);
    g_ptr_array_unref(report->items);
    g_free(report);
}

GxDoctorItem *gx_doctor_report_add(GxDoctorReport *report, const char *part, const char *title,
                                   const char *device)
{
    GxDoctorItem *item = g_new(GxDoctorItem, 1);
    *item = (GxDoctorItem){
        .part = g_strdup(part), .title = g_strdup(title), .device = g_strdup(device)};
    g_ptr_array_add(report->items, item);
    return item;
}

void gx_doctor_item_note(GxDoctorItem *item, const char *sentence)
{
    gx_append_sentence(&item->cost, sentence);
    item->state = MAX(item->state, GX_DOCTOR_NOTE);
}

void gx_doctor_report_write(const GxDoctorReport *report, JsonObject *object)
{
    gx_fields_write(fields, report, object);
    json_object_set_boolean_member(object, "can_run", gx_doctor_report_can_run(report));
    gx_json_set_names(object, "ready", (const char *const *)report->ready);
    JsonArray *items = gx_json_add_array(object, "checks");
    GX_FOR_PTRS (const GxDoctorItem, item, report->items) {
        JsonObject *each = gx_json_append_object(items);
        gx_fields_write(item_fields, item, each);
        gx_json_set_string(each, "state", state_names[item->state]);
    }
}

GxDoctorReport *gx_doctor_report_from_json(JsonObject *object)
{
    GxDoctorReport *report = gx_doctor_report_new();
    gx_fields_read(fields, report, object);
    g_autoptr(GStrvBuilder) ready = g_strv_builder_new();
    for (guint i = 0; i < gx_json_length(object, "ready"); i++)
        if (gx_json_string_at(object, "ready", i))
            g_strv_builder_add(ready, gx_json_string_at(object, "ready", i));
    g_strfreev(report->ready);
    report->ready = g_strv_builder_end(ready);

    for (guint i = 0; i < gx_json_length(object, "checks"); i++) {
        JsonObject *each = gx_json_object_at(object, "checks", i);
        if (!gx_json_string(each, "part", NULL) || !gx_json_string(each, "title", NULL))
            continue;
        GxDoctorItem *item = gx_doctor_report_add(report, NULL, NULL, NULL);
        gx_fields_read(item_fields, item, each);
        /* An unknown state, from a later runner, is shown as a note rather than as an error. */
        int state = gx_strv_find(state_names, gx_json_string(each, "state", ""));
        item->state = state < 0 ? GX_DOCTOR_NOTE : (GxDoctorState)state;
    }
    return report;
}
