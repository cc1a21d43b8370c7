/* Busy loops, as other programs would run them. */
#pragma once

#include <glib.h>

typedef struct TestLoad TestLoad;

/* Starts so many busy loops on each CPU that the calling thread may use. They are threads of this
 * process, so they cannot outlive it. */
TestLoad *test_load_start(int loops_per_cpu);
void test_load_stop(TestLoad *load);
