#include "common/user-code/operation-builder.h"

#include "common/job/launch-config.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

const char *gx_builder_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

gboolean gx_builder_choose_output(GxOperationBuilder *builder, guint count, guint otherwise,
                                  GError **error)
{
    g_autofree const char **names = gx_strv_of_rows(builder->arrays);
    const char *show = builder->job->show;
    builder->field = gx_text("show");
    int index =
        show ? gx_strv_choose(names, show, _("There is no array “%s”. Choose from: %s."), error)
             : (int)otherwise;
    if (index < 0)
        return FALSE;
    GxArraySpec shown = builder->arrays[index];
    memmove(&builder->arrays[index], &builder->arrays[index + 1],
            (count - 1 - index) * sizeof shown);
    shown.is_output = TRUE;
    builder->arrays[count - 1] = shown;
    return TRUE;
}

gboolean gx_builder_take_host_launch(GxOperationBuilder *builder, gboolean gets_shared,
                                     GError **error)
{
    const GxSignature *signature = builder->job->signature;
    const GxHostLaunch *launch = &signature->launch;
    GxVariant *variant = builder->variants;
    if (launch->block.rank > 0 &&
        gx_launch_check_bounds(&launch->block, signature->max_threads, NULL))
        variant->host_block = launch->block;
    if (variant->shared_bytes || !signature->has_dynamic_shared)
        return TRUE;

    if (launch->shared_bytes > 0 || launch->shared_bytes_per_thread > 0)
        variant->shared_bytes =
            gx_builder_text("max(%" G_GINT64_FORMAT ", %" G_GINT64_FORMAT "*" GX_BLOCK_VARIABLE ")",
                            launch->shared_bytes, launch->shared_bytes_per_thread);
    builder->field = gx_text("shared");
    return variant->shared_bytes || gets_shared ||
           gx_refuse(error, _("The kernel has an extern __shared__ array, whose size is set by the "
                              "launch. Give the bytes per block, as in --shared '4*block' for one "
                              "float or int per thread."));
}

const char **gx_builder_numbers(const GxOperation *operation, const char *last)
{
    const char **names = g_new0(const char *, GX_MAX_ARGUMENTS + 2), **next = names;
    for (const GxArgument *argument = operation->arguments; argument->name; argument++)
        if (gx_argument_is_number(argument))
            *next++ = argument->name;
    *next = last;
    return names;
}
