/* This computer and the other machines that the user has added, each with its client. The list
 * emits "changed" when any of them changes, and once a second while one waits in Slurm's queue. */
#pragma once

#include "client/client.h"
#include "core/machine.h"

#define GX_TYPE_FLEET (gx_fleet_get_type())
G_DECLARE_FINAL_TYPE(GxFleet, gx_fleet, GX, FLEET, GObject)

/* One machine of the list. A connection and its client last as long as the list, even after
 * gx_site_remove(). */
typedef struct {
    GxClient *client;
    GxMachine *machine; /* its latest description, or NULL */

    /*< private >*/
    GxFleet *fleet;
    /* The pending request for a description, or 0. */
    guint request;
    char *trouble; /* why that request failed, or NULL */
} GxSite;

/* `local` is this computer's client. The list borrows it, and owns all the others. */
GxFleet *gx_fleet_new(GxClient *local);

/* Adds the machines in `settings` without connecting to them, and saves later changes there. */
void gx_fleet_recall(GxFleet *self, GSettings *settings);

/* Closes every connection, which also releases any Slurm allocation. */
void gx_fleet_disband(GxFleet *self);

/* Returns an array of GxSite, with this computer first. It belongs to the list. */
const GPtrArray *gx_fleet_get_sites(GxFleet *self);

/* Returns the connection for `address`, adding one if the list has none. */
GxSite *gx_fleet_add(GxFleet *self, const GxAddress *address);

/* Returns the connection that the user last asked for, once, after it has opened; otherwise NULL.
 * `is_wanted` says whether to switch to it at once. */
GxSite *gx_fleet_take_arrival(GxFleet *self, gboolean *is_wanted);

/* Makes `is_wanted` FALSE for the connection that is now opening. */
void gx_fleet_move_on(GxFleet *self);

void gx_site_connect(GxSite *site);
void gx_site_disconnect(GxSite *site);
void gx_site_remove(GxSite *site);

gboolean gx_site_is_up(const GxSite *site);
gboolean gx_site_is_coming(const GxSite *site);

/* Returns why the connection failed or was lost, or NULL. One that the user closed has no error. */
const char *gx_site_get_trouble(const GxSite *site);

/* Returns the connection's state in sentences, which the caller frees. */
char *gx_site_describe(const GxSite *site);
