#include "program/options/run-options.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "program/chart/inspect/inspect-charts.h"
#include "program/chart/views/view-table.h"
#include "program/experiment/portable-json.h"
#include "program/files/cuda-file.h"

#include <glib/gi18n.h>

/* A GOptionEntry. The kind is followed by the variable, the help and the name of the value. */
#define OPTION(name, kind, ...)                                                                    \
    {                                                                                              \
        name, 0, 0, kind, __VA_ARGS__                                                              \
    }

/* Texts are parsed as file names, which GLib leaves as typed. It would convert a
 * G_OPTION_ARG_STRING from the locale's character set, and so refuse UTF-8 under LANG=C. */
#define TEXT(name, ...) OPTION(name, G_OPTION_ARG_FILENAME, __VA_ARGS__)
#define TEXTS(name, ...) OPTION(name, G_OPTION_ARG_FILENAME_ARRAY, __VA_ARGS__)
#define NUMBER(name, ...) OPTION(name, G_OPTION_ARG_INT, __VA_ARGS__, "N")
#define FLAG(name, ...) OPTION(name, G_OPTION_ARG_NONE, __VA_ARGS__)

static gboolean set_pairs(GxJob *job, const char *option, GStrv pairs, GError **error)
{
    for (; pairs && *pairs; pairs++) {
        g_auto(GStrv) parts = g_strsplit(*pairs, "=", 2);
        if (!parts[0] || !parts[1] || *g_strstrip(parts[0]) == '\0')
            return gx_refuse(error, _("--%s takes NAME=VALUE, not “%s”."), option, *pairs);
        g_autofree char *field = g_strconcat(option, ".", parts[0], NULL);
        gx_job_set(job, field, parts[1]);
    }
    return TRUE;
}

static gboolean apply_demo(GxRunOptions *options, const char *name, GError **error)
{
    const GxOperation *operation = gx_operation_find(options->job->operation, error);
    if (!operation)
        return FALSE;
    if (!operation->demos)
        return gx_refuse(error, _("%s has no demonstrations."), operation->name);
    g_autofree const char **names = gx_strv_of_rows(operation->demos);
    int index =
        gx_strv_choose(names, name, _("There is no demonstration “%s”. Choose from: %s."), error);
    if (index < 0)
        return FALSE;
    gx_job_apply_demo(options->job, &operation->demos[index]);
    if (!options->view && (options->chart || options->lesson_code))
        options->view = g_strdup(operation->demos[index].view);
    return TRUE;
}

/* Takes what the options do not say from a saved experiment. */
static gboolean apply_experiment(GxRunOptions *options, const char *path, GError **error)
{
    g_autoptr(GxExperiment) saved = gx_experiment_load(path, error);
    if (!saved || !gx_portable_check_code(saved->job, error))
        return FALSE;
    options->source = g_strdup(path);
    gx_job_apply_defaults(options->job, saved->job);
    GxInspectSelection *typed = &options->selection;
    /* The view applies only to the same command. Only `inspect` has a launch. */
    if (saved->is_inspection != (typed->launch > 0))
        return TRUE;
    if (options->chart && !options->view)
        options->view = g_strdup(saved->view);
    if (options->chart && !options->title)
        options->title = g_strdup(saved->title);
    if (options->chart && !options->hide)
        options->saved_hidden = g_steal_pointer(&saved->hidden);
    const GxInspectSelection *old = &saved->selection;
    if (saved->is_inspection)
        *typed =
            (GxInspectSelection){.launch = typed->launch > 1 ? typed->launch : MAX(old->launch, 1),
                                 .line = typed->line ? typed->line : old->line,
                                 .layer = typed->layer ? typed->layer : old->layer,
                                 .registers = typed->registers ? typed->registers : old->registers,
                                 .full = typed->full || old->full};
    return TRUE;
}

