/* An event is one call, copy or kernel on a program's timeline. A long run has hundreds of
 * thousands, so an event holds no pointers, and travels as raw bytes. */
#pragma once

#include <glib.h>

typedef enum {
    GX_EVENT_CALL,   /* the host is in a function of the runtime or of a library */
    GX_EVENT_COPY,   /* a copy or a cudaMemset, on a stream */
    GX_EVENT_KERNEL, /* a kernel, on a stream */
    GX_N_EVENT_KINDS,
} GxExecEventKind;

typedef enum {
    GX_COPY_NONE, /* the event is no copy */
    GX_COPY_HOST_TO_DEVICE,
    GX_COPY_DEVICE_TO_HOST,
    GX_COPY_DEVICE_TO_DEVICE,
    GX_COPY_HOST_TO_HOST,
    GX_COPY_PEER, /* from one GPU to another */
    GX_COPY_SET,  /* cudaMemset */
    GX_N_COPY_DIRECTIONS,
} GxCopyDirection;

typedef struct {
    double start_ms, end_ms; /* from the start of the program */
    guint64 bytes;           /* of a copy */
    guint32 name, file;      /* indices of the report's strings; 0 for none */
    guint32 line;            /* of the call, also for the work that it issued; 0 if not known */
    guint32 call;   /* the call's number, from 1; work has that of the call that issued it */
    guint32 launch; /* a kernel's number, from 1, in the order of the launches */
    guint32 stream; /* 0 is the default stream */
    guint32 grid[3];
    guint16 block[3];
    guint8 kind;      /* a GxExecEventKind */
    guint8 direction; /* a GxCopyDirection */
    guint8 device;    /* the GPU's number, as for cudaSetDevice() */
    guint8 estimated; /* the times come from the model, and were not measured */
    guint8
        unfinished; /* a kernel that was still running when the program ended; it has no length */
    guint8 unused;
} GxExecEvent;

G_STATIC_ASSERT(sizeof(GxExecEvent) == 72);
