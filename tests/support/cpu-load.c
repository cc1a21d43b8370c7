#include "support/cpu-load.h"

#include <sched.h>

struct TestLoad {
    GPtrArray *threads;
    int is_stopped;
};

static gpointer spin(gpointer data)
{
    TestLoad *load = data;
    while (!g_atomic_int_get(&load->is_stopped))
        continue;
    return NULL;
}

TestLoad *test_load_start(int loops_per_cpu)
{
    cpu_set_t allowed;
    g_assert_cmpint(sched_getaffinity(0, sizeof allowed, &allowed), ==, 0);
    TestLoad *load = g_new0(TestLoad, 1);
    load->threads = g_ptr_array_new();
    for (int i = 0; i < loops_per_cpu * CPU_COUNT(&allowed); i++)
        g_ptr_array_add(load->threads, g_thread_new("busy-loop", spin, load));
    return load;
}

void test_load_stop(TestLoad *load)
{
    g_atomic_int_set(&load->is_stopped, TRUE);
    for (guint i = 0; i < load->threads->len; i++)
        g_thread_join(load->threads->pdata[i]);
    g_ptr_array_unref(load->threads);
    g_free(load);
}
