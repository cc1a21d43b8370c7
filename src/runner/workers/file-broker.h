/* Opens files on behalf of a sandboxed worker, which may open none itself. Only the few in which
 * Linux reports free memory, stolen time and the worker's threads are allowed. The worker's end is
 * in open-trap.h.
 *
 * A request is a path with its terminating zero. The reply is an errno, with a descriptor if it is
 * 0. */
#pragma once

#include <glib.h>

/* Takes ownership of `fd`, a SOCK_SEQPACKET socket, and answers on it from a new thread. The thread
 * ends when the process `pid` has closed the other end; the caller joins it. */
GThread *gx_file_broker_start(int fd, const char *pid);
