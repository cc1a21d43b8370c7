/* Makes a JSON document of results safe to share, and reverses that when it is opened. A shared
 * document has no folder names, and only the source code that its author expects.
 * docs/user/saving.md has the rules. */
#pragma once

#include "common/result/report.h"

/* Which source files a document embeds. The others are listed by name, with a checksum. */
typedef enum {
    GX_EMBED_NOTHING,
    GX_EMBED_MAIN_FILE,   /* the job's .cu file */
    GX_EMBED_SAME_FOLDER, /* that file, and the headers in its folder and below */
    GX_EMBED_ALL,
} GxEmbedMode;

/* Rewrites a document of results, an experiment or a lesson's recording in place, for export. */
void gx_portable_prepare(JsonObject *document, GxEmbedMode mode);

/* Restores the paths and the code, as far as the files can be found on this computer. `folder` is
 * where the document was read from. */
void gx_portable_restore(JsonObject *document, const char *folder);

/* Returns a sentence that names the source files which GX_EMBED_SAME_FOLDER leaves out of an
 * experiment with this job and these runs, or NULL if there are none. The caller frees it. */
char *gx_portable_describe_left_out(const GxJob *job, const GPtrArray *runs);

/* Fails if the job came without some of its code, and that was not found. */
/* Fails if some of the job's code was neither embedded nor found on this computer. */
gboolean gx_portable_check_code(const GxJob *job, GError **error);
