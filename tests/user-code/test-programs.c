/* Runs each program in tests/data/programs on the emulator, and through nvcc on a GPU. Both must
 * print what NAME.out has. tests/data/programs/README.md lists the comments that are read here. */
#include "common/util/format.h"
#include "runner/exec/build/nvcc.h"
#include "support/helpers.h"

#include <glib/gstdio.h>

typedef struct {
    char *name;
    const char *device;
} Case;

static void free_case(gpointer data)
{
    g_free(((Case *)data)->name);
    g_free(data);
}

/* Returns what follows each "// KEY:" in the source, joined by `separator`. */
static char *read_comments(const char *source, const char *key, const char *separator)
{
    g_autoptr(GRegex) regex =
        g_regex_new(gx_text("^// %s: ?(.*)$", key).text, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *values = g_string_new(NULL);
    for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *value = g_match_info_fetch(match, 1);
        g_string_append_printf(values, "%s%s", value, separator);
    }
    return g_string_free(values, FALSE);
}

static TestOutput run_program(const Case *each, const char *source, const char *report)
{
    g_autofree char *program = test_program("gpu-explorer"), *folder = test_data_path("programs"),
                    *options = read_comments(source, "exec", " "),
                    *input = read_comments(source, "input", "\n");
    g_autofree char *line = g_strdup_printf("'%s' exec %s --device %s --report '%s' %s", program,
                                            each->name, test_device(each->device), report, options);
    g_auto(GStrv) command = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &command, NULL));
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    test_write_file("input.txt", input);
    g_subprocess_launcher_set_stdin_file_path(launcher, "input.txt");
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, NULL);
    TestOutput output = {0};
    g_assert_true(
        g_subprocess_communicate_utf8(process, NULL, NULL, &output.out, &output.err, NULL));
    g_assert_true(g_subprocess_get_if_exited(process));
    output.status = g_subprocess_get_exit_status(process);
    return output;
}

static void expect(gboolean holds, const TestOutput *output, const char *what, const char *detail)
{
    if (!holds)
        g_test_fail_printf("%s: %s", what, detail);
    if (!holds)
        g_test_message("%s: %s\nStandard error:\n%s", what, detail, output->err);
}

