#include "program/window/machines/machine-list.h"

#include "common/util/resources.h"
#include "program/client/requests/machine-query.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

#define KEY "machines"
#define TICK_MS 1000

struct _GxMachineList {
    GObject parent;
    GPtrArray *connections, *removed;
    GSettings *settings; /* or NULL */
    /* The connection that the user last asked for, until it has been reported as open. */
    GxConnection *awaited;
    gboolean is_wanted; /* whether to switch to `awaited` when it opens */
    guint ticker;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxMachineList, gx_machine_list, G_TYPE_OBJECT)

static GxLinkState state_of(const GxConnection *connection)
{
    return gx_client_get_status(connection->client)->state;
}

static void emit_changed(gpointer machines);

static void on_tick(gpointer machines)
{
    GX_MACHINE_LIST(machines)->ticker = 0;
    emit_changed(machines);
}

static void emit_changed(gpointer machines)
{
    GxMachineList *self = machines;
    for (guint i = 0; i < self->connections->len && !self->ticker; i++)
        if (state_of(self->connections->pdata[i]) == GX_LINK_QUEUED)
            self->ticker = g_timeout_add_once(TICK_MS, on_tick, self);
    g_signal_emit(self, changed_signal, 0);
}

static void on_machine_reply(const GxMessage *reply, gpointer data)
{
    GxConnection *connection = data;
    g_autoptr(GError) error = NULL;
    GxMachine *machine = gx_machine_query_read(reply, &error);
    if (!machine && !error)
        return;
    gx_client_forget(connection->client, connection->request);
    connection->request = 0;
    connection->error_text = error ? g_strdup(error->message) : NULL;
    if (machine) {
        g_clear_pointer(&connection->machine, gx_machine_unref);
        connection->machine = machine;
    }
    emit_changed(connection->machines);
}

/* After a failure, the description stays as it was. */
static void on_update_reply(const GxMessage *reply, gpointer data)
{
    GxConnection *connection = data;
    GxMachine *machine = gx_machine_query_read(reply, NULL);
    if (!machine)
        return;
    g_clear_pointer(&connection->machine, gx_machine_unref);
    connection->machine = machine;
    emit_changed(connection->machines);
}

void gx_connection_update(GxConnection *connection)
{
    gx_client_forget(connection->client, connection->update);
    connection->update = gx_client_request(connection->client, gx_message_new("machine"),
                                           on_update_reply, connection);
}

static void cancel_query(GxConnection *connection)
{
    gx_client_forget(connection->client, connection->request);
    gx_client_forget(connection->client, connection->update);
    connection->request = connection->update = 0;
    g_clear_pointer(&connection->error_text, g_free);
}

void gx_connection_open(GxConnection *connection)
{
    connection->machines->awaited = connection;
    connection->machines->is_wanted = TRUE;
    if (!gx_connection_is_open(connection) && !gx_connection_is_opening(connection)) {
        cancel_query(connection);
        if (gx_client_get_name(connection->client))
            gx_client_connect(connection->client);
        connection->request = gx_client_request(connection->client, gx_message_new("machine"),
                                                on_machine_reply, connection);
    }
    emit_changed(connection->machines);
}

void gx_connection_close(GxConnection *connection)
{
    cancel_query(connection);
    g_clear_pointer(&connection->machine, gx_machine_unref);
    gx_client_disconnect(connection->client);
}

gboolean gx_connection_is_open(const GxConnection *connection)
{
    return connection->machine && !connection->request && !gx_connection_get_error(connection) &&
           !gx_client_is_disconnected(connection->client);
}

gboolean gx_connection_is_opening(const GxConnection *connection)
{
    return connection->request != 0;
}

const char *gx_connection_get_error(const GxConnection *connection)
{
    return gx_client_get_name(connection->client) && state_of(connection) == GX_LINK_LOST
               ? gx_client_get_status(connection->client)->text
               : connection->error_text;
}

