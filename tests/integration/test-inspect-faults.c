/* What Inspect must find, beside correct kernels that look alike and must pass. */
#include "support/helpers.h"

#include "program/client/requests/inspect-request.h"
#include "program/files/cuda-file.h"

typedef struct {
    const char *statements; /* on one line */
    const char *kind;       /* the kind of its only finding, or NULL */
    const char *said;       /* text in that finding or else in a remark; NULL if there is neither */
} Case;

static GxInspection *inspect(const char *text, const char *options)
{
    g_autoptr(GxJob) job = test_job("%s", options);
    if (text)
        gx_cuda_file_attach(job, "own.cu", text);
    g_autoptr(GxInspectRequest) inquiry =
        gx_inspect_request_start(test_client(), job, 0, &(GxTraceOptions){0}, NULL, NULL);
    test_wait_for_inspection(inquiry);
    g_assert_cmpstr(inquiry->message, ==, NULL);
    g_assert_cmpstr(inquiry->inspection->stopped, ==, NULL);
    return gx_inspection_ref(inquiry->inspection);
}

static const GxFinding *finding_at(const GxInspection *inspection, guint index)
{
    g_assert_cmpuint(index, <, inspection->findings->len);
    return &g_array_index(inspection->findings, GxFinding, index);
}

/* A line of 0 is for a finding that may be anywhere. */
static void assert_outcome(const GxInspection *inspection, const Case *expected, gint64 line)
{
    GX_FOR_ALL (GxFinding, finding, inspection->findings)
        if (g_strcmp0(finding->kind, expected->kind) != 0 || inspection->findings->len > 1)
            g_error("%s\nhas %s", expected->statements, gx_finding_describe(finding));
    if (expected->kind && inspection->findings->len == 0)
        g_error("%s\nhas no finding", expected->statements);
    const char *said = expected->kind                 ? finding_at(inspection, 0)->message
                       : inspection->remarks->len > 0 ? inspection->remarks->pdata[0]
                                                      : NULL;
    if (expected->said)
        assert_contains(said, expected->said);
    else
        g_assert_cmpstr(said, ==, NULL);
    if (line > 0 && expected->kind)
        g_assert_cmpint(finding_at(inspection, 0)->line, ==, line);
    else if (line > 0 && said)
        assert_contains(said, gx_text("line %d ", (int)line).text);
}

/* The cases are branches of one kernel, which is compiled once. `helpers` is one line, and a
 * case that begins with a space has its finding there. */
static void check_cases(const char *helpers, const Case *cases, gsize count, const char *launch)
{
    g_autoptr(GString) text = g_string_new(helpers);
    g_string_append(text,
                    "\n__global__ void k(float *out, int n, int which) { int t = threadIdx.x, "
                    "i = blockDim.x * blockIdx.x + t;\n");
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(text, "if (which == %zu) { %s }\n", i, cases[i].statements);
    g_string_append(text, "}\n");
    for (gsize i = 0; i < count; i++) {
        g_autoptr(GxInspection) inspection =
            inspect(text->str, gx_text("kernel %s --arg.which %zu", launch, i).text);
        assert_outcome(inspection, &cases[i], *cases[i].statements == ' ' ? 1 : (gint64)i + 3);
    }
}

#define SMALL_LAUNCH "--grid 2 --block 64 --arg.out ones[128] --arg.n 6"
#define BOUNDS "out-of-bounds"

