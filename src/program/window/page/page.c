#include "program/window/page/page.h"

#include "program/window/widgets/widget-utils.h"

typedef struct {
    GxCurrentDevice *current;
    GSimpleActionGroup *actions;
} GxPagePrivate;

static guint chart_changed_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GxPage, gx_page, ADW_TYPE_BIN)

#define PRIVATE(page) ((GxPagePrivate *)gx_page_get_instance_private(GX_PAGE(page)))

GxCurrentDevice *gx_page_get_current(gpointer page)
{
    return PRIVATE(page)->current;
}

void gx_page_add_actions(gpointer page, const GActionEntry *entries, int n_entries, gpointer data)
{
    GxPagePrivate *priv = PRIVATE(page);
    if (!priv->actions)
        priv->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(priv->actions), entries, n_entries, data);
    gtk_widget_insert_action_group(page, "experiment", G_ACTION_GROUP(priv->actions));
}

GActionMap *gx_page_get_actions(gpointer page)
{
    return G_ACTION_MAP(PRIVATE(page)->actions);
}

void gx_page_emit_chart_changed(gpointer page)
{
    g_signal_emit(page, chart_changed_signal, 0);
}

const GxFigure *gx_page_get_figure(GxPage *self)
{
    return GX_PAGE_GET_CLASS(self)->get_figure(self);
}

GxPageExports gx_page_get_exports(GxPage *self)
{
    return GX_PAGE_GET_CLASS(self)->get_exports ? GX_PAGE_GET_CLASS(self)->get_exports(self) : 0;
}

GxExperiment *gx_page_capture(GxPage *self)
{
    return GX_PAGE_GET_CLASS(self)->capture ? GX_PAGE_GET_CLASS(self)->capture(self) : NULL;
}

char *gx_page_suggest_name(GxPage *self, const char *extension)
{
    g_autofree char *stem = GX_PAGE_GET_CLASS(self)->suggest_name(self);
    return g_strconcat(stem, extension, NULL);
}

GArray *gx_page_list_devices(GxPage *self)
{
    const GxCurrentDevice *current = gx_page_get_current(self);
    GArray *machines = g_array_new(FALSE, FALSE, sizeof(GxMachineDevices));
    gx_machine_devices_add(machines, current->client, current->machine, current->device);
    if (GX_PAGE_GET_CLASS(self)->add_devices)
        GX_PAGE_GET_CLASS(self)->add_devices(self, machines);
    return machines;
}

static void add_inputs(GxPage *self, GxOverwriteCheck *check, GxSaveKind kind)
{
    g_autoptr(GxExperiment) experiment = gx_page_capture(self);
    gx_overwrite_check_experiment(check, experiment);
}

/* The only property is "current-device". */
static void set_property(GObject *page, guint id, const GValue *value, GParamSpec *spec)
{
    PRIVATE(page)->current = g_value_dup_object(value);
    g_signal_connect_object(PRIVATE(page)->current, "changed",
                            G_CALLBACK(GX_PAGE_GET_CLASS(page)->device_changed), page,
                            G_CONNECT_SWAPPED);
}

/* The current device is held until now, because the page's children use its clients. */
static void finalize(GObject *page)
{
    g_clear_object(&PRIVATE(page)->current);
    g_clear_object(&PRIVATE(page)->actions);
    G_OBJECT_CLASS(gx_page_parent_class)->finalize(page);
}

static void gx_page_class_init(GxPageClass *klass)
{
    G_OBJECT_CLASS(klass)->set_property = set_property;
    G_OBJECT_CLASS(klass)->finalize = finalize;
    klass->add_inputs = add_inputs;
    g_object_class_install_property(G_OBJECT_CLASS(klass), 1,
                                    g_param_spec_object("current-device", NULL, NULL,
                                                        GX_TYPE_CURRENT_DEVICE,
                                                        G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY));
    chart_changed_signal = gx_signal_new(klass, "chart-changed");
    gx_signal_new(klass, "run-ended");
}

static void gx_page_init(GxPage *self)
{
}
