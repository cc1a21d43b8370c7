/* Explains a crash of user code on the CPU. Before the signal ends the worker, its handler tells
 * the runner what the code did, and on which line. */
#pragma once

#include "common/protocol/channel.h"
#include "engine/host/dwarf-debug-info.h"
#include "worker/execute/arrays.h"

/* Installs the signal handlers. Call it once, in a worker that runs code on the CPU. */
void gx_crash_handler_install(GxChannel *channel);

/* Call this before user code runs on these arrays, and with NULL once it has ended. Only a crash
 * between the two calls is explained. */
void gx_crash_handler_watch(const GxArrays *arrays);

/* The same for code that runs on other memory. After a crash, `func` is called from the signal
 * handler, and must itself tell the runner. */
typedef void (*GxCrashFunc)(const char *explanation, const GxSourceLine *place, gpointer data);
void gx_crash_handler_watch_with(GxCrashFunc func, gpointer data);