static void test_overruns(void)
{
    static const Case cases[] = {
        {"float v[6]; for (int j = 0; j <= n; j++) v[j] = j; out[i] = v[t % 6];", BOUNDS,
         "writes v[6], but the array has only 6 elements"},
        {"int v[6] = {}; out[i] = v[t - n];", BOUNDS, "reads v[-6], before the start"},
        {"int v[6] = {}; v[n * 10000000] = 1; out[i] = v[0];", BOUNDS, "writes v[60000000]"},
        {"float a[6] = {}, b[6] = {}; b[n - 1] = a[n]; out[i] = b[5];", BOUNDS, "reads a[6]"},
        {"float m[3][6] = {}; m[1][n] = 1; out[i] = m[2][0];", BOUNDS,
         "writes m[1][6], but that index must be from 0 to 5"},
        {"float v[6] = {}; v[n] = t % 2 ? total(mask, 3) : out[i]; out[i] = v[0];", BOUNDS,
         "writes v[6]"},
        {"float m[3][2] = {}; out[i] = m[n][n];", BOUNDS, "reads m["},
        {"float m[6][2] = {}; out[i] = m[n][1];", BOUNDS, "reads m[6][1]"},
        {"struct { float w[6]; int id; } s = {}; s.w[n] = 1; out[i] = s.id;", BOUNDS,
         "element 6 of an array in “s”"},
        {"const int steps[5] = {1, 2, 3, 4, t}; out[i] = steps[n];", BOUNDS, "reads steps[6]"},
        {"out[i] = mask[n];", BOUNDS, "reads mask[6]"},
        {"out[i] = fixed[2][n];", BOUNDS, "[6], but that index must be from 0 to 3"},
        {"if (i == 0) tally[n + 5000] = 1;", BOUNDS, "writes tally[5006]"},
        {"atomicAdd(&tally[n], 1);", BOUNDS, "atomic update of tally[6]"},
        {" out[i] = total(mask, n + 1);", BOUNDS, "reads mask[6]"},
        {" float v[6]; count_up(v, n + 1); out[i] = v[0];", BOUNDS, "writes v[6]"},
        {" float a[8] = {}, b[8] = {}; count_up(a, n + 3); count_up(b, n + 3); out[i] = a[0] + "
         "b[0];",
         BOUNDS, "[8], but the array has only 8"},

        {"float v[6]; count_up(v, n); out[i] = total(v, n) + total(mask, n) + fixed[2][n - 3];"},
        {"float v[6] = {}; for (float *p = v; p != &v[n]; p++) *p = 1; out[i] = v[5];"},
        {"float m[2][3]; count_up(&m[0][0], n); out[i] = m[1][2];"},
        {"float a[8], b[8], *p = a, *q = b; for (int r = 0; r < 4; r++) { for (int j = 0; j < 8; "
         "j++) p[j] = r; float *s = p; p = q; q = s; } out[i] = a[7] + b[0];"},
        {"float a[8], b[8], best = 0; count_up(a, 8); count_up(b, 8); for (int j = 0; j < 16; j++) "
         "{ b[j % 8] += j % 3 - 1; best = larger(best, larger(a[j % 8], b[j % 8])); out[i] = "
         "larger(3.0f, a[j % 8]) + best; }"},
        {"__shared__ float s[16][4]; float u[4] = {}, v[4] = {}; const float w[4] = {1, 2, 3, 4}; "
         "s[0][t] = w[t % 4] + u[t % 4] + v[t % 4]; out[i] = "
         "s[0][t];"},
    };
    check_cases(
        "__constant__ float mask[6]; __device__ int tally[6]; "
        "__device__ const float fixed[3][4] = {{1}}; "
        "__device__ void count_up(float *p, int n) { for (int j = 0; j < n; j++) p[j] = j; } "
        "__device__ float total(const float *p, int n) { float s = 0; while (n--) s += *p++; "
        "return s; } template <class T> __device__ const T &larger(const T &a, const T &b) "
        "{ return a < b ? b : a; }",
        cases, G_N_ELEMENTS(cases), SMALL_LAUNCH " --arg.mask ones");
}

/* A finding must name the right shared array. Constant memory makes the emulator declare `extern`
 * arrays of its own, and the static arrays here have similar names and sizes. */
