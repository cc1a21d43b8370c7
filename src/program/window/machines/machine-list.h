/* This computer and the other machines that the user has added, each with its client. The list
 * emits "changed" when any of them changes, and once a second while one waits in Slurm's queue. */
#pragma once

#include "common/device/machine.h"
#include "program/client/client.h"

#define GX_TYPE_MACHINE_LIST (gx_machine_list_get_type())
G_DECLARE_FINAL_TYPE(GxMachineList, gx_machine_list, GX, MACHINE_LIST, GObject)

/* One machine of the list. A connection and its client last as long as the list, even after
 * gx_connection_remove(). */
typedef struct {
    GxClient *client;
    GxMachine *machine; /* its latest description, or NULL */

    /*< private >*/
    GxMachineList *machines;
    /* The pending request for a description, or 0. */
    guint request;
    guint update;     /* the same, for a machine that is open */
    char *error_text; /* why that request failed, or NULL */
} GxConnection;

/* `local` is this computer's client. The list borrows it, and owns all the others. */
GxMachineList *gx_machine_list_new(GxClient *local);

/* Adds the machines in `settings` without connecting to them, and saves later changes there. */
void gx_machine_list_load(GxMachineList *self, GSettings *settings);

/* Closes every connection, which also releases any Slurm allocation. */
void gx_machine_list_disconnect_all(GxMachineList *self);

/* Returns an array of GxConnection, with this computer first. It belongs to the list. */
const GPtrArray *gx_machine_list_get_all(GxMachineList *self);

/* Returns the connection for `address`, adding one if the list has none. */
GxConnection *gx_machine_list_add(GxMachineList *self, const GxAddress *address);

/* Returns the connection that the user last asked for, once, after it has opened; otherwise NULL.
 * `is_wanted` says whether to switch to it at once. */
GxConnection *gx_machine_list_take_connected(GxMachineList *self, gboolean *is_wanted);

/* Makes `is_wanted` FALSE for the connection that is now opening. */
void gx_machine_list_cancel_switch(GxMachineList *self);

void gx_connection_open(GxConnection *connection);
/* Asks an open or opening machine to describe itself again, because its devices have changed. */
void gx_connection_update(GxConnection *connection);
void gx_connection_close(GxConnection *connection);
void gx_connection_remove(GxConnection *connection);

gboolean gx_connection_is_open(const GxConnection *connection);
gboolean gx_connection_is_opening(const GxConnection *connection);

/* Returns why the connection failed or was lost, or NULL. One that the user closed has no error. */
const char *gx_connection_get_error(const GxConnection *connection);

/* Returns the connection's state in sentences, which the caller frees. */
char *gx_connection_describe(const GxConnection *connection);
