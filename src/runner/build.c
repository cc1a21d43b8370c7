#include "runner/build.h"

#include "backend/emulator/emulator.h"
#include "core/error.h"
#include "core/launch.h"
#include "core/names.h"
#include "core/own.h"
#include "core/plan.h"
#include "runner/cache.h"
#include "runner/probe.h"
#include "runner/source.h"

#include <glib/gi18n.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>

void gx_reading_clear(GxReading *reading)
{
    g_clear_pointer(&reading->unit, gx_unit_free);
    g_clear_pointer(&reading->defines, g_strfreev);
    g_clear_pointer(&reading->entries, g_strfreev);
    g_clear_pointer(&reading->signature, gx_signature_unref);
}

/* Returns whether the file lacks the second kernel of a `naive` variant that makes several
 * passes. */
static gboolean lacks_passes(const GxPoint *model, const char *const *kernels)
{
    const char *const *entries = model->variant->entries;
    return entries && entries[1] && gx_point_runs_like(model, "naive") &&
           !g_strv_contains(kernels, entries[1]);
}

gboolean gx_reading_open(GxReading *reading, const GxJob *job, const GxPoint *model,
                         const GxCompiler *target, GCancellable *cancellable, GError **error)
{
    reading->defines = model ? gx_source_defines(model) : NULL;
    GxUnitSettings settings = {
        gx_probe_compiler(GX_COMPILER_FOR_KERNELS, gx_probe_emulator(), error),
        target,
        model ? model->operation : NULL,
        reading->defines,
        model ? model->type : GX_TYPE_F32,
        cancellable};
    reading->unit = settings.gcc ? gx_unit_new(job, &settings, error) : NULL;
    if (!reading->unit)
        return FALSE;

    g_auto(GStrv) kernels = gx_unit_kernels(reading->unit);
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
                : gx_unit_choose(reading->unit, model ? model->operation->entry : NULL, error);
    if (!kernel && !entries)
        return FALSE;
    reading->entries = g_strdupv(entries ? (char **)entries : (char *[]){kernel, NULL});
    reading->signature =
        gx_unit_signature(reading->unit, (const char *const *)reading->entries, error);
    if (reading->signature)
        reading->signature->is_launched_once = is_launched_once;
    return reading->signature != NULL;
}

const GxDevice *gx_build_first_device(const GxJob *job)
{
    g_auto(GStrv) ids = gx_names_split(job->device ? job->device : "");
    const GxDevice *device = gx_machine_device(gx_probe_machine(), ids[0], NULL);
    return device ? device : gx_machine_default_device(gx_probe_machine());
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
    g_autoptr(GxPlan) plan = gx_plan_new(fuller, gx_probe_machine()),
                      fallback =
                          gx_plan_refusal(plan) ? gx_plan_new(plain, gx_probe_machine()) : NULL;
    return *gx_plan_point(fallback ? fallback : plan, 0);
}

gboolean gx_reading_open_for_job(GxReading *reading, const GxJob *job, const GxCompiler *target,
                                 GCancellable *cancellable, GError **error)
{
    if (g_str_equal(job->operation, GX_OWN_OPERATION))
        return gx_reading_open(reading, job, NULL, target, cancellable, error);
    const GxOperation *operation = gx_operation_find(job->operation, error);
    const GxVariant *variant = operation ? gx_own_model(job, operation, error) : NULL;
    if (!variant)
        return FALSE;
    GxPoint model = find_model(job, operation, variant);
    return gx_reading_open(reading, job, &model, target, cancellable, error);
}

/* `names` are the names by which the worker will look up the source's entries. */
static GxCode *compile(const GxCompiler *compiler, const GxSource *source, const char *const *names,
                       GCancellable *cancellable, GError **error)
{
    g_autoptr(GxProduct) product = gx_cache_compile(compiler, source, cancellable, error);
    if (!product)
        return NULL;
    GxCode code = {g_bytes_ref(product->image), json_object_new(), .log = g_strdup(product->log)};
    char **variable = source->variables;
    for (char **name = product->names; *name; name++)
        gx_json_set_string(code.names, *names ? *names++ : *variable++, *name);
    return g_memdup2(&code, sizeof code);
}

