/* Compiles our kernels and declarations with nvcc and NVRTC. No GPU is needed. */
#include "engine/cuda/nvrtc.h"
#include "runner/build/point-source.h"
#include "support/helpers.h"

static void assert_succeeds(const char *const *command)
{
    g_autofree char *printed = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               &printed, &status, NULL));
    if (status != 0)
        g_error("%s failed: %s", command[0], printed);
}

static gboolean has_nvcc(void)
{
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    if (!nvcc)
        g_test_skip("nvcc is not installed.");
    return nvcc != NULL;
}

/* Every kernel of every operation, in each of its types or in the first. */
static GPtrArray *list_sources(gboolean every_type)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)gx_source_free);
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        g_autofree const char **names = gx_operation_type_names(*operation);
        g_autofree char *types = every_type ? g_strjoinv(",", (char **)names) : g_strdup(names[0]);
        g_autoptr(GxJob) job = test_job("%s --device emulator --variant all --size 8 --type %s",
                                        (*operation)->name, types);
        g_autoptr(GxReport) report = test_plan_report(job);
        for (guint i = 0; i < report->entries->len; i++)
            if (gx_report_entry(report, i)->point.variant->kind == GX_VARIANT_KERNEL)
                g_ptr_array_add(sources,
                                gx_point_source_new(&gx_report_entry(report, i)->point, NULL));
    }
    g_assert_cmpuint(sources->len, >=, 8);
    return sources;
}

/* Appends a source in its own namespace, without C linkage, and undefines its macros afterwards. */
static void append_isolated(GString *text, const GxSource *source, guint number)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (char **define = source->defines; define && *define; define++)
        g_string_append_printf(body, "#define %.*s %s\n", (int)strcspn(*define, "="), *define,
                               strchr(*define, '=') + 1);
    g_string_append_printf(body, "#line 1 \"%s\"\n%s\n", source->name, source->text);
    g_string_replace(body, "extern \"C\" ", "", 0);
    g_string_append_printf(text, "namespace source%u {\n%s}\n", number, body->str);

    g_autoptr(GRegex) regex = g_regex_new("^#define (\\w+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, body->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(text, "#undef %s\n", name);
    }
}

/* nvcc takes a second to read its own headers, so all the sources go through it as one. */
static void test_nvcc(void)
{
    if (!has_nvcc())
        return;
    g_autoptr(GPtrArray) sources = list_sources(TRUE);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < sources->len; i++)
        append_isolated(text, sources->pdata[i], i);
    g_assert_true(g_file_set_contents("kernels.cu", text->str, -1, NULL));
    assert_succeeds((const char *[]){"nvcc", "--cubin", "--std=c++17", "--gpu-architecture=sm_75",
                                     "--Werror=all-warnings", "--output-file=kernels.cubin",
                                     "kernels.cu", NULL});
}

static GxCompiler *new_nvrtc(int capability)
{
    g_autofree char *runner = test_program("gpu-explorer-runner");
    GxDevice card = {.name = "card", .major = capability / 10, .minor = capability % 10};
    return gx_nvrtc_compiler_new(&card, 99000, runner, NULL);
}

static void test_nvrtc(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxCompiler) compiler = new_nvrtc(86);
    if (!compiler) {
        g_test_skip("NVRTC is not installed.");
        return;
    }

    g_autoptr(GPtrArray) sources = list_sources(FALSE);
    GxSource features = {g_strdup("features.cu"), test_read_data("kernels/features.cu")};
    g_ptr_array_add(sources, g_memdup2(&features, sizeof features));
    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GxCompileResult) product =
            compiler->compile(compiler, sources->pdata[i], NULL, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(g_bytes_get_data(product->image, NULL), 4, "\177ELF", 4);
    }
    g_assert_null(compiler->compile(compiler, &(GxSource){"bad.cu", "\nnonsense;"}, NULL, &error));
    assert_contains(error->message, "bad.cu(2)");
}

typedef struct {
    int release, capability;
    const char *target;
} Pairing;

