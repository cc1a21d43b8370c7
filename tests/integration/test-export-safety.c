/* No output replaces an input or another output, and an export carries nothing unexpected. */
#include "support/helpers.h"

#include "common/util/file.h"
#include "common/util/redact.h"
#include "program/experiment/experiment.h"
#include "program/files/cuda-file.h"
#include "program/files/png-reader.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define QUICK "--device emulator --budget 0.01"
#define MARK "--as vector-add --variant cpu --size 70 " QUICK
#define KERNEL                                                                                     \
    "__global__ void plus(const float *a, const float *b, float *out, int n) { /* zq_body */\n"    \
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"                                         \
    "    if (i < n) out[i] = PLUS(a[i], b[i]);\n}\n"

/* Returns the file's text or, for a PNG, the experiment embedded in it. */
static char *read_export(const char *path)
{
    g_autoptr(GBytes) file = gx_file_read(path, 1 << 26, NULL);
    g_assert_nonnull(file);
    return gx_is_png(file)
               ? gx_export_read_embedded_json(file, 1 << 26, NULL)
               : g_utf8_make_valid(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
}

static gboolean holds(const char *path, const char *part)
{
    g_autofree char *text = read_export(path);
    return strstr(text, part) != NULL;
}

/* Runs the command through sh, for its redirections. Returns the exit status. */
static int run_in_shell(const char *arguments)
{
    g_autofree char *program = test_program("gpu-explorer"),
                    *script = g_strconcat("\"$0\" ", arguments, NULL), *said = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, program, NULL}, NULL, 0,
                               NULL, NULL, NULL, &said, &status, NULL));
    g_test_message("%s: %s", arguments, said);
    return WEXITSTATUS(status);
}

static void test_nothing_is_replaced(void)
{
    test_write_file("v.csv", "4\n5\n6\n");
    test_write_file("inc/plus.h", "#define PLUS(x, y) ((x) + (y))\n");
    test_write_file("plus.cu", "#include \"inc/plus.h\"\n" KERNEL);
    test_write_file("show-01.png", "a picture");
    test_write_file("show.lesson", "GPU Explorer lesson 1\n# Show\nA summary.\n\n## One\nText.\n\n"
                                   "$ run image-filter --input a=show-01.png\n");
    g_assert_cmpint(link("v.csv", "hard.csv"), ==, 0);
    g_assert_cmpint(symlink("inc/plus.h", "soft.svg"), ==, 0);
    g_assert_cmpint(symlink("new.csv", "ahead.svg"), ==, 0);
    g_assert_cmpint(symlink(".", "here"), ==, 0);
    g_assert_cmpint(run_in_shell("run reduce --variant cpu --size 8 " QUICK
                                 " --save old.gpux --chart old.png >/dev/null"),
                    ==, 0);

    static const char *const cases[][2] = {
        {"run reduce --input a=v.csv:1 --csv ./v.csv", "--csv would replace the input “v.csv”"},
        {"run reduce --input a=v.csv --output out=hard.csv", "--output out would replace"},
        {"run plus.cu --as vector-add --csv plus.cu", "would replace the input"},
        {"run reduce --csv plus.cu", "“plus.cu” is the name of a source file"},
        {"run plus.cu --size 3 --arg a=v.csv --csv here/v.csv", "would replace the input “v.csv”"},
        {"inspect plus.cu --as vector-add --chart soft.svg", "inc/plus.h”"},
        {"run reduce --csv new.csv --chart ahead.svg", "--csv and --chart would both write"},
        {"run copy --output a=new.npy --output out=here/new.npy", "--output a and --output out"},
        {"run old.gpux --save old.gpux", "--save would replace the input “old.gpux”"},
        {"chart old.gpux old.png --chart here/old.png", "would replace the input “old.png”"},
        {"lesson show.lesson --chart show.png", "show-01.png”"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) output = test_cli("%s", cases[i][0]);
        assert_contains(output.err, cases[i][1]);
        g_assert_cmpint(output.status, ==, 2);
        g_assert_cmpstr(output.out, ==, "");
    }
    g_assert_cmpint(run_in_shell("run reduce --json --csv both.csv >both.csv"), ==, 2);
    g_assert_cmpint(run_in_shell("compile plus.cu >>inc/plus.h"), ==, 2);
    g_assert_cmpint(
        run_in_shell("run reduce --variant cpu --size 8 " QUICK " --csv /dev/null >log.txt 2>&1"),
        ==, 0);

    g_autofree char *values = read_export("v.csv"), *header = read_export("inc/plus.h");
    g_assert_cmpstr(values, ==, "4\n5\n6\n");
    g_assert_cmpstr(header, ==, "#define PLUS(x, y) ((x) + (y))\n");
    g_assert_false(g_file_test("new.csv", G_FILE_TEST_EXISTS));
}

