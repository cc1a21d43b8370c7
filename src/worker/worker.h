/* A disposable process that runs points for the runner. */
#pragma once

/* Messages travel on this socket, out of the reach of a kernel's printf. */
#define GX_WORKER_FD 3
/* The socket to the runner's file broker. */
#define GX_BROKER_FD 4

/* `device` is a GPU's id, or GX_CPU_ID for the confined worker that runs the CPU variants and the
 * emulator. */
_Noreturn void gx_worker_main(const char *device);