static void test_names_of_shared_arrays(void)
{
    static const Case cases[] = {
        {"extern __shared__ float buffer[]; buffer[t] = mask[0];", BOUNDS, "writes buffer[16]"},
        {"__shared__ float s[8][4]; if (i == 0) s[n + 2][0] = 1;", BOUNDS, "writes s[8][0]"},
        {"__shared__ float s[3]; if (i == 0) s[n - 3] = 1;", BOUNDS, "writes s[3]"},
        {"__shared__ float s[32]; if (t < 32) s[t] = sums[t] = a1s[t] = 1;"},
        {"if (i == 0) sums[n + 26] = 1;", BOUNDS, "writes sums[32]"},
    };
    check_cases("__constant__ float mask[6]; __shared__ float sums[32], a1s[32];", cases,
                G_N_ELEMENTS(cases), SMALL_LAUNCH " --arg.mask ones --shared 64");
}

static void test_undefined_values(void)
{
    static const Case cases[] = {
        {"if (t < 8) { float v = 1; for (int d = 16; d; d /= 2) v += __shfl_down_sync(0xff, v, d); "
         "if (t == 0) out[i] = v; }",
         "undefined-shuffle", "not in its mask"},
        {"if (i < 100) { unsigned v = min(9u, __shfl_xor_sync(~0u, 5u, 16)); out[i] = v; }",
         "undefined-shuffle", "what block 1 stores"},
        {"__shared__ int s; if (t == 0) s = __shfl_sync(1, t, 3); __syncthreads(); if (t == 40) "
         "atomicAdd(out, s > 0);",
         "undefined-shuffle", "undefined"},
        {"if (t < n) { float v = 1; for (int d = 4; d; d /= 2) { float other = "
         "__shfl_down_sync(0x3f, v, d); if (t + d < n) v += other; } out[i] = v; }",
         NULL, "harmless only if they are discarded"},
        {"if (t < 8) { float v = 1; for (int d = 4; d; d /= 2) v += __shfl_down_sync(0xff, v, d); "
         "if "
         "(t == 0) atomicAdd(out, v); }",
         NULL, "harmless only if they are discarded"},
        {"float v = 1; for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d); out[i] = v;"},

        {"float sum; for (int j = 0; j < n; j++) sum += j; out[i] = sum;", "uninitialized",
         "“sum” is read before it is given a value"},
        {"int least; for (int j = 0; j < n; j++) least = min(least, j); out[i] = least;",
         "uninitialized", "“least”"},
        {"int fine = 1, bins[6]; for (int j = 1; j < n; j++) bins[j] = 0; out[i] = bins[t % n] + "
         "fine;",
         "uninitialized", "“bins”"},
        {"float v; if (t % 32 == 0) v = 2; out[i] = __shfl_sync(~0u, v, 0);"},
        {"float4 v; v.x = v.y = v.z = 1; if (i < 32) ((float4 *)out)[i] = v;"},
        {"out[i] = clock64() % 100000;"},
        {"long long start = clock64(); printf(\"%d\\n\", t); if (i == 0) out[0] = clock64() - "
         "start;"},
        {"float v[50000]; v[n * 8000] = t; __syncthreads(); out[i] = v[48000];"},
        {"__shared__ int s; atomicExch(&s, 0); __syncthreads(); out[i] = s;"},
        {"__shared__ int s; out[i] = atomicExch(&s, t);", "uninitialized", "atomic update of s"},
        {"__shared__ int lock; if (t == 0) while (atomicExch(&lock, 1)); out[i] = 1;",
         "uninitialized", "atomic update of lock"},
        /* Running a block again must not leave a trace in memory. */
        {"if (t == 0) out[atomicAdd(&ticket, 1) * 127] = 1;"},
    };
    check_cases("__device__ int ticket;", cases, G_N_ELEMENTS(cases), SMALL_LAUNCH);
}

