/* The address of a machine, which says how to start its runner: locally, through ssh, through
 * Slurm's srun, or through both. */
#pragma once

#include <glib.h>

#define GX_LOCAL_HOST "local"

/* The values of --host, --slurm and --runner. Each may be NULL. */
typedef struct {
    char *host, *slurm, *runner;
    guint duplicate_index; /* how many earlier machines have the same name */
} GxAddress;

GxAddress *gx_address_new(const char *host, const char *slurm, const char *runner);
GxAddress *gx_address_copy(const GxAddress *address);
void gx_address_free(GxAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxAddress, gx_address_free)

/* Compares the host, the Slurm options and the runner's path. */
gboolean gx_address_equal(const GxAddress *a, const GxAddress *b);

/* Fails if the address is malformed, or has text that ssh, srun or a shell could read as further
 * options or commands. */
gboolean gx_address_validate(const GxAddress *address, GError **error);

gboolean gx_address_uses_ssh(const GxAddress *address);

/* Returns whether the runner is started through ssh or srun. */
gboolean gx_address_is_remote(const GxAddress *address);

/* Returns the machine's name for charts and messages, without the user or the domain; or NULL for
 * this computer. The caller frees it. */
char *gx_address_name(const GxAddress *address);

/* Sets `duplicate_index` so that the address's name differs from those of the `count` others. */
void gx_address_make_name_unique(GxAddress *address, const GxAddress *const *others, guint count);

/* These return the arguments that name the host to ssh, and the user's options for srun; or NULL
 * and an error. The caller frees them. */
GStrv gx_address_ssh_args(const GxAddress *address, GError **error);
GStrv gx_address_srun_args(const GxAddress *address, GError **error);
