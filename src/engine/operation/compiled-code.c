#include "engine/operation/compiled-code.h"

#include "common/user-code/user-code.h"
#include "common/util/strv.h"

#include <math.h>

GxCompiledCode *gx_compiled_code_copy(const GxCompiledCode *code)
{
    GxCompiledCode copy = {.image = g_bytes_ref(code->image),
                           .names = json_object_new(),
                           .signature = code->signature ? gx_signature_ref(code->signature) : NULL,
                           .log = g_strdup(code->log),
                           .compile_ms = code->compile_ms};
    g_autoptr(GList) names = code->names ? json_object_get_members(code->names) : NULL;
    for (const GList *name = names; name; name = name->next)
        gx_json_set_string(copy.names, name->data, gx_compiled_code_symbol(code, name->data));
    return g_memdup2(&copy, sizeof copy);
}

void gx_compiled_code_free(GxCompiledCode *code)
{
    g_bytes_unref(code->image);
    g_clear_pointer(&code->names, json_object_unref);
    g_clear_pointer(&code->signature, gx_signature_unref);
    g_free(code->log);
    g_free(code);
}

void gx_compiled_code_write(const GxCompiledCode *code, JsonObject *object, GPtrArray *blobs)
{
    JsonObject *member = gx_json_add_object(object, "code");
    json_object_set_int_member(member, "blob", blobs->len);
    g_ptr_array_add(blobs, g_bytes_ref(code->image));
    if (code->names)
        json_object_set_object_member(member, "names", json_object_ref(code->names));
    if (code->signature)
        json_object_set_object_member(member, "signature", gx_signature_to_json(code->signature));
}

GxCompiledCode *gx_compiled_code_read(JsonObject *object, GPtrArray *blobs)
{
    JsonObject *member = gx_json_object(object, "code"), *names = gx_json_object(member, "names");
    if (!member)
        return NULL;
    GxCompiledCode code = {g_bytes_ref(blobs->pdata[gx_json_int(member, "blob", 0)]),
                           names ? json_object_ref(names) : NULL,
                           gx_signature_from_json(gx_json_object(member, "signature"), NULL)};
    return g_memdup2(&code, sizeof code);
}

const char *gx_compiled_code_symbol(const GxCompiledCode *code, const char *name)
{
    return code ? gx_json_string(code->names, name, name) : name;
}

static double evaluate(const GxPoint *point, const char *formula, const GxKernelValue *arguments,
                       const GxShape *block)
{
    double numbers[GX_MAX_ARGUMENTS] = {0};
    for (guint i = 0; point->operation->arguments[i].name; i++) {
        GxArgumentKind kind = point->operation->arguments[i].kind;
        GxType type = kind == GX_ARGUMENT_REAL ? point->type : GX_TYPE_F64;
        if (kind == GX_ARGUMENT_SIZE)
            numbers[i] = (double)arguments[i].size;
        else if (kind == GX_ARGUMENT_INT)
            numbers[i] = arguments[i].i32;
        else
            numbers[i] = gx_type_load(type, &arguments[i], 0);
    }
    return gx_user_launch_evaluate(point->operation, formula, numbers, block);
}

/* A plain integer does not pass through a double, which would round a long one. */
static void store_number(const GxKernelParam *param, const char *text, double value, void *place)
{
    char *end = NULL;
    guint64 bits = g_ascii_strtoull(text, &end, strchr(text, 'x') ? 16 : 10);
    if (gx_type_is_integer(param->type) && *end == '\0' && !param->is_bool)
        gx_type_store_bits(param->type, place, 0, bits);
    else
        gx_type_store(param->type, place, 0, param->is_bool ? value != 0 : value);
}

GxPackedArgs *gx_compiled_code_pack_args(const GxCompiledCode *code, const GxPoint *point,
                                         const GxKernelValue *arguments)
{
    const GxSignature *signature = code->signature;
    GxPackedArgs *parameters =
        g_malloc0(sizeof *parameters + GX_MAX_PARAMETER_BYTES + sizeof(void *));
    for (guint i = 0; i < signature->offsets->len; i++)
        parameters->addresses[i] = parameters->bytes + g_array_index(signature->offsets, guint, i);
    for (guint i = 0; i < signature->params->len; i++) {
        const GxKernelParam *param = &g_array_index(signature->params, GxKernelParam, i);
        const char *binding = point->variant->bindings[i];
        char *place = parameters->bytes + param->offset;
        if (param->kind == GX_PARAM_ARRAY)
            memcpy(place, &arguments[gx_find_row(point->operation->arguments, binding)],
                   sizeof(void *));
        else if (param->kind == GX_PARAM_SCALAR)
            store_number(param, binding, evaluate(point, binding, arguments, &point->block), place);
    }
    return parameters;
}

gsize gx_dynamic_shared_bytes(const GxPoint *point, const GxKernelValue *arguments,
                              const GxShape *block)
{
    const char *formula = point->variant->shared_bytes;
    return formula ? (gsize)fmin(fmax(evaluate(point, formula, arguments, block), 0), G_MAXINT) : 0;
}

void gx_compiled_code_restore_name(const GxCompiledCode *code, char **kernel)
{
    g_autoptr(GList) entries = code->names && *kernel ? json_object_get_members(code->names) : NULL;
    for (GList *each = entries; each; each = each->next) {
        if (g_str_equal(gx_json_string(code->names, each->data, ""), *kernel)) {
            g_free(*kernel);
            *kernel = g_strdup(each->data);
            return;
        }
    }
}