static void test_volatile_warps(void)
{
    static const Case cases[] = {
        {"s[t] = 1; __syncthreads(); if (t < 32) for (int d = 32; d; d /= 2) s[t] += s[t + d];",
         NULL, "rely on running in lockstep"},
        {"s[t] = 1; __syncthreads(); if (t < 32) s[0] += 1;", "race", "or use an atomic function"},
        {"s[t] = 1; out[i] = s[63 - t];", "race", "no __syncthreads() between"},
    };
    check_cases("__shared__ volatile float s[64];", cases, G_N_ELEMENTS(cases), SMALL_LAUNCH);
}

static void test_causes_come_first(void)
{
    const char *text = "__global__ void k(float *out, int n, int which) {\n"
                       "    __shared__ volatile float s[128];\n"
                       "    int t = threadIdx.x;\n"
                       "    s[t] = t;\n"
                       "    if (which == 1 && t >= 64)\n"
                       "        __syncthreads();\n"
                       "    if (t < 32) {\n"
                       "        s[t] += s[t + 64];\n"
                       "        s[t] += s[t + 32];\n"
                       "        s[t] += s[t + 16];\n"
                       "        s[t] += s[t + 8];\n"
                       "    }\n"
                       "}\n";
    const char *launch = "kernel --grid 1 --block 128 --arg.out ones[1] --arg.n 1 --arg.which";
    g_autoptr(GxInspection) missing = inspect(text, gx_text("%s 0", launch).text),
                            divergent = inspect(text, gx_text("%s 1", launch).text);
    assert_outcome(missing, &(Case){text, "race", "no __syncthreads() between"}, 4);
    g_assert_cmpuint(missing->remarks->len, ==, 1);
    assert_contains(missing->remarks->pdata[0], "From line 10 on");
    g_assert_cmpuint(divergent->findings->len, ==, 2);
    g_assert_cmpstr(finding_at(divergent, 0)->kind, ==, "divergent-barrier");
    g_assert_cmpstr(finding_at(divergent, 1)->kind, ==, "race");
}

/* Each block stores to its own element, and reads that of a neighbour along one axis. */
static void test_neighbouring_blocks(void)
{
    const char *text = "__global__ void k(float *cells, int step) {\n"
                       "    int b = blockIdx.x + 200 * (blockIdx.y + 200 * blockIdx.z);\n"
                       "    float sum = 0;\n"
                       "    for (int r = 0; r < 200; r++) sum += r;\n"
                       "    if (threadIdx.x == 0) cells[b] = cells[b + step] + sum;\n"
                       "}\n";
    for (int step = 1; step <= 40000; step *= 200) {
        g_autoptr(GxInspection) inspection =
            inspect(text, gx_text("kernel --grid 200x200x200 --block 256 --arg.cells ones[8040000] "
                                  "--arg.step %d",
                                  step)
                              .text);
        g_assert_true(inspection->sampled);
        assert_outcome(inspection, &(Case){text, "race", "Blocks run in any order"}, 5);
    }
}

#define SUM(body)                                                                                  \
    "__global__ void sum(const float *a, const float *b, float *out, int n) {\n"                   \
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    " body "\n}\n"

static void test_variants(void)
{
    const char *unguarded = SUM("float x = a[i]; if (i < n) out[i] = x + b[i];"),
               *in_place = SUM("if (i < n) out[i] = const_cast<float *>(b)[i] += a[i];");
    g_autoptr(GxInspection) by_default = inspect(unguarded, "vector-add --variant own.cu"),
                            changed = inspect(in_place, "vector-add --variant own.cu --size 700");
    assert_outcome(by_default, &(Case){unguarded, BOUNDS, "reads a["}, 3);
    assert_outcome(changed, &(Case){in_place, "input-changed", "writes b[0], but “b” is an input"},
                   3);
}

