/* Prints the figures in docs/user/performance.md, from one run. `-p /benchmark/gpu` runs a part. */
#include "helpers.h"

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/benchmark/gpu/memory", measure_gpu_memory);
    g_test_add_func("/benchmark/gpu/matmul", measure_gpu_matmul);
    g_test_add_func("/benchmark/gpu/patterns", measure_gpu_patterns);
    g_test_add_func("/benchmark/measuring", measure_timing_accuracy);
    g_test_add_func("/benchmark/cpu", measure_cpu);
    g_test_add_func("/benchmark/emulator", measure_emulator);
    g_test_add_func("/benchmark/programs/speed", measure_program_speed);
    g_test_add_func("/benchmark/programs/inspection", measure_program_inspection);
    g_test_add_func("/benchmark/programs/many-launches", measure_many_launches);
    test_add_emulator_and_gpu("/benchmark/default-sweeps", measure_default_sweeps);
    g_test_add_func("/benchmark/estimates/changes", measure_estimate_changes);
    g_test_add_func("/benchmark/estimates/sweeps", measure_estimate_sweeps);
    test_add_emulator_and_gpu("/benchmark/worker-memory", measure_worker_memory);
    g_test_add_func("/benchmark/inspect", measure_inspection);
    test_add_emulator_and_gpu("/benchmark/verdict", measure_verdict);
    test_add_emulator_and_gpu("/benchmark/stop", measure_stop);
    return test_run();
}
