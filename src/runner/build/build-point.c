#include "runner/build/build-point.h"

#include "common/job/launch-config.h"
#include "common/plan/plan.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "common/util/strv.h"
#include "engine/emulator/kernel-compiler.h"
#include "runner/build/compile-cache.h"
#include "runner/build/point-source.h"
#include "runner/machine/local-machine.h"

#include <glib/gi18n.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>

void gx_parsed_file_clear(GxParsedFile *parsed)
{
    g_clear_pointer(&parsed->unit, gx_unit_free);
    g_clear_pointer(&parsed->defines, g_strfreev);
    g_clear_pointer(&parsed->entries, g_strfreev);
    g_clear_pointer(&parsed->signature, gx_signature_unref);
}

/* Returns whether the file lacks the second kernel of a `naive` variant that makes several
 * passes. */
static gboolean lacks_passes(const GxPoint *model, const char *const *kernels)
{
    const char *const *entries = model->variant->entries;
    return entries && entries[1] && gx_point_runs_like(model, GX_NAIVE_VARIANT) &&
           !g_strv_contains(kernels, entries[1]);
}

/* `model` is a point of the built-in variant that the file is launched like, or of the file as that
 * variant. It is NULL for a file that stands by itself. */
static gboolean open_file(GxParsedFile *parsed, const GxJob *job, const GxPoint *model,
                          const GxCompiler *target, GCancellable *cancellable, GError **error)
{
    parsed->defines = model ? gx_point_source_defines(model) : NULL;
    const GxCompiler *gcc = gx_local_compiler(GX_COMPILER_FOR_KERNELS, gx_local_emulator(), error);
    GxUnitSettings settings = {.gcc = gcc,
                               .target = target,
                               .operation = model ? model->operation : NULL,
                               .defines = parsed->defines,
                               .real = model ? model->type : GX_TYPE_F32,
                               .cancellable = cancellable};
    parsed->unit = gcc ? gx_unit_new(job, &settings, error) : NULL;
    if (!parsed->unit)
        return FALSE;

    g_auto(GStrv) kernels = gx_unit_kernels(parsed->unit);
    gboolean is_launched_once = model && lacks_passes(model, (const char *const *)kernels);
    if (is_launched_once && !job->kernel && g_strv_length(kernels) > 1) {
        g_autofree char *expected = gx_operation_signature(model->operation);
        return gx_refuse(error,
                         _("%s has several kernels, but one is expected, %s, which is launched "
                           "once. Choose it with --kernel, or name with --like the built-in "
                           "variant whose kernels and launches the file has."),
                         job->file, expected);
    }
    const char *const *entries = model && !is_launched_once ? model->variant->entries : NULL;
    g_autofree char *kernel =
        entries ? NULL
                : gx_unit_choose(parsed->unit, model ? model->operation->entry : NULL, error);
    if (!kernel && !entries)
        return FALSE;
    parsed->entries = g_strdupv(entries ? (char **)entries : (char *[]){kernel, NULL});
    parsed->signature =
        gx_unit_signature(parsed->unit, (const char *const *)parsed->entries, error);
    if (parsed->signature)
        parsed->signature->is_launched_once = is_launched_once;
    return parsed->signature != NULL;
}

const GxDevice *gx_build_first_device(const GxJob *job)
{
    g_auto(GStrv) ids = gx_strv_split(job->device ? job->device : "");
    const GxDevice *device = gx_local_device(ids[0]);
    return device ? device : gx_machine_default_device(gx_local_machine());
}

/* Returns a small point of the variant, with the job's block, type and parameters if they are
 * valid. If they are not, planning the job itself will refuse them later. */
static GxPoint find_model(const GxJob *job, const GxOperation *operation, const GxVariant *variant)
{
    g_autoptr(GxJob) plain = gx_job_new();
    gx_job_set(plain, "operation", operation->name);
    gx_job_set(plain, "variant", variant->name);
    gx_job_set(plain, "size", "16");
    g_autoptr(GxJob) fuller = gx_job_copy(plain);
    gx_job_set(fuller, "block", job->block);
    gx_job_set(fuller, "type", job->type);
    gx_job_copy_table(fuller->parameters, job->parameters);
    g_autoptr(GxPlan) plan = gx_plan_new(fuller, gx_local_machine()),
                      fallback =
                          gx_plan_refusal(plan) ? gx_plan_new(plain, gx_local_machine()) : NULL;
    return *gx_plan_point(fallback ? fallback : plan, 0);
}

gboolean gx_parsed_file_open_for_job(GxParsedFile *parsed, const GxJob *job,
                                     const GxCompiler *target, GCancellable *cancellable,
                                     GError **error)
{
    if (g_str_equal(job->operation, GX_STANDALONE_KERNEL))
        return open_file(parsed, job, NULL, target, cancellable, error);
    const GxOperation *operation = gx_operation_find(job->operation, error);
    const GxVariant *variant = operation ? gx_user_variant_model(job, operation, error) : NULL;
    if (!variant)
        return FALSE;
    GxPoint model = find_model(job, operation, variant);
    return open_file(parsed, job, &model, target, cancellable, error);
}

