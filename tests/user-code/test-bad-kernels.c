/* A user's faulty code gets a plain explanation, does not disturb later runs, and cannot leave the
 * sandbox. */
#include "support/helpers.h"

#include "common/util/error.h"
#include "engine/emulator/kernel-compiler.h"
#include "program/client/requests/compile-request.h"
#include "program/files/cuda-file.h"

#include <signal.h>

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table reads */
typedef struct {
    const char *name;
    const char *statements; /* line 4 of the kernel */
    GxStatus status;
    const char *said[2]; /* in its message or its console: on the emulator, and on a GPU */
    int line;
    gboolean gpu_goes_on; /* the GPU reports nothing, so only the inspection finds the mistake */
} Case;

static const Case cases[] = {
    {"null",
     "*(int *)(size_t)out[i] = 1;",
     GX_STATUS_FAILED,
     {"wrote through a null pointer", "writes the target of a null pointer"},
     4},
    {"overrun", "out[i + 1] = 1;", GX_STATUS_WRONG, {"writes out[256], but the array has only"}, 4},
    {"far-overrun",
     "out[i + (1 << 30)] = 1;",
     GX_STATUS_FAILED,
     {"line 4: The code", "writes out[1073741824]"},
     4},
    {"assert",
     "assert(i != 77);",
     GX_STATUS_FAILED,
     {"“i != 77” failed. It was thread (77, 0, 0)"},
     4},
    {"division",
     "out[i] = n / out[i];",
     GX_STATUS_FAILED,
     {"divided an integer by zero",
      "its result is undefined. On the emulator: bad.cu, line 4: The code divided"},
     4,
     .gpu_goes_on = TRUE},
    /* The result is unused, so no processor would trap. */
    {"remainder",
     "long long rest = n % (long long)out[i]; out[i] = rest * 0;",
     GX_STATUS_FAILED,
     {"divided an integer by zero",
      "its result is undefined. On the emulator: bad.cu, line 4: The code divided"},
     4,
     .gpu_goes_on = TRUE},
    /* On a GPU it would end by itself after a few minutes. */
    {"endless",
     "unsigned x = i; for (long long k = 0; k < 1LL << 34; k++) x = x * x + (x >> 7) + 1; out[i] = "
     "x;",
     GX_STATUS_FAILED,
     {"still running here after the timeout"},
     4},
    {"barrier",
     "if (i < 128) __syncthreads(); out[i] = 1;",
     GX_STATUS_FAILED,
     {"128 of the block’s 256 threads never reach this barrier",
      "which 128 of the block’s 256 threads never reach"},
     4,
     .gpu_goes_on = TRUE},
    {"flood",
     "for (int k = 0; k < 40; k++) printf(\"thread %d says %d\\n\", i, k);",
     GX_STATUS_UNCHECKED,
     {"The rest is left out: the kernel printed more than 64 KiB"}},
    {"semicolon",
     "out[i] = 1",
     GX_STATUS_FAILED,
     {"expected ‘;’ before ‘}’", "expected a \";\""},
     -1},
};

static GxReport *run_statements(const char *device, const char *statements)
{
    g_autofree char *text =
        g_strdup_printf("__global__ void k(int *out, int n)\n{\n"
                        "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    %s\n}\n",
                        statements);
    g_autoptr(GxJob) job = test_job(
        "kernel --device %s --size 256 --timeout 1 --budget 0.01 --arg.out zeros --arg.n size",
        device);
    gx_cuda_file_attach(job, "bad.cu", text);
    g_autoptr(GxCompileRequest) compilation =
        gx_compile_request_start(test_client(), job, FALSE, NULL, NULL);
    gx_compile_request_wait(compilation);
    gx_job_set_signature(job, gx_signature_ref(compilation->signature));
    return test_run_job(job);
}

static void assert_next_run_works(const char *device)
{
    g_autoptr(GxReport) report = run_statements(device, "if (i == 255) printf(\"%d\\n\", n + i);");
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_UNCHECKED);
    g_assert_cmpstr(test_result(report, 0)->console, ==, "511\n");
}

