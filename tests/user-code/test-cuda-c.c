/* Ordinary CUDA C is accepted, and what nvcc or the card would refuse is refused at its line. */
#include "support/helpers.h"

#include "engine/emulator/kernel-compiler.h"
#include "engine/emulator/prelude-builder.h"
#include "runner/cu-file/gpu-only-features.h"

#include <glib/gstdio.h>

#define KERNEL(body) "__global__ void k(int *out)\n{ " body " }\n"

/* Runs a command as on a laptop that has g++ but none of NVIDIA's libraries. */
static TestOutput without_nvrtc(const char *command, const char *code, const char *options)
{
    g_assert_true(g_file_set_contents("k.cu", code, -1, NULL));
    g_setenv("GPU_EXPLORER_LIBRARY_PATH", "", TRUE);
    TestOutput output = test_cli("%s k.cu %s", command, options);
    g_unsetenv("GPU_EXPLORER_LIBRARY_PATH");
    return output;
}

static void assert_says(const TestOutput *output, int status, const char *words)
{
    g_autofree char *all = g_strconcat(output->out, output->err, NULL);
    assert_contains(all, words);
    g_assert_cmpint(output->status, ==, status);
}

/* Many mistakes in one file take one compilation. */
static void test_compiler_refuses(void)
{
    static const char *const lines[][2] = {
        {"int scratch[out[0]]; scratch[0] = 1; out[1] = scratch[0];", "variable length array"},
        {"__shared__ int sums[warpSize]; out[0] = sums[0];", "constant"},
        {"atomicMax((float *)out, 1.0f);", "atomicMax takes a pointer to one of: int,"},
        {"atomicAdd((size_t *)out, 1);", "atomicAdd takes a pointer to one of"},
        {"out[0] = min(out[1], 0.5f);", "CUDA has no min of these two types"},
        {"out[0] = max(out[1], sizeof(int));", "CUDA has no max of these two types"},
        {"out[0] = __shfl_sync(~0U, *(int2 *)out, 0).x;", "shuffle each member"},
        {"out[0] = helper();", "‘helper’ was not declared"},
        {"out[0] = rand();", "‘rand’ was not declared"},
    };
    g_autoptr(GString) code =
        g_string_new("int helper() { return 1; } __global__ void k(int *out) {\n");
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        g_string_append_printf(code, "%s\n", lines[i][0]);
    g_auto(TestOutput) output =
        without_nvrtc("compile", g_string_append(code, "}\n")->str, "--device emulator");
    assert_says(&output, 1, "“helper” is host code");
    assert_says(&output, 1, "the host’s C library");
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        if (!g_regex_match_simple(gx_text("k.cu:%zu: error: .*%s", i + 2, lines[i][1]).text,
                                  output.err, 0, 0))
            g_error("%s\n%s", lines[i][0], output.err);
}

static void test_run_refuses(void)
{
    static const char *const cases[][3] = {
        {"\n__global__ int k(int *out) { return 1; }", "k.cu:2: error: the kernel “k” must return"},
        {KERNEL("if (*out) throw 1;"), "k.cu:2: error: device code has no exceptions"},
        {KERNEL("__shared__ int sum = 0; *out = sum;"), "k.cu:2: error: a __shared__ variable"},
        {KERNEL("__constant__ int two = 2; *out = two;"), "k.cu:2: error: a __constant__ variable"},
        {KERNEL("threadIdx.x += 1;"), "k.cu:2: error: “threadIdx” cannot be changed"},
        {"const int table[] = {4, 5};" KERNEL("*out = table[*out];"),
         "k.cu:2: error: the array “table” is in the host’s memory"},
        {"__global__ void other() {}" KERNEL("other();"), "k.cu:2: error: “other” is a kernel"},
        {"extern \"C\" __device__ int getpid();" KERNEL("*out = getpid();"),
         "k.cu:2: error: “getpid” is declared, but"},
        {"__device__ int f(int); __device__ int f(float) { return 1; }" KERNEL("*out = f(*out);"),
         "k.cu:2: error: “f(int)” is declared, but"},
        {KERNEL("__shared__ int a[12289]; a[*out] = 1; *out = a[threadIdx.x];"),
         "k.cu:2: error: the kernel’s __shared__ variables take 49,156 bytes"},
        {"__constant__ int a[16385];" KERNEL("*out = a[*out];"),
         "k.cu:1: error: the __constant__ variables take 65,540 bytes"},
        {KERNEL("*out = __shfl_down(*out, 1);"), "k.cu:2: error: CUDA has replaced “__shfl_down”"},
        {KERNEL("*out = tex2DLod<int>(0, 1, 2, 3);"), "and so no “tex2DLod”"},
        {"#include <cuda/atomic>\n__device__ void add(cuda::atomic<int> *to) {}" KERNEL("add(0);"),
         "k.cu:2: error: the emulator has no libcu++"},
        {"__device__ int k(int x) { return x; }\n" KERNEL(""),
         "the kernel on line 2 shares it with another function"},
        {KERNEL("auto all = cooperative_groups::this_grid(); all.sync();"),
         "k.cu:2: error: a barrier across the grid"},
        {KERNEL("*out = __reduce_add_sync(1, *out);"),
         "k.cu:2: error: “__reduce_add_sync” needs compute capability 8.0; this device has 7.5"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) output = without_nvrtc(
            "run", cases[i][0], "--device emulator:t4 --kernel k --size 1 --arg out=zeros");
        assert_contains(output.err, cases[i][1]);
        g_assert_cmpint(output.status, !=, 0);
    }
}

