#include "cudart/streams/saved-work.h"

#include <string.h>

GxSavedWork *gx_saved_work_new(const GxCall *call, const GxWork *work)
{
    GxSavedWork *saved = g_rc_box_alloc(sizeof *saved + GX_WORK_ALIGNMENT + work->size);
    *saved = (GxSavedWork){.work = *work, .name = call->name, .site = call->site};
    char *data = (char *)(saved + 1);
    saved->work.data = data + -(guintptr)data % GX_WORK_ALIGNMENT;
    if (work->size)
        memcpy(saved->work.data, work->data, work->size);
    return saved;
}

GxSavedWork *gx_saved_work_ref(GxSavedWork *saved)
{
    return g_rc_box_acquire(saved);
}

void gx_saved_work_unref(GxSavedWork *saved)
{
    g_rc_box_release(saved);
}