static void test_bad_kernels(gconstpointer kind)
{
    const char *device = test_device(kind);
    gboolean is_gpu = g_str_equal(kind, "gpu");
    for (const Case *each = cases; device && each < cases + G_N_ELEMENTS(cases); each++) {
        g_autoptr(GxReport) report = run_statements(device, each->statements);
        const GxResult *result = test_result(report, 0);
        g_autofree char *all =
            g_strconcat(result->message ? result->message : "", result->console, NULL);
        g_test_message("%s: %s. %s", each->name, gx_status_name(result->status), result->message);
        assert_contains(all, is_gpu && each->said[1] ? each->said[1] : each->said[0]);
        g_assert_cmpint(result->status, ==,
                        is_gpu && each->gpu_goes_on ? GX_STATUS_WRONG : each->status);
        if (each->line >= 0)
            g_assert_cmpint(result->line, ==, each->line);
        assert_next_run_works(device);
    }
}

/* The later blocks wait to fail until the worst moment: when their signal would end the process. */
static void test_second_fault_keeps_the_explanation(void)
{
    test_hide_nvidia();
    g_assert_true(
        g_file_set_contents("late.cu",
                            "extern \"C\" __device__ int sigaction(int, void *, void *);\n"
                            "__global__ void k(int *out) {\n"
                            "    long handler[32] = {1};\n"
                            "    while (blockIdx.x && *handler) ::sigaction(SIGNAL, 0, handler);\n"
                            "    *(int *)(size_t)*out = 1;\n"
                            "}\n",
                            -1, NULL));
    for (int i = 0; i < 5; i++) {
        g_auto(TestOutput) output = test_cli(
            "run late.cu --device emulator --size 65536 --arg out=zeros --define SIGNAL=%d",
            SIGSEGV);
        assert_contains(output.err, "line 5: The code wrote through a null pointer.");
    }
    test_use_mock_gpus(NULL);
}

static void test_assertions_keep_their_lines(void)
{
    g_assert_true(g_file_set_contents("two.cu",
                                      "__global__ void k(int *out) {\n"
                                      "    assert(blockIdx.x > 0);\n"
                                      "    assert(blockIdx.x == 0);\n"
                                      "}\n",
                                      -1, NULL));
    for (int i = 0; i < 10; i++) {
        g_auto(TestOutput) output =
            test_cli("run two.cu --device emulator --size 65536 --arg out=zeros");
        assert_contains(output.err, strstr(output.err, "line 2: ")
                                        ? "line 2: The assertion “blockIdx.x > 0” failed."
                                        : "line 3: The assertion “blockIdx.x == 0” failed.");
    }
}

