/* The verdict on one point of a user's kernel: it is compiled for the card, run and checked, and
 * then inspected. If any of these fails, the kernel is not right. */
#pragma once

#include "runner/run/attempt.h"

/* Takes the place of gx_attempt_run() and gx_attempt_finish(). The result also has what the
 * compilers and the inspection have found. */
void gx_run_user_kernel(GxAttempt *attempt, GxRun *run, const GxPoint *point);
