/* A piece of work, and a copy of one that is kept to be run later. */
#pragma once

#include "cudart/streams/stream.h"

/* What is known of one run of a piece of work. */
typedef struct {
    GxCall *call;     /* the call that makes it run, which may be cudaGraphLaunch() */
    const char *name; /* the name and the line of the call that submitted it */
    GxCallSite site;
    GxStream *stream;
    GxWorkId id;
    gboolean in_graph;
    gboolean is_from_kernel; /* a kernel submitted it, and it counts as a part of that kernel */
    gboolean is_awaited;     /* and that kernel, or one before it, is running and waits for it */
} GxWorkRun;

typedef struct {
    enum cudaGraphNodeType kind; /* the node that it becomes in a graph */
    /* Does the work, and logs it. Returns cudaSuccess, or the sticky error of a fault. */
    cudaError_t (*run)(const GxWorkRun *run, void *data);
    /* A graph keeps a copy of these bytes, and runs it any number of times. So they must hold all
     * that the work needs, and point to nothing that is temporary. */
    void *data;
    size_t size;
} GxWork;

/* The alignment of a saved work's data. */
#define GX_WORK_ALIGNMENT 128

typedef struct {
    GxWork work;
    const char *name; /* the name and the line of the call that submitted it */
    GxCallSite site;
} GxSavedWork;

/* Copies the work and its data. The result is reference-counted, and never changes. */
GxSavedWork *gx_saved_work_new(const GxCall *call, const GxWork *work);
GxSavedWork *gx_saved_work_ref(GxSavedWork *saved);
void gx_saved_work_unref(GxSavedWork *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxSavedWork, gx_saved_work_unref)
