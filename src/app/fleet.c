#include "app/fleet.h"

#include "app/widgets.h"
#include "client/queries.h"
#include "core/resources.h"

#include <glib/gi18n.h>

#define KEY "machines"
#define TICK_MS 1000

struct _GxFleet {
    GObject parent;
    GPtrArray *sites, *removed;
    GSettings *settings; /* or NULL */
    /* The connection that the user last asked for, until it has been reported as open. */
    GxSite *awaited;
    gboolean is_wanted; /* whether to switch to `awaited` when it opens */
    guint ticker;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxFleet, gx_fleet, G_TYPE_OBJECT)

static GxLinkState state_of(const GxSite *site)
{
    return gx_client_get_status(site->client)->state;
}

static void emit_changed(gpointer fleet);

static void on_tick(gpointer fleet)
{
    GX_FLEET(fleet)->ticker = 0;
    emit_changed(fleet);
}

static void emit_changed(gpointer fleet)
{
    GxFleet *self = fleet;
    for (guint i = 0; i < self->sites->len && !self->ticker; i++)
        if (state_of(self->sites->pdata[i]) == GX_LINK_QUEUED)
            self->ticker = g_timeout_add_once(TICK_MS, on_tick, self);
    g_signal_emit(self, changed_signal, 0);
}

static void on_machine_reply(const GxMessage *reply, gpointer data)
{
    GxSite *site = data;
    g_autoptr(GError) error = NULL;
    GxMachine *machine = gx_query_read_machine(reply, &error);
    if (!machine && !error)
        return;
    gx_client_forget(site->client, site->request);
    site->request = 0;
    site->trouble = error ? g_strdup(error->message) : NULL;
    if (machine) {
        g_clear_pointer(&site->machine, gx_machine_unref);
        site->machine = machine;
    }
    emit_changed(site->fleet);
}

static void stop_asking(GxSite *site)
{
    gx_client_forget(site->client, site->request);
    site->request = 0;
    g_clear_pointer(&site->trouble, g_free);
}

void gx_site_connect(GxSite *site)
{
    site->fleet->awaited = site;
    site->fleet->is_wanted = TRUE;
    if (!gx_site_is_up(site) && !gx_site_is_coming(site)) {
        stop_asking(site);
        if (gx_client_get_name(site->client))
            gx_client_connect(site->client);
        site->request =
            gx_client_request(site->client, gx_message_new("machine"), on_machine_reply, site);
    }
    emit_changed(site->fleet);
}

void gx_site_disconnect(GxSite *site)
{
    stop_asking(site);
    g_clear_pointer(&site->machine, gx_machine_unref);
    gx_client_disconnect(site->client);
}

gboolean gx_site_is_up(const GxSite *site)
{
    return site->machine && !site->request && !gx_site_get_trouble(site) &&
           !gx_client_is_cut_off(site->client);
}

gboolean gx_site_is_coming(const GxSite *site)
{
    return site->request != 0;
}

const char *gx_site_get_trouble(const GxSite *site)
{
    return gx_client_get_name(site->client) && state_of(site) == GX_LINK_LOST
               ? gx_client_get_status(site->client)->text
               : site->trouble;
}

char *gx_site_describe(const GxSite *site)
{
    const char *name = gx_client_get_name(site->client);
    if (site->trouble)
        return g_strdup(site->trouble);
    if (state_of(site) == GX_LINK_OPEN && site->request)
        return g_strdup(_("Looking for devices…"));
    char *sentence = gx_link_status_describe(gx_client_get_status(site->client), name);
    return sentence ? sentence
                    : g_strdup(gx_site_is_up(site) ? _("Connected") : _("Not connected"));
}

static GxAddress *address_from(GVariant *entry)
{
    const char *host = NULL, *slurm = NULL, *runner = NULL;
    g_variant_lookup(entry, "host", "&s", &host);
    g_variant_lookup(entry, "slurm", "&s", &slurm);
    g_variant_lookup(entry, "runner", "&s", &runner);
    return gx_address_new(host, slurm, runner);
}

static GVariant *entry_from(const GxAddress *address)
{
    const char *const pairs[][2] = {
        {"host", address->host}, {"slurm", address->slurm}, {"runner", address->runner}};
    GVariantBuilder entry;
    g_variant_builder_init(&entry, G_VARIANT_TYPE("a{ss}"));
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][1])
            g_variant_builder_add(&entry, "{ss}", pairs[i][0], pairs[i][1]);
    return g_variant_builder_end(&entry);
}

