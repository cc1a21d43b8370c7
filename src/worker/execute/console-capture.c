#include "worker/execute/console-capture.h"

#include "common/util/format.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A write that does not fit is dropped whole, so up to this much of the file may stay empty after a
 * flood of output. */
#define SLACK_BYTES 8192
#define FILE_BYTES (GX_CONSOLE_BYTES + SLACK_BYTES)

int gx_console_new(void)
{
    int console = memfd_create("console", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (console >= 0 && ftruncate(console, FILE_BYTES) == 0)
        fcntl(console, F_ADD_SEALS, F_SEAL_GROW);
    return console;
}

char *gx_console_take(int console)
{
    g_autofree char *bytes = g_malloc0(FILE_BYTES);
    gssize length = lseek(console, 0, SEEK_SET) == 0 ? pread(console, bytes, FILE_BYTES, 0) : 0;
    while (length > 0 && bytes[length - 1] == '\0')
        length--;
    if (length <= 0)
        return NULL;

    gboolean is_cut = length > GX_CONSOLE_BYTES;
    const char *last = is_cut ? memrchr(bytes, '\n', GX_CONSOLE_BYTES) : NULL;
    g_autofree char *text =
        g_utf8_make_valid(bytes, last ? last - bytes : MIN(length, GX_CONSOLE_BYTES));
    /* The text is shown in terminals, which must not be sent control sequences. */
    for (char *c = text; *c; c++)
        *c = g_ascii_iscntrl(*c) && !g_ascii_isspace(*c) ? '?' : *c;
    memset(bytes, 0, length);
    G_GNUC_UNUSED gssize cleared = pwrite(console, bytes, length, 0);
    if (!is_cut)
        return g_steal_pointer(&text);
    g_autofree char *note = g_strdup_printf(
        _("[The rest is left out: the kernel printed more than %s. Let fewer threads print.]"),
        gx_format_bytes(GX_CONSOLE_BYTES).text);
    return g_strconcat(text, "\n", note, "\n", NULL);
}

void gx_console_mute(void)
{
    (void)fflush(stdout);
    lseek(STDOUT_FILENO, FILE_BYTES, SEEK_SET);
}
