/* From the options of `run` or `inspect` to a plan, on one machine. */
#pragma once

#include "common/plan/plan.h"
#include "program/cli/cli.h"
#include "program/client/client.h"
#include "program/options/run-options.h"

typedef struct {
    GxClient *client;
    GxMachine *machine;
    GxPlan *plan;
} GxSetup;

/* With the first machine, it reads the job's signature and its files. Anything but GX_EXIT_DONE has
 * been explained. */
GxExit gx_setup_make(GxSetup *setup, const GxRunOptions *options, const GxAddress *address,
                     gboolean is_first);
void gx_setup_clear(GxSetup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxSetup, gx_setup_clear)

/* The plan's refusals, or its other notes. */
void gx_setup_say_notes(const GxSetup *setup, gboolean refusals);