/* Changes only this address's entry, since another window may have added entries too. */
static void store(GxFleet *self, const GxAddress *address, gboolean is_kept)
{
    if (!self->settings)
        return;
    g_autoptr(GVariant) before = g_settings_get_value(self->settings, KEY);
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("aa{ss}"));
    for (gsize i = 0; i < g_variant_n_children(before); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(before, i);
        g_autoptr(GxAddress) other = address_from(entry);
        if (!gx_address_equal(other, address))
            g_variant_builder_add_value(&list, entry);
    }
    if (is_kept)
        g_variant_builder_add_value(&list, entry_from(address));
    g_settings_set_value(self->settings, KEY, g_variant_builder_end(&list));
}

static GxSite *append(GxFleet *self, GxClient *client)
{
    GxSite *site = g_memdup2(&(GxSite){client, .fleet = self}, sizeof(GxSite));
    g_ptr_array_add(self->sites, site);
    return site;
}

GxSite *gx_fleet_add(GxFleet *self, const GxAddress *address)
{
    g_autofree const GxAddress **others = g_new(const GxAddress *, self->sites->len);
    for (guint i = 0; i < self->sites->len; i++) {
        GxSite *site = self->sites->pdata[i];
        others[i] = gx_client_get_address(site->client);
        if (gx_address_equal(others[i], address))
            return site;
    }
    GxAddress named = *address;
    gx_address_distinguish(&named, others, self->sites->len);
    g_autofree char *program = gx_path_of_program();
    GxSite *site = append(self, gx_client_new_at(&named));
    gx_client_ask_through(site->client, program);
    gx_client_watch(site->client, emit_changed, self);
    store(self, address, TRUE);
    emit_changed(self);
    return site;
}

void gx_site_remove(GxSite *site)
{
    GxFleet *self = site->fleet;
    guint index = 0;
    if (!g_ptr_array_find(self->sites, site, &index))
        return;
    g_ptr_array_add(self->removed, g_ptr_array_steal_index(self->sites, index));
    store(self, gx_client_get_address(site->client), FALSE);
    gx_site_disconnect(site);
}

void gx_fleet_recall(GxFleet *self, GSettings *settings)
{
    g_autoptr(GVariant) list = g_settings_get_value(settings, KEY);
    for (gsize i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(list, i);
        g_autoptr(GxAddress) address = address_from(entry);
        if (gx_address_is_remote(address) && gx_address_check(address, NULL))
            gx_fleet_add(self, address);
    }
    g_set_object(&self->settings, settings);
}

const GPtrArray *gx_fleet_get_sites(GxFleet *self)
{
    return self->sites;
}

void gx_fleet_move_on(GxFleet *self)
{
    self->is_wanted = FALSE;
}

GxSite *gx_fleet_take_arrival(GxFleet *self, gboolean *is_wanted)
{
    *is_wanted = self->is_wanted;
    return self->awaited && gx_site_is_up(self->awaited) ? g_steal_pointer(&self->awaited) : NULL;
}

void gx_fleet_disband(GxFleet *self)
{
    stop_asking(self->sites->pdata[0]);
    for (guint i = 1; i < self->sites->len; i++)
        gx_site_disconnect(self->sites->pdata[i]);
    g_clear_handle_id(&self->ticker, g_source_remove);
}

static void free_site(gpointer data)
{
    GxSite *site = data;
    gx_client_free(site->client);
    g_clear_pointer(&site->machine, gx_machine_unref);
    g_free(site);
}

GxFleet *gx_fleet_new(GxClient *local)
{
    GxFleet *self = g_object_new(GX_TYPE_FLEET, NULL);
    gx_site_connect(append(self, local));
    return self;
}

/* This computer's client is only borrowed. */
static void finalize(GObject *object)
{
    GxFleet *self = GX_FLEET(object);
    g_autofree GxSite *local = g_ptr_array_steal_index(self->sites, 0);
    g_clear_pointer(&local->machine, gx_machine_unref);
    g_ptr_array_unref(self->sites);
    g_ptr_array_unref(self->removed);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(gx_fleet_parent_class)->finalize(object);
}

static void gx_fleet_class_init(GxFleetClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
}

static void gx_fleet_init(GxFleet *self)
{
    self->sites = g_ptr_array_new_with_free_func(free_site);
    self->removed = g_ptr_array_new_with_free_func(free_site);
}
