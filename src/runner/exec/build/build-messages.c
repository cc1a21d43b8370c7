#include "runner/exec/build/build-messages.h"

#include "common/util/error.h"
#include "engine/host/package-install-hints.h"

#include <glib/gi18n.h>

#define LIBRARY_NAME                                                                               \
    "(?:cuda|cu|cublas|cufft|curand|nvtx|nvrtc)[A-Z]\\w+|curand_\\w+|tex(?:[123]D|Cubemap)\\w+"
#define DRIVER_NAME                                                                                \
    "CU[a-z_]\\w+|cu(?:Init|Ctx|Device|Driver|Event|Func|Get|Launch|Link|Mem|Module|Stream)\\w*"
#define UNDECLARED "(?:was not declared in this scope|does not name a type|has not been declared)"
/* These mean nothing to the user: our own names as suggestions, and our headers' folder. */
#define OUR_DETAILS                                                                                \
    " before ‘(?:::|gx_\\w+)’(?: token)?|; did you mean "                                      \
    "‘(?:gx_|Gx|GX_)\\w+’\\?|(?<!\\S)/\\S*/gpu-explorer-\\w{6}/"

/* Each pattern matches the rest of a line after "FILE:LINE:COLUMN: ". Its group is the name for the
 * message. The first row that matches counts. */
static const struct {
    const char *pattern, *message;
    gboolean needs_thrust;
} explanations[] = {
    {.pattern = "fatal error: (thrust/.*): No such file.*",
     .message = N_("<%s> was not found; the emulator takes Thrust from the system’s package."),
     .needs_thrust = TRUE},
    {.pattern = "fatal error: ((?i)windows\\.h|conio\\.h|tchar\\.h|direct\\.h|intrin\\.h|io\\.h|"
                "process\\.h|crtdbg\\.h): No such file.*",
     .message = N_("the header “%s” exists only on Windows; remove it, and replace what the "
                   "program uses of it with standard C or C++")},
    {.pattern =
         "fatal error: (helper_(?:cuda|functions|timer|math|string|image)\\.h): No such file.*",
     .message = N_("the header “%s” is a part of NVIDIA’s cuda-samples; name their folder “Common” "
                   "with -I, or under “Headers from” in the window")},
    {.pattern = "fatal error: (.*): No such file.*",
     .message = N_("the header “%s” was not found; name its folder with -I, or under “Headers "
                   "from” in the window")},
    {.pattern = "error: ‘(" DRIVER_NAME ")’ " UNDECLARED ".*",
     .message = N_("“%s” is a part of CUDA’s driver API, which the emulator does not support; use "
                   "the runtime API, or run this program on a GPU")},
    {.pattern = "error: ‘(" LIBRARY_NAME ")’ " UNDECLARED "(.*)",
     .message = N_("“%s” is misspelt, lacks its header, or is a part of CUDA that the emulator "
                   "does not support")},
    {.pattern = "error: call to ‘(gx_inline_ptx)’ declared with attribute error.*",
     .message = N_("the emulator does not support this inline PTX; write it in CUDA C, or run this "
                   "program on a GPU%.0s")},
    {.pattern = "required symbol `(main)' not defined",
     .message = N_("the program has no function “%s”")},
    {.pattern = "undefined reference to `(.*)'",
     .message = N_("“%s” is declared, but no source file defines it; define it, or add the "
                   "file that does to the sources")},
    {.pattern = "multiple definition of `(.*?)'.*",
     .message = N_("“%s” is defined in more than one source file")},
};

/* Returns the line with our explanation, or NULL if we have none. */
static char *explain_line(const char *line)
{
    for (gsize i = 0; i < G_N_ELEMENTS(explanations); i++) {
        g_autofree char *pattern =
            g_strconcat("^(?:.*?([^/:\\s][^/:]*:\\d+)(?::\\d+)?:|.*:)(?:\\(.*?\\):)? ",
                        explanations[i].pattern, "$", NULL);
        g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, line, 0, &match))
            continue;
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_autofree char *text = g_strdup_printf(_(explanations[i].message), groups[2]);
        g_autoptr(GError) hinted = NULL;
        if (explanations[i].needs_thrust)
            gx_package_set_missing(&hinted, GX_PACKAGE_THRUST, text);
        return g_strconcat(groups[1], *groups[1] ? ": " : "",
                           "error: ", hinted ? hinted->message : text, groups[3], NULL);
    }
    return NULL;
}

void gx_build_explain_error(GError **error)
{
    if (!error || !g_error_matches(*error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    g_autoptr(GRegex) details = g_regex_new(OUR_DETAILS, G_REGEX_RAW, 0, NULL);
    g_autofree char *log = g_regex_replace_literal(details, (*error)->message, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    GString *message = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *explained = explain_line(*line);
        if (explained || !g_regex_match_simple("^collect2:|/ld(\\.\\w+)?: .*: in function |"
                                               "^compilation terminated|^In file included from <",
                                               *line, 0, 0))
            g_string_append_printf(message, "%s\n", explained ? explained : *line);
    }
    g_free((*error)->message);
    (*error)->message = g_strchomp(g_string_free(message, FALSE));
}
