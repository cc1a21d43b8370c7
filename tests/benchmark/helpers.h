/* Helpers for the benchmarks: checked runs, and the rows of the report. */
#pragma once

#include "support/helpers.h"
#include "worker/measure/sampling.h"

#define BUDGET_MS 2000

/* Runs a job. Every result must have passed its check, or have been skipped. */
GxReport *run_checked(const char *format, ...) G_GNUC_PRINTF(1, 2);

void print_row(const char *what, const char *figure);

/* Prints a ratio that must be at least `must`, and should reach `aim`. Both are 0 if there is no
 * target. */
void print_ratio(const char *what, double ours, double theirs, const char *unit, double must,
                 double aim);

/* Prints a figure and whether it is at most `most`. */
void print_limit(const char *what, double figure, double most, GxText (*format)(double));
GxText format_times(double ratio);

void measure_gpu_memory(void);
void measure_gpu_matmul(void);
void measure_gpu_patterns(void);
void measure_timing_accuracy(void);
void measure_cpu(void);
void measure_emulator(void);
void measure_program_speed(void);
void measure_program_inspection(void);
void measure_many_launches(void);
void measure_default_sweeps(gconstpointer kind);
void measure_estimate_changes(void);
void measure_estimate_sweeps(void);
void measure_worker_memory(gconstpointer kind);
void measure_inspection(void);
void measure_verdict(gconstpointer kind);
void measure_stop(gconstpointer kind);