/* Each release with its oldest card, with a GTX 1080, and with a card that it has not heard of. */
static const Pairing pairings[] = {
    {11, 35, "sm_35"}, {11, 61, "sm_61"},        {11, 120, "compute_90"}, {12, 50, "sm_50"},
    {12, 61, "sm_61"}, {12, 149, "compute_121"}, {13, 75, "sm_75"},       {13, 149, "compute_121"},
};

static void test_release(gconstpointer data)
{
    const Pairing *pairing = data;
    g_autofree char *folder = test_project_path(gx_text("_build-nvrtc/%d", pairing->release).text);
    g_setenv("GPU_EXPLORER_LIBRARY_PATH", folder, TRUE);
    g_autoptr(GxCompiler) compiler = new_nvrtc(pairing->capability);
    g_unsetenv("GPU_EXPLORER_LIBRARY_PATH");
    if (!compiler) {
        g_test_skip("build-aux/fetch-nvrtc has not been run.");
        return;
    }
    assert_contains(compiler->identity, folder);
    g_assert_true(g_str_has_suffix(compiler->identity, pairing->target));

    g_autoptr(GPtrArray) sources = list_sources(TRUE);
    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GxCompileResult) product =
            compiler->compile(compiler, sources->pdata[i], NULL, &error);
        if (!product) {
            g_test_fail_printf("%s", ((GxSource *)sources->pdata[i])->name);
            g_test_message("%s", error->message);
            continue;
        }
        const char *image = g_bytes_get_data(product->image, NULL);
        if (g_str_has_prefix(pairing->target, "sm_"))
            g_assert_cmpmem(image, 4, "\177ELF", 4);
        else
            assert_contains(image, gx_text(".target sm%s", strchr(pairing->target, '_')).text);
    }
    g_test_message("%u sources", sources->len);
}

static void test_version_macros(void)
{
    g_autofree char *folder = test_project_path("_build-nvrtc/11");
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_test_skip("build-aux/fetch-nvrtc has not been run.");
        return;
    }
    g_assert_true(g_file_set_contents("version.cu",
                                      "__global__ void k(int *out) { *out = __CUDACC_VER_MAJOR__ * "
                                      "1000 + __CUDACC_VER_MINOR__; }\n",
                                      -1, NULL));
    g_setenv("GPU_EXPLORER_LIBRARY_PATH", folder, TRUE);
    g_auto(TestOutput) output = test_cli("compile version.cu --device emulator --ptx");
    g_unsetenv("GPU_EXPLORER_LIBRARY_PATH");
    assert_contains(output.out, ", 11008;");
}

static void test_declarations(void)
{
    if (!has_nvcc())
        return;
    g_autofree char *flags = NULL;
    g_assert_true(g_spawn_command_line_sync("pkg-config --cflags-only-I json-glib-1.0", &flags,
                                            NULL, NULL, NULL));
    g_autofree char *text = test_read_data("cuda-declarations.cc"),
                    *sources = test_project_path("src");
    g_assert_true(g_file_set_contents("declarations.cc", text, -1, NULL));

    g_autofree char *quoted = g_shell_quote(sources);
    g_autofree char *line =
        g_strdup_printf("nvcc --std=c++17 -I %s %s -c declarations.cc", quoted, g_strstrip(flags));
    g_auto(GStrv) command = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &command, NULL));
    assert_succeeds((const char *const *)command);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/nvidia-compilers/nvcc", test_nvcc);
    g_test_add_func("/nvidia-compilers/nvrtc", test_nvrtc);
    g_test_add_func("/nvidia-compilers/version-macros", test_version_macros);
    g_test_add_func("/nvidia-compilers/declarations", test_declarations);
    /* These take minutes, and are asked for with `-m thorough`. */
    for (gsize i = 0; g_test_thorough() && i < G_N_ELEMENTS(pairings); i++)
        g_test_add_data_func(
            gx_text("/nvidia-compilers/releases/%d/%s", pairings[i].release, pairings[i].target)
                .text,
            &pairings[i], test_release);
    return test_run();
}
