#include "worker/task.h"

#include "backend/module.h"
#include "core/error.h"

#include <glib/gi18n.h>

struct GxTask {
    GxBackend *backend;
    const GxHostOperation *host;
    GxModule *module;
    GxProgram *program;

    /* One of these four runs. */
    GxCpuFunc linked;
    void (*compiled)(void **arguments);
    const GxHostLibrary *library;
    GxScript *script;

    GxCall call;
    const char *library_name;
    GxKernelValue values[GX_MAX_ARGUMENTS];
    void *arguments[GX_MAX_ARGUMENTS];
};

gboolean gx_task_check(const GxPoint *point, GError **error)
{
    const GxHostOperation *host = gx_host_operation(point->operation);
    const char *reason = host->declines ? host->declines(point) : NULL;
    if (reason)
        return gx_fail(error, GX_ERROR_UNAVAILABLE, "%s", reason);
    if (point->variant->kind == GX_VARIANT_LIBRARY && point->processor != GX_PROCESSOR_GPU)
        return gx_fail(error, GX_ERROR_UNAVAILABLE, _("%s runs only on a real GPU."),
                       gx_variant_title(point->variant));
    return TRUE;
}

static gboolean load(GxTask *task, const GxPoint *point, GBytes *image, GError **error)
{
    GxVariantKind kind = point->variant->kind;
    if (kind == GX_VARIANT_KERNEL) {
        task->program = task->backend->load(task->backend, image, error);
        return task->program != NULL;
    }
    if (kind == GX_VARIANT_CPU && image) {
        task->module = gx_module_load(image, error);
        if (task->module)
            task->compiled = (void (*)(void **))gx_module_symbol(task->module, "gx_entry");
        return task->module != NULL;
    }
    if (kind == GX_VARIANT_CPU) {
        task->linked = gx_host_cpu_variant(point);
        task->library = task->linked ? NULL : &task->host->cpu_library;
    } else if (kind == GX_VARIANT_LIBRARY) {
        task->library = &task->host->library;
    }
    return TRUE;
}

GxTask *gx_task_new(GxBackend *backend, const GxPoint *point, GBytes *image, GError **error)
{
    GxTask *task = g_new0(GxTask, 1);
    task->backend = backend;
    task->host = gx_host_operation(point->operation);
    if (!load(task, point, image, error))
        g_clear_pointer(&task, gx_task_free);
    return task;
}

void gx_task_unbind(GxTask *task)
{
    g_clear_pointer(&task->script, gx_script_free);
    if (task->call.state && task->library && task->library->free_state)
        task->library->free_state(task->call.state);
    task->call = (GxCall){0};
}

void gx_task_free(GxTask *task)
{
    gx_task_unbind(task);
    if (task->program)
        task->backend->unload(task->backend, task->program);
    g_clear_pointer(&task->module, gx_module_free);
    g_free(task);
}

static GxKernelValue value_of(const GxCall *call, const GxArgument *argument)
{
    if (argument->kind == GX_ARGUMENT_ARRAY)
        return (GxKernelValue){
            call->arrays[gx_operation_array(call->point->operation, argument->name)]};
    if (argument->kind == GX_ARGUMENT_SCRATCH)
        return (GxKernelValue){call->scratch};

    double number = gx_point_argument(call->point, argument);
    if (argument->kind == GX_ARGUMENT_INT)
        return (GxKernelValue){.i32 = (int)number};
    if (argument->kind == GX_ARGUMENT_SIZE)
        return (GxKernelValue){.size = (size_t)number};
    return gx_kernel_real(call->point->type, number);
}

gboolean gx_task_bind(GxTask *task, const GxCall *call, GError **error)
{
    gx_task_unbind(task);
    task->call = *call;
    const GxArgument *arguments = call->point->operation->arguments;
    for (guint i = 0; arguments && arguments[i].name; i++) {
        task->values[i] = value_of(call, &arguments[i]);
        task->arguments[i] = &task->values[i];
    }

    if (task->library) {
        task->library_name = task->library->open(&task->call, error);
        return task->library_name != NULL;
    }
    if (call->point->variant->kind == GX_VARIANT_CPU)
        return TRUE;

    task->script = gx_script_new(task->backend, task->program, call->point, task->values);
    GxKernelCall described = gx_script_described_call(task->script);
    if (task->host->write_script)
        task->host->write_script(task->script, &task->call);
    else
        gx_script_launch(task->script, &described);
    return gx_script_check(task->script, error);
}

gboolean gx_task_run(GxTask *task, GError **error)
{
    if (task->script)
        return gx_script_play(task->script, error);
    if (task->library)
        return task->library->run(&task->call, error);
    if (task->compiled)
        task->compiled(task->arguments);
    else
        task->linked(&task->call);
    return TRUE;
}

gboolean gx_task_trace(GxTask *task, GxResult *result, GError **error)
{
    return !task->script || gx_script_trace(task->script, result, error);
}

const char *gx_task_library(const GxTask *task)
{
    return task->library_name;
}
