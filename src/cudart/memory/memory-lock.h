/* The lock of everything in this folder. It is not the lock of the runtime's calls, because the
 * handler of a fault takes it, on any thread, while a launch holds that one. So nobody may hold it
 * while another thread runs a kernel or a copy for them. It is recursive. */
#pragma once

#include <glib.h>

extern GRecMutex gx_memory_mutex;

/* Holds the lock until the end of the block. */
#define GX_LOCK_MEMORY()                                                                           \
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) memory_locker =                                       \
        g_rec_mutex_locker_new(&gx_memory_mutex)
