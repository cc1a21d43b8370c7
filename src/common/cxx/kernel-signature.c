#include "common/cxx/kernel-signature.h"

#include "common/util/strv.h"

static const char *const kind_names[] = {"scalar", "array", "constant", "global", NULL};

static const GxField param_fields[] = {
    GX_FIELD(GxKernelParam, STRING, name),      GX_FIELD(GxKernelParam, STRING, declared),
    GX_FIELD(GxKernelParam, INT, width),        GX_FIELD(GxKernelParam, FLAG, is_const),
    GX_FIELD(GxKernelParam, FLAG, is_assigned), GX_FIELD(GxKernelParam, FLAG, is_bool),
    GX_FIELD(GxKernelParam, FLAG, is_opaque),   GX_FIELD(GxKernelParam, INT, offset),
    GX_FIELD(GxKernelParam, SHAPE, shape),      {0},
};

static const GxField launch_fields[] = {
    GX_FIELD(GxHostLaunch, SHAPE, block),
    GX_FIELD(GxHostLaunch, FLAG, has_one_block),
    GX_FIELD(GxHostLaunch, INT, shared_bytes),
    GX_FIELD(GxHostLaunch, INT, shared_bytes_per_thread),
    {0},
};

static const GxField signature_fields[] = {
    GX_FIELD(GxSignature, FLAG, is_generic),       GX_FIELD(GxSignature, FLAG, has_main),
    GX_FIELD(GxSignature, INT, max_threads),       GX_FIELD(GxSignature, FLAG, has_dynamic_shared),
    GX_FIELD(GxSignature, FLAG, has_grid_stride),  GX_FIELD(GxSignature, FLAG, ignores_block_index),
    GX_FIELD(GxSignature, FLAG, is_launched_once), {0},
};

static void clear_param(gpointer param)
{
    gx_fields_clear(param_fields, param);
}

GxSignature *gx_signature_new(const char *kernel)
{
    GxSignature *signature = g_atomic_rc_box_new0(GxSignature);
    signature->kernel = g_strdup(kernel);
    signature->params = g_array_new(FALSE, TRUE, sizeof(GxKernelParam));
    signature->offsets = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_set_clear_func(signature->params, clear_param);
    return signature;
}

GxSignature *gx_signature_ref(GxSignature *signature)
{
    return g_atomic_rc_box_acquire(signature);
}

static void clear_signature(gpointer data)
{
    GxSignature *signature = data;
    g_free(signature->kernel);
    g_array_unref(signature->params);
    g_array_unref(signature->offsets);
}

void gx_signature_unref(GxSignature *signature)
{
    g_atomic_rc_box_release_full(signature, clear_signature);
}

const GxKernelParam *gx_signature_find_param(const GxSignature *signature, const char *name)
{
    FOR_EACH_PARAM (param, signature) {
        if (g_str_equal(param->name, name))
            return param;
    }
    return NULL;
}

char *gx_param_to_string(const GxKernelParam *param)
{
    const char *declared = param->declared, *extents = declared + strcspn(declared, "[");
    const char *space = (const char *[]){"", "", "__constant__ ", "__device__ "}[param->kind];
    return g_strdup_printf("%s%.*s%s%s%s", space, (int)(extents - declared), declared,
                           extents > declared && extents[-1] == '*' ? "" : " ", param->name,
                           extents);
}

JsonObject *gx_signature_to_json(const GxSignature *signature)
{
    JsonObject *object = json_object_new();
    gx_json_set_string(object, "kernel", signature->kernel);
    gx_fields_write(signature_fields, signature, object);
    gx_fields_write(launch_fields, &signature->launch, object);
    JsonArray *offsets = gx_json_add_array(object, "offsets");
    for (guint i = 0; i < signature->offsets->len; i++)
        json_array_add_int_element(offsets, g_array_index(signature->offsets, guint, i));
    JsonArray *params = gx_json_add_array(object, "arguments");
    FOR_EACH_PARAM (param, signature) {
        JsonObject *entry = gx_json_append_object(params);
        gx_fields_write(param_fields, param, entry);
        gx_json_set_string(entry, "kind", kind_names[param->kind]);
        gx_json_set_string(entry, "element", gx_types[param->type].name);
    }
    return object;
}

static gboolean is_offset(gint64 offset)
{
    return offset >= 0 && offset <= GX_MAX_PARAMETER_BYTES;
}

static gboolean read_param(GxKernelParam *param, JsonObject *object)
{
    int kind = gx_strv_find(kind_names, gx_json_string(object, "kind", NULL));
    gx_fields_read(param_fields, param, object);
    param->kind = MAX(kind, 0);
    return kind >= 0 && param->name && param->declared && param->width > 0 &&
           is_offset(param->offset) && gx_param_is_variable(param) == (param->shape.rank > 0) &&
           gx_type_parse(gx_json_string(object, "element", NULL), &param->type, NULL);
}

GxSignature *gx_signature_from_json(JsonObject *object, GError **error)
{
    g_autoptr(GxSignature) signature = gx_signature_new(gx_json_string(object, "kernel", NULL));
    guint count = gx_json_length(object, "arguments");
    gboolean is_whole = signature->kernel && count <= GX_MAX_KERNEL_PARAMS &&
                        gx_json_length(object, "offsets") <= GX_MAX_KERNEL_PARAMS;
    gx_fields_read(signature_fields, signature, object);
    gx_fields_read(launch_fields, &signature->launch, object);
    for (guint i = 0; is_whole && i < gx_json_length(object, "offsets"); i++) {
        gint64 offset = gx_json_int_at(object, "offsets", i, -1);
        is_whole = is_offset(offset);
        g_array_append_vals(signature->offsets, &(guint){(guint)offset}, 1);
    }
    for (guint i = 0; is_whole && i < count; i++) {
        g_array_set_size(signature->params, i + 1);
        is_whole = read_param(&g_array_index(signature->params, GxKernelParam, i),
                              gx_json_object_at(object, "arguments", i));
    }
    return is_whole ? g_steal_pointer(&signature) : gx_json_refuse_null(error, "signature");
}