static void test_constant_memory(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    g_assert_true(g_file_set_contents("store.cu",
                                      "__constant__ int weights[3] = {5, 6, 7};\n"
                                      "__device__ void put(int *to) { to[1] = 1; }\n"
                                      "__global__ void k(int *out, int how) {\n"
                                      "    if (how == 1) weights[out[0]] = 1;\n"
                                      "    put(how == 2 ? weights : out);\n"
                                      "    out[0] = weights[2];\n"
                                      "}\n",
                                      -1, NULL));
    GxText options =
        gx_text("store.cu --device %s --size 2 --block 1 --grid 1 --arg out=zeros", device);
    g_auto(TestOutput) reads = test_cli("run %s --arg how=0 --arg weights=iota --print out",
                                        options.text),
                       direct = test_cli("run %s --arg how=1", options.text),
                       by_pointer = test_cli("run %s --arg how=2", options.text),
                       inspected = test_cli("inspect %s --arg how=2", options.text);
    assert_says(&reads, 0, "out = 2 1\n");
    assert_says(&direct, 1, "line 4: The code wrote to a __constant__ variable");
    assert_says(&by_pointer, 1, "line 2: The code wrote to a __constant__ variable");
    assert_says(&inspected, 1, "line 2: The code wrote to a __constant__ variable");
}

static void test_launch_bounds(void)
{
    const char *code = "template <int N> __global__ void __launch_bounds__(2 * N, 4) k(int *out)\n"
                       "{ if (threadIdx.x == 0) *out = blockDim.x; }\n";
    const char *options = "--device emulator --kernel 'k<32>' --size 1 --arg out=zeros --print out";
    g_auto(TestOutput) chosen = without_nvrtc("run", code, options),
                       typed = without_nvrtc("run", code, gx_text("%s --block 65", options).text);
    assert_says(&chosen, 0, "out = 64\n");
    assert_says(&typed, 2, "The block has 65 threads; the kernel’s __launch_bounds__ allow 64.");
}

/* 40 KiB are static. A T4 has 64 KiB for a block, and no card so far has 260. */
static void test_shared_memory(gconstpointer kind)
{
    const char *device = g_str_equal(kind, "gpu") ? test_device(kind) : "emulator:t4";
    if (!device)
        return;
    g_assert_true(g_file_set_contents(
        "both.cu",
        KERNEL("__shared__ int fixed[10240]; extern __shared__ int more[];"
               "fixed[*out + 10239] = 3; more[*out + 6143] = 4; __syncthreads();"
               "*out = fixed[10239 - threadIdx.x] * more[6143 - threadIdx.x];"),
        -1, NULL));
    GxText options = gx_text("both.cu --device %s --size 1 --block 1 --arg out=zeros", device);
    g_auto(TestOutput) fits = test_cli("run %s --shared 24576 --print out", options.text);
    assert_says(&fits, 0, "out = 12\n");

    const GxDevice *card = gx_machine_device(test_machine(), device, NULL);
    for (const char *const *command = (const char *[]){"run", "inspect", NULL}; *command;
         command++) {
        g_auto(TestOutput) output = test_cli("%s %s --shared %d", *command, options.text,
                                             (int)card->shared_bytes_per_block_optin - 40959);
        assert_contains(output.err, "40 KiB of static shared memory");
        g_assert_cmpint(output.status, !=, 0);
    }
}

