/* Loads the CPU with busy loops, as other programs would. */
#pragma once

#include <glib.h>

typedef struct TestLoad TestLoad;

/* Starts this many busy loops on each CPU that the calling thread may use. The loops are threads of
 * this process, so they cannot outlive it. test_load_stop() frees the result. */
TestLoad *test_load_start(int loops_per_cpu);
void test_load_stop(TestLoad *load);