/* `names` are the names by which the worker will look up the source's entries. */
static GxCompiledCode *compile(const GxCompiler *compiler, const GxSource *source,
                               const char *const *names, GCancellable *cancellable, GError **error)
{
    g_autoptr(GxCompileResult) compiled = gx_cache_compile(compiler, source, cancellable, error);
    if (!compiled)
        return NULL;
    GxCompiledCode code = {.image = g_bytes_ref(compiled->image),
                           .names = json_object_new(),
                           .log = g_strdup(compiled->log)};
    /* The compiler lists the symbols of the entries, and then those of the variables. */
    char **variable = source->variables;
    for (char **name = compiled->names; *name; name++)
        gx_json_set_string(code.names, *names ? *names++ : *variable++, *name);
    return g_memdup2(&code, sizeof code);
}

static GxCompiledCode *build_file(const GxPoint *point, const GxJob *job,
                                  const GxCompiler *compiler, const GxDevice *device,
                                  GxCompileMode mode, GCancellable *cancellable, GError **error)
{
    g_auto(GxParsedFile) parsed = {0};
    if (!open_file(&parsed, job, point->variant->like ? point : NULL, compiler, cancellable,
                   error) ||
        !gx_user_launch_check(point, parsed.signature, device, &(GxText){0}, error) ||
        !gx_launch_check_bounds(&point->block, parsed.signature->max_threads, error))
        return NULL;
    g_autoptr(GxSource) source = gx_unit_source(parsed.unit, (const char *const *)parsed.entries,
                                                parsed.signature, mode, error);
    const char *const only[] = {point->operation->entry, NULL};
    GxCompiledCode *code =
        source ? compile(compiler, source, point->variant->entries ? point->variant->entries : only,
                         cancellable, error)
               : NULL;
    if (!code) {
        gx_unit_add_hints(parsed.unit, error);
        return NULL;
    }
    code->signature = gx_signature_ref(parsed.signature);

    /* For a GPU, NVRTC and the driver make these checks themselves. */
    gboolean is_emulated = mode == GX_COMPILE_TRACE || mode == GX_COMPILE_COUNT ||
                           (mode == GX_COMPILE_IMAGE && device->kind == GX_DEVICE_EMULATOR);
    gsize shared_bytes = is_emulated ? gx_emulator_static_shared_bytes(code->image) : 0;
    if (is_emulated && (!gx_unit_check_device(parsed.unit, device, shared_bytes, error) ||
                        !gx_user_launch_check_shared(point, shared_bytes, device, error)))
        g_clear_pointer(&code, gx_compiled_code_free);
    return code;
}

static const GxCompiler *choose_compiler(const GxPoint *point, const GxDevice *device,
                                         GxCompileMode mode, GError **error)
{
    if (!device)
        return gx_local_compiler(
            point->variant->is_user_code ? GX_COMPILER_FOR_LOOPS : GX_COMPILER_FOR_C, NULL, error);
    return gx_local_compiler(
        mode == GX_COMPILE_RESOURCES ? GX_COMPILER_FOR_LISTINGS : GX_COMPILER_FOR_KERNELS,
        mode == GX_COMPILE_TRACE || mode == GX_COMPILE_COUNT ? gx_local_emulator() : device, error);
}

/* Returns the processor time of the calling thread, and of the compilers that have ended. */
static double used_cpu_ms(void)
{
    struct timespec thread;
    struct rusage children;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &thread);
    getrusage(RUSAGE_CHILDREN, &children);
    return 1e3 * (double)(thread.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e3 +
           (double)thread.tv_nsec / 1e6;
}

GxCompiledCode *gx_build_point(const GxPoint *point, const GxJob *job, GxCompileMode mode,
                               GCancellable *cancellable, GError **error)
{
    gint64 start_us = g_get_monotonic_time();
    double start_cpu_ms = used_cpu_ms();
    const GxDevice *device = gx_local_device(point->device);
    const GxCompiler *compiler = choose_compiler(point, device, mode, error);
    GxCompiledCode *code = NULL;
    if (compiler && point->variant->is_user_code && job->file) {
        code = build_file(point, job, compiler, device, mode, cancellable, error);
    } else if (compiler) {
        g_autoptr(GxSource) source = gx_point_source_new(point, job);
        source->mode = mode;
        code = compile(compiler, source, (const char *const *)source->entries, cancellable, error);
    }
    /* Capping it at the processor time leaves out the waits behind other programs. */
    if (code)
        code->compile_ms =
            fmin((double)(g_get_monotonic_time() - start_us) / 1000, used_cpu_ms() - start_cpu_ms);
    return code;
}