char *gx_connection_describe(const GxConnection *connection)
{
    const char *name = gx_client_get_name(connection->client);
    if (connection->error_text)
        return g_strdup(connection->error_text);
    if (state_of(connection) == GX_LINK_OPEN && connection->request)
        return g_strdup(_("Looking for devices…"));
    char *sentence = gx_link_status_describe(gx_client_get_status(connection->client), name);
    return sentence
               ? sentence
               : g_strdup(gx_connection_is_open(connection) ? _("Connected") : _("Not connected"));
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
static void store(GxMachineList *self, const GxAddress *address, gboolean is_kept)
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

static GxConnection *append(GxMachineList *self, GxClient *client)
{
    GxConnection *connection =
        g_memdup2(&(GxConnection){client, .machines = self}, sizeof(GxConnection));
    g_ptr_array_add(self->connections, connection);
    return connection;
}

GxConnection *gx_machine_list_add(GxMachineList *self, const GxAddress *address)
{
    g_autofree const GxAddress **others = g_new(const GxAddress *, self->connections->len);
    for (guint i = 0; i < self->connections->len; i++) {
        GxConnection *connection = self->connections->pdata[i];
        others[i] = gx_client_get_address(connection->client);
        if (gx_address_equal(others[i], address))
            return connection;
    }
    GxAddress named = *address;
    gx_address_make_name_unique(&named, others, self->connections->len);
    g_autofree char *program = gx_path_of_program();
    GxConnection *connection = append(self, gx_client_new_at(&named));
    gx_client_set_askpass(connection->client, program);
    gx_client_watch(connection->client, emit_changed, self);
    store(self, address, TRUE);
    emit_changed(self);
    return connection;
}

void gx_connection_remove(GxConnection *connection)
{
    GxMachineList *self = connection->machines;
    guint index = 0;
    if (!g_ptr_array_find(self->connections, connection, &index))
        return;
    g_ptr_array_add(self->removed, g_ptr_array_steal_index(self->connections, index));
    store(self, gx_client_get_address(connection->client), FALSE);
    gx_connection_close(connection);
}

void gx_machine_list_load(GxMachineList *self, GSettings *settings)
{
    g_autoptr(GVariant) list = g_settings_get_value(settings, KEY);
    for (gsize i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(list, i);
        g_autoptr(GxAddress) address = address_from(entry);
        if (gx_address_is_remote(address) && gx_address_validate(address, NULL))
            gx_machine_list_add(self, address);
    }
    g_set_object(&self->settings, settings);
}

const GPtrArray *gx_machine_list_get_all(GxMachineList *self)
{
    return self->connections;
}

void gx_machine_list_cancel_switch(GxMachineList *self)
{
    self->is_wanted = FALSE;
}

GxConnection *gx_machine_list_take_connected(GxMachineList *self, gboolean *is_wanted)
{
    *is_wanted = self->is_wanted;
    return self->awaited && gx_connection_is_open(self->awaited) ? g_steal_pointer(&self->awaited)
                                                                 : NULL;
}

void gx_machine_list_disconnect_all(GxMachineList *self)
{
    cancel_query(self->connections->pdata[0]);
    for (guint i = 1; i < self->connections->len; i++)
        gx_connection_close(self->connections->pdata[i]);
    g_clear_handle_id(&self->ticker, g_source_remove);
}

static void free_site(gpointer data)
{
    GxConnection *connection = data;
    gx_client_free(connection->client);
    g_clear_pointer(&connection->machine, gx_machine_unref);
    g_free(connection);
}

GxMachineList *gx_machine_list_new(GxClient *local)
{
    GxMachineList *self = g_object_new(GX_TYPE_MACHINE_LIST, NULL);
    gx_connection_open(append(self, local));
    return self;
}

/* This computer's client is only borrowed. */
static void finalize(GObject *object)
{
    GxMachineList *self = GX_MACHINE_LIST(object);
    g_autofree GxConnection *local = g_ptr_array_steal_index(self->connections, 0);
    g_clear_pointer(&local->machine, gx_machine_unref);
    g_ptr_array_unref(self->connections);
    g_ptr_array_unref(self->removed);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(gx_machine_list_parent_class)->finalize(object);
}

static void gx_machine_list_class_init(GxMachineListClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
}

static void gx_machine_list_init(GxMachineList *self)
{
    self->connections = g_ptr_array_new_with_free_func(free_site);
    self->removed = g_ptr_array_new_with_free_func(free_site);
}
