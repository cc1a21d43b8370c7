/* The call log: a file in memory, which the loader writes and the runner reads, so that a crash or
 * Stop loses nothing. It is private to those two. The program can overwrite it, so the runner
 * trusts nothing in it. */
#pragma once

#include <glib.h>

/* The loader's descriptors for the log, and for the socket over which it passes to the runner a
 * new socket for each snapshot. */
#define GX_LOADER_LOG_FD 4
#define GX_LOADER_SNAPSHOTS_FD 5

#define GX_LOG_CAPACITY 32768
#define GX_LOG_TEXT_BYTES (1 << 20)
#define GX_SMALL_UPLOAD_BYTES 65536

typedef enum {
    GX_WORK_KERNEL,
    GX_WORK_UPLOAD,
    GX_WORK_DOWNLOAD,
    GX_WORK_DEVICE_COPY,
    GX_WORK_PEER_COPY,
    GX_WORK_HOST_COPY, /* from the host's memory to the host's memory */
    GX_WORK_SET,
    GX_WORK_HOST_FUNCTION,
    GX_WORK_LIBRARY,
    GX_WORK_MIGRATION_TO_DEVICE, /* of managed memory */
    GX_WORK_MIGRATION_TO_HOST,
    GX_N_WORK_KINDS,
} GxLoggedWorkKind;

typedef enum {
    GX_WORK_IS_PAGEABLE = 1,    /* a copy whose end on the host is not pinned */
    GX_WORK_IS_SYNCHRONOUS = 2, /* the call is not an asynchronous one */
    GX_WORK_IS_PREFETCH = 4,    /* a migration that was asked for, and needs no page faults */
    GX_WORK_IS_DOUBLE = 8,      /* a library's arithmetic is in double precision */
    GX_CALL_ALLOCATES = 16,     /* for a call: it gets memory from the driver, or gives it back */
    GX_WORK_IS_UNFINISHED = 32, /* a kernel that is still running; the log sets it */
} GxWorkFlag;

/* How a launch with a snapshot differs from those before it, the most important first. */
typedef enum {
    GX_SNAPSHOT_NEW_KERNEL,
    GX_SNAPSHOT_NEW_CONFIGURATION,
    GX_SNAPSHOT_NEW_ARGUMENTS,
    GX_SNAPSHOT_NEW_DATA, /* its arguments are not new, but its arrays may hold other data */
    GX_SNAPSHOT_REPEAT,   /* it is kept only to be asked about */
    GX_N_SNAPSHOT_REASONS,
} GxSnapshotReason;

typedef enum {
    GX_RECORD_CALL, /* `name`, `file` and `line` */
    GX_RECORD_RETURN,
    GX_RECORD_WORK,
    GX_RECORD_EVENT,          /* `id` is recorded in the stream */
    GX_RECORD_STREAM_WAITS,   /* for the event `id` */
    GX_RECORD_WAIT_FOR_EVENT, /* the host waits, in these three */
    GX_RECORD_WAIT_FOR_STREAM,
    GX_RECORD_WAIT_FOR_DEVICE,
} GxRecordKind;

/* A stream of one device. Stream 0 is the device's legacy default stream. */
typedef struct {
    guint32 id;
    guint16 device;
    guint16 is_non_blocking; /* it and the default stream do not wait for each other */
} GxLoggedStream;

typedef struct {
    guint8 kind;        /* GxRecordKind */
    guint8 work;        /* GxLoggedWorkKind */
    guint8 flags;       /* GxWorkFlag */
    guint32 name, file; /* offsets in the log's `text`, or 0 */
    guint32 line;
    /* An event. For a kernel, the number of the sample that stands for it, or 0. A sample is a
     * launch that the loader has told the runner about, mostly with a snapshot. */
    guint32 id;
    GxLoggedStream stream;
    /* The real time that the host's own code has taken so far. */
    double host_ms;
    /* What a copy or a library moves. For a kernel, the size of the arrays in its arguments. */
    double bytes;
    /* A library's operations; a host function's milliseconds; or the most cycles that one of a
     * kernel's threads waited on the clock. */
    double amount;
    guint32 grid[3];
    guint16 block[3];
} GxLogRecord;

/* Returns whether the call that issues this work returns only when it has ended. The driver takes a
 * small upload from pageable memory at once, and no copy within a GPU makes the host wait. */
static inline gboolean gx_log_record_blocks_host(const GxLogRecord *record)
{
    gboolean is_pageable = (record->flags & GX_WORK_IS_PAGEABLE) != 0,
             is_synchronous = (record->flags & GX_WORK_IS_SYNCHRONOUS) != 0;
    switch (record->work) {
    case GX_WORK_UPLOAD:
        return is_synchronous || (is_pageable && record->bytes > GX_SMALL_UPLOAD_BYTES);
    case GX_WORK_DOWNLOAD:
        return is_synchronous || is_pageable;
    case GX_WORK_HOST_COPY:
        return TRUE;
    case GX_WORK_MIGRATION_TO_HOST:
        return !(record->flags & GX_WORK_IS_PREFETCH);
    case GX_WORK_LIBRARY:
        return is_synchronous;
    default:
        return FALSE;
    }
}

typedef struct {
    /* How many records have been written. The loader has the runner read them all before it writes
     * over the oldest. */
    gint64 written;
    /* For showing progress. `running` is the offset of the latest kernel's name, or 0. */
    gint64 launches, running, is_running, blocks, blocks_done;
    double end_ms; /* `host_ms` at the program's end, or 0 if it did not end normally */
    GxLogRecord records[GX_LOG_CAPACITY];
    char text[GX_LOG_TEXT_BYTES];
} GxCallLog;
