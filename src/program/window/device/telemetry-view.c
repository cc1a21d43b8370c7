#include "program/window/device/telemetry-view.h"

#include "common/util/format.h"
#include "program/window/device/stat-card.h"
#include "program/window/device/telemetry-poller.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>
#include <math.h>

struct _GxTelemetryView {
    GtkBox parent;
    GxStatCard *load, *used, *temperature, *power;

    GxClient *client;
    const char *device;        /* interned */
    GxTelemetryPoller *poller; /* NULL while the widget is not mapped */
};

G_DEFINE_FINAL_TYPE(GxTelemetryView, gx_telemetry_view, GTK_TYPE_BOX)

static void show_card(GxStatCard *card, const char *label, double value, GxText text, double full,
                      const char *missing)
{
    gx_stat_card_set(card, label, isnan(value) ? missing : text.text, value / full);
}

static void show_readings(GxTelemetryView *self, const GxTelemetry *now, const char *missing)
{
    GxText watts = gx_text("%s W", gx_format_count(now->power_watts).text);
    if (now->power_limit_watts > 0)
        watts = gx_text(_("%s of %s W"), watts.text, gx_format_count(now->power_limit_watts).text);
    show_card(self->load, _("Load now"), now->load_percent,
              gx_text("%s%%", gx_format_count(now->load_percent).text), 100, missing);
    show_card(self->used, _("Memory in use"), now->memory_used_bytes,
              gx_text(_("%s of %s"), gx_format_bytes(now->memory_used_bytes).text,
                      gx_format_bytes(now->memory_total_bytes).text),
              now->memory_total_bytes, missing);
    show_card(self->temperature, _("Temperature"), now->temperature_celsius,
              gx_text("%s °C", gx_format_count(now->temperature_celsius).text), 100, missing);
    show_card(self->power, _("Power"), now->power_watts, watts, now->power_limit_watts, missing);
}

static void on_received(const GxTelemetry *now, gpointer view)
{
    show_readings(view, now, _("not reported"));
}

static void restart(GxTelemetryView *self)
{
    GxTelemetry unknown = gx_telemetry_unknown();
    show_readings(self, &unknown, "…");
    g_clear_pointer(&self->poller, gx_telemetry_poller_free);
    if (self->client && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->poller = gx_telemetry_poller_start(self->client, self->device, on_received, self);
}

void gx_telemetry_view_watch(GxTelemetryView *self, GxClient *client, const char *device)
{
    self->client = client;
    self->device = g_intern_string(device);
    restart(self);
}

static void gx_telemetry_view_class_init(GxTelemetryViewClass *klass)
{
    g_type_ensure(GX_TYPE_STAT_CARD);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "device/telemetry-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GxTelemetryView, load);
    gtk_widget_class_bind_template_child(widget_class, GxTelemetryView, used);
    gtk_widget_class_bind_template_child(widget_class, GxTelemetryView, temperature);
    gtk_widget_class_bind_template_child(widget_class, GxTelemetryView, power);
    gtk_widget_class_bind_template_callback(widget_class, restart);
}

static void gx_telemetry_view_init(GxTelemetryView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
