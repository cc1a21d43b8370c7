/* The supervisor is the parent of a user's program: `gpu-explorer-runner --supervise`. It starts
 * the program in a process group of its own, confines it, and ends it at the timeout. When the
 * runner closes their socket, or dies, it ends the whole group.
 *
 * It sends the runner "remark" messages, and then one "exit" with `status` or `signal`, and
 * `timed_out`, or one "failure" with `message` and `is_refusal`. */
#pragma once

/* The executable, beside the runner, in which a program runs on the emulator. */
#define GX_LOADER_NAME "gpu-explorer-loader"

/* The descriptors below these belong to the program. */
#define GX_SUPERVISOR_CHANNEL_FD 8
#define GX_SUPERVISOR_EXECUTABLE_FD 9

/* `argv` starts with "--supervise". The options follow, then "--" and the program's arguments. The
 * program gets this process's environment and working folder. */
int gx_supervisor_main(char **argv);
