/* Gives up, for good and for every thread, all that running compiled code does not need. */
#pragma once

#include "core/job.h"

/* Afterwards the process can read files, but cannot write or create one, open a connection, start
 * a program or signal another process. That is enough for the program's own kernels. */
gboolean gx_confine(GError **error);

/* The second step, before a job with a user's code. It loads the libraries and translations that
 * the job may need. Afterwards the process cannot open or look for a file (see worker/open-trap.h),
 * and its standard error goes where its standard output does. */
gboolean gx_confine_for_user_code(const GxJob *job, GError **error);
