/* Finds the time in a stretch of host code that is not the program's own: its main thread had no
 * core, as when our compilers and tracers take them; or it waited for standard input or output.
 * Stretches of less than a millisecond are not examined. The caller serialises the calls. */
#pragma once

typedef struct {
    double no_core_ms, console_ms;
} GxHostDelays;

void gx_host_delays_start(void);

/* Bracket a stretch. `now_ms` is the real time. Both are safe in a signal handler. */
void gx_host_delays_begin(double now_ms);
GxHostDelays gx_host_delays_end(double now_ms, double stretch_ms);

/* Another thread calls this again and again, with the time between its calls. */
void gx_host_delays_watch(int period_ms);
