#include "core/checkup.h"

#include "core/names.h"

#define FIELD(member) GX_FIELD(GxCheck, STRING, member)

static const char *const state_names[] = {"ok", "note", "absent", "missing", "broken", NULL};

static const GxField check_fields[] = {
    FIELD(part),  FIELD(title), FIELD(device), FIELD(version), FIELD(path),
    FIELD(found), FIELD(cost),  FIELD(advice), FIELD(command), {0},
};

static const GxField fields[] = {
    GX_FIELD(GxCheckup, STRING, host),
    GX_FIELD(GxCheckup, STRING, system),
    {0},
};

static void free_check(gpointer check)
{
    gx_fields_clear(check_fields, check);
    g_free(check);
}

GxCheckup *gx_checkup_new(void)
{
    GxCheckup checkup = {.ready = g_new0(char *, 1),
                         .checks = g_ptr_array_new_with_free_func(free_check)};
    return g_memdup2(&checkup, sizeof checkup);
}

void gx_checkup_free(GxCheckup *checkup)
{
    gx_fields_clear(fields, checkup);
    g_strfreev(checkup->ready);
    g_ptr_array_unref(checkup->checks);
    g_free(checkup);
}

GxCheck *gx_checkup_add(GxCheckup *checkup, const char *part, const char *title, const char *device)
{
    GxCheck *check =
        g_memdup2(&(GxCheck){g_strdup(part), g_strdup(title), g_strdup(device)}, sizeof(GxCheck));
    g_ptr_array_add(checkup->checks, check);
    return check;
}

void gx_check_note(GxCheck *check, const char *sentence)
{
    g_autofree char *before = check->cost;
    check->cost = before ? g_strjoin(" ", before, sentence, NULL) : g_strdup(sentence);
    check->state = MAX(check->state, GX_CHECK_NOTE);
}

void gx_checkup_write(const GxCheckup *checkup, JsonObject *object)
{
    gx_fields_write(fields, checkup, object);
    json_object_set_boolean_member(object, "can_run", gx_checkup_can_run(checkup));
    gx_json_set_names(object, "ready", (const char *const *)checkup->ready);
    JsonArray *checks = gx_json_add_array(object, "checks");
    for (guint i = 0; i < checkup->checks->len; i++) {
        const GxCheck *check = checkup->checks->pdata[i];
        JsonObject *each = json_object_new();
        gx_fields_write(check_fields, check, each);
        gx_json_set_string(each, "state", state_names[check->state]);
        json_array_add_object_element(checks, each);
    }
}

/* An unknown state, from a later runner, is shown as a note rather than as an error. */
static GxCheckState read_state(const char *name)
{
    int index = gx_names_find(state_names, name);
    return index < 0 ? GX_CHECK_NOTE : (GxCheckState)index;
}

GxCheckup *gx_checkup_from_json(JsonObject *object)
{
    GxCheckup *checkup = gx_checkup_new();
    gx_fields_read(fields, checkup, object);
    g_autoptr(GStrvBuilder) ready = g_strv_builder_new();
    for (guint i = 0; i < gx_json_length(object, "ready"); i++)
        if (gx_json_string_at(object, "ready", i))
            g_strv_builder_add(ready, gx_json_string_at(object, "ready", i));
    g_strfreev(checkup->ready);
    checkup->ready = g_strv_builder_end(ready);

    for (guint i = 0; i < gx_json_length(object, "checks"); i++) {
        JsonObject *each = gx_json_object_at(object, "checks", i);
        if (!gx_json_string(each, "part", NULL) || !gx_json_string(each, "title", NULL))
            continue;
        GxCheck *check = gx_checkup_add(checkup, NULL, NULL, NULL);
        gx_fields_read(check_fields, check, each);
        check->state = read_state(gx_json_string(each, "state", ""));
    }
    return checkup;
}