static void test_choice_of_kernel(void)
{
    const char *code =
        "#include <cooperative_groups.h>\n"
        "__global__ void twin(int *v) {}\n"
        "__global__ void twin(char *v) {}\n"
        "template <class T, int N> __global__ void fill(T *v) { *v = N; }\n"
        "template <class T> void start(T *v) { fill<T, 1><<<1, 1>>>(v); }\n"
        "int main() { const int n = 2; fill<int, n><<<1, 1>>>(0); fill<uint, 3><<<1, 1>>>(0); }\n"
        "__global__ void parts() { cooperative_groups::this_cluster(); }\n";
    g_auto(TestOutput) twin = without_nvrtc("run", code, "--kernel twin --grid 1"),
                       none = without_nvrtc("run", code, "--grid 1"),
                       fill = without_nvrtc("compile", code, "--kernel 'fill<int, 2>'");
    assert_says(&twin, 2, "“twin” is ambiguous: the kernels on lines 2, 3");
    assert_says(&none, 2, "twin, fill<uint, 3>, parts");
    assert_says(&fill, 0, "int *v");
}

/* The counter has no times for tensor cores, and must not leave their work out of an estimate. */
static void test_tensor_cores(void)
{
    const char *code = "#include <mma.h>\nusing namespace nvcuda::wmma;\n"
                       "__global__ void k(float *out)\n{\n"
                       "    fragment<matrix_a, 16, 16, 16, half, row_major> a;\n"
                       "    fragment<matrix_b, 16, 16, 16, half, row_major> b;\n"
                       "    fragment<accumulator, 16, 16, 16, float> c;\n"
                       "    fill_fragment(a, 2), fill_fragment(b, 3), fill_fragment(c, 1);\n"
                       "    mma_sync(c, a, b, c);\n"
                       "    store_matrix_sync(out, c, 16, mem_row_major);\n}\n";
    const char *options = "--device emulator --estimate --grid 1 --block 32 --arg out=zeros[256]";
    g_auto(TestOutput) inspection = without_nvrtc("inspect", code, options),
                       last =
                           without_nvrtc("run", code, gx_text("%s --print out[255]", options).text);
    assert_says(&inspection, 0, "how long the call of mma_sync()");
    assert_says(&last, 0, "out[255] = 97");
}

/* Returns the names of the device functions that nvcc declares in every file, without its internal
 * helpers. */
static GPtrArray *list_toolkit_functions(void)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_set_contents("empty.cu", "", -1, NULL));
    g_assert_true(
        g_spawn_command_line_sync("nvcc -E -arch=sm_90 empty.cu", &text, NULL, NULL, NULL));
    g_autoptr(GRegex) regex = g_regex_new(
        "__attribute__\\(\\(device\\)\\)(?:__attribute__\\s*(\\((?:\"[^\"]*\"|[^()]|(?1))*+\\))|"
        "[^;{}()])*?\\b(?!__attribute__)(\\w+)\\s*\\(",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) helper = g_regex_new(
        "^(__cuda\\w+|__nvvm_\\w+|\\w+_impl|__\\w+Atomic\\w+|_[A-Z]\\w*|__assert_fail|__pow_helper|"
        "__cmath_power|__(signbit|finite|isinf|isnan)l|throw|sizeof|operator|new|delete|dim3|clock|"
        /* Undocumented older spellings. */
        "any|all|ballot|syncthreads_\\w+|d(add|sub|mul)|\\w+2double|double2\\w+(?<!_r.))$",
        0, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 2);
        if (!g_regex_match(helper, name, 0, NULL) &&
            !g_ptr_array_find(names, g_intern_string(name), NULL))
            g_ptr_array_add(names, (gpointer)g_intern_string(name));
    }
    return names;
}

static gboolean is_refused_by_name(const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxOutline) outline =
        gx_outline_new(gx_text("__global__ void k() { %s(); }", name).text, NULL);
    gx_outline_keep(outline, (const char *[]){"k", NULL}, FALSE);
    return !gx_toolkit_check(outline, TRUE, &error) && strstr(error->message, name);
}