/* The operand names an operation, a .cu file or a saved experiment. */
static gboolean apply_operand(GxRunOptions *options, const char *operand, const char *as,
                              GError **error)
{
    GxJob *job = options->job;
    const GxLessonCode *lesson = options->lesson_code;
    if (as && !gx_is_cuda_file(operand))
        return gx_refuse(error, _("--as is for a .cu file."));
    if (gx_experiment_is_file(operand) && !lesson)
        return apply_experiment(options, operand, error);
    if (!gx_is_cuda_file(operand)) {
        gx_job_set(job, "operation", operand);
        return TRUE;
    }

    gx_job_set(job, "operation", as ? as : GX_STANDALONE_KERNEL);
    if (lesson && g_hash_table_contains(lesson->files, operand)) {
        gx_cuda_file_attach(job, operand, g_hash_table_lookup(lesson->files, operand));
        return TRUE;
    }
    g_autofree char *path = g_canonicalize_filename(operand, lesson ? lesson->folder : NULL),
                    *text = gx_cuda_file_read(lesson ? path : operand, NULL, error);
    if (text)
        gx_cuda_file_attach(job, path, text);
    return text != NULL;
}

static gboolean add_include_folders(GxRunOptions *options, GStrv folders, GError **error)
{
    if (!gx_options_resolve_folders(
            folders, options->lesson_code ? options->lesson_code->folder : NULL, error))
        return FALSE;
    for (; folders && *folders; folders++)
        gx_job_add_include_folder(options->job, *folders);
    return TRUE;
}

/* Parses the operand and the options. It adds those that decide what is compiled to `syntax`, as
 * its first list of entries. */
static gboolean parse(GxRunOptions *options, GStrv args, GxCommandSyntax syntax, GError **error)
{
    GxJob *job = options->job;
    g_auto(GStrv) parameters = NULL, defines = NULL, folders = NULL;
    g_autofree char *as = NULL;
    const GOptionEntry shared[] = {
        TEXT("device", &job->device,
             _("cuda:0, emulator, emulator:PROFILE, emulator:FILE.json or all; default the fastest "
               "GPU"),
             _("ID[,ID]")),
        TEXT("type", &job->type, _("f32, f64 or i32, if the operation supports that type"),
             _("TYPE")),
        TEXT("block", &job->block, _("Threads per block"), "X[xY[xZ]]"),
        TEXTS("set", &parameters, _("A parameter of the operation"), _("NAME=VALUE")),
        TEXT("kernel", &job->kernel, _("Which of a file’s kernels, as in add or add<32>"),
             _("NAME")),
        TEXTS("define", &defines, _("A macro for the file"), _("NAME=VALUE")),
        {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
         _("A further folder that the file’s headers may come from"), _("DIR")},
        TEXT("as", &as, _("Make the file one more variant of this operation"), _("OPERATION")),
        TEXT("like", &job->like, _("The variant that the file is launched like; default naive"),
             _("VARIANT")),
        {0},
    };
    syntax.entries[0] = shared;
    syntax.machines = options->machines = gx_machine_options_new();
    syntax.max_operands = 1;
    /* In a lesson, --help must not end the program. */
    if (options->lesson_code)
        syntax.summary = NULL;
    g_auto(GStrv) split = gx_options_split_attached(args, shared),
                  arguments = gx_options_parse(&syntax, split, error);
    if (!arguments)
        return FALSE;
    if (!arguments[1])
        return gx_refuse(
            error, _("Name an operation or a .cu file. “gpu-explorer list” shows the operations."));
    gx_job_add_defines(job, (const char *const *)defines);
    return (options->lesson_code ||
            gx_profile_files_read(&options->profiles, &job->device, error)) &&
           add_include_folders(options, folders, error) &&
           apply_operand(options, arguments[1], as, error) &&
           set_pairs(job, "set", parameters, error);
}

gboolean gx_compile_options_parse(GxRunOptions *options, GStrv args, GError **error)
{
    const GOptionEntry entries[] = {
        FLAG("ptx", &options->ptx, _("Print the PTX, with the source line of each instruction")),
        FLAG("json", &options->json, _("Print JSON")),
        {0},
    };
    options->job = gx_job_new();
    GxCommandSyntax syntax = {"FILE.cu|formula",
                              _("List a file’s kernels, and compile one without running it."),
                              .entries = {NULL, entries}};
    return parse(options, args, syntax, error);
}

