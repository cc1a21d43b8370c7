/* Runs the threads of one block, and logs for each the sites that it passes and the addresses that
 * it uses. */
#pragma once

#include "engine/backend/backend.h"
#include "engine/counter/code/counted-code.h"
#include "engine/emulator/abi.h"
#include "engine/host/module-loader.h"
#include "engine/tracer/memory/memory-map.h"

typedef struct {
    const char *entry;
    GxRunThread run;
    GxThreadStorage storage;
    GxCountedModule *hooks;
    GxCountedCode *code;
    GxModuleLayout layout;
    GxMemoryMap *memory;
    gboolean can_wait; /* its threads may wait for each other */
} GxCountedKernel;

/* An event has a site's rank in its top 16 bits. For a basic block, the low 32 are a float: how
 * many executions this one stands for. For an access, the low 48 are a location: 8 bits for the
 * array's index or one of these spaces, and 40 for the offset. */
typedef enum {
    GX_SPACE_LOCAL = 253,
    GX_SPACE_CONSTANT,
    GX_SPACE_SHARED,
} GxSpace;

#define GX_LOCATION_BITS 48
#define GX_OFFSET_BITS 40

static inline int gx_event_rank(guint64 event)
{
    return (int)(event >> GX_LOCATION_BITS);
}

static inline gint64 gx_event_location(guint64 event)
{
    return (gint64)(event & ((G_GUINT64_CONSTANT(1) << GX_LOCATION_BITS) - 1));
}

static inline float gx_event_weight(guint64 event)
{
    return (union {
               guint32 bits;
               float weight;
           }){.bits = (guint32)event}
        .weight;
}

static inline int gx_location_space(gint64 location)
{
    return (int)(location >> GX_OFFSET_BITS);
}

/* It follows each thread's last event. */
#define GX_END_EVENT G_MAXUINT64

typedef struct GxThreadLogs GxThreadLogs;

/* The kernel and the launch must outlive the logs. Only one GxThreadLogs may exist at a time. */
GxThreadLogs *gx_thread_logs_new(const GxCountedKernel *kernel, const GxLaunch *launch);
void gx_thread_logs_free(GxThreadLogs *logs);

/* Runs all the threads of the block at `position`, or only thread number `only` unless that is -1.
 * Fails if they do not end within a limit of events, or if one leaves its array. */
gboolean gx_thread_logs_run(GxThreadLogs *logs, const GxShape *position, int only, GError **error);

/* Lets whole blocks cut this loop short although its data may end it, since a survey will correct
 * their counts. */
void gx_thread_logs_note_surveyed(GxThreadLogs *logs, int loop);

/* Returns the events of a thread in the last run. A thread that ran alone is number 0. */
const guint64 *gx_thread_logs_events(const GxThreadLogs *logs, guint thread);

/* Returns the work of all the runs so far: their events, and the pages that they had filled. */
gint64 gx_thread_logs_effort(const GxThreadLogs *logs);
