/* The virtual clock of an emulated program: from the records of its call log, it works out when
 * each call and each piece of work would start and end on a card. It is a pure function of those
 * records, of the card, and of the kernels' times.
 *
 * The host's own code takes its real time, and a call its modelled cost. Work starts once it has
 * been issued, its stream and the events that it waits for allow it, and its engine has room. */
#pragma once

#include "common/device/device.h"
#include "common/exec/call-log-format.h"
#include "common/exec/exec-event.h"

typedef struct {
    /* Returns the time of a kernel's blocks, without the cost of launching it. `is_warm` says that
     * another kernel was the GPU's last work. */
    double (*time_kernel)(const GxLogRecord *record, gboolean is_warm, gpointer data);
    /* Gets each event, whose `name` and `file` are still those of the records. `record` is that
     * of its work, which may have no name; or NULL for a call. */
    void (*add_event)(GxExecEvent *event, const GxLogRecord *record, gpointer data);
    gpointer data;
} GxClockCallbacks;

typedef struct GxProgramClock GxProgramClock;

/* The device must outlive the clock. */
GxProgramClock *gx_program_clock_new(const GxDevice *device, const GxClockCallbacks *callbacks);
void gx_program_clock_free(GxProgramClock *clock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxProgramClock, gx_program_clock_free)

/* Takes the next record. One that makes no sense is ignored. */
void gx_program_clock_add(GxProgramClock *clock, const GxLogRecord *record);

/* Returns the time that the host has spent in calls so far. The virtual time is that plus the real
 * time of its own code. */
double gx_program_clock_calls_ms(const GxProgramClock *clock);

/* Returns when the GPU reaches a recorded event, or 0 if there is no such event. */
double gx_program_clock_event_ms(const GxProgramClock *clock, guint32 event);

/* Ends a call that never returned. Returns when both the program and all its work have ended.
 * `host_ms` is the real time of the host's code at its end, or 0 if that is not known. */
double gx_program_clock_finish(GxProgramClock *clock, double host_ms);
