#include "program/window/settings.h"

#include "common/util/resources.h"
#include "config.h"

#include <glib/gi18n.h>

/* Looks beside the program first, since it may be installed under any prefix, have been moved, or
 * run from the build folder. */
static GSettingsSchema *find_schema(void)
{
    static const char *const folders[] = {"../share/glib-2.0/schemas", "../data/settings"};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = gx_path_beside_program(folders[i]);
        g_autoptr(GSettingsSchemaSource) source =
            g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);
        GSettingsSchema *schema =
            source ? g_settings_schema_source_lookup(source, GX_APP_ID, FALSE) : NULL;
        if (schema)
            return schema;
    }
    GSettingsSchemaSource *usual = g_settings_schema_source_get_default();
    return usual ? g_settings_schema_source_lookup(usual, GX_APP_ID, TRUE) : NULL;
}

GSettings *gx_settings_new(void)
{
    g_autoptr(GSettingsSchema) schema = find_schema();
    if (!schema)
        g_printerr("gpu-explorer: %s\n",
                   _("Preferences will not be kept, because their schema is not installed. Run "
                     "glib-compile-schemas on share/glib-2.0/schemas."));
    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

/* Returns NULL for an empty string. */
static char *dup_string(GSettings *settings, const char *key)
{
    g_autofree char *text = g_settings_get_string(settings, key);
    return *text ? g_steal_pointer(&text) : NULL;
}

void gx_settings_load_export_options(GSettings *settings, JsonObject *state,
                                     GxExportOptions *options)
{
    if (settings && !json_object_has_member(state, "chart_dark"))
        *options = (GxExportOptions){.size = dup_string(settings, "chart-size"),
                                     .scale = dup_string(settings, "chart-scale"),
                                     .dark = g_settings_get_boolean(settings, "chart-dark")};
    else
        *options = (GxExportOptions){.size = g_strdup(gx_json_string(state, "chart_size", NULL)),
                                     .scale = g_strdup(gx_json_string(state, "chart_scale", NULL)),
                                     .dark = gx_json_flag(state, "chart_dark")};
    GxExportStyle style;
    if (!gx_export_style_parse(&style, options, NULL))
        gx_export_options_clear(options);
}

/* Only a changed value is written, or every run would wake the desktop's settings service. */
static void update(GSettings *settings, const char *key, GVariant *value)
{
    g_autoptr(GVariant) now = g_variant_ref_sink(value),
                        before = g_settings_get_value(settings, key);
    if (!g_variant_equal(now, before))
        g_settings_set_value(settings, key, now);
}

void gx_settings_save_export_options(GSettings *settings, const GxExportOptions *options)
{
    update(settings, "chart-size", g_variant_new_string(options->size ? options->size : ""));
    update(settings, "chart-scale", g_variant_new_string(options->scale ? options->scale : ""));
    update(settings, "chart-dark", g_variant_new_boolean(options->dark));
}
