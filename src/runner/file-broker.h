/* Opens, for a worker that may open no file itself, the few in which Linux reports free memory,
 * stolen time and the worker's own threads. See worker/open-trap.h for the other end.
 *
 * A request is a path with its terminating zero. The reply is an errno, with a descriptor if it is
 * 0. */
#pragma once

#include <glib.h>

/* Takes `fd`, a SOCK_SEQPACKET socket, and answers on it from a new thread. The thread ends when
 * the process `pid` has closed the other end; the caller joins it. */
GThread *gx_file_broker_start(int fd, const char *pid);