/* Returns why `name` was not read for a file with this line, or NULL if it was. */
static char *refusal_of(const char *operation, const char *folder, const char *name)
{
    g_autoptr(GxJob) job = test_job("%s", operation);
    g_autofree char *text = g_strdup_printf("#include \"%s\"\n", name);
    if (folder)
        gx_job_add_include_folder(job, folder);
    gx_cuda_file_attach(job, "class/work/mine.cu", text);
    char *reason = g_strdup(g_hash_table_lookup(job->refused, name));
    g_assert_cmpint(g_hash_table_contains(job->code, name), ==, reason == NULL);
    return reason;
}

static void write_class(void)
{
    test_write_file("class/zq_key/plus.h", "#define PLUS(x, y) ((x) + (y)) /* zq_outside */\n");
    test_write_file("class/work/parts/near.h", "/* zq_inside */\n");
    test_write_file("class/work/mine.cu",
                    "#include \"parts/near.h\"\n#include \"../zq_key/plus.h\"\n" KERNEL);
}

static void test_which_headers_are_read(void)
{
    write_class();
    test_write_file("class/work/theirs.cu", KERNEL);
    test_write_file("class/work/helpers.cu", "__device__ int one() { return 1; }\n");
    test_write_file("class/work-too/x.h", "\n");
    g_assert_cmpint(symlink("../zq_key", "class/work/door"), ==, 0);
    static const char *const cases[][4] = {
        {"vector-add", NULL, "parts/near.h", NULL},
        {"vector-add", NULL, "helpers.cu", NULL},
        {"vector-add", NULL, "../zq_key/plus.h", GX_REFUSED_OUTSIDE},
        {"vector-add", NULL, "../work-too/x.h", GX_REFUSED_OUTSIDE},
        {"vector-add", NULL, "door/plus.h", GX_REFUSED_OUTSIDE},
        {"vector-add", NULL, "theirs.cu", GX_REFUSED_KERNEL},
        {"vector-add", "class/zq_key", "../zq_key/plus.h", NULL},
        {"vector-add", "class/zq_key", "plus.h", NULL},
        {"vector-add", "class/zq_key", "../work-too/x.h", GX_REFUSED_OUTSIDE},
        {"vector-add", "class/work", "theirs.cu", NULL},
        {GX_STANDALONE_KERNEL, NULL, "../zq_key/plus.h", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *reason = refusal_of(cases[i][0], cases[i][1], cases[i][2]);
        g_assert_cmpstr(reason, ==, cases[i][3]);
    }

    g_assert_cmpint(symlink("theirs.cu", "class/work/link.cu"), ==, 0);
    g_auto(TestOutput) refused = test_cli("run class/work/mine.cu " MARK " --json"),
                       linked = test_cli("run class/work/link.cu " MARK " --json");
    g_assert_cmpint(refused.status, ==, 1);
    assert_contains(refused.err, "mine.cu:2: error: “../zq_key/plus.h” is not read");
    assert_contains(refused.err, "with -I");
    g_assert_null(strstr(refused.out, "zq_outside"));
    g_assert_cmpint(linked.status, ==, 2);
    assert_contains(linked.err, "is a link to another file");
}

static guint count_code(const char *path)
{
    g_autoptr(GxExperiment) experiment = gx_experiment_load(path, NULL);
    g_assert_cmpuint(experiment->runs->len, ==, 1);
    return g_hash_table_size(experiment->job->code);
}

static void test_which_code_is_carried(void)
{
    write_class();
    g_assert_cmpint(run_in_shell("run class/work/mine.cu " MARK " -Iclass/zq_key --json "
                                 "--save c.gpux --chart c.png >c.json 2>said.txt"),
                    ==, 0);
    g_assert_cmpint(run_in_shell("chart c.gpux --embed-code --chart all.png"), ==, 0);
    static const char *const files[] = {"c.png", "c.json", "c.gpux", "all.png"};
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_assert_cmpint(holds(files[i], "zq_body"), ==, i >= 1);
        g_assert_cmpint(holds(files[i], "zq_inside"), ==, i >= 2);
        g_assert_cmpint(holds(files[i], "zq_outside"), ==, i >= 3);
        g_assert_false(holds(files[i], here));
        g_assert_cmpuint(count_code(files[i]), ==, 3);
    }
    g_assert_false(holds("c.png", "zq_key"));
    g_assert_true(holds("said.txt", "does not carry it: ../zq_key/plus.h."));

    /* Code that has changed is not passed off as what ran, and the results still open. */
    test_write_file("class/work/mine.cu", KERNEL);
    g_assert_cmpuint(count_code("c.png"), ==, 0);
    g_auto(TestOutput) again = test_cli("run c.png");
    g_assert_cmpint(again.status, ==, 2);
    assert_contains(again.err, "missing or has changed: mine.cu");
}

