#include "engine/compile/compile-result.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

GxCompileResult *gx_compile_result_new(GBytes *image, const char *log, const char *ptx,
                                       const char *const *names)
{
    GxCompileResult compiled = {.image = image ? g_bytes_ref(image) : g_bytes_new(NULL, 0),
                                .log = g_utf8_make_valid(log ? log : "", -1),
                                .ptx = g_utf8_make_valid(ptx ? ptx : "", -1),
                                .names = names ? g_strdupv((char **)names) : g_new0(char *, 1)};
    return g_memdup2(&compiled, sizeof compiled);
}

void gx_compile_result_free(GxCompileResult *compiled)
{
    g_bytes_unref(compiled->image);
    g_free(compiled->log);
    g_free(compiled->ptx);
    g_strfreev(compiled->names);
    g_free(compiled);
}

GBytes *gx_compile_result_pack(const GxCompileResult *compiled)
{
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
        "(@ayss^as)", g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, compiled->image, TRUE),
        compiled->log, compiled->ptx, compiled->names));
    return g_variant_get_data_as_bytes(packed);
}

GxCompileResult *gx_compile_result_unpack(GBytes *bytes)
{
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(ayssas)"), bytes, FALSE));
    g_autoptr(GVariant) image = NULL;
    GxCompileResult *compiled = g_new(GxCompileResult, 1);
    g_variant_get(packed, "(@ayss^as)", &image, &compiled->log, &compiled->ptx, &compiled->names);
    compiled->image = g_variant_get_data_as_bytes(image);
    return compiled;
}

void gx_compiler_set_error(GError **error, const char *log)
{
    g_set_error(error, GX_ERROR, GX_ERROR_COMPILE, _("The source does not compile:\n%s"), log);
}
