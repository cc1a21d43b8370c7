/* The seccomp sandbox of the worker that runs code on the CPU. Every thread gives up, for good, all
 * system calls that compiled code does not need. */
#pragma once

#include "common/job/job.h"

/* The first step. Afterwards the process can read files, but cannot write or create one, open a
 * connection, start a program or signal another process. That is enough for the built-in
 * kernels. */
gboolean gx_sandbox_enter(GError **error);

/* The second step, before a job with user code. It first loads the libraries and translations that
 * the job may need. Afterwards the process cannot open or look for a file (see open-trap.h), and
 * its standard error goes where its standard output does. */
gboolean gx_sandbox_tighten(const GxJob *job, GError **error);
