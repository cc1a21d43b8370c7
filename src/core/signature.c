#include "core/signature.h"

#include "core/names.h"

static const char *const kind_names[] = {"scalar", "array", "constant", "global", NULL};

static const GxField port_fields[] = {
    GX_FIELD(GxPort, STRING, name),      GX_FIELD(GxPort, STRING, declared),
    GX_FIELD(GxPort, INT, width),        GX_FIELD(GxPort, FLAG, is_const),
    GX_FIELD(GxPort, FLAG, is_assigned), GX_FIELD(GxPort, FLAG, is_bool),
    GX_FIELD(GxPort, FLAG, is_opaque),   GX_FIELD(GxPort, INT, offset),
    GX_FIELD(GxPort, SHAPE, shape),      {0},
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

static void clear_port(gpointer port)
{
    gx_fields_clear(port_fields, port);
}

GxSignature *gx_signature_new(const char *kernel)
{
    GxSignature *signature = g_atomic_rc_box_new0(GxSignature);
    signature->kernel = g_strdup(kernel);
    signature->ports = g_array_new(FALSE, TRUE, sizeof(GxPort));
    signature->offsets = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_set_clear_func(signature->ports, clear_port);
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
    g_array_unref(signature->ports);
    g_array_unref(signature->offsets);
}

void gx_signature_unref(GxSignature *signature)
{
    g_atomic_rc_box_release_full(signature, clear_signature);
}

const GxPort *gx_signature_port(const GxSignature *signature, const char *name)
{
    FOR_EACH_PORT (port, signature) {
        if (g_str_equal(port->name, name))
            return port;
    }
    return NULL;
}

char *gx_port_spell(const GxPort *port)
{
    const char *declared = port->declared, *extents = declared + strcspn(declared, "[");
    const char *space = (const char *[]){"", "", "__constant__ ", "__device__ "}[port->kind];
    return g_strdup_printf("%s%.*s%s%s%s", space, (int)(extents - declared), declared,
                           extents > declared && extents[-1] == '*' ? "" : " ", port->name,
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
    JsonArray *ports = gx_json_add_array(object, "arguments");
    FOR_EACH_PORT (port, signature) {
        JsonObject *entry = json_object_new();
        gx_fields_write(port_fields, port, entry);
        gx_json_set_string(entry, "kind", kind_names[port->kind]);
        gx_json_set_string(entry, "element", gx_types[port->type].name);
        json_array_add_object_element(ports, entry);
    }
    return object;
}

static gboolean is_offset(gint64 offset)
{
    return offset >= 0 && offset <= GX_MAX_PARAMETER_BYTES;
}

static gboolean read_port(GxPort *port, JsonObject *object)
{
    int kind = gx_names_find(kind_names, gx_json_string(object, "kind", NULL));
    gx_fields_read(port_fields, port, object);
    port->kind = MAX(kind, 0);
    return kind >= 0 && port->name && port->declared && port->width > 0 &&
           is_offset(port->offset) && gx_port_is_variable(port) == (port->shape.rank > 0) &&
           gx_type_parse(gx_json_string(object, "element", NULL), &port->type, NULL);
}

GxSignature *gx_signature_from_json(JsonObject *object, GError **error)
{
    g_autoptr(GxSignature) signature = gx_signature_new(gx_json_string(object, "kernel", NULL));
    guint count = gx_json_length(object, "arguments");
    gboolean is_whole = signature->kernel && count <= GX_MAX_PORTS &&
                        gx_json_length(object, "offsets") <= GX_MAX_PORTS;
    gx_fields_read(signature_fields, signature, object);
    gx_fields_read(launch_fields, &signature->launch, object);
    for (guint i = 0; is_whole && i < gx_json_length(object, "offsets"); i++) {
        gint64 offset = gx_json_int_at(object, "offsets", i, -1);
        is_whole = is_offset(offset);
        g_array_append_vals(signature->offsets, &(guint){(guint)offset}, 1);
    }
    for (guint i = 0; is_whole && i < count; i++) {
        g_array_set_size(signature->ports, i + 1);
        is_whole = read_port(&g_array_index(signature->ports, GxPort, i),
                             gx_json_object_at(object, "arguments", i));
    }
    return is_whole ? g_steal_pointer(&signature) : gx_json_refuse_null(error, "signature");
}
