#include "worker/execute/loaded-variant.h"

#include "common/util/error.h"
#include "engine/host/module-loader.h"

#include <glib/gi18n.h>

/* A `__device__` or `__constant__` variable of a user's file. */
typedef struct {
    const GxKernelParam *param;
    void *memory; /* on the device */
    gsize bytes;
    void *start; /* on the host: what it holds before a run */
} Variable;

struct GxLoadedVariant {
    GxBackend *backend;
    const GxOperationImpl *impl;
    GxModule *module;
    GxProgram *program;
    GxCompiledCode *code;
    GArray *variables;

    /* Exactly one of these four is set, and is what runs. */
    GxCpuFunc linked;
    void (*compiled)(void **arguments);
    const GxLibraryImpl *library;
    GxCommandList *commands;

    GxInvocation call;
    const char *library_name;
    GxKernelValue values[GX_MAX_ARGUMENTS];
    void *arguments[GX_MAX_ARGUMENTS];
};

gboolean gx_variant_check_available(const GxPoint *point, GError **error)
{
    const GxOperationImpl *impl = gx_operation_impl(point->operation);
    const char *reason = impl->skip_reason ? impl->skip_reason(point) : NULL;
    if (reason)
        return gx_fail(error, GX_ERROR_UNAVAILABLE, "%s", reason);
    if (point->variant->kind == GX_VARIANT_LIBRARY && point->processor != GX_PROCESSOR_GPU)
        return gx_fail(error, GX_ERROR_UNAVAILABLE, _("%s runs only on a real GPU."),
                       gx_variant_title(point->variant));
    return TRUE;
}

