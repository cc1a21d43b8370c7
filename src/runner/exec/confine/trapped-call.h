/* A system call of a confined program that its filter has held up, and the ways to answer it. Each
 * call gets exactly one answer. */
#pragma once

#include "runner/exec/confine/access-policy.h"

#include <seccomp.h>

/* Is told, in a translated sentence, of each access that is refused. */
typedef void (*GxRefusalFunc)(const char *text, gpointer data);

typedef struct {
    int listener;
    const struct seccomp_notif *notification;
    const char *name; /* such as "openat" */
    pid_t group;      /* the program's */
    GxAccessPolicy *policy;
    GxRefusalFunc explain;
    gpointer data;
} GxTrappedCall;

guint64 gx_trapped_call_argument(const GxTrappedCall *call, int index);

/* Returns whether the thread or process with this id is one of the program's. */
gboolean gx_trapped_call_is_of_program(const GxTrappedCall *call, pid_t id);

/* Copies from the caller's memory. Another thread may change that at any time, so nothing may be
 * let through because of what was read. Returns how many bytes there were, or -1. */
gssize gx_trapped_call_read(const GxTrappedCall *call, guint64 address, void *buffer, gsize size);

/* Returns a new copy of the string at this address, or NULL. */
char *gx_trapped_call_read_string(const GxTrappedCall *call, guint64 address);

/* Lets the kernel carry out the call, under Landlock's rules. */
void gx_trapped_call_continue(const GxTrappedCall *call);

/* Makes the call return 0, or fail with the errno `code` if that is not 0. */
void gx_trapped_call_finish(const GxTrappedCall *call, int code);

/* Makes the call return a copy of `fd`, which this closes. With -1 it fails with errno. */
void gx_trapped_call_return_fd(const GxTrappedCall *call, int fd, gboolean closes_on_exec);

/* Tells the user why, and makes the call fail. */
void gx_trapped_call_refuse(const GxTrappedCall *call, int code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
