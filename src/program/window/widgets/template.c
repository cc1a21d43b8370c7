#include "program/window/widgets/template.h"

#include "common/util/resources.h"

void gx_class_set_template(gpointer klass, const char *name)
{
    g_autofree char *path = g_strconcat(GX_RESOURCE_PREFIX "ui/", name, NULL);
    gtk_widget_class_set_template_from_resource(klass, path);
}
