#include "backend/compiler.h"

#include "core/error.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define MAX_LOG_BYTES 8000

void gx_source_free(GxSource *source)
{
    g_free(source->name);
    g_free(source->text);
    g_strfreev(source->entries);
    g_strfreev(source->defines);
    g_free(source);
}

void gx_source_add_defines(const GxSource *source, GStrvBuilder *arguments)
{
    for (char **define = source->defines; define && *define; define++) {
        g_autofree char *option = g_strconcat("-D", *define, NULL);
        g_strv_builder_add(arguments, option);
    }
}

void gx_compiler_free(GxCompiler *compiler)
{
    g_free(compiler->identity);
    g_strfreev(compiler->command);
    g_free(compiler);
}

/* g++ works through children of its own, and ending its process group ends them too. */
static void lead_group(gpointer data)
{
    setpgid(0, 0);
}

static void end_group(GSubprocess *process)
{
    g_autofree char *id = g_strdup(g_subprocess_get_identifier(process));
    if (id)
        kill(-(pid_t)g_ascii_strtoll(id, NULL, 10), SIGTERM);
    g_subprocess_wait(process, NULL, NULL);
}

static void set_failure(GSubprocess *process, GBytes *log, GError **error)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(log, &length);
    g_autofree char *text = g_utf8_make_valid(data ? data : "", (gssize)MIN(length, MAX_LOG_BYTES));
    if (g_subprocess_get_if_signaled(process))
        g_set_error(error, GX_ERROR, GX_ERROR_FAILED, _("The compiler was ended by signal %d."),
                    g_subprocess_get_term_sig(process));
    else
        g_set_error(error, GX_ERROR, GX_ERROR_FAILED, _("The source does not compile:\n%s"),
                    g_strstrip(text));
}

GBytes *gx_compiler_run(const GxCompiler *compiler, const char *const *arguments, const char *input,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compiler->command);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_child_setup(launcher, lead_group, NULL, NULL);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
    if (!process)
        return NULL;

    g_autoptr(GBytes) text = g_bytes_new_static(input, strlen(input));
    g_autoptr(GBytes) output = NULL, log = NULL;
    if (!g_subprocess_communicate(process, text, cancellable, &output, &log, error)) {
        end_group(process);
        return NULL;
    }
    if (!g_subprocess_get_successful(process)) {
        set_failure(process, log, error);
        return NULL;
    }
    return g_steal_pointer(&output);
}
