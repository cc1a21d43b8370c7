#include "worker/task.h"

#include "backend/module.h"
#include "backend/openblas.h"
#include "core/error.h"

#include <glib/gi18n.h>

typedef union {
    void *array;
    int i32;
    size_t size;
    float f32;
    double f64;
} Argument;

struct GxTask {
    GxBackend *backend;
    const GxHostOperation *host;
    const char *library;

    /* One of these four runs. */
    GxCpuFunc linked;
    void (*compiled)(void **arguments);
    GxKernel *kernel;
    GxCublas *cublas;

    GxModule *module;
    GxCall call;
    Argument values[GX_MAX_ARGUMENTS];
    void *arguments[GX_MAX_ARGUMENTS];
};

static gboolean load_for_cpu(GxTask *task, const GxPoint *point, GBytes *image, GError **error)
{
    if (image) {
        task->module = gx_module_load(image, error);
        if (task->module)
            task->compiled = (void (*)(void **))gx_module_symbol(task->module, "gx_entry");
        return task->module != NULL;
    }
    task->linked = gx_host_cpu_variant(point);
    if (task->linked)
        return TRUE;
    task->linked = task->host->openblas;
    task->library = gx_openblas_open(error);
    return task->library != NULL;
}

static gboolean load(GxTask *task, const GxPoint *point, GBytes *image, GError **error)
{
    GxBackend *backend = task->backend;
    switch (point->variant->kind) {
    case GX_VARIANT_CPU:
        return load_for_cpu(task, point, image, error);
    case GX_VARIANT_KERNEL:
        task->kernel = backend->load(backend, image, point->operation->entry, error);
        return task->kernel != NULL;
    default:
        if (!backend->cublas)
            return gx_fail(error, GX_ERROR_UNAVAILABLE, _("%s runs only on a real GPU."),
                           point->variant->label);
        task->cublas = backend->cublas(backend, error);
        task->library = task->cublas ? gx_cublas_description(task->cublas) : NULL;
        return task->cublas != NULL;
    }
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

void gx_task_free(GxTask *task)
{
    if (task->kernel)
        task->backend->unload(task->backend, task->kernel);
    g_clear_pointer(&task->module, gx_module_free);
    g_free(task);
}

static Argument value_of(const GxCall *call, const GxArgument *argument)
{
    if (argument->kind == GX_ARGUMENT_ARRAY)
        return (Argument){
            .array = call->arrays[gx_operation_array(call->point->operation, argument->name)]};

    double number = gx_point_argument(call->point, argument);
    if (argument->kind == GX_ARGUMENT_INT)
        return (Argument){.i32 = (int)number};
    if (argument->kind == GX_ARGUMENT_SIZE)
        return (Argument){.size = (size_t)number};
    return call->point->type == GX_TYPE_F32 ? (Argument){.f32 = (float)number}
                                            : (Argument){.f64 = number};
}

void gx_task_bind(GxTask *task, const GxCall *call)
{
    const GxArgument *arguments = call->point->operation->arguments;
    task->call = *call;
    for (guint i = 0; arguments[i].name; i++) {
        task->values[i] = value_of(call, &arguments[i]);
        task->arguments[i] = &task->values[i];
    }
}

gboolean gx_task_run(gpointer data, GError **error)
{
    GxTask *task = data;
    if (task->kernel) {
        GxLaunch launch = {task->call.point->grid, task->call.point->block, 0, task->arguments};
        return task->backend->launch(task->backend, task->kernel, &launch, error);
    }
    if (task->cublas)
        return task->host->cublas(task->cublas, &task->call, error);

    if (task->compiled)
        task->compiled(task->arguments);
    else
        task->linked(&task->call);
    return TRUE;
}

const char *gx_task_library(const GxTask *task)
{
    return task->library;
}
