#include "program/files/program-sources.h"

#include "common/util/error.h"
#include "program/files/cuda-file.h"

#include <glib/gi18n.h>

gboolean gx_program_sources_add(GxExecJob *job, const char *path, const char *text,
                                const char *const *folders, const char *const *defines,
                                GError **error)
{
    if (!g_regex_match_simple("\\.(cu|cpp|cc|cxx|c)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return gx_refuse(error,
                         _("“%s” is not a source file, whose name ends in .cu, .cpp, .cc or .c. "
                           "Put the program’s own arguments after “--”."),
                         path);
    g_autofree char *read = text ? NULL : gx_cuda_file_read(path, NULL, error),
                    *absolute = g_canonicalize_filename(path, NULL);
    if (!text && !read)
        return FALSE;

    GxJob *source = gx_job_new();
    gx_job_set(source, "operation", GX_STANDALONE_KERNEL);
    gx_job_add_defines(source, defines);
    for (; folders && *folders; folders++)
        gx_job_add_include_folder(source, *folders);
    gx_cuda_file_attach(source, text ? path : absolute, text ? text : read);
    g_ptr_array_add(job->sources, source);
    return TRUE;
}
