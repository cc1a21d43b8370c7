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