static GxCode *build_file(const GxPoint *point, const GxJob *job, const GxCompiler *compiler,
                          const GxDevice *device, GxGoal goal, GCancellable *cancellable,
                          GError **error)
{
    g_auto(GxReading) reading = {0};
    if (!gx_reading_open(&reading, job, point->variant->like ? point : NULL, compiler, cancellable,
                         error) ||
        !gx_own_check_launch(point, reading.signature, device, &(GxText){0}, error) ||
        !gx_launch_check_bounds(&point->block, reading.signature->max_threads, error))
        return NULL;
    g_autoptr(GxSource) source = gx_unit_source(reading.unit, (const char *const *)reading.entries,
                                                reading.signature, goal, error);
    const char *const only[] = {point->operation->entry, NULL};
    GxCode *code =
        source ? compile(compiler, source, point->variant->entries ? point->variant->entries : only,
                         cancellable, error)
               : NULL;
    if (!code) {
        gx_unit_explain(reading.unit, error);
        return NULL;
    }
    code->signature = gx_signature_ref(reading.signature);

    /* NVRTC and the driver make these checks themselves. */
    gboolean is_emulated =
        goal == GX_GOAL_TRACE || (goal == GX_GOAL_IMAGE && device->kind == GX_DEVICE_EMULATOR);
    gsize shared_bytes = is_emulated ? gx_emulator_static_shared_bytes(code->image) : 0;
    if (is_emulated && (!gx_unit_check_device(reading.unit, device, shared_bytes, error) ||
                        !gx_own_check_shared(point, shared_bytes, device, error)))
        g_clear_pointer(&code, gx_code_free);
    return code;
}

static const GxCompiler *choose_compiler(const GxPoint *point, const GxDevice *device, GxGoal goal,
                                         GError **error)
{
    if (!device)
        return gx_probe_compiler(point->variant->is_own ? GX_COMPILER_FOR_LOOPS : GX_COMPILER_FOR_C,
                                 NULL, error);
    return gx_probe_compiler(goal == GX_GOAL_RESOURCES ? GX_COMPILER_FOR_LISTINGS
                                                       : GX_COMPILER_FOR_KERNELS,
                             goal == GX_GOAL_TRACE ? gx_probe_emulator() : device, error);
}

GxCode *gx_build_for(const GxPoint *point, const GxJob *job, GxGoal goal, GCancellable *cancellable,
                     GError **error)
{
    const GxDevice *device = gx_machine_device(gx_probe_machine(), point->device, NULL);
    const GxCompiler *compiler = choose_compiler(point, device, goal, error);
    if (!compiler)
        return NULL;
    if (point->variant->is_own && job->file)
        return build_file(point, job, compiler, device, goal, cancellable, error);
    g_autoptr(GxSource) source = gx_source_for_point(point, job);
    source->goal = goal;
    return compile(compiler, source, (const char *const *)source->entries, cancellable, error);
}

/* Returns the processor time of the calling thread, and of the compilers that have ended. */
static double used_cpu_ms(void)
{
    struct timespec own;
    struct rusage children;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    return 1e3 * (double)(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e3 +
           (double)own.tv_nsec / 1e6;
}

GxBuildTimer gx_build_timer_start(void)
{
    return (GxBuildTimer){.start_us = g_get_monotonic_time(), .start_cpu_ms = used_cpu_ms()};
}

double gx_build_timer_ms(const GxBuildTimer *timer)
{
    return fmin((double)(g_get_monotonic_time() - timer->start_us) / 1000,
                used_cpu_ms() - timer->start_cpu_ms);
}