/* The prelude is included in parts, chosen by the names in a file. Each name alone must bring in
 * the part that declares it. */
static void test_toolkit_names(void)
{
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    if (!nvcc) {
        g_test_skip("nvcc is not installed.");
        return;
    }
    g_autoptr(GPtrArray) names = list_toolkit_functions();
    g_assert_cmpuint(names->len, >, 700);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (is_refused_by_name(name))
            continue;
        char *prelude = gx_emulator_prelude(TRUE, gx_text("%s(", name).text);
        const char *before = g_hash_table_lookup(uses, prelude);
        g_hash_table_replace(uses, prelude,
                             g_strdup_printf("%s using ::%s;", before ? before : "", name));
    }

    g_autoptr(GxCompiler) compiler = gx_emulator_compiler_new(NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, uses);
    for (char *prelude, *code; g_hash_table_iter_next(&each, (void **)&prelude, (void **)&code);) {
        g_autoptr(GError) error = NULL;
        g_autofree char *text = g_strdup_printf("%snamespace uses { %s }", prelude, code);
        g_autoptr(GBytes) output =
            gx_compiler_run(compiler, (const char *[]){"-xc++", "-fsyntax-only", "-", NULL}, text,
                            NULL, NULL, &error);
        g_assert_no_error(error);
        g_assert_nonnull(output);
    }
}

/* Installs the real NVRTC 12 in the layout of a pip wheel or of Debian, at first without the
 * header. */
static void test_headers_are_found(void)
{
    static const char *const layouts[][2] = {
        {"site/nvidia/cuda_nvrtc/lib", "site/nvidia/cuda_runtime/include"},
        {"usr/lib/x86_64-linux-gnu", "usr/include"},
    };
    g_autofree char *real = test_project_path("_build-nvrtc/12");
    if (!g_file_test(real, G_FILE_TEST_IS_DIR)) {
        g_test_skip("build-aux/fetch-nvrtc has not been run.");
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *folder = g_canonicalize_filename(layouts[i][0], NULL);
        g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
        g_assert_cmpint(g_mkdir_with_parents(layouts[i][1], 0700), ==, 0);
        g_autoptr(GDir) files = g_dir_open(real, 0, NULL);
        for (const char *name; (name = g_dir_read_name(files));) {
            g_autofree char *from = g_build_filename(real, name, NULL),
                            *to = g_build_filename(folder, name, NULL);
            g_assert_cmpint(symlink(from, to), ==, 0);
        }
        g_assert_true(g_file_set_contents(
            "half.cu",
            "#include <cuda_fp16.h>\n" KERNEL(
                "\n#ifndef __GPU_EXPLORER_EMULATOR__\n*out = sizeof(__half);\n#endif\n"),
            -1, NULL));
        g_setenv("GPU_EXPLORER_LIBRARY_PATH", folder, TRUE);
        g_auto(TestOutput) missing = test_cli("compile half.cu --device emulator --ptx");
        g_assert_true(g_file_set_contents(gx_text("%s/cuda_fp16.h", layouts[i][1]).text,
                                          "struct __half { char bytes[77]; };\n", -1, NULL));
        g_auto(TestOutput) found = test_cli("compile half.cu --device emulator --ptx");
        g_unsetenv("GPU_EXPLORER_LIBRARY_PATH");
        assert_contains(missing.err, "pip install --upgrade 'nvidia-cuda-runtime-cu12'");
        assert_contains(found.out, ", 77;");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/cuda-c/compiler-refuses", test_compiler_refuses);
    g_test_add_func("/cuda-c/run-refuses", test_run_refuses);
    g_test_add_func("/cuda-c/tensor-cores", test_tensor_cores);
    test_add_emulator_and_gpu("/cuda-c/constant-memory", test_constant_memory);
    g_test_add_func("/cuda-c/launch-bounds", test_launch_bounds);
    test_add_emulator_and_gpu("/cuda-c/shared-memory", test_shared_memory);
    g_test_add_func("/cuda-c/choice-of-kernel", test_choice_of_kernel);
    g_test_add_func("/cuda-c/toolkit-names", test_toolkit_names);
    g_test_add_func("/cuda-c/headers-are-found", test_headers_are_found);
    return test_run();
}
