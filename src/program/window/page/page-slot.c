#include "program/window/page/page-slot.h"

G_DEFINE_FINAL_TYPE(GxPageSlot, gx_page_slot, ADW_TYPE_BIN)

/* The only property is "page-type". The class of a static type is never freed, so the reference
 * need not be released. */
static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GX_PAGE_SLOT(object)->page_class = g_type_class_ref(g_value_get_gtype(value));
}

static void gx_page_slot_class_init(GxPageSlotClass *klass)
{
    G_OBJECT_CLASS(klass)->set_property = set_property;
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), 1,
        g_param_spec_gtype("page-type", NULL, NULL, GX_TYPE_PAGE, G_PARAM_WRITABLE));
}

static void gx_page_slot_init(GxPageSlot *self)
{
}