static gboolean has_finding(JsonObject *report, guint line, const char *kind)
{
    JsonArray *list = json_object_get_array_member(report, "findings");
    for (guint i = 0; i < json_array_get_length(list); i++) {
        JsonObject *finding = json_array_get_object_element(list, i);
        if (gx_json_int(finding, "line", 0) == line &&
            g_str_equal(gx_json_string(finding, "kind", ""), kind))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_remark(JsonObject *report, guint line, const char *words)
{
    JsonArray *list = json_object_get_array_member(report, "remarks");
    for (guint i = 0; i < json_array_get_length(list); i++) {
        const char *remark = json_array_get_string_element(list, i);
        if (strstr(remark, gx_text(":%u: ", line).text) && strstr(remark, words))
            return TRUE;
    }
    return FALSE;
}

static void check_findings(const char *source, JsonObject *report, const TestOutput *output)
{
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autoptr(GRegex) regex = g_regex_new("// (finding|remark): (.+?)(?= //|$)", 0, 0, NULL);
    guint n_findings = 0;
    for (guint i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, lines[i], 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_auto(GStrv) parts = g_match_info_fetch_all(match);
            gboolean is_finding = g_str_equal(parts[1], "finding");
            n_findings += is_finding;
            expect((is_finding ? has_finding : has_remark)(report, i + 1, parts[2]), output,
                   "Not reported", lines[i]);
        }
    }
    expect(gx_json_length(report, "findings") == n_findings, output, "Findings expected",
           gx_text("%u", n_findings).text);
    gint64 status = gx_json_int(report, "exit_status", -1);
    expect(output->status == (status != 0 ? status : n_findings > 0), output,
           "The command’s exit status", gx_text("%d", output->status).text);
}

/* Only a GPU's times are measured, and each launch and copy has the line that issued it. */
static void check_events(JsonObject *report, gboolean is_emulated, const TestOutput *output)
{
    guint n_events = gx_json_length(report, "events"), with_line = 0;
    for (guint i = 0; i < n_events; i++) {
        JsonObject *event =
            json_array_get_object_element(json_object_get_array_member(report, "events"), i);
        g_assert_cmpint(gx_json_flag(event, "estimated"), ==, is_emulated);
        g_assert_cmpfloat(gx_json_number(event, "start_ms"), <=, gx_json_number(event, "end_ms"));
        with_line += gx_json_int(event, "line", 0) > 0;
    }
    expect(with_line > 0 || gx_json_int(report, "exit_status", 0) > 128, output,
           "No event has a line", "");
}

static void test_program_output(gconstpointer data)
{
    const Case *each = data;
    gboolean is_emulated = g_str_equal(each->device, "emulator");
    g_autofree char *source = test_read_data(gx_text("programs/%s", each->name).text),
                    *path = g_canonicalize_filename("report.json", NULL),
                    *reason = read_comments(source, "emulator only", ""),
                    *status = read_comments(source, "exit", "");
    if (!is_emulated && *reason)
        g_test_skip(reason);
    if ((!is_emulated && *reason) || !test_device(each->device))
        return;
    g_autofree char *expected =
        test_read_data(gx_text("programs/%.*s.out", (int)strlen(each->name) - 3, each->name).text);
    g_remove(path);
    g_auto(TestOutput) output = run_program(each, source, path);
    expect(g_str_equal(output.out, expected), &output, "It printed", output.out);

    g_autofree char *text = NULL;
    gsize length = 0;
    expect(g_file_get_contents(path, &text, &length, NULL), &output, "No report", path);
    g_autoptr(JsonObject) report = text ? gx_json_parse(text, length, NULL) : NULL;
    if (!report)
        return;
    expect(gx_json_int(report, "exit_status", -1) == g_ascii_strtoll(status, NULL, 10), &output,
           "The program’s exit status is not", *status ? status : "0");
    check_events(report, is_emulated, &output);
    if (is_emulated)
        check_findings(source, report, &output);
}

/* What nvcc refuses, and what the emulator lacks, is named with its line. */
static void test_refusals(void)
{
    static const struct {
        const char *code, *message;
    } rows[] = {
        {"int f() { return 1; } __global__ void k(int *a) { *a = f(); }", "“f” is a host function"},
        {"int n = 4; __global__ void k(int *a) { *a = n; }", "“n” is in the host’s memory"},
        {"__global__ void k(int *a) { *a = rand(); }", "“rand” is part of the host’s library"},
        {"__global__ void k() {} void f() { k(); }", "“k” is a kernel; launch it"},
        {"__device__ int d() { return 1; } int f() { return d(); }", "“d” is a device function"},
        {"void k(int *a) {} void f() { k<<<1, 2>>>(0); }", "“k” is not a kernel"},
        {"void k(int *a) { a[threadIdx.x] = 1; }", "only device code can use “threadIdx”"},
        {"__global__ void k() {} void f() { k<<1, 2>>(); }", "“k” is a kernel; launch it"},
        {"struct V { float norm_of() { return 1; } }; __global__ void k(V v) { v.norm_of(); }",
         "“norm_of” is a host function"},
        {"__global__ void k(std::vector<int> v) {}", "“vector” is part of the host’s library"},
        {"__global__ void k(int n) { int a[n]; }", "length must be a constant"},
        {"__global__ int k() { return 1; }", "must return void"},
        {"__global__ void k() { __shared__ int s = 0; }", "cannot have an initialiser"},
        {"__global__ void k() {} void f() { k<<<1>>>(); }", "a launch is written as"},
        {"#include <cudnn.h>", "does not support the library of <cudnn.h>"},
        {"#include \"../missing.h\"", "“../missing.h” was not found"},
        {"#include <Windows.h>", "exists only on Windows"},
        {"#include <helper_cuda.h>", "cuda-samples"},
        {"void f() { cuInit(0); }", "driver API"},
        {"void f() { cudaGraphicsMapResources(0); }", "the emulator does not support"},
        {"__global__ void k() { asm(\"bar.arrive 1, 64;\"); } auto p = k; void g(void *); int x = "
         "(g((void *)p), 1);",
         "inline PTX"},
        {"int missing(); int x = missing();", "no source file defines it"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *source = g_strconcat("\n", rows[i].code, "\nint main() {}\n", NULL);
        test_write_file("wrong.cu", source);
        g_auto(TestOutput) output = test_cli("exec wrong.cu --device emulator");
        assert_contains(output.err, rows[i].message);
        assert_contains(output.err, "wrong.cu:2:");
        g_assert_cmpint(output.status, ==, 1);
        g_assert_cmpstr(output.out, ==, "");
    }
    test_write_file("wrong.cu", "__global__ void k() {}");
    g_auto(TestOutput) output = test_cli("exec wrong.cu --device emulator");
    assert_contains(output.err, "no function “main”");
    g_assert_cmpint(output.status, ==, 1);
}

/* nvcc only warns of this. Under g++ -O2, the function would run on into other code. */
static void test_missing_return(void)
{
    test_write_file("forgets.cu",
                    "int f(int n) { printf(\"%d \", n); }\nint main() { f(1); f(2); }");
    g_auto(TestOutput) output = test_cli("exec forgets.cu --device emulator");
    g_assert_cmpstr(output.out, ==, "1 2 ");
    assert_contains(output.err, "forgets.cu:1: warning");
}

/* The mock GPU is enough for nvcc to be run. */
static void test_nvcc_is_confined(void)
{
    g_autofree char *nvcc = gx_nvcc_find(NULL),
                    *secret = g_canonicalize_filename("secret.txt", NULL);
    if (!nvcc) {
        g_test_skip("nvcc is not installed");
        return;
    }
    g_autofree char *source =
        g_strdup_printf("asm(\".incbin \\\"%s\\\"\");\nint main() {}", secret);
    test_write_file(secret, "private");
    test_write_file("reader/reads.cu", source);
    test_use_mock_gpus("13000 90:132 complete");
    g_auto(TestOutput) output = test_cli("exec reader/reads.cu --device cuda:0");
    test_use_mock_gpus(NULL);
    assert_contains(output.err, "file not found");
    g_assert_cmpint(output.status, ==, 1);
}

static void test_missing_argument(void)
{
    test_write_file("needs.cu", "int main(int, char **argv) { return atoi(argv[1]); }");
    g_auto(TestOutput) output = test_cli("exec needs.cu --device emulator");
    assert_contains(output.err, "needs.cu:1: invalid-address");
    assert_contains(output.err, "may need more arguments");
    g_assert_true(g_str_has_suffix(output.err, "The program crashed.\n"));
}

/* A null pointer's finding names the allocation that failed. */
static void test_failed_allocation(void)
{
    test_write_file("large.cu", "int main() { int *p; cudaMalloc(&p, 1ULL << 50);\n"
                                "cudaMemset(p, 0, 4); return *(volatile int *)p; }");
    g_auto(TestOutput) output = test_cli("exec large.cu --device emulator");
    assert_contains(output.err, "cudaMalloc() on line 1 found too little memory");
}

/* The program itself starts in the C locale, as it would by itself. */
static void test_findings_are_translated(void)
{
    test_write_file(
        "twice.cu",
        "int main() { int *p; cudaMalloc(&p, 4); cudaFree(p); cudaFree(p); printf(\"%g\", 0.5); }");
    test_use_locale("de_DE.UTF-8");
    g_auto(TestOutput) output = test_cli("exec twice.cu --device emulator");
    test_use_locale(NULL);
    g_assert_cmpstr(output.out, ==, "0.5");
    assert_contains(output.err, "freigegeben");
    g_assert_null(strstr(output.err, "LC_"));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_autofree char *folder = test_data_path("programs");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        for (const char *const *device = (const char *[]){"emulator", "gpu", NULL};
             *device && g_str_has_suffix(name, ".cu"); device++)
            g_test_add_data_func_full(gx_text("/programs/%s/%s", *device, name).text,
                                      g_memdup2(&(Case){g_strdup(name), *device}, sizeof(Case)),
                                      test_program_output, free_case);
    }
    g_test_add_func("/programs/refusals", test_refusals);
    g_test_add_func("/programs/missing-return", test_missing_return);
    g_test_add_func("/programs/nvcc-is-confined", test_nvcc_is_confined);
    g_test_add_func("/programs/missing-argument", test_missing_argument);
    g_test_add_func("/programs/failed-allocation", test_failed_allocation);
    g_test_add_func("/programs/findings-are-translated", test_findings_are_translated);
    return test_run();
}