static gboolean find_variables(GxLoadedVariant *loaded, GError **error)
{
    GxBackend *backend = loaded->backend;
    FOR_EACH_PARAM (param, loaded->code->signature) {
        Variable variable = {param};
        if (!gx_param_is_variable(param))
            continue;
        variable.memory = backend->find_symbol(backend, loaded->program,
                                               gx_compiled_code_symbol(loaded->code, param->name),
                                               &variable.bytes, error);
        if (!variable.memory)
            return FALSE;
        variable.start = g_malloc(variable.bytes);
        g_array_append_val(loaded->variables, variable);
        if (!backend->copy(backend, variable.start, variable.memory, variable.bytes,
                           GX_COPY_DOWNLOAD, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean load(GxLoadedVariant *loaded, const GxPoint *point, GError **error)
{
    GxVariantKind kind = point->variant->kind;
    GBytes *image = loaded->code ? loaded->code->image : NULL;
    if (kind == GX_VARIANT_KERNEL && image) {
        loaded->program = loaded->backend->load(loaded->backend, image, error);
        return loaded->program && (!loaded->code->signature || find_variables(loaded, error));
    }
    if (kind == GX_VARIANT_CPU && image) {
        loaded->module = gx_module_load(image, error);
        if (loaded->module)
            loaded->compiled = (void (*)(void **))gx_module_symbol(loaded->module, "gx_entry");
        return loaded->module != NULL;
    }
    if (kind == GX_VARIANT_CPU) {
        loaded->linked = gx_impl_cpu_variant(point);
        loaded->library = loaded->linked ? NULL : &loaded->impl->cpu_library;
    } else if (kind == GX_VARIANT_LIBRARY) {
        loaded->library = &loaded->impl->library;
    }
    return TRUE;
}

GxLoadedVariant *gx_loaded_variant_new(GxBackend *backend, const GxPoint *point,
                                       GxCompiledCode *code, GError **error)
{
    GxLoadedVariant *loaded = g_new0(GxLoadedVariant, 1);
    loaded->backend = backend;
    loaded->impl = gx_operation_impl(point->operation);
    loaded->code = code;
    loaded->variables = g_array_new(FALSE, FALSE, sizeof(Variable));
    if (!load(loaded, point, error))
        g_clear_pointer(&loaded, gx_loaded_variant_free);
    return loaded;
}

void gx_loaded_variant_unbind(GxLoadedVariant *loaded)
{
    g_clear_pointer(&loaded->commands, gx_command_list_free);
    if (loaded->call.state && loaded->library && loaded->library->free_state)
        loaded->library->free_state(loaded->call.state);
    loaded->call = (GxInvocation){0};
}

void gx_loaded_variant_free(GxLoadedVariant *loaded)
{
    gx_loaded_variant_unbind(loaded);
    if (loaded->program)
        loaded->backend->unload(loaded->backend, loaded->program);
    g_clear_pointer(&loaded->module, gx_module_free);
    GX_FOR_ALL (Variable, variable, loaded->variables)
        g_free(variable->start);
    g_array_unref(loaded->variables);
    g_clear_pointer(&loaded->code, gx_compiled_code_free);
    g_free(loaded);
}

static GxKernelValue value_of(const GxInvocation *call, const GxArgument *argument)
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
static int array_of(const GxLoadedVariant *loaded, const Variable *variable)
{
    const GxOperation *operation = loaded->call.point->operation;
    return operation->works_in_place ? gx_operation_array(operation, variable->param->name) : -1;
}

/* Uploads the input arrays that stand for variables. */
static gboolean fill_variables(GxLoadedVariant *loaded, GError **error)
{
    GxBackend *backend = loaded->backend;
    GX_FOR_ALL (const Variable, variable, loaded->variables) {
        int array = array_of(loaded, variable);
        if (array < 0 || loaded->call.point->operation->arrays[array].is_unread)
            continue;
        double bytes = gx_point_array_bytes(loaded->call.point, array);
        if (bytes > (double)variable->bytes)
            return gx_fail(error, GX_ERROR_FAILED, _("The variable “%s” holds %s, but needs %s."),
                           variable->param->name, gx_format_bytes((double)variable->bytes).text,
                           gx_format_bytes(bytes).text);
        memcpy(variable->start, loaded->call.host_arrays[array], (gsize)bytes);
        if (!backend->copy(backend, variable->memory, variable->start, variable->bytes,
                           GX_COPY_UPLOAD, error))
            return FALSE;
    }
    return gx_loaded_variant_reset(loaded, error);
}

gboolean gx_loaded_variant_reset(GxLoadedVariant *loaded, GError **error)
{
    GxBackend *backend = loaded->backend;
    GX_FOR_ALL (const Variable, variable, loaded->variables) {
        if (variable->param->kind == GX_PARAM_GLOBAL &&
            !backend->copy(backend, variable->memory, variable->start, variable->bytes,
                           GX_COPY_UPLOAD, error))
            return FALSE;
    }
    return TRUE;
}

gboolean gx_loaded_variant_download(GxLoadedVariant *loaded, GError **error)
{
    GxBackend *backend = loaded->backend;
    GX_FOR_ALL (const Variable, variable, loaded->variables) {
        int array = array_of(loaded, variable);
        if (array >= 0 && !backend->copy(backend, loaded->call.host_arrays[array], variable->memory,
                                         (gsize)gx_point_array_bytes(loaded->call.point, array),
                                         GX_COPY_DOWNLOAD, error))
            return FALSE;
    }
    return TRUE;
}

void *gx_loaded_variant_variable(const GxLoadedVariant *loaded, const GxKernelParam *param,
                                 gsize *bytes)
{
    return loaded->backend->find_symbol(loaded->backend, loaded->program,
                                        gx_compiled_code_symbol(loaded->code, param->name), bytes,
                                        NULL);
}

gboolean gx_loaded_variant_bind(GxLoadedVariant *loaded, const GxInvocation *call, GError **error)
{
    gx_loaded_variant_unbind(loaded);
    loaded->call = *call;
    const GxArgument *arguments = call->point->operation->arguments;
    for (guint i = 0; arguments && arguments[i].name; i++) {
        loaded->values[i] = value_of(call, &arguments[i]);
        loaded->arguments[i] = &loaded->values[i];
    }

    if (loaded->library) {
        loaded->library_name = loaded->library->open(&loaded->call, error);
        return loaded->library_name != NULL;
    }
    if (call->point->variant->kind == GX_VARIANT_CPU)
        return TRUE;

    if (!fill_variables(loaded, error))
        return FALSE;
    loaded->commands = gx_command_list_new(loaded->backend, loaded->program, loaded->code,
                                           call->point, loaded->values);
    if (loaded->impl->write_commands)
        loaded->impl->write_commands(loaded->commands, &loaded->call);
    else
        gx_command_list_launch(loaded->commands, NULL);
    return gx_command_list_check(loaded->commands, error);
}

gboolean gx_loaded_variant_run(GxLoadedVariant *loaded, GError **error)
{
    if (loaded->commands)
        return gx_command_list_run(loaded->commands, error);
    if (loaded->library)
        return loaded->library->run(&loaded->call, error);
    if (loaded->compiled)
        loaded->compiled(loaded->arguments);
    else
        loaded->linked(&loaded->call);
    return TRUE;
}

gboolean gx_loaded_variant_timeline(GxLoadedVariant *loaded, GxResult *result, GError **error)
{
    return !loaded->commands || gx_command_list_time_steps(loaded->commands, result, error);
}

gboolean gx_loaded_variant_calls_library(const GxLoadedVariant *loaded)
{
    return loaded->library != NULL;
}

const char *gx_loaded_variant_library(const GxLoadedVariant *loaded)
{
    return loaded->library_name;
}
