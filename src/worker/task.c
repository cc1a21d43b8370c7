#include "worker/task.h"

#include "backend/module.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* A `__device__` or `__constant__` variable of a user's file. */
typedef struct {
    const GxPort *port;
    void *memory; /* on the device */
    gsize bytes;
    void *start; /* on the host: what it holds before a run */
} Variable;

struct GxTask {
    GxBackend *backend;
    const GxHostOperation *host;
    GxModule *module;
    GxProgram *program;
    GxCode *code;
    GArray *variables;

    /* Exactly one of these four is set, and is what runs. */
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

static gboolean find_variables(GxTask *task, GError **error)
{
    GxBackend *backend = task->backend;
    FOR_EACH_PORT (port, task->code->signature) {
        Variable variable = {port};
        if (!gx_port_is_variable(port))
            continue;
        variable.memory = backend->find_symbol(
            backend, task->program, gx_code_name(task->code, port->name), &variable.bytes, error);
        if (!variable.memory)
            return FALSE;
        variable.start = g_malloc(variable.bytes);
        g_array_append_val(task->variables, variable);
        if (!backend->copy(backend, variable.start, variable.memory, variable.bytes,
                           GX_COPY_DOWNLOAD, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean load(GxTask *task, const GxPoint *point, GError **error)
{
    GxVariantKind kind = point->variant->kind;
    GBytes *image = task->code ? task->code->image : NULL;
    if (kind == GX_VARIANT_KERNEL && image) {
        task->program = task->backend->load(task->backend, image, error);
        return task->program && (!task->code->signature || find_variables(task, error));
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

GxTask *gx_task_new(GxBackend *backend, const GxPoint *point, GxCode *code, GError **error)
{
    GxTask *task = g_new0(GxTask, 1);
    task->backend = backend;
    task->host = gx_host_operation(point->operation);
    task->code = code;
    task->variables = g_array_new(FALSE, FALSE, sizeof(Variable));
    if (!load(task, point, error))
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
    for (guint i = 0; i < task->variables->len; i++)
        g_free(g_array_index(task->variables, Variable, i).start);
    g_array_unref(task->variables);
    g_clear_pointer(&task->code, gx_code_free);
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
    return gx_kernel_real(argument->kind == GX_ARGUMENT_DOUBLE ? GX_TYPE_F64 : call->point->type,
                          number);
}

/* Returns the index of the array that stands for the variable, or -1. */
static int array_of(const GxTask *task, const Variable *variable)
{
    const GxOperation *operation = task->call.point->operation;
    return operation->is_own ? gx_operation_array(operation, variable->port->name) : -1;
}

/* Uploads the input arrays that stand for variables. */
static gboolean fill_variables(GxTask *task, GError **error)
{
    GxBackend *backend = task->backend;
    for (guint i = 0; i < task->variables->len; i++) {
        const Variable *variable = &g_array_index(task->variables, Variable, i);
        int array = array_of(task, variable);
        if (array < 0 || task->call.point->operation->arrays[array].is_unread)
            continue;
        double bytes = gx_point_array_bytes(task->call.point, array);
        if (bytes > (double)variable->bytes)
            return gx_fail(error, GX_ERROR_FAILED, _("The variable “%s” holds %s, but needs %s."),
                           variable->port->name, gx_format_bytes((double)variable->bytes).text,
                           gx_format_bytes(bytes).text);
        memcpy(variable->start, task->call.host_arrays[array], (gsize)bytes);
        if (!backend->copy(backend, variable->memory, variable->start, variable->bytes,
                           GX_COPY_UPLOAD, error))
            return FALSE;
    }
    return gx_task_rewind(task, error);
}

gboolean gx_task_rewind(GxTask *task, GError **error)
{
    GxBackend *backend = task->backend;
    for (guint i = 0; i < task->variables->len; i++) {
        const Variable *variable = &g_array_index(task->variables, Variable, i);
        if (variable->port->kind == GX_PORT_GLOBAL &&
            !backend->copy(backend, variable->memory, variable->start, variable->bytes,
                           GX_COPY_UPLOAD, error))
            return FALSE;
    }
    return TRUE;
}

gboolean gx_task_collect(GxTask *task, GError **error)
{
    GxBackend *backend = task->backend;
    for (guint i = 0; i < task->variables->len; i++) {
        const Variable *variable = &g_array_index(task->variables, Variable, i);
        int array = array_of(task, variable);
        if (array >= 0 && !backend->copy(backend, task->call.host_arrays[array], variable->memory,
                                         (gsize)gx_point_array_bytes(task->call.point, array),
                                         GX_COPY_DOWNLOAD, error))
            return FALSE;
    }
    return TRUE;
}

void *gx_task_variable(const GxTask *task, const GxPort *port, gsize *bytes)
{
    return task->backend->find_symbol(task->backend, task->program,
                                      gx_code_name(task->code, port->name), bytes, NULL);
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

    if (!fill_variables(task, error))
        return FALSE;
    task->script =
        gx_script_new(task->backend, task->program, task->code, call->point, task->values);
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

gboolean gx_task_calls_library(const GxTask *task)
{
    return task->library != NULL;
}

const char *gx_task_library(const GxTask *task)
{
    return task->library_name;
}