static void test_what_needs_a_gpu(void)
{
    static const char *const files[][2] = {
        {"__global__ void k(int *out)\n{\n    asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(*out));\n}\n",
         "needs.cu:3: error: the emulator has no inline PTX"},
        {"#include <cub/cub.cuh>\n__global__ void k(int *out)\n{\n"
         "    cub::WarpReduce<int>::TempStorage room;\n}\n",
         "needs.cu:4: error: the emulator has no CUB"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_assert_true(g_file_set_contents("needs.cu", files[i][0], -1, NULL));
        g_auto(TestOutput) output =
            test_cli("run needs.cu --device emulator --size 1 --arg out=zeros");
        g_assert_cmpint(output.status, ==, 1);
        assert_contains(output.err, files[i][1]);
        assert_contains(output.err, "needs.cu:");
    }
}

/* The call is made, and the system refuses it. */
static void test_no_file_is_written(void)
{
    test_hide_nvidia();
    g_assert_true(
        g_file_set_contents("writes.cu",
                            "extern \"C\" __device__ int creat(const char *, int);\n"
                            "__global__ void k(int *out) { out[0] = ::creat(FILE_NAME, 0600); }\n",
                            -1, NULL));
    g_autofree char *path = g_canonicalize_filename("made", NULL);
    g_auto(TestOutput) kernel = test_cli(
                           "run writes.cu --device emulator --size 1 --block 1 --arg out=zeros "
                           "--define 'FILE_NAME=\"%s\"' --print out",
                           path),
                       loop = test_cli(
                           "run formula --variant cpu --type i32 --size 1 --print out --set "
                           "'body=extern int creat(const "
                           "char *, int) __asm__(\"creat\"); out[i] = creat(\"%s\", 0600);'",
                           path);
    test_use_mock_gpus(NULL);
    g_assert_cmpstr(kernel.out, ==, "out = -1\n");
    g_assert_cmpstr(loop.out, ==, "out = -1\n");
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_loops_have_limits(void)
{
    /* The limit on memory grows with the cores. */
    g_setenv("OMP_NUM_THREADS", "2", TRUE);
    g_auto(TestOutput)
        memory =
            test_cli("run formula --variant cpu --type i32 --size 2 --print out --set 'body=void "
                     "*volatile p = malloc(i ? 2UL << 30 : 1000); out[i] = p != 0; free(p);'"),
        time = test_cli("run formula --variant cpu --size 1,2 --timeout 0.3 --set 'body=while "
                        "(a[i] < 9) a[i] *= 0.5f;'");
    g_unsetenv("OMP_NUM_THREADS");
    g_assert_cmpstr(memory.out, ==, "out = 1 0\n");
    g_assert_cmpint(time.status, ==, 1);
    assert_contains(time.err, "timeout");
    assert_contains(time.out, "skipped");
}

static void test_compiling_has_a_limit(void)
{
    g_autoptr(GError) error = NULL;
    GxCompiler *compiler = gx_emulator_compiler_new(NULL);
    GxSource source = {"slow.cu",
                       "constexpr long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }",
                       .is_user_code = TRUE};
    compiler->timeout_s = 0.001;
    g_assert_null(compiler->compile(compiler, &source, NULL, &error));
    assert_contains(error->message, "compiler");
    assert_contains(error->message, "1 ms");
    gx_compiler_free(compiler);
}

/* NVRTC can hang in its handler for SIGTERM. */
static void test_compiler_that_ignores_sigterm(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxCompiler) compiler = gx_compiler_new(g_strdupv((char *[]){"/bin/sh", "-c", NULL}));
    const char *script = "trap '' TERM; sleep 20; : >not-ended";
    compiler->timeout_s = 0.3;
    g_assert_null(
        gx_compiler_run(compiler, (const char *[]){script, NULL}, "", NULL, NULL, &error));
    assert_contains(error->message, "300 ms");
    g_assert_false(g_file_test("not-ended", G_FILE_TEST_EXISTS));
}

static GError *fail_to_compile(const char *script, GCancellable *cancellable)
{
    GError *error = NULL;
    GxCompiler *compiler = gx_compiler_new(g_strdupv((char *[]){"/bin/sh", "-c", NULL}));
    g_autofree char *more_than_a_pipe_holds = g_strnfill(1 << 20, ' ');
    g_assert_null(gx_compiler_run(compiler, (const char *[]){script, NULL}, more_than_a_pipe_holds,
                                  NULL, cancellable, &error));
    gx_compiler_free(compiler);
    return error;
}

static void test_compiler_fails_before_reading(void)
{
    g_autoptr(GError) error = fail_to_compile("echo 'cc1plus is missing' >&2; exit 1", NULL);
    g_assert_error(error, GX_ERROR, GX_ERROR_COMPILE);
    assert_contains(error->message, "cc1plus is missing");
}

static gpointer cancel_once_begun(gpointer cancellable)
{
    while (!g_file_test("begun", G_FILE_TEST_EXISTS))
        g_usleep(1000);
    g_cancellable_cancel(cancellable);
    return NULL;
}

static void test_compiling_is_cancelled(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    GThread *thread = g_thread_new("cancel", cancel_once_begun, cancellable);
    g_autoptr(GError) error = fail_to_compile("(: >begun; sleep 20; : >ended) & wait", cancellable);
    g_thread_join(thread);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_false(g_file_test("ended", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_emulator_and_gpu("/bad-kernels/explained", test_bad_kernels);
    g_test_add_func("/bad-kernels/second-fault", test_second_fault_keeps_the_explanation);
    g_test_add_func("/bad-kernels/two-assertions", test_assertions_keep_their_lines);
    g_test_add_func("/bad-kernels/what-needs-a-gpu", test_what_needs_a_gpu);
    g_test_add_func("/bad-kernels/no-file-is-written", test_no_file_is_written);
    g_test_add_func("/bad-kernels/loops-have-limits", test_loops_have_limits);
    g_test_add_func("/bad-kernels/compiling-has-a-limit", test_compiling_has_a_limit);
    g_test_add_func("/bad-kernels/compiler-ignores-sigterm", test_compiler_that_ignores_sigterm);
    g_test_add_func("/bad-kernels/compiler-fails-before-reading",
                    test_compiler_fails_before_reading);
    g_test_add_func("/bad-kernels/compiling-is-cancelled", test_compiling_is_cancelled);
    return test_run();
}
