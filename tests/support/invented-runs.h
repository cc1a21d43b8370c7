/* Reports of whole programs with invented events, for the tests of the timeline. */
#pragma once

#include "common/exec/exec-report.h"

/* Returns a report of prog.cu on the emulator, with no events. */
GxExecReport *test_run_new(void);

/* Appends a call of 5 µs on this line of prog.cu, and returns its index. */
guint test_run_add_call(GxExecReport *report, const char *name, guint line, double start_ms);

/* Appends the work that the last call issued, and returns its index. Of `work`, only the times, the
 * direction, the stream and the device count. Without a direction it is a kernel, called "add". */
guint test_run_add_work(GxExecReport *report, GxExecEvent work);

/* Returns a run in which each stream in turn uploads for 100 µs, computes for 20 µs and downloads
 * for 60 µs, `rounds` times over. The streams are dealt out among the GPUs. Host code takes 50 ms
 * before that, and again after. */
GxExecReport *test_run_of_streams(guint gpus, guint streams, guint rounds);