static void assert_adds_up_to(const char *experiment, const char *sums)
{
    g_auto(TestOutput) output = test_cli("run %s --print out", experiment);
    g_assert_cmpstr(output.out, ==, sums);
}

static void test_inputs_lose_their_folders(void)
{
    test_write_file("zq_ada/left/d.csv", "1.5\n2\n");
    test_write_file("project/zq_data/d.csv", "10.5\n20\n");
    g_assert_cmpint(
        run_in_shell("run vector-add --variant cpu " QUICK " --input a=\"$PWD/zq_ada/left/d.csv\" "
                     "--input b=project/zq_data/d.csv --save project/e.gpux --chart e.png "
                     "--csv e.csv --json >e.json"),
        ==, 0);
    static const char *const files[] = {"project/e.gpux", "e.png", "e.csv", "e.json"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        g_assert_false(holds(files[i], "zq_"));

    /* The caption is drawn, and is in a text chunk too. */
    g_autoptr(GdkPixbuf) picture = gdk_pixbuf_new_from_file("e.png", NULL);
    assert_contains(gdk_pixbuf_get_option(picture, "tEXt::Description"), "a = d.csv · b = d.csv");
    assert_adds_up_to("project/e.gpux", "out = 12 22\n");
    assert_adds_up_to("e.png", "out = 12 22\n");

    /* On another computer, a project's own files are still found below it. */
    g_assert_cmpint(run_in_shell("run scan --variant cpu " QUICK " --input a=project/zq_data/d.csv "
                                 "--save project/s.gpux >/dev/null"),
                    ==, 0);
    g_assert_cmpint(g_rename("project", "moved"), ==, 0);
    g_assert_cmpint(g_rename(".state", "lost"), ==, 0);
    g_autoptr(GxExperiment) moved = gx_experiment_load("moved/s.gpux", NULL);
    g_assert_true(g_str_has_suffix(gx_job_get(moved->job, "input.a"), "/moved/zq_data/d.csv"));
}

static void test_messages_lose_their_folders(void)
{
    static const char *const cases[][2] = {
        {"/opt/ada/lib/libx.so: cannot open", "…/libx.so: cannot open"},
        {"run “pip install x --target ~/.local/share/x”.", "run “pip install x --target …/x”."},
        {"Cannot read “/srv/Ada Byron/d.csv”.", "Cannot read “…/d.csv”."},
        {"ada@maths@lab: Permission denied", "lab: Permission denied"},
        {"../common/x.h:3: error", "…/x.h:3: error"},
        {"3 GB/s for a/b/c and (x)/y/z", "3 GB/s for a/b/c and (x)/y/z"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = gx_redact(cases[i][0]);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/export-safety/nothing-is-replaced", test_nothing_is_replaced);
    g_test_add_func("/export-safety/which-headers-are-read", test_which_headers_are_read);
    g_test_add_func("/export-safety/which-code-is-carried", test_which_code_is_carried);
    g_test_add_func("/export-safety/inputs-lose-their-folders", test_inputs_lose_their_folders);
    g_test_add_func("/export-safety/messages-lose-their-folders", test_messages_lose_their_folders);
    return test_run();
}
