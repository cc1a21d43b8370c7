#include "cudart/launch/device-assert.h"

#include "cudart/launch/device-printf.h"
#include "cudart/launch/unchecked-errors.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>
#include <string.h>

/* The first assertion that has failed in the launch. `text` is NULL if none has. */
static struct {
    const char *text, *function;
    GxCallSite site;
    GxGridPlace place;
} failed;

void gx_device_assert_fail(const char *text, const char *file, unsigned line, const char *function)
{
    if (g_atomic_pointer_compare_and_exchange(&failed.text, NULL, text)) {
        failed.function = function;
        failed.site = (GxCallSite){g_intern_string(file), (int)line};
        gx_grid_locate(&failed.place);
    }
    gx_grid_end();
}

gboolean gx_device_assert_report(const GxCudaKernel *kernel)
{
    const char *text = g_steal_pointer(&failed.text);
    if (!text)
        return FALSE;
    /* A kernel's body is compiled as a lambda. */
    const char *function =
        strstr(failed.function, "<lambda") ? kernel->pretty_function : failed.function;
    const unsigned *block = failed.place.block, *thread = failed.place.thread;
    g_autofree char *message =
        g_strdup_printf("%s:%d: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                        failed.site.file, failed.site.line, function, block[0], block[1], block[2],
                        thread[0], thread[1], thread[2], text);
    gx_device_printf_hold_error(message);

    g_autofree char *reason =
        g_strdup_printf(_("The assertion “%s” fails in the kernel “%s”. The kernel ends, and later "
                          "calls return cudaErrorAssert."),
                        text, kernel->name);
    gx_unchecked_error_add(cudaErrorAssert, GX_FINDING_FAILED_ASSERTION, failed.site, reason,
                           _("Find out why the condition is false, and check the result of "
                             "cudaDeviceSynchronize."));
    return TRUE;
}