/* Its arrays would take 2 GiB. Each element that is traced must hold what it would in a run. */
static void test_large_arrays(void)
{
    const char *text = "__global__ void k(const int *in, int *out, int n) {\n"
                       "    int i = blockIdx.x * 1024 + threadIdx.x;\n"
                       "    for (int r = 0; r < 50; r++) assert(i >= n || in[i] == i);\n"
                       "    if (i <= n) out[i] = 1;\n"
                       "}\n";
    g_autoptr(GxInspection) inspection =
        inspect(text, "kernel --size 268435455 --block 1024 --arg.in iota --arg.out empty "
                      "--arg.n size");
    assert_outcome(inspection, &(Case){text, BOUNDS, "writes out[268435455]"}, 4);
}

/* The second launch would divide by the sums of the blocks that the first did not trace. */
static void test_missing_results(void)
{
    const char *text = "__global__ void sum(const int *a, int *out, int n) {\n"
                       "    int first = blockIdx.x * blockDim.x, total = 0;\n"
                       "    for (int i = first; i < min(n, first + 256); i++)\n"
                       "        total += a[i] * a[i] / a[i];\n"
                       "    if (threadIdx.x == 0) out[blockIdx.x] = total;\n"
                       "}\n";
    g_autoptr(GxInspection) inspection = inspect(
        text, "reduce --variant own.cu --like sequential --size 65536 --block 256 --input.a ones");
    g_assert_true(inspection->sampled);
    g_assert_cmpint(inspection->launches, ==, 2);
    assert_outcome(inspection, &(Case){text}, 0);
}

static void test_long_kernels(void)
{
    static const Case cases[] = {
        {"float x = 0; for (int r = 0; r < 15000; r++) x += r; out[i + 1] = x;", BOUNDS,
         "writes out[409600]"},
        {"float x = 0; for (int r = 0; r < 15000; r++) x += r; out[i] = x;", NULL,
         "cut short at line 4,"},
        /* The kernel waits for blocks that are not all in the sample. */
        {"volatile float *done = out; for (int r = 0; r < 40; r++) n++; if (t == 0) { while "
         "(blockIdx.x > 0 && done[blockIdx.x - 1] == 1); done[blockIdx.x] = 2; }"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("__global__ void k(float *out, int n)\n{\n    int "
                                                "t = threadIdx.x, i = 512 * blockIdx.x "
                                                "+ t;\n    %s\n}\n",
                                                cases[i].statements);
        g_autoptr(GxInspection) inspection =
            inspect(text, "kernel --grid 800 --block 512 --arg.out ones[409600] --arg.n 0");
        g_assert_true(inspection->sampled);
        assert_outcome(inspection, &cases[i], 0);
    }
}

static void test_block_that_does_not_fit(void)
{
    g_auto(TestOutput) output =
        test_cli("inspect vector-add --size 2000 --block 1024 --registers 200");
    assert_contains(output.out, "“Naive” cannot be launched on the");
    g_assert_null(strstr(output.out, "No faults were found"));
    g_assert_cmpint(output.status, ==, 1);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    /* With no NVRTC to be found, nothing is compiled a second time for its registers. */
    g_setenv("GPU_EXPLORER_LIBRARY_PATH", "", TRUE);
    g_test_add_func("/inspect-faults/overruns", test_overruns);
    g_test_add_func("/inspect-faults/names-of-shared-arrays", test_names_of_shared_arrays);
    g_test_add_func("/inspect-faults/undefined-values", test_undefined_values);
    g_test_add_func("/inspect-faults/volatile-warps", test_volatile_warps);
    g_test_add_func("/inspect-faults/causes-come-first", test_causes_come_first);
    g_test_add_func("/inspect-faults/neighbouring-blocks", test_neighbouring_blocks);
    g_test_add_func("/inspect-faults/variants", test_variants);
    g_test_add_func("/inspect-faults/large-arrays", test_large_arrays);
    g_test_add_func("/inspect-faults/missing-results", test_missing_results);
    g_test_add_func("/inspect-faults/long-kernels", test_long_kernels);
    g_test_add_func("/inspect-faults/block-that-does-not-fit", test_block_that_does_not_fit);
    return test_run();
}