/* Parses the options that decide a launch and its data, the command's `extra` ones, and those of
 * parse(). */
static gboolean parse_launch(GxRunOptions *options, GStrv args, const char *summary,
                             const GOptionEntry *extra, GError **error)
{
    GxJob *job = options->job;
    g_auto(GStrv) kernel_args = NULL, inputs = NULL;
    const GOptionEntry shared[] = {
        TEXT("size", &job->size, _("4096, 10M, 2^20 or 64x32x8"), _("SIZE")),
        TEXT("grid", &job->grid, _("Blocks in the grid; computed unless given"), "X[xY[xZ]]"),
        TEXTS(
            "input", &inputs,
            _("A .npy, CSV or image file, random, zeros, ones, iota, or an expression in i and n"),
            _("NAME=SOURCE")),
        TEXTS("arg", &kernel_args, _("For a file’s kernel: n=1024, a=random[1024] or a=file.npy"),
              _("NAME=VALUE")),
        TEXT("shared", &job->shared, _("Its dynamic shared memory, as in 1024 or 4*block"),
             _("BYTES")),
        FLAG("no-estimate", &job->no_estimate, _("Do not estimate the kernels’ times")),
        TEXT("seed", &job->seed, _("For random inputs; default 1"), "N"),
        TEXT("timeout", &job->timeout, _("End a launch that takes longer"), _("SECONDS")),
        {0},
    };
    GxCommandSyntax syntax = {_("OPERATION|FILE.cu"), summary, .entries = {NULL, shared, extra},
                              .style = &options->style};
    return parse(options, args, syntax, error) && set_pairs(job, "arg", kernel_args, error) &&
           set_pairs(job, "input", inputs, error);
}

gboolean gx_inspect_options_parse(GxRunOptions *options, GStrv args, GError **error)
{
    g_autofree char *views = gx_strv_join(gx_inspect_view_names);
    options->job = gx_job_new();
    options->selection.launch = 1;
    const GOptionEntry entries[] = {
        TEXT("variant", &options->job->variant, _("The kernel, or two to compare; default naive"),
             _("A[,B]")),
        FLAG("full", &options->selection.full, _("Trace every block, however long it takes")),
        NUMBER("launch", &options->selection.launch,
               _("Which launch is counted, of a variant that makes several")),
        NUMBER("registers", &options->selection.registers,
               _("Registers per thread, in place of the compiler’s number")),
        FLAG("json", &options->json, _("Print JSON in place of the table")),
        TEXT("chart", &options->chart, _("Draw into a .png, .svg or .pdf file"), _("FILE")),
        TEXT("view", &options->view, views, _("NAME")),
        TEXT("title", &options->title, _("Your own title for the chart"), _("TEXT")),
        NUMBER("line", &options->selection.line, _("The source line that the view “warp” shows")),
        NUMBER("layer", &options->selection.layer,
               _("The layer, along z, that the view “launch” shows")),
        {0},
    };
    return parse_launch(options, args,
                        _("Trace a launch on the emulator: its memory accesses line by line, its "
                          "occupancy and its faults."),
                        entries, error);
}

static const char *choose_output_variant(const GxJob *job)
{
    const GxOperation *operation = gx_operation_find(job->operation, NULL);
    if (operation && operation->output_variant)
        return operation->output_variant;
    return job->block || job->grid ? GX_NAIVE_VARIANT : GX_TUNED_VARIANT;
}

