/* Results and experiments as they leave the program, to be read by other people: with no folder's
 * name, and with no code but what is expected there. docs/saving.md has the rules. */
#pragma once

#include "experiment/experiment.h"

/* Which source files a document carries. The others are named, with a checksum. */
typedef enum {
    GX_CARRY_NOTHING,
    GX_CARRY_FILE,       /* the job's own file */
    GX_CARRY_OWN_FOLDER, /* that, and the headers in its folder and below */
    GX_CARRY_ALL,
} GxCarry;

/* Rewrites a document of results, an experiment or a recording, for export. */
void gx_portable_prepare(JsonObject *document, GxCarry carry);

/* Undoes that, as far as the files can be found on this computer. The document lay in `folder`. */
void gx_portable_restore(JsonObject *document, const char *folder);

/* Returns a sentence that names the source files which saving the experiment with
 * GX_CARRY_OWN_FOLDER leaves out, or NULL if there are none. The caller frees it. */
char *gx_portable_describe_left_out(const GxExperiment *experiment);

/* Fails if the job came without some of its code, and that was not found. */
gboolean gx_portable_check_code(const GxJob *job, GError **error);
