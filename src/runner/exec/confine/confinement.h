/* Confines a program, as docs/user/confinement.md describes. Landlock limits what it reads. A
 * seccomp filter holds up each system call that could do harm, and the supervisor answers it. */
#pragma once

#include "runner/exec/confine/trapped-call.h"

typedef struct GxConfinement GxConfinement;

/* Call this in the supervisor, in the program's working folder, before it forks. Returns NULL, with
 * a refusal, if this system cannot confine. */
GxConfinement *gx_confinement_new(const GxAccessRules *rules, GxRefusalFunc explain, gpointer data,
                                  GError **error);
void gx_confinement_free(GxConfinement *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxConfinement, gx_confinement_free)

/* Confines the child, which may then execute one program. After FALSE, it must exit. */
gboolean gx_confinement_enter(GxConfinement *self);

/* Waits in the supervisor until the child, which leads the process group `group`, is confined.
 * Refuses if it could not be. */
gboolean gx_confinement_attach(GxConfinement *self, pid_t group, GError **error);

/* Whenever this descriptor can be read, a call waits for gx_confinement_answer(). */
int gx_confinement_get_fd(const GxConfinement *self);
void gx_confinement_answer(GxConfinement *self);