gboolean gx_run_options_parse(GxRunOptions *options, GStrv args, GError **error)
{
    GxJob *job = options->job = gx_job_new();
    g_autofree char *demo = NULL;
    const GOptionEntry entries[] = {
        TEXT("demo", &demo, _("A ready-made experiment; other options change it"), _("NAME")),
        TEXT("variant", &job->variant, _("Variants to run, or all"), _("A[,B]")),
        TEXT("memory", &job->memory,
             _("Host memory: pinned (default), pageable, mapped or managed"), _("KIND")),
        TEXT("show", &job->show, _("The array of a file or a formula that is drawn"), _("NAME")),
        FLAG("compare", &job->compare,
             _("Check a file’s output on the GPU against the emulator’s")),
        FLAG("no-inspect", &job->no_inspect,
             _("Do not trace your kernel for races and out-of-bounds accesses; for timing runs")),
        FLAG("estimate-only", &job->estimate_only,
             _("Estimate the kernels’ times without running them on the emulator")),
        TEXTS("output", &options->outputs,
              _("Save an array as .npy, .csv or .png after the operation has run once"),
              _("NAME=FILE")),
        TEXTS("print", &options->prints, _("Print an array, or a slice such as out[0:30]"),
              _("SLICE")),
        TEXT("baseline", &job->baseline,
             _("What speed-ups compare with; default the fastest CPU variant, or cpu in saved "
               "results and the view “speedup”"),
             _("VARIANT")),
        TEXT("budget", &job->budget,
             _("Time limit for each configuration; longer ones are skipped"), _("SECONDS")),
        FLAG("force", &job->force,
             _("Run even the configurations that would exceed the time limit")),
        FLAG("warm-cache", &job->warm_cache,
             _("Do not flush the GPU’s L2 cache before each sample")),
        FLAG("traps", &job->traps,
             _("Also time each kernel in the wrong ways, to show common mistakes")),
        FLAG("json", &options->json, _("Print JSON in place of the table")),
        FLAG("no-curves", &options->no_curves,
             _("Leave the curves and previews of the output out of the JSON")),
        TEXT("csv", &options->csv, _("Save the results as a table"), _("FILE")),
        TEXT("chart", &options->chart, _("Draw into a .png, .svg or .pdf file"), _("FILE")),
        TEXT("view", &options->view, gx_view_names(), _("NAME")),
        TEXT("at", &options->at, _("The size that the chart is about"), _("SIZE")),
        TEXT("explain", &options->explain, _("The variant that the view “why” explains"),
             _("NAME")),
        TEXT("title", &options->title, _("Your own title for the chart"), _("TEXT")),
        TEXT("hide", &options->hide, _("Variants to leave out of the chart"), _("A[,B]")),
        TEXT("save", &options->save, _("Save the experiment with its results"), _("FILE.gpux")),
        {0},
    };
    if (!parse_launch(
            options, args,
            _("Run, check and time an operation, or a kernel of your own. A list (10,50,500) or a "
              "doubling range (2^10..2^24) makes a sweep."),
            entries, error) ||
        (demo && !apply_demo(options, demo, error)))
        return FALSE;

    if (options->machines->len > 1 && (options->prints || options->outputs))
        return gx_refuse(error, _("--print and --output take one machine."));
    /* A printed or saved array must come from one variant, so choose one. */
    if (!job->variant && (options->prints || options->outputs))
        gx_job_set(job, "variant", job->file ? "" : choose_output_variant(job));
    return TRUE;
}

void gx_run_options_clear(GxRunOptions *options)
{
    gx_profile_files_clear(&options->profiles);
    g_clear_pointer(&options->job, gx_job_unref);
    g_clear_pointer(&options->machines, g_ptr_array_unref);
    g_free(options->source);
    g_free(options->csv);
    g_free(options->chart);
    g_free(options->view);
    g_free(options->at);
    g_free(options->explain);
    g_free(options->title);
    g_free(options->hide);
    g_strfreev(options->saved_hidden);
    g_free(options->save);
    gx_export_options_clear(&options->style);
    g_strfreev(options->prints);
    g_strfreev(options->outputs);
}

char *gx_run_option_for_field(const char *field)
{
    char *option =
        g_str_equal(field, "operation") ? g_strdup("run") : g_strconcat("--", field, NULL);
    char *dot = strchr(option, '.');
    if (dot)
        *dot = ' ';
    return option;
}
