#include "cudart/libraries/handles.h"

#include "cudart/base/findings.h"

#include <glib/gi18n.h>

gsize gx_handles_add(GxHandles *handles, gpointer object)
{
    if (!handles->objects)
        handles->objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(handles->objects, GSIZE_TO_POINTER(++handles->last_number), object);
    return handles->last_number;
}

gpointer gx_handles_find(GxHandles *handles, const GxCall *call, gsize handle)
{
    gpointer object =
        handles->objects ? g_hash_table_lookup(handles->objects, GSIZE_TO_POINTER(handle)) : NULL;
    if (!object)
        gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site,
                          _("The handle that %1$s() is given was never created, or has been "
                            "destroyed. Create it with %2$s() first, and destroy it last."),
                          call->name, handles->creator);
    return object;
}

void gx_handles_remove(GxHandles *handles, gsize handle)
{
    g_hash_table_remove(handles->objects, GSIZE_TO_POINTER(handle));
}
