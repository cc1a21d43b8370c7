#include "cudart/inspect/launch-arguments.h"

#include "common/util/format.h"
#include "cudart/memory/allocations.h"
#include "engine/operation/array-preview.h"

#include <glib/gi18n.h>

static GxText describe_number(const GxKernelParam *param, guint64 bits)
{
    double value = gx_type_load(param->type, &bits, 0);
    if (param->is_bool)
        return gx_text("%s", value != 0 ? "true" : "false");
    if (param->type == GX_TYPE_U64)
        return gx_text("%" G_GUINT64_FORMAT, bits);
    if (param->type == GX_TYPE_I64)
        return gx_text("%" G_GINT64_FORMAT, (gint64)bits);
    return gx_format_element(value, param->type);
}

/* Returns how many whole elements lie from the pointer to the allocation's end. */
static guint64 count_elements(const GxKernelParam *param, const GxAllocation *allocation,
                              const char *pointer)
{
    return (gsize)(allocation->start + allocation->bytes - pointer) /
           (gx_types[param->type].size * param->width);
}

static GxText describe_pointer(const GxKernelParam *param, GxAllocation *allocation,
                               const char *pointer)
{
    if (!pointer)
        return gx_text("NULL");
    if (!allocation)
        return gx_text("%s", _("not in any allocation"));
    gsize each = gx_types[param->type].size * param->width, offset = pointer - allocation->start;
    const char *known = gx_allocation_name(allocation);
    GxText name =
        known ? gx_text("%s", known) : gx_text(_("(allocated on line %d)"), allocation->site.line);
    if (offset % each != 0)
        name = gx_text("(char *)%s + %zu", name.text, offset);
    else if (offset > 0)
        name = gx_text("%s + %zu", name.text, offset / each);
    guint64 count = count_elements(param, allocation, pointer);
    if (g_str_equal(name.text, param->name))
        return gx_text(ngettext("%s element", "%s elements", count),
                       gx_format_count((double)count).text);
    return gx_text(ngettext("%s, %s element", "%s, %s elements", count), name.text,
                   gx_format_count((double)count).text);
}

/* Elements that mix types have no preview. */
static void add_preview(const GxSnapshotQuestion *question, const GxKernelParam *param,
                        const char *pointer, GxMessage *answer, JsonObject *entry)
{
    JsonObject *body = question->message->body;
    const GxAllocation *allocation = gx_allocation_at(pointer);
    guint64 count = allocation ? count_elements(param, allocation, pointer) : 0,
            columns = (guint64)MAX(gx_json_int(body, "columns", 0), 0);
    if (count == 0 || param->is_opaque || (guintptr)pointer % gx_types[param->type].size != 0)
        return;
    GxPreviewedArray array = {.elements = pointer, .type = param->type, .shape = {1, {count}}};
    if (columns > 0 && count >= columns)
        array.shape = (GxShape){2, {count / columns, columns * param->width}};
    else if (param->width > 1)
        array.shape = (GxShape){2, {count, param->width}};
    g_autoptr(GxPreview) preview = gx_array_preview_new(
        &array, &(GxDownsampleOptions){.width = (guint)gx_json_int(body, "width", 0),
                                       .height = (guint)gx_json_int(body, "height", 0)});
    gx_preview_write(preview, gx_json_add_object(entry, "preview"));
    json_object_set_int_member(entry, "blob", answer->blobs->len);
    g_ptr_array_add(answer->blobs, g_bytes_ref(preview->data));
}

gboolean gx_launch_arguments_describe(GxSnapshotQuestion *question, GError **error)
{
    g_autoptr(GxMessage) answer = gx_message_new("arguments");
    JsonArray *list = gx_json_add_array(answer->body, "arguments");
    FOR_EACH_PARAM (param, question->signature) {
        gboolean is_array = param->kind == GX_PARAM_ARRAY;
        guint64 bits = 0;
        if (!gx_snapshot_question_value(question, param, &bits,
                                        is_array ? sizeof(void *) : gx_types[param->type].size))
            continue;
        const char *pointer = GSIZE_TO_POINTER(bits);
        JsonObject *entry = gx_json_append_object(list);
        gx_json_set_string(entry, "name", param->name);
        gx_json_set_string(entry, "declared", param->declared);
        gx_json_set_string(entry, "value",
                           (is_array ? describe_pointer(param, gx_allocation_at(pointer), pointer)
                                     : describe_number(param, bits))
                               .text);
        if (is_array)
            add_preview(question, param, pointer, answer, entry);
    }
    gx_snapshot_question_send(question, answer);
    return TRUE;
}
